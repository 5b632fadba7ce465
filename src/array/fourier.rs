//! The Fourier transforms, by their names in NumPy and SciPy.

use ndarray::{ArrayRef, Dimension};

use super::transform::DefaultAxes::{All, Last};
use super::transform::Direction::{Forward, Inverse};
use super::transform::Family;
use super::{Float, Scalar, Transform};
use crate::Complex;

/// The discrete Fourier transform along the last axis. Real input takes about half the time.
///
/// ```
/// # use {anyfft::{Complex, array::fft}, ndarray::array};
/// let spectrum = fft(&array![0.0, 1.0, 2.0, 3.0]).run()?;
/// assert_eq!(spectrum[1], Complex::new(-2.0, 2.0));
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn fft<A: Scalar, D: Dimension>(
    input: &ArrayRef<A, D>,
) -> Transform<'_, A, Complex<A::Real>, D> {
    Transform::new(input, Family::Complex, Forward, Last(1))
}

/// The inverse of [`fft`].
///
/// ```
/// # use {anyfft::{Complex, array::ifft}, ndarray::array};
/// let wave = ifft(&array![0.0, 4.0, 0.0, 0.0]).run()?;
/// assert_eq!(wave[1], Complex::I);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn ifft<A: Scalar, D: Dimension>(
    input: &ArrayRef<A, D>,
) -> Transform<'_, A, Complex<A::Real>, D> {
    Transform::new(input, Family::Complex, Inverse, Last(1))
}

/// [`fft`] along the last two axes.
///
/// ```
/// # use {anyfft::array::fft2, ndarray::array};
/// let spectrum = fft2(&array![[1.0, 2.0], [3.0, 4.0]]).run()?;
/// assert_eq!(spectrum.mapv(|bin| bin.re), array![[10.0, -2.0], [-4.0, 0.0]]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn fft2<A: Scalar, D: Dimension>(
    input: &ArrayRef<A, D>,
) -> Transform<'_, A, Complex<A::Real>, D> {
    Transform::new(input, Family::Complex, Forward, Last(2))
}

/// The inverse of [`fft2`].
///
/// ```
/// # use {anyfft::array::ifft2, ndarray::array};
/// let image = ifft2(&array![[10.0, -2.0], [-4.0, 0.0]]).run()?;
/// assert_eq!(image.mapv(|pixel| pixel.re), array![[1.0, 2.0], [3.0, 4.0]]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn ifft2<A: Scalar, D: Dimension>(
    input: &ArrayRef<A, D>,
) -> Transform<'_, A, Complex<A::Real>, D> {
    Transform::new(input, Family::Complex, Inverse, Last(2))
}

/// [`fft`] along every axis.
///
/// ```
/// # use {anyfft::array::fftn, ndarray::array};
/// let spectrum = fftn(&array![[[1.0, 2.0]], [[3.0, 4.0]]]).run()?;
/// assert_eq!(spectrum[[0, 0, 0]].re, 10.0);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn fftn<A: Scalar, D: Dimension>(
    input: &ArrayRef<A, D>,
) -> Transform<'_, A, Complex<A::Real>, D> {
    Transform::new(input, Family::Complex, Forward, All)
}

/// The inverse of [`fftn`].
///
/// ```
/// # use {anyfft::array::ifftn, ndarray::array};
/// let flat = ifftn(&array![[[4.0, 0.0]], [[0.0, 0.0]]]).run()?;
/// assert!(flat.iter().all(|value| value.re == 1.0));
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn ifftn<A: Scalar, D: Dimension>(
    input: &ArrayRef<A, D>,
) -> Transform<'_, A, Complex<A::Real>, D> {
    Transform::new(input, Family::Complex, Inverse, All)
}

/// The first `n/2 + 1` bins of a real signal's [`fft`], from which the others follow.
///
/// ```
/// # use {anyfft::{Complex, array::rfft}, ndarray::array};
/// let spectrum = rfft(&array![0.0, 1.0, 2.0, 3.0]).run()?;
/// assert_eq!(spectrum, array![6.0.into(), Complex::new(-2.0, 2.0), (-2.0).into()]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn rfft<T: Float, D: Dimension>(input: &ArrayRef<T, D>) -> Transform<'_, T, Complex<T>, D> {
    Transform::new(input, Family::RealToHermitian, Forward, Last(1))
}

/// The inverse of [`rfft`]. From `m` bins it makes `2·(m - 1)` points, so an odd
/// [`length`](Transform::length) must be given.
///
/// The imaginary parts of the zero bin, and of an even length's last, are ignored.
///
/// ```
/// # use {anyfft::{Complex, array::irfft}, ndarray::array};
/// let spectrum = array![6.0.into(), Complex::new(-2.0, 2.0), (-2.0).into()];
/// assert_eq!(irfft(&spectrum).run()?, array![0.0, 1.0, 2.0, 3.0]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn irfft<T: Float, D: Dimension>(
    input: &ArrayRef<Complex<T>, D>,
) -> Transform<'_, Complex<T>, T, D> {
    Transform::new(input, Family::HermitianToReal, Inverse, Last(1))
}

/// [`rfft`] along the last axis, and [`fft`] along the one before.
///
/// ```
/// # use {anyfft::array::rfft2, ndarray::array};
/// let spectrum = rfft2(&array![[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]]).run()?;
/// assert_eq!((spectrum.dim(), spectrum[[1, 0]].re), ((2, 2), -9.0));
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn rfft2<T: Float, D: Dimension>(input: &ArrayRef<T, D>) -> Transform<'_, T, Complex<T>, D> {
    Transform::new(input, Family::RealToHermitian, Forward, Last(2))
}

/// The inverse of [`rfft2`].
///
/// ```
/// # use {anyfft::{Complex, array::irfft2}, ndarray::array};
/// let spectrum = array![[10.0, -2.0], [-4.0, 0.0]].mapv(Complex::from);
/// assert_eq!(irfft2(&spectrum).run()?, array![[1.0, 2.0], [3.0, 4.0]]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn irfft2<T: Float, D: Dimension>(
    input: &ArrayRef<Complex<T>, D>,
) -> Transform<'_, Complex<T>, T, D> {
    Transform::new(input, Family::HermitianToReal, Inverse, Last(2))
}

/// [`rfft`] along the last axis, and [`fft`] along every other.
///
/// ```
/// # use {anyfft::array::rfftn, ndarray::array};
/// let spectrum = rfftn(&array![[[1.0, 2.0, 3.0]], [[4.0, 5.0, 6.0]]]).run()?;
/// assert_eq!((spectrum.dim(), spectrum[[0, 0, 0]].re), ((2, 1, 2), 21.0));
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn rfftn<T: Float, D: Dimension>(input: &ArrayRef<T, D>) -> Transform<'_, T, Complex<T>, D> {
    Transform::new(input, Family::RealToHermitian, Forward, All)
}

/// The inverse of [`rfftn`].
///
/// ```
/// # use {anyfft::{Complex, array::irfftn}, ndarray::array};
/// let spectrum = array![[[4.0, 0.0]], [[0.0, 0.0]]].mapv(Complex::from);
/// assert_eq!(irfftn(&spectrum).run()?, array![[[1.0, 1.0]], [[1.0, 1.0]]]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn irfftn<T: Float, D: Dimension>(
    input: &ArrayRef<Complex<T>, D>,
) -> Transform<'_, Complex<T>, T, D> {
    Transform::new(input, Family::HermitianToReal, Inverse, All)
}

/// The real spectrum of a Hermitian signal, from the first half of it. Lengths are as for [`irfft`].
///
/// ```
/// # use {anyfft::{Complex, array::hfft}, ndarray::array};
/// let half = array![1.5.into(), Complex::new(-0.5, -0.5), (-0.5).into()];
/// assert_eq!(hfft(&half).run()?, array![0.0, 1.0, 2.0, 3.0]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn hfft<T: Float, D: Dimension>(
    input: &ArrayRef<Complex<T>, D>,
) -> Transform<'_, Complex<T>, T, D> {
    Transform::new(input, Family::HermitianToReal, Forward, Last(1))
}

/// The inverse of [`hfft`].
///
/// ```
/// # use {anyfft::{Complex, array::ihfft}, ndarray::array};
/// let half = ihfft(&array![0.0, 1.0, 2.0, 3.0]).run()?;
/// assert_eq!(half[1], Complex::new(-0.5, -0.5));
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn ihfft<T: Float, D: Dimension>(input: &ArrayRef<T, D>) -> Transform<'_, T, Complex<T>, D> {
    Transform::new(input, Family::RealToHermitian, Inverse, Last(1))
}

/// [`hfft`] along the last axis, and [`fft`] along the one before.
///
/// ```
/// # use {anyfft::{Complex, array::hfft2}, ndarray::array};
/// let half = array![[1.0, 2.0], [3.0, 4.0]].mapv(Complex::from);
/// assert_eq!(hfft2(&half).run()?, array![[10.0, -2.0], [-4.0, 0.0]]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn hfft2<T: Float, D: Dimension>(
    input: &ArrayRef<Complex<T>, D>,
) -> Transform<'_, Complex<T>, T, D> {
    Transform::new(input, Family::HermitianToReal, Forward, Last(2))
}

/// The inverse of [`hfft2`].
///
/// ```
/// # use {anyfft::array::ihfft2, ndarray::array};
/// let half = ihfft2(&array![[10.0, -2.0], [-4.0, 0.0]]).run()?;
/// assert_eq!(half.mapv(|value| value.re), array![[1.0, 2.0], [3.0, 4.0]]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn ihfft2<T: Float, D: Dimension>(input: &ArrayRef<T, D>) -> Transform<'_, T, Complex<T>, D> {
    Transform::new(input, Family::RealToHermitian, Inverse, Last(2))
}

/// [`hfft`] along the last axis, and [`fft`] along every other.
///
/// ```
/// # use {anyfft::{Complex, array::hfftn}, ndarray::array};
/// let half = array![[1.0, 2.0], [3.0, 4.0]].mapv(Complex::from);
/// assert_eq!(hfftn(&half).run()?, array![[10.0, -2.0], [-4.0, 0.0]]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn hfftn<T: Float, D: Dimension>(
    input: &ArrayRef<Complex<T>, D>,
) -> Transform<'_, Complex<T>, T, D> {
    Transform::new(input, Family::HermitianToReal, Forward, All)
}

/// The inverse of [`hfftn`].
///
/// ```
/// # use {anyfft::array::ihfftn, ndarray::array};
/// let half = ihfftn(&array![[10.0, -2.0], [-4.0, 0.0]]).run()?;
/// assert_eq!(half.mapv(|value| value.re), array![[1.0, 2.0], [3.0, 4.0]]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn ihfftn<T: Float, D: Dimension>(input: &ArrayRef<T, D>) -> Transform<'_, T, Complex<T>, D> {
    Transform::new(input, Family::RealToHermitian, Inverse, All)
}
