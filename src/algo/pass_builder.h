/* The pass builder submits an algorithm as a short chain of passes (kernels, fills and copies) that
 * share scratch memory.
 *
 * An algorithm supplies a pass list: a function that names its passes in order. The function runs
 * twice. The first run, the sizing pass, validates the passes and adds up their scratch memory, so
 * every foreseeable error is reported before anything runs. The second run submits the passes. On a
 * live queue they are submitted one by one. On a recording queue they become one subgraph node,
 * which can be given edges, disabled or timed like any command. A pass list names the same kernels
 * for every element count, with empty ranges where it needs fewer, so that a recorded graph can be
 * updated to another count. */
#ifndef RONDO_ALGO_PASS_BUILDER_H
#define RONDO_ALGO_PASS_BUILDER_H

#define RONDO__DEFINES_ALGORITHMS /* so their names are no macros */

#include "algo/tiling.h"
#include "base/error.h"
#include "core/queue/request.h"

#include <rondo/algorithm.h>

typedef struct rondo__pass_builder {
    const char *call;
    rondo_device *device;
    int form;        /* RONDO__SERIAL or RONDO__TILED */
    bool looks_back; /* work-groups may wait for earlier ones */

    /* The rest is for pass_builder.c */
    const void *site; /* of the call, in the user's code */
    rondo_queue *queue;
    rondo_options options;
    rondo_event **out_event;
    rondo_status status; /* after a failure, passes do nothing */
    bool sizing, uses_scratch, keeps_empty_passes;
    uint32_t pass_count, nonempty_passes, passes_left;
    char *scratch;
    size_t scratch_bytes;
    rondo_event *previous; /* a reference to the latest command, or NULL */
    struct {
        void *to, *from;
        size_t bytes;
    } staged;
} rondo__pass_builder;

/* Starts each algorithm's public call, and counts as a use of the policy. The builder owns no
 * resources until it is run. */
#define RONDO_OPEN_PASS_BUILDER(builder, policy, options, out_event)                               \
    RONDO_TRY(rondo__pass_builder_open((builder), __func__, RONDO__CALLER, (policy), (options),    \
                                       (out_event)))

rondo_status rondo__pass_builder_open(rondo__pass_builder *out_builder, const char *call,
                                      const void *site, rondo_policy *policy,
                                      const rondo_options *options, rondo_event **out_event);

typedef void rondo__pass_list(rondo__pass_builder *builder, const void *job);
rondo_status rondo__pass_builder_run(rondo__pass_builder *builder, rondo__pass_list *pass_list,
                                     const void *job);

/* Reserves scratch memory, for a pass list. The result is NULL during sizing, so a pass list must
 * not inspect it. */

void *rondo__pass_builder_scratch(rondo__pass_builder *builder, size_t bytes);

/* Where kernels are to write the call's one result. If they cannot reach `result`, they write to
 * scratch memory, and a final pass copies the result. */
void *rondo__pass_builder_result(rondo__pass_builder *builder, void *result, size_t bytes);

void rondo__pass_builder_zero(rondo__pass_builder *builder, void *to, size_t bytes);

/* `count` is of work-groups if the kernel has a size of its own, and otherwise of items. */
void rondo__pass_builder_launch(rondo__pass_builder *builder, size_t count, const rondo_args *args);

/* For a kernel that a description names. `values` point to its first arguments, and end with NULL.
 * The rest come from `users_args`, which may be NULL if there are no more. */
void rondo__pass_builder_launch_described(rondo__pass_builder *builder, size_t count,
                                          const rondo_kernel *kernel, const void *const values[],
                                          const rondo_args *users_args);

/* Divides `count` elements into spans. The division depends only on the count, the tiling and the
 * device's hardware. */
rondo__spans rondo__pass_builder_spans(const rondo__pass_builder *builder, size_t count,
                                       rondo__tiling tiling);

/* Like rondo__pass_builder_spans, for an elementwise kernel. */
rondo__spans rondo__pass_builder_map_spans(const rondo__pass_builder *builder, size_t count);

/* The count to launch an elementwise kernel with: its items, or its work-groups if it has a fixed
 * size. */
size_t rondo__map_launch_count(const rondo_kernel *kernel, rondo__spans spans);

/* A kernel refers to its GPU forms weakly, and a weak reference pulls no object out of a static
 * library. So a file that launches the kernels of kernels/NAME.h uses this macro to add a strong
 * reference. The build for the scheduler has no forms. */
#ifdef RONDO__SCHEDULED
#define RONDO__LINK_FORMS(name) extern const char rondo__kernels_Rondo_src_algo_kernels_##name##_h
#else
#define RONDO__LINK_FORMS(name)                                                                    \
    extern const char rondo__kernels_Rondo_src_algo_kernels_##name##_h;                            \
    __attribute__((used)) static const char *const forms_of_##name =                               \
        &rondo__kernels_Rondo_src_algo_kernels_##name##_h
#endif

/* Zero for no elements. */
static inline size_t rondo__span_count(rondo__spans spans)
{
    return (spans.count + spans.length - 1) / spans.length;
}

/* How many results of spans a later pass has to combine: none, if one span has it all. */
static inline size_t rondo__partial_count(rondo__spans spans)
{
    return rondo__span_count(spans) > 1 ? rondo__span_count(spans) : 0;
}

#endif
