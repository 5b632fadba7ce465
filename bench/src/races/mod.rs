//! The races, one a file, and what they share.

pub mod accuracy;
pub mod calls;
pub mod convolve;
pub mod jobs;
pub mod layouts;
pub mod memory;
pub mod peers;
pub mod planning;
pub mod threads;
pub mod variants;

use std::ffi::c_uint;
use std::path::PathBuf;

use anyfft::{Descriptor, Placement};
use anyhow::{Result, ensure};
use bench::timing;

use crate::abi::{Abi, Request};
use crate::arrays::Arrays;
use crate::cases::Case;

/// The libraries, and which cases to run.
pub struct Field {
    pub ours: Abi,
    pub fftw: Abi,
    pub fftw_wisdom: Option<PathBuf>,
    pub mkl: Option<Abi>,
    /// Those that the user named, to run instead of a race's own.
    pub tokens: Vec<Case>,
    pub words: Vec<String>,
}

impl Field {
    pub fn select(&self, own: Vec<Case>) -> Result<Vec<Case>> {
        let mut cases = if self.tokens.is_empty() { own } else { self.tokens.clone() };
        cases.retain(|case| self.is_selected(&case.to_string()));
        ensure!(!cases.is_empty(), "no case has {:?} in its name", self.words);
        Ok(cases)
    }

    pub fn is_selected(&self, name: &str) -> bool {
        let has = |word: &String| {
            name.split(' ').any(|part| word.split(',').any(|it| it.eq_ignore_ascii_case(part)))
        };
        self.words.iter().all(has)
    }

    pub fn share_fftw_wisdom(&self) -> Result<()> {
        self.fftw_wisdom.as_ref().map_or(Ok(()), |stem| self.fftw.share_wisdom(stem))
    }
}

pub struct Rival<'a> {
    pub name: &'static str,
    /// Makes so many calls.
    run: Box<dyn FnMut(u32) + 'a>,
}

impl<'a> Rival<'a> {
    pub fn new(name: &'static str, run: impl FnMut(u32) + 'a) -> Self {
        Self { name, run: Box::new(run) }
    }

    pub fn planned(
        name: &'static str,
        library: &'a Abi,
        request: &Request<'a>,
        effort: c_uint,
    ) -> Result<Self> {
        let plan = library.plan(request, effort)?;
        Ok(Self::new(name, move |calls| plan.run(calls)))
    }
}

/// The rivals whose results differ from the first one's, each with its distance in units of ε.
/// It leaves input on which they can run for ever.
pub fn strays(
    descriptor: &Descriptor,
    arrays: &Arrays,
    rivals: &mut [Rival<'_>],
) -> Vec<(&'static str, f64)> {
    let (mut first, mut strays) = (None, Vec::new());
    for rival in rivals {
        arrays.fill_with_valid_noise();
        (rival.run)(1);
        let result = arrays.result();
        let expected = first.get_or_insert_with(|| result.clone());
        let distance = bench::relative_error(&result, expected) / descriptor.precision().epsilon();
        if distance.is_nan() || distance >= 100.0 {
            strays.push((rival.name, distance));
        }
    }
    if descriptor.placement() == Placement::InPlace || descriptor.is_input_disposable() {
        arrays.fill(|_| 0.0);
    }
    strays
}

/// Refuses any [`strays`].
pub fn compare(descriptor: &Descriptor, arrays: &Arrays, rivals: &mut [Rival<'_>]) -> Result<()> {
    let strays = strays(descriptor, arrays, rivals);
    ensure!(strays.is_empty(), "the results of {descriptor} differ, in units of ε: {strays:?}");
    Ok(())
}

/// The seconds of one call of each.
pub fn time(rivals: &mut [Rival<'_>]) -> Vec<f64> {
    timing::medians(rivals.len(), |rival, calls| (rivals[rival].run)(calls))
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let logarithms: Vec<_> = values.into_iter().map(f64::ln).collect();
    (logarithms.iter().sum::<f64>() / logarithms.len() as f64).exp()
}

/// Prints the mean and the range of each column of `rows`.
pub fn summarize<const N: usize>(names: [&str; N], rows: &[[f64; N]]) {
    for (column, name) in names.into_iter().enumerate() {
        let values = rows.iter().map(|row| row[column]).filter(|value| !value.is_nan());
        let (least, most) =
            (values.clone().fold(f64::INFINITY, f64::min), values.clone().fold(0.0, f64::max));
        println!("{name}: {:.2}x, from {least:.2}x to {most:.2}x", geometric_mean(values));
    }
}

#[test]
fn each_rival_with_another_result_is_named() {
    let descriptor = &Descriptor::complex_forward::<f64>([8]);
    let arrays = &Arrays::new(descriptor, 0).unwrap();
    let gives = |name, value: f64| {
        Rival::new(name, move |_| {
            arrays.fill(|_| value);
            arrays.copy();
        })
    };
    let off_by = |epsilons: f64| 1.0 + epsilons * descriptor.precision().epsilon();
    let mut rivals =
        [("first", 1.0), ("near", off_by(8.0)), ("far", off_by(128.0)), ("nan", f64::NAN)]
            .map(|(name, value)| gives(name, value));
    let names = Vec::from_iter(strays(descriptor, arrays, &mut rivals).iter().map(|it| it.0));
    assert_eq!(names, ["far", "nan"]);
    assert!(compare(descriptor, arrays, &mut rivals[..2]).is_ok());
    assert!(compare(descriptor, arrays, &mut rivals).is_err());
}
