//! What a plan runs on: host arrays, device buffers, and pairs of them.

use std::ops::Range;

use crate::allocation::Allocation;
use crate::{Buffer, BufferView, BufferViewMut, Element, Precision, Queue, Result};

/// Numbers that a plan can read.
///
/// | Layout | Pass |
/// |---|---|
/// | Interleaved | A slice, array, `Vec`, `Box`, [`Buffer`] or view of one, of `Complex<T>` |
/// | Real | The same, of `T` |
/// | Planar | A pair `(re, im)` of those, of `T`: owned, or as in `&(&re, &im)` |
///
/// The element type and the length are checked against the plan on every call.
///
/// With the feature `ndarray`, a contiguous array or view serves as interleaved or real data too. If it has several
/// axes, it must have the plan's strides.
pub trait Data: sealed::Describe {}

/// Numbers that a plan can write: any [`Data`] that is not behind a shared reference.
pub trait DataMut: Data + sealed::DescribeMut {}

/// One array of real or interleaved complex numbers: any [`Data`] but a pair of planes or an ndarray. Its `Element` is the type of those.
pub trait Operand: sealed::Array {}

/// One that can be written.
pub trait OperandMut: Operand + sealed::ArrayMut {}

impl<A: sealed::Array + ?Sized> Operand for A {}
impl<A: sealed::ArrayMut + ?Sized> OperandMut for A {}
impl<D: sealed::Describe + ?Sized> Data for D {}
impl<D: sealed::DescribeMut + ?Sized> DataMut for D {}

/// One argument of a call, without its type.
#[derive(Clone, Copy)]
pub struct Argument<'a> {
    pub(crate) precision: Precision,
    pub(crate) is_complex: bool,
    pub(crate) first: Plane<'a>,
    pub(crate) second: Option<Plane<'a>>,
}

#[derive(Clone, Copy)]
pub struct Plane<'a> {
    pub(crate) address: *mut u8,
    pub(crate) bytes: usize,
    /// `None` for borrowed host memory.
    pub(crate) allocation: Option<&'a Allocation>,
}

impl<'a> Argument<'a> {
    #[inline(always)]
    pub(crate) fn new<E: Element>(first: Plane<'a>, second: Option<Plane<'a>>) -> Self {
        Self { precision: E::PRECISION, is_complex: E::IS_COMPLEX, first, second }
    }

    pub(crate) fn of<A: Operand + ?Sized>(array: &'a A) -> Self {
        Self::new::<A::Element>(array.plane(), None)
    }

    #[inline(always)]
    pub(crate) fn planes(&self) -> [Option<Plane<'a>>; 2] {
        [Some(self.first), self.second]
    }
}

impl<'a> Plane<'a> {
    #[inline(always)]
    pub(crate) fn host(address: *mut u8, bytes: usize) -> Self {
        Self { address, bytes, allocation: None }
    }

    #[inline(always)]
    pub(crate) fn of(allocation: &'a Allocation) -> Self {
        Self { address: allocation.address, bytes: allocation.bytes, allocation: Some(allocation) }
    }

    #[inline(always)]
    fn device<E: Element>(view: BufferView<'a, E>) -> Self {
        Self {
            address: view.address().cast(),
            bytes: view.len() * size_of::<E>(),
            allocation: Some(view.allocation),
        }
    }

    /// Some of its elements, which are of `E`.
    pub(crate) fn slice<E>(self, elements: Range<usize>) -> Self {
        assert!(elements.end <= self.bytes / size_of::<E>());
        Self {
            address: self.address.wrapping_add(elements.start * size_of::<E>()),
            bytes: elements.len() * size_of::<E>(),
            ..self
        }
    }

    /// Refuses it, as `name`, if it is on another device than `queue`.
    #[inline]
    pub(crate) fn check_device(&self, name: &'static str, queue: &Queue) -> Result<()> {
        self.allocation.map_or(Ok(()), |allocation| {
            queue.context().check_owns(name, allocation.queue.context())
        })
    }
}

/// Calls trust the addresses that these traits give, so no other crate may implement them.
pub(crate) mod sealed {
    use super::{Argument, Buffer, BufferView, BufferViewMut, Element, Plane};

    pub trait Array {
        type Element: Element;
        fn plane(&self) -> Plane<'_>;

        #[inline(always)]
        fn given_shape(&self) -> Option<&[usize]> {
            None
        }
    }

    pub trait ArrayMut: Array {
        fn plane_mut(&mut self) -> Plane<'_>;

        #[inline(always)]
        fn shaped_plane_mut(&mut self) -> (Plane<'_>, Option<&[usize]>) {
            (self.plane_mut(), None)
        }
    }

    pub trait Describe {
        fn argument(&self) -> Argument<'_>;

        /// Refuses an array whose own axes are not the `planned` ones. Most have none.
        #[inline(always)]
        fn check_strides(&self, _name: &'static str, _planned: &[isize]) -> crate::Result<()> {
            Ok(())
        }
    }

    pub trait DescribeMut: Describe {
        fn argument_mut(&mut self) -> Argument<'_>;

        /// Comes before [`check_strides`](Describe::check_strides).
        #[inline(always)]
        fn make_unique(&mut self) {}
    }

    macro_rules! host_arrays {
        ($([$($generics:tt)*] $array:ty;)+) => {$(
            impl<E: Element, $($generics)*> Array for $array {
                type Element = E;

                #[inline(always)]
                fn plane(&self) -> Plane<'_> {
                    Plane::host(self.as_ptr().cast_mut().cast(), size_of_val(&self[..]))
                }
            }

            impl<E: Element, $($generics)*> ArrayMut for $array {
                #[inline(always)]
                fn plane_mut(&mut self) -> Plane<'_> {
                    let bytes = size_of_val(&self[..]);
                    Plane::host(self.as_mut_ptr().cast(), bytes)
                }
            }
        )+};
    }

    host_arrays! {
        [] [E];
        [] Vec<E>;
        [] Box<[E]>;
        [const N: usize] [E; N];
    }

    impl<E: Element> Array for Buffer<E> {
        type Element = E;

        #[inline(always)]
        fn plane(&self) -> Plane<'_> {
            Plane::device(self.whole())
        }
    }

    impl<E: Element> ArrayMut for Buffer<E> {
        #[inline(always)]
        fn plane_mut(&mut self) -> Plane<'_> {
            Plane::device(self.whole())
        }
    }

    impl<E: Element> Array for BufferView<'_, E> {
        type Element = E;

        #[inline(always)]
        fn plane(&self) -> Plane<'_> {
            Plane::device(*self)
        }
    }

    impl<E: Element> Array for BufferViewMut<'_, E> {
        type Element = E;

        #[inline(always)]
        fn plane(&self) -> Plane<'_> {
            Plane::device(self.view)
        }
    }

    impl<E: Element> ArrayMut for BufferViewMut<'_, E> {
        #[inline(always)]
        fn plane_mut(&mut self) -> Plane<'_> {
            Plane::device(self.view)
        }
    }

    impl<A: Array + ?Sized> Array for &A {
        type Element = A::Element;

        #[inline(always)]
        fn plane(&self) -> Plane<'_> {
            A::plane(self)
        }

        #[inline(always)]
        fn given_shape(&self) -> Option<&[usize]> {
            A::given_shape(self)
        }
    }

    impl<A: Array + ?Sized> Array for &mut A {
        type Element = A::Element;

        #[inline(always)]
        fn plane(&self) -> Plane<'_> {
            A::plane(self)
        }

        #[inline(always)]
        fn given_shape(&self) -> Option<&[usize]> {
            A::given_shape(self)
        }
    }

    impl<A: ArrayMut + ?Sized> ArrayMut for &mut A {
        #[inline(always)]
        fn plane_mut(&mut self) -> Plane<'_> {
            A::plane_mut(self)
        }

        #[inline(always)]
        fn shaped_plane_mut(&mut self) -> (Plane<'_>, Option<&[usize]>) {
            A::shaped_plane_mut(self)
        }
    }

    impl<A: Array + ?Sized> Describe for A {
        #[inline(always)]
        fn argument(&self) -> Argument<'_> {
            Argument::new::<A::Element>(self.plane(), None)
        }
    }

    impl<A: ArrayMut + ?Sized> DescribeMut for A {
        #[inline(always)]
        fn argument_mut(&mut self) -> Argument<'_> {
            Argument::new::<A::Element>(self.plane_mut(), None)
        }
    }

    impl<A: Array, B: Array<Element = A::Element>> Describe for (A, B) {
        #[inline(always)]
        fn argument(&self) -> Argument<'_> {
            Argument::new::<A::Element>(self.0.plane(), Some(self.1.plane()))
        }
    }

    impl<A: ArrayMut, B: ArrayMut<Element = A::Element>> DescribeMut for (A, B) {
        #[inline(always)]
        fn argument_mut(&mut self) -> Argument<'_> {
            Argument::new::<A::Element>(self.0.plane_mut(), Some(self.1.plane_mut()))
        }
    }
}
