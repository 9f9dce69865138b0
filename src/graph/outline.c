#include "graph/outline.h"

#include <stdlib.h>
#include <string.h>

void rondo__strand_set_label(rondo__strand *strand, const char *label)
{
    free(strand->label);
    strand->label = label ? strdup(label) : NULL;
}

void rondo__outline_add_strand(rondo__outline *outline, rondo__strand strand)
{
    rondo__strand copy = {strand.queue_id, strand.owner, NULL};
    rondo__strand_set_label(&copy, strand.label);
    RONDO_ARRAY_PUSH(&outline->strands, copy);
}

void rondo__outline_free(rondo__outline *outline)
{
    for (uint32_t i = 0; i < outline->strands.count; i++) {
        free(outline->strands.items[i].label);
    }
    free(outline->strand_of.items);
    free(outline->pred_end.items);
    free(outline->preds.items);
    free(outline->strands.items);
}
