//! The instruction sets, and which of them this processor has.

use fft_core::{Error, Result, named_enum};

/// The backend's name.
pub(crate) const NAME: &str = "cpu";

named_enum! {
    /// An instruction set for which the kernels are compiled, fastest first.
    pub enum Simd as "ANYFFT_SIMD" {
        /// AVX-512F on x86-64.
        Avx512 = "avx512" | "avx-512",
        /// AVX2 and FMA on x86-64.
        Avx2 = "avx2",
        /// NEON on AArch64.
        Neon = "neon",
        /// WebAssembly's SIMD, in a build with `-C target-feature=+simd128`.
        Simd128 = "simd128",
        /// Plain Rust, on any processor.
        Portable = "portable",
    }
}

impl Simd {
    /// The one that `ANYFFT_SIMD` names, else the fastest that this processor has.
    pub fn select() -> Result<Self> {
        match std::env::var_os("ANYFFT_SIMD").unwrap_or_default().to_string_lossy().trim() {
            "" => Ok(Self::available().next().unwrap_or(Self::Portable)),
            name => name.parse::<Self>()?.require(),
        }
    }

    /// Whether this processor has it.
    pub fn is_available(self) -> bool {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512 => is_x86_feature_detected!("avx512f") && Self::Avx2.is_available(),
            #[cfg(target_arch = "x86_64")]
            Self::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"),
            #[cfg(target_arch = "aarch64")]
            Self::Neon => std::arch::is_aarch64_feature_detected!("neon"),
            Self::Simd128 => cfg!(all(target_arch = "wasm32", target_feature = "simd128")),
            other => other == Self::Portable,
        }
    }

    fn available() -> impl Iterator<Item = Self> {
        Self::ALL.iter().copied().filter(|simd| simd.is_available())
    }

    pub(crate) fn require(self) -> Result<Self> {
        if self.is_available() {
            return Ok(self);
        }
        let others: Vec<_> = Self::available().map(Self::as_str).collect();
        let reason = format!(
            "this processor has no {self}; ANYFFT_SIMD may be unset, or one of: {}",
            others.join(", ")
        );
        Err(Error::unavailable(NAME, reason))
    }
}
