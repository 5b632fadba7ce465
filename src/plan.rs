//! A transform that is ready to run.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fft_core::backend::HostFunction;

use crate::call::Signature;
use crate::erased::DynPlan;
use crate::in_flight::InFlight;
use crate::workspace::Pool;
use crate::{Buffer, Call, Data, DataMut, Descriptor, DeviceInfo, Queue, Result, Step};
use crate::{selection, verbose};

/// A transform planned for one device, from [`Descriptor::plan`].
///
/// A plan is immutable: run it from any number of threads, on any buffers. Clones are cheap. It
/// prints as its descriptor's token, from which it can be made again.
///
/// The `execute` methods here return when the result is there. [`on`](Self::on) and
/// [`with_workspace`](Self::with_workspace) give the same calls with more control.
#[derive(Clone)]
pub struct Plan(pub(crate) Arc<PlanInner>);

// The field order waits for the work, then drops the backend's plan, then lets go of the device.
pub(crate) struct PlanInner {
    pub in_flight: InFlight,
    /// `None` for a batch of zero.
    pub backend: Option<Box<dyn DynPlan>>,
    pub function: Option<HostFunction>,
    pub pool: Pool,
    pub workspace_bytes: usize,
    table_bytes: usize,
    pub signature: Signature,
    descriptor: Descriptor,
    pub runs_on_host: bool,
    /// Whether an array call has found it without asking the cache, since the cache last looked.
    pub was_recalled: AtomicBool,
    /// Its device's default queue.
    pub queue: Queue,
}

impl Plan {
    pub(crate) fn new(descriptor: &Descriptor, queue: &Queue) -> Result<Self> {
        let context = queue.context();
        let problem = descriptor.validate()?;
        let backend = selection::require(&context.info, problem.precision())
            .and_then(|()| {
                (!problem.is_empty()).then(|| context.backend.build(&problem)).transpose()
            })
            .inspect_err(|error| {
                verbose::say(|| format!("{} declined {descriptor}: {error}", context.info));
            })?;
        let plan = Self(Arc::new(PlanInner {
            in_flight: InFlight::default(),
            workspace_bytes: backend.as_ref().map_or(0, |plan| plan.workspace_bytes()),
            table_bytes: backend.as_ref().map_or(0, |plan| plan.table_bytes()),
            function: backend.as_ref().and_then(|plan| plan.as_function()),
            backend,
            pool: Pool::default(),
            signature: Signature::new(&problem),
            descriptor: descriptor.with_explicit_layouts(),
            runs_on_host: context.runs_on_host,
            was_recalled: AtomicBool::new(false),
            queue: queue.clone(),
        }));
        verbose::say(|| format!("planned {}", plan.explain()));
        Ok(plan)
    }

    /// Transforms `input` into `output`, and leaves `input` intact.
    ///
    /// ```
    /// use anyfft::{ArrayType, Complex, Descriptor, Device};
    ///
    /// let split = Descriptor::complex_forward::<f32>([2]).input_type(ArrayType::ComplexPlanar);
    /// let (re, im) = ([1.0_f32, 2.0], [0.0_f32, 1.0]);
    /// let mut output = [Complex::<f32>::ZERO; 2];
    /// split.plan(&Device::cpu()?)?.execute(&(&re, &im), &mut output)?;
    /// assert_eq!(output, [Complex::new(3.0, 1.0), Complex::new(-1.0, -1.0)]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    #[inline]
    pub fn execute<I, O>(&self, input: &I, output: &mut O) -> Result<()>
    where
        I: Data + ?Sized,
        O: DataMut + ?Sized,
    {
        self.call().execute(input, output)
    }

    /// Transforms `input` into `output`, and may overwrite `input`'s elements if the descriptor
    /// says [`disposable_input`](Descriptor::disposable_input).
    #[inline]
    pub fn execute_disposing<I, O>(&self, input: &mut I, output: &mut O) -> Result<()>
    where
        I: DataMut + ?Sized,
        O: DataMut + ?Sized,
    {
        self.call().execute_disposing(input, output)
    }

    /// Runs an [`in_place`](Descriptor::in_place) plan. `data` may have the element type of either
    /// side; if one side is planar it is a pair of planes, and the other side lives in the first.
    #[inline]
    pub fn execute_in_place<D: DataMut + ?Sized>(&self, data: &mut D) -> Result<()> {
        self.call().execute_in_place(data)
    }

    /// Starts a call, for code that decides at run time whether it has a queue or a workspace.
    #[inline]
    pub fn call(&self) -> Call<'_> {
        Call::new(&self.0)
    }

    /// Starts a call that is submitted to `queue`: see [`Call::on`].
    pub fn on<'a>(&'a self, queue: &'a Queue) -> Call<'a> {
        self.call().on(queue)
    }

    /// Starts a call that uses your workspace: see [`Call::with_workspace`].
    pub fn with_workspace<'a>(&'a self, workspace: &'a mut Buffer<u8>) -> Call<'a> {
        self.call().with_workspace(workspace)
    }

    /// The elements that the input's array, or each of its planes, must hold. In place, that is the
    /// whole shared buffer, counted in the input's elements; for a pair of planes, ask the side that
    /// is planar.
    pub fn input_len(&self) -> usize {
        self.0.signature.input.len()
    }

    /// The elements that the output's array, or each of its planes, must hold. In place, that is
    /// the whole shared buffer, counted in the output's elements.
    pub fn output_len(&self) -> usize {
        self.0.signature.output.len()
    }

    /// The temporary memory that one call needs on the device. The CPU keeps a few kilobytes on the
    /// stack instead, and then this is 0.
    pub fn workspace_bytes(&self) -> usize {
        self.0.workspace_bytes
    }

    /// Allocates one call's workspace now, and not in the first call. Only calls that run at the same
    /// time as another can then lack memory for theirs.
    pub fn reserve_workspace(&self) -> Result<()> {
        let PlanInner { pool, queue, workspace_bytes, .. } = &*self.0;
        match *workspace_bytes {
            0 => Ok(()),
            bytes => pool.lend(|lent| pool.fill(&mut lent.workspace, queue, bytes).map(drop)),
        }
    }

    /// What it computes, with every stride, distance and offset spelled out.
    pub fn descriptor(&self) -> &Descriptor {
        &self.0.descriptor
    }

    /// The device that it runs on.
    pub fn device_info(&self) -> &DeviceInfo {
        &self.0.queue.context().info
    }

    /// Its passes over the data, in order.
    pub fn steps(&self) -> Vec<Step> {
        self.0.backend.as_ref().map(|plan| plan.steps()).unwrap_or_default()
    }

    /// Whether the vendor's library does not take the transform as it is, so that it runs as copies
    /// and several calls. [`explain`](Self::explain) says why.
    pub fn is_lowered(&self) -> bool {
        self.0.backend.as_ref().is_some_and(|plan| plan.is_lowered())
    }

    /// The descriptor, the device, the memory and each step, for people to read. The wording may
    /// change between releases.
    pub fn explain(&self) -> String {
        let mut lines = vec![
            self.to_string(),
            format!("  device: {}", self.device_info()),
            format!(
                "  memory: {} bytes of tables, {} bytes of workspace",
                self.0.table_bytes, self.0.workspace_bytes
            ),
        ];
        lines.extend((1..).zip(self.steps()).map(|(number, step)| format!("  {number}. {step}")));
        lines.join("\n")
    }

    /// For the C libraries. It is valid while the plan lives.
    #[doc(hidden)]
    pub fn as_function(&self) -> Option<HostFunction> {
        self.0.function
    }

    /// The memory that keeping this plan keeps, or will once it has run.
    pub(crate) fn retained_bytes(&self) -> usize {
        self.0.table_bytes.saturating_add(self.0.pool.bytes().max(self.0.workspace_bytes))
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.descriptor().fmt(f)
    }
}

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Plan({self} on {})", self.device_info())
    }
}
