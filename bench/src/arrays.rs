//! The input and the output that all rivals of a case share.

use std::rc::Rc;

use anyfft::backend::{HostMemory, Memory};
use anyfft::{Descriptor, Layout, Placement, PlanKind, Precision};
use anyhow::Result;

pub struct Arrays {
    /// The planes of the input and of the output: two each if they are planar, and otherwise one.
    memory: [Vec<Rc<HostMemory>>; 2],
    /// The size of each plane of the input and of the output.
    pub bytes: [usize; 2],
    descriptor: Descriptor,
    /// How far each plane is from a cache line's start.
    shift: usize,
}

impl Arrays {
    /// Zeros, which start `shift` bytes into a cache line.
    pub fn new(descriptor: &Descriptor, shift: usize) -> Result<Self> {
        let arrays = Self::untouched(descriptor, shift)?;
        arrays.fill(|_| 0.0);
        Ok(arrays)
    }

    /// The same, but their pages are not yet resident.
    pub fn untouched(descriptor: &Descriptor, shift: usize) -> Result<Self> {
        let sizes = descriptor.validate()?.plane_bytes();
        let bytes = sizes.map(|planes| planes[0].max(planes[1]));
        let [input, output] = [0, 1].map(|side| {
            let count = if sizes[side][1] == 0 { 1 } else { 2 };
            (0..count)
                .map(|_| HostMemory::new(bytes[side] + shift).map(Rc::new))
                .collect::<Result<_, _>>()
        });
        Ok(Self { memory: [input?, output?], bytes, descriptor: descriptor.clone(), shift })
    }

    /// The arrays of a transform whose input is this one's output.
    pub fn followed_by(&self, descriptor: &Descriptor) -> Result<Self> {
        let mut next = Self::new(descriptor, self.shift)?;
        next.memory[usize::from(descriptor.placement() == Placement::InPlace)]
            .clone_from(&self.memory[1]);
        Ok(next)
    }

    pub fn descriptor(&self) -> &Descriptor {
        &self.descriptor
    }

    fn planes(&self, side: usize) -> impl Iterator<Item = *mut u8> {
        self.memory[side].iter().map(|plane| plane.address().wrapping_add(self.shift))
    }

    /// The first and the last plane of what a transform reads, and the same of what it writes.
    pub fn pointers(&self) -> [[*mut u8; 2]; 2] {
        let is_in_place = self.descriptor.placement() == Placement::InPlace;
        [usize::from(is_in_place), 1].map(|side| {
            let planes = &self.memory[side];
            [0, planes.len() - 1].map(|plane| planes[plane].address().wrapping_add(self.shift))
        })
    }

    /// Gives each real of both arrays the value for its index, which runs on through the planes.
    pub fn fill(&self, value: impl Fn(usize) -> f64) {
        for (side, bytes) in self.bytes.into_iter().enumerate() {
            let reals = bytes / self.descriptor.precision().bytes();
            for (number, plane) in self.planes(side).enumerate() {
                for index in 0..reals {
                    // SAFETY: the plane has this many reals.
                    unsafe { self.write(plane, index, value(number * reals + index)) }
                }
            }
        }
    }

    /// Fills them with [`noise`] on which every library must agree.
    pub fn fill_with_valid_noise(&self) {
        self.fill(noise);
        let layout = self.descriptor.input_layout();
        if self.descriptor.kind() != PlanKind::RealInverse || layout.array_type().is_planar() {
            return;
        }
        // Bins 0 and n/2 of the last axis must be Hermitian along the others, as a real constant is. Where
        // only the lowest frequencies are held, the last bin counts as zero, and so it is.
        let (length, bins) = (self.descriptor.lengths(), layout.lengths());
        let (length, bins) = (length[length.len() - 1], bins[bins.len() - 1]);
        let input = self.pointers()[0][0];
        for (position, element) in self.elements(&layout).into_iter().enumerate() {
            let is_dropped = bins <= length / 2 && position % bins + 1 == bins;
            if is_dropped || (2 * (position % bins)).is_multiple_of(length) {
                // SAFETY: the array was sized for this layout.
                unsafe {
                    self.write(input, 2 * element, if is_dropped { 0.0 } else { 0.25 });
                    self.write(input, 2 * element + 1, 0.0);
                }
            }
        }
    }

    /// The reals of the output, plane after plane. It skips padding, which libraries leave as they like.
    pub fn result(&self) -> Vec<f64> {
        let layout = self.descriptor.output_layout();
        let parts = if layout.array_type().is_interleaved() { 2 } else { 1 };
        let (elements, mut reals) = (self.elements(&layout), Vec::new());
        for plane in self.planes(1) {
            let indices =
                elements.iter().flat_map(|element| parts * element..parts * (element + 1));
            // SAFETY: the plane was sized for this layout, and nothing runs on it meanwhile.
            reals.extend(indices.map(|index| unsafe {
                match self.descriptor.precision() {
                    Precision::Double => plane.cast::<f64>().add(index).read(),
                    _ => plane.cast::<f32>().add(index).read().into(),
                }
            }));
        }
        reals
    }

    /// A plain copy of as much as the smaller has.
    pub fn copy(&self) {
        for (input, output) in self.planes(0).zip(self.planes(1)) {
            // SAFETY: they are apart, and both have this size.
            unsafe { output.copy_from_nonoverlapping(input, self.bytes[0].min(self.bytes[1])) }
        }
    }

    /// Where each element lies, with the batch slowest and the last axis fastest.
    fn elements(&self, layout: &Layout) -> Vec<usize> {
        let batch = self.descriptor.batch_lengths().iter().zip(layout.distances());
        let axes = batch.chain(layout.lengths().iter().zip(layout.strides()));
        axes.fold(vec![layout.offsets()[0]], |starts, (&length, &stride)| {
            let line = |start: usize| {
                (0..length as isize).map(move |index| start.wrapping_add_signed(index * stride))
            };
            starts.into_iter().flat_map(line).collect()
        })
    }

    /// # Safety
    /// `plane` is one of these arrays' and has a real at `index`.
    unsafe fn write(&self, plane: *mut u8, index: usize, value: f64) {
        // SAFETY: the caller vouches for the place, and nothing runs on the arrays meanwhile.
        unsafe {
            match self.descriptor.precision() {
                Precision::Double => plane.cast::<f64>().add(index).write(value),
                _ => plane.cast::<f32>().add(index).write(value as f32),
            }
        }
    }
}

/// Uniform in ±½, the same for the same index, and exact in single precision.
pub fn noise(index: usize) -> f64 {
    let mixed = (index as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ (mixed >> 29)).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 40) as f64 / f64::from(1 << 24)
        - 0.5
}
