//! How an exchange is cut into rounds. The search prices them, and the program carries them out.

pub(crate) const CPU_CHUNK_BYTES: usize = 1 << 20;
/// Smaller messages would spend much of their time on latency.
const MESSAGE_BYTES: usize = 128 << 10;
/// Six rounds' worth of buffers exist, so a block that goes in this many needs under half its size.
pub(crate) const ROUNDS_TO_SPARE_MEMORY: usize = 16;
const MOST_ROUNDS: usize = 1024;

#[derive(Clone, Copy)]
pub(crate) enum Rounds {
    /// In each, a rank transforms one chunk of its block, and sends a part of that to every peer.
    ByChunks(usize),
    /// A rank transforms its whole block. In each round, some of its peers get all their part as one message.
    ByPeers(usize),
}

impl Rounds {
    /// Those in which a block of `bytes` goes to `peers`. It goes by chunks unless that would make the messages small.
    pub fn new(bytes: usize, peers: usize, chunk_bytes: usize) -> Self {
        match (bytes / MESSAGE_BYTES / peers.max(1)).min(MOST_ROUNDS) {
            most @ ROUNDS_TO_SPARE_MEMORY.. => {
                Self::ByChunks((bytes / chunk_bytes).clamp(ROUNDS_TO_SPARE_MEMORY, most))
            }
            _ => Self::ByPeers((peers / 2).clamp(1, ROUNDS_TO_SPARE_MEMORY)),
        }
    }

    pub fn count(self) -> usize {
        let (Self::ByChunks(count) | Self::ByPeers(count)) = self;
        count
    }

    pub fn messages_for_each_peer(self) -> usize {
        if let Self::ByChunks(count) = self { count } else { 1 }
    }

    /// Whether `sender` sends to `receiver` in `round`.
    pub fn meet(self, sender: usize, receiver: usize, round: usize) -> bool {
        let Self::ByPeers(count) = self else { return true };
        // A rank's peers are evenly spaced, by any step. Multiples of the golden ratio spread those evenly over the rounds.
        let phase = (receiver as u32).wrapping_sub(sender as u32).wrapping_mul(0x9e37_79b9);
        (u64::from(phase) * count as u64) >> 32 == round as u64
    }
}
