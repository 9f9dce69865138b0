/* Finds clang, and the vendors' programs and math libraries. */
#ifndef RONDO_TOOL_SYCL_TOOLCHAIN_H
#define RONDO_TOOL_SYCL_TOOLCHAIN_H

#include "tool/support/compiler_words.h"

/* What --cuda-path and --rocm-path name, or NULL. */
extern const char *toolchain_cuda_path, *toolchain_rocm_path;

/* A new line that starts with clang. Fails if there is none, or if it is too old. */
command_line toolchain_clang(void);

/* These give NULL if there is none. */
char *toolchain_libdevice(void);
char *toolchain_ptxas(void);
char *toolchain_rocm_bitcode(void); /* a directory */
char *toolchain_lld(void);

/* The symbol as it is written in C++. */
char *toolchain_demangle(const char *symbol);

#endif
