/* What the hazard check could not judge. It says so in one note at exit, so that its silence is not
 * taken for a proof. */
#ifndef RONDO_INSPECT_HAZARD_BLIND_SPOTS_H
#define RONDO_INSPECT_HAZARD_BLIND_SPOTS_H

/* Each is about a command that has no regions for that memory. */
typedef enum rondo__blind_spot {
    RONDO__NO_BLIND_SPOT,
    RONDO__FOREIGN_MEMORY,   /* a kernel has a pointer to memory that Rondo did not allocate */
    RONDO__POINTER_IN_VALUE, /* a kernel has a pointer inside a value */
    RONDO__CAPTURED_POINTER,
    RONDO__OPAQUE_TASK,
    RONDO__OPAQUE_NATIVE_COMMAND,
    RONDO__BLIND_SPOT_KINDS,
} rondo__blind_spot;

/* `site` is where the command was submitted or recorded. */
void rondo__blind_spots_add_locked(rondo__blind_spot kind, const void *site);

/* Prints the note, if there were any. */
void rondo__blind_spots_report_locked(void);

#endif
