/* How clang is told of a form's processor. */
#ifndef RONDO_TOOL_SYCL_TARGET_H
#define RONDO_TOOL_SYCL_TARGET_H

#include "tool/support/compiler_words.h"

typedef struct target {
    const char *triple;
    const char *processor; /* NULL for SPIR-V */
} target;

target target_of(const char *form);

/* Adds the versions of the form's file format. Every step needs them. */
void target_add_options(command_line *line, const char *form);

/* A line on which clang reads IR for that form. It lacks the input, the output and what to do. */
command_line target_ir_line(const char *form);

/* Turns the text of IR into a file of bitcode, and gives its path. */
char *target_assemble(const char *form, const char *ir);

/* Adds the options that link the vendor's math library, if that is installed. */
void target_add_math(command_line *line, const char *form);

#endif
