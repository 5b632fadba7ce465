//! Whether a problem whose input and output share a buffer can do without a second array.

use fft_core::Loop;

use super::view::{Array, Nest, unit_stride};
use crate::order::densest_first;

/// How writing a line of the output disturbs the input.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Aliasing {
    /// It only overwrites that line.
    OwnLine,
    /// It overwrites the lines that are interleaved with it, along the densest of the other axes.
    InterleavedLines,
    /// The two layouts are transposes of one another.
    Transposed(Transposed),
    /// It may overwrite anything.
    Anywhere,
}

/// Packed matrices, which the output has transposed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Transposed {
    /// The input's rows and columns.
    pub shape: [usize; 2],
    pub element_bytes: usize,
    /// From one matrix to the next.
    pub repeats: Loop,
}

/// `lengths` are the complex side's. A real transform names its halved axis, and the real side's length.
pub fn aliasing(
    input: &Array,
    output: &Array,
    lengths: &[usize],
    halved: Option<(usize, usize)>,
) -> Aliasing {
    if let Some((halved, length)) = halved {
        return of_real_lines(input, output, lengths, halved, length).unwrap_or(Aliasing::Anywhere);
    }
    if (input.view.format, input.view.offsets) != (output.view.format, output.view.offsets) {
        Aliasing::Anywhere
    } else if input.strides == output.strides {
        Aliasing::OwnLine
    } else {
        transposed(input, output, lengths).map_or(Aliasing::Anywhere, Aliasing::Transposed)
    }
}

/// A real line and its spectrum differ, so each pair needs a stretch of the buffer to itself, or one that
/// it shares only with the lines that are interleaved with it.
fn of_real_lines(
    input: &Array,
    output: &Array,
    lengths: &[usize],
    halved: usize,
    length: usize,
) -> Option<Aliasing> {
    let mut others = densest_first(&output.strides);
    others.retain(|&axis| axis != halved);
    let line_stride = output.strides[halved].unsigned_abs();
    let interleaved =
        others.first().copied().filter(|&axis| output.strides[axis].unsigned_abs() < line_stride);
    let extent = |array: &Array| {
        let format = array.view.format;
        let reach = |axis: usize, length: usize| {
            Some((length - 1) * usize::try_from(array.strides[axis]).ok()?)
        };
        let along = reach(halved, if format.is_complex() { lengths[halved] } else { length })?;
        let across = interleaved.map_or(Some(0), |axis| reach(axis, lengths[axis]))?;
        (!format.array_type().is_planar()).then(|| along + across + format.element_bytes())
    };
    let stretch = extent(input)?.max(extent(output)?);
    others[usize::from(interleaved.is_some())..].iter().try_fold(stretch, |extent, &axis| {
        let step = output.strides[axis].unsigned_abs();
        let fits = input.strides[axis] == output.strides[axis] && step >= extent;
        fits.then(|| extent + (lengths[axis] - 1) * step)
    })?;
    let aliasing =
        if interleaved.is_some() { Aliasing::InterleavedLines } else { Aliasing::OwnLine };
    (input.view.offsets[0] == output.view.offsets[0]).then_some(aliasing)
}

fn transposed(input: &Array, output: &Array, lengths: &[usize]) -> Option<Transposed> {
    let format = Some(input.view.format).filter(|format| format.is_native())?;
    let nest = Nest::new(
        (0..lengths.len()).map(|axis| input.step_to(output, axis, lengths[axis])).collect(),
    );
    let (mut loops, mut element) = (&nest.0[..], unit_stride(format));
    // A run that is contiguous on both sides is one element of the matrix.
    if let [run, rest @ ..] = loops
        && [run.source, run.target] == [element; 2]
    {
        (loops, element) = (rest, element * run.length as isize);
    }
    let (rows, columns, repeats) = match *loops {
        [rows, columns] => (rows, columns, Loop::ONCE),
        [rows, columns, repeats] => (rows, columns, repeats),
        _ => return None,
    };
    let [row_bytes, column_bytes] =
        [columns, rows].map(|step| element.saturating_mul(step.length as isize));
    let is_packed = [rows.source, rows.target, columns.source, columns.target]
        == [row_bytes, element, element, column_bytes];
    let are_apart = repeats.length == 1
        || repeats.source == repeats.target
            && repeats.source >= row_bytes.saturating_mul(rows.length as isize);
    let shape = [rows.length, columns.length];
    (is_packed && are_apart).then_some(Transposed {
        shape,
        element_bytes: element as usize,
        repeats,
    })
}
