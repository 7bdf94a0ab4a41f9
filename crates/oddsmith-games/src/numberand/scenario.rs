//! A family of rules, of which each game draws one.

use std::fmt;
use std::str::FromStr;
use std::sync::Arc;

use oddsmith_dice::Stream;

use super::catalogue::{CATALOGUE, Form, fill};
use super::{Formula, Level};

/// What a player knows about a game before it starts. Clones are cheap.
#[derive(Clone, Debug)]
pub struct Scenario {
    number: Option<u8>,
    name: &'static str,
    description: &'static str,
    /// For each form, its rule with each choice of constants.
    forms: Arc<[Vec<Rule>]>,
}

/// Why there is no such scenario.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BadScenario {
    /// None has that name or number.
    #[error("there is no such scenario: use a listed name, or a number from 0 to {}", CATALOGUE.len() - 1)]
    Unknown,
    /// There are no formulas, or more than a game has moves.
    #[error("a scenario takes from 1 to {} rules, as the number moves that often", Level::LAST.number())]
    RuleCount,
}

impl Scenario {
    /// Every built-in scenario, from number 0.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..CATALOGUE.len()).map(Self::built_in)
    }

    /// A player's own scenario, which applies these formulas in turn.
    pub fn custom(formulas: Vec<Formula>) -> Result<Self, BadScenario> {
        if !(1..=Level::LAST.number().into()).contains(&formulas.len()) {
            return Err(BadScenario::RuleCount);
        }
        Ok(Self {
            number: None,
            name: "custom",
            description: "The number moves by a rule of your own.",
            forms: Arc::new([vec![Rule(formulas.into())]]),
        })
    }

    fn built_in(number: usize) -> Self {
        let entry = &CATALOGUE[number];
        Self {
            number: Some(number as u8),
            name: entry.name,
            description: entry.description,
            forms: entry.forms.iter().map(rules).collect(),
        }
    }

    /// Its number, if it is built in.
    pub fn number(&self) -> Option<u8> {
        self.number
    }

    /// Its name.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The kind of rule that it uses, without the constants.
    pub fn description(&self) -> &'static str {
        self.description
    }

    /// Its number, name and description, for the start of a game.
    pub fn introduction(&self) -> String {
        match self.number {
            Some(number) => format!("Scenario {number}: {}.\n{}", self.name, self.description),
            None => self.description.to_owned(),
        }
    }

    /// Draws a form evenly, and then its constants.
    pub(super) fn draw(&self, stream: &mut Stream) -> Rule {
        let form = &self.forms[stream.below(self.forms.len() as u64) as usize];
        form[stream.below(form.len() as u64) as usize].clone()
    }

    /// Every rule, with a whole weight in proportion to its chance of being drawn.
    pub(super) fn weighted_rules(&self) -> impl Iterator<Item = (&Rule, u32)> {
        let product: usize = self.forms.iter().map(Vec::len).product();
        let weighted = move |form: &[Rule]| (product / form.len()) as u32;
        self.forms.iter().flat_map(move |form| form.iter().map(move |rule| (rule, weighted(form))))
    }
}

/// A form's rule with each choice of constant.
fn rules(form: &Form) -> Vec<Rule> {
    match *form {
        Form::Function(words, function) => vec![Rule([Formula::function(words, function)].into())],
        Form::Arithmetic(turns, constants) => {
            let rule = |y| Rule(turns.iter().map(|template| fill(template, y)).collect());
            constants.iter().copied().map(rule).collect()
        }
    }
}

impl FromStr for Scenario {
    type Err = BadScenario;

    /// Finds a built-in scenario by its number or its name.
    fn from_str(text: &str) -> Result<Self, BadScenario> {
        let text = text.trim();
        let name = text.to_ascii_lowercase().replace([' ', '-'], "_");
        let numbered = text.parse().ok().filter(|number| *number < CATALOGUE.len());
        let named = || CATALOGUE.iter().position(|entry| entry.name == name);
        numbered.or_else(named).map(Self::built_in).ok_or(BadScenario::Unknown)
    }
}

/// How the hidden number moves in one game: one formula or more, applied in turn.
#[derive(Clone, Debug)]
pub(super) struct Rule(pub(super) Arc<[Formula]>);

impl Rule {
    /// The formula that moves the number on the way into `level`, which is not the opening.
    pub(super) fn entering(&self, level: Level) -> &Formula {
        &self.0[usize::from(level.number() - 1) % self.0.len()]
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let formulas: Vec<_> = self.0.iter().map(Formula::to_string).collect();
        f.write_str(&formulas.join(", then "))
    }
}
