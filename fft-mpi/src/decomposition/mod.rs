//! Where the data lies at each stage of a distributed transform.

mod grids;
mod search;
mod spread;
mod stage;
mod whole;

use std::fmt;

use anyfft::{Descriptor, Error, Result};
pub(crate) use spread::Spread;
pub(crate) use stage::Stage;
pub use whole::Whole;
pub(crate) use whole::{Axes, Side, members};

use crate::Block;

/// How a transform is shared among ranks: the stages at which some axes are local and are transformed,
/// with an exchange between each and the next. It needs no MPI, and every rank finds the same stages.
///
/// ```
/// use anyfft::Descriptor;
/// use fft_mpi::{Block, Decomposition};
///
/// let slab = |rank| Block::of_grid([64; 3], [8, 1, 1], rank);
/// let slabs = (0..8).map(slab).collect::<Result<Vec<_>, _>>()?;
/// let transform = Descriptor::complex_forward::<f64>([64; 3]);
/// assert_eq!(Decomposition::new(&transform, &slabs, Some(&slabs))?.exchanges(), 2);
/// assert_eq!(Decomposition::new(&transform, &slabs, None)?.exchanges(), 1);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[derive(Debug, Clone)]
pub struct Decomposition {
    pub(crate) whole: Whole,
    pub(crate) stages: Vec<Stage>,
    pub(crate) inputs: Vec<Block>,
    pub(crate) outputs: Vec<Block>,
}

impl Decomposition {
    /// `inputs` and `outputs` have a block for each rank. With no `outputs`, the result stays wherever
    /// the final stage has it, which spares an exchange.
    pub fn new(
        descriptor: &Descriptor,
        inputs: &[Block],
        outputs: Option<&[Block]>,
    ) -> Result<Self> {
        Self::of(Whole::new(descriptor)?, inputs, outputs)
    }

    pub(crate) fn of(whole: Whole, inputs: &[Block], outputs: Option<&[Block]>) -> Result<Self> {
        if let Some(outputs) = outputs.filter(|outputs| outputs.len() != inputs.len()) {
            let rule = format!("must be as many as the input's, {}", inputs.len());
            return Err(Error::invalid("output blocks", outputs.len(), rule));
        }
        let input = Spread::checked("input block", inputs, whole.shape(Side::Input))?;
        let output =
            outputs.map(|it| Spread::checked("output block", it, whole.shape(Side::Output)));
        let stages = search::cheapest(&whole, input, output.transpose()?);
        let outputs = outputs.unwrap_or(&stages[stages.len() - 1].after.blocks).to_vec();
        Ok(Self { whole, stages, inputs: inputs.to_vec(), outputs })
    }

    /// How often the data moves between ranks.
    pub fn exchanges(&self) -> usize {
        self.stages.len() - 1
    }

    /// Where the result lies, for each rank.
    pub fn output_blocks(&self) -> &[Block] {
        &self.outputs
    }

    /// The largest block that any rank transforms, over the mean. It is 1 for a perfect balance.
    pub fn imbalance(&self) -> f64 {
        let of_stage = |stage: &Stage| {
            let all: usize = self.whole.shape(self.whole.side(stage.done)).iter().product();
            stage.before.largest as f64 * self.inputs.len() as f64 / all as f64
        };
        self.stages.iter().filter(|stage| stage.axes != 0).map(of_stage).fold(1.0, f64::max)
    }
}

/// A line for each stage, for people to read.
impl fmt::Display for Decomposition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} on {} ranks", self.whole, self.inputs.len())?;
        (1..).zip(&self.stages).try_for_each(|(number, stage)| {
            let (cuts, axes) = (stage.before.cuts(), Vec::from_iter(members(stage.axes)));
            write!(f, "\n  {number}. cut into {cuts:?} parts, transforms axes {axes:?}")
        })
    }
}
