//! The arguments of FFTW's MPI planners, as the blocks that a rank holds at each step.

use std::ffi::{c_int, c_uint};
use std::ops::Range;

use anyfft::{ArrayType, Descriptor, Error, PlanKind, Precision, Result};
use fft_mpi::Block;
use fft_mpi::internal::Whole;

use super::slabs::{EVEN, Line, Place, Slabs};
use super::twiddles::Twiddles;
use crate::fftw::shape::{Transform, entries};

const SCRAMBLED_IN: c_uint = 1 << 27;
const SCRAMBLED_OUT: c_uint = 1 << 28;
const TRANSPOSED_IN: c_uint = 1 << 29;
const TRANSPOSED_OUT: c_uint = 1 << 30;

/// `enum operation` of `mpi.c`.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(C)]
#[allow(dead_code, reason = "C makes them")]
enum Operation {
    Complex,
    RealForward,
    RealInverse,
    RealToReal,
    Transpose,
}

/// `struct request` of `mpi.c`.
#[repr(C)]
pub struct Request {
    operation: Operation,
    rank: c_int,
    lengths: *const isize,
    members: isize,
    blocks: [isize; 2],
    kinds: *const c_int,
    sign: c_int,
    pub flags: c_uint,
}

/// A request whose numbers make sense.
pub struct Arguments {
    /// None for a transpose.
    transform: Option<(PlanKind, Vec<anyfft::R2rKind>)>,
    lengths: Vec<usize>,
    pub members: usize,
    blocks: [usize; 2],
    flags: c_uint,
}

/// One distributed transform. A long line takes two, of which the second is in place on the output.
pub struct Step {
    pub whole: Whole,
    pub blocks: [Block; 2],
    pub twiddles: Option<Twiddles>,
}

impl Request {
    /// # Safety
    /// It has as many lengths as its rank, and so many kinds if it is real-to-real.
    pub unsafe fn arguments(&self) -> Result<Arguments> {
        let at_least = |least: usize, field, value: isize| {
            let valid = usize::try_from(value).ok().filter(|&value| value >= least);
            valid.ok_or_else(|| Error::invalid(field, value, format!("must be at least {least}")))
        };
        // SAFETY: the caller vouches for it.
        let lengths = unsafe { entries(self.lengths, self.rank) }
            .ok_or_else(|| Error::invalid("rank", self.rank, "needs that many lengths"))?;
        let transform = match self.operation {
            Operation::Complex => Some(Transform::Complex { sign: self.sign }),
            Operation::RealForward => Some(Transform::RealForward),
            Operation::RealInverse => Some(Transform::RealInverse),
            Operation::RealToReal => Some(Transform::RealToReal { kinds: self.kinds }),
            Operation::Transpose => None,
        };
        let kinds = |transform: Transform| {
            // SAFETY: the caller vouches for the kinds.
            unsafe { transform.kinds(self.rank) }
                .ok_or_else(|| Error::invalid("kinds", "unknown", "each must be one of the eleven"))
        };
        Ok(Arguments {
            transform: transform.map(kinds).transpose()?,
            lengths: lengths.iter().map(|&it| at_least(1, "length", it)).collect::<Result<_>>()?,
            members: at_least(0, "howmany", self.members)?,
            blocks: [at_least(0, "block", self.blocks[0])?, at_least(0, "block", self.blocks[1])?],
            flags: self.flags,
        })
    }
}

impl Arguments {
    fn has(&self, flag: c_uint) -> bool {
        self.flags & flag != 0
    }

    fn kind(&self) -> PlanKind {
        self.transform.as_ref().map_or(PlanKind::Copy, |(kind, _)| *kind)
    }

    /// A line's block sizes, and its matrix if those suit one.
    fn line(&self, length: usize, place: Place) -> Result<Line> {
        let is_forward = self.kind() != PlanKind::ComplexInverse;
        let by_members = self.members >= place.size && !self.has(SCRAMBLED_IN | SCRAMBLED_OUT);
        let Line { blocks: usual, matrix } = Line::new(length, place.size, by_members, is_forward)?;
        let blocks =
            [0, 1].map(|it| if self.blocks[it] == EVEN { usual[it] } else { self.blocks[it] });
        let matrix = matrix.filter(|_| blocks == usual);
        // It has no sign, and a matrix's local sizes depend on one.
        if matrix.is_some() && self.kind() == PlanKind::RealToReal {
            let reason = "a real-to-real line that is scrambled, or has fewer members than ranks";
            return Err(Error::unsupported(reason));
        }
        Ok(Line { blocks, matrix })
    }

    /// The elements that a rank allocates, and its indices along the cut axis of the input, and along that
    /// of a line's output or of a transposed one.
    pub fn local_size(&self, place: Place) -> Result<(usize, [Range<usize>; 2])> {
        let product = |lengths: &[usize]| lengths.iter().copied().fold(1, usize::saturating_mul);
        let (elements, ranges) = match self.lengths[..] {
            [] => (1, [0..1, 0..1]),
            [length] => {
                let Line { blocks, matrix } = self.line(length, place)?;
                let [rows, columns] = blocks.map(|block| place.indices(length, block));
                let is_scrambled = |flag| matrix.is_some() && self.has(flag);
                let input = if is_scrambled(SCRAMBLED_IN) { &columns } else { &rows };
                let output = if is_scrambled(SCRAMBLED_OUT) { &rows } else { &columns };
                (rows.len().max(columns.len()), [input.clone(), output.clone()])
            }
            [first, second, ref rest @ ..] => {
                let rows = place.indices(first, self.blocks[0]);
                let columns = place.indices(second, self.blocks[1]);
                let most = product(&[rows.len(), second]).max(product(&[columns.len(), first]));
                (product(&[most, product(rest)]), [rows, columns])
            }
        };
        // A program may take a null pointer for a failure, so it never allocates nothing.
        Ok((product(&[elements, self.members]).max(1), ranges))
    }

    /// The whole transform, with a batch of one or of none.
    pub fn descriptor(&self, precision: Precision) -> Descriptor {
        match &self.transform {
            Some((kind, kinds)) => {
                Descriptor::new(*kind, precision, &self.lengths).with_r2r_kinds(kinds)
            }
            None => Descriptor::new(PlanKind::Copy, precision, [])
                .input_type(ArrayType::Real)
                .output_type(ArrayType::Real),
        }
        .batch(self.members.min(1))
    }

    /// `hinted` adds the planner's hints.
    pub fn steps(
        &self,
        precision: Precision,
        place: Place,
        hinted: impl Fn(Descriptor) -> Descriptor,
    ) -> Result<Vec<Step>> {
        let (kind, descriptor) = (self.kind(), hinted(self.descriptor(precision)));
        let is_real = matches!(kind, PlanKind::RealForward | PlanKind::RealInverse);
        // A line needs a second axis to be cut along, even one of length 1.
        let has_members = self.members > 1 || self.lengths.len() == 1;
        let members = Vec::from_iter(has_members.then_some(self.members.max(1)));
        let shape = |lengths: &[usize]| [lengths, &members].concat();
        let step = |whole, shape: &[usize], slabs: [Slabs; 2]| Step {
            whole,
            blocks: slabs.map(|slabs| place.block(shape, slabs)),
            twiddles: None,
        };
        let cut_axes = [TRANSPOSED_IN, TRANSPOSED_OUT].map(|flag| usize::from(self.has(flag)));

        match self.lengths[..] {
            [] => Err(Error::invalid("rank", 0, "must be at least 1")),
            [_] if is_real => Err(Error::invalid("rank", 1, "must be at least 2 for real data")),
            [length] => {
                let Line { blocks, matrix } = self.line(length, place)?;
                let Some([rows, columns]) = matrix else {
                    let whole = Whole::within(&descriptor, &[], &members)?;
                    let slabs = blocks.map(|block| Slabs::along(0, block));
                    return Ok(vec![step(whole, &shape(&[length]), slabs)]);
                };
                let of = |length| {
                    hinted(Descriptor::new(kind, precision, [length]).batch(self.members.min(1)))
                };
                let [by_rows, by_columns] = [0, 1].map(|axis| Slabs::along(axis, EVEN));
                let input = if self.has(SCRAMBLED_IN) { by_columns } else { by_rows };
                let output = if self.has(SCRAMBLED_OUT) { by_rows } else { by_columns };
                let (matrix, is_forward) = ([rows, columns], kind == PlanKind::ComplexForward);
                let down = Whole::within(&of(rows), &[], &shape(&[columns]))?;
                let across = Whole::within(&of(columns), &[rows], &members)?;
                let own = place.indices(columns, EVEN);
                let twiddles = Some(Twiddles::new(matrix, own, self.members, is_forward));
                Ok(vec![
                    Step { twiddles, ..step(down, &shape(&matrix), [input, by_columns]) },
                    step(across, &shape(&matrix), [by_columns, output]),
                ])
            }
            _ if kind == PlanKind::Copy => {
                // Here the flags leave the cuts alone, and undo or add a local transposition.
                let slabs = [0, 1].map(|axis| Slabs {
                    axis,
                    block: self.blocks[axis],
                    is_swapped: cut_axes[axis] != axis,
                });
                let shape = shape(&self.lengths);
                Ok(vec![step(Whole::within(&descriptor, &shape, &[])?, &shape, slabs)])
            }
            [.., last] => {
                let whole = Whole::within(&descriptor, &[], &members)?;
                let layouts = [descriptor.input_layout(), descriptor.output_layout()];
                let [input, output] = [0, 1].map(|side| {
                    let slabs = Slabs::along(cut_axes[side], self.blocks[side]);
                    let block = place.block(&shape(layouts[side].lengths()), slabs);
                    match (is_real && layouts[side].array_type() == ArrayType::Real, slabs.axis) {
                        (false, _) => Ok(block),
                        (true, 0) => {
                            Ok(block.with_padding(self.lengths.len() - 1, 2 - (last % 2) as u8))
                        }
                        _ => Err(Error::invalid("flags", "transposed", "only a spectrum can be")),
                    }
                });
                Ok(vec![Step { whole, blocks: [input?, output?], twiddles: None }])
            }
        }
    }
}
