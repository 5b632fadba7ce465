//! What a rank's programs work in. Those that never run at once share it.

use std::collections::BTreeMap;

use anyfft::{Buffer, Device, PinnedBuffer, Result};

use crate::program::{Area, Message, Program, Round};

pub(super) struct Memory {
    pub areas: BTreeMap<Area, Buffer<u8>>,
    /// Shared by the plans, which run one at a time.
    pub workspace: Buffer<u8>,
    /// For an MPI that cannot reach the device: a round's sends, and its receives, for two rounds.
    pub staging: Option<[[PinnedBuffer<u8>; 2]; 2]>,
}

impl Memory {
    pub fn new(device: &Device) -> Result<Self> {
        Ok(Self { areas: BTreeMap::new(), workspace: device.zeros(0)?, staging: None })
    }

    /// Even if it fails, it still suits the programs that it suited before.
    pub fn make_room(
        &mut self,
        device: &Device,
        program: &Program,
        workspace: usize,
    ) -> Result<()> {
        for (&area, &bytes) in &program.sizes {
            if self.areas.get(&area).is_none_or(|held| held.len() < bytes) {
                self.areas.insert(area, device.zeros(bytes)?);
            }
        }
        if self.workspace.len() < workspace {
            self.workspace = device.zeros(workspace)?;
        }
        Ok(())
    }

    /// The same for the program's messages on the host.
    pub fn make_staging(&mut self, device: &Device, program: &Program) -> Result<()> {
        let most = |way: usize, messages: fn(&Round) -> &[Message]| {
            let bytes = |round| messages(round).iter().map(|message| message.bytes).sum();
            let held = self.staging.as_ref().map_or(0, |turns| turns[0][way].len());
            program.exchanges.iter().flatten().map(bytes).fold(held, usize::max)
        };
        let sizes = [most(0, |round| &round.sends), most(1, |round| &round.receives)];
        let pair = || Result::Ok([device.pinned_zeros(sizes[0])?, device.pinned_zeros(sizes[1])?]);
        self.staging = Some([pair()?, pair()?]);
        Ok(())
    }

    /// Those on the device.
    pub fn bytes(&self) -> usize {
        self.areas.values().map(Buffer::len).sum::<usize>() + self.workspace.len()
    }
}
