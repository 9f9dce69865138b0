/* Places in the user's code. */
#ifndef RONDO_INSPECT_SITE_H
#define RONDO_INSPECT_SITE_H

/* `halo.c:57 in step` for a return address, or `./halo+0x12f4` where addr2line cannot tell. The
 * text lasts for ever. The first call for an address runs addr2line. */
const char *rondo__site_text_locked(const void *site);

#endif
