//! One precision's settings, and what the planning flags mean here.

use std::ffi::c_uint;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use anyfft::{Descriptor, Device, Hints, OptimizeStrategy, Placement, PlanKind, Precision};

use super::distributed::{Distributed, Ranks, Request, Settings};
use super::local::Local;
use super::plan::Plan;
use super::shape::Shape;
use crate::arrays::Arrays;
use crate::process::{between_forks, release};

const DESTROY_INPUT: c_uint = 1;
const CONSERVE_MEMORY: c_uint = 1 << 2;
const PRESERVE_INPUT: c_uint = 1 << 4;
const ESTIMATE: c_uint = 1 << 6;
const WISDOM_ONLY: c_uint = 1 << 21;

const NO_LIMIT: f64 = -1.0;

pub struct Planner {
    pub precision: Precision,
    pub threads: AtomicUsize,
    /// The bits of a number of seconds.
    time_limit: AtomicU64,
}

/// How a planning call passes its complex arrays.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    Interleaved,
    Split,
}

impl Planner {
    pub const fn new(precision: Precision) -> Self {
        Self {
            precision,
            threads: AtomicUsize::new(1),
            time_limit: AtomicU64::new(NO_LIMIT.to_bits()),
        }
    }

    pub fn set_time_limit(&self, seconds: f64) {
        self.time_limit.store(seconds.to_bits(), Relaxed);
    }

    /// Goes back to how it started, and frees what plans have left behind.
    pub fn clean_up(&self) {
        self.threads.store(1, Relaxed);
        self.set_time_limit(NO_LIMIT);
        release(|| {
            anyfft::wisdom::forget();
            Device::named_or_cpu().iter().for_each(Device::clear_plan_cache);
        });
    }

    /// A plan to give to C, or null. If FFTW would have made one, it says why there is none.
    pub fn plan(
        &self,
        shape: Option<Shape>,
        storage: Storage,
        arrays: Arrays,
        flags: c_uint,
    ) -> *mut Plan {
        let plan = between_forks(|| {
            let descriptor =
                shape.and_then(|it| it.descriptor(self.precision, storage == Storage::Split));
            let Some(descriptor) = descriptor else { return Ok(None) };
            Local::new(self.hinted(descriptor, storage, flags), arrays, flags & WISDOM_ONLY != 0)
        });
        let plan = plan.inspect_err(|error| super::complain("there is no plan", error));
        handle(plan.ok().flatten().map(|local| Plan::local(local, arrays)))
    }

    /// The same, among `ranks`.
    ///
    /// # Safety
    /// As for [`Request::arguments`].
    pub unsafe fn plan_distributed(
        &self,
        request: &Request,
        ranks: Ranks,
        arrays: Arrays,
    ) -> *mut Plan {
        let is_in_place = arrays.input[0] == arrays.output[0];
        let settings = Settings {
            precision: self.precision,
            placement: if is_in_place { Placement::InPlace } else { Placement::OutOfPlace },
            needs_wisdom: request.flags & WISDOM_ONLY != 0,
            hinted: &|descriptor| self.hinted(descriptor, Storage::Interleaved, request.flags),
        };
        // SAFETY: the caller vouches for the request.
        let plan = between_forks(|| Ok(unsafe { Distributed::new(request, ranks, &settings) }));
        let plan = plan.inspect_err(|error| super::complain("there is no plan", error));
        handle(plan.ok().flatten().map(|distributed| Plan::distributed(distributed, arrays)))
    }

    fn hinted(&self, mut descriptor: Descriptor, storage: Storage, flags: c_uint) -> Descriptor {
        let has = |flag| flags & flag != 0;
        let may_destroy = has(DESTROY_INPUT) || descriptor.kind() == PlanKind::RealInverse;
        // Split planes may be one array, which could then not hold a result.
        if may_destroy && !has(PRESERVE_INPUT) && storage == Storage::Interleaved {
            descriptor = descriptor.disposable_input();
        }
        if has(CONSERVE_MEMORY) {
            descriptor = descriptor.optimize(OptimizeStrategy::MinimizeBuffer);
        }
        if !has(ESTIMATE) {
            descriptor = descriptor.expected_calls(Hints::MANY_CALLS);
        }
        if let Ok(limit) =
            Duration::try_from_secs_f64(f64::from_bits(self.time_limit.load(Relaxed)))
        {
            descriptor = descriptor.measuring_limit(limit);
        }
        descriptor.threads(self.threads.load(Relaxed))
    }
}

fn handle(plan: Option<Plan>) -> *mut Plan {
    plan.map_or(std::ptr::null_mut(), |plan| Box::into_raw(Box::new(plan)))
}
