//! The strings of every enum.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use fft_core::{
    ArrayType, EmbeddedWork, Error, Norm, OptimizeStrategy, Placement, PlanKind, Precision,
    R2rKind, StepBuffer,
};

fn check<T>(all: &[T], expected: &str)
where
    T: Copy + Debug + Display + PartialEq + FromStr<Err = Error>,
{
    let printed: Vec<_> = all.iter().map(T::to_string).collect();
    assert_eq!(printed.join(" "), expected);
    let refusal = "nonsense".parse::<T>().unwrap_err().to_string();
    assert!(refusal.contains("`nonsense`"), "{refusal}");
    for (&value, name) in all.iter().zip(&printed) {
        let long_name = format!("{value:?}").chars().fold(String::new(), |name, letter| {
            let gap = if letter.is_uppercase() && !name.is_empty() { "_" } else { "" };
            format!("{name}{gap}{letter}")
        });
        for spelling in
            [name, &name.to_lowercase(), &format!(" {}\r\n", name.to_uppercase()), &long_name]
        {
            assert_eq!(spelling.parse(), Ok(value), "{spelling:?}");
        }
        assert!(refusal.contains(name), "{refusal}");
    }
}

#[test]
fn every_enum_prints_and_parses_its_names() {
    check(Precision::ALL, "half single double");
    check(Placement::ALL, "IP OP");
    check(ArrayType::ALL, "CI CP R HI HP NA");
    check(
        PlanKind::ALL,
        "complex_forward complex_inverse real_forward real_inverse real_to_real copy complex_filter real_filter",
    );
    check(OptimizeStrategy::ALL, "MINIMIZE_BUFFER BALANCE_BUFFER_FUSION MAXIMIZE_FUSION");
    check(R2rKind::ALL, "r2hc hc2r dht dct1 dct2 dct3 dct4 dst1 dst2 dst3 dst4");
    check(Norm::ALL, "none backward ortho forward");
    check(EmbeddedWork::ALL, "NONE R2C_POST C2R_PRE");
    check(
        StepBuffer::ALL,
        "OB_UNINIT OB_USER_IN OB_USER_OUT OB_TEMP OB_TEMP_CMPLX_FOR_REAL OB_TEMP_BLUESTEIN",
    );
}

#[test]
fn step_buffers_have_short_codes() {
    let codes: Vec<_> = StepBuffer::ALL.iter().map(|buffer| buffer.short_code()).collect();
    assert_eq!(codes, ["ERR", "A", "B", "T", "C", "S"]);
    let parsed: Vec<StepBuffer> = codes.iter().map(|code| code.parse().unwrap()).collect();
    assert_eq!(parsed, StepBuffer::ALL);
}

#[test]
fn a_placement_may_be_unset() {
    let placements = [Some(Placement::InPlace), Some(Placement::OutOfPlace), None];
    assert_eq!(placements.map(Placement::optional_str), ["IP", "OP", "NA"]);
    assert_eq!(
        ["in_place", "op", " na "].map(|text| Placement::parse_optional(text).unwrap()),
        placements
    );
    assert!(Placement::parse_optional("x").unwrap_err().to_string().contains("IP, OP, NA"));
    assert!("NA".parse::<Placement>().is_err());
}
