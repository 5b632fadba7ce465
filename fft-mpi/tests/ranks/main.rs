//! Runs under `mpirun`, on any number of ranks: see `cargo xtask accept mpi`.

mod errors;
mod filters;
mod random;
mod transforms;

use std::process::ExitCode;

use anyfft::Device;
use fft_mpi::local_device;
use fft_mpi::mpi::collective::SystemOperation;
use fft_mpi::mpi::topology::SimpleCommunicator;
use fft_mpi::mpi::traits::{Communicator, CommunicatorCollectives};

/// What went wrong on this rank.
type Verdict = Result<(), String>;

struct Ranks {
    world: SimpleCommunicator,
    device: Device,
    rank: usize,
    count: usize,
    passed: usize,
    failed: usize,
}

impl Ranks {
    fn record(&mut self, name: &str, verdict: Verdict) {
        let mut failures = 0;
        self.world.all_reduce_into(
            &i32::from(verdict.is_err()),
            &mut failures,
            SystemOperation::sum(),
        );
        *(if failures == 0 { &mut self.passed } else { &mut self.failed }) += 1;
        if let Err(why) = verdict {
            println!("FAILED on rank {} of {}: {name}: {why}", self.rank, self.count);
        }
    }
}

fn main() -> ExitCode {
    let universe = fft_mpi::mpi::initialize().expect("nothing else initialises it");
    let world = universe.world();
    let device = local_device(&world).unwrap_or_else(|error| panic!("{error}"));
    let (rank, count) = (world.rank() as usize, world.size() as usize);
    let mut ranks = Ranks { world, device, rank, count, passed: 0, failed: 0 };

    let cases = std::env::args().nth(1).map_or(100, |it| it.parse().expect("a count of cases"));
    (0..cases).for_each(|seed| transforms::check(&mut ranks, seed));
    (0..cases / 4).for_each(|seed| filters::check(&mut ranks, seed));
    filters::check_exchanges(&mut ranks);
    errors::check(&mut ranks);
    let mut outliving = errors::small_plan(&ranks).expect("it is valid");
    if rank == 0 {
        println!(
            "{count} ranks on {}: {} passed, {} failed",
            ranks.device, ranks.passed, ranks.failed
        );
    }

    drop(universe);
    assert!(outliving.execute::<f32, f32>(&[], &mut []).is_err());
    if ranks.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
