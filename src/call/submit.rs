//! A call to a device that has its own memory and runs behind the caller.

use std::ptr::null_mut;

use fft_core::backend::{Capture, Operands};

use super::{Call, Style};
use crate::allocation::Allocation;
use crate::data::Argument;
use crate::erased::DynPlan;
use crate::in_flight::{Access, Submission};
use crate::workspace::{self, Reservation, Temporaries};
use crate::{Error, Queue, Result};

/// One allocation that a call uses.
#[derive(Clone, Copy)]
struct Use<'a> {
    allocation: &'a Allocation,
    /// Where the data starts, which for a view is within the allocation.
    address: *mut u8,
    access: Access,
    host: Option<HostArray>,
}

impl<'a> Use<'a> {
    fn whole(allocation: &'a Allocation, access: Access) -> Self {
        Self { allocation, address: allocation.address, access, host: None }
    }
}

/// The array that a staging allocation stands in for.
#[derive(Clone, Copy)]
struct HostArray {
    address: *mut u8,
    /// An output with gaps goes up too, so that they come back as they were.
    goes_up: bool,
    comes_back: bool,
}

/// Stages the host arrays, orders the call after all that it conflicts with, and submits it.
///
/// # Safety
/// The arguments, queue and workspace have been checked against the plan, and whatever the plan
/// writes is borrowed exclusively.
pub(super) unsafe fn to_device(
    call: Call<'_>,
    backend: &dyn DynPlan,
    input: Argument<'_>,
    output: Argument<'_>,
) -> Result<()> {
    let plan = call.plan;
    let signature = &plan.signature;
    with_temporaries(&call, |lent, capture| {
        let input_access = match signature.style {
            Style::Preserving => Some(Access::Read),
            Style::Disposing => Some(Access::Write),
            Style::InPlace => None,
        };
        let sides = [
            (input, &signature.input, input_access, false),
            (output, &signature.output, Some(Access::Write), true),
        ];
        let mut planes = [[None; 2]; 2];
        for (side, (slots, uses)) in sides.iter().zip(lent.staging.iter_mut().zip(&mut planes)) {
            let &(argument, parameter, Some(access), is_output) = side else { continue };
            for (index, slot) in slots.iter_mut().enumerate() {
                let Some(plane) = argument.planes()[index] else { continue };
                uses[index] = Some(match plane.allocation {
                    Some(allocation) => {
                        Use { allocation, address: plane.address, access, host: None }
                    }
                    None if capture.is_some() => {
                        let rule =
                            "must be a Buffer, since the queue is being captured into a graph";
                        return Err(Error::invalid("data", "on the host", rule));
                    }
                    None => {
                        let staging =
                            workspace::staging_in(slot, plan, parameter.plane_bytes[index])?;
                        let host = Some(HostArray {
                            address: plane.address,
                            goes_up: !(is_output && signature.fills_output),
                            comes_back: is_output,
                        });
                        Use { host, ..Use::whole(staging, Access::Write) }
                    }
                });
            }
        }
        let address = |used: Option<Use<'_>>| used.map_or(null_mut(), |it| it.address);
        let [inputs, outputs] = planes.map(|side| side.map(address));
        let inputs = if signature.style == Style::InPlace { outputs } else { inputs };
        let uses = planes.into_iter().flatten().flatten();
        // SAFETY: the caller's checks make the planes right, and `uses` holds them all.
        unsafe { submit(&call, capture, backend, &mut lent.workspace, [inputs, outputs], uses) }
    })
}

/// Submits a call on planes that the caller orders and keeps alive.
///
/// # Safety
/// As for [`Call::execute_raw`], and the queue and the workspace have been checked.
pub(super) unsafe fn raw(
    call: Call<'_>,
    backend: &dyn DynPlan,
    (input, output): super::Planes,
) -> Result<()> {
    // SAFETY: the caller vouches for the planes.
    with_temporaries(&call, |lent, capture| unsafe {
        submit(&call, capture, backend, &mut lent.workspace, [input, output], [].into_iter())
    })
}

/// Gives `submit` the call's temporaries, and the capture that is in progress on its queue.
pub(super) fn with_temporaries(
    call: &Call<'_>,
    submit: impl FnOnce(&mut Temporaries, Option<Capture>) -> Result<()>,
) -> Result<()> {
    let plan = call.plan;
    plan.queue.context().check_process()?;
    // Nobody has the handle of the default queue, so it is never captured.
    let capture = call.queue.map_or(Ok(None), |queue| queue.backend().capture())?;
    let submit = |lent: &mut Temporaries| submit(lent, capture);
    let gets_new_workspace = || {
        !call.reservation.is_some_and(Reservation::is_made)
            && call.queue.is_some_and(|queue| queue.backend().retains_captured_memory())
    };
    match capture {
        None => workspace::lend(plan, call.reservation, submit),
        Some(_)
            if call.workspace.is_some() || plan.workspace_bytes == 0 || gets_new_workspace() =>
        {
            submit(&mut Temporaries::default())
        }
        Some(_) => workspace::lend_to_graph(call.reservation, submit),
    }
}

/// # Safety
/// The planes suit the plan, and each is one of `uses` or else outlives the work.
unsafe fn submit<'a>(
    call: &Call<'a>,
    capture: Option<Capture>,
    backend: &dyn DynPlan,
    pooled: &'a mut Option<Allocation>,
    [input, output]: [[*mut u8; 2]; 2],
    uses: impl Iterator<Item = Use<'a>> + Clone,
) -> Result<()> {
    let plan = call.plan;
    let queue = call.queue.unwrap_or(&plan.queue);
    let workspace = match call.workspace {
        None if plan.workspace_bytes > 0 => Some(workspace::workspace_in(pooled, plan)?),
        supplied => supplied,
    };
    let operands = Operands::new(input, output, workspace.map_or(null_mut(), |it| it.address));
    let operands = operands.with_spectrum(call.spectrum_address());
    let own = [(workspace, Access::Write), (call.spectrum, Access::Read)].into_iter();
    let uses =
        uses.chain(own.filter_map(|(allocation, access)| Some(Use::whole(allocation?, access))));

    let waits = call.queue.is_none() || uses.clone().any(|used| used.host.is_some());
    let submission = Submission::new(queue, capture);
    uses.clone().try_for_each(|used| submission.order(&used.allocation.in_flight, used.access))?;
    // SAFETY: the caller vouches for the planes, conflicting work is ordered first, and every path from
    // here either notes the work with all that it uses, or waits for it.
    unsafe { enqueue(queue, backend, &operands, uses.clone()) }?;
    if waits {
        return submission.wait();
    }
    let uses = uses.map(|used| (&used.allocation.in_flight, used.access));
    submission.note(uses.chain([(&plan.in_flight, Access::Read)]))
}

/// # Safety
/// `operands` suit the plan and point into `uses`, which stay alive until the work has ended. The
/// queue waits for all that conflicts with them. Each host array is at least as long as its allocation.
unsafe fn enqueue<'a>(
    queue: &Queue,
    backend: &dyn DynPlan,
    operands: &Operands,
    uses: impl Iterator<Item = Use<'a>> + Clone,
) -> Result<()> {
    for Use { allocation, host, .. } in uses.clone() {
        if let Some(HostArray { address: array, goes_up: true, .. }) = host {
            // SAFETY: the staging allocation is this call's alone, and no longer than the array.
            unsafe { queue.backend().upload(array, allocation.address, allocation.bytes) }?;
        }
    }
    // SAFETY: the caller vouches for it.
    unsafe { backend.execute(queue.backend(), operands) }?;
    for Use { allocation, host, .. } in uses {
        if let Some(HostArray { address: array, comes_back: true, .. }) = host {
            // SAFETY: as for the upload; an output array is borrowed exclusively.
            unsafe { queue.backend().download(allocation.address, array, allocation.bytes) }?;
        }
    }
    Ok(())
}
