#ifndef RONDO_ALGO_POLICY_H
#define RONDO_ALGO_POLICY_H

#include <rondo/policy.h>

/* Lends the policy's queue. After the first use, that costs one acquire load. */
rondo_status rondo__policy_use(const char *call, rondo_policy *policy, rondo_queue **out_queue);

#endif
