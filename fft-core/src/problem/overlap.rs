//! Decides whether two elements of a strided array share an address.
//!
//! They do if some index difference `d ≠ 0`, with `|dᵢ| < lengthᵢ`, has `Σ dᵢ·strideᵢ = 0`. That is
//! a knapsack problem, so strides that do not nest get a search with a limit on its work.

/// Index differences to try before giving up: some tens of milliseconds.
const WORK_LIMIT: usize = 1 << 22;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Overlap {
    None,
    Found,
    Undecided,
}

/// One axis, and what the axes with smaller strides can add up to.
struct Level {
    last_index: i64,
    stride: i64,
    inner_reach: i64,
    /// The greatest common divisor of the inner strides; 0 if there are none.
    inner_divisor: i64,
}

impl Level {
    fn nests(&self) -> bool {
        self.stride > self.inner_reach
    }
}

/// Orders `(length, stride)` axes by rising stride. Their span must fit an `isize`.
fn levels(mut axes: Vec<(usize, isize)>) -> Vec<Level> {
    axes.retain(|&(length, _)| length > 1);
    axes.sort_by_key(|(_, stride)| stride.unsigned_abs());
    let (mut inner_reach, mut inner_divisor) = (0, 0);
    let level = |(length, stride): (usize, isize)| {
        let (last_index, stride) = (length as i64 - 1, stride.unsigned_abs() as i64);
        let level = Level { last_index, stride, inner_reach, inner_divisor };
        inner_reach += last_index * stride;
        inner_divisor = crate::gcd(inner_divisor as usize, stride as usize) as i64;
        level
    };
    axes.into_iter().map(level).collect()
}

/// Whether each stride steps over all that the smaller ones reach, which rules out any overlap.
pub(super) fn nest(axes: Vec<(usize, isize)>) -> bool {
    levels(axes).iter().all(Level::nests)
}

pub(super) fn search(axes: Vec<(usize, isize)>) -> Overlap {
    let levels = levels(axes);
    let mut elements = 1_i64;
    for level in &levels {
        elements = elements.saturating_mul(level.last_index + 1);
        let addresses = level.inner_reach + level.last_index * level.stride + 1;
        if elements > addresses {
            return Overlap::Found;
        }
    }
    // By symmetry, the outermost axis on which the two indices differ has a positive difference.
    let mut work = WORK_LIMIT;
    (1..=levels.len())
        .filter(|&count| !levels[count - 1].nests())
        .map(|count| solve(&levels[..count], 0, 1, &mut work))
        .find(|&outcome| outcome != Overlap::None)
        .unwrap_or(Overlap::None)
}

/// Looks for differences that add up to `target`, the outermost being at least `least`.
fn solve(levels: &[Level], target: i64, least: i64, work: &mut usize) -> Overlap {
    let Some((level, inner)) = levels.split_last() else {
        return if target == 0 { Overlap::Found } else { Overlap::None };
    };
    let lowest = -(level.inner_reach - target).div_euclid(level.stride);
    let highest = (target + level.inner_reach).div_euclid(level.stride);
    for difference in lowest.max(-level.last_index).max(least)..=highest.min(level.last_index) {
        let Some(left) = work.checked_sub(1) else { return Overlap::Undecided };
        *work = left;
        let rest = target - difference * level.stride;
        if rest.checked_rem(level.inner_divisor).unwrap_or(rest) == 0 {
            match solve(inner, rest, i64::MIN, work) {
                Overlap::None => {}
                outcome => return outcome,
            }
        }
    }
    Overlap::None
}
