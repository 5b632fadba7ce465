//! Copies from the host. wgpu copies whole words, so a kernel writes the bytes before the first and after the last.

use fft_core::lowering::Action;
use fft_core::{Precision, Result};

use super::addresses::Span;
use super::compiled::{Compiled, Dispatch};
use super::context::Context;
use crate::shader::{Plane, Shader};

const WORD: usize = wgpu::COPY_BUFFER_ALIGNMENT as usize;

/// A plane of halves that is written is bound as atomic words, which this uses as they are.
const PATCH: &str = "\
struct Arguments { @size(16) mask_and_bits: vec2u }

@compute @workgroup_size(1)
fn main() {
    let word = starts[0][0] / 2u;
    atomicAnd(&data0[word], ~arguments.mask_and_bits.x);
    atomicOr(&data0[word], arguments.mask_and_bits.y);
}
";

/// It takes its own copy of `data`, and does not wait.
pub fn upload(context: &Context, data: &[u8], address: usize) -> Result<()> {
    if data.is_empty() {
        return Ok(());
    }
    context.activity.note(Action::HostTransfer);
    let (buffer, offset) = context.addresses.find(address, data.len())?;
    let offset = offset as usize;
    let (head, rest) = data.split_at((offset.wrapping_neg() % WORD).min(data.len()));
    let (words, tail) = rest.split_at(rest.len() / WORD * WORD);
    if !words.is_empty() {
        context.write(&buffer, offset + head.len(), words)?;
    }
    let ends = [(offset, head), (offset + head.len() + words.len(), tail)];
    let ends = ends.into_iter().filter(|(_, bytes)| !bytes.is_empty());
    let patches =
        ends.map(|(at, bytes)| patch(context, &buffer, at, bytes)).collect::<Result<Vec<_>>>()?;
    match patches.is_empty() {
        true => Ok(()),
        false => context.submit(|encoder| Dispatch::encode_all(&patches, encoder)),
    }
}

/// Writes `bytes`, which lie within one word.
fn patch(context: &Context, buffer: &wgpu::Buffer, at: usize, bytes: &[u8]) -> Result<Dispatch> {
    let (mut mask, mut bits) = ([0; WORD], [0; WORD]);
    mask[at % WORD..][..bytes.len()].fill(0xff);
    bits[at % WORD..][..bytes.len()].copy_from_slice(bytes);
    let shader = Shader {
        body: PATCH.into(),
        precision: Precision::Single,
        planes: vec![Plane::of_reals(Precision::Half, true)],
        has_table: false,
        has_arguments: true,
    };
    let word =
        Span { buffer: buffer.clone(), origin: (at / WORD * WORD) as i64, reach: 0..WORD as i64 };
    let arguments = [u32::from_le_bytes(mask), u32::from_le_bytes(bits), 0, 0];
    Compiled::lazily(shader).dispatch(context, &[word], None, &arguments, 1)
}
