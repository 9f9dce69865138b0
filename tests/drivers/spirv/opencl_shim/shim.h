/* An OpenCL layer, for tests alone, that makes a real driver look like another. The loader takes it
 * from OPENCL_LAYERS, and SHIM says what to be:
 *
 *     no_svm   the first device has no shared virtual memory
 *     coarse   only coarse-grained SVM, like NVIDIA's driver
 *     old      version 1.2
 *     named    NVIDIA's name, and none of its limits
 *     faults   a kernel with a null argument loses the device, where PoCL would crash
 *     usm      Intel's unified shared memory, and no SVM
 *     shared   the same, with atomics only in shared memory, so that host memory cannot stand in
 *     fine     fine-grained SVM, over a driver that has only coarse grain */
#ifndef SHIM_H
#define SHIM_H

#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>
#include <stdbool.h>

extern cl_icd_dispatch driver;

/* Answers a query for information in the way of all OpenCL's. */
cl_int answer(const void *value, size_t bytes, size_t room, void *out_value, size_t *out_bytes);

/* Each puts its own calls into a copy of the driver's. */
void shim_faults(cl_icd_dispatch *calls);
void shim_usm(cl_icd_dispatch *calls, bool with_shared_atomics);
void shim_fine(cl_icd_dispatch *calls);

#endif
