/* Validation of an algorithm's arguments: types, sizes, alignment, overlap, and whether the device
 * can reach the memory. */
#ifndef RONDO_ALGO_CHECK_H
#define RONDO_ALGO_CHECK_H

#include "algo/kernels/keys.h"
#include "algo/pass_builder.h"

typedef enum rondo__role {
    RONDO__INPUT,
    RONDO__OUTPUT,
    RONDO__RESULT, /* an output for rondo__pass_builder_result */
} rondo__role;

typedef struct rondo__operand {
    const char *name;
    const void *pointer;
    size_t count;
    rondo__element element;
    rondo__role role;
    uint32_t alias_mask; /* two operands that share a bit may be the same array */
} rondo__operand;

#define RONDO__COUNTER ((rondo__element)RONDO__ELEMENT(uint64_t))

#define RONDO_CHECK_OPERANDS(builder, ...)                                                         \
    RONDO_TRY(rondo__check_operands((builder), (const rondo__operand[]){__VA_ARGS__, {0}}))

/* The list ends with a NULL name. */
rondo_status rondo__check_operands(const rondo__pass_builder *builder,
                                   const rondo__operand operands[]);

/* Also checks `args`, and the pointers among them. */
rondo_status rondo__check_function(const rondo__pass_builder *builder,
                                   const rondo_function *function, uint32_t kind,
                                   const rondo_args *args);

rondo_status rondo__check_type(const rondo__pass_builder *builder, rondo_type type);

/* Whether Rondo knows that kernels on the device may use the pointer. */
bool rondo__kernels_reach(rondo_device *device, const void *pointer);

/* For a type that has been checked. */
rondo__element rondo__type_element(rondo_type type);
key_format rondo__type_format(rondo_type type);

/* Reads one number from the caller, as a key. */
rondo_status rondo__read_key(const rondo__pass_builder *builder, const char *name,
                             const void *value, rondo_type type, uint64_t *out_key);

/* The widest of 1, 4 and 8 bytes in which a kernel can copy such an element. */
static inline uint32_t rondo__unit_bytes(rondo__element element)
{
    return element.alignment >= 8 ? 8 : element.alignment == 4 ? 4 : 1;
}

/* With no elements a pointer may be anything, and a kernel must not be given that. */
static inline const void *rondo__unless_empty(const void *array, size_t count)
{
    return count > 0 ? array : NULL;
}

#endif
