//! `oddsmith manual`: the manual page, made from the arguments' own help.

use std::io::{self, Write};

use clap::Command;
use clap_mangen::Man;

use crate::failure::Failure;

const EXIT_CODES: &str = "\
.SH \"EXIT STATUS\"
.TP\n0\nDone. A lost game counts.
.TP\n1\nA bad program, a bad file, or input that ended mid\\-game.
.TP\n2\nBad usage.
.TP\n3\nA limit was reached.
.TP\n130\nInterrupted.
";

/// One page, with a section for each command.
pub(crate) fn page(program: Command) -> Result<(), Failure> {
    let mut program = program.disable_help_subcommand(true);
    program.build();
    let page = &mut io::stdout().lock();

    let man = Man::new(program.clone());
    man.render_title(page)?;
    man.render_name_section(page)?;
    man.render_synopsis_section(page)?;
    man.render_options_section(page)?;
    examples(&program, ".SH", page)?;

    for command in program.get_subcommands() {
        let man = Man::new(command.clone());
        let mut sections = Vec::new();
        man.render_synopsis_section(&mut sections)?;
        man.render_description_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        let title = format!("{} {}", program.get_name(), command.get_name()).to_uppercase();
        writeln!(page, ".SH \"{title}\"")?;
        write!(page, "{}", String::from_utf8_lossy(&sections).replace("\n.SH ", "\n.SS "))?;
        examples(command, ".SS", page)?;
    }
    Ok(page.write_all(EXIT_CODES.as_bytes())?)
}

/// The text that ends a command's help, with its lines kept as they are.
fn examples(command: &Command, heading: &str, page: &mut impl Write) -> io::Result<()> {
    let Some(text) = command.get_after_help().map(ToString::to_string) else { return Ok(()) };
    writeln!(page, "{heading} EXAMPLES\n.nf")?;
    for line in text.trim_start_matches("Examples:\n").lines() {
        let line = line.replace('\\', r"\e").replace('-', r"\-").replace('\'', r"\(aq");
        writeln!(page, r"\&{line}")?;
    }
    writeln!(page, ".fi")
}
