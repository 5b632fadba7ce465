//! The functions and constants that CUDA and HIP have in common, with CUDA's name first.

use std::ffi::{c_char, c_int, c_uint, c_void};

/// `CUdeviceptr | hipDeviceptr_t`
pub type Address = *mut c_void;
/// `CUstream | hipStream_t`
pub type Stream = *mut c_void;
/// `CUevent | hipEvent_t`
pub type Event = *mut c_void;
/// `CUmodule | hipModule_t`
pub type Module = *mut c_void;
/// `CUfunction | hipFunction_t`
pub type Function = *mut c_void;
/// `CUgraph | hipGraph_t`
pub type Graph = *mut c_void;
/// `CUgraphNode | hipGraphNode_t`
pub type GraphNode = *mut c_void;
/// `CUstreamCaptureStatus | hipStreamCaptureStatus`
pub type CaptureStatus = c_int;
/// `CUstreamCaptureMode | hipStreamCaptureMode`
pub type CaptureMode = c_int;
/// `cuuint64_t | unsigned long long`
pub type CaptureId = u64;
/// `nvrtcProgram | hiprtcProgram`
pub type Program = *mut c_void;
/// `nvrtcResult | hiprtcResult`
pub type CompilerStatus = c_int;

/// `CUDA_ERROR_OUT_OF_MEMORY | hipErrorOutOfMemory`
pub const OUT_OF_MEMORY: c_int = 2;
/// `CUDA_ERROR_NOT_READY | hipErrorNotReady`
pub const NOT_READY: c_int = 600;
/// `CU_STREAM_NON_BLOCKING | hipStreamNonBlocking`
pub const NON_BLOCKING: c_uint = 1;
/// `CU_STREAM_PER_THREAD | hipStreamPerThread`
pub const PER_THREAD_STREAM: usize = 2;
/// `CU_STREAM_CAPTURE_STATUS_NONE | hipStreamCaptureStatusNone`
pub const NOT_CAPTURING: CaptureStatus = 0;
/// `CU_STREAM_CAPTURE_MODE_RELAXED | hipStreamCaptureModeRelaxed`
pub const RELAXED: CaptureMode = 2;
/// `CU_EVENT_DISABLE_TIMING | hipEventDisableTiming`
pub const NO_TIMING: c_uint = 2;
/// `CU_MEMHOSTALLOC_PORTABLE | hipHostMallocPortable`
pub const PORTABLE: c_uint = 1;

crate::functions! {
    /// Devices, memory, streams, events and modules.
    pub struct Runtime {
        initialize = cuInit | hipInit(flags: c_uint) -> Status;
        count_devices = cuDeviceGetCount | hipGetDeviceCount(count: *mut c_int) -> Status;
        device = cuDeviceGet | hipDeviceGet(device: *mut c_int, index: c_int) -> Status;
        device_name = cuDeviceGetName | hipDeviceGetName(name: *mut c_char, capacity: c_int, device: c_int) -> Status;

        synchronize_device = cuCtxSynchronize | hipDeviceSynchronize() -> Status;

        allocate = cuMemAlloc_v2 | hipMalloc(address: *mut Address, bytes: usize) -> Status;
        free = cuMemFree_v2 | hipFree(address: Address) -> Status;

        create_stream = cuStreamCreate | hipStreamCreateWithFlags(stream: *mut Stream, flags: c_uint) -> Status;
        destroy_stream = cuStreamDestroy_v2 | hipStreamDestroy(stream: Stream) -> Status;
        synchronize = cuStreamSynchronize | hipStreamSynchronize(stream: Stream) -> Status;
        hold_back = cuStreamWaitEvent | hipStreamWaitEvent(stream: Stream, event: Event, flags: c_uint) -> Status;

        capture_info = cuStreamGetCaptureInfo_v2 | hipStreamGetCaptureInfo_v2(
            stream: Stream,
            status: *mut CaptureStatus,
            id: *mut CaptureId,
            graph: *mut Graph,
            dependencies: *mut *const GraphNode,
            dependency_count: *mut usize,
        ) -> Status;
        exchange_capture_mode = cuThreadExchangeStreamCaptureMode | hipThreadExchangeStreamCaptureMode(mode: *mut CaptureMode) -> Status;

        create_event = cuEventCreate | hipEventCreateWithFlags(event: *mut Event, flags: c_uint) -> Status;
        destroy_event = cuEventDestroy_v2 | hipEventDestroy(event: Event) -> Status;
        record = cuEventRecord | hipEventRecord(event: Event, stream: Stream) -> Status;
        query = cuEventQuery | hipEventQuery(event: Event) -> Status;
        wait = cuEventSynchronize | hipEventSynchronize(event: Event) -> Status;

        load_module = cuModuleLoadData | hipModuleLoadData(module: *mut Module, code: *const c_void) -> Status;
        unload_module = cuModuleUnload | hipModuleUnload(module: Module) -> Status;
        function = cuModuleGetFunction | hipModuleGetFunction(function: *mut Function, module: Module, name: *const c_char) -> Status;
        launch = cuLaunchKernel | hipModuleLaunchKernel(
            function: Function,
            grid_x: c_uint, grid_y: c_uint, grid_z: c_uint,
            block_x: c_uint, block_y: c_uint, block_z: c_uint,
            shared_bytes: c_uint,
            stream: Stream,
            arguments: *mut *mut c_void,
            extra: *mut *mut c_void,
        ) -> Status;
    }

    /// Page-locked host memory.
    pub struct Pinning {
        allocate = cuMemHostAlloc | hipHostMalloc(address: *mut *mut c_void, bytes: usize, flags: c_uint) -> Status;
        free = cuMemFreeHost | hipHostFree(address: *mut c_void) -> Status;
    }

    /// The run-time compiler.
    pub struct Compiler {
        describe = nvrtcGetErrorString | hiprtcGetErrorString(status: CompilerStatus) -> Text;
        version = nvrtcVersion | hiprtcVersion(major: *mut c_int, minor: *mut c_int) -> Status;
        create = nvrtcCreateProgram | hiprtcCreateProgram(
            program: *mut Program,
            source: *const c_char,
            name: *const c_char,
            header_count: c_int,
            headers: *const *const c_char,
            header_names: *const *const c_char,
        ) -> Status;
        destroy = nvrtcDestroyProgram | hiprtcDestroyProgram(program: *mut Program) -> Status;
        compile = nvrtcCompileProgram | hiprtcCompileProgram(program: Program, count: c_int, options: *const *const c_char) -> Status;
        log_size = nvrtcGetProgramLogSize | hiprtcGetProgramLogSize(program: Program, bytes: *mut usize) -> Status;
        log = nvrtcGetProgramLog | hiprtcGetProgramLog(program: Program, log: *mut c_char) -> Status;
        code_size = nvrtcGetCUBINSize | hiprtcGetCodeSize(program: Program, bytes: *mut usize) -> Status;
        code = nvrtcGetCUBIN | hiprtcGetCode(program: Program, code: *mut c_char) -> Status;
    }
}
