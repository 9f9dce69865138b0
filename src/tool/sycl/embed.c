#include "tool/sycl/embed.h"

#include "tool/sycl/front_end.h"
#include "tool/sycl/scratch.h"
#include "tool/sycl/toolchain.h"

#include <stdlib.h>

#define HIDDEN_SET "extern \"C\" __attribute__((visibility(\"hidden\"))) image_set"

embedding embed_begin(void)
{
    char *path = scratch_path(".cpp");
    FILE *file = scratch_open(path);
    fputs("#include <sycl/device/images.hpp>\nusing namespace sycl::detail;\n", file);
    return (embedding){path, file, 0};
}

static void write_string(FILE *file, const char *text)
{
    fputc('"', file);
    for (; *text; text++) {
        fprintf(file, "\\%03o", (unsigned char)*text);
    }
    fputc('"', file);
}

/* Defines an array with the bytes of a temporary file and a zero, and gives its number. */
static unsigned write_array(embedding *into, const char *attributes, const char *path)
{
    fprintf(into->file,
            "__attribute__((%s)) static const unsigned char array_%u[] = {\n#embed \"%s\" "
            "suffix(,)\n0};\n",
            attributes, into->count, last_name(path));
    return into->count++;
}

static int compare_entries(const void *left, const void *right)
{
    return strcmp(((const image_entry *)left)->stable_name,
                  ((const image_entry *)right)->stable_name);
}

/* Both tables end in an empty element, since C++ has no empty arrays. */
void embed_images(embedding *into, image_set *set, const char *symbol, bool is_shared)
{
    FILE *file = into->file;
    const unsigned first = into->count;
    for (size_t i = 0; i < set->image_count; i++) {
        write_array(into, "aligned(16)", set->images[i].path);
    }
    fprintf(file, "static const rondo__image %s_images[] = {\n", symbol);
    for (size_t i = 0; i < set->image_count; i++) {
        fprintf(file, "{%s, sizeof array_%zu - 1, array_%zu},\n", set->images[i].format, first + i,
                first + i);
    }
    fprintf(file, "{}};\nstatic const image_entry %s_entries[] = {\n", symbol);
    if (set->entry_count > 1) {
        qsort(set->entries, set->entry_count, sizeof *set->entries, compare_entries);
    }
    for (size_t i = 0; i < set->entry_count; i++) {
        const image_entry *each = &set->entries[i];
        fputc('{', file);
        write_string(file, each->stable_name);
        fprintf(file, ", \"%s\", %s, %d, %d},\n", each->name,
                each->has_twin ? text_format("\"%s" TWIN_SUFFIX "\"", each->name) : "nullptr",
                each->prints, each->uses_lanes);
    }
    fprintf(file, "{}};\n%s %s = {{sizeof(rondo__unit), ",
            is_shared ? HIDDEN_SET : "static image_set", symbol);
    write_string(file, last_name(set->source));
    fprintf(file, ", %s_images, %zu}, %s_entries, %zu};\n", symbol, set->image_count, symbol,
            set->entry_count);
}

void embed_reference(embedding *into, const char *symbol, bool is_deferred)
{
    if (is_deferred) {
        fprintf(into->file, HIDDEN_SET " %s __attribute__((weak));\n", symbol);
    }
    fprintf(into->file, "image_set *const rondo_sycl_images = &%s;\n", symbol);
}

void embed_device_code(embedding *into, const char *text)
{
    write_array(into, "used, retain, section(\"" DEVICE_CODE_SECTION "\")",
                scratch_write(".txt", text));
}

char *embed_end(embedding *into, bool as_bitcode)
{
    scratch_close(into->file, into->path);
    char *output = scratch_path(as_bitcode ? ".bc" : ".o");
    command_line line = toolchain_clang();
    add_sycl_headers(&line);
    /* The temporary file's name must not reach the object, which is the same in every build. */
    line_add_all(&line, LIST("-w", "-fPIC", "-Xclang", "-main-file-name", "-Xclang", "images", "-c",
                             into->path, "-o", output, as_bitcode ? "-emit-llvm" : NULL));
    run_or_exit(&line, "embedding the images");
    return output;
}
