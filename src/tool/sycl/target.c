#include "tool/sycl/target.h"

#include "tool/sycl/forms.h"
#include "tool/sycl/scratch.h"
#include "tool/sycl/toolchain.h"

#include <stdlib.h>
#include <unistd.h>

/* The oldest GPU that CUDA 13 takes. */
#define PTX_PROCESSOR "sm_75"

target target_of(const char *form)
{
    switch (form_kind_of(form)) {
    case FORM_CUBIN:
        return (target){"nvptx64-nvidia-cuda", form};
    case FORM_PTX:
        return (target){"nvptx64-nvidia-cuda", PTX_PROCESSOR};
    case FORM_AMD:
        return (target){"amdgcn-amd-amdhsa", form};
    default:
        return (target){"spirv64v1.2-unknown-unknown", NULL};
    }
}

/* Each is the oldest version that has what the kernels need, so that more drivers take the image.
 * PTX 7.8 has sm_90 and programmatic dependent launch. */
void target_add_options(command_line *line, const char *form)
{
    if (form_kind_of(form) <= FORM_PTX) {
        const char *version = matches_any(form, LIST("ptx", "sm_[78]?", "sm_90")) ? "+ptx78"
                              : strcmp(form, "sm_90a") == 0                       ? "+ptx80"
                                                                                  : "+ptx88";
        line_add_all(line, LIST(text_format("--cuda-feature=%s", version), "-Xclang",
                                "-target-feature", "-Xclang", version));
    } else if (form_kind_of(form) == FORM_AMD) {
        line_add_all(line, LIST("-Xclang", "-mcode-object-version=4"));
    }
}

command_line target_ir_line(const char *form)
{
    const target device = target_of(form);
    command_line line = toolchain_clang();
    line_add_all(&line, LIST(text_format("--target=%s", device.triple), "-nogpulib", "-w",
                             "-Qunused-arguments", "-fno-crash-diagnostics"));
    if (device.processor) {
        line_add(&line, text_format("-m%s=%s", form_kind_of(form) == FORM_AMD ? "cpu" : "arch",
                                    device.processor));
    }
    target_add_options(&line, form);
    line_add_all(&line, LIST("-x", "ir"));
    return line;
}

char *target_assemble(const char *form, const char *ir)
{
    char *path = scratch_path(".bc");
    command_line line = target_ir_line(form);
    line_add_all(&line, LIST("-c", "-emit-llvm", "-Xclang", "-disable-llvm-passes",
                             scratch_write(".ll", ir), "-o", path));
    run_or_exit(&line, text_format("assembling device code as %s", form));
    return path;
}

static void add_library(command_line *line, const char *path)
{
    if (path && access(path, R_OK) == 0) {
        line_add_all(line, LIST("-Xclang", "-mlink-builtin-bitcode", "-Xclang", path));
    }
}

/* AMD has such a library for each GPU that it knew of, and Debian's stop before gfx1100. So this
 * makes one. A name such as gfx90a is a major number, and then a digit each for the minor and the
 * stepping. */
static char *isa_library(const char *form)
{
    const char *last_two = form + strlen(form) - 2;
    const long major = strtol(text_format("%.*s", (int)(last_two - form) - 3, form + 3), NULL, 10);
    const long rest = strtol(last_two, NULL, 16);
    char *text = text_format("@__oclc_ISA_version = linkonce_odr addrspace(4) constant i32 %ld\n",
                             major * 1000 + rest / 16 * 100 + rest % 16);
    return target_assemble(form, text);
}

/* Each small library of AMD's defines one setting that the math library reads. Versions differ in
 * which they have. */
void target_add_math(command_line *line, const char *form)
{
    if (form_kind_of(form) <= FORM_PTX) {
        add_library(line, toolchain_libdevice());
        return;
    }
    const char *directory = form_kind_of(form) == FORM_AMD ? toolchain_rocm_bitcode() : NULL;
    const char *const names[] = {"ocml",
                                 "oclc_daz_opt_off",
                                 "oclc_unsafe_math_off",
                                 "oclc_finite_only_off",
                                 "oclc_correctly_rounded_sqrt_on",
                                 "oclc_abi_version_400"};
    for (size_t i = 0; directory && i < COUNT(names); i++) {
        add_library(line, text_format("%s/%s.bc", directory, names[i]));
    }
    if (directory) {
        add_library(line, isa_library(form));
    }
}
