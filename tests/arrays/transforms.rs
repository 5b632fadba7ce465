//! Every transform, on any view and with any options, is a product with a matrix along each axis.

use std::f64::consts::{PI, TAU};

use anyfft::array::*;
use anyfft::{Complex, Norm};
use ndarray::{Array2, ArrayD, ArrayViewMutD, Axis, IxDyn, Slice};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{assert_close, noise};

type Numbers = ArrayD<Complex<f64>>;

#[derive(Debug, Clone)]
struct Call {
    shape: Vec<usize>,
    steps: Vec<isize>,
    axes: Vec<usize>,
    lengths: Vec<usize>,
    norm: Norm,
    is_inverse: bool,
}

fn calls() -> impl Strategy<Value = Call> {
    let steps = prop::sample::select(&[1, 1, -1, 2, -2][..]);
    let axes = prop::collection::vec((1..7_usize, steps, prop::option::of(1..9_usize)), 1..=3);
    let order = Just(vec![0, 1, 2]).prop_shuffle();
    let options = (order, 1..=3_usize, prop::sample::select(Norm::ALL), any::<bool>());
    (axes, options).prop_map(|(all, (order, count, norm, is_inverse))| {
        let axes: Vec<_> = order.into_iter().filter(|&axis| axis < all.len()).take(count).collect();
        let lengths = axes.iter().map(|&axis| all[axis].2.unwrap_or(all[axis].0)).collect();
        let (shape, steps) = all.into_iter().map(|(length, step, _)| (length, step)).unzip();
        Call { shape, steps, axes, lengths, norm, is_inverse }
    })
}

impl Call {
    /// A column-major array of `shape`, with the call's steps.
    fn strided<'a, A: Scalar>(
        &self,
        shape: &[usize],
        memory: &'a mut ArrayD<A>,
    ) -> ArrayViewMutD<'a, A> {
        let room = shape.iter().zip(&self.steps).map(|(length, step)| length * step.unsigned_abs());
        *memory = ArrayD::ones(IxDyn(&Vec::from_iter(room.rev()))).reversed_axes();
        memory.slice_each_axis_mut(|it| Slice::new(0, None, self.steps[it.axis.index()]))
    }

    /// Checks both forms of the transform that `start` begins.
    fn check<A: Scalar<Real = f64>, B: Scalar<Real = f64>>(
        &self,
        start: impl Fn(&ndarray::ArrayRef<A, IxDyn>) -> Transform<'_, A, B, IxDyn>,
        expected: impl Fn(Numbers) -> Numbers,
    ) {
        let (mut input_memory, mut output_memory) = (ArrayD::zeros(vec![]), ArrayD::zeros(vec![]));
        let mut input = self.strided(&self.shape, &mut input_memory);
        input.assign(&noise(&self.shape, 0).mapv(A::from_complex));
        let expected = expected(input.mapv(A::into_complex));
        let transform = start(&input).axes(&self.axes).lengths(&self.lengths).norm(self.norm);
        assert_eq!(transform.output_shape(), Ok(expected.raw_dim()));
        assert_close(&transform.run().unwrap(), &expected);

        let mut output = self.strided(expected.shape(), &mut output_memory);
        transform.run_into(&mut output).unwrap();
        assert_close(&output, &expected);
        output.fill(B::one());
        assert!(output_memory.iter().all(|value| value.into_complex() == Complex::ONE));
    }

    fn scale(&self, points: usize) -> f64 {
        match (self.norm, self.is_inverse) {
            (Norm::Ortho, _) => (points as f64).sqrt().recip(),
            (Norm::Backward, true) | (Norm::Forward, false) => (points as f64).recip(),
            _ => 1.0,
        }
    }

    fn root(&self, length: usize, j: usize, k: usize) -> Complex<f64> {
        let sign = if self.is_inverse { 1.0 } else { -1.0 };
        Complex::from_polar(self.scale(length), sign * TAU * (j * k) as f64 / length as f64)
    }

    /// `halved(n)` gives the points read and written along the last axis.
    fn fourier(&self, x: Numbers, halved: impl Fn(usize) -> [usize; 2]) -> Numbers {
        self.axes.iter().zip(&self.lengths).fold(x, |x, (&axis, &n)| {
            let [read, written] = if Some(&axis) == self.axes.last() { halved(n) } else { [n; 2] };
            let weight = |j: usize| if read < n && 0 < j && 2 * j < n { 2.0 } else { 1.0 };
            along(&x, axis, [read, written], |j, k| weight(j) * self.root(n, j, k))
        })
    }
}

fn along(
    x: &Numbers,
    axis: usize,
    [read, written]: [usize; 2],
    entry: impl Fn(usize, usize) -> Complex<f64>,
) -> Numbers {
    let mut shape = x.raw_dim();
    shape[axis] = written;
    let mut y = Numbers::zeros(shape);
    for (from, mut to) in x.lanes(Axis(axis)).into_iter().zip(y.lanes_mut(Axis(axis))) {
        for (k, sum) in to.iter_mut().enumerate() {
            *sum = from.iter().take(read).enumerate().map(|(j, x)| x * entry(j, k)).sum();
        }
    }
    y
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(7),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn fourier_transforms_follow_their_definitions(call in calls()) {
        let is_inverse = call.is_inverse;
        let whole = |x| call.fourier(x, |n| [n, n]);
        call.check::<f64, _>(|x| if is_inverse { ifftn(x) } else { fftn(x) }, whole);
        call.check::<Complex<f64>, _>(|x| if is_inverse { ifftn(x) } else { fftn(x) }, whole);
        let half = |x| call.fourier(x, |n| [n, n / 2 + 1]);
        call.check(|x| if is_inverse { ihfftn(x) } else { rfftn(x) }, half);
        let real = |x| call.fourier(x, |n| [n / 2 + 1, n]).mapv(|it| it.re.into());
        call.check(|x| if is_inverse { irfftn(x) } else { hfftn(x) }, real);
    }

    #[test]
    fn the_usual_dct_and_its_inverse_follow_their_definitions(call in calls()) {
        let entry = |n: usize, sample: usize, bin: usize| {
            let weight = match (bin, call.norm, call.is_inverse) {
                (0, Norm::Ortho, _) => 2.0_f64.sqrt(),
                (0, _, true) => 1.0,
                _ => 2.0,
            };
            weight * call.scale(2 * n) * (PI * (sample as f64 + 0.5) * bin as f64 / n as f64).cos()
        };
        let expected = |x| call.axes.iter().zip(&call.lengths).fold(x, |x, (&axis, &n)| {
            along(&x, axis, [n, n], |j, k| {
                Complex::from(if call.is_inverse { entry(n, k, j) } else { entry(n, j, k) })
            })
        });
        call.check::<f64, _>(|x| if call.is_inverse { idctn(x, 2) } else { dctn(x, 2) }, expected);
        call.check::<Complex<f64>, _>(|x| if call.is_inverse { idctn(x, 2) } else { dctn(x, 2) }, expected);
    }
}

#[test]
fn orthonormal_cosine_and_sine_matrices_are_orthogonal_and_every_norm_round_trips() {
    let pairs: [[Start; 2]; 2] = [[dct, idct], [dst, idst]];
    for ([there, back], kind) in
        pairs.into_iter().flat_map(|pair| (1..=4).map(move |kind| (pair, kind)))
    {
        for identity in [2, 5, 8].map(Array2::<f64>::eye) {
            let matrix = there(&identity, kind).norm(Norm::Ortho).run().unwrap();
            assert_close(&matrix.dot(&matrix.t()), &identity);
            for norm in [Norm::Backward, Norm::Ortho, Norm::Forward] {
                let matrix = there(&identity, kind).norm(norm).run().unwrap();
                assert_close(&back(&matrix, kind).norm(norm).run().unwrap(), &identity);
            }
        }
    }
}

type Start<A = f64> = fn(&ndarray::ArrayRef2<A>, u8) -> Transform<'_, A, A, ndarray::Ix2>;

/// Each cosine and sine function with each type, and whether it is an inverse.
fn trigonometric<A: Scalar>() -> impl Iterator<Item = (Start<A>, u8, bool)> {
    let starts: [(Start<A>, bool); 4] =
        [(dctn, false), (idctn, true), (dstn, false), (idstn, true)];
    starts
        .into_iter()
        .flat_map(|(start, is_inverse)| (1..=4).map(move |kind| (start, kind, is_inverse)))
}

#[test]
fn orthogonalizing_weights_the_ends_and_leaves_the_scale_to_the_norm() {
    let x = noise(&[5, 4], 1).mapv(|it| it.re).into_dimensionality().unwrap();
    for (index, (start, kind, is_inverse)) in trigonometric::<f64>().enumerate() {
        let points = match (kind, index < 8) {
            (1, true) => 8.0 * 6.0,
            (1, false) => 12.0 * 10.0,
            _ => 10.0 * 8.0_f64,
        };
        let call = |norm| start(&x, kind).norm(norm);
        let plain = call(Norm::None).run().unwrap();
        let weighted = call(Norm::Ortho).run().unwrap() * points.sqrt();
        for &norm in Norm::ALL {
            let divisor = match (norm, is_inverse) {
                (Norm::Ortho, _) => points.sqrt(),
                (Norm::Backward, true) | (Norm::Forward, false) => points,
                _ => 1.0,
            };
            assert_close(&call(norm).orthogonalize(false).run().unwrap(), &(&plain / divisor));
            assert_close(&call(norm).orthogonalize(true).run().unwrap(), &(&weighted / divisor));
        }
    }
    assert_eq!(fftn(&x).orthogonalize(true).run(), fftn(&x).run());
}

#[test]
fn the_parts_of_a_complex_array_have_their_own_cosine_and_sine_transforms() {
    let x: Array2<_> = noise(&[5, 4], 1).into_dimensionality().unwrap();
    let (x, parts) = (x.t(), [x.t().mapv(|it| it.re), x.t().mapv(|it| it.im)]);
    for ((whole, kind, _), (part, ..)) in trigonometric::<Complex<f64>>().zip(trigonometric()) {
        for norm in [Norm::Backward, Norm::Ortho] {
            let found = whole(&x, kind).norm(norm).lengths([6, 3]).run().unwrap();
            let [re, im] = parts.each_ref().map(|x| part(x, kind).norm(norm).lengths([6, 3]).run());
            assert_close(&found.mapv(|it| it.re), &re.unwrap());
            assert_close(&found.mapv(|it| it.im), &im.unwrap());
        }
    }
}

#[test]
fn a_broadcast_view_is_transformed_as_its_copy_is() {
    let row = noise(&[6], 3);
    let wide = row.broadcast(vec![4, 6]).unwrap();
    assert_close(&fftn(&wide).run().unwrap(), &fftn(&wide.as_standard_layout()).run().unwrap());
    assert_close(&irfftn(&wide).run().unwrap(), &irfftn(&wide.as_standard_layout()).run().unwrap());
}
