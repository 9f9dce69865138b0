/* The kernels of one token, in order. */
#ifndef DECODER_TOKEN_H
#define DECODER_TOKEN_H

#include "layout.h"
#include "model.h"

#include <rondo/rondo.h>

/* All that kernels touch. */
typedef struct decoder {
    model model;
    uint32_t positions;
    float *keys, *values; /* the cache: for each layer and position, a width of floats */
    float *x, *normed, *qkv, *mixed, *hidden, *logits;
    choice *choices; /* pinned: the prompt's one token, and then one from each position */
} decoder;

/* Copies the weights to the queue's device. The sizes must keep to layout.h. The decoder lasts
 * until free_arrays. */
decoder new_decoder(rondo_queue *queue, const void *weights, shape s, uint32_t positions);

/* Spoils what an earlier run has left, so that the next cannot pass by it, and sets the prompt. */
void start_over(const decoder *d, rondo_queue *queue);

/* Where kernels go: to a queue, live or recording, or into CUDA's own graph. */
typedef struct sink {
    void (*launch)(void *target, rondo_range range, const rondo_args *args);
    void *target;
} sink;

/* From choices[position] to choices[position + 1]. */
void submit_token(const decoder *d, uint32_t position, sink to);

#endif
