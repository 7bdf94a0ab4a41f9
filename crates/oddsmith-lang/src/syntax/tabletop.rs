//! The formulas of Roll20 and Foundry, one to a line.
//!
//! Each is written again in our language, and our parser makes the tree of that. So what `--explain`
//! shows is what runs.
//!
//! ```text
//! line      = COMMAND? formula text | text
//! text      = (ANY | inline)*
//! inline    = "[[" COMMAND? formula ANY* "]]"
//! formula   = product (("+" | "-") product)*
//! product   = power (("*" | "/" | "%") power)*
//! power     = ("-" | "+")* term ("**" term)?
//! term      = number? "d" (number | "%" | "f" | "c") modifier* | number
//!           | "{" formula ("," formula)* "}" modifier*
//! number    = DECIMAL | "(" formula ")" | inline | WORD "(" formula ("," formula)* ")"
//! ```
//!
//! A `[label]` may stand wherever a space may.

mod dice;
mod formula;
mod foundry;
mod foundry_quirks;
mod reader;
mod roll20;
mod value;

use self::reader::Reader;
use self::value::Value;
use super::{Command, LabelPart, Statement, Tree, damage, parser, rulebook};
use crate::diagnostic::{Diagnostic, Misreading, Notation, Result, Span};
use crate::limits::MOST_NESTING;

/// Where each part of a translated program came from.
#[derive(Debug, Default)]
pub(crate) struct Translation {
    formulas: Vec<Formula>,
    warnings: Vec<Diagnostic>,
}

#[derive(Debug)]
struct Formula {
    theirs: Span,
    ours: Span,
}

pub(crate) fn translate(source: &str, notation: Notation) -> Result<(Tree, Translation)> {
    parser::admit(source)?;
    damage::command(source).or_else(|| damage::stray_header(source)).map_or(Ok(()), Err)?;
    let (mut reader, mut translation) = (Reader::new(source, notation), Translation::default());
    while reader.next_line() {
        let line = reader.at..reader.at + reader.rest().len();
        translation.read_line(&mut reader).map_err(|mistake| {
            rulebook::formula_in(source, line, &mistake, |it| is_formula(it, notation))
                .unwrap_or(mistake)
        })?;
    }
    if translation.formulas.is_empty() {
        return Err(Diagnostic::error("there is no formula").with_help("try `3d6`"));
    }
    let mut tree = parser::parse(&reader.program.as_str().into(), MOST_NESTING, &|it| it).map_err(
        |mut mistake| {
            translation.trace(&mut mistake);
            mistake
        },
    )?;
    let outputs = tree.statements.iter_mut().filter_map(|statement| match statement {
        Statement::Command(Command::Output { label, .. }) => Some(label),
        _ => None,
    });
    for (label, formula) in outputs.zip(&translation.formulas) {
        let words = Vec::from_iter(source[formula.theirs.range()].split_whitespace());
        *label = Some(vec![LabelPart::Text(words.join(" "))]);
    }
    Ok((tree, translation))
}

fn is_formula(text: &str, notation: Notation) -> bool {
    let mut reader = Reader::new(text, notation);
    reader.next_line();
    reader.command();
    reader.formula().is_ok() && reader.rest().is_empty()
}

impl Translation {
    pub(crate) fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Points a message about our program at the formula that it came from.
    pub(crate) fn trace(&self, diagnostic: &mut Diagnostic) {
        diagnostic.relocate(|ours| {
            let before = self.formulas.partition_point(|it| it.ours.end as usize <= ours.start);
            self.formulas[before.min(self.formulas.len() - 1)].theirs.range()
        })
    }

    /// Each formula in our language, which the `tree` was made from.
    pub(crate) fn explanations(&self, tree: &Tree) -> Vec<Diagnostic> {
        let explain = |formula: &Formula| {
            let ours = tree.source[formula.ours.range()].trim_end();
            Diagnostic::note("in oddsmith's own language, this is")
                .at(formula.theirs)
                .with_help(ours)
        };
        self.formulas.iter().map(explain).collect()
    }

    fn read_line(&mut self, reader: &mut Reader) -> Result<()> {
        let line = reader.rest();
        if line.is_empty() || line.starts_with("# ") {
            return Ok(());
        }
        if reader.command() || reader.formula_follows() || !line.contains("[[") {
            let start = reader.at;
            self.read_formula(reader, Reader::formula)?;
            self.pass_over_text(reader, start)?;
        }
        while let Some(offset) = reader.rest().find("[[") {
            reader.at += offset;
            self.read_formula(reader, Reader::inline)?;
        }
        Ok(())
    }

    fn read_formula<'a>(
        &mut self,
        reader: &mut Reader<'a>,
        read: fn(&mut Reader<'a>) -> Result<Value>,
    ) -> Result<()> {
        let (theirs, ours) = (reader.at, reader.program.len());
        let Value { text, is_whole, .. } = read(reader)?;
        reader.program += &match is_whole {
            true => format!("output {text}\n"),
            false => format!("output exact({text})\n"),
        };
        let (theirs, ours) = (reader.since(theirs), Span::new(ours..reader.program.len()));
        self.formulas.push(Formula { theirs, ours });
        Ok(())
    }

    /// Text after a formula is no part of it, which is worth saying if it has numbers.
    fn pass_over_text(&mut self, reader: &mut Reader, start: usize) -> Result<()> {
        reader.admit_text()?;
        let text = reader.rest().split("[[").next().unwrap_or_default().trim_end();
        if text.starts_with(['\\', '#']) {
            return Ok(());
        }
        let (formula, span) = (reader.quote(start), Span::new(reader.at..reader.at + text.len()));
        let mark = if reader.notation == Notation::Roll20 { '\\' } else { '#' };
        let found = "this is taken as text, and is no part of the roll";
        let misreading = match reader.modifier_in(text) {
            Some(modifier) => {
                Misreading::new(found).offer("for a modifier", format!("{formula}{modifier}"))
            }
            None if rulebook::has_terms(text) => Misreading::new(found)
                .advise("give each formula a line, with no words among its terms"),
            None => {
                let warning = Diagnostic::warning(found)
                    .at(span)
                    .with_help(format!("to mark it as text, put `{mark}` first"));
                self.warnings
                    .extend(text.contains(|it: char| it.is_ascii_digit()).then_some(warning));
                return Ok(());
            }
        };
        Err(misreading.advise(format!("for text, put `{mark}` first")).at(span).into())
    }
}
