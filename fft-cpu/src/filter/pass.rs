//! One pass of a fused filter, in one direction.

use std::ops::Range;

use fft_core::Result;
use fft_kernels::{Borrowed, Complex, FilterPass, Float, PassKind, RealEnd, Routine, Site};

use super::layout::{Digits, Form, Layout};
use crate::compiled::Kernels;
use crate::roots::Roots;
use crate::table::Table;
use crate::twiddles::Twiddles;

enum Kernel<T> {
    Complex(Routine<FilterPass<T>>, FilterPass<T>),
    Real(Routine<RealEnd>, RealEnd),
}

pub struct Pass<T> {
    kernel: Kernel<T>,
    /// Block by block.
    sites: Table<Site>,
    pub sites_per_block: usize,
    row_bytes: usize,
    twiddles: Option<Twiddles<T>>,
}

impl<T: Float> Pass<T> {
    /// The pass of `digit`. `outer` is where it has the data before it is split, which only for the first is not the work.
    pub fn new(
        kernels: Kernels<T>,
        layout: &Layout,
        digit: usize,
        (outer, form): (&Digits, Form),
        is_back: bool,
    ) -> Result<Self> {
        let (radix, work, is_real) =
            (layout.radices[digit], &layout.work, layout.is_real && digit == 1);
        let row_bytes = match digit < layout.first_merged {
            true => {
                layout.run_elements[usize::from(is_back)]
                    * (Complex::<T>::BYTES >> usize::from(is_real))
            }
            false => work.stride(digit) as usize,
        };
        let places = |digits: &Digits| digits.offsets(layout.first_merged.max(digit), Some(digit));
        let sites_per_block = places(work).len() / layout.blocks(digit);
        let [source, target] = if is_back && !is_real { [work, outer] } else { [outer, work] };
        let blocks = (0..layout.bins(digit).len()).cycle();
        let first_twiddles =
            blocks.flat_map(|block| std::iter::repeat_n(block * (radix - 1), sites_per_block));
        let mut sites = Table::with_capacity(places(work).len())?;
        sites.extend(
            places(source)
                .zip(places(target))
                .zip(first_twiddles)
                .map(|((source, target), twiddles)| Site { source, target, twiddles }),
        );

        let [source_stride, target_stride] = [source, target].map(|digits| digits.stride(digit));
        let twiddles = (digit > 1).then(|| block_twiddles(layout, digit)).transpose()?;
        let kernel = if is_real {
            for (site, offset) in sites.iter_mut().zip(layout.remainder.iter().flat_map(places)) {
                // The work starts with bin 1, and the remainder comes after it.
                site.target -= target_stride;
                site.twiddles = (layout.starts[0] as isize + offset - site.target) as usize;
            }
            let routines = (kernels.filter.real)(radix).expect("the recipe has such a pass");
            let remainder_stride = layout.remainder.as_ref().map(|rows| rows.stride(1));
            let setup = RealEnd {
                sites: sites.borrowed(),
                real_stride: source_stride,
                bin_stride: target_stride,
                remainder_stride,
            };
            Kernel::Real(routines[usize::from(is_back)], setup)
        } else {
            let kind = match (digit, form) {
                (1, Form::Split { .. }) => PassKind::Plain,
                (1, _) => PassKind::Unzipping,
                _ => PassKind::Twiddled,
            };
            let routines = (kernels.filter.pass)(radix, kind).expect("the recipe has such a pass");
            let table = twiddles.as_ref().map_or(Borrowed::EMPTY, |table| table.borrowed());
            Kernel::Complex(
                routines[usize::from(is_back)],
                FilterPass {
                    sites: sites.borrowed(),
                    twiddles: table,
                    source_stride,
                    target_stride,
                },
            )
        };
        Ok(Self { kernel, sites, sites_per_block, row_bytes, twiddles })
    }

    pub fn sites(&self) -> usize {
        self.sites.len()
    }

    pub fn table_bytes(&self) -> usize {
        self.sites.bytes() + self.twiddles.as_ref().map_or(0, |table| table.bytes())
    }

    /// # Safety
    /// The arrays are those that it was built for.
    #[inline(always)]
    pub unsafe fn run(&self, sites: Range<usize>, source: *const u8, target: *mut u8) {
        let sites = self.sites.borrowed().take(sites.end).skip(sites.start);
        // SAFETY: the caller vouches for the arrays, and the tables are this pass's own.
        unsafe {
            match self.kernel {
                Kernel::Complex(routine, ref setup) => {
                    routine(&FilterPass { sites, ..*setup }, source, target, self.row_bytes)
                }
                Kernel::Real(routine, ref setup) => {
                    routine(&RealEnd { sites, ..*setup }, source, target, self.row_bytes)
                }
            }
        }
    }
}

/// For each block, and each leg but the first, the power of the block's root that the leg is multiplied by.
fn block_twiddles<T: Float>(layout: &Layout, digit: usize) -> Result<Twiddles<T>> {
    let radix = layout.radices[digit];
    Table::shared(
        format_args!("blocks {}", layout.name(digit + 1)),
        layout.bins(digit).len() * (radix - 1),
        &|table| {
            let roots = &Roots::new(layout.radices[1..=digit].iter().product(), false)?;
            table.extend(
                layout
                    .bins(digit)
                    .flat_map(|bin| (1..radix).map(move |leg| roots.power(bin * leg).cast())),
            );
            Ok(())
        },
    )
}
