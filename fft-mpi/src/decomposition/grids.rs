//! The grids of ranks that are worth trying: slabs, which cut one axis, and pencils, which cut two.

use std::cmp::Reverse;
use std::collections::BTreeSet;

/// Only the longest few axes are ever cut.
const MOST_AXES: usize = 4;

/// Each has a count of parts for every axis. `users` are the grids that the user's blocks suggest.
pub(super) fn candidates(
    shape: &[usize],
    ranks: usize,
    users: &[Vec<usize>],
) -> BTreeSet<Vec<usize>> {
    let mut axes = Vec::from_iter(0..shape.len());
    axes.sort_by_key(|&axis| Reverse(shape[axis]));
    axes.truncate(MOST_AXES);
    let pairs =
        axes.iter().flat_map(|&a| axes.iter().filter(move |&&b| a < b).map(move |&b| [a, b]));
    let pairs = Vec::from_iter(pairs.filter(|_| shape.len() > 2));

    // Pencils on one grid keep a cut from each to the next, so a rank meets only its row or column.
    let of_users = users.iter().filter_map(|grid| {
        let parts = Vec::from_iter(grid.iter().copied().filter(|&parts| parts > 1));
        <[usize; 2]>::try_from(parts).ok().filter(|[rows, columns]| rows * columns <= ranks)
    });
    let even = pairs.iter().map(|pair| most_even(pair.map(|axis| shape[axis]), ranks));
    let pencils = BTreeSet::from_iter(even.chain(of_users));

    let grid = |cut: &[usize], parts: &[usize]| {
        let mut grid = vec![1; shape.len()];
        cut.iter().zip(parts).for_each(|(&axis, &parts)| grid[axis] = parts);
        grid
    };
    let slabs = axes.iter().map(|&axis| grid(&[axis], &[ranks]));
    slabs
        .chain(pairs.iter().flat_map(|pair| pencils.iter().map(|parts| grid(pair, parts))))
        .collect()
}

/// The rows and columns with the smallest largest block, and then the squarest.
fn most_even([height, width]: [usize; 2], ranks: usize) -> [usize; 2] {
    let grids = (1..=ranks).map(|rows| [rows, ranks / rows]);
    let rating = |&[rows, columns]: &[usize; 2]| {
        (height.div_ceil(rows) * width.div_ceil(columns), rows.abs_diff(columns))
    };
    grids.min_by_key(rating).unwrap_or([1, 1])
}
