/* What the decoder gives for each position. */
#ifndef DECODER_CHOICE_H
#define DECODER_CHOICE_H

#include <stdint.h>

typedef struct choice {
    uint32_t token;
    float logit; /* the greatest, which is that token's */
} choice;

#endif
