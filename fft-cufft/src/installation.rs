//! Where cuFFT and NVRTC may be, in the order in which they are tried.

use std::ffi::c_int;
use std::path::PathBuf;

use fft_gpu::installation::{loaders_path, matching_each, named_by, prefixes, site_packages};

use crate::layout::LAYOUT;

/// The major versions of CUDA, newest first. NVRTC has it in its name, and cuFFT has one less.
pub const RELEASES: [c_int; 2] = [13, 12];
/// CUDA 13 has no code for a lower compute capability, such as a V100's 70.
const LEAST_CAPABILITY_IN_13: c_int = 75;

/// The releases that the driver runs: those that suit every GPU, and then any that is too new for one but may serve
/// another. A release that is newer than the driver would load, and then fail at its first plan.
pub fn releases(newest_for_driver: c_int, least_capability: c_int) -> [Vec<c_int>; 2] {
    let runnable = RELEASES.into_iter().filter(|&release| release <= newest_for_driver);
    runnable.partition(|&release| release < 13 || least_capability >= LEAST_CAPABILITY_IN_13).into()
}

/// The file that `name` gives for each release. A group of releases is sought in every folder before the next group.
pub fn candidates(name: fn(c_int) -> String, groups: &[Vec<c_int>]) -> Vec<PathBuf> {
    let (folders, mut files) = (folders(), Vec::new());
    for releases in groups {
        for folder in &folders {
            files.extend(releases.iter().map(|&release| folder.join(name(release))));
        }
    }
    files
}

fn folders() -> Vec<PathBuf> {
    let under = |roots: Vec<PathBuf>, folders: &'static [&str]| {
        roots.into_iter().flat_map(move |root| folders.iter().map(move |folder| root.join(folder)))
    };
    let named = ["CUDA_HOME", "CUDA_PATH"].into_iter().filter_map(named_by);
    (loaders_path().into_iter())
        .chain(under(named.collect(), LAYOUT.in_toolkit))
        .chain(matching_each(site_packages(), LAYOUT.in_wheels))
        .chain(under(prefixes(), LAYOUT.in_conda))
        .chain(matching_each((LAYOUT.system_root)(), LAYOUT.in_system))
        .collect()
}

#[test]
fn a_release_is_tried_in_the_order_that_suits_the_driver_and_the_gpus() {
    assert_eq!(releases(14, 90), [vec![13, 12], vec![]]);
    assert_eq!(releases(12, 90), [vec![12], vec![]]);
    let for_volta = candidates(|release| release.to_string(), &releases(13, 70));
    let names = Vec::from_iter(for_volta.iter().map(|file| file.file_name().unwrap()));
    assert!(names.is_sorted() && names[0] == "12" && names[names.len() - 1] == "13", "{names:?}");
}
