//! A plan that its caller keeps, for calls that repeat.

use std::sync::Arc;

use once_cell::race::OnceBox;

use super::request::Request;
use crate::plan::PlanInner;
use crate::{Device, Plan, Result};

/// Enough for a call in place and out of place, on two layouts.
const MOST_PLANS: usize = 4;

type Made = (Request, Arc<PlanInner>);

/// The plans of one call, which stay whatever the device's cache drops. Each is for one layout and placement.
pub struct KeptPlan {
    expected_calls: u64,
    made: [OnceBox<Made>; MOST_PLANS],
}

/// What a transform does with a [`KeptPlan`].
#[derive(Debug, Clone, Copy)]
pub enum Keeping<'a> {
    /// It only makes the first plan, and leaves nothing of use in its output.
    Making(&'a KeptPlan),
    /// It runs the plan for its layouts. A missing one is made, and is kept if there is room.
    Using(&'a KeptPlan),
}

impl KeptPlan {
    /// The hint is the first plan's [`expected_calls`](crate::Descriptor::expected_calls).
    pub fn new(expected_calls: u64) -> Self {
        Self { expected_calls, made: Default::default() }
    }

    /// Those that it has so far. A call that transforms nothing has none.
    pub fn plans(&self) -> Vec<Plan> {
        self.made.iter().filter_map(OnceBox::get).map(|(_, plan)| Plan::new(plan.clone())).collect()
    }

    #[cold]
    pub(super) fn make(&self, request: &Request, device: &Device) -> Result<()> {
        self.made[0].get_or_try_init(|| planned(request, device, self.expected_calls)).map(drop)
    }

    pub(super) fn plan_for(&self, request: &Request, device: &Device) -> Result<Arc<PlanInner>> {
        for place in &self.made {
            let (own, plan) = place.get_or_try_init(|| planned(request, device, 1))?;
            if own == request {
                return Ok(plan.clone());
            }
        }
        request.plan(device)
    }
}

/// With a hint it is not the plan of one-line calls, which would go on finding a kept one after the wisdom has changed.
#[cold]
fn planned(request: &Request, device: &Device, expected_calls: u64) -> Result<Box<Made>> {
    let plan = device.cached_plan(&request.descriptor()?.expected_calls(expected_calls))?;
    Ok(Box::new((request.clone(), plan)))
}

impl std::fmt::Debug for KeptPlan {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("KeptPlan").field(&self.plans()).finish()
    }
}
