//! Putting a program together from its files, their headers and its parameters.

use std::path::{Path, PathBuf};

use clap::Args;
use oddsmith_lang::{Data, Notation, Source};

use crate::failure::Failure;
use crate::header::{Header, NotationName};
use crate::input::Input;
use crate::output::Output;

/// The options that say what a program is made of.
#[derive(Args, Debug)]
pub struct Script {
    /// Read the program from this file; several run as one, and then any PROGRAM
    #[arg(long, short, value_name = "PATH")]
    pub(crate) file: Vec<PathBuf>,

    /// Give a variable this value; with 10..22 or d8,2d6, run the program once for each
    #[arg(long, value_name = "NAME=VALUE", conflicts_with = "notation")]
    set: Vec<String>,

    /// Read formulas, one to a line, as this virtual tabletop does
    #[arg(long, value_name = "TABLETOP", ignore_case = true)]
    notation: Option<NotationName>,
}

/// What is given beside those.
#[derive(Default)]
pub struct Given<'a> {
    /// One more file, which runs after the others.
    pub file: Option<&'a Path>,
    /// The program's last part.
    pub text: Option<&'a str>,
    /// Parameters: what messages call each, its variable, and its value.
    pub data: Vec<(String, String, Data)>,
}

impl Script {
    /// Reads the program, whose results will go to any `output`.
    pub fn read(&self, given: Given, output: Option<&Output>) -> Result<Source, Failure> {
        let mut parts = Vec::new();
        for input in self.file.iter().map(PathBuf::as_path).chain(given.file).map(Input::read) {
            let input = input?;
            output.map_or(Ok(()), |it| it.spare(&input))?;
            parts.push((input.name, input.text));
        }
        parts.extend(given.text.map(|text| ("program".to_owned(), text.to_owned())));
        let headers = Vec::from_iter(parts.iter_mut().map(|(name, text)| Header::take(name, text)));
        let notation = self.notation(&headers)?;
        if notation.is_some() && !given.data.is_empty() {
            return Err(Failure::Usage(
                "a tabletop's notation has no variables to give values".to_owned(),
            ));
        }
        let mut source = Source::new(&parts, &self.parameters(&headers, &given), notation);
        given
            .data
            .into_iter()
            .for_each(|(name, variable, data)| source.give(&name, &variable, data));
        Ok(source)
    }

    /// For a `source` that doesn't parse, as it may be the name of a file.
    pub fn advice(source: &Source) -> Option<String> {
        let last_line = source.program().lines().last()?;
        let path = Path::new(last_line);
        (path.is_file()
            || path.extension().is_some_and(|ending| ending == "dice" || ending == "txt"))
        .then(|| format!("to run a file of that name, write: --file {last_line}"))
    }

    /// That of the option, or else the one that all the parts' `headers` agree on.
    fn notation(&self, headers: &[Header]) -> Result<Option<Notation>, Failure> {
        let stated = headers.iter().find_map(|header| Some((&header.file, header.notation?)));
        let (None, Some((name, notation))) = (self.notation, stated) else {
            return Ok(self.notation.map(Notation::from));
        };
        let conflict = match headers.iter().find(|it| it.notation != Some(notation)) {
            Some(other) => format!("can't run as one with {}, which is in another", other.file),
            None if !self.set.is_empty() => "has no variables for --set".to_owned(),
            None => return Ok(Some(notation.into())),
        };
        Err(Failure::Usage(format!("{name} is in a tabletop's notation, and so {conflict}")))
    }

    /// Those of the `headers` that nothing else takes the place of, and then those of `--set`.
    fn parameters(&self, headers: &[Header], given: &Given) -> Vec<(String, String)> {
        let stated = headers.iter().flat_map(|Header { file, parameters, .. }| {
            parameters.iter().map(move |it| (format!("the header of {file}"), it))
        });
        let is_replaced = |name| self.sets(name) || given.data.iter().any(|it| it.1 == name);
        let stated = stated.filter(|(_, it)| !is_replaced(variable(it)));
        let all = stated.chain(self.set.iter().map(|it| ("--set".to_owned(), it)));
        all.map(|(name, it)| (name, it.clone())).collect()
    }

    pub(crate) fn sets(&self, name: &str) -> bool {
        self.set.iter().any(|it| variable(it) == name)
    }
}

fn variable(parameter: &str) -> &str {
    parameter.split('=').next().unwrap_or_default().trim()
}
