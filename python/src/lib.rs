//! `anyfft._native`: the array functions, on NumPy's arrays and on those that DLPack describes on a GPU.
//!
//! The package's Python has converted each array to one of four types, and has found the stream of a GPU's.

mod devices;
mod dlpack;
mod error;
mod filter;
mod home;
mod signal;
mod tensor;
mod transform;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::devices::{
        backends, export_wisdom, forget_wisdom, import_wisdom, load_wisdom, save_wisdom,
    };
    #[pymodule_export]
    use crate::filter::Filter;
    #[pymodule_export]
    use crate::home::synchronize;
    #[pymodule_export]
    use crate::signal::{convolve, istft, stft};
    #[pymodule_export]
    use crate::transform::{KeptPlan, next_fast_len, prev_fast_len, transform};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
