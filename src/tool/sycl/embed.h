/* Writes the C++ that puts images and device code into an object. */
#ifndef RONDO_TOOL_SYCL_EMBED_H
#define RONDO_TOOL_SYCL_EMBED_H

#include "tool/sycl/images.h"

#include <stdio.h>

/* The section of a program or library that holds the device code which links need. */
#define DEVICE_CODE_SECTION "rondo_sycl_code"

typedef struct embedding {
    char *path;
    FILE *file;
    unsigned count; /* of the arrays so far */
} embedding;

embedding embed_begin(void);

/* Defines the set as a variable named `symbol`, which is static unless it `is_shared`. */
void embed_images(embedding *into, image_set *set, const char *symbol, bool is_shared);

/* Makes `symbol` the file's own set. If it `is_deferred`, the link may define it later. */
void embed_reference(embedding *into, const char *symbol, bool is_deferred);

/* Adds a string to DEVICE_CODE_SECTION. */
void embed_device_code(embedding *into, const char *text);

/* Compiles all of it to bitcode or to an object, and gives that file's path. */
char *embed_end(embedding *into, bool as_bitcode);

#endif
