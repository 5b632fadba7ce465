//! The kernels that can be built from `kernels.cl`, and the options that select each.

use std::ffi::CStr;

use fft_core::Precision::{self, Double, Half, Single};
use fft_core::Result;

use crate::ocloc;

pub const SOURCE: &CStr =
    match CStr::from_bytes_with_nul(concat!(include_str!("kernels.cl"), "\0").as_bytes()) {
        Ok(source) => source,
        Err(_) => panic!("kernels.cl holds a NUL"),
    };

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Function {
    Copy,
    Symmetrize,
    Blend,
    Combine,
}

/// One function, from one precision to another. It is public for the tests with Intel's compiler.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    function: Function,
    precisions: [Precision; 2],
}

impl Variant {
    /// All that a plan can ask for.
    pub fn all() -> impl Iterator<Item = Self> {
        let plain = [[Single; 2], [Double; 2]];
        let any = plain.into_iter().chain([[Half; 2], [Half, Single], [Single, Half]]);
        let any = any.flat_map(|pair| [(Function::Copy, pair), (Function::Blend, pair)]);
        let plain = plain
            .into_iter()
            .flat_map(|pair| [(Function::Symmetrize, pair), (Function::Combine, pair)]);
        let all = any.chain(plain);
        all.map(|(function, precisions)| Self { function, precisions })
    }

    pub(crate) fn new(function: Function, precisions: [Precision; 2]) -> Option<Self> {
        Self::all().find(|&variant| variant == Self { function, precisions })
    }

    /// The kernel's name in its program.
    pub fn name(self) -> &'static CStr {
        match self.function {
            Function::Copy => c"copy",
            Function::Symmetrize => c"symmetrize",
            Function::Blend => c"blend",
            Function::Combine => c"combine",
        }
    }

    /// Whether it needs a device with double precision.
    pub fn is_double(self) -> bool {
        self.precisions[0] == Double
    }

    /// The compiler's options that select it.
    pub fn definitions(self) -> String {
        let [source, target] =
            self.precisions.map(|it| if it == Single { "float" } else { it.as_str() });
        let real = if self.is_double() { "double" } else { "float" };
        let function = self.name().to_string_lossy().to_uppercase();
        format!("-D{function} -DSOURCE={source} -DTARGET={target} -DREAL={real}")
    }

    /// What Level Zero's driver is given.
    pub fn spirv(self) -> Result<Vec<u8>> {
        ocloc::spirv(SOURCE, &self.definitions(), self.is_double())
    }
}
