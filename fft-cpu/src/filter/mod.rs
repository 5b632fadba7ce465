//! A circular filter whose transforms and product are fused, and whose spectrum is never put in order.
//!
//! Read a line as a polynomial. Circular convolution is its product with the kernel's, modulo `xⁿ - 1`. A pass of radix
//! `r` splits a block that is modulo `x^(rm) - ζ` into `r` blocks, modulo `xᵐ` less each `r`th root of `ζ`. All the columns of
//! a block share their twiddles, so nothing crosses the lanes. The blocks then have nothing more to do with one another.
//! Each is filtered to the end while it is in the cache, and a pass back joins them. See Bernstein, "Multidigit
//! multiplication for mathematicians" (2001).
//!
//! Each axis is a [`Tier`] of such passes. The blocks of its last pass are rows, which the next axis's tier filters one
//! after another; those of the last axis are leaves, which one kernel finishes. A tier pads and crops only its own axis,
//! so the array is never whole: the lines that are zero or unwanted do not exist.
//!
//! Real data needs only the blocks of half the roots, which are complex. The two real ones make up a real filter that is a
//! few times shorter, the *remainder*, which is a tier again.

mod layout;
mod leaves;
mod padding;
mod pass;
mod tier;

use fft_core::Result;
use fft_core::backend::engine::{Circular, Fused};
use fft_kernels::{Complex, Float};
use layout::Form;
use tier::{Job, Tier};

use crate::compiled::Compiled;
use crate::recipe::Planner;
use crate::simd::Simd;
use crate::table::check_room;

struct Filter<T> {
    first: Tier<T>,
    action: String,
}

pub fn fuse<T: Compiled>(filter: &Circular, simd: Simd) -> Result<Option<Box<dyn Fused>>> {
    check_room(
        filter
            .lengths
            .iter()
            .fold(filter.number.bytes(), |bytes, &length| bytes.saturating_mul(length)),
    )?;
    let Some(recipe) = Planner::<T>::new(simd).filter(&filter.lengths, !filter.number.is_complex)
    else {
        return Ok(None);
    };
    let first = Tier::first(filter, &recipe, Form::Natural)?;
    let action = format!("fused filter of {:?}, {recipe}{}", filter.lengths, first.team);
    Ok(Some(Box::new(Filter { first, action })))
}

impl<T: Float> Fused for Filter<T> {
    fn spectrum_bytes(&self) -> usize {
        self.first.spectrum_bytes()
    }

    fn scratch_bytes(&self) -> usize {
        self.first.scratch_bytes()
    }

    fn table_bytes(&self) -> usize {
        self.first.table_bytes()
    }

    fn action(&self) -> String {
        self.action.clone()
    }

    unsafe fn prepare(
        &self,
        input: *const u8,
        spectrum: *mut u8,
        scratch: *mut u8,
        gain: f64,
        conjugates: bool,
    ) {
        let preparing = Some(Complex::new(gain, if conjugates { -gain } else { gain }).cast());
        // SAFETY: the caller vouches for the arrays, and a preparation writes no output.
        unsafe { self.first.run(input, std::ptr::null_mut(), Job { spectrum, scratch, preparing }) }
    }

    unsafe fn run(&self, input: *const u8, output: *mut u8, spectrum: *const u8, scratch: *mut u8) {
        // SAFETY: the caller vouches for the arrays, and only a preparation writes the spectrum.
        unsafe {
            self.first.run(
                input,
                output,
                Job { spectrum: spectrum.cast_mut(), scratch, preparing: None },
            )
        }
    }
}
