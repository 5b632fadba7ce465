//! Ordering, staging, lifetimes and caching, on a device that runs as late as it may.
#![cfg(feature = "cpu")]

#[cfg(feature = "ndarray")]
mod arrays;
mod cache;
#[cfg(unix)]
mod fork;
mod jobs;
mod lazy_device;
mod owners;

use std::sync::Arc;
use std::sync::atomic::Ordering::SeqCst;

use anyfft::{ArrayType, Buffer, Complex, Descriptor, Device, Error, Plan, Queue};
use lazy_device::{LazyDevice, Ledger};

fn lazy_device() -> (Device, Arc<Ledger>) {
    let ledger = Arc::new(Ledger::default());
    (Device::from_backend(LazyDevice(ledger.clone())).unwrap(), ledger)
}

/// A plan that doubles three numbers, three buffers that hold 1, 0 and 0, and two queues.
fn doubling(device: &Device) -> (Plan, [Buffer<f32>; 3], [Queue; 2]) {
    let plan = Descriptor::copy::<f32>([3]).scale(2.0).plan(device).unwrap();
    let buffers = [1.0, 0.0, 0.0].map(|value| device.upload(&[value; 3]).unwrap());
    (plan, buffers, [(); 2].map(|()| device.create_queue().unwrap()))
}

#[test]
fn a_call_on_a_queue_returns_before_its_work() {
    let (device, ledger) = lazy_device();
    let (plan, [a, mut b, mut c], [queue, _]) = doubling(&device);
    plan.on(&queue).execute(&a, &mut b).unwrap();
    plan.on(&queue).execute(&b, &mut c).unwrap();
    let event = queue.record().unwrap();
    assert_eq!((ledger.transforms_run.load(SeqCst), event.has_passed()), (0, Ok(false)));
    assert_eq!(c.to_vec().unwrap(), [4.0; 3]);
    assert_eq!(event.has_passed(), Ok(true));
}

#[test]
fn a_call_without_a_queue_or_with_a_host_array_waits() {
    let (device, ledger) = lazy_device();
    let (plan, [a, mut b, _], [queue, _]) = doubling(&device);
    plan.execute(&a, &mut b).unwrap();
    assert_eq!(ledger.transforms_run.load(SeqCst), 1);
    plan.on(&queue).execute(&[5.0_f32; 3], &mut b).unwrap();
    assert_eq!(ledger.transforms_run.load(SeqCst), 2);
    assert_eq!(b.to_vec().unwrap(), [10.0; 3]);
}

#[test]
fn a_read_on_another_queue_follows_the_write() {
    let (plan, [a, mut b, mut c], [first, second]) = doubling(&lazy_device().0);
    plan.on(&first).execute(&a, &mut b).unwrap();
    plan.on(&second).execute(&b, &mut c).unwrap();
    assert_eq!(c.to_vec().unwrap(), [4.0; 3]);
}

#[test]
fn a_write_follows_the_reads_of_every_queue() {
    let (plan, [mut a, mut b, mut c], [first, second]) = doubling(&lazy_device().0);
    plan.on(&first).execute(&a, &mut b).unwrap();
    plan.on(&second).execute(&a, &mut c).unwrap();
    a.write(&[9.0; 3]).unwrap();
    assert_eq!([b.to_vec().unwrap(), c.to_vec().unwrap()], [[2.0; 3]; 2]);
}

#[test]
fn two_readers_do_not_wait_for_each_other() {
    let (device, ledger) = lazy_device();
    let (plan, [a, mut b, mut c], [first, second]) = doubling(&device);
    plan.on(&first).execute(&a, &mut b).unwrap();
    plan.on(&second).execute(&a, &mut c).unwrap();
    second.synchronize().unwrap();
    assert_eq!(ledger.transforms_run.load(SeqCst), 1);
}

#[test]
fn pinned_transfers_are_ordered_across_queues() {
    for device in [lazy_device().0, Device::cpu().unwrap()] {
        let (plan, [mut a, mut b, _], [first, second]) = doubling(&device);
        let mut host = device.pinned_zeros::<f32>(3).unwrap();
        host.as_mut_slice().unwrap().fill(5.0);
        first.start_upload(&host, &mut a).unwrap();
        plan.on(&second).execute(&a, &mut b).unwrap();
        first.start_download(&b, &mut host).unwrap();
        assert_eq!(host.as_slice().unwrap(), [10.0; 3]);

        let outcome = first.start_upload(&device.pinned_zeros(2).unwrap(), &mut a);
        assert!(matches!(outcome, Err(Error::Invalid { field: "pinned buffer length", .. })));
    }
}

#[test]
fn a_workspace_is_reused_across_queues_in_order() {
    let (device, ledger) = lazy_device();
    let plan = Descriptor::complex_forward::<f32>([4099]).in_place().plan(&device).unwrap();
    let mut buffers = [(); 2].map(|()| device.zeros::<Complex<f32>>(4099).unwrap());
    let queues = [(); 2].map(|()| device.create_queue().unwrap());
    for (queue, buffer) in queues.iter().zip(&mut buffers) {
        plan.on(queue).execute_in_place(buffer).unwrap();
    }
    queues[1].synchronize().unwrap();
    assert_eq!((ledger.transforms_run.load(SeqCst), ledger.live_allocations()), (2, 3));
}

#[test]
fn anything_may_be_dropped_in_flight_and_nothing_leaks() {
    for first_to_go in 0..5 {
        let (device, ledger) = lazy_device();
        device.limit_plan_cache(0, 0);
        let (plan, [a, mut b, _], [queue, _]) = doubling(&device);
        plan.on(&queue).execute(&a, &mut b).unwrap();
        let mut owners: Vec<Box<dyn Send>> =
            vec![Box::new(device), Box::new(queue), Box::new(plan), Box::new(a), Box::new(b)];
        owners.rotate_left(first_to_go);
        drop(owners);
        let counts = (
            ledger.transforms_run.load(SeqCst),
            ledger.live_plans.load(SeqCst),
            ledger.live_allocations(),
        );
        assert_eq!(counts, (1, 0, 0));
    }
}

#[test]
fn a_failed_call_leaves_no_work_behind() {
    let (device, ledger) = lazy_device();
    let (plan, [a, mut b, _], [queue, _]) = doubling(&device);
    ledger.fails.store(true, SeqCst);
    let error = plan.on(&queue).execute(&a, &mut b).unwrap_err();
    assert_eq!(error.to_string(), "lazyExecute failed with status 7: as planned");
    assert_eq!(queue.record().unwrap().has_passed(), Ok(true));
}

#[test]
fn host_arrays_are_staged_once_and_keep_their_gaps() {
    let (device, ledger) = lazy_device();
    let spread = Descriptor::complex_forward::<f32>([2])
        .output_type(ArrayType::ComplexPlanar)
        .output_strides([2]);
    let plan = spread.plan(&device).unwrap();
    for gap in [7.0, 8.0] {
        let mut planes = ([gap; 4], [-gap; 4]);
        plan.execute(&[Complex::new(1.0_f32, 2.0), Complex::new(3.0, 5.0)], &mut planes).unwrap();
        assert_eq!(planes, ([4.0_f32, gap, -2.0, gap], [7.0, -gap, -3.0, -gap]));
        assert_eq!(ledger.live_allocations(), 3);
    }
    let mut data = [1.0_f32, 2.0, 0.0, 0.0];
    Descriptor::real_forward::<f32>([2])
        .in_place()
        .plan(&device)
        .unwrap()
        .execute_in_place(&mut data)
        .unwrap();
    assert_eq!(data, [3.0, 0.0, -1.0, 0.0]);
}

#[test]
fn the_backend_never_sees_an_empty_batch_or_a_precision_that_it_lacks() {
    let (device, ledger) = lazy_device();
    let outcome = Descriptor::complex_forward::<f64>([8]).plan(&device);
    assert!(matches!(outcome, Err(Error::Unsupported { .. })), "{outcome:?}");
    let empty = Descriptor::real_forward::<f32>([8]).batch(0).plan(&device).unwrap();
    empty.execute(&[0.0_f32; 0], &mut [Complex::<f32>::ZERO; 0]).unwrap();
    assert_eq!(ledger.built.load(SeqCst), 0);
}
