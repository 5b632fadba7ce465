//! Checks a refusal and the cause that it names.

use anyfft::{Error, Result};

#[track_caller]
pub fn assert_invalid<T>(result: Result<T>, expected: &str) {
    let error = result.err().expect("it was not refused");
    assert!(
        matches!(error, Error::Invalid { .. }) && error.to_string().contains(expected),
        "{error}"
    );
}
