#include "plain.h"

#include "support/app.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { HEAD_WIDTH = 32 };

/* Logits are about 3. Single precision is off by about 2e-6 after 32 layers. */
static const double tolerance = 2e-4;

static void add_product(double *y, matrix m, const double *x)
{
    const size_t length = m.columns / BLOCK;
    for (size_t i = 0; i < m.rows * length; i++) {
        double sum = 0;
        for (size_t s = 0; s < BLOCK / 4; s++) {
            for (size_t k = 0; k < 4; k++) {
                sum += ((m.blocks[i].words[k] >> 4 * s) % 16 - 8.0) *
                       x[4 * (s * length + i % length) + k];
            }
        }
        y[i / length] += sum * rondo_half_to_float(m.scales[i]);
    }
}

/* Gives a new array: matrix * rms_norm(x). */
static double *project(matrix m, const float *gain, const double *x)
{
    const size_t width = m.columns;
    double mean_square = 0;
    for (size_t i = 0; i < width; i++) {
        mean_square += x[i] * x[i] / (double)width;
    }
    double *normed = new_array(width, sizeof *normed);
    for (size_t i = 0; i < width; i++) {
        normed[i] = gain[i] * x[i] / sqrt(mean_square + 1e-5);
    }
    double *y = new_array(m.rows, sizeof *y);
    add_product(y, m, normed);
    free(normed);
    return y;
}

static void rotate(double *pairs, size_t count, uint32_t position)
{
    for (size_t i = 0; i < count; i += 2) {
        const double angle = position / pow(10000, (double)(i % HEAD_WIDTH) / HEAD_WIDTH);
        const double complex turned = (pairs[i] + pairs[i + 1] * I) * cexp(angle * I);
        pairs[i] = creal(turned);
        pairs[i + 1] = cimag(turned);
    }
}

/* `history` has this layer's query, key and value of each position, and gains this one's. */
static void add_attention(double *x, layer w, size_t width, double **history, uint32_t position)
{
    double *query = history[position] = project(w.qkv, w.attention_gain, x);
    rotate(query, 2 * width, position);

    double *mixed = new_array(width, sizeof *mixed);
    for (size_t head = 0; head < width; head += HEAD_WIDTH) {
        double total = 0;
        for (uint32_t t = 0; t <= position; t++) {
            const double *key = history[t] + width;
            const double *value = key + width;
            double score = 0;
            for (size_t i = head; i < head + HEAD_WIDTH; i++) {
                score += query[i] * key[i];
            }
            const double weight = exp(score / sqrt(HEAD_WIDTH));
            total += weight;
            for (size_t i = head; i < head + HEAD_WIDTH; i++) {
                mixed[i] += (value[i] - mixed[i]) * (weight / total); /* a running mean */
            }
        }
    }
    add_product(x, w.out, mixed);
    free(mixed);
}

static void add_network(double *x, layer w, size_t hidden)
{
    double *h = project(w.up, w.network_gain, x);
    for (size_t i = 0; i < hidden; i++) {
        h[i] = h[i] / (1 + exp(-h[i])) * h[hidden + i];
    }
    add_product(x, w.down, h);
    free(h);
}

static double check_choice(const model *m, const double *x, choice made, uint32_t position)
{
    const shape s = m->shape;
    if (made.token >= s.vocabulary) {
        fail("position %u gave token %u, which is not in the vocabulary", position, made.token);
    }
    double *logits = project(m->unembedding, m->final_gain, x);
    uint32_t best = 0;
    for (uint32_t token = 0; token < s.vocabulary; token++) {
        best = logits[token] > logits[best] ? token : best;
    }
    const double error = fabs(made.logit - logits[made.token]);
    if (!(error <= tolerance && logits[best] - logits[made.token] <= tolerance)) {
        fail("position %u gave token %u with logit %f, but plain loops give token %u with %f",
             position, made.token, made.logit, best, logits[best]);
    }
    free(logits);
    return error;
}

double check_plainly(const model *m, const choice *choices, uint32_t positions)
{
    const shape s = m->shape;
    const size_t entries = (size_t)s.layers * positions;
    double **history = new_array(entries, sizeof *history);
    double *x = new_array(s.width, sizeof *x);
    double error = 0;
    for (uint32_t position = 0; position < positions; position++) {
        for (size_t i = 0; i < s.width; i++) {
            x[i] = m->embedding[(size_t)choices[position].token * s.width + i];
        }
        for (uint32_t i = 0; i < s.layers; i++) {
            add_attention(x, layer_of(m, i), s.width, history + (size_t)i * positions, position);
            add_network(x, layer_of(m, i), s.hidden);
        }
        error = fmax(error, check_choice(m, x, choices[position + 1], position));
    }
    for (size_t i = 0; i < entries; i++) {
        free(history[i]);
    }
    free(history);
    free(x);
    return error;
}
