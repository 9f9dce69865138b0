/* The device's pass over a source file, which gives the IR of its kernels and its SYCL_EXTERNAL
 * functions. */
#ifndef RONDO_TOOL_SYCL_FRONT_END_H
#define RONDO_TOOL_SYCL_FRONT_END_H

#include "tool/sycl/request.h"

/* Adds what every pass needs to find and to select the layer's headers. */
void add_sycl_headers(command_line *line);

/* Only such a file has a device's pass, which other code need not be fit for. */
bool includes_sycl(const sycl_request *request, const char *source);

/* Gives the IR as text, not yet optimised. */
char *front_end_run(const sycl_request *request, const char *source, const char *form);

#endif
