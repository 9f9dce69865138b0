/* Ranked locks. The model defines LOCKS and RANK(lock), and each thread declares `byte held`. */

FAULT lock_order;
bit taken[LOCKS];
bit order_unchecked; /* lets a broken variant run on into its deadlock */

#define BREACH(lock) (!order_unchecked && held >> RANK(lock))

/* models src/base/lock.c: rondo__lock_acquire */
inline lock(which) {
    d_step {
        !taken[which] || BREACH(which) ->
        FORBID(lock_order, BREACH(which));
        taken[which] = 1;
        held = held | 1 << RANK(which)
    }
}

/* models src/base/lock.c: rondo__lock_release */
inline unlock(which) {
    d_step { assert(taken[which]); taken[which] = 0; held = held & ~(1 << RANK(which)) }
}

/* models src/base/lock.c: rondo__lock_assert_none */
#define ASSERT_UNLOCKED() FORBID(lock_order, held != 0)
