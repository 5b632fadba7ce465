//! Taking back a setting whose default depends on the others.

use super::fields::Descriptor;

/// For the C library. A side is 0 for the input, and 1 for the output.
#[doc(hidden)]
#[derive(Debug, Clone, Copy)]
pub enum Setting {
    Strides { side: usize },
    Distances { side: usize },
    Offsets { side: usize },
    ExpectedCalls,
    MeasuringLimit,
}

impl Descriptor {
    /// As if `setting` had never been given.
    #[doc(hidden)]
    pub fn without(mut self, setting: Setting) -> Self {
        let sides = [&mut self.input, &mut self.output];
        match setting {
            Setting::Strides { side } => sides[side].strides = None,
            Setting::Distances { side } => sides[side].distances = None,
            Setting::Offsets { side } => sides[side].offsets = None,
            Setting::ExpectedCalls => self.hints.expected_calls = None,
            Setting::MeasuringLimit => self.hints.measuring_milliseconds = None,
        }
        self
    }
}
