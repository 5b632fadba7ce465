//! Races FFTW's MPI transforms, in double precision and on its slabs: see `cargo xtask bench-mpi`.

use std::ffi::{c_int, c_uint, c_void};
use std::time::Instant;

use anyfft::{Buffer, Complex, Descriptor, Device, Element, Hints, Result};
use fft_mpi::mpi::collective::SystemOperation;
use fft_mpi::mpi::ffi::MPI_Comm;
use fft_mpi::mpi::raw::AsRaw;
use fft_mpi::mpi::topology::SimpleCommunicator;
use fft_mpi::mpi::traits::{Communicator, CommunicatorCollectives};
use fft_mpi::{Block, Planner};

const ROUNDS: usize = 15;
const MEASURE: c_uint = 0;
const TRANSPOSED_OUT: c_uint = 1 << 30;

#[link(name = "fftw3_mpi")]
#[link(name = "fftw3")]
unsafe extern "C" {
    fn fftw_mpi_init();
    fn fftw_mpi_plan_dft(
        rank: c_int,
        lengths: *const usize,
        input: *mut f64,
        output: *mut f64,
        world: MPI_Comm,
        sign: c_int,
        flags: c_uint,
    ) -> *mut c_void;
    fn fftw_mpi_plan_dft_r2c(
        rank: c_int,
        lengths: *const usize,
        input: *mut f64,
        output: *mut f64,
        world: MPI_Comm,
        flags: c_uint,
    ) -> *mut c_void;
    fn fftw_execute(plan: *mut c_void);
    fn fftw_destroy_plan(plan: *mut c_void);
}

fn main() -> Result<()> {
    let universe = fft_mpi::mpi::initialize().expect("nothing else initialises it");
    let world = universe.world();
    assert!(128 % world.size() == 0, "the number of ranks must divide 128");
    // SAFETY: MPI is running.
    unsafe { fftw_mpi_init() };
    if world.rank() == 0 {
        println!(
            "{:<32}{:>10}{:>10}{:>8}{:>20}",
            "ms for one call", "anyfft", "FFTW", "", "workspace / block"
        );
    }
    for length in [128, 256] {
        for is_transposed in [false, true] {
            race::<Complex<f64>>(&world, length, is_transposed)?;
            race::<f64>(&world, length, is_transposed)?;
        }
    }
    Ok(())
}

fn race<I: Element>(world: &SimpleCommunicator, length: usize, is_transposed: bool) -> Result<()> {
    let (shape, device) = ([length; 3], Device::cpu()?);
    let (ranks, rank) = (world.size() as usize, world.rank() as usize);
    let transform = match I::IS_COMPLEX {
        true => Descriptor::complex_forward::<f64>(shape),
        false => Descriptor::real_forward::<f64>(shape),
    };
    let spectrum = transform.output_layout().lengths().to_vec();
    // FFTW's own layouts, so that the results compare.
    let slab = Block::of_grid(shape, [ranks, 1, 1], rank)?;
    let wanted = match is_transposed {
        true => Block::of_grid(&spectrum, [1, ranks, 1], rank)?.with_order([1, 0, 2]),
        false => Block::of_grid(&spectrum, [ranks, 1, 1], rank)?,
    };
    let measured = transform.expected_calls(Hints::MANY_CALLS);
    let mut plan = Planner::new(world, &device).plan(&measured, &slab, &wanted)?;

    let reals = 2 * wanted.len();
    let (mut their_input, their_output) =
        (device.zeros::<f64>(reals)?, device.zeros::<f64>(reals)?);
    let (from, to) = (their_input.address(), their_output.address());
    let flags = if is_transposed { MEASURE | TRANSPOSED_OUT } else { MEASURE };
    // SAFETY: the slabs are even, so each array needs just its block, with a real one's rows padded.
    let theirs = unsafe {
        match I::IS_COMPLEX {
            true => fftw_mpi_plan_dft(3, shape.as_ptr(), from, to, world.as_raw(), -1, flags),
            false => fftw_mpi_plan_dft_r2c(3, shape.as_ptr(), from, to, world.as_raw(), flags),
        }
    };
    assert!(!theirs.is_null());

    let mut random = fastrand::Rng::with_seed(rank as u64);
    let padded = Vec::from_iter((0..reals).map(|_| random.f64() - 0.5));
    let row = length * size_of::<I>() / size_of::<f64>();
    let packed = Vec::from_iter(padded.chunks(2 * spectrum[2]).flat_map(|it| &it[..row]).copied());
    their_input.write(&padded)?;
    let input: Buffer<I> = device.upload(bytemuck::cast_slice(&packed))?;
    let mut output = device.zeros::<Complex<f64>>(wanted.len())?;

    let mut samples = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        samples[0].push(slowest(world, || {
            plan.execute_on_device(&input, &mut output).expect("it is valid")
        }));
        // SAFETY: its arrays are alive.
        samples[1].push(slowest(world, || unsafe { fftw_execute(theirs) }));
    }
    // SAFETY: it is not used again.
    unsafe { fftw_destroy_plan(theirs) };
    let agrees = anyfft::as_real(&output.to_vec()?)
        .iter()
        .zip(their_output.to_vec()?)
        .all(|(a, b)| (a - b).abs() < 1e-9);
    assert!(agrees, "FFTW has another result");

    let [ours, fftw] = samples.map(|mut samples| {
        samples.sort_by(f64::total_cmp);
        1e3 * samples[ROUNDS / 2]
    });
    if rank == 0 {
        let name = format!(
            "{length}³ {}{}",
            if I::IS_COMPLEX { "complex" } else { "real" },
            if is_transposed { ", transposed" } else { "" }
        );
        let memory = plan.workspace_bytes() as f64 / (8 * reals) as f64;
        println!("{name:<32}{ours:>10.1}{fftw:>10.1}{:>7.2}x{memory:>20.2}", fftw / ours);
    }
    Ok(())
}

/// The seconds of the rank that takes longest.
fn slowest(world: &SimpleCommunicator, call: impl FnOnce()) -> f64 {
    world.barrier();
    let (start, mut longest) = (Instant::now(), 0.0_f64);
    call();
    world.all_reduce_into(&start.elapsed().as_secs_f64(), &mut longest, SystemOperation::max());
    longest
}
