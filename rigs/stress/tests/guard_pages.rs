//! The CPU engine, with each array against a page that cannot be touched: first at its start, and then at
//! its end. Its tables are too, but for the slack that aligns them.
#![cfg(unix)]

#[path = "../../../conformance/tests/sample/mod.rs"]
mod sample;

use std::alloc::{self, GlobalAlloc, System};
use std::cell::Cell;
use std::ops::Range;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;
use std::ptr::null_mut;
use std::sync::Mutex;

use anyfft::backend::ALIGNMENT;
use anyfft::{ArrayType, Descriptor, Device, Layout, Placement, Precision};
use anyfft_conformance::Suite;

fn page() -> usize {
    // SAFETY: it only asks.
    unsafe { libc::sysconf(libc::_SC_PAGESIZE) as usize }
}

thread_local!(static IS_AT_END: Cell<bool> = const { Cell::new(false) });

fn map(bytes: usize) -> *mut u8 {
    let (inner, flags) = (bytes.next_multiple_of(page()), libc::MAP_PRIVATE | libc::MAP_ANONYMOUS);
    // SAFETY: it changes only the mapping that it makes.
    unsafe {
        let all = libc::mmap(null_mut(), inner + 2 * page(), libc::PROT_NONE, flags, -1, 0);
        assert_ne!(all, libc::MAP_FAILED);
        let first = all.byte_add(page());
        // QEMU refuses to protect no bytes.
        assert!(
            inner == 0 || libc::mprotect(first, inner, libc::PROT_READ | libc::PROT_WRITE) == 0
        );
        first.byte_add(if IS_AT_END.get() { inner - bytes } else { 0 }).cast()
    }
}

/// The pages of what `map` gave.
fn pages(start: *mut u8, bytes: usize) -> (*mut libc::c_void, usize) {
    (start.map_addr(|it| it / page() * page()).cast(), bytes.next_multiple_of(page()))
}

/// # Safety
/// It came from `map`, and is not used again.
unsafe fn unmap(start: *mut u8, bytes: usize) {
    let (first, inner) = pages(start, bytes);
    // SAFETY: the caller vouches for it.
    unsafe { libc::munmap(first.byte_sub(page()), inner + 2 * page()) };
}

struct Fencing;

/// The engine asks for its tables as bytes, with room to align them.
fn is_fenced(layout: alloc::Layout) -> bool {
    layout.align() == 1 && layout.size() > ALIGNMENT
}

// SAFETY: each block is freed in the way that it was made. New pages hold zeros.
unsafe impl GlobalAlloc for Fencing {
    unsafe fn alloc(&self, layout: alloc::Layout) -> *mut u8 {
        // SAFETY: the caller keeps the same contract.
        if is_fenced(layout) { map(layout.size()) } else { unsafe { System.alloc(layout) } }
    }

    unsafe fn dealloc(&self, start: *mut u8, layout: alloc::Layout) {
        // SAFETY: the caller keeps the same contract.
        unsafe {
            if is_fenced(layout) {
                unmap(start, layout.size())
            } else {
                System.dealloc(start, layout)
            }
        }
    }
}

#[global_allocator]
static ALLOCATOR: Fencing = Fencing;

/// Memory for the bytes `span` of a plane, and for no others.
struct Plane {
    first: *mut u8,
    span: Range<usize>,
}

impl Plane {
    fn new(span: Range<usize>, precision: Precision) -> Self {
        let mut plane = Self { first: map(span.len()), span };
        const REALS: usize = 13;
        let mut storage = [0_f64; REALS];
        let start = storage.as_mut_ptr().cast::<u8>();
        // SAFETY: the storage is aligned for any precision, and holds that many reals of the widest.
        let period = unsafe {
            for index in 0..REALS {
                precision.write(start.add(index * precision.bytes()), index as f64 / 64.0);
            }
            std::slice::from_raw_parts(start, REALS * precision.bytes())
        };
        for stretch in plane.bytes().chunks_mut(period.len()) {
            stretch.copy_from_slice(&period[..stretch.len()]);
        }
        plane
    }

    fn bytes(&mut self) -> &mut [u8] {
        // SAFETY: they are mapped, and only this reaches them.
        unsafe { std::slice::from_raw_parts_mut(self.first, self.span.len()) }
    }

    fn origin(&self) -> *mut u8 {
        self.first.wrapping_sub(self.span.start)
    }

    fn forbid_writing(&self) {
        let (first, bytes) = pages(self.first, self.span.len());
        // SAFETY: they are this plane's.
        assert_eq!(unsafe { libc::mprotect(first, bytes, libc::PROT_READ) }, 0);
    }
}

impl Drop for Plane {
    fn drop(&mut self) {
        // SAFETY: it is not used again.
        unsafe { unmap(self.first, self.span.len()) };
    }
}

/// For each plane, the bytes from its lowest element to its highest.
fn spans(descriptor: &Descriptor, side: &Layout) -> Vec<Range<usize>> {
    let lengths = side.lengths().iter().chain(descriptor.batch_lengths());
    let reaches = lengths.zip(side.strides().iter().chain(side.distances()));
    let reaches = reaches.map(|(&length, stride)| (length as isize - 1) * stride);
    let (back, on) = reaches.fold((0, 1), |(back, on), it| (back + it.min(0), on + it.max(0)));
    let element = side.array_type().element_bytes(descriptor.precision());
    let span = |&offset: &usize| {
        offset.wrapping_add_signed(back) * element..offset.wrapping_add_signed(on) * element
    };
    side.offsets()[..1 + usize::from(side.array_type().is_planar())].iter().map(span).collect()
}

/// Gives the output's planes afterwards.
fn run(device: &Device, descriptor: &Descriptor, is_at_end: bool) -> Vec<Plane> {
    IS_AT_END.set(is_at_end);
    let (plan, filter);
    let (call, bytes) = if descriptor.kind().is_filter() {
        filter = stress::filter(device, descriptor).unwrap();
        (filter.call(), filter.workspace_bytes())
    } else {
        plan = descriptor.plan(device).unwrap();
        (plan.call(), plan.workspace_bytes())
    };
    let is_in_place = descriptor.placement() == Placement::InPlace;
    let [mut input, mut output] =
        [descriptor.input_layout(), descriptor.output_layout()].map(|it| spans(descriptor, &it));
    for (plane, span) in input.drain(..if is_in_place { input.len() } else { 0 }).enumerate() {
        match output.get_mut(plane) {
            Some(both) => *both = both.start.min(span.start)..both.end.max(span.end),
            None => output.push(span),
        }
    }
    let [input, output] = [input, output].map(|spans| {
        Vec::from_iter(spans.into_iter().map(|span| Plane::new(span, descriptor.precision())))
    });
    input.iter().filter(|_| !descriptor.is_input_disposable()).for_each(Plane::forbid_writing);
    let origins = |planes: &[Plane]| [planes[0].origin(), planes[planes.len() - 1].origin()];
    let scratch = Plane::new(0..bytes.next_multiple_of(ALIGNMENT), Precision::Double);
    // SAFETY: the planes hold every element, and the workspace is this call's alone.
    unsafe {
        let mut workspace = device.wrap_buffer(scratch.first, bytes).unwrap();
        let from = origins(if is_in_place { &output } else { &input });
        call.with_workspace(&mut workspace).execute_raw(from, origins(&output)).unwrap();
    }
    output
}

fn assert_keeps_within(descriptors: impl Iterator<Item = Descriptor>) {
    // Each change to a mapping interrupts the other threads, so together they take longer than in turn.
    static TURN: Mutex<()> = Mutex::new(());
    let _turn = TURN.lock();
    let (levels, mut count) = (stress::levels(), 0);
    for descriptor in descriptors.filter(|it| it.validate().is_ok_and(|it| !it.is_empty())) {
        for device in &levels {
            // Measuring would choose anew each time.
            let [low, high] =
                [false, true].map(|it| run(device, &descriptor.clone().expected_calls(1), it));
            let is_same = low.into_iter().zip(high).all(|(mut a, mut b)| a.bytes() == b.bytes());
            assert!(is_same, "{descriptor} on {device} depends on where its arrays lie");
            count += 1;
        }
    }
    assert!(count > 0);
}

#[test]
fn the_standard_suite() {
    assert_keeps_within(Suite::Standard.cases(0).iter().map(|it| it.descriptor().clone()));
}

#[test]
fn every_length() {
    let cases = Suite::EveryLength.cases(0).into_iter().step_by(sample::every());
    assert_keeps_within(cases.map(|it| it.descriptor().clone()));
}

#[test]
fn planar_lines() {
    let lengths = (4..=12).map(|power| 1 << power).chain([72, 120, 360, 1000]);
    let lines = lengths.flat_map(|length| {
        [Descriptor::complex_forward::<f32>([length]), Descriptor::complex_inverse::<f64>([length])]
    });
    let planar = lines
        .map(|it| it.input_type(ArrayType::ComplexPlanar).output_type(ArrayType::ComplexPlanar));
    assert_keeps_within(planar.flat_map(|it| [it.clone().batch(3), it.in_place()]));
}

#[test]
fn lines_beyond_the_cache() {
    let lengths = [1 << 19, 3 * 5 * 7 * 11 * 13 * 40, 786_433, 300_007, 1 << 22, 4_324_320];
    let lines = lengths.into_iter().flat_map(|length| {
        [Descriptor::complex_forward::<f32>([length]), Descriptor::real_inverse::<f64>([length])]
    });
    assert_keeps_within(lines.flat_map(|it| [it.clone().threads(2), it.in_place()]));
}

#[test]
fn one_byte_beyond_either_end_is_fatal() {
    const SIDE: &str = "GUARDED_SIDE";
    if let Ok(side) = std::env::var(SIDE) {
        IS_AT_END.set(side == "end");
        let beyond = map(100).wrapping_offset(if side == "end" { 100 } else { -1 });
        // SAFETY: it is not sound. This process is meant to die of it.
        unsafe { beyond.read_volatile() };
        return;
    }
    for side in ["start", "end"] {
        let mut child = Command::new(std::env::current_exe().unwrap());
        let status = child.arg("one_byte_beyond").env(SIDE, side).output().unwrap().status;
        assert!(matches!(status.signal(), Some(libc::SIGSEGV | libc::SIGBUS)), "{side}: {status}");
    }
}
