/* Turns a return address in the user's code into text, with a cache. */
#ifndef RONDO_INSPECT_REPORT_SITE_H
#define RONDO_INSPECT_REPORT_SITE_H

#include <stdbool.h>

/* `halo.c:57 in step` for a return address; see symbols.h. The text lasts for ever. */
const char *rondo__site_text_locked(const void *site);

/* Reports use SYCL's words once a call has come through that binding, which is the one that sets
 * call sites. The first function looks at the call that the thread is making. */
void rondo__site_note_binding_locked(void);
bool rondo__site_has_seen_sycl_locked(void);

#endif
