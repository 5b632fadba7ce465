//! Transforms of contiguous lines, one algorithm a file. A [`Recipe`](crate::recipe::Recipe) says which to use.

mod bluestein;
mod build;
mod convolution;
mod first_pass;
mod four_step;
mod half_complex;
mod interface;
mod matrix;
mod mixed_radix;
mod one_kernel;
mod rader;
mod real;
mod real_butterfly;
mod real_mixed_radix;
mod real_to_real;
mod transposed;

pub use build::build;
#[cfg(feature = "calibration")]
pub use first_pass::First;
pub use interface::Line;
pub use one_kernel::short_lines;
pub use real_butterfly::real_columns;
