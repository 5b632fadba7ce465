//! Prints this processor's table of costs. `cargo xtask calibrate` runs it.

fn main() -> fft_core::Result<()> {
    println!("{}", fft_cpu::calibrate()?);
    Ok(())
}
