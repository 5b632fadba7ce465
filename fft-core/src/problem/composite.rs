//! The rules for extents, windows and filters.

use crate::{ArrayType, Descriptor, Error, Extent, Layout, Norm, Response, Result};

/// Checks them, and says whether the descriptor has any.
pub(super) fn check(descriptor: &Descriptor, layouts: &[Layout; 2]) -> Result<bool> {
    for (field, layout) in ["input extents", "output extents"].into_iter().zip(layouts) {
        check_extents(descriptor, field, layout)?;
    }
    let window = descriptor.input_window();
    window.map_or(Ok(()), |window| window.check(layouts[0].lengths()))?;
    check_filter(descriptor)?;
    let has_extents = layouts.iter().any(|layout| !layout.extents().is_empty());
    Ok(has_extents || window.is_some() || descriptor.kind().is_filter())
}

fn check_extents(descriptor: &Descriptor, field: &'static str, layout: &Layout) -> Result<()> {
    let (extents, lengths) = (layout.extents(), descriptor.lengths());
    let refuse = |rule: String| Err(Error::invalid(field, format_args!("{extents:?}"), rule));
    if !extents.is_empty() && extents.len() != lengths.len() {
        return refuse(format!("must have one entry for each of the {} axes", lengths.len()));
    }
    let is_hermitian =
        matches!(layout.array_type(), ArrayType::HermitianInterleaved | ArrayType::HermitianPlanar);
    for (axis, (extent, &length)) in extents.iter().zip(lengths).enumerate() {
        let elements = Extent::Whole.held(length, is_hermitian && axis + 1 == lengths.len());
        match *extent {
            Extent::Range(ref range) if range.is_empty() => {
                return refuse(format!("the range along axis {axis} must not be empty"));
            }
            Extent::Range(ref range) if range.end > elements => {
                return refuse(format!(
                    "the range passes the end of axis {axis}, which has {elements} elements"
                ));
            }
            Extent::Frequencies(_)
                if layout.array_type() == ArrayType::Real || descriptor.kind().is_filter() =>
            {
                return refuse("real data and filters take ranges, not frequencies".into());
            }
            Extent::Frequencies(count) if !(1..=length).contains(&count) => {
                return refuse(format!("axis {axis} has from 1 to {length} frequencies"));
            }
            _ => {}
        }
    }
    Ok(())
}

fn check_filter(descriptor: &Descriptor) -> Result<()> {
    let (kind, lengths, batch) =
        (descriptor.kind(), descriptor.lengths(), descriptor.batch_lengths());
    let kernels = descriptor.kernel_batch_lengths();
    let refuse = |field, value: &[usize], rule: String| {
        Err(Error::invalid(field, format_args!("{value:?}"), rule))
    };
    if !kind.is_filter() {
        let has_kernel =
            *descriptor.response() != Response::Spectrum || kernels.iter().any(|&it| it != 1);
        return match has_kernel {
            true => Err(Error::invalid("kind", kind, "only a filter has a kernel")),
            false => Ok(()),
        };
    }
    if lengths.is_empty() {
        return refuse("lengths", lengths, "a filter needs at least one axis".into());
    }
    if descriptor.normalization() != Norm::None {
        return Err(Error::invalid(
            "norm",
            descriptor.normalization(),
            "a filter takes only a scale",
        ));
    }
    if let Some(taps) = descriptor.response().taps()
        && (taps.len() != lengths.len()
            || taps.iter().zip(lengths).any(|(&taps, &n)| !(1..=n).contains(&taps)))
    {
        let rule = format!("must be at least 1 along each axis, and fit the periods {lengths:?}");
        return refuse("kernel shape", taps, rule);
    }
    if kernels.len() != batch.len()
        || kernels.iter().zip(batch).any(|(&it, &members)| it != 1 && it != members)
    {
        return refuse(
            "kernel batch",
            &kernels,
            format!("does not broadcast to the batch {batch:?}"),
        );
    }
    Ok(())
}
