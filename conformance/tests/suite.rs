//! The generated cases are valid, stable, and cover what they claim to.

use std::collections::HashSet;

use anyfft::{Descriptor, Layout, Placement, PlanKind, Precision};
use anyfft_conformance::{Signal, Suite};

type Feature = fn(&Descriptor) -> bool;

#[test]
fn a_seed_always_gives_the_same_cases_and_another_gives_others() {
    assert_eq!(Suite::Standard.cases(5), Suite::Standard.cases(5));
    let descriptors = |seed| -> HashSet<Descriptor> {
        Suite::Standard.cases(seed).iter().map(|case| case.descriptor().clone()).collect()
    };
    let (first, second) = (descriptors(5), descriptors(6));
    assert!(first.difference(&second).count() > first.len() * 3 / 4);
}

#[test]
fn only_a_zero_length_makes_a_generated_case_invalid() {
    for case in (0..20).flat_map(|seed| Suite::Standard.cases(seed)) {
        let descriptor = case.descriptor();
        let validity = descriptor.validate();
        assert_eq!(validity.is_err(), descriptor.lengths().contains(&0), "{case}: {validity:?}");
    }
}

fn output_nests(descriptor: &Descriptor) -> bool {
    let side = descriptor.output_layout();
    let strides = side.strides().iter().chain(side.distances()).map(|it| it.unsigned_abs());
    let lengths = side.lengths().iter().chain(descriptor.batch_lengths());
    let mut axes: Vec<_> = strides.zip(lengths).filter(|&(_, &length)| length > 1).collect();
    axes.sort_unstable();
    let step_over = |reach, (stride, length): (usize, &usize)| {
        (stride > reach).then_some(reach + stride * (length - 1))
    };
    axes.into_iter().try_fold(0, step_over).is_some()
}

#[test]
fn each_feature_meets_each_transform_precision_and_placement() {
    let features: [(&str, Feature); 10] = [
        ("planar", |it| it.to_string().contains("P_")),
        ("negative strides", |it| it.output_layout().strides().iter().any(|&stride| stride < 0)),
        ("a zero stride", |it| it.input_layout().strides().contains(&0)),
        ("strides that do not nest", |it| !output_nests(it)),
        ("several batch axes", |it| it.batch_lengths().len() > 1),
        ("rank above 3", |it| it.lengths().len() > 3),
        ("offsets", |it| it.input_layout().offsets()[0] != it.input_layout().offsets()[1]),
        ("a norm", |it| it.normalization() != anyfft::Norm::None),
        ("a scale", |it| it.scale_factor() != 1.0),
        ("disposable input", Descriptor::is_input_disposable),
    ];
    let cases = Suite::Standard.cases(0);
    for (name, has_feature) in features {
        let met: HashSet<(PlanKind, Precision, Placement)> = (cases.iter())
            .map(|case| case.descriptor())
            .filter(|it| it.kind() != PlanKind::Copy && !it.kind().is_filter() && has_feature(it))
            .map(|it| (it.kind(), it.precision(), it.placement()))
            .collect();
        let kinds = if name == "planar" { 4 } else { 5 };
        assert_eq!(met.len(), kinds * 3 * 2, "{name} meets only {met:?}");
    }
}

#[test]
fn each_family_runs_on_random_constant_and_impulse_input() {
    let cases = Suite::Standard.cases(0);
    let met: HashSet<_> = cases.iter().map(|case| (case.family(), case.signal())).collect();
    for (family, _) in &met {
        for signal in [Signal::Random, Signal::Constant, Signal::Impulse] {
            assert!(met.contains(&(family, signal)), "{family} lacks {signal}");
        }
    }
}

#[test]
fn the_full_suite_adds_every_length_and_the_huge_ones() {
    let full: HashSet<_> = Suite::Full.cases(0).iter().map(|it| it.descriptor().clone()).collect();
    assert!(Suite::Standard.cases(0).iter().all(|case| full.contains(case.descriptor())));
    for length in (1..=2048).chain([1_000_003, 1 << 24]) {
        let complex = Descriptor::complex_forward::<f32>([length]);
        let real = Descriptor::real_inverse::<f64>([length]);
        assert!(
            [complex.inverse(), complex, real.inverse(), real].iter().all(|it| full.contains(it))
        );
    }
}

#[test]
fn each_layout_meets_long_lengths_with_and_without_a_large_prime_factor() {
    fn steps(side: &Layout) -> impl Iterator<Item = isize> {
        side.strides().iter().chain(side.distances()).copied()
    }
    fn has_gaps(descriptor: &Descriptor) -> bool {
        descriptor.placement() == Placement::OutOfPlace
            && descriptor.validate().unwrap().output().has_gaps()
    }
    let layouts: [(&str, Feature); 11] = [
        ("batch fastest in the input", |it| it.input_layout().distances() == [1]),
        ("batch fastest in the output", |it| it.output_layout().distances() == [1]),
        ("permuted axes", |it| !it.output_layout().strides().iter().rev().is_sorted()),
        ("gaps", has_gaps),
        ("negative strides", |it| steps(&it.output_layout()).any(|step| step < 0)),
        ("coinciding input", |it| !it.validate().unwrap().input().has_distinct_elements()),
        ("strides that do not nest", |it| !output_nests(it)),
        ("several batch axes", |it| it.batch_lengths().len() > 1),
        ("planar", |it| it.to_string().contains("P_")),
        ("offsets", |it| it.input_layout().offsets()[0] != it.input_layout().offsets()[1]),
        ("in place, differing layouts", |it| {
            it.placement() == Placement::InPlace
                && matches!(it.kind(), PlanKind::ComplexForward | PlanKind::ComplexInverse)
                && !steps(&it.input_layout()).eq(steps(&it.output_layout()))
        }),
    ];
    let is_smooth = |length: usize| {
        (2..=17).fold(length, |mut rest, factor| {
            while rest.is_multiple_of(factor) {
                rest /= factor;
            }
            rest
        }) == 1
    };
    let cases = Suite::Standard.cases(0);
    let long = cases.iter().map(|case| case.descriptor()).filter_map(|descriptor| {
        let longest = *descriptor.lengths().iter().max()?;
        let is_long = (2049..140_000).contains(&longest) && descriptor.validate().is_ok();
        is_long.then_some((descriptor, longest))
    });
    for (name, has_layout) in layouts {
        let lengths = long.clone().filter(|(it, _)| has_layout(it)).map(|(_, length)| length);
        // Above 4,096, which the families of short lengths reach.
        let met: HashSet<_> = lengths.filter(|&length| length > 4096).map(is_smooth).collect();
        assert_eq!(met.len(), 2, "{name} meets only smooth: {met:?}");
    }
}
