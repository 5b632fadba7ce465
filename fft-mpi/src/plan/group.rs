//! The ranks of a communicator, and how they come to agree.

use std::ffi::c_int;
use std::marker::PhantomData;
use std::mem::ManuallyDrop;

use anyfft::{Error, Result};
use mpi::collective::SystemOperation;
use mpi::ffi;
use mpi::raw::AsRaw;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives, Root};

#[derive(Clone, Copy)]
pub(super) enum Way {
    Send,
    Receive,
}

/// A communicator of our own, so that no message of the user's is ever taken for ours.
/// It stays in its thread whether an MPI's handles are pointers or integers.
pub(super) struct Group(ManuallyDrop<SimpleCommunicator>, PhantomData<*mut ()>);

impl Group {
    pub fn new(communicator: &impl Communicator) -> Result<Self> {
        check_running()?;
        if communicator.test_inter() {
            return Err(Error::unsupported("an inter-communicator: merge its two groups first"));
        }
        Ok(Self(ManuallyDrop::new(communicator.duplicate()), PhantomData))
    }

    pub fn rank(&self) -> usize {
        self.0.rank() as usize
    }

    /// Among the ranks that share its memory.
    pub fn local_rank(&self) -> usize {
        self.0.split_shared(self.0.rank()).rank() as usize
    }

    /// Gives every rank the same error, that of the first that has one.
    pub fn agree<T>(&self, result: Result<T>) -> Result<T> {
        let (own, mut first) = (if result.is_err() { self.0.rank() } else { c_int::MAX }, 0);
        self.0.all_reduce_into(&own, &mut first, SystemOperation::min());
        if first == c_int::MAX {
            return result;
        }
        let kind = match &result {
            Err(Error::Invalid { .. }) => 'i',
            Err(Error::Unsupported { .. }) => 's',
            Err(Error::Unavailable { .. }) => 'a',
            Err(Error::OutOfMemory { .. }) => 'm',
            _ => 'v',
        };
        let report = result.err().map(|error| format!("{kind}{error}"));
        let report = self.broadcast(first, &report.unwrap_or_default());
        let (kind, cause) = report.split_at(1);
        let on_rank = format!("on rank {first}: {cause}");
        Err(match kind {
            "i" => Error::invalid("call on rank", first, cause),
            "s" => Error::unsupported(on_rank),
            "a" => Error::unavailable("a rank's device", on_rank),
            "m" => Error::out_of_memory_in("a distributed plan", on_rank),
            _ => Error::vendor("a rank's device", 0, on_rank),
        })
    }

    /// The `text` of `root`.
    pub fn broadcast(&self, root: c_int, text: &str) -> String {
        let (root, mut bytes) = (self.0.process_at_rank(root), text.as_bytes().to_vec());
        let mut len = bytes.len();
        root.broadcast_into(&mut len);
        bytes.resize(len, 0);
        root.broadcast_into(&mut bytes[..]);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Every rank's `numbers`, of which all must have as many.
    pub fn gather(&self, numbers: &[usize]) -> Vec<usize> {
        let mut all = vec![0; numbers.len() * self.0.size() as usize];
        self.0.all_gather_into(numbers, &mut all[..]);
        all
    }

    /// # Safety
    /// MPI can reach `bytes` at `address`, which fit an `int`. Until the request is waited for, nothing
    /// else writes them, or reads those that are being received.
    pub unsafe fn start(
        &self,
        way: Way,
        peer: usize,
        address: *mut u8,
        bytes: usize,
    ) -> ffi::MPI_Request {
        let (data, count, peer, ranks) =
            (address.cast(), bytes as c_int, peer as c_int, self.0.as_raw());
        // SAFETY: the caller vouches for the memory, and the statics are set once MPI runs.
        unsafe {
            let (mut request, byte) = (ffi::RSMPI_REQUEST_NULL, ffi::RSMPI_UINT8_T);
            self.check(match way {
                Way::Receive => ffi::MPI_Irecv(data, count, byte, peer, 0, ranks, &mut request),
                Way::Send => ffi::MPI_Isend(data, count, byte, peer, 0, ranks, &mut request),
            });
            request
        }
    }

    /// # Safety
    /// Each request was started, and has not been waited for.
    pub unsafe fn wait(&self, requests: &mut Vec<ffi::MPI_Request>) {
        let (count, first) = (requests.len() as c_int, requests.as_mut_ptr());
        // SAFETY: the caller vouches for the requests.
        self.check(unsafe { ffi::MPI_Waitall(count, first, ffi::RSMPI_STATUSES_IGNORE) });
        requests.clear();
    }

    /// MPI's own failures end the job, as they do by default: its state is undefined after one.
    fn check(&self, status: c_int) {
        if status != ffi::MPI_SUCCESS as c_int {
            self.0.abort(status);
        }
    }
}

/// MPI itself would abort.
pub(super) fn check_running() -> Result<()> {
    match mpi::is_initialized() && !mpi::is_finalized() {
        true => Ok(()),
        false => {
            Err(Error::unavailable("MPI", "it has not been initialised, or has been finalised"))
        }
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if check_running().is_ok() {
            // SAFETY: it is not used again.
            unsafe { ManuallyDrop::drop(&mut self.0) };
        }
    }
}
