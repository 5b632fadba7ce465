//! The parameters of a C descriptor, which stands for a transform in both directions.

use std::ffi::c_int;
use std::time::Duration;

use anyfft::{ArrayType, Descriptor, Error, Layout, Placement, PlanKind, Result};

use super::codes::{Coded, Direction, Directions, Storage};

const DOMAIN: c_int = 200;
const PRECISION: c_int = 201;
const LENGTHS: c_int = 202;
const R2R_KINDS: c_int = 203;
const BATCH: c_int = 204;
const PLACEMENT: c_int = 205;
const NORM: c_int = 206;
const SIGNAL_STORAGE: c_int = 210;
const SIGNAL_STRIDES: c_int = 211;
const SIGNAL_DISTANCES: c_int = 212;
const SIGNAL_OFFSETS: c_int = 213;
const SPECTRUM_STORAGE: c_int = 220;
const SPECTRUM_STRIDES: c_int = 221;
const SPECTRUM_DISTANCES: c_int = 222;
const SPECTRUM_OFFSETS: c_int = 223;
const DISPOSABLE_INPUT: c_int = 230;
const HERMITIAN_INPUT: c_int = 231;
const DIRECTIONS: c_int = 240;
const THREADS: c_int = 241;
const EXPECTED_CALLS: c_int = 242;
const MEASURING_LIMIT: c_int = 243;
const OPTIMIZE: c_int = 244;

#[derive(Clone)]
pub struct Settings {
    /// With no promise, and whatever scale.
    forward: Descriptor,
    /// By direction.
    pub scales: [f64; 2],
    is_disposable: bool,
    is_hermitian: bool,
    pub directions: Directions,
    /// The direction in which it was described.
    pub described: Direction,
}

impl Settings {
    pub fn new(descriptor: &Descriptor) -> Self {
        // An inverse drops the promises.
        let (described, forward) = match descriptor.kind().is_inverse() {
            true => (Direction::Backward, descriptor.inverse()),
            false => (Direction::Forward, descriptor.inverse().inverse()),
        };
        let mut scales = [1.0; 2];
        scales[described as usize] = descriptor.scale_factor();
        let (is_disposable, is_hermitian) =
            (descriptor.is_input_disposable(), descriptor.is_input_hermitian());
        Self {
            forward,
            scales,
            is_disposable,
            is_hermitian,
            directions: Directions::Both,
            described,
        }
    }

    pub fn descriptor(&self, direction: Direction) -> Descriptor {
        let mut descriptor = match direction {
            Direction::Forward => self.forward.clone(),
            Direction::Backward => self.forward.inverse(),
        };
        if self.is_disposable {
            descriptor = descriptor.disposable_input();
        }
        if self.is_hermitian && descriptor.kind() == PlanKind::RealInverse {
            descriptor = descriptor.hermitian_input();
        }
        descriptor.scale(self.scales[direction as usize])
    }

    pub fn get(&self, parameter: c_int) -> Result<Vec<i64>> {
        let (it, hints) = (&self.forward, self.forward.hints());
        let side =
            if parameter < SPECTRUM_STORAGE { it.input_layout() } else { it.output_layout() };
        Ok(match parameter {
            DOMAIN => vec![it.kind().encode()],
            PRECISION => vec![it.precision().encode()],
            LENGTHS => widened(it.lengths()),
            R2R_KINDS => it.r2r_kinds().iter().map(|kind| kind.encode()).collect(),
            BATCH => widened(it.batch_lengths()),
            PLACEMENT => vec![it.placement().encode()],
            NORM => vec![it.normalization().encode()],
            SIGNAL_STORAGE | SPECTRUM_STORAGE => vec![storage(&side).encode()],
            SIGNAL_STRIDES | SPECTRUM_STRIDES => widened(side.strides()),
            SIGNAL_DISTANCES | SPECTRUM_DISTANCES => widened(side.distances()),
            SIGNAL_OFFSETS | SPECTRUM_OFFSETS => {
                widened(&side.offsets()[..side.array_type().planes()])
            }
            DISPOSABLE_INPUT => vec![self.is_disposable.encode()],
            HERMITIAN_INPUT => vec![self.is_hermitian.encode()],
            DIRECTIONS => vec![self.directions.encode()],
            THREADS => widened(&[hints.threads()]),
            EXPECTED_CALLS => widened(&[hints.expected_calls().unwrap_or(0)]),
            MEASURING_LIMIT => {
                hints.measuring_limit().map_or(vec![-1], |limit| widened(&[limit.as_millis()]))
            }
            OPTIMIZE => vec![hints.optimize().encode()],
            _ => return Err(unknown(parameter)),
        })
    }

    /// These settings with one parameter changed.
    pub fn with(&self, parameter: c_int, values: &[i64]) -> Result<Self> {
        let one = || only(values);
        let (mut settings, it) = (self.clone(), self.forward.clone());
        let is_halved = it.kind() == PlanKind::RealForward;
        settings.forward = match parameter {
            DOMAIN | PRECISION | LENGTHS => {
                return Err(Error::invalid(
                    "parameter",
                    parameter,
                    "is fixed when the descriptor is created",
                ));
            }
            R2R_KINDS => it.with_r2r_kinds(
                values.iter().map(|&code| Coded::decode(code)).collect::<Result<Vec<_>>>()?,
            ),
            BATCH => it.batch_axes(narrowed("batch", values)?),
            PLACEMENT if Placement::decode(one()?)? == Placement::InPlace => it.in_place(),
            PLACEMENT => it.out_of_place(),
            NORM => it.norm(Coded::decode(one()?)?),
            SIGNAL_STORAGE => it.input_type(array_type(one()?, false)?),
            SIGNAL_STRIDES => it.input_strides(narrowed("strides", values)?),
            SIGNAL_DISTANCES => it.input_distances(narrowed("distances", values)?),
            SIGNAL_OFFSETS => it.input_offsets(offsets(values)?),
            SPECTRUM_STORAGE => it.output_type(array_type(one()?, is_halved)?),
            SPECTRUM_STRIDES => it.output_strides(narrowed("strides", values)?),
            SPECTRUM_DISTANCES => it.output_distances(narrowed("distances", values)?),
            SPECTRUM_OFFSETS => it.output_offsets(offsets(values)?),
            DISPOSABLE_INPUT => {
                return Ok(Self { is_disposable: Coded::decode(one()?)?, ..settings });
            }
            HERMITIAN_INPUT => {
                return Ok(Self { is_hermitian: Coded::decode(one()?)?, ..settings });
            }
            DIRECTIONS => return Ok(Self { directions: Coded::decode(one()?)?, ..settings }),
            THREADS => it.threads(narrowed("threads", &[one()?])?[0]),
            EXPECTED_CALLS => it.expected_calls(narrowed("expected calls", &[one()?])?[0]),
            MEASURING_LIMIT => it
                .measuring_limit(Duration::from_millis(narrowed("measuring limit", &[one()?])?[0])),
            OPTIMIZE => it.optimize(Coded::decode(one()?)?),
            _ => return Err(unknown(parameter)),
        };
        Ok(settings)
    }
}

fn unknown(parameter: c_int) -> Error {
    Error::invalid("parameter", parameter, "must be one of the parameters in anyfft.h")
}

pub fn only(values: &[i64]) -> Result<i64> {
    match *values {
        [value] => Ok(value),
        _ => Err(Error::invalid("values", format_args!("{values:?}"), "must be just one here")),
    }
}

fn widened<T: Copy + TryInto<i64>>(values: &[T]) -> Vec<i64> {
    values.iter().map(|&value| value.try_into().unwrap_or(i64::MAX)).collect()
}

pub fn narrowed<T: TryFrom<i64>>(field: &'static str, values: &[i64]) -> Result<Vec<T>> {
    let refusal =
        |value| Error::invalid(field, value, format!("must fit {}", std::any::type_name::<T>()));
    values.iter().map(|&value| value.try_into().map_err(|_| refusal(value))).collect()
}

fn offsets(values: &[i64]) -> Result<[usize; 2]> {
    match narrowed("offsets", values)?[..] {
        [both] => Ok([both; 2]),
        [real, imaginary] => Ok([real, imaginary]),
        _ => {
            Err(Error::invalid("offsets", format_args!("{values:?}"), "must be one or two numbers"))
        }
    }
}

fn storage(side: &Layout) -> Storage {
    match side.array_type() {
        it if it.is_planar() => Storage::Planar,
        it if it.is_interleaved() => Storage::Interleaved,
        _ => Storage::Reals,
    }
}

fn array_type(code: i64, is_halved: bool) -> Result<ArrayType> {
    Ok(match (Storage::decode(code)?, is_halved) {
        (Storage::Reals, _) => ArrayType::Real,
        (Storage::Interleaved, false) => ArrayType::ComplexInterleaved,
        (Storage::Interleaved, true) => ArrayType::HermitianInterleaved,
        (Storage::Planar, false) => ArrayType::ComplexPlanar,
        (Storage::Planar, true) => ArrayType::HermitianPlanar,
    })
}
