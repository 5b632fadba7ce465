//! Copies a rectangle of elements from one layout and format to another.

use fft_core::lowering::Format;
use fft_core::{Loop, Precision, f16};
use fft_kernels::{Float, Planes, Routine};
use half::slice::HalfFloatSliceExt;

use super::elementwise::{Elementwise, elementwise};
use super::view::{Corners, Cursor, advance, unit_stride};
use crate::compiled::Compiled;
use crate::simd::Simd;
use crate::transpose::Transposer;

/// The reals that are converted from or to half precision at a time.
const HALF_RUN: usize = 256;

pub struct Transfer<T> {
    method: Method,
    /// The outer and the inner. Their lengths come with each call.
    loops: [Loop; 2],
    /// Whether the caller names them in the other order.
    is_swapped: bool,
    formats: [Format; 2],
    elementwise: Elementwise<T>,
    /// To or from planes, widest first, each with the reals of its vectors.
    interleaving: Vec<(usize, Routine<Planes>)>,
    gain: T,
}

/// All but the last need a gain of 1, and an inner loop that is contiguous in the source.
enum Method {
    /// Rows of one format, in so many planes.
    Rows {
        planes: usize,
    },
    /// One format, whose outer loop is contiguous in the target.
    Transposition {
        planes: usize,
        transposer: Transposer,
    },
    /// Rows between planes and pairs.
    Interleaving,
    /// Rows between half precision and single.
    Half,
    Elementwise,
}

impl<T: Compiled> Transfer<T> {
    /// The formats are both real or both complex. Where no order of the loops has a vector kernel, the
    /// first is the outer one.
    pub fn new([source, target]: [Format; 2], loops: [Loop; 2], gain: f64, simd: Simd) -> Self {
        let sizes = [source, target].map(unit_stride);
        let planes = source.array_type().planes();
        let method = |[outer, inner]: [Loop; 2]| {
            if gain != 1.0 || inner.source != sizes[0] || inner.length == 1 {
                return None;
            }
            let is_same =
                source.precision() == target.precision() && planes == target.array_type().planes();
            match (inner.target == sizes[1], is_same) {
                (true, true) => Some(Method::Rows { planes }),
                (true, false) if source.precision() != target.precision() => Some(Method::Half),
                (true, false) => {
                    (source.precision() != Precision::Half).then_some(Method::Interleaving)
                }
                (false, true) if outer.target == sizes[1] && sizes[1] >= 4 => {
                    Some(Method::Transposition {
                        planes,
                        transposer: Transposer::new(sizes[1] as usize, simd),
                    })
                }
                (false, _) => None,
            }
        };
        let swapped = [loops[1], loops[0]];
        let (method, is_swapped) = match (method(loops), method(swapped)) {
            (None, Some(method)) => (method, true),
            (method, _) => (method.unwrap_or(Method::Elementwise), false),
        };
        let interleaving = T::kernel_sets(simd).iter().map(|kernels| {
            (2 * kernels.lanes, if planes == 2 { kernels.interleave } else { kernels.deinterleave })
        });
        Self {
            method,
            loops: if is_swapped { swapped } else { loops },
            is_swapped,
            formats: [source, target],
            elementwise: elementwise([source, target], gain),
            interleaving: interleaving.collect(),
            gain: T::from_f64(gain),
        }
    }

    /// Between an array and a bunch of its lines in scratch. That is in the cache, so the array decides
    /// which loop is the inner one.
    pub fn staging(formats: [Format; 2], [across, along]: [Loop; 2], simd: Simd) -> Self {
        if across.length == 1 || across.least_step() >= along.greatest_step() {
            return Self::new(formats, [across, along], 1.0, simd);
        }
        let transfer = Self::new(formats, [along, across], 1.0, simd);
        Self { is_swapped: !transfer.is_swapped, ..transfer }
    }
}

impl<T: Float> Transfer<T> {
    /// Runs the two loops, with these lengths.
    ///
    /// # Safety
    /// The loops stay within both arrays. Those are apart, unless the gain is not 1 and each element is
    /// its own source.
    #[inline(always)]
    pub unsafe fn run(&self, corners: Corners, lengths: [usize; 2]) {
        let [rows, columns] = if self.is_swapped { [lengths[1], lengths[0]] } else { lengths };
        // SAFETY: the caller keeps the same contract.
        unsafe {
            match self.method {
                // Another call would show beside a short planar line.
                Method::Interleaving if columns > 1 => {
                    self.interleave(corners, Loop { length: rows, ..self.loops[0] }, columns)
                }
                _ => self.run_otherwise(corners, rows, columns),
            }
        }
    }

    /// # Safety
    /// As for [`run`](Self::run), with the outer loop's length first.
    #[inline(never)]
    unsafe fn run_otherwise(&self, corners: Corners, rows: usize, columns: usize) {
        let (outer, inner) =
            (Loop { length: rows, ..self.loops[0] }, Loop { length: columns, ..self.loops[1] });
        let in_planes = |(source, target): Corners, planes| {
            [(source.re, target.re), (source.im, target.im)].into_iter().take(planes)
        };
        // SAFETY: each method was chosen for these loops and formats, and the caller vouches for the arrays.
        unsafe {
            match &self.method {
                Method::Rows { planes } => {
                    for (from, to) in
                        (0..rows).flat_map(|row| in_planes(advance(&outer, corners, row), *planes))
                    {
                        to.copy_from_nonoverlapping(from, columns * inner.source as usize);
                    }
                }
                Method::Transposition { planes, transposer } => {
                    for (from, to) in in_planes(corners, *planes) {
                        transposer.run((from, outer.source), (to, inner.target), [rows, columns]);
                    }
                }
                Method::Half if columns > 1 => {
                    (0..rows).for_each(|row| self.convert_row(advance(&outer, corners, row), inner))
                }
                _ => (self.elementwise)(corners, outer, inner, self.gain),
            }
        }
    }

    /// # Safety
    /// One side has planes and the other pairs, and their rows are contiguous and at least two long.
    #[inline(always)]
    unsafe fn interleave(&self, (source, target): Corners, rows: Loop, columns: usize) {
        let second = if self.formats[0].array_type().is_planar() { source.im } else { target.im };
        let planes = Planes {
            second,
            rows: rows.length,
            source_stride: rows.source,
            target_stride: rows.target,
        };
        let fitting = self.interleaving.iter().find(|&&(reals, _)| reals <= columns);
        // SAFETY: the caller vouches for the rows, which are at least a vector of this kernel.
        unsafe { fitting.expect("one lane is two reals").1(&planes, source.re, target.re, columns) }
    }

    /// # Safety
    /// The row is contiguous on both sides, and at least two long. One side is half, and the other single
    /// and not planar.
    unsafe fn convert_row(&self, corners: Corners, row: Loop) {
        let widens = self.formats[0].precision() == Precision::Half;
        let half_format = self.formats[usize::from(!widens)];
        let (planes, parts) =
            (half_format.array_type().planes(), 1 + usize::from(half_format.is_complex()));
        // The conversions take slices, so they only write to memory that is known to be initialised.
        let (mut singles, mut halves) = ([[0.0_f32; HALF_RUN]; 2], [f16::ZERO; HALF_RUN]);
        let run = HALF_RUN * planes / parts;
        for start in (0..row.length).step_by(run).map(|start| start.min(row.length - 2)) {
            let ((source, target), count) =
                (advance(&row, corners, start), run.min(row.length - start));
            let reals = count * parts / planes;
            // SAFETY: the run lies within the row, and each of its planes fits a buffer.
            unsafe {
                let singles = singles.as_mut_ptr();
                let buffers = Cursor { re: singles.cast(), im: singles.add(1).cast() };
                if widens {
                    for (plane, from) in [source.re, source.im].into_iter().take(planes).enumerate()
                    {
                        let from = std::slice::from_raw_parts(from.cast::<f16>(), reals);
                        from.convert_to_f32_slice(&mut (&mut *singles.add(plane))[..reals]);
                    }
                    match planes {
                        2 => self.interleave((buffers, target), Loop::ONCE, count),
                        _ => target.re.copy_from_nonoverlapping(buffers.re, 4 * reals),
                    }
                } else {
                    match planes {
                        2 => self.interleave((source, buffers), Loop::ONCE, count),
                        _ => buffers.re.copy_from_nonoverlapping(source.re, 4 * reals),
                    }
                    for (plane, to) in [target.re, target.im].into_iter().take(planes).enumerate() {
                        halves[..reals].convert_from_f32_slice(&(&*singles.add(plane))[..reals]);
                        to.cast::<f16>().copy_from_nonoverlapping(halves.as_ptr(), reals);
                    }
                }
            }
        }
    }
}
