#include "tool/sycl/toolchain.h"

#include "tool/support/support.h"
#include "tool/sycl/scratch.h"

#include <glob.h>
#include <stdlib.h>
#include <unistd.h>

enum { LEAST_CLANG = 22 };

const char *toolchain_cuda_path, *toolchain_rocm_path;

static char *find_program(const char *name)
{
    if (strchr(name, '/')) {
        return access(name, X_OK) == 0 ? text_format("%s", name) : NULL;
    }
    const char *setting = getenv("PATH");
    char *rest = text_format("%s", setting ? setting : "");
    for (char *directory; (directory = strsep(&rest, ":"));) {
        char *path = text_format("%s/%s", *directory ? directory : ".", name);
        if (access(path, X_OK) == 0) {
            return path;
        }
        free(path);
    }
    return NULL;
}

/* The first line that the command prints, or "" if it fails. */
static char *answer_of(command_line line, const char *question)
{
    char *path = scratch_path(".txt");
    line_add(&line, question);
    char *text =
        run_line(&line, path, "/dev/null") == 0 ? scratch_read(path) : text_format("%s", "");
    text[strcspn(text, "\n")] = '\0';
    return text;
}

static command_line copy_of(const command_line *line)
{
    command_line copy = {0};
    line_extend(&copy, line);
    return copy;
}

static command_line find_clang(void)
{
    static const char advice[] = "install clang-22, or name a newer one in RONDO_SYCL_CXX";
    command_line line = {0};
    line_add_setting(&line, "RONDO_SYCL_CXX");
    if (line.count == 0) {
        line_add(&line,
                 find_program("clang++-22") || !find_program("clang++") ? "clang++-22" : "clang++");
    }
    if (!find_program(line.words[0])) {
        fail("SYCL kernels for a GPU need clang %d, and there is no \"%s\"; %s", LEAST_CLANG,
             line.words[0], advice);
    }
    const char *version = answer_of(copy_of(&line), "--version");
    const char *number = strstr(version, "clang version ");
    if (!number || strtol(number + strlen("clang version "), NULL, 10) < LEAST_CLANG) {
        fail("SYCL kernels for a GPU need clang %d, and \"%s\" is \"%s\"; %s", LEAST_CLANG,
             line.words[0], version, advice);
    }
    return line;
}

command_line toolchain_clang(void)
{
    static command_line clang;
    if (clang.count == 0) {
        clang = find_clang();
    }
    return copy_of(&clang);
}

/* The last of the files that a pattern matches, under the first root that has any. A root that the
 * user has named is the only one. */
static char *find_under(const char *named, const char *variable, const char *const *roots,
                        const char *const *patterns)
{
    const char *setting = named ? named : getenv(variable);
    const char *const only[] = {setting, NULL};
    for (roots = setting && *setting ? only : roots; *roots; roots++) {
        for (const char *const *pattern = patterns; *pattern; pattern++) {
            glob_t found;
            if (glob(text_format("%s/%s", *roots, *pattern), 0, NULL, &found) == 0) {
                return found.gl_pathv[found.gl_pathc - 1];
            }
        }
    }
    return NULL;
}

static char *find_in_cuda(const char *const *patterns)
{
    char *nvcc = find_program("nvcc");
    char *real = nvcc ? realpath(nvcc, NULL) : NULL;
    const char *beside_nvcc = real ? sibling_path(real, "..") : "/usr/local/cuda";
    return find_under(toolchain_cuda_path, "CUDA_PATH",
                      LIST(beside_nvcc, "/usr/local/cuda", "/usr/lib/cuda", "/opt/cuda"), patterns);
}

char *toolchain_libdevice(void)
{
    return find_in_cuda(LIST("nvvm/libdevice/libdevice.10.bc"));
}

char *toolchain_ptxas(void)
{
    char *own = find_in_cuda(LIST("bin/ptxas"));
    return own ? own : find_program("ptxas");
}

char *toolchain_rocm_bitcode(void)
{
    const char *library = find_under(toolchain_rocm_path, "ROCM_PATH", LIST("/opt/rocm", "/usr"),
                                     LIST("amdgcn/bitcode/ocml.bc", "lib/amdgcn/bitcode/ocml.bc",
                                          "lib/*/amdgcn/bitcode/ocml.bc"));
    return library ? sibling_path(library, ".") : NULL;
}

char *toolchain_lld(void)
{
    return find_program(answer_of(toolchain_clang(), "-print-prog-name=ld.lld"));
}

char *toolchain_demangle(const char *symbol)
{
    command_line line = {0};
    line_add(&line, "c++filt");
    return find_program("c++filt") ? answer_of(line, symbol) : text_format("%s", symbol);
}
