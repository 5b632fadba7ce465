//! What the processor says of itself.

#[cfg(any(target_arch = "aarch64", target_arch = "arm", all(test, target_os = "linux")))]
#[cfg_attr(test, allow(dead_code, reason = "its parsing is tested on any processor"))]
mod arm;
mod description;
#[cfg(not(any(target_arch = "aarch64", target_arch = "arm", target_arch = "x86_64")))]
mod unknown;
#[cfg(target_arch = "x86_64")]
mod x86;

#[cfg(any(target_arch = "aarch64", target_arch = "arm"))]
pub use arm::{caches, model};
#[cfg(not(any(target_arch = "aarch64", target_arch = "arm", target_arch = "x86_64")))]
pub use unknown::{caches, model};
#[cfg(target_arch = "x86_64")]
pub use x86::{caches, model};

pub use description::{Cache, Family};
