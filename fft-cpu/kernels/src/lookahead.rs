//! Software prefetch, paced by the arithmetic.
//!
//! Only a block's first and last passes touch memory, and hardware prefetchers do not follow their
//! strides. So every pass fetches a share of what is needed next, and waiting overlaps computing.

/// The bytes of a cache line.
pub const CACHE_LINE: usize = 64;

/// Rows of memory, in the order in which to fetch them. The addresses need not be valid.
#[derive(Clone, Copy)]
pub struct Rows {
    /// The start of the next row.
    pub next: *const u8,
    /// From one row to the next, in bytes.
    pub stride: isize,
}

impl Rows {
    /// The bytes of a contiguous line that are fetched at a time.
    pub const PIECE: usize = 256;

    /// The pieces of the line at `start`.
    #[inline(always)]
    pub fn along(start: *const u8) -> Self {
        Self { next: start, stride: Self::PIECE as isize }
    }
}

/// The rows that the next block reads and writes, and how far this block's passes have come.
pub struct Lookahead {
    reads: Rows,
    writes: Option<Rows>,
    row_bytes: usize,
    work_per_row: usize,
    work_done: usize,
}

/// A [`Lookahead`] that is lent to the kernels of one thread, or none.
#[derive(Clone, Copy)]
pub struct SharedLookahead(*mut Lookahead);

// SAFETY: only a kernel follows the pointer, and its caller vouches that no other thread has it.
unsafe impl Send for SharedLookahead {}
// SAFETY: as above.
unsafe impl Sync for SharedLookahead {}

impl SharedLookahead {
    /// No prefetch.
    pub const NONE: Self = Self(std::ptr::null_mut());
}

impl Lookahead {
    /// Fetches a row each time that `passes` passes have handled as many bytes.
    #[inline(always)]
    pub fn new(reads: Rows, writes: Option<Rows>, row_bytes: usize, passes: usize) -> Self {
        Self { reads, writes, row_bytes, work_per_row: row_bytes * passes, work_done: 0 }
    }

    /// Lends it to kernels. It must stay in place, and otherwise unused, while they run.
    #[inline(always)]
    pub fn share(&mut self) -> SharedLookahead {
        SharedLookahead(self)
    }

    /// Reports that a pass is about to handle `bytes`.
    ///
    /// # Safety
    /// As [`share`](Self::share) says.
    #[inline(always)]
    pub(crate) unsafe fn advance(shared: SharedLookahead, bytes: usize) {
        // SAFETY: the caller vouches that it is alive and not otherwise in use.
        let Some(this) = (unsafe { shared.0.as_mut() }) else { return };
        this.work_done += bytes;
        while this.work_done >= this.work_per_row {
            this.work_done -= this.work_per_row;
            fetch_row(&mut this.reads, this.row_bytes);
            if let Some(writes) = &mut this.writes {
                fetch_row(writes, this.row_bytes);
            }
        }
    }
}

#[inline(always)]
fn fetch_row(rows: &mut Rows, bytes: usize) {
    let mut line = rows.next.map_addr(|address| address & !(CACHE_LINE - 1));
    let end = rows.next.wrapping_add(bytes);
    while line < end {
        prefetch(line);
        line = line.wrapping_add(CACHE_LINE);
    }
    rows.next = rows.next.wrapping_offset(rows.stride);
}

/// Asks for a cache line ahead of its use. Any address will do.
#[inline(always)]
fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults, and SSE is part of x86-64.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(address.cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
