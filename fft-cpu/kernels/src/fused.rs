//! A small line as a first pass and a column pass in one call, with every address a constant.

use std::mem::MaybeUninit;

use crate::butterfly::{Butterfly, OPERATIONS, Plain, Radix, Strided, tile_of, tile_start};
use crate::first::FirstLegs;
use crate::kernel::{Kernel, Routine};
use crate::optimiser::opaque;
use crate::scalar::Complex;
use crate::short::ShortLines;
use crate::twiddles::Twiddles;
use crate::vector::{QuarterTurn, Vector};

/// The kernel for one length.
pub struct FusedKernel<Setup> {
    /// It takes any number of lines. Their table is that of a [spread](crate::FirstKind::Spread) first pass.
    pub routine: Routine<Setup>,
    /// Those of the first pass and of the column pass.
    pub radices: [usize; 2],
    /// The lanes of its vectors.
    pub lanes: usize,
    /// About how many a line takes.
    pub instructions: usize,
}

impl<Setup> FusedKernel<Setup> {
    pub(crate) const fn new<V: Vector>(routine: Routine<Setup>, radices: [usize; 2]) -> Self {
        Self { routine, radices, lanes: V::LANES, instructions: instructions::<V>(radices) }
    }
}

/// The largest radix of a first pass.
const LARGEST_FIRST: usize = 16;

/// `Narrow` takes the lengths that cannot fill a `V`.
pub(crate) fn kernel<V: Vector, Narrow: Vector<Float = V::Float>>(
    length: usize,
) -> Option<FusedKernel<ShortLines<V::Float>>> {
    let [first, second] = best_shape::<V>(length).or(best_shape::<Narrow>(length))?;
    // As a constant, so that the compiler never looks at a kernel that is left out.
    with_radix!(first, A => with_radix!(second, B => const {
        match (best_shape::<V>(A * B), best_shape::<Narrow>(A * B)) {
            (Some([first, _]), _) if first == A => Some(shaped::<V, A, B>()),
            (None, Some([first, _])) if first == A => Some(shaped::<Narrow, A, B>()),
            _ => None,
        }
    }))
}

/// Each kernel takes time to compile, and a line of many vectors gains little over two calls. So the longer a
/// length is, the smaller its factors must be.
const fn is_worthwhile<V: Vector>(length: usize) -> bool {
    let largest_prime = match (V::LANES, length) {
        _ if cfg!(unoptimised) => return false,
        (1, ..=64) | (2 | 4, 129..=256) => 2,
        (4.., 257..=512) if V::COUNT > 16 => 2,
        (2.., ..=64) => 7,
        (2.., ..=128) | (8, ..=256) if length.is_multiple_of(4) => 5,
        _ => return false,
    };
    let (mut rest, mut prime) = (length, 2);
    while prime <= largest_prime {
        if rest.is_multiple_of(prime) { rest /= prime } else { prime += 1 }
    }
    rest == 1
}

const fn instructions<V: Vector>([first, second]: [usize; 2]) -> usize {
    // A leg of the first pass is twiddled and transposed too, which takes more registers.
    let first_pass = OPERATIONS[first] + 8 * first + 4 * first.saturating_sub(V::COUNT - 6);
    let column_pass = OPERATIONS[second] + 2 * second + 2 * second.saturating_sub(V::COUNT - 4);
    second.div_ceil(V::LANES) * first_pass + first.div_ceil(V::LANES) * column_pass
}

/// The two radices that take the fewest instructions, if `length` has a kernel for `V`.
pub(crate) const fn best_shape<V: Vector>(length: usize) -> Option<[usize; 2]> {
    if length < 4 || !is_worthwhile::<V>(length) {
        return None;
    }
    let (mut best, mut least, mut first) =
        (None, usize::MAX, if V::LANES > 2 { V::LANES } else { 2 });
    while first <= LARGEST_FIRST {
        let second = length / first;
        if first * second == length
            && 1 < second
            && V::LANES <= second
            && second < OPERATIONS.len()
            && OPERATIONS[second] > 0
        {
            let instructions = instructions::<V>([first, second]);
            if instructions < least {
                (best, least) = (Some([first, second]), instructions);
            }
        }
        first += 1;
    }
    best
}

const fn shaped<V: Vector, const A: usize, const B: usize>() -> FusedKernel<ShortLines<V::Float>>
where
    Radix<A>: Butterfly,
    Radix<B>: Butterfly,
{
    // Only so many vectors of either pass can be unrolled.
    let is_short = A <= 8 * V::LANES && B <= 8 * V::LANES;
    let routine = match is_short && A.div_ceil(V::LANES) * B <= V::COUNT {
        true => V::enter::<InRegisters<A, B>> as Routine<_>,
        false => V::enter::<OnStack<A, B>>,
    };
    FusedKernel::new::<V>(routine, [A, B])
}

/// A line of `A` rows of `B` that fits the registers, fully unrolled.
struct InRegisters<const A: usize, const B: usize>;

impl<V: Vector, const A: usize, const B: usize> Kernel<V> for InRegisters<A, B>
where
    Radix<A>: Butterfly,
    Radix<B>: Butterfly,
{
    type Setup = ShortLines<V::Float>;

    #[inline(always)]
    unsafe fn run(lines: &Self::Setup, mut source: *const u8, mut target: *mut u8, count: usize) {
        let (twiddles, element) = (Twiddles::new(lines.table.start()), Complex::<V::Float>::BYTES);
        for _ in 0..count {
            // SAFETY: the caller vouches for the instruction set, the table, and lines of `A·B`.
            unsafe {
                // Entry `[tile][row]`. Only as many tiles as cover `A` are used, or kept.
                let (mut middle, i) =
                    ([[V::splat(lines.gain); B]; A], QuarterTurn::new(lines.inverse));
                unroll!(vector in 0..B.div_ceil(V::LANES) => {
                    let (column, twiddles) = (tile_start::<V, B>(vector), twiddles.skip(vector * V::LANES * (A - 1)));
                    Self::first_pass(lines, source.add(column * element), column, twiddles, i, &mut middle);
                });
                unroll!(tile in 0..A.div_ceil(V::LANES) => {
                    Self::column_pass(middle[tile], i, target.add(tile_start::<V, A>(tile) * element));
                });
            }
            source = source.wrapping_offset(lines.source_distance);
            target = target.wrapping_offset(lines.target_distance);
        }
    }
}

impl<const A: usize, const B: usize> InRegisters<A, B>
where
    Radix<A>: Butterfly,
    Radix<B>: Butterfly,
{
    /// # Safety
    /// `columns` starts a vector of columns of a line, from `column`, and the twiddles are theirs.
    #[inline(always)]
    unsafe fn first_pass<V: Vector>(
        lines: &ShortLines<V::Float>,
        columns: *const u8,
        column: usize,
        twiddles: Twiddles<V::Float, true>,
        i: QuarterTurn<V>,
        middle: &mut [[V; B]; A],
    ) {
        let mut legs = [middle[0][0]; A];
        // SAFETY: the caller vouches for both.
        unsafe {
            unroll_legs!(leg in 0..A => { legs[leg] = V::load(columns.add(leg * B * Complex::<V::Float>::BYTES)); });
            lines.scale(&mut legs);
            Radix::<A>::apply(&mut legs, i);
            unroll_legs!(leg in 0..A - 1 => { legs[leg + 1] = twiddles.skip(leg * V::LANES).times(legs[leg + 1]); });
        }
        unroll!(tile in 0..A.div_ceil(V::LANES) => {
            let mut rows = tile_of(&legs, tile);
            V::transpose(&mut rows);
            unroll!(lane in 0..V::LANES => { middle[tile][column + lane] = rows[lane]; });
        });
    }

    /// # Safety
    /// `columns` starts a vector of columns of a line of `B` rows of `A`.
    #[inline(always)]
    unsafe fn column_pass<V: Vector>(mut legs: [V; B], i: QuarterTurn<V>, columns: *mut u8) {
        // SAFETY: the caller vouches for the rows.
        unsafe {
            Radix::<B>::apply(&mut legs, i);
            unroll_legs!(leg in 0..B => { legs[leg].store(columns.add(leg * A * Complex::<V::Float>::BYTES)); });
        }
    }
}

/// A longer line, which lies on the stack between two loops. Loops are quicker to compile and to decode.
struct OnStack<const A: usize, const B: usize>;

/// Room for `B` rows of the largest first radix, aligned as a vector is.
#[repr(C)]
pub(crate) struct Room<V: Vector, const B: usize>([V; 0], [[Complex<V::Float>; LARGEST_FIRST]; B]);

impl<V: Vector, const A: usize, const B: usize> Kernel<V> for OnStack<A, B>
where
    Radix<A>: Butterfly,
    Radix<B>: Butterfly,
{
    type Setup = ShortLines<V::Float>;

    #[inline(always)]
    unsafe fn run(lines: &Self::Setup, mut source: *const u8, mut target: *mut u8, count: usize) {
        let (element, row_bytes) = (Complex::<V::Float>::BYTES, A.div_ceil(V::LANES) * V::BYTES);
        // The address is hidden, or the optimiser would try to keep the whole line in registers.
        let mut room = MaybeUninit::<Room<V, B>>::uninit();
        let middle = room.as_mut_ptr().cast::<u8>().wrapping_offset(opaque(0));
        for _ in 0..count {
            // SAFETY: the caller vouches for the instruction set, the table, and lines of `A·B`. The first
            // loop writes each of the `B` padded rows.
            unsafe {
                let (i, mut twiddles) =
                    (QuarterTurn::new(lines.inverse), Twiddles::new(lines.table.start()));
                let mut scaled = MaybeUninit::<[[Complex<V::Float>; A]; B]>::uninit();
                let line = lines.scaled::<V, _>(source, &mut scaled);
                for vector in 0..opaque(B.div_ceil(V::LANES) as isize) as usize {
                    let column = tile_start::<V, B>(vector);
                    let columns =
                        Strided::constant(line.add(column * element), (B * element) as isize);
                    let rows =
                        Strided::constant(middle.add(column * row_bytes), row_bytes as isize);
                    FirstLegs::<V, A, true>::transform(
                        columns,
                        None,
                        twiddles,
                        None,
                        rows.rows::<V>(),
                        i,
                    );
                    twiddles = twiddles.skip(V::LANES * (A - 1));
                }
                for tile in 0..opaque(A.div_ceil(V::LANES) as isize) as usize {
                    let columns = target.add(tile_start::<V, A>(tile) * element);
                    let source = Strided::constant(middle.add(tile * V::BYTES), row_bytes as isize);
                    let target = Strided::constant(columns, (A * element) as isize);
                    Radix::<B>::apply::<V>(&mut Plain { source, target }, i);
                }
            }
            source = source.wrapping_offset(lines.source_distance);
            target = target.wrapping_offset(lines.target_distance);
        }
    }
}
