//! The temporary memory of calls: what the user has reserved for one plan, and the pool that equal plans share.
//!
//! Outside a capture, a call never waits for a slot. It takes the first slot that is free, and adds one if none is. So a slot that
//! was busy at a `fork` is only lost to the child.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

use once_cell::race::OnceBox;

use crate::allocation::Allocation;
use crate::plan::PlanInner;
use crate::{Error, Result};

/// The temporary memory of one call. Each part is allocated when first needed.
#[derive(Default)]
pub(crate) struct Temporaries {
    pub workspace: Option<Allocation>,
    /// Device copies of the host arrays among the input's planes and the output's.
    pub staging: [[Option<Allocation>; 2]; 2],
    /// Whether a graph uses the workspace. Its launches are out of our sight, so other calls keep off it.
    is_in_graph: bool,
}

impl Temporaries {
    #[inline]
    fn bytes(&self) -> usize {
        let staging = self.staging.as_flattened().iter();
        staging.chain([&self.workspace]).flatten().map(|allocation| allocation.bytes).sum()
    }
}

/// The workspace in `place`, allocated now if there is none yet.
#[inline]
pub(crate) fn workspace_in<'a>(
    place: &'a mut Option<Allocation>,
    plan: &PlanInner,
) -> Result<&'a Allocation> {
    match place {
        Some(workspace) => Ok(workspace),
        None => Ok(place.insert(Allocation::workspace(&plan.queue, plan.workspace_bytes)?)),
    }
}

/// The same for a staging array. Each place always gets the same size.
pub(crate) fn staging_in<'a>(
    place: &'a mut Option<Allocation>,
    plan: &PlanInner,
    bytes: usize,
) -> Result<&'a Allocation> {
    match place {
        Some(staging) => Ok(staging),
        None => Ok(place.insert(Allocation::new(&plan.queue, bytes)?)),
    }
}

/// Gives `call` temporaries that no other call is being submitted with.
#[inline]
pub(crate) fn lend<R>(
    plan: &PlanInner,
    reservation: Option<&Reservation>,
    call: impl FnOnce(&mut Temporaries) -> R,
) -> R {
    let reserved = reservation.and_then(|it| it.get()?.slot.try_take());
    if let Some(mut reserved) = reserved.filter(|it| !it.is_in_graph) {
        return call(&mut reserved);
    }
    let mut link = &plan.pool.first;
    loop {
        match link.slot.try_take() {
            Some(lent) => return Pool::counting_growth(plan, lent, call),
            None => link = link.next.get_or_init(Box::default),
        }
    }
}

/// Gives `call`, which is being captured, the reserved workspace. The pool's would serve other calls while the
/// graph runs.
pub(crate) fn lend_to_graph(
    reservation: Option<&Reservation>,
    call: impl FnOnce(&mut Temporaries) -> Result<()>,
) -> Result<()> {
    let Some(reserved) = reservation.and_then(Reservation::get) else {
        let rule = "must be reserved or supplied, since the queue is being captured into a graph";
        return Err(Error::invalid("workspace", "from the plan's pool", rule));
    };
    let mut reserved = reserved.slot.0.lock().unwrap_or_else(PoisonError::into_inner);
    let outcome = call(&mut reserved);
    // An invalid call has recorded nothing.
    reserved.is_in_graph |= !matches!(outcome, Err(Error::Invalid { .. }));
    outcome
}

#[derive(Default)]
struct Slot(Mutex<Temporaries>);

impl Slot {
    #[inline]
    fn try_take(&self) -> Option<MutexGuard<'_, Temporaries>> {
        match self.0.try_lock() {
            Ok(temporaries) => Some(temporaries),
            // Temporaries may hold anything, so a panic cannot have spoiled them.
            Err(TryLockError::Poisoned(poisoned)) => Some(poisoned.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }
}

/// A list of slots, which grows only when concurrency reaches a new peak.
#[derive(Default)]
pub(crate) struct Pool {
    first: Link,
    /// The workspace of a reservation that has ended, kept for the next. A program that makes, runs and
    /// drops the same plan again and again then does not fault in fresh memory each time.
    left_over: Slot,
    bytes: AtomicUsize,
}

#[derive(Default)]
struct Link {
    slot: Slot,
    next: OnceBox<Link>,
}

impl Pool {
    /// All that its slots hold.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Runs `call` on a slot of the plan's pool, and keeps the plan cache within its bound if the slot grows.
    #[inline]
    fn counting_growth<R>(
        plan: &PlanInner,
        mut lent: MutexGuard<'_, Temporaries>,
        call: impl FnOnce(&mut Temporaries) -> R,
    ) -> R {
        let before = lent.bytes();
        let result = call(&mut lent);
        let after = lent.bytes();
        if after != before {
            // The sum wraps around to a smaller one if the slot has shrunk.
            plan.pool.bytes.fetch_add(after.wrapping_sub(before), Relaxed);
            drop(lent);
            // The cache has counted one workspace from the start.
            if plan.pool.bytes() > plan.workspace_bytes {
                plan.queue.context().cache().inspect(|cache| cache.reweigh(plan));
            }
        }
        result
    }

    /// Runs `call` on what is left over in the plan's pool, unless that is busy.
    fn with_left_over<R>(plan: &PlanInner, call: impl FnOnce(&mut Temporaries) -> R) -> Option<R> {
        Some(Self::counting_growth(plan, plan.pool.left_over.try_take()?, call))
    }
}

/// A plan's own slot, if it has been reserved.
#[derive(Default)]
pub(crate) struct Reservation {
    own: OnceBox<Arc<Reserved>>,
    /// The first that any of its clones has made, which serves those that have made none.
    of_clones: Arc<OnceBox<Arc<Reserved>>>,
}

struct Reserved {
    slot: Slot,
    plan: Arc<PlanInner>,
}

impl Reservation {
    /// Reserves a slot with its workspace, unless this plan has done so before.
    pub fn make(&self, plan: &Arc<PlanInner>) -> Result<()> {
        if plan.workspace_bytes == 0 {
            return Ok(());
        }
        let reserve = || {
            let mut workspace = Pool::with_left_over(plan, |idle| idle.workspace.take()).flatten();
            workspace_in(&mut workspace, plan)?;
            let slot = Slot(Mutex::new(Temporaries { workspace, ..Temporaries::default() }));
            Ok(Box::new(Arc::new(Reserved { slot, plan: plan.clone() })))
        };
        let own = self.own.get_or_try_init(reserve)?;
        self.of_clones.get_or_init(|| Box::new(own.clone()));
        Ok(())
    }

    pub fn is_made(&self) -> bool {
        self.get().is_some()
    }

    #[inline]
    fn get(&self) -> Option<&Arc<Reserved>> {
        self.own.get().or_else(|| self.of_clones.get())
    }
}

impl Clone for Reservation {
    fn clone(&self) -> Self {
        let of_own = |own: &Arc<Reserved>| Arc::new(OnceBox::with_value(Box::new(own.clone())));
        Self {
            own: OnceBox::new(),
            of_clones: self.own.get().map_or_else(|| self.of_clones.clone(), of_own),
        }
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        if let Some(mut own) = self.slot.try_take() {
            Pool::with_left_over(&self.plan, |idle| {
                idle.workspace = idle.workspace.take().or_else(|| own.workspace.take());
            });
        }
    }
}
