//! realfft's traits, on a plan of either direction.

use super::{ComplexToReal, FftError, FftNum, RealToComplex};
use crate::adapting::or_panic;
use crate::{Complex, Element, Plan, Real};

type Outcome = Result<(), FftError>;

pub(super) struct Adapter {
    /// That of the real side.
    pub len: usize,
    /// There is none if `len` is 0, which realfft allows.
    pub plan: Option<Plan>,
    pub scratch_len: usize,
}

impl Adapter {
    fn bins(&self) -> usize {
        self.len / 2 + 1
    }

    /// `None` is a call that brings no scratch.
    #[inline]
    fn check<T>(
        &self,
        wanted: [usize; 2],
        given: [usize; 2],
        scratch: Option<&[Complex<T>]>,
    ) -> Outcome {
        match scratch.map(|scratch| (self.scratch_len, scratch.len())) {
            _ if given[0] != wanted[0] => Err(FftError::InputBuffer(wanted[0], given[0])),
            _ if given[1] != wanted[1] => Err(FftError::OutputBuffer(wanted[1], given[1])),
            Some((least, len)) if len < least => Err(FftError::ScratchBuffer(least, len)),
            _ => Ok(()),
        }
    }

    #[inline]
    fn execute<T: Real>(
        &self,
        input: &mut [impl Element],
        output: &mut [impl Element],
        scratch: Option<&mut [Complex<T>]>,
    ) {
        if let Some(plan) = &self.plan {
            let scratch = bytemuck::cast_slice_mut(scratch.unwrap_or_default());
            or_panic(plan.call().with_scratch(scratch).execute_disposing(input, output));
        }
    }

    /// Makes the zero bin real, and the Nyquist bin if there is one. Says of each whether it was not.
    #[inline]
    fn make_ends_real<T: FftNum>(&self, bins: &mut [Complex<T>]) -> [bool; 2] {
        let mut clear = |bin: usize| !std::mem::replace(&mut bins[bin].im, T::zero()).is_zero();
        [
            self.len > 0 && clear(0),
            self.len > 0 && self.len.is_multiple_of(2) && clear(self.len / 2),
        ]
    }

    #[inline]
    fn forward<T: FftNum + Real>(
        &self,
        input: &mut [T],
        output: &mut [Complex<T>],
        scratch: Option<&mut [Complex<T>]>,
    ) -> Outcome {
        self.check([self.len, self.bins()], [input.len(), output.len()], scratch.as_deref())?;
        self.execute(input, output, scratch);
        // A rounding error there would make the inverse report this very spectrum.
        self.make_ends_real(output);
        Ok(())
    }

    #[inline]
    fn inverse<T: FftNum + Real>(
        &self,
        input: &mut [Complex<T>],
        output: &mut [T],
        scratch: Option<&mut [Complex<T>]>,
    ) -> Outcome {
        self.check([self.bins(), self.len], [input.len(), output.len()], scratch.as_deref())?;
        let [first, last] = self.make_ends_real(input);
        self.execute(input, output, scratch);
        if first || last { Err(FftError::InputValues(first, last)) } else { Ok(()) }
    }
}

/// The two traits differ only in which side is real.
macro_rules! implement {
    ($trait:ident by $method:ident, from $input:ty: $input_len:ident, to $output:ty: $output_len:ident) => {
        impl<T: FftNum + Real> $trait<T> for Adapter {
            fn process(&self, input: &mut [$input], output: &mut [$output]) -> Outcome {
                self.$method(input, output, None)
            }

            fn process_with_scratch(
                &self,
                input: &mut [$input],
                output: &mut [$output],
                scratch: &mut [Complex<T>],
            ) -> Outcome {
                self.$method(input, output, Some(scratch))
            }

            fn get_scratch_len(&self) -> usize {
                self.scratch_len
            }

            fn len(&self) -> usize {
                self.len
            }

            fn make_input_vec(&self) -> Vec<$input> {
                bytemuck::zeroed_vec($trait::<T>::$input_len(self))
            }

            fn make_output_vec(&self) -> Vec<$output> {
                bytemuck::zeroed_vec($trait::<T>::$output_len(self))
            }

            fn make_scratch_vec(&self) -> Vec<Complex<T>> {
                bytemuck::zeroed_vec(self.scratch_len)
            }
        }
    };
}

implement!(RealToComplex by forward, from T: len, to Complex<T>: complex_len);
implement!(ComplexToReal by inverse, from Complex<T>: complex_len, to T: len);
