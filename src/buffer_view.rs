//! Parts of a buffer, which go wherever a whole one does.

use std::any::type_name;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Bound, Range, RangeBounds};

use bytemuck::{Pod, cast_slice, cast_slice_mut};

use crate::allocation::Allocation;
use crate::{Buffer, Error, Result};

/// A range of a [`Buffer`]'s elements, from [`Buffer::view`]. Work on it is ordered like work on the whole buffer.
///
/// It stays on its thread, because the views of one buffer share the record of its work in flight. Other threads can
/// borrow the buffer, and take views of their own.
///
/// ```compile_fail,E0277
/// let mut buffer = anyfft::Device::best()?.zeros::<f32>(2)?;
/// let [first, _written_here] = buffer.views_mut([0..1, 1..2])?;
/// let read_there = first.as_view();
/// std::thread::scope(|scope| drop(scope.spawn(move || read_there.len())));
/// # Ok::<(), anyfft::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct BufferView<'a, E> {
    pub(crate) allocation: &'a Allocation,
    start: usize,
    len: usize,
    element: PhantomData<*const E>,
}

/// A range that may be written, from [`Buffer::view_mut`] or [`Buffer::views_mut`]. It too stays on its thread.
pub struct BufferViewMut<'a, E> {
    pub(crate) view: BufferView<'a, E>,
}

/// Views.
///
/// ```
/// let device = anyfft::Device::best()?;
/// let (queue, mut pairs) = (device.create_queue()?, device.upload(&[1.0_f32, 2.0, 0.0, 0.0])?);
/// let [first, mut second] = pairs.views_mut([0..2, 2..4])?;
/// queue.multiply(&first, &first, &mut second)?;
/// assert_eq!(pairs.view(2..)?.to_vec()?, [1.0, 4.0]);
/// # Ok::<(), anyfft::Error>(())
/// ```
impl<E: Pod> Buffer<E> {
    pub(crate) fn whole(&self) -> BufferView<'_, E> {
        BufferView { allocation: &self.allocation, start: 0, len: self.len(), element: PhantomData }
    }

    /// Some of its elements.
    pub fn view(&self, range: impl RangeBounds<usize>) -> Result<BufferView<'_, E>> {
        self.whole().view(range)
    }

    /// Some of its elements, for writing.
    pub fn view_mut(&mut self, range: impl RangeBounds<usize>) -> Result<BufferViewMut<'_, E>> {
        self.view(range).map(BufferViewMut::new)
    }

    /// Several such views at once, which must not overlap.
    pub fn views_mut<const N: usize>(
        &mut self,
        ranges: [Range<usize>; N],
    ) -> Result<[BufferViewMut<'_, E>; N]> {
        let mut views = [self.whole(); N];
        for (index, range) in ranges.iter().enumerate() {
            views[index] = self.view(range.clone())?;
            if let Some(other) =
                ranges[..index].iter().find(|it| it.start.max(range.start) < it.end.min(range.end))
            {
                return Err(Error::invalid(
                    "views",
                    format_args!("{other:?} and {range:?}"),
                    "must not overlap",
                ));
            }
        }
        Ok(views.map(BufferViewMut::new))
    }
}

impl<'a, E: Pod> BufferView<'a, E> {
    /// The number of elements.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Its address on the device: see [`Buffer::address`].
    pub fn address(&self) -> *mut E {
        self.allocation.address.cast::<E>().wrapping_add(self.start)
    }

    /// Some of its elements.
    pub fn view(&self, range: impl RangeBounds<usize>) -> Result<BufferView<'a, E>> {
        let start = match range.start_bound() {
            Bound::Included(&start) => start,
            Bound::Excluded(start) => start.saturating_add(1),
            Bound::Unbounded => 0,
        };
        let end = match range.end_bound() {
            Bound::Included(last) => last.saturating_add(1),
            Bound::Excluded(&end) => end,
            Bound::Unbounded => self.len,
        };
        if start > end || end > self.len {
            let rule = format!("must lie within the {} elements", self.len);
            return Err(Error::invalid("view", format_args!("{start}..{end}"), rule));
        }
        Ok(Self { start: self.start + start, len: end - start, ..*self })
    }

    /// Copies its elements into `data`, which must be as long.
    pub fn read(&self, data: &mut [E]) -> Result<()> {
        self.check_length(data)?;
        self.allocation.read(self.start * size_of::<E>(), cast_slice_mut(data))
    }

    /// Copies its elements to the host.
    pub fn to_vec(&self) -> Result<Vec<E>> {
        let mut data = bytemuck::try_zeroed_vec(self.len)
            .map_err(|()| Error::out_of_memory(self.len * size_of::<E>()))?;
        self.read(&mut data).map(|()| data)
    }

    fn check_length(&self, data: &[E]) -> Result<()> {
        if data.len() == self.len {
            return Ok(());
        }
        Err(Error::invalid(
            "slice length",
            data.len(),
            format!("must equal the buffer's, {}", self.len),
        ))
    }
}

impl<'a, E: Pod> BufferViewMut<'a, E> {
    /// The caller has those elements exclusively.
    fn new(view: BufferView<'a, E>) -> Self {
        Self { view }
    }

    /// The same elements, for reading.
    pub fn as_view(&self) -> BufferView<'_, E> {
        self.view
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.view.len
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.view.is_empty()
    }

    /// Replaces its elements with `data`, which must be as long.
    pub fn write(&mut self, data: &[E]) -> Result<()> {
        self.view.check_length(data)?;
        // SAFETY: this borrows the elements exclusively.
        unsafe { self.view.allocation.write_at(self.view.start * size_of::<E>(), cast_slice(data)) }
    }
}

impl<E: Pod> fmt::Debug for BufferView<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (range, device) =
            (self.start..self.start + self.len, &self.allocation.queue.context().info);
        write!(f, "BufferView<{}>({range:?} on {device})", type_name::<E>())
    }
}

impl<E: Pod> fmt::Debug for BufferViewMut<'_, E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.view.fmt(f)
    }
}
