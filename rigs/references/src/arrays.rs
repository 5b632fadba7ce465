//! A case as a call of `anyfft::array`.

use anyfft::Complex;
use anyfft::array::*;
use anyhow::{Result, bail, ensure};
use ndarray::{ArrayD, ArrayRef, ArrayViewMutD, IxDyn};

use crate::case::{Case, Found};

/// Gives a short-time transform, in either direction, the options that both have.
macro_rules! framed {
    ($call:expr, $case:expr) => {{
        let framing = &$case.framing;
        let call = framing
            .window
            .as_deref()
            .map(str::parse::<Window>)
            .transpose()?
            .into_iter()
            .fold($call, |call, it| call.window(it));
        let call = framing.frame_length.into_iter().fold(call, |call, it| call.frame_length(it));
        let call = framing.overlap.into_iter().fold(call, |call, it| call.overlap(it));
        let call = framing.fft_length.into_iter().fold(call, |call, it| call.fft_length(it));
        framing.rate.into_iter().fold(call, |call, it| call.scaling(Scaling::Psd(it)))
    }};
}

pub fn call<T: Float>(case: &Case) -> Result<Found> {
    let length = || case.lengths.as_ref().map_or(0, |lengths| lengths[0]);
    let number = |value: usize| Found { shape: Vec::new(), reals: vec![value as f64] };
    Ok(match (case.function.as_str(), case.inputs.first()) {
        ("fftfreq", _) => Found::from(&*fftfreq(length(), case.spacing)?),
        ("rfftfreq", _) => Found::from(&*rfftfreq(length(), case.spacing)?),
        ("next_fast_len", _) => number(next_fast_len(length())?),
        ("next_fast_real_len", _) => number(next_fast_real_len(length())?),
        (_, Some(input)) if input.is_complex => {
            of_complex(case, &input.of(&input.values::<Complex<T>>()))?
        }
        (_, Some(input)) => of_real(case, &input.of(&input.values::<T>()))?,
        (other, None) => bail!("{other} has no input"),
    })
}

fn of_real<T: Float>(case: &Case, x: &ArrayRef<T, IxDyn>) -> Result<Found> {
    match case.function.as_str() {
        "rfft" => transform(case, rfft(x)),
        "rfft2" => transform(case, rfft2(x)),
        "rfftn" => transform(case, rfftn(x)),
        "ihfft" => transform(case, ihfft(x)),
        "ihfft2" => transform(case, ihfft2(x)),
        "ihfftn" => transform(case, ihfftn(x)),
        "dct" => transform(case, dct(x, case.kind)),
        "dctn" => transform(case, dctn(x, case.kind)),
        "idct" => transform(case, idct(x, case.kind)),
        "idctn" => transform(case, idctn(x, case.kind)),
        "dst" => transform(case, dst(x, case.kind)),
        "dstn" => transform(case, dstn(x, case.kind)),
        "idst" => transform(case, idst(x, case.kind)),
        "idstn" => transform(case, idstn(x, case.kind)),
        _ => of_either(case, x),
    }
}

fn of_complex<T: Float>(case: &Case, x: &ArrayRef<Complex<T>, IxDyn>) -> Result<Found> {
    match case.function.as_str() {
        "irfft" => transform(case, irfft(x)),
        "irfft2" => transform(case, irfft2(x)),
        "irfftn" => transform(case, irfftn(x)),
        "hfft" => transform(case, hfft(x)),
        "hfft2" => transform(case, hfft2(x)),
        "hfftn" => transform(case, hfftn(x)),
        "istft" => {
            let axes = case.axes.as_deref().unwrap_or(&[-2, -1]);
            let call = framed!(istft(x), case)
                .axes(axes[0], axes[1])
                .boundary(case.framing.boundary != "none");
            if !case.framing.two_sided {
                return finish(case, || call.run(), |output| call.run_into(output));
            }
            let call = call.two_sided();
            finish(case, || call.run(), |output| call.run_into(output))
        }
        _ => of_either(case, x),
    }
}

fn of_either<A: Scalar>(case: &Case, x: &ArrayRef<A, IxDyn>) -> Result<Found> {
    match case.function.as_str() {
        "fft" => transform(case, fft(x)),
        "fft2" => transform(case, fft2(x)),
        "fftn" => transform(case, fftn(x)),
        "ifft" => transform(case, ifft(x)),
        "ifft2" => transform(case, ifft2(x)),
        "ifftn" => transform(case, ifftn(x)),
        name @ ("fftshift" | "ifftshift") => {
            let call = if name == "fftshift" { fftshift(x) } else { ifftshift(x) };
            let call = case.axes.iter().fold(call, Shift::axes);
            finish(case, || call.run(), |output| call.run_into(output))
        }
        name @ ("shuffle" | "shuffle_backward") => {
            let start = if name == "shuffle" { shuffle } else { shuffle_backward };
            let call = start(x, case.axes.as_ref().map_or(0, |axes| axes[0]), case.group_size);
            finish(case, || call.run(), |output| call.run_into(output))
        }
        "stft" => {
            let call = framed!(stft(x), case)
                .boundary(case.framing.boundary.parse()?)
                .padded(case.framing.padded);
            let call = call.axis(case.axes.as_ref().map_or(-1, |axes| axes[0]));
            let call = if case.framing.two_sided { call.two_sided() } else { call };
            finish(case, || call.run(), |output| call.run_into(output))
        }
        name @ ("fftconvolve" | "correlate") => {
            let values = case.inputs[1].values();
            let second = case.inputs[1].of(&values);
            let start = if name == "correlate" { correlate } else { fftconvolve };
            let call = start(x, &second).mode(case.mode.as_deref().unwrap_or_default().parse()?);
            let call = case.axes.iter().fold(call, Convolution::axes);
            finish(case, || call.run(), |output| call.run_into(output))
        }
        other => bail!("there is no function {other} of such input"),
    }
}

fn transform<A: Scalar, B: Scalar<Real = A::Real>>(
    case: &Case,
    call: Transform<'_, A, B, IxDyn>,
) -> Result<Found> {
    let call =
        case.lengths.iter().fold(case.axes.iter().fold(call, Transform::axes), Transform::lengths);
    let call =
        case.norm.as_deref().map(str::parse).transpose()?.into_iter().fold(call, Transform::norm);
    finish(case, || call.run(), |output| call.run_into(output))
}

/// Runs whichever form the case asks for. The gaps of a given output must stay as they were.
fn finish<A: Scalar>(
    case: &Case,
    run: impl FnOnce() -> anyfft::Result<ArrayD<A>>,
    run_into: impl FnOnce(&mut ArrayRef<A, IxDyn>) -> anyfft::Result<()>,
) -> Result<Found> {
    let Some(output) = &case.output else { return Ok(Found::from(&*run()?)) };
    let (before, mut memory) = (output.values::<A>(), output.values::<A>());
    let mut view = ArrayViewMutD::from_shape(output.layout(), &mut memory)?;
    run_into(&mut view)?;
    let found = Found::from(&*view);
    view.assign(&output.of(&before));
    let is_intact = memory.iter().zip(&before).all(|(a, b)| a.into_complex() == b.into_complex());
    ensure!(is_intact, "a gap in the output was written");
    Ok(found)
}
