//! Tables of twiddle factors, which live plans share.

use std::ops::Range;
use std::sync::Arc;

use fft_core::Result;
use fft_kernels::{Borrowed, Complex, Float, Product, Routine};

use crate::compiled::Kernels;
use crate::grid::room_for;
use crate::roots::Roots;
use crate::table::Table;

pub type Twiddles<T> = Arc<Table<Complex<T>>>;

/// `factor·ω^(first + step·k)` for `k` below `count`, where `ω` is the root of the given order.
pub fn powers<T: Float>(
    (order, inverse): (usize, bool),
    [first, step, count]: [usize; 3],
    factor: Complex<f64>,
) -> Result<Twiddles<T>> {
    let name = format_args!("powers {order} {inverse} {first} {step} {count} {factor:?}");
    Table::shared(name, count, &|table| {
        let roots = Roots::new(order, inverse)?;
        table.extend((0..count).map(|k| (roots.power(first + step * k) * factor).cast()));
        Ok(())
    })
}

/// Those that untangle the first `count` bins from bin 1 of a real line, times `gain`.
pub fn untangling<T: Float>(
    root @ (_, inverse): (usize, bool),
    count: usize,
    gain: f64,
) -> Result<Twiddles<T>> {
    powers(root, [1, 1, count], Complex::new(0.0, if inverse { gain } else { -gain }))
}

/// The twiddles of butterflies that lie across the lanes. For each vector of the `count` indices `j` from
/// `first`, and each leg but leg 0, it has a vector of `factors[leg]·ω^(j·leg)`. A last, partial vector
/// overlaps the one before it.
pub fn across_lanes<T: Float>(
    (order, inverse): (usize, bool),
    [first, count]: [usize; 2],
    factors: &[Complex<f64>],
    lanes: usize,
) -> Result<Twiddles<T>> {
    let radix = factors.len();
    let name = format_args!("across {order} {inverse} {first} {count} {lanes} {factors:?}");
    Table::shared(name, count.next_multiple_of(lanes) * (radix - 1), &|table| {
        let roots = Roots::new(order, inverse)?;
        // Where neighbouring lanes differ by a small angle, turning is as exact as a power, and quicker.
        let is_fine = count >= 16 * lanes;
        let places = (1..radix).flat_map(|leg| (0..lanes).map(move |lane| leg * lane));
        let turns: Vec<_> = places.filter(|_| is_fine).map(|power| roots.turn(power)).collect();
        for start in (0..count).step_by(lanes).map(|start| first + start.min(count - lanes)) {
            for (leg, &factor) in factors.iter().enumerate().skip(1) {
                if is_fine {
                    let (root, turns) =
                        (roots.power(start * leg) * factor, &turns[(leg - 1) * lanes..]);
                    table.extend(turns[..lanes].iter().map(|turn| turn.of(root).cast()));
                } else {
                    table.extend(
                        (start..start + lanes).map(|j| (roots.power(j * leg) * factor).cast()),
                    );
                }
            }
        }
        Ok(())
    })
}

/// The twiddles of a first pass over `columns` columns, in the spread layout: for each vector of
/// [`across_lanes`], one of `(re, re)` and one of `(-im, im)`.
pub fn spread<T: Float>(
    (order, inverse): (usize, bool),
    [radix, columns]: [usize; 2],
    lanes: usize,
) -> Result<Twiddles<T>> {
    let name = format_args!("spread {order} {inverse} {radix} {columns} {lanes}");
    Table::shared(name, 2 * columns.next_multiple_of(lanes) * (radix - 1), &|table| {
        let compact = across_lanes::<T>((order, inverse), [0, columns], &ones(radix), lanes)?;
        for vector in compact.chunks(lanes) {
            table.extend(vector.iter().map(|twiddle| Complex::new(twiddle.re, twiddle.re)));
            table.extend(vector.iter().map(|twiddle| Complex::new(-twiddle.im, twiddle.im)));
        }
        Ok(())
    })
}

/// The forward twiddles of a first pass on planes, whose registers hold `reals` columns: for each register of
/// [`across_lanes`], its real parts and then its imaginary parts.
pub fn planar<T: Float>(length: usize, radix: usize, reals: usize) -> Result<Twiddles<T>> {
    let name = format_args!("planar {length} {radix} {reals}");
    Table::shared(name, (length / radix).next_multiple_of(reals) * (radix - 1), &|table| {
        let compact = across_lanes::<T>((length, false), [0, length / radix], &ones(radix), reals)?;
        for register in compact.chunks(reals) {
            table.extend(register.chunks(2).map(|two| Complex::new(two[0].re, two[1].re)));
            table.extend(register.chunks(2).map(|two| Complex::new(two[0].im, two[1].im)));
        }
        Ok(())
    })
}

/// The factors of [`across_lanes`] for a plain pass.
pub fn ones(radix: usize) -> Vec<Complex<f64>> {
    vec![Complex::real(1.0); radix]
}

/// A long table that is never stored whole. Each chunk of it is the first chunk turned, and is made in
/// scratch as it is needed.
pub struct Chunked<T> {
    first_chunk: Twiddles<T>,
    /// For each chunk, `period` turns, which repeat along it.
    turns: Twiddles<T>,
    period: usize,
    multiply: Routine<Product<T>>,
}

impl<T: Float> Chunked<T> {
    /// `period` divides the length of the first chunk.
    pub fn new(
        first_chunk: Twiddles<T>,
        turns: Twiddles<T>,
        period: usize,
        kernels: Kernels<T>,
    ) -> Self {
        Self { first_chunk, turns, period, multiply: kernels.multiply }
    }

    /// The twiddles of a chunk, which last until the scratch is used again.
    ///
    /// # Safety
    /// There is such a chunk, and `scratch` has [`scratch_bytes`](Self::scratch_bytes).
    #[inline]
    pub unsafe fn chunk(&self, chunk: usize, scratch: *mut u8) -> Borrowed<Complex<T>> {
        if chunk == 0 {
            return self.first_chunk.borrowed();
        }
        let table = self.turns.borrowed().skip(chunk * self.period);
        let (product, len) =
            (Product { factor: Complex::real(T::ONE), table }, self.first_chunk.len());
        let twiddles = scratch.cast::<Complex<T>>();
        // SAFETY: both tables have these entries, and the scratch has room for a chunk and the spare entry.
        unsafe {
            for start in (0..len).step_by(self.period) {
                let source = self.first_chunk.as_ptr().add(start);
                (self.multiply)(&product, source.cast(), twiddles.add(start).cast(), self.period);
            }
            twiddles.add(len).write(Complex::ZERO);
            Borrowed::from_raw_parts(twiddles, len)
        }
    }

    pub fn scratch_bytes(&self) -> usize {
        if self.turns.len() > self.period {
            room_for::<Complex<T>>(self.first_chunk.len() + 1)
        } else {
            0
        }
    }

    pub fn table_bytes(&self) -> usize {
        self.first_chunk.bytes() + self.turns.bytes()
    }
}

/// For each of `chunks` chunks, and each of `multiples`, the power `chunk·multiple·step` of the root,
/// `repeats` times.
pub fn turns<T: Float>(
    (order, inverse): (usize, bool),
    chunks: usize,
    multiples: Range<usize>,
    step: usize,
    repeats: usize,
) -> Result<Twiddles<T>> {
    let name = format_args!("turns {order} {inverse} {chunks} {multiples:?} {step} {repeats}");
    // The first chunk needs no turn, so a table of one chunk has none.
    Table::shared(name, if chunks > 1 { chunks * multiples.len() * repeats } else { 0 }, &|table| {
        if chunks > 1 {
            let roots = Roots::new(order, inverse)?;
            for power in
                (0..chunks).flat_map(|chunk| multiples.clone().map(move |it| chunk * it * step))
            {
                table.extend(std::iter::repeat_n(roots.power(power).cast(), repeats));
            }
        }
        Ok(())
    })
}
