/* A module of LLVM's IR, read from its text as far as `rondo sycl` needs: the functions and
 * variables, and which refer to which. Working on text keeps Rondo from having to link one version
 * of LLVM. */
#ifndef RONDO_TOOL_SYCL_IR_H
#define RONDO_TOOL_SYCL_IR_H

#include <stdbool.h>
#include <stddef.h>

typedef struct ir_symbol {
    char *name;   /* without the @ */
    char *header; /* its first line */
    char *body;   /* the other lines of a function's definition, or NULL */
    bool is_function, is_defined, is_kernel;
    bool is_external; /* declared with SYCL_EXTERNAL, and not private to its file */

    struct ir_symbol **uses;
    size_t use_count;
    unsigned visit; /* the last search that reached it */
} ir_symbol;

typedef struct ir_module {
    char *rest;         /* the target, the types, the attributes and the metadata */
    ir_symbol *symbols; /* in the order of the text */
    ir_symbol **by_name;
    size_t symbol_count;
    unsigned visits;
} ir_module;

typedef struct ir_symbols {
    ir_symbol **items;
    size_t count;
} ir_symbols;

ir_module ir_parse(const char *text);

/* `name` follows an @ or a %. */
size_t ir_name_length(const char *name);

/* NULL if there is none. */
ir_symbol *ir_find(const ir_module *module, const char *name);

/* Whether it is a variable that the items of a work-group share. */
bool ir_is_local_memory(const ir_symbol *symbol);

ir_symbols ir_kernels(const ir_module *module);

/* The roots, and all that they refer to, directly or not. The caller frees the items. */
ir_symbols ir_reach(ir_module *module, ir_symbol *const *roots, size_t root_count);

/* The first of the symbols whose name contains `part`, or NULL. */
ir_symbol *ir_with_name(const ir_symbols *symbols, const char *part);

/* Changes the linkage of a definition, unless that is private to its module. */
void ir_set_linkage(ir_symbol *symbol, const char *linkage);

/* Replaces the first `old` in `*text`, and returns whether there was one. */
bool ir_replace(char **text, const char *old, const char *replacement);

/* Changes each mention of one symbol in a function's body. */
void ir_rename_use(ir_symbol *function, const char *old, const char *replacement);

/* The module's text, with only what the roots reach, and then `more`. */
char *ir_text(ir_module *module, const ir_symbols *roots, const char *more);
char *ir_kernels_text(ir_module *module, const char *more); /* the roots are the kernels */

#endif
