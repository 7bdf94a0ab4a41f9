//! The names that an editor can offer. They come from the tokens, as a program in mid-typing has no tree.

use indexmap::IndexSet;

use super::digits;
use super::lexer::{self, Lexeme};
use crate::ops::Operation;

/// What a program can refer to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vocabulary {
    /// Its variables, as they first stand.
    pub variables: Vec<String>,
    /// Its own functions and steps, each like `best of ROLL beats TARGET`.
    pub functions: Vec<String>,
    /// The built-in functions, in the same form.
    pub builtins: Vec<&'static str>,
}

impl Vocabulary {
    /// That of any text. What is no token is passed over.
    pub fn of(text: &str) -> Self {
        let tokens = digits::joined(text, &lexer::sound_tokens(text), |_| true);
        let tokens = Vec::from_iter(tokens.iter().map(|it| (it.lexeme, it.text)));
        let (mut variables, mut functions) = (IndexSet::new(), IndexSet::new());
        let mut name: Option<Vec<&str>> = None;
        for (at, &(lexeme, text)) in tokens.iter().enumerate() {
            let (before, after) = (tokens[at.saturating_sub(1)], tokens.get(at + 1));
            let is_assigned = matches!(after, Some((Lexeme::Colon, _))) || before.1 == "loop";
            if lexeme == Lexeme::Variable && (is_assigned || name.is_some()) {
                variables.insert(text.to_owned());
            }
            match (lexeme, &mut name) {
                (Lexeme::Colon, None) if opens_a_definition(&tokens[..at]) => {
                    name = Some(Vec::new())
                }
                // This is a parameter's kind.
                (Lexeme::Word, Some(parts)) if before.0 == Lexeme::Colon && !parts.is_empty() => {}
                (Lexeme::Word | Lexeme::Variable, Some(parts)) => parts.push(text),
                (Lexeme::OpenBrace, _) => functions.extend(name.take().map(|it| it.join(" "))),
                _ => {}
            }
        }
        Self {
            variables: variables.into_iter().collect(),
            functions: functions.into_iter().collect(),
            builtins: Operation::builtin_names().collect(),
        }
    }
}

/// A field may be called `step` too.
fn opens_a_definition(tokens: &[(Lexeme, &str)]) -> bool {
    match tokens {
        [.., (Lexeme::OpenParen | Lexeme::Comma | Lexeme::Dot, _), _] => false,
        _ => matches!(tokens.last(), Some((_, "function" | "step"))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_program_still_has_its_names() {
        let known = Vocabulary::of(
            "AC: 15 \\ NOTE: no \\ function: best of ROLL:s beats TARGET { result: 1 }
             P1: (step: 1) step: move P2 { } loop N over {1..3} { output [best é BON",
        );
        assert_eq!(known.variables, ["AC", "ROLL", "TARGET", "P1", "P2", "N"]);
        assert_eq!(known.functions, ["best of ROLL beats TARGET", "move P2"]);
        assert!(known.builtins.contains(&"highest N of DICE"));
    }
}
