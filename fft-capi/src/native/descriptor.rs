//! Describing a transform or a filter, committing it, and computing.

use std::ffi::{c_char, c_int, c_void};
use std::ptr::null_mut;

use anyfft::{Descriptor, Error, Filter, Mode, PlanKind, Precision, Result, wisdom};

use super::codes::{Coded, Convolution, Direction, Pointers};
use super::committed::{self, Committed};
use super::devices::{name_of, named, open};
use super::pointers::{
    self, Object, changing, destroy, per_axis, reading, sizes, store, store_list, store_text,
};
use super::settings::{self, Settings};
use super::status::{not_committed, status};
use super::typed_array::{TypedArray, addresses};
use crate::arrays::Arrays;
use crate::boundary::{self, path, string};

type Handle = pointers::Handle<Described>;

/// An `anyfft_descriptor`.
pub struct Described {
    pub settings: Settings,
    committed: Option<Committed>,
}

impl Object for Described {
    const NAME: &'static str = "descriptor";
    const TAG: u64 = 0x7263_7365_6466_f7a1;
}

impl Described {
    fn committed(&self) -> Result<&Committed> {
        self.committed.as_ref().ok_or_else(not_committed)
    }

    fn committed_mut(&mut self) -> Result<&mut Committed> {
        self.committed.as_mut().ok_or_else(not_committed)
    }

    fn change(&mut self, settings: Settings) {
        *self = Self { settings, committed: None };
    }
}

unsafe fn create(place: *mut *mut Handle, describe: impl FnOnce() -> Result<Descriptor>) -> c_int {
    pointers::create(place, |_| {
        Ok(Described { settings: Settings::new(&describe()?), committed: None })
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
        let lengths = sizes("lengths", lengths, rank)?;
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
unsafe extern "C" fn anyfft_create_convolution(
    place: *mut *mut Handle,
    domain: c_int,
    precision: c_int,
    rank: usize,
    lengths: *const i64,
    kernel_lengths: *const i64,
    operation: c_int,
    mode: c_int,
) -> c_int {
    create(place, || {
        let lengths = sizes("lengths", lengths, rank)?;
        let taps = sizes("kernel lengths", kernel_lengths, rank)?;
        let is_complex = match PlanKind::decode(domain)? {
            PlanKind::ComplexFilter => true,
            PlanKind::RealFilter => false,
            _ => return Err(Error::invalid("domain", domain, "must be that of a filter")),
        };
        let mode = Option::<Mode>::decode(mode)?;
        let builder = with_element!(Precision::decode(precision)?, is_complex, E => match mode {
            Some(mode) => Filter::linear::<E>(lengths, &[], taps).mode(mode),
            None => Filter::circular::<E>(lengths, &[], taps),
        });
        match Convolution::decode(operation)? {
            Convolution::Convolve => builder.descriptor(),
            Convolution::Correlate => builder.correlation().descriptor(),
        }
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_destroy(handle: *mut Handle) {
    destroy(handle);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_reset(handle: *mut Handle, parameter: c_int) -> c_int {
    changing(handle, |handle| handle.settings.without(parameter).map(|it| handle.change(it)))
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
        let descriptor = handle.settings.descriptor(Direction::decode(direction)?);
        store_text(&descriptor.to_string(), text, capacity, count)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_commit(
    handle: *mut Handle,
    device: *const c_char,
    pointers: c_int,
) -> c_int {
    changing(handle, |Described { settings, committed }| {
        let pointers = Pointers::decode(pointers)?;
        let device = open(device, pointers, &settings.descriptor(Direction::Forward))?;
        *committed = Some(Committed::new(settings, device, pointers, None)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_commit_to_stream(
    handle: *mut Handle,
    device: *const c_char,
    stream: *mut c_void,
) -> c_int {
    changing(handle, |Described { settings, committed }| {
        let device = named(device)?;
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
    reading(handle, |handle| handle.committed()?.compute(Coded::decode(direction)?, arrays, None))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_compute_on_stream(
    handle: *const Handle,
    direction: c_int,
    input: *mut c_void,
    output: *mut c_void,
    stream: *mut c_void,
) -> c_int {
    anyfft_compute_planar_on_stream(
        handle,
        direction,
        input,
        null_mut(),
        output,
        null_mut(),
        stream,
    )
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_compute_planar_on_stream(
    handle: *const Handle,
    direction: c_int,
    input_re: *mut c_void,
    input_im: *mut c_void,
    output_re: *mut c_void,
    output_im: *mut c_void,
    stream: *mut c_void,
) -> c_int {
    let arrays = Arrays::split([input_re, input_im], [output_re, output_im]);
    reading(handle, |handle| {
        handle.committed()?.compute(Coded::decode(direction)?, arrays, Some(stream))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_compute_arrays(
    handle: *const Handle,
    direction: c_int,
    input: *const TypedArray,
    output: *const TypedArray,
    stream: *const *mut c_void,
) -> c_int {
    reading(handle, |handle| {
        let (committed, direction) = (handle.committed()?, Direction::decode(direction)?);
        let [input, output] = addresses(committed.needed(direction)?, [input, output])?;
        committed.compute(direction, Arrays::whole(input, output), stream.as_ref().copied())
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_set_kernel(handle: *mut Handle, kernel: *mut c_void) -> c_int {
    changing(handle, |handle| handle.committed_mut()?.set_kernel(kernel))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_set_kernel_array(
    handle: *mut Handle,
    kernel: *const TypedArray,
) -> c_int {
    changing(handle, |handle| {
        let committed = handle.committed_mut()?;
        committed.set_kernel(committed.needed_kernel()?.address_of("kernel", kernel)?)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_explain(
    handle: *const Handle,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> c_int {
    reading(handle, |handle| store_text(&handle.committed()?.explain(), text, capacity, count))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_get_device(
    handle: *const Handle,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> c_int {
    reading(handle, |handle| {
        store_text(&name_of(handle.committed()?.device.info()), text, capacity, count)
    })
}

#[unsafe(no_mangle)]
extern "C" fn anyfft_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_query_workspace_size(
    handle: *const Handle,
    device: *const c_char,
    pointers: c_int,
    bytes: *mut usize,
) -> c_int {
    reading(handle, |Described { settings, .. }| {
        let pointers = Pointers::decode(pointers)?;
        let device = open(device, pointers, &settings.descriptor(Direction::Forward))?;
        store(bytes, committed::workspace_bytes(settings, &device, pointers)?)
    })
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
    changing(handle, |handle| handle.committed_mut()?.set_workspace(workspace.cast(), bytes))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_save_wisdom(name: *const c_char) -> c_int {
    status(|| wisdom::save(path(name)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_load_wisdom(name: *const c_char) -> c_int {
    status(|| wisdom::load(path(name)?))
}
