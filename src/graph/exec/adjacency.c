#include "graph/exec/adjacency.h"

#include "base/chunk_cache.h"

#include <stdlib.h>
#include <string.h>

void rondo__sequence_set_label(rondo__sequence *sequence, const char *label)
{
    free(sequence->label);
    sequence->label = label ? strdup(label) : NULL;
}

void rondo__adjacency_add_sequence(rondo__adjacency *adjacency, rondo__sequence sequence)
{
    rondo__sequence copy = {sequence.queue_id, sequence.owner, NULL};
    rondo__sequence_set_label(&copy, sequence.label);
    RONDO_ARRAY_PUSH(&adjacency->sequences, copy);
}

void rondo__adjacency_free(rondo__adjacency *adjacency)
{
    for (uint32_t i = 0; i < adjacency->sequences.count; i++) {
        free(adjacency->sequences.items[i].label);
    }
    rondo__chunk_free(adjacency->sequence_of.items);
    rondo__chunk_free(adjacency->pred_end.items);
    rondo__chunk_free(adjacency->preds.items);
    free(adjacency->sequences.items);
}
