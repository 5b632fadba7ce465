/* Memory on the first device of the backend that ANYFFT_BACKEND names: from CUDA with -DCUDA, from
 * HIP with -DHIP, and else from anyfft, since C cannot reach SYCL's. It lasts until the exit. */
#ifndef DEVICE_MEMORY_H
#define DEVICE_MEMORY_H

#include "statuses.h"

#ifdef CUDA
#include <cuda.h>
#elif defined(HIP)
#include <hip/hip_runtime_api.h>
#endif

struct memory {
    double *address;
    anyfft_buffer *buffer;
};

static inline const char *device_name(void) { return getenv("ANYFFT_BACKEND"); }

/* On CUDA and HIP the copy is left under way, as the kernel that fills a program's array may be. */
static inline struct memory to_device(const double *host, size_t count) {
    struct memory memory = {0};
    const size_t bytes = count * sizeof *host;
#ifdef CUDA
    static CUcontext context;
    if (!context) {
        OK(cuInit(0));
        OK(cuDevicePrimaryCtxRetain(&context, 0));
        OK(cuCtxPushCurrent(context));
    }
    OK(cuMemAlloc((CUdeviceptr *)&memory.address, bytes));
    OK(cuMemcpyAsync((CUdeviceptr)memory.address, (CUdeviceptr)host, bytes, NULL));
#elif defined(HIP)
    OK(hipMalloc((void **)&memory.address, bytes));
    OK(hipMemcpyAsync(memory.address, host, bytes, hipMemcpyHostToDevice, NULL));
#else
    memory.address = upload(&memory.buffer, device_name(), host, bytes);
#endif
    return memory;
}

static inline void to_host(struct memory memory, double *host, size_t count) {
    const size_t bytes = count * sizeof *host;
#ifdef CUDA
    OK(cuMemcpyDtoHAsync(host, (CUdeviceptr)memory.address, bytes, NULL));
    OK(cuStreamSynchronize(NULL));
#elif defined(HIP)
    OK(hipMemcpyAsync(host, memory.address, bytes, hipMemcpyDeviceToHost, NULL));
    OK(hipStreamSynchronize(NULL));
#else
    OK(anyfft_read_buffer(memory.buffer, host, bytes));
#endif
}

#endif
