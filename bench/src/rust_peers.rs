//! rustfft with realfft, and zaft, on the packed 1-D cases that they take.

use std::hint::black_box;
use std::slice;

use anyfft::{Complex, Descriptor, Placement, PlanKind, Precision};
use realfft::RealFftPlanner;
use rustfft::{FftDirection, FftNum, FftPlanner};

use crate::arrays::Arrays;
use crate::races::Rival;

/// Each way that each has to do what `descriptor` asks.
pub fn rivals<'a>(descriptor: &Descriptor, arrays: &'a Arrays) -> Vec<Rival<'a>> {
    let (kind, precision) = (descriptor.kind(), descriptor.precision());
    let is_in_place = descriptor.placement() == Placement::InPlace;
    let may_destroy_input = descriptor.is_input_disposable();
    let mut packed = Descriptor::new(kind, precision, descriptor.lengths())
        .batch_axes(descriptor.batch_lengths());
    if is_in_place {
        packed = packed.in_place();
    }
    if may_destroy_input {
        packed = packed.disposable_input();
    }
    let (&[length], true) = (descriptor.lengths(), *descriptor == packed) else {
        return Vec::new();
    };
    let lines = Lines { arrays, kind, length, is_in_place, may_destroy_input };
    match precision {
        Precision::Single => lines.rivals::<f32>(),
        Precision::Double => lines.rivals::<f64>(),
        _ => Vec::new(),
    }
}

/// A batch of packed lines.
#[derive(Clone, Copy)]
struct Lines<'a> {
    arrays: &'a Arrays,
    kind: PlanKind,
    length: usize,
    is_in_place: bool,
    may_destroy_input: bool,
}

impl<'a> Lines<'a> {
    fn rivals<T: Float>(self) -> Vec<Rival<'a>> {
        match self.kind {
            PlanKind::ComplexForward | PlanKind::ComplexInverse => {
                self.rustfft::<T>().into_iter().chain(self.zaft::<T>()).collect()
            }
            PlanKind::RealForward => vec![self.real_forward::<T>()],
            PlanKind::RealInverse => vec![self.real_inverse::<T>()],
            _ => Vec::new(),
        }
    }

    /// A rival that gets the input, the output and `scratch_len` elements that start on a cache line.
    /// In place the input is empty, and the output holds the data.
    fn rival<I, O, T: Float>(
        self,
        name: &'static str,
        scratch_len: usize,
        mut call: impl FnMut(&mut [I], &mut [O], &mut [Complex<T>]) + 'a,
    ) -> Rival<'a> {
        let mut storage = vec![Complex::from(T::zero()); scratch_len + 8];
        let start = storage.as_ptr().align_offset(64).min(8);
        let [[input, _], [output, _]] = self.arrays.pointers();
        let [input_bytes, output_bytes] = self.arrays.bytes;
        let input_len = if self.is_in_place { 0 } else { input_bytes / size_of::<I>() };
        Rival::new(name, move |calls| {
            // SAFETY: the arrays hold these types, the slices do not overlap, and rivals run one at a time.
            let (input, output) = unsafe {
                (
                    slice::from_raw_parts_mut(input.cast(), input_len),
                    slice::from_raw_parts_mut(output.cast(), output_bytes / size_of::<O>()),
                )
            };
            let scratch = &mut storage[start..][..scratch_len];
            (0..calls).for_each(|_| call(black_box(&mut *input), output, scratch));
        })
    }

    fn rustfft<T: Float>(self) -> Vec<Rival<'a>> {
        let direction =
            if self.kind.is_inverse() { FftDirection::Inverse } else { FftDirection::Forward };
        let fft = FftPlanner::<T>::new().plan_fft(self.length, direction);
        let (in_place, scratch_len) = (fft.clone(), fft.get_inplace_scratch_len());
        if self.is_in_place {
            return vec![self.rival("rustfft", scratch_len, move |_: &mut [T], data, scratch| {
                in_place.process_with_scratch(data, scratch);
            })];
        }
        vec![
            self.rival(
                "rustfft",
                fft.get_immutable_scratch_len(),
                move |input, output, scratch| {
                    fft.process_immutable_with_scratch(input, output, scratch);
                },
            ),
            self.rival("rustfft", scratch_len, move |input, output, scratch| {
                output.copy_from_slice(input);
                in_place.process_with_scratch(output, scratch);
            }),
        ]
    }

    /// None without the feature, since zaft takes minutes to compile.
    #[cfg(not(feature = "zaft"))]
    #[expect(clippy::extra_unused_type_parameters)]
    fn zaft<T>(self) -> Option<Rival<'a>> {
        None
    }

    #[cfg(feature = "zaft")]
    fn zaft<T: Float>(self) -> Option<Rival<'a>> {
        let fft = T::ZAFT_PLANNERS[usize::from(self.kind.is_inverse())](self.length).ok()?;
        // A failure shows when the results are compared.
        Some(if self.is_in_place {
            self.rival("zaft", fft.scratch_length(), move |_: &mut [T], data, scratch| {
                let _ = fft.execute_with_scratch(data, scratch);
            })
        } else {
            self.rival("zaft", fft.out_of_place_scratch_length(), move |input, output, scratch| {
                let _ = fft.execute_out_of_place_with_scratch(input, output, scratch);
            })
        })
    }

    /// realfft overwrites its input and cannot work in place, so each line is copied first.
    fn real_forward<T: Float>(self) -> Rival<'a> {
        let Self { length, is_in_place, .. } = self;
        let fft = RealFftPlanner::<T>::new().plan_fft_forward(length);
        let mut copy = fft.make_input_vec();
        self.rival("rustfft", fft.get_scratch_len(), move |input: &mut [T], output, scratch| {
            for (index, spectrum) in output.chunks_mut(length / 2 + 1).enumerate() {
                let line = if is_in_place {
                    bytemuck::cast_slice::<Complex<T>, T>(spectrum)
                } else {
                    &input[index * length..]
                };
                copy.copy_from_slice(&line[..length]);
                // A failure shows when the results are compared.
                let _ = fft.process_with_scratch(&mut copy, spectrum, scratch);
            }
        })
    }

    /// Each spectrum is copied first, unless realfft may overwrite it and it is apart from the output.
    fn real_inverse<T: Float>(self) -> Rival<'a> {
        let Self { length, is_in_place, may_destroy_input, .. } = self;
        let fft = RealFftPlanner::<T>::new().plan_fft_inverse(length);
        let mut copy = fft.make_input_vec();
        let bins = copy.len();
        let distance = if is_in_place { 2 * bins } else { length };
        self.rival("rustfft", fft.get_scratch_len(), move |input, output: &mut [T], scratch| {
            for (index, line) in output.chunks_mut(distance).enumerate() {
                let spectrum = if is_in_place {
                    copy.copy_from_slice(bytemuck::cast_slice(line));
                    &mut copy
                } else if may_destroy_input {
                    &mut input[index * bins..][..bins]
                } else {
                    copy.copy_from_slice(&input[index * bins..][..bins]);
                    &mut copy
                };
                // A failure shows when the results are compared.
                let _ = fft.process_with_scratch(spectrum, &mut line[..length], scratch);
            }
        })
    }
}

#[cfg(feature = "zaft")]
type ZaftPlanner<T> =
    fn(usize) -> Result<std::sync::Arc<dyn zaft::FftExecutor<T> + Send + Sync>, zaft::ZaftError>;

trait Float: FftNum + bytemuck::Pod {
    /// Forward and inverse.
    #[cfg(feature = "zaft")]
    const ZAFT_PLANNERS: [ZaftPlanner<Self>; 2];
}

impl Float for f32 {
    #[cfg(feature = "zaft")]
    const ZAFT_PLANNERS: [ZaftPlanner<Self>; 2] =
        [zaft::Zaft::make_forward_fft_f32, zaft::Zaft::make_inverse_fft_f32];
}

impl Float for f64 {
    #[cfg(feature = "zaft")]
    const ZAFT_PLANNERS: [ZaftPlanner<Self>; 2] =
        [zaft::Zaft::make_forward_fft_f64, zaft::Zaft::make_inverse_fft_f64];
}
