/* The kernels of ../groups.c. */
#ifndef CONFORMANCE_KERNELS_GROUPS_H
#define CONFORMANCE_KERNELS_GROUPS_H

#include <rondo/kernel.h>

/* What each item got. */
enum { REDUCED, SCANNED, SCAN_TOTAL, SUB_REDUCED, SUB_SCANNED, RESULTS };

/* The global id of the item that evaluates it, as one number. */
#define ID_ALONG(d) (RONDO_GROUP_ID(d) * RONDO_GROUP_SIZE(d) + RONDO_LOCAL_ID(d))
#define FLAT_ID (ID_ALONG(1) * RONDO_RANGE_SIZE(0) + ID_ALONG(0))

/* NOLINTBEGIN(bugprone-macro-parentheses): T is a type. */
#define FOLDING_KERNEL(name, op, T, lanes)                                                         \
    RONDO_KERNEL(name, RONDO_IN(T, values), RONDO_OUT(T, results))                                 \
    {                                                                                              \
        RONDO_SUB_GROUPS(lanes);                                                                   \
        RONDO_PRIVATE(T, got[RESULTS]);                                                            \
        const T reduced = RONDO_GROUP_REDUCE(op, values[FLAT_ID]);                                 \
        RONDO_SUB_GROUP_REDUCE(op, RONDO_MINE(got)[SUB_REDUCED], values[FLAT_ID]);                 \
        const T total = RONDO_GROUP_SCAN(op, RONDO_MINE(got)[SCANNED], values[FLAT_ID]);           \
        RONDO_SUB_GROUP_SCAN(op, RONDO_MINE(got)[SUB_SCANNED], values[FLAT_ID]);                   \
        RONDO_FOR_EACH_LANE(x, y) {                                                                \
            RONDO_MINE(got)[REDUCED] = reduced;                                                    \
            RONDO_MINE(got)[SCAN_TOTAL] = total;                                                   \
            for (int k = 0; k < RESULTS; k++) {                                                    \
                results[FLAT_ID * RESULTS + (size_t)k] = RONDO_MINE(got)[k];                       \
            }                                                                                      \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */

FOLDING_KERNEL(fold_add, ADD, double, 32)
FOLDING_KERNEL(fold_min, MIN, int32_t, 8)
FOLDING_KERNEL(fold_max, MAX, float, 16)
FOLDING_KERNEL(fold_and, AND, uint64_t, 2)

enum { LANES = 16, MATCHED_BITS = 3 };

typedef struct exchanged {
    uint64_t broadcast, shuffled;
    uint32_t ballot, peers, lane, sub_group;
} exchanged;

/* Each lane fetches from the one whose number its own value gives, or from lane 0 past `lanes`. */
RONDO_KERNEL(exchange, RONDO_IN(uint64_t, values), RONDO_VALUE(uint32_t, lanes),
             RONDO_OUT(exchanged, results))
{
    RONDO_SUB_GROUPS(LANES);
    RONDO_PRIVATE(uint64_t, value);
    RONDO_FOR_EACH_ITEM(i) {
        RONDO_MINE(value) = values[i];
    }
    const uint64_t broadcast = RONDO_GROUP_BROADCAST(RONDO_MINE(value), lanes - 1);
    RONDO_SUB_GROUP_BALLOT(results[FLAT_ID].ballot, RONDO_MINE(value) & 256);
    RONDO_SUB_GROUP_MATCH(results[FLAT_ID].peers, RONDO_MINE(value), MATCHED_BITS);
    RONDO_SUB_GROUP_SHUFFLE(RONDO_MINE(value), RONDO_MINE(value),
                            RONDO_MINE(value) % lanes + LANES);
    RONDO_FOR_EACH_LANE(i) {
        results[i].broadcast = broadcast;
        results[i].shuffled = RONDO_MINE(value);
        results[i].lane = (uint32_t)RONDO_LANE;
        results[i].sub_group = (uint32_t)RONDO_SUB_GROUP_ID;
    }
}

/* Each group has its own `count` cells, and writes down which of its items took each. */
RONDO_KERNEL(deal, RONDO_VALUE(uint32_t, count), RONDO_INOUT(int, takers))
{
    const size_t first = (RONDO_GROUP_ID(1) * RONDO_GROUP_COUNT(0) + RONDO_GROUP_ID(0)) * count;
    RONDO_FOR_EACH_INDEX(i, count) {
        takers[first + i] += 1;
        if (i % 5 == 0) {
            break;
        }
        takers[first + i] += 2 * (int)RONDO_LOCAL_INDEX;
    }
}

RONDO_GROUP_FUNCTION(void, subtract_least, RONDO_PRIVATE_PARAMETER(int, value))
{
    const int least = RONDO_GROUP_REDUCE(MIN, RONDO_MINE(value));
    RONDO_FOR_EACH_ITEM(i) {
        RONDO_MINE(value) -= least;
    }
}

/* Reverses the group's cells through `room`, less their least. Returns their sum. */
RONDO_GROUP_FUNCTION(int, reverse, RONDO_GLOBAL_SPACE int *cells, RONDO_LOCAL_SPACE int *room)
{
    RONDO_PRIVATE(int, cell);
    RONDO_FOR_EACH_ITEM(i) {
        RONDO_MINE(cell) = cells[i];
    }
    RONDO_CALL(subtract_least, RONDO_PASS(cell));
    RONDO_FOR_EACH_ITEM(i) {
        room[RONDO_GROUP_SIZE(0) - 1 - RONDO_LOCAL_INDEX] = RONDO_MINE(cell);
    }
    RONDO_FOR_EACH_ITEM(i) {
        cells[i] = room[RONDO_LOCAL_INDEX];
    }
    return RONDO_GROUP_REDUCE(ADD, RONDO_MINE(cell));
}

enum { CALLERS = 96 };

RONDO_SIZED_KERNEL((CALLERS), call_helpers, RONDO_INOUT(int, cells), RONDO_OUT(int, sums))
{
    RONDO_SUB_GROUPS(32);
    RONDO_LOCAL(int, room[CALLERS]);
    const int sum = RONDO_CALL(reverse, cells, room);
    RONDO_LEADER {
        sums[RONDO_GROUP_ID(0)] = sum;
    }
}

RONDO_GROUP_FUNCTION(void, add_to_odd, RONDO_GLOBAL_SPACE int *cells, int amount)
{
    RONDO_FOR_EACH_ITEM(i) {
        if (i % 2) {
            cells[i] += amount;
        }
    }
}

/* Both branches begin with the same barrier of the source. */
RONDO_KERNEL(call_in_branches, RONDO_VALUE(int, way), RONDO_INOUT(int, cells))
{
    RONDO_SUB_GROUPS(32);
    if (way) {
        RONDO_CALL(add_to_odd, cells, 1);
        RONDO_CALL(add_to_odd, cells, way);
    } else {
        RONDO_CALL(add_to_odd, cells, 7);
    }
}

/* The group's `count` cells pass through local memory, and come back reversed. */
RONDO_KERNEL(reverse_any, RONDO_VALUE(uint32_t, count), RONDO_DYNAMIC_LOCAL(int, room),
             RONDO_INOUT(int, cells))
{
    RONDO_FOR_EACH_INDEX(i, count) {
        room[i] = cells[RONDO_GROUP_ID(0) * count + i];
    }
    RONDO_FOR_EACH_INDEX(i, count) {
        cells[RONDO_GROUP_ID(0) * count + i] = room[count - 1 - i];
    }
}

#endif
