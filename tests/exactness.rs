//! Results that programs compare exactly, and that rounding has no reason to touch.
#![cfg(feature = "cpu")]

use anyfft::{Complex, Descriptor, Device, R2rKind};
use fft_cpu::{CpuDevice, Simd};

fn devices() -> impl Iterator<Item = Device> {
    let levels = Simd::ALL.iter().filter(|simd| simd.is_available());
    levels.map(|&simd| Device::from_backend(CpuDevice::new(simd).unwrap()).unwrap())
}

macro_rules! constants {
    ($name:ident, $float:ty) => {
        #[test]
        fn $name() {
            let lines = (1..=12).map(|bits| vec![1 << bits]);
            let shapes = Vec::from_iter(lines.chain([[8, 8], [32, 32], [4, 64]].map(Vec::from)));
            for device in devices() {
                for (shape, batch) in shapes.iter().flat_map(|shape| [(shape, 1), (shape, 19)]) {
                    let real = Descriptor::real_forward::<$float>(&shape[..])
                        .batch(batch)
                        .plan(&device)
                        .unwrap();
                    let flat = vec![0.1 as $float; real.input_len()];
                    let mut bins = vec![Complex::<$float>::ONE; real.output_len()];
                    real.execute(&flat, &mut bins).unwrap();
                    let nonzero = bins.iter().filter(|&&bin| bin != Complex::ZERO).count();
                    assert_eq!(nonzero, batch, "{}", real.explain());

                    let cosine = Descriptor::real_to_real::<$float>(
                        &shape[..],
                        vec![R2rKind::Dct2; shape.len()],
                    );
                    let cosine = cosine.batch(batch).plan(&device).unwrap();
                    let mut block = flat.clone();
                    cosine.execute(&flat, &mut block).unwrap();
                    let nonzero = block.iter().filter(|&&value| value != 0.0).count();
                    assert_eq!(nonzero, batch, "{}", cosine.explain());
                }
            }
        }
    };
}

constants!(a_constant_in_single_has_only_its_first_bin, f32);
constants!(a_constant_in_double_has_only_its_first_bin, f64);

#[test]
fn an_infinity_gives_no_imaginary_part_to_a_bin_that_is_real() {
    let infinity = f32::INFINITY;
    for device in devices() {
        let forward = |shape: &[usize], input: &[f32]| {
            let plan = Descriptor::real_forward::<f32>(shape).plan(&device).unwrap();
            let mut bins = vec![Complex::<f32>::ONE; plan.output_len()];
            plan.execute(input, &mut bins).unwrap();
            bins
        };
        assert_eq!(forward(&[1], &[infinity]), [Complex::new(infinity, 0.0)]);
        let bins = forward(&[2, 2], &[1.0, 2.0, -infinity, infinity]);
        assert_eq!(Vec::from_iter(bins.iter().map(|bin| bin.im)), [0.0; 4]);
        assert_eq!([bins[1].re, bins[3].re], [-infinity, infinity]);
    }
}

#[test]
fn a_transform_of_length_one_in_place_touches_nothing() {
    let descriptor = Descriptor::complex_forward::<f64>([1]).batch(1000).in_place();
    assert_eq!(
        descriptor.plan(&Device::cpu().unwrap()).unwrap().steps()[0].action(),
        "keep 1000 elements"
    );
}
