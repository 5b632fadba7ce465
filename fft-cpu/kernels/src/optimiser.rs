//! Ways to steer the optimiser, none of which takes an instruction.

macro_rules! hidden {
    ($value:ident, $($option:ident),*) => {{
        #[cfg(all(any(target_arch = "x86_64", target_arch = "aarch64"), not(miri)))]
        let $value = {
            let mut value = $value;
            // SAFETY: the instruction is empty.
            unsafe {
                std::arch::asm!("/* {0} */", inout(reg) value, options($($option,)* nomem, nostack, preserves_flags))
            };
            value
        };
        $value
    }};
}

/// Hides a value anew each time, so that nothing which depends on it is moved out of a loop.
#[inline(always)]
pub fn opaque(value: isize) -> isize {
    hidden!(value,)
}

/// Hides only how a value was derived. It is still moved out of a loop that does not change it, and dropped if unused.
#[inline(always)]
pub fn underived(value: isize) -> isize {
    hidden!(value, pure)
}

/// The same for an address.
#[inline(always)]
pub fn underived_address(address: *mut u8) -> *mut u8 {
    std::ptr::with_exposed_provenance_mut(underived(address.expose_provenance() as isize) as usize)
}

/// Aligns the caller's stack frame for a `V`. LLVM does not do that for the registers that it spills, and then a kernel can take
/// twice as long, depending on the depth of its caller's stack.
#[inline(always)]
pub fn align_frame<V>() {
    if const { align_of::<V>() > 16 } {
        let slot = std::mem::MaybeUninit::<V>::uninit();
        opaque(slot.as_ptr().expose_provenance() as isize);
    }
}
