//! Listing devices, choosing one, and memory on it.

use std::ffi::{c_char, c_int, c_void};

use anyfft::{Buffer, Descriptor, Device, DeviceInfo, DeviceKind, Error, Precision, Result};

use super::codes::{Coded, DeviceProperty, Pointers};
use super::pointers::{Handle, Object, changing, create, destroy, reading, store, store_text};
use super::status::status;
use crate::boundary::{list, null, string};
use crate::process::{is_cpu, note_plan};

pub fn name_of(device: &DeviceInfo) -> String {
    format!("{}:{}", device.backend(), device.index())
}

pub unsafe fn named(name: *const c_char) -> Result<Device> {
    Device::named(&string("device", name)?.to_string_lossy())
}

/// The named device, or if `name` is null the default for these pointers.
pub unsafe fn open(
    name: *const c_char,
    pointers: Pointers,
    descriptor: &Descriptor,
) -> Result<Device> {
    match pointers {
        _ if !name.is_null() => named(name),
        Pointers::Host => Device::named_or_cpu(),
        _ => Device::first_for(descriptor).and_then(not_the_cpu),
    }
}

/// As a default for device pointers, the CPU would take a GPU's addresses for its own.
pub fn not_the_cpu(device: Device) -> Result<Device> {
    match is_cpu(&device) {
        true => Err(Error::unavailable("a GPU", "none was found: ANYFFT_VERBOSE=1 says why")),
        false => Ok(device),
    }
}

fn listed() -> Vec<DeviceInfo> {
    anyfft::backends()
        .iter()
        .flat_map(|backend| backend.devices().unwrap_or_default())
        .cloned()
        .collect()
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_count_devices(count: *mut usize) -> c_int {
    status(|| store(count, listed().len()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_name_device(
    index: usize,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> c_int {
    status(|| {
        let devices = listed();
        let too_high =
            || Error::invalid("index", index, format!("must be below {}", devices.len()));
        store_text(&name_of(devices.get(index).ok_or_else(too_high)?), text, capacity, count)
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_describe_device(
    name: *const c_char,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> c_int {
    status(|| store_text(named(name)?.info().name(), text, capacity, count))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_get_device_property(
    name: *const c_char,
    property: c_int,
    value: *mut i64,
) -> c_int {
    status(|| {
        let device = named(name)?;
        let answer = match DeviceProperty::decode(property)? {
            DeviceProperty::IsGpu => (device.info().kind() == DeviceKind::Gpu).into(),
            DeviceProperty::HasDouble => device.info().supports(Precision::Double).into(),
            DeviceProperty::HostTransfers => {
                device.host_transfers().map_or(-1, |count| count as i64)
            }
        };
        store(value, answer)
    })
}

impl Object for Buffer<u8> {
    const NAME: &'static str = "buffer";
    const TAG: u64 = 0x7265_6666_7562_f7a1;
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_create_buffer(
    place: *mut *mut Handle<Buffer<u8>>,
    device: *const c_char,
    bytes: usize,
) -> c_int {
    create(place, |_| named(device).inspect(note_plan)?.zeros(bytes))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_destroy_buffer(buffer: *mut Handle<Buffer<u8>>) {
    destroy(buffer);
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_get_address(
    buffer: *const Handle<Buffer<u8>>,
    address: *mut *mut c_void,
) -> c_int {
    reading(buffer, |buffer| store(address, buffer.address().cast()))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_write_buffer(
    buffer: *mut Handle<Buffer<u8>>,
    host: *const u8,
    bytes: usize,
) -> c_int {
    changing(buffer, |buffer| buffer.view_mut(..bytes)?.write(list("host array", host, bytes)?))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_read_buffer(
    buffer: *const Handle<Buffer<u8>>,
    host: *mut u8,
    bytes: usize,
) -> c_int {
    reading(buffer, |buffer| match buffer.view(..bytes)? {
        _ if bytes == 0 => Ok(()),
        _ if host.is_null() => Err(null("host array")),
        view => view.read(std::slice::from_raw_parts_mut(host, bytes)),
    })
}
