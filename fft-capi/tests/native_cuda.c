/* anyfft.h on a CUDA program's own memory and stream. */
#include <cuda.h>

#include "statuses.h"

enum { LENGTH = 1009 };

static void *pointer(CUdeviceptr address) {
    return (void *)address; // NOLINT(performance-no-int-to-ptr)
}

int main(void) {
    CUdevice device;
    CUcontext context;
    CUstream stream;
    CUdeviceptr signal, spectrum, workspace;
    float *host;
    const size_t bytes = sizeof *host * (LENGTH + 1);
    OK(cuInit(0));
    OK(cuDeviceGet(&device, 0));
    OK(cuDevicePrimaryCtxRetain(&context, device));
    OK(cuCtxPushCurrent(context));
    OK(cuStreamCreate(&stream, CU_STREAM_NON_BLOCKING));
    OK(cuMemHostAlloc((void **)&host, bytes, 0));
    OK(cuMemAlloc(&signal, bytes));
    OK(cuMemAlloc(&spectrum, bytes));

    anyfft_descriptor *it;
    size_t workspace_bytes;
    OK(anyfft_create_from_token(&it, "real_forward_len_1009_single_norm_backward"));
    OK(anyfft_set_scale(it, ANYFFT_BACKWARD, 2));
    OK(anyfft_commit_to_stream(it, "cufft:0", stream));
    OK(anyfft_get_workspace_size(it, &workspace_bytes));
    OK(cuMemAlloc(&workspace, workspace_bytes));
    OK(anyfft_set_workspace(it, pointer(workspace), workspace_bytes));

    for (int index = 0; index < LENGTH; ++index) {
        host[index] = (float)noise(index);
    }
    OK(cuMemcpyAsync(signal, (CUdeviceptr)host, bytes, stream));
    OK(anyfft_compute(it, ANYFFT_FORWARD, pointer(signal), pointer(spectrum)));
    OK(anyfft_compute(it, ANYFFT_BACKWARD, pointer(spectrum), pointer(signal)));
    OK(cuMemcpyAsync((CUdeviceptr)host, signal, bytes, stream));
    OK(cuStreamSynchronize(stream));
    for (int index = 0; index < LENGTH; ++index) {
        CHECK(fabs(host[index] - 2 * noise(index)) < 1e-5);
    }

    /* With no stream, the result is there when the call returns. */
    OK(anyfft_set_scale(it, ANYFFT_BACKWARD, 3));
    OK(anyfft_commit(it, "cufft:0", ANYFFT_DEVICE_POINTERS));
    OK(anyfft_compute(it, ANYFFT_BACKWARD, pointer(spectrum), pointer(signal)));
    OK(cuMemcpyAsync((CUdeviceptr)host, signal, bytes, stream));
    OK(cuStreamSynchronize(stream));
    CHECK(fabs(host[7] - 3 * noise(7)) < 1e-5);

    /* Each call may have a stream of its own. The double runs none until it is waited for. */
    CUstream other;
    OK(cuStreamCreate(&other, CU_STREAM_NON_BLOCKING));
    const CUstream streams[3] = {stream, other, stream};
    for (int turn = 0; turn < 3; ++turn) {
        const float last = host[7];
        OK(cuMemcpyAsync(signal, (CUdeviceptr)host, bytes, streams[turn]));
        OK(anyfft_compute_on_stream(it, ANYFFT_FORWARD, pointer(signal), pointer(spectrum),
                                    streams[turn]));
        OK(anyfft_compute_on_stream(it, ANYFFT_BACKWARD, pointer(spectrum), pointer(signal),
                                    streams[turn]));
        CHECK(*(float *)pointer(signal + 7 * sizeof(float)) == last);
        OK(cuMemcpyAsync((CUdeviceptr)host, signal, bytes, streams[turn]));
        OK(cuStreamSynchronize(streams[turn]));
        CHECK(fabsf(host[7] / last - 3) < 1e-4);
    }
    anyfft_destroy(it);

    /* Destroying waits, although the device's cache keeps the plan. */
    OK(anyfft_create_from_token(&it, "real_forward_len_1_single_scale_2"));
    OK(anyfft_commit_to_stream(it, "cufft:0", stream));
    OK(anyfft_compute(it, ANYFFT_FORWARD, pointer(signal), pointer(spectrum)));
    anyfft_destroy(it);
    CHECK(*(float *)pointer(spectrum) == 2 * host[0]);
    return 0;
}
