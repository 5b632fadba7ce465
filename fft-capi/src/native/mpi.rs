//! The functions of `anyfft_mpi.h`. Those that take a communicator start in `anyfft_mpi.c`.

use std::ffi::{c_char, c_int, c_void};

use anyfft::{Error, Result};
use fft_mpi::internal::{Group, device_in_turn};

use super::boxes::CBox;
use super::codes::{Coded, Direction, Operand, Pointers};
use super::descriptor::Described;
use super::devices::{name_of, named, not_the_cpu};
use super::distributed::{Distributed, Request};
use super::pointers::{
    Handle, Object, changing, create, destroy, object, reading, store, store_text,
};
use super::status::status;
use super::typed_array::{TypedArray, addresses};
use crate::boundary::{contained, null, string};
use crate::ranks::{Connection, Ranks};

type Plan = Handle<Distributed>;

impl Object for Distributed {
    const NAME: &'static str = "distributed plan";
    const TAG: u64 = 0x6e61_6c70_6d70_f7a1;
}

/// Takes over the communicator of `ranks`, unless there is a `fault` that has kept it from being made. It gives this
/// rank's number on its machine too.
unsafe fn join(ranks: *const Ranks, fault: *const c_char) -> Result<(Group, usize)> {
    if let Ok(fault) = string("fault", fault) {
        return Err(Error::invalid("communicator", "unusable", fault.to_string_lossy()));
    }
    let local_rank = (*ranks).local_rank as usize;
    Ok((Group::new(Connection::new(ranks.read())), local_rank))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_internal_choose_device(
    ranks: *const Ranks,
    fault: *const c_char,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> c_int {
    status(|| {
        let (group, local_rank) = join(ranks, fault)?;
        group.agree(contained(|| {
            store_text(&name_of(device_in_turn(local_rank, true)?.info()), text, capacity, count)
        }))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_internal_distribute(
    ranks: *const Ranks,
    fault: *const c_char,
    place: *mut *mut Plan,
    descriptor: *const Handle<Described>,
    input: *const CBox,
    output: *const CBox,
    device: *const c_char,
    pointers: c_int,
) -> c_int {
    create(place, |has_place| {
        let (group, local_rank) = join(ranks, fault)?;
        let request = contained(|| {
            let (settings, pointers) =
                (&has_place.and(object(descriptor))?.settings, Pointers::decode(pointers)?);
            let rank = settings.descriptor(Direction::Forward).lengths().len();
            Ok(Request {
                settings,
                input: input.as_ref().ok_or_else(|| null("input box"))?.block(rank)?,
                output: output.as_ref().map(|output| output.block(rank)).transpose()?,
                device: match pointers {
                    _ if !device.is_null() => named(device),
                    Pointers::Host => device_in_turn(local_rank, false),
                    _ => device_in_turn(local_rank, true).and_then(not_the_cpu),
                }?,
                pointers,
            })
        });
        Distributed::new(group, request)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_mpi_destroy(plan: *mut Plan) {
    destroy(plan);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_mpi_compute(
    plan: *mut Plan,
    direction: c_int,
    input: *mut c_void,
    output: *mut c_void,
) -> c_int {
    changing(plan, |plan| {
        plan.compute(Direction::decode(direction).map(|it| (it, [input, output])))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_mpi_compute_arrays(
    plan: *mut Plan,
    direction: c_int,
    input: *const TypedArray,
    output: *const TypedArray,
    stream: *const *mut c_void,
) -> c_int {
    changing(plan, |plan| {
        let checked = |direction| match stream.is_null() {
            true => Ok((direction, addresses(&plan.sides(direction)?, [input, output])?)),
            false => Err(Error::unsupported("a distributed transform takes no stream")),
        };
        plan.compute(Direction::decode(direction).and_then(checked))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_mpi_set_kernel(plan: *mut Plan, kernel: *mut c_void) -> c_int {
    changing(plan, |plan| plan.set_kernel(Ok(kernel)))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_mpi_set_kernel_array(
    plan: *mut Plan,
    kernel: *const TypedArray,
) -> c_int {
    changing(plan, |plan| {
        plan.set_kernel(plan.needed(Operand::Kernel).and_then(|it| it.address_of("kernel", kernel)))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_mpi_get_box(
    plan: *const Plan,
    operand: c_int,
    place: *mut CBox,
) -> c_int {
    reading(plan, |plan| store(place, CBox::of(plan.block(Operand::decode(operand)?)?)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_mpi_get_size(
    plan: *const Plan,
    operand: c_int,
    elements: *mut usize,
) -> c_int {
    reading(plan, |plan| store(elements, plan.needed(Operand::decode(operand)?)?.len()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_mpi_get_workspace_size(plan: *const Plan, bytes: *mut usize) -> c_int {
    reading(plan, |plan| store(bytes, plan.workspace_bytes()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_mpi_explain(
    plan: *const Plan,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> c_int {
    reading(plan, |plan| store_text(&plan.explain(), text, capacity, count))
}
