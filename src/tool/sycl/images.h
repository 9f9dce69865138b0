/* The images of one source file's kernels, which sycl/device/images.hpp describes to the program.
 */
#ifndef RONDO_TOOL_SYCL_IMAGES_H
#define RONDO_TOOL_SYCL_IMAGES_H

#include <stdbool.h>
#include <stddef.h>

/* By the first, the runtime knows that a kernel takes its range as the first parameter. The second
 * stands before it in the name of a twin; see rondo_sycl_row_zero_bits in the device's groups.hpp.
 */
#define ENTRY_SUFFIX "__rondo"
#define TWIN_SUFFIX "_aligned"

typedef struct image_entry {
    const char *stable_name;
    const char *name;     /* in the images, less the suffix that the runtime adds */
    const char *readable; /* in messages */
    bool prints, uses_lanes;
    bool has_twin; /* in every form */
} image_entry;

typedef struct image {
    const char *format; /* the name of a rondo__format */
    const char *path;
} image;

typedef struct image_set {
    const char *source;
    image_entry *entries;
    size_t entry_count;
    image *images;
    size_t image_count;
} image_set;

/* Checks and compiles the kernels in the IR, which holds all that they call. */
void images_add_form(image_set *set, const char *form, const char *ir);

#endif
