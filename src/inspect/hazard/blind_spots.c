#include "inspect/hazard/blind_spots.h"

#include "inspect/inspect.h"
#include "inspect/report/site.h"

static struct {
    bool was_met;
    const void *site; /* of the first */
} spots[RONDO__BLIND_SPOT_KINDS];

void rondo__blind_spots_add_locked(rondo__blind_spot kind, const void *site)
{
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    if (kind != RONDO__NO_BLIND_SPOT && !spots[kind].was_met) {
        spots[RONDO__NO_BLIND_SPOT].was_met = spots[kind].was_met = true;
        spots[kind].site = site;
    }
}

void rondo__blind_spots_report_locked(void)
{
    static const char *const phrases[RONDO__BLIND_SPOT_KINDS] = {
        [RONDO__FOREIGN_MEMORY] = "how far kernels reach into memory that Rondo did not allocate",
        [RONDO__POINTER_IN_VALUE] = "what kernels touch through a pointer inside a value",
        [RONDO__CAPTURED_POINTER] = "what kernels touch through the pointers that they capture",
        [RONDO__OPAQUE_TASK] = "what host tasks touch",
        [RONDO__OPAQUE_NATIVE_COMMAND] = "what native commands touch",
    };
    RONDO_ASSERT_HELD(&rondo__observer_lock);
    if (!spots[RONDO__NO_BLIND_SPOT].was_met) {
        return;
    }
    rondo__message message;
    FILE *file = rondo__message_begin(&message);
    fputs("rondo: note: RONDO_CHECK=hazards could not judge\n", file);
    for (int kind = RONDO__NO_BLIND_SPOT + 1; kind < RONDO__BLIND_SPOT_KINDS; kind++) {
        if (spots[kind].was_met) {
            fprintf(file, "  %s, first at %s\n", phrases[kind],
                    rondo__site_text_locked(spots[kind].site));
        }
    }
    fprintf(file, "  %s, or use `rondo explore`, which sees every access\n",
            rondo__site_has_seen_sycl_locked() ? "reach that memory through accessors"
                                               : "give such commands their regions");
    rondo__message_send(&message);
}
