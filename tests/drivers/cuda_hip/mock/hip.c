/* The calls that only HIP has. */
#include "backend/cuda_hip/hip_calls.h"
#include "library.h"

#include <string.h>

RONDO__HIP_CALLS(DECLARE_OWN)
const char *hipGetErrorString(int error);
int hipStreamGetFlags(void *stream, unsigned *flags);

const char *hipGetErrorString(int error)
{
    return "the mock's error";
}

int mock_version(int *version)
{
    *version = vendor_version();
    return answer(0);
}

int mock_properties(void *properties, int device)
{
    enum { TARGET_OFFSET = 396 };
    memcpy(properties, "gfx mock", sizeof "gfx mock");
    memcpy((char *)properties + TARGET_OFFSET, MOCK_AMD_TARGET, sizeof MOCK_AMD_TARGET);
    return answer(0);
}

int mock_get_device(int *device)
{
    BEGIN_CALL();
    *device = current_device;
    return answer(0);
}

int mock_set_device(int device)
{
    BEGIN_CALL();
    current_device = device;
    return answer(0);
}

int mock_stream_device(void *stream)
{
    return device_of_stream(stream);
}

/* This is no way to check a handle: version 7 dereferences any. */
int hipStreamGetFlags(void *stream, unsigned *flags)
{
    if (vendor_version() < HIP_7 && device_of_stream(stream) < 0) {
        return answer(RONDO__GPU_CONTEXT_GONE);
    }
    stream_of(stream);
    *flags = RONDO__GPU_NON_BLOCKING;
    return answer(0);
}

int mock_enable_peer(int peer, unsigned flags)
{
    BEGIN_UNSAFE_CALL();
    return enable_access_to(peer);
}

/* Only pointers that Rondo did not allocate come here. Version 5 fails for ordinary memory. */
int mock_pointer(rondo__hip_pointer *attributes, const void *pointer)
{
    BEGIN_CALL();
    void *known = is_host_memory(pointer) ? (void *)pointer : NULL;
    *attributes = (rondo__hip_pointer){.on_device = known, .on_host = known};
    return answer(!known && vendor_version() < 60000000 ? INVALID_VALUE : 0);
}

int mock_peek_error(void)
{
    BEGIN_CALL();
    return last_error;
}

int mock_take_error(void)
{
    BEGIN_CALL();
    const int error = last_error;
    last_error = 0;
    return error;
}

int mock_copy(void *to, const void *from, size_t bytes, int kind, void *stream)
{
    BEGIN_CALL();
    return enqueue_rows(to, 0, from, 0, bytes, 1, stream);
}

int mock_copy_rows(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                   size_t width_bytes, size_t rows, int kind, void *stream)
{
    BEGIN_CALL();
    return enqueue_rows(to, to_pitch, from, from_pitch, width_bytes, rows, stream);
}

int mock_load(void **module, const void *image)
{
    BEGIN_UNSAFE_CALL();
    *module = &mock;
    return answer(0);
}
