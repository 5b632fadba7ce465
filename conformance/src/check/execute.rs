//! The two ways in which a case is run. Each takes an arena's memory and gives it back afterwards.

use std::ops::Range;

use anyfft::backend::ALIGNMENT;
use anyfft::{Buffer, Complex, Device, Result, as_complex_mut};

use super::arena::{Arena, GUARD};
use super::scalar::Scalar;
use crate::arguments::{Argument, Arguments, Storage};
use crate::subject::Subject;
use crate::{Failure, Violation};

/// A byte that makes a NaN in every format.
pub(super) const DIRTY: u8 = 0xff;
pub(super) const CLEAN: u8 = 0;

const WORKSPACE_GUARD: usize = 16 * ALIGNMENT;
const WORKSPACE_SENTINEL: u8 = 0xa5;

/// Runs on a queue of its own, on buffers of exactly the size needed that start `shift` reals past
/// an aligned address, with a supplied workspace that is full of `workspace_fill`.
pub(super) fn on_buffers<T: Scalar>(
    device: &Device,
    plan: &Subject,
    arena: &Arena,
    before: &[T],
    shift: usize,
    workspace_fill: u8,
) -> Result<Vec<T>, Failure> {
    let workspace = WORKSPACE_GUARD..WORKSPACE_GUARD.saturating_add(plan.workspace_bytes());
    let run = || -> Result<_> {
        let memory = device.upload(&[&before[..shift], before].concat())?;
        let mut guarded = device.zeros(workspace.end.saturating_add(WORKSPACE_GUARD))?;
        let mut bytes = guarded.to_vec()?;
        bytes.fill(WORKSPACE_SENTINEL);
        bytes[workspace.clone()].fill(workspace_fill);
        guarded.write(&bytes)?;

        let start = |plane: &Range<usize>| memory.address().wrapping_add(shift + plane.start);
        let mut arguments = Arguments::new(plan.descriptor(), 0, |side, storage| {
            let [first, second] = &arena.planes[side];
            // SAFETY: the planes are disjoint parts of `memory`, which outlives the arguments and
            // is not used until their work has ended. `Complex<T>` is two `T`, aligned like one.
            unsafe {
                let reals = |plane| device.wrap_buffer(start(plane), plane.len());
                Ok(match storage {
                    Storage::Real => Argument::Real(reals(first)?),
                    Storage::Planar => Argument::Planar((reals(first)?, reals(second)?)),
                    Storage::Interleaved => Argument::Interleaved(
                        device.wrap_buffer(start(first).cast::<Complex<T>>(), first.len() / 2)?,
                    ),
                })
            }
        })?;
        let inner = guarded.address().wrapping_add(workspace.start);
        // SAFETY: it lies inside `guarded`, which outlives it and is unused until its work ends.
        let mut inner: Buffer<u8> = unsafe { device.wrap_buffer(inner, workspace.len()) }?;

        let queue = device.create_queue()?;
        arguments.execute(plan.call().on(&queue).with_workspace(&mut inner))?;
        queue.synchronize()?;
        guarded.read(&mut bytes)?;
        Ok((memory.to_vec()?, bytes))
    };
    let (mut after, bytes) = run().map_err(Failure::refused)?;

    let mut guards = (0..workspace.start).chain(workspace.end..bytes.len());
    if let Some(position) = guards.find(|&position| bytes[position] != WORKSPACE_SENTINEL) {
        let (offset, len) = (position as isize - workspace.start as isize, workspace.len());
        let detail = format!("byte {offset} of the workspace, which has {len} bytes, was written");
        return Err(Failure::new(Violation::GuardWritten, detail));
    }
    after.drain(..shift);
    Ok(after)
}

/// Runs with the plan's own workspace, on host slices that are longer than needed and have only the
/// alignment of one real. In place, the buffer is passed as the output's type, not the input's.
pub(super) fn on_slices<T: Scalar>(
    plan: &Subject,
    arena: &Arena,
    before: &[T],
) -> Result<Vec<T>, Failure> {
    let mut memory = Vec::<T>::with_capacity(before.len() + ALIGNMENT);
    let shift = memory.as_ptr().addr().wrapping_neg() % ALIGNMENT / size_of::<T>() + 3;
    memory.extend_from_slice(&before[..shift]);
    memory.extend_from_slice(before);

    let [input, output] = &arena.planes;
    let longer = |plane: &Range<usize>| match plane.is_empty() {
        true => 0..0,
        false => plane.start..plane.end + GUARD / 2,
    };
    let input = if input == output { &[0..0, 0..0] } else { input };
    let mut planes = memory[shift..]
        .get_disjoint_mut([&input[0], &input[1], &output[0], &output[1]].map(longer))
        .expect("guard zones keep the planes apart");
    Arguments::new(plan.descriptor(), 1, |side, storage| {
        let [first, second] = [0, 1].map(|plane| std::mem::take(&mut planes[2 * side + plane]));
        Ok(match storage {
            Storage::Real => Argument::Real(first),
            Storage::Interleaved => Argument::Interleaved(as_complex_mut(first)),
            Storage::Planar => Argument::Planar((first, second)),
        })
    })
    .and_then(|mut arguments| arguments.execute(plan.call()))
    .map_err(Failure::refused)?;
    memory.drain(..shift);
    Ok(memory)
}
