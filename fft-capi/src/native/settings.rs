//! The parameters of a C descriptor, which stands for a transform in both directions.

use std::ffi::c_int;
use std::time::Duration;

use anyfft::{
    ArrayType, Descriptor, Error, Extent, Layout, Placement, PlanKind, Response, Result, Window,
};
use fft_core::Setting;

use super::codes::{Coded, Direction, Directions, Storage};
use super::typed_array::Needed;

const DOMAIN: c_int = 200;
const PRECISION: c_int = 201;
const LENGTHS: c_int = 202;
const R2R_KINDS: c_int = 203;
const BATCH: c_int = 204;
const PLACEMENT: c_int = 205;
const NORM: c_int = 206;
const KERNEL_LENGTHS: c_int = 207;
const KERNEL_BATCH: c_int = 208;
const SIGNAL_STORAGE: c_int = 210;
const SIGNAL_STRIDES: c_int = 211;
const SIGNAL_DISTANCES: c_int = 212;
const SIGNAL_OFFSETS: c_int = 213;
pub const SIGNAL_EXTENTS: c_int = 214;
const SIGNAL_SHAPE: c_int = 215;
const SIGNAL_SIZE: c_int = 216;
const SPECTRUM_STORAGE: c_int = 220;
const SPECTRUM_STRIDES: c_int = 221;
const SPECTRUM_DISTANCES: c_int = 222;
const SPECTRUM_OFFSETS: c_int = 223;
pub const SPECTRUM_EXTENTS: c_int = 224;
const SPECTRUM_SHAPE: c_int = 225;
const SPECTRUM_SIZE: c_int = 226;
const DISPOSABLE_INPUT: c_int = 230;
const HERMITIAN_INPUT: c_int = 231;
const DIRECTIONS: c_int = 240;
const THREADS: c_int = 241;
const EXPECTED_CALLS: c_int = 242;
const MEASURING_LIMIT: c_int = 243;
const OPTIMIZE: c_int = 244;

const LOWEST_FREQUENCIES: i64 = -1;

#[derive(Clone)]
pub struct Settings {
    /// With no promise or window, and whatever scale.
    forward: Descriptor,
    /// By direction.
    pub scales: [f64; 2],
    pub windows: [Option<Window>; 2],
    is_disposable: bool,
    is_hermitian: bool,
    pub directions: Directions,
    /// The direction in which it was described.
    pub described: Direction,
}

impl Settings {
    pub fn new(descriptor: &Descriptor) -> Self {
        // An inverse drops the promises and the window.
        let (described, forward) = match descriptor.kind().is_inverse() {
            true => (Direction::Backward, descriptor.inverse()),
            false => (Direction::Forward, descriptor.inverse().inverse()),
        };
        let mut scales = [1.0; 2];
        scales[described as usize] = descriptor.scale_factor();
        let mut windows = [None, None];
        windows[described as usize] = descriptor.input_window().cloned();
        let (is_disposable, is_hermitian) =
            (descriptor.is_input_disposable(), descriptor.is_input_hermitian());
        Self {
            forward,
            scales,
            windows,
            is_disposable,
            is_hermitian,
            directions: if descriptor.kind().is_filter() {
                Directions::Forward
            } else {
                Directions::Both
            },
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
        let descriptor = self.windows[direction as usize]
            .clone()
            .into_iter()
            .fold(descriptor, Descriptor::window);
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
            KERNEL_LENGTHS => widened(&self.filter()?.kernel_shape()),
            KERNEL_BATCH => widened(&self.filter()?.kernel_batch_lengths()),
            SIGNAL_SHAPE | SPECTRUM_SHAPE => widened(side.lengths()),
            SIGNAL_SIZE | SPECTRUM_SIZE => {
                let is_input = (parameter == SIGNAL_SIZE) == (self.described == Direction::Forward);
                widened(&[
                    needed_arrays(&self.descriptor(self.described))?[usize::from(!is_input)].len()
                ])
            }
            SIGNAL_STORAGE | SPECTRUM_STORAGE => vec![storage(&side).encode()],
            SIGNAL_STRIDES | SPECTRUM_STRIDES => widened(side.strides()),
            SIGNAL_DISTANCES | SPECTRUM_DISTANCES => widened(side.distances()),
            SIGNAL_OFFSETS | SPECTRUM_OFFSETS => {
                widened(&side.offsets()[..side.array_type().planes()])
            }
            SIGNAL_EXTENTS | SPECTRUM_EXTENTS => {
                let pair = |(axis, &held): (usize, &usize)| match side.extents().get(axis) {
                    Some(Extent::Range(range)) => widened(&[range.start, held]),
                    Some(&Extent::Frequencies(length)) => {
                        [vec![LOWEST_FREQUENCIES], widened(&[length])].concat()
                    }
                    _ => widened(&[0, held]),
                };
                side.lengths().iter().enumerate().flat_map(pair).collect()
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

    fn filter(&self) -> Result<&Descriptor> {
        let refusal = || Error::invalid("parameter", "of a kernel", "only a filter has one");
        Some(&self.forward).filter(|it| it.kind().is_filter()).ok_or_else(refusal)
    }

    /// These settings with one parameter as it is by default.
    pub fn without(&self, parameter: c_int) -> Result<Self> {
        let side = usize::from(parameter >= SPECTRUM_STORAGE);
        let forward = self.forward.clone();
        let forward = match parameter {
            SIGNAL_STRIDES | SPECTRUM_STRIDES => forward.without(Setting::Strides { side }),
            SIGNAL_DISTANCES | SPECTRUM_DISTANCES => forward.without(Setting::Distances { side }),
            SIGNAL_OFFSETS | SPECTRUM_OFFSETS => forward.without(Setting::Offsets { side }),
            EXPECTED_CALLS => forward.without(Setting::ExpectedCalls),
            MEASURING_LIMIT => forward.without(Setting::MeasuringLimit),
            KERNEL_BATCH => self.filter()?.clone().kernel_batch([]),
            _ => return self.with(parameter, &Self::new(&self.whole()).get(parameter)?),
        };
        Ok(Self { forward, ..self.clone() })
    }

    /// The forward transform with no extents.
    fn whole(&self) -> Descriptor {
        Descriptor::new(self.forward.kind(), self.forward.precision(), self.forward.lengths())
    }

    /// These settings with one parameter changed.
    pub fn with(&self, parameter: c_int, values: &[i64]) -> Result<Self> {
        let one = || only(values);
        let (mut settings, it) = (self.clone(), self.forward.clone());
        let is_halved = it.kind() == PlanKind::RealForward;
        settings.forward = match parameter {
            SIGNAL_SHAPE | SIGNAL_SIZE | SPECTRUM_SHAPE | SPECTRUM_SIZE => {
                return Err(Error::invalid("parameter", parameter, "follows from the others"));
            }
            DOMAIN | PRECISION | LENGTHS | KERNEL_LENGTHS => {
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
            KERNEL_BATCH => self.filter()?.clone().kernel_batch(narrowed("kernel batch", values)?),
            NORM => it.norm(Coded::decode(one()?)?),
            SIGNAL_STORAGE => it.input_type(array_type(one()?, false)?),
            SIGNAL_STRIDES => it.input_strides(narrowed("strides", values)?),
            SIGNAL_DISTANCES => it.input_distances(narrowed("distances", values)?),
            SIGNAL_OFFSETS => it.input_offsets(offsets(values)?),
            SIGNAL_EXTENTS => it.input_extents(extents(values, &self.whole().input_layout())?),
            SPECTRUM_EXTENTS => it.output_extents(extents(values, &self.whole().output_layout())?),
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
            DIRECTIONS
                if it.kind().is_filter() && Directions::decode(one()?)? != Directions::Forward =>
            {
                return Err(Error::invalid("directions", one()?, "a filter only goes forward"));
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

/// The input and the output of `descriptor`.
pub fn needed_arrays(descriptor: &Descriptor) -> Result<[Needed; 2]> {
    let (bytes, precision) = (descriptor.validate()?.plane_bytes(), descriptor.precision());
    let sides = [(descriptor.input_layout(), bytes[0]), (descriptor.output_layout(), bytes[1])];
    Ok(sides.map(|(side, [first, second])| {
        let is_complex = side.array_type().is_interleaved();
        let needed = Needed { precision, is_complex, bytes: first.max(second), shape: None };
        let mut shape = [descriptor.batch_lengths(), side.lengths()].concat();
        let steps = [side.distances(), side.strides()].concat();
        if descriptor.placement() == Placement::InPlace
            && side.array_type() == ArrayType::Real
            && matches!(descriptor.kind(), PlanKind::RealForward | PlanKind::RealInverse)
        {
            shape.last_mut().into_iter().for_each(|row| *row = *row / 2 * 2 + 2);
        }
        let mut axes = shape.iter().zip(steps).rev().filter(|&(&length, _)| length > 1);
        let len =
            axes.try_fold(1, |len, (length, step)| (step == len as isize).then(|| len * length));
        Needed { shape: (len == Some(needed.len())).then_some(shape), ..needed }
    }))
}

/// The kernel of `descriptor`, if it is a filter.
pub fn needed_kernel(descriptor: &Descriptor) -> Option<Needed> {
    descriptor.kind().is_filter().then(|| {
        let is_complex = descriptor.kind() == PlanKind::ComplexFilter
            || *descriptor.response() == Response::Spectrum;
        let shape = [descriptor.kernel_batch_lengths(), descriptor.kernel_shape()].concat();
        Needed::packed(descriptor.precision(), is_complex, shape)
    })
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

/// A range that is all of its axis is the default, so that what is read can be set again with no effect.
fn extents(values: &[i64], whole: &Layout) -> Result<Vec<Extent>> {
    if values.len() != 2 * whole.lengths().len() {
        return Err(Error::invalid(
            "extents",
            format_args!("{values:?}"),
            "must be two numbers for each axis",
        ));
    }
    let extent = |(pair, &elements): (&[i64], &usize)| {
        if pair[0] == LOWEST_FREQUENCIES {
            return Ok(Extent::Frequencies(narrowed("extents", &pair[1..])?[0]));
        }
        Ok(match narrowed::<usize>("extents", pair)?[..] {
            [start, count] if (start, count) != (0, elements) => {
                Extent::Range(start..start.saturating_add(count))
            }
            _ => Extent::Whole,
        })
    };
    values.chunks(2).zip(whole.lengths()).map(extent).collect()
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
