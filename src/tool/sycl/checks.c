#include "tool/sycl/checks.h"

#include "tool/support/support.h"
#include "tool/sycl/scratch.h"
#include "tool/sycl/toolchain.h"

#include <stdlib.h>

static bool is_host_variable(const ir_symbol *symbol)
{
    const char *kind = strstr(symbol->header, " global ");
    const char *constant = strstr(symbol->header, " constant ");
    /* The tables of types come with a throw or a virtual call. */
    return !symbol->is_function && kind && !(constant && constant < kind) &&
           !ir_is_local_memory(symbol) &&
           !matches_any(symbol->name, LIST("_ZT[IVS]*", "_ZGV*", "__dso_handle"));
}

void check_variables(const checked_kernel *kernel)
{
    for (size_t i = 0; i < kernel->reached.count; i++) {
        const ir_symbol *each = kernel->reached.items[i];
        if (!is_host_variable(each)) {
            continue;
        }
        const bool is_stream =
            matches_any(each->name, LIST("_ZSt4c[eilo]*", "_ZSt3cin", "stdout", "stderr", "stdin"));
        fail_in(kernel->source, "kernel \"%s\" uses the variable %s, %s", kernel->name,
                toolchain_demangle(each->name),
                is_stream ? "but a device has no I/O; print with a sycl::stream"
                          : "which is in the host's memory; make it constexpr, or capture a copy");
    }
}

static const char *advice_for(const ir_symbol *missing)
{
    const char *name = missing->name;
    if (missing->is_external) {
        return "which is SYCL_EXTERNAL, but which no file of the link defines for this form";
    }
    if (matches_any(name,
                    LIST("_Z[nd][wal]*", "malloc", "calloc", "realloc", "free", "aligned_alloc"))) {
        return "but a device has no heap; allocate USM or a buffer before the launch";
    }
    if (matches_any(name, LIST("__cxa_*throw", "__cxa_allocate_exception", "*__throw_*", "_ZTI*",
                               "_ZN4sycl6detail5raise*"))) {
        return "so it may throw, but a device has no exceptions";
    }
    if (matches_any(name, LIST("*printf*", "*puts", "*putc*", "fopen*", "fwrite", "fread", "_ZNSo*",
                               "*stream*"))) {
        return "but a device has no I/O; print with a sycl::stream, or with "
               "sycl::ext::oneapi::experimental::printf";
    }
    if (text_starts_with(name, "__nv_")) {
        return "which is in NVIDIA's libdevice; install the CUDA toolkit, or name it with "
               "--cuda-path";
    }
    if (matches_any(name, LIST("__ocml_*", "__oclc_*"))) {
        return "which is in AMD's device libraries; install rocm-device-libs, or name ROCm with "
               "--rocm-path";
    }
    return "which no device has; if another file defines it, declare it SYCL_EXTERNAL";
}

/* What a back end or a later step provides. */
static bool is_built_in(const ir_symbol *symbol)
{
    return matches_any(symbol->name, LIST("llvm.*", "_Z*__spirv_*", "__assertfail",
                                          "__nvvm_reflect*", "rondo_sycl_new_local",
                                          "rondo_sycl_row_zero_bits", "rondo_accessor_memory"));
}

/* Only a call has a parenthesis right after the name of a value. */
static bool calls_through_pointer(const char *body)
{
    for (const char *value = body; (value = strchr(value, '%')); value++) {
        if (value[1 + ir_name_length(value + 1)] == '(') {
            return true;
        }
    }
    return false;
}

static bool is_recursive(ir_module *module, const ir_symbol *function)
{
    free(ir_reach(module, function->uses, function->use_count).items);
    return function->visit == module->visits;
}

void check_calls(const checked_kernel *kernel, ir_module *module)
{
    for (size_t i = 0; i < kernel->reached.count; i++) {
        const ir_symbol *each = kernel->reached.items[i];
        if (each->body && calls_through_pointer(each->body)) {
            fail_in(kernel->source,
                    "kernel \"%s\" calls a virtual function or through a pointer, which SYCL does "
                    "not allow",
                    kernel->name);
        }
        if (!each->is_defined && !is_built_in(each)) {
            fail_in(kernel->source, "kernel \"%s\" %s %s, %s", kernel->name,
                    each->is_function ? "calls" : "uses", toolchain_demangle(each->name),
                    advice_for(each));
        }
        if (each->body && is_recursive(module, each)) {
            fail_in(kernel->source,
                    "kernel \"%s\" calls %s, which is recursive; SYCL does not allow that",
                    kernel->name, toolchain_demangle(each->name));
        }
    }
}
