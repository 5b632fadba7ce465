//! cuFFT's functions and constants, and those of CUDA that HIP has in another shape.
//!
//! cudarc's own declarations will not do: they lack `cufftXt`, panic on a missing symbol, and return
//! enums, so that a status from a newer driver would be undefined behaviour.

use std::ffi::{c_char, c_int, c_longlong, c_uchar, c_uint, c_void};

use fft_gpu::ffi::{Address, Program, Stream};

/// `CUresult`
pub type DriverStatus = c_int;
/// `CUcontext`
pub type Context = *mut c_void;
/// `CUdevice_attribute`
pub type Attribute = c_int;
/// `CUpointer_attribute`
pub type PointerAttribute = c_int;
/// `cufftHandle`
pub type Plan = c_int;
/// `cudaDataType`
pub type DataType = c_int;

/// `CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR`
pub const CAPABILITY_MAJOR: Attribute = 75;
/// `CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR`
pub const CAPABILITY_MINOR: Attribute = 76;
/// `CU_POINTER_ATTRIBUTE_MEMORY_TYPE`
pub const MEMORY_TYPE: PointerAttribute = 2;
/// `CU_POINTER_ATTRIBUTE_IS_MANAGED`
pub const IS_MANAGED: PointerAttribute = 8;
/// `CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL`
pub const DEVICE_ORDINAL: PointerAttribute = 9;
/// `CU_MEMORYTYPE_DEVICE`
pub const DEVICE_MEMORY: c_uint = 2;
/// `NVRTC_ERROR_OUT_OF_MEMORY`
pub const COMPILER_OUT_OF_MEMORY: c_int = 1;

/// `CUDA_R_32F`
pub const REAL_SINGLE: DataType = 0;
/// `CUDA_R_64F`
pub const REAL_DOUBLE: DataType = 1;
/// `CUDA_C_32F`
pub const COMPLEX_SINGLE: DataType = 4;
/// `CUDA_C_64F`
pub const COMPLEX_DOUBLE: DataType = 5;

/// `CUFFT_FORWARD`
pub const FORWARD: c_int = -1;
/// `CUFFT_INVERSE`
pub const INVERSE: c_int = 1;

/// `CUFFT_ALLOC_FAILED`
pub const ALLOC_FAILED: c_int = 2;
/// `CUFFT_INVALID_SIZE`
pub const INVALID_SIZE: c_int = 8;
/// `CUFFT_NOT_IMPLEMENTED`
pub const NOT_IMPLEMENTED: c_int = 14;
/// `CUFFT_NOT_SUPPORTED`
pub const NOT_SUPPORTED: c_int = 16;
/// `CUFFT_MISSING_DEPENDENCY`
pub const MISSING_DEPENDENCY: c_int = 17;

/// cuFFT has no function that names a status. Some are only in CUDA 12, and some only in CUDA 13.
pub const STATUSES: &[(c_int, &str)] = &[
    (1, "CUFFT_INVALID_PLAN"),
    (2, "CUFFT_ALLOC_FAILED"),
    (3, "CUFFT_INVALID_TYPE"),
    (4, "CUFFT_INVALID_VALUE"),
    (5, "CUFFT_INTERNAL_ERROR"),
    (6, "CUFFT_EXEC_FAILED"),
    (7, "CUFFT_SETUP_FAILED"),
    (8, "CUFFT_INVALID_SIZE"),
    (9, "CUFFT_UNALIGNED_DATA"),
    (10, "CUFFT_INCOMPLETE_PARAMETER_LIST"),
    (11, "CUFFT_INVALID_DEVICE"),
    (12, "CUFFT_PARSE_ERROR"),
    (13, "CUFFT_NO_WORKSPACE"),
    (14, "CUFFT_NOT_IMPLEMENTED"),
    (15, "CUFFT_LICENSE_ERROR"),
    (16, "CUFFT_NOT_SUPPORTED"),
    (17, "CUFFT_MISSING_DEPENDENCY"),
    (18, "CUFFT_NVRTC_FAILURE"),
    (19, "CUFFT_NVJITLINK_FAILURE"),
    (20, "CUFFT_NVSHMEM_FAILURE"),
];

fft_gpu::functions! {
    pub struct Cuda {
        describe = cuGetErrorString(status: DriverStatus, message: *mut *const c_char) -> Status;
        attribute = cuDeviceGetAttribute(value: *mut c_int, attribute: Attribute, device: c_int) -> Status;
        retain_context = cuDevicePrimaryCtxRetain(context: *mut Context, device: c_int) -> Status;
        release_context = cuDevicePrimaryCtxRelease_v2(device: c_int) -> Status;
        push_context = cuCtxPushCurrent_v2(context: Context) -> Status;
        pop_context = cuCtxPopCurrent_v2(context: *mut Context) -> Status;
        locate = cuPointerGetAttributes(count: c_uint, attributes: *mut PointerAttribute, places: *mut *mut c_void, address: Address) -> Status;
        copy = cuMemcpyAsync(target: Address, source: Address, bytes: usize, stream: Stream) -> Status;
        fill = cuMemsetD8Async(target: Address, byte: c_uchar, bytes: usize, stream: Stream) -> Status;
    }

    pub struct Version {
        newest_cuda = cuDriverGetVersion(version: *mut c_int) -> Status;
    }

    pub struct Nvrtc {
        count_architectures = nvrtcGetNumSupportedArchs(count: *mut c_int) -> Status;
        architectures = nvrtcGetSupportedArchs(architectures: *mut c_int) -> Status;
        ptx_size = nvrtcGetPTXSize(program: Program, bytes: *mut usize) -> Status;
        ptx = nvrtcGetPTX(program: Program, ptx: *mut c_char) -> Status;
    }

    pub struct Fft {
        version = cufftGetVersion(version: *mut c_int) -> Status;
        create = cufftCreate(plan: *mut Plan) -> Status;
        destroy = cufftDestroy(plan: Plan) -> Status;
        allocate_workspace = cufftSetAutoAllocation(plan: Plan, does: c_int) -> Status;
        make_plan = cufftXtMakePlanMany(
            plan: Plan, rank: c_int, lengths: *mut c_longlong,
            input_embedding: *mut c_longlong, input_stride: c_longlong, input_distance: c_longlong, input_type: DataType,
            output_embedding: *mut c_longlong, output_stride: c_longlong, output_distance: c_longlong, output_type: DataType,
            batch: c_longlong, workspace_bytes: *mut usize, execution_type: DataType,
        ) -> Status;
        set_stream = cufftSetStream(plan: Plan, stream: Stream) -> Status;
        set_workspace = cufftSetWorkArea(plan: Plan, workspace: *mut c_void) -> Status;
        execute = cufftXtExec(plan: Plan, input: *mut c_void, output: *mut c_void, direction: c_int) -> Status;
    }
}
