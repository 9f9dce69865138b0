/* Plans each run of a search from what earlier runs have taught. A portfolio starts as all zero. */
#ifndef RONDO_TOOL_PORTFOLIO_H
#define RONDO_TOOL_PORTFOLIO_H

#include "coverage.h"

/* What there is to learn from one run. */
typedef struct lesson {
    size_t shared_count;
    uint32_t shared[SIM_MAX_SHARED_SITES];
    size_t trace_length;
    sim_traced trace[];
} lesson;

typedef struct portfolio {
    coverage covered;
    table shared; /* sites of plain accesses */
    lesson *latest;
} portfolio;

/* Of the run that has just ended there. The caller passes it to portfolio_learn, or frees it. */
lesson *lesson_of(const sim_exchange *exchange);
void portfolio_learn(portfolio *known, lesson *taught);

/* Adds hints to `plan`, which has its seed, for the `index`th run. If its strategy is SIM_BY_SEED,
 * the portfolio may put another in its place. */
void portfolio_plan(portfolio *known, uint64_t index, sim_plan *plan);

/* Frees all but the coverage. */
void portfolio_free(portfolio *known);

#endif
