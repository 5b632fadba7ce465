//! Whole jobs stay on a vendor's device.

#[path = "../../../examples/navier_stokes/checks.rs"]
mod checks;
#[path = "../../../examples/navier_stokes/solver.rs"]
mod solver;

use anyfft::backend::Backend;
use anyfft::lowering::Action;
use anyfft::{Complex, Descriptor, Filter, Mode};
use checks::{VISCOSITY, check_energy, check_slope, energy_and_enstrophy, vortices};
use solver::Solver;

use crate::common::{Counted, open};

fn host_counts(backend: &impl Counted) -> [u64; 2] {
    [Action::HostTransfer, Action::HostWait].map(|action| backend.as_ref().count(action))
}

/// The example's own source, on a small grid.
pub fn the_solver_never_leaves_the_device<B: Backend<Device: Counted>>() {
    const N: usize = 32;
    let (device, backend) = open::<B>();
    let queue = device.create_queue().unwrap();
    check_slope(&device, &queue, N).unwrap();
    let mut solver = Solver::new(&device, N, VISCOSITY, &vortices(N)).unwrap();
    let before = energy_and_enstrophy(N, &solver.vorticity).unwrap();

    let [transfers, _] = host_counts(&backend);
    // The first step allocates the workspaces, and waits for them to be zeroed.
    solver.step(&queue, 0.05).unwrap();
    let ([_, waits], steps) = (host_counts(&backend), backend.steps());
    (1..8).for_each(|_| solver.step(&queue, 0.05).unwrap());
    assert_eq!(host_counts(&backend), [transfers, waits]);
    assert!(backend.steps().iter().zip(steps).all(|(&now, then)| now >= then + 7 * 8));
    check_energy(before, energy_and_enstrophy(N, &solver.vorticity).unwrap(), 0.4).unwrap();
}

pub fn a_filter_and_its_new_kernel_never_leave_the_device<B: Backend<Device: Counted>>() {
    let (device, backend) = open::<B>();
    let queue = device.create_queue().unwrap();
    let [image, ones, twos] = [(400, 1.0_f32), (15, 1.0), (15, 2.0)]
        .map(|(len, value)| device.upload(&vec![value; len]).unwrap());
    let mut blur =
        Filter::linear::<f32>([20, 20], &ones, [3, 5]).mode(Mode::Same).plan(&device).unwrap();
    let mut blurred = device.zeros::<f32>(400).unwrap();

    let before = host_counts(&backend);
    blur.on(&queue).execute(&image, &mut blurred).unwrap();
    blur.set_kernel_on(&queue, &twos).unwrap();
    blur.on(&queue).execute(&image, &mut blurred).unwrap();
    assert_eq!(host_counts(&backend), before);
    let blurred = blurred.to_vec().unwrap();
    assert_eq!([blurred[0], blurred[210]].map(f32::round), [12.0, 30.0]);
}

/// Its start is aligned for one element, and no more.
pub fn a_view_is_transformed_where_it_lies<B: Backend<Device: Counted>>() {
    let (device, _) = open::<B>();
    let plan = Descriptor::real_forward::<f32>([8]).plan(&device).unwrap();
    let samples = device.upload(&[[9.0_f32; 3].as_slice(), &[1.0; 8], &[9.0]].concat()).unwrap();
    let mut bins = device.upload(&[Complex::new(7.0_f32, 0.0); 7]).unwrap();
    plan.execute(&samples.view(3..11).unwrap(), &mut bins.view_mut(1..6).unwrap()).unwrap();
    let found = Vec::from_iter(bins.to_vec().unwrap().iter().map(|bin| bin.norm().round()));
    assert_eq!(found, [7.0, 8.0, 0.0, 0.0, 0.0, 0.0, 7.0]);
}
