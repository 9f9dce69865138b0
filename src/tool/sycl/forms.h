/* The forms that a SYCL program's kernels are built in, by Rondo's names and by DPC++'s. */
#ifndef RONDO_TOOL_SYCL_FORMS_H
#define RONDO_TOOL_SYCL_FORMS_H

#include "tool/support/support.h"

/* In the order in which the runtime should try their images. */
typedef enum form_kind { FORM_CUBIN, FORM_PTX, FORM_AMD, FORM_SPIRV } form_kind;

form_kind form_kind_of(const char *form);

/* Each adds the forms of a list, and fails on a name that it does not know. */
void forms_add(text_list *forms, const char *list);
void forms_add_targets(text_list *forms, const char *list); /* of -fsycl-targets */

/* Adds the architectures that options such as --offload-arch=gfx90a name, and ignores the others.
 */
void forms_add_architectures(text_list *forms, const char *options);

/* Chooses the default if there are none, and sorts them. The result is empty if only the host was
 * asked for. */
text_list forms_settle(const text_list *forms);

#endif
