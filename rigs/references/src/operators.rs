//! A case as a node of `fft-onnx`.

use anyhow::Result;
use fft_onnx::{Dft, Input, Stft, Value};
use num_traits::AsPrimitive;

use crate::case::{Case, Found, Integer, View};

pub fn run<T: Value + AsPrimitive<f64>>(case: &Case) -> Result<Found>
where
    f64: AsPrimitive<T>,
{
    let values = |view: &View| Vec::<T>::from_iter(view.memory.iter().map(|value| value.as_()));
    let room = |shape: &[usize]| vec![f64::NAN.as_(); shape.iter().product()];
    let integer = |name: &str| match case.integers.get(name) {
        Some(&Integer::Int32(value)) => Input::from(value),
        Some(&Integer::Int64(value)) => Input::from(value),
        None => Input::Absent,
    };
    let attributes = case.attributes.iter().map(|(name, &value)| (name.as_str(), value));
    let (input, input_shape) = (values(&case.inputs[0]), &case.inputs[0].shape);
    let (shape, mut output);
    if case.function == "DFT" {
        let node = Dft::new(case.opset, attributes)?;
        let node = node.dft_length(integer("dft_length"))?.axis(integer("axis"))?;
        shape = node.output_shape(input_shape)?;
        output = room(&shape);
        node.execute(&input, input_shape, &mut output)?;
    } else {
        let node = Stft::new(case.opset, attributes)?.frame_step(integer("frame_step"))?;
        let node = node.frame_length(integer("frame_length"))?;
        let window = case.inputs.get(1).map(values);
        shape = node.output_shape(input_shape, window.as_ref().map(Vec::len))?;
        output = room(&shape);
        node.execute(&input, input_shape, window.as_deref(), &mut output)?;
    }
    Ok(Found { shape, reals: output.into_iter().map(T::as_).collect() })
}
