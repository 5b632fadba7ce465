//! Computes, with no MPI, what a rank would send in a complex transform of 2048³ in double precision.

use std::time::Instant;

use anyfft::{Descriptor, Result};
use fft_mpi::{Block, Decomposition};

const SHAPE: [usize; 3] = [2048; 3];

fn main() -> Result<()> {
    let transform = Descriptor::complex_forward::<f64>(SHAPE);
    println!(
        "| Ranks | Exchanges | Messages | MiB sent | Buffers, in blocks | Imbalance | ms to plan |"
    );
    for side in [2_usize, 4, 8, 16, 32] {
        let brick = |rank| Block::of_grid(SHAPE, [side; 3], rank);
        let bricks = (0..side.pow(3)).map(brick).collect::<Result<Vec<_>>>()?;
        let start = Instant::now();
        let decomposition = Decomposition::new(&transform, &bricks, Some(&bricks))?;
        let traffic = decomposition.traffic(0).expect("there is a rank 0");
        println!(
            "| {} | {} | {} | {} | {:.2} | {:.2} | {} |",
            bricks.len(),
            decomposition.exchanges(),
            traffic.messages,
            traffic.bytes >> 20,
            traffic.buffer_bytes as f64 / (16 * bricks[0].len()) as f64,
            decomposition.imbalance(),
            start.elapsed().as_millis(),
        );
    }
    Ok(())
}
