//! The usual filters, by their shapes.

use std::fmt;

use super::Filter;
use crate::data::Argument;
use crate::{Descriptor, Device, Element, Error, Operand, Response, Result};

fft_core::named_enum! {
    /// How much of a convolution of lengths `m` and `n` is kept.
    #[derive(Default)]
    pub enum Mode as "mode" {
        /// All `m + n - 1` points.
        #[default]
        Full = "full",
        /// The middle, in the first input's shape.
        Same = "same",
        /// The `|m - n| + 1` points that need no padding. One input must be at least as long as the
        /// other along every convolved axis.
        Valid = "valid",
    }
}

/// A [`Filter`] that has not been planned yet. Its arrays are packed and row-major; for any other layout,
/// refine its [`descriptor`](Self::descriptor) and give that to [`Filter::new`].
#[derive(Clone)]
#[must_use = "nothing is planned until `plan` is called"]
pub struct FilterBuilder<'a> {
    /// As if it were circular.
    circular: Descriptor,
    is_linear: bool,
    mode: Option<Mode>,
    correlates: bool,
    has_kernel_for_each: bool,
    kernel: Argument<'a>,
}

/// Starting a description. The data is of `E`.
impl Filter {
    /// Convolves arrays of this shape with a kernel, as if zeros lay all round them.
    pub fn linear<'a, E: Element>(
        shape: impl AsRef<[usize]>,
        kernel: &'a (impl Operand<Element = E> + ?Sized),
        kernel_shape: impl AsRef<[usize]>,
    ) -> FilterBuilder<'a> {
        FilterBuilder { is_linear: true, ..Self::circular::<E>(shape, kernel, kernel_shape) }
    }

    /// Convolves periodic arrays of this shape with a kernel that is no larger, whose first element is at the origin.
    ///
    /// ```
    /// let delay = anyfft::Filter::circular::<f64>([3], &[0.0, 1.0], [2]).plan(&anyfft::Device::cpu()?)?;
    /// let mut output = [0.0; 3];
    /// delay.execute(&[1.0, 2.0, 3.0], &mut output)?;
    /// assert_eq!(output.map(f64::round), [3.0, 1.0, 2.0]);
    /// # Ok::<(), anyfft::Error>(())
    /// ```
    pub fn circular<'a, E: Element>(
        shape: impl AsRef<[usize]>,
        kernel: &'a (impl Operand<Element = E> + ?Sized),
        kernel_shape: impl AsRef<[usize]>,
    ) -> FilterBuilder<'a> {
        let response = Response::Convolution(kernel_shape.as_ref().to_vec());
        FilterBuilder::new(Descriptor::filter::<E>(shape, response), Argument::of(kernel))
    }

    /// Multiplies each bin of the transform of arrays of this shape by its element of `spectrum`, which is real or
    /// complex. For real data the last axis has `n/2 + 1` bins.
    pub fn from_spectrum<'a, E: Element>(
        shape: impl AsRef<[usize]>,
        spectrum: &'a (impl Operand + ?Sized),
    ) -> FilterBuilder<'a> {
        FilterBuilder::new(
            Descriptor::filter::<E>(shape, Response::Spectrum),
            Argument::of(spectrum),
        )
    }
}

impl<'a> FilterBuilder<'a> {
    fn new(circular: Descriptor, kernel: Argument<'a>) -> Self {
        Self {
            circular,
            is_linear: false,
            mode: None,
            correlates: false,
            has_kernel_for_each: false,
            kernel,
        }
    }

    fn refined(self, refine: impl FnOnce(Descriptor) -> Descriptor) -> Self {
        Self { circular: refine(self.circular), ..self }
    }

    /// How much of a linear filter's result to keep, as in SciPy. The default is all.
    pub fn mode(self, mode: Mode) -> Self {
        Self { mode: Some(mode), ..self }
    }

    /// Correlates with the kernel, and does not convolve. A linear filter is then SciPy's `correlate`.
    pub fn correlation(self) -> Self {
        Self { correlates: true, ..self }
    }

    /// Filters `count` arrays in each call.
    pub fn batch(self, count: usize) -> Self {
        self.refined(|it| it.batch(count))
    }

    /// Gives each member of the [`batch`](Self::batch) a kernel of its own.
    pub fn kernel_for_each(self) -> Self {
        Self { has_kernel_for_each: true, ..self }
    }

    /// Puts the output in the input's buffer.
    pub fn in_place(self) -> Self {
        self.refined(Descriptor::in_place)
    }

    /// Multiplies the result by `factor`.
    pub fn scale(self, factor: f64) -> Self {
        self.refined(|it| it.scale(factor))
    }

    /// As [`Descriptor::threads`].
    pub fn threads(self, threads: usize) -> Self {
        self.refined(|it| it.threads(threads))
    }

    /// What it describes, without the kernel's values.
    pub fn descriptor(&self) -> Result<Descriptor> {
        let kernels = if self.has_kernel_for_each { self.circular.batch_lengths() } else { &[] };
        Ok(self.with_one_kernel()?.kernel_batch(kernels))
    }

    fn with_one_kernel(&self) -> Result<Descriptor> {
        let circular = &self.circular;
        if let (Some(mode), false) = (self.mode, self.is_linear) {
            return Err(Error::invalid("mode", mode, "only a linear filter has one"));
        }
        let taps = match (circular.response().taps(), self.correlates) {
            (Some(taps), _) => taps,
            (None, false) => return Ok(circular.clone()),
            (None, true) => {
                return Err(Error::invalid(
                    "correlation",
                    "of a spectrum",
                    "conjugate the spectrum instead",
                ));
            }
        };
        let response = if self.correlates { Response::Correlation } else { Response::Convolution }(
            taps.to_vec(),
        );
        match self.is_linear {
            true => self.linear(circular.lengths(), taps, response),
            false => Ok(circular.clone().with_response(response)),
        }
    }

    fn linear(&self, shape: &[usize], taps: &[usize], response: Response) -> Result<Descriptor> {
        let refuse =
            |rule| Err(Error::invalid("shapes", format_args!("{shape:?} and {taps:?}"), rule));
        let axes = || shape.iter().copied().zip(taps.iter().copied());
        let mode = self.mode.unwrap_or_default();
        if shape.len() != taps.len() {
            return refuse("the input and the kernel must have the same rank");
        }
        if axes().any(|(m, n)| m == 0 || n == 0) {
            return refuse("the input and the kernel must not be empty");
        }
        if mode == Mode::Valid && axes().any(|(m, n)| m < n) && axes().any(|(m, n)| m > n) {
            return refuse("in mode `valid`, one must cover the other along every axis");
        }
        let full = |(m, n): (usize, usize)| m.saturating_add(n - 1);
        // A correlation's negative lags come first, so its input starts late.
        let input = axes().map(|(m, n)| if self.correlates { n - 1..full((m, n)) } else { 0..m });
        let output = axes().map(|(m, n)| {
            let kept = match mode {
                Mode::Full => full((m, n)),
                Mode::Same => m,
                Mode::Valid => m.abs_diff(n) + 1,
            };
            let start = (full((m, n)) - kept) / 2;
            start..start + kept
        });
        let descriptor = self.circular.clone().with_lengths(Vec::from_iter(axes().map(full)));
        Ok(descriptor.with_response(response).input_extents(input).output_extents(output))
    }

    /// Plans it on `device`, and prepares the kernel there.
    pub fn plan(&self, device: &Device) -> Result<Filter> {
        Filter::with_argument(device, &self.descriptor()?, self.kernel)
    }
}

impl fmt::Debug for FilterBuilder<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("FilterBuilder").field(&self.descriptor().map(|it| it.to_string())).finish()
    }
}
