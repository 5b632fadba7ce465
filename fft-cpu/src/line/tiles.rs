//! Lets the first sweep of the [four-step algorithm](super::four_step) write where it has read, with no second array.
//!
//! A line of `side²·depth` points has `side` columns, and each becomes a chunk. Every `run` columns
//! store their chunks among themselves, in runs of `run` bins. The line is then `run·depth` square
//! matrices of runs, and transposing each makes the chunks contiguous.

use std::ops::Range;

use crate::grid::Grid;

/// Matrices are transposed in tiles whose rows are about this long.
const TILE_ROW_BYTES: usize = 2048;

pub struct Tiles {
    element: usize,
    run: usize,
    side: usize,
    depth: usize,
    /// Along the side of a matrix, and of a tile.
    runs: usize,
    runs_per_tile: usize,
    tiles: usize,
}

impl Tiles {
    /// `run` divides `side`.
    pub fn new(element: usize, run: usize, side: usize, depth: usize) -> Self {
        let (runs, runs_per_tile) = (side / run, TILE_ROW_BYTES.div_ceil(run * element));
        Self { element, run, side, depth, runs, runs_per_tile, tiles: runs.div_ceil(runs_per_tile) }
    }

    /// Where the first sweep stores the first run of a chunk, in bytes.
    pub fn chunk_start(&self, chunk: usize) -> usize {
        (chunk % self.run * self.side * self.depth + chunk / self.run * self.run) * self.element
    }

    /// Where it stores the others. The last few `radices` multiply to the depth.
    pub fn chunk_grid(&self, radices: &[usize]) -> Grid {
        let is_in_matrix = |count: &usize| radices[..*count].iter().product::<usize>() <= self.runs;
        let (low, high) = radices.split_at((1..=radices.len()).take_while(is_in_matrix).count());
        let mut grid = Grid::output(low, self.row_stride() as isize);
        grid.digits.extend(Grid::output(high, (self.side * self.element) as isize).digits);
        grid
    }

    fn row_stride(&self) -> usize {
        self.run * self.side * self.depth * self.element
    }

    /// The pieces of work that [`transpose`](Self::transpose) all the matrices.
    pub fn pieces(&self) -> usize {
        self.run * self.depth * self.tiles
    }

    /// Swaps half of a row of tiles, from the diagonal on and round the end, with their mirror images.
    ///
    /// # Safety
    /// `line` is a whole line. Other pieces may run at once, since they share no run.
    pub unsafe fn transpose<T>(&self, piece: usize, line: *mut T) {
        let (matrix, tile) =
            (line.wrapping_add(piece / self.tiles * self.side), piece % self.tiles);
        let at = |row, column| {
            matrix.wrapping_byte_add(row * self.row_stride()).wrapping_add(column * self.run)
        };
        // Of two tiles that are exactly opposite, the first does the swap.
        let steps = 1 + (self.tiles - usize::from(tile >= self.tiles / 2)) / 2;
        for step in 0..steps {
            for row in self.runs_of(tile) {
                let columns = self.runs_of((tile + step) % self.tiles);
                for column in columns.filter(|&column| step > 0 || column < row) {
                    // SAFETY: both runs lie within the matrix, on either side of its diagonal.
                    unsafe {
                        std::ptr::swap_nonoverlapping(at(row, column), at(column, row), self.run)
                    };
                }
            }
        }
    }

    fn runs_of(&self, tile: usize) -> Range<usize> {
        tile * self.runs_per_tile..self.runs.min((tile + 1) * self.runs_per_tile)
    }
}
