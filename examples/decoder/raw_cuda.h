/* The peer: the same kernels in a graph of CUDA's driver API, on a stream and a module of its own.
 * It shares the decoder's memory. The driver is opened at run time, so this builds without CUDA. */
#ifndef DECODER_RAW_CUDA_H
#define DECODER_RAW_CUDA_H

#include "token.h"

typedef struct raw_graph raw_graph;

/* `ptx_file` is what `nvcc -ptx` makes of kernels.h. */
raw_graph *new_raw_graph(rondo_device *device, const char *ptx_file, const decoder *d);
void free_raw_graph(raw_graph *raw);

void raw_launch(raw_graph *raw, uint32_t position);
void raw_wait(raw_graph *raw);

#endif
