//! The enums that describe a transform. Their strings are rocFFT's, where it has them.

use crate::{Result, named_enum, parse_name};

named_enum! {
    /// The floating-point format of the data.
    pub enum Precision as "precision" {
        /// IEEE binary16.
        Half = "half" | "f16",
        /// IEEE binary32.
        Single = "single" | "f32",
        /// IEEE binary64.
        Double = "double" | "f64",
    }
}

impl Precision {
    /// The size of one real number.
    pub const fn bytes(self) -> usize {
        match self {
            Self::Half => 2,
            Self::Single => 4,
            Self::Double => 8,
        }
    }

    /// The distance from 1 to the next number of this format.
    pub const fn epsilon(self) -> f64 {
        match self {
            Self::Half => half::f16::EPSILON.to_f64_const(),
            Self::Single => f32::EPSILON as f64,
            Self::Double => f64::EPSILON,
        }
    }
}

named_enum! {
    /// Whether the output replaces the input.
    pub enum Placement as "placement" {
        /// Both share one buffer.
        InPlace = "IP" | "in_place",
        /// Each has its own buffer.
        OutOfPlace = "OP" | "out_of_place",
    }
}

impl Placement {
    /// The string of a placement that may be unset: `IP`, `OP` or `NA`.
    pub const fn optional_str(placement: Option<Self>) -> &'static str {
        match placement {
            Some(placement) => placement.as_str(),
            None => "NA",
        }
    }

    /// Reads what [`optional_str`](Self::optional_str) prints.
    pub fn parse_optional(text: &str) -> Result<Option<Self>> {
        text.parse().map(Some).or_else(|_| {
            let codes: [(_, &[_]); 3] = [
                (Some(Self::InPlace), &[Self::InPlace.as_str()]),
                (Some(Self::OutOfPlace), &[Self::OutOfPlace.as_str()]),
                (None, &["NA", "unset"]),
            ];
            parse_name("placement", text, &codes)
        })
    }
}

named_enum! {
    /// How one side of a transform stores its numbers.
    pub enum ArrayType as "array type" {
        /// Complex numbers, each real part followed by its imaginary part.
        ComplexInterleaved = "CI" | "complex_interleaved",
        /// Complex numbers, as a plane of real parts and a plane of imaginary parts.
        ComplexPlanar = "CP" | "complex_planar",
        /// Real numbers.
        Real = "R" | "real",
        /// The `n/2 + 1` first bins of a real signal's spectrum, interleaved.
        HermitianInterleaved = "HI" | "hermitian_interleaved",
        /// The `n/2 + 1` first bins of a real signal's spectrum, in two planes.
        HermitianPlanar = "HP" | "hermitian_planar",
        /// The default of the transform's kind. Tokens spell it `UN`.
        Unset = "NA" | "UN" | "unset",
    }
}

impl ArrayType {
    /// Whether real and imaginary parts lie in separate planes.
    #[inline]
    pub const fn is_planar(self) -> bool {
        matches!(self, Self::ComplexPlanar | Self::HermitianPlanar)
    }

    /// Whether real and imaginary parts alternate in one plane.
    #[inline]
    pub const fn is_interleaved(self) -> bool {
        matches!(self, Self::ComplexInterleaved | Self::HermitianInterleaved)
    }

    /// The number of planes: 2 if planar, else 1.
    pub const fn planes(self) -> usize {
        if self.is_planar() { 2 } else { 1 }
    }

    /// The size of one element of a plane, the unit in which strides and offsets count.
    pub const fn element_bytes(self, precision: Precision) -> usize {
        precision.bytes() * if self.is_interleaved() { 2 } else { 1 }
    }
}

named_enum! {
    /// What a plan computes.
    pub enum PlanKind as "kind" {
        /// Complex to complex with `exp(-2πi jk/n)`.
        ComplexForward = "complex_forward",
        /// Complex to complex with `exp(+2πi jk/n)`.
        ComplexInverse = "complex_inverse",
        /// Real to the first `n/2 + 1` bins of the last axis.
        RealForward = "real_forward",
        /// The first `n/2 + 1` bins of the last axis to real.
        RealInverse = "real_inverse",
        /// Cosine, sine, Hartley and half-complex transforms: an
        /// [`R2rKind`](crate::R2rKind) for each axis.
        RealToReal = "real_to_real",
        /// No transform: elements move from one layout to another, scaled if asked.
        Copy = "copy",
        /// Complex to complex: a transform, a product with a kernel's spectrum, and the inverse transform.
        ComplexFilter = "complex_filter",
        /// The same, from real to real.
        RealFilter = "real_filter",
    }
}

impl PlanKind {
    /// Whether the exponent's sign is positive.
    pub const fn is_inverse(self) -> bool {
        matches!(self, Self::ComplexInverse | Self::RealInverse)
    }

    /// Whether it needs a kernel.
    pub const fn is_filter(self) -> bool {
        matches!(self, Self::ComplexFilter | Self::RealFilter)
    }

    /// The array types that the input and the output may have, each with its default first.
    pub(crate) const fn array_types(self) -> [&'static [ArrayType]; 2] {
        use ArrayType::*;
        const COMPLEX: &[ArrayType] = &[ComplexInterleaved, ComplexPlanar];
        const HERMITIAN: &[ArrayType] = &[HermitianInterleaved, HermitianPlanar];
        match self {
            Self::ComplexForward | Self::ComplexInverse | Self::ComplexFilter => [COMPLEX; 2],
            Self::RealForward => [&[Real], HERMITIAN],
            Self::RealInverse => [HERMITIAN, &[Real]],
            Self::RealToReal | Self::RealFilter => [&[Real]; 2],
            Self::Copy => [&[ComplexInterleaved, ComplexPlanar, Real]; 2],
        }
    }
}

named_enum! {
    /// Which direction divides by the number of points N, named as in NumPy.
    ///
    /// Every real-to-real transform counts as forward, and its N is the product of its
    /// [logical lengths](crate::R2rKind::logical_length).
    #[derive(Default)]
    pub enum Norm as "norm" {
        /// Neither: forward then inverse multiplies by N.
        #[default]
        None = "none",
        /// The inverse divides by N.
        Backward = "backward",
        /// Both divide by √N. Cosine and sine transforms also weight their end points, as in SciPy, so
        /// that their matrices are orthogonal.
        Ortho = "ortho",
        /// The forward transform divides by N.
        Forward = "forward",
    }
}

impl Norm {
    /// The same, for a transform whose two directions have exchanged their names.
    #[doc(hidden)]
    #[must_use]
    pub fn reversed(self) -> Self {
        match self {
            Self::Backward => Self::Forward,
            Self::Forward => Self::Backward,
            other => other,
        }
    }

    /// What it multiplies a transform of so many points by.
    #[doc(hidden)]
    pub fn factor(self, inverse: bool, points: f64) -> f64 {
        match (self, inverse) {
            (Self::Backward, true) | (Self::Forward, false) => points.recip(),
            (Self::Ortho, _) => points.sqrt().recip(),
            _ => 1.0,
        }
    }
}

named_enum! {
    /// What a backend favours when it can trade workspace against passes over the data.
    #[derive(Default)]
    pub enum OptimizeStrategy as "optimize strategy" {
        /// The least workspace.
        MinimizeBuffer = "MINIMIZE_BUFFER",
        /// A balance of the two.
        #[default]
        BalanceBufferFusion = "BALANCE_BUFFER_FUSION",
        /// The fewest passes.
        MaximizeFusion = "MAXIMIZE_FUSION",
    }
}
