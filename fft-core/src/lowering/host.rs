//! Lowering's kernels, an element at a time on the host.

use super::{Format, Kernel, Operation, Primitive};
use crate::backend::{HostQueue, Operands};
use crate::{Complex, Precision, Result};

/// A [`Kernel`] for a device that computes in the calling thread. It is plain and slow, and defines what
/// any other device's kernels must do.
#[derive(Debug, Clone)]
pub struct HostKernel(Kernel);

impl HostKernel {
    /// One that runs `kernel`.
    pub fn new(kernel: &Kernel) -> Self {
        Self(kernel.clone())
    }
}

impl Primitive for HostKernel {
    type Queue = HostQueue;

    unsafe fn submit(&self, _: &HostQueue, operands: &Operands) -> Result<()> {
        // SAFETY: the caller keeps the same contract.
        unsafe { run(&self.0, operands) };
        Ok(())
    }
}

/// The element at `index` of an array in `planes`.
#[derive(Clone, Copy)]
struct Element {
    format: Format,
    parts: [*mut u8; 2],
}

impl Element {
    fn new(format: Format, planes: [*mut u8; 2], index: isize) -> Self {
        let bytes = index * format.element_bytes() as isize;
        Self { format, parts: format.parts(planes).map(|part| part.wrapping_offset(bytes)) }
    }

    /// # Safety
    /// The element exists.
    unsafe fn load(self) -> Complex<f64> {
        // SAFETY: the caller vouches for both parts.
        let part = |part: usize| unsafe { self.format.precision().read(self.parts[part]) };
        Complex::new(part(0), if self.format.is_complex() { part(1) } else { 0.0 })
    }

    /// # Safety
    /// The element exists, and may be written.
    unsafe fn store(self, value: Complex<f64>) {
        let count = 1 + usize::from(self.format.is_complex());
        for (address, value) in self.parts.into_iter().zip([value.re, value.im]).take(count) {
            // SAFETY: the caller vouches for both parts.
            unsafe { self.format.precision().write(address, value) };
        }
    }
}

/// The sum of each index times its stride, with the first `mirrored` indices negated.
fn position(axes: impl Iterator<Item = (usize, isize)>, mut item: usize, mirrored: usize) -> isize {
    let term = |(axis, (length, stride)): (usize, (usize, isize))| {
        let index = item % length;
        item /= length;
        stride * if axis < mirrored { (length - index) % length } else { index } as isize
    };
    axes.enumerate().map(term).sum()
}

/// # Safety
/// The operands suit the kernel.
unsafe fn run(kernel: &Kernel, operands: &Operands) {
    let sources = kernel.axes().iter().map(|axis| (axis.length(), axis.input_stride()));
    let targets = kernel.axes().iter().map(|axis| (axis.length(), axis.output_stride()));
    // A device runs work items in any order, so do not favour the natural one.
    for item in (0..kernel.elements()).rev() {
        let source = |mirrored| {
            Element::new(
                kernel.source(),
                operands.input(),
                position(sources.clone(), item, mirrored),
            )
        };
        let target =
            Element::new(kernel.target(), operands.output(), position(targets.clone(), item, 0));
        // SAFETY: the caller vouches for every element of the kernel.
        unsafe {
            match kernel.operation() {
                Operation::Copy { scale } => target.store(source(0).load() * scale),
                Operation::Symmetrize { mirrored } => {
                    let mean = source(0).load() * 0.5 + source(mirrored).load().conj() * 0.5;
                    source(mirrored).store(mean.conj());
                    target.store(mean);
                }
                Operation::Blend => {
                    let row = item % kernel.axes()[0].length() * kernel.table_row_bytes();
                    let offsets = operands.workspace().add(row).cast::<i64>();
                    let is_double = kernel.source().precision() == Precision::Double;
                    let real = if is_double { Precision::Double } else { Precision::Single };
                    let term = |term: usize| {
                        let at = position(sources.clone(), item, 0) + *offsets.add(term) as isize;
                        let weight =
                            real.read(offsets.add(2).cast::<u8>().add(term * real.bytes()));
                        Element::new(kernel.source(), operands.input(), at).load() * weight
                    };
                    target.store(term(0) + term(1));
                }
            }
        }
    }
}
