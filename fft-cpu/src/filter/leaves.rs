//! The leaves in which the last axis of a fused filter ends.

use std::ops::Range;
use std::sync::Arc;

use fft_core::Result;
use fft_kernels::{Complex, Float, Routine, Site, unzipped_element};

use super::layout::Layout;
use crate::compiled::Kernels;
use crate::roots::Roots;
use crate::table::Table;

pub struct Leaves<T> {
    routine: Routine<fft_kernels::Leaves<T>>,
    /// One for each stretch of the work that is contiguous.
    stretches: Table<Site>,
    twiddles: Arc<Table<T>>,
    /// Of a stretch: its leaves, the groups that hold them, and the bytes of each of those.
    leaves: usize,
    groups: usize,
    used_bytes: usize,
    bytes: usize,
}

impl<T: Float> Leaves<T> {
    pub fn new(kernels: Kernels<T>, layout: &Layout, is_unzipped: bool) -> Result<Self> {
        let (leaf, width, joined) = (kernels.filter.leaf, 2 * kernels.lanes, layout.first_joined);
        let leaves = layout.blocks(layout.radices.len()) / layout.blocks(joined);
        let groups = leaves.div_ceil(width);
        let (per_line, reals) = (layout.bins(joined).len(), groups * (leaf - 1) * 2 * width);
        let site = |(index, target): (usize, isize)| Site {
            source: 0,
            target,
            twiddles: index % per_line * reals,
        };
        let name =
            format_args!("leaves {} {leaf} {leaves} {width}", layout.name(layout.radices.len()));
        let twiddles = Table::shared(name, per_line * reals, &|table| {
            fill(table, layout, [leaf, leaves, width], per_line)
        })?;
        Ok(Self {
            routine: kernels.filter.leaves[usize::from(is_unzipped)],
            stretches: Table::collect(layout.work.offsets(joined, None).enumerate().map(site))?,
            twiddles,
            leaves,
            groups,
            used_bytes: leaves * leaf * Complex::<T>::BYTES,
            bytes: groups * width * leaf * Complex::<T>::BYTES,
        })
    }

    pub fn spectrum_bytes(&self) -> usize {
        self.stretches.len() * self.bytes
    }

    pub fn table_bytes(&self) -> usize {
        self.stretches.bytes() + self.twiddles.bytes()
    }

    /// # Safety
    /// The leaves are whole stretches, and the passes have put them in `work`. The spectrum is the whole axis's.
    #[inline]
    pub unsafe fn run(
        &self,
        leaves: Range<usize>,
        work: *mut u8,
        spectrum: *mut u8,
        preparing: Option<Complex<T>>,
    ) {
        let (first, end) = (leaves.start / self.leaves, leaves.end / self.leaves);
        let sites = self.stretches.borrowed().take(end).skip(first);
        // SAFETY: each stretch has room for whole groups, and its part of the spectrum.
        unsafe {
            if self.used_bytes < self.bytes {
                for stretch in &self.stretches[first..end] {
                    work.offset(stretch.target)
                        .add(self.used_bytes)
                        .write_bytes(0, self.bytes - self.used_bytes);
                }
            }
            let setup =
                fft_kernels::Leaves { sites, twiddles: self.twiddles.borrowed(), preparing };
            (self.routine)(&setup, spectrum.add(first * self.bytes), work, self.groups);
        }
    }
}

/// The twiddles of `stretches` stretches, each of so many `leaves` of `leaf` elements, in groups of `width`.
fn fill<T: Float>(
    table: &mut Table<T>,
    layout: &Layout,
    [leaf, leaves, width]: [usize; 3],
    stretches: usize,
) -> Result<()> {
    let (digits, blocks) = (layout.radices.len(), layout.radices[1..].iter().product::<usize>());
    let roots = Roots::new(blocks * leaf, false)?;
    // A stretch may have several lines.
    let mut bins = std::iter::repeat_with(|| layout.bins(digits)).flatten();
    // Each twiddle is the root to the power `step·(bin + shift)`.
    let splitting = (1..leaf / 4).map(|leg| (4 * leg, 0));
    let within_blocks =
        (0..leaf / 4).flat_map(|block| (1..4).map(move |leg| (leg, block * blocks)));
    let (powers, mut stretch, mut register) =
        (Vec::from_iter(splitting.chain(within_blocks)), Vec::new(), Vec::new());
    for _ in 0..stretches {
        stretch.clear();
        stretch.extend(bins.by_ref().take(leaves));
        stretch.resize(leaves.next_multiple_of(width), 0);
        for (group, &(step, shift)) in
            stretch.chunks(width).flat_map(|group| powers.iter().map(move |it| (group, it)))
        {
            let bins =
                (0..width).map(|place| group[unzipped_element(place, width, Complex::<T>::BYTES)]);
            register.clear();
            register.extend(bins.map(|bin| roots.power(step * (bin + shift)).cast::<T>()));
            table.extend(
                register
                    .iter()
                    .map(|twiddle| twiddle.re)
                    .chain(register.iter().map(|twiddle| twiddle.im)),
            );
        }
    }
    Ok(())
}
