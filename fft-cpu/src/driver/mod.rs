//! Runs a whole problem, of any rank and layout, as one sweep over the array for each axis.
//!
//! [`route`] lists the sweeps, [`choice`] finds a recipe for each, and the stages that are built from
//! those make up a [`Program`].

mod aliasing;
mod choice;
mod columns;
mod copy;
mod elementwise;
mod lines;
mod measure;
mod planar;
mod program;
mod route;
mod slabs;
mod stage;
mod sweep;
#[cfg(test)]
mod tests;
mod transfer;
mod view;

pub use program::Program;
