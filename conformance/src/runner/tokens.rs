//! Reads tokens from the command line and from files.

use std::path::PathBuf;

use anyfft::Descriptor;
use anyhow::{Context, Result, ensure};

/// Room for half a million tokens.
const MAX_FILE_BYTES: usize = 64 << 20;
/// A file with more bad lines than this is no list of tokens.
const MOST_COMPLAINTS: usize = 100;

/// Reads a token that describes a valid transform.
pub(super) fn parse(token: &str) -> anyfft::Result<Descriptor> {
    let descriptor: Descriptor = token.parse()?;
    descriptor.validate().map(|_| descriptor)
}

/// Reads all of `tokens` and `files`, or fails with a line for each bad token.
pub(super) fn read(tokens: &[String], files: &[PathBuf]) -> Result<Vec<Descriptor>> {
    let (mut descriptors, mut complaints) = (Vec::new(), Vec::new());
    let mut take = |token: &str, origin: std::fmt::Arguments<'_>| {
        if complaints.len() < MOST_COMPLAINTS {
            match parse(token) {
                Ok(descriptor) => descriptors.push(descriptor),
                Err(error) => complaints.push(format!("{origin}: {error}")),
            }
        }
    };
    for token in tokens {
        take(token, format_args!("--token {token}"));
    }
    for file in files {
        let (name, limit) = (file.display(), MAX_FILE_BYTES >> 20);
        let bytes = anyfft::file::read(file, MAX_FILE_BYTES)
            .with_context(|| format!("cannot read {name}"))?
            .with_context(|| {
                format!("{name} is larger than the limit for a file of tokens, {limit} MiB")
            })?;
        let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
        // A lone CR ends a line too, or a comment would swallow the tokens after it.
        for (number, line) in (1_usize..).zip(text.lines().flat_map(|line| line.split('\r'))) {
            let token = line.split_once('#').map_or(line, |(token, _comment)| token).trim();
            if !token.is_empty() {
                take(token, format_args!("{name}, line {number}"));
            }
        }
    }
    ensure!(complaints.is_empty(), "bad tokens, so nothing was run:\n{}", complaints.join("\n"));
    ensure!(!descriptors.is_empty(), "there is no token to check");
    Ok(descriptors)
}
