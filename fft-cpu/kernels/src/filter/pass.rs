//! A filter's column pass: twiddles and a butterfly on the way down, and the reverse on the way back.

use super::split::Split;
use crate::butterfly::{Butterfly, Legs, Radix, Site, Strided};
use crate::kernel::{Borrowed, Kernel, Routine};
use crate::scalar::Complex;
use crate::vector::Vector;

/// One pass over rows of `count` bytes, a whole number of pairs of registers.
#[derive(Clone, Copy)]
pub struct FilterPass<T> {
    /// One for each row of butterflies.
    pub sites: Borrowed<Site>,
    /// For each site, one for each leg but the first. The way back has the same ones.
    pub twiddles: Borrowed<Complex<T>>,
    /// From one leg to the next in the source, in bytes.
    pub source_stride: isize,
    /// The same in the target.
    pub target_stride: isize,
}

/// The passes of an axis.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PassKind {
    /// The first, which has no twiddles, from interleaved data and back to it.
    Unzipping,
    /// The first, from data that is split already.
    Plain,
    /// Any other. It runs in place, in the target.
    Twiddled,
}

pub(super) fn routines<V: Vector>(
    radix: usize,
    kind: PassKind,
) -> Option<[Routine<FilterPass<V::Float>>; 2]> {
    macro_rules! both {
        ($R:ident, $unzips:literal, $twiddled:literal) => {
            Some([
                V::enter::<Pass<$R, $unzips, $twiddled, false>> as Routine<_>,
                V::enter::<Pass<$R, $unzips, $twiddled, true>>,
            ])
        };
    }
    // A leg takes two registers and so does its twiddle, so larger radices would spill.
    match kind {
        PassKind::Unzipping => {
            with_radix!(radix, R => const { if R <= 8 { both!(R, true, false) } else { None } })
        }
        PassKind::Plain => {
            with_radix!(radix, R => const { if R <= 8 { both!(R, false, false) } else { None } })
        }
        PassKind::Twiddled => with_radix!(radix, R => const {
            if matches!(R, 2..=5) || R == 8 && V::COUNT > 16 { both!(R, false, true) } else { None }
        }),
    }
}

struct Pass<const R: usize, const UNZIPS: bool, const TWIDDLED: bool, const BACK: bool>;

impl<V: Vector, const R: usize, const UNZIPS: bool, const TWIDDLED: bool, const BACK: bool>
    Kernel<V> for Pass<R, UNZIPS, TWIDDLED, BACK>
where
    Radix<R>: Butterfly,
{
    type Setup = FilterPass<V::Float>;

    #[inline(always)]
    unsafe fn run(pass: &Self::Setup, source: *const u8, target: *mut u8, count: usize) {
        let FilterPass { sites, twiddles: table, source_stride, target_stride } = *pass;
        // SAFETY: the caller vouches for the tables, and for a row at every leg of every site.
        unsafe {
            for site in sites.get() {
                let mut twiddles = [Split::<V>::splat(Complex::ZERO); R];
                if TWIDDLED {
                    unroll!(leg in 0..R - 1 => { twiddles[leg + 1] = Split::splat(*table.start().add(site.twiddles + leg)); });
                }
                let (source, target) =
                    (source.wrapping_offset(site.source), target.offset(site.target));
                let mut column = 0;
                loop {
                    let targets = Strided::new(target.add(column), target_stride);
                    let sources = if TWIDDLED {
                        targets
                    } else {
                        Strided::new(source.add(column), source_stride)
                    };
                    Radix::<R>::apply(
                        &mut Rows::<V, R, UNZIPS, TWIDDLED, BACK> { sources, targets, twiddles },
                        (),
                    );
                    column += 2 * V::BYTES;
                    if column >= count {
                        break;
                    }
                }
            }
        }
    }
}

struct Rows<V, const R: usize, const UNZIPS: bool, const TWIDDLED: bool, const BACK: bool> {
    sources: Strided,
    targets: Strided,
    twiddles: [Split<V>; R],
}

impl<V: Vector, const R: usize, const UNZIPS: bool, const TWIDDLED: bool, const BACK: bool>
    Legs<Split<V>> for Rows<V, R, UNZIPS, TWIDDLED, BACK>
{
    #[inline(always)]
    unsafe fn load(&mut self, leg: usize) -> Split<V> {
        // SAFETY: the kernel's caller vouches for the leg.
        let value = unsafe { Split::load(self.sources.at(leg)) };
        match BACK {
            false if UNZIPS => Split::unzip([value.re, value.im]),
            false if TWIDDLED && leg > 0 => value.times(self.twiddles[leg]),
            _ => value.facing(BACK),
        }
    }

    #[inline(always)]
    unsafe fn store(&mut self, leg: usize, value: Split<V>) {
        let mut value =
            if BACK && TWIDDLED && leg > 0 { value.times(self.twiddles[leg]) } else { value }
                .facing(BACK);
        if BACK && UNZIPS {
            [value.re, value.im] = value.zip();
        }
        // SAFETY: the kernel's caller vouches for the leg.
        unsafe { value.store(self.targets.at(leg)) }
    }
}
