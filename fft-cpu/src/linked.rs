//! The ways into the engine, for each precision that the program has asked for.
//!
//! A precision is almost two megabytes of code, and a device is reached through a table of methods, from which
//! the linker can drop nothing. So the device names neither precision. [`link`] does, inlined in the caller's
//! code, where the precision is usually a constant.

use std::sync::atomic::AtomicPtr;
use std::sync::atomic::Ordering::Relaxed;

use fft_core::backend::Arithmetic;
use fft_core::backend::engine::{Circular, Fused};
use fft_core::{Error, Precision, Problem, Result};

use crate::compiled::Compiled;
use crate::driver::Program;
use crate::simd::Simd;
use crate::{arithmetic, filter};

pub struct Entrances {
    pub build: fn(&Problem, Simd) -> Result<Program>,
    pub fuse: Fuse,
    pub compute: unsafe fn(&Arithmetic, [*mut u8; 4], Simd),
}

type Fuse = fn(&Circular, Simd) -> Result<Option<Box<dyn Fused>>>;

static SINGLE: Entrances = Entrances::of::<f32>();
static DOUBLE: Entrances = Entrances::of::<f64>();
/// Single's and double's, or null.
static LINKED: [AtomicPtr<Entrances>; 2] = [const { AtomicPtr::new(std::ptr::null_mut()) }; 2];

impl Entrances {
    const fn of<T: Compiled>() -> Self {
        Self {
            build: Program::new::<T>,
            fuse: filter::fuse::<T>,
            compute: arithmetic::compute::<T>,
        }
    }
}

/// Lets every CPU device of the process compute in `precision`. Half is computed in single.
#[inline(always)]
pub fn link(precision: Precision) {
    let entrances = if precision == Precision::Double { &DOUBLE } else { &SINGLE };
    // Threads that only read share the cache line.
    if slot(precision).load(Relaxed).is_null() {
        slot(precision).store(std::ptr::from_ref(entrances).cast_mut(), Relaxed);
    }
}

pub fn entrances(precision: Precision) -> Result<&'static Entrances> {
    // SAFETY: it is null, or the address of a static that never changes.
    let linked = unsafe { slot(precision).load(Relaxed).as_ref() };
    linked.ok_or_else(|| {
        Error::unsupported(format!("{precision} precision has not been given to `fft_cpu::link`"))
    })
}

#[inline(always)]
fn slot(precision: Precision) -> &'static AtomicPtr<Entrances> {
    &LINKED[usize::from(precision == Precision::Double)]
}
