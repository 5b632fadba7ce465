//! A distributed filter that is ready to run.

use std::fmt;

use anyfft::{Buffer, Element, Operand, Result};

use super::arguments::{Argument, Parameter};
use super::communicator::check_running;
use crate::Block;
use crate::decomposition::Side;
use crate::part::{FilterPart, Group};

/// One rank's part of a transform, a product with a spectrum and the inverse transform, from
/// [`Planner::filter`](super::Planner::filter). The spectrum stays wherever the transform leaves it, which spares two exchanges.
///
/// As for a [`Plan`](super::Plan), its calls are collective. It may be called in place or not, whatever its descriptor says.
pub struct Filter {
    pub(super) part: FilterPart,
    pub(super) group: Group,
}

impl Filter {
    /// The bins for which this rank gives the factors.
    pub fn spectrum_block(&self) -> &Block {
        self.part.spectrum_block()
    }

    /// Sets a real or complex factor for each bin of the [block](Self::spectrum_block), in row-major order, from a slice or a
    /// buffer. The members of a batch share them. All ones change nothing.
    pub fn set_spectrum(&mut self, factors: &(impl Operand + ?Sized)) -> Result<()> {
        check_running()?;
        self.group.agree(self.part.set_factors(factors))
    }

    /// Filters this rank's `input` into its `output`.
    pub fn execute<E: Element>(&mut self, input: &[E], output: &mut [E]) -> Result<()> {
        let [from, to] = self.parameters();
        self.run([from.slice(input), to.slice(&raw mut *output)])
    }

    /// The same, on buffers of its device. It returns when the result is there.
    pub fn execute_on_device<E: Element>(
        &mut self,
        input: &Buffer<E>,
        output: &mut Buffer<E>,
    ) -> Result<()> {
        let [from, to] = self.parameters();
        self.run([from.buffer(input), to.buffer(output)])
    }

    /// Filters `data`, which has room for the input and for the output.
    pub fn execute_in_place<E: Element>(&mut self, data: &mut [E]) -> Result<()> {
        let data = &raw mut *data;
        self.run(self.parameters().map(|side| side.slice(data)))
    }

    /// The same, on a buffer of its device.
    pub fn execute_in_place_on_device<E: Element>(&mut self, data: &mut Buffer<E>) -> Result<()> {
        self.run(self.parameters().map(|side| side.buffer(data)))
    }

    /// The elements that this rank's input must hold.
    pub fn input_len(&self) -> usize {
        self.parameters()[0].len()
    }

    /// The elements that this rank's output must hold.
    pub fn output_len(&self) -> usize {
        self.parameters()[1].len()
    }

    /// How often the data moves between ranks in one call.
    pub fn exchanges(&self) -> usize {
        self.part.parts.iter().map(|part| part.decomposition.exchanges()).sum()
    }

    /// The arrays, message buffers and workspace that it keeps on the device.
    pub fn workspace_bytes(&self) -> usize {
        self.part.workspace_bytes()
    }

    fn parameters(&self) -> [Parameter<'_>; 2] {
        let [forward, inverse] = &self.part.parts;
        [Parameter::of(forward, Side::Input), Parameter::of(inverse, Side::Output)]
    }

    /// The arrays are borrowed for this call, and the output exclusively.
    fn run(&mut self, [input, output]: [Argument; 2]) -> Result<()> {
        check_running()?;
        // SAFETY: they are checked and borrowed.
        unsafe {
            self.part.run(
                &mut self.group,
                input.verdict.and(output.verdict),
                [input.array, output.array],
            )
        }
    }
}

impl fmt::Debug for Filter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let part = &self.part.parts[0];
        write!(
            f,
            "Filter(after {}, rank {} on {})",
            part.decomposition.whole, part.rank, part.device
        )
    }
}
