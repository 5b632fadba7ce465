//! Every kernel, compiled for one vector type.

use crate::filter::FilterKernels;
use crate::kernel::Routine;
use crate::vector::{Register, Vector};
use crate::{
    column, combine, cosine_lines, first, folded, fused, fused_planar, matrix, planar, planar_pass,
    pointwise, prime, real_columns, real_pass, reorder, short, short_real, transpose,
};

/// Finds a kernel by its radix, in one of its variants.
type Lookup<Setup, Variant = bool> = fn(usize, Variant) -> Option<Routine<Setup>>;

/// Every kernel, compiled for one vector type. A lookup gives `None` for a shape that has none.
pub struct KernelSet<T: 'static> {
    /// It is part of the names of recipes, and so of wisdom.
    pub name: &'static str,
    /// The complex numbers of a vector.
    pub lanes: usize,
    /// By radix, and whether it multiplies by twiddles.
    pub column: Lookup<column::ColumnPass<T>>,
    /// For a prime that has no butterfly: without twiddles, and with them.
    pub prime_column: [Routine<column::ColumnPass<T>>; 2],
    /// By radix and variant. A radix that has any has the general one.
    pub first: Lookup<first::FirstPass<T>, first::FirstKind>,
    /// The first pass of a planar line, by radix.
    pub from_planes: fn(usize) -> Option<Routine<planar_pass::FromPlanes<T>>>,
    /// Its last pass, by radix.
    pub to_planes: fn(usize) -> Option<Routine<planar_pass::ToPlanes<T>>>,
    /// By radix, and whether it is an inverse.
    pub real: Lookup<real_pass::RealPass<T>>,
    /// By kind and length.
    pub real_columns: fn(real_columns::RealKind, usize) -> Option<real_columns::RealKernel<T>>,
    /// By length, and whether it is a DCT-III and not a DCT-II.
    pub cosine_lines: Lookup<real_columns::RealColumns<T>>,
    /// By length.
    pub short: fn(usize) -> Option<Routine<short::ShortLines<T>>>,
    /// By the pairs of a real line, and whether it is an inverse.
    pub short_real: Lookup<short::ShortLines<T>>,
    /// By length.
    pub fused: fn(usize) -> Option<fused::FusedKernel<short::ShortLines<T>>>,
    /// The same for a planar line.
    pub fused_planar: fn(usize) -> Option<fused::FusedKernel<fused_planar::PlanarLines<T>>>,
    /// By the vectors of half a line.
    pub folded: fn(usize) -> Option<Routine<folded::FoldedLines<T>>>,
    /// By the vectors of an output line.
    pub matrix: fn(usize) -> Option<Routine<matrix::MatrixLines<T>>>,
    /// Those of a fused filter.
    pub filter: FilterKernels<T>,
    /// The product with a table.
    pub multiply: Routine<pointwise::Product<T>>,
    /// Any other element-wise arithmetic.
    pub combine: Routine<combine::Combination<T>>,
    /// Between a real line's spectrum and that of its pairs.
    pub untangle: Routine<pointwise::Untangling<T>>,
    /// Before the FFT of a real-to-real line, and after it.
    pub reorder: [Routine<reorder::Reordering<T>>; 2],
    /// Of reals, and of complex numbers.
    pub transpose: [Routine<transpose::Transposition>; 2],
    /// From planes to pairs.
    pub interleave: Routine<planar::Planes>,
    /// From pairs to planes.
    pub deinterleave: Routine<planar::Planes>,
}

impl<T> KernelSet<T> {
    /// The kernels for `V`. `Narrow` takes the fused lines that cannot fill it, and `Reals` the real
    /// butterflies.
    pub const fn new<V, Narrow, Reals>(name: &'static str) -> Self
    where
        V: Vector<Float = T>,
        Narrow: Vector<Float = T>,
        Reals: Register<Float = T>,
    {
        Self {
            name,
            lanes: V::LANES,
            column: column::routine::<V>,
            prime_column: [V::enter::<prime::Prime<false>>, V::enter::<prime::Prime<true>>],
            first: first::routine::<V>,
            from_planes: planar_pass::first::<V>,
            to_planes: planar_pass::last::<V>,
            real: real_pass::routine::<V>,
            real_columns: real_columns::kernel::<Reals>,
            cosine_lines: cosine_lines::routine::<V>,
            short: short::routine::<V>,
            short_real: short_real::routine::<V>,
            fused: fused::kernel::<V, Narrow>,
            fused_planar: fused_planar::kernel::<V>,
            folded: folded::routine::<V>,
            matrix: matrix::routine::<V>,
            filter: FilterKernels::new::<V>(),
            multiply: V::enter::<pointwise::Multiply>,
            combine: V::enter::<combine::Combine>,
            untangle: V::enter::<pointwise::Untangle>,
            reorder: [V::enter::<reorder::Reorder<true>>, V::enter::<reorder::Reorder<false>>],
            transpose: [
                V::enter::<transpose::Transpose<false>>,
                V::enter::<transpose::Transpose<true>>,
            ],
            interleave: V::enter::<planar::Interleave<true>>,
            deinterleave: V::enter::<planar::Interleave<false>>,
        }
    }

    /// This set of one lane, with `V` for its short lines. Longer ones can always fill wider vectors.
    pub const fn with_short<V: Vector<Float = T>>(&self, name: &'static str) -> Self {
        Self {
            name,
            short: short::routine::<V>,
            short_real: short_real::routine::<V>,
            fused: |_| None,
            filter: FilterKernels { ..self.filter },
            ..*self
        }
    }

    /// The bytes of a vector.
    pub const fn vector_bytes(&self) -> usize {
        2 * self.lanes * size_of::<T>()
    }

    /// The columns that its real butterflies take at once. A set of one lane takes them one by one.
    pub const fn real_width(&self) -> usize {
        if self.lanes == 1 { 1 } else { 2 * self.lanes }
    }
}
