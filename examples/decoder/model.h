/* A transformer in the manner of Llama: RMS norms, rotary positions and a gated feed-forward
 * network. Its weights come from a seed, so its tokens mean nothing. */
#ifndef DECODER_MODEL_H
#define DECODER_MODEL_H

#include <stddef.h>
#include <stdint.h>

typedef struct shape {
    uint32_t layers, width, hidden, vocabulary;
} shape;

/* A matrix has a row for each output, and each comment gives its rows and columns. */
typedef struct layer {
    float *attention_gain;
    float *qkv; /* 3 * width x width: the query, the key and the value */
    float *out; /* width x width */
    float *network_gain;
    float *up;   /* 2 * hidden x width: the gates, and what they let through */
    float *down; /* width x hidden */
} layer;

/* Where the weights lie in one array, which may be the host's or a device's. */
typedef struct model {
    shape shape;
    float *embedding; /* vocabulary x width */
    float *final_gain;
    float *unembedding; /* vocabulary x width */
    float *layers;
} model;

size_t weight_count(shape s);
model model_in(float *weights, shape s);
layer layer_of(const model *m, uint32_t index);

void seed_weights(const model *m, uint64_t seed);

#endif
