//! Constants in twice the precision of a double. Their ratios then round correctly, where in double they
//! would be off by several units, and every transform with them.

use num_complex::Complex;
use twofloat::TwoFloat;

pub type Constant = Complex<TwoFloat>;

pub fn constant(re: impl Into<TwoFloat>, im: impl Into<TwoFloat>) -> Constant {
    Complex::new(re.into(), im.into())
}

/// `exp(2πi·k/n)`, by its series.
pub fn root(k: usize, n: usize) -> Constant {
    let angle = constant(0.0, twofloat::consts::TAU * (k % n) as f64 / n as f64);
    let term = |tail: Constant, power: u8| {
        let Complex { re, im } = tail * angle;
        constant(re / f64::from(power) + 1.0, im / f64::from(power))
    };
    (1..70).rev().fold(constant(1.0, 0.0), term)
}

/// `a / b`, refined by one step of Newton's method.
pub fn ratio(a: Constant, b: Constant) -> Constant {
    let guess = rounded(a) / rounded(b);
    let step = rounded(a - b * constant(guess.re, guess.im)) / rounded(b);
    constant(TwoFloat::new_add(guess.re, step.re), TwoFloat::new_add(guess.im, step.im))
}

pub fn rounded(value: Constant) -> Complex<f64> {
    Complex::new(value.re.hi(), value.im.hi())
}
