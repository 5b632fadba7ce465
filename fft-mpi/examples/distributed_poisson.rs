//! Solves ∇²u = f on a periodic box that is spread over the ranks, and checks the answer.
//!
//! The division by -|k|² does not care where a mode lies, so the spectrum stays transposed.
//!
//!     cargo build --release -p fft-mpi --features mpi --example distributed_poisson
//!     mpirun -np 4 target/release/examples/distributed_poisson

use std::error::Error;
use std::f64::consts::TAU;

use anyfft::{Complex, Descriptor, Norm};
use fft_mpi::mpi::collective::SystemOperation;
use fft_mpi::mpi::traits::{Communicator, CommunicatorCollectives};
use fft_mpi::{Block, Planner, local_device, mpi};

const SHAPE: [usize; 3] = [48, 60, 70];
const TOLERANCE: f64 = 1e-12;

fn main() -> Result<(), Box<dyn Error>> {
    let universe = mpi::initialize().ok_or("MPI was already initialised")?;
    let world = universe.world();
    let slab = Block::of_grid(SHAPE, [world.size() as usize, 1, 1], world.rank() as usize)?;

    let device = local_device(&world)?;
    let planner = Planner::new(&world, &device);
    let transform = Descriptor::real_forward::<f64>(SHAPE).norm(Norm::Backward);
    let mut forward = planner.plan_transposed(&transform, &slab)?;
    let mut inverse = planner.plan(&transform.inverse(), forward.output_block(), &slab)?;

    let mut field: Vec<f64> = indices(&slab).map(|index| exact(index).1).collect();
    let mut modes = vec![Complex::<f64>::ZERO; forward.output_len()];
    forward.execute(&field, &mut modes)?;
    for (mode, index) in modes.iter_mut().zip(indices(forward.output_block())) {
        let k_squared: usize = (0..3).map(|it| index[it].min(SHAPE[it] - index[it]).pow(2)).sum();
        // The equation leaves the mean free; choose zero.
        *mode /= if k_squared == 0 { f64::INFINITY } else { -(k_squared as f64) };
    }
    inverse.execute(&modes, &mut field)?;

    let errors =
        field.iter().zip(indices(&slab)).map(|(found, index)| (found - exact(index).0).abs());
    let (own, mut wrong) =
        (errors.filter(|error| !(..=TOLERANCE).contains(error)).count(), 0_usize);
    world.all_reduce_into(&own, &mut wrong, SystemOperation::sum());
    if world.rank() == 0 {
        println!("{}\n{wrong} points are off by more than {TOLERANCE:e}", forward.decomposition());
    }
    if wrong == 0 { Ok(()) } else { Err("the solution is wrong".into()) }
}

/// A block's indices, in the order of its elements.
fn indices(block: &Block) -> impl Iterator<Item = [usize; 3]> {
    let along = move |axis: usize| block.ranges()[axis].clone();
    along(0).flat_map(move |x| along(1).flat_map(move |y| along(2).map(move |z| [x, y, z])))
}

/// u = sin x·exp(sin y)·cos 3z, which is smooth and has mean zero, and its Laplacian.
fn exact(index: [usize; 3]) -> (f64, f64) {
    let [x, y, z] = [0, 1, 2].map(|axis| TAU * index[axis] as f64 / SHAPE[axis] as f64);
    let value = x.sin() * y.sin().exp() * (3.0 * z).cos();
    (value, value * (y.cos().powi(2) - y.sin() - 10.0))
}
