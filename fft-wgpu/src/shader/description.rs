//! A kernel before it is known how its planes lie in buffers.

use fft_core::Precision;

pub struct Shader {
    /// It has an entry point `main`. Plane `i` gives it `read<i>(at)` or `write<i>(at, value)`.
    pub body: String,
    /// What `Real` and `Complex` are: single or double.
    pub precision: Precision,
    pub planes: Vec<Plane>,
    /// Whether it reads `table`, an array of its own type `Entry`.
    pub has_table: bool,
    /// Whether it reads `arguments`, of its own type `Arguments`.
    pub has_arguments: bool,
}

#[derive(Debug, Clone, Copy)]
pub struct Plane {
    pub precision: Precision,
    /// Whether each access is to two adjacent reals, as a `Complex`.
    pub is_paired: bool,
    /// Whether each such pair is an even number of reals from the origin.
    pub has_even_steps: bool,
    pub is_written: bool,
}

impl Plane {
    pub fn of_reals(precision: Precision, is_written: bool) -> Self {
        Self { precision, is_paired: false, has_even_steps: false, is_written }
    }
}

/// The start of an entry point, which knows its `thread` and its `group`. A large grid has several rows.
pub fn entry(threads: usize) -> String {
    format!(
        "@compute @workgroup_size({threads})
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(workgroup_id) id: vec3u,
    @builtin(num_workgroups) grid: vec3u,
) {{
    let group = id.y * grid.x + id.x;
"
    )
}

/// The same, with one `item` for each thread.
pub fn elementwise_entry(threads: usize) -> String {
    format!("{}    let item = group * {threads}u + thread;\n", entry(threads))
}
