//! Puts a sequence together: it finds room for temporary arrays, and has the backend build each part.

use fft_core::backend::engine::{Circular, Engine, Fused};
use fft_core::backend::{ALIGNMENT, Arithmetic, Formula, Number, Walk};

use super::array::{Array, Home};
use super::link::Transform;
use super::sequence::{Part, Phase, Place, Sequence, Work};
use super::slabs::Slabs;
use crate::allocation::Allocation;
use crate::erased::DynDevice;
use crate::orthonormal;
use crate::{
    ArrayType, Complex, Descriptor, Error, Hints, PlanKind, Precision, Queue, Result, Step,
    StepBuffer, Window,
};

pub struct Builder<'a> {
    queue: &'a Queue,
    descriptor: &'a Descriptor,
    phases: Vec<Phase>,
    weights: Option<Allocation>,
    shared_bytes: usize,
    /// The order of the axes of temporary arrays, the slowest first, unless it is row-major.
    order: Option<Vec<usize>>,
}

pub struct PhaseBuilder<'a, 'b> {
    builder: &'b Builder<'a>,
    phase: Phase,
    /// Those that each part may use.
    threads: usize,
}

/// Takes `bytes` from the end of a workspace, and gives where they start.
fn take(end: &mut usize, bytes: usize) -> Result<usize> {
    let new = end.checked_add(bytes).and_then(|new| new.checked_next_multiple_of(ALIGNMENT));
    Ok(std::mem::replace(end, new.ok_or_else(|| Error::out_of_memory(bytes))?))
}

impl<'a> Builder<'a> {
    pub fn new(queue: &'a Queue, descriptor: &'a Descriptor) -> Self {
        Self { queue, descriptor, phases: Vec::new(), weights: None, shared_bytes: 0, order: None }
    }

    /// An empty one for the same device and descriptor.
    pub fn sibling(&self) -> Self {
        Self::new(self.queue, self.descriptor)
    }

    pub fn device(&self) -> &'a dyn DynDevice {
        &*self.queue.context().backend
    }

    pub fn engine(&self) -> Option<&'a dyn Engine> {
        self.device().engine()
    }

    pub fn takes_jobs(&self) -> bool {
        self.device().takes_jobs()
    }

    pub fn cache_bytes(&self) -> Option<[usize; 2]> {
        self.engine().map(Engine::cache_bytes)
    }

    /// A vendor's library does several axes in fewer passes than they would take one by one.
    pub fn prunes(&self) -> bool {
        self.engine().is_some()
    }

    /// On the CPU, temporary arrays then have their neighbours where `model` has. A vendor prefers them row-major.
    pub fn lay_out_like(&mut self, model: &Array) {
        let mut order = Vec::from_iter(0..model.lengths.len());
        order.sort_by_key(|&axis| {
            (model.lengths[axis] > 1, std::cmp::Reverse(model.strides[axis].unsigned_abs()))
        });
        self.order = self.engine().map(|_| order);
    }

    pub fn order(&self, rank: usize) -> Vec<usize> {
        self.order.clone().unwrap_or_else(|| (0..rank).collect())
    }

    /// A new array with the lengths and the number of `model`, which lasts from one phase to the next.
    pub fn shared(&mut self, model: &Array) -> Result<Array> {
        let (array, bytes) = Array::packed(
            model.home,
            model.number(),
            &model.lengths,
            &self.order(model.lengths.len()),
        )?;
        // wgpu binds parts of a buffer apart only at multiples of this.
        let bytes = if self.takes_jobs() { bytes.next_multiple_of(256) } else { bytes };
        Ok(Array { home: Home::Shared(take(&mut self.shared_bytes, bytes)?), ..array })
    }

    /// Puts a window's weights on the device, as an array with the lengths of `input`.
    pub fn weights(
        &mut self,
        window: &Window,
        input: &Array,
        precision: Precision,
    ) -> Result<Array> {
        let batch = &input.lengths[..self.descriptor.batch_lengths().len()];
        let shape = &input.lengths[batch.len()..];
        let lengths = [&vec![1; batch.len()], shape].concat();
        let (array, bytes) =
            Array::row_major(Home::Weights, Number { precision, is_complex: false }, &lengths)?;
        // The device may refuse that much, and does so sooner than the weights are computed.
        let memory = self.weights.insert(Allocation::new(self.queue, bytes)?);
        let mut weights = window.weights(shape)?;
        if precision == Precision::Single {
            // Narrowed where they lie, since a second array could fail to be allocated.
            for index in 0..weights.len() {
                let narrow = weights[index] as f32;
                bytemuck::cast_slice_mut(&mut weights)[index] = narrow;
            }
        }
        memory.write(bytemuck::cast_slice(&weights))?;
        Ok(array.broadcast(batch))
    }

    /// Adds a phase whose parts `add` gives for the first of `slabs`, each of which has about `slab_bytes`.
    pub fn phase(
        &mut self,
        slabs: &Slabs,
        slab_bytes: usize,
        add: impl FnOnce(&mut PhaseBuilder<'a, '_>) -> Result<()>,
    ) -> Result<()> {
        let (counts, threads) = (slabs.counts(), self.descriptor.hints().threads());
        let count: usize = counts.iter().product();
        let crew = self
            .engine()
            .map(|engine| engine.crew(threads, count, count.saturating_mul(slab_bytes)));
        let crew = crew.filter(|crew| crew.size() > 1);
        let threads = if crew.is_some() { 1 } else { threads };
        let mut builder = PhaseBuilder {
            builder: self,
            phase: Phase { counts, crew, ..Phase::default() },
            threads,
        };
        add(&mut builder)?;
        let mut phase = builder.phase;
        phase.worker_bytes = phase.local_bytes;
        take(
            &mut phase.worker_bytes,
            phase.parts.iter().map(|part| part.work.bytes()[0]).max().unwrap_or(0),
        )?;
        self.phases.push(phase);
        Ok(())
    }

    /// Adds a phase that runs once, on whole arrays.
    pub fn in_one_phase(
        &mut self,
        add: impl FnOnce(&mut PhaseBuilder<'a, '_>) -> Result<()>,
    ) -> Result<()> {
        self.phase(&Slabs::default(), 0, add)
    }

    pub fn finish(self) -> Result<Sequence> {
        let Self { queue, phases, weights, shared_bytes, .. } = self;
        let workers = |phase: &Phase| phase.crew.as_ref().map_or(1, |crew| crew.size());
        let largest =
            phases.iter().map(|phase| phase.worker_bytes.saturating_mul(workers(phase))).max();
        let mut workspace_bytes = shared_bytes;
        take(&mut workspace_bytes, largest.unwrap_or(0))?;
        Ok(Sequence { phases, weights, shared_bytes, workspace_bytes, queue: queue.clone() })
    }
}

impl PhaseBuilder<'_, '_> {
    pub fn repeats(&self) -> bool {
        self.phase.counts.iter().any(|&count| count > 1)
    }

    /// A new array with the lengths and the number of `model`, which serves one slab at a time.
    pub fn local(&mut self, model: &Array) -> Result<Array> {
        let order = self.builder.order(model.lengths.len());
        let (array, bytes) = Array::packed(model.home, model.number(), &model.lengths, &order)?;
        Ok(Array { home: Home::Local(take(&mut self.phase.local_bytes, bytes)?), ..array })
    }

    /// It takes whole axes, whatever `whole` holds of them.
    pub fn transform(
        &mut self,
        whole: &Transform,
        source: &Array,
        target: &Array,
        keeps_input: bool,
    ) -> Result<()> {
        let lengths = Vec::from_iter(whole.axes.iter().map(|axis| axis.length));
        let descriptor = Descriptor::new(whole.kind, source.precision, lengths)
            .with_r2r_kinds(Vec::from_iter(whole.axes.iter().filter_map(|axis| axis.r2r_kind)))
            .norm(whole.norm)
            .scale(whole.scale);
        let descriptor = match keeps_input {
            _ if source == target => descriptor.in_place(),
            true => descriptor,
            false => descriptor.disposable_input(),
        };
        let hints = self.builder.descriptor.hints();
        let descriptor =
            hints.expected_calls().into_iter().fold(descriptor, Descriptor::expected_calls);
        // A sequence has a few transforms, and all of them together should keep to the limit.
        let limit = hints.measuring_limit().map(|limit| limit / 4);
        let descriptor = limit.into_iter().fold(descriptor, Descriptor::measuring_limit);
        self.plan(
            descriptor,
            &Vec::from_iter(whole.axes.iter().map(|axis| axis.index)),
            source,
            target,
        )
    }

    pub fn copy(&mut self, source: &Array, target: &Array) -> Result<()> {
        self.plan(Descriptor::new(PlanKind::Copy, source.precision, []), &[], source, target)
    }

    /// Adds a plan along `axes`, with all the other axes as its batch.
    fn plan(
        &mut self,
        descriptor: Descriptor,
        axes: &[usize],
        source: &Array,
        target: &Array,
    ) -> Result<()> {
        let is_batch = |axis: &usize| !axes.contains(axis) && source.lengths[*axis] > 1;
        let batch = Vec::from_iter((0..source.lengths.len()).filter(is_batch));
        let strides = |array: &Array, axes: &[usize]| {
            Vec::from_iter(axes.iter().map(|&axis| array.strides[axis]))
        };
        let is_real = matches!(descriptor.kind(), PlanKind::RealForward | PlanKind::RealInverse);
        let array_type = |array: &Array| match array.array_type {
            ArrayType::ComplexInterleaved if is_real => ArrayType::HermitianInterleaved,
            ArrayType::ComplexPlanar if is_real => ArrayType::HermitianPlanar,
            other => other,
        };
        let hints: Hints = self.builder.descriptor.hints();
        let descriptor = (descriptor
            .batch_axes(Vec::from_iter(batch.iter().map(|&axis| source.lengths[axis]))))
        .input_type(array_type(source))
        .input_strides(strides(source, axes))
        .input_distances(strides(source, &batch))
        .input_offsets(source.offsets)
        .output_type(array_type(target))
        .output_strides(strides(target, axes))
        .output_distances(strides(target, &batch))
        .output_offsets(target.offsets)
        .threads(self.threads)
        .optimize(hints.optimize());
        let plan =
            orthonormal::build_on(self.builder.device(), &descriptor, &descriptor.validate()?)?;
        let action = Vec::from_iter(plan.steps().iter().map(|step| step.action().to_owned()))
            .join(", then ");
        // The problem has the offsets, so that lowering knows how its arrays are aligned.
        self.add(Work::Plan(plan), action, [&source.unshifted(), source, &target.unshifted()]);
        Ok(())
    }

    pub fn zero(&mut self, target: &Array) -> Result<()> {
        let arithmetic = arithmetic(0.0, [None; 2], false, target)?;
        self.compute(arithmetic, "zero", [target; 3])
    }

    /// The same, but only before the first slab.
    pub fn zero_once(&mut self, target: &Array) -> Result<()> {
        self.zero(target)?;
        if self.repeats() {
            self.phase.setup.extend(self.phase.parts.pop());
        }
        Ok(())
    }

    /// `target = source·weights`, or just `source`, between any layouts and precisions.
    pub fn product(
        &mut self,
        source: &Array,
        weights: Option<&Array>,
        conjugates: bool,
        target: &Array,
    ) -> Result<()> {
        if weights.is_none() && source.precision == target.precision {
            return self.copy(source, target);
        }
        // A copy is quicker than arithmetic on rows of one element, and knows planes and any rank.
        let suits = |source: &Array, target: &Array| {
            let has_rows = |it: &Arithmetic| it.axes()[0].length > 1 || it.elements() == 1;
            let arithmetic =
                arithmetic(1.0, [Some(source), weights], conjugates, target).ok().filter(has_rows);
            arithmetic.filter(|_| !source.array_type.is_planar() && !target.array_type.is_planar())
        };
        let verb = if weights.is_some() { "multiply" } else { "convert" };
        if let Some(arithmetic) = suits(source, target) {
            return self.compute(arithmetic, verb, [source, weights.unwrap_or(source), target]);
        }
        let from = if source.is_packed_from(0) { source.clone() } else { self.local(source)? };
        let to = if target.is_packed_from(0) { target.clone() } else { self.local(target)? };
        if from != *source {
            self.copy(source, &from)?;
        }
        let arithmetic = arithmetic(1.0, [Some(&from), weights], conjugates, &to)?;
        self.compute(arithmetic, verb, [&from, weights.unwrap_or(&from), &to])?;
        if to != *target { self.copy(&to, target) } else { Ok(()) }
    }

    /// `target = factor·source`, where both are packed.
    pub fn scale(&mut self, factor: f64, source: &Array, target: &Array) -> Result<()> {
        self.compute(
            arithmetic(factor, [Some(source), None], false, target)?,
            "scale",
            [source, source, target],
        )
    }

    fn compute(&mut self, arithmetic: Arithmetic, verb: &str, arrays: [&Array; 3]) -> Result<()> {
        self.builder.device().prepare(arithmetic.formula())?;
        let action = format!("{verb} {} elements", arithmetic.elements());
        self.add(Work::Arithmetic(Box::new(arithmetic)), action, arrays);
        Ok(())
    }

    /// The engine's filter, with this phase's threads.
    pub fn fuse(&self, filter: Circular) -> Result<Option<Box<dyn Fused>>> {
        self.builder
            .engine()
            .map_or(Ok(None), |engine| engine.fuse(&Circular { threads: self.threads, ..filter }))
    }

    /// `arrays` are what it reads, its weights or spectrum, and what it writes.
    pub fn add(&mut self, work: Work, action: String, arrays: [&Array; 3]) {
        let [source, _, target] = arrays.map(|array| match array.home {
            Home::Input => StepBuffer::UserIn,
            Home::Output => StepBuffer::UserOut,
            _ => StepBuffer::Temp,
        });
        let reason = match (self.phase.counts.iter().product(), &self.phase.crew) {
            (1, _) => "a part of a whole job".into(),
            (slabs, None) => format!("a part of a whole job, on each of {slabs} slabs"),
            (slabs, Some(crew)) => {
                format!("a part of a whole job, on each of {slabs} slabs, {} threads", crew.size())
            }
        };
        let places = arrays.map(|array| Place {
            home: array.home,
            offset: array.offsets[0] * array.element_bytes(),
            steps: array.steps.iter().map(|step| step * array.element_bytes() as isize).collect(),
        });
        self.phase.parts.push(Part {
            work,
            places,
            step: Step::new(action, source, target, reason),
        });
    }
}

/// `target = factor·x·y`, on arrays that have its lengths.
fn arithmetic(
    factor: f64,
    [x, y]: [Option<&Array>; 2],
    conjugates: bool,
    target: &Array,
) -> Result<Arithmetic> {
    let arrays = [x, y, None, Some(target)];
    let mut axes = Vec::from_iter(0..target.lengths.len());
    axes.sort_by_key(|&axis| target.strides[axis].unsigned_abs());
    let walk = |axis: usize| Walk {
        length: target.lengths[axis],
        strides: arrays.map(|array| array.map_or(0, |array| array.strides[axis])),
    };
    let operands = [x, y, None].map(|array| array.map(Array::number));
    let formula =
        Formula { factor: Complex::from(factor), operands, conjugates, target: target.number() };
    Arithmetic::new(formula, axes.into_iter().map(walk))
}
