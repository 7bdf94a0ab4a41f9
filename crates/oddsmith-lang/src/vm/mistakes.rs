//! The errors that show only when a program runs, and the fix for each.

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use crate::diagnostic::{Diagnostic, Retry, Span, nearest};
use crate::ops::{Definition, Value};
use crate::syntax::{Shape, Tree, Variable};

pub(super) fn unset_variable(tree: &Tree, variable: Variable) -> Diagnostic {
    let name = &tree.variables[variable.0];
    let others = tree.variables.iter().map(String::as_str).filter(|other| other != name);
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

pub(super) fn sequence_in_if(tree: &Tree, span: Span) -> Diagnostic {
    let condition = span.quote(&tree.source);
    Diagnostic::error("the condition of an `if` must be a number, and this is a sequence")
        .with_help(format!(
            "compare it with a number: `{condition} >= 1` counts the members that pass"
        ))
}

/// A condition that is dice, because these of its variables are.
pub(super) fn dice_in_if(
    tree: &Tree,
    span: Span,
    variables: impl Iterator<Item = Variable>,
) -> Diagnostic {
    let names: IndexSet<_, FxBuildHasher> = variables.map(|it| &tree.variables[it.0][..]).collect();
    let (condition, dice) = (span.quote(&tree.source), Vec::from_iter(names));
    let error = Diagnostic::error("the condition of an `if` must be a number, and this is a die");
    let function = tree
        .functions
        .iter()
        .find(|function| function.name.start < span.start && span.end <= function.end);
    let is_parameter = |name: &&str| {
        function.is_some_and(|function| {
            function.parameters.iter().any(|(variable, _)| tree.variables[variable.0] == **name)
        })
    };
    if !dice.is_empty() && dice.iter().all(is_parameter) {
        return error.with_help(format!(
            "write `{}:n` in the function's name, and it runs once for each outcome",
            dice.join(":n` and `")
        ));
    }
    let (parameters, test, arguments) = match dice[..] {
        [] => ("TEST:n".to_owned(), "TEST".to_owned(), condition),
        _ => (dice.join(":n and ") + ":n", condition, dice.join(" and ")),
    };
    error.with_help(format!(
        "a die has all its outcomes at once. A function with a `:n` parameter runs once for each:\n\n\
         function: check {parameters} {{\n  if {test} {{ result: 1 }}\n  result: 0\n}}\noutput [check {arguments}]"
    ))
}

/// A loop over `value`, which isn't a sequence.
pub(super) fn bad_loop(tree: &Tree, span: Span, value: &Value) -> Diagnostic {
    let over = span.quote(&tree.source);
    let (found, help) = match value {
        Value::Dice(_) => (
            "dice",
            format!(
                "`{{{over}}}` lists the totals; for the dice of one roll, use a parameter `ROLL:s`"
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
        _ if name == "_" => {
            error.with_help("square brackets call a function; to group, use parentheses")
        }
        Some((_, signature)) => error.with_help(format!("did you mean `[{signature}]`?")),
        None => error.with_help("define it above, with `function: … { result: … }`"),
    }
}
