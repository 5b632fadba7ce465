//! Convolution of an endless signal, by uniformly partitioned overlap-save.
//!
//! The kernel is cut into partitions as long as a block. Each block of input is transformed once, together with the one
//! before it, and its spectrum joins a delay line. An output block is the inverse transform of the sum of each partition's
//! spectrum times the input's spectrum of as many blocks ago. See Wefers, "Partitioned convolution algorithms for real-time
//! auralization" (2015).

use std::fmt;

use crate::data::Argument;
use crate::{
    Buffer, Complex, Descriptor, Device, Error, Norm, Operand, OperandMut, Plan, Queue, Real,
    Result, shaped,
};

/// Convolves a real signal with a long kernel as it arrives, one block at a time, with no delay beyond the block.
///
/// On the CPU, none of its methods allocates or takes a lock that another plan can hold, so it is fit for an audio
/// callback. On a GPU its state stays on the device.
///
/// ```
/// use anyfft::{Device, StreamingFilter};
///
/// let mut echo = StreamingFilter::new(&Device::cpu()?, 2, &[1.0_f32, 0.0, 0.0, 0.5])?;
/// let mut output = [0.0_f32; 2];
/// echo.process(&[8.0, 0.0], &mut output)?;
/// assert_eq!(output.map(f32::round), [8.0, 0.0]);
/// echo.process(&[0.0, 0.0], &mut output)?;
/// assert_eq!(output.map(f32::round), [0.0, 4.0]);
/// # Ok::<(), anyfft::Error>(())
/// ```
pub struct StreamingFilter<T> {
    queue: Queue,
    forward: Plan,
    inverse: Plan,
    block: usize,
    partitions: usize,
    /// The last two blocks of input.
    recent: Buffer<T>,
    /// Two blocks, on their way to or from a transform.
    frame: Buffer<T>,
    /// The spectrum of each partition.
    kernel: Buffer<Complex<T>>,
    /// The spectra of as many frames of input, each older than the one before it, from `newest` and wrapping round.
    delay_line: Buffer<Complex<T>>,
    newest: usize,
    sum: Buffer<Complex<T>>,
}

impl<T: Real> StreamingFilter<T> {
    /// One that takes `block` samples at a time, in single or double precision. Until then, its input has been silent.
    pub fn new(
        device: &Device,
        block: usize,
        kernel: &(impl Operand<Element = T> + ?Sized),
    ) -> Result<Self> {
        let taps = len_of(kernel);
        if block == 0 || taps == 0 {
            let field = if block == 0 { "block length" } else { "kernel length" };
            return Err(Error::invalid(field, 0, "must be at least 1"));
        }
        if T::PRECISION == crate::Precision::Half {
            return Err(Error::unsupported(
                "a streaming filter in half precision, whose sums would be too coarse",
            ));
        }
        let transform =
            Descriptor::real_forward::<T>([block.saturating_mul(2)]).norm(Norm::Backward);
        let forward = transform.plan(device)?;
        let inverse = transform.inverse().hermitian_input().disposable_input().plan(device)?;
        [&forward, &inverse].into_iter().try_for_each(Plan::reserve_workspace)?;
        let partitions = taps.div_ceil(block);
        let spectra = || device.zeros(partitions * (block + 1));
        let mut filter = Self {
            queue: device.create_queue()?,
            forward,
            inverse,
            block,
            partitions,
            recent: device.zeros(2 * block)?,
            frame: device.zeros(2 * block)?,
            kernel: spectra()?,
            delay_line: spectra()?,
            newest: 0,
            sum: device.zeros(block + 1)?,
        };
        filter.set_kernel(kernel)?;
        // Filling the delay line makes its pages resident now, and not one by one as blocks arrive.
        filter.reset().map(|()| filter)
    }

    /// The samples that each call takes and gives.
    pub fn block_len(&self) -> usize {
        self.block
    }

    /// The queue that its work is submitted to.
    pub fn queue(&self) -> &Queue {
        &self.queue
    }

    /// Takes the next block of the signal, and gives that of the result.
    pub fn process(
        &mut self,
        input: &(impl Operand<Element = T> + ?Sized),
        output: &mut (impl OperandMut<Element = T> + ?Sized),
    ) -> Result<()> {
        let (queue, block, bins) = (&self.queue, self.block, self.block + 1);
        for (field, plane) in [("input length", input.plane()), ("output length", output.plane())] {
            if plane.bytes != block * size_of::<T>() {
                return Err(Error::invalid(
                    field,
                    plane.bytes / size_of::<T>(),
                    format!("must be the block's, {block}"),
                ));
            }
            plane.check_device("buffer", queue)?;
        }
        let [mut older, mut newer] = self.recent.views_mut([0..block, block..2 * block])?;
        queue.copy(&newer, &mut older)?;
        queue.copy(&shaped(input, [block]), &mut newer)?;

        self.newest = (self.newest + self.partitions - 1) % self.partitions;
        let spectrum = |index: usize| index * bins..(index + 1) * bins;
        self.forward
            .on(queue)
            .execute(&self.recent, &mut self.delay_line.view_mut(spectrum(self.newest))?)?;
        queue.fill(&mut self.sum, Complex::default())?;
        for (partition, frame) in (self.newest..self.partitions).chain(0..self.newest).enumerate() {
            queue.multiply_add(
                &self.delay_line.view(spectrum(frame))?,
                &self.kernel.view(spectrum(partition))?,
                &mut self.sum,
            )?;
        }
        self.inverse.on(queue).execute_disposing(&mut self.sum, &mut self.frame)?;
        // The first half has wrapped round.
        queue.copy(&self.frame.view(block..)?, &mut shaped(output, [block]))
    }

    /// Replaces the kernel with one that is no longer than the first, rounded up to whole blocks. It applies to past
    /// input too.
    pub fn set_kernel(&mut self, kernel: &(impl Operand<Element = T> + ?Sized)) -> Result<()> {
        let (queue, block, taps) = (&self.queue, self.block, len_of(kernel));
        if taps > self.partitions * block {
            return Err(Error::invalid(
                "kernel length",
                taps,
                format!("must be at most {}", self.partitions * block),
            ));
        }
        let kernel = Argument::of(kernel);
        kernel.first.check_device("kernel", queue)?;
        for partition in 0..self.partitions {
            let own = (partition * block).min(taps)..((partition + 1) * block).min(taps);
            queue.fill(&mut self.frame, T::default())?;
            let part = Argument { first: kernel.first.slice::<T>(own.clone()), ..kernel };
            queue.copy_argument(part, Argument::of(&self.frame.view_mut(..own.len())?))?;
            let mut spectrum =
                self.kernel.view_mut(partition * (block + 1)..(partition + 1) * (block + 1))?;
            self.forward.on(queue).execute(&self.frame, &mut spectrum)?;
        }
        Ok(())
    }

    /// Forgets the signal so far.
    pub fn reset(&mut self) -> Result<()> {
        self.queue.fill(&mut self.recent, T::default())?;
        self.queue.fill(&mut self.delay_line, Complex::default())
    }
}

fn len_of<A: Operand + ?Sized>(array: &A) -> usize {
    array.plane().bytes / size_of::<A::Element>()
}

impl<T> fmt::Debug for StreamingFilter<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "StreamingFilter({} blocks of {} on {})",
            self.partitions,
            self.block,
            self.forward.device_info()
        )
    }
}
