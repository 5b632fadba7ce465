//! A test double of a GPU, written as a backend outside the workspace would be.
//!
//! It does no work until someone waits for it, its addresses are useless on the host, and it panics
//! if anything is freed while work that uses it is pending. The CPU engine does its arithmetic.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, Mutex, Weak};

use anyfft::backend::{
    Capture, Device, Event, HostMemory, HostQueue, Memory, Operands, Plan, Problem, Queue,
};
use anyfft::{DeviceInfo, DeviceKind, Error, Result, Step};
use fft_cpu::{CpuDevice, CpuPlan, Simd};

/// Flipped in every device address.
const DEVICE_BIT: usize = 1 << (usize::BITS - 2);

fn flip(address: *mut u8) -> *mut u8 {
    address.map_addr(|address| address ^ DEVICE_BIT)
}

#[derive(Default)]
pub struct Ledger {
    pub built: AtomicUsize,
    pub live_plans: AtomicUsize,
    pub transforms_run: AtomicUsize,
    /// Makes each `execute` report a failure after it has submitted its work.
    pub fails: AtomicBool,
    /// Makes allocating fail while this many allocations are live, unless it is 0.
    pub most_allocations: AtomicUsize,
    /// Each with its bytes.
    allocations: Mutex<Vec<(Weak<HostMemory>, usize)>>,
}

impl Ledger {
    pub fn live_allocations(&self) -> usize {
        self.allocations
            .lock()
            .unwrap()
            .iter()
            .filter(|(memory, _)| memory.strong_count() > 0)
            .count()
    }

    /// A view starts within its allocation, and scratch of no bytes may start at the very end.
    fn is_live(&self, address: usize) -> bool {
        let allocations = self.allocations.lock().unwrap();
        allocations
            .iter()
            .filter_map(|(memory, bytes)| Some((memory.upgrade()?.address().addr(), bytes)))
            .any(|(start, bytes)| (start..=start + bytes).contains(&address))
    }
}

pub struct LazyDevice(pub Arc<Ledger>);

// SAFETY: allocations are zeroed and aligned, and it does not claim to run on the host.
unsafe impl Device for LazyDevice {
    type Memory = LazyMemory;
    type Queue = LazyQueue;
    type Plan = LazyPlan;

    fn info(&self) -> DeviceInfo {
        DeviceInfo::new("lazy", 0, DeviceKind::Cpu, "test double").without_double()
    }

    fn allocate(&self, bytes: usize) -> Result<LazyMemory> {
        if (1..=self.0.live_allocations()).contains(&self.0.most_allocations.load(SeqCst)) {
            return Err(Error::out_of_memory(bytes));
        }
        let memory = Arc::new(HostMemory::new(bytes)?);
        self.0.allocations.lock().unwrap().push((Arc::downgrade(&memory), bytes));
        Ok(LazyMemory(memory))
    }

    fn create_queue(&self) -> Result<LazyQueue> {
        Ok(LazyQueue::default())
    }

    /// A new queue, which claims to be in the capture that `handle` numbers.
    unsafe fn wrap_queue(&self, handle: *mut std::ffi::c_void) -> Result<LazyQueue> {
        Ok(LazyQueue(Arc::default(), Some(Capture(handle.addr() as u64))))
    }

    fn build(&self, problem: &Problem) -> Result<LazyPlan> {
        let plan = Arc::new(CpuDevice::new(Simd::Portable)?.build(problem)?);
        self.0.built.fetch_add(1, SeqCst);
        self.0.live_plans.fetch_add(1, SeqCst);
        Ok(LazyPlan(plan, self.0.clone()))
    }
}

pub struct LazyMemory(Arc<HostMemory>);

// SAFETY: the address is the allocation's, disguised.
unsafe impl Memory for LazyMemory {
    fn address(&self) -> *mut u8 {
        flip(self.0.address())
    }
}

type Job = Box<dyn FnOnce() + Send>;

/// The jobs that are pending and the count of those that have run; and its capture.
#[derive(Clone, Default)]
pub struct LazyQueue(Arc<Mutex<(VecDeque<Job>, usize)>>, Option<Capture>);

#[derive(Clone)]
pub struct LazyEvent(LazyQueue, usize);

impl LazyQueue {
    fn push(&self, job: impl FnOnce() + Send + 'static) {
        self.0.lock().unwrap().0.push_back(Box::new(job));
    }
}

// SAFETY: every wait runs the jobs that it waits for.
unsafe impl Queue for LazyQueue {
    type Event = LazyEvent;

    unsafe fn upload(&self, host: *const u8, device: *mut u8, bytes: usize) -> Result<()> {
        self.synchronize()?;
        // SAFETY: the caller vouches for both.
        unsafe { HostQueue.upload(host, flip(device), bytes) }
    }

    unsafe fn download(&self, device: *const u8, host: *mut u8, bytes: usize) -> Result<()> {
        self.synchronize()?;
        // SAFETY: the caller vouches for both.
        unsafe { HostQueue.download(flip(device.cast_mut()), host, bytes) }
    }

    unsafe fn start_upload(&self, pinned: *const u8, device: *mut u8, bytes: usize) -> Result<()> {
        let addresses = [pinned.cast_mut(), flip(device)].map(<*mut u8>::expose_provenance);
        self.push(move || {
            let [from, to] = addresses.map(std::ptr::with_exposed_provenance_mut::<u8>);
            // SAFETY: the caller vouches for both, until this has run.
            unsafe { HostQueue.upload(from, to, bytes) }.unwrap();
        });
        Ok(())
    }

    fn record(&self) -> Result<LazyEvent> {
        let state = self.0.lock().unwrap();
        Ok(LazyEvent(self.clone(), state.0.len() + state.1))
    }

    fn wait_for(&self, event: &LazyEvent) -> Result<()> {
        let event = event.clone();
        self.push(move || event.wait().unwrap());
        Ok(())
    }

    fn synchronize(&self) -> Result<()> {
        self.record()?.wait()
    }

    fn capture(&self) -> Result<Option<Capture>> {
        Ok(self.1)
    }
}

// SAFETY: it has passed when its queue has run that many jobs.
unsafe impl Event for LazyEvent {
    fn has_passed(&self) -> Result<bool> {
        Ok(self.0.0.lock().unwrap().1 >= self.1)
    }

    fn wait(&self) -> Result<()> {
        // A job may wait for another queue, which may wait for an earlier point of this one.
        while !self.has_passed()? {
            let job = self.0.0.lock().unwrap().0.pop_front().unwrap();
            job();
            self.0.0.lock().unwrap().1 += 1;
        }
        Ok(())
    }
}

pub struct LazyPlan(Arc<CpuPlan>, Arc<Ledger>);

// SAFETY: the CPU's plan keeps the contract, on the same memory.
unsafe impl Plan for LazyPlan {
    type Queue = LazyQueue;

    fn workspace_bytes(&self) -> usize {
        self.0.workspace_bytes()
    }

    fn table_bytes(&self) -> usize {
        self.0.table_bytes()
    }

    fn steps(&self) -> Vec<Step> {
        self.0.steps()
    }

    unsafe fn execute(&self, queue: &LazyQueue, operands: &Operands) -> Result<()> {
        let (plan, ledger) = (Arc::downgrade(&self.0), self.1.clone());
        let ([a, b], [c, d]) = (operands.input(), operands.output());
        let addresses =
            [a, b, c, d, operands.workspace()].map(|address| flip(address).expose_provenance());
        queue.push(move || {
            let plan = plan.upgrade().expect("the plan was freed in flight");
            let is_usable = |&address: &usize| address == DEVICE_BIT || ledger.is_live(address);
            assert!(addresses.iter().all(is_usable), "memory was freed in flight");
            let [a, b, c, d, workspace] = addresses.map(std::ptr::with_exposed_provenance_mut);
            // SAFETY: these are the caller's operands, and they are still allocated.
            unsafe { plan.execute(&HostQueue, &Operands::new([a, b], [c, d], workspace)) }.unwrap();
            ledger.transforms_run.fetch_add(1, SeqCst);
        });
        if self.1.fails.load(SeqCst) {
            Err(Error::vendor("lazyExecute", 7, "as planned"))
        } else {
            Ok(())
        }
    }
}

impl Drop for LazyPlan {
    fn drop(&mut self) {
        self.1.live_plans.fetch_sub(1, SeqCst);
    }
}
