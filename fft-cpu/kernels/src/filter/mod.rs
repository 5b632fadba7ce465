//! The kernels of a fused filter. Unlike the others, they keep real and imaginary parts in separate registers.
//!
//! A filter never puts its spectrum in order, so that form costs it one shuffle on the way in and one on the way out. In
//! return a twiddle needs no shuffle, a quarter turn costs nothing, and the inverse transform is the forward one with the
//! parts exchanged.

mod convert;
mod leaves;
mod pass;
mod real;
mod split;

pub use leaves::Leaves;
pub use pass::{FilterPass, PassKind};
pub use real::RealEnd;
pub use split::unzipped_element;

use crate::kernel::Routine;
use crate::vector::Vector;

/// A pass on the way down, and on the way back.
type BothWays<Setup> = [Routine<Setup>; 2];

/// They take a register's worth of elements at a time, which is twice the lanes.
pub struct FilterKernels<T> {
    /// By radix and kind.
    pub pass: fn(usize, PassKind) -> Option<BothWays<FilterPass<T>>>,
    /// The first pass of real data, by radix.
    pub real: fn(usize) -> Option<BothWays<RealEnd>>,
    /// The elements of a leaf.
    pub leaf: usize,
    /// For registers whose elements are in order, and for those that were [unzipped](unzipped_element).
    pub leaves: [Routine<Leaves<T>>; 2],
    /// Converts `count` bytes in place, from split to interleaved and back. The setup says whether they are unzipped.
    pub conversions: [Routine<bool>; 2],
}

impl<T> FilterKernels<T> {
    pub(crate) const fn new<V: Vector<Float = T>>() -> Self {
        Self {
            pass: pass::routines::<V>,
            real: real::routines::<V>,
            leaf: leaves::length::<V>(),
            leaves: leaves::routines::<V>(),
            conversions: [V::enter::<convert::Convert<false>>, V::enter::<convert::Convert<true>>],
        }
    }
}
