//! Writing a file so that no old one is lost to half of a new one.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};

use oddsmith_dice::Stop;
use tempfile::NamedTempFile;

use super::{Extent, LiveWriter, stdout};
use crate::failure::Failure;
use crate::interrupt::{self, Deferral};

/// Fails if the `path` plainly can't be written.
pub(super) fn check(path: &Path) -> Result<(), Failure> {
    let obstacle = match fs::metadata(path) {
        Ok(metadata) if metadata.is_dir() => Some(io::ErrorKind::IsADirectory.into()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Some(error),
        _ if is_stream(path) => None,
        _ => Draft::of(path).err(),
    };
    obstacle.map_or(Ok(()), |error| Err(unwritable(path, error.into())))
}

pub(super) fn write(path: &Path, writer: LiveWriter) -> Result<(), Failure> {
    let written = if is_stream(path) { append(path, writer) } else { replace(path, writer) };
    written.map_err(|failure| unwritable(path, failure))
}

pub(super) fn buffered(out: impl Write + Send, writer: LiveWriter) -> Result<Extent, Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let extent = writer(&mut out)?;
    out.flush()?;
    Ok(extent)
}

/// Whether the path names something to write into, which a rename would destroy or miss.
pub(super) fn is_stream(path: &Path) -> bool {
    let folder = folder_of(path);
    let is_descriptor = folder == "/dev" || folder == "/dev/fd" || folder.starts_with("/proc");
    fs::metadata(path).is_ok_and(|metadata| is_descriptor || !metadata.is_file())
}

fn append(path: &Path, writer: LiveWriter) -> Result<(), Failure> {
    buffered(OpenOptions::new().append(true).open(path)?, writer).map(drop)
}

fn replace(path: &Path, writer: LiveWriter) -> Result<(), Failure> {
    let mut draft = Draft::of(path)?;
    if buffered(draft.file.as_file(), writer)? == Extent::Part {
        draft.file.rewind()?;
        return Ok(io::copy(&mut draft.file, &mut stdout()).map(drop)?);
    }
    draft.file.as_file().sync_all()?;
    if interrupt::is_pending() {
        return Err(Stop::Cancelled.into());
    }
    Ok(draft.file.persist(&draft.path).map(drop).map_err(|refusal| refusal.error)?)
}

/// A new file beside the one that it is to replace. It is deleted unless it is kept, even after a signal.
struct Draft {
    file: NamedTempFile,
    path: PathBuf,
    _deferral: Option<Deferral>,
}

impl Draft {
    /// It has the permissions of the file at `path`, and takes the place of what a link there points to.
    fn of(path: &Path) -> io::Result<Self> {
        let linked = |_| fs::read_link(path).map(|target| folder_of(path).join(target));
        let path = fs::canonicalize(path).or_else(linked).unwrap_or_else(|_| path.to_owned());
        let _deferral = Deferral::of_all();
        let create = |draft: &Path| File::create_new(draft);
        let explain = |error| {
            let cause = format!("a draft is made in its folder first, and that failed: {error}");
            if path.exists() { io::Error::other(cause) } else { error }
        };
        let file = tempfile::Builder::new().prefix(".oddsmith").make_in(folder_of(&path), create);
        let file = file.map_err(explain)?;
        if let Ok(old) = fs::metadata(&path) {
            // A rename asks only the folder's permission, so ask the file's too.
            OpenOptions::new().append(true).open(&path)?;
            file.as_file().set_permissions(old.permissions())?;
        }
        Ok(Self { file, path, _deferral })
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

fn unwritable(path: &Path, failure: Failure) -> Failure {
    match failure {
        Failure::File(kind, cause) => {
            Failure::File(kind, format!("can't write {}: {cause}", path.display()))
        }
        other => other,
    }
}
