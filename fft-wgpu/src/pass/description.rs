//! What a pass computes, and in which order it takes its lines.

use fft_core::{EmbeddedWork, Precision, Step, StepBuffer};

use super::factor::Factor;
use super::port::{Affine, Lines, Port, Role};

/// What is done to each line between its loads and its stores.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Core {
    /// A forward transform.
    Transform,
    /// That, the factors of each bin, and a second forward transform.
    Convolution,
    /// The transform of twice as many reals, which are loaded in pairs. It stores one bin more than it has points.
    RealForward,
    /// The transpose of that: from those bins to pairs of reals.
    RealInverse,
    /// One and then the other, with the factors of each bin between them.
    RealConvolution,
}

#[derive(Debug, Clone)]
pub struct Pass {
    /// Single or double.
    pub precision: Precision,
    pub core: Core,
    /// Those of a line, which fit in workgroup memory.
    pub points: usize,
    /// The length of each loop over the lines.
    pub loops: Vec<usize>,
    pub source: Port,
    pub target: Port,
    /// For each point that is loaded, each bin of a convolution, and each point that is stored.
    pub before: Vec<Factor>,
    pub between: Vec<Factor>,
    pub after: Vec<Factor>,
    /// Why the plan has it.
    pub reason: String,
}

impl Pass {
    /// How the source, a convolution's spectrum and the target are walked.
    pub(super) fn walks(&self) -> [Option<Affine>; 3] {
        let spectrum = self.between.iter().find_map(|factor| match factor {
            Factor::ChirpSpectrum { index, .. } => Some(index.clone()),
            _ => factor.port().map(Port::steps),
        });
        [Some(self.source.steps()), spectrum, Some(self.target.steps())]
    }

    /// Whether the lines along one loop lie closer together in an array than the points of a line do.
    pub(super) fn runs_across(&self, walk: &Affine, place: usize) -> bool {
        let step = walk.loops[place].unsigned_abs();
        step > 0 && (self.points == 1 || step < walk.point.unsigned_abs())
    }

    /// A workgroup takes successive lines. So the first loop is the one along which an array's neighbours lie, if any.
    pub(super) fn lines(&self) -> Lines {
        let [source, spectrum, target] = self.walks();
        let mut loops =
            Vec::from_iter(self.loops.iter().copied().enumerate().filter(|it| it.1 > 1));
        let densest = |walk: Affine| {
            let across =
                loops.iter().map(|it| it.0).filter(|&place| self.runs_across(&walk, place));
            across.min_by_key(|&place| walk.loops[place].unsigned_abs())
        };
        let first = [target, source, spectrum].into_iter().flatten().find_map(densest);
        let written = self.target.steps();
        loops
            .sort_by_key(|&(place, _)| (Some(place) != first, written.loops[place].unsigned_abs()));
        Lines(loops)
    }

    pub fn step(&self) -> Step {
        let (points, lines) = (self.points, self.lines().count());
        let (work, embedded) = match self.core {
            Core::Transform if points == 1 => ("copy", EmbeddedWork::None),
            Core::Transform => ("transform", EmbeddedWork::None),
            Core::RealForward => ("transform", EmbeddedWork::RealForwardPost),
            Core::RealInverse => ("transform", EmbeddedWork::RealInversePre),
            Core::Convolution | Core::RealConvolution => ("convolve", EmbeddedWork::None),
        };
        let factors = [&self.before, &self.between, &self.after].into_iter().flatten();
        let mut names = Vec::from_iter(factors.filter_map(Factor::name));
        names.dedup();
        let with = if names.is_empty() {
            String::new()
        } else {
            format!(", with {}", names.join(" and "))
        };
        let [source, target] = [&self.source, &self.target].map(|port| match port.role {
            Role::Input => StepBuffer::UserIn,
            Role::Output => StepBuffer::UserOut,
            _ => StepBuffer::Temp,
        });
        let action = format!("dispatch: {work} {lines} lines of {points} points{with}");
        Step::new(action, source, target, &self.reason).embedding(embedded)
    }
}
