//! Reading and saving the user's files: wisdom, and the conformance runner's tokens and reports.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

/// As many as Linux follows.
const MOST_LINKS: usize = 40;

/// The contents of a file, or `None` if it has more than `max_bytes`.
pub fn read(path: &Path, max_bytes: usize) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)?;
    Ok((bytes.len() <= max_bytes).then_some(bytes))
}

/// Makes `contents` the whole of the file at `path`, or adds them to the stream that it names.
///
/// A file is replaced in one step wherever that is allowed, and is else overwritten. A link stays a link.
/// After a failure the old contents are still there, unless the disk itself failed.
pub fn save(path: &Path, contents: &[u8]) -> io::Result<()> {
    let Some(target) = file_behind(path)? else { return open_stream(path)?.write_all(contents) };
    // Replacing a file would not ask whether it may be written. Windows may not replace one that is open.
    let open = || File::options().write(true).open(&target);
    let old = match open() {
        Err(cause) if cause.kind() == ErrorKind::NotFound => {
            return replace(&target, None, contents);
        }
        old => old?.metadata()?,
    };
    match replace(&target, Some(&old), contents) {
        // The file is mounted by itself, or is another user's, or its folder may not be changed.
        Err(cause) if is_forbidden(&cause) => overwrite(&mut open()?, contents),
        outcome => outcome,
    }
}

/// The regular file, perhaps a new one, to which `path` leads. `None` if it leads to a device, a pipe, or
/// something that a process has open, such as the log behind `/dev/stdout`.
fn file_behind(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        // Only Unix lists a process's open files in a folder, and WASI cannot resolve a path at all.
        let folder = folder_of(&path);
        let folder = if cfg!(unix) { folder.canonicalize()? } else { folder.to_owned() };
        let is_descriptor = folder.starts_with("/proc") && folder.ends_with("fd");
        if is_descriptor || folder == Path::new("/dev/fd") {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(next) => path = folder.join(next),
            Err(_) => return Ok((path.is_file() || !path.exists()).then_some(path)),
        }
    }
    // Opening it will report the loop.
    Ok(None)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
}

fn open_stream(path: &Path) -> io::Result<File> {
    #[cfg(unix)]
    {
        use std::os::fd::AsFd;
        use std::os::unix::fs::MetadataExt;
        // Opened anew, a log would have a second position, and later output would overwrite ours.
        let identity = |file: fs::Metadata| (file.dev(), file.ino());
        let wanted = identity(path.metadata()?);
        for standard in [io::stdout().as_fd(), io::stderr().as_fd()] {
            if let Ok(stream) = standard.try_clone_to_owned().map(File::from)
                && identity(stream.metadata()?) == wanted
            {
                return Ok(stream);
            }
        }
    }
    File::options().append(true).open(path)
}

/// Writes a new file beside `target`, with the owner and permissions of the `old` one, and renames it.
fn replace(target: &Path, old: Option<&fs::Metadata>, contents: &[u8]) -> io::Result<()> {
    let (path, mut new) = create_in(folder_of(target))?;
    let mut fill = || {
        old.map_or(Ok(()), |old| inherit(&new, old))?;
        new.write_all(contents)?;
        new.sync_all()
    };
    fill().and_then(|()| fs::rename(&path, target)).inspect_err(|_| _ = fs::remove_file(&path))
}

/// A new file, under the first name that no other saver holds.
fn create_in(folder: &Path) -> io::Result<(PathBuf, File)> {
    let mut number = 0_u64;
    loop {
        let path = folder.join(format!(".anyfft-{number}"));
        match File::create_new(&path) {
            Err(cause) if cause.kind() == ErrorKind::AlreadyExists => number += 1,
            file => return Ok((path, file?)),
        }
    }
}

fn inherit(new: &File, old: &fs::Metadata) -> io::Result<()> {
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        let made = new.metadata()?;
        if (made.uid(), made.gid()) != (old.uid(), old.gid()) {
            fchown(new, Some(old.uid()), Some(old.gid()))?;
        }
    }
    // WASI has no permissions.
    if cfg!(target_os = "wasi") { Ok(()) } else { new.set_permissions(old.permissions()) }
}

fn is_forbidden(cause: &io::Error) -> bool {
    use ErrorKind::*;
    // In a container, an owner that has no number there is invalid input.
    matches!(
        cause.kind(),
        PermissionDenied
            | ResourceBusy
            | ReadOnlyFilesystem
            | CrossesDevices
            | InvalidInput
            | Unsupported
    )
}

/// Writes the part beyond the old end first, so that a full disk shows while the old contents are whole.
fn overwrite(file: &mut File, contents: &[u8]) -> io::Result<()> {
    let old_len = file.seek(SeekFrom::End(0))?;
    let (head, tail) = contents.split_at(old_len.min(contents.len() as u64) as usize);
    if let Err(cause) = file.write_all(tail) {
        return file.set_len(old_len).and(Err(cause));
    }
    file.rewind()?;
    file.write_all(head)?;
    file.set_len(contents.len() as u64)?;
    file.sync_all()
}
