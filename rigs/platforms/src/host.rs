//! Arguments, output and a clock. WebAssembly without WASI has them from `node.mjs`.

#[cfg(target_os = "unknown")]
mod imported {
    #[link(wasm_import_module = "host")]
    unsafe extern "C" {
        /// Copies the arguments, with spaces between them, and gives their length.
        fn copy_arguments(target: *mut u8, room: usize) -> usize;
        fn print_line(text: *const u8, len: usize);
        #[cfg(feature = "race")]
        pub safe fn seconds() -> f64;
    }

    pub fn arguments() -> Vec<String> {
        let mut text = [0; 1024];
        // SAFETY: it writes no more than there is room for.
        let len = unsafe { copy_arguments(text.as_mut_ptr(), text.len()) };
        String::from_utf8_lossy(&text[..len]).split_whitespace().map(String::from).collect()
    }

    pub fn print(line: &str) {
        // SAFETY: it only reads the text.
        unsafe { print_line(line.as_ptr(), line.len()) }
    }
}

#[cfg(not(target_os = "unknown"))]
mod imported {
    pub fn arguments() -> Vec<String> {
        std::env::args().skip(1).collect()
    }

    pub fn print(line: &str) {
        println!("{line}");
    }

    #[cfg(feature = "race")]
    pub fn seconds() -> f64 {
        use std::sync::LazyLock;
        use std::time::Instant;
        static START: LazyLock<Instant> = LazyLock::new(Instant::now);
        START.elapsed().as_secs_f64()
    }
}

pub use imported::*;
