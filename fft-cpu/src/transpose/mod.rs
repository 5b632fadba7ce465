//! Transpositions of matrices whose elements have any size. No bit of an element changes.

mod apart;
mod in_place;

pub use apart::Transposer;
pub use in_place::InPlaceTransposition;
