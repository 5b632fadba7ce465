//! The CPU backend of anyfft: the plans that drive the kernels of `fft-kernels`, which are compiled for
//! AVX-512, AVX2, NEON, WebAssembly's SIMD and plain Rust. Applications reach it through `anyfft`.
//!
//! From the top down, each layer uses only those below it:
//!
//! | Module | Its job |
//! |---|---|
//! | `driver` | Any rank and layout, as one sweep for each axis, by estimate, timing or `wisdom` |
//! | `filter` | Circular filters of any rank, with their transforms and their product fused |
//! | `line` | The algorithms for contiguous lines of any length |
//! | `recipe` | The choice of algorithm and radices, as plain data |
//! | `columns`, `passes`, `transpose` | What lines and strided axes share |
//! | `machine` | The caches, and what each kernel costs |

mod arithmetic;
#[cfg(feature = "calibration")]
mod calibration;
mod columns;
mod compiled;
mod device;
mod driver;
mod engine;
mod filter;
mod grid;
mod line;
mod linked;
mod machine;
mod order;
mod passes;
mod primes;
mod recipe;
mod roots;
mod simd;
mod table;
mod task;
mod threads;
mod transpose;
mod twiddles;
#[doc(hidden)]
pub mod wisdom;

#[cfg(feature = "calibration")]
#[doc(hidden)]
pub use calibration::calibrate;
pub use device::{Cpu, CpuDevice, CpuPlan};
pub use linked::link;
pub use simd::Simd;
#[doc(hidden)]
pub use threads::{ParallelLoop, set_parallel_loop};
