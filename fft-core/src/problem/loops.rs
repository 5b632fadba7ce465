//! A length with a stride on each of two sides: the geometry of an axis, in any unit.

/// A loop that steps through a source and a target together.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Loop {
    /// How many steps it takes.
    pub length: usize,
    /// Its stride in the source.
    pub source: isize,
    /// Its stride in the target.
    pub target: isize,
}

impl Loop {
    /// No loop at all.
    pub const ONCE: Self = Self { length: 1, source: 0, target: 0 };

    /// How far it jumps, on the side where that is least.
    #[inline]
    pub fn least_step(&self) -> usize {
        self.source.unsigned_abs().min(self.target.unsigned_abs())
    }

    /// The same, where it is greatest.
    #[inline]
    pub fn greatest_step(&self) -> usize {
        self.source.unsigned_abs().max(self.target.unsigned_abs())
    }

    /// The loop that runs all of this one `count` times, each going on where the last ended.
    pub fn repeated(self, count: usize) -> Self {
        let whole = |stride: isize| stride.wrapping_mul(self.length as isize);
        Self { length: count, source: whole(self.source), target: whole(self.target) }
    }

    /// The loop from the target to the source.
    pub fn backwards(self) -> Self {
        Self { source: self.target, target: self.source, ..self }
    }

    /// Orders loops by falling stride in the target, and joins those that step like one longer loop.
    pub fn merge(mut loops: Vec<Self>) -> Vec<Self> {
        loops.sort_by_key(|step| std::cmp::Reverse(step.target.unsigned_abs()));
        loops.dedup_by(|inner, outer| {
            let whole = |stride: isize| stride.checked_mul(inner.length as isize);
            let joins =
                [inner.source, inner.target].map(whole) == [outer.source, outer.target].map(Some);
            if joins {
                *outer = Self { length: outer.length * inner.length, ..*inner };
            }
            joins
        });
        loops
    }
}
