/* The commands that a list takes. */
#include "soft.h"

#include <stdlib.h>
#include <string.h>

static void check_belongs(ze_command_list_handle_t list, const void *handle, enum kind kind)
{
    const object *part = handle;
    soft_check(part, kind);
    REQUIRE(part->context == list->self.context &&
                (!part->device || part->device == list->self.device),
            "an event or kernel is for another context or device");
}

ze_result_t soft_append(ze_command_list_handle_t list, command *model, ze_event_handle_t signal,
                        uint32_t wait_count, const ze_event_handle_t *waits)
{
    REQUIRE(!list->closed, "the command list is closed");
    REQUIRE(wait_count <= MAX_WAITS, "this driver takes %d waits in a command", MAX_WAITS);
    for (uint32_t i = 0; i < wait_count; i++) {
        check_belongs(list, model->waits[i] = waits[i], EVENT);
    }
    if (signal) {
        check_belongs(list, model->signal = signal, EVENT);
    }
    model->follows_earlier |= list->in_order;
    model->holds_back_later |= list->in_order;
    (list->immediate ? soft_submit : soft_store)(&list->lane, model);
    return list->immediate && list->self.device->lost ? ZE_RESULT_ERROR_DEVICE_LOST
                                                      : ZE_RESULT_SUCCESS;
}

/* The same for a command that has data. */
static ze_result_t append_with(ze_command_list_handle_t list, command model, const void *data,
                               ze_event_handle_t signal, uint32_t wait_count,
                               const ze_event_handle_t *waits)
{
    command *whole = soft_calloc(sizeof model + model.data_bytes);
    *whole = model;
    memcpy(whole->data, data, model.data_bytes);
    const ze_result_t result = soft_append(list, whole, signal, wait_count, waits);
    free(whole);
    return result;
}

ze_result_t zeCommandListAppendBarrier(ze_command_list_handle_t hCommandList,
                                       ze_event_handle_t hSignalEvent, uint32_t numWaitEvents,
                                       ze_event_handle_t *phWaitEvents)
{
    EXCLUSIVE_CALL(hCommandList, LIST);
    return soft_append(hCommandList,
                       &(command){.follows_earlier = numWaitEvents == 0, .holds_back_later = true},
                       hSignalEvent, numWaitEvents, phWaitEvents);
}

ze_result_t zeCommandListAppendWaitOnEvents(ze_command_list_handle_t hCommandList,
                                            uint32_t numEvents, ze_event_handle_t *phEvents)
{
    EXCLUSIVE_CALL(hCommandList, LIST);
    return soft_append(hCommandList, &(command){.holds_back_later = true}, NULL, numEvents,
                       phEvents);
}

/* Like Intel's driver, it copies to and from ordinary host memory too. */
static void check_region(ze_command_list_handle_t list, region side, const size_t extent[3])
{
    const allocation *memory = soft_allocation_at(side.start);
    if (memory) {
        REQUIRE(memory->context == list->self.context && soft_can_reach(list->self.device, memory),
                "the memory is for another context or device");
        REQUIRE((size_t)(side.start - memory->address) + (extent[2] - 1) * side.slice_pitch +
                        (extent[1] - 1) * side.row_pitch + extent[0] <=
                    memory->bytes,
                "the command overruns an allocation");
    }
}

static ze_result_t append_copy(ze_command_list_handle_t list, command *copy,
                               ze_event_handle_t signal, uint32_t wait_count,
                               const ze_event_handle_t *waits)
{
    check_region(list, copy->to, copy->extent);
    check_region(list, copy->from, copy->extent);
    const uintptr_t to = (uintptr_t)copy->to.start;
    const uintptr_t from = (uintptr_t)copy->from.start;
    REQUIRE((to > from ? to - from : from - to) >= copy->extent[0], "the copy overlaps itself");
    copy->action = COPY;
    return soft_append(list, copy, signal, wait_count, waits);
}

static bool crosses_the_bus(const void *to, const void *from)
{
    const allocation *a = soft_allocation_at(to);
    const allocation *b = soft_allocation_at(from);
    return a && b &&
           ((a->type == ZE_MEMORY_TYPE_HOST && b->type == ZE_MEMORY_TYPE_DEVICE) ||
            (a->type == ZE_MEMORY_TYPE_DEVICE && b->type == ZE_MEMORY_TYPE_HOST));
}

ze_result_t zeCommandListAppendMemoryCopy(ze_command_list_handle_t hCommandList, void *dstptr,
                                          const void *srcptr, size_t size,
                                          ze_event_handle_t hSignalEvent, uint32_t numWaitEvents,
                                          ze_event_handle_t *phWaitEvents)
{
    EXCLUSIVE_CALL(hCommandList, LIST);
    REQUIRE(!(hCommandList->immediate && hCommandList->in_order && hCommandList->lane.first &&
              size <= MAX_CPU_COPY_BYTES && crosses_the_bus(dstptr, srcptr)),
            "Intel's driver may wait for the list, to do this small copy on the CPU");
    command copy = {.to.start = dstptr, .from.start = (char *)srcptr, .extent = {size, 1, 1}};
    return append_copy(hCommandList, &copy, hSignalEvent, numWaitEvents, phWaitEvents);
}

ze_result_t zeCommandListAppendMemoryPrefetch(ze_command_list_handle_t hCommandList,
                                              const void *ptr, size_t size)
{
    EXCLUSIVE_CALL(hCommandList, LIST);
    const allocation *memory = soft_allocation_at(ptr);
    REQUIRE(memory && memory->type == ZE_MEMORY_TYPE_SHARED, "only shared memory is prefetched");
    check_region(hCommandList, (region){.start = (char *)ptr}, (size_t[]){size, 1, 1});
    return soft_append(hCommandList, &(command){0}, NULL, 0, NULL);
}

static region region_of(const void *base, const ze_copy_region_t *box, size_t row_pitch,
                        size_t slice_pitch)
{
    return (region){(char *)base + box->originX + box->originY * row_pitch +
                        box->originZ * slice_pitch,
                    row_pitch, slice_pitch};
}

ze_result_t zeCommandListAppendMemoryCopyRegion(
    ze_command_list_handle_t hCommandList, void *dstptr, const ze_copy_region_t *dstRegion,
    uint32_t dstPitch, uint32_t dstSlicePitch, const void *srcptr,
    const ze_copy_region_t *srcRegion, uint32_t srcPitch, uint32_t srcSlicePitch,
    ze_event_handle_t hSignalEvent, uint32_t numWaitEvents, ze_event_handle_t *phWaitEvents)
{
    EXCLUSIVE_CALL(hCommandList, LIST);
    REQUIRE(dstRegion->width == srcRegion->width && dstRegion->height == srcRegion->height &&
                dstRegion->depth == srcRegion->depth,
            "the regions differ in size");
    REQUIRE(soft_allocation_at(dstptr) && soft_allocation_at(srcptr),
            "a region lies in ordinary memory, of which Intel's driver maps too little");
    command copy = {
        .to = region_of(dstptr, dstRegion, dstPitch, dstSlicePitch),
        .from = region_of(srcptr, srcRegion, srcPitch, srcSlicePitch),
        .extent = {dstRegion->width, dstRegion->height, dstRegion->depth ? dstRegion->depth : 1}};
    return append_copy(hCommandList, &copy, hSignalEvent, numWaitEvents, phWaitEvents);
}

ze_result_t zeCommandListAppendMemoryFill(ze_command_list_handle_t hCommandList, void *ptr,
                                          const void *pattern, size_t pattern_size, size_t size,
                                          ze_event_handle_t hSignalEvent, uint32_t numWaitEvents,
                                          ze_event_handle_t *phWaitEvents)
{
    EXCLUSIVE_CALL(hCommandList, LIST);
    REQUIRE(__builtin_popcountl(pattern_size) == 1 && pattern_size <= MAX_PATTERN_BYTES,
            "a pattern of %zu bytes is too long or no power of two", pattern_size);
    REQUIRE(soft_allocation_at(ptr), "the device cannot fill ordinary host memory");
    const command fill = {
        .action = FILL, .to.start = ptr, .extent = {size, 1, 1}, .data_bytes = pattern_size};
    check_region(hCommandList, fill.to, fill.extent);
    if (pattern_size > 1) { /* as in Intel's driver */
        hCommandList->pattern_bytes += PATTERN_ALLOCATION_BYTES;
        entered->device->allocated_bytes += PATTERN_ALLOCATION_BYTES;
    }
    return append_with(hCommandList, fill, pattern, hSignalEvent, numWaitEvents, phWaitEvents);
}

ze_result_t zeCommandListAppendLaunchKernel(ze_command_list_handle_t hCommandList,
                                            ze_kernel_handle_t hKernel,
                                            const ze_group_count_t *pLaunchFuncArgs,
                                            ze_event_handle_t hSignalEvent, uint32_t numWaitEvents,
                                            ze_event_handle_t *phWaitEvents)
{
    EXCLUSIVE_CALL(hCommandList, LIST);
    check_belongs(hCommandList, hKernel, KERNEL);
    REQUIRE(!hKernel->self.in_call, "two threads use one kernel at once");
    REQUIRE(hCommandList->group == COMPUTE_GROUP, "the list's group of queues does not compute");
    REQUIRE(hKernel->group[0], "the kernel's group size was never set");
    REQUIRE(__builtin_popcountll(hKernel->set_params) == (int)hKernel->entry.param_count,
            "an argument of the kernel was never set");
    for (uint32_t i = 0; i < hKernel->entry.param_count; i++) {
        REQUIRE(hKernel->allocations[i] == soft_serial_behind(hKernel, i),
                "an argument of the kernel was freed since it was set");
    }
    const ze_group_count_t *count = pLaunchFuncArgs;
    const command launch = {.action = LAUNCH,
                            .kernel = hKernel,
                            .indirect = hKernel->indirect,
                            .group = {hKernel->group[0], hKernel->group[1], hKernel->group[2]},
                            .groups = {count->groupCountX, count->groupCountY, count->groupCountZ},
                            .data_bytes = hKernel->entry.args_bytes};
    return append_with(hCommandList, launch, hKernel->args, hSignalEvent, numWaitEvents,
                       phWaitEvents);
}
