#include "sim/report/story_objects.h"

#include "sim/report/symbolize.h"
#include "sim/sched/run.h"

#include <link.h>
#include <stdio.h>
#include <unistd.h>

/* The homes of the story's origins. */
static sim_home origin_homes[SIM_MAX_ORIGINS];

void rondo__sim_objects_reset(void)
{
    sim_story *story = &rondo__sim_control->story;
    story->origin_count = story->clue_count = story->module_count = 0;
}

/* A frame gets a new key whenever its function moves on to another call. */
static bool is_same_home(const sim_home *left, const sim_home *right)
{
    if (left->kind == SIM_ORIGIN_BLOCK || right->kind == SIM_ORIGIN_BLOCK) {
        return left->key == right->key;
    }
    return left->thread == right->thread && left->frame.end == right->frame.end &&
           rondo__sim_is_same_function((void *)left->frame.return_address,
                                       (void *)right->frame.return_address);
}

static void add_origin(sim_story *story, const sim_home *home)
{
    uint32_t index = story->origin_count++;
    unsigned number = 1;
    for (uint32_t i = 0; i < index; i++) {
        number += story->origins[i].kind == home->kind;
    }
    sim_origin *origin = &story->origins[index];
    *origin = (sim_origin){.kind = home->kind, .size = home->size, .thread = home->thread};
    snprintf(origin->name.text, sizeof origin->name.text, "%s#%u",
             home->kind == SIM_ORIGIN_BLOCK ? "block" : "frame", number);
    if (home->kind == SIM_ORIGIN_BLOCK) {
        sim_source_line line;
        rondo__sim_find_line_for_story(home->allocated_at, SIM_ALLOCATION_DEPTH, &line);
        origin->place = line.place;
    } else {
        origin->place = rondo__sim_function_at((void *)home->frame.return_address);
    }
    for (size_t i = 0; i < SIM_ALLOCATION_DEPTH; i++) {
        story->allocated_at[index][i] = (uintptr_t)home->allocated_at[i];
    }
    origin_homes[index] = *home;
}

/* SIM_MAX_ORIGINS if there is no room. */
static uint32_t origin_of(sim_story *story, const sim_home *home)
{
    uint32_t index = 0;
    while (index < story->origin_count && !is_same_home(&origin_homes[index], home)) {
        index++;
    }
    if (index == story->origin_count && index < SIM_MAX_ORIGINS) {
        add_origin(story, home);
    }
    return index;
}

static void add_clue(sim_story *story, sim_clue clue, const sim_deep_stack *access)
{
    sim_owner least =
        rondo__sim_control->request.shows_runtime ? SIM_OWNER_RUNTIME : SIM_OWNER_PROGRAM;
    for (size_t i = 0, found = 0; access && i < access->count && found < SIM_CLUE_DEPTH; i++) {
        if (rondo__sim_owner_of(&access->addresses[i], 1) >= least) {
            clue.accessed_at[found++] = (uintptr_t)access->addresses[i];
        }
    }
    story->clues[story->clue_count++] = clue;
}

static sim_object name_by_home(const void *address, const sim_home *home,
                               const sim_deep_stack *access, bool is_target)
{
    sim_story *story = &rondo__sim_control->story;
    sim_clue clue = {
        .object = rondo__sim_name_variable(address), .origin = SIM_STATIC, .is_target = is_target};
    if (story->clue_count >= SIM_MAX_CLUES || story->origin_count > SIM_MAX_ORIGINS) {
        return clue.object;
    }
    if (home && (clue.origin = origin_of(story, home)) < SIM_MAX_ORIGINS) {
        clue.object.variable = story->origins[clue.origin].name;
        clue.object.offset = (uint32_t)((uintptr_t)address - origin_homes[clue.origin].start);
        clue.frame = home->frame;
    }
    if (*clue.object.variable.text) {
        add_clue(story, clue, access);
    }
    return clue.object;
}

sim_object rondo__sim_object_in(const void *address, const sim_home *home,
                                const sim_deep_stack *access)
{
    return name_by_home(address, home, access, false);
}

sim_object rondo__sim_target_in(const void *address, const sim_home *home)
{
    sim_object target = name_by_home(address, home, NULL, true);
    return *target.variable.text ? target : (sim_object){0};
}

void rondo__sim_objects_list_modules(void)
{
    sim_story *story = &rondo__sim_control->story;
    story->module_count = 0;
    for (const struct link_map *map = _r_debug.r_map;
         map && story->module_count < SIM_MAX_STORY_MODULES; map = map->l_next) {
        if (!rondo__sim_is_instrumented((const char *)map->l_ld - 1)) {
            continue;
        }
        sim_module *module = &story->modules[story->module_count];
        *module = (sim_module){.bias = map->l_addr};
        rondo__sim_copy_text(module->path, sizeof module->path, map->l_name);
        story->module_count +=
            *map->l_name || readlink("/proc/self/exe", module->path, sizeof module->path - 1) > 0;
    }
}
