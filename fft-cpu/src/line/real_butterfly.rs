//! Real and real-to-real lines that are one real butterfly.
//!
//! A bunch of lines is transposed into a tile, so that each real of a register belongs to another line.
//! A lone line is transformed where it lies, by scalar arithmetic.

use fft_core::backend::HostFunction;
use fft_kernels::{Float, LONGEST_REAL_BUTTERFLY, RealColumns, RealKind, Routine};

use super::interface::Line;
use crate::compiled::{Kernels, kernel_call};
use crate::recipe::cosine_lines;
use crate::task::{Task, Transform};
use crate::transpose::Transposer;

/// The bytes of a row of the tile: two cache lines, so that the longest lines' tile is still small.
const TILE_ROW: usize = 128;

/// The kernel for `task`, on lines whose reals are so many bytes apart in the source and in the target.
pub fn real_columns<T: Float>(
    kernels: Kernels<T>,
    task: Task,
    strides: [isize; 2],
) -> (Routine<RealColumns<T>>, RealColumns<T>) {
    let (n, kind) = (task.length, task.real_kind().expect("the recipe found it"));
    let kernel = (kernels.real_columns)(kind, n).expect("the recipe found it");
    let (is_sine, end_weight) = (task.is_sine(), task.end_weight());
    // A sine transform is the cosine one with its odd points negated and its bins reversed.
    let point = |leg: usize| (leg, if is_sine && leg % 2 == 1 { -1.0 } else { 1.0 });
    let bin = |leg: usize| match kind {
        // The butterfly's bins are in half-complex order.
        _ if task.transform == Transform::Real => {
            (if 2 * leg <= n { 2 * leg } else { 2 * (n - leg) + 1 }, 1.0)
        }
        RealKind::Forward | RealKind::Inverse => (leg, 1.0),
        _ => {
            let weight = if kind == RealKind::Dct2 { end_weight.recip() } else { end_weight };
            (if is_sine { n - 1 - leg } else { leg }, if leg == 0 { weight } else { 1.0 })
        }
    };
    let mut setup = RealColumns {
        sources: [0; LONGEST_REAL_BUTTERFLY],
        targets: [0; LONGEST_REAL_BUTTERFLY],
        source_weights: [T::ZERO; LONGEST_REAL_BUTTERFLY],
        target_weights: [T::ZERO; LONGEST_REAL_BUTTERFLY],
        groups: 1,
        group_strides: [0; 2],
    };
    for leg in 0..n {
        let starts_with_bins = matches!(kind, RealKind::Inverse | RealKind::Dct3);
        let [source, target] =
            if starts_with_bins { [bin(leg), point(leg)] } else { [point(leg), bin(leg)] };
        (setup.sources[leg], setup.targets[leg]) =
            (source.0 as isize * strides[0], target.0 as isize * strides[1]);
        setup.source_weights[leg] = T::from_f64(source.1 * task.gain);
        setup.target_weights[leg] = T::from_f64(target.1 * kernel.factors[leg]);
    }
    (kernel.routine, setup)
}

pub struct RealButterflies<T> {
    routine: Routine<RealColumns<T>>,
    setup: RealColumns<T>,
    /// A kernel that needs no tile, for whole registers of lines.
    in_registers: Option<Routine<RealColumns<T>>>,
    /// `None` for scalar arithmetic.
    transposer: Option<Transposer>,
    vector_bytes: usize,
    /// Whether the target has a real that the butterfly leaves out: the imaginary part of bin 0. Only odd
    /// lengths have a butterfly for their DFT, so there is no other.
    has_zero: bool,
    task: Task,
}

impl<T: Float> RealButterflies<T> {
    pub fn new(kernels: Kernels<T>, task: Task) -> Self {
        let is_scalar = kernels.real_width() == 1;
        let (routine, setup) = real_columns(
            kernels,
            task,
            [if is_scalar { size_of::<T>() } else { TILE_ROW } as isize; 2],
        );
        Self {
            routine,
            in_registers: cosine_lines(kernels, task),
            setup: RealColumns {
                group_strides: [task.source_distance, task.target_distance],
                ..setup
            },
            transposer: (!is_scalar).then(|| Transposer::new(size_of::<T>(), task.simd)),
            vector_bytes: kernels.vector_bytes(),
            has_zero: task.reals()[1] > task.length,
            task,
        }
    }
}

impl<T: Float> Line for RealButterflies<T> {
    unsafe fn run(&self, source: *const u8, target: *mut u8, count: usize, tile: *mut u8) {
        let Some(transposer) = &self.transposer else {
            for (source, target) in self.task.each_line(source, target, count) {
                // SAFETY: the caller vouches for the lines, and the butterfly loads all before it stores any.
                unsafe {
                    (self.routine)(&self.setup, source, target, size_of::<T>());
                    if self.has_zero {
                        target.cast::<T>().add(1).write(T::ZERO);
                    }
                }
            }
            return;
        };
        let ([inputs, outputs], bunch) = (self.task.reals(), TILE_ROW / size_of::<T>());
        let Task { source_distance, target_distance, .. } = self.task;
        let mut done = 0;
        if let Some(routine) = self.in_registers {
            done = count & !(self.vector_bytes / size_of::<T>() - 1);
            // SAFETY: these are whole registers of the caller's lines.
            unsafe { routine(&self.setup, source, target, done) };
        }
        for first in (done..count).step_by(bunch) {
            let lines = bunch.min(count - first);
            let row_bytes = (lines * size_of::<T>()).next_multiple_of(self.vector_bytes);
            // SAFETY: the tile has a row for each real of either side, and a column for each of these lines.
            // Columns that only fill the last vector are zeroed first.
            unsafe {
                if row_bytes > lines * size_of::<T>() {
                    tile.write_bytes(0, inputs * TILE_ROW);
                }
                let source = source.offset(first as isize * source_distance);
                transposer.run(
                    (source, source_distance),
                    (tile, TILE_ROW as isize),
                    [lines, inputs],
                );
                (self.routine)(&self.setup, tile, tile, row_bytes);
                if self.has_zero {
                    tile.add(TILE_ROW).write_bytes(0, TILE_ROW);
                }
                let target = target.offset(first as isize * target_distance);
                transposer.run(
                    (tile, TILE_ROW as isize),
                    (target, target_distance),
                    [outputs, lines],
                );
            }
        }
    }

    fn as_function(&self, count: usize) -> Option<HostFunction> {
        let is_one_call = count == 1 && self.transposer.is_none() && !self.has_zero;
        is_one_call.then(|| kernel_call(self.routine, &self.setup, size_of::<T>()))
    }

    fn scratch_bytes(&self) -> usize {
        if self.transposer.is_some() { (self.task.length + 2) * TILE_ROW } else { 0 }
    }

    fn table_bytes(&self) -> usize {
        size_of_val(&self.setup)
    }
}
