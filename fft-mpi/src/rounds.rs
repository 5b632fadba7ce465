//! How many rounds an exchange takes. The search prices them, and the program carries them out.

pub(crate) const CPU_CHUNK_BYTES: usize = 1 << 20;
/// Smaller messages would spend most of their time on latency.
const MESSAGE_BYTES: usize = 64 << 10;
/// Six chunks' worth of buffers exist, so a block that is cut into this many needs under half its size.
pub(crate) const ROUNDS_TO_SPARE_MEMORY: usize = 16;
const LEAST_CHUNK_BYTES: usize = 64 << 10;
const MOST_ROUNDS: usize = 1024;

/// The rounds in which a block of `bytes` goes to `peers`.
pub(crate) fn rounds(bytes: usize, peers: usize, chunk_bytes: usize) -> usize {
    let for_memory = ROUNDS_TO_SPARE_MEMORY.min(bytes / LEAST_CHUNK_BYTES);
    let for_speed = bytes / chunk_bytes.max(peers * MESSAGE_BYTES);
    for_memory.max(for_speed).clamp(1, MOST_ROUNDS)
}
