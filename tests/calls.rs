//! The typed API on the CPU: what it accepts, and how it refuses the rest.
#![cfg(feature = "cpu")]

use anyfft::{ArrayType, Complex, Descriptor, Device, Error, Norm, Plan, StepBuffer, f16};

type C32 = Complex<f32>;

fn plan(descriptor: Descriptor) -> Plan {
    descriptor.plan(&Device::cpu().unwrap()).unwrap()
}

fn other_cpu() -> Device {
    Device::from_backend(fft_cpu::CpuDevice::new(fft_cpu::Simd::Portable).unwrap()).unwrap()
}

#[track_caller]
fn assert_refused<T>(outcome: Result<T, Error>, expected: &str) {
    let Err(error @ Error::Invalid { .. }) = outcome else { panic!("not refused as invalid") };
    assert!(error.to_string().contains(expected), "{error}");
}

const RAMP: [f32; 4] = [0.0, 1.0, 2.0, 3.0];
const RAMP_SPECTRUM: [C32; 3] = [C32::new(6.0, 0.0), C32::new(-2.0, 2.0), C32::new(-2.0, 0.0)];

#[test]
fn every_kind_of_array_gives_the_same_answer() {
    let (device, plan) = (Device::cpu().unwrap(), plan(Descriptor::real_forward::<f32>([4])));
    let (mut array, mut vec, mut buffer) =
        ([C32::ZERO; 3], vec![C32::ZERO; 3], device.zeros::<C32>(3).unwrap());
    plan.execute(&device.upload(&RAMP).unwrap(), &mut array).unwrap();
    plan.execute(&Box::<[f32]>::from(RAMP), &mut vec[..]).unwrap();
    plan.execute_disposing(&mut RAMP.to_vec(), &mut buffer).unwrap();
    assert_eq!([&array[..], &vec, &buffer.to_vec().unwrap()], [RAMP_SPECTRUM; 3]);
}

#[test]
fn planar_data_is_a_pair_of_arrays() {
    let forward = Descriptor::real_forward::<f32>([4]).output_type(ArrayType::HermitianPlanar);
    let (mut re, mut im) = (vec![0.0_f32; 3], [0.0_f32; 3]);
    plan(forward.clone()).execute(&RAMP, &mut (&mut re, &mut im)).unwrap();
    assert_eq!((&re[..], im), (&[6.0, -2.0, -2.0][..], [0.0, 2.0, 0.0]));

    let mut shared = (RAMP, [9.0; 3]);
    plan(forward.in_place()).execute_in_place(&mut shared).unwrap();
    assert_eq!((&shared.0[..3], shared.1), (&re[..], im));
}

#[test]
fn an_in_place_real_transform_has_both_views() {
    let descriptor = Descriptor::real_forward::<f32>([4]).in_place().norm(Norm::Backward);
    let (forward, inverse) = (plan(descriptor.clone()), plan(descriptor.inverse()));
    assert_eq!([forward.input_len(), forward.output_len(), inverse.output_len()], [6, 3, 6]);

    let mut spectrum = RAMP_SPECTRUM;
    inverse.execute_in_place(&mut spectrum).unwrap();
    assert_eq!(anyfft::as_real(&spectrum)[..4], RAMP);

    let mut buffer = Device::cpu().unwrap().upload(anyfft::as_real(&spectrum)).unwrap();
    forward.execute_in_place(&mut buffer).unwrap();
    assert_eq!(buffer.cast::<C32>().to_vec().unwrap(), RAMP_SPECTRUM);
}

#[test]
fn a_copy_transposes_in_place() {
    let mut matrix = [1.0, 2.0, 3.0, 4.0, 5.0, 6.0].map(f16::from_f32);
    let transpose = Descriptor::copy::<f16>([2, 3]).output_strides([1, 2]).in_place();
    plan(transpose).execute_in_place(&mut matrix).unwrap();
    assert_eq!(matrix.map(f16::to_f32), [1.0, 4.0, 2.0, 5.0, 3.0, 6.0]);
}

#[test]
fn an_unscaled_copy_keeps_every_bit() {
    let signalling = [0x7f80_0001, 0x8000_0000].map(f32::from_bits);
    let mut reversed = [0.0_f32; 2];
    plan(Descriptor::copy::<f32>([2]).input_strides([-1]))
        .execute(&signalling, &mut reversed)
        .unwrap();
    assert_eq!(reversed.map(f32::to_bits), [0x8000_0000, 0x7f80_0001]);
}

#[cfg(target_pointer_width = "64")]
#[test]
fn a_batch_that_fills_the_address_space_can_be_planned() {
    let planar = Descriptor::complex_inverse::<f16>([15])
        .input_type(ArrayType::ComplexPlanar)
        .output_type(ArrayType::ComplexPlanar);
    let batch = isize::MAX as usize / 30;
    assert_eq!(plan(planar.batch(batch)).input_len(), 15 * batch);
}

#[test]
fn wrong_arguments_are_refused_and_nothing_is_written() {
    let plan = plan(Descriptor::real_forward::<f32>([4]));
    let mut output = [C32::ONE; 3];
    assert_refused(
        plan.execute(&[0.0_f64; 4], &mut output),
        "input `an array of f64`: the plan takes an array of f32",
    );
    assert_refused(plan.execute(&[C32::ZERO; 4], &mut output), "Complex<f32>");
    assert_refused(plan.execute(&(RAMP, RAMP), &mut output), "a pair");
    assert_refused(plan.execute(&RAMP, &mut [0.0_f32; 6]), "invalid output");
    assert_refused(
        plan.execute(&RAMP[..3], &mut output),
        "input length `3`: the layout needs at least 4",
    );
    assert_refused(plan.execute(&RAMP, &mut output[..2]), "output length `2`");
    assert_refused(plan.execute_in_place(&mut output), "call `execute`");
    assert_eq!(output, [C32::ONE; 3]);
}

#[test]
fn each_plane_and_each_view_must_be_long_enough() {
    let split = Descriptor::complex_forward::<f32>([4])
        .input_type(ArrayType::ComplexPlanar)
        .input_offsets([0, 1]);
    assert_refused(plan(split).execute(&(RAMP, RAMP), &mut [C32::ZERO; 4]), "at least 5");
    let padded = plan(Descriptor::real_forward::<f32>([4]).in_place());
    assert_refused(padded.execute_in_place(&mut { RAMP }), "at least 6");
    assert_refused(padded.execute(&RAMP, &mut [C32::ZERO; 3]), "call `execute_in_place`");
}

#[test]
fn a_disposable_input_must_be_handed_over_mutably() {
    let plan = plan(Descriptor::real_inverse::<f32>([4]).disposable_input().norm(Norm::Backward));
    let mut output = [0.0_f32; 4];
    assert_refused(plan.execute(&RAMP_SPECTRUM, &mut output), "call `execute_disposing`");
    plan.execute_disposing(&mut { RAMP_SPECTRUM }, &mut output).unwrap();
    assert_eq!(output, RAMP);
}

#[test]
fn another_devices_things_are_refused() {
    let (plan, other) = (plan(Descriptor::real_forward::<f32>([4])), other_cpu());
    let (queue, mut output) = (other.create_queue().unwrap(), [C32::ZERO; 3]);
    assert_refused(plan.execute(&other.upload(&RAMP).unwrap(), &mut output), "another device");
    assert_refused(plan.on(&queue).execute(&RAMP, &mut output), "invalid queue");
    assert_refused(
        plan.with_workspace(&mut other.zeros(64).unwrap()).execute(&RAMP, &mut output),
        "invalid workspace",
    );
    let ours = Device::cpu().unwrap().create_queue().unwrap();
    assert_refused(ours.wait_for(&queue.record().unwrap()), "invalid event");
}

#[test]
fn a_supplied_workspace_must_be_large_enough() {
    let plan = plan(Descriptor::complex_forward::<f32>([4099]).in_place());
    let mut workspace = Device::cpu().unwrap().zeros(plan.workspace_bytes() - 1).unwrap();
    let outcome = plan.with_workspace(&mut workspace).execute_in_place(&mut vec![C32::ZERO; 4099]);
    assert_refused(outcome, &format!("at least {} bytes", plan.workspace_bytes()));
}

#[test]
fn buffers_check_their_transfers() {
    let device = Device::cpu().unwrap();
    let mut buffer = device.zeros::<f32>(3).unwrap();
    assert_refused(buffer.write(&RAMP), "must equal the buffer's, 3");
    assert_refused(buffer.read(&mut [0.0; 2]), "slice length `2`");
    assert_eq!(buffer.to_vec().unwrap(), [0.0; 3]);
    assert_eq!(device.upload::<f32>(&[]).unwrap().to_vec().unwrap(), []);
    assert_refused(device.zeros::<()>(3), "element type");
    assert!(matches!(device.zeros::<f64>(usize::MAX), Err(Error::OutOfMemory { .. })));
}

#[cfg(target_pointer_width = "64")]
#[test]
fn a_plan_too_large_for_any_machine_is_out_of_memory() {
    for length in
        [1 << 57, 3_usize.pow(36), (1 << 57) + 1, 13_usize.pow(15), 131 << 44, (1 << 56) - 1]
    {
        for descriptor in [
            Descriptor::complex_forward::<f32>([length]),
            Descriptor::real_inverse::<f16>([length]),
        ] {
            let outcome = descriptor.plan(&other_cpu());
            assert!(matches!(outcome, Err(Error::OutOfMemory { .. })), "{outcome:?}");
        }
    }
}

#[test]
fn a_scale_comes_early_enough_to_keep_the_result_finite() {
    for lengths in [&[8][..], &[64], &[1000], &[1009], &[4099], &[1 << 18], &[100, 100]] {
        let forward = plan(Descriptor::complex_forward::<f32>(lengths).norm(Norm::Forward));
        let mut output = vec![C32::ZERO; forward.output_len()];
        forward.execute(&vec![C32::new(3e38, 0.0); output.len()], &mut output).unwrap();
        assert!(
            (output[0].re / 3e38 - 1.0).abs() < 1e-5 && output.iter().all(|bin| bin.is_finite()),
            "{forward}"
        );
    }
}

#[test]
fn a_scaled_real_inverse_reaches_the_top_of_the_range() {
    for length in [8, 45, 1000] {
        let inverse = plan(Descriptor::real_inverse::<f32>([length]).norm(Norm::Backward));
        let mut output = vec![0.0_f32; length];
        inverse.execute(&vec![C32::new(3e38, 0.0); inverse.input_len()], &mut output).unwrap();
        assert!(
            (output[0] / 3e38 - 1.0).abs() < 1e-5 && output.iter().all(|x| x.is_finite()),
            "{inverse}"
        );
    }
}

#[test]
fn threads_and_concurrent_calls_do_not_change_a_bit() {
    for lengths in [
        &[1 << 19][..],
        &[3 * 5 * 7 * 2401],
        &[9 << 15],
        &[300, 331],
        &[40, 50, 60],
        &[7, 650, 9],
        &[3, 200, 256],
    ] {
        let descriptor = Descriptor::complex_forward::<f32>(lengths);
        let (alone, shared) = (plan(descriptor.clone()), plan(descriptor.threads(0)));
        let input: Vec<_> =
            (0..alone.input_len()).map(|i| C32::cis((i * i % 1013) as f32)).collect();
        let run = |plan: &Plan| {
            let mut output = vec![C32::ZERO; input.len()];
            plan.execute(&input, &mut output).unwrap();
            output
        };
        let expected = run(&alone);
        std::thread::scope(|scope| {
            for plan in [&alone, &shared].repeat(3) {
                scope.spawn(|| assert!(run(plan) == expected, "{lengths:?}"));
            }
        });
    }
}

#[test]
fn threads_share_planar_lines_across_the_gaps_of_a_batch() {
    for length in [16, 64, 256, 1024] {
        // A gap after each run of lines keeps the batch's two axes apart.
        let (run, runs) = (40_000 / length + 1, 3);
        let distances = [((run + 1) * length) as isize, length as isize];
        let descriptor = Descriptor::complex_forward::<f32>([length]).batch_axes([runs, run]);
        let descriptor = descriptor.input_distances(distances).output_distances(distances);
        let interleaved = plan(descriptor.clone());
        let input = Vec::from_iter(
            (0..interleaved.input_len()).map(|i| C32::cis((i * 7919 % 1013) as f32)),
        );
        let mut expected = vec![C32::ZERO; input.len()];
        interleaved.execute(&input, &mut expected).unwrap();

        let planar =
            descriptor.input_type(ArrayType::ComplexPlanar).output_type(ArrayType::ComplexPlanar);
        let planes: (Vec<f32>, Vec<f32>) = input.iter().map(|it| (it.re, it.im)).unzip();
        let [alone, shared] = [1, 2].map(|threads| {
            let mut output = (vec![0.0_f32; input.len()], vec![0.0_f32; input.len()]);
            plan(planar.clone().threads(threads)).execute(&planes, &mut output).unwrap();
            output
        });
        assert!(alone == shared, "{length}");
        for ((&re, &im), expected) in alone.0.iter().zip(&alone.1).zip(expected) {
            assert!((C32::new(re, im) - expected).norm() < 1e-6 * length as f32, "{length}");
        }
    }
}

#[test]
fn a_short_line_is_rounded_alike_in_any_lane_of_any_vector() {
    for (length, batch) in
        [4, 5, 8, 12, 16].into_iter().flat_map(|it| (16..25).map(move |batch| (it, batch)))
    {
        let line = Vec::from_iter((0..length).map(|i| C32::cis((i * i) as f32)));
        let mut lines = line.repeat(batch);
        let descriptor = Descriptor::complex_forward::<f32>([length]).batch(batch);
        plan(descriptor.in_place()).execute_in_place(&mut lines).unwrap();
        assert!((lines[0] - line.iter().sum::<C32>()).norm() < 1e-5);
        assert!(lines.chunks(length).all(|it| *it == lines[..length]), "{batch} of {length}");
    }
}

#[test]
fn a_plan_prints_as_its_descriptor_and_explains_its_steps() {
    let descriptor = Descriptor::real_inverse::<f64>([12, 20]);
    let plan = plan(descriptor.clone());
    assert_eq!(plan.to_string().parse(), Ok(descriptor));
    let route: Vec<_> = plan.steps().iter().map(|step| (step.source(), step.target())).collect();
    let between = StepBuffer::TempComplexForReal;
    assert_eq!(route, [(StepBuffer::UserIn, between), (between, StepBuffer::UserOut)]);
    assert!(
        plan.explain().contains("the input must survive") && plan.explain().contains("C2R_PRE")
    );
}
