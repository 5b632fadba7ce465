//! Streams of our own on which to record the events of a user's stream.
//!
//! An event may outlive the user's stream: a cached plan keeps its last one, and a thread's default stream ends with
//! the thread. HIP reads an event's stream whenever it is asked about the event, even if the stream has been destroyed
//! (5.7 to 6.3, by `hip_event.cpp`). So there a relay waits for the user's stream, and the event is recorded on the relay.

use std::collections::HashMap;
use std::sync::{Arc, Weak};
use std::thread::ThreadId;

use fft_core::Result;
use parking_lot::Mutex;

use crate::{Context, GpuQueue};

/// A user's stream, and the thread if each has its own under that handle. Two that shared a relay would wait for each other.
type Source = (usize, Option<ThreadId>);

/// Each lives as long as an event that was recorded on it, so a stream that is wrapped anew for each call keeps its relay.
#[derive(Default)]
pub(crate) struct Relays(Mutex<HashMap<Source, Weak<GpuQueue>>>);

impl Relays {
    pub fn get(&self, context: &Arc<Context>, source: Source) -> Result<Arc<GpuQueue>> {
        let mut relays = self.0.lock();
        if let Some(relay) = relays.get(&source).and_then(Weak::upgrade) {
            return Ok(relay);
        }
        relays.retain(|_, relay| relay.strong_count() > 0);
        let relay = Arc::new(GpuQueue::new(context)?);
        relays.insert(source, Arc::downgrade(&relay));
        Ok(relay)
    }
}
