/* The kernels that have an item for each element. Include rondo/operator.h instead. */
#ifndef RONDO_ALGORITHM_ELEMENTWISE_H
#define RONDO_ALGORITHM_ELEMENTWISE_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */

#define RONDO__DEFINE_ACTION(name, T, ...)                                                         \
    RONDO_KERNEL(rondo__each_##name, RONDO_INOUT(T, to_) RONDO__KERNEL_PARAMS(__VA_ARGS__))        \
    {                                                                                              \
        RONDO_FOR_EACH_ITEM(i_) {                                                                  \
            rondo__apply_##name(&to_[i_], i_ RONDO__PASS(__VA_ARGS__));                            \
        }                                                                                          \
    }

#define RONDO__DEFINE_TRANSFORM(name, From, To, ...)                                               \
    RONDO_KERNEL(rondo__each_##name, RONDO_OUT(To, to_),                                           \
                 RONDO_IN(From, from_) RONDO__KERNEL_PARAMS(__VA_ARGS__))                          \
    {                                                                                              \
        RONDO_FOR_EACH_ITEM(i_) {                                                                  \
            to_[i_] = rondo__apply_##name(from_[i_], i_ RONDO__PASS(__VA_ARGS__));                 \
        }                                                                                          \
    }

/* The right-hand array comes as `carries`. */
#define RONDO__DEFINE_COMBINE(op)                                                                  \
    RONDO_KERNEL(rondo__each_##op, RONDO__SPAN_PARAMS(RONDO__T(op), RONDO__T(op)))                 \
    {                                                                                              \
        RONDO_FOR_EACH_ITEM(i_) {                                                                  \
            to_[i_] = rondo__combine_##op(spans_.variant, from_[i_], carries_[i_]);                \
        }                                                                                          \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
