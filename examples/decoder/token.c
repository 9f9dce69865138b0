#include "token.h"

#include "kernels.h"
#include "support/app.h"

#include <string.h>

enum { PROMPT = 1 };

#define LAUNCH(to, range, ...) (to).launch((to).target, (range), RONDO_ARGS(__VA_ARGS__))

static size_t cache_floats(const decoder *d, uint32_t layers)
{
    return (size_t)layers * d->positions * d->model.shape.width;
}

decoder new_decoder(rondo_queue *queue, const void *weights, shape s, uint32_t positions)
{
    rondo_device *device = rondo_queue_device(queue);
    void *copy = device_array(device, model_bytes(s), 1);
    must(rondo_copy(queue, copy, weights, model_bytes(s), NULL, NULL));

    decoder d = {.model = model_in(copy, s), .positions = positions};
    d.keys = device_array(device, cache_floats(&d, s.layers), sizeof(float));
    d.values = device_array(device, cache_floats(&d, s.layers), sizeof(float));
    d.x = device_array(device, s.width, sizeof(float));
    d.normed = device_array(device, s.width, sizeof(float));
    d.qkv = device_array(device, s.width, 3 * sizeof(float));
    d.mixed = device_array(device, s.width, sizeof(float));
    d.hidden = device_array(device, s.hidden, 2 * sizeof(float));
    d.logits = device_array(device, s.vocabulary, sizeof(float));
    d.choices = pinned_array(device, positions + 1, sizeof(choice));
    return d;
}

void start_over(const decoder *d, rondo_queue *queue)
{
    const size_t count = cache_floats(d, d->model.shape.layers);
    must(rondo_fill(queue, d->keys, &(float){NAN}, sizeof(float), count, NULL, NULL));
    must(rondo_fill(queue, d->values, &(float){NAN}, sizeof(float), count, NULL, NULL));
    must(rondo_queue_wait(queue));
    memset(d->choices, 0, (d->positions + 1) * sizeof(choice));
    d->choices[0].token = PROMPT;
}

static void submit_product(matrix m, const float *x, outcome how, float *y, sink to)
{
    LAUNCH(to, RONDO_RANGE(LANES, m.rows), multiply, m.columns / BLOCK, m.blocks, m.scales,
           (const quad *)x, how, y);
}

static void submit_layer(const decoder *d, uint32_t index, uint32_t position, sink to)
{
    const layer w = layer_of(&d->model, index);
    const uint32_t width = d->model.shape.width;
    const uint32_t hidden = d->model.shape.hidden;
    float *keys = d->keys + cache_floats(d, index);
    float *values = d->values + cache_floats(d, index);

    LAUNCH(to, RONDO_RANGE(GROUP), rms_norm, width, w.attention_gain, d->x, d->normed);
    submit_product(w.qkv, d->normed, REPLACE, d->qkv, to);
    LAUNCH(to, RONDO_RANGE(width / 2), rotate_and_cache, position, d->qkv, keys, values);
    LAUNCH(to, RONDO_RANGE(SLICES, width), attend, position, d->qkv, keys, values, d->mixed);
    submit_product(w.out, d->mixed, ADD, d->x, to);

    LAUNCH(to, RONDO_RANGE(GROUP), rms_norm, width, w.network_gain, d->x, d->normed);
    submit_product(w.up, d->normed, REPLACE, d->hidden, to);
    LAUNCH(to, RONDO_RANGE(hidden), gate, d->hidden);
    submit_product(w.down, d->hidden, ADD, d->x, to);
}

void submit_token(const decoder *d, uint32_t position, sink to)
{
    const model *m = &d->model;
    const shape s = m->shape;

    LAUNCH(to, RONDO_RANGE(s.width), embed, position, d->choices, m->embedding, d->x);
    for (uint32_t i = 0; i < s.layers; i++) {
        submit_layer(d, i, position, to);
    }
    LAUNCH(to, RONDO_RANGE(GROUP), rms_norm, s.width, m->final_gain, d->x, d->normed);
    submit_product(m->unembedding, d->normed, REPLACE, d->logits, to);
    LAUNCH(to, RONDO_RANGE(GROUP), choose, position, s.vocabulary, d->logits, d->choices);
}
