//! One rank's part of a transform.

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;
use std::slice;

use anyfft::{Buffer, Descriptor, Device, Placement, Result};

use super::engine::{self, Engine};
use super::group::Group;
use super::memory::Memory;
use crate::decomposition::{Side, Whole};
use crate::program::Program;
use crate::rounds::CPU_CHUNK_BYTES;
use crate::{Block, Decomposition};

/// A GPU needs more work in each call than a cache holds.
const GPU_CHUNK_BYTES: usize = 32 << 20;

/// A rank's input or output.
#[derive(Clone, Copy)]
pub struct Array {
    /// That of an empty block may be anything.
    pub address: *mut u8,
    /// Whether it is in the device's memory, and not only in the host's.
    pub is_resident: bool,
}

/// Each call that takes a group is collective, and gives every rank the same error.
pub struct Part {
    pub(crate) decomposition: Decomposition,
    pub(crate) device: Device,
    pub(crate) rank: usize,
    is_gpu_aware: bool,
    /// Whether any rank's device has memory of its own.
    has_gpu: bool,
    engine: Option<(Placement, Engine)>,
    memory: Rc<RefCell<Memory>>,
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
        let checked = (group.compare("transform", &meaning))
            .and_then(|()| whole.check(Side::Input, input))
            .and_then(|()| output.map_or(Ok(()), |output| whole.check(Side::Output, output)));
        group.agree(checked)?;

        let (inputs, outputs) = (gather(group, input), output.map(|output| gather(group, output)));
        let decomposition = group.agree(Decomposition::of(whole, &inputs, outputs.as_deref()))?;
        let has_gpu = group.gather(&[usize::from(!device.runs_on_host())]).contains(&1);
        Ok(Self {
            decomposition,
            device: device.clone(),
            rank: group.rank(),
            is_gpu_aware: std::env::var("ANYFFT_MPI_GPU_AWARE").is_ok_and(|it| it.trim() == "1"),
            has_gpu,
            engine: None,
            memory: Rc::new(RefCell::new(group.agree(Memory::new(device))?)),
        })
    }

    /// The same, for a transform that starts where this one ends, and goes to `output`. The two share their memory.
    pub fn followed_by(&self, group: &Group, whole: Whole, output: &Block) -> Result<Self> {
        let next = Self::new(group, &self.device, whole, (self.blocks()[1], Some(output)))?;
        Ok(Self { memory: self.memory.clone(), ..next })
    }

    /// Which ranks do what.
    pub fn decomposition(&self) -> &Decomposition {
        &self.decomposition
    }

    /// This rank's input block, and its output block.
    pub fn blocks(&self) -> [&Block; 2] {
        [self.decomposition.input_blocks(), self.decomposition.output_blocks()]
            .map(|it| &it[self.rank])
    }

    /// Hands MPI the device's own addresses, from its next preparation on.
    ///
    /// # Safety
    /// The MPI library can read and write the device's memory.
    pub unsafe fn make_gpu_aware(&mut self) {
        self.is_gpu_aware = true;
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
            let memory = &mut self.memory.borrow_mut();
            let engine =
                Engine::new(self.program(placement), &self.device, memory, self.is_gpu_aware)?;
            self.engine = Some((placement, engine));
        }
        Ok(())
    }

    fn program(&self, placement: Placement) -> Program {
        let chunk_bytes = if self.has_gpu { GPU_CHUNK_BYTES } else { CPU_CHUNK_BYTES };
        Program::new(&self.decomposition, self.rank, chunk_bytes, self.actual(placement))
    }

    /// An empty array shares nothing.
    fn actual(&self, placement: Placement) -> Placement {
        if self.array_bytes().contains(&0) { Placement::OutOfPlace } else { placement }
    }

    /// Its arrays, message buffers and workspace, with those of any part that shares them.
    pub fn workspace_bytes(&self) -> usize {
        self.memory.borrow().bytes()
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

    /// Runs if every rank is `ready`. Arrays that are not resident go through copies on the device. Before the result
    /// leaves the device, `finish` is given its address there.
    ///
    /// # Safety
    /// `group` is the one that it was made with. If it is `ready`, the arrays are the rank's blocks. Earlier work on them
    /// has ended, nothing else writes them, and nothing else reads the output. They are apart, or start at one address.
    pub unsafe fn run(
        &mut self,
        group: &mut Group,
        ready: Result<()>,
        [input, output]: [Array; 2],
        finish: impl FnOnce(*mut u8) -> Result<()>,
    ) -> Result<()> {
        let is_in_place = input.address == output.address;
        let placement = if is_in_place { Placement::InPlace } else { Placement::OutOfPlace };
        let [input_bytes, output_bytes] = self.array_bytes();
        let copy = |array: Array, bytes: usize| {
            let is_needed = !array.is_resident && !self.device.runs_on_host() && bytes > 0;
            is_needed.then(|| self.device.zeros::<u8>(bytes)).transpose()
        };
        let copies = ready.and_then(|()| {
            let mut source =
                copy(input, if is_in_place { input_bytes.max(output_bytes) } else { input_bytes })?;
            if let Some(source) = source.as_mut().filter(|_| input_bytes > 0) {
                // SAFETY: the caller vouches for it.
                let block = unsafe { slice::from_raw_parts(input.address, input_bytes) };
                source.view_mut(..input_bytes)?.write(block)?;
            }
            Ok((source, copy(output, if is_in_place { 0 } else { output_bytes })?))
        });
        let (source, target) =
            group.agree(copies.and_then(|it| self.prepare(placement).map(|()| it)))?;
        let target = if is_in_place { &source } else { &target };
        let address = |copy: &Option<Buffer<u8>>, array: Array| {
            copy.as_ref().map_or(array.address, Buffer::address)
        };
        let (from, to) = (address(&source, input), address(target, output));

        let (_, engine) = self.engine.as_mut().expect("it is prepared");
        // SAFETY: the caller vouches for its own arrays, copies are ours alone, and the engine is for their placement.
        let outcome =
            unsafe { engine.run(group.transport(), &mut self.memory.borrow_mut(), from, to) };
        group.agree(outcome.and_then(|()| finish(to)).and_then(|()| match target {
            Some(target) if output_bytes > 0 => {
                // SAFETY: the caller vouches for it.
                let block = unsafe { slice::from_raw_parts_mut(output.address, output_bytes) };
                target.view(..output_bytes)?.read(block)
            }
            _ => Ok(()),
        }))
    }
}

/// Every rank's block. Only this rank's has its layout, which is nobody else's concern.
fn gather(group: &Group, own: &Block) -> Vec<Block> {
    const EVERY_MEMBER: Range<usize> = 0..usize::MAX;
    let ranges = [&[own.members().unwrap_or(EVERY_MEMBER)], own.ranges()].concat();
    let ends = Vec::from_iter(ranges.iter().flat_map(|range| [range.start, range.end]));
    let block = |ends: &[usize]| {
        let block = Block::new(ends[2..].chunks(2).map(|ends| ends[0]..ends[1]));
        if (ends[0]..ends[1]) == EVERY_MEMBER {
            block
        } else {
            block.with_members(ends[0]..ends[1])
        }
    };
    let mut blocks = Vec::from_iter(group.gather(&ends).chunks(ends.len()).map(block));
    blocks[group.rank()] = own.clone();
    blocks
}
