//! wgpu has no addresses, and the backend traits speak of nothing else. So each buffer gets a made-up range of them.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use fft_core::{Error, Result};
use parking_lot::RwLock;

/// The next that is free. No processor maps addresses this high, so none is taken for the host's, and none is used twice.
static NEXT: AtomicUsize = AtomicUsize::new(1 << (usize::BITS - 2));

const SPACING: usize = 4096;

/// Each buffer, by its first address.
#[derive(Default)]
pub struct Addresses(RwLock<BTreeMap<usize, wgpu::Buffer>>);

/// The bytes of a buffer that one plane of a kernel may touch.
pub struct Span<B = wgpu::Buffer> {
    pub buffer: B,
    /// From the start of the buffer.
    pub origin: i64,
    /// From the origin.
    pub reach: Range<i64>,
}

impl<B> Span<B> {
    /// One for planning, `offset` bytes from an aligned place that has room before it.
    pub fn supposed(buffer: B, offset: isize, reach: Range<i64>) -> Self {
        const ROOM: i64 = 1 << 40;
        Self { buffer, origin: 2 * ROOM + offset as i64 % ROOM, reach }
    }
}

impl Addresses {
    pub fn insert(&self, buffer: wgpu::Buffer) -> usize {
        let start = NEXT.fetch_add((buffer.size() as usize + 1).next_multiple_of(SPACING), Relaxed);
        self.0.write().insert(start, buffer);
        start
    }

    pub fn remove(&self, start: usize) {
        let buffer = self.0.write().remove(&start);
        drop(buffer);
    }

    /// The buffer that has `bytes` at `address`, and where in it they start.
    pub fn find(&self, address: usize, bytes: usize) -> Result<(wgpu::Buffer, u64)> {
        let buffers = self.0.read();
        let before = buffers.range(..=address).next_back();
        match before.map(|(start, buffer)| (buffer, (address - start) as u64)) {
            Some((buffer, offset)) if offset.saturating_add(bytes as u64) <= buffer.size() => {
                Ok((buffer.clone(), offset))
            }
            _ => Err(Error::invalid(
                "data",
                format_args!("{bytes} bytes at {address:#x}"),
                "must lie within one buffer of this wgpu device",
            )),
        }
    }

    pub fn span(&self, origin: *mut u8, reach: Range<i64>) -> Result<Span> {
        let first = origin.addr().wrapping_add_signed(reach.start as isize);
        let (buffer, offset) = self.find(first, (reach.end - reach.start) as usize)?;
        Ok(Span { buffer, origin: offset as i64 - reach.start, reach })
    }
}
