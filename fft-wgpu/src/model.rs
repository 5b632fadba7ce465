//! A model of how a GPU serves the kernels' addresses. It walks the same [`Index`](crate::shader::Index)es from which
//! their source is written.
//!
//! A warp of 32 threads reaches global memory in sectors of 32 bytes, and is *coalesced* if it uses all of each.

use std::collections::BTreeSet;

use fft_core::backend::job::{Held, Job, Strided};
use fft_core::{ArrayType, Descriptor, PlanKind, Precision};

use crate::pass::banks::Swizzle;
use crate::pass::rounds::{Round, SECTOR_BYTES, Schedule, Work};
use crate::pass::{Pass, Port};
use crate::route::Route;
use crate::shader::Limits;

const WARP: usize = 32;
/// WebGPU's default, what Metal and Direct3D 12 give, and what NVIDIA's Vulkan does.
const WORKGROUP_KIB: [usize; 3] = [16, 32, 48];

fn limits(kib: usize) -> Limits {
    Limits { threads: 256, workgroup_bytes: kib << 10, binding_bytes: 1 << 31, unrolls: true }
}

fn job(descriptor: &Descriptor) -> Job {
    Job::of(&descriptor.validate().unwrap()).unwrap()
}

/// A circular filter of packed lines.
fn filter(forward: &Descriptor) -> Job {
    let Job { kind, mut axes, input, output, .. } = job(forward);
    let kind =
        if kind == PlanKind::RealForward { PlanKind::RealFilter } else { PlanKind::ComplexFilter };
    axes[0].held[1] = Held::range(axes[0].length, 0..axes[0].length);
    let spectrum = Some(Strided { strides: vec![0, 1], ..output });
    Job { kind, axes, output: input, spectrum, ..job(forward) }
}

/// The first leg, the second and the last, which show all that the legs of a round do.
fn legs(round: &Round) -> BTreeSet<usize> {
    let count = if round.work == Work::Untangle { 2 } else { round.radix };
    BTreeSet::from([0, 1 % count, count - 1])
}

/// The least share of its sectors that any warp of the first workgroup uses.
fn coalescing(schedule: &Schedule, round: &Round, port: &Port, is_by_bin: bool) -> f64 {
    let steps = port.steps();
    let lines = schedule.lines.index(&steps.loops);
    let share = |first: usize, leg: usize| {
        let address = |item: usize| {
            let point = match is_by_bin || round.work == Work::Untangle {
                true => schedule.bin(round, item, leg),
                false => round.place.at(item) as usize + leg * round.span,
            };
            let real = lines.at(round.lane.at(item) as usize) + point as isize * steps.point;
            real as usize * port.precision.bytes()
        };
        let addresses = BTreeSet::from_iter((first..round.items.min(first + WARP)).map(address));
        let sectors = BTreeSet::from_iter(addresses.iter().map(|address| address / SECTOR_BYTES));
        (addresses.len() * port.point_bytes()) as f64 / (sectors.len() * SECTOR_BYTES) as f64
    };
    let warps = (0..round.items).step_by(WARP);
    warps
        .flat_map(|first| legs(round).into_iter().map(move |leg| share(first, leg)))
        .fold(1.0, f64::min)
}

/// The worst share of its sectors that a pass uses, and the most turns that it takes at a bank.
fn measure(pass: &Pass, limits: Limits) -> (f64, usize) {
    let schedule = &Schedule::new(pass, limits);
    let cell_bytes = 2 * pass.precision.bytes();
    assert!(schedule.lanes * schedule.points * cell_bytes <= limits.workgroup_bytes);
    let swizzle = Swizzle::new(schedule, cell_bytes);
    let (mut share, mut turns) = (1.0_f64, 1);
    for round in &schedule.rounds {
        if round.loads {
            share = share.min(coalescing(schedule, round, &pass.source, false));
        }
        if round.stores {
            share = share.min(coalescing(schedule, round, &pass.target, round.work == Work::Split));
        }
        for leg in legs(round).into_iter().filter(|_| schedule.rounds.len() > 1) {
            let cells =
                Vec::from_iter((0..round.items).map(|item| schedule.cell(round, item, leg)));
            turns =
                cells.chunks(swizzle.row).map(|cells| swizzle.turns(cells)).fold(turns, usize::max);
        }
    }
    (share, turns)
}

/// Gives each pass's share of its sectors, having checked its banks.
#[track_caller]
fn shares(job: &Job, kib: usize) -> Vec<f64> {
    let measured = |pass: &Pass| {
        let (share, turns) = measure(pass, limits(kib));
        assert!(turns <= 2, "{turns}-way conflicts in {kib} KiB: {}, of {job:?}", pass.step());
        share
    };
    Route::new(job, limits(kib)).unwrap().passes.iter().map(measured).collect()
}

#[track_caller]
fn assert_coalesced(job: &Job, kib: usize, least: f64) {
    let shares = shares(job, kib);
    assert!(shares.iter().all(|&share| share >= least), "{shares:?} in {kib} KiB, of {job:?}");
}

fn powers_of_two(most: u32) -> impl Iterator<Item = (usize, usize)> {
    WORKGROUP_KIB.into_iter().flat_map(move |kib| (1..=most).map(move |power| (kib, 1 << power)))
}

fn lines(kind: PlanKind, precision: Precision, length: usize) -> Descriptor {
    Descriptor::new(kind, precision, [length]).batch(((1 << 14) / length).max(2))
}

#[test]
fn complex_lines_are_coalesced_and_nearly_free_of_conflicts() {
    for (kib, length) in powers_of_two(24) {
        for precision in [Precision::Single, Precision::Double] {
            let forward = lines(PlanKind::ComplexForward, precision, length);
            // Two passes of 1,024 points leave the default memory room for only half a sector of lanes.
            let is_cramped = kib == 16 && [1 << 19, 1 << 20].contains(&length);
            for job in [job(&forward), filter(&forward)] {
                assert_coalesced(&job, kib, if is_cramped { 0.5 } else { 1.0 });
            }
        }
    }
}

#[test]
fn so_are_half_and_planar_lines_that_fit() {
    for (kib, length) in powers_of_two(11) {
        for precision in [Precision::Half, Precision::Single] {
            let interleaved = lines(PlanKind::ComplexForward, precision, length);
            let planar = interleaved.clone().input_type(ArrayType::ComplexPlanar);
            assert_coalesced(&job(&interleaved), kib, 1.0);
            assert_coalesced(&job(&planar.output_type(ArrayType::ComplexPlanar)), kib, 1.0);
        }
    }
}

/// A spectrum's rows have an odd length, so most of them start and end within a sector.
#[test]
fn real_lines_lose_only_the_ends_of_their_spectra() {
    for (kib, length) in powers_of_two(12) {
        let forward = lines(PlanKind::RealForward, Precision::Single, length);
        assert_coalesced(&filter(&forward), kib, 1.0);
        for descriptor in [forward.clone(), forward.inverse()] {
            assert_coalesced(&job(&descriptor), kib, if length >= 128 { 8.0 / 9.0 } else { 0.3 });
        }
    }
}

#[test]
fn a_strided_axis_takes_as_much_of_each_sector_as_fits() {
    for (kib, length) in powers_of_two(11) {
        let plane = Descriptor::complex_forward::<f32>([length, 64]);
        let lanes = 1 << ((kib << 10) / (8 * length)).ilog2();
        assert_eq!(shares(&job(&plane), kib), [1.0, (f64::from(lanes) / 4.0).min(1.0)], "{plane}");
    }
}

#[test]
fn the_model_sees_scattered_points_and_crowded_banks() {
    let gapped = job(&Descriptor::complex_forward::<f32>([2048]).input_strides([4]));
    assert_eq!(shares(&gapped, 16), [0.25]);
    let schedule = Schedule::new(&Route::new(&gapped, limits(16)).unwrap().passes[0], limits(16));
    let banks = (0..16).map(|item| schedule.cell(&schedule.rounds[2], item, 0) % 16);
    assert_eq!(BTreeSet::from_iter(banks).len(), 1, "without the swizzle, they all share a bank");
}
