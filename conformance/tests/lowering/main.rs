//! Lowering keeps the whole contract, on vendors as narrow and as hostile as the real ones.

mod economy;
mod hostile;
mod rules;
#[path = "../sample/mod.rs"]
mod sample;

use anyfft::OptimizeStrategy;
use anyfft_conformance::{Case, Outcome, Suite, check};
use rules::Rules;

/// Runs the standard suite, with its cases dealt out among the strategies. The largest are left to
/// the real backends: they lower like small ones, and the kernels here are slow.
fn assert_conforms(rules: Rules, seed: u64) {
    let (device, _) = hostile::device(rules);
    let is_small = |case: &&Case| {
        let descriptor = case.descriptor();
        descriptor.lengths().iter().chain(descriptor.batch_lengths()).product::<usize>() <= 1 << 14
    };
    let (mut lowered, mut failures) = (0, Vec::new());
    for (case, &strategy) in Suite::Standard
        .cases(seed)
        .iter()
        .filter(is_small)
        .step_by(sample::every())
        .zip(OptimizeStrategy::ALL.iter().cycle())
    {
        let case = Case::new(case.descriptor().clone().optimize(strategy), case.signal(), seed);
        match check(&device, &case) {
            Outcome::Passed { is_lowered, .. } => lowered += usize::from(is_lowered),
            outcome => failures.push(format!("{outcome:?}\n  {case}")),
        }
    }
    assert!(
        failures.is_empty(),
        "{} failed:\n{}",
        failures.len(),
        failures[..failures.len().min(10)].join("\n")
    );
    assert!(lowered > 1000 / sample::every(), "only {lowered} cases were lowered");
}

#[test]
fn on_a_vendor_like_cufft() {
    assert_conforms(rules::CUFFT, 1);
}

#[test]
fn on_a_vendor_like_rocfft() {
    assert_conforms(rules::ROCFFT, 2);
}

#[test]
fn on_a_vendor_like_onemkl() {
    assert_conforms(rules::ONEMKL, 3);
}

#[test]
fn on_a_vendor_that_refuses_only_when_asked_to_plan() {
    assert_conforms(rules::FICKLE, 6);
}

#[test]
fn on_a_vendor_that_takes_only_small_batches() {
    assert_conforms(rules::SMALL_BATCHES, 7);
}

#[test]
fn on_a_vendor_of_only_packed_lines_in_place() {
    assert_conforms(rules::ONLY_IN_PLACE, 4);
}

#[test]
fn on_a_vendor_of_only_packed_lines_out_of_place() {
    assert_conforms(rules::ONLY_OUT_OF_PLACE, 5);
}
