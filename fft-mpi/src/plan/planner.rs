//! Making a plan among the ranks of a communicator.

use anyfft::{Descriptor, Device, Result};
use mpi::traits::Communicator;

use super::communicator::{group_and_local_rank, group_of};
use super::{Filter, Plan};
use crate::Block;
use crate::decomposition::Whole;
use crate::part::{FilterPart, Part, device_in_turn};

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

    /// Hands MPI the device's own addresses. Otherwise messages go through the host's memory, unless
    /// `ANYFFT_MPI_GPU_AWARE` is 1.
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

    /// Plans a [filter](Descriptor::filter) whose response is a spectrum, which is [set](Filter::set_spectrum) afterwards.
    pub fn filter(&self, descriptor: &Descriptor, input: &Block, output: &Block) -> Result<Filter> {
        let group = group_of(self.communicator)?;
        let mut part = FilterPart::new(&group, self.device, descriptor, [input, output])?;
        part.parts.iter_mut().for_each(|part| self.configure(part));
        group.agree(part.prepare())?;
        Ok(Filter { part, group })
    }

    fn configure(&self, part: &mut Part) {
        if self.is_gpu_aware {
            // SAFETY: the caller of `gpu_aware` has vouched for it.
            unsafe { part.make_gpu_aware() };
        }
    }

    fn plan_to(
        &self,
        descriptor: &Descriptor,
        input: &Block,
        output: Option<&Block>,
    ) -> Result<Plan> {
        let group = group_of(self.communicator)?;
        let whole = group.agree(Whole::new(descriptor))?;
        let mut part = Part::new(&group, self.device, whole, (input, output))?;
        self.configure(&mut part);
        let placement = descriptor.placement();
        group.agree(part.prepare(placement))?;
        Ok(Plan { part, placement, group })
    }
}

/// A device for this rank, such that the ranks of one machine take its GPUs in turn. It is collective.
///
/// The backend is the one that `ANYFFT_BACKEND` names, else the first with a GPU, else the CPU. If that
/// variable has an index too, it is the device.
pub fn local_device(communicator: &impl Communicator) -> Result<Device> {
    let (group, local_rank) = group_and_local_rank(communicator)?;
    group.agree(device_in_turn(local_rank, true))
}
