//! Real transforms that are a single butterfly, down adjacent columns: each real of a register is a line.

use crate::butterfly::{Dct2, Dct3, Legs, RealButterfly, RealForward, RealInverse};
use crate::kernel::{Kernel, Routine};
use crate::vector::Register;

/// The most legs that a real butterfly has.
pub const LONGEST_REAL_BUTTERFLY: usize = 32;

/// The transforms that have real butterflies. Spectra are in half-complex order.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum RealKind {
    /// The DFT of reals.
    Forward,
    /// Its inverse.
    Inverse,
    /// The DCT-II.
    Dct2,
    /// The DCT-III.
    Dct3,
}

/// Rows of `count` bytes, a whole number of registers, which may be transformed in place.
///
/// Each leg has its own place and weight on each side. So one butterfly serves any order of the bins,
/// a scale, orthonormal weights, and sines as well as cosines.
pub struct RealColumns<T> {
    /// Where each leg's row starts in the source, in bytes.
    pub sources: [isize; LONGEST_REAL_BUTTERFLY],
    /// The same in the target.
    pub targets: [isize; LONGEST_REAL_BUTTERFLY],
    /// What each leg is multiplied by as it is loaded.
    pub source_weights: [T; LONGEST_REAL_BUTTERFLY],
    /// The same as it is stored, with [`RealKernel::factors`].
    pub target_weights: [T; LONGEST_REAL_BUTTERFLY],
    /// How many such sets of rows one call takes.
    pub groups: usize,
    /// From one set to the next, in the source and in the target, in bytes.
    pub group_strides: [isize; 2],
}

/// The kernel for one kind and length.
#[derive(Clone, Copy)]
pub struct RealKernel<T> {
    /// The loop.
    pub routine: Routine<RealColumns<T>>,
    /// What the butterfly leaves each output to be multiplied by.
    pub factors: &'static [f64],
}

pub(crate) fn kernel<V: Register>(kind: RealKind, length: usize) -> Option<RealKernel<V::Float>> {
    // Other lengths are rare, and take long to compile. The DFT of an even one has a kernel of its own.
    let kernels = match kind {
        RealKind::Forward | RealKind::Inverse => with_radix!(length, R => const {
            if R % 2 == 1 && R < 16 { Some([of::<V, RealForward<R>>(), of::<V, RealInverse<R>>()]) } else { None }
        }),
        RealKind::Dct2 | RealKind::Dct3 => with_radix!(length, R => const {
            if R <= 8 || R.is_multiple_of(4) && R != 20 { Some([of::<V, Dct2<R>>(), of::<V, Dct3<R>>()]) } else { None }
        }),
    };
    kernels.map(|kernels| kernels[usize::from(matches!(kind, RealKind::Inverse | RealKind::Dct3))])
}

const fn of<V: Register, B: RealButterfly>() -> RealKernel<V::Float> {
    RealKernel { routine: V::enter::<Down<B>>, factors: B::FACTORS }
}

struct Down<B>(B);

impl<V: Register, B: RealButterfly> Kernel<V> for Down<B> {
    type Setup = RealColumns<V::Float>;

    #[inline(always)]
    unsafe fn run(setup: &Self::Setup, mut source: *const u8, mut target: *mut u8, count: usize) {
        for _ in 0..setup.groups {
            let mut column = 0;
            while column < count {
                // SAFETY: the caller vouches for a row at each leg of each group.
                unsafe {
                    // Hidden, so that the optimiser reads the tables as it goes. It would copy them to
                    // the stack first, which takes as long as a short row.
                    let setup =
                        &*std::ptr::from_ref(setup).byte_offset(crate::optimiser::opaque(0));
                    let (source, target) = (source.add(column), target.add(column));
                    B::apply::<V>(&mut WeightedLegs { setup, source, target });
                }
                column += V::BYTES;
            }
            source = source.wrapping_offset(setup.group_strides[0]);
            target = target.wrapping_offset(setup.group_strides[1]);
        }
    }
}

struct WeightedLegs<'a, T> {
    setup: &'a RealColumns<T>,
    source: *const u8,
    target: *mut u8,
}

impl<V: Register> Legs<V> for WeightedLegs<'_, V::Float> {
    #[inline(always)]
    unsafe fn load(&mut self, leg: usize) -> V {
        // SAFETY: the kernel's caller vouches for the leg.
        unsafe { V::load(self.source.offset(self.setup.sources[leg])) }
            .scale(self.setup.source_weights[leg])
    }

    #[inline(always)]
    unsafe fn store(&mut self, leg: usize, value: V) {
        let value = value.scale(self.setup.target_weights[leg]);
        // SAFETY: the kernel's caller vouches for the leg.
        unsafe { value.store(self.target.offset(self.setup.targets[leg])) }
    }
}
