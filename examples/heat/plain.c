#include "plain.h"

#include "support/app.h"

#include <stdlib.h>
#include <string.h>

float *spread_plainly(const float *start, size_t width, size_t rows, uint32_t steps)
{
    const size_t bytes = rows * width * sizeof *start;
    float *now = memcpy(new_array(1, bytes), start, bytes);
    float *next = memcpy(new_array(1, bytes), start, bytes);
    for (uint32_t step = 0; step < steps; step++) {
        for (size_t y = 0; y < rows; y++) {
            const float *above = now + (y + rows - 1) % rows * width;
            const float *row = now + y * width;
            const float *below = now + (y + 1) % rows * width;
            for (size_t x = 1; x + 1 < width; x++) {
                next[y * width + x] =
                    0.2f * (row[x - 1] + row[x] + row[x + 1] + above[x] + below[x]);
            }
        }
        float *old = now;
        now = next;
        next = old;
    }
    free(next);
    return now;
}
