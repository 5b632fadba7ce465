//! A descriptor's fields, and the methods that set and read them. Layouts have their own file.
//!
//! Those that build one are inlined, so that its precision is still a constant where it is planned. The linker can
//! then leave out the CPU's code for the other.

use std::time::Duration;

use crate::{
    ArrayType, Extent, Hints, Norm, OptimizeStrategy, Placement, PlanKind, Precision, R2rKind,
    Real, Response, Result, Window,
};

/// The description of a transform, independent of any device.
///
/// Lengths and strides are given slowest axis first, and strides, distances and offsets count
/// elements of their own side. Whatever is not said takes its default: one transform, out of place,
/// interleaved, packed, unscaled. Nothing is checked until [`plan`](Self::plan) or
/// [`validate`](Self::validate).
///
/// A descriptor prints as a token and parses from one. Two are equal when their tokens are.
///
/// ```
/// use fft_core::{Descriptor, Norm};
///
/// let descriptor = Descriptor::real_forward::<f64>([64, 30]).batch(4).norm(Norm::Ortho);
/// assert_eq!(descriptor.output_layout().strides(), [16, 1]);
/// assert_eq!(descriptor.to_string().parse(), Ok(descriptor));
/// ```
#[derive(Debug, Clone)]
#[must_use]
pub struct Descriptor {
    pub(super) kind: PlanKind,
    pub(super) precision: Precision,
    pub(super) placement: Placement,
    pub(super) lengths: Vec<usize>,
    pub(super) r2r_kinds: Vec<R2rKind>,
    pub(super) batch: Vec<usize>,
    pub(super) input: LayoutRequest,
    pub(super) output: LayoutRequest,
    pub(super) window: Option<Window>,
    pub(super) response: Response,
    /// Empty if the whole batch shares one kernel.
    pub(super) kernel_batch: Vec<usize>,
    pub(super) norm: Norm,
    pub(super) scale: f64,
    pub(super) disposable_input: bool,
    pub(super) hermitian_input: bool,
    pub(super) hints: Hints,
}

/// One side's layout as the user gave it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct LayoutRequest {
    pub array_type: ArrayType,
    /// Empty if every axis is whole.
    pub extents: Vec<Extent>,
    pub strides: Option<Vec<isize>>,
    pub distances: Option<Vec<isize>>,
    pub offsets: Option<[usize; 2]>,
}

impl LayoutRequest {
    pub fn of(array_type: ArrayType) -> Self {
        Self { array_type, extents: Vec::new(), strides: None, distances: None, offsets: None }
    }
}

/// Something that turns descriptors into plans; for applications, `anyfft::Device` or any pointer to one.
pub trait PlanMaker {
    /// What it makes.
    type Plan;

    /// Validates `descriptor` and plans it.
    fn plan(&self, descriptor: &Descriptor) -> Result<Self::Plan>;
}

impl<P: std::ops::Deref<Target: PlanMaker>> PlanMaker for P {
    type Plan = <P::Target as PlanMaker>::Plan;

    #[inline(always)]
    fn plan(&self, descriptor: &Descriptor) -> Result<Self::Plan> {
        (**self).plan(descriptor)
    }
}

/// Starting a description.
impl Descriptor {
    /// A transform whose kind and precision are chosen at run time.
    #[inline(always)]
    pub fn new(kind: PlanKind, precision: Precision, lengths: impl AsRef<[usize]>) -> Self {
        let [input, output] = kind.array_types().map(|allowed| LayoutRequest::of(allowed[0]));
        Self {
            kind,
            precision,
            placement: Placement::OutOfPlace,
            lengths: lengths.as_ref().to_vec(),
            r2r_kinds: Vec::new(),
            batch: vec![1],
            input,
            output,
            window: None,
            response: Response::default(),
            kernel_batch: Vec::new(),
            norm: Norm::None,
            scale: 1.0,
            disposable_input: false,
            hermitian_input: false,
            hints: Hints::default(),
        }
    }

    /// `Complex<T>` to `Complex<T>`, with `exp(-2πi jk/n)`.
    #[inline]
    pub fn complex_forward<T: Real>(lengths: impl AsRef<[usize]>) -> Self {
        Self::new(PlanKind::ComplexForward, T::PRECISION, lengths)
    }

    /// `Complex<T>` to `Complex<T>`, with `exp(+2πi jk/n)`.
    #[inline]
    pub fn complex_inverse<T: Real>(lengths: impl AsRef<[usize]>) -> Self {
        Self::new(PlanKind::ComplexInverse, T::PRECISION, lengths)
    }

    /// `T` to `Complex<T>`. The output's last axis has `n/2 + 1` elements.
    #[inline]
    pub fn real_forward<T: Real>(lengths: impl AsRef<[usize]>) -> Self {
        Self::new(PlanKind::RealForward, T::PRECISION, lengths)
    }

    /// `Complex<T>` to `T`. `lengths` are the real output's; the input's last axis has `n/2 + 1`
    /// elements.
    #[inline]
    pub fn real_inverse<T: Real>(lengths: impl AsRef<[usize]>) -> Self {
        Self::new(PlanKind::RealInverse, T::PRECISION, lengths)
    }

    /// `T` to `T`, with a cosine, sine, Hartley or half-complex transform along each axis.
    ///
    /// ```
    /// use fft_core::{Descriptor, Norm, R2rKind};
    ///
    /// let dct = Descriptor::real_to_real::<f32>([8, 8], [R2rKind::Dct2; 2]).norm(Norm::Backward);
    /// assert_eq!(dct.inverse().r2r_kinds(), [R2rKind::Dct3; 2]); // and it divides by 16·16
    /// ```
    #[inline]
    pub fn real_to_real<T: Real>(
        lengths: impl AsRef<[usize]>,
        kinds: impl AsRef<[R2rKind]>,
    ) -> Self {
        Self::new(PlanKind::RealToReal, T::PRECISION, lengths).with_r2r_kinds(kinds)
    }

    /// The transform that leads back: the other direction, with the two layouts and their extents exchanged.
    ///
    /// The norm, scale and hints stay. The window and promises about the input do not, as it is another array.
    /// A real-to-real transform gets the inverse kinds. Since it still counts as forward,
    /// [`Norm::Backward`] and [`Norm::Forward`] are exchanged, so that a round trip divides once.
    /// A filter keeps its kernel, so it does not lead back.
    pub fn inverse(&self) -> Self {
        let kind = match self.kind {
            PlanKind::ComplexForward => PlanKind::ComplexInverse,
            PlanKind::ComplexInverse => PlanKind::ComplexForward,
            PlanKind::RealForward => PlanKind::RealInverse,
            PlanKind::RealInverse => PlanKind::RealForward,
            kind => kind,
        };
        let mut inverse = Self {
            kind,
            window: None,
            disposable_input: false,
            hermitian_input: false,
            ..self.clone()
        };
        if kind == PlanKind::RealToReal {
            inverse.r2r_kinds.iter_mut().for_each(|kind| *kind = kind.inverse());
            inverse.norm = self.norm.reversed();
        }
        std::mem::swap(&mut inverse.input, &mut inverse.output);
        inverse
    }
}

/// Refining it.
impl Descriptor {
    /// What a real-to-real transform does along each axis.
    #[inline]
    pub fn with_r2r_kinds(mut self, kinds: impl AsRef<[R2rKind]>) -> Self {
        self.r2r_kinds = kinds.as_ref().to_vec();
        self
    }

    /// Runs `count` transforms in each call. A batch of zero does nothing.
    #[inline]
    pub fn batch(self, count: usize) -> Self {
        self.batch_axes([count])
    }

    /// Runs a transform at each index of several batch axes, each with its own distances.
    #[inline]
    pub fn batch_axes(mut self, counts: impl AsRef<[usize]>) -> Self {
        self.batch = counts.as_ref().to_vec();
        self
    }

    /// Puts the output in the input's buffer, as if all input were read before any is written.
    ///
    /// The real side of a real transform then defaults to rows padded to `2 * (n/2 + 1)`.
    #[inline]
    pub fn in_place(mut self) -> Self {
        self.placement = Placement::InPlace;
        self
    }

    /// Gives the output its own buffer, which is the default.
    #[inline]
    pub fn out_of_place(mut self) -> Self {
        self.placement = Placement::OutOfPlace;
        self
    }

    /// Divides by the number of points, or by its root.
    #[inline]
    pub fn norm(mut self, norm: Norm) -> Self {
        self.norm = norm;
        self
    }

    /// Multiplies the result by `factor`, on top of any [`norm`](Self::norm).
    #[inline]
    pub fn scale(mut self, factor: f64) -> Self {
        self.scale = factor;
        self
    }

    /// Lets an out-of-place plan overwrite its input's elements, which can save a copy. Such a plan
    /// only runs through calls that take the input as `&mut`.
    #[inline]
    pub fn disposable_input(mut self) -> Self {
        self.disposable_input = true;
        self
    }

    /// Promises that a real inverse's input is the spectrum of a real signal, which can save a
    /// pass. If it is not, the output's values are unspecified.
    #[inline]
    pub fn hermitian_input(mut self) -> Self {
        self.hermitian_input = true;
        self
    }

    /// Hint: the most CPU threads that one call may use. The default is 1; 0 is one for each core.
    #[inline]
    pub fn threads(mut self, threads: usize) -> Self {
        self.hints.threads = threads;
        self
    }

    /// Hint: how often the plan will run, and so how much time planning is worth. From
    /// [`Hints::MANY_CALLS`] the CPU times its algorithms on buffers of its own, and keeps the winners
    /// as wisdom. Below that, and by default, it plans at once from estimates.
    #[inline]
    pub fn expected_calls(mut self, calls: u64) -> Self {
        self.hints.expected_calls = Some(calls);
        self
    }

    /// Hint: about how long measuring may take. The default is one second, or five above 2²⁰ points.
    #[inline]
    pub fn measuring_limit(mut self, limit: Duration) -> Self {
        self.hints.measuring_milliseconds = Some(limit.as_millis().try_into().unwrap_or(u64::MAX));
        self
    }

    /// Hint: whether to favour little workspace or few passes.
    #[inline]
    pub fn optimize(mut self, strategy: OptimizeStrategy) -> Self {
        self.hints.optimize = strategy;
        self
    }
}

/// Using and reading it.
impl Descriptor {
    /// Validates the description and plans it on `device`.
    #[inline(always)]
    pub fn plan<P: PlanMaker>(&self, device: &P) -> Result<P::Plan> {
        device.plan(self)
    }

    /// What is computed.
    #[inline]
    pub fn kind(&self) -> PlanKind {
        self.kind
    }

    /// The format of the data.
    #[inline]
    pub fn precision(&self) -> Precision {
        self.precision
    }

    /// Whether the output replaces the input.
    pub fn placement(&self) -> Placement {
        self.placement
    }

    /// The transform's lengths; for real kinds, those of the real side.
    pub fn lengths(&self) -> &[usize] {
        &self.lengths
    }

    /// What [`with_r2r_kinds`](Self::with_r2r_kinds) set.
    pub fn r2r_kinds(&self) -> &[R2rKind] {
        &self.r2r_kinds
    }

    /// The length of each batch axis.
    pub fn batch_lengths(&self) -> &[usize] {
        &self.batch
    }

    /// What [`norm`](Self::norm) set.
    pub fn normalization(&self) -> Norm {
        self.norm
    }

    /// What [`scale`](Self::scale) set.
    pub fn scale_factor(&self) -> f64 {
        self.scale
    }

    /// Whether [`disposable_input`](Self::disposable_input) was called.
    pub fn is_input_disposable(&self) -> bool {
        self.disposable_input
    }

    /// Whether [`hermitian_input`](Self::hermitian_input) was called.
    pub fn is_input_hermitian(&self) -> bool {
        self.hermitian_input
    }

    /// The advice to the planner.
    pub fn hints(&self) -> Hints {
        self.hints
    }
}
