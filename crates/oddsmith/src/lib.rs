//! The command line: arguments, prompts, progress and exit codes.
//!
//! Python's keywords are these same options. So it shares the groups of them, and what each group does.

mod cli;
mod completions;
mod console;
mod failure;
mod guess;
mod header;
mod input;
mod inquiry;
mod interrupt;
mod manual;
mod numberand;
mod odds;
mod options;
mod output;
mod play;
mod png;
mod presentation;
mod progress;
mod quantity;
mod roll;
mod script;
mod source;
mod watch;
mod yahtzee;

use std::io::Write;

use oddsmith_dice::text::{Layout, printable};

pub use cli::main;
pub use failure::Failure;
pub use inquiry::Inquiry;
pub use options::Limits;
pub use output::{Extent, Output, Writer};
pub use play::Seats;
pub use presentation::Presentation;
pub use progress::{Progress, Status};
pub use roll::{RollSheet, Rolling};
pub use script::{Given, Script};

/// Says something beside the results. If stderr is gone there is nobody left to tell.
fn tell(heading: &str, message: &str) {
    let bold = anstyle::Style::new().bold();
    let message = printable(message, Layout::Kept);
    let _ = writeln!(anstream::stderr(), "{bold}{heading}:{bold:#} {message}");
}
