/* The decoder's kernels. Those that differ from token to token have a parameter `position`. */
#ifndef DECODER_KERNELS_H
#define DECODER_KERNELS_H

#include <rondo/kernel.h>

#include "layout.h"

enum {
    GROUP = 128,
    LANES = 8, /* items that share a row of a matrix */
};

/* Over the width. */
RONDO_SIZED_KERNEL((HEAD), embed, RONDO_VALUE(uint32_t, position), RONDO_IN(choice, choices),
                   RONDO_IN(float, embedding), RONDO_OUT(float, x))
{
    RONDO_FOR_EACH_ITEM(i) {
        x[i] = embedding[choices[position].token * RONDO_RANGE_SIZE(0) + i];
    }
}

/* One group scales x to a root mean square of 1, and applies the gains. */
RONDO_SIZED_KERNEL((GROUP), rms_norm, RONDO_VALUE(uint32_t, width), RONDO_IN(float, gain),
                   RONDO_IN(float, x), RONDO_OUT(float, y))
{
    RONDO_SUB_GROUPS(32);
    RONDO_PRIVATE(float, squares);
    RONDO_FOR_EACH_ITEM(me) {
        RONDO_MINE(squares) = 0;
    }
    RONDO_FOR_EACH_INDEX(i, width) {
        RONDO_MINE(squares) += x[i] * x[i];
    }
    const float mean = RONDO_GROUP_REDUCE(ADD, RONDO_MINE(squares)) / (float)width;
    const float scale = 1 / sqrtf(mean + 1e-5f);
    RONDO_FOR_EACH_INDEX(i, width) {
        y[i] = x[i] * scale * gain[i];
    }
}

/* Its alignment lets a GPU load it at once, and a CPU keeps it in one vector. */
typedef struct __attribute__((aligned(16))) quad {
    float at[4];
} quad;

RONDO_FUNCTION void add_block(float sums[4], float scale, block weights,
                              RONDO_GLOBAL_SPACE const quad *x, uint32_t stride)
{
    for (uint32_t s = 0; s < BLOCK / 4; s++) {
        const uint32_t offset = s * stride;
        const quad part = x[offset];
        for (int k = 0; k < 4; k++) {
            const int nibble = (int)(weights.words[k] >> 4 * s & 15);
            sums[k] += ((float)nibble * scale - 8 * scale) * part.at[k];
        }
    }
}

typedef enum outcome { REPLACE, ADD } outcome;

/* y = matrix * x, or y += that. A row has `length` blocks. Over (LANES, rows). */
RONDO_SIZED_KERNEL((LANES, GROUP / LANES), multiply, RONDO_VALUE(uint32_t, length),
                   RONDO_IN(block, blocks), RONDO_IN(rondo_half, scales), RONDO_IN(quad, x),
                   RONDO_VALUE(outcome, how), RONDO_INOUT(float, y))
{
    RONDO_SUB_GROUPS(LANES);
    RONDO_PRIVATE(float, sums[4]);
    RONDO_FOR_EACH_LANE(lane, row) {
        float *own = RONDO_MINE(sums);
        own[0] = own[1] = own[2] = own[3] = 0;
        const size_t first = row * length;
        for (uint32_t i = (uint32_t)RONDO_LANE; i < length; i += LANES) {
            add_block(own, rondo_half_to_float(scales[first + i]), blocks[first + i], &x[i],
                      length);
        }
        own[0] = (own[0] + own[2]) + (own[1] + own[3]);
    }
    RONDO_SUB_GROUP_REDUCE(ADD, RONDO_MINE(sums)[0], RONDO_MINE(sums)[0]);
    RONDO_FOR_EACH_LANE(lane, row) {
        if (RONDO_LANE == 0) {
            y[row] = (how == ADD ? y[row] : 0) + RONDO_MINE(sums)[0];
        }
    }
}

/* Turns each pair of the query and of the key by an angle that grows with the position, and adds
 * the key and the value to the cache. Over half the width. */
RONDO_SIZED_KERNEL((HEAD / 2), rotate_and_cache, RONDO_VALUE(uint32_t, position),
                   RONDO_INOUT(float, qkv), RONDO_OUT(float, keys), RONDO_OUT(float, values))
{
    const size_t width = 2 * RONDO_RANGE_SIZE(0);
    RONDO_FOR_EACH_ITEM(pair) {
        const size_t i = 2 * pair;
        const float angle = (float)position * powf(10000.0f, -(float)(i % HEAD) / HEAD);
        const float c = cosf(angle);
        const float s = sinf(angle);
        const float q[2] = {qkv[i], qkv[i + 1]};
        const float k[2] = {qkv[width + i], qkv[width + i + 1]};
        const size_t slot = position * width + i;
        qkv[i] = c * q[0] - s * q[1];
        qkv[i + 1] = s * q[0] + c * q[1];
        keys[slot] = c * k[0] - s * k[1];
        keys[slot + 1] = s * k[0] + c * k[1];
        values[slot] = qkv[2 * width + i];
        values[slot + 1] = qkv[2 * width + i + 1];
    }
}

enum { SLICES = GROUP / HEAD };

/* One group for each head mixes the cached values, by the softmax of how well their keys match the
 * query. Over (SLICES, width). */
RONDO_SIZED_KERNEL((SLICES, HEAD), attend, RONDO_VALUE(uint32_t, position), RONDO_IN(float, query),
                   RONDO_IN(float, keys), RONDO_IN(float, values), RONDO_OUT(float, mixed))
{
    RONDO_SUB_GROUPS(SLICES);
    RONDO_LOCAL(float, weights[MOST_POSITIONS]);
    RONDO_PRIVATE(float, part);
    const size_t width = RONDO_RANGE_SIZE(1);
    const size_t head = RONDO_GROUP_ID(1) * HEAD;

    RONDO_FOR_EACH_LANE(slice) {
        RONDO_MINE(part) = -INFINITY;
    }
    RONDO_FOR_EACH_INDEX(t, position + 1) {
        float dot = 0;
        for (size_t k = head; k < head + HEAD; k++) {
            dot += query[k] * keys[t * width + k];
        }
        weights[t] = dot / sqrtf((float)HEAD);
        RONDO_MINE(part) = fmaxf(RONDO_MINE(part), weights[t]);
    }
    const float peak = RONDO_GROUP_REDUCE(MAX, RONDO_MINE(part));
    RONDO_FOR_EACH_INDEX(t, position + 1) {
        weights[t] = expf(weights[t] - peak);
    }
    RONDO_PRIVATE(float, total);
    RONDO_FOR_EACH_ITEM(slice, i) {
        RONDO_MINE(part) = RONDO_MINE(total) = 0;
        for (size_t t = slice; t <= position; t += SLICES) {
            RONDO_MINE(part) += weights[t] * values[t * width + i];
            RONDO_MINE(total) += weights[t];
        }
    }
    RONDO_SUB_GROUP_REDUCE(ADD, RONDO_MINE(total), RONDO_MINE(total));
    RONDO_SUB_GROUP_REDUCE(ADD, RONDO_MINE(part), RONDO_MINE(part) / RONDO_MINE(total));
    RONDO_FOR_EACH_LANE(slice, i) {
        if (slice == 0) {
            mixed[i] = RONDO_MINE(part);
        }
    }
}

/* The first half of `hidden` becomes its SiLU, times the second half. Over one half. */
RONDO_SIZED_KERNEL((HEAD), gate, RONDO_INOUT(float, hidden))
{
    RONDO_FOR_EACH_ITEM(i) {
        hidden[i] *= hidden[RONDO_RANGE_SIZE(0) + i] / (1 + expf(-hidden[i]));
    }
}

/* One group chooses the likeliest token for the next position. */
RONDO_SIZED_KERNEL((GROUP), choose, RONDO_VALUE(uint32_t, position),
                   RONDO_VALUE(uint32_t, vocabulary), RONDO_IN(float, logits),
                   RONDO_OUT(choice, choices))
{
    RONDO_SUB_GROUPS(32);
    RONDO_PRIVATE(choice, best);
    RONDO_FOR_EACH_ITEM(me) {
        const choice none = {0, -INFINITY};
        RONDO_MINE(best) = none;
    }
    RONDO_FOR_EACH_INDEX(token, vocabulary) {
        const choice next = {(uint32_t)token, logits[token]};
        RONDO_MINE(best) = next.logit > RONDO_MINE(best).logit ? next : RONDO_MINE(best);
    }
    choice made;
    made.logit = RONDO_GROUP_REDUCE(MAX, RONDO_MINE(best).logit);
    made.token = RONDO_GROUP_REDUCE(
        MIN, RONDO_MINE(best).logit < made.logit ? vocabulary : RONDO_MINE(best).token);
    RONDO_LEADER {
        choices[position + 1] = made;
    }
}

#endif
