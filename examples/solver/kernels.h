/* Conjugate gradients, with the diagonal as the preconditioner: z is r over the diagonal.
 *
 * Each work-group has one run of the rows, and leaves its part of each dot product in memory. Every
 * group of the next kernel adds those parts up for itself. So an iteration is only three kernels,
 * and its sums have the same bits in every run. */
#ifndef SOLVER_KERNELS_H
#define SOLVER_KERNELS_H

#include <rondo/kernel.h>

enum { MOST_GROUPS = 256 };

typedef struct progress {
    double rz;    /* r . z, before this iteration */
    double limit; /* for r . r */
    uint32_t iterations;
} progress;

typedef struct dot_parts {
    double pq[MOST_GROUPS], rz[MOST_GROUPS], rr[MOST_GROUPS];
} dot_parts;

RONDO_FUNCTION size_t first_row(uint32_t rows, size_t group, size_t groups)
{
    return rows * group / groups;
}

#define FIRST_ROW first_row(rows, RONDO_GROUP_ID(0), RONDO_GROUP_COUNT(0))
#define OWN_ROWS (first_row(rows, RONDO_GROUP_ID(0) + 1, RONDO_GROUP_COUNT(0)) - FIRST_ROW)

/* No group has fewer items than there are groups. */
RONDO_GROUP_FUNCTION(double, total_of, RONDO_GLOBAL_SPACE const double *parts)
{
    const size_t count = RONDO_GROUP_COUNT(0);
    return RONDO_GROUP_REDUCE(ADD, RONDO_LOCAL_INDEX < count ? parts[RONDO_LOCAL_INDEX] : 0.0);
}

/* x = 0, r = b, p = z */
RONDO_KERNEL(begin, RONDO_VALUE(uint32_t, rows), RONDO_IN(double, diagonal), RONDO_IN(double, b),
             RONDO_OUT(double, x), RONDO_OUT(double, r), RONDO_OUT(double, p),
             RONDO_OUT(dot_parts, parts))
{
    RONDO_SUB_GROUPS(32);
    RONDO_PRIVATE(double, rz);
    RONDO_PRIVATE(double, rr);
    const size_t first = FIRST_ROW;
    RONDO_FOR_EACH_ITEM(item) {
        RONDO_MINE(rz) = RONDO_MINE(rr) = 0;
    }
    RONDO_FOR_EACH_INDEX(k, OWN_ROWS) {
        const size_t i = first + k;
        x[i] = 0;
        r[i] = b[i];
        p[i] = b[i] / diagonal[i];
        RONDO_MINE(rz) += b[i] * p[i];
        RONDO_MINE(rr) += b[i] * b[i];
    }
    const double group_rz = RONDO_GROUP_REDUCE(ADD, RONDO_MINE(rz));
    const double group_rr = RONDO_GROUP_REDUCE(ADD, RONDO_MINE(rr));
    RONDO_LEADER {
        parts->rz[RONDO_GROUP_ID(0)] = group_rz;
        parts->rr[RONDO_GROUP_ID(0)] = group_rr;
    }
}

/* Decides whether there is anything to solve. */
RONDO_KERNEL(set_limit, RONDO_VALUE(double, tolerance), RONDO_IN(dot_parts, parts),
             RONDO_OUT(progress, state), RONDO_OUT(uint32_t, goes_on))
{
    RONDO_SUB_GROUPS(32);
    const double bb = RONDO_CALL(total_of, parts->rr);
    RONDO_LEADER {
        if (RONDO_GROUP_ID(0) == 0) {
            state->limit = tolerance * tolerance * bb;
            state->iterations = 0;
            *goes_on = bb > 0;
        }
    }
}

/* q = A p */
RONDO_KERNEL(multiply, RONDO_VALUE(uint32_t, rows), RONDO_IN(uint32_t, row_starts),
             RONDO_IN(uint32_t, columns), RONDO_IN(double, values), RONDO_IN(double, p),
             RONDO_OUT(double, q), RONDO_INOUT(dot_parts, parts), RONDO_INOUT(progress, state))
{
    RONDO_SUB_GROUPS(32);
    RONDO_PRIVATE(double, pq);
    const size_t first = FIRST_ROW;
    RONDO_FOR_EACH_ITEM(item) {
        RONDO_MINE(pq) = 0;
    }
    RONDO_FOR_EACH_INDEX(k, OWN_ROWS) {
        const size_t i = first + k;
        double sum = 0;
        for (uint32_t at = row_starts[i]; at < row_starts[i + 1]; at++) {
            sum += values[at] * p[columns[at]];
        }
        q[i] = sum;
        RONDO_MINE(pq) += p[i] * sum;
    }
    const double group_pq = RONDO_GROUP_REDUCE(ADD, RONDO_MINE(pq));
    const double rz = RONDO_CALL(total_of, parts->rz);
    RONDO_LEADER {
        parts->pq[RONDO_GROUP_ID(0)] = group_pq;
        if (RONDO_GROUP_ID(0) == 0) {
            state->rz = rz;
        }
    }
}

/* x += alpha p, r -= alpha q */
RONDO_KERNEL(advance, RONDO_VALUE(uint32_t, rows), RONDO_IN(double, diagonal), RONDO_IN(double, p),
             RONDO_IN(double, q), RONDO_INOUT(double, x), RONDO_INOUT(double, r),
             RONDO_INOUT(dot_parts, parts), RONDO_IN(progress, state))
{
    RONDO_SUB_GROUPS(32);
    RONDO_PRIVATE(double, rz);
    RONDO_PRIVATE(double, rr);
    const size_t first = FIRST_ROW;
    const double alpha = state->rz / RONDO_CALL(total_of, parts->pq);
    RONDO_FOR_EACH_ITEM(item) {
        RONDO_MINE(rz) = RONDO_MINE(rr) = 0;
    }
    RONDO_FOR_EACH_INDEX(k, OWN_ROWS) {
        const size_t i = first + k;
        x[i] += alpha * p[i];
        r[i] -= alpha * q[i];
        RONDO_MINE(rz) += r[i] * (r[i] / diagonal[i]);
        RONDO_MINE(rr) += r[i] * r[i];
    }
    const double group_rz = RONDO_GROUP_REDUCE(ADD, RONDO_MINE(rz));
    const double group_rr = RONDO_GROUP_REDUCE(ADD, RONDO_MINE(rr));
    RONDO_LEADER {
        parts->rz[RONDO_GROUP_ID(0)] = group_rz;
        parts->rr[RONDO_GROUP_ID(0)] = group_rr;
    }
}

/* p = z + beta p, and decides whether to go on. A NaN ends the loop too. */
RONDO_KERNEL(turn, RONDO_VALUE(uint32_t, rows), RONDO_IN(double, diagonal), RONDO_IN(double, r),
             RONDO_INOUT(double, p), RONDO_IN(dot_parts, parts), RONDO_INOUT(progress, state),
             RONDO_VALUE(uint32_t, most_iterations), RONDO_OUT(uint32_t, goes_on))
{
    RONDO_SUB_GROUPS(32);
    const size_t first = FIRST_ROW;
    const double beta = RONDO_CALL(total_of, parts->rz) / state->rz;
    const double rr = RONDO_CALL(total_of, parts->rr);
    RONDO_FOR_EACH_INDEX(k, OWN_ROWS) {
        const size_t i = first + k;
        p[i] = r[i] / diagonal[i] + beta * p[i];
    }
    RONDO_LEADER {
        if (RONDO_GROUP_ID(0) == 0) {
            state->iterations += 1;
            *goes_on = rr > state->limit && state->iterations < most_iterations;
        }
    }
}

#endif
