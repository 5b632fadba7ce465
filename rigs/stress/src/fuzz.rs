//! The fuzzer's targets. Each takes any bytes, and panics if it finds a fault.

use std::ffi::c_int;
use std::sync::LazyLock;

use anyfft::{
    ArrayType, Descriptor, Device, Error, Extent, Norm, PlanKind, Precision, R2rKind, Response,
    Window, wisdom,
};
use anyfft_conformance::{Case, Signal, check};

use crate::heap;

/// Larger cases would leave time for few.
const MOST_ELEMENTS: usize = 1 << 14;

static LEVELS: LazyLock<Vec<Device>> = LazyLock::new(crate::levels);

/// A token is refused, or prints as one that means the same. Planning it, in little memory, gives a plan
/// or an error.
pub fn token(bytes: &[u8]) {
    let Ok(descriptor) = String::from_utf8_lossy(bytes).parse::<Descriptor>() else { return };
    let again: Descriptor = descriptor.to_string().parse().expect("what it prints, it reads");
    assert_eq!(again.to_string(), descriptor.to_string());
    let problem = descriptor.validate();
    assert_eq!(again.validate(), problem);
    let descriptor = descriptor.expected_calls(1);
    let explanation = heap::capped(1 << 20, || match descriptor.kind().is_filter() {
        true => Ok(crate::filter(&LEVELS[0], &descriptor)?.explain()),
        false => Ok(descriptor.plan(&LEVELS[0])?.explain()),
    });
    match explanation {
        Ok(explanation) => assert!(problem.is_ok() && !explanation.is_empty()),
        Err(Error::OutOfMemory { .. }) => assert!(problem.is_ok()),
        Err(error) => assert_eq!(Err(error), problem),
    }
}

/// Wisdom is refused whole, or survives an export. Whatever methods it names, a result is right.
pub fn wisdom(bytes: &[u8]) {
    static KNOWN: LazyLock<(Case, String)> = LazyLock::new(|| {
        let descriptor = Descriptor::real_forward::<f32>([12, 34]);
        wisdom::forget();
        descriptor.clone().expected_calls(1 << 20).plan(&LEVELS[0]).expect("it is valid");
        let key =
            Vec::from_iter(wisdom::export().split_whitespace().skip(2).take(2).map(String::from));
        (Case::new(descriptor, Signal::Random, 0), key.join(" "))
    });
    let ((case, key), text) = (&*KNOWN, String::from_utf8_lossy(bytes));
    // A fuzzer would never find a checksum.
    let words = Vec::from_iter(text.split_whitespace());
    let block = format!("anyfft-wisdom 1;\n{key} {};\n", words.join(" ").to_lowercase());
    let sealed = format!("{block}end {:08x};\n", crc32fast::hash(block.as_bytes()));

    for text in [&*text, &sealed] {
        wisdom::forget();
        let (empty, outcome, exported) = (wisdom::export(), wisdom::import(text), wisdom::export());
        let first = fft_cpu::wisdom::read_block(text.as_bytes()).expect("a slice can be read");
        assert!(text.starts_with(&first));
        if outcome.is_err() {
            assert_eq!(exported, empty);
            continue;
        }
        wisdom::forget();
        wisdom::import(&exported).expect("what it exports, it imports");
        assert_eq!(wisdom::export(), exported);
        assert_eq!(check(&LEVELS[0], case).failure(), None);
    }
}

/// The descriptor that the bytes choose is invalid, or keeps the whole contract. Gives whether it ran.
pub fn execution(bytes: &[u8]) -> bool {
    let choices = &mut Choices(bytes.iter());
    let (device, descriptor) = (&LEVELS[choices.below(LEVELS.len())], choices.descriptor());
    let lengths = descriptor.lengths().iter().chain(descriptor.batch_lengths());
    let elements = lengths.copied().fold(1, usize::saturating_mul);
    let Ok(problem) = descriptor.validate() else { return false };
    let spans = [problem.input(), problem.output()].map(|side| side.plane_lengths()[0]);
    if elements > MOST_ELEMENTS || spans.iter().any(|&span| span > 16 * MOST_ELEMENTS) {
        return false;
    }
    let case = Case::new(descriptor, Signal::Random, 0);
    assert_eq!(check(device, &case).failure(), None, "on {device}: {case}");
    true
}

/// Bytes as decisions. Past their end each is the first, and plainest.
struct Choices<'a>(std::slice::Iter<'a, u8>);

impl Choices<'_> {
    fn below(&mut self, count: usize) -> usize {
        usize::from(self.0.next().copied().unwrap_or(0)) % count
    }

    fn of<T: Copy>(&mut self, all: &[T]) -> T {
        all[self.below(all.len())]
    }

    fn lengths(&mut self, count: usize) -> Vec<usize> {
        let mut length = || match self.below(8) {
            0..4 => 1 + self.below(8),
            4..6 => 1 + self.below(256),
            6 => (1 + self.below(64)) * (1 + self.below(64)),
            _ => 1 + self.below(32) * 256 + self.below(256),
        };
        (0..count).map(|_| length()).collect()
    }

    /// Axes that nest in any order, with gaps, reversals, and now and then a stride at random.
    fn strides(&mut self, lengths: &[usize]) -> Vec<isize> {
        let (mut left, mut step) = (Vec::from_iter((0..lengths.len()).rev()), 1);
        let mut strides = vec![0; lengths.len()];
        while !left.is_empty() {
            let axis = left.remove(self.below(left.len()));
            step += self.of(&[0, 0, 0, 1, 2, 5]);
            strides[axis] = match self.below(16) {
                0..12 => step,
                12..15 => -step,
                _ => self.below(41) as isize - 20,
            };
            step = step.saturating_mul(lengths[axis] as isize).min(1 << 40);
        }
        strides
    }

    fn extents(&mut self, lengths: &[usize]) -> Vec<Extent> {
        let extent = |&length: &usize| match self.below(6) {
            0..3 => Extent::Whole,
            3 => Extent::Frequencies(length - self.below(length)),
            _ => {
                let end = length - self.below(length);
                Extent::Range(self.below(end)..end)
            }
        };
        lengths.iter().map(extent).collect()
    }

    fn kernel(&mut self, filter: Descriptor) -> Descriptor {
        let taps = Vec::from_iter(filter.lengths().iter().map(|&length| 1 + self.below(length)));
        let kernels = Vec::from_iter(filter.batch_lengths().iter().map(|&all| self.of(&[1, all])));
        let responses: [fn(_) -> _; 3] =
            [|_| Response::Spectrum, Response::Convolution, Response::Correlation];
        filter.with_response(self.of(&responses)(taps)).kernel_batch(kernels)
    }

    fn descriptor(&mut self) -> Descriptor {
        let (kind, precision) = (self.of(PlanKind::ALL), self.of(Precision::ALL));
        let (rank, batch_rank) = (self.of(&[1, 1, 2, 2, 3, 4]), self.of(&[0, 0, 1, 2]));
        let r2r_rank = if kind == PlanKind::RealToReal { rank } else { 0 };
        let mut it = Descriptor::new(kind, precision, self.lengths(rank))
            .batch_axes(self.lengths(batch_rank))
            .with_r2r_kinds(Vec::from_iter((0..r2r_rank).map(|_| self.of(R2rKind::ALL))))
            .norm(self.of(Norm::ALL))
            .scale(self.of(&[1.0, -0.25]))
            .threads(self.of(&[1, 1, 1, 2]));
        // Unscaled sums would not fit a half.
        if precision == Precision::Half {
            it = it.norm(Norm::Ortho);
        }
        if kind.is_filter() {
            it = self.kernel(it.norm(Norm::None));
        }
        if self.below(4) == 3 {
            let [input, output] = [(); 2].map(|()| self.extents(it.lengths()));
            it = it.input_extents(input).output_extents(output);
        }
        if self.below(8) == 7 {
            it = it.window(Window::Hamming);
        }
        let switches: [fn(_) -> _; 4] = [
            |it| it,
            Descriptor::in_place,
            Descriptor::disposable_input,
            Descriptor::hermitian_input,
        ];
        it = self.of(&switches)(it);
        for is_output in [false, true] {
            let layout = if is_output { it.output_layout() } else { it.input_layout() };
            let array_type = match (layout.array_type(), self.below(4) == 3) {
                (ArrayType::ComplexInterleaved, true) => ArrayType::ComplexPlanar,
                (ArrayType::HermitianInterleaved, true) => ArrayType::HermitianPlanar,
                (usual, _) => usual,
            };
            it = if is_output { it.output_type(array_type) } else { it.input_type(array_type) };
            if self.below(2) == 1 {
                let all = self.strides(&[it.batch_lengths(), layout.lengths()].concat());
                let (distances, strides) = all.split_at(it.batch_lengths().len());
                it = match is_output {
                    true => it.output_strides(strides).output_distances(distances),
                    false => it.input_strides(strides).input_distances(distances),
                };
            }
        }
        it
    }
}

/// libFuzzer's entry. `FUZZ_TARGET` names the target, and a panic aborts.
///
/// # Safety
/// `data` has `len` bytes.
#[unsafe(export_name = "LLVMFuzzerTestOneInput")]
unsafe extern "C" fn one_input(data: *const u8, len: usize) -> c_int {
    static TARGET: LazyLock<String> =
        LazyLock::new(|| std::env::var("FUZZ_TARGET").unwrap_or_default());
    // SAFETY: the caller vouches for it.
    let bytes = if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(data, len) } };
    match TARGET.as_str() {
        "token" => token(bytes),
        "wisdom" => wisdom(bytes),
        "execution" => _ = execution(bytes),
        other => panic!("there is no target `{other}`"),
    }
    0
}

#[cfg(fuzzing)]
#[global_allocator]
static ALLOCATOR: heap::Metered = heap::Metered;
