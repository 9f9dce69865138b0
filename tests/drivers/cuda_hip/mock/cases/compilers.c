/* Which library is opened, and what the run-time compiler is told. */
#include "rig.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

static void assert_compiles(const char *options, const char *wanted_log)
{
    char *log;
    rondo_module *module;
    assert_ok(rondo_module_compile(device, "", options, &log, &module));
    assert_string_equal(log, wanted_log);
    free(log);
    rondo_module_unload(module);
}

CASE(hip_tells_its_compiler_the_whole_architecture, FRESH_PROCESS)
{
    start("MOCK_GPU_VERSION=60300000");
    assert_compiles(NULL, "mock code 6 for " MOCK_AMD_TARGET);
    assert_compiles("-O1 --offload-arch=gfx90a", "mock code 6 for gfx90a");
}

CASE(hip_uses_the_runtime_that_the_program_has_loaded, FRESH_PROCESS)
{
    void *older = dlopen("libamdhip64.so.6", RTLD_NOW);
    assert_non_null(older);
    select_device();
    assert_true(((mock_state *)dlsym(older, "mock"))->is_initialised);
    assert_null(dlopen("libamdhip64.so.7", RTLD_NOW | RTLD_NOLOAD));
    assert_compiles(NULL, "mock code 6 for " MOCK_AMD_TARGET);
}

CASE(cuda_prefers_the_newest_compiler, FRESH_PROCESS)
{
    start("MOCK_GPU_ARCHITECTURE=75");
    assert_compiles(NULL, "mock code 13 for 75");
}

CASE(cuda_takes_an_older_compiler_for_an_older_gpu, FRESH_PROCESS)
{
    start("MOCK_GPU_ARCHITECTURE=70");
    assert_compiles(NULL, "mock code 12 for 70");
}

CASE(cuda_takes_an_older_compiler_for_an_older_driver, FRESH_PROCESS)
{
    start("MOCK_GPU_VERSION=12080");
    assert_compiles(NULL, "mock code 12 for 90");
}

static void *compile_twice(void *unused)
{
    rondo_module *module;
    assert_ok(rondo_module_compile(device, "", NULL, NULL, &module));
    rondo_module_unload(module);
    assert_int_equal(rondo_module_compile(device, "",
                                          "--gpu-architecture=sm_1 --offload-arch=a "
                                          "--gpu-architecture=sm_2 --offload-arch=b",
                                          NULL, &module),
                     RONDO_ERR_INVALID);
    assert_non_null(strstr(rondo_last_error(), "does not build"));
    return unused;
}

CASE(any_thread_with_a_small_stack_can_compile, FRESH_PROCESS)
{
    start("");
    pthread_attr_t attributes;
    pthread_t thread;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, 128 << 10);
    assert_int_equal(pthread_create(&thread, &attributes, compile_twice, NULL), 0);
    pthread_join(thread, NULL);
}
