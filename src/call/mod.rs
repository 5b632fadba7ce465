//! One execution of a plan: its arguments are checked, then handed to the backend.

mod signature;
mod submit;

use fft_core::backend::{ALIGNMENT, Operands};
pub(crate) use signature::{Signature, Style};

use crate::allocation::Allocation;
use crate::data::{Argument, Plane};
use crate::erased::DynPlan;
use crate::plan::PlanInner;
use crate::workspace::{self, Reservation};
use crate::{Buffer, Data, DataMut, Error, Queue, Result};

/// A call to a [`Plan`](crate::Plan) with a chosen queue or workspace.
///
/// ```
/// use anyfft::{Complex, Descriptor, Device, Norm};
///
/// let device = Device::best()?;
/// let forward = Descriptor::complex_forward::<f32>([256]).norm(Norm::Ortho);
/// let (there, back) = (forward.plan(&device)?, forward.inverse().plan(&device)?);
/// let mut signal = device.upload(&[Complex::new(1.0_f32, 0.0); 256])?;
/// let mut spectrum = device.zeros::<Complex<f32>>(256)?;
///
/// let queue = device.create_queue()?;
/// there.on(&queue).execute(&signal, &mut spectrum)?;
/// back.on(&queue).execute(&spectrum, &mut signal)?;
/// assert!((signal.to_vec()?[7].re - 1.0).abs() < 1e-6); // waits for both
/// # Ok::<(), anyfft::Error>(())
/// ```
#[must_use = "nothing runs until one of the `execute` methods is called"]
pub struct Call<'a> {
    plan: &'a PlanInner,
    queue: Option<&'a Queue>,
    workspace: Option<&'a Allocation>,
    /// Host memory that serves as workspace, if it is enough.
    scratch: &'a mut [u8],
    reservation: Option<&'a Reservation>,
    /// A filter's.
    spectrum: Option<&'a Allocation>,
}

/// Those of the input and of the output, for a function that is not inlined. Passing the two arrays themselves
/// would keep them in memory on the quick path too, whose copy of them would then wait for its stores.
type Planes = ([*mut u8; 2], [*mut u8; 2]);

impl<'a> Call<'a> {
    #[inline(always)]
    pub(crate) fn new(plan: &'a PlanInner, reservation: Option<&'a Reservation>) -> Self {
        Self { plan, queue: None, workspace: None, scratch: &mut [], reservation, spectrum: None }
    }

    /// `spectrum` has been prepared for this plan.
    #[inline(always)]
    pub(crate) fn with_spectrum(self, spectrum: &'a Allocation) -> Self {
        Self { spectrum: Some(spectrum), ..self }
    }

    /// Runs a filter's `preparation` instead, on the workspace that this call would get.
    ///
    /// # Safety
    /// The caller has `spectrum` exclusively.
    pub(crate) unsafe fn prepare(
        self,
        preparation: &PlanInner,
        kernel: Argument<'_>,
        spectrum: &Allocation,
    ) -> Result<()> {
        self.check_resources()?;
        submit::with_temporaries(&self, |lent, _| {
            let workspace = (self.plan.workspace_bytes > 0 && self.workspace.is_none())
                .then(|| workspace::workspace_in(&mut lent.workspace, self.plan));
            let call = Call {
                queue: self.queue,
                workspace: workspace.transpose()?.or(self.workspace),
                ..Call::new(preparation, None)
            };
            call.run(Style::Preserving, kernel, Argument { first: Plane::of(spectrum), ..kernel })
        })
    }

    /// Waits for all that its plan, or an equal one, has submitted. The C library has no buffers that would.
    #[doc(hidden)]
    pub fn wait_for_earlier_calls(self) -> Result<()> {
        self.plan.queue.context().check_process()?;
        self.plan.in_flight.wait(crate::in_flight::Access::Write)
    }

    #[inline(always)]
    fn spectrum_address(&self) -> *mut u8 {
        self.spectrum.map_or(std::ptr::null_mut(), |spectrum| spectrum.address)
    }

    /// Submits the transform to `queue`. If all its data is in [`Buffer`]s, the call may return
    /// before the work is done; with any host array it waits, since that is only borrowed.
    pub fn on(self, queue: &'a Queue) -> Self {
        Self { queue: Some(queue), ..self }
    }

    /// Uses `workspace` instead of the plan's own pool. It must hold at least
    /// [`workspace_bytes`](crate::Plan::workspace_bytes), and what it holds does not matter.
    pub fn with_workspace(self, workspace: &'a mut Buffer<u8>) -> Self {
        Self { workspace: Some(&workspace.allocation), ..self }
    }

    /// Uses `scratch` as the workspace if the plan runs on the host, and an aligned part of it is enough.
    #[cfg(feature = "rustfft")]
    #[inline(always)]
    pub(crate) fn with_scratch(self, scratch: &'a mut [u8]) -> Self {
        Self { scratch, ..self }
    }

    /// As [`Plan::execute`](crate::Plan::execute).
    #[inline(always)]
    pub fn execute<I, O>(self, input: &I, output: &mut O) -> Result<()>
    where
        I: Data + ?Sized,
        O: DataMut + ?Sized,
    {
        output.make_unique();
        self.plan.signature.check_strides(input, output)?;
        self.run(Style::Preserving, input.argument(), output.argument_mut())
    }

    /// As [`Plan::execute_disposing`](crate::Plan::execute_disposing).
    #[inline(always)]
    pub fn execute_disposing<I, O>(self, input: &mut I, output: &mut O) -> Result<()>
    where
        I: DataMut + ?Sized,
        O: DataMut + ?Sized,
    {
        input.make_unique();
        output.make_unique();
        self.plan.signature.check_strides(input, output)?;
        self.run(Style::Disposing, input.argument_mut(), output.argument_mut())
    }

    /// As [`Plan::execute_in_place`](crate::Plan::execute_in_place).
    #[inline(always)]
    pub fn execute_in_place<D: DataMut + ?Sized>(self, data: &mut D) -> Result<()> {
        data.make_unique();
        data.check_strides(
            "data strides",
            &self.plan.signature.in_place(&data.argument()).strides,
        )?;
        let data = data.argument_mut();
        self.run(Style::InPlace, data, data)
    }

    /// Runs the plan on addresses of its device, for callers that have no Rust type for their data.
    /// Each pair is a side's planes, from where the offsets count; only planar data uses the second.
    ///
    /// On a [queue](Self::on) it may return before the work is done, and ordering other uses of that
    /// memory is up to you.
    ///
    /// # Safety
    /// - Each element of the two layouts is memory of the plan's device, aligned for one real number.
    ///   Nothing else need be: gaps and offsets are never touched.
    /// - In place, `input` equals `output`. Out of place, no output element is an input element.
    /// - Until the work has ended nothing else writes the input's elements, or touches the output's or
    ///   a disposable input's.
    #[inline(always)]
    pub unsafe fn execute_raw(self, input: [*mut u8; 2], output: [*mut u8; 2]) -> Result<()> {
        self.check_resources()?;
        let Some(backend) = self.plan.backend.as_deref() else { return Ok(()) };
        // SAFETY: the caller vouches for the planes.
        unsafe {
            match self.plan.runs_on_host {
                true => self.run_on_host(backend, input, output),
                false => submit::raw(self, backend, (input, output)),
            }
        }
    }

    // Inlined so that all but a few comparisons fold away: a small transform takes nanoseconds.
    #[inline(always)]
    pub(crate) fn run(self, style: Style, input: Argument<'_>, output: Argument<'_>) -> Result<()> {
        let plan = self.plan;
        plan.signature.check(style, &input, &output)?;
        self.check_devices(&input, &output)?;
        let Some(backend) = plan.backend.as_deref() else { return Ok(()) };
        if !plan.runs_on_host {
            // SAFETY: the arguments are checked, and borrowed as `style` says.
            return unsafe { submit::to_device(self, backend, input, output) };
        }
        let addresses = |argument: Argument<'_>| {
            [argument.first.address, argument.second.unwrap_or(argument.first).address]
        };
        // SAFETY: the arguments are checked, whatever is written is borrowed exclusively, and on
        // the host the work ends before those borrows do.
        unsafe { self.run_on_host(backend, addresses(input), addresses(output)) }
    }

    /// # Safety
    /// The plan runs on the host, and the planes suit it for the length of this call.
    #[inline(always)]
    unsafe fn run_on_host(
        self,
        backend: &dyn DynPlan,
        input: [*mut u8; 2],
        output: [*mut u8; 2],
    ) -> Result<()> {
        let plan = self.plan;
        if let Some(function) = &plan.function {
            // SAFETY: the caller vouches for the planes.
            unsafe { function.call(input[0], output[0]) };
            return Ok(());
        }
        let spectrum = self.spectrum_address();
        let slack = self.scratch.as_ptr().addr().wrapping_neg() % ALIGNMENT;
        let workspace = match self.workspace {
            Some(workspace) => workspace.address,
            None if plan.workspace_bytes == 0 => std::ptr::null_mut(),
            None if self.scratch.len().saturating_sub(slack) >= plan.workspace_bytes => {
                self.scratch[slack..].as_mut_ptr()
            }
            None => {
                // SAFETY: the caller vouches for the planes.
                return unsafe {
                    run_pooled(plan, self.reservation, backend, (input, output), spectrum)
                };
            }
        };
        // SAFETY: the caller vouches for the planes, and the workspace is checked and borrowed.
        unsafe {
            backend.execute(
                plan.queue.backend(),
                &Operands::new(input, output, workspace).with_spectrum(spectrum),
            )
        }
    }

    #[inline(always)]
    fn check_devices(&self, input: &Argument<'_>, output: &Argument<'_>) -> Result<()> {
        for (name, argument) in [("input", input), ("output", output)] {
            for plane in argument.planes().into_iter().flatten() {
                plane.check_device(name, &self.plan.queue)?;
            }
        }
        self.check_resources()
    }

    #[inline(always)]
    fn check_resources(&self) -> Result<()> {
        if let Some(queue) = self.queue {
            self.plan.queue.context().check_owns("queue", queue.context())?;
        }
        self.workspace.map_or(Ok(()), |workspace| check_workspace(self.plan, workspace))
    }
}

fn check_workspace(plan: &PlanInner, workspace: &Allocation) -> Result<()> {
    plan.queue.context().check_owns("workspace", workspace.queue.context())?;
    if workspace.bytes < plan.workspace_bytes {
        let rule = format!("must be at least {} bytes", plan.workspace_bytes);
        return Err(Error::invalid("workspace length", workspace.bytes, rule));
    }
    if !workspace.address.addr().is_multiple_of(ALIGNMENT) {
        let rule = format!("must be aligned to {ALIGNMENT} bytes");
        return Err(Error::invalid("workspace", format_args!("{:p}", workspace.address), rule));
    }
    Ok(())
}

/// # Safety
/// The plan runs on the host, and the planes suit it for the length of this call.
unsafe fn run_pooled(
    plan: &PlanInner,
    reservation: Option<&Reservation>,
    backend: &dyn DynPlan,
    (input, output): Planes,
    spectrum: *mut u8,
) -> Result<()> {
    workspace::lend(plan, reservation, |lent| {
        let workspace = workspace::workspace_in(&mut lent.workspace, plan)?;
        let operands = Operands::new(input, output, workspace.address).with_spectrum(spectrum);
        // SAFETY: the workspace is this call's alone, and the caller vouches for the planes.
        unsafe { backend.execute(plan.queue.backend(), &operands) }
    })
}
