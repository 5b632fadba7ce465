//! The one shape in which every kernel is called.

/// An inner loop, written once for every register type `V`.
pub trait Kernel<V> {
    /// What the plan has prepared. Its documentation says what `source`, `target` and `count` are.
    type Setup;

    /// Implementations are `#[inline(always)]`, as is all that they call: only code that is inlined into
    /// [`Register::enter`](crate::Register::enter) is compiled for the instruction set. That rules out
    /// closures.
    ///
    /// # Safety
    /// The processor has `V`'s instructions, and the data and tables are as the setup describes.
    unsafe fn run(setup: &Self::Setup, source: *const u8, target: *mut u8, count: usize);
}

/// A [`Kernel`], compiled for one register type.
pub type Routine<Setup> = unsafe fn(&Setup, *const u8, *mut u8, usize);

/// A table that the plan owns. Whoever calls a kernel vouches that it is still alive.
#[derive(Clone, Copy)]
pub struct Borrowed<E> {
    start: *const E,
    len: usize,
}

// SAFETY: it stands for a shared slice.
unsafe impl<E: Sync> Send for Borrowed<E> {}
// SAFETY: as above.
unsafe impl<E: Sync> Sync for Borrowed<E> {}

impl<E> Borrowed<E> {
    /// No table, for a kernel that needs none.
    pub const EMPTY: Self = Self { start: std::ptr::dangling(), len: 0 };

    /// Borrows `len` entries from `start`.
    ///
    /// # Safety
    /// They are initialised and do not change while a kernel uses them. After complex numbers, one more
    /// real may be read.
    #[inline(always)]
    pub unsafe fn from_raw_parts(start: *const E, len: usize) -> Self {
        Self { start, len }
    }

    /// The table without its first `count` entries.
    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        Self { start: self.start.wrapping_add(count), len: self.len.saturating_sub(count) }
    }

    /// At most its first `count` entries.
    pub fn take(self, count: usize) -> Self {
        Self { len: self.len.min(count), ..self }
    }

    #[inline(always)]
    pub(crate) fn start(self) -> *const E {
        self.start
    }

    /// # Safety
    /// The table is alive for `'a`.
    #[inline(always)]
    pub(crate) unsafe fn get<'a>(self) -> &'a [E] {
        // SAFETY: it was made from a slice, which the caller vouches for.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}
