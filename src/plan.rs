//! A transform that is ready to run.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use fft_core::backend::{HostFunction, Number};
use fft_core::float_mode::FloatMode;

use crate::call::Signature;
use crate::data::Argument;
use crate::erased::DynPlan;
use crate::in_flight::InFlight;
use crate::inherited::Handle;
use crate::workspace::{Pool, Reservation};
use crate::{
    Buffer, Call, Data, DataMut, Descriptor, DeviceInfo, Error, PlanKind, Queue, Response, Result,
    Step,
};
use crate::{composite, orthonormal, selection, verbose};

/// A transform planned for one device, from [`Descriptor::plan`].
///
/// A plan is immutable: run it from any number of threads, on any buffers. Clones are cheap. It
/// prints as its descriptor's token, from which it can be made again.
///
/// The `execute` methods here return when the result is there. [`on`](Self::on) and
/// [`with_workspace`](Self::with_workspace) give the same calls with more control.
#[derive(Clone)]
pub struct Plan {
    pub(crate) inner: Arc<PlanInner>,
    reservation: Reservation,
}

/// What all plans of one descriptor on one device share, through the device's cache.
// The field order waits for the work, then drops the backend's plan, then lets go of the device.
pub(crate) struct PlanInner {
    pub in_flight: InFlight,
    /// `None` for a batch of zero.
    pub backend: Option<Handle<dyn DynPlan>>,
    pub function: Option<HostFunction>,
    pub preparation: Option<Box<Preparation>>,
    pub pool: Pool,
    pub workspace_bytes: usize,
    table_bytes: usize,
    pub signature: Signature,
    pub descriptor: Descriptor,
    pub runs_on_host: bool,
    /// Whether an array call has found it without asking the cache, since the cache last looked.
    pub was_recalled: AtomicBool,
    /// Its device's default queue.
    pub queue: Queue,
}

impl PlanInner {
    pub fn new(descriptor: &Descriptor, queue: &Queue) -> Result<Arc<Self>> {
        let context = queue.context();
        // Other threads will get this plan, so this one's rounding must not get into its scale or tables.
        let _mode = FloatMode::DEFAULT.enter();
        let problem = descriptor.validate()?;
        let build = || match problem.is_composite() {
            true => composite::build(queue, descriptor, &problem),
            false => orthonormal::build_on(&*context.backend, descriptor, &problem)
                .map(|plan| (plan, None)),
        };
        let built = selection::require(&context.info, problem.precision())
            .and_then(|()| (!problem.is_empty()).then(|| context.making_room(build)).transpose())
            .inspect_err(|error| {
                verbose::say(|| format!("{} declined {descriptor}: {error}", context.info));
            })?;
        let (backend, preparation) = built.unzip();
        let mut plan = Self::of(backend, Signature::new(descriptor, &problem), descriptor, queue);
        if let Some((backend, spectrum_bytes)) = preparation.flatten() {
            let preparation = Preparation::new(descriptor, spectrum_bytes, |it| {
                Self::of(Some(backend), it, descriptor, queue)
            });
            plan.workspace_bytes = plan.workspace_bytes.max(preparation.plan.workspace_bytes);
            plan.preparation = Some(Box::new(preparation));
        }
        let plan = Arc::new(plan);
        verbose::say(|| format!("planned {}", Plan::new(plan.clone()).explain()));
        Ok(plan)
    }

    fn of(
        backend: Option<Box<dyn DynPlan>>,
        signature: Signature,
        descriptor: &Descriptor,
        queue: &Queue,
    ) -> Self {
        Self {
            in_flight: InFlight::default(),
            workspace_bytes: backend.as_ref().map_or(0, |plan| plan.workspace_bytes()),
            table_bytes: backend.as_ref().map_or(0, |plan| plan.table_bytes()),
            function: backend.as_ref().and_then(|plan| plan.as_function()),
            backend: backend.map(|plan| queue.context().own(plan)),
            preparation: None,
            pool: Pool::default(),
            signature,
            descriptor: descriptor.with_explicit_layouts(),
            runs_on_host: queue.context().runs_on_host,
            was_recalled: AtomicBool::new(false),
            queue: queue.clone(),
        }
    }

    /// The memory that keeping this plan keeps, or will once it has run.
    pub fn retained_bytes(&self) -> usize {
        let staged_kernels = self.preparation.as_ref().map_or(0, |it| it.plan.pool.bytes());
        self.table_bytes
            .saturating_add(self.pool.bytes().max(self.workspace_bytes))
            .saturating_add(staged_kernels)
    }
}

/// The plan that makes a filter's spectrum of its kernel. It runs on the filter's workspace.
pub(crate) struct Preparation {
    pub plan: PlanInner,
    /// The kernel's type, and its elements.
    pub number: Number,
    len: usize,
    pub spectrum_bytes: usize,
}

impl Preparation {
    fn new(
        filter: &Descriptor,
        spectrum_bytes: usize,
        plan: impl FnOnce(Signature) -> PlanInner,
    ) -> Self {
        let is_complex =
            filter.kind() == PlanKind::ComplexFilter || *filter.response() == Response::Spectrum;
        let number = Number { precision: filter.precision(), is_complex };
        let len = filter.kernel_batch_lengths().into_iter().chain(filter.kernel_shape()).product();
        Self {
            plan: plan(Signature::of_preparation(number, [len * number.bytes(), spectrum_bytes])),
            number,
            len,
            spectrum_bytes,
        }
    }

    /// Refuses a kernel of another length or precision, or one that is complex and must not be.
    pub fn check(&self, kernel: &Argument<'_>) -> Result<()> {
        let given = Number { precision: kernel.precision, is_complex: kernel.is_complex };
        if given.precision != self.number.precision {
            return Err(Error::invalid(
                "kernel precision",
                given.precision,
                format!("must be the filter's, {}", self.number.precision),
            ));
        }
        if given.is_complex && !self.number.is_complex {
            return Err(Error::invalid("kernel", "complex", "must be real, since the data is"));
        }
        match kernel.first.bytes / given.bytes() {
            len if len == self.len => Ok(()),
            len => Err(Error::invalid(
                "kernel length",
                len,
                format!("must be {}, for its shape", self.len),
            )),
        }
    }
}

impl Plan {
    pub(crate) fn new(inner: Arc<PlanInner>) -> Self {
        Self { inner, reservation: Reservation::default() }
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
        Call::new(&self.inner, Some(&self.reservation))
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
        self.inner.signature.input.len()
    }

    /// The elements that the output's array, or each of its planes, must hold. In place, that is
    /// the whole shared buffer, counted in the output's elements.
    pub fn output_len(&self) -> usize {
        self.inner.signature.output.len()
    }

    /// The temporary memory that one call needs on the device. The CPU keeps a few kilobytes on the
    /// stack instead, and then this is 0.
    pub fn workspace_bytes(&self) -> usize {
        self.inner.workspace_bytes
    }

    /// Sets aside one call's workspace for this plan, which no other plan takes.
    ///
    /// On the CPU, a reserved plan with one thread is fit for real-time use: a call takes no lock that
    /// another plan can hold and allocates nothing, and after the first it takes no page fault of its
    /// own. The memory only becomes resident when a call uses it.
    ///
    /// It serves one call at a time. Its clones share it, until you reserve for one of them too. Once a call
    /// has been [captured](Queue#graphs) with it, it serves only graphs.
    ///
    /// ```
    /// use anyfft::{Complex, Descriptor, Device};
    ///
    /// let plan = Descriptor::real_forward::<f32>([4096]).plan(&Device::cpu()?)?;
    /// plan.reserve_workspace()?;
    /// let (frame, mut bins) = (vec![0.0_f32; 4096], vec![Complex::<f32>::ZERO; 2049]);
    /// let mut audio_callback = move || plan.execute(&frame, &mut bins);
    /// # audio_callback()?;
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn reserve_workspace(&self) -> Result<()> {
        self.reservation.make(&self.inner)
    }

    /// What it computes, with every stride, distance and offset spelled out.
    pub fn descriptor(&self) -> &Descriptor {
        &self.inner.descriptor
    }

    /// The device that it runs on.
    pub fn device_info(&self) -> &DeviceInfo {
        &self.inner.queue.context().info
    }

    /// Its passes over the data, in order.
    pub fn steps(&self) -> Vec<Step> {
        self.inner.backend.as_ref().map(|plan| plan.steps()).unwrap_or_default()
    }

    /// Whether the vendor's library does not take the transform as it is, so that it runs as copies
    /// and several calls. [`explain`](Self::explain) says why.
    pub fn is_lowered(&self) -> bool {
        self.inner.backend.as_ref().is_some_and(|plan| plan.is_lowered())
    }

    /// The descriptor, the device, the memory and each step, for people to read. The wording may
    /// change between releases.
    pub fn explain(&self) -> String {
        let mut lines = vec![
            self.to_string(),
            format!("  device: {}", self.device_info()),
            format!(
                "  memory: {} bytes of tables, {} bytes of workspace",
                self.inner.table_bytes, self.inner.workspace_bytes
            ),
        ];
        lines.extend((1..).zip(self.steps()).map(|(number, step)| format!("  {number}. {step}")));
        lines.join("\n")
    }

    /// For the C libraries. It is valid while the plan lives.
    #[doc(hidden)]
    pub fn as_function(&self) -> Option<HostFunction> {
        self.inner.function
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
