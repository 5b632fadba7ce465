//! Advice to the planner.

use std::time::Duration;

use crate::OptimizeStrategy;

/// What the user said about speed. A hint never changes what a plan computes, and a backend may
/// ignore it. They are set on the [`Descriptor`](crate::Descriptor).
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Hints {
    pub(crate) threads: usize,
    pub(crate) expected_calls: Option<u64>,
    pub(crate) measuring_milliseconds: Option<u64>,
    pub(crate) optimize: OptimizeStrategy,
}

impl Default for Hints {
    fn default() -> Self {
        Self {
            threads: 1,
            expected_calls: None,
            measuring_milliseconds: None,
            optimize: OptimizeStrategy::default(),
        }
    }
}

impl Hints {
    /// From this many expected calls, planning measures.
    pub const MANY_CALLS: u64 = 1000;

    /// The most CPU threads that one call may use; 0 means one for each core.
    pub fn threads(&self) -> usize {
        self.threads
    }

    /// How often the plan is expected to run, if the user said.
    pub fn expected_calls(&self) -> Option<u64> {
        self.expected_calls
    }

    /// How long measuring may take, if the user said.
    pub fn measuring_limit(&self) -> Option<Duration> {
        self.measuring_milliseconds.map(Duration::from_millis)
    }

    /// Whether to favour little workspace or few passes.
    pub fn optimize(&self) -> OptimizeStrategy {
        self.optimize
    }
}
