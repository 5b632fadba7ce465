//! The functions of `anyfft.h` and `anyfft_mpi.h`, which document them.
//!
//! Each is sound if every pointer is null or is what the header says, and does nothing but pass that
//! on. So here an unsafe function's whole body is its unsafe block.
#![allow(unsafe_op_in_unsafe_fn)]

/// Evaluates `$body` with `$E` as the element of this precision that is complex or not.
macro_rules! with_element {
    ($precision:expr, $is_complex:expr, $E:ident => $body:expr) => {
        match $precision {
            anyfft::Precision::Double => with_element!(@ f64, $is_complex, $E, $body),
            anyfft::Precision::Single => with_element!(@ f32, $is_complex, $E, $body),
            _ => with_element!(@ anyfft::f16, $is_complex, $E, $body),
        }
    };
    (@ $real:ty, $is_complex:expr, $E:ident, $body:expr) => {
        if $is_complex {
            type $E = anyfft::Complex<$real>;
            $body
        } else {
            type $E = $real;
            $body
        }
    };
}

mod boxes;
mod codes;
#[warn(unsafe_op_in_unsafe_fn)]
mod committed;
mod descriptor;
mod devices;
#[warn(unsafe_op_in_unsafe_fn)]
mod distributed;
mod mpi;
mod pointers;
mod settings;
mod status;
mod streaming;
mod typed_array;
