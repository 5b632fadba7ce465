//! Strided arrays as the driver sees them: everything in bytes, and every format as two pointers.

use fft_core::backend::Operands;
use fft_core::lowering::Format;
use fft_core::{ArrayType, Loop, Precision, Side, StepBuffer};

/// An element's real part and its imaginary part. Real data ignores the second.
#[derive(Clone, Copy)]
pub struct Cursor {
    pub re: *mut u8,
    pub im: *mut u8,
}

/// A place in a source, and the same in a target.
pub type Corners = (Cursor, Cursor);

impl Cursor {
    pub fn interleaved<T>(start: *mut u8) -> Self {
        Self { re: start, im: start.wrapping_add(size_of::<T>()) }
    }

    #[inline(always)]
    pub fn offset(self, bytes: isize) -> Self {
        Self { re: self.re.wrapping_offset(bytes), im: self.im.wrapping_offset(bytes) }
    }
}

/// The format that the kernels compute on.
pub fn native<T>(is_complex: bool) -> Format {
    let precision = if size_of::<T>() == 8 { Precision::Double } else { Precision::Single };
    Format::new(precision, if is_complex { ArrayType::ComplexInterleaved } else { ArrayType::Real })
}

/// The stride of contiguous elements.
pub fn unit_stride(format: Format) -> isize {
    format.element_bytes() as isize
}

/// An array in one of a call's buffers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct View {
    pub buffer: StepBuffer,
    pub format: Format,
    /// Of the first element's real part and its imaginary part, each within its own plane.
    pub offsets: [isize; 2],
}

impl View {
    pub fn of_user(buffer: StepBuffer, side: &Side, precision: Precision) -> Self {
        Self::new(buffer, Format::new(precision, side.array_type()), side.offsets())
    }

    pub fn new(buffer: StepBuffer, format: Format, offsets: [usize; 2]) -> Self {
        let [re, im] = offsets.map(|offset| offset as isize * unit_stride(format));
        let beside = re + format.precision().bytes() as isize;
        Self {
            buffer,
            format,
            offsets: [re, if format.array_type().is_planar() { im } else { beside }],
        }
    }

    #[inline(always)]
    pub fn origin(&self, operands: &Operands, workspace: *mut u8) -> Cursor {
        let [first, second] = match self.buffer {
            StepBuffer::UserIn => operands.input(),
            StepBuffer::UserOut => operands.output(),
            _ => [workspace; 2],
        };
        let second = if self.format.array_type().is_planar() { second } else { first };
        Cursor {
            re: first.wrapping_offset(self.offsets[0]),
            im: second.wrapping_offset(self.offsets[1]),
        }
    }
}

/// A view, and its stride along each transform axis and then each batch axis.
pub struct Array {
    pub view: View,
    pub strides: Vec<isize>,
}

impl Array {
    /// The loop along an axis, from this array to `target`.
    pub fn step_to(&self, target: &Self, axis: usize, length: usize) -> Loop {
        Loop { length, source: self.strides[axis], target: target.strides[axis] }
    }
}

/// Where a loop is after so many steps from `corners`.
#[inline(always)]
pub fn advance(step: &Loop, (source, target): Corners, steps: usize) -> Corners {
    (source.offset(steps as isize * step.source), target.offset(steps as isize * step.target))
}

/// Loops within loops, innermost first.
pub struct Nest(pub Vec<Loop>);

impl Nest {
    /// Orders the loops by their step in the target, and joins those that continue one another.
    pub fn new(mut loops: Vec<Loop>) -> Self {
        loops.retain(|step| step.length > 1);
        Self(Loop::merge(loops).into_iter().rev().collect())
    }

    /// Takes out the loop with the least `key`.
    pub fn take_least(&mut self, key: impl Fn(&Loop) -> usize) -> Loop {
        let least = (0..self.0.len()).min_by_key(|&index| key(&self.0[index]));
        least.map_or(Loop::ONCE, |index| self.0.remove(index))
    }

    pub fn count(&self) -> usize {
        self.0.iter().map(|step| step.length).product()
    }

    /// Where iteration `index` lies.
    #[inline(always)]
    pub fn locate(&self, mut corners: Corners, mut index: usize) -> Corners {
        let Some((outermost, inner)) = self.0.split_last() else { return corners };
        for step in inner {
            corners = advance(step, corners, index % step.length);
            index /= step.length;
        }
        advance(outermost, corners, index)
    }

    /// Visits `items` of the pieces that come from cutting each iteration into `pieces`.
    #[inline(always)]
    pub fn for_each_piece(
        &self,
        origins: Corners,
        pieces: usize,
        items: std::ops::Range<usize>,
        mut visit: impl FnMut(Corners, usize),
    ) {
        // A division would show in a small transform, whose items all start at 0.
        let (mut index, mut first) =
            if items.start == 0 { (0, 0) } else { (items.start / pieces, items.start % pieces) };
        let mut left = items.len();
        while left > 0 {
            let (corners, count) = (self.locate(origins, index), left.min(pieces - first));
            (first..first + count).for_each(|piece| visit(corners, piece));
            (index, first, left) = (index + 1, 0, left - count);
        }
    }
}
