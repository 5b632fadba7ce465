//! What macOS and iOS answer to `sysctlbyname`.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::ptr;

use super::reported::Reported;

unsafe extern "C" {
    fn sysctlbyname(
        name: *const c_char,
        value: *mut c_void,
        bytes: *mut usize,
        new_value: *mut c_void,
        new_bytes: usize,
    ) -> c_int;
}

/// Such as `Apple M2 Pro`. A sandbox may withhold that, which leaves the device's own model.
pub fn model() -> Option<String> {
    let name = read(c"machdep.cpu.brand_string").or_else(|| read(c"hw.machine"))?;
    String::from_utf8(name).ok()
}

/// Performance level 0 is the fastest. No name gives a cache's ways.
pub fn caches() -> Vec<Reported> {
    let number = |name| {
        let bytes = read(name).and_then(|bytes| bytes.try_into().ok());
        bytes.map_or(0, |bytes| u32::from_ne_bytes(bytes) as usize)
    };
    let cache = |level, size, sharers| Reported { level, bytes: number(size), ways: 0, sharers };
    vec![
        cache(1, c"hw.perflevel0.l1dcachesize", 1),
        cache(2, c"hw.perflevel0.l2cachesize", number(c"hw.perflevel0.cpusperl2")),
    ]
}

fn read(name: &CStr) -> Option<Vec<u8>> {
    let mut value = vec![0_u8; 256];
    let mut bytes = value.len();
    // SAFETY: the value has the capacity given, and nothing is set.
    let status = unsafe {
        sysctlbyname(name.as_ptr(), value.as_mut_ptr().cast(), &mut bytes, ptr::null_mut(), 0)
    };
    value.truncate(bytes);
    (status == 0).then_some(value)
}
