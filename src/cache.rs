//! A device's recent plans, bounded in number and in memory.

use std::sync::atomic::Ordering::Relaxed;

use lru::LruCache;

use crate::{Descriptor, Plan};

/// Methods return the plans that they evict, to be dropped once the cache's lock is released.
pub(crate) struct PlanCache {
    plans: LruCache<Descriptor, Plan>,
    max_plans: usize,
    max_bytes: usize,
}

impl Default for PlanCache {
    fn default() -> Self {
        Self { plans: LruCache::unbounded(), max_plans: 256, max_bytes: 256 << 20 }
    }
}

impl PlanCache {
    pub fn get(&mut self, descriptor: &Descriptor) -> Option<Plan> {
        self.plans.get(descriptor).cloned()
    }

    pub fn insert(&mut self, plan: &Plan) -> Vec<Plan> {
        if plan.retained_bytes() > self.max_bytes {
            return Vec::new();
        }
        self.promote_recalled();
        let replaced = self.plans.put(plan.descriptor().clone(), plan.clone());
        let mut evicted = self.trim(self.max_plans);
        evicted.extend(replaced);
        evicted
    }

    pub fn set_limits(&mut self, plans: usize, bytes: usize) -> Vec<Plan> {
        (self.max_plans, self.max_bytes) = (plans, bytes);
        self.trim(plans)
    }

    pub fn clear(&mut self) -> Vec<Plan> {
        self.trim(0)
    }

    fn promote_recalled(&mut self) {
        let plans = self.plans.iter().rev().map(|(_, plan)| plan);
        let recalled = plans.filter(|plan| plan.0.was_recalled.swap(false, Relaxed));
        for plan in Vec::from_iter(recalled.cloned()) {
            self.plans.promote(plan.descriptor());
        }
    }

    fn trim(&mut self, max_plans: usize) -> Vec<Plan> {
        // A plan's pool grows with the concurrency that it meets, so weigh them all afresh.
        let mut bytes = 0_usize;
        let fitting = self.plans.iter().take(max_plans).take_while(|(_, plan)| {
            bytes = bytes.saturating_add(plan.retained_bytes());
            bytes <= self.max_bytes
        });
        let excess = self.plans.len() - fitting.count();
        (0..excess).filter_map(|_| Some(self.plans.pop_lru()?.1)).collect()
    }
}
