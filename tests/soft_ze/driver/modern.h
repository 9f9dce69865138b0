/* The real header, and what the software driver takes from API 1.9, which Debian 12's lacks. */
#ifndef SOFT_ZE_DRIVER_MODERN_H
#define SOFT_ZE_DRIVER_MODERN_H

#include <level_zero/ze_api.h>

enum { QUEUE_FLAG_IN_ORDER = 1 << 1, LIST_FLAG_IN_ORDER = 1 << 3 };

#ifndef ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME
#define ZE_IMMEDIATE_COMMAND_LIST_APPEND_EXP_NAME "ZE_experimental_immediate_command_list_append"
ZE_APIEXPORT ze_result_t zeCommandListImmediateAppendCommandListsExp(
    ze_command_list_handle_t hCommandListImmediate, uint32_t numCommandLists,
    ze_command_list_handle_t *phCommandLists, ze_event_handle_t hSignalEvent,
    uint32_t numWaitEvents, ze_event_handle_t *phWaitEvents);
#endif

#endif
