#include "tool/sycl/ir.h"

#include "tool/support/support.h"

#include <stdlib.h>

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.$-"

size_t ir_name_length(const char *name)
{
    return *name == '"' ? strcspn(name + 1, "\"") + 2 : strspn(name, NAME_CHARACTERS);
}

/* What follows the next @ that is in no string, or NULL. A string has no quote inside it. */
static const char *next_name(const char *text)
{
    for (text = strpbrk(text, "@\""); text && *text == '"'; text = strpbrk(text + 1, "@\"")) {
        text = strchr(text + 1, '"');
        if (!text) {
            return NULL;
        }
    }
    return text ? text + 1 : NULL;
}

bool ir_replace(char **text, const char *old, const char *replacement)
{
    const char *found = strstr(*text, old);
    if (found) {
        char *changed =
            text_format("%.*s%s%s", (int)(found - *text), *text, replacement, found + strlen(old));
        free(*text);
        *text = changed;
    }
    return found;
}

/* Comdats would only tie a symbol to others that may be dropped. Strings come before the mark. */
static void remove_comdat(char *header)
{
    char *after_strings =
        header[0] == '@' && strstr(header, " c\"") ? strrchr(header, '"') : header;
    for (char *word = after_strings; (word = strstr(word, " comdat")); word++) {
        char *end = word + strlen(" comdat");
        if (*end == '(') {
            end = strchr(end, ')') + 1;
        }
        if (*end == ' ' || *end == ',' || *end == '\0') {
            memmove(word - (word[-1] == ','), end, strlen(end) + 1);
            return;
        }
    }
}

/* Where the words that give a symbol's linkage start. */
static char *linkage_of(const ir_symbol *symbol)
{
    return symbol->is_function
               ? strchr(symbol->header, ' ') + 1
               : symbol->header + strlen("@") + strlen(symbol->name) + strlen(" = ");
}

static bool is_local(const ir_symbol *symbol)
{
    const char *linkage = linkage_of(symbol);
    return text_starts_with(linkage, "internal ") || text_starts_with(linkage, "private ");
}

/* Reads the symbol that starts at `line`, and returns the line after it. */
static const char *read_symbol(const char *line, ir_symbol *symbol)
{
    const char *end = strchrnul(line, '\n');
    const char *name = next_name(line);
    *symbol = (ir_symbol){.name = text_format("%.*s", (int)ir_name_length(name), name),
                          .header = text_format("%.*s", (int)(end - line), line),
                          .is_function = *line != '@'};
    remove_comdat(symbol->header);
    if (text_starts_with(line, "define ")) {
        const char *body = end + 1;
        end = strstr(end, "\n}\n") + strlen("\n}");
        symbol->body = text_format("%.*s", (int)(end - body), body);
        symbol->is_kernel = memmem(line, (size_t)(name - line), "_kernel ", strlen("_kernel "));
    }
    symbol->is_defined = symbol->is_function ? symbol->body != NULL
                                             : !text_starts_with(linkage_of(symbol), "extern");
    symbol->is_external = symbol->is_function && !is_local(symbol) &&
                          strstr(symbol->header, " section \"rondo_sycl_external\"");
    return *end ? end + 1 : end;
}

static int compare_names(const void *left, const void *right)
{
    return strcmp((*(ir_symbol *const *)left)->name, (*(ir_symbol *const *)right)->name);
}

ir_symbol *ir_find(const ir_module *module, const char *name)
{
    const ir_symbol *key = &(ir_symbol){.name = (char *)name};
    ir_symbol **found =
        bsearch(&key, module->by_name, module->symbol_count, sizeof key, compare_names);
    return found ? *found : NULL;
}

static void add_uses(ir_module *module, ir_symbol *user, const char *text)
{
    while (text && (text = next_name(text))) {
        char *name = text_format("%.*s", (int)ir_name_length(text), text);
        ir_symbol *used = ir_find(module, name);
        if (used && used->visit != module->visits) {
            used->visit = module->visits;
            APPEND(user->uses, user->use_count, used);
        }
        text += strlen(name);
        free(name);
    }
}

ir_module ir_parse(const char *text)
{
    ir_module module = {0};
    text_builder rest;
    text_open(&rest);
    while (*text) {
        if (*text == '@' || text_starts_with(text, "define ") ||
            text_starts_with(text, "declare ")) {
            APPEND(module.symbols, module.symbol_count, (ir_symbol){0});
            text = read_symbol(text, &module.symbols[module.symbol_count - 1]);
        } else {
            const size_t length = strcspn(text, "\n");
            /* The source's name is that of a temporary file, and would differ in each build. */
            if (length > 0 && !strchr(";$", *text) && !text_starts_with(text, "source_filename")) {
                fprintf(rest.stream, "%.*s\n", (int)length, text);
            }
            text += length + (text[length] == '\n');
        }
    }
    module.rest = text_close(&rest);

    module.by_name = allocate(module.symbol_count + 1, sizeof *module.by_name);
    for (size_t i = 0; i < module.symbol_count; i++) {
        module.by_name[i] = &module.symbols[i];
    }
    qsort(module.by_name, module.symbol_count, sizeof *module.by_name, compare_names);
    for (ir_symbol *each = module.symbols; each != module.symbols + module.symbol_count; each++) {
        module.visits++;
        add_uses(&module, each, next_name(each->header) + strlen(each->name));
        add_uses(&module, each, each->body);
    }
    return module;
}

bool ir_is_local_memory(const ir_symbol *symbol)
{
    return !symbol->is_function && !strstr(symbol->header, " c\"") &&
           strstr(symbol->header, " addrspace(3) global ");
}

ir_symbols ir_kernels(const ir_module *module)
{
    ir_symbols kernels = {0};
    for (size_t i = 0; i < module->symbol_count; i++) {
        if (module->symbols[i].is_kernel) {
            APPEND(kernels.items, kernels.count, &module->symbols[i]);
        }
    }
    return kernels;
}

static void reach_all(const ir_module *module, ir_symbols *reached, ir_symbol *const *more,
                      size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (more[i]->visit != module->visits) {
            more[i]->visit = module->visits;
            APPEND(reached->items, reached->count, more[i]);
        }
    }
}

/* A breadth-first search, whose result is its own queue. */
ir_symbols ir_reach(ir_module *module, ir_symbol *const *roots, size_t root_count)
{
    ir_symbols reached = {0};
    module->visits++;
    reach_all(module, &reached, roots, root_count);
    for (size_t i = 0; i < reached.count; i++) {
        reach_all(module, &reached, reached.items[i]->uses, reached.items[i]->use_count);
    }
    return reached;
}

ir_symbol *ir_with_name(const ir_symbols *symbols, const char *part)
{
    for (size_t i = 0; i < symbols->count; i++) {
        if (strstr(symbols->items[i]->name, part)) {
            return symbols->items[i];
        }
    }
    return NULL;
}

void ir_set_linkage(ir_symbol *symbol, const char *linkage)
{
    /* In the order in which they may stand. */
    static const char *const words[] = {
        "linkonce_odr ",         "linkonce ",  "weak_odr ", "weak ",
        "available_externally ", "dso_local ", "hidden ",   "protected "};
    if (!symbol->is_defined || is_local(symbol)) {
        return;
    }
    const char *start = linkage_of(symbol);
    const char *rest = start;
    for (size_t i = 0; i < COUNT(words); i++) {
        rest += text_starts_with(rest, words[i]) ? strlen(words[i]) : 0;
    }
    char *changed =
        text_format("%.*s%s %s", (int)(start - symbol->header), symbol->header, linkage, rest);
    free(symbol->header);
    symbol->header = changed;
    ir_replace(&symbol->header, " section \"rondo_sycl_external\"", "");
}

char *ir_text(ir_module *module, const ir_symbols *roots, const char *more)
{
    free(ir_reach(module, roots->items, roots->count).items);
    text_builder text;
    fputs(module->rest, text_open(&text));
    for (const ir_symbol *each = module->symbols; each != module->symbols + module->symbol_count;
         each++) {
        if (each->visit == module->visits) {
            fprintf(text.stream, "%s\n%s\n", each->header, each->body ? each->body : "");
        }
    }
    fputs(more, text.stream);
    return text_close(&text);
}

char *ir_kernels_text(ir_module *module, const char *more)
{
    const ir_symbols kernels = ir_kernels(module);
    char *text = ir_text(module, &kernels, more);
    free(kernels.items);
    return text;
}

void ir_rename_use(ir_symbol *function, const char *old, const char *replacement)
{
    text_builder changed;
    text_open(&changed);
    const char *copied = function->body;
    for (const char *name = copied; (name = next_name(name)); name += ir_name_length(name)) {
        if (ir_name_length(name) == strlen(old) && text_starts_with(name, old)) {
            fprintf(changed.stream, "%.*s%s", (int)(name - copied), copied, replacement);
            copied = name + strlen(old);
        }
    }
    fputs(copied, changed.stream);
    free(function->body);
    function->body = text_close(&changed);
}
