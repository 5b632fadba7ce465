//! Seeded properties of parsing and validation, over sensible and absurd input alike.

use std::collections::HashSet;

use fft_core::{
    ArrayType, Axis, Descriptor, Error, Extent, Layout, Norm, OptimizeStrategy, PlanKind,
    Precision, R2rKind, Response, Window,
};
use proptest::collection::vec;
use proptest::option;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

const FIELDS: [&str; 20] = [
    "real-to-real kinds",
    "lengths",
    "batch",
    "scale",
    "input type",
    "input strides",
    "input distances",
    "input offset",
    "output type",
    "output strides",
    "output distances",
    "output offset",
    "input extents",
    "output extents",
    "window",
    "window length",
    "kind",
    "norm",
    "kernel shape",
    "kernel batch",
];

fn count() -> impl Strategy<Value = usize> {
    let edges = vec![0, 1 << 31, 1 << 32, usize::MAX / 16, usize::MAX / 2, usize::MAX];
    prop_oneof![20 => 1..6_usize, 2 => select(edges), 1 => any::<usize>()]
}

fn stride() -> impl Strategy<Value = isize> {
    let edges = vec![isize::MIN, isize::MIN + 1, isize::MAX / 16, isize::MAX];
    prop_oneof![20 => -40..40_isize, 1 => select(edges), 1 => any::<isize>()]
}

/// `plain`, and now and then its extents, its window and its kernel.
fn any_job(plain: Descriptor) -> impl Strategy<Value = Descriptor> {
    let rank = plain.lengths().len();
    let extents = || {
        let extent = prop_oneof![
            Just(Extent::Whole),
            (0..2_usize, count()).prop_map(|(start, end)| Extent::Range(start..end)),
            count().prop_map(Extent::Frequencies),
        ];
        prop_oneof![20 => Just(Vec::new()), 4 => vec(extent.clone(), rank), 1 => vec(extent, 0..4)]
    };
    let window = prop_oneof![
        Just(Window::BlackmanHarris),
        any::<f64>().prop_map(Window::Kaiser),
        vec(any::<f64>(), 1..4).prop_map(|weights| Window::from(&weights[..])),
    ];
    let response = prop_oneof![
        vec(count(), rank.max(1)).prop_map(Response::Convolution),
        vec(count(), 1..4).prop_map(Response::Correlation),
    ];
    let has_kernel = if plain.kind().is_filter() { 0.6 } else { 0.02 };
    let kernel = option::weighted(has_kernel, (response, vec(count(), 0..2)));
    (extents(), extents(), option::weighted(0.1, window), kernel).prop_map(
        move |(input, output, window, kernel)| {
            let job = plain.clone().input_extents(input).output_extents(output);
            let job = window.into_iter().fold(job, Descriptor::window);
            kernel
                .into_iter()
                .fold(job, |job, (response, batch)| job.with_response(response).kernel_batch(batch))
        },
    )
}

fn any_descriptor() -> impl Strategy<Value = Descriptor> {
    any_plain_descriptor().prop_flat_map(any_job)
}

fn any_plain_descriptor() -> impl Strategy<Value = Descriptor> {
    let shape =
        (select(PlanKind::ALL), select(Precision::ALL), vec(count(), 0..4), vec(count(), 0..3));
    shape.prop_flat_map(|(kind, precision, lengths, batch)| {
        let strides = |rank: usize| {
            option::of(prop_oneof![9 => vec(stride(), rank), 1 => vec(stride(), 0..4)])
        };
        let side = || {
            let array_type = option::weighted(0.3, select(ArrayType::ALL));
            (
                array_type,
                strides(lengths.len()),
                strides(batch.len()),
                option::weighted(0.3, [count(), count()]),
            )
        };
        let scale =
            option::weighted(0.3, prop_oneof![any::<f64>(), Just(f64::INFINITY), Just(0.1239)]);
        let hints = (count(), option::of(any::<u64>()), select(OptimizeStrategy::ALL));
        let base = Descriptor::new(kind, precision, &lengths).batch_axes(&batch);
        let r2r_rank = if kind == PlanKind::RealToReal { lengths.len() } else { 0 };
        let kinds = prop_oneof![30 => vec(select(R2rKind::ALL), r2r_rank), 1 => vec(select(R2rKind::ALL), 0..4)];
        (side(), side(), scale, select(Norm::ALL), any::<[bool; 3]>(), hints, kinds).prop_map(
            move |(input, output, scale, norm, flags, (threads, calls, strategy), kinds)| {
                let mut descriptor = base.clone().with_r2r_kinds(kinds).norm(norm).threads(threads).optimize(strategy);
                macro_rules! maybe {
                    ($($method:ident($value:expr)),+) => {$(
                        if let Some(value) = $value {
                            descriptor = descriptor.$method(value);
                        }
                    )+};
                }
                maybe!(input_type(input.0), input_strides(input.1), input_distances(input.2));
                maybe!(output_type(output.0), output_strides(output.1), output_distances(output.2));
                maybe!(
                    input_offsets(input.3),
                    output_offsets(output.3),
                    scale(scale),
                    expected_calls(calls),
 measuring_limit(calls.map(std::time::Duration::from_micros))
                );
                let switches = [
                    Descriptor::in_place,
                    Descriptor::disposable_input,
                    Descriptor::hermitian_input,
                ];
                let chosen = switches.into_iter().zip(flags).filter(|&(_, is_on)| is_on);
                chosen.fold(descriptor, |descriptor, (switch, _)| switch(descriptor))
            },
        )
    })
}

/// A real token with a few words replaced, or any text at all.
fn any_text() -> impl Strategy<Value = String> {
    let keys = select(vec![
        "", "len", "ip", "batch", "istride", "scale", "norm", "optimize", "CB", "kinds", "-", "R",
        "iextent", "window", "all", "kernels",
    ]);
    let word =
        prop_oneof![keys.prop_map(String::from), stride().prop_map(|s| s.to_string()), ".{0,4}"];
    let damaged = (any_descriptor(), vec((any::<usize>(), word), 0..3), 1..60_usize).prop_map(
        |(descriptor, edits, kept)| {
            let mut words: Vec<_> =
                descriptor.to_string().split('_').take(kept).map(String::from).collect();
            for (place, word) in edits {
                let place = place % words.len();
                words[place] = word;
            }
            words.join("_")
        },
    );
    prop_oneof![9 => damaged, 1 => ".*"]
}

/// Every sum of an index times a stride.
fn addresses(axes: impl Iterator<Item = (usize, isize)>) -> Vec<isize> {
    axes.fold(vec![0], |addresses, (length, stride)| {
        addresses
            .iter()
            .flat_map(|start| (0..length as isize).map(move |i| start + i * stride))
            .collect()
    })
}

fn layout_addresses(descriptor: &Descriptor, layout: &Layout) -> Vec<isize> {
    let lengths = layout.lengths().iter().chain(descriptor.batch_lengths()).copied();
    addresses(lengths.zip(layout.strides().iter().chain(layout.distances()).copied()))
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 20_000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_descriptor_round_trips(descriptor in any_descriptor()) {
        let token = descriptor.to_string();
        let parsed: Descriptor = token.parse()?;
        prop_assert_eq!(parsed.to_string(), token);
        prop_assert_eq!(parsed.validate(), descriptor.validate());
        prop_assert_eq!(HashSet::from([parsed, descriptor.with_explicit_layouts(), descriptor]).len(), 1);
    }

    #[test]
    fn an_invalid_descriptor_names_its_field_value_and_rule(descriptor in any_descriptor()) {
        match descriptor.validate() {
            Ok(problem) => {
                let batch_is_zero = descriptor.batch_lengths().contains(&0);
                prop_assert_eq!(problem.is_empty(), batch_is_zero);
                prop_assert!(problem.points() >= 1);
            }
            Err(ref error @ Error::Invalid { field, ref value, ref rule, .. }) => {
                prop_assert!(FIELDS.contains(&field) && !value.is_empty() && !rule.is_empty());
                prop_assert_eq!(error.to_string(), format!("invalid {field} `{value}`: {rule}"));
            }
            Err(error) => prop_assert!(matches!(error, Error::Unsupported { .. }), "{error}"),
        }
    }

    #[test]
    fn any_text_parses_or_is_refused_with_a_reason(text in any_text()) {
        match text.parse::<Descriptor>() {
            Ok(descriptor) => {
                let again: Descriptor = descriptor.to_string().parse()?;
                prop_assert_eq!(again.validate(), descriptor.validate());
            }
            Err(Error::Invalid { field, rule, .. }) => prop_assert!(!field.is_empty() && !rule.is_empty()),
            Err(error) => prop_assert!(matches!(error, Error::Unsupported { .. }), "{error}"),
        }
    }

    #[test]
    fn the_overlap_check_is_exact(axes in vec((1..5_usize, -30..30_isize), 1..5)) {
        let (lengths, strides): (Vec<_>, Vec<_>) = axes.iter().copied().unzip();
        let all = addresses(axes.into_iter());
        let is_distinct = all.iter().collect::<HashSet<_>>().len() == all.len();
        let outcome = Descriptor::complex_forward::<f32>(lengths).output_strides(strides).validate();
        prop_assert_eq!(outcome.is_ok(), is_distinct);
    }

    #[test]
    fn the_canonical_form_pairs_the_same_elements(
        axes in vec((1..4_usize, select(vec![-6_isize, -2, 0, 1, 2, 3, 6]), select(vec![-2_isize, 1, 2, 3, 6, 18])), 0..4),
    ) {
        let descriptor = Descriptor::copy::<f32>(axes.iter().map(|axis| axis.0).collect::<Vec<_>>())
            .input_strides(axes.iter().map(|axis| axis.1).collect::<Vec<_>>())
            .output_strides(axes.iter().map(|axis| axis.2).collect::<Vec<_>>());
        if let Ok(problem) = descriptor.validate() {
            let said = [descriptor.input_layout(), descriptor.output_layout()].map(|side| layout_addresses(&descriptor, &side));
            let canonical = [Axis::input_stride, Axis::output_stride]
                .map(|stride| addresses(problem.batch_axes().iter().map(|axis| (axis.length(), stride(axis)))));
            let last = problem.input().offsets()[0] as isize + said[0].iter().max().unwrap();
            prop_assert_eq!(problem.input().plane_lengths()[0] as isize, last + 1);
            let pairs = |[inputs, outputs]: [Vec<isize>; 2]| inputs.into_iter().zip(outputs).collect::<HashSet<_>>();
            prop_assert_eq!(pairs(said), pairs(canonical));
        }
    }
}
