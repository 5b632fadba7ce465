//! Runs a rank's program: its local plans on the device, and its messages through MPI.

use std::collections::HashMap;
use std::panic::{AssertUnwindSafe, catch_unwind};

use anyfft::{Buffer, Descriptor, Device, Error, Event, PinnedBuffer, Plan, Queue, Result};

use super::memory::Memory;
use super::transport::{Transport, Way};
use crate::program::{Area, Message, Program, Round, Spot, Task};

pub(super) struct Engine {
    queue: Queue,
    runs_on_host: bool,
    program: Program,
    /// One for each task, in the order in which they run.
    pub plans: Vec<Plan>,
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
    /// It makes room for itself in `memory`.
    pub fn new(
        program: Program,
        device: &Device,
        memory: &mut Memory,
        is_gpu_aware: bool,
    ) -> Result<Self> {
        // A vast program is refused here, before it is planned.
        memory.make_room(device, &program, 0)?;

        // The device's cache may be too small for them all, and most are repeats.
        let mut planned = HashMap::<&Descriptor, Plan>::new();
        let plans = tasks_in_order(&program).map(|Task { descriptor, .. }| {
            let plan =
                planned.get(descriptor).cloned().map_or_else(|| descriptor.plan(device), Ok)?;
            Ok(planned.entry(descriptor).or_insert(plan).clone())
        });
        let plans: Vec<Plan> = plans.collect::<Result<_>>()?;
        let workspace = plans.iter().map(Plan::workspace_bytes).max().unwrap_or(0);
        memory.make_room(device, &program, workspace)?;
        let (queue, runs_on_host) = (device.create_queue()?, device.runs_on_host());
        if !runs_on_host && !is_gpu_aware {
            memory.make_staging(device, &program)?;
        }
        Ok(Self { queue, runs_on_host, program, plans })
    }

    /// After a failure it computes no more, but still sends and receives, so that no rank hangs.
    ///
    /// # Safety
    /// The addresses are the device's, of the rank's two blocks, placed as the program expects. Nothing else
    /// writes the input or touches the output, and each of the `ranks` runs its own program. `memory` is the one that
    /// it was made with.
    pub unsafe fn run(
        &mut self,
        ranks: &mut dyn Transport,
        Memory { areas, workspace, staging }: &mut Memory,
        input: *mut u8,
        output: *mut u8,
    ) -> Result<()> {
        let Self { queue, runs_on_host, program, plans } = self;
        let address = |Spot { area, offset }| match area {
            Area::Input => input.wrapping_add(offset),
            Area::Output => output.wrapping_add(offset),
            _ => areas[&area].address().wrapping_add(offset),
        };
        let stages = staging
            .as_mut()
            .map(|turns| turns.each_mut().map(|ways| ways.each_mut().map(PinnedBuffer::address)));
        let staged = |messages, turn: usize, way: Way| {
            posted(messages, stages.map(|it| it[turn][way as usize]))
        };
        let mut local = Local { queue, plans: plans.iter(), workspace, outcome: Ok(()) };
        for (turn, starting, ending) in
            program.exchanges.iter().flat_map(|rounds| overlapped(rounds))
        {
            // SAFETY: a program keeps within its areas, and writes no input that it still needs. Rounds that overlap have
            // different buffers and different parts of the target. A round's messages start only once the device's
            // earlier work on their memory has ended, and are waited for before any later work on it is submitted.
            unsafe {
                if let Some(round) = starting {
                    let start = |ranks: &mut dyn Transport, way, messages| {
                        for (Message { peer, spot, bytes }, host) in staged(messages, turn, way) {
                            ranks.start(turn, way, peer, host.unwrap_or(address(spot)), bytes);
                        }
                    };
                    let earlier = local.mark();
                    local.submit(&round.before_sending, address);
                    local.copy(staged(&round.sends, turn, Way::Send), Way::Send, address);
                    let packed = local.mark();
                    local.wait(earlier);
                    start(ranks, Way::Receive, &round.receives);
                    // Most MPIs move large messages only from within their own calls, so the host spends the device's
                    // time there. On the CPU that time is over already, and sending first keeps the peers from waiting.
                    if !*runs_on_host {
                        ranks.wait(1 - turn);
                    }
                    local.wait(packed);
                    start(ranks, Way::Send, &round.sends);
                    local.submit(&round.after_sending, address);
                }
                if let Some(round) = ending {
                    ranks.wait(1 - turn);
                    local.copy(
                        staged(&round.receives, 1 - turn, Way::Receive),
                        Way::Receive,
                        address,
                    );
                    local.submit(&round.after_receiving, address);
                }
            }
        }
        // SAFETY: as above, and every message has arrived.
        unsafe { local.submit(program.ending.as_slice(), address) };
        // Even after a failure, nothing may be left running on the caller's arrays.
        let mut ended = Ok(());
        attempt(&mut ended, || queue.synchronize());
        local.outcome.and(ended)
    }
}

/// The work on the device, which stops at its first failure.
struct Local<'a> {
    queue: &'a Queue,
    plans: std::slice::Iter<'a, Plan>,
    workspace: &'a mut Buffer<u8>,
    outcome: Result<()>,
}

impl Local<'_> {
    /// # Safety
    /// They are the next tasks in order, and `address` gives memory that suits them.
    unsafe fn submit(&mut self, tasks: &[Task], address: impl Fn(Spot) -> *mut u8) {
        for (task, plan) in tasks.iter().zip(&mut self.plans) {
            let call = plan.on(self.queue).with_workspace(self.workspace);
            let (from, to) = (address(task.from), address(task.to));
            // SAFETY: the caller vouches for the memory.
            attempt(&mut self.outcome, || unsafe { call.execute_raw([from; 2], [to; 2]) });
        }
    }

    /// Submits the copy of each message that has a place on the host: to there if it is sent, and else from there.
    ///
    /// # Safety
    /// Both places hold the message, and MPI is using neither.
    unsafe fn copy(
        &mut self,
        messages: impl Iterator<Item = (Message, Option<*mut u8>)>,
        way: Way,
        address: impl Fn(Spot) -> *mut u8,
    ) {
        for (Message { spot, bytes, .. }, host) in messages {
            let Some(host) = host else { return };
            // SAFETY: the caller vouches for both.
            attempt(&mut self.outcome, || unsafe {
                self.queue.start_raw_copy(host, address(spot), bytes, way == Way::Receive)
            });
        }
    }

    /// The end of the work so far, unless it has failed.
    fn mark(&mut self) -> Option<Event> {
        let mut event = None;
        attempt(&mut self.outcome, || self.queue.record().map(|it| event = Some(it)));
        event
    }

    fn wait(&mut self, mark: Option<Event>) {
        attempt(&mut self.outcome, || mark.as_ref().map_or(Ok(()), Event::wait));
    }
}

/// A backend's panic must not unwind, since that would free memory that MPI is still writing.
fn attempt(outcome: &mut Result<()>, work: impl FnOnce() -> Result<()>) {
    if outcome.is_ok() {
        let panicked = |_| Err(Error::vendor("the backend", 0, "it panicked"));
        *outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(panicked);
    }
}
