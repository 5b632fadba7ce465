//! The functions of `anyfft.h`, which documents them.
//!
//! Each is sound if every pointer is null or is what the header says, and does nothing but pass that
//! on. So here an unsafe function's whole body is its unsafe block.
#![allow(unsafe_op_in_unsafe_fn)]

mod codes;
#[warn(unsafe_op_in_unsafe_fn)]
mod committed;
mod settings;
mod status;

use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;

use anyfft::{Descriptor, Device, Error, MAX_AXES, Result, wisdom};
use codes::{Coded, Direction, Pointers};
use committed::Committed;
use settings::Settings;
use status::{not_committed, status};

use crate::arrays::Arrays;
use crate::boundary::{self, null, path, string};
use crate::process::{is_cpu, release};

/// An `anyfft_descriptor`.
struct Handle {
    settings: Settings,
    committed: Option<Committed>,
}

impl Handle {
    fn committed(&self) -> Result<&Committed> {
        self.committed.as_ref().ok_or_else(not_committed)
    }

    fn change(&mut self, settings: Settings) {
        *self = Self { settings, committed: None };
    }
}

unsafe fn reading(handle: *const Handle, body: impl FnOnce(&Handle) -> Result<()>) -> c_int {
    status(|| body(handle.as_ref().ok_or_else(|| null("descriptor"))?))
}

unsafe fn changing(handle: *mut Handle, body: impl FnOnce(&mut Handle) -> Result<()>) -> c_int {
    status(|| body(handle.as_mut().ok_or_else(|| null("descriptor"))?))
}

unsafe fn store<T>(place: *mut T, value: T) -> Result<()> {
    if place.is_null() {
        return Err(null("place for the result"));
    }
    place.write(value);
    Ok(())
}

unsafe fn store_list<T: Copy>(
    values: &[T],
    place: *mut T,
    capacity: usize,
    count: *mut usize,
) -> Result<()> {
    if !count.is_null() || capacity == 0 {
        store(count, values.len())?;
    }
    match capacity {
        0 => Ok(()),
        _ if capacity < values.len() => {
            Err(Error::invalid("capacity", capacity, format!("must be at least {}", values.len())))
        }
        _ => (0..)
            .zip(values)
            .try_for_each(|(index, &value)| store(place.wrapping_add(index), value)),
    }
}

/// A count that is far too large is more likely a negative number than a list to read.
unsafe fn per_axis<'a>(
    field: &'static str,
    values: *const i64,
    count: usize,
    each: usize,
) -> Result<&'a [i64]> {
    if count > each * MAX_AXES {
        let rule = format!("must have at most {}", each * MAX_AXES);
        return Err(Error::invalid(field, format_args!("{count} entries"), rule));
    }
    boundary::list(field, values, count)
}

unsafe fn create(place: *mut *mut Handle, describe: impl FnOnce() -> Result<Descriptor>) -> c_int {
    status(|| {
        store(place, null_mut())?;
        let handle = Handle { settings: Settings::new(&describe()?)?, committed: None };
        store(place, Box::into_raw(Box::new(handle)))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_create(
    place: *mut *mut Handle,
    domain: c_int,
    precision: c_int,
    rank: usize,
    lengths: *const i64,
) -> c_int {
    create(place, || {
        let lengths = settings::narrowed("lengths", per_axis("lengths", lengths, rank, 1)?)?;
        Ok(Descriptor::new(Coded::decode(domain)?, Coded::decode(precision)?, lengths))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_create_from_token(
    place: *mut *mut Handle,
    token: *const c_char,
) -> c_int {
    create(place, || string("token", token)?.to_string_lossy().parse())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_destroy(handle: *mut Handle) {
    release(|| drop((!handle.is_null()).then(|| Box::from_raw(handle))));
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_set(handle: *mut Handle, parameter: c_int, value: i64) -> c_int {
    anyfft_set_list(handle, parameter, &value, 1)
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_set_list(
    handle: *mut Handle,
    parameter: c_int,
    values: *const i64,
    count: usize,
) -> c_int {
    changing(handle, |handle| {
        let each = if matches!(parameter, settings::SIGNAL_EXTENTS | settings::SPECTRUM_EXTENTS) {
            2
        } else {
            1
        };
        let changed = handle.settings.with(parameter, per_axis("values", values, count, each)?);
        changed.map(|settings| handle.change(settings))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_set_scale(handle: *mut Handle, direction: c_int, factor: f64) -> c_int {
    changing(handle, |handle| {
        handle.settings.scales[Direction::decode(direction)? as usize] = factor;
        handle.committed = None;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_set_window(
    handle: *mut Handle,
    direction: c_int,
    weights: *const f64,
    count: usize,
) -> c_int {
    changing(handle, |handle| {
        let direction = Direction::decode(direction)?;
        // The count is checked first, since a wrong one would have too much read.
        let layout = handle.settings.descriptor(direction).input_layout();
        let elements = layout.lengths().iter().copied().fold(1, usize::saturating_mul);
        if count != 0 && count != elements {
            return Err(Error::invalid(
                "window length",
                count,
                format!("must be 0, or the input's {elements} elements"),
            ));
        }
        let weights = boundary::list("weights", weights, count)?;
        handle.settings.windows[direction as usize] = (count > 0).then(|| weights.into());
        handle.committed = None;
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_get(handle: *const Handle, parameter: c_int, value: *mut i64) -> c_int {
    reading(handle, |handle| store(value, settings::only(&handle.settings.get(parameter)?)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_get_list(
    handle: *const Handle,
    parameter: c_int,
    values: *mut i64,
    capacity: usize,
    count: *mut usize,
) -> c_int {
    reading(handle, |handle| store_list(&handle.settings.get(parameter)?, values, capacity, count))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_get_scale(
    handle: *const Handle,
    direction: c_int,
    factor: *mut f64,
) -> c_int {
    reading(handle, |handle| {
        store(factor, handle.settings.scales[Direction::decode(direction)? as usize])
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_get_token(
    handle: *const Handle,
    direction: c_int,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> c_int {
    reading(handle, |handle| {
        let token = format!("{}\0", handle.settings.descriptor(Direction::decode(direction)?));
        store_list(token.as_bytes(), text.cast(), capacity, count)
    })
}

unsafe fn open(name: *const c_char, pointers: Pointers, settings: &Settings) -> Result<Device> {
    match (string("device", name), pointers) {
        (Ok(name), _) => Device::named(&name.to_string_lossy()),
        (Err(_), Pointers::Host) => Device::named_or_cpu(),
        (Err(_), Pointers::Device) => {
            match Device::first_for(&settings.descriptor(Direction::Forward))? {
                // It would take a GPU's addresses for its own.
                device if is_cpu(&device) => {
                    Err(Error::unavailable("a GPU", "none was found: ANYFFT_VERBOSE=1 says why"))
                }
                device => Ok(device),
            }
        }
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_commit(
    handle: *mut Handle,
    device: *const c_char,
    pointers: c_int,
) -> c_int {
    changing(handle, |Handle { settings, committed }| {
        let pointers = Pointers::decode(pointers)?;
        *committed =
            Some(Committed::new(settings, open(device, pointers, settings)?, pointers, None)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_commit_to_stream(
    handle: *mut Handle,
    device: *const c_char,
    stream: *mut c_void,
) -> c_int {
    changing(handle, |Handle { settings, committed }| {
        let device = Device::named(&string("device", device)?.to_string_lossy())?;
        let queue = Some(device.wrap_queue(stream)?);
        *committed = Some(Committed::new(settings, device, Pointers::Device, queue)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_compute(
    handle: *const Handle,
    direction: c_int,
    input: *mut c_void,
    output: *mut c_void,
) -> c_int {
    anyfft_compute_planar(handle, direction, input, null_mut(), output, null_mut())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_compute_planar(
    handle: *const Handle,
    direction: c_int,
    input_re: *mut c_void,
    input_im: *mut c_void,
    output_re: *mut c_void,
    output_im: *mut c_void,
) -> c_int {
    let arrays = Arrays::split([input_re, input_im], [output_re, output_im]);
    reading(handle, |handle| handle.committed()?.compute(Coded::decode(direction)?, arrays))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_get_device(
    handle: *const Handle,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> c_int {
    reading(handle, |handle| {
        let info = handle.committed()?.device.info();
        let name = format!("{}:{}\0", info.backend(), info.index());
        store_list(name.as_bytes(), text.cast(), capacity, count)
    })
}

#[unsafe(no_mangle)]
extern "C" fn anyfft_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_get_workspace_size(handle: *const Handle, bytes: *mut usize) -> c_int {
    reading(handle, |handle| store(bytes, handle.committed()?.workspace_bytes()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_set_workspace(
    handle: *mut Handle,
    workspace: *mut c_void,
    bytes: usize,
) -> c_int {
    changing(handle, |handle| {
        handle.committed.as_mut().ok_or_else(not_committed)?.set_workspace(workspace.cast(), bytes)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_save_wisdom(name: *const c_char) -> c_int {
    status(|| wisdom::save(path(name)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_load_wisdom(name: *const c_char) -> c_int {
    status(|| wisdom::load(path(name)?))
}
