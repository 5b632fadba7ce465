//! Memory stays bounded, and running out of it is an error.

use std::sync::Mutex;

use anyfft::{Descriptor, Device, Error, R2rKind};
use stress::heap;

#[global_allocator]
static ALLOCATOR: heap::Metered = heap::Metered;

/// The allocator belongs to the whole process.
static ALONE: Mutex<()> = Mutex::new(());

#[test]
fn a_hundred_thousand_plans_leave_memory_bounded() {
    let (_alone, device, start) = (ALONE.lock(), Device::cpu().unwrap(), heap::held());
    let held_after = |batches: std::ops::Range<usize>| {
        for (batch, length) in batches.flat_map(|batch| (1..=500).map(move |it| (batch, it))) {
            let plan = Descriptor::complex_forward::<f32>([length]).batch(batch).plan(&device);
            plan.unwrap().reserve_workspace().unwrap();
        }
        heap::held().saturating_sub(start)
    };
    let (half_way, in_the_end) = (held_after(1..101), held_after(101..201));
    assert!(in_the_end < half_way + (1 << 20) && in_the_end < 64 << 20, "{half_way}, {in_the_end}");
    device.clear_plan_cache();
    assert!(heap::held() < start + (1 << 20), "{} bytes stay", heap::held() - start);
}

/// One for each algorithm, with lengths in units of `scale`.
fn transforms(scale: u32) -> Vec<Descriptor> {
    let is_prime = |n: &usize| (2..=n.isqrt()).all(|factor| !n.is_multiple_of(factor));
    let rader = (1..).map(|k| (k << (scale - 4)) + 1).find(is_prime).unwrap();
    let lengths = [1 << scale, 15015 << (scale - 14), 127 << (scale - 7), rader, (1 << scale) + 3];
    let of_length = |length: usize| {
        let plain = [
            Descriptor::complex_forward::<f32>([length]),
            Descriptor::complex_forward::<f64>([length, 3]),
            Descriptor::real_forward::<anyfft::f16>([length]),
            Descriptor::real_inverse::<f64>([2, length]),
            Descriptor::real_to_real::<f32>([length], [R2rKind::Dct4]),
            Descriptor::real_to_real::<f32>([length], [R2rKind::Dst1]),
        ];
        plain.into_iter().flat_map(|it| [it.clone(), it.in_place().threads(2)])
    };
    lengths.into_iter().flat_map(of_length).collect()
}

fn prepare(descriptor: &Descriptor, device: &Device) -> anyfft::Result<()> {
    descriptor.plan(device)?.reserve_workspace()
}

#[test]
fn a_plan_that_is_too_large_is_an_error() {
    let (_alone, device) = (ALONE.lock(), stress::levels().remove(0));
    for descriptor in [28, 33, 45].into_iter().flat_map(transforms) {
        let measured = descriptor.clone().expected_calls(1 << 20);
        for descriptor in [descriptor, measured] {
            let outcome = heap::capped(1 << 18, || prepare(&descriptor, &device));
            assert!(matches!(outcome, Err(Error::OutOfMemory { .. })), "{descriptor}: {outcome:?}");
        }
    }
}

/// An allocation that cannot fail would abort the process at one of the caps.
#[test]
fn any_of_a_plans_allocations_may_be_the_one_that_fails() {
    let (_alone, device) = (ALONE.lock(), stress::levels().remove(0));
    for descriptor in transforms(17) {
        let caps = std::iter::successors(Some(1_usize << 16), |cap| Some(cap + cap / 4));
        let outcomes = caps.take(40).map(|cap| heap::capped(cap, || prepare(&descriptor, &device)));
        let mut outcomes = outcomes.skip_while(|it| matches!(it, Err(Error::OutOfMemory { .. })));
        assert_eq!(outcomes.next(), Some(Ok(())), "{descriptor}");
    }
}
