//! What the processor says of itself.

/// Those that have a table of costs.
#[derive(Clone, Copy)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub enum Family {
    /// AMD's Zen and Zen+, which take a 256-bit vector in two halves.
    FirstZen,
    Other,
}

/// A data cache that belongs to one core.
#[derive(Clone, Copy)]
pub struct Cache {
    pub bytes: usize,
    pub ways: usize,
}

/// For a processor that does not say.
const USUAL: [Cache; 2] = [Cache { bytes: 32 << 10, ways: 8 }, Cache { bytes: 512 << 10, ways: 8 }];

#[cfg(target_arch = "x86_64")]
fn cpuid(leaf: u32, index: u32) -> std::arch::x86_64::CpuidResult {
    #[allow(unused_unsafe, reason = "it is only safe from Rust 1.94")]
    // SAFETY: every x86-64 processor has the instruction, and it answers any leaf.
    unsafe {
        std::arch::x86_64::__cpuid_count(leaf, index)
    }
}

/// The maker, and the signature that holds the family, model and stepping.
#[cfg(target_arch = "x86_64")]
fn identity() -> (String, u32) {
    let maker = cpuid(0, 0);
    let maker = [maker.ebx, maker.edx, maker.ecx].into_iter().flat_map(u32::to_le_bytes);
    (maker.filter(u8::is_ascii_alphanumeric).map(char::from).collect(), cpuid(1, 0).eax)
}

/// Its family, and a word that names its model.
#[cfg(target_arch = "x86_64")]
pub fn model() -> (Family, String) {
    let (maker, signature) = identity();
    let family = (signature >> 8 & 0xf) + (signature >> 20 & 0xff);
    let model = (signature >> 4 & 0xf) | (signature >> 12 & 0xf0);
    let is_first_zen = maker == "AuthenticAMD" && family == 0x17 && model < 0x30;
    (if is_first_zen { Family::FirstZen } else { Family::Other }, format!("{maker}-{signature:x}"))
}

/// The word is Arm's identification register, where Linux shows it.
#[cfg(not(target_arch = "x86_64"))]
pub fn model() -> (Family, String) {
    let register =
        std::fs::read_to_string("/sys/devices/system/cpu/cpu0/regs/identification/midr_el1");
    (Family::Other, register.map_or("unknown".into(), |text| text.trim().into()))
}

/// The first level and the second.
#[cfg(target_arch = "x86_64")]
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
        // A virtual machine may report anything, such as a cache that several cores share.
        match entry.eax >> 5 & 7 {
            1 => caches[0] = Cache { bytes: bytes.clamp(16 << 10, 128 << 10), ways },
            2 => caches[1] = Cache { bytes: bytes.clamp(256 << 10, 2 << 20), ways },
            _ => {}
        }
    }
    caches
}

#[cfg(not(target_arch = "x86_64"))]
pub fn caches() -> [Cache; 2] {
    USUAL
}
