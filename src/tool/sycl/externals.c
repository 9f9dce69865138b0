#include "tool/sycl/externals.h"

#include "tool/support/support.h"
#include "tool/sycl/ir.h"
#include "tool/sycl/scratch.h"
#include "tool/sycl/target.h"

#include <fcntl.h>
#include <gelf.h>
#include <stdlib.h>
#include <unistd.h>

/* In the section, a record is a string of these lines and then the IR. */
#define RECORD_MARK "rondo-sycl 1"
#define NO_SYMBOL "-"

typedef struct record {
    const char
        *symbol; /* of the set that its kernels belong to; NO_SYMBOL if it offers functions */
    const char *form, *source, *ir;
    ir_module module; /* of an offer */
    bool is_taken;    /* by the kernels that are being linked */
} record;

typedef struct records {
    record *items;
    size_t count;
} records;

static bool is_needed(const ir_symbol *symbol)
{
    return symbol->is_external && !symbol->is_defined;
}

bool externals_are_needed(const char *ir)
{
    ir_module module = ir_parse(ir);
    const ir_symbols kernels = ir_kernels(&module);
    const ir_symbols reached = ir_reach(&module, kernels.items, kernels.count);
    bool is_found = false;
    for (size_t i = 0; i < reached.count; i++) {
        is_found |= is_needed(reached.items[i]);
    }
    return is_found;
}

static void embed_record(embedding *into, record made)
{
    const int source_length = (int)strcspn(made.source, "\n");
    embed_device_code(into, text_format(RECORD_MARK "\n%s\n%s\n%.*s\n%s", made.symbol, made.form,
                                        source_length, made.source, made.ir));
}

void externals_offer(embedding *into, const char *source, const char *form, const char *ir)
{
    ir_module module = ir_parse(ir);
    ir_symbols offered = {0};
    for (size_t i = 0; i < module.symbol_count; i++) {
        if (module.symbols[i].is_external && module.symbols[i].is_defined) {
            APPEND(offered.items, offered.count, &module.symbols[i]);
        }
    }
    if (offered.count > 0) {
        embed_record(into, (record){NO_SYMBOL, form, source, .ir = ir_text(&module, &offered, "")});
    }
}

void externals_defer(embedding *into, const char *source, const char *form, const char *ir,
                     const char *symbol)
{
    ir_module module = ir_parse(ir);
    embed_record(into, (record){symbol, form, source, .ir = ir_kernels_text(&module, "")});
}

static void add_record(records *all, const char *path, const char *text, bool offers_only)
{
    char *rest = text_format("%s", text);
    const char *lines[4];
    for (size_t i = 0; i < COUNT(lines); i++) {
        lines[i] = strsep(&rest, "\n");
    }
    if (!rest || strcmp(lines[0], RECORD_MARK) != 0) {
        fail("%s has device code from another version of Rondo; rebuild its objects", path);
    }
    const bool offers = strcmp(lines[1], NO_SYMBOL) == 0;
    if (offers || !offers_only) {
        APPEND(all->items, all->count,
               (record){lines[1], lines[2], lines[3], rest,
                        offers ? ir_parse(rest) : (ir_module){0}, false});
    }
}

/* What is no ELF file has no records. Zeros may pad between them. */
static void read_records(records *all, const char *path, bool offers_only)
{
    const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    elf_version(EV_CURRENT);
    Elf *elf = file >= 0 ? elf_begin(file, ELF_C_READ_MMAP, NULL) : NULL;
    size_t names = 0;
    for (Elf_Scn *section = NULL;
         elf && elf_getshdrstrndx(elf, &names) == 0 && (section = elf_nextscn(elf, section));) {
        GElf_Shdr header;
        const char *name =
            gelf_getshdr(section, &header) ? elf_strptr(elf, names, header.sh_name) : NULL;
        const Elf_Data *data =
            name && strcmp(name, DEVICE_CODE_SECTION) == 0 ? elf_getdata(section, NULL) : NULL;
        for (size_t at = 0, length; data && data->d_buf && at < data->d_size; at += length + 1) {
            const char *text = (const char *)data->d_buf + at;
            length = strnlen(text, data->d_size - at);
            if (length > 0 && at + length < data->d_size) {
                add_record(all, path, text, offers_only);
            }
        }
    }
    elf_end(elf);
    if (file >= 0) {
        close(file);
    }
}

static bool is_deferred(const record *each)
{
    return strcmp(each->symbol, NO_SYMBOL) != 0;
}

bool externals_are_deferred_in(const char *linked)
{
    records all = {0};
    read_records(&all, linked, false);
    bool is_found = false;
    for (size_t i = 0; i < all.count; i++) {
        is_found |= is_deferred(&all.items[i]);
    }
    return is_found;
}

/* The first offer of the function, as a linker would take it, or NULL. */
static record *definer_of(const records *all, const char *form, const char *name)
{
    for (record *each = all->items; each != all->items + all->count; each++) {
        const ir_symbol *found = !is_deferred(each) && strcmp(each->form, form) == 0
                                     ? ir_find(&each->module, name)
                                     : NULL;
        if (found && found->is_external && found->is_defined) {
            return each;
        }
    }
    return NULL;
}

/* The offers' definitions become weak, since the kernels' own file may have some of them. */
static char *bitcode_of(const record *offer)
{
    ir_module module = ir_parse(offer->ir);
    ir_symbols all = {0};
    for (size_t i = 0; i < module.symbol_count; i++) {
        ir_set_linkage(&module.symbols[i], "weak_odr");
        APPEND(all.items, all.count, &module.symbols[i]);
    }
    return target_assemble(offer->form, ir_text(&module, &all, ""));
}

/* Gives the kernels' IR together with the offers that they need, directly or not. */
static char *with_offers(const records *all, const record *kernels)
{
    command_line line = target_ir_line(kernels->form);
    ir_module own = ir_parse(kernels->ir);
    const ir_module **pending = NULL;
    size_t pending_count = 0;
    APPEND(pending, pending_count, &own);
    for (size_t i = 0; i < all->count; i++) {
        all->items[i].is_taken = false;
    }
    for (size_t next = 0; next < pending_count; next++) {
        const ir_module *module = pending[next];
        for (size_t i = 0; i < module->symbol_count; i++) {
            const ir_symbol *each = &module->symbols[i];
            record *offer = is_needed(each) ? definer_of(all, kernels->form, each->name) : NULL;
            if (offer && !offer->is_taken) {
                offer->is_taken = true;
                APPEND(pending, pending_count, &offer->module);
                line_add_all(&line,
                             LIST("-Xclang", "-mlink-bitcode-file", "-Xclang", bitcode_of(offer)));
            }
        }
    }
    char *path = scratch_path(".ll");
    line_add_all(&line,
                 LIST("-fno-discard-value-names", "-S", "-emit-llvm", "-Xclang",
                      "-disable-llvm-passes", scratch_write(".ll", kernels->ir), "-o", path));
    run_or_exit(&line,
                text_format("linking the kernels of %s as %s", kernels->source, kernels->form));
    free(pending);
    return scratch_read(path);
}

char *externals_link(const char *linked, char *inputs)
{
    records all = {0};
    read_records(&all, linked, false);
    for (char *path; (path = strsep(&inputs, "\n"));) {
        if (matches_any(path, LIST("*.so", "*.so.*"))) {
            read_records(&all, path, true);
        }
    }
    embedding into = embed_begin();
    text_list built = {0};
    for (const record *first = all.items; first != all.items + all.count; first++) {
        if (!is_deferred(first) || text_list_has(&built, first->symbol)) {
            continue;
        }
        text_list_add(&built, text_format("%s", first->symbol));
        image_set set = {.source = first->source};
        text_list forms = {0};
        for (const record *each = first; each != all.items + all.count; each++) {
            if (strcmp(each->symbol, first->symbol) == 0 && !text_list_has(&forms, each->form)) {
                text_list_add(&forms, text_format("%s", each->form));
                images_add_form(&set, each->form, with_offers(&all, each));
            }
        }
        embed_images(&into, &set, first->symbol, true);
    }
    return embed_end(&into, false);
}
