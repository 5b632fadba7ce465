//! A streaming filter gives, block by block, the convolution of all that it has been given.

use anyfft::{Error, StreamingFilter, f16, shaped};

use crate::{Number, assert_close, assert_invalid, cpu, real_noise};

fn convolution(x: &[f64], kernel: &[f64]) -> Vec<Number> {
    let sum =
        |time: usize| x[..=time].iter().rev().zip(kernel).map(|(x, tap)| x * tap).sum::<f64>();
    (0..x.len()).map(|time| sum(time).into()).collect()
}

fn stream(filter: &mut StreamingFilter<f64>, x: &[f64]) -> Vec<f64> {
    let (mut output, block) = (vec![f64::NAN; x.len()], filter.block_len());
    for (input, output) in x.chunks(block).zip(output.chunks_mut(block)) {
        filter.process(input, output).unwrap();
    }
    output
}

#[test]
fn its_blocks_make_up_the_convolution_with_a_kernel_of_any_length() {
    for (block, taps) in [(1, 1), (1, 5), (7, 3), (7, 7), (7, 8), (16, 64), (128, 700)] {
        let (x, kernel) = (real_noise(15 * block, 1), real_noise(taps, 2));
        let found = stream(&mut StreamingFilter::new(&cpu(), block, &kernel).unwrap(), &x);
        assert_close(&found, &convolution(&x, &kernel), &format!("{taps} taps by {block}"));
    }
}

#[test]
fn a_new_kernel_applies_to_past_input_until_a_reset() {
    let x = real_noise(80, 1);
    for taps in [0, 5, 24] {
        let mut filter = StreamingFilter::new(&cpu(), 8, &real_noise(20, 2)).unwrap();
        let kernel = real_noise(taps, 3);
        stream(&mut filter, &x[..40]);
        filter.set_kernel(&kernel).unwrap();
        assert_close(&stream(&mut filter, &x[40..]), &convolution(&x, &kernel)[40..], "replaced");
        stream(&mut filter, &[f64::NAN; 8]);
        filter.reset().unwrap();
        assert_close(&stream(&mut filter, &x), &convolution(&x, &kernel), "reset");
    }
}

#[test]
fn a_refused_call_names_the_cause_and_does_not_disturb_the_stream() {
    let (x, kernel) = (real_noise(24, 1), real_noise(6, 2));
    let mut filter = StreamingFilter::new(&cpu(), 4, &kernel).unwrap();
    stream(&mut filter, &x[..8]);
    assert_invalid(
        filter.process(&[1.0; 5], &mut [0.0; 4]),
        "input length `5`: must be the block's, 4",
    );
    assert_invalid(filter.process(&[1.0; 4], &mut [0.0; 3]), "output length `3`");
    assert_invalid(filter.set_kernel(&[1.0; 9]), "kernel length `9`: must be at most 8");
    assert_close(&stream(&mut filter, &x[8..]), &convolution(&x, &kernel)[8..], "afterwards");
}

#[test]
fn only_the_length_of_a_block_counts_and_not_its_shape() {
    let (mut filter, mut output) = (StreamingFilter::new(&cpu(), 2, &[2.0]).unwrap(), [0.0; 2]);
    filter.process(&shaped(&[1.0, 3.0], [5]), &mut shaped(&mut output, [5])).unwrap();
    assert_close(&output, &[2.0.into(), 6.0.into()], "a block");
}

#[test]
fn one_that_cannot_be_made_says_why() {
    assert_invalid(StreamingFilter::new(&cpu(), 0, &[1.0]), "block length `0`");
    assert_invalid(StreamingFilter::new(&cpu(), 4, &[1.0; 0]), "kernel length `0`");
    assert_invalid(StreamingFilter::new(&cpu(), usize::MAX, &[1.0]), "overflows");
    let half = StreamingFilter::new(&cpu(), 4, &[f16::ONE]);
    assert!(matches!(half, Err(Error::Unsupported { .. })), "{half:?}");
}
