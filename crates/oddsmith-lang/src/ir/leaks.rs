//! Secrets that a game would be told without its author knowing, and what it would never be shown.
//!
//! A game knows its arguments, and sees only the outcome of a function that it calls.

use fixedbitset::FixedBitSet;

use super::{Address, Definitions, Instruction, Routine, Taint};
use crate::diagnostic::{Diagnostic, Result, Span};
use crate::syntax::{Atom, FunctionId, Statement};

/// Only so many tests are each looked for among the instructions.
const MOST_SUSPECTS: usize = 200;

/// The warnings about the top level, and the functions that are `called` by the `definitions` at the
/// program's end, unless they are refused.
pub(super) fn check(definitions: &Definitions, called: &[FunctionId]) -> Result<Vec<Diagnostic>> {
    let (tree, mut warnings) = (&*definitions.tree, Vec::new());
    if !tree.has_secrets || !tree.functions.iter().any(|it| it.chooses) {
        return Ok(warnings);
    }
    let functions =
        called.iter().map(|id| (Routine::function(definitions, *id), &tree.functions[id.0].body));
    for (routine, body) in functions.chain([(Routine::top_level(definitions), &tree.statements)]) {
        let Some((secrets, games)) = secrets(definitions, &routine)? else { continue };
        let is_told = |at: &Address| {
            routine.code[*at as usize].reads().iter().any(|input| secrets.is_rolled(*at, *input))
        };
        if let Some(call) = games.into_iter().find(is_told) {
            return Err(Diagnostic::error(
                "a secret from outside reaches this game, whose players would see it",
            )
            .at(routine.span(call))
            .with_help("make the secret in the game's own function, or in a step that it calls"));
        }
        let is_secret = |test: &Span| {
            let is_it = |(at, it): (Address, _)| {
                matches!(it, &Instruction::Unless { .. })
                    && routine.span(at) == *test
                    && is_told(&at)
            };
            routine.has_secrets && (0..).zip(&routine.code).any(is_it)
        };
        let tests = Statement::all_of(body).into_iter().filter_map(test_between_shows);
        warnings.extend(tests.take(MOST_SUSPECTS).find(is_secret).map(|test| {
            Diagnostic::warning("players see which `show` has run, so they learn how this test came out")
                .at(test)
                .with_help("to keep that from them, assign the value in each branch, and show it once afterwards")
        }));
    }
    Ok(warnings)
}

/// That of an `if` whose branches only show something, unless the values are written to tell them apart.
fn test_between_shows(statement: &Statement) -> Option<Span> {
    let Statement::If { arms, otherwise } = statement else { return None };
    let shows = |block: &[Statement]| match block {
        [Statement::Show { value, to: None }] => {
            Some(value.literal().is_some() || matches!(value.atom, Atom::Name(_)))
        }
        _ => None,
    };
    let [(test, body)] = &arms[..] else { return None };
    (!(shows(body)? & shows(otherwise)?)).then_some(test.span)
}

/// If a `routine` has secrets: which of its values come from one, and its calls of games.
fn secrets(definitions: &Definitions, routine: &Routine) -> Result<Option<(Taint, Vec<Address>)>> {
    let (mut sources, mut games) = (FixedBitSet::with_capacity(routine.code.len()), Vec::new());
    for (at, instruction) in (0..).zip(&routine.code) {
        let in_secret = routine.provenance[at as usize].in_secret;
        let Instruction::Call(site) = instruction else {
            let is_made = matches!(instruction, Instruction::Roll(_) | Instruction::Choose(_));
            sources.set(at as usize, is_made && in_secret);
            continue;
        };
        let Reach { has_game, secret, show } = Reach::of(definitions, site.function);
        match (secret, show) {
            (Some(span), _) if routine.chooses && !in_secret => {
                return Err(in_a_die("secret", span));
            }
            (_, Some(span)) if routine.has_secrets => return Err(in_a_die("show", span)),
            _ => sources.set(at as usize, secret.is_some()),
        }
        games.extend(has_game.then_some(at));
    }
    let Some(first) = sources.minimum() else { return Ok(None) };
    routine.admit_rolls().map_err(|fault| fault.at(routine.span(first as Address)))?;
    Ok(Some((Taint::from(routine, &|at| sources.contains(at as usize)), games)))
}

fn in_a_die(keyword: &str, span: Span) -> Diagnostic {
    Diagnostic::error(format!(
        "this `{keyword}` is in a function that a game calls, of which players see just the outcome"
    ))
    .at(span)
    .with_help("for it to be part of the game, write `step:` in place of `function:`")
}

/// What a call comes to: any game, and the first `secret` and `show` outside of games.
#[derive(Default)]
struct Reach {
    has_game: bool,
    secret: Option<Span>,
    show: Option<Span>,
}

impl Reach {
    fn of(definitions: &Definitions, first: FunctionId) -> Self {
        let functions = &definitions.tree.functions;
        let (mut reach, mut pending) = (Self::default(), vec![first]);
        let mut met = FixedBitSet::with_capacity(functions.len());
        while let Some(id) = pending.pop() {
            if functions[id.0].chooses {
                reach.has_game = true;
            } else if !met.put(id.0) {
                for statement in Statement::all_of(&functions[id.0].body) {
                    match statement {
                        Statement::Secret(span, _) => _ = reach.secret.get_or_insert(*span),
                        Statement::Show { value, .. } => _ = reach.show.get_or_insert(value.span),
                        _ => {}
                    }
                }
                pending.extend(definitions.uses(id).callees().filter_map(|it| definitions.get(it)));
            }
        }
        reach
    }
}
