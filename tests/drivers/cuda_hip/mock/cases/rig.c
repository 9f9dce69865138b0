#include "rig.h"

#include <dlfcn.h>
#include <string.h>

mock_state *mock;
static void *library;

static bool is_hip(void)
{
    return strncmp(rondo_device_id(device), "hip", 3) == 0;
}

void start(const char *settings)
{
    static char variables[256]; /* the environment keeps pointers into it */
    strncpy(variables, settings, sizeof variables - 1);
    char *rest = variables;
    for (char *variable; (variable = strtok_r(rest, " ", &rest));) {
        assert_int_equal(putenv(variable), 0);
    }
    select_device();
    library = dlopen(is_hip() ? "libamdhip64.so.7" : "libcuda.so.1", RTLD_NOW | RTLD_NOLOAD);
    assert_non_null(library);
    mock = vendor_symbol("mock");
}

void *vendor_symbol(const char *name)
{
    void *symbol = dlsym(library, name);
    assert_non_null(symbol);
    return symbol;
}

rondo_device *second_device(void)
{
    rondo_device *second;
    assert_ok(rondo_device_select(is_hip() ? "hip:1" : "cuda:1", &second));
    return second;
}

void fail_next(const char *call, int error)
{
    mock->failure = error;
    mock->failing_call = call;
}

rondo_status try_kernel(rondo_queue *queue, rondo_event **out_event)
{
    return rondo_launch(queue, &add_to_each, RONDO_RANGE(1), RONDO_ARGS(add_to_each, 1, NULL), NULL,
                        out_event);
}

rondo_exec *new_pair(rondo_event **out_node)
{
    rondo_graph *graph = new_graph();
    rondo_queue *chain = new_chain(graph);
    assert_ok(try_kernel(chain, NULL));
    assert_ok(try_kernel(chain, out_node));
    return finalize(graph);
}

void assert_runs_kernels(rondo_queue *queue)
{
    const int launches = mock->launches;
    assert_ok(try_kernel(queue, NULL));
    assert_ok(rondo_queue_wait(queue));
    assert_int_equal(mock->launches, launches + 1);
}
