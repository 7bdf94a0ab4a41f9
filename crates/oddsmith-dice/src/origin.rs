//! Which statement made an output, and on which lap of its sweeps and loops.

use crate::Outcome;
use crate::play::Play;

/// Where an output came from.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Origin {
    /// The same for all the outputs of one statement.
    pub statement: usize,
    /// The statement's label as it is written, or else its expression.
    pub written: String,
    /// The same without the brackets around a label's variables.
    pub title: String,
    /// Whether the program gave it a label.
    pub is_named: bool,
    /// Whether its value comes from a test, and so is a chance even if that is always 1.
    pub is_test: bool,
    /// Outermost first, and no name twice.
    pub variables: Vec<Binding>,
    /// The variables that were given just one value from outside the program.
    pub settings: Vec<Binding>,
    /// If it rests on a choice.
    pub play: Option<Play>,
}

/// The value that a sweep or a loop had given its variable.
#[derive(Clone, Debug, PartialEq)]
pub struct Binding {
    /// The variable.
    pub name: String,
    /// Its value on this lap.
    pub value: Outcome,
    /// Whether a sweep gave it that, and not a loop.
    pub is_swept: bool,
    /// Whether the output's label needs it, to be told from those of other laps.
    pub is_captioned: bool,
}

impl Origin {
    /// The `label` as people are shown it.
    pub fn caption(&self, label: &str) -> String {
        captioned(label, self.variables.iter().filter(|it| it.is_captioned))
    }
}

/// Such as `hit (AC = 12, BONUS = 5)`.
pub fn captioned<'a>(label: &str, variables: impl Iterator<Item = &'a Binding>) -> String {
    match Vec::from_iter(variables.map(|it| format!("{} = {}", it.name, it.value))).join(", ") {
        variables if variables.is_empty() => label.to_owned(),
        variables => format!("{label} ({variables})"),
    }
}
