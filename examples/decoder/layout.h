/* What the kernels and the host share. */
#ifndef DECODER_LAYOUT_H
#define DECODER_LAYOUT_H

#include <stdint.h>

enum {
    HEAD = 32, /* floats in one attention head; the width and the vocabulary are multiples of it */
    MOST_POSITIONS = 1024,
};

/* What the decoder gives for each position. */
typedef struct choice {
    uint32_t token;
    float logit; /* the greatest, which is that token's */
} choice;

#endif
