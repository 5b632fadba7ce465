//! Points in a device's one stream of work. A download into pinned memory ends on the host, so passing one finishes it.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;

use fft_core::backend::Event;
use fft_core::lowering::Action;
use fft_core::{Error, Result};
use parking_lot::Mutex;

use super::context::Context;
use super::download::Download;

/// What all the queues of a device share.
pub struct Timeline {
    pub context: Arc<Context>,
    backlog: Mutex<Backlog>,
}

#[derive(Default)]
struct Backlog {
    /// The oldest first.
    unfinished: VecDeque<Download>,
    finished: usize,
}

impl Timeline {
    pub fn new(context: Context) -> Arc<Self> {
        Arc::new(Self { context: Arc::new(context), backlog: Mutex::default() })
    }

    /// # Safety
    /// Its host memory is valid, and unused, until a later event has passed.
    pub(super) unsafe fn defer(&self, download: Download) {
        self.backlog.lock().unfinished.push_back(download);
    }

    pub(super) fn will_write(&self, host: &Range<usize>) -> bool {
        self.backlog.lock().unfinished.iter().any(|download| download.writes_within(host))
    }

    pub(super) fn now(self: &Arc<Self>) -> WgpuEvent {
        // The downloads are counted first, so that the submission is no earlier than any of theirs.
        let downloads = {
            let backlog = self.backlog.lock();
            backlog.finished + backlog.unfinished.len()
        };
        let submission = self.context.last_submission();
        WgpuEvent(Some(Point { timeline: self.clone(), submission, downloads }))
    }
}

/// One of a recording has no point, and never passes.
pub struct WgpuEvent(pub(super) Option<Point>);

pub(super) struct Point {
    timeline: Arc<Timeline>,
    submission: Option<u64>,
    /// How many were started before it.
    downloads: usize,
}

impl Point {
    /// A poll runs the application's callbacks, which may call anyfft, so it is never made with the lock held.
    fn passes_within(&self, timeout: Option<Duration>) -> Result<bool> {
        let mut outcome = self.timeline.context.poll(self.submission, timeout);
        if outcome == Ok(false) {
            return outcome;
        }
        let mut backlog = self.timeline.backlog.lock();
        while backlog.finished < self.downloads {
            // SAFETY: no event after it has passed yet, since each takes this lock before it does.
            outcome = outcome.and_then(|_| unsafe { backlog.unfinished[0].try_finish() });
            if outcome == Ok(false) {
                break;
            }
            // After a failure they are dropped all the same, since their memory may now be freed.
            backlog.unfinished.pop_front();
            backlog.finished += 1;
        }
        outcome
    }
}

// SAFETY: it passes only once wgpu has seen the submission end, and the downloads before it are finished.
unsafe impl Event for WgpuEvent {
    fn has_passed(&self) -> Result<bool> {
        self.0.as_ref().map_or(Ok(false), |point| point.passes_within(Some(Duration::ZERO)))
    }

    fn wait(&self) -> Result<()> {
        let rule = "cannot be waited for: its work runs when you submit the command encoder";
        let point = self.0.as_ref().ok_or_else(|| Error::invalid("queue", "a recording", rule))?;
        point.timeline.context.activity.note(Action::HostWait);
        while !point.passes_within(None)? {}
        Ok(())
    }
}
