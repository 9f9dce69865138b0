#include "model.h"

#include "support/app.h"

#include <math.h>

static size_t weights_per_layer(shape s)
{
    return (size_t)s.width * (2 + 4 * s.width + 3 * s.hidden);
}

size_t weight_count(shape s)
{
    return (size_t)s.width * (2 * s.vocabulary + 1) + s.layers * weights_per_layer(s);
}

static float *take(float **next, size_t rows, size_t columns)
{
    float *taken = *next;
    *next += rows * columns;
    return taken;
}

model model_in(float *weights, shape s)
{
    model m = {.shape = s};
    m.embedding = take(&weights, s.vocabulary, s.width);
    m.final_gain = take(&weights, 1, s.width);
    m.unembedding = take(&weights, s.vocabulary, s.width);
    m.layers = weights;
    return m;
}

layer layer_of(const model *m, uint32_t index)
{
    const size_t width = m->shape.width;
    const size_t hidden = m->shape.hidden;
    float *next = m->layers + index * weights_per_layer(m->shape);
    layer l;
    l.attention_gain = take(&next, 1, width);
    l.qkv = take(&next, 3 * width, width);
    l.out = take(&next, width, width);
    l.network_gain = take(&next, 1, width);
    l.up = take(&next, 2 * hidden, width);
    l.down = take(&next, width, hidden);
    return l;
}

/* The matrix keeps the variance of its input, so that every layer has its say in the logits. */
static void seed_matrix(float *matrix, size_t rows, size_t columns, uint64_t *state)
{
    const float scale = sqrtf(3 / (float)columns);
    for (size_t i = 0; i < rows * columns; i++) {
        matrix[i] = scale * next_random(state);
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
    const size_t hidden = m->shape.hidden;
    seed_around(0, 4, m->embedding, m->shape.vocabulary * width, &seed);
    seed_around(1, 0.25f, m->final_gain, width, &seed);
    seed_matrix(m->unembedding, m->shape.vocabulary, width, &seed);
    for (uint32_t i = 0; i < m->shape.layers; i++) {
        const layer l = layer_of(m, i);
        seed_around(1, 0.25f, l.attention_gain, width, &seed);
        seed_matrix(l.qkv, 3 * width, width, &seed);
        seed_matrix(l.out, width, width, &seed);
        seed_around(1, 0.25f, l.network_gain, width, &seed);
        seed_matrix(l.up, 2 * hidden, width, &seed);
        seed_matrix(l.down, width, hidden, &seed);
    }
}
