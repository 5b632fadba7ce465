//! Submits a task's primitive within the task's loops.

use super::Primitive;
use super::place::Repeat;
use crate::Result;
use crate::backend::Operands;

/// Submits `primitive` once for each iteration of `repeats`.
///
/// # Safety
/// As for [`Primitive::submit`], at every iteration.
pub(super) unsafe fn submit<Q: 'static>(
    primitive: &dyn Primitive<Queue = Q>,
    repeats: &[Repeat],
    queue: &Q,
    first: Operands,
) -> Result<()> {
    let Some((outer, inner)) = repeats.split_last() else {
        // SAFETY: the caller vouches for it.
        return unsafe { primitive.submit(queue, &first) };
    };
    (0..outer.count as isize).try_for_each(|index| {
        let input = first.input().map(|plane| plane.wrapping_offset(index * outer.source));
        let output = first.output().map(|plane| plane.wrapping_offset(index * outer.target));
        // SAFETY: these are some of the caller's iterations.
        unsafe { submit(primitive, inner, queue, Operands::new(input, output, first.workspace())) }
    })
}
