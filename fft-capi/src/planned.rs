//! What a descriptor is planned as.

use anyfft::backend::HostFunction;
use anyfft::{Call, Descriptor, Device, Filter, Plan, Result};

use crate::process;

pub enum Planned {
    Transform(Plan),
    /// It must not run until its kernel has been set.
    Filter(Filter),
}

macro_rules! either {
    ($planned:expr, $it:ident => $body:expr) => {
        match $planned {
            Planned::Transform($it) => $body,
            Planned::Filter($it) => $body,
        }
    };
}

impl Planned {
    pub fn new(device: &Device, descriptor: &Descriptor) -> Result<Self> {
        match descriptor.kind().is_filter() {
            // SAFETY: `Committed` refuses to compute until the kernel has been set.
            true => unsafe { Filter::without_kernel(device, descriptor) }.map(Self::Filter),
            false => descriptor.plan(device).map(Self::Transform),
        }
        .inspect(|_| process::note_plan(device))
    }

    #[inline(always)]
    pub fn call(&self) -> Call<'_> {
        either!(self, it => it.call())
    }

    /// The elements of its input, and of its output.
    pub fn lens(&self) -> [usize; 2] {
        either!(self, it => [it.input_len(), it.output_len()])
    }

    pub fn workspace_bytes(&self) -> usize {
        either!(self, it => it.workspace_bytes())
    }

    pub fn reserve_workspace(&self) -> Result<()> {
        either!(self, it => it.reserve_workspace())
    }

    pub fn explain(&self) -> String {
        either!(self, it => it.explain())
    }

    pub fn as_function(&self) -> Option<HostFunction> {
        match self {
            Self::Transform(plan) => plan.as_function(),
            Self::Filter(_) => None,
        }
    }
}
