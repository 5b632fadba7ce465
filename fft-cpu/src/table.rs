//! Tables: arrays whose size depends on the transform's, so that allocating one may fail.

use std::any::{Any, TypeId};
use std::collections::HashMap;
use std::fmt;
use std::ops::{Deref, DerefMut};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use fft_core::Result;
use fft_core::backend::{HostMemory, Memory};
use fft_core::fork::PerProcess;
use fft_kernels::Borrowed;

/// A smaller table is made again sooner than it is found.
const LEAST_SHARED_BYTES: usize = 4096;

type Registry = HashMap<(TypeId, String), Weak<dyn Any + Send + Sync>>;

/// The tables of live plans, by their element type and their name.
static SHARED: PerProcess<Mutex<Registry>> = PerProcess::new();

/// Fails at once if the system would not grant `bytes`. One that overcommits grants each table alone, so an
/// absurd plan would take long to fail, or have the process killed as its tables fill.
pub fn check_room(bytes: usize) -> Result<()> {
    if bytes > 1 << 28 {
        std::hint::black_box(HostMemory::uninitialised(bytes)?);
    }
    Ok(())
}

/// A cache-line-aligned array with a fixed capacity.
pub struct Table<E> {
    _memory: HostMemory,
    start: *mut E,
    len: usize,
    capacity: usize,
}

// SAFETY: it owns its elements, as a `Vec` does.
unsafe impl<E: Send> Send for Table<E> {}
// SAFETY: as above.
unsafe impl<E: Sync> Sync for Table<E> {}

impl<E: Copy> Table<E> {
    /// Reserving comes apart from filling, so that a plan that is too large fails before any work.
    pub fn with_capacity(capacity: usize) -> Result<Self> {
        // One spare element, because kernels may load a real past the last twiddle.
        let memory = HostMemory::new(capacity.saturating_add(1).saturating_mul(size_of::<E>()))?;
        Ok(Self { start: memory.address().cast(), _memory: memory, len: 0, capacity })
    }

    pub fn collect(items: impl ExactSizeIterator<Item = E>) -> Result<Self> {
        let mut table = Self::with_capacity(items.len())?;
        table.extend(items);
        Ok(table)
    }

    #[inline]
    pub fn extend(&mut self, items: impl IntoIterator<Item = E>) {
        let (start, capacity) = (self.start, self.capacity);
        self.len = items.into_iter().fold(self.len, |len, item| {
            assert!(len < capacity);
            // SAFETY: the slot is within the allocation.
            unsafe { start.add(len).write(item) };
            len + 1
        });
    }

    /// The start of the whole capacity, for a kernel to write.
    pub fn as_mut_bytes(&mut self) -> *mut u8 {
        self.start.cast()
    }

    /// For a kernel's setup. Moving the table does not move its elements.
    pub fn borrowed(&self) -> Borrowed<E> {
        // SAFETY: the first `len` elements have been written.
        unsafe { Borrowed::from_raw_parts(self.start, self.len) }
    }

    pub fn bytes(&self) -> usize {
        self.capacity * size_of::<E>()
    }
}

impl<E: Copy + Send + Sync + 'static> Table<E> {
    /// The table called `name` if a live plan has it, and else a new one that `fill` fills. The name
    /// must say everything that the contents depend on.
    pub fn shared(
        name: fmt::Arguments<'_>,
        capacity: usize,
        fill: &dyn Fn(&mut Self) -> Result<()>,
    ) -> Result<Arc<Self>> {
        let make = || {
            let mut table = Self::with_capacity(capacity)?;
            fill(&mut table).map(|()| Arc::new(table))
        };
        if capacity < LEAST_SHARED_BYTES / size_of::<E>() {
            return make();
        }
        let registry = || SHARED.get().lock().unwrap_or_else(PoisonError::into_inner);
        let key = (TypeId::of::<E>(), name.to_string());
        let known = registry().get(&key).and_then(Weak::upgrade);
        if let Some(Ok(table)) = known.map(Arc::downcast) {
            return Ok(table);
        }
        // Filling may be slow, or need other tables, so it happens without the lock.
        let table = make()?;
        let mut registry = registry();
        if registry.len() == registry.capacity() {
            registry.retain(|_, table| table.strong_count() > 0);
        }
        registry.insert(key, Arc::<Self>::downgrade(&table));
        Ok(table)
    }
}

impl<E> Deref for Table<E> {
    type Target = [E];

    #[inline(always)]
    fn deref(&self) -> &[E] {
        // SAFETY: the first `len` elements have been written, and the memory is aligned.
        unsafe { std::slice::from_raw_parts(self.start, self.len) }
    }
}

impl<E> DerefMut for Table<E> {
    fn deref_mut(&mut self) -> &mut [E] {
        // SAFETY: as for `deref`, and the borrow is exclusive.
        unsafe { std::slice::from_raw_parts_mut(self.start, self.len) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_table_is_shared_by_name_and_only_while_it_is_in_use() {
        let table = |name: &str, value: u8| {
            let fill = |table: &mut Table<u8>| {
                table.extend([value; LEAST_SHARED_BYTES]);
                Ok(())
            };
            Table::shared(format_args!("test {name}"), LEAST_SHARED_BYTES, &fill).unwrap()
        };
        let first = table("a", 1);
        assert_eq!([table("a", 2)[0], table("b", 3)[0]], [1, 3]);
        drop(first);
        assert_eq!(table("a", 4)[0], 4);
    }
}
