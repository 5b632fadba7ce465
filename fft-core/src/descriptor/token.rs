//! A descriptor as one word: rocFFT's test token, extended. `docs/tokens.md` gives the grammar.

use std::fmt::{self, Display};
use std::str::FromStr;

use super::fields::{Descriptor, LayoutRequest};
use crate::{
    ArrayType, Error, Extent, Hints, Norm, OptimizeStrategy, PlanKind, R2rKind, Response, Result,
    Window,
};

/// The factor that rocFFT's tests mean by a bare `_scale`.
const ROCFFT_TEST_SCALE: f64 = 0.1239;

/// Several times that of any valid descriptor, without the weights of a window.
const LONGEST_TOKEN: usize = 64 << 10;

impl Display for Descriptor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (input, output) = (self.input_layout(), self.output_layout());
        write!(f, "{}", self.kind)?;
        write_list(f, "len", &self.lengths)?;
        write!(f, "_{}_{}", self.precision, self.placement.as_str().to_ascii_lowercase())?;
        write_list(f, "batch", &self.batch)?;
        for (key, side, request) in
            [("istride", &input, &self.input), ("ostride", &output, &self.output)]
        {
            write_list(f, key, side.strides())?;
            match request.array_type {
                ArrayType::Unset => f.write_str("_UN")?,
                array_type => write!(f, "_{array_type}")?,
            }
        }
        write_list(f, "idist", input.distances())?;
        write_list(f, "odist", output.distances())?;
        write_list(f, "ioffset", &input.offsets())?;
        write_list(f, "ooffset", &output.offsets())?;
        self.write_options(f)
    }
}

fn write_list(f: &mut fmt::Formatter<'_>, key: &str, values: &[impl Display]) -> fmt::Result {
    write!(f, "_{key}")?;
    values.iter().try_for_each(|value| write!(f, "_{value}"))
}

impl Descriptor {
    fn write_options(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.r2r_kinds.is_empty() {
            write_list(f, "kinds", &self.r2r_kinds)?;
        }
        for (key, side) in [("iextent", &self.input), ("oextent", &self.output)] {
            if !side.extents.is_empty() {
                write_list(f, key, &side.extents)?;
            }
        }
        match &self.response {
            Response::Spectrum => {}
            Response::Convolution(taps) => write_list(f, "convolve", taps)?,
            Response::Correlation(taps) => write_list(f, "correlate", taps)?,
        }
        if !self.kernel_batch.is_empty() {
            write_list(f, "kernels", &self.kernel_batch)?;
        }
        if self.scale == ROCFFT_TEST_SCALE {
            f.write_str("_scale")?;
        } else if self.scale != 1.0 {
            write!(f, "_scale_{:?}", self.scale)?;
        }
        if self.norm != Norm::None {
            write!(f, "_norm_{}", self.norm)?;
        }
        if self.disposable_input {
            f.write_str("_disposable")?;
        }
        if self.hermitian_input {
            f.write_str("_hermitian")?;
        }
        let (hints, defaults) = (self.hints, Hints::default());
        if hints.threads != defaults.threads {
            write!(f, "_threads_{}", hints.threads)?;
        }
        if let Some(calls) = hints.expected_calls {
            write!(f, "_calls_{calls}")?;
        }
        if let Some(milliseconds) = hints.measuring_milliseconds {
            write!(f, "_limit_{milliseconds}")?;
        }
        if hints.optimize != defaults.optimize {
            write!(f, "_optimize_{}", hints.optimize)?;
        }
        self.window.iter().try_for_each(|window| write!(f, "_window_{window}"))
    }

    fn read_field(&mut self, key: &str, words: &mut Words<'_>) -> Result<()> {
        match key {
            "batch" => self.batch = words.numbers("batch")?,
            "istride" => words.strides("input strides", &mut self.input)?,
            "ostride" => words.strides("output strides", &mut self.output)?,
            "idist" => self.input.distances = Some(words.numbers("input distances")?),
            "odist" => self.output.distances = Some(words.numbers("output distances")?),
            "ioffset" => self.input.offsets = Some(words.offsets("input offset")?),
            "ooffset" => self.output.offsets = Some(words.offsets("output offset")?),
            "kinds" => {
                self.r2r_kinds.push(words.next().parse()?);
                self.r2r_kinds.extend(std::iter::from_fn(|| words.optional::<R2rKind>()));
            }
            "iextent" => *self = self.clone().input_extents(words.extents()?),
            "oextent" => *self = self.clone().output_extents(words.extents()?),
            "window" => self.window = Some(words.window()?),
            "convolve" | "correlate" if self.response != Response::Spectrum => {
                return Err(Error::invalid("token field", key, "a filter has only one kernel"));
            }
            "convolve" => self.response = Response::Convolution(words.numbers("kernel shape")?),
            "correlate" => self.response = Response::Correlation(words.numbers("kernel shape")?),
            "kernels" => self.kernel_batch = words.numbers("kernel batch")?,
            "scale" => self.scale = words.optional().unwrap_or(ROCFFT_TEST_SCALE),
            "norm" => self.norm = words.next().parse()?,
            "disposable" => self.disposable_input = true,
            "hermitian" => self.hermitian_input = true,
            "threads" => self.hints.threads = number("threads", words.next())?,
            "calls" => self.hints.expected_calls = Some(number("expected calls", words.next())?),
            "limit" => {
                self.hints.measuring_milliseconds = Some(number("measuring limit", words.next())?);
            }
            "optimize" => self.hints.optimize = words.name(OptimizeStrategy::ALL)?,
            "cb" => return Err(Error::unsupported("load and store callbacks (`_CB`)")),
            "multigpu" => {
                return Err(Error::unsupported("one plan on several GPUs (`_multigpu`)"));
            }
            _ => {
                let rule = "must be one of: batch, istride, ostride, idist, odist, ioffset, \
                    ooffset, kinds, iextent, oextent, convolve, correlate, kernels, scale, norm, disposable, \
                    hermitian, threads, calls, limit, optimize, window \
                    (and ip or op, straight after the precision)";
                return Err(Error::invalid("token field", key, rule));
            }
        }
        Ok(())
    }
}

impl FromStr for Descriptor {
    type Err = Error;

    /// Reads a token. It checks the grammar only; [`Descriptor::validate`] checks the meaning.
    fn from_str(token: &str) -> Result<Self> {
        let token = token.trim().to_ascii_lowercase();
        // A window has a weight for each element, so those do not count.
        let weights =
            token.split_once("_window_weights_").map_or("", |(_, after)| after).split('_');
        let weights = weights.take_while(|word| word.parse::<f64>().is_ok());
        if token.len() - weights.map(|word| word.len() + 1).sum::<usize>() > LONGEST_TOKEN {
            let rule = format!("must be at most {LONGEST_TOKEN} bytes");
            return Err(Error::invalid("token length", token.len(), rule));
        }
        let mut words = Words(token.split('_').collect::<Vec<_>>().into_iter());
        let kind = words.name(PlanKind::ALL)?;
        match words.next() {
            "len" => {}
            other => {
                return Err(Error::invalid("token field", other, "`len` must follow the kind"));
            }
        }
        let lengths = words.numbers("lengths")?;
        let mut descriptor = Self::new(kind, words.next().parse()?, lengths);
        descriptor.placement = words.optional().unwrap_or(descriptor.placement);

        let mut seen = Vec::new();
        while let Some(key) = words.0.next() {
            if seen.contains(&key) {
                return Err(Error::invalid("token field", key, "must not appear twice"));
            }
            seen.push(key);
            descriptor.read_field(key, &mut words)?;
        }
        Ok(descriptor)
    }
}

/// The words of a token that are yet to be read.
struct Words<'a>(std::vec::IntoIter<&'a str>);

impl<'a> Words<'a> {
    /// The next word; at the end an empty one, which every parser refuses by name.
    fn next(&mut self) -> &'a str {
        self.0.next().unwrap_or_default()
    }

    fn peek(&self) -> &'a str {
        self.0.as_slice().first().copied().unwrap_or_default()
    }

    /// Takes the next word if it is a `T`.
    fn optional<T: FromStr>(&mut self) -> Option<T> {
        let value = self.peek().parse().ok()?;
        self.next();
        Some(value)
    }

    /// Reads an enum whose strings have underscores of their own.
    fn name<T: FromStr<Err = Error> + Display>(&mut self, all: &[T]) -> Result<T> {
        let rest = self.0.as_slice();
        let spelled = |count: usize| rest[..count.min(rest.len())].join("_");
        let count = all.iter().find_map(|value| {
            let name = value.to_string();
            let count = name.split('_').count();
            name.eq_ignore_ascii_case(&spelled(count)).then_some(count)
        });
        let count = count.unwrap_or(2);
        let value = spelled(count).parse()?;
        self.0.nth(count - 1);
        Ok(value)
    }

    fn numbers<T: FromStr<Err: Display>>(&mut self, field: &'static str) -> Result<Vec<T>> {
        let mut numbers = Vec::new();
        while self.peek().starts_with(|c: char| c.is_ascii_digit() || c == '-') {
            numbers.push(number(field, self.next())?);
        }
        Ok(numbers)
    }

    fn strides(&mut self, field: &'static str, side: &mut LayoutRequest) -> Result<()> {
        side.strides = Some(self.numbers(field)?);
        // No field's key is this short, but for `cb`.
        if matches!(self.peek().len(), 1 | 2) && self.peek() != "cb" {
            side.array_type = self.next().parse()?;
        }
        Ok(())
    }

    fn extents(&mut self) -> Result<Vec<Extent>> {
        let first = self.next().parse()?;
        Ok([first].into_iter().chain(std::iter::from_fn(|| self.optional())).collect())
    }

    fn window(&mut self) -> Result<Window> {
        let name = self.next();
        let numbers = Vec::from_iter(std::iter::from_fn(|| self.optional::<f64>()));
        Window::named(name, &numbers)
    }

    fn offsets(&mut self, field: &'static str) -> Result<[usize; 2]> {
        match self.numbers(field)?[..] {
            [both] => Ok([both; 2]),
            [real, imaginary] => Ok([real, imaginary]),
            ref other => {
                Err(Error::invalid(field, format!("{other:?}"), "needs one or two numbers"))
            }
        }
    }
}

fn number<T: FromStr<Err: Display>>(field: &'static str, word: &str) -> Result<T> {
    word.parse().map_err(|cause| {
        let rule =
            format!("must be a whole number that fits {}: {cause}", std::any::type_name::<T>());
        Error::invalid(field, word, rule)
    })
}
