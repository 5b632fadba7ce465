//! Lowering's [blend](fft_core::lowering::Operation::Blend), which makes a real-to-real transform of an FFT.

use std::ops::Range;
use std::sync::Arc;

use fft_core::backend::Operands;
use fft_core::lowering::Kernel;
use fft_core::{Axis, Result};

use crate::runtime::{Compiled, Context, Dispatch, Span};
use crate::shader::{Index, Plane, Shader, elementwise_entry};

pub struct Blend {
    context: Arc<Context>,
    shader: Compiled,
    /// Those of the source and of the target, in bytes.
    reaches: [Range<i64>; 2],
    table_bytes: usize,
    groups: usize,
}

impl Blend {
    pub(crate) fn new(context: &Arc<Context>, kernel: &Kernel) -> Result<Self> {
        let index = |stride: fn(&Axis) -> isize| {
            Index::new(kernel.axes().iter().map(|axis| (axis.length(), stride(axis))))
        };
        let (source, target) = (index(Axis::input_stride), index(Axis::output_stride));
        let (rows, elements) = (kernel.axes()[0].length(), kernel.elements());
        let precisions = [kernel.source(), kernel.target()].map(|format| format.precision());
        // The table's offsets move along the line, which the kernel's own axes leave out.
        let (lines, along) = (source.reach(), kernel.blend_reach());
        let source_reach = lines.start + along.start as i64..lines.end + along.end as i64 - 1;
        let in_bytes = |reach: Range<i64>, side: usize| {
            let bytes = precisions[side].bytes() as i64;
            reach.start * bytes..reach.end * bytes
        };
        let reaches = [in_bytes(source_reach, 0), in_bytes(target.reach(), 1)];
        let table_bytes = rows * kernel.table_row_bytes();
        let sizes = reaches.iter().map(|reach| (reach.end - reach.start) as usize);
        sizes.chain([table_bytes]).try_for_each(|bytes| context.limits.check_binding(bytes))?;

        let threads = context.limits.threads;
        let body = format!(
            "// Of each 64-bit offset, the low word is enough.
struct Entry {{ offsets: array<u32, 4>, weights: array<Real, 2> }}

{}    if item >= {elements}u {{ return; }}
    let row = table[item % {rows}u];
    let line = {};
    let first = read0(line + row.offsets[0]) * row.weights[0];
    write1({}, fma(read0(line + row.offsets[2]), row.weights[1], first));
}}
",
            elementwise_entry(threads),
            source.wgsl("item"),
            target.wgsl("item"),
        );
        let planes = [0, 1].map(|side| Plane::of_reals(precisions[side], side == 1)).into();
        let precision = kernel.source().widened().precision();
        let shader = Shader { body, precision, planes, has_table: true, has_arguments: false };
        let usual = [0, 1].map(|buffer| Span::supposed(buffer, 0, reaches[buffer].clone()));
        let shader = Compiled::new(context, shader, &usual)?;
        let groups = elements.div_ceil(threads);
        Ok(Self { context: context.clone(), shader, reaches, table_bytes, groups })
    }

    pub(crate) fn dispatch(&self, operands: &Operands) -> Result<Dispatch> {
        let addresses = &self.context.addresses;
        let spans = [
            addresses.span(operands.input()[0], self.reaches[0].clone())?,
            addresses.span(operands.output()[0], self.reaches[1].clone())?,
        ];
        // Lowering gives the table a buffer of its own.
        let (table, _) = addresses.find(operands.workspace().addr(), self.table_bytes)?;
        self.shader.dispatch(&self.context, &spans, Some(&table), &[], self.groups)
    }
}
