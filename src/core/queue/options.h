/* Checking the options of a submission. */
#ifndef RONDO_CORE_QUEUE_OPTIONS_H
#define RONDO_CORE_QUEUE_OPTIONS_H

#include <rondo/options.h>
#include <rondo/status.h>

/* `options` is not NULL. */
rondo_status rondo__options_check(const char *call, const rondo_options *options);

/* The same, and copies them. */
rondo_status rondo__options_read(const char *call, const rondo_options *given,
                                 rondo_options *out_options);

#endif
