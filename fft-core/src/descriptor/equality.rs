//! Two descriptors are equal when their tokens are, however their layouts were given.

use std::hash::{Hash, Hasher};

use super::Descriptor;

impl Descriptor {
    /// Everything but the strides, distances and offsets, which may be said or left to default.
    fn identity(&self) -> impl Eq + Hash {
        let shape = (self.kind, self.precision, self.placement, &self.lengths, &self.batch);
        let promises = (self.disposable_input, self.hermitian_input);
        let types = (self.input.array_type, self.output.array_type);
        let extents = (&self.input.extents, &self.output.extents);
        let job = (extents, &self.window, &self.response, &self.kernel_batch);
        (shape, job, &self.r2r_kinds, types, self.norm, self.scale.to_bits(), promises, self.hints)
    }
}

impl PartialEq for Descriptor {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
            && (self.input == other.input || self.input_layout() == other.input_layout())
            && (self.output == other.output || self.output_layout() == other.output_layout())
    }
}

impl Eq for Descriptor {}

impl Hash for Descriptor {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}
