/* Decodes with a transformer, token by token. A token is a few hundred kernels of a few
 * microseconds each, so what matters on a GPU is the cost of launching them. One graph serves every
 * token, with a dynamic parameter for the position. */
#include "layout.h"
#include "plain.h"
#include "raw_cuda.h"
#include "support/app.h"
#include "support/settings.h"
#include "support/timing.h"
#include "token.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct app {
    uint32_t tokens, burst;
    model model; /* on the host */
    decoder decoder;
    rondo_queue *queue;
    rondo_exec *exec;
    rondo_dynamic *position;
    raw_graph *raw;
    choice *expected; /* what the first run gave, once plain loops have agreed */
} app;

static void launch_on_queue(void *queue, rondo_range range, const rondo_args *args)
{
    must(rondo_launch(queue, args->kernel, range, args, NULL, NULL));
}

/* Gives the number of kernels. */
static size_t record_token(app *a)
{
    rondo_graph *graph = NULL;
    must(rondo_graph_create(rondo_queue_device(a->queue), &graph));
    must(rondo_graph_begin_recording(graph, a->queue));
    submit_token(&a->decoder, 0, (sink){launch_on_queue, a->queue});
    must(rondo_graph_end_recording(graph));

    must(rondo_dynamic_create(graph, sizeof(uint32_t), &a->position));
    must(rondo_dynamic_bind_all(a->position, "position"));
    must(rondo_graph_finalize(graph, 0, &a->exec));

    const size_t kernels = rondo_graph_node_count(graph);
    rondo_graph_release(graph);
    return kernels;
}

static void step_live(app *a, uint32_t position)
{
    submit_token(&a->decoder, position, (sink){launch_on_queue, a->queue});
}

/* Launches that are still pending keep the position that they were submitted with. */
static void step_by_graph(app *a, uint32_t position)
{
    must(rondo_exec_set_dynamic(a->exec, a->position, &position, sizeof position));
    must(rondo_exec_launch(a->queue, a->exec, NULL, NULL));
}

static void step_by_raw_graph(app *a, uint32_t position)
{
    raw_launch(a->raw, position);
}

static void wait_for_queue(app *a)
{
    must(rondo_queue_wait(a->queue));
}

static void wait_for_raw_graph(app *a)
{
    raw_wait(a->raw);
}

/* Every run has the same kernels, so it has to give the same bits. */
static void check(app *a)
{
    const choice *choices = a->decoder.choices;
    if (!a->expected) {
        const double error = check_plainly(&a->model, choices, a->tokens);
        printf("plain loops choose the same %u tokens, with logits within %.1e\n", a->tokens,
               error);
        a->expected = new_array(a->tokens + 1, sizeof *choices);
        memcpy(a->expected, choices, (a->tokens + 1) * sizeof *choices);
    }
    for (uint32_t i = 1; i <= a->tokens; i++) {
        if (choices[i].token != a->expected[i].token || choices[i].logit != a->expected[i].logit) {
            fail("position %u gave token %u with logit %.9g, but in the first run %u with %.9g",
                 i - 1, choices[i].token, choices[i].logit, a->expected[i].token,
                 a->expected[i].logit);
        }
    }
}

/* After each wait the new tokens are in the host's memory, where a server would send them on. */
static double decode(app *a, void (*step)(app *a, uint32_t position), void (*wait)(app *a))
{
    start_over(&a->decoder, a->queue);
    const double start_s = now_s();
    for (uint32_t position = 0; position < a->tokens; position++) {
        step(a, position);
        if ((position + 1) % a->burst == 0 || position + 1 == a->tokens) {
            wait(a);
        }
    }
    const double seconds = now_s() - start_s;
    check(a);
    return seconds;
}

static double run_live(void *a)
{
    return decode(a, step_live, wait_for_queue);
}

static double run_graph(void *a)
{
    return decode(a, step_by_graph, wait_for_queue);
}

static double run_raw_graph(void *a)
{
    return decode(a, step_by_raw_graph, wait_for_raw_graph);
}

int main(int argc, char **argv)
{
    app a = {0};
    shape s = {0};
    uint32_t seed = 0;
    uint32_t rounds = 0;
    const char *ptx_file = NULL;
    const setting settings[] = {
        {"--layers", "layers, of nine kernels each", &s.layers, 32, 2, 1, 256, 1, NULL},
        {"--width", "floats for each token", &s.width, 256, 64, HEAD, 8192, HEAD, NULL},
        {"--vocabulary", "tokens in all", &s.vocabulary, 4096, 160, HEAD, 1 << 18, HEAD, NULL},
        {"--seed", "of the weights", &seed, 1, 1, 0, UINT32_MAX, 1, NULL},
        {"--tokens", "to decode", &a.tokens, 64, 7, 1, MOST_POSITIONS, 1, NULL},
        {"--burst", "tokens from one wait to the next", &a.burst, 1, 3, 1, UINT32_MAX, 1, NULL},
        {"--rounds", "timed runs of each way", &rounds, 5, 0, 0, MOST_ROUNDS, 1, NULL},
        {"--raw", "kernels.h as PTX, to time CUDA's own graph too", .file = &ptx_file},
    };
    read_settings(argc, argv, settings, COUNT_OF(settings));
    s.hidden = 3 * s.width;

    rondo_device *device = choose_device();
    a.queue = new_queue(device, "decoder", RONDO_QUEUE_IN_ORDER);
    void *weights = new_array(model_bytes(s), 1);
    a.model = model_in(weights, s);
    seed_weights(&a.model, seed);
    a.decoder = new_decoder(a.queue, weights, s, a.tokens);
    a.raw = ptx_file ? new_raw_graph(device, ptx_file, &a.decoder) : NULL;
    const size_t kernels = record_token(&a);
    printf("%zu bytes of weights and %zu kernels a token, on %s (%s)\n", model_bytes(s), kernels,
           rondo_device_id(device), rondo_device_name(device));

    way ways[] = {{"live", .run = run_live},
                  {"graph", .run = run_graph},
                  {"raw graph", .run = run_raw_graph}};
    const size_t way_count = a.raw ? 3 : 2;
    take_turns(ways, way_count, rounds, &a);
    print_rates(ways, way_count, rounds, a.tokens, "tokens");

    if (a.raw) {
        free_raw_graph(a.raw);
    }
    rondo_dynamic_release(a.position);
    rondo_exec_release(a.exec);
    rondo_queue_release(a.queue);
    free_arrays(device);
    free(a.expected);
    free(weights);
    return EXIT_SUCCESS;
}
