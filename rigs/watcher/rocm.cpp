// Each function that the rocFFT backend calls. What rocFFT itself asks of HIP does not pass here.
#define __HIP_DISABLE_CPP_FUNCTIONS__
#include <hip/hip_runtime_api.h>
#include <hip/hiprtc.h>
#include <rocfft/rocfft.h>

#include "watcher.h"

WATCH(plain, rocfft_setup);
WATCH(plain, rocfft_get_version_string);
WATCH(creates, rocfft_plan_description_create);
WATCH(releases, rocfft_plan_description_destroy);
WATCH(plain, rocfft_plan_description_set_scale_factor);
WATCH(plain, rocfft_plan_description_set_data_layout);
WATCH(creates_even_on_failure, rocfft_plan_create);
WATCH(releases, rocfft_plan_destroy);
WATCH(plain, rocfft_plan_get_work_buffer_size);
WATCH(creates, rocfft_execution_info_create);
WATCH(releases, rocfft_execution_info_destroy);
WATCH(plain, rocfft_execution_info_set_work_buffer);
WATCH(plain, rocfft_execution_info_set_stream);
WATCH(plain, rocfft_execute);

WATCH(reports, hipGetErrorString);
WATCH(reports, hipGetLastError);
WATCH(plain, hipInit);
WATCH(plain, hipGetDeviceCount);
WATCH(plain, hipDeviceGet);
WATCH(plain, hipDeviceGetName);
#if HIP_VERSION_MAJOR < 6
WATCH(plain, hipGetDeviceProperties);
#else
WATCH(plain, hipGetDevicePropertiesR0600);
#endif
WATCH(plain, hipRuntimeGetVersion);
WATCH(plain, hipGetDevice);
WATCH(plain, hipSetDevice);

WATCH(creates, hipMalloc);
WATCH(releases, hipFree);
WATCH(creates, hipHostMalloc);
WATCH(releases, hipHostFree);
WATCH(plain, hipPointerGetAttributes);
WATCH(plain, hipMemcpyAsync);
WATCH(plain, hipMemsetAsync);

WATCH(creates, hipStreamCreateWithFlags);
WATCH(releases, hipStreamDestroy);
WATCH(waits, hipDeviceSynchronize);
WATCH(waits, hipStreamSynchronize);
WATCH(plain, hipStreamWaitEvent);
WATCH(plain, hipStreamGetCaptureInfo_v2);
WATCH(plain, hipThreadExchangeStreamCaptureMode);
WATCH(creates, hipEventCreateWithFlags);
WATCH(releases, hipEventDestroy);
WATCH(plain, hipEventRecord);
WATCH(plain, hipEventQuery);
WATCH(waits, hipEventSynchronize);

WATCH(creates, hipModuleLoadData);
WATCH(releases, hipModuleUnload);
WATCH(plain, hipModuleGetFunction);
WATCH(plain, hipModuleLaunchKernel);

WATCH(reports, hiprtcGetErrorString);
WATCH(reports, hiprtcGetProgramLogSize);
WATCH(reports, hiprtcGetProgramLog);
WATCH(plain, hiprtcVersion);
WATCH(creates, hiprtcCreateProgram);
WATCH(releases, hiprtcDestroyProgram);
WATCH(plain, hiprtcCompileProgram);
WATCH(plain, hiprtcGetCodeSize);
WATCH(plain, hiprtcGetCode);

int watcher::current_device() {
    int device = -1;
    auto get = reinterpret_cast<decltype(hipGetDevice) *>(real(function_hipGetDevice));
    return get(&device) == hipSuccess ? device : -1;
}
