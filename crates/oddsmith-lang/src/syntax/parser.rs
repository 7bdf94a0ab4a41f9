//! From tokens to a tree, by recursive descent.
//!
//! ```text
//! program    = statement*
//! statement  = "output" expression ("named" TEXT)?
//!            | place ":" (expression | choice)
//!            | "if" expression block ("else" "if" expression block)* ("else" block)?
//!            | "loop" VARIABLE "over" expression block
//!            | "while" expression block
//!            | "break"
//!            | "given" expression
//!            | "secret" statement
//!            | "show" expression ("to" expression)?
//!            | "players" expression
//!            | "function" ":" (WORD | VARIABLE (":" ("n" | "s" | "d" | "?"))?)* block
//!            | "step" ":" (WORD | VARIABLE)* block
//!            | call                                            of a step
//!            | "result" ":" expression
//!            | "set" TEXT "to" (TEXT | expression)
//!            | expression ("named" TEXT)?                      in a program without "output"
//! place      = (VARIABLE | "(" place ")") ("." WORD)* | expression "@" place
//! choice     = "choose" ("one" | "some" | ("up" "to" | "at" "least")? expression) "of" expression
//!              ("where" expression)? ("otherwise" expression)?
//!              ("to" ("minimise" | "minimize" | "maximise" | "maximize") | "as" expression)?
//! block      = "{" statement* "}"
//! expression = dice (OPERATOR dice)*                           @  ^  * / %  + -  comparisons  & |
//! dice       = unary ("d" faces | suffix)*
//! unary      = ("-" | "+" | "!" | "#") unary | "d" faces | atom ("." WORD)*
//!            | "roll" expression | "roll" "each" dice | "draw" expression? "from" place
//!            | "chance" expression                              up to a comparison
//! faces      = unary | "%" | "F" | "{" item (":" "rest")? ("," item (":" "rest")?)* "}"
//! atom       = (NUMBER | NUMBER? "." NUMBER) "%"? | TEXT | VARIABLE
//!            | ("floor" | "ceil" | "round" | "exact" | "abs" | "min" | "max")?
//!              "(" expression ("," expression)* ")"
//!            | "(" WORD ":" expression ("," WORD ":" expression)* ")"
//!            | "{" (item ("," item)*)? "}" | call
//! call       = "[" (WORD | expression)* "]"
//! item       = expression (".." expression)? (":" expression)?
//! suffix     = ("k" | "kh" | "kl" | "dh" | "dl") amount? | ("min" | "max") amount
//!            | ("ro" | "rr") test | ("!" | "!!" | "x") test? | "cs" test ("df" test)?
//! test       = ("=" | "<" | "<=" | ">" | ">=")? amount
//! amount     = NUMBER | "(" expression ")"
//! parameter  = VARIABLE "=" value ("," value)*                  apart from the program
//! value      = expression (".." expression ("by" expression)?)? | WORD+
//! ```
//!
//! After an operator, `roll` stops at the first comparison, `&` or `|` that binds no tighter.

mod arithmetic;
mod braces;
mod chance;
mod choice;
mod definition;
mod expression;
mod parameter;
mod record;
mod secret;
mod statement;
mod suffix;

use rustc_hash::FxHashMap;

use super::advice::Unexpected;
use super::lexer::{self, Lexeme, Token};
use super::steps::{self, Steps};
use super::survey::Survey;
use super::{Atom, Contents, Shape, Tree, Variable, advice, dialect, digits, exactness};
use crate::diagnostic::{Diagnostic, Dialect, Result, Source, Span};
use crate::limits::MOST_SOURCE_BYTES;
use crate::ops::Operation;
use crate::outcome::Field;

pub(super) fn admit(source: &str) -> Result<()> {
    if source.len() > MOST_SOURCE_BYTES {
        return Err(Diagnostic::past_limit(
            "the program is longer than",
            MOST_SOURCE_BYTES,
            "bytes",
        ));
    }
    Ok(())
}

/// Where the text itself doesn't parse, `cause` may know why.
pub(super) fn parse(
    source: &Source,
    most_nesting: usize,
    cause: &dyn Fn(Diagnostic) -> Diagnostic,
) -> Result<Tree> {
    admit(source)?;
    let tokens = lexer::tokens(source.program(), 0).map_err(cause)?;
    if tokens.len() == 1 && !source.program().contains('\\') {
        return Err(Diagnostic::error("the program is empty").with_help("try `3d6`"));
    }
    let parameters = source.parameters().map(|(it, _)| lexer::tokens(&source[..it.end], it.start));
    let parameters = parameters.collect::<Result<Vec<_>>>()?;
    let mut numbered = digits::names(source, &tokens);
    numbered.extend(parameters.iter().map(|it| digits::joined(source, it, |_| true)[0].text));
    let join = |tokens: &[_]| digits::joined(source, tokens, |it| numbered.contains(it));
    let (tokens, parameters) =
        (join(&tokens), Vec::from_iter(parameters.iter().map(|it| join(it))));
    let mut survey = Survey::of(&tokens);
    survey.variables.extend(parameters.iter().map(|tokens| tokens[0].text));
    let mut parser = Parser {
        source,
        survey,
        tokens,
        next: 0,
        nesting: 0,
        most_nesting,
        in_function: false,
        in_loop: false,
        is_exact: false,
        has_own_sign: false,
        steps: Steps::default(),
        fields_read: Vec::new(),
        enclosure: Enclosure::Statement,
        grammars: FxHashMap::default(),
        tree: Tree { source: source.clone(), ..Tree::default() },
    };
    parser.tree.statements = parser.statements(Lexeme::End).map_err(cause)?;
    steps::write_out(&mut parser.tree, &parser.steps, most_nesting)?;
    choice::admit(&parser.tree)?;
    Contents { rolls: parser.tree.rolls, secrets: parser.tree.has_secrets, .. } =
        Contents::of(&parser.tree.statements);
    for function in &mut parser.tree.functions {
        let Contents { rolls, chooses, secrets, .. } = Contents::of(&function.body);
        (function.rolls, function.chooses) = (rolls, chooses);
        parser.tree.has_secrets |= secrets;
    }
    secret::admit(&parser.tree)?;
    parser.tree.is_bare = !parser.survey.has_output;
    if !parser.has_own_sign && dialect::is_anydice(&parser.tree) {
        parser.tree.dialect = Dialect::AnyDice;
    }
    for (tokens, (_, data)) in parameters.into_iter().zip(source.parameters()) {
        parser.parameter(tokens, data)?;
    }
    parser.check_fields()?;
    exactness::note_fractions(&mut parser.tree);
    Ok(parser.tree)
}

/// How tightly an infix operator binds.
fn level(symbol: &str) -> u8 {
    Operation::infix(symbol).expect("it is in the table").1
}

struct Parser<'a> {
    source: &'a str,
    tokens: Vec<Token<'a>>,
    next: usize,
    survey: Survey<'a>,
    nesting: usize,
    most_nesting: usize,
    /// Whether this is in a function or a step, and whether in a loop of that.
    in_function: bool,
    in_loop: bool,
    /// Whether something is open inside which `/` doesn't round.
    is_exact: bool,
    /// Whether there was a sign that AnyDice lacks, and that leaves no trace in the tree.
    has_own_sign: bool,
    steps: Steps,
    /// Each field after a dot, to be checked once all the records are known.
    fields_read: Vec<(Field, Span)>,
    enclosure: Enclosure,
    /// How the call that starts at each token was read, so that trying an outer call both ways
    /// doesn't try every inner one both ways again.
    grammars: FxHashMap<usize, expression::Grammar>,
    tree: Tree,
}

/// The innermost brackets, which decide what may end an expression.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Enclosure {
    Statement,
    Brackets,
    /// A call read as AnyDice would, without suffixes. It notes if one might have been meant.
    PlainCall {
        passed_suffix: bool,
    },
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token<'a> {
        self.ahead(0)
    }

    fn ahead(&self, distance: usize) -> Token<'a> {
        self.tokens[(self.next + distance).min(self.tokens.len() - 1)]
    }

    fn advance(&mut self) -> Token<'a> {
        let token = self.peek();
        self.next += usize::from(token.lexeme != Lexeme::End);
        token
    }

    /// From `start` to the end of the last token taken.
    fn since(&self, start: Span) -> Span {
        start.to(self.tokens[self.next.saturating_sub(1)].span)
    }

    fn eat(&mut self, lexeme: Lexeme) -> bool {
        let found = self.peek().lexeme == lexeme;
        self.next += usize::from(found);
        found
    }

    fn eat_word(&mut self, word: &str) -> bool {
        self.peek().is_word(word) && self.eat(Lexeme::Word)
    }

    fn eat_two_dots(&mut self) -> bool {
        self.ahead(1).lexeme == Lexeme::Dot && self.eat(Lexeme::Dot) && self.eat(Lexeme::Dot)
    }

    fn expect(&mut self, lexeme: Lexeme, wanted: &str) -> Result<Token<'a>> {
        if self.peek().lexeme == lexeme { Ok(self.advance()) } else { Err(self.unexpected(wanted)) }
    }

    fn expect_word(&mut self, word: &str) -> Result<()> {
        if self.eat_word(word) { Ok(()) } else { Err(self.unexpected(&format!("`{word}`"))) }
    }

    /// Takes the bracket that closes `open`.
    fn close(&mut self, open: Token, lexeme: Lexeme, bracket: char) -> Result<()> {
        let next = self.peek();
        if next.lexeme == Lexeme::End || next.is_word("output") {
            return Err(advice::never_closed(open, bracket));
        }
        self.expect(lexeme, &format!("`{bracket}`")).map(drop)
    }

    fn unexpected(&self, wanted: &str) -> Diagnostic {
        let Self { source, ref tokens, next: at, ref survey, in_function, .. } = *self;
        Unexpected { source, tokens, at, wanted, survey, in_function }.error()
    }

    /// Parses something one level deeper, in an `enclosure` of its own.
    fn nested<T>(
        &mut self,
        enclosure: Enclosure,
        parse: impl FnOnce(&mut Self) -> Result<T>,
    ) -> Result<T> {
        let outer = std::mem::replace(&mut self.enclosure, enclosure);
        let parsed = self.deeper(parse);
        self.enclosure = outer;
        parsed
    }

    fn deeper<T>(&mut self, parse: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.nesting == self.most_nesting {
            let message = format!("this is nested deeper than the limit of {}", self.most_nesting);
            return Err(Diagnostic::limit(message)
                .at(self.peek().span)
                .with_help("give the inner parts names, such as `PART: 3d6`"));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    fn variable(&mut self, name: &str) -> Variable {
        self.has_own_sign |= name.contains(|it: char| it.is_ascii_digit());
        let known = self.tree.variables.get_index_of(name);
        Variable(known.unwrap_or_else(|| self.tree.variables.insert_full(name.to_owned()).0))
    }

    fn name(&mut self, text: &str) -> Atom {
        // Pasted text has spaces that look like any other, and would make a second name.
        let text = text.replace(|it: char| it.is_whitespace() && !it.is_ascii(), " ");
        Atom::Name(self.tree.names.insert_full(text.replace("\r\n", "\n")).0)
    }

    fn shape(&mut self, name: String) -> Shape {
        Shape(self.tree.shapes.insert_full(name).0)
    }
}
