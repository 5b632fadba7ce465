//! The first pass of a contiguous line: a butterfly, twiddles, and a transposed store.
//!
//! It views the line as `R` rows, and turns each column into a row of `R` elements. What is left
//! to do is a transform down the columns of those rows, which needs no more shuffling; and since
//! each row may go anywhere, the digit reversal that lets it run in place comes free.

use crate::butterfly::{Butterfly, Legs, Radix, Site, Strided, listed_rows};
use crate::kernel::{Borrowed, Kernel, Routine};
use crate::lookahead::{CACHE_LINE, Lookahead, SharedLookahead};
use crate::scalar::{Complex, Float};
use crate::twiddles::Twiddles;
use crate::vector::{MAX_LANES, QuarterTurn, Vector};

/// One pass over `count ≥ LANES` columns at each site. It cannot run in place.
///
/// A last, partial vector overlaps the one before it, among the columns and within each row; the rows
/// are padded to whole vectors.
#[derive(Clone, Copy)]
pub struct FirstPass<T> {
    /// One for each run of columns.
    pub sites: Borrowed<Site>,
    /// Where each column's row goes, in bytes from its site's target.
    pub rows: Borrowed<isize>,
    /// From one leg to the next in the source, in bytes.
    pub source_stride: isize,
    /// For each vector of columns, a vector for each leg but the first, or two if they are spread.
    pub twiddles: Borrowed<Complex<T>>,
    /// With several sites, the twiddles are factored: each site has these for its legs too, so that no
    /// table is as large as the data.
    pub site_twiddles: Borrowed<Complex<T>>,
    /// Multiplies each leg as it is loaded, before any sum can overflow.
    pub gain: T,
    /// The direction.
    pub inverse: bool,
    /// What to prefetch meanwhile.
    pub lookahead: SharedLookahead,
}

/// The variants of the kernel, from the fastest to the most general.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FirstKind {
    /// As `Plain`, with twiddles that are spread: a vector of `(re, re)`, and then one of `(-im, im)`.
    Spread,
    /// One site, and a gain of 1.
    Plain,
    /// Any sites and any gain.
    General,
}

/// Whether the radix fills the lanes, and is not better split in two. Above 16 it spills most of its legs from
/// 16 registers, and is only of use to the powers of 3 and 5 that have no other way to fill their vectors.
const fn is_worthwhile<V: Vector>(radix: usize) -> bool {
    let is_small = radix <= 16 || V::COUNT > 16 && V::LANES > 2;
    radix > 1 && radix >= V::LANES && (is_small || radix % 2 == 1 && V::LANES > 2)
}

/// Whether it is chosen often enough to pay for compiling the faster variants, which save a few percent.
const fn is_common<V: Vector>(radix: usize) -> bool {
    is_worthwhile::<V>(radix) && V::LANES > 1 && !matches!(radix, 11 | 13 | 14 | 20 | 25 | 27)
}

pub(crate) fn routine<V: Vector>(
    radix: usize,
    kind: FirstKind,
) -> Option<Routine<FirstPass<V::Float>>> {
    // As constants, so that the compiler never looks at a kernel that is left out.
    match kind {
        FirstKind::Spread => with_radix!(radix, R => const {
            let is_wanted = is_common::<V>(R) && R <= 16 && V::BYTES < CACHE_LINE;
            if is_wanted { Some(V::enter::<First<R, true, true>> as Routine<_>) } else { None }
        }),
        FirstKind::Plain => with_radix!(radix, R => const {
            if is_common::<V>(R) { Some(V::enter::<First<R, true, false>> as Routine<_>) } else { None }
        }),
        FirstKind::General => with_radix!(radix, R => const {
            if is_worthwhile::<V>(R) { Some(V::enter::<First<R, false, false>> as Routine<_>) } else { None }
        }),
    }
}

struct First<const R: usize, const PLAIN: bool, const SPREAD: bool>;

impl<V: Vector, const R: usize, const PLAIN: bool, const SPREAD: bool> Kernel<V>
    for First<R, PLAIN, SPREAD>
where
    Radix<R>: Butterfly,
{
    type Setup = FirstPass<V::Float>;

    #[inline(always)]
    unsafe fn run(pass: &Self::Setup, source: *const u8, target: *mut u8, count: usize) {
        // SAFETY: the caller vouches for `count` columns at every site, for their rows, and for the tables.
        unsafe {
            let (i, sites) = (QuarterTurn::new(pass.inverse), pass.sites.get());
            for site in sites {
                let (source, target) = (source.offset(site.source), target.offset(site.target));
                let site_twiddles = pass.site_twiddles.start().add(site.twiddles);
                let site_twiddles = (!PLAIN && sites.len() > 1).then_some(site_twiddles);
                let (mut next, mut twiddles) = (0, Twiddles::new(pass.twiddles.start()));
                while next < count {
                    Lookahead::advance(pass.lookahead, R * V::BYTES);
                    let column = next.min(count - V::LANES);
                    let start = source.add(column * Complex::<V::Float>::BYTES);
                    let (source, gain) =
                        (Strided::new(start, pass.source_stride), (!PLAIN).then_some(pass.gain));
                    let rows = listed_rows::<V>(target, pass.rows.start().add(column));
                    FirstLegs::<V, R, SPREAD>::transform(
                        source,
                        gain,
                        twiddles,
                        site_twiddles,
                        rows,
                        i,
                    );
                    next += V::LANES;
                    twiddles = twiddles.skip((R - 1) * V::LANES);
                }
            }
        }
    }
}

/// How many outputs are twiddled ahead of the one being stored. No load of a twiddle can move above a store.
const DELAY: usize = 3;

/// Stores each run of outputs soon after it is complete, so that few have to wait in registers. Once the
/// butterfly is inlined, all this bookkeeping is constant.
pub(crate) struct FirstLegs<V: Vector, const R: usize, const SPREAD: bool> {
    source: Strided,
    gain: Option<V::Float>,
    twiddles: Twiddles<V::Float, SPREAD>,
    site_twiddles: Option<*const Complex<V::Float>>,
    rows: [*mut u8; MAX_LANES],
    outputs: [V; R],
    /// The last few outputs, oldest first. `R` stands for none.
    delayed: [usize; DELAY],
    /// A bit for each output that is past its delay.
    are_due: u64,
}

impl<V: Vector, const R: usize, const SPREAD: bool> FirstLegs<V, R, SPREAD>
where
    Radix<R>: Butterfly,
{
    /// Turns each lane of one vector of columns into a row.
    ///
    /// # Safety
    /// The source has every leg, the tables an entry for each but the first, and the first `LANES` rows
    /// are padded to whole vectors.
    #[inline(always)]
    pub unsafe fn transform(
        source: Strided,
        gain: Option<V::Float>,
        twiddles: Twiddles<V::Float, SPREAD>,
        site_twiddles: Option<*const Complex<V::Float>>,
        rows: [*mut u8; MAX_LANES],
        i: QuarterTurn<V>,
    ) {
        // SAFETY: the caller vouches for it all.
        unsafe {
            let (outputs, delayed) = ([V::splat(V::Float::ZERO); R], [R; DELAY]);
            let mut legs =
                Self { source, gain, twiddles, site_twiddles, rows, outputs, delayed, are_due: 0 };
            Radix::<R>::apply(&mut legs, i);
            unroll!(_place in 0..DELAY => { legs.enqueue(R); });
        }
    }
}

impl<V: Vector, const R: usize, const SPREAD: bool> Legs<V> for FirstLegs<V, R, SPREAD> {
    #[inline(always)]
    unsafe fn load(&mut self, leg: usize) -> V {
        // SAFETY: the kernel's caller vouches for the leg.
        let value = unsafe { V::load(self.source.at(leg)) };
        if let Some(gain) = self.gain { value.scale(gain) } else { value }
    }

    #[inline(always)]
    unsafe fn store(&mut self, leg: usize, mut value: V) {
        // SAFETY: the kernel's caller vouches for the twiddles and the rows.
        unsafe {
            if leg > 0 {
                value = self.twiddles.skip((leg - 1) * V::LANES).times(value);
                if let Some(site_twiddles) = self.site_twiddles {
                    value = value.times_one(*site_twiddles.add(leg - 1));
                }
            }
            self.outputs[leg] = value;
            self.enqueue(leg);
        }
    }
}

impl<V: Vector, const R: usize, const SPREAD: bool> FirstLegs<V, R, SPREAD> {
    /// Delays an output, and stores any run that the oldest one completes.
    ///
    /// # Safety
    /// The rows are padded.
    #[inline(always)]
    unsafe fn enqueue(&mut self, newest: usize) {
        let leg = self.delayed[0];
        unroll!(place in 0..DELAY - 1 => { self.delayed[place] = self.delayed[place + 1]; });
        self.delayed[DELAY - 1] = newest;
        self.are_due |= 1 << leg;
        let (whole, last_tile) = (R / V::LANES * V::LANES, R - V::LANES);
        // SAFETY: a last, partial vector has a whole one's room. Its legs overlap those before them.
        unsafe {
            if leg < whole {
                self.store_run(leg / V::RUN * V::RUN, 0);
            }
            if const { !R.is_multiple_of(V::LANES) } && last_tile <= leg && leg < R {
                self.store_run(last_tile + (leg - last_tile) / V::RUN * V::RUN, whole - last_tile);
            }
        }
    }

    /// Stores the run from leg `first`, `shift` places further along the rows, if all of it is due.
    ///
    /// # Safety
    /// The rows have room for it there.
    #[inline(always)]
    unsafe fn store_run(&self, first: usize, shift: usize) {
        if !self.are_due >> first & ((1 << V::RUN) - 1) == 0 {
            let mut run = [self.outputs[0]; MAX_LANES];
            unroll!(vector in 0..V::RUN => { run[vector] = self.outputs[first + vector]; });
            // SAFETY: the caller vouches for the rows.
            unsafe { V::store_run(run, &self.rows, (first + shift) * Complex::<V::Float>::BYTES) };
        }
    }
}
