//! Which parts of which buffers one call of a kernel binds.

use std::ops::Range;

use fft_core::{Precision, Result};

use super::addresses::Span;
use crate::shader::{Limits, MOST_PLANES, Plane, Variant, View};

pub struct Bindings<'a, B> {
    pub ranges: Vec<(&'a B, Range<u64>)>,
    pub variant: Variant,
    /// Each plane's origin, in reals from the start of its binding.
    pub starts: [u32; MOST_PLANES],
}

impl<'a, B: PartialEq> Bindings<'a, B> {
    /// A binding starts at a multiple of `alignment`. WebGPU lets none overlap one that is written, so planes whose
    /// bindings would overlap share one.
    pub fn new(
        planes: &[Plane],
        spans: &'a [Span<B>],
        alignment: u64,
        limits: Limits,
    ) -> Result<Self> {
        let range = |span: &Span<B>| {
            let [start, end] =
                [span.reach.start, span.reach.end].map(|it| (span.origin + it) as u64);
            start / alignment * alignment..end.next_multiple_of(wgpu::COPY_BUFFER_ALIGNMENT)
        };
        let overlap = |a: &Range<u64>, b: &Range<u64>| a.start < b.end && b.start < a.end;
        let mut ranges: Vec<(&B, Range<u64>)> = Vec::new();
        for span in spans {
            let mut joined = range(span);
            while let Some(other) =
                ranges.iter().position(|it| *it.0 == span.buffer && overlap(&it.1, &joined))
            {
                let (_, other) = ranges.remove(other);
                joined = joined.start.min(other.start)..joined.end.max(other.end);
            }
            limits.check_binding((joined.end - joined.start) as usize)?;
            ranges.push((&span.buffer, joined));
        }

        let (mut starts, mut places) = ([0; MOST_PLANES], Vec::new());
        for ((plane, span), start) in planes.iter().zip(spans).zip(&mut starts) {
            let holds =
                |it: &(&B, Range<u64>)| *it.0 == span.buffer && overlap(&it.1, &range(span));
            let binding = ranges.iter().position(holds).expect("each span was given a range");
            let bytes = span.origin - ranges[binding].1.start as i64;
            *start = (bytes / plane.precision.bytes() as i64) as u32;
            places.push((
                binding,
                plane.is_paired && plane.has_even_steps && start.is_multiple_of(2),
            ));
        }
        let view = |binding: usize| {
            let own = || planes.iter().zip(&places).filter(move |(_, place)| place.0 == binding);
            let mut halves =
                own().filter(|(plane, _)| plane.precision == Precision::Half).peekable();
            match halves.peek() {
                None if own().all(|(_, &(_, is_aligned))| is_aligned) => View::Pairs,
                None => View::Reals,
                Some(_) => {
                    match halves.any(|(plane, &(_, is_aligned))| plane.is_written && !is_aligned) {
                        true => View::SharedWords,
                        false => View::Words,
                    }
                }
            }
        };
        let views = (0..ranges.len()).map(view).collect();
        Ok(Self { ranges, variant: Variant { views, planes: places }, starts })
    }
}
