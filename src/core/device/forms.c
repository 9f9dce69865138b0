#include "core/device/forms.h"

#include "base/error.h"
#include "base/os/os.h"
#include "core/command/footprint.h"
#include "core/queue/request.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* rondo/kernel.h and all that it includes on a GPU, as text. The build generates it. */
extern const unsigned char rondo__dialect[];

typedef struct rondo__loaded_unit {
    struct rondo__loaded_unit *next;
    rondo_device *device;
    const rondo__unit *unit;
    rondo__once once;
    void *module;
    bool is_partial; /* the module lacks the kernels that use `double` */
} loaded_unit;

/* The heads of both kinds of list are plain pointers, since C++ includes their structs.
 * acquire and release: an entry is complete before it is pushed. */
#define HEAD(list) __atomic_load_n((list), __ATOMIC_ACQUIRE)
#define PUSH(list, entry)                                                                          \
    __atomic_compare_exchange_n((list), &(entry)->next, (entry), false, __ATOMIC_RELEASE,          \
                                __ATOMIC_RELAXED)

/* Returns a copy in which the dialect comes first and its includes are blank, or NULL. */
static char *inline_dialect(const char *source)
{
    regex_t include;
    char *text;
    if (regcomp(&include, "^[ \t]*#[ \t]*include[ \t]*[<\"]rondo/kernel\\.h[>\"]", REG_NEWLINE)) {
        return NULL;
    }
    const bool wanted = regexec(&include, source, 0, NULL, 0) == 0;
    if (asprintf(&text, "%s%s%s", wanted ? (const char *)rondo__dialect : "",
                 wanted ? "\n#line 1\n" : "", source) < 0) {
        text = NULL;
    }
    regmatch_t match;
    for (char *rest = text; rest && regexec(&include, rest, 1, &match, 0) == 0;
         rest += match.rm_eo) {
        memset(rest + match.rm_so, ' ', (size_t)(match.rm_eo - match.rm_so));
    }
    regfree(&include);
    return text;
}

typedef struct loader_call {
    rondo_device *device;
    const rondo__image *image;
    const char *options;
    char *log;
    void **out_module;
    rondo_status status;
} loader_call;

static void call_loader(void *data)
{
    loader_call *call = data;
    call->status = call->device->backend->loader->load(call->device, call->image, call->options,
                                                       &call->log, call->out_module);
}

rondo_status rondo__image_load(rondo_device *device, const rondo__image *image, const char *options,
                               char **out_log, void **out_module)
{
    rondo__image whole = *image;
    char *text = NULL;
    if (image->format == RONDO__SOURCE) {
        text = inline_dialect((const char *)image->data);
        if (!text) {
            return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
        }
        whole = (rondo__image){RONDO__SOURCE, strlen(text), (const unsigned char *)text};
    }
    loader_call call = {device, &whole, options, .out_module = out_module};
    const int error = rondo__call_with_deep_stack(call_loader, &call); /* it may compile */
    const rondo_status status =
        error ? RONDO_FAIL(RONDO_ERR_LIMIT, "the system gives no thread to compile on (%s)",
                           strerror(error))
              : call.status;
    char *log = call.log;
    if (status != RONDO_OK && log && log[0]) {
        rondo__set_error("%s; the log says:\n%.1500s", rondo_last_error(), log);
    }
    if (out_log) {
        *out_log = log;
    } else {
        free(log);
    }
    free(text);
    return status;
}

/* May give RONDO__NO_SUCH_KERNEL. */
static rondo_status find_entry(rondo_device *device, void *module, const char *entry,
                               rondo__function *function)
{
    /* PoCL's macros put a prefix on every name that is also one of OpenCL's functions. */
    static const struct {
        const char *prefix;
        bool in_dialect;
    } spellings[] = {{"", true}, {"", false}, {"_cl_", true}, {"_cl_", false}};

    function->device = device;
    function->max_group_items = device->max_group_items;
    rondo_status status = RONDO__NO_SUCH_KERNEL;
    for (size_t i = 0; status == RONDO__NO_SUCH_KERNEL && i < sizeof spellings / sizeof *spellings;
         i++) {
        char *name;
        if (asprintf(&name, "%s%s%s", spellings[i].prefix, entry,
                     spellings[i].in_dialect ? "__rondo" : "") < 0) {
            return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
        }
        function->takes_range = spellings[i].in_dialect;
        status = device->backend->loader->find(device, module, name, function);
        free(name);
    }
    return status;
}

static rondo_status refuse_name(void)
{
    return RONDO_REFUSE("the module has no kernel of that name");
}

rondo_status rondo__function_find(rondo_device *device, void *module, const char *entry,
                                  rondo__function *function)
{
    const rondo_status status = find_entry(device, module, entry, function);
    return status == RONDO__NO_SUCH_KERNEL ? refuse_name() : status;
}

/* The image to try in a given turn. A CPU takes source first, since only source can tell that its
 * compiler is PoCL, which needs the extra barriers in rondo/kernel/opencl.h. */
static rondo__image image_in_turn(const loaded_unit *loaded, size_t turn)
{
    const rondo__unit *unit = loaded->unit;
    size_t first = 0;
    while (loaded->device->type == RONDO__CPU && first < unit->image_count &&
           unit->images[first].format != RONDO__SOURCE) {
        first++;
    }
    return unit->images[(first + turn) % unit->image_count];
}

/* What `rondo kernels` was given for the device's compiler, or NULL. */
static const char *options_for(const loaded_unit *loaded)
{
    const rondo__unit *unit = loaded->unit;
    const char *id = loaded->device->id;
    const size_t prefix = strcspn(id, ":") + 1;
    for (const char *const *each = unit->options; each && *each; each++) {
        if (strncmp(*each, id, prefix) == 0) {
            return *each + prefix;
        }
    }
    return NULL;
}

/* Tries each image in turn, since one may be too new for the driver. Gives the most telling
 * failure. */
static rondo_status load_unit(void *data)
{
    loaded_unit *loaded = data;
    const rondo__unit *unit = loaded->unit;
    rondo_status failure = RONDO_ERR_UNSUPPORTED;
    rondo__saved_error before;
    rondo__saved_error reason;
    rondo__error_save(&before);
    for (size_t i = 0; i < unit->image_count; i++) {
        rondo__image image = image_in_turn(loaded, i);
        loaded->is_partial = image.format == RONDO__SPIRV_WITHOUT_DOUBLE;
        if (loaded->is_partial && loaded->device->has_double) {
            continue;
        }
        image.format = loaded->is_partial ? RONDO__SPIRV : image.format;
        const char *options = image.format == RONDO__SOURCE ? options_for(loaded) : NULL;
        const rondo_status status =
            rondo__image_load(loaded->device, &image, options, NULL, &loaded->module);
        if (status == RONDO_OK) {
            rondo__error_restore(&before);
            return RONDO_OK;
        }
        if (failure == RONDO_ERR_UNSUPPORTED || status != RONDO_ERR_UNSUPPORTED) {
            failure = status;
            rondo__error_save(&reason);
        }
    }
    rondo__error_restore(&reason);
    return failure;
}

/* NULL when out of memory. */
static loaded_unit *unit_on(rondo_device *device, rondo__unit *unit)
{
    for (;;) {
        loaded_unit *head = HEAD(&unit->loaded);
        for (loaded_unit *loaded = head; loaded; loaded = loaded->next) {
            if (loaded->device == device) {
                return loaded;
            }
        }
        loaded_unit *added = malloc(sizeof *added);
        if (!added) {
            return NULL;
        }
        *added = (loaded_unit){.next = head, .device = device, .unit = unit};
        if (PUSH(&unit->loaded, added)) {
            return added;
        }
        free(added);
    }
}

static rondo__function *find_function(const rondo_device *device, const rondo_kernel *kernel)
{
    rondo__function *function = kernel->forms ? HEAD(&kernel->forms->loaded) : NULL;
    while (function && function->device != device) {
        function = function->next;
    }
    return function;
}

const rondo__function *rondo__function_of(const rondo_device *device, const rondo_kernel *kernel)
{
    return find_function(device, kernel);
}

/* Racing first users may each add the function, which does no harm. */
static rondo_status load(rondo_device *device, rondo__forms *forms,
                         const rondo__function **out_function)
{
    loaded_unit *loaded = unit_on(device, forms->unit);
    rondo__function *function = loaded ? calloc(1, sizeof *function) : NULL;
    if (!function) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
    }
    function->signature = forms->kernel;
    function->local_bytes = (uint32_t)rondo__kernel_dynamic_bytes(forms->kernel);
    rondo_status status = rondo__once_run(&loaded->once, load_unit, loaded);
    if (status == RONDO_OK) {
        status = find_entry(device, loaded->module,
                            forms->entry ? forms->entry : forms->kernel->name, function);
    }
    if (status == RONDO__NO_SUCH_KERNEL) {
        status = loaded->is_partial
                     ? RONDO_FAIL(RONDO_ERR_UNSUPPORTED,
                                  "it uses double, which the device lacks; a literal such as 0.1 "
                                  "is a double unless it is written 0.1f")
                     : refuse_name();
    }
    if (status != RONDO_OK) {
        free(function);
        return status;
    }
    while (!PUSH(&forms->loaded, function)) {
    }
    *out_function = function;
    return RONDO_OK;
}

rondo_status rondo__function_load(const char *call, rondo_device *device,
                                  const rondo_kernel *kernel, const rondo__function **out_function)
{
    rondo__forms *forms = kernel->forms;
    rondo__function *loaded = find_function(device, kernel);
    const rondo_kernel *known =
        loaded ? atomic_load_explicit(&loaded->known_copy, memory_order_relaxed) : NULL;
    if (known != kernel && (!forms || !rondo__kernel_is_copy(forms->kernel, kernel))) {
        return RONDO_FAIL(
            RONDO_ERR_UNSUPPORTED,
            "%s: kernel \"%s\" has no form for %s; put it in a header of kernels, and "
            "give that to rondo_add_kernels or `rondo kernels`",
            call, kernel->name, device->id);
    }
    if (loaded) {
        if (!known) {
            atomic_store_explicit(&loaded->known_copy, kernel, memory_order_relaxed);
        }
        *out_function = loaded;
        return RONDO_OK;
    }
    if (!forms->unit) {
        return RONDO_FAIL(RONDO_ERR_UNSUPPORTED,
                          "%s: kernel \"%s\" has no form for %s: its module belongs to %s", call,
                          kernel->name, device->id, forms->loaded->device->id);
    }
    const rondo_status status = load(device, forms, out_function);
    if (status != RONDO_OK) {
        rondo__set_error("%s: kernel \"%s\" of %s %s %s: %s", call, kernel->name, forms->unit->name,
                         status == RONDO_ERR_UNSUPPORTED ? "has no form for" : "does not load on",
                         device->id, rondo_last_error());
    }
    return status;
}
