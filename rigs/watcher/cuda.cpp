// Each function that the cuFFT backend calls.
#include <cudaTypedefs.h>
#include <cufftXt.h>
#include <nvrtc.h>

#include "watcher.h"

// CUDA 13's header no longer declares it.
extern "C" std::remove_pointer_t<PFN_cuStreamGetCaptureInfo_v11030> cuStreamGetCaptureInfo_v2;

WATCH(reports, cuGetErrorString);
WATCH(plain, cuDriverGetVersion);
WATCH(plain, cuInit);
WATCH(plain, cuDeviceGetCount);
WATCH(plain, cuDeviceGet);
WATCH(plain, cuDeviceGetName);
WATCH(plain, cuDeviceGetAttribute);
WATCH(creates, cuDevicePrimaryCtxRetain);
WATCH(releases, cuDevicePrimaryCtxRelease_v2);
WATCH(creates, cuCtxPushCurrent_v2);
WATCH(releases, cuCtxPopCurrent_v2);

WATCH(creates, cuMemAlloc_v2);
WATCH(releases, cuMemFree_v2);
WATCH(creates, cuMemHostAlloc);
WATCH(releases, cuMemFreeHost);
WATCH(plain, cuPointerGetAttributes);
WATCH(plain, cuMemcpyAsync);
WATCH(plain, cuMemsetD8Async);

WATCH(creates, cuStreamCreate);
WATCH(releases, cuStreamDestroy_v2);
WATCH(waits, cuCtxSynchronize);
WATCH(waits, cuStreamSynchronize);
WATCH(plain, cuStreamWaitEvent);
WATCH(plain, cuStreamGetCaptureInfo_v2);
WATCH(plain, cuThreadExchangeStreamCaptureMode);
WATCH(creates, cuEventCreate);
WATCH(releases, cuEventDestroy_v2);
WATCH(plain, cuEventRecord);
WATCH(plain, cuEventQuery);
WATCH(waits, cuEventSynchronize);

WATCH(creates, cuModuleLoadData);
WATCH(releases, cuModuleUnload);
WATCH(plain, cuModuleGetFunction);
WATCH(plain, cuLaunchKernel);

WATCH(reports, nvrtcGetErrorString);
WATCH(reports, nvrtcGetProgramLogSize);
WATCH(reports, nvrtcGetProgramLog);
WATCH(plain, nvrtcVersion);
WATCH(plain, nvrtcGetNumSupportedArchs);
WATCH(plain, nvrtcGetSupportedArchs);
WATCH(creates, nvrtcCreateProgram);
WATCH(releases, nvrtcDestroyProgram);
WATCH(plain, nvrtcCompileProgram);
WATCH(plain, nvrtcGetCUBINSize);
WATCH(plain, nvrtcGetCUBIN);
WATCH(plain, nvrtcGetPTXSize);
WATCH(plain, nvrtcGetPTX);

WATCH(plain, cufftGetVersion);
WATCH(creates, cufftCreate);
WATCH(releases, cufftDestroy);
WATCH(plain, cufftSetAutoAllocation);
WATCH(plain, cufftXtMakePlanMany);
WATCH(plain, cufftSetStream);
WATCH(plain, cufftSetWorkArea);
WATCH(plain, cufftXtExec);
