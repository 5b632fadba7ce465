//! Allocations on a device.

/// The alignment, in bytes, of every [`Memory`] and of every workspace.
pub const ALIGNMENT: usize = 64;

/// An allocation, freed on drop. No work is in flight on it by then.
///
/// # Safety
/// The address is the same on every call, and valid for the size asked for until the drop.
pub unsafe trait Memory: Send + Sync + 'static {
    /// Where it starts, on its device.
    fn address(&self) -> *mut u8;
}
