//! The operations that an instruction set provides. [`Portable`](crate::Portable) is their plainest form.

use crate::kernel::Kernel;
use crate::scalar::{Complex, Float};

/// The lanes of the widest vector.
pub const MAX_LANES: usize = 8;

/// A register of reals.
///
/// A value proves that the processor has the instructions: making one is unsafe, and computing with
/// it is safe. Loads and stores need a whole register's worth of memory, at the alignment of a `Float`.
pub trait Register: Copy + 'static {
    /// The format of its numbers.
    type Float: Float;
    /// The bytes that it loads and stores.
    const BYTES: usize = size_of::<Self>();
    /// The reals that it holds.
    const REALS: usize = Self::BYTES / size_of::<Self::Float>();
    /// How many such registers the processor has.
    const COUNT: usize;

    /// [`Kernel::run`], compiled with this instruction set enabled.
    unsafe fn enter<K: Kernel<Self>>(
        setup: &K::Setup,
        source: *const u8,
        target: *mut u8,
        count: usize,
    );

    /// Every real set to `value`.
    unsafe fn splat(value: Self::Float) -> Self;

    /// The reals at `source`.
    #[inline(always)]
    unsafe fn load(source: *const u8) -> Self {
        // SAFETY: the caller vouches for the reals, which is what a register is made of.
        unsafe { source.cast::<Self>().read_unaligned() }
    }

    /// Writes the reals to `target`.
    #[inline(always)]
    unsafe fn store(self, target: *mut u8) {
        // SAFETY: as for `load`.
        unsafe { target.cast::<Self>().write_unaligned(self) }
    }

    /// `self + other`
    fn add(self, other: Self) -> Self;
    /// `self - other`
    fn sub(self, other: Self) -> Self;
    /// `self·other`, real by real, like the products below.
    fn mul(self, other: Self) -> Self;
    /// `self + a·b`
    fn add_product(self, a: Self, b: Self) -> Self;
    /// `self - a·b`
    fn sub_product(self, a: Self, b: Self) -> Self;

    /// Every real set to `value`.
    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        // SAFETY: `self` proves the instruction set.
        unsafe { Self::splat(Self::Float::from_f64(value)) }
    }

    /// `factor·self`
    #[inline(always)]
    fn scale(self, factor: Self::Float) -> Self {
        // SAFETY: `self` proves the instruction set.
        self.mul(unsafe { Self::splat(factor) })
    }

    /// `self + factor·other`
    #[inline(always)]
    fn add_times(self, other: Self, factor: f64) -> Self {
        self.add_product(other, self.constant(factor))
    }

    /// `self - factor·other`
    #[inline(always)]
    fn sub_times(self, other: Self, factor: f64) -> Self {
        self.sub_product(other, self.constant(factor))
    }
}

/// A register of `LANES` interleaved complex numbers.
///
/// Shuffles are cheapest within each 16-byte *block* of a register, so some operations keep to blocks.
pub trait Vector: Register {
    /// The complex numbers that it holds.
    const LANES: usize = Self::REALS / 2;

    /// The fewest vectors that can be stored transposed: see [`store_run`](Self::store_run).
    const RUN: usize = Self::LANES;

    /// Every lane set to `value`.
    unsafe fn broadcast(value: Complex<Self::Float>) -> Self;

    /// `a·b - self` in the real parts, and `a·b + self` in the imaginary ones.
    fn alternate_product(self, a: Self, b: Self) -> Self;
    /// The same with the other signs.
    #[inline(always)]
    fn opposite_product(self, a: Self, b: Self) -> Self {
        self.mul(self.constant(-1.0)).alternate_product(a, b)
    }
    /// `(im, re)` in each lane.
    fn swap_parts(self) -> Self;
    /// `(re, re)` in each lane.
    fn real_parts(self) -> Self;
    /// `(im, im)` in each lane.
    fn imaginary_parts(self) -> Self;
    /// The lanes from last to first.
    fn reverse_lanes(self) -> Self;
    /// In each block, the first half of the reals of `self`, alternating with those of `other`.
    fn zip_low(self, other: Self) -> Self;
    /// The same for the second half.
    fn zip_high(self, other: Self) -> Self;
    /// In each block, the real parts of `self` and then those of `other`. It undoes the zips.
    fn unzip_real(self, other: Self) -> Self;
    /// The same for the imaginary parts.
    fn unzip_imaginary(self, other: Self) -> Self;

    /// Transposes the first `LANES` rows, as a square of complex numbers.
    fn transpose(rows: &mut [Self; MAX_LANES]);

    /// Writes a block of `self`, then one of `other`, and so on.
    #[inline(always)]
    unsafe fn store_alternating_blocks(self, other: Self, target: *mut u8) {
        const { assert!(Self::BYTES <= 16) };
        // SAFETY: the caller vouches for two vectors.
        unsafe {
            self.store(target);
            other.store(target.add(Self::BYTES));
        }
    }

    /// Reads what [`store_alternating_blocks`](Self::store_alternating_blocks) writes.
    #[inline(always)]
    unsafe fn load_alternating_blocks(source: *const u8) -> [Self; 2] {
        const { assert!(Self::BYTES <= 16) };
        // SAFETY: the caller vouches for two vectors.
        unsafe { [Self::load(source), Self::load(source.add(Self::BYTES))] }
    }

    /// Pairs up `LANES` real parts and as many imaginary parts.
    #[inline(always)]
    unsafe fn load_planes([re, im]: [*const u8; 2]) -> Self {
        let mut lanes = [Complex::ZERO; MAX_LANES];
        // SAFETY: the caller vouches for the instruction set and for both runs of reals.
        unsafe {
            let [re, im] = [re.cast::<Self::Float>(), im.cast()];
            unroll!(lane in 0..Self::LANES => { lanes[lane] = Complex::new(*re.add(lane), *im.add(lane)); });
            Self::load(lanes.as_ptr().cast())
        }
    }

    /// Writes what [`load_planes`](Self::load_planes) reads.
    #[inline(always)]
    unsafe fn store_planes(self, [re, im]: [*mut u8; 2]) {
        let mut lanes = [Complex::<Self::Float>::ZERO; MAX_LANES];
        // SAFETY: the caller vouches for both runs of reals, and no vector has more lanes than the array.
        unsafe {
            self.store(lanes.as_mut_ptr().cast());
            let [re, im] = [re.cast::<Self::Float>(), im.cast()];
            unroll!(lane in 0..Self::LANES => { (*re.add(lane), *im.add(lane)) = (lanes[lane].re, lanes[lane].im); });
        }
    }

    /// The transpose of the vectors that lie `offset` bytes into the first `LANES` rows.
    #[inline(always)]
    unsafe fn load_transposed(rows: &[*mut u8; MAX_LANES], offset: usize) -> [Self; MAX_LANES] {
        // SAFETY: the caller vouches for a vector in each row.
        unsafe {
            let mut tile = [Self::splat(Self::Float::ZERO); MAX_LANES];
            unroll!(lane in 0..Self::LANES => { tile[lane] = Self::load(rows[lane].add(offset)); });
            Self::transpose(&mut tile);
            tile
        }
    }

    /// Writes each lane of the first `RUN` vectors to its row, `offset` bytes into it.
    #[inline(always)]
    unsafe fn store_run(mut run: [Self; MAX_LANES], rows: &[*mut u8; MAX_LANES], offset: usize) {
        Self::transpose(&mut run);
        unroll!(lane in 0..Self::LANES => {
            // SAFETY: the caller vouches for a run in each row, which here is a vector.
            unsafe { run[lane].store(rows[lane].add(offset)) };
        });
    }

    /// Writes what [`load_transposed`](Self::load_transposed) reads.
    #[inline(always)]
    unsafe fn store_transposed(
        tile: [Self; MAX_LANES],
        rows: &[*mut u8; MAX_LANES],
        offset: usize,
    ) {
        unroll!(index in 0..Self::LANES / Self::RUN => {
            let mut run = tile;
            unroll!(vector in 0..Self::RUN => { run[vector] = tile[index * Self::RUN + vector]; });
            // SAFETY: the caller vouches for a vector in each row.
            unsafe { Self::store_run(run, rows, offset + index * Self::RUN * Complex::<Self::Float>::BYTES) };
        });
    }

    /// The imaginary parts of a vector of twiddles. It may read one real past them.
    #[inline(always)]
    unsafe fn load_imaginary_parts(twiddles: *const u8) -> Self {
        // SAFETY: the caller vouches for the vector.
        unsafe { Self::load(twiddles).imaginary_parts() }
    }

    /// `self + i·other`
    #[inline(always)]
    fn add_i(self, other: Self, i: QuarterTurn<Self>) -> Self {
        self.add_product(other.swap_parts(), i.0)
    }

    /// `self - i·other`
    #[inline(always)]
    fn sub_i(self, other: Self, i: QuarterTurn<Self>) -> Self {
        self.sub_product(other.swap_parts(), i.0)
    }

    /// `self + i·factor·other`
    #[inline(always)]
    fn add_i_times(self, other: Self, i: QuarterTurn<Self>, factor: f64) -> Self {
        self.add_product(other.swap_parts(), i.0.mul(self.constant(factor)))
    }

    /// `self - i·factor·other`
    #[inline(always)]
    fn sub_i_times(self, other: Self, i: QuarterTurn<Self>, factor: f64) -> Self {
        self.sub_product(other.swap_parts(), i.0.mul(self.constant(factor)))
    }

    /// `(1, -1)` in each lane. Multiplying by it conjugates.
    #[inline(always)]
    fn conjugator(self) -> Self {
        // SAFETY: `self` proves the instruction set.
        unsafe { Self::broadcast(Complex::new(Self::Float::ONE, -Self::Float::ONE)) }
    }

    /// The complex product of every lane with one number.
    #[inline(always)]
    fn times_one(self, other: Complex<Self::Float>) -> Self {
        // SAFETY: `self` proves the instruction set.
        let re = unsafe { Self::splat(other.re) };
        self.swap_parts().scale(other.im).alternate_product(self, re)
    }

    /// [`times_one`](Self::times_one), for the vector at `source`.
    #[inline(always)]
    unsafe fn load_times_one(source: *const u8, other: Complex<Self::Float>) -> Self {
        // SAFETY: the caller vouches for the vector.
        unsafe { Self::load(source) }.times_one(other)
    }
}

/// Which real of two registers makes a lane of their `zip_low`, for half 0, or of their `zip_high`.
#[inline(always)]
pub(crate) fn zipped_real<V: Vector>(half: usize, lane: usize) -> usize {
    let per_block = V::BYTES.min(16) / Complex::<V::Float>::BYTES;
    (lane / per_block * 2 + half) * per_block + lane % per_block
}

/// The signs that turn `(im, re)` into the product with `i`, or with `-i` in an inverse transform. So
/// one butterfly serves both directions.
#[derive(Clone, Copy)]
pub struct QuarterTurn<V>(V);

impl<V: Vector> QuarterTurn<V> {
    /// # Safety
    /// The processor has `V`'s instructions.
    #[inline(always)]
    pub unsafe fn new(inverse: bool) -> Self {
        let signs = if size_of::<V::Float>() == 4 {
            [-1.0_f32, 1.0, 1.0, -1.0].as_ptr().cast::<Complex<V::Float>>()
        } else {
            [-1.0_f64, 1.0, 1.0, -1.0].as_ptr().cast()
        };
        // SAFETY: the constant holds two numbers of this format.
        Self(unsafe { V::broadcast(*signs.add(usize::from(inverse))) })
    }
}

/// Defines [`Register::enter`] for a list of target features.
#[macro_export]
macro_rules! enter_with {
    ($($features:literal)?) => {
        $(#[target_feature(enable = $features)])?
        unsafe fn enter<K: $crate::Kernel<Self>>(
            setup: &K::Setup,
            source: *const u8,
            target: *mut u8,
            count: usize,
        ) {
            $crate::align_frame::<Self>();
            // SAFETY: the caller keeps the kernel's contract.
            unsafe { K::run(setup, source, target, count) }
        }
    };
}

/// Implements [`Register`] with x86's intrinsics, for so many registers of a format.
#[macro_export]
macro_rules! x86_register {
    ($count:literal of $float:ty, $features:literal:
        $splat:ident, $add:ident, $sub:ident, $mul:ident, $fmadd:ident, $fnmadd:ident) => {
        type Float = $float;
        const COUNT: usize = $count;

        $crate::enter_with!($features);

        #[inline(always)]
        unsafe fn splat(value: $float) -> Self {
            // SAFETY: the caller vouches for the instruction set.
            Self(unsafe { $splat(value) })
        }

        $crate::intrinsics! {
            fn add(x, other) = $add(x, other);
            fn sub(x, other) = $sub(x, other);
            fn mul(x, other) = $mul(x, other);
            fn add_product(x, a, b) = $fmadd(a, b, x);
            fn sub_product(x, a, b) = $fnmadd(a, b, x);
        }
    };
}

/// Defines methods of a one-register newtype, each as an expression of intrinsics.
#[macro_export]
macro_rules! intrinsics {
    ($(fn $name:ident($this:ident $(, $argument:ident)*) = $body:expr;)+) => {$(
        #[inline(always)]
        #[allow(unused_unsafe, reason = "a few are no operation at all")]
        fn $name(self $(, $argument: Self)*) -> Self {
            let ($this, $($argument),*) = (self.0, $($argument.0),*);
            // SAFETY: `self` proves the instruction set.
            Self(unsafe { $body })
        }
    )+};
}
