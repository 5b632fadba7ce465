//! The arguments of FFTW's planners, as a descriptor. `None` stands for those that FFTW refuses too.

use std::ffi::c_int;

use anyfft::{ArrayType, Descriptor, PlanKind, Precision, R2rKind};

/// `fftw_iodim`, and with `isize` `fftw_iodim64`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Dim<I> {
    pub length: I,
    pub input: I,
    pub output: I,
}

/// One side of the advanced interface.
#[derive(Clone, Copy)]
pub struct Embedding {
    /// Those of the larger array, or null if there is none.
    pub lengths: *const c_int,
    pub stride: c_int,
    pub distance: c_int,
}

#[derive(Clone, Copy)]
pub enum Transform {
    Complex { sign: c_int },
    RealForward,
    RealInverse,
    RealToReal { kinds: *const c_int },
}

pub struct Shape {
    kind: PlanKind,
    r2r_kinds: Vec<R2rKind>,
    axes: Vec<Dim<isize>>,
    batch: Vec<Dim<isize>>,
}

/// # Safety
/// `start` is null or has `rank` entries.
pub unsafe fn entries<'a, T>(start: *const T, rank: c_int) -> Option<&'a [T]> {
    // FFTW reserves the largest rank.
    let rank = usize::try_from(rank).ok().filter(|_| rank < c_int::MAX)?;
    // SAFETY: the caller vouches for it.
    unsafe { crate::boundary::list("", start, rank) }.ok()
}

impl Transform {
    /// # Safety
    /// A real-to-real transform has a kind for each of `rank` axes.
    pub unsafe fn kinds(self, rank: c_int) -> Option<(PlanKind, Vec<R2rKind>)> {
        use R2rKind::*;
        const BY_NUMBER: [R2rKind; 11] =
            [R2hc, Hc2r, Dht, Dct1, Dct3, Dct2, Dct4, Dst1, Dst3, Dst2, Dst4];
        let mut r2r_kinds = Vec::new();
        let kind = match self {
            Self::Complex { sign: -1 } => PlanKind::ComplexForward,
            Self::Complex { .. } => PlanKind::ComplexInverse,
            Self::RealForward => PlanKind::RealForward,
            Self::RealInverse => PlanKind::RealInverse,
            Self::RealToReal { kinds } => {
                // SAFETY: the caller vouches for it.
                for &number in unsafe { entries(kinds, rank) }? {
                    r2r_kinds.push(*BY_NUMBER.get(usize::try_from(number).ok()?)?);
                }
                PlanKind::RealToReal
            }
        };
        Some((kind, r2r_kinds))
    }
}

impl Shape {
    /// # Safety
    /// A real-to-real transform has a kind for each axis.
    unsafe fn new(
        transform: Transform,
        axes: Vec<Dim<isize>>,
        batch: Vec<Dim<isize>>,
    ) -> Option<Self> {
        // SAFETY: the caller vouches for it.
        let (kind, r2r_kinds) = unsafe { transform.kinds(axes.len() as c_int) }?;
        let is_valid =
            axes.iter().all(|axis| axis.length > 0) && batch.iter().all(|axis| axis.length >= 0);
        is_valid.then_some(Self { kind, r2r_kinds, axes, batch })
    }

    /// # Safety
    /// Each list has as many entries as the rank beside it, and so have any kinds.
    pub unsafe fn guru<I: Copy + TryInto<isize>>(
        transform: Transform,
        lists: [(c_int, *const Dim<I>); 2],
    ) -> Option<Self> {
        let wide = |&Dim { length, input, output }: &Dim<I>| {
            let [length, input, output] =
                [length, input, output].map(|value| value.try_into().ok());
            Some(Dim { length: length?, input: input?, output: output? })
        };
        // SAFETY: the caller vouches for the lists.
        unsafe {
            let [axes, batch]: [Option<_>; 2] =
                lists.map(|(rank, dims)| entries(dims, rank)?.iter().map(wide).collect());
            Self::new(transform, axes?, batch?)
        }
    }

    /// # Safety
    /// `lengths` has `rank` entries, and so have any embedding and any kinds.
    pub unsafe fn many(
        transform: Transform,
        (rank, lengths): (c_int, *const c_int),
        count: c_int,
        [input, output]: [Embedding; 2],
        is_in_place: bool,
    ) -> Option<Self> {
        // SAFETY: the caller vouches for it.
        let lengths = unsafe { entries(lengths, rank) }?;
        let last = lengths.last().map_or(0, |&last| last as isize);
        let (bins, reals) = (last / 2 + 1, if is_in_place { 2 * (last / 2 + 1) } else { last });
        let [input_row, output_row] = match transform {
            Transform::RealForward => [reals, bins],
            Transform::RealInverse => [bins, reals],
            _ => [last; 2],
        };
        let strides = |side: Embedding, row: isize| {
            // SAFETY: the caller vouches for it.
            let embedding = unsafe { entries(side.lengths, rank) };
            let (mut strides, mut stride) = (vec![0; lengths.len()], side.stride as isize);
            for axis in (0..lengths.len()).rev() {
                strides[axis] = stride;
                let packed = if axis + 1 == lengths.len() { row } else { lengths[axis] as isize };
                stride = stride.saturating_mul(embedding.map_or(packed, |it| it[axis] as isize));
            }
            strides
        };
        let steps = strides(input, input_row).into_iter().zip(strides(output, output_row));
        let axes = lengths.iter().zip(steps).map(|(&n, (input, output))| Dim {
            length: n as isize,
            input,
            output,
        });
        let batch = Dim {
            length: count as isize,
            input: input.distance as isize,
            output: output.distance as isize,
        };
        // SAFETY: the caller vouches for the kinds.
        unsafe { Self::new(transform, axes.collect(), vec![batch]) }
    }

    /// Out of place, and with the default offsets. Axes of length 1 are left out, since FFTW takes any
    /// number of them.
    pub fn descriptor(self, precision: Precision, is_split: bool) -> Option<Descriptor> {
        let Self { kind, r2r_kinds, mut axes, mut batch } = self;
        let (mut kinds, mut scale) = (Vec::new(), 1.0);
        for (&kind, axis) in r2r_kinds.iter().zip(&axes) {
            match axis.length {
                1 => scale *= Descriptor::real_to_real::<f64>([1], [kind]).validate().ok()?.scale(),
                _ => kinds.push(kind),
            }
        }
        let is_real = matches!(kind, PlanKind::RealForward | PlanKind::RealInverse);
        let halved = is_real.then(|| axes.pop().unwrap_or(Dim { length: 1, input: 1, output: 1 }));
        axes.retain(|axis| axis.length != 1);
        axes.extend(halved);
        batch.retain(|axis| axis.length != 1);

        fn each<V>(axes: &[Dim<isize>], value: fn(&Dim<isize>) -> V) -> Vec<V> {
            axes.iter().map(value).collect()
        }
        let descriptor = Descriptor::new(kind, precision, each(&axes, |axis| axis.length as usize))
            .with_r2r_kinds(kinds)
            .scale(scale)
            .batch_axes(each(&batch, |axis| axis.length as usize))
            .input_strides(each(&axes, |axis| axis.input))
            .output_strides(each(&axes, |axis| axis.output))
            .input_distances(each(&batch, |axis| axis.input))
            .output_distances(each(&batch, |axis| axis.output));
        Some(match kind {
            _ if !is_split => descriptor,
            PlanKind::RealForward => descriptor.output_type(ArrayType::HermitianPlanar),
            PlanKind::RealInverse => descriptor.input_type(ArrayType::HermitianPlanar),
            _ => descriptor
                .input_type(ArrayType::ComplexPlanar)
                .output_type(ArrayType::ComplexPlanar),
        })
    }
}
