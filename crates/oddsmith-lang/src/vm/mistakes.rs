//! The errors that show only when a program runs, and the fix for each.

use crate::Diagnostic;
use crate::diagnostic::{Retry, Span, nearest};
use crate::syntax::{Tree, Variable};
use crate::value::Value;

pub(crate) fn unset_variable(tree: &Tree, variable: Variable) -> Diagnostic {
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

/// A condition at `span` whose `value` isn't a number. `mentions` are the variables in it.
pub(crate) fn bad_condition<'a, P: 'a>(
    tree: &Tree,
    span: Span,
    value: &Value<P>,
    mentions: impl Iterator<Item = (Variable, &'a Value<P>)>,
) -> Diagnostic {
    let condition = span.quote(&tree.source);
    let Value::Dice(_) = value else {
        return Diagnostic::error(
            "the condition of an `if` must be a number, and this is a sequence",
        )
        .at(span)
        .with_help(format!(
            "compare it with a number: `{condition} >= 1` counts the members that pass"
        ));
    };
    let mut dice = Vec::new();
    for (variable, value) in mentions {
        let name = tree.variables[variable.0].as_str();
        if matches!(value, Value::Dice(_)) && !dice.contains(&name) {
            dice.push(name);
        }
    }
    let error =
        Diagnostic::error("the condition of an `if` must be a number, and this is a die").at(span);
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
pub(crate) fn bad_loop<P>(tree: &Tree, span: Span, value: &Value<P>) -> Diagnostic {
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
    Diagnostic::error(format!("a loop goes over a sequence, and this is {found}"))
        .at(span)
        .with_help(help)
}
