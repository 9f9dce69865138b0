/* ONEAPI_DEVICE_SELECTOR's grammar:
 *
 *     selector = term { ";" term }
 *     term     = [ "!" ] backend [ ":" device { "," device } ]
 *     backend  = "*" | a name
 *     device   = "*" | "cpu" | "gpu" | "fpga" | a number within its back end
 *
 * A device matches if some plain term names it, or there is none, and no "!" term does. */
#include "base/text.h"
#include "core/device.h"
#include "core/process.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SELECTOR_BYTES = 1000, TYPE_COUNT = RONDO__FPGA + 1 };

/* Devices of one back end, a bit for each number and for each type. */
typedef struct device_set {
    uint32_t numbers;
    uint32_t types;
} device_set;

typedef struct selection {
    device_set wanted[RONDO__BACKEND_COUNT];
    device_set unwanted[RONDO__BACKEND_COUNT];
    bool has_plain_term;
} selection;

/* The functions that fail here leave the reason alone as the last error. */

static rondo_status parse_device(rondo__text text, device_set *set)
{
    static const char *const type_names[TYPE_COUNT] = {"cpu", "gpu", "fpga"};
    for (int type = 0; type < TYPE_COUNT; type++) {
        if (rondo__text_is(text, type_names[type])) {
            set->types |= 1U << type;
            return RONDO_OK;
        }
    }
    uint32_t number;
    if (rondo__text_is(text, "*")) {
        set->numbers = UINT32_MAX;
    } else if (rondo__text_to_number(text, &number)) {
        set->numbers |= number < RONDO__MAX_BACKEND_DEVICES ? 1U << number : 0;
    } else if (memchr(text.start, '.', (size_t)text.length)) {
        return RONDO_FAIL(RONDO_ERR_NO_DEVICE, "names the sub-device \"%.*s\", and Rondo has none",
                          text.length, text.start);
    } else {
        return RONDO_REFUSE("is malformed: \"%.*s\" is not a device number, cpu, gpu, fpga or *",
                            text.length, text.start);
    }
    return RONDO_OK;
}

static rondo_status parse_term(rondo__text term, selection *chosen)
{
    const bool negated = term.start[0] == '!';
    if (negated) {
        rondo__text_split(&term, '!');
    }
    chosen->has_plain_term |= !negated;

    const rondo__text name = rondo__text_split(&term, ':');
    if (name.length == 0) {
        return RONDO_REFUSE("is malformed: a term has no back end, as in \"host:*\"");
    }
    device_set set = {term.start ? 0 : UINT32_MAX, 0};
    while (term.start) {
        RONDO_TRY(parse_device(rondo__text_split(&term, ','), &set));
    }

    /* DPC++ has this one too, and a selector written for it should not fail for naming it. */
    bool known = rondo__text_is(name, "native_cpu");
    for (size_t backend = 0; backend < RONDO__BACKEND_COUNT; backend++) {
        if (rondo__text_is(name, "*") || rondo__text_is(name, rondo__backends[backend].name)) {
            device_set *into = negated ? &chosen->unwanted[backend] : &chosen->wanted[backend];
            into->numbers |= set.numbers;
            into->types |= set.types;
            known = true;
        }
    }
    if (!known) {
        return RONDO_FAIL(RONDO_ERR_NO_DEVICE, "names the unknown back end \"%.*s\"", name.length,
                          name.start);
    }
    return RONDO_OK;
}

static rondo_status parse(rondo__text selector, selection *out_chosen)
{
    *out_chosen = (selection){0};
    while (selector.start) {
        const rondo__text term = rondo__text_split(&selector, ';');
        if (term.length > 0) {
            RONDO_TRY(parse_term(term, out_chosen));
        }
    }
    for (size_t backend = 0; backend < RONDO__BACKEND_COUNT; backend++) {
        out_chosen->wanted[backend].numbers |= out_chosen->has_plain_term ? 0 : UINT32_MAX;
    }
    return RONDO_OK;
}

static bool contains(device_set set, size_t number, const rondo_device *device)
{
    return (set.numbers >> number | set.types >> device->type) & 1;
}

static rondo_status find_best(const selection *chosen, rondo_device **out_device)
{
    char why[RONDO__MESSAGE_BYTES / 4] = "";
    for (size_t backend = 0; backend < RONDO__BACKEND_COUNT; backend++) {
        const device_set wanted = chosen->wanted[backend];
        const device_set unwanted = chosen->unwanted[backend];
        if ((!wanted.numbers && !wanted.types) || unwanted.numbers == UINT32_MAX) {
            continue; /* so its driver is never opened */
        }
        rondo_device *const *devices;
        size_t count;
        const rondo_status status = rondo__backend_devices(backend, &devices, &count);
        if (status == RONDO_ERR_NO_DEVICE) {
            const size_t used = strlen(why);
            snprintf(why + used, sizeof why - used, "; %s", rondo_last_error());
        } else if (status != RONDO_OK) {
            *out_device = NULL;
            return RONDO_FAIL(status, "cannot be met: %s", rondo_last_error());
        }
        for (size_t i = 0; i < count; i++) {
            if (contains(wanted, i, devices[i]) && !contains(unwanted, i, devices[i]) &&
                (!*out_device ||
                 rondo__device_rank(devices[i]) < rondo__device_rank(*out_device))) {
                *out_device = devices[i];
            }
        }
        if (*out_device && (*out_device)->type == RONDO__GPU) {
            break;
        }
    }
    return *out_device ? RONDO_OK : RONDO_FAIL(RONDO_ERR_NO_DEVICE, "matches no device%s", why);
}

/* Under the scheduler, the virtual device stands in for any that needs a driver. */
static bool stand_in(const selection *chosen, rondo_device **out_device)
{
    bool wants_driver = false;
    for (size_t backend = 0; backend < RONDO__BACKEND_COUNT; backend++) {
        const device_set wanted = chosen->wanted[backend];
        wants_driver |= !rondo__backends[backend].backend &&
                        (wanted.numbers || wanted.types & 1U << RONDO__GPU) &&
                        chosen->unwanted[backend].numbers != UINT32_MAX;
    }
    rondo_device *const *devices;
    size_t count;
    if (!wants_driver ||
        rondo__backend_devices(RONDO__BACKEND_COUNT - 1, &devices, &count) != RONDO_OK) {
        return false;
    }
    *out_device = devices[0];
    fprintf(stderr, "rondo: under the scheduler, %s stands in for the GPU\n", devices[0]->id);
    return true;
}

static void explain(const char *call, const char *source, rondo__text selector)
{
    char present[RONDO__MESSAGE_BYTES / 4] = "";
    rondo_device *device;
    for (size_t i = 0, count = rondo_device_count(); i < count; i++) {
        const size_t used = strlen(present);
        rondo_device_at(i, &device);
        snprintf(present + used, sizeof present - used, "%s%s", i > 0 ? ", " : "",
                 rondo_device_id(device));
    }
    rondo__set_error("%s: %s \"%.*s\" %s; devices present: %s", call, source, selector.length,
                     selector.start, rondo_last_error(), present[0] ? present : "none");
}

rondo_status rondo_device_select(const char *selector, rondo_device **out_device)
{
    RONDO_CLEAR_RESULT(__func__, out_device);
    RONDO_TRY(rondo__process_use(__func__));

    static const char *const variables[] = {"RONDO_DEVICE", "ONEAPI_DEVICE_SELECTOR"};
    const char *source = "the selector";
    rondo__text text = rondo__text_of(selector);
    for (size_t i = 0; text.length == 0 && i < sizeof variables / sizeof *variables; i++) {
        source = variables[i];
        text = rondo__text_of(getenv(source));
    }
    if (text.length == 0) {
        source = "the default selector";
        text = rondo__text_of("*:*");
    }
    if (text.length > MAX_SELECTOR_BYTES) {
        return RONDO_FAIL(RONDO_ERR_LIMIT, "%s: %s is longer than the limit of %d bytes", __func__,
                          source, MAX_SELECTOR_BYTES);
    }

    rondo__saved_error saved;
    rondo__error_save(&saved);
    selection chosen;
    rondo_status status = parse(text, &chosen);
    if (status == RONDO_OK) {
        status = find_best(&chosen, out_device);
        if (status == RONDO_ERR_NO_DEVICE && rondo__is_scheduled && stand_in(&chosen, out_device)) {
            status = RONDO_OK;
        }
    }
    if (status == RONDO_OK) {
        rondo__error_restore(&saved);
    } else {
        explain(__func__, source, text);
    }
    return status;
}
