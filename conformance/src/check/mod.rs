//! Holds one case to the whole contract.

mod accuracy;
mod arena;
mod arithmetic;
mod elements;
mod execute;
mod hermitian;
mod input;
mod scalar;
mod streaming;

use std::panic::{AssertUnwindSafe, catch_unwind};

use anyfft::{Descriptor, Device, Error, PlanKind, Precision, f16};
use arena::Arena;
use scalar::Scalar;

use crate::arguments::Storage;
use crate::random::Random;
use crate::subject::Subject;
use crate::{Case, Failure, Outcome, Signal, Violation};

/// The most host memory that one case may take. An allocator that overcommits would grant more, and
/// the process would be killed when it used it.
const MEMORY_LIMIT_GIB: f64 = 16.0;

const MOST_COMPANION_ELEMENTS: usize = 1 << 14;
const MOST_STREAMED_TAPS: usize = 1000;

/// Runs `case` twice on `device`, and checks the error bound, that the input is intact, that
/// nothing but the output's elements is written, and that both runs give the same bits.
///
/// A filter's kernel is noise. A small copy also checks each element-wise operation on arrays of its shape, and
/// a real 1-D filter checks its kernel in a streaming filter.
///
/// A descriptor with a length of zero passes if it is answered as invalid. Any other error is a
/// failure, and so is a panic.
pub fn check(device: &Device, case: &Case) -> Outcome {
    match catch_unwind(AssertUnwindSafe(|| check_case(device, case))) {
        Ok(result) => result.unwrap_or_else(Outcome::Failed),
        Err(panic) => {
            let formatted = panic.downcast_ref::<String>().map(String::as_str);
            let message = formatted.or(panic.downcast_ref().copied()).unwrap_or("no message");
            Outcome::Failed(Failure::new(Violation::Panicked, message))
        }
    }
}

fn check_case(device: &Device, case: &Case) -> Result<Outcome, Failure> {
    let descriptor = case.descriptor();
    check_token(descriptor, &descriptor.to_string())?;
    if descriptor.lengths().contains(&0) {
        return match descriptor.plan(device) {
            Err(Error::Invalid { .. }) => {
                Ok(Outcome::Passed { error_share: 0.0, is_lowered: false })
            }
            other => Err(Failure::new(Violation::InvalidAccepted, format!("got {other:?}"))),
        };
    }
    descriptor.validate().map_err(Failure::refused)?;
    match descriptor.precision() {
        Precision::Half => check_transform::<f16>(device, case),
        Precision::Single => check_transform::<f32>(device, case),
        Precision::Double if !device.info().supports(Precision::Double) => Ok(Outcome::NoDouble),
        Precision::Double => check_transform::<f64>(device, case),
        other => Err(Failure::refused(Error::unsupported(format!("checking {other} precision")))),
    }
}

pub(crate) fn check_token(descriptor: &Descriptor, token: &str) -> Result<(), Failure> {
    let detail = match token.parse::<Descriptor>() {
        Ok(parsed) if parsed == *descriptor && parsed.to_string() == token => return Ok(()),
        Ok(parsed) => format!("{token} reads back as another descriptor, {parsed}"),
        Err(error) => format!("{token} does not read back: {error}"),
    };
    Err(Failure::new(Violation::TokenChanged, detail))
}

fn check_transform<T: Scalar>(device: &Device, case: &Case) -> Result<Outcome, Failure> {
    let descriptor = case.descriptor();
    let random = &mut Random::new(case.seed(), &descriptor.to_string());
    let arena = &Arena::new(descriptor, random);
    check_size::<T>(descriptor, arena)?;
    let mut plan = Subject::new(device, descriptor).map_err(Failure::refused)?;
    let kernel = input::kernel::<T>(descriptor, random);
    plan.set_kernel(device, &kernel, case.signal() == Signal::Random).map_err(Failure::refused)?;
    let plan = &plan;
    check_token(descriptor, &plan.token())?;

    // Host slices reach a GPU through aligned copies, so its own buffers must be misaligned too.
    let shift = usize::from(random.one_in(4));
    let (before, exact) = input::prepare::<T>(case, arena, &kernel, random);
    let on_buffers = |fill| execute::on_buffers(device, plan, arena, &before, shift, fill);
    let measure = |after: &[T]| accuracy::measure(descriptor, &arena.output, after, &exact);

    let first = on_buffers(execute::DIRTY)?;
    arena.audit(&before, &first)?;
    let error_share = measure(&first).map_err(|failure| {
        match on_buffers(execute::CLEAN).and_then(|after| measure(&after)) {
            Ok(_) => Failure::new(Violation::NeedsCleanWorkspace, failure.detail()),
            Err(_) => failure,
        }
    })?;

    let second = execute::on_slices(plan, arena, &before)?;
    arena.audit(&before, &second)?;
    if let Some(element) =
        arena.output.find(|position| first[position].bits() != second[position].bits())
    {
        let detail = format!("{element} has other bits in the second run, on host slices");
        return Err(Failure::new(Violation::Unrepeatable, detail).with_error_share(error_share));
    }
    let error_share = error_share.max(check_companion(device, descriptor, &kernel, random)?);
    Ok(Outcome::Passed { error_share, is_lowered: plan.is_lowered() })
}

/// Checks what has no descriptor of its own, if this one stands for any of it, and gives that error's share.
fn check_companion<T: Scalar>(
    device: &Device,
    descriptor: &Descriptor,
    kernel: &[T],
    random: &mut Random,
) -> Result<f64, Failure> {
    let shape = [descriptor.batch_lengths(), descriptor.lengths()].concat();
    let is_small = shape.len() <= 8
        && (1..=MOST_COMPANION_ELEMENTS)
            .contains(&shape.iter().copied().fold(1, usize::saturating_mul));
    match (descriptor.kind(), descriptor.response().taps()) {
        (PlanKind::Copy, _) if is_small => arithmetic::check::<T>(
            device,
            &shape,
            Storage::of(descriptor)[0] != Storage::Real,
            random,
        ),
        (PlanKind::RealFilter, Some(&[taps]))
            if T::PRECISION != Precision::Half
                && taps <= MOST_STREAMED_TAPS
                && !kernel.is_empty() =>
        {
            streaming::check(device, &kernel[..taps], random)
        }
        _ => Ok(0.0),
    }
}

/// Refuses a case whose arrays could not be allocated, since that would abort the process.
fn check_size<T>(descriptor: &Descriptor, arena: &Arena) -> Result<(), Failure> {
    // The arena is held before, during and after a run. The oracle keeps several packed arrays.
    let arenas = arena.len as f64 * (3 * size_of::<T>() + 1) as f64;
    // With extents it has whole axes, and a filter may have a kernel for no member.
    let product = |lengths: &[usize]| lengths.iter().map(|&length| length as f64).product::<f64>();
    let kernels = if descriptor.kind().is_filter() {
        product(&descriptor.kernel_batch_lengths())
    } else {
        0.0
    };
    let bytes = arenas
        + 128.0 * product(descriptor.lengths()) * product(descriptor.batch_lengths()).max(kernels);
    let gib = bytes / f64::from(1 << 30);
    let obstacle = if gib > MEMORY_LIMIT_GIB {
        format!("the limit is {MEMORY_LIMIT_GIB} GiB")
    } else if let Err(error) = Vec::<u8>::new().try_reserve_exact(bytes as usize) {
        error.to_string()
    } else {
        return Ok(());
    };
    let detail = format!("checking it takes about {gib:.1} GiB of host memory: {obstacle}");
    Err(Failure::new(Violation::TooLarge, detail))
}
