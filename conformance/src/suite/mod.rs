//! The generated cases.

mod draft;
mod features;
mod jobs;
mod lengths;
mod long;
mod reported;
mod strides;

use anyfft::{Descriptor, Precision, R2rKind};
use draft::TRANSFORMS;

use crate::random::Random;
use crate::{Case, Signal};

/// A set of generated cases. Within one release, a suite and a seed always give the same ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Suite {
    /// A few thousand cases that cover every feature of a descriptor, and each kind of layout that
    /// has broken another FFT library.
    Standard,
    /// Every length from 1 to 2048: complex and real, both directions, single and double. And each
    /// real-to-real kind up to 256.
    EveryLength,
    /// Five times the standard suite's random cases, every length, 2²⁴ and a prime above 10⁶.
    Full,
}

/// Cases that look for one kind of fault.
struct Family {
    name: &'static str,
    /// Tokens that run whatever the seed, on every signal. `*` stands for each precision.
    examples: &'static [&'static str],
    /// Signals for the examples, and in turn for the draws.
    signals: &'static [Signal],
    draws: usize,
    draw: fn(&mut Random) -> Descriptor,
}

const SIGNALS: &[Signal] = &[Signal::Random, Signal::Constant, Signal::Impulse];

impl Suite {
    /// Generates its cases. The seed chooses both the transforms and their data.
    pub fn cases(self, seed: u64) -> Vec<Case> {
        let families = |rounds| {
            let all = reported::FAMILIES
                .iter()
                .chain(features::FAMILIES)
                .chain(long::FAMILIES)
                .chain(jobs::FAMILIES);
            all.flat_map(move |family| family.cases(seed, rounds))
        };
        let every_length =
            packed_lines("every length", 1..=2048, seed).chain(real_to_real_lines(seed));
        match self {
            Self::Standard => families(1).collect(),
            Self::EveryLength => every_length.collect(),
            Self::Full => {
                let huge = packed_lines("huge lengths", [1_000_003, 1 << 24], seed);
                families(5).chain(every_length).chain(huge).collect()
            }
        }
    }
}

impl Family {
    const fn new(name: &'static str, draws: usize, draw: fn(&mut Random) -> Descriptor) -> Self {
        Self { name, examples: &[], signals: SIGNALS, draws, draw }
    }

    const fn examples(self, examples: &'static [&'static str]) -> Self {
        Self { examples, ..self }
    }

    const fn signals(self, signals: &'static [Signal]) -> Self {
        Self { signals, ..self }
    }

    fn cases(&self, seed: u64, rounds: usize) -> Vec<Case> {
        let case = |descriptor, signal| Case::new(descriptor, signal, seed).in_family(self.name);
        let mut cases = Vec::new();
        for example in self.examples {
            let mut tokens: Vec<_> =
                Precision::ALL.iter().map(|it| example.replace('*', it.as_str())).collect();
            tokens.dedup();
            for token in tokens {
                let descriptor: Descriptor = token.parse().expect("an example is a token");
                cases.extend(self.signals.iter().map(|&signal| case(descriptor.clone(), signal)));
            }
        }
        // A stream for each family, so that changing one leaves the others' cases as they were.
        let mut random = Random::new(seed, self.name);
        // Noise finds the most, so it takes every other turn.
        let signals =
            self.signals[1..].iter().flat_map(|&signal| [self.signals[0], signal]).cycle();
        let draws = signals.take(rounds * self.draws);
        cases.extend(draws.map(|signal| case((self.draw)(&mut random), signal)));
        cases
    }
}

/// Each transform of each length, in single and in double precision.
fn packed_lines(
    family: &'static str,
    lengths: impl IntoIterator<Item = usize>,
    seed: u64,
) -> impl Iterator<Item = Case> {
    lengths.into_iter().flat_map(move |length| {
        [Precision::Single, Precision::Double].into_iter().flat_map(move |precision| {
            TRANSFORMS.map(|kind| {
                let descriptor = Descriptor::new(kind, precision, [length]);
                Case::new(descriptor, Signal::Random, seed).in_family(family)
            })
        })
    })
}

/// Each kind of each length up to 256, in single and in double precision.
fn real_to_real_lines(seed: u64) -> impl Iterator<Item = Case> {
    let lines = R2rKind::ALL.iter().flat_map(|&kind| {
        (1 + usize::from(kind == R2rKind::Dct1)..=256).flat_map(move |length| {
            [
                Descriptor::real_to_real::<f32>([length], [kind]),
                Descriptor::real_to_real::<f64>([length], [kind]),
            ]
        })
    });
    lines.map(move |descriptor| {
        Case::new(descriptor, Signal::Random, seed).in_family("every length")
    })
}
