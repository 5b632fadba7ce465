//! Libraries with FFTW's interface: ours, which is linked in, and others that are loaded by path.

use std::ffi::{CString, c_char, c_int, c_uint, c_void};
use std::path::Path;

use anyfft::{ArrayType, Descriptor, PlanKind, Precision, R2rKind};
use anyhow::{Context, Result, bail, ensure};
use libloading::Library;
use libloading::os::unix::{self, RTLD_LOCAL, RTLD_NOW};

use crate::arrays::Arrays;

pub const MEASURE: c_uint = 0;
pub const ESTIMATE: c_uint = 1 << 6;
const PRESERVE_INPUT: c_uint = 1 << 4;

type Pointer = *mut c_void;
/// A length and two strides.
type Dim = [isize; 3];
type Dims = *const Dim;

macro_rules! functions {
    ($($name:ident($($argument:ty),*) $(-> $result:ty)?;)+) => {
        /// One precision of one library.
        #[derive(Clone, Copy)]
        struct Functions {
            $($name: unsafe extern "C" fn($($argument),*) $(-> $result)?,)+
            set_threads: unsafe extern "C" fn(c_int),
        }

        impl Functions {
            /// # Safety
            /// The library has FFTW's threads interface or depends on the rest, and stays loaded.
            unsafe fn load(library: &Library, prefix: &str) -> Result<Self> {
                let name = |name| format!("{prefix}_{name}");
                // SAFETY: the caller vouches for each name's type.
                unsafe {
                    library.get::<unsafe extern "C" fn() -> c_int>(name("init_threads").as_bytes())?();
                    let set_threads = *library.get(name("plan_with_nthreads").as_bytes())?;
                    Ok(Self { $($name: *library.get(name(stringify!($name)).as_bytes())?,)+ set_threads })
                }
            }
        }

        macro_rules! linked {
            ($prefix:literal) => {{
                unsafe extern "C" {
                    $(#[link_name = concat!($prefix, "_", stringify!($name))]
                    fn $name($(_: $argument),*) $(-> $result)?;)+
                    #[link_name = concat!($prefix, "_anyfft_threads")]
                    fn set_threads(count: c_int);
                }
                Functions { $($name,)+ set_threads }
            }};
        }
    };
}

functions! {
    plan_guru64_dft(c_int, Dims, c_int, Dims, Pointer, Pointer, c_int, c_uint) -> Pointer;
    plan_guru64_split_dft(c_int, Dims, c_int, Dims, Pointer, Pointer, Pointer, Pointer, c_uint) -> Pointer;
    plan_guru64_dft_r2c(c_int, Dims, c_int, Dims, Pointer, Pointer, c_uint) -> Pointer;
    plan_guru64_dft_c2r(c_int, Dims, c_int, Dims, Pointer, Pointer, c_uint) -> Pointer;
    plan_guru64_r2r(c_int, Dims, c_int, Dims, Pointer, Pointer, *const c_int, c_uint) -> Pointer;
    execute(Pointer);
    destroy_plan(Pointer);
    forget_wisdom();
    import_wisdom_from_filename(*const c_char) -> c_int;
    export_wisdom_to_filename(*const c_char) -> c_int;
}

/// A library, in single and in double.
#[derive(Clone, Copy)]
pub struct Abi([Functions; 2]);

/// A descriptor and its arrays, as the guru interface takes them.
pub struct Request<'a> {
    descriptor: &'a Descriptor,
    axes: Vec<Dim>,
    batch: Vec<Dim>,
    r2r_kinds: Vec<c_int>,
    has_real_input: bool,
    /// The first and the last plane of the input and of the output.
    pointers: [[Pointer; 2]; 2],
}

pub struct AbiPlan<'a>(Pointer, &'a Functions);

impl<'a> Request<'a> {
    /// `arrays` were made for `descriptor`, which has no offset.
    pub fn new(descriptor: &'a Descriptor, arrays: &'a Arrays) -> Self {
        use R2rKind::*;
        let dims = |lengths: &[usize], input: &[isize], output: &[isize]| {
            (0..lengths.len()).map(|i| [lengths[i] as isize, input[i], output[i]]).collect()
        };
        let numbers = [R2hc, Hc2r, Dht, Dct1, Dct3, Dct2, Dct4, Dst1, Dst3, Dst2, Dst4];
        let number = |kind| numbers.iter().take_while(|&other| other != kind).count() as c_int;
        let (input, output) = (descriptor.input_layout(), descriptor.output_layout());
        let mut axes: Vec<Dim> = dims(descriptor.lengths(), input.strides(), output.strides());
        let mut batch = dims(descriptor.batch_lengths(), input.distances(), output.distances());
        // To FFTW, a copy is a batch of transforms of rank 0.
        if descriptor.kind() == PlanKind::Copy {
            batch.append(&mut axes);
        }
        Self {
            descriptor,
            axes,
            batch,
            r2r_kinds: descriptor.r2r_kinds().iter().map(number).collect(),
            has_real_input: input.array_type() == ArrayType::Real,
            pointers: arrays.pointers().map(|planes| planes.map(<*mut u8>::cast)),
        }
    }
}

impl Abi {
    pub fn ours() -> Self {
        use fft_capi as _;
        Self([linked!("fftwf"), linked!("fftw")])
    }

    /// From the files that have the threads interface in single and in double.
    pub fn load(files: [&Path; 2]) -> Result<Self> {
        let [single, double] = [(files[0], "fftwf"), (files[1], "fftw")].map(|(file, prefix)| {
            // Bound lazily, FFTW's calls of its own functions would reach oneMKL's, once that is loaded.
            // SAFETY: the user names a library with FFTW's interface, which is never unloaded.
            let loaded = unsafe {
                unix::Library::open(Some(file), RTLD_NOW | RTLD_LOCAL)
                    .map(|it| Functions::load(Box::leak(Box::new(it.into())), prefix))
            };
            loaded.with_context(|| format!("cannot load {}", file.display()))?
        });
        Ok(Self([single?, double?]))
    }

    fn functions(&self, precision: Precision) -> &Functions {
        &self.0[usize::from(precision == Precision::Double)]
    }

    pub fn forget_wisdom(&self, precision: Precision) {
        // SAFETY: it takes nothing.
        unsafe { (self.functions(precision).forget_wisdom)() }
    }

    /// Adds the wisdom of the files that start with `stem`, and writes all of it back.
    pub fn share_wisdom(&self, stem: &Path) -> Result<()> {
        for (functions, suffix) in self.0.iter().zip(["single", "double"]) {
            let file = CString::new(format!("{}-{suffix}", stem.display()))?;
            // SAFETY: both take a C string. Without the file there is only more to measure.
            unsafe {
                (functions.import_wisdom_from_filename)(file.as_ptr());
                (functions.export_wisdom_to_filename)(file.as_ptr());
            }
        }
        Ok(())
    }

    /// Measuring may overwrite the arrays.
    pub fn plan<'a>(&'a self, request: &Request<'a>, effort: c_uint) -> Result<AbiPlan<'a>> {
        let Request { descriptor, axes, batch, r2r_kinds, has_real_input, pointers } = request;
        let [[x, x_imaginary], [y, y_imaginary]] = *pointers;
        let (it, kind) = (self.functions(descriptor.precision()), descriptor.kind());
        let (rank, axes, count, batch) =
            (axes.len() as c_int, axes.as_ptr(), batch.len() as c_int, batch.as_ptr());
        let keeps_input = x != y && !descriptor.is_input_disposable();
        let flags = effort | if keeps_input { PRESERVE_INPUT } else { 0 };
        let is_split = x != x_imaginary;
        let is_complex = matches!(kind, PlanKind::ComplexForward | PlanKind::ComplexInverse);
        ensure!(
            is_split == (y != y_imaginary) && (is_complex || !is_split),
            "{descriptor} is planar, so it must be complex and planar on both sides"
        );
        // SAFETY: the lists have these lengths, and the arrays suit them and outlive the plan.
        let plan = unsafe {
            (it.set_threads)(descriptor.hints().threads() as c_int);
            match kind {
                PlanKind::RealForward => {
                    (it.plan_guru64_dft_r2c)(rank, axes, count, batch, x, y, flags)
                }
                PlanKind::RealInverse => {
                    (it.plan_guru64_dft_c2r)(rank, axes, count, batch, x, y, flags)
                }
                PlanKind::RealToReal | PlanKind::Copy if *has_real_input => {
                    (it.plan_guru64_r2r)(rank, axes, count, batch, x, y, r2r_kinds.as_ptr(), flags)
                }
                _ if is_split => {
                    // It has no sign: exchanging the planes gives the inverse.
                    let [[ri, ii], [ro, io]] = [[x, x_imaginary], [y, y_imaginary]]
                        .map(|[re, im]| if kind.is_inverse() { [im, re] } else { [re, im] });
                    (it.plan_guru64_split_dft)(rank, axes, count, batch, ri, ii, ro, io, flags)
                }
                _ => (it.plan_guru64_dft)(
                    rank,
                    axes,
                    count,
                    batch,
                    x,
                    y,
                    if kind.is_inverse() { 1 } else { -1 },
                    flags,
                ),
            }
        };
        if plan.is_null() {
            bail!("no plan for {descriptor}");
        }
        Ok(AbiPlan(plan, it))
    }
}

impl AbiPlan<'_> {
    pub fn run(&self, calls: u32) {
        // SAFETY: its arrays are alive, and no reference into them is.
        (0..calls).for_each(|_| unsafe { (self.1.execute)(self.0) });
    }
}

impl Drop for AbiPlan<'_> {
    fn drop(&mut self) {
        // SAFETY: it owns the plan.
        unsafe { (self.1.destroy_plan)(self.0) }
    }
}
