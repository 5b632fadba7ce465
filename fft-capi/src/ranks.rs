//! A communicator, as `ranks.h` hands it over. Only that file knows which MPI there is.

use std::ffi::{c_int, c_void};

use fft_mpi::internal::{Transport, Way};

type Communicator = *mut c_void;
/// Room for any MPI's `MPI_Request`.
type Request = usize;

/// `struct ranks`. It owns its communicator.
#[repr(C)]
pub struct Ranks {
    communicator: Communicator,
    pub rank: c_int,
    size: c_int,
    pub local_rank: c_int,
    minimum: unsafe extern "C" fn(Communicator, c_int) -> c_int,
    broadcast: unsafe extern "C" fn(Communicator, root: c_int, *mut u8, c_int),
    gather: unsafe extern "C" fn(Communicator, *const u8, c_int, all: *mut u8),
    start: unsafe extern "C" fn(Communicator, bool, peer: c_int, *mut u8, c_int) -> Request,
    wait: unsafe extern "C" fn(Request),
    release: unsafe extern "C" fn(Communicator),
}

pub struct Connection {
    ranks: Ranks,
    requests: [Vec<Request>; 2],
}

impl Connection {
    pub fn new(ranks: Ranks) -> Self {
        Self { ranks, requests: Default::default() }
    }
}

// SAFETY: each function of `ranks.h` is one call of MPI, on a duplicate that ends the job if it fails.
unsafe impl Transport for Connection {
    fn rank(&self) -> usize {
        self.ranks.rank as usize
    }

    fn size(&self) -> usize {
        self.ranks.size as usize
    }

    fn minimum(&self, own: i32) -> i32 {
        // SAFETY: the communicator lives until this is dropped.
        unsafe { (self.ranks.minimum)(self.ranks.communicator, own) }
    }

    fn broadcast(&self, root: usize, bytes: &mut [u8]) {
        let Ranks { communicator, broadcast, .. } = self.ranks;
        // SAFETY: as above, and the count is the slice's.
        unsafe { broadcast(communicator, root as c_int, bytes.as_mut_ptr(), bytes.len() as c_int) }
    }

    fn gather(&self, own: &[u8], all: &mut [u8]) {
        assert_eq!(all.len(), own.len() * self.size());
        let Ranks { communicator, gather, .. } = self.ranks;
        // SAFETY: as above, and there is room for every rank's.
        unsafe { gather(communicator, own.as_ptr(), own.len() as c_int, all.as_mut_ptr()) }
    }

    unsafe fn start(&mut self, turn: usize, way: Way, peer: usize, address: *mut u8, bytes: usize) {
        let Ranks { communicator, start, .. } = self.ranks;
        // SAFETY: the caller vouches for the memory.
        let request = unsafe {
            start(communicator, way == Way::Send, peer as c_int, address, bytes as c_int)
        };
        self.requests[turn].push(request);
    }

    fn wait(&mut self, turn: usize) {
        // SAFETY: each was started, and is waited for once.
        self.requests[turn].drain(..).for_each(|request| unsafe { (self.ranks.wait)(request) });
    }
}

impl Drop for Ranks {
    fn drop(&mut self) {
        // SAFETY: it is not used again.
        unsafe { (self.release)(self.communicator) }
    }
}
