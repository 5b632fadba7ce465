//! NumPy's and SciPy's FFT functions, on [`ndarray`]'s arrays.
//!
//! ```
//! use anyfft::Norm;
//! use anyfft::array::{irfft, rfft};
//! use ndarray::Array2;
//!
//! let x = Array2::from_shape_fn((5, 3), |(row, column)| (row * column) as f64);
//! let spectrum = rfft(&x).axis(0).norm(Norm::Ortho).run()?;
//! assert_eq!(spectrum.dim(), (3, 3));
//!
//! let mut back = Array2::zeros((5, 3));
//! irfft(&spectrum).axis(0).length(5).norm(Norm::Ortho).run_into(&mut back)?;
//! assert!((back - x).iter().all(|error| error.abs() < 1e-12));
//! # Ok::<(), anyfft::Error>(())
//! ```
//!
//! A function starts a call, methods stand for Python's keyword arguments, and `run` or `run_into`
//! ends it. `run` gives a new array in row-major order.
//!
//! | Python | Here |
//! |---|---|
//! | `axis=`, `axes=` | [`axis`](Transform::axis), [`axes`](Transform::axes) |
//! | `n=`, `s=` | [`length`](Transform::length), [`lengths`](Transform::lengths) |
//! | `norm=` | [`norm`](Transform::norm) |
//! | `workers=` | [`threads`](Transform::threads) |
//! | `out=` | [`run_into`](Transform::run_into) |
//!
//! Any view will do, on either side: transposed, sliced, reversed or, as input, broadcast. Its
//! strides become those of an ordinary [`Plan`](crate::Plan), which the device's cache keeps.
//!
//! Calls run on the CPU, unless [`on`](Transform::on) names a device, or `ANYFFT_BACKEND` did when
//! the process made its first call.

mod axes;
#[doc(hidden)]
pub mod binding;
mod contiguous;
mod convolve;
mod fourier;
mod frequencies;
mod job;
mod kept;
mod passes;
mod request;
mod resources;
mod scalar;
mod shift;
mod short_time;
mod shuffle;
mod storage;
mod symmetry;
mod temporary;
mod transform;
mod trigonometric;

pub use axes::AxisIndex;
pub use convolve::{Convolution, correlate, fftconvolve};
pub use fourier::{
    fft, fft2, fftn, hfft, hfft2, hfftn, ifft, ifft2, ifftn, ihfft, ihfft2, ihfftn, irfft, irfft2,
    irfftn, rfft, rfft2, rfftn,
};
pub use frequencies::{
    fftfreq, next_fast_len, next_fast_real_len, prev_fast_len, prev_fast_real_len, rfftfreq,
};
/// The release of ndarray that these functions take.
#[doc(no_inline)]
pub use ndarray;
pub use scalar::{Float, Scalar};
pub use shift::{Shift, fftshift, ifftshift};
pub use short_time::{Boundary, Istft, Scaling, Stft, istft, stft};
pub use shuffle::{Shuffle, shuffle, shuffle_backward};
pub use transform::Transform;
pub use trigonometric::{dct, dctn, dst, dstn, idct, idctn, idst, idstn};

#[doc(no_inline)]
pub use crate::{Mode, Window};
