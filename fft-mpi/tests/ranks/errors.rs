//! A fault of one rank gives every rank the same error.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use anyfft::{Complex, Descriptor, Device, Norm, Result};
use fft_mpi::mpi::traits::CommunicatorCollectives;
use fft_mpi::{Block, Plan, Planner};

use crate::Ranks;

static LARGEST_ALLOCATION: AtomicUsize = AtomicUsize::new(usize::MAX);

struct Capped;

// SAFETY: the system allocator does the work, or it is refused.
unsafe impl GlobalAlloc for Capped {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if layout.size() > LARGEST_ALLOCATION.load(Relaxed) {
            return std::ptr::null_mut();
        }
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Capped = Capped;

fn transform(ranks: &Ranks) -> Descriptor {
    Descriptor::complex_forward::<f32>([2 * ranks.count, 8])
}

fn slab(ranks: &Ranks) -> Block {
    Block::new([2 * ranks.rank..2 * ranks.rank + 2, 0..8])
}

pub fn small_plan(ranks: &Ranks) -> Result<Plan> {
    Planner::new(&ranks.world, &ranks.device).plan(&transform(ranks), &slab(ranks), &slab(ranks))
}

fn expect<T>(ranks: &mut Ranks, result: Result<T>, cause: &str) {
    let message = result.map_or_else(|error| error.to_string(), |_| "it was not refused".into());
    let (mut hasher, mut all) = (DefaultHasher::new(), vec![0_u64; ranks.count]);
    message.hash(&mut hasher);
    ranks.world.all_gather_into(&hasher.finish(), &mut all[..]);
    let is_right = message.contains(cause) && all.iter().all(|&hash| hash == all[0]);
    ranks.record(cause, if is_right { Ok(()) } else { Err(message) });
}

pub fn check(ranks: &mut Ranks) {
    let (good, block, is_faulty) = (transform(ranks), slab(ranks), ranks.rank == ranks.count - 1);
    let end = 2 * ranks.count;
    let mut faults = vec![
        (good.clone(), Block::new([end - 2..end, 0..7]), "leave a hole"),
        (good.clone(), Block::new([end - 2..end + 1, 0..8]), "must lie within"),
        (good.clone(), Block::new([0..1, 0..1, 0..1]), "a range for each"),
        (good.clone(), block.clone().with_members(0..2), "within the batch"),
        (good.clone(), block.clone().with_padding(0, 3), "more padding"),
        (Descriptor::complex_forward::<f32>([0, 8]), block.clone(), "at least 1"),
    ];
    if ranks.count > 1 {
        faults.push((good.clone(), Block::new([end - 3..end, 0..8]), "overlaps"));
        faults.push((good.clone().norm(Norm::Ortho), block.clone(), "rank 0 has"));
        faults.push((Descriptor::complex_forward::<f64>([end, 8, 2]), block.clone(), "rank 0 has"));
        let planner = Planner::new(&ranks.world, &ranks.device);
        let mixed =
            if is_faulty { planner.plan_transposed(&good, &block) } else { small_plan(ranks) };
        expect(ranks, mixed, "rank 0 has");
    }
    for (bad, bad_block, cause) in &faults {
        let (descriptor, own) = if is_faulty { (bad, bad_block) } else { (&good, &block) };
        for [input, output] in [[own, &block], [&block, own]] {
            let result = Planner::new(&ranks.world, &ranks.device).plan(descriptor, input, output);
            expect(ranks, result, cause);
        }
    }

    let mut plan = small_plan(ranks).expect("it is valid");
    let (input, mut output) = ([Complex::<f32>::ONE; 16], [Complex::<f32>::ZERO; 16]);
    expect(ranks, plan.execute(&input[usize::from(is_faulty)..], &mut output), "needs 16 elements");
    let mistyped = if is_faulty {
        plan.execute(&[0.0_f32; 32], &mut output)
    } else {
        plan.execute(&input, &mut output)
    };
    expect(ranks, mistyped, "takes complex numbers");
    let misplaced = if is_faulty {
        plan.execute_in_place(&mut output)
    } else {
        plan.execute(&input, &mut output)
    };
    expect(ranks, misplaced, "the plan is out of place");
    let mean = if ranks.rank == 0 { 8.0 * end as f32 } else { 0.0 };
    let still_works =
        plan.execute(&input, &mut output).is_ok() && (output[0].re - mean).abs() < 1e-4;
    ranks.record(
        "a call after errors",
        if still_works { Ok(()) } else { Err(format!("{output:?}")) },
    );

    let shape = [2 * ranks.count, (1 << 18) + 3];
    let block = Block::of_grid(shape, [ranks.count, 1], ranks.rank).expect("it is valid");
    let cpu = Device::cpu().expect("it is compiled in");
    LARGEST_ALLOCATION.store(if is_faulty { 1 << 20 } else { usize::MAX }, Relaxed);
    let huge = Planner::new(&ranks.world, &cpu).plan(
        &Descriptor::complex_forward::<f32>(shape),
        &block,
        &block,
    );
    LARGEST_ALLOCATION.store(usize::MAX, Relaxed);
    expect(ranks, huge, &format!("out of memory: a distributed plan: on rank {}", ranks.count - 1));

    // A lone rank needs no array of its own.
    if ranks.count > 1 {
        let shape = [1 << 28; 2];
        let block = Block::of_grid(shape, [ranks.count, 1], ranks.rank).expect("it is valid");
        let vast = Descriptor::complex_forward::<f32>(shape);
        expect(
            ranks,
            Planner::new(&ranks.world, &cpu).plan(&vast, &block, &block),
            "out of memory",
        );
    }
}
