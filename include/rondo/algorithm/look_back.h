/* The single-pass scan, by decoupled look-back (Merrill and Garland). Include rondo/operator.h
 * instead.
 *
 * A span is one tile, and RONDO__SIDE tiles make a *batch*. A work-group publishes its tile's
 * aggregate, and looks back at a window of batches until one of those has its inclusive prefix,
 * which a batch's last tile publishes. It sums each later batch, and folds the sums from left to
 * right. So every prefix has the bits of prefix[b] = op(prefix[b - 1], sum[b]), whichever batch the
 * fold happened to start from. Such a fold is serial, and the batches keep it short.
 *
 * Progress: tiles are handed out by an atomic ticket, so a group waits only for groups that have
 * started. The device must keep those running. OpenCL does not promise that, and has no such
 * kernel.
 *
 * `states` starts as zeros, and is NULL if there is only one tile. The ticket counter and then each
 * tile have a cache line of it. A tile has a word for every 32 bits of its value, with the status
 * in the high half. A word thus publishes itself, and relaxed atomics suffice. */
#ifndef RONDO_ALGORITHM_LOOK_BACK_H
#define RONDO_ALGORITHM_LOOK_BACK_H

enum { RONDO__NOT_READY, RONDO__AGGREGATE, RONDO__PREFIX };

/* The prefixes advance by at most a window in the time that one look-back takes, which is what
 * limits the scan's speed. */
#define RONDO__BATCHES 8U
#define RONDO__WINDOW (RONDO__BATCHES * RONDO__SIDE)

/* With the states packed together, an H200 takes 23% longer. */
#define RONDO__STATE_STRIDE 16U
#define RONDO__STATE_WORDS(element_bytes) (((element_bytes) + 3) / 4)

/* A group holds its tile while it waits, so the memory is kept busy only by large tiles. These fill
 * most of 48 KiB. The number is odd, like RONDO__RUN. */
#define RONDO__LONG_RUN(element_bytes)                                                             \
    ((element_bytes) <= 4 ? 43U : (uint32_t)(192 / (element_bytes)-3) | 1U)
#define RONDO__LONG_TILE(element_bytes) ((size_t)RONDO__GROUP * RONDO__LONG_RUN(element_bytes))

#ifdef __OPENCL_C_VERSION__
#define RONDO__DEFINE_SINGLE_PASS_SCAN(op, SPECIALISE)
#else

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and declarators. */

/* A reader that meets a prefix overwriting an aggregate sees two statuses, and reads again. */
#define RONDO__DEFINE_STATE_ACCESS(op, T)                                                          \
    typedef union {                                                                                \
        T value;                                                                                   \
        uint32_t words[RONDO__STATE_WORDS(sizeof(T))];                                             \
    } rondo__state_##op;                                                                           \
    RONDO__INLINE void rondo__publish_##op(uint64_t *states_, size_t span_, uint64_t status_,      \
                                           T value_)                                               \
    {                                                                                              \
        const rondo__state_##op state_ = {value_};                                                 \
        uint64_t *words_ = states_ + (span_ + 1) * RONDO__STATE_STRIDE;                            \
        for (size_t k_ = 0; k_ < RONDO__STATE_WORDS(sizeof(T)); k_++) {                            \
            RONDO_ATOMIC_STORE(&words_[k_], status_ << 32 | state_.words[k_]);                     \
        }                                                                                          \
    }                                                                                              \
    RONDO__INLINE uint32_t rondo__await_##op(uint64_t *states_, size_t span_, T *out_value_)       \
    {                                                                                              \
        rondo__state_##op state_ = {rondo__identity_##op(0)};                                      \
        uint64_t *words_ = states_ + (span_ + 1) * RONDO__STATE_STRIDE;                            \
        uint32_t status_;                                                                          \
        do {                                                                                       \
            status_ = RONDO__AGGREGATE | RONDO__PREFIX;                                            \
            for (size_t k_ = 0; k_ < RONDO__STATE_WORDS(sizeof(T)); k_++) {                        \
                const uint64_t word_ = RONDO_ATOMIC_LOAD(&words_[k_]);                             \
                state_.words[k_] = (uint32_t)word_;                                                \
                status_ &= (uint32_t)(word_ >> 32);                                                \
            }                                                                                      \
        } while (status_ == RONDO__NOT_READY);                                                     \
        *out_value_ = state_.value;                                                                \
        return status_;                                                                            \
    }

/* Folds the batches from `first` onto `total`. The loop is rolled, since the compiler might
 * contract the arithmetic of each copy of the operator differently. */
#define RONDO__DEFINE_BATCH_FOLD(op, T)                                                            \
    RONDO__INLINE T rondo__batch_fold_##op(uint32_t variant_, T total_, const T *batches_,         \
                                           uint32_t first_, T *out_before_last_)                   \
    {                                                                                              \
        RONDO__SHORT                                                                               \
        do {                                                                                       \
            *out_before_last_ = total_;                                                            \
            total_ = rondo__combine_##op(variant_, total_, batches_[first_]);                      \
        } while (++first_ < RONDO__BATCHES);                                                       \
        return total_;                                                                             \
    }

#define RONDO__DEFINE_SINGLE_PASS_SCAN(op, SPECIALISE)                                             \
    RONDO__DEFINE_STATE_ACCESS(op, RONDO__T(op))                                                   \
    RONDO__DEFINE_BATCH_FOLD(op, RONDO__T(op))                                                     \
    RONDO_SIZED_KERNEL((RONDO__GROUP), rondo__single_pass_scan_##op,                               \
                       RONDO__SPAN_PARAMS(RONDO__T(op), RONDO__T(op)),                             \
                       RONDO_INOUT(uint64_t, states_))                                             \
    {                                                                                              \
        RONDO__DECLARE_TILE(op, RONDO__LONG_RUN(sizeof(RONDO__T(op))));                            \
        RONDO_LOCAL(RONDO__T(op), window_[RONDO__WINDOW]);                                         \
        RONDO_LOCAL(RONDO__T(op), batches_[RONDO__BATCHES]);                                       \
        RONDO_LOCAL(uint64_t, ticket_);                                                            \
        RONDO_LOCAL(uint32_t, nearest_); /* one past the window's last prefix, or zero */          \
        RONDO_LEADER {                                                                             \
            ticket_ = states_ ? RONDO_ATOMIC_ADD(states_, (uint64_t)1) : 0;                        \
            nearest_ = 0;                                                                          \
        }                                                                                          \
        RONDO_BARRIER();                                                                           \
        const size_t span_ = ticket_;                                                              \
        const uint32_t own_ = RONDO__WINDOW - RONDO__SIDE + (uint32_t)(span_ % RONDO__SIDE);       \
        const size_t at_ = rondo__span_begin(spans_, span_);                                       \
        const uint32_t count_ = (uint32_t)(rondo__span_end(spans_, span_) - at_);                  \
        RONDO__LOAD_TILE(op, count_, from_[at_ + place_])                                          \
        RONDO__SUM_ROWS(op, SPECIALISE)                                                            \
        RONDO_LEADER {                                                                             \
            SPECIALISE(window_[own_] = rondo__run_fold_##op(variant_, rows_, RONDO__SIDE));        \
            if (states_) {                                                                         \
                rondo__publish_##op(states_, span_, RONDO__AGGREGATE, window_[own_]);              \
            }                                                                                      \
        }                                                                                          \
        do {                                                                                       \
            RONDO_FOR_EACH_ITEM(i_) {                                                              \
                const uint32_t back_ = own_ - RONDO__ITEM;                                         \
                uint32_t status_ = RONDO__NOT_READY;                                               \
                if (RONDO__ITEM < own_ && back_ <= span_) {                                        \
                    status_ = rondo__await_##op(states_, span_ - back_, &window_[RONDO__ITEM]);    \
                } else if (RONDO__ITEM < RONDO__WINDOW && back_ != 0) { /* no tile is there */     \
                    window_[RONDO__ITEM] = RONDO__INITIAL(op);                                     \
                    status_ = RONDO__ITEM < own_ ? RONDO__PREFIX : RONDO__NOT_READY;               \
                }                                                                                  \
                if (status_ == RONDO__PREFIX) {                                                    \
                    RONDO_ATOMIC_MAX(&nearest_, RONDO__ITEM + 1);                                  \
                }                                                                                  \
            }                                                                                      \
            RONDO_BARRIER();                                                                       \
        } while (nearest_ == 0);                                                                   \
        RONDO_FOR_EACH_ITEM(i_) {                                                                  \
            const uint32_t first_ = RONDO__ITEM * RONDO__SIDE;                                     \
            if (first_ >= nearest_ && first_ < RONDO__WINDOW) {                                    \
                SPECIALISE(batches_[RONDO__ITEM] =                                                 \
                               rondo__run_scan_##op(variant_, rondo__identity_##op(variant_),      \
                                                    &window_[first_], RONDO__SIDE, true));         \
            }                                                                                      \
        }                                                                                          \
        RONDO_LEADER {                                                                             \
            RONDO__T(op) prefix_ = window_[nearest_ - 1];                                          \
            RONDO__T(op) before_ = prefix_;                                                        \
            SPECIALISE(prefix_ = rondo__batch_fold_##op(variant_, prefix_, batches_,               \
                                                        nearest_ / RONDO__SIDE, &before_));        \
            if (own_ == RONDO__WINDOW - 1) {                                                       \
                rondo__publish_##op(states_, span_, RONDO__PREFIX, prefix_);                       \
            }                                                                                      \
            SPECIALISE(rondo__run_scan_##op(variant_,                                              \
                                            rondo__combine_##op(variant_, before_, window_[own_]), \
                                            rows_, RONDO__SIDE, true));                            \
        }                                                                                          \
        RONDO__SCAN_RUNS(op, SPECIALISE, count_)                                                   \
        RONDO__STORE_TILE(to_ + at_, count_, tile_[place_])                                        \
    }

/* NOLINTEND(bugprone-macro-parentheses) */

#endif

#endif
