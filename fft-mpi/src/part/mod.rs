//! One rank's part of a transform, on untyped memory and over any transport.

mod devices;
mod engine;
mod group;
mod transport;

use std::slice;

use anyfft::{Descriptor, Device, Error, Placement, Result};
pub use devices::device_in_turn;
use engine::Engine;
pub use group::Group;
pub use transport::{Transport, Way};

use crate::decomposition::{Side, Whole};
use crate::program::Program;
use crate::rounds::CPU_CHUNK_BYTES;
use crate::{Block, Decomposition};

/// A GPU needs more work in each call than a cache holds.
const GPU_CHUNK_BYTES: usize = 32 << 20;

/// Each call that takes a group is collective, and gives every rank the same error.
pub struct Part {
    pub(crate) decomposition: Decomposition,
    pub(crate) device: Device,
    pub(crate) rank: usize,
    pub(crate) is_gpu_aware: bool,
    /// Whether any rank's device has memory of its own.
    has_gpu: bool,
    engine: Option<(Placement, Engine)>,
}

impl Part {
    /// The ranks compare their descriptions, and share their blocks. It plans nothing on `device` yet.
    pub fn new(
        group: &Group,
        device: &Device,
        whole: Whole,
        (input, output): (&Block, Option<&Block>),
    ) -> Result<Self> {
        let meaning = format!("{}{whole}", if output.is_some() { "" } else { "transposed " });
        let roots = group.broadcast(0, &meaning);
        group.agree(if meaning == roots {
            input.check("input block", whole.shape(Side::Input)).and_then(|()| {
                output.map_or(Ok(()), |it| it.check("output block", whole.shape(Side::Output)))
            })
        } else {
            Err(Error::invalid("transform", meaning, format!("rank 0 has {roots}")))
        })?;

        let (inputs, outputs) = (gather(group, input), output.map(|output| gather(group, output)));
        let decomposition = group.agree(Decomposition::of(whole, &inputs, outputs.as_deref()))?;
        let has_gpu = group.gather(&[usize::from(!device.runs_on_host())]).contains(&1);
        Ok(Self {
            decomposition,
            device: device.clone(),
            rank: group.rank(),
            is_gpu_aware: false,
            has_gpu,
            engine: None,
        })
    }

    /// Which ranks do what.
    pub fn decomposition(&self) -> &Decomposition {
        &self.decomposition
    }

    /// What [`prepare`](Self::prepare) would plan.
    pub fn local_descriptors(&self, placement: Placement) -> Vec<Descriptor> {
        engine::tasks_in_order(&self.program(placement)).map(|it| it.descriptor.clone()).collect()
    }

    /// What [`prepare`](Self::prepare) has planned.
    pub fn prepared_descriptors(&self) -> impl Iterator<Item = &Descriptor> {
        self.engine.iter().flat_map(|(_, engine)| &engine.plans).map(anyfft::Plan::descriptor)
    }

    /// Makes its local plans and its buffers, unless it has them. Ranks may differ in `placement`.
    pub fn prepare(&mut self, placement: Placement) -> Result<()> {
        let placement = self.actual(placement);
        if self.engine.as_ref().is_none_or(|(prepared, _)| *prepared != placement) {
            self.engine = None;
            let engine = Engine::new(self.program(placement), &self.device, self.is_gpu_aware)?;
            self.engine = Some((placement, engine));
        }
        Ok(())
    }

    fn program(&self, placement: Placement) -> Program {
        let chunk_bytes = if self.has_gpu { GPU_CHUNK_BYTES } else { CPU_CHUNK_BYTES };
        Program::new(&self.decomposition, self.rank, chunk_bytes, self.actual(placement))
    }

    /// Arrays on another device are copies, and an empty one shares nothing.
    fn actual(&self, placement: Placement) -> Placement {
        let can_share = self.device.runs_on_host() && !self.array_bytes().contains(&0);
        if can_share { placement } else { Placement::OutOfPlace }
    }

    /// Its arrays, message buffers and workspace.
    pub fn workspace_bytes(&self) -> usize {
        self.engine.as_ref().map_or(0, |(_, engine)| engine.bytes)
    }

    /// Those of this rank's input, and of its output.
    pub fn array_bytes(&self) -> [usize; 2] {
        let Decomposition { whole, inputs, outputs, .. } = &self.decomposition;
        [(inputs, Side::Input), (outputs, Side::Output)].map(|(blocks, side)| {
            [whole.batch, whole.element_bytes(side)]
                .into_iter()
                .fold(blocks[self.rank].stored_len(), usize::saturating_mul)
        })
    }

    /// Runs on the device's memory, if every rank is `ready`, and then calls `finish`.
    ///
    /// # Safety
    /// `group` is the one that it was made with. If it is `ready`, the addresses are those of the rank's
    /// blocks, which nothing else writes, and nothing else reads the output. They are apart, or are equal
    /// on the host.
    pub(crate) unsafe fn run(
        &mut self,
        group: &mut Group,
        ready: Result<()>,
        [input, output]: [*mut u8; 2],
        finish: impl FnOnce() -> Result<()>,
    ) -> Result<()> {
        let placement = if input == output { Placement::InPlace } else { Placement::OutOfPlace };
        group.agree(ready.and_then(|()| self.prepare(placement)))?;
        let (_, engine) = self.engine.as_mut().expect("it is prepared");
        // SAFETY: the caller vouches for the blocks, and the engine is for their placement.
        let outcome = unsafe { engine.run(group.transport(), input, output) };
        group.agree(outcome.and_then(|()| finish()))
    }

    /// Runs on the host's memory, through copies if the device has memory of its own.
    ///
    /// # Safety
    /// The same, and the addresses are the host's.
    pub unsafe fn run_on_host(
        &mut self,
        group: &mut Group,
        ready: Result<()>,
        [input, output]: [*mut u8; 2],
    ) -> Result<()> {
        let ([input_bytes, output_bytes], device) = (self.array_bytes(), self.device.clone());
        // An empty block's address may be null.
        let start = |address, bytes| if bytes == 0 { std::ptr::dangling_mut() } else { address };
        let mut copies = None;
        let ready = ready.and_then(|()| {
            if !device.runs_on_host() {
                // SAFETY: the caller vouches for it.
                let held = unsafe { slice::from_raw_parts(start(input, input_bytes), input_bytes) };
                copies = Some([device.upload(held)?, device.zeros::<u8>(output_bytes)?]);
            }
            Ok(())
        });
        let arrays =
            copies.as_ref().map_or([input, output], |it| it.each_ref().map(|it| it.address()));
        // SAFETY: the caller vouches for its own arrays, and copies are ours alone.
        unsafe {
            self.run(group, ready, arrays, || {
                copies.as_ref().map_or(Ok(()), |[_, result]| {
                    result
                        .read(slice::from_raw_parts_mut(start(output, output_bytes), output_bytes))
                })
            })
        }
    }
}

/// Every rank's block. Only this rank's has its layout, which is nobody else's concern.
fn gather(group: &Group, own: &Block) -> Vec<Block> {
    let ends = Vec::from_iter(own.ranges().iter().flat_map(|range| [range.start, range.end]));
    let block = |ends: &[usize]| Block::new(ends.chunks(2).map(|ends| ends[0]..ends[1]));
    let mut blocks = Vec::from_iter(group.gather(&ends).chunks(ends.len()).map(block));
    blocks[group.rank()] = own.clone();
    blocks
}
