//! The first pass and the last of a line whose real and imaginary parts lie in two planes.
//!
//! The first computes on a register of real parts and one of imaginary parts, which takes no shuffle. That pays for
//! pairing the parts up in scratch, where ordinary column passes run. The last is one of those that parts them again
//! as it stores. Both are forward: an inverse is the forward transform with its planes exchanged.

use crate::butterfly::{Butterfly, Legs, Radix, RealButterfly, RealForward, Strided, tile_of};
use crate::column::ColumnPass;
use crate::kernel::{Borrowed, Kernel, Routine};
use crate::lookahead::{Lookahead, SharedLookahead};
use crate::scalar::Complex;
use crate::vector::{MAX_LANES, QuarterTurn, Register, Vector, zipped_real};

/// As a [`FirstPass`](crate::FirstPass) with one site, over `count ≥ REALS` columns of two planes.
#[derive(Clone, Copy)]
pub struct FromPlanes<T> {
    /// Where each column's row goes, in bytes.
    pub rows: Borrowed<isize>,
    /// For each register of columns and each leg but the first, a register of real parts and one of imaginary parts.
    pub twiddles: Borrowed<Complex<T>>,
    /// The scale.
    pub gain: T,
    /// The plane of imaginary parts. That of real parts is the source.
    pub imaginary: *const u8,
    /// What to prefetch meanwhile.
    pub lookahead: SharedLookahead,
}

/// A column pass with twiddles, from rows of `count` bytes that are a whole number of vectors.
pub struct ToPlanes<T> {
    /// Its target is one plane. Its gain is 1.
    pub pass: ColumnPass<T>,
    /// The plane of imaginary parts. That of real parts is the target.
    pub imaginary: *mut u8,
}

/// Rows must be whole vectors, and the legs must fit the registers, at two for each.
pub(crate) fn first<V: Vector>(radix: usize) -> Option<Routine<FromPlanes<V::Float>>> {
    with_radix!(radix, R => const {
        let suits = V::LANES > 1 && R.is_multiple_of(V::LANES) && matches!(R, 4 | 8);
        if suits { Some(V::enter::<First<R>> as Routine<_>) } else { None }
    })
}

pub(crate) fn last<V: Vector>(radix: usize) -> Option<Routine<ToPlanes<V::Float>>> {
    with_radix!(radix, R => const {
        if V::LANES > 1 && matches!(R, 3 | 4 | 5 | 8 | 16) { Some(V::enter::<Last<R>> as Routine<_>) } else { None }
    })
}

/// The real parts of a butterfly's legs, and their imaginary parts.
struct Parts<V, const R: usize> {
    re: [V; R],
    im: [V; R],
}

impl<V: Register, const R: usize> Parts<V, R>
where
    RealForward<R>: RealButterfly,
{
    #[inline(always)]
    fn twiddle(&mut self, leg: usize, [cos, sin]: [V; 2]) {
        let (re, im) = (self.re[leg], self.im[leg]);
        self.re[leg] = re.mul(cos).sub_product(im, sin);
        self.im[leg] = re.mul(sin).add_product(im, cos);
    }

    /// The spectrum of the real parts, plus `i` times that of the imaginary parts.
    #[inline(always)]
    fn transform(&mut self) {
        let Self { re, im } = self;
        // SAFETY: the legs are arrays of `R`.
        unsafe {
            RealForward::<R>::apply(re);
            RealForward::<R>::apply(im);
        }
        unroll!(index in 0..(R - 1) / 2 => {
            let (k, mirror) = (1 + index, R - 1 - index);
            // Only the imaginary part of a real spectrum has a factor.
            let (factor, of_re, of_im) = (RealForward::<R>::FACTORS[mirror], re[mirror], im[mirror]);
            (re[k], re[mirror]) = (re[k].sub_times(of_im, factor), re[k].add_times(of_im, factor));
            (im[k], im[mirror]) = (im[k].add_times(of_re, factor), im[k].sub_times(of_re, factor));
        });
    }
}

struct First<const R: usize>;

impl<V: Vector, const R: usize> Kernel<V> for First<R>
where
    RealForward<R>: RealButterfly,
{
    type Setup = FromPlanes<V::Float>;

    #[inline(always)]
    unsafe fn run(pass: &Self::Setup, source: *const u8, target: *mut u8, count: usize) {
        let (real, mut twiddles) = (size_of::<V::Float>(), pass.twiddles.start().cast::<u8>());
        let mut next = 0;
        while next < count {
            let column = next.min(count - V::REALS);
            // SAFETY: the caller vouches for the columns of both planes, for their rows, and for the tables.
            unsafe {
                Lookahead::advance(pass.lookahead, 2 * R * V::BYTES);
                let re = Strided::new(source.add(column * real), (count * real) as isize);
                let im = Strided::new(pass.imaginary.add(column * real), (count * real) as isize);
                let gain = V::splat(pass.gain);
                let mut parts = Parts { re: [gain; R], im: [gain; R] };
                unroll_legs!(leg in 0..R => {
                    parts.re[leg] = V::load(re.at(leg)).mul(gain);
                    parts.im[leg] = V::load(im.at(leg)).mul(gain);
                });
                parts.transform();
                let rows = pass.rows.start().add(column);
                unroll!(tile in 0..R / V::LANES => { Self::store(&mut parts, tile, twiddles, target, rows); });
                twiddles = twiddles.add(2 * (R - 1) * V::BYTES);
            }
            next += V::REALS;
        }
    }
}

impl<const R: usize> First<R>
where
    RealForward<R>: RealButterfly,
{
    /// Twiddles the legs of one tile, pairs their parts, and writes a vector of each column's row.
    ///
    /// # Safety
    /// The twiddles and the offsets of the rows are those of these columns.
    #[inline(always)]
    unsafe fn store<V: Vector>(
        parts: &mut Parts<V, R>,
        tile: usize,
        twiddles: *const u8,
        target: *mut u8,
        offsets: *const isize,
    ) {
        // SAFETY: the caller vouches for it all.
        unsafe {
            unroll!(lane in 0..V::LANES => {
                let leg = tile * V::LANES + lane;
                if leg > 0 {
                    let cos = twiddles.add(2 * (leg - 1) * V::BYTES);
                    parts.twiddle(leg, [V::load(cos), V::load(cos.add(V::BYTES))]);
                }
            });
            let (re, im) = (tile_of(&parts.re, tile), tile_of(&parts.im, tile));
            unroll!(half in 0..2 => {
                let (mut pairs, mut rows) = (re, [target; MAX_LANES]);
                unroll!(lane in 0..V::LANES => {
                    pairs[lane] = if half == 0 { re[lane].zip_low(im[lane]) } else { re[lane].zip_high(im[lane]) };
                    rows[lane] = target.offset(*offsets.add(zipped_real::<V>(half, lane)));
                });
                V::store_transposed(pairs, &rows, tile * V::BYTES);
            });
        }
    }
}

struct Last<const R: usize>;

impl<V: Vector, const R: usize> Kernel<V> for Last<R>
where
    Radix<R>: Butterfly,
{
    type Setup = ToPlanes<V::Float>;

    #[inline(always)]
    unsafe fn run(setup: &Self::Setup, source: *const u8, target: *mut u8, count: usize) {
        let ToPlanes { pass, imaginary } = setup;
        // SAFETY: the caller vouches for the tables, and for a row at every leg of every site.
        unsafe {
            let i = QuarterTurn::new(false);
            for site in pass.sites.get() {
                Lookahead::advance(pass.lookahead, R * count);
                let mut column = 0;
                while column < count {
                    let at = site.target + column as isize / 2;
                    let mut legs = PlanarLegs {
                        source: Strided::new(
                            source.offset(site.source).add(column),
                            pass.source_stride,
                        ),
                        planes: [
                            Strided::new(target.offset(at), pass.target_stride),
                            Strided::new(imaginary.offset(at), pass.target_stride),
                        ],
                        twiddles: Some(pass.twiddles.start().add(site.twiddles)),
                    };
                    Radix::<R>::apply::<V>(&mut legs, i);
                    column += V::BYTES;
                }
            }
        }
    }
}

/// Legs that are read as pairs and written to planes.
pub(crate) struct PlanarLegs<T> {
    pub source: Strided,
    pub planes: [Strided; 2],
    /// One for each leg but the first.
    pub twiddles: Option<*const Complex<T>>,
}

impl<V: Vector> Legs<V> for PlanarLegs<V::Float> {
    #[inline(always)]
    unsafe fn load(&mut self, leg: usize) -> V {
        // SAFETY: the kernel's caller vouches for the leg and its twiddle.
        unsafe {
            match self.twiddles {
                Some(twiddles) if leg > 0 => {
                    V::load_times_one(self.source.at(leg), *twiddles.add(leg - 1))
                }
                _ => V::load(self.source.at(leg)),
            }
        }
    }

    #[inline(always)]
    unsafe fn store(&mut self, leg: usize, value: V) {
        // SAFETY: the kernel's caller vouches for the leg.
        unsafe { value.store_planes([self.planes[0].at(leg), self.planes[1].at(leg)]) }
    }
}
