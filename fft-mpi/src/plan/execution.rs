//! A distributed transform that is ready to run.

use std::any::type_name;
use std::fmt;

use anyfft::{Buffer, Element, Error, Result};

use super::communicator::check_running;
use crate::decomposition::Side;
use crate::part::{Group, Part};
use crate::{Block, Decomposition};

/// One rank's part of a distributed transform, from a [`Planner`](super::Planner).
///
/// Running it is collective, and every rank gets the same error. So is dropping it, while MPI runs.
pub struct Plan {
    pub(super) part: Part,
    pub(super) group: Group,
}

impl Plan {
    /// Transforms this rank's `input` into its `output`, and leaves `input` intact. On a device with
    /// memory of its own, both are copied through buffers that the call allocates. If a device fails,
    /// what `output` holds is unspecified.
    pub fn execute<I: Element, O: Element>(&mut self, input: &[I], output: &mut [O]) -> Result<()> {
        check_running()?;
        let ready = self.check::<I, O>(input.len(), output.len());
        let arrays = [input.as_ptr().cast_mut().cast(), output.as_mut_ptr().cast()];
        // SAFETY: they are checked and borrowed, and an input that is apart is only read.
        unsafe { self.part.run_on_host(&mut self.group, ready, arrays) }
    }

    /// The same, on buffers of the plan's device. It returns when the result is there.
    pub fn execute_on_device<I: Element, O: Element>(
        &mut self,
        input: &Buffer<I>,
        output: &mut Buffer<O>,
    ) -> Result<()> {
        check_running()?;
        let own = &self.part.device;
        let ready = match own.owns(input) && own.owns(output) {
            true => self.check::<I, O>(input.len(), output.len()),
            false => {
                Err(Error::invalid("buffers", "another device's", format!("must come from {own}")))
            }
        };
        let ready = ready.and_then(|()| input.wait()).and_then(|()| output.wait());
        let arrays = [input.address().cast(), output.address().cast()];
        // SAFETY: they are checked and borrowed, and earlier work on them has ended.
        unsafe { self.part.run(&mut self.group, ready, arrays, || Ok(())) }
    }

    /// The part of the input that this rank holds.
    pub fn input_block(&self) -> &Block {
        &self.part.decomposition.inputs[self.part.rank]
    }

    /// The part of the output that this rank gets.
    pub fn output_block(&self) -> &Block {
        &self.part.decomposition.outputs[self.part.rank]
    }

    /// The elements that this rank's input must hold.
    pub fn input_len(&self) -> usize {
        self.input_block().stored_len().saturating_mul(self.part.decomposition.whole.batch)
    }

    /// The elements that this rank's output must hold.
    pub fn output_len(&self) -> usize {
        self.output_block().stored_len().saturating_mul(self.part.decomposition.whole.batch)
    }

    /// The arrays, message buffers and workspace that it keeps on the device.
    pub fn workspace_bytes(&self) -> usize {
        self.part.workspace_bytes()
    }

    /// What all the ranks do. It takes the other ranks' blocks to be row-major.
    pub fn decomposition(&self) -> &Decomposition {
        &self.part.decomposition
    }

    fn check<I: Element, O: Element>(&self, input_len: usize, output_len: usize) -> Result<()> {
        self.check_side::<I>(Side::Input, ["input", "input length"], input_len, self.input_len())?;
        self.check_side::<O>(
            Side::Output,
            ["output", "output length"],
            output_len,
            self.output_len(),
        )
    }

    fn check_side<E: Element>(
        &self,
        side: Side,
        [name, length_name]: [&'static str; 2],
        len: usize,
        needed: usize,
    ) -> Result<()> {
        let whole = &self.part.decomposition.whole;
        let (precision, is_complex) = (whole.descriptor.precision(), whole.is_complex(side));
        if (E::PRECISION, E::IS_COMPLEX) != (precision, is_complex) {
            let numbers = if is_complex { "complex" } else { "real" };
            let rule = format!("the plan takes {numbers} numbers in {precision} precision");
            return Err(Error::invalid(name, type_name::<E>(), rule));
        }
        if len < needed {
            return Err(Error::invalid(
                length_name,
                len,
                format!("the block needs {needed} elements"),
            ));
        }
        Ok(())
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Plan({}, rank {} on {})",
            self.part.decomposition.whole.descriptor, self.part.rank, self.part.device
        )
    }
}
