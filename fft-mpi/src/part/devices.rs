//! Sharing a machine's devices among its ranks.

use anyfft::{BackendStatus, Device, DeviceKind, Result};

/// The device of the rank that is number `local_rank` on its machine. Unless `ANYFFT_BACKEND` names a
/// backend, it is a GPU only if it `prefers_gpu`.
pub fn device_in_turn(local_rank: usize, prefers_gpu: bool) -> Result<Device> {
    let named = std::env::var("ANYFFT_BACKEND").unwrap_or_default();
    let named = named.trim();
    if named.eq_ignore_ascii_case("cpu") || named.is_empty() && !prefers_gpu {
        return Device::named_or_cpu();
    }
    let usable = |backend: BackendStatus| {
        let mut devices = backend.devices().ok()?.to_vec();
        let has_gpu = devices.iter().any(|device| device.kind() == DeviceKind::Gpu);
        devices.retain(|device| !has_gpu || device.kind() == DeviceKind::Gpu);
        let is_wanted =
            if named.is_empty() { has_gpu } else { named.eq_ignore_ascii_case(backend.name()) };
        Some(devices).filter(|devices| is_wanted && !devices.is_empty())
    };
    match anyfft::backends().into_iter().find_map(usable) {
        Some(devices) => Device::open(&devices[local_rank % devices.len()]),
        None => Device::named_or_cpu(),
    }
}
