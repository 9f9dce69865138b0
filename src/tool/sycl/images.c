#include "tool/sycl/images.h"

#include "tool/sycl/checks.h"
#include "tool/sycl/forms.h"
#include "tool/sycl/lowering.h"
#include "tool/sycl/ptx.h"
#include "tool/sycl/scratch.h"
#include "tool/sycl/target.h"
#include "tool/sycl/toolchain.h"

#include <ctype.h>
#include <stdlib.h>

/* One form of one file, on its way to an image. */
typedef struct build {
    image_set *set;
    const char *form;
    const char *step; /* for messages */
} build;

/* A kernel refers to the constant that holds its name; see sycl/device/entry.hpp. */
static char *readable_name(const ir_symbols *reached)
{
    const ir_symbol *constant = ir_with_name(reached, "readable_name");
    const char *quoted = constant ? strstr(constant->header, " c\"") : NULL;
    if (!quoted) {
        return toolchain_demangle(reached->items[0]->name);
    }
    text_builder name;
    text_open(&name);
    for (const char *each = quoted + strlen(" c\"");
         *each != '"' && !text_starts_with(each, "\\00"); each++) {
        const bool is_escape = *each == '\\' && isxdigit((unsigned char)each[1]);
        fputc(is_escape ? (int)strtol((char[]){each[1], each[2], 0}, NULL, 16) : *each,
              name.stream);
        each += is_escape ? 2 : *each == '\\';
    }
    return text_close(&name);
}

/* A stable name can have thousands of characters, which some drivers make a file's name of.
 * Profilers show the name in the image, so that is made of the readable one. The forms mostly have
 * their kernels in the same order, so the search starts at `likely`. */
static image_entry *entry_for(image_set *set, const ir_symbols *reached, size_t likely)
{
    const char *stable_name = reached->items[0]->name;
    for (size_t i = 0; likely < set->entry_count && i < set->entry_count; i++) {
        image_entry *each = &set->entries[(likely + i) % set->entry_count];
        if (strcmp(each->stable_name, stable_name) == 0) {
            return each;
        }
    }
    char *readable = readable_name(reached);
    char *name = text_format("sycl_%zu_%.60s", set->entry_count, readable);
    for (char *each = name; *each; each++) {
        *each = (char)(isalnum((unsigned char)*each) ? *each : '_');
    }
    APPEND(set->entries, set->entry_count,
           (image_entry){
               .stable_name = stable_name, .name = name, .readable = readable, .has_twin = true});
    return &set->entries[set->entry_count - 1];
}

/* Names the kernels, and makes all else internal. */
static char *prepare(const build *job, const char *ir)
{
    ir_module module = ir_parse(ir);
    const ir_symbols kernels = ir_kernels(&module);
    for (size_t i = 0; i < kernels.count; i++) {
        ir_symbol *kernel = kernels.items[i];
        const ir_symbols reached = ir_reach(&module, &kernel, 1);
        image_entry *entry = entry_for(job->set, &reached, i);
        check_variables(&(checked_kernel){job->set->source, entry->readable, reached});
        entry->prints |= ir_with_name(&reached, "reserve_in_log") != NULL;
        ir_replace(&kernel->header, text_format("@%s(", kernel->name),
                   text_format("@%s" ENTRY_SUFFIX "(", entry->name));
        if (ir_with_name(&reached, "mark_use_of_lanes")) {
            entry->uses_lanes = true;
            require_32_lanes(kernel);
        }
        free(reached.items);
    }
    for (size_t i = 0; i < module.symbol_count; i++) {
        if (!module.symbols[i].is_kernel) {
            ir_set_linkage(&module.symbols[i], "internal");
        }
    }
    return ir_text(&module, &kernels, "");
}

/* LLVM's back end for SPIR-V has to infer what each pointer points to. It copes best with scalar
 * code in one function, and the driver's compiler optimises again anyway. */
static char *optimise(const build *job, const char *ir)
{
    char *path = scratch_path(".ll");
    command_line line = target_ir_line(job->form);
    target_add_math(&line, job->form);
    if (form_kind_of(job->form) == FORM_SPIRV) {
        line_add_all(&line, LIST("-O2", "-fno-vectorize", "-fno-slp-vectorize", "-fno-unroll-loops",
                                 "-mllvm", "-inline-all-viable-calls", "-mllvm",
                                 "-opt-disable=aggressive-instcombine"));
    } else {
        line_add(&line, "-O3");
    }
    /* Without the first option, LLVM prints two values of a library's function under one name. */
    line_add_all(&line, LIST("-fno-discard-value-names", "-S", "-emit-llvm",
                             scratch_write(".ll", ir), "-o", path));
    run_or_exit(&line, job->step);
    return scratch_read(path);
}

static char *generate(const build *job, const char *ir, const char *const *options)
{
    char *path = scratch_path(form_kind_of(job->form) <= FORM_PTX ? ".s" : ".bin");
    command_line line = target_ir_line(job->form);
    line_add_all(&line, options);
    line_add_all(&line,
                 LIST("-Xclang", "-disable-llvm-passes", scratch_write(".ll", ir), "-o", path));
    run_or_exit(&line, job->step);
    return path;
}

/* Runs one of the vendor's programs on `input`, and gives the path of what it makes. */
static char *convert(const build *job, const char *const *words, const char *input)
{
    char *path = scratch_path(".image");
    command_line line = {0};
    line_add_all(&line, words);
    line_add_all(&line, LIST(input, "-o", path));
    run_or_exit(&line, job->step);
    return path;
}

static void add_image(const build *job, const char *format, const char *path)
{
    APPEND(job->set->images, job->set->image_count, (image){format, path});
}

static void add_nvidia(const build *job, ir_module *module)
{
    /* This tells the loader that each kernel waits for its predecessor; see rondo/kernel/cuda.h. */
    static const char mark[] = "@rondo__kernels_wait = addrspace(1) constant i8 1\n";
    const char *written = generate(job, ir_kernels_text(module, mark), LIST("-O3", "-S"));
    const char *ptx = scratch_write(".ptx", ptx_with_exact_stores(scratch_read(written)));
    if (form_kind_of(job->form) == FORM_PTX) {
        add_image(job, "RONDO__PTX", ptx);
        return;
    }
    const char *ptxas = toolchain_ptxas();
    if (!ptxas) {
        fail("the form %s needs ptxas; install the CUDA toolkit, name it with --cuda-path, or take "
             "the form ptx",
             job->form);
    }
    add_image(job, "RONDO__CUBIN", convert(job, LIST(ptxas, "-arch", job->form), ptx));
}

static void add_amd(const build *job, ir_module *module)
{
    const char *lld = toolchain_lld();
    if (!lld) {
        fail("the form %s needs ld.lld; install lld-22", job->form);
    }
    const char *object = generate(job, ir_kernels_text(module, ""), LIST("-O3", "-c", "-fPIC"));
    add_image(job, "RONDO__AMD_OBJECT",
              convert(job, LIST(lld, "-shared", "--no-undefined"), object));
}

/* The back end wrongly takes the format of an assertion for one that needs the second extension. */
static char *generate_spirv(const build *job, ir_module *module, const ir_symbols *kernels)
{
    return generate(
        job, ir_text(module, kernels, ""),
        LIST("-O0", "-c", "-mllvm",
             "--spirv-ext=+SPV_INTEL_subgroups,+SPV_EXT_relaxed_printf_string_address_space"));
}

/* A GPU without `double` refuses a whole module for one use of it. So if only some kernels use it,
 * a second image gets the others. */
static void add_spirv(const build *job, ir_module *module)
{
    name_locals_after_kernels(module);
    const ir_symbols kernels = ir_kernels(module);
    ir_symbols without_double = {0};
    for (size_t i = 0; i < kernels.count; i++) {
        return_after_traps(kernels.items[i]);
        if (!uses_double(module, kernels.items[i])) {
            APPEND(without_double.items, without_double.count, kernels.items[i]);
        }
    }
    add_image(job, "RONDO__SPIRV", generate_spirv(job, module, &kernels));
    if (without_double.count > 0 && without_double.count < kernels.count) {
        add_image(job, "RONDO__SPIRV_WITHOUT_DOUBLE", generate_spirv(job, module, &without_double));
    }
}

void images_add_form(image_set *set, const char *form, const char *ir)
{
    const build job = {set, form,
                       text_format("building the kernels of %s as %s", set->source, form)};
    ir_module module = ir_parse(optimise(&job, prepare(&job, ir)));
    const ir_symbols kernels = ir_kernels(&module);
    for (size_t i = 0; i < kernels.count; i++) {
        image_entry *entry =
            &set->entries[strtoul(kernels.items[i]->name + strlen("sycl_"), NULL, 10)];
        const checked_kernel kernel = {set->source, entry->readable,
                                       ir_reach(&module, &kernels.items[i], 1)};
        check_calls(&kernel, &module);
        entry->has_twin &= needs_twin(kernels.items[i]);
        free(kernel.reached.items);
    }
    add_twins(&module);
    allocate_group_locals(&module);
    const form_kind kind = form_kind_of(form);
    (kind <= FORM_PTX ? add_nvidia : kind == FORM_AMD ? add_amd : add_spirv)(&job, &module);
}
