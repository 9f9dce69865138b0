#include "tool/sycl/request.h"

#include "tool/sycl/forms.h"
#include "tool/sycl/scratch.h"
#include "tool/sycl/toolchain.h"

#include <errno.h>
#include <stdlib.h>

enum { MAX_RESPONSE_DEPTH = 16 };

/* Takes the next word of a response file, with the quotes and backslashes of gcc's. */
static char *take_word(char **rest)
{
    char *from = *rest + strspn(*rest, SPACES);
    char *const word = from;
    char *to = word;
    if (!*from) {
        return NULL;
    }
    for (char quote = 0; *from && (quote || !strchr(SPACES, *from)); from++) {
        if (*from == '\\' && from[1]) {
            *to++ = *++from;
        } else if (quote ? *from == quote : *from == '"' || *from == '\'') {
            quote = (char)(quote ? 0 : *from);
        } else {
            *to++ = *from;
        }
    }
    *rest = *from ? from + 1 : from;
    *to = '\0';
    return word;
}

/* NOLINTNEXTLINE(misc-no-recursion): the depth is bounded. */
static void expand(command_line *all, const char *word, int depth)
{
    size_t size = 0;
    char *text = *word == '@' ? file_read(word + 1, SIZE_MAX, &size) : NULL;
    if (!text) {
        line_add(all, word);
        return;
    }
    if (depth == MAX_RESPONSE_DEPTH) {
        fail("%s: response files are nested more than %d deep", word, MAX_RESPONSE_DEPTH);
    }
    for (const char *each; (each = take_word(&text));) {
        expand(all, each, depth + 1);
    }
}

/* The value of --name=VALUE or --name VALUE. */
static const char *value_of(char *const *word)
{
    const char *equals = strchr(*word, '=');
    if (option_span(word) == 1 && !equals) {
        fail("%s needs a value", *word);
    }
    return option_span(word) == 2 ? word[1] : equals + 1;
}

/* Returns whether the option is one that clang must not get. */
static bool take_sycl_option(char *const *word, text_list *forms)
{
    if (matches_any(*word, LIST("--forms", "--forms=*"))) {
        forms_add(forms, value_of(word));
    } else if (text_starts_with(*word, "-fsycl-targets=")) {
        forms_add_targets(forms, value_of(word));
    } else if (text_starts_with(*word, "-Xsycl-target-backend")) {
        forms_add_architectures(forms, value_of(word));
    } else if (matches_any(*word, LIST("--offload-arch=*", "--cuda-gpu-arch=*"))) {
        forms_add_architectures(forms, *word);
    } else if (matches_any(*word, LIST("-save-temps*", "--save-temps*"))) {
        scratch_keep();
    } else if (matches_any(*word, LIST("--cuda-path", "--cuda-path=*"))) {
        toolchain_cuda_path = value_of(word);
    } else if (matches_any(*word, LIST("--rocm-path", "--rocm-path=*"))) {
        toolchain_rocm_path = value_of(word);
    } else if (matches_any(*word, LIST("-fsycl-device-only", "-fsycl-link*",
                                       "-fsycl-host-compiler*", "-fintelfpga"))) {
        fail("rondo sycl does not support %s", *word);
    } else {
        /* The rest of DPC++'s tune what Rondo does in one way only. */
        return matches_any(*word, LIST("-fsycl*", "-fno-sycl*", "-sycl-std=*", "-Xsycl-*", "-Xs",
                                       "--in-place-of"));
    }
    return true;
}

/* Options that concern only the host's code, its files or its linking. */
static bool is_for_host(const char *option)
{
    return matches_any(option,
                       LIST("-[cSv]", "-[MOlLzuT]*", "-g", "-g[0-9dglmsz]*", "-Wl,*", "-Xlinker",
                            "-shared*", "-static*", "-rdynamic", "-pie", "-no-pie", "-pg",
                            "-f[Pp][Ii][CcEe]", "-flto*", "-fuse-ld=*", "-fsanitize*", "-fprofile*",
                            "-fcoverage*", "--coverage", "-ftest-coverage", "-fstack-*",
                            "-fcf-protection*", "-finstrument*", "-fopenmp*", "-ftime-trace*",
                            "-fvisibility*", "-include-pch", "-Wp,-M*"));
}

/* CMake passes a precompiled header, which only the host can read, as two pairs of words. */
static bool is_precompiled_header(char *const *word)
{
    return strcmp(*word, "-Xclang") == 0 && option_span(word) == 2 &&
           matches_any(word[1], LIST("-include-pch", "*.pch"));
}

static bool is_for_macros(char *const *word)
{
    const bool is_wrapped = strcmp(*word, "-Xclang") == 0 && option_span(word) == 2;
    return matches_any(word[is_wrapped],
                       LIST("-D*", "-Wp,*", "-include*", "-imacros*", "*/cmake_pch.hxx"));
}

static void add_option(sycl_request *request, char *const *word)
{
    request->makes_code &= !matches_any(*word, LIST("-[EM]", "-MM", "-fsyntax-only", "-###"));
    request->wants_depfile |= matches_any(*word, LIST("-MD", "-MMD"));
    request->names_depfile |= text_starts_with(*word, "-MF");
    request->names_depfile_target |= matches_any(*word, LIST("-M[TQ]*"));
    for (size_t i = 0; i < option_span(word); i++) {
        /* Intel's compiler has its own spelling of this one. */
        const char *own =
            text_starts_with(word[i], "-fp-model=") ? text_format("-f%s", word[i] + 1) : word[i];
        line_add(&request->options, own);
        if (!is_for_host(*word) && !is_precompiled_header(word)) {
            line_add(is_for_macros(word) ? &request->macro_options : &request->device_options, own);
        }
    }
}

static void add_input(sycl_request *request, const char *path, const char *language)
{
    const bool has_suffix =
        matches_any(path, LIST("*.cpp", "*.cc", "*.cxx", "*.c++", "*.cp", "*.C", "*.CPP", "*.c"));
    const bool is_cxx = strcmp(language, "none") == 0 ? has_suffix : strcmp(language, "c++") == 0;
    APPEND(request->inputs, request->input_count,
           (sycl_input){path, language, is_cxx, request->options.count});
}

sycl_request request_parse(char **words)
{
    command_line all = {0};
    for (; *words; words++) {
        expand(&all, *words, 0);
    }
    line_add(&all, NULL);

    char *const *const first = (char *const *)all.words;
    sycl_request request = {.product = product_of(first), .makes_code = true};
    text_list forms = {0};
    const char *language = "none";
    for (char *const *word = first; *word; word += option_span(word)) {
        const char *value = option_span(word) == 2 ? word[1] : *word + strnlen(*word, 2);
        if (**word != '-' || strcmp(*word, "-") == 0) {
            add_input(&request, *word, language);
        } else if (matches_any(*word, LIST("-x?*")) || (strcmp(*word, "-x") == 0 && *value)) {
            language = value;
        } else if (text_starts_with(*word, "-o") && *value) {
            request.output = value;
        } else if (!take_sycl_option(word, &forms)) {
            add_option(&request, word);
        }
    }
    request.forms = forms_settle(&forms);
    return request;
}
