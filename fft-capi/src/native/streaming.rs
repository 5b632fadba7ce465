//! Convolution of an endless signal, block by block.

use std::ffi::{c_char, c_int, c_void};

use anyfft::{Descriptor, Device, Error, Precision, Real, Result, StreamingFilter};

use super::codes::{Coded, Pointers};
use super::devices::open;
use super::pointers::{Handle, Object, changing, create, destroy};
use crate::boundary::{check_array, list};
use crate::process::note_plan;

/// An `anyfft_streaming_filter`, of either precision.
type Streaming = Box<dyn Process>;

impl Object for Streaming {
    const NAME: &'static str = "streaming filter";
    const TAG: u64 = 0x6d61_6572_7473_f7a1;
}

trait Process {
    unsafe fn process(&mut self, input: *const c_void, output: *mut c_void) -> Result<()>;
    unsafe fn set_kernel(&mut self, kernel: *const c_void, taps: usize) -> Result<()>;
    fn reset(&mut self) -> Result<()>;
}

struct Typed<T> {
    filter: StreamingFilter<T>,
    /// The one whose memory the blocks are, unless that is the host's.
    holder: Option<Device>,
}

impl<T: Real> Typed<T> {
    unsafe fn boxed(
        device: Device,
        pointers: Pointers,
        block: usize,
        kernel: *const c_void,
        taps: usize,
    ) -> Result<Streaming> {
        let filter = StreamingFilter::new(&device, block, kernel_of::<T>(kernel, taps)?)?;
        let holder = Some(device).filter(|it| pointers != Pointers::Host && !it.runs_on_host());
        Ok(Box::new(Self { filter, holder }))
    }
}

unsafe fn kernel_of<'a, T>(kernel: *const c_void, taps: usize) -> Result<&'a [T]> {
    check_array("kernel", kernel.cast(), align_of::<T>())?;
    list("kernel", kernel.cast(), taps)
}

impl<T: Real> Process for Typed<T> {
    unsafe fn process(&mut self, input: *const c_void, output: *mut c_void) -> Result<()> {
        check_array("input", input.cast(), align_of::<T>())?;
        check_array("output", output.cast(), align_of::<T>())?;
        let (input, output, block) =
            (input.cast::<T>(), output.cast::<T>(), self.filter.block_len());
        if input.addr().abs_diff(output.addr()) < block * size_of::<T>() {
            return Err(Error::invalid(
                "output",
                format_args!("{output:p}"),
                "must not overlap the input",
            ));
        }
        match &self.holder {
            None => self.filter.process(
                list("input", input, block)?,
                std::slice::from_raw_parts_mut(output, block),
            ),
            Some(device) => {
                self.filter.process(
                    &device.wrap_buffer(input.cast_mut(), block)?,
                    &mut device.wrap_buffer(output, block)?,
                )?;
                self.filter.queue().synchronize()
            }
        }
    }

    unsafe fn set_kernel(&mut self, kernel: *const c_void, taps: usize) -> Result<()> {
        self.filter.set_kernel(kernel_of::<T>(kernel, taps)?)
    }

    fn reset(&mut self) -> Result<()> {
        self.filter.reset()
    }
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_create_streaming_filter(
    place: *mut *mut Handle<Streaming>,
    device: *const c_char,
    pointers: c_int,
    precision: c_int,
    block: usize,
    kernel: *const c_void,
    taps: usize,
) -> c_int {
    create(place, |_| {
        let (pointers, precision) = (Pointers::decode(pointers)?, Precision::decode(precision)?);
        let device = open(
            device,
            pointers,
            &Descriptor::new(anyfft::PlanKind::RealForward, precision, [block]),
        )?;
        let make = match precision {
            Precision::Double => Typed::<f64>::boxed,
            Precision::Single => Typed::<f32>::boxed,
            _ => return Err(Error::unsupported("a streaming filter in half precision")),
        };
        make(device.clone(), pointers, block, kernel, taps).inspect(|_| note_plan(&device))
    })
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_process_block(
    filter: *mut Handle<Streaming>,
    input: *const c_void,
    output: *mut c_void,
) -> c_int {
    changing(filter, |filter| filter.process(input, output))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_set_streaming_kernel(
    filter: *mut Handle<Streaming>,
    kernel: *const c_void,
    taps: usize,
) -> c_int {
    changing(filter, |filter| filter.set_kernel(kernel, taps))
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_reset_streaming_filter(filter: *mut Handle<Streaming>) -> c_int {
    changing(filter, |filter| filter.reset())
}

#[unsafe(no_mangle)]
unsafe extern "C" fn anyfft_destroy_streaming_filter(filter: *mut Handle<Streaming>) {
    destroy(filter);
}
