//! anyfft for C and Fortran. It has no Rust API: `cargo xtask install` builds it as a static library,
//! and links each shared library from that, with only its own symbols showing.
//!
//! | Header in `include/` | Module | Libraries |
//! |---|---|---|
//! | `anyfft.h` | `native` | `libanyfft` |
//! | `anyfft_mpi.h` | `native::mpi`, and `anyfft_mpi.c` | `libanyfft_mpi` |
//! | `fftw3.h` | `fftw`, and `threads.c` | `libfftw3`, `libfftw3f`, and their `_threads` and `_omp` |
//! | `fftw3-mpi.h` | `fftw::distributed`, and `mpi.c` | `libfftw3_mpi`, `libfftw3f_mpi` |
#![cfg(unix)]

mod arrays;
mod boundary;
mod fftw;
mod native;
mod planned;
mod process;
mod ranks;
mod residence;
mod runner;
mod turns;
