//! Arithmetic for a backend that has no kernel for it: an element at a time, on the host.

use super::{Arithmetic, Formula, HostMemory, Memory, Number, Queue};
use crate::{Complex, Result};

impl Arithmetic {
    /// Computes one row. It is plain and slow, and defines what any kernel must do, but for its rounding.
    ///
    /// # Safety
    /// `starts` are those of a row, in host memory.
    #[doc(hidden)]
    pub unsafe fn compute_row(&self, starts: [*mut u8; 4]) {
        let (Formula { factor, operands, conjugates, target }, row) =
            (*self.formula(), self.axes()[0]);
        for index in 0..row.length {
            let place = |operand: usize, number: Number| {
                let re = starts[operand]
                    .wrapping_add(index * row.strides[operand] as usize * number.bytes());
                [re, re.wrapping_add(number.precision.bytes())]
            };
            let [x, y, z] = [0, 1, 2].map(|operand| {
                let number = operands[operand]?;
                let [re, im] = place(operand, number);
                // SAFETY: the caller vouches for the element, which has a second part if it is complex.
                Some(unsafe {
                    (
                        number.precision.read(re),
                        number.is_complex.then(|| number.precision.read(im)),
                    )
                })
            });
            let y = y.map(|(re, im)| (re, im.map(|im| if conjugates { -im } else { im })));
            let constant = (factor != Complex::ONE)
                .then_some((factor.re, (factor.im != 0.0).then_some(factor.im)));
            let product =
                [x, y, constant].into_iter().flatten().reduce(times).unwrap_or((1.0, None));
            let (re, im) = z.map_or(product, |z| plus(product, z));
            let places = place(3, target);
            // SAFETY: as above, and the operands have been read.
            unsafe {
                target.precision.write(places[0], re);
                if target.is_complex {
                    target.precision.write(places[1], im.unwrap_or(0.0));
                }
            }
        }
    }

    /// Brings each row to the host, computes it there, and sends it back.
    ///
    /// # Safety
    /// As for [`Device::compute`](super::Device::compute).
    pub(super) unsafe fn compute_through_host(
        &self,
        queue: &impl Queue,
        operands: [*mut u8; 4],
    ) -> Result<()> {
        let (numbers, row) = (self.formula().numbers(), self.axes()[0]);
        let sizes = [0, 1, 2, 3].map(|operand| {
            let elements = if row.strides[operand] == 0 { 1 } else { row.length };
            numbers[operand].map_or(0, |number| elements * number.bytes())
        });
        let [x, y, z, target] = sizes.map(HostMemory::new);
        let memory = [x?, y?, z?, target?];
        let copies = memory.each_ref().map(Memory::address);
        // SAFETY: the caller vouches for each row on the device, and each copy has room for one.
        self.for_each_row(operands, |starts| unsafe {
            for operand in (0..3).filter(|&operand| sizes[operand] > 0) {
                queue.download(starts[operand], copies[operand], sizes[operand])?;
            }
            self.compute_row(copies);
            queue.upload(copies[3], starts[3], sizes[3])
        })
    }
}

/// A real part, and an imaginary one unless the number is real. Multiplying by a zero there would turn infinities into NaN.
type Value = (f64, Option<f64>);

fn times(a: Value, b: Value) -> Value {
    match (a, b) {
        ((a, Some(ai)), (b, Some(bi))) => (a * b - ai * bi, Some(a * bi + ai * b)),
        ((a, im), (real, None)) | ((real, None), (a, im)) => (a * real, im.map(|im| im * real)),
    }
}

fn plus((a, ai): Value, (b, bi): Value) -> Value {
    (a + b, ai.into_iter().chain(bi).reduce(|a, b| a + b))
}
