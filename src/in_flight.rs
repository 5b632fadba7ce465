//! The unfinished work that uses a buffer, a workspace or a plan.
//!
//! Soundness rests on ownership, not on a guard that could be forgotten: whatever a device may
//! still be using owns one of these, and dropping it waits. Forgetting the owner only leaks.
//!
//! Work that is captured into a graph does not run, and CUDA and HIP refuse to order it against anything
//! outside its capture. So the uses within each capture are kept apart, and are never waited for.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use fft_core::backend::Capture;

use crate::{Event, Queue, Result};

/// Nothing tells of a capture's end, so the oldest is forgotten when there are more than this.
const MOST_CAPTURES: usize = 16;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    /// The caller holds the owner exclusively, so no other call is being submitted with it.
    Write,
}

/// Each use by the event at which it ends, oldest first.
type Uses = VecDeque<(Event, Access)>;

#[derive(Default)]
pub(crate) struct InFlight(Mutex<Ledger>);

#[derive(Default)]
struct Ledger {
    submitted: Uses,
    captured: VecDeque<(Capture, Uses)>,
}

impl Ledger {
    fn uses_within(&mut self, capture: Option<Capture>) -> &mut Uses {
        let Some(capture) = capture else { return &mut self.submitted };
        let known = self.captured.iter().position(|(known, _)| *known == capture);
        let index = known.unwrap_or_else(|| {
            self.captured.truncate(MOST_CAPTURES - 1);
            self.captured.push_front((capture, Uses::new()));
            0
        });
        &mut self.captured[index].1
    }
}

impl InFlight {
    fn ledger(&self) -> MutexGuard<'_, Ledger> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Waits on the host for the work that conflicts with a new use. That holds up no queue that other
    /// threads share.
    pub fn wait(&self, access: Access) -> Result<()> {
        let events: Vec<_> = conflicts(&self.ledger().submitted, access).cloned().collect();
        events.iter().try_for_each(Event::wait)
    }

    /// It asks without the lock, since wgpu may answer by running the application's callbacks, which may call anyfft.
    fn forget_ended(&self) {
        let oldest = || self.ledger().submitted.front().map(|(event, _)| event.clone());
        while let Some(ended) = oldest().filter(|event| event.has_passed() == Ok(true)) {
            let uses = &mut self.ledger().submitted;
            if uses.front().is_some_and(|(event, _)| event.is(&ended)) {
                uses.pop_front();
            }
        }
    }

    /// Lets go of the work without waiting, for an owner that has its own way to outlive it.
    #[cfg(all(feature = "cufft", any(unix, windows)))]
    pub fn hand_over(&mut self) {
        self.ledger().submitted.clear();
    }
}

fn conflicts(uses: &Uses, access: Access) -> impl Iterator<Item = &Event> {
    // A write supersedes all that went before it, so there is at most one, at the front.
    let conflicts = move |(_, earlier): &&_| access == Access::Write || *earlier == Access::Write;
    uses.iter().take_while(conflicts).map(|(event, _)| event)
}

impl Drop for InFlight {
    fn drop(&mut self) {
        // It takes no lock, which in a child of `fork` may be held for ever.
        let ledger = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        for (event, _) in ledger.submitted.drain(..) {
            // Failed work has ended too, and its queue reports the failure.
            let _ = event.wait();
        }
    }
}

/// The work of one call on a queue. If it is dropped unfinished, as when the call fails, it waits for
/// whatever part was submitted, since nothing else knows of that.
pub(crate) struct Submission<'a> {
    queue: &'a Queue,
    capture: Option<Capture>,
}

impl<'a> Submission<'a> {
    /// `capture` is the one in progress on `queue`.
    pub fn new(queue: &'a Queue, capture: Option<Capture>) -> Self {
        Self { queue, capture }
    }

    /// Makes the queue wait for the work that conflicts with a new use.
    pub fn order(&self, in_flight: &InFlight, access: Access) -> Result<()> {
        let mut ledger = in_flight.ledger();
        conflicts(ledger.uses_within(self.capture), access)
            .try_for_each(|event| self.queue.wait_for(event))
    }

    /// Finishes by waiting for the work.
    pub fn wait(self) -> Result<()> {
        let queue = self.queue;
        std::mem::forget(self);
        queue.synchronize()
    }

    /// Finishes by noting the work with all that it uses, each of which has been [ordered](Self::order).
    pub fn note<'b>(self, uses: impl IntoIterator<Item = (&'b InFlight, Access)>) -> Result<()> {
        let event = self.queue.record()?;
        for (in_flight, access) in uses {
            if self.capture.is_none() && access == Access::Read {
                in_flight.forget_ended();
            }
            let mut ledger = in_flight.ledger();
            let uses = ledger.uses_within(self.capture);
            if access == Access::Write {
                uses.clear();
            }
            uses.push_back((event.clone(), access));
        }
        std::mem::forget(self);
        Ok(())
    }
}

impl Drop for Submission<'_> {
    fn drop(&mut self) {
        if self.capture.is_none() {
            // The call's own error is the one to report.
            let _ = self.queue.synchronize();
        }
    }
}
