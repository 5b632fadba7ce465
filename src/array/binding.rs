//! For bindings to other languages, whose arrays may be in a device's memory, and may be both input and output.

use ndarray::{ArrayRef, Dimension};

use super::Scalar;
pub use super::kept::{Keeping, KeptPlan};
pub use super::resources::Resources;
pub use super::short_time::Frames;
use super::storage::check_output_shape;
pub use super::temporary::Packed;
use crate::{Error, Filter, Placement, Result};

impl Resources<'_> {
    /// Runs a packed filter on arrays that are apart. One that is not row-major goes through a copy.
    ///
    /// The filter's batch is one axis, into which the arrays' leading axes are joined.
    pub fn filter<A: Scalar, D: Dimension>(
        self,
        filter: &Filter,
        input: &ArrayRef<A, D>,
        output: &mut ArrayRef<A, D>,
    ) -> Result<()> {
        let descriptor = filter.descriptor();
        let sides = [descriptor.input_layout(), descriptor.output_layout()];
        let batch = &input.shape()[..input.ndim().saturating_sub(descriptor.lengths().len())];
        check_output_shape(output.shape(), &[batch, sides[1].lengths()].concat())?;
        let suits = descriptor.precision() == A::PRECISION
            && sides[0].array_type().is_interleaved() == A::IS_COMPLEX
            && descriptor.placement() == Placement::OutOfPlace
            && [input.len(), output.len()] == [filter.input_len(), filter.output_len()];
        if !suits {
            let rule = format!("its type and size must be those of {filter}");
            return Err(Error::invalid("input", format_args!("{:?}", input.shape()), rule));
        }
        if !input.is_standard_layout() {
            let mut copy = self.zeros::<A, D>(input.raw_dim())?;
            return self.copy(input, &mut copy).and_then(|()| self.filter(filter, &copy, output));
        }
        if !output.is_standard_layout() {
            let mut copy = self.zeros::<A, D>(output.raw_dim())?;
            return self.filter(filter, input, &mut copy).and_then(|()| self.copy(&copy, output));
        }
        if output.is_empty() {
            return Ok(());
        }
        self.with_views(input, output, |_, views| self.execute(filter.call(), views))
    }
}
