//! A plan that its caller keeps, for calls that repeat.

use std::sync::Arc;

use once_cell::race::OnceBox;

use super::request::Request;
use crate::plan::PlanInner;
use crate::{Device, Plan, Result};

/// The plan of one call, which stays whatever the device's cache drops.
pub struct KeptPlan {
    expected_calls: u64,
    made: OnceBox<(Request, Arc<PlanInner>)>,
}

/// What a transform does with a [`KeptPlan`].
#[derive(Debug, Clone, Copy)]
pub enum Keeping<'a> {
    /// It only makes the plan, and leaves nothing of use in its output.
    Making(&'a KeptPlan),
    /// It runs the plan, if that was made for the same call on the same layouts, and else one from the cache.
    Using(&'a KeptPlan),
}

impl KeptPlan {
    /// The hint is [`Descriptor::expected_calls`].
    pub fn new(expected_calls: u64) -> Self {
        Self { expected_calls, made: OnceBox::new() }
    }

    /// `None` until it is made, and for a call that transforms nothing.
    pub fn plan(&self) -> Option<Plan> {
        self.made.get().map(|(_, plan)| Plan::new(plan.clone()))
    }

    #[cold]
    pub(super) fn make(&self, request: Request, device: &Device) -> Result<()> {
        let plan =
            device.cached_plan(&request.descriptor()?.expected_calls(self.expected_calls))?;
        self.made.get_or_init(|| Box::new((request, plan)));
        Ok(())
    }

    pub(super) fn plan_for(&self, request: &Request, device: &Device) -> Result<Arc<PlanInner>> {
        match self.made.get() {
            Some((own, plan)) if own == request => Ok(plan.clone()),
            _ => request.plan(device),
        }
    }
}

impl std::fmt::Debug for KeptPlan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("KeptPlan").field(&self.plan()).finish()
    }
}
