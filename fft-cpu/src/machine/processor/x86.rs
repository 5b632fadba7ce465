//! What an x86-64 processor answers to `cpuid`.

use super::description::{Cache, Family, USUAL, record};

fn cpuid(leaf: u32, index: u32) -> std::arch::x86_64::CpuidResult {
    #[allow(unused_unsafe, reason = "it is only safe from Rust 1.94")]
    // SAFETY: every x86-64 processor has the instruction, and it answers any leaf.
    unsafe {
        std::arch::x86_64::__cpuid_count(leaf, index)
    }
}

/// The maker, and the signature that holds the family, model and stepping.
fn identity() -> (String, u32) {
    let maker = cpuid(0, 0);
    let maker = [maker.ebx, maker.edx, maker.ecx].into_iter().flat_map(u32::to_le_bytes);
    (maker.filter(u8::is_ascii_alphanumeric).map(char::from).collect(), cpuid(1, 0).eax)
}

/// Its family, and a word that names its model.
pub fn model() -> (Family, String) {
    let (maker, signature) = identity();
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    let model = (signature >> 4 & 0xf) | (signature >> 12 & 0xf0);
    let is_first_zen = maker == "AuthenticAMD" && family == 0x17 && model < 0x30;
    (if is_first_zen { Family::FirstZen } else { Family::Other }, format!("{maker}-{signature:x}"))
}

/// The first level and the second.
pub fn caches() -> [Cache; 2] {
    /// The leaves that list the caches, on Intel's processors and on AMD's. Their format is the same.
    const LEAVES: [u32; 2] = [4, 0x8000_001d];
    const INSTRUCTIONS: u32 = 2;

    let leaves = LEAVES.into_iter().filter(|&leaf| leaf <= cpuid(leaf & 0x8000_0000, 0).eax);
    let entries = leaves.flat_map(|leaf| {
        (0..4).map(move |index| cpuid(leaf, index)).take_while(|entry| entry.eax & 31 != 0)
    });
    let mut caches = USUAL;
    for entry in entries.filter(|entry| entry.eax & 31 != INSTRUCTIONS) {
        let field = |shift: u32, bits: u32| (entry.ebx >> shift & ((1 << bits) - 1)) as usize + 1;
        let ways = field(22, 10);
        let bytes = (ways * field(12, 10) * field(0, 12)).saturating_mul(entry.ecx as usize + 1);
        record(&mut caches, entry.eax >> 5 & 7, Cache { bytes, ways });
    }
    caches
}
