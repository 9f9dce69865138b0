/* A transformer in the manner of Llama: RMS norms, rotary positions and a gated feed-forward
 * network. Its weights come from a seed, so its tokens mean nothing. */
#ifndef DECODER_MODEL_H
#define DECODER_MODEL_H

#include "layout.h"

#include <rondo/kernel.h>

typedef struct shape {
    uint32_t layers, width, hidden, vocabulary;
} shape;

/* It has a row for each output, and a scale for each block. */
typedef struct matrix {
    uint32_t rows, columns;
    block *blocks;
    rondo_half *scales;
} matrix;

typedef struct layer {
    float *attention_gain;
    matrix qkv; /* the query, the key and the value */
    matrix out;
    float *network_gain;
    matrix up; /* the gates, and what they let through */
    matrix down;
} layer;

/* Where the weights lie in one array, which may be the host's or a device's. */
typedef struct model {
    shape shape;
    float *embedding; /* vocabulary x width */
    float *final_gain;
    matrix unembedding;
    char *layers;
} model;

size_t model_bytes(shape s);
model model_in(void *weights, shape s);
layer layer_of(const model *m, uint32_t index);

void seed_weights(const model *m, uint64_t seed);

#endif
