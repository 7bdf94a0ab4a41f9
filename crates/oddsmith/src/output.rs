//! Where a result goes, and in what format.

mod file;

use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use clap::{Args, ValueEnum};
use oddsmith_dice::{Budget, Unlimited};
use oddsmith_report::{Format, Look, Report, Style, Table, View, WriteError};
use terminal_size::{Width, terminal_size_of};

use crate::failure::Failure;
use crate::input::Input;
use crate::{png, tell};

/// Endings that promise a format which isn't ours. Any other, such as `.log`, may hold text.
const FOREIGN_FORMATS: &str = "avif bmp doc docx eps gif heic htm html jpeg jpg numbers odp ods odt \
                               parquet pdf ppt pptx ps rtf tex tif tiff toml tsv webp xls xml yaml yml";

/// Writes a result as it makes it.
pub type Writer<'a> = &'a dyn Fn(&mut dyn Write) -> Result<(), Failure>;
/// The same for one that is still being worked out, and may end early.
type LiveWriter<'a> = &'a mut dyn FnMut(&mut (dyn Write + Send)) -> Result<Extent, Failure>;

/// How much of a result was written.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    /// All of it.
    Whole,
    /// What came before the work was stopped.
    Part,
}

/// A result that is whole. A workbook has the table that CSV has.
pub(crate) enum Finished {
    Text(String),
    Table(Table),
}

/// The options that say where a result goes.
#[derive(Args, Clone, Debug)]
pub struct Output {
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
    Xlsx,
    AnydiceCsv,
}

impl Output {
    /// What the result is made from, as a PNG is from an SVG.
    pub fn format(&self) -> Format {
        match self.name() {
            FormatName::Text => Format::Text,
            FormatName::Markdown => Format::Markdown,
            FormatName::Csv | FormatName::AnydiceCsv | FormatName::Xlsx => Format::Csv,
            FormatName::Json => Format::Json,
            FormatName::Svg | FormatName::Png => Format::Svg,
        }
    }

    /// That, with the terminal's width and colour if that is where the result goes.
    pub(crate) fn look(&self) -> Look {
        let format = self.format();
        if self.file().is_some() { format.into() } else { Look { format, ..terminal_look() } }
    }

    pub(crate) fn is_workbook(&self) -> bool {
        self.name() == FormatName::Xlsx
    }

    /// Fails if odds in this `style`, which may be `with_more` beside them, have no such format.
    pub fn admit(&self, style: &Style, with_more: bool) -> Result<(), Failure> {
        if self.name() == FormatName::AnydiceCsv && (with_more || style.view == View::Mean) {
            return Err(Failure::Usage(
                "anydice-csv has no place for --view mean, --compare or --choices; try --format csv".to_owned(),
            ));
        }
        Ok(())
    }

    /// Fails now, rather than after long work, if the result plainly has no such format or nowhere to go.
    pub(crate) fn check(&self) -> Result<(), Failure> {
        self.refuse_anydice_csv().and_then(|()| self.check_destination())
    }

    /// For any result but odds.
    pub fn refuse_anydice_csv(&self) -> Result<(), Failure> {
        let refusal =
            || Failure::Usage("anydice-csv is only for `odds`; try --format csv".to_owned());
        if self.name() == FormatName::AnydiceCsv { Err(refusal()) } else { Ok(()) }
    }

    pub(crate) fn check_destination(&self) -> Result<(), Failure> {
        let advice = match self.name() {
            _ if self.file().is_some() || !io::stdout().is_terminal() => return self.check_file(),
            FormatName::Png => "a terminal can't show a PNG; add --output chart.png",
            FormatName::Xlsx => "a terminal can't show a workbook; add --output odds.xlsx",
            _ => return Ok(()),
        };
        Err(Failure::Usage(advice.to_owned()))
    }

    /// Fails if it has a file, and that plainly can't be written.
    pub fn check_file(&self) -> Result<(), Failure> {
        let Some(path) = self.file() else { return Ok(()) };
        let is_foreign =
            |ending: &&str| FOREIGN_FORMATS.split(' ').any(|it| it.eq_ignore_ascii_case(ending));
        if let (None, Some(ending)) = (self.format, self.extension().filter(is_foreign)) {
            return Err(Failure::Usage(format!(
                "oddsmith can't write .{ending} files; its formats are text (.txt), markdown (.md), csv, json, \
                 svg, png and xlsx. To put one of those under this name, add --format"
            )));
        }
        file::check(path)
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
    pub(crate) fn write(&self, result: &Finished) -> Result<(), Failure> {
        let budget = &Unlimited::default();
        let writer = |out: &mut dyn Write| match result {
            Finished::Table(table) if self.is_workbook() => Ok(table.write_workbook(budget, out)?),
            Finished::Table(table) => Ok(out.write_all(table.render(self.look()).as_bytes())?),
            Finished::Text(text) => Ok(out.write_all(text.as_bytes())?),
        };
        self.stream(&writer, budget)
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
        let warning = self.deliver(writer, budget, &mut stdout())?;
        warning.inspect(|warning| tell("warning", warning));
        Ok(())
    }

    /// The same with `elsewhere` in place of stdout. It gives any warning about the result.
    pub fn deliver(
        &self,
        writer: LiveWriter,
        budget: &dyn Budget,
        elsewhere: &mut (dyn Write + Send),
    ) -> Result<Option<String>, Failure> {
        let mut warning = None;
        let writer = &mut |out: &mut (dyn Write + Send)| {
            if self.name() != FormatName::Png {
                return writer(out);
            }
            let mut svg = Vec::new();
            let extent = writer(&mut svg)?;
            match extent {
                Extent::Whole => warning = png::write(&String::from_utf8_lossy(&svg), budget, out)?,
                Extent::Part => out.write_all(&svg)?,
            }
            Ok(extent)
        };
        match self.file() {
            Some(path) => file::write(path, writer)?,
            None => _ = file::buffered(elsewhere, writer)?,
        }
        Ok(warning)
    }

    /// Writes a `report` for one of those, with this `look`.
    pub fn write_report(
        &self,
        report: Report,
        look: Look,
        out: &mut dyn Write,
    ) -> Result<(), Failure> {
        Ok(match self.name() {
            FormatName::AnydiceCsv => report.write_anydice_csv(out),
            FormatName::Xlsx => report.write_workbook(out),
            _ => report.write(look, out),
        }?)
    }

    /// Where a stopped run shows what it has. That replaces no file, so it goes to stdout instead,
    /// and a PNG then stays the SVG that it is made from.
    pub(crate) fn for_partial_result(&self) -> Self {
        match self.file() {
            Some(path) if !file::is_stream(path) => Self { format: None, output: None },
            _ => self.clone(),
        }
    }

    fn name(&self) -> FormatName {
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
            WriteError::PastWorkbook { .. } => {
                Self::Limit(format!("{error}; CSV has no such limit"))
            }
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
