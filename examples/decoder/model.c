#include "model.h"

#include "support/app.h"

#include <math.h>

static size_t matrix_bytes(size_t rows, size_t columns)
{
    return rows * columns / BLOCK * (sizeof(block) + sizeof(rondo_half));
}

static size_t layer_bytes(shape s)
{
    return 2 * sizeof(float) * s.width + matrix_bytes(4 * s.width + 3 * s.hidden, s.width);
}

size_t model_bytes(shape s)
{
    return sizeof(float) * s.width * (s.vocabulary + 1) + matrix_bytes(s.vocabulary, s.width) +
           s.layers * layer_bytes(s);
}

static void *take(char **next, size_t count, size_t bytes)
{
    void *taken = *next;
    *next += count * bytes;
    return taken;
}

static matrix take_matrix(char **next, uint32_t rows, uint32_t columns)
{
    const size_t count = (size_t)rows * columns / BLOCK;
    block *blocks = take(next, count, sizeof *blocks);
    return (matrix){rows, columns, blocks, take(next, count, sizeof(rondo_half))};
}

model model_in(void *weights, shape s)
{
    model m = {.shape = s, .layers = weights};
    m.embedding = take(&m.layers, (size_t)s.vocabulary * s.width, sizeof(float));
    m.final_gain = take(&m.layers, s.width, sizeof(float));
    m.unembedding = take_matrix(&m.layers, s.vocabulary, s.width);
    return m;
}

layer layer_of(const model *m, uint32_t index)
{
    const shape s = m->shape;
    char *next = m->layers + index * layer_bytes(s);
    layer l;
    l.attention_gain = take(&next, s.width, sizeof(float));
    l.qkv = take_matrix(&next, 3 * s.width, s.width);
    l.out = take_matrix(&next, s.width, s.width);
    l.network_gain = take(&next, s.width, sizeof(float));
    l.up = take_matrix(&next, 2 * s.hidden, s.width);
    l.down = take_matrix(&next, s.width, s.hidden);
    return l;
}

/* The matrix keeps the variance of its input, so that every layer has its say in the logits. The
 * mean square of the numbers from -8 to 7 is 21.5. */
static void seed_matrix(matrix m, uint64_t *state)
{
    const float scale = sqrtf(3 / 21.5f / (float)m.columns);
    for (size_t i = 0; i < (size_t)m.rows * m.columns / BLOCK; i++) {
        m.scales[i] = rondo_half_from_float(scale * next_random(state));
        for (int k = 0; k < 4; k++) {
            next_random(state);
            m.blocks[i].words[k] = (uint32_t)(*state >> 32);
        }
    }
}

static void seed_around(float mean, float spread, float *values, size_t count, uint64_t *state)
{
    for (size_t i = 0; i < count; i++) {
        values[i] = mean + spread * next_random(state);
    }
}

void seed_weights(const model *m, uint64_t seed)
{
    const size_t width = m->shape.width;
    seed_around(0, 4, m->embedding, m->shape.vocabulary * width, &seed);
    seed_around(1, 0.25f, m->final_gain, width, &seed);
    seed_matrix(m->unembedding, &seed);
    for (uint32_t i = 0; i < m->shape.layers; i++) {
        const layer l = layer_of(m, i);
        seed_around(1, 0.25f, l.attention_gain, width, &seed);
        seed_matrix(l.qkv, &seed);
        seed_matrix(l.out, &seed);
        seed_around(1, 0.25f, l.network_gain, width, &seed);
        seed_matrix(l.up, &seed);
        seed_matrix(l.down, &seed);
    }
}
