//! ONNX's [DFT](Dft) and [STFT](Stft) operators, for a runtime or an importer to call.
//!
//! ```
//! use fft_onnx::Dft;
//!
//! // A node of opset 20 with `onesided = 1`, and 4 as its `dft_length` input.
//! let node = Dft::new(20, [("onesided", 1)])?.dft_length(4)?;
//!
//! // As the model loads, some dimensions are not known.
//! assert_eq!(node.infer_shape(&[None, None, Some(1)])?, [None, Some(3), Some(2)]);
//!
//! // As it runs, all are.
//! let (input, shape) = ([1.0_f32, 2.0, 3.0], [1, 3, 1]);
//! let mut output = vec![0.0; node.output_shape(&shape)?.iter().product()];
//! node.execute(&input, &shape, &mut output)?;
//! assert_eq!(output, [6.0, 0.0, -2.0, -2.0, 2.0, 0.0]);
//! # Ok::<(), fft_onnx::Error>(())
//! ```
//!
//! A tensor is a row-major slice and its shape. Its last dimension is 1 if it is real, and 2 if it is
//! complex. Nodes are cheap to copy and to make, since the plans are in the device's cache. They run
//! on the CPU, unless `on` or `ANYFFT_BACKEND` names a device.

mod arguments;
mod dft;
mod lines;
mod shape;
mod stft;
mod value;

pub use anyfft::{Device, Error, Result};
pub use arguments::Input;
pub use dft::Dft;
pub use half::{bf16, f16};
pub use stft::Stft;
pub use value::Value;
