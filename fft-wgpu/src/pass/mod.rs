//! One trip over the data, which is one dispatch.
//!
//! A workgroup takes a few lines, its *lanes*. It loads each point through a [port](Port) and multiplies it by some
//! [factors](Factor), transforms the lines in workgroup memory, and multiplies and stores each result likewise. A GPU's
//! transform is bound by memory, so whatever rides in a port or a factor is nearly free.

pub mod banks;
mod description;
mod emit;
mod factor;
pub mod lengths;
mod port;
pub mod rounds;
mod tables;

pub use description::{Core, Pass};
pub use factor::Factor;
pub use port::{Affine, Parts, Port, Role, Site};
pub use tables::Tables;
