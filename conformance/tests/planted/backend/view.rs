//! Reads and writes one side of a call, whatever its format.

use anyfft::backend::Side;
use anyfft::{Complex, Precision, f16};

pub struct View {
    pub precision: Precision,
    pub side: Side,
    pub planes: [*mut u8; 2],
}

impl View {
    /// The real part and any imaginary part of the element that is `distance` from the first.
    fn parts(&self, distance: isize) -> impl Iterator<Item = *mut u8> {
        let array_type = self.side.array_type();
        let [first, second] = [0, 1].map(|plane| {
            let index = self.side.offsets()[plane] as isize + distance;
            let size = array_type.element_bytes(self.precision) as isize;
            self.planes[plane].wrapping_offset(index * size)
        });
        let neighbour = first.wrapping_add(self.precision.bytes());
        [(first, true), (second, array_type.is_planar()), (neighbour, array_type.is_interleaved())]
            .into_iter()
            .filter_map(|(part, exists)| exists.then_some(part))
    }

    /// # Safety
    /// There is readable memory at `distance`.
    pub unsafe fn read(&self, distance: isize) -> Complex<f64> {
        // SAFETY: the caller vouches for the memory, and planes are aligned for their reals.
        let mut parts = self.parts(distance).map(|part| unsafe {
            match self.precision {
                Precision::Half => part.cast::<f16>().read().into(),
                Precision::Single => part.cast::<f32>().read().into(),
                _ => part.cast::<f64>().read(),
            }
        });
        Complex::new(parts.next().unwrap(), parts.next().unwrap_or(0.0))
    }

    /// # Safety
    /// There is writable memory at `distance`.
    pub unsafe fn write(&self, distance: isize, value: Complex<f64>) {
        for (part, value) in self.parts(distance).zip([value.re, value.im]) {
            // SAFETY: the caller vouches for the memory, and planes are aligned for their reals.
            unsafe {
                match self.precision {
                    Precision::Half => part.cast::<f16>().write(f16::from_f64(value)),
                    Precision::Single => part.cast::<f32>().write(value as f32),
                    _ => part.cast::<f64>().write(value),
                }
            }
        }
    }
}
