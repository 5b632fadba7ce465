//! A small line as a first pass and a column pass in one call, with every address a constant.

use num_complex::Complex;

use super::butterfly::{Butterfly, Radix, tile_start, transposed_tile};
use super::first::twiddle_tile;
use super::short::ShortSetup;
use crate::lookahead::Lookahead;
use crate::simd::{Kernel, Routine, Twice, Vector};

pub struct SquareKernel<T> {
    /// Forward and inverse. They take any number of lines, and a first pass's table.
    pub routines: [Routine<ShortSetup<T>, T>; 2],
    pub radices: [usize; 2],
    pub lanes: usize,
}

macro_rules! shapes {
    ($($first:literal $second:literal,)+) => {
        /// `Narrow` takes the shapes that cannot fill a `V`.
        pub(super) fn kernel<V: Vector, Narrow: Vector<Float = V::Float>>(
            length: usize,
        ) -> Option<SquareKernel<V::Float>> {
            $(if length == $first * $second {
                // As a constant, so that the compiler never looks at a kernel that is left out.
                return const {
                    if V::LANES <= $second {
                        shaped::<V, $first, $second>()
                    } else {
                        shaped::<Narrow, $first, $second>()
                    }
                };
            })+
            None
        }
    };
}

// Every length up to 64 that is a product of two radices, and up to 256 most with no factor above 7.
shapes! {
    3 2, 4 2, 5 2, 7 2, 11 2, 13 2,
    3 3, 4 3, 5 3, 6 3, 7 3, 9 3, 11 3, 13 3,
    4 4, 5 4, 6 4, 7 4, 8 4, 10 4, 11 4, 12 4, 13 4, 15 4,
    5 5, 6 5, 7 5, 9 5, 10 5, 11 5, 15 5,
    6 6, 7 6, 9 6,
    7 7, 8 7, 9 7, 10 7, 12 7, 14 7, 15 7,
    8 8, 9 8, 10 8, 12 8, 14 8, 15 8, 16 8,
    9 9, 10 9, 12 9, 14 9, 15 9,
    10 10, 14 10, 15 10, 16 10,
    12 12, 14 12, 15 12, 16 12,
    14 14, 15 14, 16 14, 15 15, 16 15, 16 16,
}

/// Narrow vectors would spill, and each kernel takes time to compile.
const fn is_worthwhile(length: usize, second: usize, lanes: usize) -> bool {
    let longest = match lanes {
        1 if !length.is_power_of_two() => 0,
        1 | 2 => 64,
        4 if !length.is_power_of_two() => 128,
        _ => 256,
    };
    lanes <= second && length <= longest && !cfg!(unoptimised)
}

const fn shaped<V: Vector, const A: usize, const B: usize>() -> Option<SquareKernel<V::Float>>
where
    Radix<A>: Butterfly,
    Radix<B>: Butterfly,
{
    if is_worthwhile(A * B, B, V::LANES) {
        let routines = [V::enter::<Square<A, B, false>>, V::enter::<Square<A, B, true>>];
        Some(SquareKernel { routines, radices: [A, B], lanes: V::LANES })
    } else {
        None
    }
}

struct Square<const A: usize, const B: usize, const INVERSE: bool>;

impl<V: Vector, const A: usize, const B: usize, const INVERSE: bool> Kernel<V>
    for Square<A, B, INVERSE>
where
    Radix<A>: Butterfly,
    Radix<B>: Butterfly,
{
    type Setup = ShortSetup<V::Float>;

    #[inline(always)]
    unsafe fn run(
        lines: &Self::Setup,
        mut source: *const Complex<V::Float>,
        mut target: *mut Complex<V::Float>,
        count: usize,
        table: *const Complex<V::Float>,
        _: Option<&mut Lookahead>,
    ) {
        let table = if A * B <= 8 * V::LANES { Twice::new(table) } else { Twice::merged(table) };
        for _ in 0..count {
            // SAFETY: the caller vouches for the instruction set, the table, and lines of `A·B`.
            unsafe {
                // Entry `[tile][row]`. Only as many tiles as cover `A` are used, or kept.
                let mut middle = [[V::splat(lines.gain, lines.gain); B]; A];
                unroll!(vector in 0..B.div_ceil(V::LANES) => {
                    Self::first_pass(source, vector, lines, table, &mut middle);
                });
                unroll!(tile in 0..A.div_ceil(V::LANES) => {
                    Self::column_pass(middle[tile], target.add(tile_start::<V, A>(tile)));
                });
            }
            source = source.wrapping_byte_offset(lines.source_distance);
            target = target.wrapping_byte_offset(lines.target_distance);
        }
    }
}

impl<const A: usize, const B: usize, const INVERSE: bool> Square<A, B, INVERSE>
where
    Radix<A>: Butterfly,
    Radix<B>: Butterfly,
{
    #[inline(always)]
    fn position(leg: usize, radix: usize) -> usize {
        if INVERSE { (radix - leg) % radix } else { leg }
    }

    /// # Safety
    /// As for the kernel.
    #[inline(always)]
    unsafe fn first_pass<V: Vector>(
        line: *const Complex<V::Float>,
        vector: usize,
        lines: &ShortSetup<V::Float>,
        table: Twice<V::Float>,
        middle: &mut [[V; B]; A],
    ) {
        let column = tile_start::<V, B>(vector);
        let mut legs = [middle[0][0]; A];
        // SAFETY: the columns lie within the line, and their twiddles within the table.
        unsafe {
            unroll_legs!(leg in 0..A => {
                legs[leg] = V::load(line.add(Self::position(leg, A) * B + column));
            });
            if lines.is_scaled {
                unroll_legs!(leg in 0..A => { legs[leg] = legs[leg].scale(lines.gain); });
            }
            Radix::<A>::apply(&mut legs);
            unroll!(tile in 0..A.div_ceil(V::LANES) => {
                twiddle_tile(&mut legs, tile, table.skip(vector * V::LANES * (A - 1)), None);
                let runs = transposed_tile(&legs, tile);
                unroll!(lane in 0..V::LANES => { middle[tile][column + lane] = runs[lane]; });
            });
        }
    }

    /// # Safety
    /// `columns` starts a vector of columns of a line of `B` rows of `A`.
    #[inline(always)]
    unsafe fn column_pass<V: Vector>(mut legs: [V; B], columns: *mut Complex<V::Float>) {
        // SAFETY: the caller vouches for the rows.
        unsafe {
            Radix::<B>::apply(&mut legs);
            unroll_legs!(leg in 0..B => {
                legs[leg].store(columns.add(Self::position(leg, B) * A));
            });
        }
    }
}
