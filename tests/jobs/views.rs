//! A view is a range of a buffer, and nothing beyond it.

use std::borrow::Cow;
use std::ops::Bound;

use anyfft::{Complex, Descriptor};

use crate::{assert_invalid, cpu};

#[test]
fn a_view_reads_any_form_of_range_and_counts_from_its_own_start() {
    let buffer = cpu().upload(&[0, 1, 2, 3, 4, 5_u16]).unwrap();
    let middle = buffer.view(1..5).unwrap();
    let views = [
        (buffer.view(..), &[0, 1, 2, 3, 4, 5][..]),
        (buffer.view(4..), &[4, 5]),
        (buffer.view(..=1), &[0, 1]),
        (buffer.view((Bound::Excluded(2), Bound::Excluded(4))), &[3]),
        (buffer.view(6..), &[]),
        (middle.view(2..), &[3, 4]),
    ];
    for (view, expected) in views.map(|(view, expected)| (view.unwrap(), expected)) {
        assert_eq!(view.to_vec().unwrap(), expected);
        assert_eq!((view.len(), view.is_empty()), (expected.len(), expected.is_empty()));
    }
    assert_eq!(middle.address(), buffer.address().wrapping_add(1));
}

#[test]
fn a_write_to_a_view_leaves_the_rest() {
    let mut buffer = cpu().zeros::<u8>(5).unwrap();
    let [mut last, mut first, none] = buffer.views_mut([2..4, 1..2, 3..3]).unwrap();
    last.write(&[7, 8]).unwrap();
    first.write(&[9]).unwrap();
    assert_eq!((last.as_view().to_vec().unwrap(), none.is_empty()), (vec![7, 8], true));
    assert_eq!(buffer.to_vec().unwrap(), [0, 9, 7, 8, 0]);
}

#[test]
fn views_that_overlap_or_pass_the_end_are_refused() {
    let mut buffer = cpu().zeros::<f32>(6).unwrap();
    assert_invalid(buffer.view(2..7), "view `2..7`: must lie within the 6 elements");
    assert_invalid(buffer.view(7..), "must lie within");
    assert_invalid(buffer.view(..=usize::MAX), "must lie within");
    assert_invalid(buffer.view((Bound::Included(3), Bound::Excluded(2))), "view `3..2`");
    assert_invalid(buffer.view(1..3).unwrap().view(..3), "within the 2 elements");
    assert_invalid(buffer.view_mut(..7), "must lie within");
    assert_invalid(buffer.views_mut([0..2, 5..7]), "view `5..7`");
    assert_invalid(buffer.views_mut([0..3, 4..6, 2..4]), "`0..3 and 2..4`: must not overlap");
    assert_invalid(buffer.views_mut([0..6, 2..3]), "must not overlap");
    assert_invalid(buffer.view_mut(..2).unwrap().write(&[1.0; 3]), "slice length `3`");
    assert_invalid(buffer.view(..2).unwrap().read(&mut [1.0]), "slice length `1`");
    assert_eq!(buffer.to_vec().unwrap(), [0.0; 6]);
}

#[test]
fn a_plan_runs_between_views_of_one_buffer_and_checks_their_lengths() {
    let plan = Descriptor::complex_forward::<f32>([2]).plan(&cpu()).unwrap();
    let mut buffer = cpu().upload(&[9.0_f32, 3.0, 1.0, 9.0, 9.0, 9.0].map(Complex::from)).unwrap();
    let [input, mut output, mut short] = buffer.views_mut([1..3, 3..5, 5..6]).unwrap();
    plan.execute(&input, &mut output).unwrap();
    assert_invalid(plan.execute(&input, &mut short), "output length `1`");
    assert_eq!(buffer.to_vec().unwrap(), [9.0, 3.0, 1.0, 4.0, 2.0, 9.0].map(Complex::from));
}

#[test]
fn a_buffer_on_the_host_lends_its_own_memory() {
    let mut buffer = cpu().upload(&[1.0, 2.0]).unwrap();
    buffer.as_mut_slice().unwrap()[1] = 5.0;
    assert_eq!(buffer.as_slice().unwrap().as_ptr(), buffer.address().cast_const());
    assert!(matches!(buffer.contents(), Ok(Cow::Borrowed([1.0, 5.0]))));
    assert_eq!(cpu().zeros::<f64>(0).unwrap().as_slice(), Some(&[][..]));
}
