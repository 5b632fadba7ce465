//! The token grammar. These spellings are stored by users, so they must keep their meaning.

use fft_core::{ArrayType, Complex, Descriptor, Error, Norm, OptimizeStrategy, f16};

fn parse(token: &str) -> Descriptor {
    token.parse().unwrap_or_else(|error| panic!("{token}: {error}"))
}

#[test]
fn descriptors_print_as_these_tokens() {
    let cases = [
        (
            Descriptor::complex_forward::<f32>([4, 6]).batch(3),
            "complex_forward_len_4_6_single_op_batch_3_istride_6_1_CI_ostride_6_1_CI\
             _idist_24_odist_24_ioffset_0_0_ooffset_0_0",
        ),
        (
            Descriptor::real_forward::<f64>([3, 7]).in_place().scale(0.1239),
            "real_forward_len_3_7_double_ip_batch_1_istride_8_1_R_ostride_4_1_HI\
             _idist_24_odist_12_ioffset_0_0_ooffset_0_0_scale",
        ),
        (
            Descriptor::real_inverse::<f16>([10])
                .batch_axes([2, 3])
                .input_type(ArrayType::HermitianPlanar)
                .input_offsets([1, 2])
                .output_type(ArrayType::Unset)
                .output_strides([-2])
                .scale(-2.5e-7)
                .norm(Norm::Ortho)
                .disposable_input()
                .hermitian_input()
                .threads(0)
                .expected_calls(9)
                .optimize(OptimizeStrategy::MinimizeBuffer),
            "real_inverse_len_10_half_op_batch_2_3_istride_1_HP_ostride_-2_UN\
             _idist_18_6_odist_60_20_ioffset_1_2_ooffset_18_18_scale_-2.5e-7_norm_ortho\
             _disposable_hermitian_threads_0_calls_9_optimize_MINIMIZE_BUFFER",
        ),
        (
            Descriptor::copy::<Complex<f64>>([2, 5]).output_strides([1, 2]),
            "copy_len_2_5_double_op_batch_1_istride_5_1_CI_ostride_1_2_CI\
             _idist_10_odist_10_ioffset_0_0_ooffset_0_0",
        ),
    ];
    for (descriptor, token) in cases {
        assert_eq!(descriptor.to_string(), token);
        assert_eq!(parse(token), descriptor);
        assert_eq!(parse(&format!("\t{}\r\n", token.to_uppercase())), descriptor);
    }
}

#[test]
fn a_token_may_stop_after_any_field() {
    let fields = [
        "real_forward_len_6_8_single",
        "op",
        "batch_1",
        "istride_8_1",
        "R",
        "ostride_5_1",
        "HI",
        "idist_48",
        "odist_30",
        "ioffset_0_0",
        "ooffset_0_0",
    ];
    for count in 1..=fields.len() {
        assert_eq!(parse(&fields[..count].join("_")).to_string(), fields.join("_"));
    }
}

#[test]
fn what_is_left_out_follows_what_is_said() {
    let descriptor = parse("complex_forward_len_8_double_ip_batch_2_istride_3_CP");
    assert_eq!(descriptor.input_layout().distances(), [24]);
    assert_eq!(descriptor.output_layout().distances(), [8]);
    assert_eq!(parse("complex_forward_len_8_double_scale").scale_factor(), 0.1239);
}

#[test]
fn a_bad_token_names_its_fault() {
    let cases = [
        ("", "kind", ""),
        ("complex_sideways_len_8_single", "kind", "complex_sideways"),
        ("complex_forward_8_single", "token field", "8"),
        ("complex_forward_len_8", "precision", ""),
        ("complex_forward_len_8_quad", "precision", "quad"),
        ("complex_forward_len_-8_single", "lengths", "-8"),
        ("complex_forward_len_8x8_single", "lengths", "8x8"),
        (
            "complex_forward_len_8_single_batch_99999999999999999999",
            "batch",
            "99999999999999999999",
        ),
        ("complex_forward_len_8_single_istride_1_xy", "array type", "xy"),
        ("complex_forward_len_8_single_ioffset_1_2_3", "input offset", "[1, 2, 3]"),
        ("complex_forward_len_8_single_norm_sideways", "norm", "sideways"),
        ("complex_forward_len_8_single_batch_1_batch_2", "token field", "batch"),
        ("complex_forward_len_8_single_op_bacth_1", "token field", "bacth"),
    ];
    for (token, expected_field, expected_value) in cases {
        match token.parse::<Descriptor>() {
            Err(Error::Invalid { field, value, .. }) => {
                assert_eq!((field, value.as_str()), (expected_field, expected_value));
            }
            other => panic!("{token}: {other:?}"),
        }
    }
}

#[test]
fn callbacks_and_several_gpus_are_unsupported() {
    for tail in ["op_CB", "op_batch_1_istride_1_CB", "scale_multigpu_2"] {
        let outcome = format!("complex_forward_len_8_single_{tail}").parse::<Descriptor>();
        assert!(matches!(outcome, Err(Error::Unsupported { .. })), "{outcome:?}");
    }
}

#[test]
fn a_huge_bad_value_gives_a_short_message() {
    assert!("é".repeat(100_000).parse::<Descriptor>().unwrap_err().to_string().len() < 1000);
}

#[cfg(feature = "serde")]
#[test]
fn serde_stores_the_strings() {
    let descriptor = Descriptor::real_forward::<f32>([12]).norm(Norm::Ortho);
    let json = serde_json::to_string(&(&descriptor, ArrayType::ComplexPlanar)).unwrap();
    assert_eq!(json, format!("[\"{descriptor}\",\"CP\"]"));
    let stored: (Descriptor, ArrayType) = serde_json::from_str(&json).unwrap();
    assert_eq!(stored, (descriptor, ArrayType::ComplexPlanar));
    assert!(
        serde_json::from_str::<Descriptor>("\"real\"").unwrap_err().to_string().contains("kind")
    );
}

#[test]
fn the_longest_valid_token_is_within_the_limit() {
    let (units, widest) = ([1; fft_core::MAX_AXES], [isize::MIN; fft_core::MAX_AXES]);
    let longest = Descriptor::complex_forward::<f64>(units)
        .batch_axes(units)
        .input_strides(widest)
        .output_strides(widest)
        .input_distances(widest)
        .output_distances(widest);
    assert_eq!(longest.to_string().parse(), Ok(longest));

    let error = format!("copy_len{}_half", "_1".repeat(1 << 20)).parse::<Descriptor>().unwrap_err();
    assert!(error.to_string().ends_with("must be at most 65536 bytes"), "{error}");
}
