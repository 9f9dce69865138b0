/* Launching kernels, which are written in the dialect of kernel.h:
 *
 *     rondo_launch(queue, &saxpy, RONDO_RANGE(n), RONDO_ARGS(saxpy, 2.0f, x, y), NULL, NULL); */
#ifndef RONDO_LAUNCH_H
#define RONDO_LAUNCH_H

#include <rondo/kernel/macros.h>
#include <rondo/options.h>
#include <rondo/status.h>

/* The most items that one launch may have. */
#define RONDO_MAX_RANGE_ITEMS (UINT64_C(1) << 48)

/* Limits on the size and alignment of a kernel's argument struct. */
enum { RONDO_MAX_ARGS_BYTES = 4096, RONDO_MAX_ARGS_ALIGNMENT = 16 };

/* The items of a launch, in x, y and z; x is the fastest-varying dimension. An unused dimension has
 * size 1. `group` is a work-group's size, which must divide `items`. If `group` is all zeros, the
 * kernel's fixed size applies or, if it has none, the device chooses. */
typedef struct rondo_range {
    size_t items[3];
    size_t group[3];
} rondo_range;

/* Makes a range of one to three dimensions: RONDO_RANGE(x), RONDO_RANGE(x, y) or RONDO_RANGE(x, y,
 * z). */
#define RONDO_RANGE(...) rondo__range(RONDO__SIZES(__VA_ARGS__))

/* Gives a range a work-group size: RONDO_GROUPED(RONDO_RANGE(w, h), 16, 16). */
#define RONDO_GROUPED(range, ...) rondo__grouped((range), RONDO__SIZES(__VA_ARGS__))

/* RONDO_ARGS(kernel, values...) checks the number and types of the values against the kernel's
 * parameters, like a function call. It is for call arguments only. */
#ifdef __cplusplus
#define RONDO_ARGS(...) rondo__args_head(RONDO__PACK(__VA_ARGS__))
#else
#define RONDO_ARGS(...)                                                                            \
    (&(RONDO__NAMED(args, __VA_ARGS__)[]) { RONDO__PACK(__VA_ARGS__) } -> rondo__head)
#endif

/* A kernel's description; see struct rondo_kernel. */
typedef struct rondo_kernel rondo_kernel;

/* The head of a kernel's argument struct. The values follow it. */
typedef struct rondo_args {
    const rondo_kernel *kernel;
} rondo_args;

/* How a kernel uses a parameter: as a value, or as a pointer that it reads, writes, or both. */
typedef enum rondo_access {
    RONDO_ACCESS_VALUE = 0, /* not a pointer */
    RONDO_ACCESS_IN = 1,
    RONDO_ACCESS_OUT = 2,
    RONDO_ACCESS_INOUT = 3,
} rondo_access;

/* One parameter in a kernel's description. */
typedef struct rondo_param {
    const char *name;
    uint32_t offset; /* from the start of the argument struct */
    uint32_t bytes;
    rondo_access access;
} rondo_param;

/* What RONDO_KERNEL defines. It never changes, and must outlive the commands that use it. Fields
 * are only ever appended.
 *
 * A kernel in a header has a copy in each file that includes it. Copies count as one kernel: they
 * have the same name, line, parameters and work-group size. */
struct rondo_kernel {
    size_t size; /* sizeof(rondo_kernel) as the kernel was compiled */
    const char *name;
    size_t line; /* of its definition */
    const rondo_param *params;
    uint32_t param_count;
    uint32_t args_bytes; /* of the argument struct, head included */
    size_t group[3];     /* the only work-group size that it takes; all zeros for any */

    /* Runs work-groups [first, end) on this thread. False if the body left an item loop early. */
    bool (*run)(const rondo_args *args, const rondo_range *range, size_t first, size_t end);

    struct rondo__forms *forms;         /* NULL unless `rondo kernels` made some */
    struct rondo__footprint *footprint; /* its local and private memory; NULL for a signature */
};

/* Runs `kernel` once for each work-group of `range`. `args` may be NULL if it has no parameters.
 * Refused if `args` was made for another kernel, or if the work-group size does not divide the
 * range, is not the kernel's own, or is more than the device takes. Gives RONDO_ERR_LIMIT past
 * RONDO_MAX_RANGE_ITEMS, the device's count of work-groups or its memory for one work-group, and
 * RONDO_ERR_UNSUPPORTED if the kernel has no form for the device. A kernel's first launch on a GPU
 * loads it, and may compile it. Otherwise like the commands of command.h. */
RONDO_API rondo_status rondo_launch(rondo_queue *queue, const rondo_kernel *kernel,
                                    rondo_range range, const rondo_args *args,
                                    const rondo_options *options, rondo_event **out_event);

/* Gives a kernel that is `kernel` with `local_bytes` for its RONDO_DYNAMIC_LOCAL parameter, which
 * cannot be launched without. Its arguments are RONDO_ARGS_FOR(*out_kernel, name, values...), from
 * module.h. The result lasts as long as `kernel`, and a call with the same size finds it again.
 * Refused if `kernel` has no such parameter. Gives RONDO_ERR_LIMIT past 1 MiB; a launch checks the
 * device's own limit. */
RONDO_API rondo_status rondo_kernel_with_local(const rondo_kernel *kernel, size_t local_bytes,
                                               const rondo_kernel **out_kernel);

/* What the macros above expand to. */

#define RONDO__SIZES(...) RONDO__SIZES_3(__VA_ARGS__, 1, 1, ~)
#define RONDO__SIZES_3(x, y, z, ...) (size_t)(x), (size_t)(y), (size_t)(z)

/* In C++ the name may come with a namespace, so there the function also goes by a suffix. */
#ifdef __cplusplus
#define RONDO__PACK(...) RONDO__CAT(RONDO__NAME(__VA_ARGS__), __rondo_pack)(&__VA_ARGS__)
#define RONDO__ALIAS_PACK(name)                                                                    \
    __attribute__((unused)) static constexpr auto RONDO__CAT(name, __rondo_pack) =                 \
        RONDO__NAMED(pack, name);
#else
#define RONDO__PACK(...) RONDO__NAMED(pack, __VA_ARGS__)(&__VA_ARGS__)
#define RONDO__ALIAS_PACK(name)
#endif

static inline rondo_range rondo__range(size_t x, size_t y, size_t z)
{
    rondo_range range = {{x, y, z}, {0, 0, 0}};
    return range;
}

static inline rondo_range rondo__grouped(rondo_range range, size_t x, size_t y, size_t z)
{
    rondo_range grouped = {{range.items[0], range.items[1], range.items[2]}, {x, y, z}};
    return grouped;
}

#ifdef __cplusplus
extern "C++" template <typename Args> const rondo_args *rondo__args_head(const Args &args)
{
    return &args.rondo__head;
}
#endif

#endif
