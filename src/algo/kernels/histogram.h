/* Every histogram that computes nothing in `double`. */
#include "bins.h"

DEFINE_TILED_HISTOGRAM(rondo__tiled_histogram, bin_of(job, edges, key))
