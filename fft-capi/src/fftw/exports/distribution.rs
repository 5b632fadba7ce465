//! What `mpi.c` builds FFTW's MPI interface on.
//!
//! Each function is sound if the program keeps to what FFTW's manual asks, and does nothing but pass
//! that on. So here an unsafe function's whole body is its unsafe block.
#![allow(unsafe_op_in_unsafe_fn)]

use std::ffi::{c_int, c_void};

use super::PLANNER;
use crate::arrays::Arrays;
use crate::boundary::contained;
use crate::fftw::distributed::{Place, Request};
use crate::fftw::failure::complain;
use crate::fftw::plan::Plan;
use crate::ranks::Ranks;

/// Gives the elements to allocate, and in `slabs` the length and the start of each side. All are 0 if
/// there is no such transform.
#[unsafe(export_name = c_name!(anyfft_local_size))]
unsafe extern "C" fn local_size(request: &Request, rank: c_int, size: c_int, slabs: &mut [[isize; 2]; 2]) -> isize {
    let place = Place { rank: rank as usize, size: size as usize };
    let sizes = contained(|| request.arguments()?.local_size(place));
    let (elements, ranges) = sizes.inspect_err(|error| complain("there is no local size", error)).unwrap_or_default();
    *slabs = ranges.map(|range| [range.len() as isize, range.start as isize]);
    isize::try_from(elements).unwrap_or(isize::MAX)
}

/// Takes over the communicator of `ranks`.
#[unsafe(export_name = c_name!(anyfft_plan_distributed))]
unsafe extern "C" fn plan_distributed(request: &Request, ranks: *const Ranks, input: *mut c_void, output: *mut c_void) -> *mut Plan {
    PLANNER.plan_distributed(request, ranks.read(), Arrays::whole(input, output))
}
