//! Runs a rank's program: its local plans on the device, and its messages through MPI.

use std::collections::{BTreeMap, HashMap};
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyfft::backend::{HostMemory, Memory};
use anyfft::{Buffer, Descriptor, Device, Error, Plan, Result};

use super::transport::{Transport, Way};
use crate::program::{Area, Message, Program, Round, Spot, Task};

pub(super) struct Engine {
    device: Device,
    program: Program,
    /// One for each task, in the order in which they run.
    pub plans: Vec<Plan>,
    areas: BTreeMap<Area, Buffer<u8>>,
    /// Shared by the plans, which run one at a time.
    workspace: Buffer<u8>,
    /// For an MPI that cannot reach the device: a round's sends, and its receives, for two rounds.
    staging: Option<[[HostMemory; 2]; 2]>,
    pub bytes: usize,
}

/// Each round with the one before it, which ends once this one has started.
fn overlapped(rounds: &[Round]) -> impl Iterator<Item = (usize, Option<&Round>, Option<&Round>)> {
    (0..=rounds.len()).map(|it| (it % 2, rounds.get(it), rounds.get(it.wrapping_sub(1))))
}

/// Each call of MPI, and its place in the host's memory if the messages are staged from `next` on.
fn posted(
    messages: &[Message],
    mut next: Option<*mut u8>,
) -> impl Iterator<Item = (Message, Option<*mut u8>)> {
    messages.iter().flat_map(Message::parts).map(move |message| {
        let staged = next;
        next = next.map(|next| next.wrapping_add(message.bytes));
        (message, staged)
    })
}

pub(super) fn tasks_in_order(program: &Program) -> impl Iterator<Item = &Task> {
    let steps = program.exchanges.iter().flat_map(|rounds| overlapped(rounds));
    let tasks = steps.flat_map(|(_, starting, ending)| {
        let first =
            starting.into_iter().flat_map(|it| it.before_sending.iter().chain(&it.after_sending));
        first.chain(ending.into_iter().flat_map(|it| &it.after_receiving))
    });
    tasks.chain(&program.ending)
}

impl Engine {
    pub fn new(program: Program, device: &Device, is_gpu_aware: bool) -> Result<Self> {
        let areas = program.sizes.iter().map(|(&area, &bytes)| Ok((area, device.zeros(bytes)?)));
        let areas = areas.collect::<Result<_>>()?;

        // The device's cache may be too small for them all, and most are repeats.
        let mut planned = HashMap::<&Descriptor, Plan>::new();
        let plans = tasks_in_order(&program).map(|Task { descriptor, .. }| {
            let plan =
                planned.get(descriptor).cloned().map_or_else(|| descriptor.plan(device), Ok)?;
            Ok(planned.entry(descriptor).or_insert(plan).clone())
        });
        let plans: Vec<Plan> = plans.collect::<Result<_>>()?;
        let workspace = device.zeros(plans.iter().map(Plan::workspace_bytes).max().unwrap_or(0))?;

        let most = |messages: fn(&Round) -> &[Message]| {
            let bytes = |round| messages(round).iter().map(|message| message.bytes).sum();
            program.exchanges.iter().flatten().map(bytes).max().unwrap_or(0)
        };
        let sizes = [most(|round| &round.sends), most(|round| &round.receives)];
        let pair = || Result::Ok([HostMemory::new(sizes[0])?, HostMemory::new(sizes[1])?]);
        let is_staged = !device.runs_on_host() && !is_gpu_aware;
        let staging = if is_staged { Some([pair()?, pair()?]) } else { None };
        let bytes = program.sizes.values().sum::<usize>() + workspace.len();
        Ok(Self { device: device.clone(), program, plans, areas, workspace, staging, bytes })
    }

    /// After a failure it computes no more, but still sends and receives, so that no rank hangs.
    ///
    /// # Safety
    /// The addresses are the device's, of the rank's two blocks, placed as the program expects. Nothing else
    /// writes the input or touches the output, and each of the `ranks` runs its own program.
    pub unsafe fn run(
        &mut self,
        ranks: &mut dyn Transport,
        input: *mut u8,
        output: *mut u8,
    ) -> Result<()> {
        let Self { device, program, plans, areas, workspace, staging, .. } = self;
        let address = |Spot { area, offset }| match area {
            Area::Input => input.wrapping_add(offset),
            Area::Output => output.wrapping_add(offset),
            _ => areas[&area].address().wrapping_add(offset),
        };
        let stage =
            |turn: usize, way: Way| staging.as_ref().map(|it| it[turn][way as usize].address());
        let mut local = Local { device, plans: plans.iter(), workspace, outcome: Ok(()) };
        for (turn, starting, ending) in
            program.exchanges.iter().flat_map(|rounds| overlapped(rounds))
        {
            // SAFETY: a program keeps within its areas, and writes no input that it still needs. Rounds that overlap have
            // different buffers and different parts of the target, and each is waited for before the next
            // that has its turn, or the next exchange, starts.
            unsafe {
                if let Some(round) = starting {
                    for (Message { peer, spot, bytes }, staged) in
                        posted(&round.receives, stage(turn, Way::Receive))
                    {
                        let data = staged.unwrap_or(address(spot));
                        ranks.start(turn, Way::Receive, peer, data, bytes);
                    }
                    local.run(&round.before_sending, address);
                    for (Message { peer, spot, bytes }, staged) in
                        posted(&round.sends, stage(turn, Way::Send))
                    {
                        staged.inspect(|&host| local.download(address(spot), host, bytes));
                        let data = staged.unwrap_or(address(spot));
                        ranks.start(turn, Way::Send, peer, data, bytes);
                    }
                    local.run(&round.after_sending, address);
                }
                if let Some(round) = ending {
                    ranks.wait(1 - turn);
                    for (Message { spot, bytes, .. }, staged) in
                        posted(&round.receives, stage(1 - turn, Way::Receive))
                    {
                        staged.inspect(|&host| local.upload(host, address(spot), bytes));
                    }
                    local.run(&round.after_receiving, address);
                }
            }
        }
        // SAFETY: as above, and every message has arrived.
        unsafe { local.run(program.ending.as_slice(), address) };
        local.outcome
    }
}

/// The work on the device, which stops at its first failure. Each call returns when its work is done.
struct Local<'a> {
    device: &'a Device,
    plans: std::slice::Iter<'a, Plan>,
    workspace: &'a mut Buffer<u8>,
    outcome: Result<()>,
}

impl Local<'_> {
    /// # Safety
    /// They are the next tasks in order, and `address` gives memory that suits them.
    unsafe fn run(&mut self, tasks: &[Task], address: impl Fn(Spot) -> *mut u8) {
        for (task, plan) in tasks.iter().zip(&mut self.plans) {
            let call = plan.with_workspace(self.workspace);
            let (from, to) = (address(task.from), address(task.to));
            // SAFETY: the caller vouches for the memory.
            attempt(&mut self.outcome, || unsafe { call.execute_raw([from; 2], [to; 2]) });
        }
    }

    /// # Safety
    /// Both hold `bytes`, and nothing else is using the host's.
    unsafe fn download(&mut self, device: *mut u8, host: *mut u8, bytes: usize) {
        // SAFETY: the caller vouches for both.
        attempt(&mut self.outcome, || unsafe {
            self.device
                .wrap_buffer(device, bytes)?
                .read(std::slice::from_raw_parts_mut(host, bytes))
        });
    }

    /// # Safety
    /// Both hold `bytes`, and nothing else is using either.
    unsafe fn upload(&mut self, host: *const u8, device: *mut u8, bytes: usize) {
        // SAFETY: the caller vouches for both.
        attempt(&mut self.outcome, || unsafe {
            self.device.wrap_buffer(device, bytes)?.write(std::slice::from_raw_parts(host, bytes))
        });
    }
}

/// A backend's panic must not unwind, since that would free memory that MPI is still writing.
fn attempt(outcome: &mut Result<()>, work: impl FnOnce() -> Result<()>) {
    if outcome.is_ok() {
        let panicked = |_| Err(Error::vendor("the backend", 0, "it panicked"));
        *outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked);
    }
}
