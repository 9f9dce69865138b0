#include "tool/sycl/forms.h"

#include "tool/support/compiler_words.h"
#include "tool/sycl/toolchain.h"

#include <ctype.h>
#include <stdlib.h>

/* These two stand in the list only until it is settled. */
#define ONLY_HOST "host"
#define ANY_AMD "amd"

enum { LEAST_SM = 70 }; /* the first with PTX's memory model */

form_kind form_kind_of(const char *form)
{
    return text_starts_with(form, "sm_")   ? FORM_CUBIN
           : text_starts_with(form, "gfx") ? FORM_AMD
           : strcmp(form, "ptx") == 0      ? FORM_PTX
                                           : FORM_SPIRV;
}

static void add_once(text_list *forms, const char *form)
{
    if (!text_list_has(forms, form)) {
        text_list_add(forms, text_format("%s", form));
    }
}

static void each_word(text_list *forms, const char *list, void (*add)(text_list *, const char *))
{
    char *copy = text_format("%s", list);
    for (char *each = copy; *each; each++) {
        *each = (char)tolower((unsigned char)*each);
    }
    for (char *rest = copy, *word; (word = strtok_r(rest, ",;" SPACES, &rest));) {
        add(forms, word);
    }
    free(copy);
}

static void add_form(text_list *forms, const char *form)
{
    if (!matches_any(form, LIST("ptx", "spirv", ONLY_HOST, "sm_[1-9]*", "gfx[1-9]*")) ||
        form[strspn(form, "abcdefghijklmnopqrstuvwxyz0123456789_")]) {
        fail("no form is named \"%s\"; there are ptx, spirv, sm_NN and gfxNNN, and host for none",
             form);
    }
    if (form_kind_of(form) == FORM_CUBIN && strtol(form + strlen("sm_"), NULL, 10) < LEAST_SM) {
        fail("the form %s is too old; SYCL kernels need sm_%d or later", form, LEAST_SM);
    }
    add_once(forms, form);
}

static void add_target(text_list *forms, const char *target)
{
    if (matches_any(target, LIST("nvidia_gpu_sm_*", "amd_gpu_gfx*"))) {
        add_form(forms, strstr(target, "_gpu_") + strlen("_gpu_"));
    } else if (text_starts_with(target, "nvptx64")) {
        add_once(forms, "ptx");
    } else if (text_starts_with(target, "amdgcn")) {
        add_once(forms, ANY_AMD);
    } else if (matches_any(target,
                           LIST("spir64", "spir64-*", "spirv64*", "spir64_gen*", "intel_gpu_*"))) {
        add_once(forms, "spirv");
    } else if (matches_any(target, LIST("native_cpu", "spir64_x86_64*"))) {
        add_once(forms, ONLY_HOST);
    } else {
        fail("-fsycl-targets: Rondo has no form for \"%s\"; it takes nvptx64-nvidia-cuda, "
             "nvidia_gpu_sm_NN, amdgcn-amd-amdhsa, amd_gpu_gfxNNN, spir64, spir64_gen, "
             "intel_gpu_NAME, "
             "spir64_x86_64 and native_cpu",
             target);
    }
}

static void add_architecture(text_list *forms, const char *option)
{
    const bool is_option = matches_any(option, LIST("--offload-arch=*", "--cuda-gpu-arch=*"));
    const char *name = is_option ? strchr(option, '=') + 1 : option;
    if (is_option || matches_any(name, LIST("sm_*", "gfx*"))) {
        add_form(forms, name);
    }
}

void forms_add(text_list *forms, const char *list)
{
    each_word(forms, list, add_form);
}

void forms_add_targets(text_list *forms, const char *list)
{
    each_word(forms, list, add_target);
}

void forms_add_architectures(text_list *forms, const char *options)
{
    each_word(forms, options, add_architecture);
}

/* Of two cubins, the newer comes first. */
static int compare(const void *left, const void *right)
{
    const char *a = *(char *const *)left;
    const char *b = *(char *const *)right;
    const int by_kind = (int)form_kind_of(a) - (int)form_kind_of(b);
    return by_kind ? by_kind : strverscmp(b, a);
}

text_list forms_settle(const text_list *forms)
{
    text_list settled = {0};
    bool has_amd = false;
    for (size_t i = 0; i < forms->count; i++) {
        if (!matches_any(forms->items[i], LIST(ONLY_HOST, ANY_AMD))) {
            add_once(&settled, forms->items[i]);
            has_amd |= form_kind_of(forms->items[i]) == FORM_AMD;
        }
    }
    if (text_list_has(forms, ANY_AMD) && !has_amd) {
        fail("the target amdgcn-amd-amdhsa needs an architecture, as in "
             "-Xsycl-target-backend --offload-arch=gfx90a");
    }
    if (forms->count == 0) {
        add_once(&settled, toolchain_libdevice() ? "ptx" : "spirv");
    }
    if (settled.count > 1) {
        qsort(settled.items, settled.count, sizeof *settled.items, compare);
    }
    return settled;
}
