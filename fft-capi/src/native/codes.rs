//! The constants of `anyfft.h`. Each group counts up from its first value, in the order given here.

use anyfft::{
    Error, Mode, Norm, OptimizeStrategy, Placement, PlanKind, Precision, R2rKind, Result,
};

pub trait Coded: Copy + PartialEq + 'static {
    const FIELD: &'static str;
    const FIRST: i64;
    const VALUES: &'static [Self];

    fn decode(code: impl Into<i64>) -> Result<Self> {
        let code = code.into();
        let found = (Self::FIRST..).zip(Self::VALUES).find(|&(own, _)| own == code);
        found.map(|(_, &value)| value).ok_or_else(|| {
            let last = Self::FIRST + Self::VALUES.len() as i64 - 1;
            let rule =
                format!("must be one of its constants in anyfft.h, {} to {last}", Self::FIRST);
            Error::invalid(Self::FIELD, code, rule)
        })
    }

    fn encode(self) -> i64 {
        Self::FIRST + Self::VALUES.iter().take_while(|&&other| other != self).count() as i64
    }
}

macro_rules! coded {
    ($($type:ident as $field:literal from $first:literal: $($value:ident)+;)+) => {$(
        impl Coded for $type {
            const FIELD: &'static str = $field;
            const FIRST: i64 = $first;
            const VALUES: &'static [Self] = &[$(Self::$value),+];
        }
    )+};
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Directions {
    Forward,
    Backward,
    Both,
}

impl Directions {
    pub fn each(self) -> impl Iterator<Item = Direction> {
        Direction::VALUES
            .iter()
            .copied()
            .filter(move |&it| self == Self::Both || self as usize == it as usize)
    }

    pub fn require(self, direction: Direction) -> Result<()> {
        let name = ["forward", "backward"][direction as usize];
        let left_out = || Error::invalid("direction", name, "ANYFFT_DIRECTIONS left it out");
        self.each().find(|&it| it == direction).map(drop).ok_or_else(left_out)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Pointers {
    Host,
    Device,
    /// The MPI library takes them too.
    DeviceAndMpi,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Convolution {
    Convolve,
    Correlate,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operand {
    Input,
    Output,
    Kernel,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DeviceProperty {
    IsGpu,
    HasDouble,
    HostTransfers,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Interleaved,
    Planar,
    Reals,
}

coded! {
    PlanKind as "domain" from 10: ComplexForward RealForward RealToReal Copy ComplexFilter RealFilter;
    Precision as "precision" from 20: Half Single Double;
    Direction as "direction" from 30: Forward Backward;
    Directions as "directions" from 30: Forward Backward Both;
    Pointers as "pointers" from 40: Host Device DeviceAndMpi;
    Placement as "placement" from 50: OutOfPlace InPlace;
    Storage as "storage" from 60: Interleaved Planar Reals;
    Norm as "norm" from 70: None Backward Ortho Forward;
    OptimizeStrategy as "optimize strategy" from 80: MinimizeBuffer BalanceBufferFusion MaximizeFusion;
    R2rKind as "real-to-real kind" from 100: R2hc Hc2r Dht Dct1 Dct2 Dct3 Dct4 Dst1 Dst2 Dst3 Dst4;
    Convolution as "operation" from 120: Convolve Correlate;
    Operand as "operand" from 140: Input Output Kernel;
    DeviceProperty as "device property" from 150: IsGpu HasDouble HostTransfers;
}

/// `None` is circular.
impl Coded for Option<Mode> {
    const FIELD: &'static str = "mode";
    const FIRST: i64 = 130;
    const VALUES: &'static [Self] = &[None, Some(Mode::Full), Some(Mode::Same), Some(Mode::Valid)];
}

impl Coded for bool {
    const FIELD: &'static str = "promise";
    const FIRST: i64 = 0;
    const VALUES: &'static [Self] = &[false, true];
}
