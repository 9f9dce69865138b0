/* Changes to the PTX that LLVM writes. */
#ifndef RONDO_TOOL_SYCL_PTX_H
#define RONDO_TOOL_SYCL_PTX_H

/* LLVM stores the low bits of a wider register by naming that register. If it holds a
 * floating-point number, NVIDIA's assembler 13.0 converts the number to an integer instead. So in
 * the text that this returns, such a store first cuts its operands to size. */
char *ptx_with_exact_stores(const char *ptx);

#endif
