/* How a kernel finds its GPU forms, which `rondo kernels` compiles into the program. Nothing here
 * is for direct use, but built programs hold these structs, so fields are only ever appended. */
#ifndef RONDO_KERNEL_FORMS_H
#define RONDO_KERNEL_FORMS_H

#include <rondo/launch.h>

typedef enum rondo__format {
    RONDO__SOURCE,
    RONDO__PTX,
    RONDO__CUBIN, /* or a fat binary */
    RONDO__AMD_OBJECT,
    RONDO__SPIRV,
    RONDO__SPIRV_WITHOUT_DOUBLE, /* only those of the kernels that do not use `double` */
} rondo__format;

typedef struct rondo__image {
    rondo__format format;
    size_t bytes; /* a zero byte follows them */
    const unsigned char *data;
} rondo__image;

/* One header of kernels, or one source file of a SYCL program. */
typedef struct rondo__unit {
    size_t size; /* of this struct */
    const char *name;
    const rondo__image *images; /* best first */
    size_t image_count;
    struct rondo__loaded_unit *loaded; /* the library's */

    /* For compiling the source: a back end, a colon and its options in each. NULL ends the list. */
    const char *const *options;
} rondo__unit;

typedef struct rondo__forms {
    const rondo_kernel *kernel; /* tells the kernel from a namesake */
    rondo__unit *unit;
    struct rondo__function *loaded; /* the library's */
    const char *entry;              /* the kernel's name in the images; NULL if it has no other */
} rondo__forms;

#ifdef __cplusplus
#define RONDO__EXTERN extern "C"
#else
#define RONDO__EXTERN extern
#endif

/* Each copy of a kernel refers weakly to its forms, and the generated file defines them. */
#ifdef RONDO__UNIT
#define RONDO__HOST_FORM(run) NULL
#define RONDO__DECLARE_FORMS(name)                                                                 \
    RONDO__EXTERN __attribute__((visibility("hidden"))) rondo__forms RONDO__NAMED(forms, name)
#define RONDO__DEFINE_FORMS(name)                                                                  \
    rondo__forms RONDO__NAMED(forms, name) = {&(name), &RONDO__UNIT, NULL, NULL};
#else
#define RONDO__HOST_FORM(run) run
#define RONDO__DECLARE_FORMS(name)                                                                 \
    RONDO__EXTERN __attribute__((weak, visibility("hidden"))) rondo__forms RONDO__NAMED(forms, name)
#define RONDO__DEFINE_FORMS(name)
#endif

#endif
