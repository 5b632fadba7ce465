//! Element-wise products and sums along a row, for the arithmetic between transforms.

use crate::kernel::Kernel;
use crate::portable::{Portable, Scalar};
use crate::scalar::{Complex, Float};
use crate::vector::{Register, Vector};

/// How an operand multiplies a complex row.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Weights {
    /// There is none.
    Absent,
    /// A real number for each element.
    Real,
    /// A complex one.
    Complex,
    /// The conjugate of a complex one.
    Conjugate,
}

/// `target = factor·source·weights + addend`, on `count` elements. Any of them may be the target itself.
#[derive(Clone, Copy)]
pub struct Combination<T> {
    /// Whether the source, the addend and the target are complex. If not, nothing is.
    pub is_complex: bool,
    /// A constant, which is not applied if it is 1. With a null source it is the whole product.
    pub factor: Complex<T>,
    /// What the weights are.
    pub kind: Weights,
    /// Their row.
    pub weights: *const u8,
    /// Its row, or null.
    pub addend: *const u8,
}

/// The branches on what there is to do are taken once for so many vectors.
const ABREAST: usize = 4;

pub(crate) struct Combine;

impl<V: Vector> Kernel<V> for Combine {
    type Setup = Combination<V::Float>;

    #[inline(always)]
    unsafe fn run(setup: &Self::Setup, source: *const u8, target: *mut u8, count: usize) {
        // A copy, which the optimiser knows that no store changes.
        let (setup, mut at) = (&{ *setup }, 0);
        let end = count * size_of::<V::Float>() * if setup.is_complex { 2 } else { 1 };
        macro_rules! cover {
            ($combine:ident: $($register:ty, $abreast:expr);+) => {{$(
                while at + $abreast * <$register>::BYTES <= end {
                    // SAFETY: these bytes are within the rows, for which the caller vouches.
                    unsafe { $combine::<$register, { $abreast }>(setup, source, target, at) };
                    at += $abreast * <$register>::BYTES;
                }
            )+}};
        }
        match setup.is_complex {
            true => cover!(complex: V, ABREAST; V, 1; Portable<V::Float>, 1),
            false => cover!(real: V, ABREAST; V, 1; Scalar<V::Float>, 1),
        }
    }
}

/// # Safety
/// The rows have `N` registers from byte `at`.
#[inline(always)]
unsafe fn real<V: Register, const N: usize>(
    setup: &Combination<V::Float>,
    source: *const u8,
    target: *mut u8,
    at: usize,
) {
    // SAFETY: the caller vouches for the rows.
    unsafe {
        let mut values = [V::splat(setup.factor.re); N];
        if !source.is_null() {
            unroll!(i in 0..N => { values[i] = V::load(source.add(at + i * V::BYTES)); });
            if setup.kind != Weights::Absent {
                unroll!(i in 0..N => { values[i] = values[i].mul(V::load(setup.weights.add(at + i * V::BYTES))); });
            }
            if setup.factor.re != V::Float::ONE {
                unroll!(i in 0..N => { values[i] = values[i].scale(setup.factor.re); });
            }
        }
        add_and_store(values, setup.addend, target, at);
    }
}

/// # Safety
/// As for [`real`].
#[inline(always)]
unsafe fn complex<V: Vector, const N: usize>(
    setup: &Combination<V::Float>,
    source: *const u8,
    target: *mut u8,
    at: usize,
) {
    // SAFETY: the caller vouches for the rows. Real weights take half the bytes.
    unsafe {
        let mut values = [V::broadcast(setup.factor); N];
        if !source.is_null() {
            unroll!(i in 0..N => { values[i] = V::load(source.add(at + i * V::BYTES)); });
            match setup.kind {
                Weights::Absent => {}
                Weights::Real => unroll!(i in 0..N => {
                    values[i] = values[i].mul(V::load_planes([setup.weights.add((at + i * V::BYTES) / 2); 2]));
                }),
                Weights::Complex => unroll!(i in 0..N => {
                    let weight = V::load(setup.weights.add(at + i * V::BYTES));
                    let crossed = values[i].swap_parts().mul(weight.imaginary_parts());
                    values[i] = crossed.alternate_product(values[i], weight.real_parts());
                }),
                Weights::Conjugate => unroll!(i in 0..N => {
                    let weight = V::load(setup.weights.add(at + i * V::BYTES));
                    let crossed = values[i].swap_parts().mul(weight.imaginary_parts());
                    values[i] = crossed.opposite_product(values[i], weight.real_parts());
                }),
            }
            if setup.factor.im != V::Float::ZERO {
                unroll!(i in 0..N => { values[i] = values[i].times_one(setup.factor); });
            } else if setup.factor.re != V::Float::ONE {
                unroll!(i in 0..N => { values[i] = values[i].scale(setup.factor.re); });
            }
        }
        add_and_store(values, setup.addend, target, at);
    }
}

/// # Safety
/// As for [`real`].
#[inline(always)]
unsafe fn add_and_store<V: Register, const N: usize>(
    mut values: [V; N],
    addend: *const u8,
    target: *mut u8,
    at: usize,
) {
    // SAFETY: the caller vouches for the rows.
    unsafe {
        if !addend.is_null() {
            unroll!(i in 0..N => { values[i] = values[i].add(V::load(addend.add(at + i * V::BYTES))); });
        }
        unroll!(i in 0..N => { values[i].store(target.add(at + i * V::BYTES)); });
    }
}
