//! A plan that has run once allocates nothing when it runs again.
#![cfg(feature = "cpu")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use anyfft::{Complex, Descriptor, Device};

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: the system allocator does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller keeps the same contract.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn only_the_first_call_allocates() {
    for lengths in [&[4099][..], &[1 << 19], &[30, 17, 40]] {
        let plan = Descriptor::real_inverse::<f64>(lengths).plan(&Device::cpu().unwrap()).unwrap();
        let (input, mut output) =
            (vec![Complex::<f64>::ONE; plan.input_len()], vec![0.0; plan.output_len()]);
        let allocates = [(); 3].map(|()| {
            let before = ALLOCATIONS.get();
            plan.execute(&input, &mut output).unwrap();
            ALLOCATIONS.get() > before
        });
        assert_eq!(allocates, [true, false, false], "{plan}");
    }
}

#[test]
#[cfg(feature = "ndarray")]
fn a_repeated_call_on_views_copies_nothing() {
    use anyfft::array::{dct, fft, hfft, shuffle};
    use ndarray::{Array2, s};

    let (base, row) = (Array2::<f32>::ones((24, 12)), Array2::ones((1, 12)));
    let (mut real, mut complex) = (Array2::zeros((12, 12)), Array2::zeros((12, 12)));
    for x in [base.slice(s![..;-2, ..]).reversed_axes(), row.broadcast((12, 12)).unwrap()] {
        let [_, allocations] = [(); 2].map(|()| {
            let before = ALLOCATIONS.get();
            fft(&x).axis(0).run_into(&mut complex).unwrap();
            hfft(&complex.t()).length(12).run_into(&mut real).unwrap();
            dct(&x, 3).norm(anyfft::Norm::Ortho).run_into(&mut real).unwrap();
            shuffle(&x, 0, 3).run_into(&mut real).unwrap();
            ALLOCATIONS.get() - before
        });
        assert_eq!(allocations, 0);
    }
}
