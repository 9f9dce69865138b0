/* The dialect's group operations and group functions, as all forms share them. Include
 * rondo/kernel.h instead, whose opening comment lists them.
 *
 * An operation stands in uniform code, so every item reaches it and a CPU can run it as loops. It
 * is a barrier, then each item's evaluation of the operands, then a second barrier, and then the
 * delivery of the results. Items past the range contribute the operator's identity. */
#ifndef RONDO_KERNEL_GROUP_H
#define RONDO_KERNEL_GROUP_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types, declarators and operators. */

/* Divides the work-group into sub-groups of `size` consecutive items, and declares the memory that
 * group operations need, which OpenCL C can do only in a kernel's outermost block. */
#define RONDO_SUB_GROUPS(size)                                                                     \
    RONDO__STATIC_ASSERT((size) >= 1 && (size) <= RONDO__WARP && ((size) & ((size)-1)) == 0,       \
                         "a sub-group's size must be 1, 2, 4, 8, 16 or 32, as on every device");   \
    RONDO__DECLARE_SLOTS                                                                           \
    enum { rondo_sub_groups_must_be_declared = (size) };                                           \
    (void)rondo__slots, rondo_not_allowed_in_a_group_function(), rondo_not_allowed_in_an_item_loop()

#define RONDO_SUB_GROUP_SIZE ((size_t)rondo_sub_groups_must_be_declared)
#define RONDO_SUB_GROUP_ID (RONDO_LOCAL_INDEX / RONDO_SUB_GROUP_SIZE)
#define RONDO_LANE (RONDO_LOCAL_INDEX % RONDO_SUB_GROUP_SIZE)

/* An item loop that starts with a barrier of each sub-group alone. */
#define RONDO_FOR_EACH_LANE(...)                                                                   \
    RONDO__ITEMS(((void)RONDO_SUB_GROUP_SIZE, RONDO__SUB_GROUP_BARRIER()), __VA_ARGS__)

/* `op` is pasted at once, since programs often have macros named MIN and MAX. */
#define RONDO_GROUP_REDUCE(op, value) RONDO__GROUP_REDUCE(RONDO__OP_##op, value)
#define RONDO_GROUP_SCAN(op, to, value) RONDO__GROUP_SCAN(RONDO__OP_##op, to, value)
#define RONDO_SUB_GROUP_REDUCE(op, to, value) RONDO__SUB_GROUP_REDUCE(RONDO__OP_##op, to, value)
#define RONDO_SUB_GROUP_SCAN(op, to, value) RONDO__SUB_GROUP_SCAN(RONDO__OP_##op, to, value)

/* Heads a function that may have item loops and group operations, and calls one. */
#define RONDO_GROUP_FUNCTION(type, name, ...)                                                      \
    RONDO__GROUP_FUNCTION type name(                                                               \
        RONDO__GROUP_PARAMETERS, __attribute__((unused)) size_t rondo_sub_groups_must_be_declared, \
        __attribute__((unused)) RONDO_LOCAL_SPACE uint64_t *rondo__slots,                          \
        __attribute__((unused)) int rondo_not_allowed_in_a_group_function, __VA_ARGS__)
#define RONDO_CALL(name, ...)                                                                      \
    name(RONDO__GROUP_ARGUMENTS, RONDO_SUB_GROUP_SIZE, rondo__slots,                               \
         (rondo_not_allowed_in_an_item_loop(), 0), __VA_ARGS__)

/* Hands a RONDO_PRIVATE variable, which is no array, to a group function by reference. The first of
 * the two parameters is there for its type alone, which RONDO_MINE needs. */
#define RONDO_PRIVATE_PARAMETER(type, name)                                                        \
    __attribute__((unused)) type rondo__private_type_##name, type *rondo__private_##name
#define RONDO_PASS(name) *rondo__private_##name, rondo__private_##name

/* The most items in a sub-group. */
#define RONDO__WARP 32

#define RONDO__GROUP_ITEMS (RONDO_GROUP_SIZE(0) * RONDO_GROUP_SIZE(1) * RONDO_GROUP_SIZE(2))

/* MIN and MAX pass over a NaN in `b`. Each value is first combined with the identity, so `a` is
 * never one. */
#define RONDO__OP_ADD(a, b) ((a) + (b))
#define RONDO__OP_MIN(a, b) ((b) < (a) ? (b) : (a))
#define RONDO__OP_MAX(a, b) ((b) > (a) ? (b) : (a))
#define RONDO__OP_AND(a, b) ((a) & (b))
#define RONDO__OP_OR(a, b) ((a) | (b))
#define RONDO__OP_XOR(a, b) ((a) ^ (b))

#define RONDO__OP_ADD_IDENTITY(T) ((T)0)
#define RONDO__OP_MIN_IDENTITY(T)                                                                  \
    ((T)1 / 2 > 0 ? (T)rondo__float_of(0x7F800000)                                                 \
                  : (T)(~UINT64_C(0) >> (64 - 8 * sizeof(T) + ((T)-1 < (T)1))))
#define RONDO__OP_MAX_IDENTITY(T) ((T)-1 - RONDO__OP_MIN_IDENTITY(T))
#define RONDO__OP_AND_IDENTITY(T) (~(T)0)
#define RONDO__OP_OR_IDENTITY(T) ((T)0)
#define RONDO__OP_XOR_IDENTITY(T) ((T)0)

/* Names the type of an operand rondo__T, after the integer promotions. */
#define RONDO__NAME_TYPE(value)                                                                    \
    typedef RONDO__TYPE_OF(+(value)) rondo__T;                                                     \
    (void)RONDO_SUB_GROUP_SIZE;                                                                    \
    RONDO__STATIC_ASSERT(sizeof(rondo__T) <= sizeof(uint64_t),                                     \
                         "a group operation takes an integer, a float or a double");

/* The low `bits` bits, of up to 32. */
#define RONDO__LOW_BITS(value, bits) ((uint32_t)(value) & (uint32_t)((UINT64_C(1) << (bits)) - 1))

/* NOLINTEND(bugprone-macro-parentheses) */

/* A slot changes its type only between barriers, but gcc would warn of a plain cast. */
RONDO__BUILT_IN RONDO_LOCAL_SPACE void *rondo__untyped(RONDO_LOCAL_SPACE uint64_t *slot)
{
    return slot;
}

#endif
