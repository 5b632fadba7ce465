//! A shader with its pipelines, and one call of it.

use std::num::NonZero;

use fft_core::{Error, Result};
use parking_lot::Mutex;
use wgpu::{BufferBindingType, ComputePipeline};

use super::addresses::Span;
use super::bindings::Bindings;
use super::context::Context;
use crate::shader::{Binding, FIRST_DATA_BINDING, Shader, Variant};

pub struct Compiled {
    shader: Shader,
    pipelines: Mutex<Vec<(Variant, ComputePipeline)>>,
}

/// It keeps its buffers alive.
pub struct Dispatch {
    pipeline: ComputePipeline,
    bind_group: wgpu::BindGroup,
    grid: [u32; 2],
}

impl Compiled {
    /// Compiles it for planes that lie as in `usual`. Any other variant is compiled by its first call.
    pub fn new<B: PartialEq>(context: &Context, shader: Shader, usual: &[Span<B>]) -> Result<Self> {
        let compiled = Self::lazily(shader);
        compiled.pipeline(context, &compiled.bindings(context, usual)?.variant)?;
        Ok(compiled)
    }

    pub fn lazily(shader: Shader) -> Self {
        Self { shader, pipelines: Mutex::default() }
    }

    fn bindings<'a, B: PartialEq>(
        &self,
        context: &Context,
        spans: &'a [Span<B>],
    ) -> Result<Bindings<'a, B>> {
        Bindings::new(&self.shader.planes, spans, context.binding_alignment, context.limits)
    }

    fn pipeline(&self, context: &Context, variant: &Variant) -> Result<ComputePipeline> {
        let mut pipelines = self.pipelines.lock();
        if let Some((_, pipeline)) = pipelines.iter().find(|(known, _)| known == variant) {
            return Ok(pipeline.clone());
        }
        let (needed, limit) = (
            variant.views.len() + usize::from(self.shader.has_table),
            context.most_storage_bindings,
        );
        if needed > limit {
            return Err(Error::unsupported(format!(
                "a kernel needs {needed} buffers, and this device allows {limit} (max_storage_buffers_per_shader_stage)"
            )));
        }
        let storage = |read_only| BufferBindingType::Storage { read_only };
        let mut layout = vec![(Binding::Starts as u32, BufferBindingType::Uniform)];
        layout.extend(
            self.shader
                .has_arguments
                .then_some((Binding::Arguments as u32, BufferBindingType::Uniform)),
        );
        layout.extend(self.shader.has_table.then_some((Binding::Table as u32, storage(true))));
        layout.extend((FIRST_DATA_BINDING..).zip(variant.views.iter().map(|_| storage(false))));
        let pipeline = context.pipeline(variant.source(&self.shader), &layout)?;
        pipelines.push((variant.clone(), pipeline.clone()));
        Ok(pipeline)
    }

    /// `spans` are those of its planes. `table` and `arguments` are ignored unless it has them.
    pub fn dispatch(
        &self,
        context: &Context,
        spans: &[Span],
        table: Option<&wgpu::Buffer>,
        arguments: &[u32],
        groups: usize,
    ) -> Result<Dispatch> {
        let Bindings { ranges, variant, starts } = self.bindings(context, spans)?;
        let pipeline = self.pipeline(context, &variant)?;
        let starts = context.uniform(&starts)?;
        let arguments =
            self.shader.has_arguments.then(|| context.uniform(arguments)).transpose()?;
        let whole = [
            (Binding::Starts, Some(&starts)),
            (Binding::Arguments, arguments.as_ref()),
            (Binding::Table, table.filter(|_| self.shader.has_table)),
        ];
        let whole = whole.into_iter().filter_map(|(binding, buffer)| {
            Some((binding as u32, buffer?.as_entire_buffer_binding()))
        });
        let data = ranges.into_iter().map(|(buffer, range)| wgpu::BufferBinding {
            buffer,
            offset: range.start,
            size: NonZero::new(range.end - range.start),
        });
        let entries =
            Vec::from_iter(whole.chain((FIRST_DATA_BINDING..).zip(data)).map(|(binding, part)| {
                wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::Buffer(part) }
            }));
        let bind_group = context.checked("create_bind_group", |device| {
            let layout = &pipeline.get_bind_group_layout(0);
            device.create_bind_group(&wgpu::BindGroupDescriptor {
                label: None,
                layout,
                entries: &entries,
            })
        })?;
        let rows = groups.div_ceil(context.longest_grid_side);
        Ok(Dispatch { pipeline, bind_group, grid: [groups.div_ceil(rows) as u32, rows as u32] })
    }
}

impl Dispatch {
    /// wgpu puts a barrier between dispatches that share a buffer.
    pub(super) fn encode_all(dispatches: &[Self], encoder: &mut wgpu::CommandEncoder) {
        let options = wgpu::ComputePassDescriptor { label: Some("anyfft"), timestamp_writes: None };
        let mut pass = encoder.begin_compute_pass(&options);
        for Self { pipeline, bind_group, grid: [columns, rows] } in dispatches {
            pass.set_pipeline(pipeline);
            pass.set_bind_group(0, bind_group, &[]);
            pass.dispatch_workgroups(*columns, *rows, 1);
        }
    }
}
