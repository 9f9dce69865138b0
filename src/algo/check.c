#include "algo/check.h"

#include "core/device/device.h"
#include "core/queue/request.h"

bool rondo__kernels_reach(rondo_device *device, const void *pointer)
{
    if (rondo__memory_reaches(device, pointer)) {
        return true;
    }
    rondo__reach reach; /* of ordinary memory, the vendor's own, or another device's */
    (void)rondo__memory_check(__func__, device, "the pointer", pointer, 1, &reach);
    return device->backend->has_own_memory ? reach.owner == device : !reach.is_private;
}

static rondo_status check_reach(const rondo__pass_builder *builder, const char *name,
                                const void *pointer)
{
    if (!rondo__kernels_reach(builder->device, pointer)) {
        return RONDO_REFUSE("%s: %s, at %p, is memory that %s cannot reach; allocate it with "
                            "rondo_malloc",
                            builder->call, name, pointer, builder->device->id);
    }
    return RONDO_OK;
}

static rondo_status check_operand(const rondo__pass_builder *builder, const rondo__operand *operand)
{
    const rondo__element element = operand->element;
    if (element.is_double && !builder->device->has_double) {
        return RONDO_FAIL(RONDO_ERR_UNSUPPORTED,
                          "%s: %s has the type double, which %s lacks; use float or another device",
                          builder->call, operand->name, builder->device->id);
    }
    if (operand->count == 0) {
        return RONDO_OK;
    }
    size_t bytes;
    if (__builtin_mul_overflow(operand->count, element.bytes, &bytes)) {
        return RONDO_REFUSE("%s: the size of %s, %zu elements of %u bytes, overflows",
                            builder->call, operand->name, operand->count, element.bytes);
    }
    RONDO_TRY(rondo__memory_check(builder->call, builder->device, operand->name, operand->pointer,
                                  bytes, &(rondo__reach){0}));
    if (operand->count > RONDO_MAX_RANGE_ITEMS) {
        return RONDO_FAIL(RONDO_ERR_LIMIT, "%s: %s has %zu elements, past the limit of 2^48",
                          builder->call, operand->name, operand->count);
    }
    if ((uintptr_t)operand->pointer % element.alignment != 0) {
        return RONDO_REFUSE("%s: %s, at %p, is not aligned to the %u bytes that its elements need",
                            builder->call, operand->name, operand->pointer, element.alignment);
    }
    return operand->role == RONDO__RESULT ? RONDO_OK
                                          : check_reach(builder, operand->name, operand->pointer);
}

static rondo_status check_overlap(const char *call, const rondo__operand *a,
                                  const rondo__operand *b)
{
    const uintptr_t a_begin = (uintptr_t)a->pointer;
    const uintptr_t b_begin = (uintptr_t)b->pointer;
    const size_t a_bytes = a->count * a->element.bytes;
    const size_t b_bytes = b->count * b->element.bytes;
    const bool may_alias = a->alias_mask & b->alias_mask && a_bytes == b_bytes;
    if ((a->role == RONDO__INPUT && b->role == RONDO__INPUT) || a_bytes == 0 || b_bytes == 0 ||
        (may_alias && a_begin == b_begin) ||
        (a_begin - b_begin >= b_bytes && b_begin - a_begin >= a_bytes)) {
        return RONDO_OK;
    }
    return RONDO_REFUSE("%s: %s, %zu bytes at %p, overlaps %s, %zu bytes at %p; keep them apart%s",
                        call, a->name, a_bytes, a->pointer, b->name, b_bytes, b->pointer,
                        may_alias ? ", or pass the same array for both" : "");
}

rondo_status rondo__check_operands(const rondo__pass_builder *builder,
                                   const rondo__operand operands[])
{
    for (const rondo__operand *operand = operands; operand->name; operand++) {
        RONDO_TRY(check_operand(builder, operand));
        for (const rondo__operand *earlier = operands; earlier < operand; earlier++) {
            RONDO_TRY(check_overlap(builder->call, earlier, operand));
        }
    }
    return RONDO_OK;
}

static const struct {
    const char *macro;
    uint32_t own_params; /* of its kernels, before the user's */
} kinds[] = {
    [RONDO__ACTION] = {"RONDO_ACTION", 1},
    [RONDO__TRANSFORM] = {"RONDO_TRANSFORM", 3},
    [RONDO__PREDICATE] = {"RONDO_PREDICATE", 3},
    [RONDO__TRANSFORM_REDUCE] = {"RONDO_TRANSFORM_REDUCE", 5},
};

static rondo_status check_args(const rondo__pass_builder *builder, const rondo_function *function,
                               const rondo_args *args)
{
    const rondo_kernel *kernel = function->kernels[RONDO__TILED];
    const uint32_t first = kinds[function->kind].own_params;
    if (!args && kernel->param_count > first) {
        return RONDO_REFUSE(
            "%s: \"%s\" has parameters, but the arguments are NULL; pass RONDO_ARGS", builder->call,
            function->name);
    }
    if (args && args->kernel != kernel &&
        !(args->kernel && rondo__kernel_is_copy(args->kernel, kernel))) {
        return RONDO_REFUSE("%s: the arguments were made for another function than \"%s\"",
                            builder->call, function->name);
    }
    for (uint32_t i = first; args && i < kernel->param_count; i++) {
        const void *pointer = NULL;
        if (kernel->params[i].access != RONDO_ACCESS_VALUE) {
            memcpy(&pointer, (const char *)args + kernel->params[i].offset, sizeof pointer);
        }
        if (pointer) {
            RONDO_TRY(check_reach(builder, kernel->params[i].name, pointer));
        }
    }
    return RONDO_OK;
}

rondo_status rondo__check_function(const rondo__pass_builder *builder,
                                   const rondo_function *function, uint32_t kind,
                                   const rondo_args *args)
{
    if (!function) {
        return RONDO_REFUSE("%s: the function is NULL", builder->call);
    }
    if (function->size < sizeof *function || function->kind > RONDO__TRANSFORM_REDUCE) {
        return RONDO_REFUSE("%s: %p is not a function; define one with %s", builder->call,
                            (const void *)function, kinds[kind].macro);
    }
    if (function->kind != kind) {
        return RONDO_REFUSE("%s: \"%s\" is a %s, but this call takes a %s", builder->call,
                            function->name, kinds[function->kind].macro, kinds[kind].macro);
    }
    return check_args(builder, function, args);
}

static const struct {
    rondo__element element;
    key_format format;
} types[] = {
    [RONDO_I32] = {RONDO__ELEMENT(int32_t), {.is_signed = true}},
    [RONDO_U32] = {RONDO__ELEMENT(uint32_t), {.is_signed = false}},
    [RONDO_I64] = {RONDO__ELEMENT(int64_t), {.is_signed = true, .is_wide = true}},
    [RONDO_U64] = {RONDO__ELEMENT(uint64_t), {.is_wide = true}},
    [RONDO_F32] = {RONDO__ELEMENT(float), {(uint64_t)RONDO__F32_INFINITY << 32, true, false}},
    [RONDO_F64] = {RONDO__ELEMENT(double), {RONDO__F64_INFINITY, true, true}},
};

rondo_status rondo__check_type(const rondo__pass_builder *builder, rondo_type type)
{
    if ((unsigned)type > RONDO_F64) {
        return RONDO_REFUSE("%s: type %d is unknown; use a rondo_type, such as RONDO_F32",
                            builder->call, (int)type);
    }
    return RONDO_OK;
}

rondo__element rondo__type_element(rondo_type type)
{
    return types[type].element;
}

key_format rondo__type_format(rondo_type type)
{
    return types[type].format;
}

rondo_status rondo__read_key(const rondo__pass_builder *builder, const char *name,
                             const void *value, rondo_type type, uint64_t *out_key)
{
    if (!value) {
        return RONDO_REFUSE("%s: %s is NULL", builder->call, name);
    }
    const size_t bytes = types[type].element.bytes;
    *out_key = 0;
    memcpy((char *)out_key + sizeof *out_key - bytes, value, bytes); /* the top, little-endian */
    return RONDO_OK;
}
