/* Rondo declares the vendors' calls, structs and constants itself. This file compiles only if they
 * agree with the vendor's own headers: CUDA's if CHECK_CUDA is defined, and else HIP's. */
#include "backend/cuda_hip/calls.h"

#include <type_traits>

/* Two types are passed alike. Handles are pointers, and CUDA's addresses 64-bit integers. */
template <typename Ours, typename Theirs> constexpr bool alike()
{
    using Target = std::remove_cv_t<std::remove_pointer_t<Ours>>;
    if constexpr (std::is_pointer_v<Ours> && !std::is_void_v<Target>) {
        return std::is_pointer_v<Theirs> && sizeof(Target) == sizeof(std::remove_pointer_t<Theirs>);
    }
    return sizeof(Ours) == sizeof(Theirs) &&
           std::is_floating_point_v<Ours> == std::is_floating_point_v<Theirs>;
}

/* Of an overloaded name, this takes the one function that is no template. */
template <typename Signature> struct ours;
template <typename... Ours> struct ours<int(Ours...)> {
    template <typename Result, typename... Theirs> static constexpr bool is(Result (*)(Theirs...))
    {
        return sizeof(Result) == sizeof(int) && (alike<Ours, Theirs>() && ...);
    }
};

/* NOLINTBEGIN(bugprone-macro-parentheses): these are parts of a declarator. */
#define CHECK_CALL(symbol, parameters) static_assert(ours<int parameters>::is(symbol), #symbol);
/* NOLINTEND(bugprone-macro-parentheses) */
#define CHECK_VALUE(value, name) static_assert((value) == static_cast<long>(name), #name);
#define CHECK_FIELD(own, field, vendor, name)                                                      \
    static_assert(offsetof(own, field) == offsetof(vendor, name), #name);
#define OWN_CALL(field, symbol, optional, parameters) CHECK_CALL(symbol, parameters)
#define OWN_CONSTANT(own, value, name) CHECK_VALUE(value, name)

#ifdef CHECK_CUDA

#include "backend/cuda_hip/cuda_calls.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): it declares each version of a call by its symbol */
#define __CUDA_API_VERSION_INTERNAL
#include <cuda.h>
#include <nvrtc.h>

#define CALL(field, cuda, hip, parameters) CHECK_CALL(cuda, parameters)
#define CONSTANT(own, value, cuda, hip) CHECK_VALUE(value, cuda)
#define ATTRIBUTE(own, cuda, cuda_name, hip, hip_name) CHECK_VALUE(cuda, cuda_name)

RONDO__CUDA_CALLS(OWN_CALL)
RONDO__CUDA_CONSTANTS(OWN_CONSTANT)
CHECK_FIELD(rondo__cuda_conditional_node, handle, CUgraphNodeParams, conditional.handle)
CHECK_FIELD(rondo__cuda_conditional_node, body_count, CUgraphNodeParams, conditional.size)
CHECK_FIELD(rondo__cuda_conditional_node, context, CUgraphNodeParams, conditional.ctx)
CHECK_FIELD(rondo__cuda_box, from.memory_type, CUDA_MEMCPY3D, srcMemoryType)
CHECK_FIELD(rondo__cuda_box, from.pointer, CUDA_MEMCPY3D, srcDevice)
CHECK_FIELD(rondo__cuda_box, from.row_bytes, CUDA_MEMCPY3D, srcPitch)
CHECK_FIELD(rondo__cuda_box, to.slice_rows, CUDA_MEMCPY3D, dstHeight)
CHECK_FIELD(rondo__cuda_box, width_bytes, CUDA_MEMCPY3D, WidthInBytes)
CHECK_FIELD(rondo__cuda_kernel_node, local_bytes, CUDA_KERNEL_NODE_PARAMS_v1, sharedMemBytes)
CHECK_FIELD(rondo__cuda_kernel_node, values, CUDA_KERNEL_NODE_PARAMS_v1, kernelParams)
CHECK_FIELD(rondo__cuda_launch_config, stream, CUlaunchConfig, hStream)
CHECK_FIELD(rondo__cuda_launch_config, attribute_count, CUlaunchConfig, numAttrs)
CHECK_FIELD(rondo__cuda_launch_attribute, value, CUlaunchAttribute, value)

#else

#include "backend/cuda_hip/hip_calls.h"

/* NOLINTNEXTLINE(bugprone-reserved-identifier): it leaves out C++ overloads of the calls */
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>

#define CALL(field, cuda, hip, parameters) CHECK_CALL(hip, parameters)
#define CONSTANT(own, value, cuda, hip) CHECK_VALUE(value, hip)
#define ATTRIBUTE(own, cuda, cuda_name, hip, hip_name) CHECK_VALUE(hip, hip_name)

RONDO__HIP_CALLS(OWN_CALL)
RONDO__HIP_CONSTANTS(OWN_CONSTANT)
CHECK_FIELD(rondo__hip_pointer, on_device, hipPointerAttribute_t, devicePointer)
CHECK_FIELD(rondo__hip_pointer, on_host, hipPointerAttribute_t, hostPointer)
static_assert(sizeof(hipDeviceProp_t) <= RONDO__HIP_PROPERTIES_BYTES);

#endif

RONDO__GPU_CALLS(CALL)
RONDO__GPU_COMPILER_CALLS(CALL)
RONDO__GPU_CONSTANTS(CONSTANT)
RONDO__GPU_ATTRIBUTES(ATTRIBUTE)
