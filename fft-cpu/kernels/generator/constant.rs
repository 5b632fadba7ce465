//! Constants in twice the precision of a double. Their ratios then round correctly, where in double they
//! would be off by several units, and every transform with them.

use std::ops::{Div, Mul, Neg};

use crate::double_double::DoubleDouble;

#[derive(Clone, Copy)]
pub struct Constant {
    pub re: DoubleDouble,
    pub im: DoubleDouble,
}

pub fn constant(re: impl Into<DoubleDouble>, im: impl Into<DoubleDouble>) -> Constant {
    Constant { re: re.into(), im: im.into() }
}

/// `exp(2πi·k/n)`, by its series.
pub fn root(k: usize, n: usize) -> Constant {
    let angle = constant(0.0, DoubleDouble::TAU * (k % n) as f64 / n as f64);
    let term = |tail: Constant, power: u8| {
        let Constant { re, im } = tail * angle;
        constant(re / f64::from(power) + 1.0, im / f64::from(power))
    };
    (1..70).rev().fold(constant(1.0, 0.0), term)
}

impl Constant {
    pub fn conj(self) -> Self {
        constant(self.re, -self.im)
    }

    pub fn magnitude(self) -> f64 {
        self.re.high.hypot(self.im.high)
    }
}

impl Neg for Constant {
    type Output = Self;

    fn neg(self) -> Self {
        constant(-self.re, -self.im)
    }
}

impl Mul for Constant {
    type Output = Self;

    fn mul(self, Self { re, im }: Self) -> Self {
        constant(self.re * re - self.im * im, self.re * im + self.im * re)
    }
}

impl Div for Constant {
    type Output = Self;

    fn div(self, other: Self) -> Self {
        let (Self { re, im }, square) = (self * other.conj(), (other * other.conj()).re);
        constant(re / square, im / square)
    }
}
