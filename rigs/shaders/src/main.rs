//! `shaders [EVERY]` takes every so-manyth case of the standard suite through a wgpu device that validates all that it
//! is given at WebGPU's default limits, and runs nothing. It translates each shader to Metal and HLSL too.

use std::collections::HashSet;

use anyfft::backend::{Device as _, Formula, Number};
use anyfft::{Complex, Device, Precision};
use anyfft_conformance::{Suite, Violation, check};
use anyhow::{Context, Result, bail, ensure};
use fft_wgpu::WgpuDevice;
use naga::back::{hlsl, msl};
use naga::valid::{Capabilities, ValidationFlags, Validator};

fn main() -> Result<()> {
    let every = std::env::args().nth(1).map_or(Ok(1), |every| every.parse())?;
    let request = wgpu::DeviceDescriptor {
        required_features: wgpu::Features::SHADER_F64,
        ..Default::default()
    };
    let (device, queue) = wgpu::Device::noop(&request);
    let backend = WgpuDevice::with_gpu_kernels(device, queue)?;
    let device = Device::from_backend(backend.clone())?;

    let (mut seen, mut doubles) = (HashSet::new(), 0);
    let mut translate_new = |origin: &dyn ToString| {
        for source in backend.take_shaders().into_iter().filter(|it| seen.insert(it.clone())) {
            let is_double = source.contains("f64");
            doubles += usize::from(is_double);
            translate(&source, is_double)
                .with_context(|| format!("{}\n{source}", origin.to_string()))?;
        }
        anyhow::Ok(())
    };
    for case in Suite::Standard.cases(0).iter().step_by(every) {
        // Nothing runs, so no result is right. But every call must be accepted.
        if let Some(failure) = check(&device, case).failure()
            && matches!(failure.violation(), Violation::Refused | Violation::Panicked)
        {
            bail!("{case}: {}", failure.detail());
        }
        translate_new(case)?;
    }
    // A case only gets as far as its arithmetic if its results are right.
    for formula in formulas() {
        backend.prepare(&formula)?;
        translate_new(&format!("{formula:?}"))?;
    }
    ensure!(doubles > 0 && doubles < seen.len(), "some precision had no shader");
    println!(
        "{} shaders are valid and translate to HLSL. All but the {doubles} in double, which Metal lacks, translate to that too.",
        seen.len()
    );
    Ok(())
}

/// Each precision, with each operand real or complex, or absent.
fn formulas() -> impl Iterator<Item = Formula> {
    Precision::ALL.iter().flat_map(|&precision| {
        let [real, complex] = [false, true].map(|is_complex| Number { precision, is_complex });
        let choices = [None, Some(real), Some(complex)];
        let operands =
            (0..27).map(move |set| [set % 3, set / 3 % 3, set / 9].map(|it| choices[it]));
        operands.filter(|[x, y, _]| x.is_some() || y.is_none()).map(move |operands| {
            let is_complex = operands.contains(&Some(complex));
            let factor = if is_complex { Complex::I } else { Complex::from(2.0) };
            Formula { factor, operands, conjugates: true, target: Number { precision, is_complex } }
        })
    })
}

fn translate(source: &str, is_double: bool) -> Result<()> {
    let module = naga::front::wgsl::parse_str(source)?;
    let capabilities = if is_double { Capabilities::FLOAT64 } else { Capabilities::empty() };
    let info = Validator::new(ValidationFlags::all(), capabilities).validate(&module)?;

    let (mut text, options, stage) =
        (String::new(), hlsl::Options::default(), hlsl::PipelineOptions::default());
    for entry in hlsl::Writer::new(&mut text, &options, &stage)
        .write(&module, &info, None)?
        .entry_point_names
    {
        entry?;
    }
    if !is_double {
        let options = msl::Options { lang_version: (2, 0), ..Default::default() };
        for entry in
            msl::write_string(&module, &info, &options, &Default::default())?.1.entry_point_names
        {
            entry?;
        }
    }
    Ok(())
}
