//! How the threads of a workgroup share out a pass.
//!
//! A line of `r₀·r₁·…` points is an array with one axis for each radix, the first the slowest. Stage `i` of a
//! decimation in frequency runs a butterfly along axis `i` and multiplies by twiddles, which turns that digit of the
//! position into a digit of the frequency, but there the first is the fastest (Gentleman and Sande, "Fast Fourier
//! transforms: for fun and profit", 1966). The same stages backwards, with their twiddles first, are a decimation in
//! time, and take bins from where the first left them.
//!
//! Each butterfly writes the cells that it read. So a stage needs one barrier and one array, where Stockham's order
//! needs two of either, and a convolution never puts its bins in order. Reversing the digits costs nothing: the stage
//! that stores gives its butterflies to the threads in the order of their bins.

use super::description::{Core, Pass};
use super::lengths::{LARGEST_RADIX, factors};
use super::port::{Lines, Port};
use crate::shader::{Index, Limits};

/// Global memory moves in sectors of this size.
pub const SECTOR_BYTES: usize = 32;
/// A workgroup takes about this many points, if its lines are shorter.
const USUAL_POINTS: usize = 2048;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Work {
    /// A stage of a decimation in frequency.
    Split,
    /// A stage of a decimation in time.
    Join,
    /// The last of one, the factors of each bin, and the first of the other, all in registers.
    Turn,
    /// A real line's bins `k` and `points - k`, from or to those of its pairs of reals.
    Untangle,
}

/// The work between two barriers. Each *item* is a butterfly, or a pair of bins.
pub struct Round {
    pub work: Work,
    pub radix: usize,
    /// The distance between its legs in a line.
    pub span: usize,
    pub items: usize,
    /// From an item to its lane, to its first leg's place in the line, and to that leg's bin.
    pub lane: Index,
    pub place: Index,
    pub bin: Index,
    /// Whether it reads from the source, and writes to the target, and not workgroup memory.
    pub loads: bool,
    pub stores: bool,
}

pub struct Schedule {
    pub points: usize,
    pub lines: Lines,
    pub lanes: usize,
    pub threads: usize,
    pub rounds: Vec<Round>,
    /// From a bin to its place, once every stage has been split.
    pub place_of_bin: Index,
}

impl Schedule {
    pub fn new(pass: &Pass, limits: Limits) -> Self {
        let (points, lines) = (pass.points, pass.lines());
        // For the source, the spectrum and the target: whether successive threads should take successive lanes.
        let across = pass.walks().map(|walk| {
            walk.zip(lines.0.first()).is_some_and(|(walk, first)| pass.runs_across(&walk, first.0))
        });
        let radices = radices(pass, across);
        let run = 2 * SECTOR_BYTES / pass.source.point_bytes().min(pass.target.point_bytes());
        let wanted = (USUAL_POINTS / points).max(if across.contains(&true) { run } else { 1 });
        let fitting = limits.workgroup_bytes / (2 * pass.precision.bytes()) / 16 * 16 / points;
        let lanes = 1 << wanted.min(fitting).min(lines.count().next_power_of_two()).ilog2();

        let works = works(pass.core, radices.len());
        let round = |(number, &(work, stage)): (usize, &(Work, usize))| {
            let (loads, stores) = (number == 0, number + 1 == works.len());
            let is_across = loads && across[0]
                || stores && across[2]
                || !loads && !stores && matches!(work, Work::Turn | Work::Untangle) && across[1];
            let by_bin = work == Work::Turn || work == Work::Split && stores;
            let mut digits = match work {
                Work::Untangle => vec![Digit { radix: points.div_ceil(2), weights: [0, 0, 1] }],
                _ => other_digits(&radices, stage, by_bin),
            };
            digits.insert(
                if is_across { 0 } else { digits.len() },
                Digit { radix: lanes, weights: [1, 0, 0] },
            );
            let [lane, place, bin] = [0, 1, 2].map(|sum| {
                Index::new(digits.iter().map(|it| (it.radix, it.weights[sum] as isize)))
            });
            let items = digits.iter().map(|digit| digit.radix).product();
            let (radix, span) = (radices[stage], span(&radices, stage));
            Round { work, radix, span, items, lane, place, bin, loads, stores }
        };
        let rounds = Vec::from_iter(works.iter().enumerate().map(round));
        let fewest_items = rounds.iter().map(|round| round.items).min().unwrap_or(1);
        let spans =
            (0..radices.len()).map(|stage| (radices[stage], span(&radices, stage) as isize));
        let threads = fewest_items.next_multiple_of(32).min(limits.threads);
        Self { points, lines, lanes, threads, rounds, place_of_bin: Index::new(spans) }
    }

    /// The cell of workgroup memory, before any swizzle, that has one leg of an item.
    pub fn cell(&self, round: &Round, item: usize, leg: usize) -> usize {
        let place = match round.work {
            Work::Untangle => {
                self.place_of_bin.at(self.bin(round, item, leg) % self.points) as usize
            }
            _ => round.place.at(item) as usize + leg * round.span,
        };
        round.lane.at(item) as usize * self.points + place
    }

    /// The bin that one leg of an item holds, in the last stage or in untangling.
    pub fn bin(&self, round: &Round, item: usize, leg: usize) -> usize {
        let first = round.bin.at(item) as usize;
        match round.work {
            Work::Untangle => [first, self.points - first][leg],
            _ => first + leg * self.points / round.radix,
        }
    }
}

/// A digit of an item's number, and its weight in the lane, the place and the bin.
struct Digit {
    radix: usize,
    weights: [usize; 3],
}

fn span(radices: &[usize], stage: usize) -> usize {
    radices[stage + 1..].iter().product()
}

/// Those of every stage but one, the fastest first: in the order of the bins, or else of the places.
fn other_digits(radices: &[usize], own: usize, by_bin: bool) -> Vec<Digit> {
    let digit = |stage: usize| Digit {
        radix: radices[stage],
        weights: [0, span(radices, stage), radices[..stage].iter().product()],
    };
    let others = (0..radices.len()).filter(|&stage| stage != own).map(digit);
    if by_bin { others.collect() } else { others.rev().collect() }
}

/// The legs of a short line's butterflies lie so close that threads would each use a scrap of a sector. Such a line
/// gets a stage of radix 1 at that end, which only copies between global and workgroup memory.
fn radices(pass: &Pass, across: [bool; 3]) -> Vec<usize> {
    let mut radices = factors(pass.points, LARGEST_RADIX);
    let scatters = |port: &Port, is_across: bool, radix: usize| {
        !is_across && radix > 1 && pass.points / radix * port.point_bytes() < SECTOR_BYTES
    };
    let (first, last) = (radices[0], radices[radices.len() - 1]);
    let loads = pass.core != Core::RealInverse && scatters(&pass.source, across[0], first);
    let stores = match pass.core {
        Core::Transform if scatters(&pass.target, across[2], last) => {
            radices.push(1);
            false
        }
        Core::Transform | Core::RealForward => false,
        _ => scatters(&pass.target, across[2], first),
    };
    if loads || stores {
        radices.insert(0, 1);
    }
    radices
}

/// Each round's work and stage.
fn works(core: Core, stages: usize) -> Vec<(Work, usize)> {
    let (splits, middle, joins) = match core {
        Core::Transform => (stages, None, 0),
        Core::Convolution => (stages - 1, Some(Work::Turn), stages - 1),
        Core::RealForward => (stages, Some(Work::Untangle), 0),
        Core::RealInverse => (0, Some(Work::Untangle), stages),
        Core::RealConvolution => (stages, Some(Work::Untangle), stages),
    };
    (0..splits)
        .map(|stage| (Work::Split, stage))
        .chain(middle.map(|work| (work, stages - 1)))
        .chain((0..joins).rev().map(|stage| (Work::Join, stage)))
        .collect()
}
