//! The factors between the two halves of a long line's transform.

use std::f64::consts::TAU;
use std::iter::StepBy;
use std::ops::Range;

use anyfft::{Buffer, Complex, Device, Error, Precision, Queue, Real, Result, shaped};

/// Each root of unity is the product of one from each table, so both are short.
pub struct Twiddles {
    fine: Vec<Complex<f64>>,
    coarse: Vec<Complex<f64>>,
    fine_bits: u32,
    /// This rank's. Each is whole, with `members` numbers in each element.
    columns: Range<usize>,
    shape: [usize; 2],
    is_forward: bool,
    members: usize,
    on_device: Option<DeviceTable>,
}

/// A device with memory of its own has a factor for each element of one member.
struct DeviceTable {
    factors: Buffer<u8>,
    queue: Queue,
    device: Device,
}

impl Twiddles {
    pub fn new(shape: [usize; 2], columns: Range<usize>, members: usize, is_forward: bool) -> Self {
        Self {
            fine: Vec::new(),
            coarse: Vec::new(),
            fine_bits: 0,
            shape,
            is_forward,
            columns,
            members,
            on_device: None,
        }
    }

    /// This waits until the rest of the plan has its memory, so that one that is too large fails at once.
    pub fn fill(&mut self, device: &Device, precision: Precision) -> Result<()> {
        let (length, is_forward) = (self.shape[0] * self.shape[1], self.is_forward);
        let root = |step: usize| {
            // The nearer way round has the smaller rounding error.
            let steps = step as f64 - if 2 * step > length { length as f64 } else { 0.0 };
            Complex::cis(if is_forward { -TAU } else { TAU } * (steps / length as f64))
        };
        let table = |steps: StepBy<Range<usize>>| {
            let mut table = Vec::new();
            table
                .try_reserve_exact(steps.len())
                .map_err(|_| Error::out_of_memory(16 * steps.len()))?;
            table.extend(steps.map(root));
            Result::Ok(table)
        };
        self.fine_bits = length.ilog2().div_ceil(2);
        self.fine = table((0..1 << self.fine_bits).step_by(1))?;
        self.coarse = table((0..length).step_by(1 << self.fine_bits))?;
        if !device.runs_on_host() {
            let factors = match precision {
                Precision::Double => self.upload(device, |root| root),
                _ => self.upload(device, single),
            }?;
            self.on_device = Some(DeviceTable {
                factors,
                queue: device.create_queue()?,
                device: device.clone(),
            });
        }
        Ok(())
    }

    /// Those of this rank's elements, in order.
    fn roots(&self) -> impl Iterator<Item = Complex<f64>> {
        let steps =
            self.columns.clone().flat_map(|column| (0..self.shape[0]).map(move |row| row * column));
        steps.map(|step| {
            self.coarse[step >> self.fine_bits] * self.fine[step & (self.fine.len() - 1)]
        })
    }

    fn upload<T: Real>(
        &self,
        device: &Device,
        round: fn(Complex<f64>) -> Complex<T>,
    ) -> Result<Buffer<u8>> {
        let mut factors = Device::cpu()?.zeros(self.columns.len() * self.shape[0])?;
        let factors = factors.as_mut_slice().expect("it is on the host");
        factors.iter_mut().zip(self.roots()).for_each(|(factor, root)| *factor = round(root));
        device.upload(factors).map(Buffer::cast)
    }

    /// # Safety
    /// `array` holds this rank's columns in the device's memory, and nothing else is using them.
    pub unsafe fn apply(&self, array: *mut u8, precision: Precision) -> Result<()> {
        // SAFETY: the caller vouches for it.
        unsafe {
            match precision {
                Precision::Double => self.multiply::<f64>(array.cast(), |value, root| value * root),
                _ => self.multiply::<f32>(array.cast(), |value, root| value * single(root)),
            }
        }
    }

    /// # Safety
    /// As for [`apply`](Self::apply).
    unsafe fn multiply<T: Real>(
        &self,
        array: *mut Complex<T>,
        product: impl Fn(Complex<T>, Complex<f64>) -> Complex<T>,
    ) -> Result<()> {
        let points = self.columns.len() * self.shape[0];
        let len = points * self.members;
        // SAFETY: the array has `len` elements, and the table is only read.
        unsafe {
            match &self.on_device {
                _ if len == 0 => {}
                None => {
                    let elements =
                        std::slice::from_raw_parts_mut(array, len).chunks_mut(self.members);
                    for (members, root) in elements.zip(self.roots()) {
                        members.iter_mut().for_each(|value| *value = product(*value, root));
                    }
                }
                Some(DeviceTable { factors, queue, device }) => {
                    let factors =
                        device.wrap_buffer::<Complex<T>>(factors.address().cast(), points)?;
                    let mut array = device.wrap_buffer(array, len)?;
                    queue.multiply_in_place(
                        &shaped(&factors, [points, 1]),
                        &mut shaped(&mut array, [points, self.members]),
                    )?;
                    queue.synchronize()?;
                }
            }
        }
        Ok(())
    }
}

fn single(root: Complex<f64>) -> Complex<f32> {
    Complex::new(root.re as f32, root.im as f32)
}
