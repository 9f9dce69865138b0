/* The kernels that scan each span. Include rondo/operator.h instead.
 *
 * The kernels keep the elements in order, so the operator need not be commutative. The grouping
 * depends only on the length of the span, so results are bitwise reproducible. */
#ifndef RONDO_ALGORITHM_SCAN_H
#define RONDO_ALGORITHM_SCAN_H

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */

/* Spans are scanned last to first, because the previous pass has left the last span in the
 * cache. */
#define RONDO__SCANNED_SPAN (RONDO_GROUP_COUNT(0) - 1 - RONDO_GROUP_ID(0))

#define RONDO__INITIAL(op)                                                                         \
    (spans_.mode & RONDO__FROM_INITIAL ? initial_ : rondo__identity_##op(spans_.variant))
#define RONDO__SCAN_START(op, span)                                                                \
    (spans_.mode & RONDO__FROM_CARRIES ? carries_[span] : RONDO__INITIAL(op))

/* Each takes a short run in local memory, and gives its total. */
#define RONDO__DEFINE_RUN_SCAN(op, T)                                                              \
    RONDO__INLINE T rondo__run_fold_##op(uint32_t variant_, RONDO_LOCAL_SPACE const T *run_,       \
                                         uint32_t length_)                                         \
    {                                                                                              \
        T total_ = rondo__identity_##op(variant_);                                                 \
        RONDO__UNROLL_BY_8                                                                         \
        for (uint32_t k_ = 0; k_ < length_; k_++) {                                                \
            total_ = rondo__combine_##op(variant_, total_, run_[k_]);                              \
        }                                                                                          \
        return total_;                                                                             \
    }                                                                                              \
    RONDO__INLINE T rondo__run_scan_##op(uint32_t variant_, T total_, RONDO_LOCAL_SPACE T *run_,   \
                                         uint32_t length_, bool exclusive_)                        \
    {                                                                                              \
        RONDO__UNROLL_BY_8                                                                         \
        for (uint32_t k_ = 0; k_ < length_; k_++) {                                                \
            const T before_ = total_;                                                              \
            total_ = rondo__combine_##op(variant_, total_, run_[k_]);                              \
            run_[k_] = exclusive_ ? before_ : total_;                                              \
        }                                                                                          \
        return total_;                                                                             \
    }

/* The steps that scan a tile of `run` elements for each item, which three kernels share. */

#define RONDO__DECLARE_TILE(op, run)                                                               \
    RONDO_LOCAL(RONDO__T(op), tile_[RONDO__GROUP * (run)]);                                        \
    RONDO_LOCAL(RONDO__T(op), sums_[RONDO__PADDED(RONDO__GROUP)]);                                 \
    RONDO_LOCAL(RONDO__T(op), rows_[RONDO__SIDE]);                                                 \
    enum { run_length_ = (run), tile_length_ = RONDO__GROUP * (run) }

/* Neighbouring items move neighbouring elements. The last argument is the element at `place_`. */
#define RONDO__LOAD_TILE(op, count, ...)                                                           \
    RONDO_FOR_EACH_ITEM(i_) {                                                                      \
        const RONDO__T(op) padding_ = rondo__identity_##op(spans_.variant);                        \
        RONDO__T(op) run_[run_length_];                                                            \
        RONDO__UNROLL                                                                              \
        for (uint32_t k_ = 0; k_ < run_length_; k_++) {                                            \
            const size_t place_ = (size_t)RONDO__ITEM + (size_t)k_ * RONDO__GROUP;                 \
            run_[k_] = RONDO__ITEM + k_ * RONDO__GROUP < (count) ? __VA_ARGS__ : padding_;         \
        }                                                                                          \
        RONDO__UNROLL                                                                              \
        for (uint32_t k_ = 0; k_ < run_length_; k_++) {                                            \
            tile_[RONDO__ITEM + k_ * RONDO__GROUP] = run_[k_];                                     \
        }                                                                                          \
    }

#define RONDO__STORE_TILE(to, count, ...)                                                          \
    RONDO_FOR_EACH_ITEM(i_) {                                                                      \
        RONDO__UNROLL                                                                              \
        for (uint32_t k_ = 0; k_ < run_length_; k_++) {                                            \
            const size_t place_ = (size_t)RONDO__ITEM + (size_t)k_ * RONDO__GROUP;                 \
            if (RONDO__ITEM + k_ * RONDO__GROUP < (count)) {                                       \
                (to)[place_] = __VA_ARGS__;                                                        \
            }                                                                                      \
        }                                                                                          \
    }

/* Each item sums its run, and an item for each row of the group scans that row's sums. That leaves
 * the rows' totals in `rows_`, for the leader to scan. */
#define RONDO__SUM_ROWS(op, SPECIALISE)                                                            \
    RONDO_FOR_EACH_ITEM(i_) {                                                                      \
        const uint32_t mine_ = RONDO__ITEM * run_length_;                                          \
        SPECIALISE(sums_[RONDO__PADDED(RONDO__ITEM)] =                                             \
                       rondo__run_fold_##op(variant_, &tile_[mine_], run_length_));                \
    }                                                                                              \
    RONDO_FOR_EACH_ITEM(i_) {                                                                      \
        const uint32_t row_ = RONDO__ITEM * (RONDO__SIDE + 1);                                     \
        if (RONDO__ITEM < RONDO__SIDE) {                                                           \
            SPECIALISE(rows_[RONDO__ITEM] =                                                        \
                           rondo__run_scan_##op(variant_, rondo__identity_##op(variant_),          \
                                                &sums_[row_], RONDO__SIDE, true));                 \
        }                                                                                          \
    }

/* Once `rows_` has what comes before each row, each item knows what comes before its run. */
#define RONDO__SCAN_RUNS(op, SPECIALISE, count)                                                    \
    RONDO_FOR_EACH_ITEM(i_) {                                                                      \
        const uint32_t mine_ = RONDO__ITEM * run_length_;                                          \
        if (mine_ < (count)) {                                                                     \
            SPECIALISE(rondo__run_scan_##op(                                                       \
                variant_,                                                                          \
                rondo__combine_##op(variant_, rows_[RONDO__ITEM / RONDO__SIDE],                    \
                                    sums_[RONDO__PADDED(RONDO__ITEM)]),                            \
                &tile_[mine_], run_length_, spans_.mode &RONDO__EXCLUSIVE));                       \
        }                                                                                          \
    }

/* Scans the span one tile at a time, from `carry_`, and leaves its total there. `LOADED` and
 * `STORED` give the input and the output at `at_ + place_`. */
#define RONDO__SCAN_TILES(op, SPECIALISE, span, LOADED, STORED)                                    \
    const size_t end_ = rondo__span_end(spans_, span);                                             \
    size_t at_ = rondo__span_begin(spans_, span);                                                  \
    do {                                                                                           \
        const uint32_t count_ = rondo__tile_count(at_, end_, tile_length_);                        \
        const uint32_t stored_ = spans_.mode & RONDO__TOTALS_ONLY ? 0 : count_;                    \
        RONDO__LOAD_TILE(op, count_, LOADED)                                                       \
        RONDO__SUM_ROWS(op, SPECIALISE)                                                            \
        RONDO_LEADER {                                                                             \
            SPECIALISE(carry_ = rondo__run_scan_##op(variant_, carry_, rows_, RONDO__SIDE, true)); \
        }                                                                                          \
        RONDO__SCAN_RUNS(op, SPECIALISE, stored_)                                                  \
        RONDO__STORE_TILE(to_ + at_, stored_, STORED)                                              \
        RONDO_BARRIER();                                                                           \
        at_ += tile_length_;                                                                       \
    } while (at_ < end_)

#define RONDO__DEFINE_TILED_SCAN(op, SPECIALISE)                                                   \
    RONDO__DEFINE_RUN_SCAN(op, RONDO__T(op))                                                       \
    RONDO_SIZED_KERNEL((RONDO__GROUP), rondo__tiled_scan_##op,                                     \
                       RONDO__SPAN_PARAMS(RONDO__T(op), RONDO__T(op)))                             \
    {                                                                                              \
        RONDO__DECLARE_TILE(op, RONDO__RUN(sizeof(RONDO__T(op))));                                 \
        RONDO_LOCAL(RONDO__T(op), carry_);                                                         \
        const size_t span_ = RONDO__SCANNED_SPAN;                                                  \
        RONDO_LEADER {                                                                             \
            carry_ = RONDO__SCAN_START(op, span_);                                                 \
        }                                                                                          \
        RONDO__SCAN_TILES(op, SPECIALISE, span_, from_[at_ + place_], tile_[place_]);              \
        RONDO_LEADER {                                                                             \
            if (spans_.mode & RONDO__TOTALS_ONLY) {                                                \
                to_[span_] = carry_;                                                               \
            }                                                                                      \
        }                                                                                          \
    }

#define RONDO__DEFINE_SPAN_SCAN(op, T)                                                             \
    RONDO__INLINE void rondo__span_scan_##op(T total_, T *to_, const T *from_, size_t i_,          \
                                             size_t end_, bool exclusive_)                         \
    {                                                                                              \
        for (; exclusive_ && i_ < end_; i_++) {                                                    \
            const T element_ = from_[i_];                                                          \
            to_[i_] = total_;                                                                      \
            total_ = rondo__combine_##op(0, total_, element_);                                     \
        }                                                                                          \
        for (; i_ < end_; i_++) {                                                                  \
            to_[i_] = total_ = rondo__combine_##op(0, total_, from_[i_]);                          \
        }                                                                                          \
    }

#define RONDO__DEFINE_SERIAL_SCAN(op)                                                              \
    RONDO__DEFINE_SPAN_SCAN(op, RONDO__T(op))                                                      \
    RONDO_SIZED_KERNEL((1), rondo__serial_scan_##op,                                               \
                       RONDO__SPAN_PARAMS(RONDO__T(op), RONDO__T(op)))                             \
    {                                                                                              \
        const size_t span_ = RONDO__SCANNED_SPAN;                                                  \
        const size_t begin_ = rondo__span_begin(spans_, span_);                                    \
        const size_t end_ = rondo__span_end(spans_, span_);                                        \
        RONDO__T(op) total_ = RONDO__SCAN_START(op, span_);                                        \
        if (spans_.mode & RONDO__TOTALS_ONLY) {                                                    \
            for (size_t i_ = begin_; i_ < end_; i_++) {                                            \
                total_ = rondo__combine_##op(0, total_, from_[i_]);                                \
            }                                                                                      \
            to_[span_] = total_;                                                                   \
        } else {                                                                                   \
            rondo__span_scan_##op(total_, to_, from_, begin_, end_,                                \
                                  spans_.mode &RONDO__EXCLUSIVE);                                  \
        }                                                                                          \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
