//! Whole jobs, beside each peer's forward transform, a vectorised product and its inverse.
//!
//! Where our data is padded or cropped, the peers are given the whole arrays for nothing: only we pay for the copies.

use std::cell::RefCell;
use std::rc::Rc;

use anyfft::backend::{Arithmetic, Device as _, Formula, HostQueue, Number, Walk};
use anyfft::{Complex, Descriptor, Device, Extent, Filter, PlanKind, Precision, Real, Response};
use anyhow::{Result, ensure};
use fft_cpu::{CpuDevice, Simd};

use super::{Field, Rival, geometric_mean, time};
use crate::abi::{MEASURE, Request};
use crate::arrays::{Arrays, noise};
use crate::cases::Case;
use crate::rust_peers;

const PEERS: [&str; 4] = ["FFTW", "oneMKL", "rustfft", "zaft"];

fn cases() -> Vec<Case> {
    use {PlanKind::*, Precision::*};
    let lines =
        [1 << 10, 1 << 12, 1 << 14, 48_000, 1 << 16, 1 << 18, 1 << 20].map(|length| vec![length]);
    let grids = [vec![256; 2], vec![1024; 2], vec![64; 3], vec![128; 3]];
    let filters = |lengths: Vec<usize>| {
        [
            (ComplexFilter, Single),
            (ComplexFilter, Double),
            (RealFilter, Single),
            (RealFilter, Double),
        ]
        .map(|(kind, precision)| Descriptor::new(kind, precision, &lengths))
    };
    let circular =
        lines.into_iter().chain(grids).flat_map(filters).map(|it| Case::new("circular", it));
    let corner = || [0..64, 0..64, 0..64];
    let padded = filters(vec![128; 3])
        .map(|it| Case::new("padded", it.input_extents(corner()).output_extents(corner())));
    let dealiased = [64, 128].into_iter().flat_map(|modes| {
        let inverse = move |precision| {
            Descriptor::new(RealInverse, precision, [3 * modes / 2; 3])
                .input_frequencies([modes; 3])
        };
        [Single, Double].map(|precision| Case::new("3/2-rule", inverse(precision)))
    });
    circular.chain(padded).chain(dealiased).collect()
}

pub fn race(field: &Field) -> Result<()> {
    let titles: String =
        ["anyfft"].iter().chain(&PEERS).map(|name| format!("{name:>13}")).collect();
    println!("{:<40}{titles}", "ns for one job");
    let mut rows = Vec::new();
    for case in field.select(cases())? {
        let seconds = match case.descriptor.precision() {
            Precision::Double => race_one::<f64>(field, &case.descriptor),
            _ => race_one::<f32>(field, &case.descriptor),
        }?;
        let speed = seconds[1..].iter().copied().fold(f64::NAN, f64::min) / seconds[0];
        let cell = |seconds: f64| {
            if seconds.is_nan() {
                format!("{:>13}", "-")
            } else {
                format!("{:>13.0}", seconds * 1e9)
            }
        };
        println!("{case:<40}{}{speed:>8.2}x", seconds.map(cell).concat());
        rows.push((case.group, speed));
    }
    for rows in rows.chunk_by(|a, b| a.0 == b.0) {
        let speeds = || rows.iter().map(|row| row.1);
        let (mean, least) = (geometric_mean(speeds()), speeds().fold(f64::INFINITY, f64::min));
        println!(
            "{}: {mean:.2}x in the mean of {}, and at least {least:.2}x",
            rows[0].0,
            rows.len()
        );
    }
    Ok(())
}

/// Our seconds, and then each peer's.
fn race_one<T: Real + Into<f64>>(
    field: &Field,
    job: &Descriptor,
) -> Result<[f64; 1 + PEERS.len()]> {
    let is_complex = matches!(job.kind(), PlanKind::ComplexFilter | PlanKind::ComplexInverse);
    ensure!(
        job.kind().is_filter() && *job.response() == Response::Spectrum || job.kind().is_inverse(),
        "{job} is no job for this race"
    );
    let forward = Descriptor::new(
        if is_complex { PlanKind::ComplexForward } else { PlanKind::RealForward },
        T::PRECISION,
        job.lengths(),
    );
    let inverse = forward.inverse().disposable_input();
    let (own, there) = (&Arrays::new(job, 0)?, &Arrays::new(&forward, 0)?);
    let back = &there.followed_by(&inverse)?;
    // In place, the peers' inverse keeps one array fewer in the cache.
    let in_place = forward.inverse().in_place();
    let back_in_place = &is_complex.then(|| there.followed_by(&in_place)).transpose()?;

    // A real kernel's spectrum, and one of unit size, on which every library must agree.
    let (device, spectrum) = (Device::cpu()?, &Arrays::new(&forward, 0)?);
    let points = job.lengths().iter().product::<usize>() as f64;
    spectrum.fill(noise);
    run(forward.clone().scale(points.sqrt().recip()).plan(&device)?.call(), spectrum);
    let bins = spectrum.bytes[1] / size_of::<Complex<T>>();
    // SAFETY: the output is that many bins, and nothing writes it from here on.
    let response =
        unsafe { std::slice::from_raw_parts(spectrum.pointers()[1][0].cast::<Complex<T>>(), bins) };
    let mut rivals = vec![match job.kind().is_filter() {
        // The peers do not divide by the points, so nor do we.
        true => {
            let filter = Filter::new(&device, &job.clone().scale(points), response)?;
            filter.reserve_workspace()?;
            Rival::new("anyfft", move |calls| (0..calls).for_each(|_| run(filter.call(), own)))
        }
        false => {
            let plan = job.plan(&device)?;
            plan.reserve_workspace()?;
            Rival::new("anyfft", move |calls| (0..calls).for_each(|_| run(plan.call(), own)))
        }
    }];

    field.share_fftw_wisdom()?;
    let mut results = vec![own];
    let forwards =
        if job.kind().is_filter() { transforms(field, &forward, there)? } else { Vec::new() };
    let forwards = Vec::from_iter(forwards.into_iter().map(|rival| Rc::new(RefCell::new(rival))));
    for (inverse, arrays) in [(&inverse, Some(back)), (&in_place, back_in_place.as_ref())] {
        let Some(arrays) = arrays else { continue };
        for inverse in transforms(field, inverse, arrays)? {
            let name = inverse.name;
            let inverse = Rc::new(RefCell::new(inverse));
            for forward in forwards
                .iter()
                .filter(|it| it.borrow().name == name)
                .map(Some)
                .chain(forwards.is_empty().then_some(None))
            {
                let (forward, inverse, multiply) =
                    (forward.cloned(), inverse.clone(), product(there, response)?);
                results.push(arrays);
                rivals.push(Rival::new(name, move |calls| {
                    let (mut forward, mut inverse) =
                        (forward.as_ref().map(|it| it.borrow_mut()), inverse.borrow_mut());
                    for _ in 0..calls {
                        if let Some(forward) = &mut forward {
                            (forward.run)(1);
                            multiply();
                        }
                        (inverse.run)(1);
                    }
                }));
            }
        }
    }
    field.share_fftw_wisdom()?;

    let whole = if job.kind().is_filter() { (there, &forward) } else { (back, &inverse) };
    compare(job, whole, &mut rivals, &results)?;
    if !job.kind().is_filter() {
        // A peer overwrites this input, which would otherwise grow without bound.
        back.fill(|_| 0.0);
    }
    let times = time(&mut rivals);
    let best = |name| {
        rivals
            .iter()
            .zip(&times)
            .filter(|(it, _)| it.name == name)
            .fold(f64::NAN, |best, (_, &it)| best.min(it))
    };
    Ok(std::array::from_fn(|column| if column == 0 { times[0] } else { best(PEERS[column - 1]) }))
}

fn run(call: anyfft::Call<'_>, arrays: &Arrays) {
    let [input, output] = arrays.pointers();
    // SAFETY: the arrays were made for this call's descriptor, and rivals run one at a time.
    unsafe { call.execute_raw(input, output) }.expect("the CPU does not fail");
}

fn transforms<'a>(
    field: &'a Field,
    descriptor: &'a Descriptor,
    arrays: &'a Arrays,
) -> Result<Vec<Rival<'a>>> {
    let request = &Request::new(descriptor, arrays);
    let mut rivals = vec![Rival::planned("FFTW", &field.fftw, request, MEASURE)?];
    rivals.extend(field.mkl.iter().flat_map(|mkl| Rival::planned("oneMKL", mkl, request, MEASURE)));
    rivals.extend(rust_peers::rivals(descriptor, arrays));
    Ok(rivals)
}

/// Multiplies the output of `arrays` by `response`, with our own vector kernel and none of a queue's checks.
fn product<'a, T: Real>(
    arrays: &Arrays,
    response: &'a [Complex<T>],
) -> Result<impl Fn() + use<'a, T>> {
    let (device, bins, number) =
        (CpuDevice::new(Simd::select()?)?, arrays.pointers()[1][0], Number::of::<Complex<T>>());
    let formula = Formula {
        factor: Complex::ONE,
        operands: [Some(number), Some(number), None],
        conjugates: false,
        target: number,
    };
    let arithmetic =
        Arithmetic::new(formula, [Walk { length: response.len(), strides: [1, 1, 0, 1] }])?;
    Ok(move || {
        let operands = [bins, response.as_ptr().cast_mut().cast(), std::ptr::null_mut(), bins];
        // SAFETY: both have these bins, and rivals run one at a time.
        unsafe { device.compute(&HostQueue, &arithmetic, operands) }
            .expect("the CPU does not fail");
    })
}

/// Refuses a peer whose result, from our input padded and then cropped like ours, is not ours. The first rival is ours.
fn compare(
    job: &Descriptor,
    (whole, first): (&Arrays, &Descriptor),
    rivals: &mut [Rival<'_>],
    results: &[&Arrays],
) -> Result<()> {
    let (device, own) = (Device::cpu()?, results[0]);
    let copy = |layout: anyfft::Layout| {
        let is_real = layout.array_type() == anyfft::ArrayType::Real;
        let array_type =
            if is_real { layout.array_type() } else { anyfft::ArrayType::ComplexInterleaved };
        Descriptor::new(PlanKind::Copy, job.precision(), layout.lengths())
            .input_type(array_type)
            .output_type(array_type)
    };
    let mut extents = job.input_layout().extents().to_vec();
    if let (PlanKind::RealInverse, Some(last @ &mut Extent::Frequencies(_))) =
        (job.kind(), extents.last_mut())
    {
        // To a copy, the bins of a halved axis are a range. The last of them is a Nyquist bin, so it must be zero.
        *last = Extent::Range(0..job.input_layout().lengths()[job.lengths().len() - 1]);
    }
    let pad = copy(first.input_layout()).input_extents(extents).plan(&device)?;
    let crop = copy(results[1].descriptor().output_layout())
        .output_extents(job.output_layout().extents().to_vec())
        .plan(&device)?;

    own.fill_with_valid_noise();
    (rivals[0].run)(1);
    let expected = own.result();
    for (rival, result) in rivals.iter_mut().zip(results).skip(1) {
        // SAFETY: each copy was planned for the layouts of its two arrays.
        unsafe {
            pad.call().execute_raw(own.pointers()[0], whole.pointers()[0])?;
            (rival.run)(1);
            crop.call().execute_raw(result.pointers()[1], own.pointers()[1])?;
        }
        let distance = bench::relative_error(&own.result(), &expected) / job.precision().epsilon();
        ensure!(distance < 100.0, "`{}` is {distance:.0} ε from our result for {job}", rival.name);
    }
    Ok(())
}
