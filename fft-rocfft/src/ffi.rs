//! rocFFT's functions and constants, and those of HIP that CUDA has in another shape.

use std::ffi::{c_char, c_int, c_void};

use fft_gpu::ffi::Stream;

/// `hipError_t`
pub type HipStatus = c_int;
/// `hipMemcpyKind`
pub type Direction = c_int;
/// `hipDeviceProp_t *`
pub type PropertiesPlace = *mut c_void;
/// `hipPointerAttribute_t *`
pub type AttributesPlace = *mut c_void;
/// `rocfft_plan`
pub type Plan = *mut c_void;
/// `rocfft_plan_description`
pub type Description = *mut c_void;
/// `rocfft_execution_info`
pub type Execution = *mut c_void;
/// `rocfft_result_placement`
pub type Placement = c_int;
/// `rocfft_transform_type`
pub type Kind = c_int;
/// `rocfft_precision`
pub type Precision = c_int;
/// `rocfft_array_type`
pub type ArrayType = c_int;

/// `hipMemcpyDefault`
pub const BY_ADDRESS: Direction = 4;
/// `std::max<usize>(sizeof(hipDeviceProp_t), 4096)`
pub const PROPERTIES_BYTES: usize = 4096;
/// `HIP_VERSION_MAJOR == 5 ? offsetof(hipDeviceProp_t, gcnArchName) : 396`
pub const ARCHITECTURE_IN_ROCM_5: usize = 396;
/// `HIP_VERSION_MAJOR > 5 ? offsetof(hipDeviceProp_t, gcnArchName) : 1160`
pub const ARCHITECTURE_IN_ROCM_6: usize = 1160;
/// `hipErrorInvalidValue`
pub const INVALID_VALUE: HipStatus = 1;
/// `sizeof(hipPointerAttribute_t)`
pub const ATTRIBUTES_BYTES: usize = 32;
/// `offsetof(hipPointerAttribute_t, device)`
pub const DEVICE_IN_ATTRIBUTES: usize = 4;
/// `offsetof(hipPointerAttribute_t, devicePointer)`
pub const DEVICE_ADDRESS_IN_ATTRIBUTES: usize = 8;
/// `offsetof(hipPointerAttribute_t, hostPointer)`
pub const HOST_ADDRESS_IN_ATTRIBUTES: usize = 16;
/// `offsetof(hipPointerAttribute_t, isManaged)`
pub const IS_MANAGED_IN_ATTRIBUTES: usize = 24;
/// `HIPRTC_ERROR_OUT_OF_MEMORY`
pub const COMPILER_OUT_OF_MEMORY: c_int = 1;

/// `rocfft_placement_inplace`
pub const IN_PLACE: Placement = 0;
/// `rocfft_placement_notinplace`
pub const OUT_OF_PLACE: Placement = 1;

/// `rocfft_transform_type_complex_forward`
pub const COMPLEX_FORWARD: Kind = 0;
/// `rocfft_transform_type_complex_inverse`
pub const COMPLEX_INVERSE: Kind = 1;
/// `rocfft_transform_type_real_forward`
pub const REAL_FORWARD: Kind = 2;
/// `rocfft_transform_type_real_inverse`
pub const REAL_INVERSE: Kind = 3;

/// `rocfft_precision_single`
pub const SINGLE: Precision = 0;
/// `rocfft_precision_double`
pub const DOUBLE: Precision = 1;

/// `rocfft_array_type_complex_interleaved`
pub const COMPLEX_INTERLEAVED: ArrayType = 0;
/// `rocfft_array_type_complex_planar`
pub const COMPLEX_PLANAR: ArrayType = 1;
/// `rocfft_array_type_real`
pub const REAL: ArrayType = 2;
/// `rocfft_array_type_hermitian_interleaved`
pub const HERMITIAN_INTERLEAVED: ArrayType = 3;
/// `rocfft_array_type_hermitian_planar`
pub const HERMITIAN_PLANAR: ArrayType = 4;

/// rocFFT has no function that names a status.
pub const STATUSES: &[(c_int, &str)] = &[
    (1, "rocfft_status_failure"),
    (2, "rocfft_status_invalid_arg_value"),
    (3, "rocfft_status_invalid_dimensions"),
    (4, "rocfft_status_invalid_array_type"),
    (5, "rocfft_status_invalid_strides"),
    (6, "rocfft_status_invalid_distance"),
    (7, "rocfft_status_invalid_offset"),
    (8, "rocfft_status_invalid_work_buffer"),
];

fft_gpu::functions! {
    pub struct Hip {
        describe = hipGetErrorString(status: HipStatus) -> Text;
        take_last_error = hipGetLastError() -> Status;
        version = hipRuntimeGetVersion(version: *mut c_int) -> Status;
        current_device = hipGetDevice(device: *mut c_int) -> Status;
        set_device = hipSetDevice(device: c_int) -> Status;
        locate = hipPointerGetAttributes(attributes: AttributesPlace, address: *const c_void) -> Status;
        copy = hipMemcpyAsync(target: *mut c_void, source: *const c_void, bytes: usize, direction: Direction, stream: Stream) -> Status;
        fill = hipMemsetAsync(target: *mut c_void, byte: c_int, bytes: usize, stream: Stream) -> Status;
    }

    pub struct Rocm5 {
        properties = hipGetDeviceProperties(properties: PropertiesPlace, device: c_int) -> Status;
    }

    pub struct Rocm6 {
        properties = hipGetDevicePropertiesR0600(properties: PropertiesPlace, device: c_int) -> Status;
    }

    pub struct Fft {
        set_up = rocfft_setup() -> Status;
        version = rocfft_get_version_string(version: *mut c_char, capacity: usize) -> Status;

        create_description = rocfft_plan_description_create(description: *mut Description) -> Status;
        destroy_description = rocfft_plan_description_destroy(description: Description) -> Status;
        set_scale = rocfft_plan_description_set_scale_factor(description: Description, scale: f64) -> Status;
        set_layout = rocfft_plan_description_set_data_layout(
            description: Description,
            input_type: ArrayType, output_type: ArrayType,
            input_offsets: *const usize, output_offsets: *const usize,
            input_rank: usize, input_strides: *const usize, input_distance: usize,
            output_rank: usize, output_strides: *const usize, output_distance: usize,
        ) -> Status;

        create_plan = rocfft_plan_create(
            plan: *mut Plan,
            placement: Placement, kind: Kind, precision: Precision,
            rank: usize, lengths: *const usize, batch: usize,
            description: Description,
        ) -> Status;
        destroy_plan = rocfft_plan_destroy(plan: Plan) -> Status;
        workspace_size = rocfft_plan_get_work_buffer_size(plan: Plan, bytes: *mut usize) -> Status;

        create_execution = rocfft_execution_info_create(execution: *mut Execution) -> Status;
        destroy_execution = rocfft_execution_info_destroy(execution: Execution) -> Status;
        set_workspace = rocfft_execution_info_set_work_buffer(execution: Execution, workspace: *mut c_void, bytes: usize) -> Status;
        set_stream = rocfft_execution_info_set_stream(execution: Execution, stream: *mut c_void) -> Status;
        execute = rocfft_execute(plan: Plan, input: *mut *mut c_void, output: *mut *mut c_void, execution: Execution) -> Status;
    }
}
