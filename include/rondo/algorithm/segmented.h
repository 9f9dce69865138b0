/* The kernels that scan each span in segments. Include rondo/operator.h instead.
 *
 * `heads` has a flag byte for each element, which is 1 where a segment starts, and always for the
 * first. Each segment starts from `initial`. With RONDO__TOTALS_ONLY, a span gives the total since
 * its last head, and says in `span_heads` whether it has a head. An inclusive segmented scan of
 * those gives the `carries`, so a span starts from the entry before its own. */
#ifndef RONDO_ALGORITHM_SEGMENTED_H
#define RONDO_ALGORITHM_SEGMENTED_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */

#define RONDO__SEGMENT_PARAMS(From, T)                                                             \
    RONDO__SPAN_PARAMS(From, T), RONDO_IN(uint8_t, heads_), RONDO_OUT(uint8_t, span_heads_)

#define RONDO__HAS_CARRY(span) (spans_.mode & RONDO__FROM_CARRIES && (span) > 0)

/* GPU compilers copy a pair's padding, and three bytes of it badly. For OpenCL they become an
 * integer of 24 bits, which SPIR-V lacks, so there the head is as wide as the value's alignment. */
#ifdef __OPENCL_C_VERSION__
#define RONDO__HEAD(T)                                                                             \
    __typeof__(__builtin_choose_expr(                                                              \
        __alignof__(T) == 1, (uchar)0,                                                             \
        __builtin_choose_expr(__alignof__(T) == 2, (ushort)0,                                      \
                              __builtin_choose_expr(__alignof__(T) == 4, 0U, 0UL))))
#else
#define RONDO__HEAD(T) uint32_t
#endif

/* A segmented scan is a plain scan of (value, head) pairs, under an operator that is associative if
 * `op` is. */
#define RONDO__DEFINE_PAIRS(op, pairs)                                                             \
    typedef struct {                                                                               \
        RONDO__T(op) value;                                                                        \
        RONDO__HEAD(RONDO__T(op)) head;                                                            \
    } RONDO__T(pairs);                                                                             \
    RONDO__INLINE RONDO__T(pairs) rondo__identity_##pairs(uint32_t variant_)                       \
    {                                                                                              \
        const RONDO__T(pairs) identity_ = {rondo__identity_##op(variant_), 0};                     \
        return identity_;                                                                          \
    }                                                                                              \
    RONDO__COMBINE(pairs, a_, b_)                                                                  \
    {                                                                                              \
        const RONDO__T(pairs)                                                                      \
            both_ = {rondo__combine_##op(variant_, a_.value, b_.value), a_.head};                  \
        return b_.head ? b_ : both_;                                                               \
    }                                                                                              \
    RONDO__INLINE RONDO__T(pairs) rondo__make_##pairs(uint32_t variant_, RONDO__T(op) start_,      \
                                                      RONDO__T(op) value_, uint8_t head_)          \
    {                                                                                              \
        const RONDO__T(pairs)                                                                      \
            pair_ = {head_ ? rondo__combine_##op(variant_, start_, value_) : value_, head_};       \
        return pair_;                                                                              \
    }                                                                                              \
    RONDO__DEFINE_RUN_SCAN(pairs, RONDO__T(pairs))

#define RONDO__DEFINE_TILED_SEGMENTED_SCAN(op, SPECIALISE)                                         \
    RONDO__DEFINE_PAIRS(op, rondo__pair_##op)                                                      \
    RONDO_SIZED_KERNEL((RONDO__GROUP), rondo__tiled_segmented_scan_##op,                           \
                       RONDO__SEGMENT_PARAMS(RONDO__T(op), RONDO__T(op)))                          \
    {                                                                                              \
        RONDO__DECLARE_TILE(rondo__pair_##op, RONDO__RUN(sizeof(RONDO__T(rondo__pair_##op))));     \
        RONDO_LOCAL(RONDO__T(rondo__pair_##op), carry_);                                           \
        const size_t span_ = RONDO__SCANNED_SPAN;                                                  \
        const RONDO__T(op) start_ = RONDO__INITIAL(op);                                            \
        RONDO_LEADER {                                                                             \
            carry_ = rondo__identity_rondo__pair_##op(spans_.variant);                             \
            if (RONDO__HAS_CARRY(span_)) {                                                         \
                carry_.value = carries_[span_ - 1];                                                \
            }                                                                                      \
        }                                                                                          \
        RONDO__SCAN_TILES(                                                                         \
            rondo__pair_##op, SPECIALISE, span_,                                                   \
            rondo__make_rondo__pair_##op(spans_.variant, start_, from_[at_ + place_],              \
                                         heads_[at_ + place_]),                                    \
            spans_.mode &RONDO__EXCLUSIVE &&heads_[at_ + place_] ? start_ : tile_[place_].value);  \
        RONDO_LEADER {                                                                             \
            if (spans_.mode & RONDO__TOTALS_ONLY) {                                                \
                to_[span_] = carry_.value;                                                         \
                span_heads_[span_] = (uint8_t)carry_.head;                                         \
            }                                                                                      \
        }                                                                                          \
    }

/* A total needs only the span's last segment. */
#define RONDO__DEFINE_SEGMENTED_SPAN_SCAN(op, T)                                                   \
    RONDO__INLINE void rondo__segmented_span_scan_##op(T start_, T total_, T *to_, const T *from_, \
                                                       const uint8_t *heads_, size_t count_,       \
                                                       uint32_t mode_)                             \
    {                                                                                              \
        size_t i_ = mode_ & RONDO__TOTALS_ONLY ? count_ - 1 : 0;                                   \
        while (i_ > 0 && !heads_[i_]) {                                                            \
            i_--;                                                                                  \
        }                                                                                          \
        for (; i_ < count_; i_++) {                                                                \
            const T before_ = heads_[i_] ? start_ : total_;                                        \
            total_ = rondo__combine_##op(0, before_, from_[i_]);                                   \
            to_[mode_ & RONDO__TOTALS_ONLY ? 0 : i_] =                                             \
                mode_ & RONDO__EXCLUSIVE ? before_ : total_;                                       \
        }                                                                                          \
    }

#define RONDO__DEFINE_SERIAL_SEGMENTED_SCAN(op)                                                    \
    RONDO__DEFINE_SEGMENTED_SPAN_SCAN(op, RONDO__T(op))                                            \
    RONDO_SIZED_KERNEL((1), rondo__serial_segmented_scan_##op,                                     \
                       RONDO__SEGMENT_PARAMS(RONDO__T(op), RONDO__T(op)))                          \
    {                                                                                              \
        const size_t span_ = RONDO__SCANNED_SPAN;                                                  \
        const size_t begin_ = rondo__span_begin(spans_, span_);                                    \
        const size_t count_ = rondo__span_end(spans_, span_) - begin_;                             \
        const bool totals_only_ = spans_.mode & RONDO__TOTALS_ONLY;                                \
        if (totals_only_) {                                                                        \
            span_heads_[span_] = memchr(heads_ + begin_, 1, count_) != NULL;                       \
        }                                                                                          \
        rondo__segmented_span_scan_##op(RONDO__INITIAL(op),                                        \
                                        RONDO__HAS_CARRY(span_) ? carries_[span_ - 1]              \
                                                                : rondo__identity_##op(0),         \
                                        to_ + (totals_only_ ? span_ : begin_), from_ + begin_,     \
                                        heads_ + begin_, count_, spans_.mode);                     \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
