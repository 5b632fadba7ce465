//! The links of a chain, and the order in which a pruned transform takes its axes.

use fft_core::backend::job::Held;

use super::array::Array;
use crate::{Descriptor, Extent, Norm, PlanKind, R2rKind};

/// A smaller transform takes less time than the calls that would prune it.
const LEAST_PRUNED_POINTS: usize = 1024;
/// Each axis that has two segments doubles the copies of its link.
const MOST_SPLIT_AXES: usize = 3;

pub enum Link {
    Transform(Transform),
    Product { weights: Array, conjugates: bool },
}

/// A transform along some axes of an array, which is padded before it and cropped after.
#[derive(Clone)]
pub struct Transform {
    pub kind: PlanKind,
    /// A real transform halves the last.
    pub axes: Vec<Axis>,
    pub norm: Norm,
    pub scale: f64,
}

#[derive(Clone)]
pub struct Axis {
    /// Which of the array's axes it is.
    pub index: usize,
    pub length: usize,
    pub r2r_kind: Option<R2rKind>,
    /// Of the input and of the output.
    pub held: [Held; 2],
}

impl Axis {
    fn is_whole(&self) -> bool {
        self.held.iter().all(Held::is_whole)
    }

    fn is_split(&self) -> bool {
        self.held.iter().any(|held| held.segments.len() > 1)
    }

    /// By how much transforming it enlarges the array.
    fn growth(&self) -> f64 {
        self.held[1].len as f64 / self.held[0].len as f64
    }
}

impl Transform {
    /// That of a descriptor, along the last axes of an array of this rank.
    pub fn of(descriptor: &Descriptor, rank: usize) -> Self {
        let (kind, lengths) = (descriptor.kind(), descriptor.lengths());
        let layouts = [descriptor.input_layout(), descriptor.output_layout()];
        let axis = |(axis, &length): (usize, &usize)| Axis {
            index: rank - lengths.len() + axis,
            length,
            r2r_kind: descriptor.r2r_kinds().get(axis).copied(),
            held: [(0, PlanKind::RealInverse), (1, PlanKind::RealForward)].map(
                |(side, halving)| {
                    let extent = layouts[side].extents().get(axis).unwrap_or(&Extent::Whole);
                    Held::new(
                        extent,
                        length,
                        kind == halving && axis + 1 == lengths.len(),
                        side == 1,
                    )
                },
            ),
        };
        let axes = lengths.iter().enumerate().map(axis).collect();
        Self { kind, axes, norm: descriptor.normalization(), scale: descriptor.scale_factor() }
    }

    /// The same work as a chain. If it `prunes`, each axis that has an extent gets a link of its own.
    pub fn links(self, prunes: bool) -> Vec<Link> {
        let points: usize = self.axes.iter().map(|axis| axis.length).product();
        let prunes = prunes && self.kind != PlanKind::Copy && points >= LEAST_PRUNED_POINTS;
        let mut groups = vec![Vec::<Axis>::new()];
        for axis in self.in_turn() {
            let last = groups.last_mut().expect("there is a group");
            let joins = match prunes {
                true => axis.is_whole() && last.iter().all(Axis::is_whole),
                false => last.iter().filter(|it| it.is_split()).count() < MOST_SPLIT_AXES,
            };
            if joins || last.is_empty() { last.push(axis) } else { groups.push(vec![axis]) }
        }
        let halved = self.axes.last().map(|axis| axis.index);
        let link = |(place, mut axes): (usize, Vec<Axis>)| {
            axes.sort_by_key(|axis| axis.index);
            let kind = match (self.kind, axes.last().map(|axis| axis.index) == halved) {
                (PlanKind::RealForward, false) => PlanKind::ComplexForward,
                (PlanKind::RealInverse, false) => PlanKind::ComplexInverse,
                (kind, _) => kind,
            };
            // Each link takes its share of the norm, and the first takes the scale.
            Link::Transform(Self {
                kind,
                axes,
                norm: self.norm,
                scale: if place == 0 { self.scale } else { 1.0 },
            })
        };
        groups.into_iter().enumerate().map(link).collect()
    }

    /// Axes that shrink the array go first, and those that enlarge it last. Among equals, the array is largest
    /// while the dense axes are done, since their slabs fit the cache. A real side stays next to its halved axis.
    fn in_turn(&self) -> Vec<Axis> {
        let mut axes = self.axes.clone();
        let is_real = matches!(self.kind, PlanKind::RealForward | PlanKind::RealInverse);
        let halved = is_real.then(|| axes.pop()).flatten();
        let turn = |axis: &Axis| {
            if axis.growth() > 1.0 { axis.index as isize } else { -(axis.index as isize) }
        };
        axes.sort_by(|a, b| a.growth().total_cmp(&b.growth()).then(turn(a).cmp(&turn(b))));
        let place = if self.kind == PlanKind::RealForward { 0 } else { axes.len() };
        axes.splice(place..place, halved);
        axes
    }
}
