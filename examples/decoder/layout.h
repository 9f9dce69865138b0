/* What the kernels and the host share. */
#ifndef DECODER_LAYOUT_H
#define DECODER_LAYOUT_H

#include <stdint.h>

enum {
    HEAD = 32, /* floats in one attention head; the width and the vocabulary are multiples of it */
    MOST_POSITIONS = 1024,
};

/* A block is 32 weights of a row, with 4 bits each and one scale, much as in ggml's Q4_0. A weight
 * is its nibble less 8, times the scale. In a row of n blocks, nibble s of word k of block b is
 * column 4 * (s * n + b) + k. So one shift of a CPU's vector uncovers four neighbours, and a GPU's
 * lanes, which have neighbouring blocks, read neighbouring inputs. */
enum { BLOCK = 32 };

typedef struct __attribute__((aligned(16))) block {
    uint32_t words[4];
} block;

/* What the decoder gives for each position. */
typedef struct choice {
    uint32_t token;
    float logit; /* the greatest, which is that token's */
} choice;

#endif
