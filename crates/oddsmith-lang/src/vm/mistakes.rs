//! The errors that show only when a program runs, and the fix for each.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::diagnostic::{Diagnostic, Result, Retry, Span, nearest};
use crate::ir::{Pitfall, Sides};
use crate::ops::{Definition, Value};
use crate::outcome::Codebook;
use crate::syntax::{Shape, Tree, Variable};

pub(super) fn unset_variable(tree: &Tree, variable: Variable) -> Diagnostic {
    let name = &tree.variables[tree.whole(variable).0];
    let others = (0..tree.variables.len()).filter_map(|it| tree.name(tree.whole(Variable(it))));
    let others = others.filter(|other| other != name);
    Diagnostic::error(format!("`{name}` has no value")).with_help(match nearest(name, others) {
        Some(other) => format!("did you mean `{other}`?"),
        None => format!("give it one above, such as `{name}: 3`"),
    })
}

/// Exact work answers this by going through the runs in order. A simulation can't.
pub(super) fn stale_variable(tree: &Tree, variable: Variable) -> Diagnostic {
    let name = &tree.variables[variable.0];
    Diagnostic::error(format!(
        "`{name}` may hold what an earlier run of the function left, so this can't be rolled"
    ))
    .with_help(format!("assign `{name}` at the top of the function, or pass it as a parameter"))
    .with_retry(Retry::InOrder)
}

pub(super) fn too_deep(tree: &Tree, call: Span, depth: u32) -> Diagnostic {
    let call = call.quote(&tree.source);
    Diagnostic::error(format!(
        "this has no value, as `{call}` is past the maximum function depth of {depth}"
    ))
    .with_help(
        "built-in functions count too; raise it with `set \"maximum function depth\" to 100`",
    )
}

fn bad_condition(keyword: &str, found: &str) -> Diagnostic {
    let article = if keyword == "if" { "an" } else { "a" };
    Diagnostic::error(format!(
        "the condition of {article} `{keyword}` must be a number, and this is {found}"
    ))
}

pub(super) fn sequence_in_condition(tree: &Tree, span: Span, keyword: &str) -> Diagnostic {
    let condition = span.quote(&tree.source);
    bad_condition(keyword, "a sequence").with_help(format!(
        "compare it with a number: `{condition} >= 1` counts the members that pass"
    ))
}

/// A condition that is dice, because these of its variables are.
pub(super) fn dice_in_condition(
    tree: &Tree,
    span: Span,
    keyword: &str,
    variables: impl Iterator<Item = Variable>,
) -> Diagnostic {
    let names: IndexSet<_, FxBuildHasher> = variables.map(|it| &tree.variables[it.0][..]).collect();
    let (condition, dice) = (span.quote(&tree.source), Vec::from_iter(names));
    let function = tree
        .functions
        .iter()
        .find(|function| function.name.start < span.start && span.end <= function.end);
    let is_parameter = |name: &&str| {
        function.is_some_and(|function| {
            function.parameters.iter().any(|(variable, _)| tree.variables[variable.0] == **name)
        })
    };
    let once =
        Vec::from_iter(dice.iter().map(|name| format!("`{name}: roll {name}`"))).join(" and ");
    bad_condition(keyword, "a die").with_help(match dice[..] {
        _ if keyword == "where" => "roll it before the choice, and test what came up".to_owned(),
        [] => {
            format!("a die has all its outcomes at once, so roll it: `{keyword} roll {condition}`")
        }
        _ if dice.iter().all(is_parameter) => format!(
            "roll it first, with {once}; or write `{}:n` in the function's name",
            dice.join(":n` and `")
        ),
        _ => format!(
            "to keep one roll for the rest of the game, write {once} first;\n\
             for a new roll just here, write `{keyword} roll {condition}`"
        ),
    })
}

/// Checks the operands of an instruction that has a pitfall.
pub(super) fn avoid(
    tree: &Tree,
    book: &Codebook,
    pitfall: &Pitfall,
    operands: &[&Value],
) -> Result<()> {
    use Value::{Dice, Number, Sequence};
    let quote = |span: &Span| span.quote(&tree.source);
    let (message, help) = match (pitfall, operands) {
        (Pitfall::Rolled(span), [Sequence(_)]) => {
            let faces = quote(span);
            let die =
                if faces.starts_with('{') { format!("d{faces}") } else { format!("d{{{faces}}}") };
            (
                "`roll` takes dice, and this is a sequence",
                format!("for one of its members, write `roll {die}`"),
            )
        }
        (&Pitfall::Compared(Sides { spans, percentage: Some((side, is_written)), .. }), _)
            if is_written || matches!(operands[side], Number(it) if book.is_fraction(*it)) =>
        {
            let written = quote(&spans[side]);
            let percent = if is_written && !written.ends_with('%') { "%" } else { "" };
            (
                "a `d100` shows only whole numbers, and this sets it against a fraction",
                format!(
                    "for 1 with that chance, write `chance {written}{percent}`; to compare with the die, round with `floor(…)`"
                ),
            )
        }
        (
            Pitfall::Compared(Sides { spans: sides, sign, are_rolled: true, .. }),
            [Dice(_), Sequence(_)] | [Sequence(_), Dice(_)],
        ) => {
            let side = |index: usize| match operands[index] {
                Dice(_) => format!("(roll {})", quote(&sides[index])),
                _ => quote(&sides[index]),
            };
            (
                "dice are compared with the sum of a sequence, and `roll` comes only afterwards",
                format!(
                    "to compare one roll with each member, write `{} {sign} {}`; for the sum, add `+ 0` to the sequence",
                    side(0),
                    side(1)
                ),
            )
        }
        _ => return Ok(()),
    };
    Err(Diagnostic::error(message).with_help(help))
}

pub(super) fn rolled_sequence_as_output(tree: &Tree, span: Span) -> Diagnostic {
    let sequence = span.quote(&tree.source);
    let sequence = if sequence.contains(' ') { format!("({sequence})") } else { sequence };
    Diagnostic::error("an output is one value from each run, and this is a sequence")
        .with_help(format!("for its sum, write `{sequence} + 0`; to count in it, `{sequence} = 6`"))
}

/// At the top level, where the last run was left out.
pub(crate) fn none_pass(span: Span) -> Diagnostic {
    Diagnostic::error("no run gets past this, so there are no odds to give")
        .at(span)
        .with_help("`given` and `roll d{}` leave runs out: write one that some run can pass")
}

pub(super) fn no_last_outcome() -> Diagnostic {
    Diagnostic::error(
        "these dice come from a loop with no last round, so their outcomes can't be listed",
    )
    .with_help("count the rounds, and add `& ROUNDS < 100` to the loop's condition")
}

/// A loop over `value`, which isn't a sequence.
pub(super) fn bad_loop(tree: &Tree, span: Span, value: &Value) -> Diagnostic {
    let over = span.quote(&tree.source);
    let (found, help) = match value {
        Value::Dice(_) => (
            "dice",
            format!(
                "`{{{over}}}` lists the totals; for the dice of one roll, write `roll each {over}`"
            ),
        ),
        _ => ("a number", format!("to count up to it, write `{{1..{over}}}`")),
    };
    Diagnostic::error(format!("a loop goes over a sequence, and this is {found}")).with_help(help)
}

pub(super) fn undefined_function(tree: &Tree, shape: Shape) -> Diagnostic {
    let Tree { shapes, functions, source, .. } = tree;
    let name = &shapes[shape.0];
    let own = functions
        .iter()
        .map(|function| (shapes[function.shape.0].clone(), function.name.quote(source)));
    let builtin =
        Definition::builtins().map(|it| (Vec::from_iter(it.shape()).join(" "), it.name.to_owned()));
    let known: Vec<_> = builtin.chain(own).collect();
    let first_word = name.split(' ').next().filter(|word| *word != "_");
    let likeliest = nearest(name, known.iter().map(|(shape, _)| shape.as_str()));
    let suggestion = known.iter().find(|(shape, _)| match likeliest {
        Some(likeliest) => shape == likeliest,
        None => shape.split(' ').next() == first_word,
    });
    let error = Diagnostic::error(format!("there is no function `[{}]`", name.replace('_', "?")));
    match suggestion {
        Some((shape, _)) if shape == name => {
            error.with_help("it is defined later; move its definition above this")
        }
        _ if name.contains(" roll _")
            || name.contains(" roll each _")
            || name.contains(" draw ") =>
        {
            error
                .with_help("in a call's brackets a word is part of its name; write `[f (roll d6)]`")
        }
        _ if name == "_" => {
            error.with_help("square brackets call a function; to group, use parentheses")
        }
        Some((_, signature)) => error.with_help(format!("did you mean `[{signature}]`?")),
        None => error.with_help("define it above, with `function: … { result: … }`"),
    }
}
