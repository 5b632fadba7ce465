//! Cuts wisdom into records, a byte at a time, so that a stream loses nothing that follows it.

use std::io::{BufRead, Read, Take};

use fft_core::{Error, Result};

use super::limit::MAX_BYTES;

pub enum Record {
    /// One of ours as it was written, whatever has become of its spacing, line breaks and case.
    Own(String),
    /// A whole export of FFTW's: from an opening parenthesis to the one that closes it.
    Fftw(String),
}

pub struct Scanner<'a> {
    source: Take<&'a mut dyn BufRead>,
    taken: Vec<u8>,
}

impl<'a> Scanner<'a> {
    /// It takes one byte more than the limit at most, which shows that the text is too long.
    pub fn new(source: &'a mut dyn BufRead) -> Self {
        Self { source: source.take(MAX_BYTES as u64 + 1), taken: Vec::new() }
    }

    /// The next record, which may be FFTW's only `between_exports`. Whatever follows the last semicolon
    /// counts as one.
    pub fn next_record(&mut self, between_exports: bool) -> Result<Option<Record>> {
        let (mut pending, mut may_be_fftw) = (Vec::new(), between_exports);
        while let Some(byte) = self.take_if(|_| true)? {
            match byte {
                b'#' => while self.take_if(|byte| !matches!(byte, b'\n' | b'\r'))?.is_some() {},
                b'(' if std::mem::take(&mut may_be_fftw) && words(&pending).is_empty() => {
                    return self.rest_of_list().map(|list| Some(Record::Fftw(list)));
                }
                b';' if words(&pending).is_empty() => pending.clear(),
                b';' => break,
                _ => pending.push(byte),
            }
        }
        Ok(Some(words(&pending)).filter(|words| !words.is_empty()).map(Record::Own))
    }

    /// Skips white space, and gives the byte after it without taking that.
    pub fn peek_past_blanks(&mut self) -> Result<Option<u8>> {
        while self.take_if(|byte| byte.is_ascii_whitespace())?.is_some() {}
        self.peek()
    }

    /// The line on which the last record ended. A line may end in LF, CRLF or CR.
    pub fn line_number(&self) -> usize {
        self.text().trim_end().lines().flat_map(|line| line.split('\r')).count()
    }

    /// All that it has taken. Bytes that are not UTF-8 can only be harmless in a comment.
    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.taken).into_owned()
    }

    /// The list whose opening parenthesis has just been taken, as far as it goes.
    fn rest_of_list(&mut self) -> Result<String> {
        let (start, mut depth) = (self.taken.len() - 1, 1_usize);
        while depth > 0 {
            match self.take_if(|_| true)? {
                Some(b'(') => depth += 1,
                Some(b')') => depth -= 1,
                Some(_) => {}
                None => break,
            }
        }
        Ok(String::from_utf8_lossy(&self.taken[start..]).into_owned())
    }

    fn take_if(&mut self, is_wanted: impl Fn(u8) -> bool) -> Result<Option<u8>> {
        let byte = self.peek()?.filter(|&byte| is_wanted(byte));
        self.source.consume(byte.is_some().into());
        self.taken.extend(byte);
        Ok(byte)
    }

    fn peek(&mut self) -> Result<Option<u8>> {
        let unreadable = |cause| Error::invalid("wisdom", cause, "must be readable");
        Ok(self.source.fill_buf().map_err(unreadable)?.first().copied())
    }
}

/// In lower case, with single spaces. Files that were joined may each bring a byte-order mark.
fn words(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes);
    let words = text.split(|letter: char| letter.is_whitespace() || letter == '\u{feff}');
    Vec::from_iter(words.filter(|word| !word.is_empty())).join(" ").to_lowercase()
}
