//! The part of an axis that a buffer holds.

use std::fmt;
use std::ops::{Range, RangeFull};
use std::str::FromStr;

use crate::{Error, Result};

/// The part of one axis that one side's buffer holds. The rest of an input is zero, and the rest of an
/// output is not wanted.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Extent {
    /// All of it. Prints as `all`.
    Whole,
    /// These indices; along a spectrum's halved axis, these bins. Prints as `2to7`.
    Range(Range<usize>),
    /// The bins that a transform of this length has, in that transform's order: the positive frequencies and
    /// then the negative ones, or along a halved axis the first `m/2 + 1`. Prints as `low32`.
    ///
    /// If the length is even and less than the axis's, its Nyquist bin is neither positive nor negative. It has
    /// a place in the buffer, but counts as zero in an input, and is zero in an output. So a real signal stays
    /// real, and a product on a grid 3/2 as fine has no aliases.
    Frequencies(usize),
}

impl Extent {
    /// The elements that the buffer holds of an axis of a transform of this `length`.
    pub(crate) fn held(&self, length: usize, is_halved: bool) -> usize {
        let stored = |length: usize| if is_halved { length / 2 + 1 } else { length };
        match self {
            Self::Whole => stored(length),
            Self::Range(range) => range.len(),
            Self::Frequencies(length) => stored(*length),
        }
    }
}

impl From<Range<usize>> for Extent {
    fn from(range: Range<usize>) -> Self {
        Self::Range(range)
    }
}

impl From<RangeFull> for Extent {
    fn from(_: RangeFull) -> Self {
        Self::Whole
    }
}

impl fmt::Display for Extent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Whole => f.write_str("all"),
            Self::Range(Range { start, end }) => write!(f, "{start}to{end}"),
            Self::Frequencies(length) => write!(f, "low{length}"),
        }
    }
}

impl FromStr for Extent {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let word = text.trim().to_ascii_lowercase();
        let range = || {
            let (start, end) = word.split_once("to")?;
            Some(Self::Range(start.parse().ok()?..end.parse().ok()?))
        };
        let frequencies = || Some(Self::Frequencies(word.strip_prefix("low")?.parse().ok()?));
        let extent = (word == "all").then_some(Self::Whole).or_else(range).or_else(frequencies);
        extent
            .ok_or_else(|| Error::invalid("extent", text, "must be like `all`, `2to7` or `low32`"))
    }
}
