//! The right answer with a window, extents or a kernel: weigh, pad, transform all of it, and crop.

use anyfft::{Complex, Descriptor, Extent, Layout, PlanKind, Response};

use super::unscaled;

/// A whole batch's result, without the scale and the norm.
pub(crate) struct Exact {
    pub values: Vec<Complex<f64>>,
    /// For each member, the L2 norm beside which its error is measured.
    pub sizes: Vec<f64>,
}

/// `kernels` are a filter's, one after another.
pub(crate) fn exact(
    descriptor: &Descriptor,
    mut input: Vec<Complex<f64>>,
    kernels: &[Complex<f64>],
) -> Exact {
    if input.is_empty() {
        return Exact { values: input, sizes: Vec::new() };
    }
    let layouts = [descriptor.input_layout(), descriptor.output_layout()];
    if let Some(window) = descriptor.input_window() {
        let weights = window.weights(layouts[0].lengths()).expect("the descriptor is valid");
        input.iter_mut().zip(weights.iter().cycle()).for_each(|(value, weight)| *value *= weight);
    }
    let plain = Descriptor::new(descriptor.kind(), descriptor.precision(), descriptor.lengths());
    let [from, to] = [plain.input_layout(), plain.output_layout()];
    let members = input.len() / layouts[0].lengths().iter().product::<usize>();
    if !layouts[0].extents().is_empty() {
        input = padded(
            &input,
            &places(descriptor.lengths(), &layouts[0], &from),
            from.lengths().iter().product(),
        );
    }
    let (mut values, mut sizes) = match descriptor.kind().is_filter() {
        true => filtered(descriptor, input, kernels),
        false => (unscaled(descriptor, input), Vec::new()),
    };
    let member_len = values.len() / members;
    if sizes.is_empty() {
        sizes.extend(values.chunks(member_len).map(norm));
    }
    if !layouts[1].extents().is_empty() {
        let places = places(descriptor.lengths(), &layouts[1], &to);
        let cropped = |whole: &[Complex<f64>]| {
            Vec::from_iter(places.iter().map(|it| it.map_or(Complex::ZERO, |it| whole[it])))
        };
        values = values.chunks(member_len).flat_map(cropped).collect();
    }
    Exact { values, sizes }
}

/// No square overflows or vanishes, whatever the scale.
fn norm(values: &[Complex<f64>]) -> f64 {
    let unit = values.iter().map(Complex::l1_norm).fold(f64::MIN_POSITIVE, f64::max);
    unit * values.iter().map(|value| (value / unit).norm_sqr()).sum::<f64>().sqrt()
}

/// For each element that `held` has of one member, its place in the `whole` side. A Nyquist bin that is dropped has none.
fn places(lengths: &[usize], held: &Layout, whole: &Layout) -> Vec<Option<usize>> {
    (0..lengths.len()).fold(vec![Some(0)], |starts, axis| {
        let (length, elements) = (lengths[axis], whole.lengths()[axis]);
        let index = |element: usize| match held.extents()[axis] {
            Extent::Range(ref range) => Some(range.start + element),
            Extent::Frequencies(count) if count < length && 2 * element == count => None,
            Extent::Frequencies(count) if 2 * element > count => Some(length - (count - element)),
            _ => Some(element),
        };
        let line = |start: Option<usize>| {
            (0..held.lengths()[axis]).map(move |element| Some(start? * elements + index(element)?))
        };
        starts.into_iter().flat_map(line).collect()
    })
}

fn padded(held: &[Complex<f64>], places: &[Option<usize>], member_len: usize) -> Vec<Complex<f64>> {
    let mut whole = vec![Complex::ZERO; held.len() / places.len() * member_len];
    for (whole, held) in whole.chunks_mut(member_len).zip(held.chunks(places.len())) {
        places
            .iter()
            .zip(held)
            .filter_map(|(place, value)| Some(((*place)?, value)))
            .for_each(|(place, value)| whole[place] = *value);
    }
    whole
}

/// Each member's whole period, and its input's norm times the largest magnitude in its kernel's spectrum.
fn filtered(
    filter: &Descriptor,
    input: Vec<Complex<f64>>,
    kernels: &[Complex<f64>],
) -> (Vec<Complex<f64>>, Vec<f64>) {
    let kind = if filter.kind() == PlanKind::RealFilter {
        PlanKind::RealForward
    } else {
        PlanKind::ComplexForward
    };
    let forward = Descriptor::new(kind, filter.precision(), filter.lengths());
    let (points, bins) =
        (filter.lengths().iter().product(), forward.output_layout().lengths().iter().product());
    let mut responses = match filter.response().taps() {
        None => kernels.to_vec(),
        Some(taps) => {
            let corner = forward.clone().input_extents(taps.iter().map(|&taps| 0..taps));
            exact(&corner, kernels.to_vec(), &[]).values
        }
    };
    if matches!(filter.response(), Response::Correlation(_)) {
        responses.iter_mut().for_each(|bin| *bin = bin.conj());
    }
    let axes = filter.batch_lengths().iter().zip(filter.kernel_batch_lengths());
    let owners = axes.fold(vec![0], |starts, (&members, kernels)| {
        starts
            .into_iter()
            .flat_map(|start| (0..members).map(move |member| start * kernels + member % kernels))
            .collect()
    });

    let mut sizes = Vec::from_iter(input.chunks(points).map(norm));
    let mut spectra = unscaled(&forward, input);
    for ((spectrum, size), owner) in spectra.chunks_mut(bins).zip(&mut sizes).zip(owners) {
        let response = &responses[owner * bins..][..bins];
        spectrum.iter_mut().zip(response).for_each(|(bin, factor)| *bin *= factor / points as f64);
        *size *= response.iter().map(|factor| factor.norm()).fold(0.0, f64::max);
    }
    (unscaled(&forward.inverse(), spectra), sizes)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result(token: &str, input: &[Complex<f64>], kernels: &[Complex<f64>]) -> Vec<Complex<f64>> {
        let values = exact(&token.parse().unwrap(), input.to_vec(), kernels).values;
        values
            .into_iter()
            .map(|it| Complex::new((it.re * 1e9).round(), (it.im * 1e9).round()) / 1e9)
            .collect()
    }

    fn reals<const N: usize>(values: [i32; N]) -> [Complex<f64>; N] {
        values.map(|value| f64::from(value).into())
    }

    #[test]
    fn filters_are_the_direct_sums() {
        let (x, h) = (reals([1, 2, 3]), reals([1, 10]));
        assert_eq!(result("real_filter_len_3_double_convolve_2", &x, &h), reals([31, 12, 23]));
        assert_eq!(
            result("real_filter_len_4_double_iextent_0to3_convolve_2", &x, &h),
            reals([1, 12, 23, 30])
        );
        assert_eq!(
            result("real_filter_len_4_double_iextent_1to4_oextent_0to3_correlate_2", &x, &h),
            reals([10, 21, 32])
        );
        let conjugated = [Complex::new(1.0, -2.0), Complex::new(2.0, -1.0)];
        assert_eq!(
            result("complex_filter_len_2_double_correlate_2", &x[..2], &[Complex::ONE, Complex::I]),
            conjugated
        );
        assert_eq!(result("real_filter_len_3_double", &x, &reals([1, 0])), reals([2, 2, 2]));
        let (images, kernels) = (reals([1, 2, 3, 4, 1, 2, 3, 4]), reals([0, 1, 2, 0]));
        let each_its_own =
            result("real_filter_len_2_2_double_batch_2_convolve_2_1_kernels_2", &images, &kernels);
        assert_eq!(each_its_own, reals([3, 4, 1, 2, 2, 4, 6, 8]));
    }

    #[test]
    fn extents_and_windows_put_each_element_in_its_place() {
        let x = reals([1, 2, 3, 4]);
        assert_eq!(result("copy_len_6_double_iextent_low4", &x, &[]), reals([1, 2, 0, 0, 0, 4]));
        assert_eq!(result("copy_len_4_double_oextent_low3", &x, &[]), reals([1, 2, 4]));
        assert_eq!(result("copy_len_4_double_oextent_low2", &x, &[]), reals([1, 0]));
        assert_eq!(
            result("copy_len_4_double_oextent_low4_window_bartlett", &x, &[]),
            reals([0, 1, 3, 2])
        );
        assert_eq!(
            result("copy_len_3_2_double_iextent_1to3_all_oextent_all_1to2", &x, &[]),
            reals([0, 2, 4])
        );
        assert_eq!(
            result("real_inverse_len_4_double_iextent_low2", &x[..2], &[]),
            reals([1, 1, 1, 1])
        );
    }
}
