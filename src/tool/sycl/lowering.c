#include "tool/sycl/lowering.h"

#include "tool/support/support.h"
#include "tool/sycl/images.h"

#include <stdlib.h>

#define NEW_LOCAL "@rondo_sycl_new_local("
#define ZERO_BITS "rondo_sycl_row_zero_bits"

/* The constant that the next parameter of a call ends with. Moves `*text` past it. */
static unsigned long next_argument(const char **text)
{
    const char *end = *text + strcspn(*text, ",)");
    const char *start = memrchr(*text, ' ', (size_t)(end - *text));
    *text = end + 1;
    return strtoul(start, NULL, 10);
}

void allocate_group_locals(ir_module *module)
{
    text_builder variables;
    text_open(&variables);
    unsigned count = 0;
    for (ir_symbol *each = module->symbols; each != module->symbols + module->symbol_count;
         each++) {
        for (const char *call; each->body && (call = strstr(each->body, NEW_LOCAL)); count++) {
            const char *line = (const char *)memrchr(each->body, '\n', (size_t)(call - each->body));
            line = line ? line + 1 : each->body;
            const char *arguments = call;
            const unsigned long bytes = next_argument(&arguments);
            const unsigned long alignment = next_argument(&arguments);
            fprintf(variables.stream,
                    "@rondo_local_%u = internal addrspace(3) global [%lu x i8] undef, align %lu\n",
                    count, bytes, alignment);
            /* The line starts with the result's name, unless nothing uses that. */
            const char *equals = memchr(line, '=', (size_t)(call - line));
            const char *address =
                equals
                    ? text_format("%.*s= getelementptr i8, ptr addrspace(3) @rondo_local_%u, i64 0",
                                  (int)(equals - line), line, count)
                    : "";
            ir_replace(&each->body, text_format("%.*s", (int)strcspn(line, "\n"), line), address);
        }
    }
    *module = ir_parse(ir_kernels_text(module, text_close(&variables)));
}

bool needs_twin(const ir_symbol *kernel)
{
    return strstr(kernel->body, "@" ZERO_BITS);
}

void add_twins(ir_module *module)
{
    ir_symbol *bits = ir_find(module, ZERO_BITS);
    if (!bits) {
        return;
    }
    /* The declaration has the target's address space for constants. */
    const char *space = strstr(bits->header, "addrspace(");
    const char *definition = text_format("= internal %.*s constant i64",
                                         space ? (int)strcspn(space, " ") : 0, space ? space : "");
    bits->header = text_format("@" ZERO_BITS " %s 0", definition);

    text_builder twins;
    fprintf(text_open(&twins), "@" ZERO_BITS TWIN_SUFFIX " %s 15\n", definition);
    const ir_symbols kernels = ir_kernels(module);
    for (size_t i = 0; i < kernels.count; i++) {
        if (needs_twin(kernels.items[i])) {
            ir_symbol twin = {.header = text_format("%s", kernels.items[i]->header),
                              .body = text_format("%s", kernels.items[i]->body)};
            ir_replace(&twin.header, ENTRY_SUFFIX "(", TWIN_SUFFIX ENTRY_SUFFIX "(");
            ir_rename_use(&twin, ZERO_BITS, ZERO_BITS TWIN_SUFFIX);
            fprintf(twins.stream, "%s\n%s\n", twin.header, twin.body);
        }
    }
    *module = ir_parse(ir_kernels_text(module, text_close(&twins)));
}

static bool calls_any(const ir_symbol *kernel)
{
    bool is_found = false;
    for (size_t i = 0; i < kernel->use_count; i++) {
        is_found |= kernel->uses[i]->body != NULL;
    }
    return is_found;
}

/* A function that was not inlined would still use the original. */
void name_locals_after_kernels(ir_module *module)
{
    text_builder copies;
    text_open(&copies);
    const ir_symbols kernels = ir_kernels(module);
    for (size_t k = 0; k < kernels.count; k++) {
        ir_symbol *kernel = kernels.items[k];
        const size_t count = calls_any(kernel) ? 0 : kernel->use_count;
        for (size_t i = 0; i < count; i++) {
            const ir_symbol *used = kernel->uses[i];
            if (ir_is_local_memory(used)) {
                char *name = text_format("%s.%zu", kernel->name, i);
                fprintf(copies.stream, "@%s%s\n", name,
                        used->header + strlen("@") + strlen(used->name));
                ir_rename_use(kernel, used->name, name);
            }
        }
    }
    *module = ir_parse(ir_kernels_text(module, text_close(&copies)));
}

void require_32_lanes(ir_symbol *kernel)
{
    kernel->header[strlen(kernel->header) - strlen("{")] = '\0';
    kernel->header = text_format("%s!intel_reqd_sub_group_size !{i32 32} {", kernel->header);
}

void return_after_traps(ir_symbol *kernel)
{
    static const char unreachable[] = "\n  unreachable";
    for (char *trap = kernel->body; (trap = strstr(trap, " @llvm.trap()")); trap++) {
        char *next_line = strchr(trap, '\n');
        if (text_starts_with(next_line, unreachable)) {
            /* NOLINTNEXTLINE(bugprone-not-null-terminated-result): the text goes on. */
            memcpy(next_line, "\n  ret void   ", strlen(unreachable));
        }
    }
}

bool uses_double(ir_module *module, ir_symbol *kernel)
{
    const ir_symbols reached = ir_reach(module, &kernel, 1);
    bool is_found = false;
    for (size_t i = 0; i < reached.count; i++) {
        is_found |= reached.items[i]->body && strstr(reached.items[i]->body, " double");
    }
    free(reached.items);
    return is_found;
}
