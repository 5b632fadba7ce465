// Allocations, copies and fills.
#include <cstring>
#include <set>
#include <string>

#include "driver.h"

using namespace cuda_double;
using namespace hipcpu;

static CUresult allocate_on(int device, void **pointer, size_t bytes) {
    if (current_device() == kNoDevice) return CUDA_ERROR_INVALID_CONTEXT;
    if (bytes == 0) return CUDA_ERROR_INVALID_VALUE;
    if (CaptureError error = check_unsafe_call()) return as_result(error);
    *pointer = allocate(bytes, device);
    return *pointer ? CUDA_SUCCESS : CUDA_ERROR_OUT_OF_MEMORY;
}

std::shared_ptr<const Allocation> cuda_double::device_range(const void *start, size_t bytes) {
    auto found = allocation_at(start);
    return found && found->device == current_device() && found->holds(start, bytes) ? found
                                                                                    : nullptr;
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t bytes) {
    void *pointer = nullptr;
    CUresult status = allocate_on(current_device(), &pointer, bytes);
    *address = number(pointer);
    return status;
}

// The starts of managed allocations, which differ from the rest only in what is reported of them.
static std::set<CUdeviceptr> managed;

CUresult cuMemAllocManaged(CUdeviceptr *address, size_t bytes, unsigned) {
    Lock lock(mutex);
    CUresult status = cuMemAlloc(address, bytes);
    if (!status) managed.insert(*address);
    return status;
}

CUresult cuMemHostAlloc(void **pointer, size_t bytes, unsigned) {
    return allocate_on(kHost, pointer, bytes);
}

// The real ones may wait for pending work, but need not.
CUresult cuMemFree(CUdeviceptr address) {
    Lock lock(mutex);
    if (CaptureError error = check_unsafe_call()) return as_result(error);
    managed.erase(address);
    return release(as_handle<void *>(address), false) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuMemFreeHost(void *pointer) {
    Lock lock(mutex);
    if (CaptureError error = check_unsafe_call()) return as_result(error);
    return release(pointer, true) ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

// An address that it does not know gets zeros, and no error.
CUresult cuPointerGetAttributes(unsigned count, CUpointer_attribute *attributes, void **places,
                                CUdeviceptr address) {
    Lock lock(mutex);
    auto found = allocation_at(as_handle<void *>(address));
    const bool is_on_device = found && found->device != kHost;
    for (unsigned index = 0; index < count; ++index) {
        auto &value = *static_cast<unsigned *>(places[index]);
        switch (attributes[index]) {
        case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
            value = is_on_device ? CU_MEMORYTYPE_DEVICE : found ? CU_MEMORYTYPE_HOST : 0;
            break;
        case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
            value = is_on_device ? found->device : 0;
            break;
        case CU_POINTER_ATTRIBUTE_IS_MANAGED:
            value = managed.count(address);
            break;
        default:
            return CUDA_ERROR_INVALID_VALUE;
        }
    }
    return CUDA_SUCCESS;
}

CUresult cuMemsetD8Async(CUdeviceptr address, unsigned char byte, size_t bytes, CUstream handle) {
    Lock lock(mutex);
    void *target = as_handle<void *>(address);
    auto stream = current_stream(handle);
    auto held = device_range(target, bytes);
    if (!stream || !held) return CUDA_ERROR_INVALID_VALUE;
    return stream->submit([held, target, byte, bytes] { memset(target, byte, bytes); });
}

// Even pageable memory is touched late, which the manual leaves open.
CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t bytes, CUstream handle) {
    Lock lock(mutex);
    void *target = as_handle<void *>(to), *source = as_handle<void *>(from);
    auto stream = current_stream(handle);
    auto written = allocation_at(target), read = allocation_at(source);
    bool fits =
        (!written || written->holds(target, bytes)) && (!read || read->holds(source, bytes));
    if (!stream || !fits || !(device_range(target, bytes) || device_range(source, bytes))) {
        return CUDA_ERROR_INVALID_VALUE;
    }
    return stream->submit(
        [written, read, target, source, bytes] { memmove(target, source, bytes); });
}

// Only cudarc calls these two, and it counts on them being done with pageable memory at once.
CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t bytes, CUstream handle) {
    Lock lock(mutex);
    void *target = as_handle<void *>(to);
    auto stream = current_stream(handle);
    auto held = device_range(target, bytes);
    if (!stream || !held) return CUDA_ERROR_INVALID_VALUE;
    std::string staged(static_cast<const char *>(from), bytes);
    return stream->submit([held, target, staged] { memcpy(target, staged.data(), staged.size()); });
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t bytes, CUstream handle) {
    CUresult status = cuMemcpyAsync(number(to), from, bytes, handle);
    return status ? status : cuStreamSynchronize(handle);
}
