//! Reals of about 106 bits, as the sum of two doubles. See Dekker, "A floating-point technique for
//! extending the available precision" (1971).

use std::ops::{Add, Div, Mul, Neg, Sub};

/// `high` is the nearest double, and `low` the rest.
#[derive(Clone, Copy)]
pub struct DoubleDouble {
    pub high: f64,
    low: f64,
}

impl DoubleDouble {
    pub const TAU: Self = Self { high: std::f64::consts::TAU, low: 2.4492935982947064e-16 };

    /// `a + b`, exactly.
    fn sum(a: f64, b: f64) -> Self {
        let high = a + b;
        let from_b = high - a;
        Self { high, low: (a - (high - from_b)) + (b - from_b) }
    }
}

impl From<f64> for DoubleDouble {
    fn from(high: f64) -> Self {
        Self { high, low: 0.0 }
    }
}

impl Neg for DoubleDouble {
    type Output = Self;

    fn neg(self) -> Self {
        Self { high: -self.high, low: -self.low }
    }
}

impl<T: Into<Self>> Add<T> for DoubleDouble {
    type Output = Self;

    fn add(self, other: T) -> Self {
        let other = other.into();
        let Self { high, low } = Self::sum(self.high, other.high);
        Self::sum(high, low + self.low + other.low)
    }
}

impl Sub for DoubleDouble {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + -other
    }
}

impl<T: Into<Self>> Mul<T> for DoubleDouble {
    type Output = Self;

    fn mul(self, other: T) -> Self {
        let other = other.into();
        let high = self.high * other.high;
        let lost = self.high.mul_add(other.high, -high);
        Self::sum(high, lost + self.high * other.low + self.low * other.high)
    }
}

impl<T: Into<Self>> Div<T> for DoubleDouble {
    type Output = Self;

    fn div(self, other: T) -> Self {
        let other = other.into();
        let guess = self.high / other.high;
        Self::sum(guess, (self - other * guess).high / other.high)
    }
}
