//! From two arrays' layouts to their plan, in less time than a descriptor takes to build.

use std::cell::RefCell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::axes::PerAxis;
use crate::plan::PlanInner;
use crate::{ArrayType, Descriptor, Device, Extent, Norm, PlanKind, Precision, R2rKind, Result};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Operation {
    Fourier(PlanKind),
    RealToReal { kind: R2rKind, orthogonalizes: bool },
    Copy { is_complex: bool },
    Shuffle { group_size: usize, is_backward: bool, is_complex: bool },
}

/// One axis of the input and the output.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Walk {
    /// On the real side, if only one is real.
    pub length: usize,
    /// The elements that the input has along it.
    pub given: usize,
    pub strides: [isize; 2],
}

/// All that a descriptor is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Request {
    pub operation: Operation,
    pub precision: Precision,
    pub norm: Norm,
    pub is_in_place: bool,
    pub threads: usize,
    /// The operation's own axes, and then the batch's.
    pub axes: PerAxis<Walk>,
    pub own_axes: usize,
    /// The address of the device's context, which no other has while a plan of its lives.
    pub device: usize,
}

const MOST_REMEMBERED: usize = 256;

thread_local! {
    /// The references are weak, so that the device's cache alone decides what is kept.
    static RECENT: RefCell<FxHashMap<Request, Weak<PlanInner>>> = RefCell::default();
}

impl Request {
    /// Makes a complex array's real and imaginary parts two members of a real batch.
    pub fn batch_the_parts(&mut self) {
        self.axes.iter_mut().for_each(|axis| axis.strides = axis.strides.map(|stride| 2 * stride));
        self.axes.push(Walk { length: 2, given: 2, strides: [1, 1] });
    }

    #[inline]
    pub fn plan(&self, device: &Device) -> Result<Arc<PlanInner>> {
        let recalled = RECENT.try_with(|recent| recent.borrow().get(self)?.upgrade());
        let Ok(Some(plan)) = recalled else { return self.plan_anew(device) };
        plan.was_recalled.store(true, Relaxed);
        Ok(plan)
    }

    #[cold]
    fn plan_anew(&self, device: &Device) -> Result<Arc<PlanInner>> {
        let plan = device.cached_plan(&self.descriptor()?)?;
        // It fails only in a thread that is ending.
        _ = RECENT.try_with(|recent| {
            let mut recent = recent.borrow_mut();
            if recent.len() >= MOST_REMEMBERED {
                recent.clear();
            }
            recent.insert(self.clone(), Arc::downgrade(&plan));
        });
        Ok(plan)
    }

    pub fn descriptor(&self) -> Result<Descriptor> {
        let (own, batch) = self.axes.split_at(self.own_axes);
        let lengths = |axes: &[Walk]| Vec::from_iter(axes.iter().map(|it| it.length));
        let strides =
            |axes: &[Walk], side: usize| Vec::from_iter(axes.iter().map(|it| it.strides[side]));
        let strided = |kind, own: &[Walk]| {
            let descriptor = Descriptor::new(kind, self.precision, lengths(own));
            let whole = descriptor.input_layout();
            let extents = own.iter().zip(whole.lengths());
            let extents = extents.map(|(it, &whole)| {
                if it.given < whole { Extent::Range(0..it.given) } else { Extent::Whole }
            });
            descriptor
                .input_extents(extents)
                .input_strides(strides(own, 0))
                .output_strides(strides(own, 1))
        };
        let copy = |own: &[Walk], is_complex| {
            let array_type =
                if is_complex { ArrayType::ComplexInterleaved } else { ArrayType::Real };
            strided(PlanKind::Copy, own).input_type(array_type).output_type(array_type)
        };
        let descriptor = match self.operation {
            Operation::Fourier(kind) => strided(kind, own).norm(self.norm),
            Operation::RealToReal { kind, orthogonalizes } => {
                let points = own.iter().map(|it| kind.logical_length(it.length) as f64).product();
                let (norm, scale) = weighted_norm(self.norm, orthogonalizes, points);
                let kinds = vec![kind; own.len()];
                strided(PlanKind::RealToReal, own).with_r2r_kinds(kinds).norm(norm).scale(scale)
            }
            Operation::Copy { is_complex } => copy(own, is_complex),
            Operation::Shuffle { group_size, is_backward, is_complex } => {
                copy(&own[0].shuffled(group_size, is_backward)?, is_complex)
            }
        };
        let descriptor = descriptor
            .batch_axes(lengths(batch))
            .input_distances(strides(batch, 0))
            .output_distances(strides(batch, 1))
            .threads(self.threads);
        Ok(if self.is_in_place { descriptor.in_place() } else { descriptor })
    }
}

/// A descriptor weights its end points just when its norm is `Ortho`. This gives the norm and the scale that divide as
/// `norm` does, with or without the weights.
fn weighted_norm(norm: Norm, orthogonalizes: bool, points: f64) -> (Norm, f64) {
    match (norm, orthogonalizes) {
        (Norm::Ortho, false) => (Norm::None, points.sqrt().recip()),
        (Norm::Ortho, true) | (_, false) => (norm, 1.0),
        (Norm::Forward, true) => (Norm::Ortho, points.sqrt().recip()),
        (_, true) => (Norm::Ortho, points.sqrt()),
    }
}

impl Walk {
    /// The two axes into which a shuffle splits it: those of a packed line's, stretched.
    fn shuffled(self, group_size: usize, is_backward: bool) -> Result<[Self; 2]> {
        let forward = Descriptor::shuffle::<f32>([self.length], 0, group_size)?;
        let packed = if is_backward { forward.inverse() } else { forward };
        let sides = [packed.input_layout(), packed.output_layout()];
        Ok([0, 1].map(|axis| Self {
            length: packed.lengths()[axis],
            given: packed.lengths()[axis],
            strides: [0, 1].map(|side| sides[side].strides()[axis] * self.strides[side]),
        }))
    }
}
