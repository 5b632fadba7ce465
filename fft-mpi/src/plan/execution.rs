//! A distributed transform that is ready to run.

use std::fmt;

use anyfft::{Buffer, Element, Error, Placement, Result};

use super::arguments::{Argument, Parameter};
use super::communicator::check_running;
use crate::decomposition::Side;
use crate::part::{Array, Group, Part};
use crate::{Block, Decomposition};

/// One rank's part of a distributed transform, from a [`Planner`](super::Planner).
///
/// Running it is collective, and every rank gets the same error. So is dropping it, while MPI runs.
pub struct Plan {
    pub(super) part: Part,
    pub(super) placement: Placement,
    pub(super) group: Group,
}

impl Plan {
    /// Transforms this rank's `input` into its `output`, and leaves `input` intact. On a device with
    /// memory of its own, both are copied through buffers that the call allocates. If a device fails,
    /// what `output` holds is unspecified.
    pub fn execute<I: Element, O: Element>(&mut self, input: &[I], output: &mut [O]) -> Result<()> {
        let [from, to] = self.parameters();
        self.run_apart([from.slice(input), to.slice(&raw mut *output)])
    }

    /// The same, on buffers of the plan's device. It returns when the result is there.
    pub fn execute_on_device<I: Element, O: Element>(
        &mut self,
        input: &Buffer<I>,
        output: &mut Buffer<O>,
    ) -> Result<()> {
        let [from, to] = self.parameters();
        self.run_apart([from.buffer(input), to.buffer(output)])
    }

    /// Runs a plan whose descriptor is [in place](anyfft::Descriptor::in_place). Each block starts at the start of `data`, which
    /// may have the element type of either side. A real block's rows are not padded.
    pub fn execute_in_place<E: Element>(&mut self, data: &mut [E]) -> Result<()> {
        self.run_in_place(self.parameter_for::<E>().slice(&raw mut *data))
    }

    /// The same, on a buffer of the plan's device.
    pub fn execute_in_place_on_device<E: Element>(&mut self, data: &mut Buffer<E>) -> Result<()> {
        self.run_in_place(self.parameter_for::<E>().buffer(data))
    }

    /// The part of the input that this rank holds.
    pub fn input_block(&self) -> &Block {
        self.part.blocks()[0]
    }

    /// The part of the output that this rank gets.
    pub fn output_block(&self) -> &Block {
        self.part.blocks()[1]
    }

    /// The elements that this rank's input must hold. In place, that is the whole shared array.
    pub fn input_len(&self) -> usize {
        self.parameters()[0].len()
    }

    /// The elements that this rank's output must hold. In place, that is the whole shared array.
    pub fn output_len(&self) -> usize {
        self.parameters()[1].len()
    }

    /// The arrays, message buffers and workspace that it keeps on the device.
    pub fn workspace_bytes(&self) -> usize {
        self.part.workspace_bytes()
    }

    /// What all the ranks do. It takes the other ranks' blocks to be row-major.
    pub fn decomposition(&self) -> &Decomposition {
        &self.part.decomposition
    }

    fn parameters(&self) -> [Parameter<'_>; 2] {
        let sides = [Side::Input, Side::Output].map(|side| Parameter::of(&self.part, side));
        let bytes = sides[0].bytes.max(sides[1].bytes);
        sides.map(|side| {
            if self.placement == Placement::InPlace { Parameter { bytes, ..side } } else { side }
        })
    }

    fn parameter_for<E: Element>(&self) -> Parameter<'_> {
        let [input, output] = self.parameters();
        if output.takes::<E>() { output } else { input }
    }

    fn run_apart(&mut self, [input, output]: [Argument; 2]) -> Result<()> {
        self.run(
            Placement::OutOfPlace,
            input.verdict.and(output.verdict),
            [input.array, output.array],
        )
    }

    fn run_in_place(&mut self, data: Argument) -> Result<()> {
        self.run(Placement::InPlace, data.verdict, [data.array; 2])
    }

    /// The arrays are borrowed for this call, exclusively if it writes them, and `verdict` is that of their checks.
    fn run(&mut self, placement: Placement, verdict: Result<()>, arrays: [Array; 2]) -> Result<()> {
        check_running()?;
        let ready = match (placement == self.placement, self.placement) {
            (true, _) => verdict,
            (_, Placement::InPlace) => {
                Err(Error::invalid("call", "out of place", "the plan is in place"))
            }
            _ => Err(Error::invalid("call", "in place", "the plan is out of place")),
        };
        // SAFETY: they are checked and borrowed, and an input that is apart is only read.
        unsafe { self.part.run(&mut self.group, ready, arrays, |_| Ok(())) }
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
