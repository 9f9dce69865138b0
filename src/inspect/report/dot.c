/* Writes a graph in Graphviz's DOT language. */
#include "core/device/process.h"
#include "core/upcalls/view.h"
#include "inspect/report/wording.h"

#include <errno.h>
#include <inttypes.h>
#include <rondo/inspect.h>
#include <stdio.h>
#include <string.h>

static void put_text(FILE *file, const char *text)
{
    while (*text) {
        char piece[256];
        const char *end = rondo__escape(piece, piece + sizeof piece, &text, RONDO__DOT);
        fwrite(piece, 1, (size_t)(end - piece), file);
    }
}

static void put_line(FILE *file, const char *text)
{
    if (text && text[0]) {
        fputs("\\n", file);
        put_text(file, text);
    }
}

static const char *noun_of(rondo__kind kind)
{
    return kind == RONDO__GRAPH_LAUNCH ? "subgraph" : rondo__noun_of(kind);
}

static void put_work(FILE *file, const rondo__step_view *step)
{
    const rondo__work *work = step->work;
    fprintf(file, "%s%s", rondo__kind_has_child_graph(step->kind) ? "end of " : "",
            noun_of(step->kind));
    if (step->kind == RONDO__KERNEL) {
        fputc(' ', file);
        put_text(file, rondo__kernel_name_of(step->kind, work));
        fprintf(file, ", %zu x %zu x %zu", work->kernel.items[0], work->kernel.items[1],
                work->kernel.items[2]);
    } else if (step->kind == RONDO__COPY || step->kind == RONDO__FILL) {
        fprintf(file, " of %zu bytes", rondo__bytes_of(step->kind, work));
    }
}

/* Naming a cluster again adds to it. Returns how many it has opened. */
static int open_clusters(FILE *file, const rondo__resource *snapshot, uint32_t owner)
{
    uint32_t owners[RONDO_MAX_SUBGRAPH_DEPTH + 1];
    int depth = 0;
    for (; owner != RONDO__NO_INDEX; owner = rondo__view_step(snapshot, owner).owner) {
        owners[depth++] = owner;
    }
    for (int i = depth - 1; i >= 0; i--) {
        const rondo__step_view node = rondo__view_step(snapshot, owners[i]);
        fprintf(file, "subgraph cluster_%" PRIu32 " { label=\"%s", owners[i], noun_of(node.kind));
        put_line(file, node.label);
        fputs("\"; ", file);
    }
    return depth;
}

static void put_step(FILE *file, const rondo__resource *snapshot, uint32_t index)
{
    const rondo__step_view step = rondo__view_step(snapshot, index);
    const rondo__name queue = rondo__view_queue_name(snapshot, index);
    fputs("  ", file);
    const bool is_owner = rondo__kind_has_child_graph(step.kind);
    const int depth = open_clusters(file, snapshot, is_owner ? index : step.owner);
    if (queue.text[0]) {
        fprintf(file, "n%" PRIu32 " [label=\"%" PRIu32 ": ", index, index);
        put_work(file, &step);
        put_line(file, is_owner ? NULL : step.label);
        put_line(file, queue.text);
        fputs(step.disabled ? "\", style=dashed];" : "\"];", file);
    } else if (step.kind == RONDO__CONDITION) {
        fprintf(file, "n%" PRIu32 " [shape=diamond, label=\"condition\"];", index);
    } else {
        fprintf(file, "n%" PRIu32 " [shape=point];", index);
    }
    for (int i = 0; i < depth; i++) {
        fputs(" }", file);
    }
    fputc('\n', file);
}

static bool put_graph(FILE *file, const rondo__resource *snapshot, const char *name)
{
    fputs("digraph {\n  label=\"", file);
    put_text(file, name);
    fputs("\";\n  labelloc=t;\n  node [shape=box];\n", file);
    for (uint32_t i = 0; i < rondo__view_size(snapshot); i++) {
        put_step(file, snapshot, i);
    }
    for (uint32_t i = 0; i < rondo__view_size(snapshot); i++) {
        const rondo__step_view step = rondo__view_step(snapshot, i);
        for (uint32_t j = 0; j < step.pred_count; j++) {
            fprintf(file, "  n%" PRIu32 " -> n%" PRIu32 ";\n", step.preds[j], i);
        }
        if (step.kind == RONDO__CONDITION && step.work->condition.repeats) {
            fprintf(file, "  n%" PRIu32 " -> n%" PRIu32 " [style=dotted, constraint=false];\n",
                    step.owner, i);
        }
    }
    fputs("}\n", file);
    return !ferror(file);
}

rondo_status rondo_graph_write_dot(rondo_graph *graph, const char *path)
{
    RONDO_TRY(rondo__enter(__func__, graph, "the graph"));
    RONDO_TRY(rondo__enter(__func__, path, "the path"));
    rondo__name name;
    rondo__resource *snapshot = rondo__view_graph(graph, &name);
    if (!snapshot) {
        return RONDO_OUT_OF_MEMORY(__func__);
    }
    FILE *file = fopen(path, "we");
    bool written = file && put_graph(file, snapshot, name.text);
    written &= file && fclose(file) == 0;
    const int error = errno;
    rondo__resource_release(snapshot);
    return written ? RONDO_OK
                   : RONDO_REFUSE("%s: cannot write \"%s\": %s", __func__, path, strerror(error));
}
