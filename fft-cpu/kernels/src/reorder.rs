//! What comes before and after the FFT of a real-to-real line.
//!
//! These are plain loops. They are kernels so that the compiler may use the widest vectors on them.

use std::f64::consts::SQRT_2;
use std::mem::MaybeUninit;
use std::slice;

use crate::kernel::{Borrowed, Kernel};
use crate::scalar::{Complex, Float};
use crate::vector::Vector;

/// The compiler does not vectorise a loop that stores backwards, but it does a block of this size.
const BLOCK: usize = 8;

/// How a real-to-real line becomes an FFT. Cosines and sines of one type go the same way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ReorderKind {
    /// A real FFT, with its bins laid out as half-complex.
    ToHalfComplex,
    /// The inverse of that.
    FromHalfComplex,
    /// A real FFT, and the difference of each bin's parts.
    Hartley,
    /// A real FFT of the whole symmetric signal.
    Type1,
    /// A real FFT of the even points and then the odd ones backwards, and twiddles.
    Type2,
    /// The inverse of that.
    Type3,
    /// For an even length: a complex FFT of half of it. The caller multiplies by the twiddles on each side.
    EvenType4,
    /// For an odd length: a real FFT between two permutations.
    OddType4,
}

/// Between a line of reals and the `count` complex numbers that the FFT runs in, which lie apart.
pub struct Reordering<T> {
    /// What is computed.
    pub kind: ReorderKind,
    /// Whether it is a sine transform.
    pub is_sine: bool,
    /// The reals of a line.
    pub length: usize,
    /// The twiddles of type III, before the FFT.
    pub before: Borrowed<Complex<T>>,
    /// Those of type II, after it.
    pub after: Borrowed<Complex<T>>,
    /// The factors on the two ends of a DCT-I's input, and on those of its output. The first also weights
    /// bin 0 of a type III's input, and the second bin 0 of a type II's output.
    pub end_weights: [T; 2],
}

/// Memory to be written, which may be fresh scratch or an output that has never held a value.
type Room<E> = [MaybeUninit<E>];

/// Into the FFT's room, or out of it.
pub(crate) struct Reorder<const FILLS: bool>;

impl<V: Vector, const FILLS: bool> Kernel<V> for Reorder<FILLS> {
    type Setup = Reordering<V::Float>;

    #[inline(always)]
    unsafe fn run(setup: &Self::Setup, source: *const u8, target: *mut u8, count: usize) {
        // SAFETY: the caller vouches for the tables and for both sides, which have no gaps and do not
        // overlap. The source is initialised: a fill reads the input, and a drain what the FFT has written.
        unsafe {
            if FILLS {
                let line = slice::from_raw_parts(source.cast(), setup.length);
                setup.fill(
                    line,
                    setup.before.get(),
                    slice::from_raw_parts_mut(target.cast(), count),
                );
            } else {
                let line = slice::from_raw_parts_mut(target.cast(), setup.length);
                setup.drain(slice::from_raw_parts(source.cast(), count), setup.after.get(), line);
            }
        }
    }
}

impl<T: Float> Reordering<T> {
    /// What the odd points of one side are multiplied by.
    #[inline(always)]
    fn odd_sign(&self) -> T {
        if self.is_sine { -T::ONE } else { T::ONE }
    }

    #[inline(always)]
    fn fill(&self, line: &[T], twiddles: &[Complex<T>], work: &mut Room<Complex<T>>) {
        use ReorderKind::*;
        let (n, sign, zero) = (line.len(), self.odd_sign(), T::ZERO);
        let backwards = line.iter().rev();
        match self.kind {
            ToHalfComplex | Hartley => copy(line, &mut reals_mut(work)[..n]),
            FromHalfComplex => {
                work[0].write(Complex::real(line[0]));
                for ((bin, &re), &im) in work[1..].iter_mut().zip(&line[1..]).zip(backwards) {
                    bin.write(Complex::new(re, im));
                }
            }
            Type1 if !self.is_sine => {
                let (first, second) = reals_mut(work).split_at_mut(n);
                copy(line, first);
                first[0].write(line[0] * self.end_weights[0]);
                first[n - 1].write(line[n - 1] * self.end_weights[0]);
                write_each(second, backwards.skip(1).copied());
            }
            Type1 => {
                let (first, second) = reals_mut(work).split_at_mut(n + 2);
                first[0].write(zero);
                copy(line, &mut first[1..=n]);
                first[n + 1].write(zero);
                write_each(second, backwards.map(|&from| -from));
            }
            Type2 => {
                let (evens, odds) = reals_mut(work)[..n].split_at_mut(n.div_ceil(2));
                evens[n.div_ceil(2) - 1].write(line[(n - 1) / 2 * 2]);
                let (pairs, _) = line.as_chunks::<2>();
                let places = evens
                    .as_chunks_mut::<BLOCK>()
                    .0
                    .iter_mut()
                    .zip(odds.as_rchunks_mut::<BLOCK>().1.iter_mut().rev());
                for ((evens, odds), &pairs) in places.zip(pairs.as_chunks::<BLOCK>().0) {
                    let (mut firsts, mut seconds) = ([zero; BLOCK], [zero; BLOCK]);
                    unroll!(k in 0..BLOCK => { (firsts[k], seconds[BLOCK - 1 - k]) = (pairs[k][0], pairs[k][1] * sign); });
                    copy(&firsts, evens);
                    copy(&seconds, odds);
                }
                for k in n / 2 / BLOCK * BLOCK..n / 2 {
                    evens[k].write(pairs[k][0]);
                    odds[n / 2 - 1 - k].write(pairs[k][1] * sign);
                }
            }
            Type3 if self.is_sine => {
                fill_from_both_ends(backwards, self.end_weights[0], twiddles, work)
            }
            Type3 => fill_from_both_ends(line.iter(), self.end_weights[0], twiddles, work),
            EvenType4 => {
                let pairs = line.as_chunks::<2>().0;
                for ((bin, low), high) in work.iter_mut().zip(pairs).zip(pairs.iter().rev()) {
                    bin.write(Complex::new(low[0], high[1] * sign));
                }
            }
            OddType4 => {
                // Point `j` has the phase `a = 2j + 1`. Whichever of `±a` is `4t + 1` names its place, as
                // `t + 1/4` modulo `n`, and its sign is that of `(-1)^t`.
                let quarter = if n % 4 == 3 { (n + 1) / 4 } else { (3 * n + 1) / 4 };
                let places = reals_mut(work);
                for (j, &point) in line.iter().enumerate() {
                    let (t, point) = if j % 2 == 0 {
                        (n + j / 2, point)
                    } else {
                        (n - j.div_ceil(2), point * sign)
                    };
                    let place = (t + quarter) - n * usize::from(t + quarter >= n);
                    let place = place - n * usize::from(place >= n);
                    places[place].write(if j.div_ceil(2) % 2 == 0 { point } else { -point });
                }
            }
        }
    }

    #[inline(always)]
    fn drain(&self, work: &[Complex<T>], twiddles: &[Complex<T>], line: &mut Room<T>) {
        use ReorderKind::*;
        let (n, sign) = (line.len(), self.odd_sign());
        match self.kind {
            ToHalfComplex => to_both_ends([work; 2], line, |bin, _| (bin.re, bin.im)),
            Hartley => to_both_ends([work; 2], line, |bin, _| (bin.re - bin.im, bin.re + bin.im)),
            FromHalfComplex => copy(&reals(work)[..n], line),
            Type1 if !self.is_sine => {
                write_each(line, work.iter().map(|bin| bin.re));
                line[0].write(work[0].re * self.end_weights[1]);
                line[n - 1].write(work[n - 1].re * self.end_weights[1]);
            }
            Type1 => write_each(line, work[1..].iter().map(|bin| -bin.im)),
            Type2 => {
                to_both_ends([work, twiddles], line, |bin, twiddle| {
                    let turned = bin * twiddle;
                    (turned.re, -turned.im)
                });
                line[0].write(work[0].re * (twiddles[0].re * self.end_weights[1]));
            }
            Type3 => {
                let (evens, odds) = reals(work)[..n].split_at(n.div_ceil(2));
                line[(n - 1) / 2 * 2].write(evens[n.div_ceil(2) - 1]);
                let points = evens.iter().zip(odds.iter().rev());
                for (pair, (&even, &odd)) in line.chunks_exact_mut(2).zip(points) {
                    pair[0].write(even);
                    pair[1].write(odd * sign);
                }
            }
            EvenType4 => {
                let (pairs, _) = line.as_chunks_mut::<2>();
                for ((pair, low), high) in pairs.iter_mut().zip(work).zip(work.iter().rev()) {
                    pair[0].write(low.re);
                    pair[1].write(-high.im);
                }
            }
            OddType4 => {
                // With the phase `b = 2k + 1`, output `k` comes of bin `b/2` modulo `n`, turned by `b·n`
                // eighths of a circle.
                let root_two = T::from_f64(SQRT_2);
                for (k, place) in line.iter_mut().enumerate() {
                    let bin = if k < n / 2 { work[n / 2 - k].conj() } else { work[k - n / 2] };
                    let eighths = (2 * k + 1) % 8 * (n % 8) % 8;
                    let re = if eighths == 1 || eighths == 7 { bin.re } else { -bin.re };
                    place.write((re + if eighths < 4 { bin.im } else { -bin.im }) * root_two);
                }
            }
        }
        if self.is_sine && matches!(self.kind, Type2 | EvenType4 | OddType4) {
            line.reverse();
        }
    }
}

/// Bin `k` is `x[k] - i·x[n-k]`, times its twiddle.
#[inline(always)]
fn fill_from_both_ends<'a, T: Float>(
    line: impl DoubleEndedIterator<Item = &'a T> + Clone,
    end_weight: T,
    twiddles: &[Complex<T>],
    work: &mut Room<Complex<T>>,
) {
    let mut rest = line.clone();
    work[0].write(Complex::real(
        rest.next().map_or(T::ZERO, |&first| first * twiddles[0].re * end_weight),
    ));
    let bins = work[1..].iter_mut().zip(&twiddles[1..]);
    for ((bin, &twiddle), (&low, &high)) in bins.zip(rest.zip(line.rev())) {
        bin.write(Complex::new(low, -high) * twiddle);
    }
}

/// Puts the pair that comes of entry `k` of both arrays at `k` and at `n - k`. Where those are one
/// place, the first of the pair stands.
#[inline(always)]
fn to_both_ends<T: Float>(
    [bins, twiddles]: [&[Complex<T>]; 2],
    line: &mut Room<T>,
    pair: impl Fn(Complex<T>, Complex<T>) -> (T, T),
) {
    let (low, high) = line.split_at_mut(line.len().div_ceil(2));
    let (middle, high) = high.split_at_mut(high.len() + 1 - low.len());
    low[0].write(pair(bins[0], twiddles[0]).0);
    if let [middle] = middle {
        middle.write(pair(bins[low.len()], twiddles[low.len()]).0);
    }
    let (low, count) = (&mut low[1..=high.len()], high.len());
    let (bins, twiddles) = (&bins[1..=count], &twiddles[1..=count]);
    let places = low
        .as_chunks_mut::<BLOCK>()
        .0
        .iter_mut()
        .zip(high.as_rchunks_mut::<BLOCK>().1.iter_mut().rev());
    let blocks = bins.as_chunks::<BLOCK>().0.iter().zip(twiddles.as_chunks::<BLOCK>().0);
    for ((low, high), (&bins, &twiddles)) in places.zip(blocks) {
        let (mut firsts, mut seconds) = ([T::ZERO; BLOCK], [T::ZERO; BLOCK]);
        unroll!(k in 0..BLOCK => { (firsts[k], seconds[BLOCK - 1 - k]) = pair(bins[k], twiddles[k]); });
        copy(&firsts, low);
        copy(&seconds, high);
    }
    for k in count / BLOCK * BLOCK..count {
        let (first, second) = pair(bins[k], twiddles[k]);
        low[k].write(first);
        high[count - 1 - k].write(second);
    }
}

#[inline(always)]
fn write_each<T>(room: &mut Room<T>, values: impl Iterator<Item = T>) {
    for (place, value) in room.iter_mut().zip(values) {
        place.write(value);
    }
}

#[inline(always)]
fn copy<T: Copy>(values: &[T], room: &mut Room<T>) {
    // SAFETY: a value is also a valid `MaybeUninit`, which has the same layout.
    room.copy_from_slice(unsafe { slice::from_raw_parts(values.as_ptr().cast(), values.len()) });
}

#[inline(always)]
fn reals<T>(numbers: &[Complex<T>]) -> &[T] {
    // SAFETY: a complex number is two reals.
    unsafe { slice::from_raw_parts(numbers.as_ptr().cast(), 2 * numbers.len()) }
}

#[inline(always)]
fn reals_mut<T>(numbers: &mut Room<Complex<T>>) -> &mut Room<T> {
    // SAFETY: a complex number is two reals.
    unsafe { slice::from_raw_parts_mut(numbers.as_mut_ptr().cast(), 2 * numbers.len()) }
}
