/* The devices, their errors, and the capture mode. */
#include "library.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

_Thread_local int current_device, last_error;
static _Thread_local int thread_capture_mode;

static int capture_mode(void)
{
    return thread_capture_mode;
}

mock_state mock = {.capture_mode = capture_mode};

int setting(const char *name, int otherwise)
{
    const char *text = getenv(name);
    return text ? (int)strtol(text, NULL, 10) : otherwise;
}

int vendor_version(void)
{
    return setting("MOCK_GPU_VERSION", MOCK_IS_CUDA ? 13000 : MOCK_MAJOR * 10000000);
}

void crash(const char *reason)
{
    fprintf(stderr, "mock GPU: %s\n", reason);
    abort();
}

int answer(int error)
{
    if (vendor_version() < HIP_7 || (error && error != RONDO__GPU_NOT_READY)) {
        last_error = error;
    }
    return error;
}

int begin_call(const char *function, bool is_unsafe)
{
    if (mock.fault && (current_device == 0 || !MOCK_IS_CUDA)) {
        return mock.fault; /* HIP 7 has one flag for the whole process */
    }
    if (is_unsafe && mock.is_capturing && thread_capture_mode != RONDO__GPU_CAPTURE_RELAXED) {
        mock.capture_violations++;
        return RONDO__GPU_REFUSED_IN_CAPTURE;
    }
    const char *failing = mock.failing_call;
    const bool fails = failing && strcmp(function + strlen("mock_"), failing) == 0 &&
                       atomic_exchange(&mock.failing_call, NULL);
    return fails ? mock.failure : 0;
}

int mock_exchange_capture_mode(int *mode)
{
    BEGIN_CALL();
    const int before = thread_capture_mode;
    thread_capture_mode = *mode;
    *mode = before;
    return answer(0);
}

int mock_init(unsigned flags)
{
    mock.is_initialised = true;
    return answer(0);
}

int mock_device_count(int *count)
{
    *count = setting("MOCK_GPU_COUNT", 1);
    return answer(*count <= MAX_DEVICES ? 0 : INVALID_VALUE);
}

int mock_device_name(char *name, int bytes, int device)
{
    snprintf(name, (size_t)bytes, "mock GPU %d", device);
    return answer(0);
}

int mock_device_attribute(int *value, int attribute, int device)
{
#define NUMBER(name, cuda, cuda_name, hip, hip_name) name = MOCK_IS_CUDA ? (cuda) : (hip),
    enum { RONDO__GPU_ATTRIBUTES(NUMBER) CUDA_MAJOR = 75, CUDA_MINOR = 76 };
    switch (attribute) {
    case GROUPS_X:
        *value = 0x7fffffff;
        break;
    case GROUPS_X + 1:
    case GROUPS_X + 2:
        *value = 0xffff;
        break;
    case CONCURRENT_MANAGED:
        *value = setting("MOCK_GPU_CONCURRENT", 1);
        break;
    case CUDA_MAJOR:
        *value = setting("MOCK_GPU_ARCHITECTURE", 90) / 10;
        break;
    case CUDA_MINOR:
        *value = setting("MOCK_GPU_ARCHITECTURE", 90) % 10;
        break;
    case WARP_ITEMS:
        *value = 32;
        break;
    default:
        *value = 1024;
    }
    return answer(0);
}

/* Every kernel exists, but one whose name starts with "plain" is not of the dialect. */
int mock_module_function(void **function, void *module, const char *name)
{
    BEGIN_CALL();
    *function = module;
    return answer(strncmp(name, "plain", 5) == 0 && strstr(name, "__rondo") ? RONDO__GPU_NOT_FOUND
                                                                            : 0);
}

int mock_function_attribute(int *value, int attribute, void *function)
{
    BEGIN_CALL();
    enum { CUDA_ARCHITECTURE = 5 };
    *value = attribute == RONDO__GPU_FUNCTION_ITEMS ? 1024
             : attribute == CUDA_ARCHITECTURE       ? setting("MOCK_GPU_ARCHITECTURE", 90)
                                                    : 0;
    return answer(0);
}

int mock_module_unload(void *module)
{
    BEGIN_UNSAFE_CALL();
    return answer(0);
}
