//! The `bench` command, whose flags mean what they mean to rocfft-bench.

use std::io::Write;
use std::time::Instant;

use anyfft::{ArrayType, Descriptor, Device, Layout, PlanKind, Precision};
use anyhow::{Context, Result};
use clap::{ArgGroup, Args, value_parser};

use super::{timing, tokens};
use crate::oracle;
use crate::subject::Subject;

#[derive(Args)]
#[command(allow_negative_numbers = true)]
#[command(group = ArgGroup::new("what").required(true).args(["token", "named_token", "length"]))]
pub(super) struct BenchOptions {
    /// The transform, such as real_forward_len_64_30_double
    #[arg(conflicts_with = "Flags")]
    token: Option<String>,

    /// The same, as rocfft-bench takes it
    #[arg(long = "token", value_name = "TOKEN", conflicts_with = "Flags")]
    named_token: Option<String>,

    /// How many samples the median is taken from
    #[arg(short = 'N', long, default_value_t = 21, value_parser = value_parser!(u32).range(1..))]
    ntrial: u32,

    #[command(flatten)]
    flags: Flags,
}

#[derive(Args)]
#[command(next_help_heading = "Instead of a token")]
struct Flags {
    /// The lengths, slowest axis first
    #[arg(long, num_args = 1..)]
    length: Vec<usize>,

    /// 0 complex forward, 1 complex inverse, 2 real forward, 3 real inverse; or the name
    #[arg(short = 't', long = "transformType", default_value = "0", value_parser = kind)]
    kind: PlanKind,

    /// half, single or double
    #[arg(long, default_value = "single")]
    precision: Precision,

    /// Out of place; the default is in place
    #[arg(short = 'o', long = "notInPlace")]
    not_in_place: bool,

    /// The number of transforms in a call
    #[arg(short = 'b', long = "batchSize", default_value_t = 1)]
    batch: usize,

    /// 0 interleaved, 1 planar, 2 real, 3 Hermitian interleaved, 4 Hermitian planar; or the name
    #[arg(long, value_parser = array_type)]
    itype: Option<ArrayType>,

    /// As --itype, for the output
    #[arg(long, value_parser = array_type)]
    otype: Option<ArrayType>,

    /// The input's strides, slowest first; if there are too few, they are the fastest axes'
    #[arg(long, num_args = 1..)]
    istride: Vec<isize>,

    /// As --istride, for the output
    #[arg(long, num_args = 1..)]
    ostride: Vec<isize>,

    /// The step from one input of the batch to the next; 0 means that they follow one another
    #[arg(long, default_value_t = 0)]
    idist: isize,

    /// As --idist, for the output
    #[arg(long, default_value_t = 0)]
    odist: isize,
}

fn kind(text: &str) -> Result<PlanKind> {
    use PlanKind::*;
    by_number_or_name(text, &[ComplexForward, ComplexInverse, RealForward, RealInverse])
}

fn array_type(text: &str) -> Result<ArrayType> {
    use ArrayType::*;
    let numbered = [ComplexInterleaved, ComplexPlanar, Real, HermitianInterleaved, HermitianPlanar];
    by_number_or_name(text, &numbered)
}

fn by_number_or_name<T>(text: &str, numbered: &[T]) -> Result<T>
where
    T: Copy + std::str::FromStr<Err = anyfft::Error>,
{
    let Ok(number) = text.parse::<usize>() else { return Ok(text.parse()?) };
    numbered.get(number).copied().with_context(|| format!("the last is {}", numbered.len() - 1))
}

impl BenchOptions {
    pub fn run(&self, devices: &[Device], out: &mut dyn Write) -> Result<()> {
        let descriptor = match self.token.as_ref().or(self.named_token.as_ref()) {
            Some(token) => tokens::parse(token)?,
            None => self.flags.descriptor()?,
        };
        writeln!(out, "{descriptor}")?;
        for device in devices {
            let start = Instant::now();
            let plan = Subject::new(device, &descriptor).with_context(|| device.to_string())?;
            let planning = start.elapsed();
            let seconds = timing::median_seconds(device, &plan, self.ntrial)
                .with_context(|| device.to_string())?;
            let (micros, rate) = (seconds * 1e6, nominal_flops(&descriptor) / seconds / 1e9);
            writeln!(
                out,
                "{device}: median {micros:.3} µs, {rate:.2} GFLOP/s, planned in {planning:.1?}"
            )?;
        }
        Ok(())
    }
}

impl Flags {
    fn descriptor(&self) -> anyfft::Result<Descriptor> {
        let mut descriptor =
            Descriptor::new(self.kind, self.precision, &self.length).batch(self.batch);
        if !self.not_in_place {
            descriptor = descriptor.in_place();
        }
        let (input, output) = (descriptor.input_layout(), descriptor.output_layout());
        descriptor = descriptor
            .input_type(self.itype.unwrap_or(input.array_type()))
            .output_type(self.otype.unwrap_or(output.array_type()))
            .input_strides(completed(&self.istride, &input))
            .output_strides(completed(&self.ostride, &output));
        if self.idist != 0 {
            descriptor = descriptor.input_distance(self.idist);
        }
        if self.odist != 0 {
            descriptor = descriptor.output_distance(self.odist);
        }
        descriptor.validate().map(|_| descriptor)
    }
}

/// Packs the slow axes around the fast ones, whose strides are `given`.
fn completed(given: &[isize], packed: &Layout) -> Vec<isize> {
    let packed = packed.strides();
    let Some(slowest_given) = given.first() else { return packed.to_vec() };
    let missing = packed.len().saturating_sub(given.len());
    // A zero length, which validation then refuses, makes packed strides zero.
    let stretched =
        |stride: &isize| (stride / packed[missing].max(1)).saturating_mul(*slowest_given);
    packed[..missing].iter().map(stretched).chain(given.iter().copied()).collect()
}

/// The usual count, whatever the algorithm: 5 N log₂ N if complex, and half that if real.
fn nominal_flops(descriptor: &Descriptor) -> f64 {
    let is_real = matches!(
        descriptor.kind(),
        PlanKind::RealForward | PlanKind::RealInverse | PlanKind::RealFilter
    );
    let transforms = if descriptor.kind().is_filter() { 2.0 } else { 1.0 };
    let points = oracle::points(descriptor) as f64;
    let members: f64 = descriptor.batch_lengths().iter().map(|&count| count as f64).product();
    transforms * members * if is_real { 2.5 } else { 5.0 } * points * points.log2()
}
