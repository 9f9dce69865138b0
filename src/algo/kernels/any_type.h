/* The module of the small kernels that serve all six types. None of them computes in `double`. */
#include "extreme.h"
#include "histogram.h"
#include "segments.h"
#include "select.h"
