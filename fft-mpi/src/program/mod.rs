//! All that one rank does, as plain data: local plans, and messages.

mod array;
mod chunks;

use std::collections::BTreeMap;

use anyfft::Placement;
use anyfft::backend::ALIGNMENT;
use array::Array;
pub(crate) use array::{Area, Spot, Task};
use chunks::Chunks;

use crate::Block;
use crate::decomposition::{Decomposition, Side, Spread, Stage, Whole};
use crate::rounds::Rounds;

/// MPI counts in `int`s, so anything longer goes in parts.
const LONGEST_MESSAGE: usize = 1 << 30;

#[derive(Debug, Clone, Copy)]
pub(crate) struct Message {
    pub peer: usize,
    pub spot: Spot,
    pub bytes: usize,
}

impl Message {
    /// What each call of MPI takes.
    pub fn parts(&self) -> impl ExactSizeIterator<Item = Self> {
        (0..self.bytes).step_by(LONGEST_MESSAGE).map(|sent| Self {
            peer: self.peer,
            spot: Spot { offset: self.spot.offset + sent, ..self.spot },
            bytes: LONGEST_MESSAGE.min(self.bytes - sent),
        })
    }
}

/// Two rounds may be under way at once. Between two ranks, sends and receives match in order.
#[derive(Default)]
pub(crate) struct Round {
    pub receives: Vec<Message>,
    /// Transforms a chunk, and packs it.
    pub before_sending: Vec<Task>,
    pub sends: Vec<Message>,
    /// Keeps the rank's own part.
    pub after_sending: Vec<Task>,
    pub after_receiving: Vec<Task>,
}

#[derive(Default)]
pub(crate) struct Program {
    pub exchanges: Vec<Vec<Round>>,
    /// The last stage, which has no exchange to overlap with.
    pub ending: Option<Task>,
    /// The bytes of each area but the user's.
    pub sizes: BTreeMap<Area, usize>,
}

struct Builder<'a> {
    whole: &'a Whole,
    rank: usize,
    chunk_bytes: usize,
    output_bytes: usize,
    program: Program,
}

impl Program {
    pub fn new(
        decomposition: &Decomposition,
        rank: usize,
        chunk_bytes: usize,
        placement: Placement,
    ) -> Self {
        let Decomposition { whole, stages, inputs, outputs, .. } = decomposition;
        let [input, output] = [&inputs[rank], &outputs[rank]].map(|it| it.batched(whole.batch));
        let output_bytes = output.len() * whole.element_bytes(Side::Output);
        let mut builder =
            Builder { whole, rank, chunk_bytes, output_bytes, program: Self::default() };
        let is_in_place = placement == Placement::InPlace;
        let mut source = builder.array(
            if is_in_place { Area::Output } else { Area::Input },
            0,
            input,
            Side::Input,
        );
        let mut is_laid_out = false;
        let last = &stages[stages.len() - 1];
        let ends_in_place =
            whole.is_complex(whole.side(last.done)) == whole.is_complex(Side::Output);
        for (index, (stage, next)) in stages.iter().zip(&stages[1..]).enumerate() {
            // Two arrays take turns, and the output serves as one of them when it is large enough.
            let moves_left = stages.len() - 2 - index + usize::from(!ends_in_place);
            let (side, block) =
                (whole.side(next.done), next.before.blocks[rank].batched(whole.batch));
            let fits = block.len() * whole.element_bytes(side) <= output_bytes;
            let is_free = source.start.area != Area::Output;
            is_laid_out = moves_left == 0 && is_free;
            let target = match moves_left % 2 {
                _ if is_laid_out => builder.array(Area::Output, 0, output.clone(), side),
                0 if fits && is_free => builder.array(Area::Output, 0, block, side),
                turn => builder.array(Area::Work(turn), 0, block, side),
            };
            builder.exchange(stage, &source, &next.before, &target);
            source = target;
        }
        if (last.axes != 0 || !is_laid_out) && !output.is_empty() {
            let output = builder.array(Area::Output, 0, output, Side::Output);
            builder.program.ending = Some(builder.transform(last, &source, &output));
        }
        builder.program
    }
}

impl Builder<'_> {
    fn array(&mut self, area: Area, offset: usize, block: Block, side: Side) -> Array {
        let element_bytes = self.whole.element_bytes(side);
        let array = Array { start: Spot { area, offset }, block, element_bytes };
        if !matches!(area, Area::Input | Area::Output) {
            let size = self.program.sizes.entry(area).or_default();
            *size = array.end().max(*size);
        }
        array
    }

    /// Fills `target` with the stage's transform of that part of `source`.
    fn transform(&self, stage: &Stage, source: &Array, target: &Array) -> Task {
        let operation = match stage.axes {
            0 => self.whole.copy(Side::Output),
            axes => self.whole.along(axes),
        };
        let is_ours = source.start.area != Area::Input;
        let operation = if is_ours { operation.disposable_input() } else { operation };
        source.task(operation, stage.axes, &target.block, target)
    }

    /// Runs `stage` on `source`, and moves the result to the spread `to`.
    fn exchange(&mut self, stage: &Stage, source: &Array, to: &Spread, target: &Array) {
        let (whole, rank, from) = (self.whole, self.rank, &*stage.after);
        let side = whole.side(stage.done | stage.axes);
        let bytes = from.largest * whole.batch * whole.element_bytes(side);
        let chunks = Chunks::new(from, to, stage.axes, bytes, self.chunk_bytes);
        // Each rank starts with the one after it, so that no rank is everybody's first.
        let peers = |spread: &Spread, own: &Spread| {
            let peers = spread.holders(&own.blocks[rank]).filter(|&peer| peer != rank);
            let mut peers =
                Vec::from_iter(peers.map(|it| (it, spread.blocks[it].batched(whole.batch))));
            peers.sort_by_key(|&(peer, _)| peer < rank);
            peers
        };
        let (receivers, senders) = (peers(to, from), peers(from, to));
        let own = from.blocks[rank].batched(whole.batch);
        let copy =
            |from: &Array, part: &Block, to: &Array| from.task(whole.copy(side), 0, part, to);

        let is_chunked = matches!(chunks.rounds, Rounds::ByChunks(_));
        let stays =
            !is_chunked && source.start.area != Area::Input && whole.side(stage.done) == side;
        // A whole block is transformed into an array that this exchange does not use.
        let fits = own.len() * whole.element_bytes(side) <= self.output_bytes;
        let mut arrays = fits.then_some(Area::Output).into_iter().chain([1, 0].map(Area::Work));
        let idle = arrays
            .find(|&area| !is_chunked && area != source.start.area && area != target.start.area);

        let rounds = (0..chunks.rounds.count()).map(|number| {
            let (mut round, chunk) = (Round::default(), chunks.of(&own, number));
            let (is_new, turn) = if is_chunked { (true, number % 2) } else { (number == 0, 0) };
            let transforms = stage.axes != 0 && !chunk.is_empty();
            let scratch = (transforms && !stays)
                .then(|| self.array(idle.unwrap_or(Area::Scratch(turn)), 0, chunk.clone(), side));
            let ready = scratch.as_ref().unwrap_or(source);
            round
                .before_sending
                .extend((transforms && is_new).then(|| self.transform(stage, source, ready)));

            let receivers =
                receivers.iter().filter(|(peer, _)| chunks.rounds.meet(rank, *peer, number));
            let parts = receivers.map(|(peer, block)| (*peer, chunk.intersection(block)));
            for packed in self.post(parts, ready, Area::Outbox(number % 2), side, &mut round.sends)
            {
                round.before_sending.push(copy(ready, &packed.block, &packed));
            }
            let kept =
                Some(chunk.intersection(&target.block)).filter(|kept| is_new && !kept.is_empty());
            round.after_sending.extend(kept.map(|kept| copy(ready, &kept, target)));

            let arriving = |block| chunks.of(block, number).intersection(&target.block);
            let senders =
                senders.iter().filter(|(peer, _)| chunks.rounds.meet(*peer, rank, number));
            let parts = senders.map(|(peer, block)| (*peer, arriving(block)));
            for packed in
                self.post(parts, target, Area::Inbox(number % 2), side, &mut round.receives)
            {
                round.after_receiving.push(copy(&packed, &packed.block, target));
            }
            round
        });
        let rounds = rounds.collect();
        self.program.exchanges.push(rounds);
    }

    /// Adds the messages for `parts` of `array`. Those that are not packed there go through `mailbox`,
    /// and it gives their places in that.
    fn post(
        &mut self,
        parts: impl Iterator<Item = (usize, Block)>,
        array: &Array,
        mailbox: Area,
        side: Side,
        messages: &mut Vec<Message>,
    ) -> Vec<Array> {
        let mut packed: Vec<Array> = Vec::new();
        for (peer, part) in parts.filter(|(_, part)| !part.is_empty()) {
            let bytes = part.len() * array.element_bytes;
            let start = if array.holds_packed(&part) {
                array.spot(&part)
            } else {
                let offset = packed.last().map_or(0, |it| it.end().next_multiple_of(ALIGNMENT));
                packed.push(self.array(mailbox, offset, part, side));
                Spot { area: mailbox, offset }
            };
            messages.push(Message { peer, spot: start, bytes });
        }
        packed
    }
}
