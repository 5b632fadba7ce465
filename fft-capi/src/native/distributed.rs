//! A C descriptor's plans among the ranks of a communicator. Each method that takes a `ready` is collective.

use std::ffi::c_void;

use anyfft::{Descriptor, Device, Error, Placement, PlanKind, Result};
use fft_mpi::Block;
use fft_mpi::internal::{Array, FilterPart, Group, Part, Whole};

use super::codes::{Direction, Directions, Operand, Pointers};
use super::settings::Settings;
use super::typed_array::Needed;
use crate::boundary::{check_array, contained, list};
use crate::process::note_plan;

/// An `anyfft_mpi_plan`.
pub struct Distributed {
    work: Work,
    descriptor: Descriptor,
    directions: Directions,
    pointers: Pointers,
    pub device: Device,
    group: Group,
}

enum Work {
    /// By direction. One that was left out is not prepared.
    Transform(Box<[Part; 2]>),
    Filter(Box<FilterPart>),
}

/// What a rank says it wants.
pub struct Request<'a> {
    pub settings: &'a Settings,
    pub input: Block,
    pub output: Option<Block>,
    pub device: Device,
    pub pointers: Pointers,
}

impl Distributed {
    pub fn new(group: Group, ready: Result<Request<'_>>) -> Result<Self> {
        let Request { settings, input, output, device, pointers } = group.agree(ready)?;
        let (descriptor, directions) =
            (settings.descriptor(Direction::Forward), settings.directions);
        // Each of these decides which collective calls follow.
        let outline = format!("{}, {directions:?}", descriptor.kind());
        group.agree(group.compare("domain and directions", &outline))?;
        let mut work = if descriptor.kind().is_filter() {
            let blocks = [&input, output.as_ref().unwrap_or(&input)];
            Work::Filter(Box::new(FilterPart::new(&group, &device, &descriptor, blocks)?))
        } else {
            let whole = |direction| group.agree(Whole::new(&settings.descriptor(direction)));
            let forward =
                Part::new(&group, &device, whole(Direction::Forward)?, (&input, output.as_ref()))?;
            let backward = forward.followed_by(&group, whole(Direction::Backward)?, &input)?;
            Work::Transform(Box::new([forward, backward]))
        };
        if pointers == Pointers::DeviceAndMpi {
            // SAFETY: the caller has declared that its MPI takes device pointers.
            work.parts_mut().iter_mut().for_each(|part| unsafe { part.make_gpu_aware() });
        }
        group.agree(contained(|| match &mut work {
            Work::Filter(filter) => filter.prepare(),
            Work::Transform(parts) => {
                let wanted = directions.each().map(|direction| direction as usize);
                wanted.into_iter().try_for_each(|way| parts[way].prepare(descriptor.placement()))
            }
        }))?;
        note_plan(&device);
        Ok(Self { work, descriptor, directions, pointers, device, group })
    }

    /// The part whose block `operand` is, and on which side.
    fn holder(&self, operand: Operand) -> Result<(&Part, usize)> {
        match (&self.work, operand) {
            (Work::Transform(parts), Operand::Input | Operand::Output) => {
                Ok((&parts[0], operand as usize))
            }
            (Work::Transform(_), Operand::Kernel) => {
                Err(Error::invalid("operand", "kernel", "only a filter has one"))
            }
            (Work::Filter(filter), Operand::Input) => Ok((&filter.parts[0], 0)),
            (Work::Filter(filter), Operand::Output) => Ok((&filter.parts[1], 1)),
            (Work::Filter(filter), Operand::Kernel) => Ok((&filter.parts[0], 1)),
        }
    }

    pub fn block(&self, operand: Operand) -> Result<&Block> {
        self.holder(operand).map(|(part, side)| part.blocks()[side])
    }

    pub fn needed(&self, operand: Operand) -> Result<Needed> {
        let (block, precision) = (self.block(operand)?, self.descriptor.precision());
        let lengths = block.order().into_iter().map(|axis| block.ranges()[axis].len());
        if operand == Operand::Kernel {
            return Ok(Needed::packed(precision, true, lengths.collect()));
        }
        let bytes = |operand| self.holder(operand).map(|(part, side)| part.array_bytes()[side]);
        let is_complex = match self.descriptor.kind() {
            PlanKind::RealForward => operand == Operand::Output,
            kind => matches!(kind, PlanKind::ComplexForward | PlanKind::ComplexFilter),
        };
        let (own, most) = (bytes(operand)?, bytes(Operand::Input)?.max(bytes(Operand::Output)?));
        let members =
            block.members().map_or(self.descriptor.batch_lengths().iter().product(), |it| it.len());
        Ok(match self.descriptor.placement() {
            Placement::InPlace if own < most => {
                Needed { precision, is_complex, bytes: most, shape: None }
            }
            _ => Needed {
                precision,
                is_complex,
                bytes: own,
                shape: Some([members].into_iter().chain(lengths).collect()),
            },
        })
    }

    /// A direction's input and output.
    pub fn sides(&self, direction: Direction) -> Result<[Needed; 2]> {
        let [input, output] = [self.needed(Operand::Input)?, self.needed(Operand::Output)?];
        Ok(if direction == Direction::Forward { [input, output] } else { [output, input] })
    }

    /// # Safety
    /// Each pointer is null, or is this rank's array in the memory that was planned for.
    pub unsafe fn compute(&mut self, ready: Result<(Direction, [*mut c_void; 2])>) -> Result<()> {
        let least =
            self.group.minimum(ready.as_ref().map_or(i32::MAX, |(direction, _)| *direction as i32));
        let ready = ready.and_then(|(direction, arrays)| {
            self.directions.require(direction)?;
            if direction as i32 != least {
                return Err(Error::invalid(
                    "direction",
                    "backward",
                    "another rank computes forward",
                ));
            }
            let addresses = arrays.map(<*mut c_void>::cast::<u8>);
            self.check_arrays(direction, addresses).and_then(|()| self.wait_for_device())?;
            Ok((
                direction,
                addresses
                    .map(|address| Array { address, is_resident: self.pointers != Pointers::Host }),
            ))
        });
        // A part's first collective call is this same agreement, so a rank that fails here still meets the others.
        let (direction, arrays) = match ready {
            Ok(call) => call,
            Err(error) => return self.group.agree(Err(error)),
        };
        // SAFETY: the caller vouches for the arrays, which are placed as planned.
        unsafe {
            match &mut self.work {
                Work::Transform(parts) => {
                    parts[direction as usize].run(&mut self.group, Ok(()), arrays, |_| Ok(()))
                }
                Work::Filter(filter) => filter.run(&mut self.group, Ok(()), arrays),
            }
        }
    }

    fn check_arrays(&self, direction: Direction, [input, output]: [*mut u8; 2]) -> Result<()> {
        let sides = self.sides(direction)?;
        for ((name, address), side) in
            [("input", input), ("output", output)].into_iter().zip(&sides)
        {
            if side.bytes > 0 {
                check_array(name, address, side.precision.bytes())?;
            }
        }
        match sides.iter().all(|side| side.bytes > 0) {
            true => super::committed::check_placement(
                self.descriptor.placement(),
                input == output,
                output,
            ),
            false => Ok(()),
        }
    }

    /// No stream orders the program's own work on its arrays before ours.
    fn wait_for_device(&self) -> Result<()> {
        if self.pointers == Pointers::Host { Ok(()) } else { self.device.synchronize() }
    }

    /// # Safety
    /// The pointer is null, or has this rank's factors in the memory that was planned for.
    pub unsafe fn set_kernel(&mut self, ready: Result<*mut c_void>) -> Result<()> {
        let outcome = contained(|| {
            let (kernel, needed) = (ready?, self.needed(Operand::Kernel)?);
            self.wait_for_device()?;
            let Work::Filter(filter) = &mut self.work else { unreachable!("it has a kernel") };
            let len = needed.len();
            if len > 0 {
                check_array("kernel", kernel.cast(), needed.precision.bytes())?;
            }
            // SAFETY: the caller vouches for it.
            with_element!(needed.precision, true, E => unsafe {
                match self.pointers == Pointers::Host || len == 0 {
                    true => filter.set_factors(list::<E>("kernel", kernel.cast(), len)?),
                    false => filter.set_factors(&self.device.wrap_buffer::<E>(kernel.cast(), len)?),
                }
            })
        });
        self.group.agree(outcome)
    }

    pub fn workspace_bytes(&self) -> usize {
        match &self.work {
            Work::Transform(parts) => parts[0].workspace_bytes(),
            Work::Filter(filter) => filter.workspace_bytes(),
        }
    }

    pub fn explain(&self) -> String {
        let parts = match &self.work {
            Work::Transform(parts) => {
                Vec::from_iter(self.directions.each().map(|it| &parts[it as usize]))
            }
            Work::Filter(filter) => Vec::from_iter(&filter.parts),
        };
        let lines = parts.iter().map(|part| part.decomposition().to_string());
        Vec::from_iter(lines.chain([format!("This rank is on {}", self.device)])).join("\n")
    }
}

impl Work {
    fn parts_mut(&mut self) -> &mut [Part; 2] {
        match self {
            Self::Transform(parts) => parts,
            Self::Filter(filter) => &mut filter.parts,
        }
    }
}
