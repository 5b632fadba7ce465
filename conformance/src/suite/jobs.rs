//! Families for extents, windows and filters.

use anyfft::PlanKind::{ComplexFilter, Copy, RealFilter};
use anyfft::{ArrayType, Descriptor, Extent, Layout, Response, Window};

use super::draft::Draft;
use super::{Family, lengths, strides};
use crate::random::Random;

pub(super) const FAMILIES: &[Family] = &[
    Family::new("extents", 200, |random| {
        let (rank, points) = (random.within(1..=4), random.pick(&[300, 4096, 1 << 15]));
        let lengths = lengths::shape(random, rank, points);
        let draft = match random.within(0..=7) {
            0 => Draft::real_to_real(random, &lengths),
            1 => Draft::of(random, &[Copy], lengths),
            _ => Draft::new(random, lengths),
        };
        any_layout(draft.batch(1..=4).with(extents)).garnished()
    })
    .examples(&[
        "real_inverse_len_48_48_48_single_iextent_low32_low32_low32",
        "real_forward_len_48_48_48_double_oextent_low32_low32_low32_norm_forward_threads_2",
        "complex_forward_len_4_4_4_4_4_*_iextent_low3_low3_low3_low3_low3",
        "real_forward_len_6_*_oextent_low4",
    ]),
    Family::new("windows", 100, |random| {
        let draft = Draft::modest(random).one_in(2, |it| it.with(extents)).with(window);
        any_layout(draft).garnished()
    })
    .examples(&["real_forward_len_512_single_batch_403_idist_160_iextent_0to400_window_hann_threads_2"]),
    Family::new("circular filters", 160, |random| {
        let rank = random.within(1..=3);
        let lengths = if random.one_in(3) { lengths::shape(random, rank, 3000) } else { fusable(random, rank) };
        let taps = Vec::from_iter(lengths.iter().map(|&length| random.magnitude(1..=length)));
        let response = if random.one_in(3) { Response::Spectrum } else { response(random, taps) };
        filter(random, &lengths, response).one_in(3, |it| it.with(extents)).with(finished).done()
    })
    .examples(&[
        "complex_filter_len_262144_single_threads_2",
        "real_filter_len_32_32_64_double_ip_iextent_0to16_0to16_0to32_oextent_0to16_0to16_0to32_threads_2",
        "complex_filter_len_1088_*_convolve_1088",
        "real_filter_len_1_*_convolve_1",
    ]),
    Family::new("linear filters", 160, |random| {
        let rank = random.pick(&[1, 1, 2, 2, 3]);
        let points = random.pick(&[200, 4000, 1 << 16]);
        let shape = lengths::shape(random, rank, points);
        let taps = Vec::from_iter(shape.iter().map(|&length| random.magnitude(1..=length.min(600 / rank.pow(3)) + 2)));
        let axes = || shape.iter().zip(&taps).map(|(&m, &n)| (m, n, m + n - 1));
        let response = response(random, taps.clone());
        let lead = |n: usize| if matches!(response, Response::Correlation(_)) { n - 1 } else { 0 };
        let input = Vec::from_iter(axes().map(|(m, n, _)| lead(n)..lead(n) + m));
        let mode = random.within(0..=2);
        let kept = axes().map(|(m, n, full)| (full, [full, m, m.abs_diff(n) + 1][mode]));
        let output = Vec::from_iter(kept.map(|(full, kept)| (full - kept) / 2..(full - kept) / 2 + kept));
        let draft = filter(random, &Vec::from_iter(axes().map(|(.., full)| full)), response);
        draft.with(|it, random| finished(it.input_extents(input).output_extents(output), random)).done()
    })
    .examples(&[
        "real_filter_len_300499_single_iextent_0to300000_convolve_500_threads_2",
        "real_filter_len_508_604_single_ip_iextent_0to500_0to600_oextent_4to504_2to602_convolve_9_5",
        "complex_filter_len_9_*_iextent_2to9_correlate_3",
    ]),
];

fn any_layout(draft: Draft<'_>) -> Draft<'_> {
    let draft = draft.one_in(4, Draft::in_place).one_in(3, |it| it.sides(strides::any));
    draft.one_in(8, |it| it.input(strides::coinciding)).one_in(4, Draft::offsets)
}

/// Gives one side extents, or both.
fn extents(descriptor: Descriptor, random: &mut Random) -> Descriptor {
    let mut of_side = |layout: Layout| {
        let has_frequencies =
            layout.array_type() != ArrayType::Real && !descriptor.kind().is_filter();
        let extent = |(&elements, &length): (&usize, &usize)| match random.within(0..=4) {
            0 => Extent::Whole,
            1 | 2 if has_frequencies => Extent::Frequencies(random.within(1..=length)),
            choice => {
                let start = if choice == 3 { 0 } else { random.within(0..=elements - 1) };
                Extent::Range(start..random.within(start + 1..=elements))
            }
        };
        Vec::from_iter(layout.lengths().iter().zip(descriptor.lengths()).map(extent))
    };
    let [input, output] = [descriptor.input_layout(), descriptor.output_layout()].map(&mut of_side);
    match random.within(0..=2) {
        0 => descriptor.input_extents(input),
        1 => descriptor.output_extents(output),
        _ => descriptor.input_extents(input).output_extents(output),
    }
}

fn window(descriptor: Descriptor, random: &mut Random) -> Descriptor {
    let points: usize = descriptor.input_layout().lengths().iter().product();
    descriptor.window(match random.within(0..=4) {
        0 if points <= 64 => {
            Window::Weights((0..points).map(|_| random.within(1..=16) as f64 / 8.0).collect())
        }
        1 => Window::Kaiser(3.5),
        2 => Window::Tukey(0.5),
        3 => Window::Hamming,
        _ => Window::Hann,
    })
}

/// Lengths with the factors that a fused filter needs, and one other at most.
fn fusable(random: &mut Random, rank: usize) -> Vec<usize> {
    let most_twos = [11, 4, 2][rank - 1];
    let mut length = |is_end: bool| {
        let odd = random.pick(&[1, 1, 1, 3, 5, 7, 9, 11, 15, 19][..if rank == 3 { 5 } else { 10 }]);
        odd << random.within(0..=most_twos) << if is_end { random.within(2..=3) } else { 0 }
    };
    let mut lengths = Vec::from_iter((0..rank).map(|axis| length(axis == 0 || axis + 1 == rank)));
    while lengths.iter().product::<usize>() > 1 << 16 {
        *lengths.iter_mut().max().expect("there is an axis") /= 2;
    }
    lengths
}

fn response(random: &mut Random, taps: Vec<usize>) -> Response {
    if random.one_in(3) { Response::Correlation(taps) } else { Response::Convolution(taps) }
}

fn filter<'a>(random: &'a mut Random, lengths: &[usize], response: Response) -> Draft<'a> {
    let draft = Draft::of(random, &[RealFilter, ComplexFilter], lengths)
        .with(|it, _| it.with_response(response));
    let is_small = lengths.iter().product::<usize>() < 3000;
    let draft = draft
        .one_in(2, |it| it.batch(1..=3))
        .one_in(4, |it| if is_small { it.batch_axes() } else { it });
    draft.one_in(3, |it| {
        it.with(|it, random| {
            let kernels = Vec::from_iter(
                it.batch_lengths().iter().map(|&members| random.pick(&[1, members, members])),
            );
            it.kernel_batch(kernels)
        })
    })
}

/// A filter's layout and options. It takes no norm.
fn finished(descriptor: Descriptor, random: &mut Random) -> Descriptor {
    let draft = any_layout(Draft::exactly(random, descriptor).one_in(8, |it| it.with(window)));
    draft.one_in(6, Draft::planar).one_in(4, Draft::scale).one_in(8, Draft::promises).done()
}
