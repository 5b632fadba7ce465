//! A token carries all of a job but its kernel's values.

use anyfft::{Complex, Descriptor, Extent, Filter, Mode, Response, Window};

use crate::{assert_invalid, cpu, real_noise};

#[test]
fn extents_windows_and_filters_come_back_from_their_tokens() {
    use Window::*;
    let transform = || Descriptor::complex_forward::<f32>([4, 6]);
    let filter = |response| Descriptor::filter::<Complex<f64>>([4, 6], response).batch_axes([2, 3]);
    let mut descriptors = vec![
        transform(),
        transform().input_extents([1..3, 0..5]),
        transform().output_extents([1..3, 0..5]),
        transform().input_extents([Extent::Whole, Extent::Frequencies(3)]),
        transform().input_frequencies([2, 4]).output_extents([0..1, 2..6]).scale(0.5).in_place(),
        Descriptor::filter::<f32>([4, 6], Response::Spectrum),
        filter(Response::Spectrum),
        filter(Response::Convolution(vec![2, 3])),
        filter(Response::Correlation(vec![2, 3])),
        filter(Response::Correlation(vec![2, 3])).kernel_batch([1, 3]),
        filter(Response::Convolution(vec![1, 6]))
            .input_extents([0..2, 1..6])
            .window(Hann)
            .threads(2),
    ];
    let mut weights = real_noise(24, 1);
    weights[..3].copy_from_slice(&[-0.0, 1e-300, 1e300]);
    let plain =
        [Boxcar, Bartlett, Cosine, Hann, Hamming, Blackman, BlackmanHarris, Nuttall, FlatTop];
    let numbered =
        [Gaussian(1e-7), Kaiser(8.6), Kaiser(-8.6), Tukey(0.1 + 0.2), weights[..].into()];
    descriptors.extend(plain.into_iter().chain(numbered).map(|window| transform().window(window)));
    for (index, descriptor) in descriptors.iter().enumerate() {
        descriptor.validate().unwrap();
        let read: Descriptor = descriptor.to_string().parse().unwrap();
        let equals = Vec::from_iter((0..descriptors.len()).filter(|&it| descriptors[it] == read));
        assert_eq!(equals, [index], "{descriptor}");
    }
}

#[test]
fn a_long_window_of_weights_comes_back_too() {
    let descriptor = Descriptor::real_forward::<f64>([8192]).window(&real_noise(8192, 1)[..]);
    assert!(descriptor.to_string().parse() == Ok(descriptor));
}

#[test]
fn a_filter_is_made_again_from_what_it_prints() {
    let (x, kernel) = (real_noise(600, 1), real_noise(12, 2));
    let builder = Filter::linear::<f64>([300], &kernel, [6]).mode(Mode::Same).correlation();
    let filter = builder.batch(2).kernel_for_each().plan(&cpu()).unwrap();
    let again = Filter::new(&cpu(), &filter.to_string().parse().unwrap(), &kernel).unwrap();
    let [first, second] = [filter, again].map(|filter| {
        let mut output = vec![f64::NAN; 600];
        filter.execute(&x, &mut output).unwrap();
        output
    });
    assert_eq!(first, second);
}

#[test]
fn bad_words_are_named() {
    let start = Descriptor::filter::<f32>([8], Response::Spectrum).to_string();
    for (end, expected) in [
        ("iextent", "must be like `all`, `2to7` or `low32`"),
        ("oextent_2to", "extent `2to`"),
        ("window_square", "window `square`: must be one of: boxcar"),
        ("window_kaiser", "takes 1 numbers, not 0"),
        ("window_hann_2", "takes 0 numbers, not 1"),
        ("convolve_3_correlate_3", "a filter has only one kernel"),
        ("convolve", "kernel shape"),
    ] {
        let read = format!("{start}_{end}").parse::<Descriptor>();
        assert_invalid(read.and_then(|it| it.validate()), expected);
    }
}
