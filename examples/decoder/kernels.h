/* The decoder's kernels. Those that differ from token to token have a parameter `position`. */
#ifndef DECODER_KERNELS_H
#define DECODER_KERNELS_H

#include <rondo/kernel.h>

#include "layout.h"

enum {
    GROUP = 128,
    LANES = 16, /* items that share a row of a matrix */
    RUN = 4,    /* neighbours that a lane takes at once, which a CPU does as one vector */
};

RONDO_FUNCTION float sum_of(RONDO_LOCAL_SPACE const float *values, size_t count)
{
    float sum = 0;
    for (size_t i = 0; i < count; i++) {
        sum += values[i];
    }
    return sum;
}

RONDO_FUNCTION size_t place_of_greatest(RONDO_LOCAL_SPACE const float *values, size_t count)
{
    size_t place = 0;
    float greatest = values[0];
    for (size_t i = 1; i < count; i++) {
        if (values[i] > greatest) {
            greatest = values[i];
            place = i;
        }
    }
    return place;
}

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
    RONDO_LOCAL(float, squares[GROUP]);
    RONDO_FOR_EACH_ITEM(me) {
        float sum = 0;
        for (size_t i = me; i < width; i += GROUP) {
            sum += x[i] * x[i];
        }
        squares[me] = sum;
    }
    RONDO_BARRIER();
    const float scale = 1 / sqrtf(sum_of(squares, GROUP) / (float)width + 1e-5f);
    RONDO_FOR_EACH_ITEM(me) {
        for (size_t i = me; i < width; i += GROUP) {
            y[i] = x[i] * scale * gain[i];
        }
    }
}

typedef enum outcome { REPLACE, ADD } outcome;

/* y = matrix * x, or y += that. Over (LANES, rows). */
RONDO_SIZED_KERNEL((LANES, GROUP / LANES), multiply, RONDO_VALUE(uint32_t, columns),
                   RONDO_IN(float, matrix), RONDO_IN(float, x), RONDO_VALUE(outcome, how),
                   RONDO_INOUT(float, y))
{
    RONDO_LOCAL(float, parts[GROUP]);
    RONDO_FOR_EACH_ITEM(lane, row) {
        float sums[RUN] = {0};
        for (size_t i = lane * RUN; i < columns; i += (size_t)LANES * RUN) {
            for (size_t k = 0; k < RUN; k++) {
                sums[k] += matrix[row * columns + i + k] * x[i + k];
            }
        }
        parts[RONDO_LOCAL_INDEX] = (sums[0] + sums[2]) + (sums[1] + sums[3]);
    }
    RONDO_FOR_EACH_ITEM(lane, row) {
        if (lane == 0) {
            y[row] = (how == ADD ? y[row] : 0) + sum_of(&parts[RONDO_LOCAL_INDEX], LANES);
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
 * query. Over (width, SLICES). */
RONDO_SIZED_KERNEL((HEAD, SLICES), attend, RONDO_VALUE(uint32_t, position), RONDO_IN(float, query),
                   RONDO_IN(float, keys), RONDO_IN(float, values), RONDO_OUT(float, mixed))
{
    RONDO_LOCAL(float, weights[MOST_POSITIONS]);
    RONDO_LOCAL(float, peaks[GROUP]);
    RONDO_LOCAL(float, sums[HEAD][SLICES]);
    RONDO_LOCAL(float, totals[SLICES]);
    const size_t width = RONDO_RANGE_SIZE(0);
    const size_t head = RONDO_GROUP_ID(0) * HEAD;

    RONDO_FOR_EACH_ITEM(i, slice) {
        float greatest = -INFINITY;
        for (size_t t = RONDO_LOCAL_INDEX; t <= position; t += GROUP) {
            float dot = 0;
            for (size_t k = head; k < head + HEAD; k++) {
                dot += query[k] * keys[t * width + k];
            }
            weights[t] = dot / sqrtf((float)HEAD);
            greatest = weights[t] > greatest ? weights[t] : greatest;
        }
        peaks[RONDO_LOCAL_INDEX] = greatest;
    }
    RONDO_BARRIER();
    const float peak = peaks[place_of_greatest(peaks, GROUP)];
    RONDO_FOR_EACH_ITEM(i, slice) {
        for (size_t t = RONDO_LOCAL_INDEX; t <= position; t += GROUP) {
            weights[t] = expf(weights[t] - peak);
        }
    }
    RONDO_FOR_EACH_ITEM(i, slice) {
        float sum = 0;
        float total = 0;
        for (size_t t = slice; t <= position; t += SLICES) {
            sum += weights[t] * values[t * width + i];
            total += weights[t];
        }
        sums[i - head][slice] = sum;
        if (i == head) {
            totals[slice] = total;
        }
    }
    RONDO_FOR_EACH_ITEM(i, slice) {
        if (slice == 0) {
            mixed[i] = sum_of(sums[i - head], SLICES) / sum_of(totals, SLICES);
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
    RONDO_LOCAL(float, peaks[GROUP]);
    RONDO_LOCAL(uint32_t, tokens[GROUP]);
    RONDO_FOR_EACH_ITEM(me) {
        choice best = {0, -INFINITY};
        for (uint32_t token = (uint32_t)me; token < vocabulary; token += GROUP) {
            if (logits[token] > best.logit) {
                best.token = token;
                best.logit = logits[token];
            }
        }
        tokens[me] = best.token;
        peaks[me] = best.logit;
    }
    RONDO_LEADER {
        const size_t winner = place_of_greatest(peaks, GROUP);
        choices[position + 1].token = tokens[winner];
        choices[position + 1].logit = peaks[winner];
    }
}

#endif
