//! What measuring has found, for the whole process. Applications reach it through `anyfft::wisdom`.

mod fftw;
mod format;
mod key;
mod limit;
mod scanner;

use std::collections::HashSet;
use std::hash::{BuildHasherDefault, DefaultHasher};

use fft_core::fork::Mirrored;
use fft_core::{Descriptor, Error, Problem, Result};
pub use format::read_block;
use format::{ESTIMATE, Entries};
pub use limit::{MAX_BYTES, too_large};

use crate::simd::Simd;

/// Between the names of a problem's methods.
const SEPARATOR: &str = " | ";
/// The estimates that may wait to become entries.
const MOST_PLANNED: usize = 1024;

/// A way in to the wisdom. They share ours, but each keeps the FFTW text that came through it, because
/// a program that uses two precisions has a file for each.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Interface {
    /// The Rust API and `anyfft.h`.
    Native,
    /// The `fftw_` functions.
    FftwDouble,
    /// The `fftwf_` functions.
    FftwSingle,
}

#[derive(Clone)]
struct Store {
    entries: Entries,
    /// Their size as text.
    bytes: usize,
    /// Whether any of them is more than an estimate.
    has_measurements: bool,
    /// Estimates that are not entries yet. Writing a key takes longer than finding a cached plan, and most
    /// programs never ask for their wisdom.
    planned: HashSet<Descriptor, BuildHasherDefault<DefaultHasher>>,
    /// For each [`Interface`].
    fftw: [fftw::Kept; 3],
}

static STORE: Mirrored<Store> = Mirrored::new(Store::EMPTY, Store::EMPTY);

impl Store {
    const EMPTY: Self = Self {
        entries: Entries::new(),
        bytes: 0,
        has_measurements: false,
        planned: HashSet::with_hasher(BuildHasherDefault::new()),
        fftw: [fftw::Kept::EMPTY; 3],
    };

    /// Adds all of `entries`, or none if an export could then not be imported again.
    fn add(&mut self, mut entries: Entries, fftw_bytes: usize) -> Result<()> {
        entries.retain(|key, methods| methods != ESTIMATE || !self.entries.contains_key(key));
        let size = |(key, methods): (&String, &String)| format::entry_bytes(key, methods);
        let replaced = entries.keys().filter_map(|key| self.entries.get_key_value(key));
        let bytes = self.bytes + entries.iter().map(size).sum::<usize>()
            - replaced.map(size).sum::<usize>();
        let fftw_bytes = self.fftw.iter().map(|kept| kept.bytes).fold(fftw_bytes, usize::max);
        limit::check_size(bytes + fftw_bytes + format::FRAME_BYTES)?;
        self.has_measurements |= entries.values().any(|methods| methods != ESTIMATE);
        self.entries.extend(entries);
        self.bytes = bytes;
        Ok(())
    }

    fn enter_planned(&mut self) {
        for descriptor in std::mem::take(&mut self.planned) {
            if let (Ok(problem), Ok(simd)) = (descriptor.validate(), Simd::select()) {
                // A full store takes no more, as with measurements.
                let _ = self.add([(key::of(&problem, simd), ESTIMATE.into())].into(), 0);
            }
        }
    }
}

impl Interface {
    /// All the wisdom, as text. FFTW's comes first, since FFTW stops reading where its own ends.
    pub fn export(self) -> String {
        STORE.change(Store::enter_planned);
        STORE.read(|store| store.fftw[self as usize].write() + &format::write(&store.entries))
    }

    /// Adds the wisdom of `text`, or refuses it. Only FFTW's functions then still keep a part: the exports
    /// of FFTW's that came before the damage, which FFTW would have read.
    pub fn import(self, text: &str) -> Result<()> {
        let mut exports = Vec::new();
        let entries = format::parse(text, &mut exports);
        exports.first().map_or(Ok(()), |first| self.check_precision(first))?;
        match entries {
            Ok(entries) => self.add(&entries, &exports),
            Err(damage) if self == Self::Native => Err(damage),
            Err(damage) => self.add(&Entries::new(), &exports).and(Err(damage)),
        }
    }

    /// FFTW refuses another precision's wisdom. Kept, it would come first in a file that FFTW must read.
    fn check_precision(self, export: &fftw::Export) -> Result<()> {
        let own = match self {
            Self::Native => return Ok(()),
            Self::FftwDouble => "fftw_wisdom",
            Self::FftwSingle => "fftwf_wisdom",
        };
        match export.precision() {
            precision if precision.eq_ignore_ascii_case(own) => Ok(()),
            other => Err(Error::invalid("wisdom", other, format!("must be {own}"))),
        }
    }

    fn add(self, entries: &Entries, exports: &[fftw::Export]) -> Result<()> {
        STORE.change(|store| {
            if exports.is_empty() {
                return store.add(entries.clone(), 0);
            }
            let mut kept = store.fftw[self as usize].clone();
            kept.add(exports);
            store.add(entries.clone(), kept.bytes).map(|()| store.fftw[self as usize] = kept)
        })
    }

    /// Drops all the wisdom that it would export.
    pub fn forget(self) {
        STORE.change(|store| {
            (store.entries, store.bytes, store.has_measurements) = (Entries::new(), 0, false);
            store.planned = HashSet::default();
            store.fftw[self as usize] = fftw::Kept::EMPTY;
        });
    }

    /// Whether it keeps any entry of FFTW's. Those name their problem only by a hash.
    pub fn has_fftw_entries(self) -> bool {
        STORE.read(|store| store.fftw[self as usize].has_entries())
    }
}

/// The name of each sweep's method, if this processor has measured `problem` at this level.
pub fn recall(problem: &Problem, simd: Simd) -> Option<Vec<String>> {
    STORE.read(|store| {
        // Most programs never measure, and should not pay for a key.
        let methods =
            store.has_measurements.then(|| store.entries.get(&key::of(problem, simd)))??;
        (methods != ESTIMATE).then(|| methods.split(SEPARATOR).map(String::from).collect())
    })
}

/// Whether `problem` has been measured, or [noted](note_planned).
pub fn knows(problem: &Problem, simd: Simd) -> bool {
    let key = key::of(problem, simd);
    STORE.change(Store::enter_planned);
    STORE.read(|store| store.entries.contains_key(&key))
}

/// Notes that `descriptor` has been planned. In FFTW even an estimate leaves wisdom, which programs ask for.
pub fn note_planned(descriptor: &Descriptor) {
    if STORE.read(|store| store.planned.contains(descriptor)) {
        return;
    }
    STORE.change(|store| {
        store.planned.insert(descriptor.clone());
        if store.planned.len() > MOST_PLANNED {
            store.enter_planned();
        }
    });
}

pub(crate) fn remember(problem: &Problem, simd: Simd, methods: &[String]) {
    let entry = (key::of(problem, simd), methods.join(SEPARATOR).to_lowercase());
    // A full store only costs the next plan its measuring.
    let _ = STORE.change(|store| store.add([entry.clone()].into(), 0));
}
