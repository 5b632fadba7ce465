//! Where the elements that a buffer holds lie along their axis.
#![allow(missing_docs, reason = "only the hidden `job` shows them")]

use std::ops::Range;

use crate::Extent;

/// An extent, worked out for one side of one axis.
#[derive(Debug, Clone)]
pub struct Held {
    /// The elements of the whole axis, and those of the buffer.
    pub whole: usize,
    pub len: usize,
    /// One or two, in the order of both.
    pub segments: Vec<Segment>,
    /// The index of the axis that must be zeroed before it is cropped, to serve as a Nyquist bin.
    pub nyquist: Option<usize>,
}

/// A run of the buffer's elements, and the index along the axis at which it starts.
#[derive(Debug, Clone)]
pub struct Segment {
    pub elements: Range<usize>,
    pub start: usize,
}

impl Segment {
    pub fn indices(&self) -> Range<usize> {
        self.start..self.start + self.elements.len()
    }
}

impl Held {
    pub fn range(whole: usize, range: Range<usize>) -> Self {
        let segments = vec![Segment { elements: 0..range.len(), start: range.start }];
        Self { whole, len: range.len(), segments, nyquist: None }
    }

    /// For an axis of a transform of this `length`.
    pub fn new(extent: &Extent, length: usize, is_halved: bool, is_output: bool) -> Self {
        let whole = if is_halved { length / 2 + 1 } else { length };
        match *extent {
            Extent::Range(ref range) => Self::range(whole, range.clone()),
            Extent::Frequencies(count) if count < length => {
                let (positive, negative) = (count.div_ceil(2), (count - 1) / 2);
                let nyquist = (is_output && count.is_multiple_of(2)).then_some(positive);
                let mut held = Self::range(whole, 0..positive + usize::from(nyquist.is_some()));
                if !is_halved && negative > 0 {
                    held.segments.push(Segment {
                        elements: count - negative..count,
                        start: length - negative,
                    });
                }
                Self { len: if is_halved { count / 2 + 1 } else { count }, nyquist, ..held }
            }
            _ => Self::range(whole, 0..whole),
        }
    }

    pub fn is_whole(&self) -> bool {
        self.nyquist.is_none() && self.segments[0].elements.len() == self.whole
    }

    /// Whether the buffer is one run of the axis, so that a view can stand for it.
    pub fn is_range(&self) -> bool {
        self.segments[0].elements.len() == self.len
    }

    /// The runs of the axis that no segment covers.
    pub fn gaps(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = [0].into_iter().chain(self.segments.iter().map(|it| it.indices().end));
        let ends = self.segments.iter().map(|it| it.start).chain([self.whole]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|gap| !gap.is_empty())
    }
}
