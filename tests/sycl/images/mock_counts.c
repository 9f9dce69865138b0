/* For chain.cpp, since the mock's header is C. */
#include "../../drivers/cuda_hip/mock/mock.h"

#include <dlfcn.h>
#include <stdio.h>

void print_mock_counts(const char *library);

void print_mock_counts(const char *library)
{
    const mock_state *state = dlsym(dlopen(library, RTLD_NOW | RTLD_NOLOAD), "mock");
    printf("%d graphs, %d early launches%s\n", state->graph_launches, state->early_launches,
           state->loaded_waiting_ptx ? ", PTX that waits" : "");
}
