//! Values from outside the program that aren't the sweep, the name or the number that they look like.

use fixedbitset::FixedBitSet;
use oddsmith_dice::Outcome;

use super::holding::Holding;
use super::holdings::Holdings;
use super::site::Side;
use super::{Finding, names};
use crate::diagnostic::{Misreading, Slip};
use crate::ops::Operation;
use crate::syntax::{Atom, Expression, Parameter, Tree};

/// The names that a program has by itself, and the fields that it reads.
#[derive(Default)]
struct Own {
    names: FixedBitSet,
    fields: FixedBitSet,
}

pub(super) fn misread(holdings @ &Holdings { tree, .. }: &Holdings) -> Vec<Misreading> {
    if tree.parameters.is_empty() {
        return Vec::new();
    }
    let own = &Own::of(tree);
    let check = |parameter: &Parameter| {
        parameter.values.iter().find_map(|value| {
            let finding = dash_for_range(tree, value)
                .or_else(|| braces_for_sweep(tree, parameter, value))
                .or_else(|| misspelt_name(tree, value, own));
            finding.map(|it| it.at(value.span))
        })
    };
    tree.parameters.iter().filter_map(check).chain(text_for_number(holdings, own)).collect()
}

impl Own {
    fn of(tree: &Tree) -> Self {
        let mut own = Self::default();
        for expression in tree.all_expressions().filter(|it| !tree.source.is_parameter(it.span)) {
            expression.visit(&mut |part| {
                if let Atom::Name(name) = part.atom {
                    own.names.grow_and_insert(name);
                }
                for step in &part.steps {
                    if let Operation::Field(field) = step.operation {
                        own.fields.grow_and_insert(field as usize);
                    }
                }
            });
        }
        own
    }
}

/// `N=1-5`
fn dash_for_range(tree: &Tree, value: &Expression) -> Finding {
    let (from, to) = value.dash()?;
    let difference = Outcome::from(&from - to.quantity().filter(|to| from < *to)?);
    let [all, from, to] = [value.span, value.span_after(value.steps.len() - 1), to.span]
        .map(|it| it.quote(&tree.source));
    let misreading = Misreading::new(format!("`{all}` is one number, {from} minus {to}"));
    Some(
        misreading
            .offer("for a sweep", format!("{from}..{to}"))
            .offer("for that number", difference),
    )
}

/// `N={10..20}`, where N was a number
fn braces_for_sweep(tree: &Tree, parameter: &Parameter, value: &Expression) -> Finding {
    let (Atom::List(Operation::Sequence(parts), _), []) = (&value.atom, &value.steps[..]) else {
        return None;
    };
    let is_one_value = |it: &Expression| {
        matches!(it.atom, Atom::Number(_) | Atom::Fraction(_) | Atom::Name(_))
            || !it.steps.is_empty()
    };
    (parts.len() > 1 && parameter.replaced.iter().any(is_one_value)).then(|| {
        let (name, list) = (&tree.variables[parameter.variable.0], value.span.quote(&tree.source));
        let misreading = Misreading::new(format!(
            "`{name}` has one value in the program, and this is a sequence, not a sweep"
        ));
        if parameter.is_data {
            return misreading
                .advise("for a run with each value, give them as a sweep")
                .offer("for one sequence, in the program", format!("{name}: {{}}"));
        }
        let sweep = format!("{name}={}", list.trim_matches(['{', '}']).replace(", ", ","));
        misreading.offer("for a sweep", sweep).offer("for the sum", format!("{name}={list}+0"))
    })
}

/// `MOVE="Hit"`, where the program has only `"hit"`. A field that it never reads may hold anything.
fn misspelt_name(tree: &Tree, value: &Expression, own: &Own) -> Finding {
    let within = |part| misspelt_name(tree, part, own);
    match &value.atom {
        Atom::Name(name) if !own.names.contains(*name) => {
            Slip::in_name(&tree.names[*name], own.names.ones().map(|it| &tree.names[it]))
        }
        Atom::List(Operation::Record(fields), values) => {
            let entries = fields.iter().zip(values);
            entries.filter(|it| own.fields.contains(*it.0 as usize)).find_map(|it| within(it.1))
        }
        _ => value.parts().find_map(within),
    }
}

/// `CARD.cost = 1`, where the costs are text, as those of a CSV file are until they are converted
fn text_for_number(holdings @ &Holdings { tree, .. }: &Holdings, own: &Own) -> Finding {
    let misreading = |[number, within]: [Side; 2]| {
        let number = number.literal().filter(|_| within.holds.names != Holding::UNKNOWN.names)?;
        let name = tree.names.get_index_of(&number.to_string());
        let name =
            name.filter(|it| !own.names.contains(*it) && within.holds.names.may_have(*it))?;
        let value =
            tree.parameters.iter().flat_map(|it| &it.values).find(|it| has_name(it, name))?;
        let (quote, place) = (holdings.quote(within.span), tree.source.place(within.span));
        let found = format!(
            r#"this has the text "{number}", but {place} compares `{quote}` with a number"#
        );
        let misreading = Misreading::new(found)
            .advise("for that number, give numbers here and not text")
            .offer("for that text, in the program", format!(r#""{number}""#));
        Some(misreading.at(value.span))
    };
    names::matches(holdings).into_iter().find_map(misreading)
}

fn has_name(value: &Expression, name: usize) -> bool {
    matches!(value.atom, Atom::Name(it) if it == name) || value.parts().any(|it| has_name(it, name))
}
