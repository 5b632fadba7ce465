//! The shim's functions, as `shim/` defines them.

use std::ffi::{CStr, c_char, c_void};
use std::ptr;

use fft_core::{Error, Result};
use fft_gpu::loader::{Library, symbol};

use crate::kernel::Walk;
use crate::listing::Description;
use crate::transform::Configuration;

/// One of the shim's objects.
pub type Object = *mut c_void;

pub type DeviceVisitor = unsafe extern "C" fn(state: *mut c_void, description: &Description);
pub type BinaryVisitor = unsafe extern "C" fn(state: *mut c_void, binary: *const u8, bytes: usize);

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
#[must_use]
pub struct Status(i32);

impl Status {
    const OK: Self = Self(0);
    const REFUSED: Self = Self(1);
    const OUT_OF_MEMORY: Self = Self(2);
    const INVALID_QUEUE: Self = Self(4);
    pub const NO_COMPILER: Self = Self(5);
}

macro_rules! shim_functions {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)+) => {
        pub struct Shim {
            pub library: &'static Library,
            $(pub $name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)+
        }

        impl Shim {
            /// # Safety
            /// `library` is the shim.
            #[cfg_attr(not(target_os = "linux"), allow(dead_code))]
            pub unsafe fn resolve(library: &'static Library) -> Result<Self, String> {
                // SAFETY: the shim defines each symbol with this signature, and is never unloaded.
                unsafe {
                    Ok(Self { library, $($name: symbol(library, concat!("anyfft_mkl_", stringify!($name)))?,)+ })
                }
            }
        }
    };
}

shim_functions! {
    last_error(*mut i32) -> *const c_char;
    list_devices(DeviceVisitor, *mut c_void) -> Status;
    select_sound_host_code() -> bool;
    open_device(usize, *mut Object) -> Status;
    close_device(Object);
    allocate(Object, usize, usize, *mut Object) -> Status;
    free(Object, Object) -> Status;
    locate(Object, *const u8, *mut isize) -> Status;
    create_queue(Object, *const c_void, *mut Object) -> Status;
    destroy_queue(Object);
    native_queue(Object) -> *mut c_void;
    start_copy(Object, *const u8, *mut u8, usize) -> Status;
    copy(Object, *const u8, *mut u8, usize) -> Status;
    synchronize(Object) -> Status;
    record(Object, *mut Object) -> Status;
    wait_for(Object, Object) -> Status;
    has_passed(Object, *mut bool) -> Status;
    wait(Object) -> Status;
    destroy_event(Object);
    create_transform(Object, *const Configuration, *mut usize, *mut Object) -> Status;
    compute(Object, Object, *mut u8, *mut u8) -> Status;
    destroy_transform(Object);
    compile_binary(Object, *const c_char, *const c_char, BinaryVisitor, *mut c_void) -> Status;
    load_binary(Object, *const u8, usize, *const c_char, *const c_char, *mut Object) -> Status;
    load_spirv(Object, *const u8, usize, *const c_char, *const c_char, *mut Object) -> Status;
    destroy_kernel(Object);
    launch(Object, Object, *const [*mut u8; 4], *const Walk, usize) -> Status;
}

impl Shim {
    /// Turns the status that `call` has just returned on this thread into an error.
    pub fn check(&self, call: &'static str, status: Status) -> Result<()> {
        if status == Status::OK {
            return Ok(());
        }
        let mut code = 0;
        // SAFETY: the message is a C string that lasts until this thread's next failure.
        let message = unsafe { CStr::from_ptr((self.last_error)(&mut code)) }.to_string_lossy();
        Err(match status {
            Status::REFUSED => Error::unsupported(format!("{call} refused it: {message}")),
            Status::OUT_OF_MEMORY => Error::out_of_memory_in(call, message),
            Status::INVALID_QUEUE => Error::invalid("queue", "sycl::queue", message),
            _ => Error::vendor(call, code.into(), message),
        })
    }

    /// Owns the object that `create` makes.
    ///
    /// # Safety
    /// On success `create` stores an object that any thread may use, and that `destroy` destroys.
    pub unsafe fn create(
        &self,
        call: &'static str,
        destroy: unsafe extern "C" fn(Object),
        create: impl FnOnce(*mut Object) -> Status,
    ) -> Result<Handle> {
        let mut object = ptr::null_mut();
        self.check(call, create(&mut object)).map(|()| Handle { object, destroy })
    }
}

pub struct Handle {
    object: Object,
    destroy: unsafe extern "C" fn(Object),
}

// SAFETY: SYCL's objects are thread-safe, and the shim locks what it adds to them.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

impl Handle {
    pub fn get(&self) -> Object {
        self.object
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: it owns the object, and was given the function that destroys it.
        unsafe { (self.destroy)(self.object) }
    }
}
