//! The ranks of a communicator, and how they come to agree.

use anyfft::{Error, Result};
use bytemuck::{bytes_of_mut, cast_slice, cast_slice_mut};

use super::transport::Transport;

/// It stays in its thread, as not every MPI lets another one call it.
pub struct Group(Box<dyn Transport>);

impl Group {
    /// The ranks that `transport` reaches.
    pub fn new(transport: impl Transport + 'static) -> Self {
        Self(Box::new(transport))
    }

    /// This process's number.
    pub fn rank(&self) -> usize {
        self.0.rank()
    }

    /// How many there are.
    pub fn size(&self) -> usize {
        self.0.size()
    }

    /// Gives every rank the same error, that of the first that has one.
    pub fn agree<T>(&self, result: Result<T>) -> Result<T> {
        let first = self.0.minimum(if result.is_err() { self.rank() as i32 } else { i32::MAX });
        if first == i32::MAX {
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
        let report = self.broadcast(first as usize, &report.unwrap_or_default());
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

    /// Whether it is so on every rank.
    pub fn all(&self, is_so: bool) -> bool {
        self.0.minimum(is_so.into()) == 1
    }

    /// The least of every rank's number.
    pub fn minimum(&self, own: i32) -> i32 {
        self.0.minimum(own)
    }

    /// Refuses, on this rank alone, a `text` that is not rank 0's.
    pub fn compare(&self, field: &'static str, text: &str) -> Result<()> {
        match self.broadcast(0, text) {
            roots if roots == text => Ok(()),
            roots => Err(Error::invalid(field, text, format!("rank 0 has {roots}"))),
        }
    }

    /// The `text` of `root`.
    fn broadcast(&self, root: usize, text: &str) -> String {
        let (mut len, mut bytes) = (text.len(), text.as_bytes().to_vec());
        self.0.broadcast(root, bytes_of_mut(&mut len));
        bytes.resize(len, 0);
        self.0.broadcast(root, &mut bytes);
        String::from_utf8_lossy(&bytes).into_owned()
    }

    /// Every rank's `numbers`, of which all must have as many.
    pub(super) fn gather(&self, numbers: &[usize]) -> Vec<usize> {
        let mut all = vec![0; numbers.len() * self.size()];
        self.0.gather(cast_slice(numbers), cast_slice_mut(&mut all));
        all
    }

    pub(super) fn transport(&mut self) -> &mut dyn Transport {
        &mut *self.0
    }
}
