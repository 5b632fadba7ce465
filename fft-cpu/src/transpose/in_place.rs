//! A transposition of a packed matrix within its own memory, with scratch for only a block of it.
//!
//! A square swaps tiles with their mirror images. A wide matrix of `n` rows is cut into blocks of a few
//! columns, so that each row is a series of *runs*. Moving whole runs along the cycles of their permutation
//! makes each block contiguous, and each block is then transposed through scratch. Columns that do not
//! fill a block are set aside first. A tall matrix takes the same steps backwards. See Gustavson, Karlsson
//! and Kågström, "Parallel and cache-efficient in-place matrix storage format conversion" (2012).

use fft_core::Result;

use super::apart::Transposer;
use crate::grid::{room_for, uncritical};
use crate::machine::Machine;
use crate::primes::largest_divisor;
use crate::simd::Simd;
use crate::table::{Table, check_room};
use crate::threads::Team;

/// Runs are fetched in no order, so shorter ones would waste most of what memory delivers.
const LEAST_RUN_BYTES: usize = 256;

pub struct InPlaceTransposition {
    transposer: Transposer,
    element: usize,
    short: usize,
    long: usize,
    is_wide: bool,
    /// The elements of a run, or along a square's tile.
    run: usize,
    /// A bit for each run. It is clear for one run of each cycle, where following that starts.
    followers: Table<u8>,
    worker_bytes: usize,
    team: Team,
}

impl InPlaceTransposition {
    pub fn new(
        [rows, columns]: [usize; 2],
        element: usize,
        simd: Simd,
        team: Team,
    ) -> Result<Self> {
        // It needs far less, but finding the cycles of a matrix that no memory could hold would take hours.
        check_room((rows * columns).saturating_mul(element) / 8)?;
        let (short, long) = (rows.min(columns), rows.max(columns));
        let (run, worker_bytes) = if short == long {
            let side = LEAST_RUN_BYTES.div_ceil(element).min(short);
            (side, 2 * side * uncritical(side * element))
        } else {
            let fitting = Machine::current().second_level_block() / (short * element);
            let wanted = fitting.max(2 * LEAST_RUN_BYTES.div_ceil(element)).min(long);
            let divisor = largest_divisor(long, wanted);
            let run = if 2 * divisor >= wanted { divisor } else { wanted };
            (run, short * run * element)
        };
        let followers = followers(short, if short == long { 0 } else { long / run })?;
        Ok(Self {
            transposer: Transposer::new(element, simd),
            element,
            short,
            long,
            is_wide: rows < columns,
            run,
            followers,
            worker_bytes: room_for::<u8>(worker_bytes),
            team: team.for_work(long / run, (short * long).saturating_mul(element)),
        })
    }

    /// # Safety
    /// `matrix` is the whole matrix, and `scratch` has [`scratch_bytes`](Self::scratch_bytes).
    pub unsafe fn run(&self, matrix: *mut u8, scratch: *mut u8) {
        // SAFETY: the caller keeps the same contract.
        unsafe {
            if self.short == self.long {
                self.swap_tiles(matrix, scratch);
            } else if self.is_wide {
                self.move_remainder(matrix, scratch);
                self.follow_cycles(matrix, scratch);
                self.transpose_blocks(matrix, scratch);
            } else {
                self.transpose_blocks(matrix, scratch);
                self.follow_cycles(matrix, scratch);
                self.move_remainder(matrix, scratch);
            }
        }
    }

    /// # Safety
    /// As for [`run`](Self::run), like the three steps below.
    unsafe fn swap_tiles(&self, matrix: *mut u8, scratch: *mut u8) {
        let (side, tiles) = (self.run, self.short.div_ceil(self.run));
        let (stride, copy_stride) = (self.short * self.element, uncritical(side * self.element));
        let corner = |row: usize, column: usize| {
            matrix.wrapping_add(side * (row * stride + column * self.element))
        };
        let shape = |tiles: [usize; 2]| tiles.map(|tile| side.min(self.short - tile * side));
        let swap = |copies: *mut u8, row: usize, column: usize| {
            let pair =
                [(copies, [row, column]), (copies.wrapping_add(side * copy_stride), [column, row])];
            let pair = &pair[..if row == column { 1 } else { 2 }];
            // SAFETY: both tiles lie within the matrix, and both are copied before either is written.
            unsafe {
                for &(copy, [row, column]) in pair {
                    let [rows, columns] = shape([row, column]);
                    for line in 0..rows {
                        let from = corner(row, column).add(line * stride);
                        copy.add(line * copy_stride)
                            .copy_from_nonoverlapping(from, columns * self.element);
                    }
                }
                for &(copy, [row, column]) in pair {
                    let mirror = (corner(column, row), stride as isize);
                    self.transposer.run((copy, copy_stride as isize), mirror, shape([row, column]));
                }
            }
        };
        // Each row of tiles takes half of its swaps, from the diagonal on and round the end, so that all have
        // equal work. Of two tiles that are exactly opposite, the first does the swap.
        // SAFETY: no tile is in two swaps, and each worker has scratch of its own.
        unsafe {
            self.team.split(tiles, |worker, rows| {
                for row in rows {
                    for step in 0..=(tiles - usize::from(row >= tiles / 2)) / 2 {
                        swap(
                            scratch.wrapping_add(worker * self.worker_bytes),
                            row,
                            (row + step) % tiles,
                        );
                    }
                }
            });
        }
    }

    /// Between the ends of the long rows, and the last short rows of the transpose.
    unsafe fn move_remainder(&self, matrix: *mut u8, scratch: *mut u8) {
        let (rest, element) = (self.long % self.run, self.element);
        if rest == 0 {
            return;
        }
        let (whole_row, kept_row) = (self.long * element, (self.long - rest) * element);
        let ends = (matrix.wrapping_add(kept_row), whole_row as isize);
        let (last_rows, bytes) =
            (matrix.wrapping_add(self.short * kept_row), rest * self.short * element);
        let short_row = (self.short * element) as isize;
        // SAFETY: the remainder is smaller than a block, and waits in scratch while the rows close up or part.
        unsafe {
            if self.is_wide {
                self.transposer.run((ends.0, ends.1), (scratch, short_row), [self.short, rest]);
                for row in 1..self.short {
                    matrix.add(row * kept_row).copy_from(matrix.add(row * whole_row), kept_row);
                }
                last_rows.copy_from_nonoverlapping(scratch, bytes);
            } else {
                scratch.copy_from_nonoverlapping(last_rows, bytes);
                for row in (1..self.short).rev() {
                    matrix.add(row * whole_row).copy_from(matrix.add(row * kept_row), kept_row);
                }
                self.transposer.run((scratch, short_row), ends, [rest, self.short]);
            }
        }
    }

    /// Transposes the matrix of runs.
    unsafe fn follow_cycles(&self, matrix: *mut u8, scratch: *mut u8) {
        let (bytes, blocks) = (self.run * self.element, self.long / self.run);
        let shape = if self.is_wide { [self.short, blocks] } else { [blocks, self.short] };
        for leader in (0..self.short * blocks).filter(|&place| !has_bit(&self.followers, place)) {
            // SAFETY: a cycle stays among the runs, and the scratch holds at least one.
            unsafe {
                scratch.copy_from_nonoverlapping(matrix.add(leader * bytes), bytes);
                let (mut place, mut from) = (leader, origin(leader, shape));
                while from != leader {
                    matrix
                        .add(place * bytes)
                        .copy_from_nonoverlapping(matrix.add(from * bytes), bytes);
                    (place, from) = (from, origin(from, shape));
                }
                matrix.add(place * bytes).copy_from_nonoverlapping(scratch, bytes);
            }
        }
    }

    unsafe fn transpose_blocks(&self, matrix: *mut u8, scratch: *mut u8) {
        let shape = if self.is_wide { [self.short, self.run] } else { [self.run, self.short] };
        let [column_bytes, row_bytes] = shape.map(|length| (length * self.element) as isize);
        let bytes = self.short * self.run * self.element;
        // SAFETY: the blocks are apart, and each worker has scratch for one.
        unsafe {
            self.team.split(self.long / self.run, |worker, blocks| {
                let copy = scratch.add(worker * self.worker_bytes);
                for block in blocks.map(|block| matrix.add(block * bytes)) {
                    copy.copy_from_nonoverlapping(block, bytes);
                    self.transposer.run((copy, row_bytes), (block, column_bytes), shape);
                }
            });
        }
    }

    pub fn scratch_bytes(&self) -> usize {
        self.team.size() * self.worker_bytes
    }

    pub fn table_bytes(&self) -> usize {
        self.followers.bytes()
    }
}

/// Where the element at `place` of a transpose lay in the matrix of this shape.
fn origin(place: usize, [rows, columns]: [usize; 2]) -> usize {
    place % rows * columns + place / rows
}

fn has_bit(bits: &[u8], place: usize) -> bool {
    bits[place / 8] >> (place % 8) & 1 == 1
}

/// Marks every place but the least of each cycle that moves anything. A transposition and its inverse have the
/// same cycles.
fn followers(rows: usize, columns: usize) -> Result<Table<u8>> {
    let mut followers = Table::collect(std::iter::repeat_n(0, (rows * columns).div_ceil(8)))?;
    for leader in 0..rows * columns {
        if has_bit(&followers, leader) {
            continue;
        }
        // A place that stays where it is marks itself.
        let mut place = origin(leader, [rows, columns]);
        loop {
            followers[place / 8] |= 1 << (place % 8);
            place = origin(place, [rows, columns]);
            if place == leader {
                break;
            }
        }
    }
    Ok(followers)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_element_reaches_its_mirror_image() {
        // One block and many, with a remainder and without; squares of an odd and an even count of tiles.
        let oblongs = [[3, 5], [2, 100_003], [131, 4096], [700, 1009], [9, 65_536]];
        let shapes = oblongs.into_iter().flat_map(|[a, b]| [[a, b], [b, a]]);
        for [rows, columns] in shapes.chain([[1, 1], [7, 7], [130, 130], [256, 256]]) {
            for (words, threads) in [(1, 1), (2, 2), (3, 1), (4, 2)] {
                let simd = Simd::select().unwrap();
                let plan =
                    InPlaceTransposition::new([rows, columns], 4 * words, simd, Team::new(threads))
                        .unwrap();
                let mut matrix = Vec::from_iter(0..(rows * columns * words) as u32);
                let mut scratch = vec![0; plan.scratch_bytes()];
                // SAFETY: both have the plan's sizes.
                unsafe { plan.run(matrix.as_mut_ptr().cast(), scratch.as_mut_ptr()) };
                let is_right = |(index, &word): (usize, &u32)| {
                    let (column, row) = (index / words / rows, index / words % rows);
                    word as usize == (row * columns + column) * words + index % words
                };
                assert!(
                    matrix.iter().enumerate().all(is_right),
                    "{rows} x {columns} of {words} words"
                );
            }
        }
    }
}
