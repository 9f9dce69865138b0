/* Helpers for the large-scale scenarios: a small stack, and a measurement of resident memory. */
#include "stress.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    SMALL_STACK_BYTES = 64 * 1024,
    MAX_BYTES_PER_NODE = 200, /* a node takes about 160, and 36 more if the graph has added edges */
};

long stress_resident_bytes(void)
{
    char text[128];
    char *rest;
    FILE *file = fopen("/proc/self/statm", "r");
    CHECK(file && fgets(text, sizeof text, file));
    fclose(file);
    CHECK(strtol(text, &rest, 10) > 0);
    return strtol(rest, NULL, 10) * sysconf(_SC_PAGESIZE);
}

static void *call(void *body)
{
    (*(void (**)(void))body)();
    return NULL;
}

void stress_on_small_stack(void (*body)(void))
{
    pthread_attr_t small_stack;
    pthread_t thread;
    EQUAL(pthread_attr_init(&small_stack), 0);
    EQUAL(pthread_attr_setstacksize(&small_stack, SMALL_STACK_BYTES), 0);
    EQUAL(pthread_create(&thread, &small_stack, call, (void *)&body), 0);
    EQUAL(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&small_stack);
}

static stress_build *build_nodes;

static rondo_graph *build_graph(int nodes, int *cells)
{
    rondo_graph *graph = stress_graph();
    rondo_queue *builder = stress_builder(graph);
    build_nodes(graph, builder, nodes, cells);
    EQUAL((int)rondo_graph_node_count(graph), nodes);
    rondo_queue_release(builder);
    return graph;
}

static void run_graph_lifecycle(void)
{
    const int nodes = stress_costly_size(1000000, 5);
    const bool measures_memory = !STRESS_SANITIZED && !stress_small && !getenv("RONDO_CHECK");
    rondo_queue *queue = stress_queue();
    int *first = stress_cells(1 + nodes);
    int *second = stress_cells(1 + nodes);
    OK(stress_bump(queue, &first[0], NULL, NULL)); /* a driver may load its compiler for this */
    OK(stress_wait_queue(queue));
    first[0] = 0;
    const long bytes_before = measures_memory ? stress_resident_bytes() : 0;

    rondo_graph *graph = build_graph(nodes, first);
    rondo_exec *exec = stress_finalize(graph);
    OK(stress_replay(queue, exec));
    EQUAL(first[0], nodes);
    const long bytes = measures_memory ? stress_resident_bytes() - bytes_before : 0;
    if (bytes > (long)MAX_BYTES_PER_NODE * nodes) {
        stress_fail(__FILE__, __LINE__, "a node takes %.1f bytes, more than %d",
                    (double)bytes / nodes, MAX_BYTES_PER_NODE);
    }
    rondo_graph_release(graph);

    graph = build_graph(nodes, second);
    OK(rondo_exec_update(exec, graph));
    rondo_graph_release(graph);
    OK(stress_replay(queue, exec));
    EQUAL(second[0], nodes);

    rondo_exec_release(exec);
    rondo_queue_release(queue);
    stress_free(first);
    stress_free(second);
}

void stress_huge_graph(stress_build *build)
{
    build_nodes = build;
    stress_on_small_stack(run_graph_lifecycle);
}
