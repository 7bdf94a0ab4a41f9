//! Where a result goes, and in what format.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, IsTerminal, Seek, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use oddsmith_dice::{Budget, Stop, Unlimited};
use oddsmith_report::{Format, Look, WriteError};
use tempfile::NamedTempFile;
use terminal_size::{Width, terminal_size_of};

use crate::failure::Failure;
use crate::input::Input;
use crate::interrupt::{self, Deferral};
use crate::png;

/// Endings that promise a format which isn't ours. Any other, such as `.log`, may hold text.
const FOREIGN_FORMATS: &str = "avif bmp doc docx eps gif heic htm html jpeg jpg numbers odp ods odt \
                               parquet pdf ppt pptx ps rtf tex tif tiff toml tsv webp xls xlsx xml yaml yml";

/// Writes a result as it makes it.
pub(crate) type Writer<'a> = &'a dyn Fn(&mut dyn Write) -> Result<(), Failure>;
/// The same for one that is still being worked out, and may end early.
type LiveWriter<'a> = &'a mut dyn FnMut(&mut (dyn Write + Send)) -> Result<Extent, Failure>;

/// How much of a result was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Extent {
    Whole,
    Part,
}

#[derive(Args, Clone, Debug)]
pub(crate) struct Output {
    /// How to show the result [default: what the --output file's name ends in, or else text]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    format: Option<FormatName>,

    /// Write the result to this file, replacing it only once the result is whole
    #[arg(long, short, value_name = "PATH")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum FormatName {
    Text,
    #[value(alias = "md")]
    Markdown,
    Csv,
    Json,
    Svg,
    Png,
    AnydiceCsv,
}

impl Output {
    /// The format, with the terminal's width and colour if that is where the result goes.
    pub(crate) fn look(&self) -> Look {
        let format = match self.format() {
            FormatName::Text => Format::Text,
            FormatName::Markdown => Format::Markdown,
            FormatName::Csv | FormatName::AnydiceCsv => Format::Csv,
            FormatName::Json => Format::Json,
            FormatName::Svg | FormatName::Png => Format::Svg,
        };
        if self.file().is_some() { format.into() } else { Look { format, ..terminal_look() } }
    }

    pub(crate) fn is_anydice_csv(&self) -> bool {
        self.format() == FormatName::AnydiceCsv
    }

    /// Fails now, rather than after long work, if the result plainly has no such format or nowhere to go.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        if self.is_anydice_csv() {
            return Err(Failure::Usage(
                "anydice-csv is only for `odds`; try --format csv".to_owned(),
            ));
        }
        self.check_destination()
    }

    pub(crate) fn check_destination(&self) -> Result<(), Failure> {
        let Some(path) = self.file() else {
            let advice = "a terminal can't show a PNG; add --output chart.png";
            let is_unreadable = self.format() == FormatName::Png && io::stdout().is_terminal();
            return if is_unreadable { Err(Failure::Usage(advice.to_owned())) } else { Ok(()) };
        };
        let is_foreign =
            |ending: &&str| FOREIGN_FORMATS.split(' ').any(|it| it.eq_ignore_ascii_case(ending));
        if let (None, Some(ending)) = (self.format, self.extension().filter(is_foreign)) {
            return Err(Failure::Usage(format!(
                "oddsmith can't write .{ending} files; its formats are text (.txt), markdown (.md), csv, json, \
                 svg and png. To put one of those under this name, add --format"
            )));
        }
        let obstacle = match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => Some(io::ErrorKind::IsADirectory.into()),
            Err(error) if error.kind() != io::ErrorKind::NotFound => Some(error),
            _ if is_stream(path) => None,
            _ => Draft::of(path).err(),
        };
        obstacle.map_or(Ok(()), |error| Err(unwritable(path, error.into())))
    }

    /// Fails if the result would go into a file that is read.
    pub(crate) fn spare(&self, input: &Input) -> Result<(), Failure> {
        match self.file().filter(|path| input.is_at(path)) {
            None => Ok(()),
            Some(path) => Err(Failure::Usage(format!(
                "{} holds the program, which the results would replace; give --output another name",
                path.display()
            ))),
        }
    }

    /// Delivers the whole result.
    pub(crate) fn write(&self, result: &str) -> Result<(), Failure> {
        self.stream(&|out| Ok(out.write_all(result.as_bytes())?), &Unlimited::default())
    }

    /// The same, as it is made.
    pub(crate) fn stream(&self, writer: Writer, budget: &dyn Budget) -> Result<(), Failure> {
        self.stream_live(&mut |out| writer(out).map(|()| Extent::Whole), budget)
    }

    /// The same, as it is worked out. A part of one goes where [`Self::for_partial_result`] has it go.
    pub(crate) fn stream_live(
        &self,
        writer: LiveWriter,
        budget: &dyn Budget,
    ) -> Result<(), Failure> {
        let mut writer = |out: &mut (dyn Write + Send)| {
            if self.format() != FormatName::Png {
                return writer(out);
            }
            let mut svg = Vec::new();
            let extent = writer(&mut svg)?;
            match extent {
                Extent::Whole => png::write(&String::from_utf8_lossy(&svg), budget, out)?,
                Extent::Part => out.write_all(&svg)?,
            }
            Ok(extent)
        };
        let Some(path) = self.file() else { return buffered(stdout(), &mut writer).map(drop) };
        let written =
            if is_stream(path) { append(path, &mut writer) } else { replace(path, &mut writer) };
        written.map_err(|failure| unwritable(path, failure))
    }

    /// Where a stopped run shows what it has. That replaces no file, so it goes to stdout instead,
    /// and a PNG then stays the SVG that it is made from.
    pub(crate) fn for_partial_result(&self) -> Self {
        match self.file() {
            Some(path) if !is_stream(path) => Self { format: None, output: None },
            _ => self.clone(),
        }
    }

    fn format(&self) -> FormatName {
        let by_extension = || FormatName::from_str(self.extension()?, true).ok();
        self.format.or_else(by_extension).unwrap_or(FormatName::Text)
    }

    fn file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != "-")
    }

    fn extension(&self) -> Option<&str> {
        self.file()?.extension()?.to_str()
    }
}

impl From<WriteError> for Failure {
    fn from(error: WriteError) -> Self {
        match error {
            WriteError::TooManyCells(..) => Self::Limit(format!("{error}; leave out --transpose")),
            WriteError::TooManyMeans(_) => Self::Limit(format!("{error}; try --view summary")),
            WriteError::Stopped(stop) => stop.into(),
            WriteError::Io(error) => error.into(),
        }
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

/// Colour was settled by `look`; the stream only has to make it work on old consoles.
fn stdout() -> impl Write + Send {
    anstream::AutoStream::always(io::stdout())
}

fn buffered(out: impl Write + Send, writer: LiveWriter) -> Result<Extent, Failure> {
    let mut out = BufWriter::with_capacity(1 << 16, out);
    let extent = writer(&mut out)?;
    out.flush()?;
    Ok(extent)
}

/// Whether the path names something to write into, which a rename would destroy or miss.
fn is_stream(path: &Path) -> bool {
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
    _deferral: Deferral,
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
        Failure::Input(cause) => Failure::Input(format!("can't write {}: {cause}", path.display())),
        other => other,
    }
}
