//! The plans of FFTW's MPI interface. `mpi.c` has its functions, and all that calls MPI.

mod ranks;
mod request;
mod slabs;
mod twiddles;

use anyfft::{Descriptor, Placement, PlanKind, Precision, Result, wisdom};
use fft_mpi::internal::{Group, Part, device_in_turn};
use ranks::Connection;
pub use ranks::Ranks;
pub use request::Request;
use request::Step;
pub use slabs::Place;
use twiddles::Twiddles;

use crate::boundary::contained;
use crate::process::{is_cpu, note_plan};

pub struct Distributed {
    /// With what multiplies the result of each.
    parts: Vec<(Part, Option<Twiddles>)>,
    pub descriptor: Descriptor,
    /// The members of the batch, over the ranks.
    pub share: f64,
    group: Group,
}

/// All that a planner takes but the request and the communicator.
pub struct Settings<'a> {
    pub precision: Precision,
    pub placement: Placement,
    pub needs_wisdom: bool,
    pub hinted: &'a dyn Fn(Descriptor) -> Descriptor,
}

impl Distributed {
    /// It is collective. If there is no plan, the first rank says why, unless it is for want of wisdom.
    ///
    /// # Safety
    /// As for [`Request::arguments`].
    pub unsafe fn new(request: &Request, ranks: Ranks, settings: &Settings<'_>) -> Option<Self> {
        let &Settings { precision, placement, needs_wisdom, hinted } = settings;
        let local_rank = ranks.local_rank as usize;
        let group = Group::new(Connection::new(ranks));
        let place = Place { rank: group.rank(), size: group.size() };
        let plan = || {
            let (device, arguments, steps) = group.agree(contained(|| {
                // SAFETY: the caller vouches for it.
                let arguments = unsafe { request.arguments() }?;
                let steps = arguments.steps(precision, place, hinted)?;
                Ok((device_in_turn(local_rank, false)?, arguments, steps))
            }))?;
            let mut parts = Vec::new();
            for Step { whole, blocks: [input, output], twiddles } in steps {
                let mut part = Part::new(&group, &device, whole, (&input, Some(&output)))?;
                let placement = if parts.is_empty() { placement } else { Placement::InPlace };
                // Copies are never measured.
                let is_covered =
                    |it: &Descriptor| it.kind() == PlanKind::Copy || wisdom::covers(it) == Ok(true);
                let lacks_wisdom = needs_wisdom
                    && is_cpu(&device)
                    && !part.local_descriptors(placement).iter().all(is_covered);
                if !group.all(!lacks_wisdom) {
                    return Ok(None);
                }
                group.agree(contained(|| part.prepare(placement)))?;
                note_plan(&device);
                parts.push((part, twiddles));
            }
            group.agree(parts.iter_mut().flat_map(|(_, it)| it).try_for_each(Twiddles::fill))?;
            Result::Ok(Some((parts, arguments)))
        };
        let planned = plan().inspect_err(|error| {
            if place.rank == 0 {
                super::complain("there is no plan", error);
            }
        });
        let (parts, arguments) = planned.ok()??;
        let share = arguments.members as f64 / place.size as f64;
        Some(Self { parts, descriptor: arguments.descriptor(precision), share, group })
    }

    /// It is collective. If it fails, it says why and fills the output with NaN.
    ///
    /// # Safety
    /// They are this rank's arrays, as large as FFTW asks, and nothing else uses them.
    pub unsafe fn execute(&mut self, mut input: *mut u8, output: *mut u8) {
        let precision = self.descriptor.precision();
        let outcome = contained(|| {
            for (part, twiddles) in &mut self.parts {
                // SAFETY: the caller vouches for the arrays, which have room for every step's block.
                unsafe {
                    part.run_on_host(&mut self.group, Ok(()), [input, output])?;
                    twiddles.iter().for_each(|twiddles| twiddles.apply(output, precision));
                }
                input = output;
            }
            Ok(())
        });
        if let Err(error) = outcome {
            super::complain("a transform failed, so its output is NaN", &error);
            let bytes = self.parts.last().map_or(0, |(part, _)| part.array_bytes()[1]);
            // SAFETY: the caller vouches for the output. With every bit set, a float of any size is NaN.
            unsafe { output.write_bytes(u8::MAX, bytes) };
        }
    }

    pub fn explain(&self) -> String {
        self.parts.iter().map(|(part, _)| format!("{}\n", part.decomposition())).collect()
    }
}
