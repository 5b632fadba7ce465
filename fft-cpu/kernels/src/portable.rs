//! Registers in plain Rust: for any processor, and for data too short to fill a vector.

use crate::enter_with;
use crate::scalar::{Complex, Float};
use crate::vector::{MAX_LANES, Register, Vector};

/// One real.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Scalar<T>(pub T);

/// One complex number.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Portable<T>(T, T);

macro_rules! register {
    ($name:ident: $($part:tt),+) => {
        impl<T: Float> Register for $name<T> {
            type Float = T;
            const COUNT: usize = 16;

            enter_with!();

            #[inline(always)]
            unsafe fn splat(value: T) -> Self {
                Self { $($part: value),+ }
            }

            #[inline(always)]
            fn add(self, other: Self) -> Self {
                Self { $($part: self.$part + other.$part),+ }
            }

            #[inline(always)]
            fn sub(self, other: Self) -> Self {
                Self { $($part: self.$part - other.$part),+ }
            }

            #[inline(always)]
            fn mul(self, other: Self) -> Self {
                Self { $($part: self.$part * other.$part),+ }
            }

            // Not `mul_add`, which is a slow library call where the processor has none.
            #[inline(always)]
            fn add_product(self, a: Self, b: Self) -> Self {
                self.add(a.mul(b))
            }

            #[inline(always)]
            fn sub_product(self, a: Self, b: Self) -> Self {
                self.sub(a.mul(b))
            }
        }
    };
}

register!(Scalar: 0);
register!(Portable: 0, 1);

macro_rules! shuffles {
    ($(fn $name:ident($x:ident $(, $y:ident)?) = ($re:expr, $im:expr);)+) => {$(
        #[inline(always)]
        fn $name(self $(, $y: Self)?) -> Self {
            let $x = self;
            Self($re, $im)
        }
    )+};
}

impl<T: Float> Vector for Portable<T> {
    #[inline(always)]
    unsafe fn broadcast(value: Complex<T>) -> Self {
        Self(value.re, value.im)
    }

    #[inline(always)]
    fn alternate_product(self, a: Self, b: Self) -> Self {
        Self(a.0 * b.0 - self.0, a.1 * b.1 + self.1)
    }

    shuffles! {
        fn swap_parts(x) = (x.1, x.0);
        fn real_parts(x) = (x.0, x.0);
        fn imaginary_parts(x) = (x.1, x.1);
        fn reverse_lanes(x) = (x.0, x.1);
        fn zip_low(x, y) = (x.0, y.0);
        fn zip_high(x, y) = (x.1, y.1);
        fn unzip_real(x, y) = (x.0, y.0);
        fn unzip_imaginary(x, y) = (x.1, y.1);
    }

    #[inline(always)]
    fn transpose(_: &mut [Self; MAX_LANES]) {}
}
