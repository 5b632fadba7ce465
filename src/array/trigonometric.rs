//! The cosine and sine transforms, by their names in SciPy. The two parts of a complex array are transformed apart.

use ndarray::{ArrayRef, Dimension};

use super::transform::DefaultAxes::{All, Last};
use super::transform::Direction::{Forward, Inverse};
use super::transform::Family::{Cosine, Sine};
use super::{Scalar, Transform};

/// The discrete cosine transform along the last axis. `kind` is its type, from 1 to 4, as
/// [`R2rKind`](crate::R2rKind) defines them; "the" DCT is type 2.
///
/// ```
/// # use {anyfft::{Norm, array::dct}, ndarray::array};
/// let spectrum = dct(&array![3.0_f64, 3.0, 3.0, 3.0], 2).norm(Norm::Ortho).run()?;
/// assert!((spectrum[0] - 6.0).abs() < 1e-12);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn dct<A: Scalar, D: Dimension>(input: &ArrayRef<A, D>, kind: u8) -> Transform<'_, A, A, D> {
    Transform::new(input, Cosine(kind), Forward, Last(1))
}

/// The inverse of the [`dct`] of the same type.
///
/// ```
/// # use {anyfft::array::idct, ndarray::array};
/// let flat = idct(&array![8.0_f64, 0.0, 0.0, 0.0], 2).run()?;
/// assert!(flat.iter().all(|value| (value - 1.0).abs() < 1e-12));
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn idct<A: Scalar, D: Dimension>(input: &ArrayRef<A, D>, kind: u8) -> Transform<'_, A, A, D> {
    Transform::new(input, Cosine(kind), Inverse, Last(1))
}

/// [`dct`] along every axis.
///
/// ```
/// # use {anyfft::array::dctn, ndarray::array};
/// let spectrum = dctn(&array![[1.0, 2.0], [3.0, 4.0]], 1).run()?;
/// assert_eq!(spectrum, array![[10.0, -2.0], [-4.0, 0.0]]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn dctn<A: Scalar, D: Dimension>(input: &ArrayRef<A, D>, kind: u8) -> Transform<'_, A, A, D> {
    Transform::new(input, Cosine(kind), Forward, All)
}

/// The inverse of [`dctn`].
///
/// ```
/// # use {anyfft::array::idctn, ndarray::array};
/// let block = idctn(&array![[10.0, -2.0], [-4.0, 0.0]], 1).run()?;
/// assert_eq!(block, array![[1.0, 2.0], [3.0, 4.0]]);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn idctn<A: Scalar, D: Dimension>(input: &ArrayRef<A, D>, kind: u8) -> Transform<'_, A, A, D> {
    Transform::new(input, Cosine(kind), Inverse, All)
}

/// The discrete sine transform along the last axis. `kind` is its type, from 1 to 4.
///
/// ```
/// # use {anyfft::array::dst, ndarray::array};
/// let spectrum = dst(&array![1.0_f64, -1.0, 1.0, -1.0], 2).run()?;
/// assert!((spectrum[3] - 8.0).abs() < 1e-12);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn dst<A: Scalar, D: Dimension>(input: &ArrayRef<A, D>, kind: u8) -> Transform<'_, A, A, D> {
    Transform::new(input, Sine(kind), Forward, Last(1))
}

/// The inverse of the [`dst`] of the same type.
///
/// ```
/// # use {anyfft::array::idst, ndarray::array};
/// let zigzag = idst(&array![0.0_f64, 0.0, 0.0, 8.0], 2).run()?;
/// assert!((zigzag[1] + 1.0).abs() < 1e-12);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn idst<A: Scalar, D: Dimension>(input: &ArrayRef<A, D>, kind: u8) -> Transform<'_, A, A, D> {
    Transform::new(input, Sine(kind), Inverse, Last(1))
}

/// [`dst`] along every axis.
///
/// ```
/// # use {anyfft::array::dstn, ndarray::array};
/// let spectrum = dstn(&array![[1.0_f64, -1.0], [-1.0, 1.0]], 2).run()?;
/// assert!((spectrum[[1, 1]] - 16.0).abs() < 1e-12);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn dstn<A: Scalar, D: Dimension>(input: &ArrayRef<A, D>, kind: u8) -> Transform<'_, A, A, D> {
    Transform::new(input, Sine(kind), Forward, All)
}

/// The inverse of [`dstn`].
///
/// ```
/// # use {anyfft::array::idstn, ndarray::array};
/// let chequer = idstn(&array![[0.0_f64, 0.0], [0.0, 16.0]], 2).run()?;
/// assert!((chequer[[0, 1]] + 1.0).abs() < 1e-12);
/// # Ok::<(), anyfft::Error>(())
/// ```
#[inline]
pub fn idstn<A: Scalar, D: Dimension>(input: &ArrayRef<A, D>, kind: u8) -> Transform<'_, A, A, D> {
    Transform::new(input, Sine(kind), Inverse, All)
}
