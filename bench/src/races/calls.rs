//! What the convenient interfaces add to a plan's own call.

use std::hint::black_box;

use anyfft::array::{dct, fft, fft2, rfftn};
use anyfft::{Complex, Descriptor, Device, Norm, R2rKind};
use anyhow::Result;
use ndarray::{Array, Array1, Array2, Dimension, IxDyn};

use super::{Rival, time};

pub fn race() -> Result<()> {
    println!(
        "{:<44}{:>10}{:>10}{:>10}{:>10}",
        "ns for one call", "plan", "run_into", "run", "added"
    );
    for length in [16, 1024] {
        let x = Array1::<Complex<f32>>::ones(length);
        let same = Descriptor::complex_forward::<f32>([length]);
        array_row(&format!("fft {length}"), &same, &x, || fft(black_box(&x)))?;
    }
    let x = Array2::<Complex<f64>>::ones((8, 8));
    array_row("fft2 8x8", &Descriptor::complex_forward::<f64>([8, 8]), &x, || fft2(black_box(&x)))?;
    let x = Array2::<f64>::ones((8, 4));
    let rows = Descriptor::real_to_real::<f64>([4], [R2rKind::Dct2]).batch(8).norm(Norm::Forward);
    array_row("dct 8x4 with options", &rows, &x, || {
        dct(black_box(&x), 2).axis(1).length(4).norm(Norm::Forward)
    })?;
    let x = Array::<f32, _>::ones(IxDyn(&[4, 4, 4]));
    let same = Descriptor::real_forward::<f32>([4, 4, 4]);
    array_row("rfftn 4x4x4 of dynamic rank", &same, &x, || rfftn(black_box(&x)))?;

    println!("\n{:<44}{:>10}{:>10}", "ns through rustfft's trait", "ours", "rustfft");
    for (length, lines) in [(16, 1), (8, 512), (1000, 1), (4096, 1), (4099, 1)] {
        let ffts = [
            anyfft::rustfft::FftPlanner::<f32>::new().plan_fft_forward(length),
            rustfft::FftPlanner::new().plan_fft_forward(length),
        ];
        let times = time(&mut ffts.map(|fft| {
            let mut buffer = vec![Complex::ZERO; length * lines];
            let mut scratch = vec![Complex::ZERO; fft.get_inplace_scratch_len()];
            repeated(move || fft.process_with_scratch(&mut buffer, &mut scratch))
        }));
        print_row(&format!("{length} batch {lines}"), &times);
    }
    Ok(())
}

/// `added` is the more that either form takes than the plan, when that allocates as the form does.
fn array_row<'a, A, B, D>(
    name: &str,
    same: &Descriptor,
    input: &Array<A, D>,
    call: impl Fn() -> anyfft::array::Transform<'a, A, B, D>,
) -> Result<()>
where
    A: anyfft::array::Scalar,
    B: anyfft::array::Scalar<Real = A::Real>,
    D: Dimension + 'a,
{
    let (plan, input) =
        (same.plan(&Device::named_or_cpu()?)?, Vec::from_iter(input.iter().copied()));
    let (mut array, mut flat) = (call().run()?, vec![B::zero(); plan.output_len()]);
    plan.execute(&input, &mut flat)?;
    anyhow::ensure!(bytes(array.iter()) == bytes(flat.iter()), "{name} has another result");
    let shape = array.raw_dim();
    let times = time(&mut [
        repeated(|| plan.execute(black_box(&input), &mut flat)),
        repeated(|| call().run_into(&mut array)),
        repeated(|| call().run()),
        repeated(|| {
            let zeros = bytemuck::zeroed_vec::<B>(shape.size());
            let mut output = Array::from_shape_vec(shape.clone(), zeros).expect("it has that size");
            plan.execute(black_box(&input), output.as_slice_mut().unwrap_or_default())
                .map(|()| output)
        }),
    ]);
    print_row(
        name,
        &[times[0], times[1], times[2], (times[1] - times[0]).max(times[2] - times[3])],
    );
    Ok(())
}

fn bytes<'a, A: bytemuck::Pod>(values: impl Iterator<Item = &'a A>) -> Vec<u8> {
    values.flat_map(bytemuck::bytes_of).copied().collect()
}

fn repeated<'a, R>(mut call: impl FnMut() -> R + 'a) -> Rival<'a> {
    Rival::new("", move |calls| (0..calls).for_each(|_| drop(black_box(call()))))
}

fn print_row(name: &str, seconds: &[f64]) {
    println!(
        "{name:<44}{}",
        String::from_iter(seconds.iter().map(|it| format!("{:>10.0}", it * 1e9)))
    );
}
