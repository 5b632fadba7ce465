//! The generated suite passes the faultless backend, and names each planted fault rightly.

use anyfft::{Descriptor, Device, Placement, Precision};
use anyfft_conformance::{Case, Outcome, Signal, Suite, Violation, check};

use crate::backend::{Fault, device, staging_device};

/// The standard suite's cases on which a direct DFT takes at most `work` multiplications.
pub fn affordable_cases(work: usize) -> Vec<Case> {
    let mut cases = Suite::Standard.cases(0);
    cases.retain(|case| {
        let (lengths, batch) = (case.descriptor().lengths(), case.descriptor().batch_lengths());
        lengths.iter().chain(batch).product::<usize>() * lengths.iter().sum::<usize>() <= work
    });
    cases
}

fn assert_passes(device: &Device, cases: &[Case]) {
    assert!(cases.len() > 1000, "only {} cases", cases.len());
    for case in cases {
        let outcome = check(device, case);
        assert!(matches!(outcome, Outcome::Passed { .. }), "{case}: {outcome:?}");
    }
}

#[test]
fn the_faultless_backend_passes() {
    assert_passes(&device(Fault::None), &affordable_cases(500_000));
}

#[test]
fn it_passes_when_host_slices_are_staged_as_for_a_gpu() {
    assert_passes(&staging_device(Fault::None), &affordable_cases(20_000));
}

/// Every out-of-place failure must be `expected`. In place the sides share their memory, so a fault
/// may show as another, as a stray write does that lands on an input element. A whole job runs its
/// transforms in a workspace that has no sentinels between its arrays, and has tests of its own.
fn assert_caught(fault: Fault, expected: Violation) {
    let device = device(fault);
    let mut caught = 0;
    for case in affordable_cases(5000) {
        if case.descriptor().placement() == Placement::OutOfPlace
            && !case.descriptor().validate().is_ok_and(|problem| problem.is_composite())
            && let Outcome::Failed(failure) = check(&device, &case)
        {
            // A gap of the copy that weights an orthonormal result's end points is an element of that result.
            let spoils_result = failure.violation() == Violation::Inaccurate
                && expected == Violation::GapWritten
                && case.descriptor().plan(&device).unwrap().is_lowered();
            assert!(failure.violation() == expected || spoils_result, "{case}: {failure}");
            caught += usize::from(!spoils_result);
        }
    }
    assert!(caught > 0, "{fault:?} passed the suite");
}

macro_rules! caught {
    ($($test:ident: $fault:ident => $violation:ident,)+) => {$(
        #[test]
        fn $test() {
            assert_caught(Fault::$fault, Violation::$violation);
        }
    )+};
}

caught! {
    a_real_to_real_kind_taken_for_its_inverse: InverseRealToRealKind => Inaccurate,
    a_wrong_sign: WrongSign => Inaccurate,
    swapped_axes: SwappedAxes => Inaccurate,
    a_lost_scale: LostScale => Inaccurate,
    single_twiddles_in_double: SingleTwiddles => Inaccurate,
    half_that_overflows_before_it_is_scaled: ScalesAfterRoundingToHalf => Inaccurate,
    assuming_hermitian_input: LeaksImaginaryDc => Inaccurate,
    a_read_of_a_gap: ReadsGap => Inaccurate,
    a_clobbered_input: ClobbersInput => InputChanged,
    a_write_into_a_gap: WritesGap => GapWritten,
    scaling_a_gap: ScalesGap => GapWritten,
    a_write_into_a_disposable_inputs_gap: WritesDisposableInputsGap => GapWritten,
    a_write_past_the_end: WritesPastEnd => GuardWritten,
    a_write_past_the_workspace: WritesPastWorkspace => GuardWritten,
    an_unwritten_element: SkipsAnElement => Unwritten,
    relying_on_a_clean_workspace: NeedsCleanWorkspace => NeedsCleanWorkspace,
    a_different_second_run: DiffersOnSecondRun => Unrepeatable,
    refusing_a_valid_case: RefusesNegativeStrides => Refused,
    a_panic: Panics => Panicked,
}

fn violation(fault: Fault, token: &str) -> Option<Violation> {
    let case = Case::new(token.parse().unwrap(), Signal::Random, 0);
    check(&device(fault), &case).failure().map(|failure| failure.violation())
}

#[test]
fn in_place_only_the_two_sides_elements_may_change() {
    let with_input_stride =
        |stride| format!("complex_forward_len_4_single_ip_istride_{stride}_ostride_2");
    assert_eq!(violation(Fault::WritesGap, &with_input_stride(1)), None);
    assert_eq!(violation(Fault::WritesGap, &with_input_stride(2)), Some(Violation::GapWritten));
    let packed = "real_forward_len_6_half_ip";
    assert_eq!(violation(Fault::WritesPastEnd, packed), Some(Violation::GuardWritten));
}

#[test]
fn promises_excuse_what_they_allow() {
    assert_eq!(violation(Fault::ClobbersInput, "real_inverse_len_4_6_single_disposable"), None);
    assert_eq!(violation(Fault::LeaksImaginaryDc, "real_inverse_len_4_6_single_hermitian"), None);
}

#[test]
fn a_device_without_double_has_those_cases_counted_apart() {
    let device = device(Fault::NoDouble);
    for case in affordable_cases(5000) {
        let descriptor = case.descriptor();
        let needs_double =
            descriptor.precision() == Precision::Double && descriptor.validate().is_ok();
        match check(&device, &case) {
            Outcome::NoDouble if needs_double => {}
            Outcome::Passed { .. } if !needs_double => {}
            outcome => panic!("{case}: {outcome:?}"),
        }
    }
}

#[test]
fn a_huge_case_fails_without_being_allocated() {
    for token in [
        "complex_forward_len_1099511627776_double",
        "complex_forward_len_2_half_istride_2000000000000000000_ostride_2000000000000000000",
        "copy_len_2_half_istride_4600000000000000000_CP_ostride_4600000000000000000_CP",
        "real_forward_len_8_single_batch_1000000000000_idist_0",
    ] {
        assert_eq!(violation(Fault::None, token), Some(Violation::TooLarge), "{token}");
    }
}

#[test]
fn an_empty_batch_passes_whatever_its_other_sizes() {
    let descriptor = Descriptor::complex_forward::<f32>([1 << 30]).batch_axes([usize::MAX, 9, 0]);
    let outcome = check(&device(Fault::None), &Case::new(descriptor, Signal::Impulse, 0));
    assert!(matches!(outcome, Outcome::Passed { .. }), "{outcome:?}");
}

#[test]
fn a_backend_that_knows_only_plain_cosines_and_sines_gets_orthonormal_ones() {
    let layouts = ["op", "ip", "op_batch_3_istride_-1_7_ostride_2_-11", "op_batch_2_istride_0_1"];
    for kinds in ["dct1_dct1", "dct2_dst3", "dct3_dst2", "dst3_dct4", "dst1_dct2"] {
        for (precision, layout) in
            ["half", "single", "double"].into_iter().flat_map(|it| layouts.map(|each| (it, each)))
        {
            for lengths in
                ["5_4", "2_1"].into_iter().filter(|it| (*it, kinds) != ("2_1", "dct1_dct1"))
            {
                let token = format!(
                    "real_to_real_len_{lengths}_{precision}_{layout}_kinds_{kinds}_norm_ortho"
                );
                let case = Case::new(token.parse().unwrap(), Signal::Random, 0);
                for device in [device(Fault::None), staging_device(Fault::None)] {
                    let outcome = check(&device, &case);
                    assert!(matches!(outcome, Outcome::Passed { .. }), "{case}: {outcome:?}");
                }
            }
        }
    }
}
