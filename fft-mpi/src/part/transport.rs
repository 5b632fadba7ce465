//! What is asked of MPI.

/// Of a message.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Way {
    /// To the peer.
    Send,
    /// From it.
    Receive,
}

/// A communicator that carries nobody else's messages. A failure ends the job.
///
/// # Safety
/// Each call does what its namesake in MPI does, and none unwinds.
pub unsafe trait Transport {
    /// This process's number.
    fn rank(&self) -> usize;

    /// How many there are.
    fn size(&self) -> usize;

    /// The least of every rank's number.
    fn minimum(&self, own: i32) -> i32;

    /// Every rank has as many `bytes`, and gets those of `root`.
    fn broadcast(&self, root: usize, bytes: &mut [u8]);

    /// `all` has room for as many bytes from each rank.
    fn gather(&self, own: &[u8], all: &mut [u8]);

    /// Starts a message, as one of those of `turn`, which is 0 or 1.
    ///
    /// # Safety
    /// MPI can reach `bytes` at `address`, which fit an `int`. Until the turn is waited for, nothing else
    /// writes them, or reads those that are being received.
    unsafe fn start(&mut self, turn: usize, way: Way, peer: usize, address: *mut u8, bytes: usize);

    /// Waits for the messages of `turn`.
    fn wait(&mut self, turn: usize);
}
