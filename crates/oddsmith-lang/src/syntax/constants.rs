//! The numbers that a program's author may want to vary.

use std::ops::Range;

use oddsmith_dice::Rational;

use super::{Atom, Expression, Statement, Tree, Variable};

/// A variable that the top level starts off with a plain number.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Constant {
    /// The variable.
    pub name: String,
    /// The number.
    pub value: Rational,
    /// The bytes of the source in which the number is written.
    pub span: Range<usize>,
}

/// What the top level does to a variable.
#[derive(Clone, Copy, Default)]
struct Changes {
    assignments: usize,
    is_spent: bool,
}

/// Where a variable changes, its first number matters if it is spent, as hit points are. That of a
/// counter or of a running total doesn't.
pub(crate) fn constants(tree: &Tree) -> Vec<Constant> {
    let mut changes = vec![Changes::default(); tree.variables.len()];
    for statement in Statement::all_of(&tree.statements) {
        if let Statement::Assign(variable, value) = statement {
            let changes = &mut changes[variable.0];
            changes.assignments += 1;
            value.visit(&mut |part| changes.is_spent |= takes_from(part, *variable));
        }
    }
    let constant = |statement: &Statement| {
        let Statement::Assign(variable, value) = statement else { return None };
        // Taken, so that only a variable's first assignment counts.
        let Changes { assignments, is_spent } = std::mem::take(&mut changes[variable.0]);
        let number = value.quantity().filter(|_| assignments == 1 || is_spent)?;
        let name = tree.name(*variable).filter(|_| tree.whole(*variable) == *variable)?.to_owned();
        Some(Constant { name, value: number, span: value.span.range() })
    };
    tree.statements.iter().filter_map(constant).collect()
}

fn takes_from(Expression { atom, steps, .. }: &Expression, variable: Variable) -> bool {
    matches!(atom, Atom::Variable(it) if *it == variable)
        && steps.first().is_some_and(|step| step.operation.is_named("-") && !step.is_negation())
}

#[cfg(test)]
mod tests {
    use crate::Program;

    #[test]
    fn hit_points_are_worth_varying_but_a_counter_is_not() {
        let program = Program::parse(
            "AC: 12  HP: 20  MANA: 5  ROUNDS: 1  HARM: 0
             while HP > 0 {
               HARM: roll d20 >= AC  HP: HP - HARM  MANA: max(MANA - 1, 0)  ROUNDS: ROUNDS + 1
             }
             output ROUNDS + MANA",
        );
        let constants = program.unwrap().constants();
        let names =
            Vec::from_iter(constants.iter().map(|it| (&*it.name, it.value.to_f64().value())));
        assert_eq!(names, [("AC", 12.0), ("HP", 20.0), ("MANA", 5.0)]);
    }
}
