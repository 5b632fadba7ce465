//! Where the data lies at each stage of a distributed transform.

mod grids;
mod search;
mod spread;
mod stage;
mod whole;

use std::fmt;

use anyfft::{Descriptor, Error, MAX_AXES, Result};
pub(crate) use spread::Spread;
pub(crate) use stage::Stage;
pub use whole::Whole;
pub(crate) use whole::{Axes, Side, members, with_hints};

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
    /// If the ranks may share the batch, this and the blocks have it as their first axis.
    pub(crate) whole: Whole,
    pub(crate) stages: Vec<Stage>,
    pub(crate) inputs: Vec<Block>,
    pub(crate) outputs: Vec<Block>,
    /// The two sides' blocks as users give them.
    given: [Vec<Block>; 2],
}

impl Decomposition {
    /// `inputs` and `outputs` have a block for each rank. With no `outputs`, the result stays wherever
    /// the final stage has it, in row-major order, which spares an exchange.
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
        inputs.iter().try_for_each(|block| whole.check(Side::Input, block))?;
        outputs
            .unwrap_or_default()
            .iter()
            .try_for_each(|block| whole.check(Side::Output, block))?;
        let rank = whole.shape(Side::Input).len();
        // A transposed result has every member, unless the program is one that shares them anyway.
        let can_choose = whole.batch > 1 && rank < MAX_AXES && (outputs.is_some() || rank == 1);
        let has_members =
            inputs.iter().chain(outputs.unwrap_or_default()).any(|it| it.members().is_some());
        let shares_batch = can_choose || has_members && whole.batch > 0;
        let own_form = |blocks: &[Block]| {
            Vec::from_iter(blocks.iter().map(|block| match shares_batch {
                true => block.batched(whole.batch),
                false => block.without_members(),
            }))
        };
        let (own_inputs, own_outputs) = (own_form(inputs), outputs.map(own_form));
        let whole = if shares_batch { whole.with_batch_as_axis()? } else { whole };

        let input = Spread::checked("input block", &own_inputs, whole.shape(Side::Input))?;
        let output = own_outputs
            .as_ref()
            .map(|it| Spread::checked("output block", it, whole.shape(Side::Output)));
        let stages = search::cheapest(&whole, input, output.transpose()?);
        let row_major = |block: &Block| Block::new(block.ranges().to_vec());
        let own_outputs = own_outputs.unwrap_or_else(|| {
            stages[stages.len() - 1].after.blocks.iter().map(row_major).collect()
        });
        let outputs = match outputs {
            Some(outputs) => outputs.to_vec(),
            None if shares_batch => own_outputs.iter().map(Block::unbatched).collect(),
            None => own_outputs.clone(),
        };
        Ok(Self {
            whole,
            stages,
            inputs: own_inputs,
            outputs: own_outputs,
            given: [inputs.to_vec(), outputs],
        })
    }

    /// How often the data moves between ranks.
    pub fn exchanges(&self) -> usize {
        self.stages.len() - 1
    }

    /// Where the result lies, for each rank.
    pub fn output_blocks(&self) -> &[Block] {
        &self.given[1]
    }

    /// Where the input lies, for each rank.
    pub fn input_blocks(&self) -> &[Block] {
        &self.given[0]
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
