//! The middle of a filter: the last butterflies down, the product, and the first butterflies back.
//!
//! Passes have cut a line into *leaves*, runs of a register or two that no longer depend on one another. Transposed, each place
//! of a register holds a leaf. One of `4Q` elements is split into `Q` blocks of four as it is transposed. Each block is then
//! transformed, multiplied and transformed back in registers, and the leaf is joined and transposed back.
//!
//! Those are three loops, because as one they make a chain of dependent operations that is too long for a processor to overlap
//! with the next.

use super::split::{Split, unzipped_element};
use crate::butterfly::{Butterfly, Radix, Site, Strided};
use crate::kernel::{Borrowed, Kernel, Routine};
use crate::scalar::Complex;
use crate::vector::{MAX_LANES, Vector};

/// Filters `count` *groups* of adjacent leaves at each site of the target, in place. A group has a leaf for each place of a
/// register, in the [unzipped](unzipped_element) order. The source is their spectrum: a pair of registers for each element of a
/// leaf, in the order in which they come.
#[derive(Clone, Copy)]
pub struct Leaves<T> {
    /// One for each run of groups.
    pub sites: Borrowed<Site>,
    /// For each group, pairs of registers: `Q - 1` that split a leaf, and then three for each block.
    pub twiddles: Borrowed<T>,
    /// If there is one, the spectrum is written and not read: it is the leaves' own, with its parts times these.
    pub preparing: Option<Complex<T>>,
}

pub(super) const fn length<V: Vector>() -> usize {
    if V::REALS < 4 { 4 } else { V::REALS }
}

pub(super) const fn routines<V: Vector>() -> [Routine<Leaves<V::Float>>; 2] {
    // As constants, so that the compiler never looks at the other lengths. Within one block, unzipping keeps the order.
    const {
        match length::<V>() {
            4 if V::BYTES <= 16 => [V::enter::<Leaf<1, false>>; 2],
            4 => [V::enter::<Leaf<1, false>>, V::enter::<Leaf<1, true>>],
            8 => [V::enter::<Leaf<2, false>>, V::enter::<Leaf<2, true>>],
            _ => [V::enter::<Leaf<4, false>>, V::enter::<Leaf<4, true>>],
        }
    }
}

struct Leaf<const Q: usize, const UNZIPPED: bool>;

/// A group's leaves, transposed: for each of the four elements of a block, that of each block.
type Columns<V, const Q: usize> = [[Split<V>; Q]; 4];

impl<V: Vector, const Q: usize, const UNZIPPED: bool> Kernel<V> for Leaf<Q, UNZIPPED>
where
    Radix<Q>: Butterfly,
{
    type Setup = Leaves<V::Float>;

    #[inline(always)]
    unsafe fn run(setup: &Self::Setup, mut spectrum: *const u8, data: *mut u8, count: usize) {
        let (Leaves { sites, twiddles: table, preparing }, pair) = (*setup, 2 * V::BYTES);
        macro_rules! each_group {
            (|$group:ident, $twiddles:pat_param| $body:expr) => {
                for site in sites.get() {
                    let (start, twiddles) =
                        (data.offset(site.target), table.start().add(site.twiddles).cast::<u8>());
                    for index in 0..count {
                        let ($group, $twiddles) = (
                            start.add(index * 4 * Q * pair),
                            twiddles.add(index * (4 * Q - 1) * pair),
                        );
                        $body
                    }
                }
            };
        }
        // SAFETY: the caller vouches for `count` groups at each site, and for both tables.
        unsafe {
            each_group!(|group, twiddles| Self::split::<V>(group, twiddles));
            if let Some(gains) = preparing {
                each_group!(|group, _| for block in 0..Q {
                    let bins = transformed::<V>(group.add(block * 4 * pair));
                    unroll!(bin in 0..4 => {
                        let Split { re, im } = bins[bin];
                        Split { re: re.scale(gains.re), im: im.scale(gains.im) }.store(spectrum.add(bin * pair).cast_mut());
                    });
                    spectrum = spectrum.add(4 * pair);
                });
                return;
            }
            each_group!(|group, _| for block in 0..Q {
                let block = group.add(block * 4 * pair);
                let mut bins = transformed::<V>(block);
                unroll!(bin in 0..4 => { bins[bin] = bins[bin].times(Split::load(spectrum.add(bin * pair))).facing(true); });
                Radix::<4>::apply(&mut bins, ());
                // The parts stay exchanged until the leaf is joined.
                unroll!(element in 0..4 => { bins[element].store(block.add(element * pair)); });
                spectrum = spectrum.add(4 * pair);
            });
            each_group!(|group, twiddles| Self::join::<V>(group, twiddles));
        }
    }
}

/// # Safety
/// There are four pairs of registers at `block`.
#[inline(always)]
unsafe fn transformed<V: Vector>(block: *const u8) -> [Split<V>; 4] {
    // SAFETY: the caller vouches for them.
    unsafe {
        let mut bins = [Split::<V>::load(block); 4];
        unroll!(element in 0..4 => { bins[element] = Split::load(block.add(element * 2 * V::BYTES)); });
        Radix::<4>::apply(&mut bins, ());
        bins
    }
}

impl<const Q: usize, const UNZIPPED: bool> Leaf<Q, UNZIPPED>
where
    Radix<Q>: Butterfly,
{
    /// # Safety
    /// There are a group at `group` and its twiddles at `twiddles`.
    #[inline(always)]
    unsafe fn split<V: Vector>(group: *mut u8, twiddles: *const u8) {
        let ([first, second], pair) = (Self::halves::<V>(group), 2 * V::BYTES);
        // SAFETY: the caller vouches for each register of each leaf, and for the twiddles.
        unsafe {
            let mut columns = [[Split::splat(Complex::ZERO); Q]; 4];
            unroll!(register in 0..8 * Q / V::REALS => {
                let tiles = [V::load_transposed(&first, register * V::BYTES), V::load_transposed(&second, register * V::BYTES)];
                unroll!(lane in 0..V::LANES => {
                    let Split { re: even, im: odd } = Split::unzip([tiles[0][lane], tiles[1][lane]]);
                    *Self::at(&mut columns, register, 2 * lane) = even;
                    *Self::at(&mut columns, register, 2 * lane + 1) = odd;
                });
            });
            unroll!(element in 0..4 => {
                let mut column = columns[element];
                Self::turn(&mut column, twiddles, pair);
                Radix::<Q>::apply(&mut column, ());
                for (block, value) in column.into_iter().enumerate() {
                    Self::twiddled(value, twiddles, block, element).store(group.add((4 * block + element) * pair));
                }
            });
        }
    }

    /// # Safety
    /// As for [`split`](Self::split).
    #[inline(always)]
    unsafe fn join<V: Vector>(group: *mut u8, twiddles: *const u8) {
        let ([first, second], pair) = (Self::halves::<V>(group), 2 * V::BYTES);
        // SAFETY: the caller vouches for each register of each leaf, and for the twiddles.
        unsafe {
            let mut columns = [[Split::splat(Complex::ZERO); Q]; 4];
            unroll!(element in 0..4 => {
                for (block, value) in columns[element].iter_mut().enumerate() {
                    *value = Self::twiddled(Split::load(group.add((4 * block + element) * pair)), twiddles, block, element);
                }
                Radix::<Q>::apply(&mut columns[element], ());
                Self::turn(&mut columns[element], twiddles, pair);
            });
            unroll!(register in 0..8 * Q / V::REALS => {
                let mut tiles = [[columns[0][0].re; MAX_LANES]; 2];
                unroll!(lane in 0..V::LANES => {
                    // This takes each part from the other's place, and so exchanges them again.
                    let even = *Self::at(&mut columns, register ^ 1, 2 * lane);
                    let odd = *Self::at(&mut columns, register ^ 1, 2 * lane + 1);
                    [tiles[0][lane], tiles[1][lane]] = Split { re: even, im: odd }.zip();
                });
                V::store_transposed(tiles[0], &first, register * V::BYTES);
                V::store_transposed(tiles[1], &second, register * V::BYTES);
            });
        }
    }

    /// Multiplies each quarter or half of the leaves by its twiddle.
    ///
    /// # Safety
    /// There are a group's twiddles at `twiddles`.
    #[inline(always)]
    unsafe fn turn<V: Vector>(column: &mut [Split<V>; Q], twiddles: *const u8, pair: usize) {
        for (leg, value) in column.iter_mut().enumerate().skip(1) {
            // SAFETY: the caller vouches for it.
            *value = value.times(unsafe { Split::load(twiddles.add((leg - 1) * pair)) });
        }
    }

    /// # Safety
    /// As for [`turn`](Self::turn).
    #[inline(always)]
    unsafe fn twiddled<V: Vector>(
        value: Split<V>,
        twiddles: *const u8,
        block: usize,
        element: usize,
    ) -> Split<V> {
        if element == 0 {
            return value;
        }
        let index = Q + 3 * block + element - 2;
        // SAFETY: the caller vouches for it.
        value.times(unsafe { Split::load(twiddles.add(index * 2 * V::BYTES)) })
    }

    /// The first half of a group's leaves, and the second. As pairs of reals, each is a square of complex numbers.
    #[inline(always)]
    fn halves<V: Vector>(group: *mut u8) -> [[*mut u8; MAX_LANES]; 2] {
        let leaf = 4 * Q * Complex::<V::Float>::BYTES;
        let second = group.wrapping_add(V::LANES * leaf);
        [
            Strided::constant(group, leaf as isize).rows::<V>(),
            Strided::constant(second, leaf as isize).rows::<V>(),
        ]
    }

    /// What lies at `place` of a leaf's `register`th register.
    #[inline(always)]
    fn at<V: Vector>(columns: &mut Columns<V, Q>, register: usize, place: usize) -> &mut V {
        let within = if UNZIPPED {
            unzipped_element(place, V::REALS, Complex::<V::Float>::BYTES)
        } else {
            place
        };
        let element = register / 2 * V::REALS + within;
        columns[element % 4][element / 4].part(register % 2)
    }
}
