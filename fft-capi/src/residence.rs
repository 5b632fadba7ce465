//! Finding out whose memory a program's array is, for an interface that does not say.

use anyfft::backend::Location;
use anyfft::{Device, Error, Result};

/// The device of the same backend that holds one of these arrays, or else `usual`.
pub fn device_for(usual: Device, arrays: [*mut u8; 2]) -> Result<Device> {
    for array in arrays.into_iter().filter(|array| !array.is_null()) {
        if let Location::Sibling(index) | Location::Managed(index) = usual.locate(array)? {
            return Device::named(&format!("{}:{index}", usual.info().backend()));
        }
    }
    Ok(usual)
}

/// Whether an array is in the memory of `device`, and not in the host's. A null one is not.
pub fn is_resident(device: &Device, array: *mut u8) -> Result<bool> {
    match if array.is_null() { Location::Host } else { device.locate(array)? } {
        Location::Sibling(index) => {
            let rule = format!("must be on the host, or on the plan's device, {device}");
            Err(Error::invalid("array", format_args!("on device {index}"), rule))
        }
        location => Ok(location != Location::Host),
    }
}
