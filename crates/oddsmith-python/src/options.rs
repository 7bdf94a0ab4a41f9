//! Keywords, which are the command line's options by other names, and so are checked by its parser.

use std::ffi::OsString;
use std::io::Write;
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use clap::{Args, ColorChoice, Command, FromArgMatches};
use oddsmith::{Extent, Failure, Limits, Output, Presentation, Writer};
use oddsmith_dice::Budget;
use oddsmith_report::Look;

/// Those that say how a result is shown.
#[derive(Args)]
pub(crate) struct Showing {
    #[command(flatten)]
    pub(crate) presentation: Presentation,

    #[command(flatten)]
    pub(crate) output: Output,

    #[arg(long, default_value = "never")]
    color: ColorChoice,

    #[command(flatten)]
    pub(crate) limits: Limits,
}

pub(crate) static SHOWING: Grammar<Showing> = Grammar::new();

/// What was written, unless that went to a file, and any warning about it.
pub(crate) type Written = (Vec<u8>, Option<String>);

impl Showing {
    /// Whatever stdout is, as nothing goes there.
    pub(crate) fn look(&self) -> Look {
        Look { colour: self.color == ColorChoice::Always, ..self.output.format().into() }
    }

    pub(crate) fn write(&self, writer: Writer, budget: &dyn Budget) -> Result<Written, Failure> {
        let (mut bytes, writer) =
            (Vec::new(), &mut |out: &mut (dyn Write + Send)| writer(out).and(Ok(Extent::Whole)));
        let warning = self.output.deliver(writer, budget, &mut bytes)?;
        Ok((bytes, warning))
    }
}

/// The parser of some options. It is kept, as making one takes longer than `3d6` does.
pub(crate) struct Grammar<T>(Mutex<Option<Command>>, PhantomData<fn() -> T>);

impl<T: Args + FromArgMatches> Grammar<T> {
    pub(crate) const fn new() -> Self {
        Self(Mutex::new(None), PhantomData)
    }

    pub(crate) fn parse(&self, arguments: &[OsString]) -> Result<T, Failure> {
        let mut kept = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let bare = || Command::new("").no_binary_name(true).disable_help_flag(true);
        let matches =
            kept.get_or_insert_with(|| T::augment_args(bare())).try_get_matches_from_mut(arguments);
        matches.and_then(|it| T::from_arg_matches(&it)).map_err(|error| {
            // The paragraphs after the first are about a terminal.
            let text = error.to_string();
            let words = text.split("\n\n").next().unwrap_or_default().split_whitespace();
            Failure::Usage(Vec::from_iter(words.skip(1)).join(" "))
        })
    }
}
