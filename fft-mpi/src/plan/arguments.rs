//! A rank's slices and buffers, checked against what its part takes.

use std::any::type_name;

use anyfft::{Buffer, Element, Error, Result};

use crate::decomposition::Side;
use crate::part::{Array, Part};

/// One side of a call, and whether it may be used.
pub(super) struct Argument {
    pub array: Array,
    pub verdict: Result<()>,
}

/// What one side must be.
#[derive(Clone, Copy)]
pub(super) struct Parameter<'a> {
    pub part: &'a Part,
    pub side: Side,
    pub bytes: usize,
}

impl<'a> Parameter<'a> {
    pub fn of(part: &'a Part, side: Side) -> Self {
        Self { part, side, bytes: part.array_bytes()[side as usize] }
    }

    /// The elements that it must hold.
    pub fn len(self) -> usize {
        self.bytes.div_ceil(self.part.decomposition.whole.element_bytes(self.side))
    }

    pub fn takes<E: Element>(self) -> bool {
        let whole = &self.part.decomposition.whole;
        (E::PRECISION, E::IS_COMPLEX) == (whole.descriptor.precision(), whole.is_complex(self.side))
    }

    pub fn slice<E: Element>(self, elements: *const [E]) -> Argument {
        let array = Array { address: elements.cast_mut().cast(), is_resident: false };
        Argument { array, verdict: self.check::<E>(elements.len()) }
    }

    /// It waits for the earlier work on `buffer`.
    pub fn buffer<E: Element>(self, buffer: &Buffer<E>) -> Argument {
        let own = &self.part.device;
        let verdict = match own.owns(buffer) {
            true => self.check::<E>(buffer.len()).and_then(|()| buffer.wait()),
            false => {
                Err(Error::invalid("buffers", "another device's", format!("must come from {own}")))
            }
        };
        Argument { array: Array { address: buffer.address().cast(), is_resident: true }, verdict }
    }

    fn check<E: Element>(self, len: usize) -> Result<()> {
        let whole = &self.part.decomposition.whole;
        let [name, length_name] =
            [["input", "input length"], ["output", "output length"]][self.side as usize];
        if !self.takes::<E>() {
            let numbers = if whole.is_complex(self.side) { "complex" } else { "real" };
            let rule = format!(
                "the plan takes {numbers} numbers in {} precision",
                whole.descriptor.precision()
            );
            return Err(Error::invalid(name, type_name::<E>(), rule));
        }
        if len < self.len() {
            return Err(Error::invalid(
                length_name,
                len,
                format!("the block needs {} elements", self.len()),
            ));
        }
        Ok(())
    }
}
