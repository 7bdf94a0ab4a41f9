//! A program as it is typed in the page.

use oddsmith_lang::Source;
use serde::Deserialize;
use tsify::Tsify;

#[derive(Deserialize, Tsify)]
pub(crate) struct Script {
    text: String,
    notation: Notation,
    /// Each is like `AC=15` or `AC=10..22`.
    parameters: Vec<String>,
}

#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "kebab-case")]
enum Notation {
    Oddsmith,
    Roll20,
    Foundry,
}

impl Script {
    pub(crate) fn source(&self) -> Source {
        let notation = match self.notation {
            Notation::Oddsmith => None,
            Notation::Roll20 => Some(oddsmith_lang::Notation::Roll20),
            Notation::Foundry => Some(oddsmith_lang::Notation::Foundry),
        };
        let unnamed = |text: &String| (String::new(), text.clone());
        let parameters = Vec::from_iter(self.parameters.iter().map(unnamed));
        Source::new(&[unnamed(&self.text)], &parameters, notation)
    }
}
