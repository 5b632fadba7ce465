//! Axes as NumPy numbers them: a negative one counts from the end.

use ndarray::Axis;
use smallvec::SmallVec;

use crate::{Error, Result};

/// An entry for each of some axes. Few arrays have so many that it allocates.
pub(super) type PerAxis<T> = SmallVec<[T; 4]>;

/// What names an axis: ndarray's [`Axis`], or an integer. A negative one counts from the end.
pub trait AxisIndex: sealed::Signed {}

impl<A: sealed::Signed> AxisIndex for A {}

mod sealed {
    pub trait Signed: Copy {
        fn signed(self) -> isize;
    }
}

macro_rules! integers {
    ($($type:ty),+) => {$(
        impl sealed::Signed for $type {
            #[inline]
            fn signed(self) -> isize {
                self.try_into().unwrap_or(isize::MAX)
            }
        }
    )+};
}

integers!(i32, i64, isize, usize);

impl sealed::Signed for Axis {
    #[inline]
    fn signed(self) -> isize {
        self.index().signed()
    }
}

impl<A: sealed::Signed> sealed::Signed for &A {
    #[inline]
    fn signed(self) -> isize {
        A::signed(*self)
    }
}

#[inline]
pub(super) fn signed(axis: impl AxisIndex) -> isize {
    sealed::Signed::signed(axis)
}

#[inline(always)]
pub(super) fn named_axes(axes: impl IntoIterator<Item: AxisIndex>) -> Option<PerAxis<isize>> {
    let mut named = PerAxis::new();
    axes.into_iter().for_each(|axis| named.push(signed(axis)));
    Some(named)
}

#[inline]
pub(super) fn resolve_axis(axis: isize, rank: usize) -> Result<usize> {
    let index = if axis < 0 { rank.checked_add_signed(axis) } else { Some(axis as usize) };
    index.filter(|&index| index < rank).ok_or_else(|| out_of_range(axis, rank))
}

/// The axes that the user `named`, or else the last `default_count`.
#[inline(always)]
pub(super) fn resolve_axes(
    named: Option<&[isize]>,
    default_count: usize,
    rank: usize,
) -> Result<PerAxis<usize>> {
    let mut axes = PerAxis::new();
    let Some(named) = named else {
        let first = rank.checked_sub(default_count);
        let first = first.ok_or_else(|| out_of_range(-(default_count as isize), rank))?;
        (first..rank).for_each(|axis| axes.push(axis));
        return Ok(axes);
    };
    for &axis in named {
        let index = resolve_axis(axis, rank)?;
        if axes.contains(&index) {
            let rule = format!("name axis {index} twice");
            return Err(Error::invalid("axes", format_args!("{named:?}"), rule));
        }
        axes.push(index);
    }
    Ok(axes)
}

#[cold]
fn out_of_range(axis: isize, rank: usize) -> Error {
    Error::invalid("axis", axis, format!("is out of range for an array of rank {rank}"))
}
