//! Arrays whose type and shape are known, as Fortran's are, and their check against what a call needs.

use std::collections::BTreeSet;
use std::ffi::{c_int, c_void};

use anyfft::backend::Number;
use anyfft::{Error, Precision, Result};

use super::codes::Coded;
use crate::boundary::null;

/// `anyfft_array`
#[repr(C)]
pub struct TypedArray {
    data: *mut c_void,
    precision: c_int,
    is_complex: c_int,
    is_contiguous: c_int,
    rank: c_int,
    lengths: [i64; 15],
}

/// What one of a call's arrays must be.
#[derive(Clone)]
pub struct Needed {
    pub precision: Precision,
    pub is_complex: bool,
    pub bytes: usize,
    /// If it is a whole array, its lengths, slowest first, with any padding.
    pub shape: Option<Vec<usize>>,
}

impl Needed {
    /// A packed array of this shape.
    pub fn packed(precision: Precision, is_complex: bool, shape: Vec<usize>) -> Self {
        let bytes = shape.iter().product::<usize>() * Number { precision, is_complex }.bytes();
        Self { precision, is_complex, bytes, shape: Some(shape) }
    }

    pub fn len(&self) -> usize {
        self.bytes
            .div_ceil(Number { precision: self.precision, is_complex: self.is_complex }.bytes())
    }

    /// Gives the address of an array that suits. A 1-D one may be longer than it need be.
    pub unsafe fn address_of(
        &self,
        name: &'static str,
        array: *const TypedArray,
    ) -> Result<*mut c_void> {
        let array = array.as_ref().ok_or_else(|| null(name))?;
        let lengths = usize::try_from(array.rank).ok().and_then(|rank| array.lengths.get(..rank));
        let lengths =
            lengths.ok_or_else(|| Error::invalid("rank", array.rank, "must be from 0 to 15"))?;
        let lengths = Vec::from_iter(lengths.iter().map(|&length| length.max(0) as usize));
        let (len, given) = (
            lengths.iter().copied().fold(1, usize::saturating_mul),
            (Precision::decode(array.precision)?, array.is_complex != 0),
        );
        let type_name = |(precision, is_complex)| {
            format!("{} in {precision} precision", if is_complex { "complex" } else { "real" })
        };
        let squeezed =
            |lengths: &[usize]| Vec::from_iter(lengths.iter().copied().filter(|&it| it != 1));
        let is_misshapen = |needed: &&Vec<usize>| {
            self.bytes > 0 && squeezed(&lengths).len() > 1 && !is_regrouping(&lengths, needed)
        };
        let (value, rule) = if given != (self.precision, self.is_complex) {
            (type_name(given), format!("must be {}", type_name((self.precision, self.is_complex))))
        } else if array.is_contiguous == 0 {
            ("with gaps".into(), "must be contiguous: describe gaps with strides".into())
        } else if len < self.len() {
            (format!("of {len} elements"), format!("must have at least {}", self.len()))
        } else if let Some(needed) = self.shape.as_ref().filter(is_misshapen) {
            let reversed = |lengths: &[usize]| Vec::from_iter(lengths.iter().rev().copied());
            (
                format!("of shape {:?}", reversed(&lengths)),
                format!("must be {:?}, fastest axis first", reversed(&squeezed(needed))),
            )
        } else {
            return Ok(array.data);
        };
        Err(Error::invalid(name, value, rule))
    }
}

/// Whether one of two shapes is the other with some neighbouring axes joined.
fn is_regrouping(one: &[usize], other: &[usize]) -> bool {
    let [one, other] = [one, other].map(|lengths| {
        BTreeSet::from_iter(
            (0..=lengths.len())
                .map(|axis| lengths[axis..].iter().copied().fold(1, usize::saturating_mul)),
        )
    });
    one.last() == other.last() && (one.is_subset(&other) || other.is_subset(&one))
}

/// Gives the addresses of a call's input and output. One array that is given as both may suit either side.
pub unsafe fn addresses(
    [from, to]: &[Needed; 2],
    [input, output]: [*const TypedArray; 2],
) -> Result<[*mut c_void; 2]> {
    if input == output {
        let is_input = input.as_ref().is_some_and(|it| (it.is_complex != 0) == from.is_complex);
        let [likely, other] = (if is_input { [from, to] } else { [to, from] }).map(|side| {
            Needed { bytes: from.bytes.max(to.bytes), ..side.clone() }.address_of("array", input)
        });
        return other.or(likely).map(|address| [address; 2]);
    }
    Ok([from.address_of("input", input)?, to.address_of("output", output)?])
}
