/* rondo sycl: a compiler driver that gives a SYCL program's kernels their GPU forms, with a stock
 * clang. Each source file is compiled once for each form and once for the host:
 *
 *     front_end.c   the source as a device's IR
 *     images.c      that IR checked, optimised with the vendor's math library, and made an image
 *     embed.c       the images as bitcode, which the host's pass links into its object
 *     externals.c   the files whose images have to wait for the link */
#include "config.h"
#include "tool/commands/commands.h"
#include "tool/sycl/externals.h"
#include "tool/sycl/front_end.h"
#include "tool/sycl/scratch.h"
#include "tool/sycl/toolchain.h"

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

/* Is set in the compiler's environment, to detect a compiler that is rondo itself. */
#define ENV_NESTED "RONDO_INSIDE_SYCL"

/* FNV-1a. */
static uint64_t hash_more(uint64_t hash, const char *text)
{
    for (; *text; text++) {
        hash = (hash ^ (unsigned char)*text) * UINT64_C(0x100000001b3);
    }
    return hash;
}

/* Gives the path of the bitcode with the file's device code. Two files have the same symbol only if
 * they have the same kernels. */
static char *device_code_of(const sycl_request *request, const char *path)
{
    const text_list *forms = &request->forms;
    embedding into = embed_begin();
    text_list irs = {0};
    bool is_deferred = false;
    uint64_t hash = hash_more(UINT64_C(0xcbf29ce484222325), path);
    for (size_t i = 0; i < forms->count; i++) {
        char *ir = front_end_run(request, path, forms->items[i]);
        text_list_add(&irs, ir);
        externals_offer(&into, path, forms->items[i], ir);
        is_deferred |= externals_are_needed(ir);
        hash = hash_more(hash, strstr(ir, "target triple"));
    }
    const char *symbol = text_format("rondo_sycl_images_%016" PRIx64, hash);
    image_set set = {.source = path};
    for (size_t i = 0; i < forms->count; i++) {
        if (is_deferred) {
            externals_defer(&into, path, forms->items[i], irs.items[i], symbol);
        } else if (strstr(irs.items[i], "_kernel ")) {
            images_add_form(&set, forms->items[i], irs.items[i]);
        }
    }
    if (!is_deferred) {
        embed_images(&into, &set, symbol, false);
    }
    embed_reference(&into, symbol, is_deferred);
    return embed_end(&into, true);
}

static void add_own_options(command_line *line, const sycl_request *request)
{
    line_add(line, "--start-no-unused-arguments");
    add_sycl_headers(line);
    line_add_all(line, LIST(request->forms.count > 0 ? NULL : "-URONDO_SYCL_IMAGES"));
    line_add_all(line, LIST("-Xclang", "-fsycl-is-host", "--end-no-unused-arguments"));
}

static void add_input(command_line *line, const char *path, const char *language)
{
    const bool has_language = strcmp(language, "none") != 0;
    line_add_all(line, has_language ? LIST("-x", language, path) : LIST(path));
    line_add_all(line, LIST(has_language ? "--start-no-unused-arguments" : NULL, "-x", "none",
                            "--end-no-unused-arguments"));
}

/* Standard input can be read only once. */
static const char *readable_path(const sycl_input *input)
{
    return strcmp(input->path, "-") == 0 ? scratch_write(".cpp", scratch_read("/dev/stdin"))
                                         : input->path;
}

/* `more` may be NULL. */
static void compile(const sycl_request *request, const sycl_input *input, const char *output,
                    const char *const *more)
{
    command_line line = toolchain_clang();
    line_extend(&line, &request->options);
    add_own_options(&line, request);
    const char *path = input->is_source ? readable_path(input) : input->path;
    if (input->is_source && request->forms.count > 0 && includes_sycl(request, path)) {
        line_add_all(&line, LIST("-Xclang", "-mlink-builtin-bitcode", "-Xclang",
                                 device_code_of(request, path)));
    }
    line_add_all(&line, more ? more : LIST(NULL));
    add_input(&line, path, input->language);
    line_add_all(&line, LIST(output ? "-o" : NULL, output));
    run_or_exit(&line, NULL);
}

/* Compiles a source on a line that also links, and gives the object. A dependency file gets the
 * names that it would have without the step between. */
static char *compile_for_link(const sycl_request *request, const sycl_input *input)
{
    const char *linked = request->output ? request->output : "a.out";
    command_line more = {0};
    line_add_all(&more, LIST("-c", "-Qunused-arguments"));
    if (request->wants_depfile && !request->names_depfile) {
        const char *suffix = strrchr(last_name(linked), '.');
        line_add_all(&more, LIST("-MF", text_format("%.*s.d",
                                                    (int)(suffix ? (size_t)(suffix - linked)
                                                                 : strlen(linked)),
                                                    linked)));
    }
    if (request->wants_depfile && !request->names_depfile_target) {
        line_add_all(&more, LIST("-MQ", linked));
    }
    line_add(&more, NULL);
    char *object = scratch_path(".o");
    compile(request, input, object, more.words);
    return object;
}

/* The user's line, in its own order. With `links`, its sources become objects first. */
static command_line whole_line(const sycl_request *request, bool links)
{
    command_line line = toolchain_clang();
    size_t next = 0;
    for (size_t i = 0; i <= request->input_count; i++) {
        const sycl_input *input = i < request->input_count ? &request->inputs[i] : NULL;
        for (; next < (input ? input->place : request->options.count); next++) {
            line_add(&line, request->options.words[next]);
        }
        if (input && links && input->is_source) {
            line_add(&line, compile_for_link(request, input));
        } else if (input) {
            add_input(&line, input->path, input->language);
        }
    }
    add_own_options(&line, request);
    line_add_all(&line, LIST(request->output ? "-o" : NULL, request->output));
    return line;
}

static void link_all(const sycl_request *request)
{
    const char *directory = installed_path(TOOL_LIB_DIR);
    const char *linked = request->output ? request->output : "a.out";
    command_line line = whole_line(request, true);
    line_add_all(&line, LIST("-Qunused-arguments", "-pthread", "-L", directory, "-lrondo-sycl",
                             "-Wl,--push-state,--as-needed", "-lrondo", "-Wl,--pop-state",
                             "-Xlinker", "-rpath", "-Xlinker", directory));
    run_or_exit(&line, NULL);
    if (!externals_are_deferred_in(linked)) {
        return;
    }
    /* Until the last link, the file lacks images, and must not pass for being up to date. */
    char *first = scratch_path(".linked");
    char *inputs = scratch_path(".txt");
    unlink(linked);
    command_line traced = {0};
    line_extend(&traced, &line);
    line_add_all(&traced, LIST("-Wl,--trace", "-o", first));
    if (run_line(&traced, inputs, "/dev/null") != 0) {
        fail("the linker failed when it was asked to list its inputs with --trace");
    }
    line_add(&line, externals_link(first, scratch_read(inputs)));
    run_or_exit(&line, NULL);
}

int command_sycl(arguments *given)
{
    if (getenv(ENV_NESTED)) {
        fail("the compiler that rondo runs is rondo itself; set RONDO_SYCL_CXX to clang++-22");
    }
    setenv(ENV_NESTED, "1", 1);

    const sycl_request request = request_parse(given->operands);
    const bool has_one_output = !request.output || request.input_count == 1;
    if (request.makes_code && request.product == PRODUCT_OBJECT && has_one_output) {
        for (size_t i = 0; i < request.input_count; i++) {
            compile(&request, &request.inputs[i], request.output, NULL);
        }
    } else if (request.makes_code && request.product >= PRODUCT_LIBRARY) {
        link_all(&request);
    } else {
        const command_line line = whole_line(&request, false);
        run_or_exit(&line, NULL);
    }
    return EXIT_CLEAN;
}
