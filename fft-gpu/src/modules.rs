//! `kernels.cu`, loaded on a device for a pair of formats when a plan first needs it.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::ffi::CStr;
use std::sync::Arc;

use fft_core::lowering::Format;
use fft_core::{Error, Precision, Result};
use parking_lot::Mutex;

use crate::context::Owned;
use crate::installation::build_of;
use crate::{Context, KernelCache, ffi, geometry};

const SOURCE: &CStr =
    match CStr::from_bytes_with_nul(concat!(include_str!("kernels.cu"), "\0").as_bytes()) {
        Ok(source) => source,
        Err(_) => panic!("kernels.cu has a zero byte"),
    };

/// A device's modules, by the macros that they were compiled with.
#[derive(Default)]
pub(crate) struct Modules(Mutex<HashMap<Vec<String>, Arc<Owned>>>);

impl Modules {
    pub fn get(&self, context: &Arc<Context>, formats: [Format; 2]) -> Result<Arc<Owned>> {
        // Loading holds the lock, so that threads that plan at once compile only once.
        Ok(match self.0.lock().entry(definitions(formats)) {
            Entry::Occupied(known) => known.get().clone(),
            Entry::Vacant(new) => {
                let module = load(context, new.key())?;
                new.insert(Arc::new(module)).clone()
            }
        })
    }
}

impl Owned {
    /// An entry point of this, which is a module.
    pub(crate) fn function(&self, name: &CStr) -> Result<ffi::Function> {
        let (context, mut function) = (self.context(), std::ptr::null_mut());
        context.within(|| {
            // SAFETY: the module is loaded, and the name is a C string.
            unsafe { context.api.runtime.function(&mut function, self.get(), name.as_ptr()) }
                .check()
        })?;
        Ok(function)
    }
}

fn definitions([source, target]: [Format; 2]) -> Vec<String> {
    let name = |format: Format| match format.precision() {
        Precision::Half => "Half",
        Precision::Single => "float",
        other => other.as_str(),
    };
    vec![
        format!("-DSOURCE={}", name(source)),
        format!("-DTARGET={}", name(target)),
        format!("-DPARTS={}", if source.is_complex() { 2 } else { 1 }),
        format!("-DMAX_AXES={}", geometry::MAX_AXES),
        format!("-DTHREADS={}", geometry::THREADS),
        format!("-DTILE={}", geometry::TILE),
    ]
}

fn load(context: &Arc<Context>, definitions: &[String]) -> Result<Owned> {
    let Context { api, driver, .. } = &**context;
    let compiler = api.compiler.as_ref().map_err(|why| {
        Error::unsupported(format!("this needs a kernel that is compiled at run time, but {why}"))
    })?;
    let options =
        [definitions, &[format!("--gpu-architecture={}", driver.architecture()?)]].concat();
    let identity = format!("{:?} {}", compiler.version, build_of(compiler.file.as_deref()));
    let key = options.iter().chain([&identity]).map(String::as_bytes).chain([SOURCE.to_bytes()]);
    let compile = || context.within(|| compiler.compile(SOURCE, &options, &**driver));
    // SAFETY: these two load and unload the code, which was compiled for this architecture.
    KernelCache::from_environment().load(key, compile, |code| unsafe {
        let load = |it| api.runtime.load_module(it, code.as_ptr().cast());
        Owned::new(context, load, |it| api.runtime.unload_module(it))
    })
}
