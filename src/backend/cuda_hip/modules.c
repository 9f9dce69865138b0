/* Modules for CUDA and HIP: loading binaries, compiling source with NVRTC or hiprtc, and looking up
 * kernels. */
#include "backend/cuda_hip/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_OPTIONS = 256, LOAD_LOG_BYTES = 4096 };

static rondo_status open_compiler(void *data)
{
    rondo__gpu *gpu = data;
    if (rondo__library_open(gpu->compiler_libraries, gpu->vendor->compiler_symbols,
                            &gpu->compiler) != RONDO_OK) {
        return RONDO_FAIL(RONDO_ERR_UNSUPPORTED, "source needs %s's run-time compiler: %s",
                          gpu->vendor->name, rondo_last_error());
    }
    return RONDO_OK;
}

/* hiprtc takes both spellings, and must not be given two architectures. */
static bool names_architecture(const char *options)
{
    return strstr(options, "--offload-arch=") || strstr(options, "--gpu-architecture=");
}

static rondo_status run_compiler(const rondo__gpu *gpu, void *program, const char *options)
{
    char *line;
    if (asprintf(&line, "%s %s", names_architecture(options) ? "" : gpu->target_option, options) <
        0) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "out of memory");
    }
    const char *words[MAX_OPTIONS + 1];
    int count = 0;
    char *rest = line;
    while (count <= MAX_OPTIONS && (words[count] = strtok_r(rest, " \t\r\n", &rest))) {
        count++;
    }
    const int error = count <= MAX_OPTIONS ? gpu->compiler.compile(program, count, words) : 0;
    free(line);
    if (count > MAX_OPTIONS) {
        return RONDO_FAIL(RONDO_ERR_LIMIT, "the options are past the limit of %d", MAX_OPTIONS);
    }
    return error ? RONDO_REFUSE("the source does not build for %s", gpu->target) : RONDO_OK;
}

/* Calls one of the compiler's pairs of size and content queries. Returns the zero-terminated
 * content, or NULL. */
static char *fetch(void *program, int (*measure)(void *, size_t *), int (*get)(void *, char *),
                   size_t *out_bytes)
{
    char *text = measure(program, out_bytes) == 0 ? calloc(*out_bytes + 1, 1) : NULL;
    if (text && *out_bytes > 0 && get(program, text) != 0) {
        free(text);
        return NULL;
    }
    return text;
}

rondo_status rondo__gpu_check_load(const rondo__gpu *gpu, int error)
{
    const rondo_status status = rondo__gpu_check(gpu, error);
    if (status != RONDO_OK) {
        rondo__set_error("the image does not load for %s: %s", gpu->target, rondo_last_error());
    }
    return status;
}

static rondo_status load_binary(const rondo__gpu *gpu, const rondo__image *image, char **out_log,
                                void **out_module)
{
    char log[LOAD_LOG_BYTES] = "";
    const rondo_status status = gpu->vendor->load(gpu, image, log, sizeof log - 1, out_module);
    if (log[0] && !*out_log) {
        *out_log = strdup(log);
    }
    return status;
}

static rondo_status compile(rondo__gpu *gpu, const char *source, const char *options,
                            char **out_log, void **out_module)
{
    const rondo__gpu_compiler *compiler = &gpu->compiler;
    void *program;
    RONDO_TRY(rondo__once_run(&gpu->compiler_opened, open_compiler, gpu));
    if (compiler->create(&program, source, "source", 0, NULL, NULL)) {
        return RONDO_FAIL(RONDO_ERR_NO_MEMORY, "the compiler does not start");
    }
    rondo_status status = run_compiler(gpu, program, options ? options : "");
    size_t bytes;
    *out_log = fetch(program, compiler->log_bytes, compiler->log, &bytes);
    char *code =
        status == RONDO_OK ? fetch(program, compiler->code_bytes, compiler->code, &bytes) : NULL;
    compiler->destroy(&program);
    if (code && bytes > 0) {
        /* Only a binary of this very compiler comes to a vendor as "source". */
        status = load_binary(gpu, &(rondo__image){RONDO__SOURCE, bytes, (unsigned char *)code},
                             out_log, out_module);
    } else if (status == RONDO_OK) {
        status = RONDO_REFUSE(
            "the compiler gave no code for %s; leave the architecture out of the options",
            gpu->target);
    }
    free(code);
    return status;
}

static rondo_status load(rondo_device *device, const rondo__image *image, const char *options,
                         char **out_log, void **out_module)
{
    RONDO_RELAX_CAPTURE(device);
    rondo__gpu_scope scope;
    RONDO_TRY(rondo__gpu_enter(device, &scope));
    return rondo__gpu_leave(
        scope, image->format == RONDO__SOURCE
                   ? compile(scope.gpu, (const char *)image->data, options, out_log, out_module)
                   : load_binary(scope.gpu, image, out_log, out_module));
}

static rondo_status find_function(const rondo__gpu *gpu, void *module, const char *entry,
                                  rondo__function *function)
{
    const int error = gpu->calls->module_function(&function->native, module, entry);
    if (error == RONDO__GPU_NOT_FOUND) {
        return RONDO__NO_SUCH_KERNEL;
    }
    int items;
    int static_bytes;
    RONDO_TRY(rondo__gpu_check(gpu, error));
    RONDO_TRY(rondo__gpu_check(
        gpu, gpu->calls->function_attribute(&items, RONDO__GPU_FUNCTION_ITEMS, function->native)));
    RONDO_TRY(rondo__gpu_check(gpu, gpu->calls->function_attribute(&static_bytes,
                                                                   RONDO__GPU_FUNCTION_LOCAL_BYTES,
                                                                   function->native)));
    if ((uint64_t)static_bytes + function->local_bytes > gpu->most_local_bytes) {
        return RONDO_FAIL(RONDO_ERR_LIMIT,
                          "%d static and %u dynamic bytes of local memory are past the limit of %u",
                          static_bytes, function->local_bytes, gpu->most_local_bytes);
    }
    function->max_group_items = (uint32_t)items;
    return gpu->vendor->prepare_function
               ? gpu->vendor->prepare_function(gpu, module, static_bytes, function)
               : RONDO_OK;
}

static rondo_status find(rondo_device *device, void *module, const char *entry,
                         rondo__function *function)
{
    RONDO_RELAX_CAPTURE(device);
    rondo__gpu_scope scope;
    RONDO_TRY(rondo__gpu_enter(device, &scope));
    return rondo__gpu_leave(scope, find_function(scope.gpu, module, entry, function));
}

static void unload(rondo_device *device, void *module)
{
    RONDO_RELAX_CAPTURE(device);
    rondo__gpu_scope scope;
    if (rondo__gpu_enter(device, &scope) == RONDO_OK) {
        scope.gpu->calls->module_unload(module);
        rondo__gpu_leave(scope, RONDO_OK);
    }
}

const rondo__loader rondo__gpu_loader = {load, find, unload};
