//! The short-time Fourier transform and its inverse, as `scipy.signal.stft` and `istft` define them.

mod forward;
mod framing;
mod inverse;

pub use forward::{Boundary, Stft, stft};
pub use framing::Scaling;
pub use inverse::{Istft, istft};
