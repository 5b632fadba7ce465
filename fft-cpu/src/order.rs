//! Stable sorting by a whole number, compiled once. The standard library compiles a sort for each use, which
//! adds seconds to a build.

/// The indices of `keys`, from that of the least.
#[inline(never)]
fn ascending(keys: &[u64]) -> Vec<usize> {
    let mut indices = Vec::from_iter(0..keys.len());
    indices.sort_by_key(|&index| keys[index]);
    indices
}

pub fn sorted_by<E>(items: Vec<E>, key: impl Fn(&E) -> u64) -> Vec<E> {
    let order = ascending(&Vec::from_iter(items.iter().map(key)));
    let mut items = Vec::from_iter(items.into_iter().map(Some));
    order.into_iter().filter_map(|index| items[index].take()).collect()
}

/// The axes that have these strides, from the one whose neighbours lie closest.
pub fn densest_first(strides: &[isize]) -> Vec<usize> {
    ascending(&Vec::from_iter(strides.iter().map(|stride| stride.unsigned_abs() as u64)))
}
