//! The names that an editor can offer. They come from the tokens, as a program in mid-typing has no tree.

use indexmap::IndexSet;
use logos::Logos;

use super::lexer::Lexeme;
use crate::ops::Operation;

/// What a program can refer to.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Vocabulary {
    /// Its variables, as they first stand.
    pub variables: Vec<String>,
    /// Its own functions, each like `best of ROLL beats TARGET`.
    pub functions: Vec<String>,
    /// The built-in functions, in the same form.
    pub builtins: Vec<&'static str>,
}

impl Vocabulary {
    /// That of any text. What is no token is passed over.
    pub fn of(text: &str) -> Self {
        let tokens = Lexeme::lexer(text).spanned();
        let tokens = Vec::from_iter(tokens.filter_map(|(it, at)| Some((it.ok()?, &text[at]))));
        let (mut variables, mut functions) = (IndexSet::new(), IndexSet::new());
        let mut name: Option<Vec<&str>> = None;
        for (at, &(lexeme, text)) in tokens.iter().enumerate() {
            let (before, after) = (tokens[at.saturating_sub(1)], tokens.get(at + 1));
            let is_assigned = matches!(after, Some((Lexeme::Colon, _))) || before.1 == "loop";
            if lexeme == Lexeme::Variable && (is_assigned || name.is_some()) {
                variables.insert(text.to_owned());
            }
            match (lexeme, &mut name) {
                (Lexeme::Colon, None) if before.1 == "function" => name = Some(Vec::new()),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_unfinished_program_still_has_its_names() {
        let known = Vocabulary::of(
            "AC: 15 \\ NOTE: no \\ function: best of ROLL:s beats TARGET { result: 1 }
             loop N over {1..3} { output [best é BON",
        );
        assert_eq!(known.variables, ["AC", "ROLL", "TARGET", "N"]);
        assert_eq!(known.functions, ["best of ROLL beats TARGET"]);
        assert!(known.builtins.contains(&"highest N of DICE"));
    }
}
