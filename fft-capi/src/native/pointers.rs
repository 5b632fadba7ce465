//! Handles, and the places for results, that C passes.
//!
//! Each function is sound if every pointer is null or is what the header says. A handle of another kind is refused.

use std::ffi::{c_char, c_int};
use std::ptr::null_mut;

use anyfft::{Error, MAX_AXES, Result};

use super::settings::narrowed;
use super::status::status;
use crate::boundary::{self, null};
use crate::process::release;

/// What a handle points to.
pub trait Object {
    /// As its type is called in the header.
    const NAME: &'static str;
    /// Any number that other memory is unlikely to start with.
    const TAG: u64;
}

#[repr(C)]
pub struct Handle<T> {
    tag: u64,
    object: T,
}

unsafe fn checked<T: Object>(handle: *const Handle<T>) -> Result<*mut Handle<T>> {
    if handle.is_null() {
        return Err(null(T::NAME));
    }
    if !handle.is_aligned() || handle.cast::<u64>().read() != T::TAG {
        let rule = "is a handle of another kind, or one that has been destroyed";
        return Err(Error::invalid(T::NAME, format_args!("{handle:p}"), rule));
    }
    Ok(handle.cast_mut())
}

pub unsafe fn object<'a, T: Object>(handle: *const Handle<T>) -> Result<&'a T> {
    checked(handle).map(|handle| &(*handle).object)
}

pub unsafe fn reading<T: Object>(
    handle: *const Handle<T>,
    body: impl FnOnce(&T) -> Result<()>,
) -> c_int {
    status(|| body(object(handle)?))
}

pub unsafe fn changing<T: Object>(
    handle: *mut Handle<T>,
    body: impl FnOnce(&mut T) -> Result<()>,
) -> c_int {
    status(|| body(&mut (*checked(handle)?).object))
}

/// `make` is told whether there is a place, since other ranks may have to hear that there is none.
pub unsafe fn create<T: Object>(
    place: *mut *mut Handle<T>,
    make: impl FnOnce(Result<()>) -> Result<T>,
) -> c_int {
    status(|| {
        let has_place = store(place, null_mut());
        let object = make(has_place.clone())?;
        has_place.map(|()| place.write(Box::into_raw(Box::new(Handle { tag: T::TAG, object }))))
    })
}

/// A handle of another kind is left alone.
pub unsafe fn destroy<T: Object>(handle: *mut Handle<T>) {
    if handle.is_null() {
        return;
    }
    status(|| {
        // Volatile, or the optimiser would drop a store to memory that is about to be freed.
        checked(handle)?.cast::<u64>().write_volatile(0);
        release(|| drop(Box::from_raw(handle)));
        Ok(())
    });
}

pub unsafe fn store<T>(place: *mut T, value: T) -> Result<()> {
    if place.is_null() {
        return Err(null("place for the result"));
    }
    place.write(value);
    Ok(())
}

pub unsafe fn store_text(
    text: &str,
    place: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> Result<()> {
    store_list(format!("{text}\0").as_bytes(), place.cast(), capacity, count)
}

pub unsafe fn store_list<T: Copy>(
    values: &[T],
    place: *mut T,
    capacity: usize,
    count: *mut usize,
) -> Result<()> {
    if !count.is_null() || capacity == 0 {
        store(count, values.len())?;
    }
    match capacity {
        0 => Ok(()),
        _ if capacity < values.len() => {
            Err(Error::invalid("capacity", capacity, format!("must be at least {}", values.len())))
        }
        _ => (0..)
            .zip(values)
            .try_for_each(|(index, &value)| store(place.wrapping_add(index), value)),
    }
}

/// A count that is far too large is more likely a negative number than a list to read.
pub unsafe fn per_axis<'a>(
    field: &'static str,
    values: *const i64,
    count: usize,
    each: usize,
) -> Result<&'a [i64]> {
    if count > each * MAX_AXES {
        let rule = format!("must have at most {}", each * MAX_AXES);
        return Err(Error::invalid(field, format_args!("{count} entries"), rule));
    }
    boundary::list(field, values, count)
}

/// A number for each of `rank` axes, none of them negative.
pub unsafe fn sizes(field: &'static str, values: *const i64, rank: usize) -> Result<Vec<usize>> {
    narrowed(field, per_axis(field, values, rank, 1)?)
}
