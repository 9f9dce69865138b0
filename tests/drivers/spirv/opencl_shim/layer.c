/* What the loader asks a layer for, and the shims that only change what a device says it has.
 */
#include "shim.h"

#include <stdlib.h>
#include <string.h>

cl_icd_dispatch driver;

static cl_device_svm_capabilities svm;
static bool is_for_first_device;
static cl_device_info false_name;
static const char *false_text;

cl_int answer(const void *value, size_t bytes, size_t room, void *out_value, size_t *out_bytes)
{
    if (out_bytes) {
        *out_bytes = bytes;
    }
    if (out_value && room >= bytes) {
        memcpy(out_value, value, bytes);
    }
    return out_value && room < bytes ? CL_INVALID_VALUE : CL_SUCCESS;
}

static cl_int get_device_info(cl_device_id device, cl_device_info name, size_t room, void *value,
                              size_t *bytes)
{
    static cl_device_id first;
    first = first ? first : device;
    return name == CL_DEVICE_SVM_CAPABILITIES && (device == first || !is_for_first_device)
               ? answer(&svm, sizeof svm, room, value, bytes)
               : driver.clGetDeviceInfo(device, name, room, value, bytes);
}

static cl_int get_text(cl_device_id device, cl_device_info name, size_t room, void *value,
                       size_t *bytes)
{
    return name == false_name ? answer(false_text, strlen(false_text) + 1, room, value, bytes)
                              : driver.clGetDeviceInfo(device, name, room, value, bytes);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret)
{
    static const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    return param_name == CL_LAYER_API_VERSION ? answer(&version, sizeof version, param_value_size,
                                                       param_value, param_value_size_ret)
                                              : CL_INVALID_VALUE;
}

static bool is(const char *word)
{
    const char *wish = getenv("SHIM");
    return wish && strcmp(wish, word) == 0;
}

cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret)
{
    static cl_icd_dispatch calls;
    *num_entries_ret = sizeof calls / sizeof(void *);
    if (num_entries < *num_entries_ret) {
        return CL_INVALID_VALUE;
    }
    calls = driver = *target_dispatch;
    is_for_first_device = is("no_svm");
    if (is("no_svm") || is("coarse") || is("fine")) {
        svm = is("no_svm") ? 0 : CL_DEVICE_SVM_COARSE_GRAIN_BUFFER;
        calls.clGetDeviceInfo = get_device_info;
    }
    if (is("fine")) {
        svm |= CL_DEVICE_SVM_FINE_GRAIN_BUFFER;
        shim_fine(&calls);
    } else if (is("named") || is("old")) {
        false_name = is("old") ? CL_DEVICE_VERSION : CL_DEVICE_NAME;
        false_text = is("old") ? "OpenCL 1.2 with SVM" : "NVIDIA";
        calls.clGetDeviceInfo = get_text;
    } else if (is("faults")) {
        shim_faults(&calls);
    } else if (is("usm") || is("shared")) {
        shim_usm(&calls, is("shared"));
    }
    *layer_dispatch_ret = &calls;
    return CL_SUCCESS;
}
