/* What the threads did, kept in a ring while the run goes on, and told in source lines at its end.
 */
#ifndef RONDO_SIM_STORY_H
#define RONDO_SIM_STORY_H

#include "note.h"

enum { SIM_STORY_EPISODES = 1 << 14, SIM_OLD_SURPRISES = 8 };

typedef struct sim_episode {
    uint64_t step;
    unsigned thread;
    bool has_value;
    sim_deed deed;
    sim_place place;
} sim_episode;

void rondo__sim_story_start(void);
void rondo__sim_story_add(const sim_deed *deed);

/* Fetches the value of the last plain write, which has been made by now. */
void rondo__sim_story_settle(void);

/* The ring, oldest first, after the last few surprises from before it. */
size_t rondo__sim_story_length(void);
const sim_episode *rondo__sim_story_at(size_t index);

/* Moves `index` back to the last write to the same memory before it. False if there is none. */
bool rondo__sim_story_find_write(size_t *index);

/* Writes the episodes that matter most into the exchange, if a story was asked for. */
void rondo__sim_story_tell(void);

#endif
