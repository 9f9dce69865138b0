/* Rondo: queues, events, kernels and graphs for asynchronous compute. api.h has the conventions. */
#ifndef RONDO_RONDO_H
#define RONDO_RONDO_H

#include <rondo/command.h>
#include <rondo/device.h>
#include <rondo/event.h>
#include <rondo/exec.h>
#include <rondo/graph.h>
#include <rondo/inspect.h>
#include <rondo/kernel.h>
#include <rondo/launch.h>
#include <rondo/live.h>
#include <rondo/marker.h>
#include <rondo/memory.h>
#include <rondo/module.h>
#include <rondo/native.h>
#include <rondo/policy.h>
#include <rondo/queue.h>
#include <rondo/virtual.h>

#endif
