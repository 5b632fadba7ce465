//! Filters: a transform, a product and an inverse transform, as one description.

use super::fields::Descriptor;
use crate::{Element, PlanKind, Response};

/// Filters. `anyfft::Filter` makes the usual ones, and plans any.
impl Descriptor {
    /// A circular filter of arrays of `E`, with these periods. Its [`scale`](Self::scale) multiplies the result,
    /// and it takes no norm.
    ///
    /// [Extents](Self::input_extents) make it linear: `m` samples and `k` taps do not wrap round a period of
    /// `m + k - 1`. Where nothing that is wanted wraps round, the plan chooses its own period, or many short ones.
    ///
    /// ```
    /// use fft_core::{Descriptor, Response};
    ///
    /// let full = Descriptor::filter::<f32>([1049], Response::Convolution(vec![50])).input_range(0..1000);
    /// assert_eq!(full.output_layout().lengths(), [1049]);
    /// ```
    #[inline]
    pub fn filter<E: Element>(lengths: impl AsRef<[usize]>, response: Response) -> Self {
        let kind = if E::IS_COMPLEX { PlanKind::ComplexFilter } else { PlanKind::RealFilter };
        Self::new(kind, E::PRECISION, lengths).with_response(response)
    }

    /// The same description with other lengths.
    #[doc(hidden)]
    pub fn with_lengths(self, lengths: Vec<usize>) -> Self {
        Self { lengths, ..self }
    }

    /// The form in which a filter is given its kernel.
    #[inline]
    pub fn with_response(self, response: Response) -> Self {
        Self { response, ..self }
    }

    /// Gives members of a filter's batch kernels of their own. Each count is that of a batch axis, or 1 if the
    /// members along it share a kernel. By default all share one.
    #[inline]
    pub fn kernel_batch(self, counts: impl AsRef<[usize]>) -> Self {
        Self { kernel_batch: counts.as_ref().to_vec(), ..self }
    }

    /// What [`with_response`](Self::with_response) set.
    pub fn response(&self) -> &Response {
        &self.response
    }

    /// The kernels along each batch axis.
    pub fn kernel_batch_lengths(&self) -> Vec<usize> {
        if self.kernel_batch.is_empty() {
            vec![1; self.batch.len()]
        } else {
            self.kernel_batch.clone()
        }
    }

    /// The shape of one kernel of a filter, or of its given spectrum. The kernels are packed, one after another.
    pub fn kernel_shape(&self) -> Vec<usize> {
        let mut shape = self.response.taps().unwrap_or(&self.lengths).to_vec();
        if let (Response::Spectrum, PlanKind::RealFilter, Some(last)) =
            (&self.response, self.kind, shape.last_mut())
        {
            *last = *last / 2 + 1;
        }
        shape
    }
}
