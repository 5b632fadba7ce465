//! One precision's settings, and what the planning flags mean here.

use std::ffi::c_uint;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

use anyfft::{Descriptor, Device, Hints, OptimizeStrategy, PlanKind, Precision, Result};

use super::distributed::{Distributed, Request, Settings};
use super::failure::{complain, note_refusal};
use super::local::Local;
use super::plan::Plan;
use super::shape::Shape;
use super::wisdom::Wisdom;
use crate::arrays::Arrays;
use crate::boundary::contained;
use crate::process::release;
use crate::ranks::Ranks;

const DESTROY_INPUT: c_uint = 1;
const CONSERVE_MEMORY: c_uint = 1 << 2;
const PRESERVE_INPUT: c_uint = 1 << 4;
const ESTIMATE: c_uint = 1 << 6;
const WISDOM_ONLY: c_uint = 1 << 21;

const NO_LIMIT: f64 = -1.0;

const NO_WISDOM: &str = "FFTW_WISDOM_ONLY was given, and there is no wisdom for the transform";
const NO_SUCH_TRANSFORM: &str =
    "a rank, length, count or kind is out of range, or its list is NULL";

pub struct Planner {
    pub precision: Precision,
    wisdom: Wisdom,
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
    pub const fn new(precision: Precision, wisdom: Wisdom) -> Self {
        Self {
            precision,
            wisdom,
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
            self.wisdom.forget();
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
        let plan = contained(|| {
            let descriptor =
                shape.and_then(|it| it.descriptor(self.precision, storage == Storage::Split));
            let Some(descriptor) = descriptor else { return Ok(Err(NO_SUCH_TRANSFORM)) };
            let descriptor = self.hinted(descriptor, storage, flags);
            let local = Local::new(descriptor, arrays, &|it| self.allows(it, flags))?;
            Ok(local.map(|local| Plan::local(local, arrays)).ok_or(NO_WISDOM))
        });
        handle(plan, true)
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
        let settings = Settings {
            precision: self.precision,
            arrays: [arrays.input[0], arrays.output[0]],
            needs_wisdom: request.flags & WISDOM_ONLY != 0,
            allow: &|descriptor| self.allows(descriptor, request.flags),
            hinted: &|descriptor| self.hinted(descriptor, Storage::Interleaved, request.flags),
        };
        // Every rank gets the same error, so one of them says it.
        let speaks = ranks.rank == 0;
        // SAFETY: the caller vouches for the request.
        let plan = contained(|| unsafe { Distributed::new(request, ranks, &settings) });
        handle(plan.map(|it| it.map(|it| Plan::distributed(it, arrays)).ok_or(NO_WISDOM)), speaks)
    }

    fn allows(&self, descriptor: &Descriptor, flags: c_uint) -> Result<bool> {
        Ok(flags & WISDOM_ONLY == 0 || self.wisdom.covers(descriptor, flags & ESTIMATE != 0)?)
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
            // One call too few to measure, which also keeps a cached estimate from standing in for wisdom.
            descriptor = descriptor.expected_calls(Hints::MANY_CALLS - u64::from(has(WISDOM_ONLY)));
        }
        if let Ok(limit) =
            Duration::try_from_secs_f64(f64::from_bits(self.time_limit.load(Relaxed)))
        {
            descriptor = descriptor.measuring_limit(limit);
        }
        descriptor.threads(self.threads.load(Relaxed))
    }
}

/// The inner error is a refusal that FFTW would share. Programs expect those, so only the outer one is
/// printed, and only by a process that `speaks`.
fn handle(plan: Result<Result<Plan, &str>>, speaks: bool) -> *mut Plan {
    match plan {
        Ok(Ok(plan)) => return plan.into_handle(),
        Ok(Err(refusal)) => note_refusal(refusal),
        Err(error) => {
            note_refusal(&error);
            if speaks {
                complain("there is no plan", error);
            }
        }
    }
    std::ptr::null_mut()
}
