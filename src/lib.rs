//! Describe an FFT once, and get the same answer on any device.
//!
//! ```
//! use anyfft::{Complex, Descriptor, Device, Norm};
//!
//! let device = Device::best()?;
//! let plan = Descriptor::real_forward::<f64>([8]).norm(Norm::Forward).plan(&device)?;
//!
//! let signal = vec![3.0; plan.input_len()];
//! let mut spectrum = vec![Complex::<f64>::ZERO; plan.output_len()];
//! plan.execute(&signal, &mut spectrum)?;
//! assert_eq!(spectrum[0], Complex::new(3.0, 0.0));
//! # Ok::<(), anyfft::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Call `fft`, `rfft` or `dct` on an array, as in NumPy | `array` |
//! | Speed up code that was written for rustfft or realfft | `rustfft`, `realfft` |
//! | Say what to compute, and how the data is laid out | [`Descriptor`] |
//! | Pad the input, crop the output, or apply a window | [`Extent`], [`Window`] |
//! | Convolve, correlate, or multiply by a spectrum | [`Filter`], [`StreamingFilter`] |
//! | Choose where | [`Device`], [`backends`] |
//! | Run it | [`Plan`], on any [`Data`] |
//! | Run it without allocating or waiting, as in an audio callback | [`Plan::reserve_workspace`] |
//! | Keep data on a device, and not wait for each call | [`Buffer`], [`Queue`], [`Call`] |
//! | Multiply, add, fill and copy there | [`Queue`'s arithmetic](Queue#arithmetic), [`Buffer::view`] |
//! | Copy to and from a device while it computes | [`PinnedBuffer`] |
//! | Read both sides of an in-place real transform | [`as_complex`], [`as_real`], [`Buffer::cast`] |
//! | Keep what measured planning finds | `wisdom` |
//! | Add a backend | [`backend`], [`lowering`] |
//!
//! # Features
//! - `cpu` (default): the CPU backend.
//! - `cufft`, `rocfft`, `onemkl`: NVIDIA, AMD and Intel GPUs. A program builds, and starts, without
//!   the vendor's library. `cufft` adds `CudarcStream`, which runs plans on cudarc's slices.
//! - `wgpu`: any GPU, with only its graphics driver. It adds `WgpuDevice`, which runs plans on an application's own
//!   wgpu device and buffers.
//! - `hip-sys`: `rocfft`, with HIP linked at build time on Linux, and not loaded at run time.
//! - `ndarray`: the module `array`, for ndarray 0.17, whose contiguous arrays become [`Data`].
//! - `realfft`: the module `realfft`.
//! - `rustfft`: the module `rustfft`, and `Plan::to_rustfft`.
//! - `serde`: descriptors and enums serialise as their strings.
//!
//! # Environment
//! - `ANYFFT_BACKEND=name[:index]`: the device that [`Device::best`] and [`Device::named_or_cpu`] give.
//! - `ANYFFT_SIMD=avx512|avx2|neon|simd128|portable`: the instruction set of the CPU backend.
//! - `ANYFFT_VERBOSE=1`: print each new plan, and why each backend was passed over.
#![cfg_attr(docsrs, feature(doc_cfg))]

#[cfg(all(doctest, feature = "cpu"))]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(all(doctest, feature = "cpu"))]
#[doc = include_str!("../docs/real-time.md")]
struct RealTimePage;

#[cfg(all(doctest, feature = "cpu"))]
#[doc = include_str!("../docs/solvers.md")]
struct SolversPage;

#[cfg(all(doctest, feature = "cpu", feature = "ndarray", feature = "realfft"))]
#[doc = include_str!("../docs/arrays.md")]
struct ArraysPage;

#[cfg(all(doctest, feature = "wgpu"))]
#[doc = include_str!("../docs/wgpu.md")]
struct WgpuPage;

#[cfg(feature = "rustfft")]
mod adapting;
mod allocation;
mod arithmetic;
#[cfg(feature = "ndarray")]
pub mod array;
mod buffer;
mod buffer_view;
mod cache;
mod call;
mod composite;
#[cfg(all(feature = "cufft", any(unix, windows)))]
mod cudarc_stream;
mod data;
mod device;
mod erased;
#[doc(hidden)]
pub mod file;
mod filter;
mod in_flight;
mod inherited;
mod orthonormal;
mod pinned;
mod plan;
mod queue;
#[cfg(feature = "realfft")]
pub mod realfft;
#[cfg(feature = "rustfft")]
pub mod rustfft;
mod selection;
mod trial;
mod verbose;
mod views;
#[cfg(all(feature = "wgpu", target_pointer_width = "64"))]
mod wgpu_device;
#[cfg(feature = "cpu")]
pub mod wisdom;
mod workspace;

pub use arithmetic::{Shaped, shaped};
pub use buffer::Buffer;
pub use buffer_view::{BufferView, BufferViewMut};
pub use bytemuck::Pod;
pub use call::Call;
/// The release of cudarc whose streams and slices [`CudarcStream`] takes.
#[cfg(all(feature = "cufft", any(unix, windows)))]
pub use cudarc;
#[cfg(all(feature = "cufft", any(unix, windows)))]
pub use cudarc_stream::{CudarcData, CudarcDataMut, CudarcStream};
pub use data::{Data, DataMut, Operand, OperandMut};
pub use device::Device;
pub use fft_core::backend::{self, DeviceInfo, DeviceKind};
pub use fft_core::lowering;
pub use fft_core::{
    ArrayType, Complex, Descriptor, Element, EmbeddedWork, Error, Extent, Hints, Layout, MAX_AXES,
    Norm, OptimizeStrategy, Placement, PlanKind, PlanMaker, Precision, R2rKind, Real, Response,
    Result, Step, StepBuffer, Window, f16,
};
/// The release of wgpu whose devices and buffers [`WgpuDevice`] takes.
#[cfg(all(feature = "wgpu", target_pointer_width = "64"))]
pub use fft_wgpu::wgpu;
pub use filter::{Filter, FilterBuilder, Mode, StreamingFilter};
pub use pinned::PinnedBuffer;
pub use plan::Plan;
pub use queue::{Event, Queue};
pub use selection::{BackendStatus, backends};
pub use views::{as_complex, as_complex_mut, as_real, as_real_mut};
#[cfg(all(feature = "wgpu", target_pointer_width = "64"))]
pub use wgpu_device::WgpuDevice;
