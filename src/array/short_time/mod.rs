//! The short-time Fourier transform and its inverse, as `scipy.signal.stft` and `istft` define them.

mod forward;
mod framing;
mod inverse;
mod overlap_add;

pub use forward::{Boundary, Stft, stft};
pub use framing::{Frames, Scaling};
pub use inverse::{Istft, istft};
