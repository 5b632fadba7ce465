//! Making a plan: the ranks compare their descriptions, and share their blocks.

use anyfft::{Descriptor, Device, DeviceKind, Error, Result};
use mpi::traits::Communicator;

use super::Plan;
use super::engine::Engine;
use super::group::Group;
use crate::decomposition::{Side, Whole};
use crate::program::{CPU_CHUNK_BYTES, Program};
use crate::{Block, Decomposition};

/// A GPU needs more work in each call than a cache holds.
const GPU_CHUNK_BYTES: usize = 32 << 20;

/// Makes distributed plans. Its calls are collective: every rank makes them, and all get the same error.
///
/// ```no_run
/// use anyfft::{Complex, Descriptor};
/// use fft_mpi::mpi::{self, traits::Communicator};
/// use fft_mpi::{Block, Planner, local_device};
///
/// let universe = mpi::initialize().expect("it is the first time");
/// let (world, shape) = (universe.world(), [256; 3]);
/// let slab = Block::of_grid(shape, [world.size() as usize, 1, 1], world.rank() as usize)?;
///
/// let device = local_device(&world)?;
/// let transform = Descriptor::real_forward::<f64>(shape);
/// let mut plan = Planner::new(&world, &device).plan_transposed(&transform, &slab)?;
///
/// let field = vec![1.0; plan.input_len()];
/// let mut spectrum = vec![Complex::<f64>::ZERO; plan.output_len()];
/// plan.execute(&field, &mut spectrum)?;
/// println!("this rank has the modes {}", plan.output_block());
/// # Ok::<(), anyfft::Error>(())
/// ```
#[derive(Debug)]
pub struct Planner<'a, C> {
    communicator: &'a C,
    device: &'a Device,
    is_gpu_aware: bool,
}

impl<'a, C: Communicator> Planner<'a, C> {
    /// Plans among the ranks of `communicator`, with this rank's work on `device`.
    pub fn new(communicator: &'a C, device: &'a Device) -> Self {
        Self { communicator, device, is_gpu_aware: false }
    }

    /// Hands MPI the device's own addresses. Otherwise messages go through the host's memory.
    ///
    /// # Safety
    /// The MPI library can read and write the device's memory.
    #[must_use]
    pub unsafe fn gpu_aware(self) -> Self {
        Self { is_gpu_aware: true, ..self }
    }

    /// Plans `descriptor`, of whose input this rank holds `input`, and of whose output it wants `output`.
    pub fn plan(&self, descriptor: &Descriptor, input: &Block, output: &Block) -> Result<Plan> {
        self.plan_to(descriptor, input, Some(output))
    }

    /// The same, but leaves the output wherever the final stage has it, which spares an exchange.
    /// [`Plan::output_block`] says where that is, and the inverse can start from there.
    pub fn plan_transposed(&self, descriptor: &Descriptor, input: &Block) -> Result<Plan> {
        self.plan_to(descriptor, input, None)
    }

    fn plan_to(
        &self,
        descriptor: &Descriptor,
        input: &Block,
        output: Option<&Block>,
    ) -> Result<Plan> {
        let group = Group::new(self.communicator)?;
        let meaning = meaning(descriptor, output.is_some());
        let roots = group.broadcast(0, &meaning);
        group.agree(Whole::new(descriptor).and_then(|whole| {
            if meaning != roots {
                return Err(Error::invalid("transform", meaning, format!("rank 0 has {roots}")));
            }
            input.check("input block", whole.shape(Side::Input))?;
            output.map_or(Ok(()), |output| output.check("output block", whole.shape(Side::Output)))
        }))?;

        let (inputs, outputs) =
            (gather(&group, input), output.map(|output| gather(&group, output)));
        let decomposition =
            group.agree(Decomposition::new(descriptor, &inputs, outputs.as_deref()))?;
        let has_gpu = group.gather(&[usize::from(!self.device.runs_on_host())]).contains(&1);
        let chunk_bytes = if has_gpu { GPU_CHUNK_BYTES } else { CPU_CHUNK_BYTES };
        let program = Program::new(&decomposition, group.rank(), chunk_bytes);
        let engine = group.agree(Engine::new(program, self.device, self.is_gpu_aware))?;
        Ok(Plan { rank: group.rank(), engine, decomposition, group })
    }
}

/// All that the ranks must agree on. Hints may differ.
fn meaning(descriptor: &Descriptor, has_output: bool) -> String {
    let plain = Descriptor::new(descriptor.kind(), descriptor.precision(), descriptor.lengths())
        .with_r2r_kinds(descriptor.r2r_kinds())
        .batch_axes(descriptor.batch_lengths())
        .norm(descriptor.normalization())
        .scale(descriptor.scale_factor());
    format!("{}{plain}", if has_output { "" } else { "transposed " })
}

/// Every rank's block. Only this rank's has its order, which is nobody else's concern.
fn gather(group: &Group, own: &Block) -> Vec<Block> {
    let ends = Vec::from_iter(own.ranges().iter().flat_map(|range| [range.start, range.end]));
    let block = |ends: &[usize]| Block::new(ends.chunks(2).map(|ends| ends[0]..ends[1]));
    let mut blocks = Vec::from_iter(group.gather(&ends).chunks(ends.len()).map(block));
    blocks[group.rank()] = own.clone();
    blocks
}

/// A device for this rank, such that the ranks of one machine take its GPUs in turn. It is collective.
///
/// The backend is the one that `ANYFFT_BACKEND` names, else the first with a GPU, else the CPU. If that
/// variable has an index too, it is the device.
pub fn local_device(communicator: &impl Communicator) -> Result<Device> {
    let group = Group::new(communicator)?;
    let named = std::env::var("ANYFFT_BACKEND").unwrap_or_default();
    let named = named.trim();
    let usable = |backend: anyfft::BackendStatus| {
        let mut devices = backend.devices().ok()?.to_vec();
        let has_gpu = devices.iter().any(|device| device.kind() == DeviceKind::Gpu);
        devices.retain(|device| !has_gpu || device.kind() == DeviceKind::Gpu);
        let is_wanted =
            if named.is_empty() { has_gpu } else { named.eq_ignore_ascii_case(backend.name()) };
        Some(devices).filter(|devices| is_wanted && !devices.is_empty())
    };
    let local_rank = group.local_rank();
    group.agree(match anyfft::backends().into_iter().find_map(usable) {
        Some(devices) => {
            let device = &devices[local_rank % devices.len()];
            Device::named(&format!("{}:{}", device.backend(), device.index()))
        }
        None => Device::named_or_cpu(),
    })
}
