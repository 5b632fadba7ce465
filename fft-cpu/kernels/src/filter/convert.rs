//! Conversion between split and interleaved rows, for an axis that is padded within a register.

use super::split::Split;
use crate::kernel::Kernel;
use crate::vector::Vector;

pub struct Convert<const TO_SPLIT: bool>;

impl<V: Vector, const TO_SPLIT: bool> Kernel<V> for Convert<TO_SPLIT> {
    type Setup = bool;

    #[inline(always)]
    unsafe fn run(&is_unzipped: &bool, _: *const u8, row: *mut u8, count: usize) {
        for index in 0..count / (2 * V::BYTES) {
            // SAFETY: the caller vouches for `count` bytes.
            unsafe {
                let at = row.add(index * 2 * V::BYTES);
                let loaded = Split::<V>::load(at);
                let [low, high] = loaded.zip();
                match (TO_SPLIT, is_unzipped) {
                    (true, true) => Split::unzip([loaded.re, loaded.im]).store(at),
                    (true, false) => Split::unzip(V::load_alternating_blocks(at)).store(at),
                    (false, true) => Split { re: low, im: high }.store(at),
                    (false, false) => low.store_alternating_blocks(high, at),
                }
            }
        }
    }
}
