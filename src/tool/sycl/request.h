/* What the arguments of `rondo sycl` ask for. */
#ifndef RONDO_TOOL_SYCL_REQUEST_H
#define RONDO_TOOL_SYCL_REQUEST_H

#include "tool/support/compiler_words.h"
#include "tool/support/support.h"

typedef struct sycl_input {
    const char *path;
    const char *language; /* of the last -x before it, or "none" */
    bool is_source;       /* of C++ */
    size_t place;         /* among the options: how many of their words came before it */
} sycl_input;

typedef struct sycl_request {
    product product;
    bool makes_code; /* rather than preprocessed text, a list of headers or nothing */
    bool wants_depfile, names_depfile, names_depfile_target;
    const char *output; /* or NULL */
    text_list forms;

    command_line options;        /* for the host's compiler, without inputs, -x and -o */
    command_line device_options; /* those of them that say how to read the source, */
    command_line macro_options;  /* except for these, which add text or macros to it */
    sycl_input *inputs;
    size_t input_count;
} sycl_request;

sycl_request request_parse(char **words);

#endif
