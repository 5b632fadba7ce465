//! Counts what a rank's program would send, without running it.

use anyfft::Placement;

use crate::Decomposition;
use crate::program::Program;
use crate::rounds::CPU_CHUNK_BYTES;

/// What one rank sends to others in one transform on CPUs, and the memory that it needs for that.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Traffic {
    /// Its calls of `MPI_Isend`.
    pub messages: usize,
    /// What they carry.
    pub bytes: usize,
    /// Its arrays and message buffers, besides the input and the output.
    pub buffer_bytes: usize,
}

impl Decomposition {
    /// What `rank` would send, if there is such a rank.
    pub fn traffic(&self, rank: usize) -> Option<Traffic> {
        let program = (rank < self.inputs.len())
            .then(|| Program::new(self, rank, CPU_CHUNK_BYTES, Placement::OutOfPlace))?;
        let sends = || program.exchanges.iter().flatten().flat_map(|round| &round.sends);
        Some(Traffic {
            messages: sends().map(|message| message.parts().len()).sum(),
            bytes: sends().map(|message| message.bytes).sum(),
            buffer_bytes: program.sizes.values().sum(),
        })
    }
}
