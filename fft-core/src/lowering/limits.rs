//! The ranks and the alignment that a vendor can handle.

use super::Format;

/// The bounds of a [`Vendor`](super::Vendor).
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Limits {
    pub(super) transform_rank: usize,
    kernel_rank: usize,
    /// The alignment that the library needs, counted in real numbers: first of a real or an
    /// interleaved array, and then of each plane of a planar one.
    array_alignment: usize,
    plane_alignment: usize,
}

impl Limits {
    /// The most axes that one call transforms, and the most that one kernel walks, which may be
    /// `usize::MAX`. A kernel must walk at least one axis more than a call transforms.
    pub fn new(transform_rank: usize, kernel_rank: usize) -> Self {
        let transform_rank = transform_rank.max(1);
        let kernel_rank = kernel_rank.max(transform_rank.saturating_add(1));
        Self { transform_rank, kernel_rank, array_alignment: 1, plane_alignment: 1 }
    }

    /// Says that every pointer that the library gets, real ones too, must be aligned to the size of
    /// a complex number. Kernels must still take any.
    #[must_use]
    pub fn needing_complex_alignment(self) -> Self {
        Self { array_alignment: 2, plane_alignment: 2, ..self }
    }

    /// The same, for a library that reads and writes planar data one real number at a time.
    #[must_use]
    pub fn needing_complex_alignment_unless_planar(self) -> Self {
        Self { array_alignment: 2, plane_alignment: 1, ..self }
    }

    /// The most axes that one kernel walks.
    pub fn kernel_rank(self) -> usize {
        self.kernel_rank
    }

    /// The alignment in bytes of the library's pointers to data of this format.
    pub(super) fn alignment(self, format: Format) -> usize {
        let is_planar = format.array_type().is_planar();
        format.precision().bytes()
            * if is_planar { self.plane_alignment } else { self.array_alignment }
    }
}
