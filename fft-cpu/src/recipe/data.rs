//! The recipes. Each prints as its name, by which wisdom remembers it.

use std::fmt;

use crate::compiled::Kernels;

pub enum Recipe<T: 'static> {
    /// No arithmetic but a scale.
    Copy,
    /// A strided complex axis, whose neighbouring lines are the lanes.
    Columns(ColumnRecipe<T>),
    /// A strided real axis that is one real butterfly.
    RealColumns(Kernels<T>),
    /// Contiguous planar lines, by mixed radix.
    Planar(PlanarRecipe<T>),
    /// The same, as two butterflies in one kernel.
    FusedPlanar {
        length: usize,
        kernels: Kernels<T>,
    },
    /// One butterfly, with a line in each lane: a complex line, or a real one's pairs.
    Butterfly {
        length: usize,
        kernels: Kernels<T>,
    },
    /// One real butterfly, for a real or real-to-real line.
    RealButterfly(Kernels<T>),
    /// Two butterflies in one kernel.
    Fused {
        length: usize,
        kernels: Kernels<T>,
    },
    /// A complex line times its matrix, folded by symmetry.
    Folded(Kernels<T>),
    /// A real or real-to-real line times its matrix.
    Matrix(Kernels<T>),
    MixedRadix(MixedRadixRecipe<T>),
    RealMixedRadix(RealMixedRadixRecipe<T>),
    FourStep(FourStepRecipe<T>),
    /// A transposition to `rows` rows, and then their transforms and those of the columns.
    Transposed {
        rows: usize,
        along_rows: Box<Self>,
        down_columns: Box<Self>,
    },
    /// For a prime `p`, with a recipe for `p - 1`.
    Rader {
        order: usize,
        inner: Box<Self>,
    },
    Bluestein {
        padded: usize,
        inner: Box<Self>,
    },
    /// A real or real-to-real line, around a recipe for its [inner task](crate::task::Task::inner).
    Around(Box<Self>),
}

pub struct ColumnRecipe<T: 'static> {
    pub kernels: Kernels<T>,
    pub radices: Vec<usize>,
    /// The width of a block: a whole number of cache lines.
    pub block_bytes: usize,
}

pub struct MixedRadixRecipe<T: 'static> {
    pub kernels: Kernels<T>,
    pub first: usize,
    /// The radices of the column passes, of which there is at least one.
    pub rest: Vec<usize>,
    pub layout: TwiddleLayout,
}

/// How a first pass keeps its twiddles. Each takes less room than the one before, and more instructions.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TwiddleLayout {
    /// As the operands of their products, in twice the line's size.
    Spread,
    /// As complex numbers.
    Compact,
    /// As two small tables, one of them over the first column pass's radix. The product of the other radices is
    /// then at least a vector.
    Factored,
}

pub struct PlanarRecipe<T: 'static> {
    pub kernels: Kernels<T>,
    pub first: usize,
    /// The radices of the column passes, whose product is at least two vectors.
    pub rest: Vec<usize>,
}

pub struct RealMixedRadixRecipe<T: 'static> {
    pub kernels: Kernels<T>,
    /// That of the real pass. It is only odd if the length is.
    pub real: usize,
    /// The radices of the column passes, whose product is at least two vectors.
    pub columns: Vec<usize>,
}

pub struct FourStepRecipe<T: 'static> {
    pub kernels: Kernels<T>,
    pub first: usize,
    /// The radices that follow it in the first sweep, of which there is at least one.
    pub within: Vec<usize>,
    /// The radices of the second sweep, whose product is at least a vector.
    pub across: Vec<usize>,
    /// A whole number of vectors.
    pub columns_per_block: usize,
    /// Divides the product of `within`.
    pub bins_per_block: usize,
}

impl<T> Recipe<T> {
    /// Whether it keeps what its fields promise, for a line of this length. Kernels would leave their
    /// arrays if it did not. An inner recipe is checked as it is built.
    pub fn is_sound(&self, length: usize) -> bool {
        let product = |radices: &[usize]| radices.iter().product::<usize>();
        match self {
            Self::Columns(recipe) => product(&recipe.radices) == length,
            Self::Butterfly { length: own, .. }
            | Self::Fused { length: own, .. }
            | Self::FusedPlanar { length: own, .. } => *own == length,
            Self::Folded(kernels) => kernels.lanes <= length / 2,
            Self::MixedRadix(MixedRadixRecipe { kernels, first, rest, layout }) => {
                let sites = usize::from(*layout == TwiddleLayout::Factored);
                !rest.is_empty()
                    && first * product(rest) == length
                    && product(&rest[sites..]).min(*first) >= kernels.lanes
            }
            Self::Planar(PlanarRecipe { kernels, first, rest }) => {
                first * product(rest) == length && product(rest) >= 2 * kernels.lanes
            }
            Self::RealMixedRadix(RealMixedRadixRecipe { kernels, real, columns }) => {
                real * product(columns) == length
                    && real % 2 == length % 2
                    && product(columns).min(*real) >= 2 * kernels.lanes
            }
            Self::FourStep(recipe) => {
                let (within, across) = (product(&recipe.within), product(&recipe.across));
                !recipe.within.is_empty()
                    && !recipe.across.is_empty()
                    && recipe.first * within * across == length
                    && across.min(recipe.first) >= recipe.kernels.lanes
                    && recipe.columns_per_block.is_multiple_of(recipe.kernels.lanes)
                    && within.is_multiple_of(recipe.bins_per_block)
            }
            Self::Transposed { rows, down_columns, .. } => {
                let fills_lanes = !matches!(&**down_columns, Self::Columns(it) if length / rows < it.kernels.lanes);
                length.is_multiple_of(*rows) && fills_lanes && down_columns.is_sound(*rows)
            }
            Self::Rader { order, .. } => order + 1 == length,
            Self::Bluestein { padded, .. } => *padded >= 2 * length - 1,
            _ => true,
        }
    }

    /// The length of the convolution inside, whose tables and scratch dwarf a line; or 0.
    pub fn convolution_length(&self) -> usize {
        match self {
            Self::Rader { order: length, .. } | Self::Bluestein { padded: length, .. } => *length,
            Self::Around(inner) | Self::Transposed { along_rows: inner, .. } => {
                inner.convolution_length()
            }
            _ => 0,
        }
    }
}

/// Prints as `8x16x4`.
struct Radices<'a>(&'a [usize]);

impl fmt::Display for Radices<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.iter().map(usize::to_string).collect::<Vec<_>>().join("x"))
    }
}

impl<T> fmt::Display for Recipe<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, kernels) = match self {
            Self::Copy => return f.write_str("copy"),
            Self::Around(inner) => return inner.fmt(f),
            Self::Rader { order, inner } => return write!(f, "Rader over {order}: {inner}"),
            Self::Bluestein { padded, inner } => {
                return write!(f, "Bluestein over {padded}: {inner}");
            }
            Self::Transposed { rows, along_rows, down_columns } => {
                return write!(f, "transposed to {rows} rows: {along_rows}, then {down_columns}");
            }
            Self::Columns(ColumnRecipe { kernels, radices, block_bytes }) => {
                (format!("radices {} in blocks of {block_bytes} bytes", Radices(radices)), kernels)
            }
            Self::Butterfly { length, kernels } => (format!("one butterfly of {length}"), kernels),
            Self::RealColumns(kernels) | Self::RealButterfly(kernels) => {
                ("one real butterfly".into(), kernels)
            }
            Self::Fused { length, kernels } => {
                let radices =
                    (kernels.fused)(*length).map_or([*length, 1], |kernel| kernel.radices);
                (format!("fused radices {}", Radices(&radices)), kernels)
            }
            Self::FusedPlanar { length, kernels } => {
                let radices =
                    (kernels.fused_planar)(*length).map_or([*length, 1], |kernel| kernel.radices);
                (format!("fused radices {} between planes", Radices(&radices)), kernels)
            }
            Self::Planar(PlanarRecipe { kernels, first, rest }) => {
                (format!("radices {first}x{} between planes", Radices(rest)), kernels)
            }
            Self::Folded(kernels) => ("a folded matrix".into(), kernels),
            Self::Matrix(kernels) => ("a matrix".into(), kernels),
            Self::MixedRadix(MixedRadixRecipe { kernels, first, rest, layout }) => {
                let twiddles = match layout {
                    TwiddleLayout::Spread => " with spread twiddles",
                    TwiddleLayout::Compact => "",
                    TwiddleLayout::Factored => " with factored twiddles",
                };
                (format!("radices {first}x{}{twiddles}", Radices(rest)), kernels)
            }
            Self::RealMixedRadix(RealMixedRadixRecipe { kernels, real, columns }) => {
                (format!("radices {} and a real pass of {real}", Radices(columns)), kernels)
            }
            Self::FourStep(FourStepRecipe { kernels, first, within, across, .. }) => {
                let (within, across) = (Radices(within), Radices(across));
                (format!("four-step, radices {first}x{within} then {across}"), kernels)
            }
        };
        write!(f, "{what} on {}", kernels.name)
    }
}
