/* The kernels that reduce each span to one value. Include rondo/operator.h instead.
 *
 * The order in which elements are combined depends only on the length of the span, so results are
 * bitwise reproducible. */
#ifndef RONDO_ALGORITHM_REDUCE_H
#define RONDO_ALGORITHM_REDUCE_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */

/* A plain reduction is a transform-reduce that changes nothing. */
#define RONDO__DEFINE_PLAIN_READ(op)                                                               \
    RONDO__APPLY(op, RONDO__T(op), RONDO__T(op), x_)                                               \
    {                                                                                              \
        return x_;                                                                                 \
    }

/* One item's share: every RONDO__GROUP-th element of tiles `stride` apart, with a run of loads in
 * flight at once. */
#define RONDO__DEFINE_STRIDED_FOLD(name, From, op, ...)                                            \
    RONDO__INLINE RONDO__T(op) rondo__strided_fold_##name(                                         \
        uint32_t variant_, RONDO_GLOBAL_SPACE const From *from_, size_t i_, size_t end_,           \
        size_t stride_ RONDO__PARAMS(__VA_ARGS__))                                                 \
    {                                                                                              \
        RONDO__T(op) total_ = rondo__identity_##op(variant_);                                      \
        const size_t tile_ = RONDO__TILE(sizeof total_);                                           \
        for (; i_ + tile_ - RONDO__GROUP < end_; i_ += stride_) {                                  \
            RONDO__T(op) run_[RONDO__RUN(sizeof total_)];                                          \
            RONDO__UNROLL                                                                          \
            for (size_t k_ = 0; k_ < RONDO__RUN(sizeof total_); k_++) {                            \
                const size_t at_ = i_ + k_ * RONDO__GROUP;                                         \
                run_[k_] = rondo__apply_##name(from_[at_], at_ RONDO__PASS(__VA_ARGS__));          \
            }                                                                                      \
            RONDO__UNROLL                                                                          \
            for (size_t k_ = 0; k_ < RONDO__RUN(sizeof total_); k_++) {                            \
                total_ = rondo__combine_##op(variant_, total_, run_[k_]);                          \
            }                                                                                      \
        }                                                                                          \
        for (; i_ < end_; i_ += RONDO__GROUP) {                                                    \
            total_ = rondo__combine_##op(                                                          \
                variant_, total_, rondo__apply_##name(from_[i_], i_ RONDO__PASS(__VA_ARGS__)));    \
        }                                                                                          \
        return total_;                                                                             \
    }

/* Combines RONDO__SIDE of the group's values onto `total`. */
#define RONDO__DEFINE_SIDE_FOLD(name, op)                                                          \
    RONDO__INLINE RONDO__T(op)                                                                     \
        rondo__side_fold_##name(uint32_t variant_, RONDO__T(op) total_,                            \
                                RONDO_LOCAL_SPACE const RONDO__T(op) * first_, size_t stride_)     \
    {                                                                                              \
        for (size_t k_ = 0; k_ < RONDO__SIDE; k_++) {                                              \
            total_ = rondo__combine_##op(variant_, total_, first_[k_ * stride_]);                  \
        }                                                                                          \
        return total_;                                                                             \
    }

#define RONDO__DEFINE_TILED_REDUCE(name, From, op, SPECIALISE, ...)                                \
    RONDO__DEFINE_STRIDED_FOLD(name, From, op, __VA_ARGS__)                                        \
    RONDO__DEFINE_SIDE_FOLD(name, op)                                                              \
    RONDO_SIZED_KERNEL((RONDO__GROUP), rondo__tiled_reduce_##name,                                 \
                       RONDO__SPAN_PARAMS(From, RONDO__T(op)) RONDO__KERNEL_PARAMS(__VA_ARGS__))   \
    {                                                                                              \
        RONDO_LOCAL(RONDO__T(op), totals_[RONDO__GROUP]);                                          \
        const RONDO__T(op) identity_ = rondo__identity_##op(spans_.variant);                       \
        const size_t tile_ = RONDO__TILE(sizeof identity_);                                        \
        const bool interleaved_ = spans_.mode & RONDO__INTERLEAVED;                                \
        const size_t begin_ = RONDO_GROUP_ID(0) * (interleaved_ ? tile_ : spans_.length);          \
        const size_t end_ =                                                                        \
            interleaved_ ? spans_.count : rondo__span_end(spans_, RONDO_GROUP_ID(0));              \
        const size_t stride_ = interleaved_ ? RONDO_GROUP_COUNT(0) * tile_ : tile_;                \
        RONDO_FOR_EACH_ITEM(i_) {                                                                  \
            SPECIALISE(totals_[RONDO__ITEM] =                                                      \
                           rondo__strided_fold_##name(variant_, from_, begin_ + RONDO__ITEM, end_, \
                                                      stride_ RONDO__PASS(__VA_ARGS__)));          \
        }                                                                                          \
        RONDO_FOR_EACH_ITEM(i_) {                                                                  \
            if (RONDO__ITEM < RONDO__SIDE) {                                                       \
                SPECIALISE(totals_[RONDO__ITEM] = rondo__side_fold_##name(                         \
                               variant_, identity_, &totals_[RONDO__ITEM], RONDO__SIDE));          \
            }                                                                                      \
        }                                                                                          \
        RONDO_LEADER {                                                                             \
            const RONDO__T(op) start_ = spans_.mode & RONDO__FROM_INITIAL ? initial_ : identity_;  \
            SPECIALISE(to_[RONDO_GROUP_ID(0)] =                                                    \
                           rondo__side_fold_##name(variant_, start_, totals_, 1));                 \
        }                                                                                          \
    }

/* Independent totals, which the compiler keeps in vector registers: four of 256 bits. */
#define RONDO__LANES(element_bytes) (128 / (element_bytes))

/* For a cold loop, where unrolling would only cost time to compile. */
#define RONDO__ROLLED _Pragma("GCC unroll 1")

#define RONDO__DEFINE_SPAN_FOLD(name, From, op, ...)                                               \
    RONDO__INLINE RONDO__T(op) rondo__span_fold_##name(                                            \
        RONDO__T(op) total_, const From *from_, size_t i_, size_t end_ RONDO__PARAMS(__VA_ARGS__)) \
    {                                                                                              \
        RONDO__T(op) lanes_[RONDO__LANES(sizeof total_)];                                          \
        const size_t width_ = RONDO__LANES(sizeof total_);                                         \
        for (size_t k_ = 0; k_ < width_; k_++) {                                                   \
            lanes_[k_] = rondo__identity_##op(0);                                                  \
        }                                                                                          \
        for (; end_ - i_ >= width_; i_ += width_) {                                                \
            for (size_t k_ = 0; k_ < width_; k_++) {                                               \
                lanes_[k_] = rondo__combine_##op(                                                  \
                    0, lanes_[k_],                                                                 \
                    rondo__apply_##name(from_[i_ + k_], i_ + k_ RONDO__PASS(__VA_ARGS__)));        \
            }                                                                                      \
        }                                                                                          \
        RONDO__ROLLED                                                                              \
        for (size_t k_ = 0; k_ < width_; k_++) {                                                   \
            total_ = rondo__combine_##op(0, total_, lanes_[k_]);                                   \
        }                                                                                          \
        RONDO__ROLLED                                                                              \
        for (; i_ < end_; i_++) {                                                                  \
            total_ = rondo__combine_##op(                                                          \
                0, total_, rondo__apply_##name(from_[i_], i_ RONDO__PASS(__VA_ARGS__)));           \
        }                                                                                          \
        return total_;                                                                             \
    }

#define RONDO__DEFINE_SERIAL_REDUCE(name, From, op, ...)                                           \
    RONDO__DEFINE_SPAN_FOLD(name, From, op, __VA_ARGS__)                                           \
    RONDO_SIZED_KERNEL((1), rondo__serial_reduce_##name,                                           \
                       RONDO__SPAN_PARAMS(From, RONDO__T(op)) RONDO__KERNEL_PARAMS(__VA_ARGS__))   \
    {                                                                                              \
        const size_t span_ = RONDO_GROUP_ID(0);                                                    \
        to_[span_] = rondo__span_fold_##name(                                                      \
            spans_.mode & RONDO__FROM_INITIAL ? initial_ : rondo__identity_##op(0), from_,         \
            rondo__span_begin(spans_, span_),                                                      \
            rondo__span_end(spans_, span_) RONDO__PASS(__VA_ARGS__));                              \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
