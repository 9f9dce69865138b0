/* All that computes in `double`, since a device that lacks it refuses any SPIR-V that has it. */
#include "family.h"
#include "histogram_f64.h"

RONDO__DEFINE_FAMILY(rondo_f64, double, FLOATING, 64)
