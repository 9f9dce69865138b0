#include "portfolio.h"

#include "search_options.h"
#include "tool.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_STRATEGY_HINTS = SIM_MAX_HINTS - SIM_MAX_SHARED_SITES - MAX_WEAKENED,
    MAX_SAMPLED_SITES = 32,
    PAIRS_COMPARED = 32,
    LOCATIONS_TRIED = 16,
};

/* Half of the runs owe nothing to what was learned, so that a misleading lesson hides no bug. */
static const sim_strategy_id rota[] = {SIM_BY_SEED,    SIM_READS_FROM, SIM_BY_SEED,
                                       SIM_READS_FROM, SIM_BY_SEED,    SIM_CONTENDED};

lesson *lesson_of(const sim_exchange *exchange)
{
    size_t trace_bytes = exchange->reply.trace_length * sizeof(sim_traced);
    lesson *taught = allocate(1, sizeof *taught + trace_bytes);
    taught->shared_count = exchange->reply.shared_count;
    taught->trace_length = exchange->reply.trace_length;
    memcpy(taught->shared, exchange->shared, sizeof taught->shared);
    memcpy(taught->trace, exchange->trace, trace_bytes);
    return taught;
}

void portfolio_learn(portfolio *known, lesson *taught)
{
    coverage_add_run(&known->covered, taught->trace, taught->trace_length);
    for (size_t i = 0; i < taught->shared_count && known->shared.count < SIM_MAX_SHARED_SITES;
         i++) {
        table_add(&known->shared, taught->shared[i]);
    }
    free(known->latest);
    known->latest = taught;
}

static sim_hint *find_hint(sim_plan *plan, sim_hint_kind kind, uint32_t subject)
{
    for (sim_hint *hint = plan->hints; hint < plan->hints + plan->hint_count; hint++) {
        if (hint->kind == kind && hint->subject == subject) {
            return hint;
        }
    }
    return NULL;
}

static void add_hint(sim_plan *plan, sim_hint_kind kind, uint32_t subject, uint32_t detail)
{
    if (plan->hint_count < MAX_STRATEGY_HINTS) {
        plan->hints[plan->hint_count++] = (sim_hint){kind, subject, detail};
    }
}

/* Tries count far more than runs, or the search would keep aiming for pairs that the program rules
 * out. */
static uint64_t staleness(const pair *known)
{
    return known->runs + known->tries * (known->runs > 0 ? 1 : known->tries);
}

static pair *draw_rare_pair(coverage *covered, uint64_t *stream)
{
    pair *rarest = &covered->pairs[sim_draw(stream, covered->pair_count)];
    for (size_t i = 1; i < PAIRS_COMPARED; i++) {
        pair *other = &covered->pairs[sim_draw(stream, covered->pair_count)];
        rarest = staleness(other) < staleness(rarest) ? other : rarest;
    }
    return rarest;
}

/* The rarer of two that are known to happen, or NULL if they are too few to hit. */
static pair *draw_seen_pair(coverage *covered, uint64_t *stream)
{
    pair *rarer = NULL;
    for (size_t i = 0; i < PAIRS_COMPARED; i++) {
        pair *other = &covered->pairs[sim_draw(stream, covered->pair_count)];
        if (other->runs > 0 && rarer) {
            return other->runs < rarer->runs ? other : rarer;
        }
        rarer = other->runs > 0 ? other : rarer;
    }
    return rarer;
}

static void aim_for(pair *wanted, const coverage *covered, sim_plan *plan)
{
    if (!wanted || find_hint(plan, SIM_HINT_PAIR, wanted->reader)) {
        return;
    }
    wanted->tries++;
    add_hint(plan, SIM_HINT_PAIR, wanted->reader, wanted->writer);
    for (size_t i = 0; wanted->writer == SIM_NO_SITE && i < covered->pair_count; i++) {
        const pair *rival = &covered->pairs[i];
        if (rival->reader == wanted->reader && rival->writer != SIM_NO_SITE) {
            add_hint(plan, SIM_HINT_RIVAL, rival->reader, rival->writer);
        }
    }
}

/* A bug may need several pairs in one run, each of which is common by itself. So after the first
 * try at a rare pair, others come with it. */
static void plan_pairs(coverage *covered, uint64_t *stream, sim_plan *plan)
{
    if (covered->pair_count == 0) {
        return;
    }
    pair *rare = draw_rare_pair(covered, stream);
    uint64_t others = rare->tries == 0 ? 0 : sim_draw(stream, SIM_MAX_AIMS);
    aim_for(rare, covered, plan);
    for (; others > 0; others--) {
        aim_for(draw_seen_pair(covered, stream), covered, plan);
    }
}

/* A location is drawn in proportion to its accesses. NULL if none of those tried is contended. */
static const sim_traced *draw_contended_access(const lesson *run, uint64_t *stream)
{
    for (size_t try = 0; try < LOCATIONS_TRIED && run->trace_length > 0; try++) {
        const sim_traced *drawn = &run->trace[sim_draw(stream, run->trace_length)];
        for (const sim_traced *other = run->trace; other < run->trace + run->trace_length;
             other++) {
            if (other->location == drawn->location && other->thread != drawn->thread &&
                (sim_is_write(other->operation) || sim_is_write(drawn->operation))) {
                return drawn;
            }
        }
    }
    return NULL;
}

/* A run knows the location only by its sites, so the quotas count all accesses that they make. */
static void plan_sampling(const lesson *run, uint64_t *stream, sim_plan *plan)
{
    const sim_traced *drawn = run ? draw_contended_access(run, stream) : NULL;
    if (!drawn) {
        return;
    }
    const sim_traced *end = run->trace + run->trace_length;
    for (const sim_traced *access = run->trace; access < end; access++) {
        if (access->location == drawn->location && plan->hint_count < MAX_SAMPLED_SITES &&
            !find_hint(plan, SIM_HINT_SAMPLED, access->site)) {
            add_hint(plan, SIM_HINT_SAMPLED, access->site, 0);
        }
    }
    for (const sim_traced *access = run->trace; access < end; access++) {
        if (!find_hint(plan, SIM_HINT_SAMPLED, access->site)) {
            continue;
        }
        sim_hint *quota = find_hint(plan, SIM_HINT_QUOTA, access->thread);
        if (quota) {
            quota->detail++;
        } else {
            add_hint(plan, SIM_HINT_QUOTA, access->thread, 1);
        }
    }
}

void portfolio_plan(portfolio *known, uint64_t index, sim_plan *plan)
{
    uint64_t stream = ~plan->seed;
    sim_strategy_id strategy = plan->strategy ? plan->strategy : rota[index % COUNT(rota)];
    if (strategy == SIM_READS_FROM) {
        plan_pairs(&known->covered, &stream, plan);
    } else if (strategy == SIM_CONTENDED) {
        plan_sampling(known->latest, &stream, plan);
    }
    if (plan->hint_count > 0) {
        plan->strategy = strategy;
    }
    for (size_t i = 0; i < known->shared.count; i++) {
        plan->hints[plan->hint_count++] =
            (sim_hint){.kind = SIM_HINT_SHARED, .subject = (uint32_t)known->shared.keys[i]};
    }
}

void portfolio_free(portfolio *known)
{
    table_free(&known->shared);
    free(known->latest);
}
