//! Copies between what a buffer holds of an axis and the whole of it.

use std::ops::Range;

use fft_core::Result;

use super::layout::{Form, Layout, Shape};
use crate::table::Table;

/// The copy of one run. Everything is in bytes.
#[derive(Clone, Copy)]
struct Piece {
    /// Where the run lies in the stage.
    run: isize,
    /// Where its held part lies in the buffer.
    held: isize,
    zeros_before: usize,
    bytes: usize,
    zeros_after: usize,
}

pub struct Padding(Table<Piece>);

impl Padding {
    /// For the input, which is side 0, or the output. `None` if the passes can use that side where it lies.
    pub fn new(
        layout: &Layout,
        shape: &Shape,
        side: usize,
        held: Range<usize>,
        element: usize,
    ) -> Result<Option<Self>> {
        let (indices, row_bytes) = (layout.run_indices, shape.rows[side] * element);
        let filled = layout.run_elements[side];
        let has_whole_rows = filled == shape.rows[side] * indices || shape.form == Form::Folded;
        let runs = layout.stage.offsets(layout.first_merged, None);
        let runs_per_line = runs.len() / shape.lines;
        if held.len() == runs_per_line * indices && has_whole_rows {
            return Ok(None);
        }
        let piece = |(number, run): (usize, isize)| {
            let first = number % runs_per_line * indices;
            let [start, end] =
                [held.start, held.end].map(|index| index.clamp(first, first + indices));
            let line = (number / runs_per_line) as isize * shape.line_stride;
            Piece {
                run,
                held: line
                    + (start.clamp(held.start, held.end - 1) - held.start) as isize
                        * shape.row_strides[side],
                zeros_before: (start - first) * row_bytes,
                bytes: (end - start) * row_bytes,
                zeros_after: filled * element - (end - first) * row_bytes,
            }
        };
        let mut pieces = Table::with_capacity(runs.len())?;
        pieces.extend(runs.enumerate().map(piece).filter(|piece| side == 0 || piece.bytes > 0));
        Ok(Some(Self(pieces)))
    }

    pub fn pieces(&self) -> usize {
        self.0.len()
    }

    pub fn table_bytes(&self) -> usize {
        self.0.bytes()
    }

    /// # Safety
    /// It is the input's, and the two arrays are as it was told.
    #[inline]
    pub unsafe fn pad(&self, pieces: Range<usize>, input: *const u8, stage: *mut u8) {
        for &Piece { run, held, zeros_before, bytes, zeros_after } in &self.0[pieces] {
            // SAFETY: the three parts make up the run, and the middle one lies within the input.
            unsafe {
                let run = stage.offset(run);
                if zeros_before > 0 {
                    run.write_bytes(0, zeros_before);
                }
                if bytes > 0 {
                    run.add(zeros_before).copy_from_nonoverlapping(input.offset(held), bytes);
                }
                if zeros_after > 0 {
                    run.add(zeros_before + bytes).write_bytes(0, zeros_after);
                }
            }
        }
    }

    /// # Safety
    /// It is the output's, and the two arrays are as it was told.
    #[inline]
    pub unsafe fn crop(&self, pieces: Range<usize>, stage: *const u8, output: *mut u8) {
        for piece in &self.0[pieces] {
            // SAFETY: the piece lies within both.
            unsafe {
                output.offset(piece.held).copy_from_nonoverlapping(
                    stage.offset(piece.run).add(piece.zeros_before),
                    piece.bytes,
                )
            };
        }
    }
}
