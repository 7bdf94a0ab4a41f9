//! Where a result goes, and in what format.

use std::fs::{self, OpenOptions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use oddsmith_report::{Format, Look, TooManyCells};
use tempfile::NamedTempFile;
use terminal_size::{Width, terminal_size_of};

use crate::failure::Failure;

#[derive(Args, Clone, Debug)]
pub(crate) struct Output {
    /// How to show the result [default: what the --output file's name ends in, or else text]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    format: Option<FormatName>,

    /// Write the result to this file, replacing it only once the result is whole
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum FormatName {
    Text,
    #[value(alias = "md")]
    Markdown,
    Csv,
    Json,
    Svg,
}

impl Output {
    /// The format, with the terminal's width and colour if that is where the result goes.
    pub(crate) fn look(&self) -> Look {
        let by_extension = || FormatName::from_str(self.file()?.extension()?.to_str()?, true).ok();
        let format = match self.format.or_else(by_extension) {
            None | Some(FormatName::Text) => Format::Text,
            Some(FormatName::Markdown) => Format::Markdown,
            Some(FormatName::Csv) => Format::Csv,
            Some(FormatName::Json) => Format::Json,
            Some(FormatName::Svg) => Format::Svg,
        };
        if self.file().is_some() { format.into() } else { Look { format, ..terminal_look() } }
    }

    /// Fails now, rather than after long work, if the result plainly has nowhere to go.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        let Some(path) = self.file() else { return Ok(()) };
        let obstacle = match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => Some(io::ErrorKind::IsADirectory.into()),
            Ok(_) => None,
            Err(error) if error.kind() == io::ErrorKind::NotFound => draft_beside(path).err(),
            Err(error) => Some(error),
        };
        obstacle.map_or(Ok(()), |error| Err(unwritable(path, error)))
    }

    /// Delivers the whole result.
    pub(crate) fn write(&self, result: &str) -> Result<(), Failure> {
        let Some(path) = self.file() else { return print(result) };
        let written = if is_stream(path) { append(path, result) } else { replace(path, result) };
        written.map_err(|error| unwritable(path, error))
    }

    /// Delivers what a stopped run has to show. That replaces no file, so it goes to stdout instead.
    pub(crate) fn write_partial(&self, result: &str) -> Result<(), Failure> {
        if self.file().is_some_and(is_stream) { self.write(result) } else { print(result) }
    }

    fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != "-")
    }
}

impl From<TooManyCells> for Failure {
    fn from(refusal: TooManyCells) -> Self {
        Self::Limit(format!("{refusal}; leave out --transpose"))
    }
}

/// Text as it suits whatever stdout is.
pub(crate) fn terminal_look() -> Look {
    Look {
        format: Format::Text,
        width: terminal_size_of(io::stdout()).map(|(Width(width), _)| width.into()),
        colour: anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never,
    }
}

fn print(result: &str) -> Result<(), Failure> {
    // Colour was settled by `look`; the stream only has to make it work on old consoles.
    let mut stdout = anstream::AutoStream::always(io::stdout().lock());
    stdout.write_all(result.as_bytes())?;
    Ok(stdout.flush()?)
}

/// Whether the path names something to write into, which a rename would destroy or miss.
fn is_stream(path: &Path) -> bool {
    let folder = folder_of(path);
    let is_descriptor = folder == "/dev" || folder == "/dev/fd" || folder.starts_with("/proc");
    fs::metadata(path).is_ok_and(|metadata| is_descriptor || !metadata.is_file())
}

fn append(path: &Path, result: &str) -> io::Result<()> {
    OpenOptions::new().append(true).open(path)?.write_all(result.as_bytes())
}

/// Writes a draft beside the file and renames it, keeping the file's permissions and any link to it.
fn replace(path: &Path, result: &str) -> io::Result<()> {
    let linked = |_| fs::read_link(path).map(|target| folder_of(path).join(target));
    let path = fs::canonicalize(path).or_else(linked).unwrap_or_else(|_| path.to_owned());
    let mut draft = draft_beside(&path)?;
    if let Ok(old) = fs::metadata(&path) {
        // A rename asks only the folder's permission, so ask the file's too.
        OpenOptions::new().append(true).open(&path)?;
        draft.as_file().set_permissions(old.permissions())?;
    }
    draft.as_file_mut().write_all(result.as_bytes())?;
    draft.as_file().sync_all()?;
    draft.persist(&path).map(drop).map_err(|refusal| refusal.error)
}

/// A new file with the usual permissions, which is deleted unless it is kept.
fn draft_beside(path: &Path) -> io::Result<NamedTempFile> {
    let create = |draft: &Path| OpenOptions::new().write(true).create_new(true).open(draft);
    tempfile::Builder::new().prefix(".oddsmith").make_in(folder_of(path), create)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

fn unwritable(path: &Path, error: io::Error) -> Failure {
    match Failure::from(error) {
        Failure::Input(cause) => Failure::Input(format!("can't write {}: {cause}", path.display())),
        other => other,
    }
}
