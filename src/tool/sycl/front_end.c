#include "tool/sycl/front_end.h"

#include "config.h"
#include "tool/sycl/forms.h"
#include "tool/sycl/scratch.h"
#include "tool/sycl/target.h"
#include "tool/sycl/toolchain.h"

#include <ctype.h>
#include <stdlib.h>

/* What SYCL_EXTERNAL expands to. */
#define EXTERNAL_MARK "[[clang::sycl_external, gnu::section(\"rondo_sycl_external\")]]"

/* Programs have attributes that only DPC++ knows, and those of the layer's own macros. */
void add_sycl_headers(command_line *line)
{
    line_add_all(line, LIST("-DRONDO_SYCL_IMAGES", "-Wno-unknown-attributes", "-Wno-gcc-compat",
                            "-isystem", installed_path(TOOL_INCLUDE_DIR "/rondo-sycl"), "-I",
                            installed_path(TOOL_INCLUDE_DIR)));
}

static command_line start_line(const sycl_request *request)
{
    command_line line = toolchain_clang();
    line_extend(&line, &request->device_options);
    add_sycl_headers(&line);
    line_add_all(&line, LIST("-w", "-Qunused-arguments")); /* the host's pass gives the warnings */
    return line;
}

/* If the file cannot be read, the host's pass will say why. */
bool includes_sycl(const sycl_request *request, const char *source)
{
    static const char header[] = "/sycl/kernel/basics.hpp";
    char *headers = scratch_path(".d");
    command_line line = start_line(request);
    line_extend(&line, &request->macro_options);
    line_add_all(&line, LIST("-Xclang", "-fsycl-is-host", "-M", "-x", "c++", source));
    return run_line(&line, headers, "/dev/null") == 0 &&
           file_contains(headers, header, strlen(header));
}

static void swap_neighbours(char *first, char *second, const char *end)
{
    char *copy = text_format("%.*s", (int)(second - first), first);
    memmove(first, second, (size_t)(end - second));
    memcpy(first + (end - second), copy, (size_t)(second - first));
    free(copy);
}

/* DPC++ takes SYCL_EXTERNAL anywhere among a function's specifiers. clang's attribute must come
 * before all of them, but after a linkage such as extern "C". */
static void move_external_marks(char *text)
{
    static const char linkage[] = "extern \"C\"";
    for (char *mark = text; (mark = strstr(mark, EXTERNAL_MARK));) {
        char *const end = mark + strlen(EXTERNAL_MARK);
        char *after = end + strspn(end, " ");
        char *start = mark;
        while (start > text && (isalnum((unsigned char)start[-1]) || strchr(" _*&", start[-1]))) {
            start--;
            start -= start - text > 2 && text_starts_with(start - 2, "::") ? 2 : 0;
        }
        if (text_starts_with(after, linkage)) {
            swap_neighbours(mark, end, after + strlen(linkage));
            mark = after + strlen(linkage);
        } else {
            swap_neighbours(start, mark, end);
            mark = end;
        }
    }
}

/* clang's driver sets up a SYCL pass with the host's headers and types, but for AMD it crashes. So
 * this always asks it for SPIR-V, and then names the real target to the compiler proper. */
static command_line device_line(const sycl_request *request, const char *form)
{
    const target device = target_of(form);
    command_line line = start_line(request);
    line_add_all(&line, LIST("-fsycl", "-fsycl-device-only", "--offload-targets=spirv64", "-Xclang",
                             "-triple", "-Xclang", device.triple));
    line_add_all(&line, LIST(device.processor ? "-Xclang" : NULL, "-target-cpu", "-Xclang",
                             device.processor));
    target_add_options(&line, form);
    if (form_kind_of(form) <= FORM_PTX) {
        line_add(&line, text_format("-DRONDO_SYCL_SM=%ld",
                                    strtol(device.processor + strlen("sm_"), NULL, 10)));
    }
    /* With errno, a math function stays a call, which sycl/device/c_library.hpp defines. */
    line_add_all(&line, LIST("-O2", "-Xclang", "-fmath-errno", "-fcomplex-arithmetic=improved",
                             "-fno-builtin-modf", "-fno-builtin-modff", "-fno-threadsafe-statics",
                             "-Xclang", "-fignore-exceptions"));
    return line;
}

char *front_end_run(const sycl_request *request, const char *source, const char *form)
{
    char *step = text_format("compiling the kernels of %s as %s", source, form);
    char *preprocessed = scratch_path(".ii");
    command_line line = device_line(request, form);
    line_extend(&line, &request->macro_options);
    line_add_all(
        &line, LIST("-U_FORTIFY_SOURCE", "-U_GLIBCXX_ASSERTIONS")); /* no device has their checks */
    /* modf would become an intrinsic even with errno, and AMD's back end lacks that. */
    line_add_all(&line, LIST("-D__builtin_modf=::modf", "-D__builtin_modff=::modff"));
    line_add_all(&line, LIST("-E", "-x", "c++", source));
    if (run_line(&line, preprocessed, NULL) != 0) {
        fail_in(source, "that was while %s", step);
    }
    char *text = scratch_read(preprocessed);
    move_external_marks(text);

    /* The text passes for plain source, since clang has no SYCL pass for preprocessed input. */
    char *ir = scratch_path(".ll");
    line = device_line(request, form);
    line_add_all(&line, LIST("-S", "-emit-llvm", "-Xclang", "-disable-llvm-passes", "-x", "c++",
                             scratch_write(".ii", text), "-o", ir));
    run_or_exit(&line, step);
    free(text);
    return scratch_read(ir);
}
