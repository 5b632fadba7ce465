//! Wisdom as text. `docs/planning.md` gives the format.

use std::collections::BTreeMap;
use std::io::BufRead;

use fft_core::{Error, Result};

use super::fftw;
use super::limit::check_size;
use super::scanner::{Record, Scanner};

const HEADER: &str = "anyfft-wisdom";
const VERSION: &str = "1";
const END: &str = "end";

/// In place of the methods, for a problem that has been planned but not measured.
pub(super) const ESTIMATE: &str = "estimate";

/// For each processor and problem, the method of each sweep.
pub(super) type Entries = BTreeMap<String, String>;

/// Covers the first line and the last.
pub(super) const FRAME_BYTES: usize = 64;

/// With a line ending of either kind.
pub(super) fn entry_bytes(key: &str, methods: &str) -> usize {
    key.len() + methods.len() + " ;\r\n".len()
}

/// zlib's CRC-32 of a text that goes on with `more`, from that of the text so far.
fn crc32(so_far: u32, more: &str) -> u32 {
    let shift = |remainder: u32, _| (remainder >> 1) ^ ((remainder & 1) * 0xedb8_8320);
    !more.bytes().fold(!so_far, |remainder, byte| (0..8).fold(remainder ^ u32::from(byte), shift))
}

pub(super) fn write(entries: &Entries) -> String {
    let mut text = format!("{HEADER} {VERSION};\n");
    text.extend(entries.iter().map(|(key, methods)| format!("{key} {methods};\n")));
    let checksum = crc32(0, &text);
    text + &format!("{END} {checksum:08x};\n")
}

/// The entries of one or more exports. A later entry replaces an earlier one, unless it is only an
/// estimate. FFTW's exports go into `of_fftw`, even if damage follows them.
pub(super) fn parse(text: &str, of_fftw: &mut Vec<fftw::Export>) -> Result<Entries> {
    check_size(text.len())?;
    let mut source = text.as_bytes();
    let mut scanner = Scanner::new(&mut source);
    let (mut entries, mut open_export, mut exports) = (Entries::new(), None, 0);
    while let Some(record) = scanner.next_record(open_export.is_none())? {
        let (Record::Own(line) | Record::Fftw(line)) = &record;
        let damaged = |rule: &str| {
            Error::invalid("wisdom", line, format!("line {} {rule}", scanner.line_number()))
        };
        if let Record::Fftw(list) = &record {
            let export = fftw::Export::parse(list);
            of_fftw
                .push(export.ok_or_else(|| damaged("must end a whole export of FFTW's wisdom"))?);
            exports += 1;
            continue;
        }
        let words: Vec<_> = line.splitn(3, ' ').collect();
        let checksum = match (open_export.take(), &words[..]) {
            (None, [HEADER, VERSION]) => 0,
            (None, [HEADER, version]) => {
                let reason =
                    format!("wisdom of format {version:.20}: this release reads format {VERSION}");
                return Err(Error::unsupported(reason));
            }
            (None, _) => return Err(damaged(&format!("must be `{HEADER} {VERSION};`"))),
            (Some(checksum), [END, stated]) => {
                if u32::from_str_radix(stated, 16) != Ok(checksum) {
                    return Err(damaged(
                        "has another checksum than the lines above, so they are damaged",
                    ));
                }
                exports += 1;
                continue;
            }
            (Some(checksum), &[processor, problem, methods]) => {
                let key = format!("{processor} {problem}");
                if methods != ESTIMATE || !entries.contains_key(&key) {
                    entries.insert(key, methods.to_owned());
                }
                checksum
            }
            (Some(_), _) => {
                return Err(damaged("must have a processor, a problem and its methods"));
            }
        };
        open_export = Some(crc32(crc32(checksum, line), ";\n"));
    }
    if open_export.is_some() || exports == 0 {
        let last = text.lines().last().unwrap_or_default();
        return Err(Error::invalid(
            "wisdom",
            last,
            format!("is cut short: it has no `{END}` line"),
        ));
    }
    Ok(entries)
}

/// Takes from `source` what one call of an export wrote, or what shows that it has none: any exports of
/// FFTW's, and then one of ours. It takes not a byte more, but for the white space after FFTW's.
pub fn read_block(mut source: impl BufRead) -> Result<String> {
    read_block_from(&mut source)
}

/// It is not generic, so that it is optimised with the engine.
fn read_block_from(source: &mut dyn BufRead) -> Result<String> {
    let (mut scanner, mut is_open) = (Scanner::new(source), false);
    while let Some(record) = scanner.next_record(!is_open)? {
        let goes_on = match record {
            // What follows may be another of FFTW's, a comment, or the first letter of our header.
            Record::Fftw(_) => {
                matches!(scanner.peek_past_blanks()?, Some(b'(' | b'#' | b'a' | b'A'))
            }
            Record::Own(line) => {
                let first = line.split(' ').next().unwrap_or_default();
                is_open = first == HEADER || is_open && first != END;
                is_open
            }
        };
        if !goes_on {
            break;
        }
    }
    Ok(scanner.text())
}
