//! Values from outside the program that aren't the sweep or the name that they look like.

use fixedbitset::FixedBitSet;
use oddsmith_dice::Outcome;

use super::Finding;
use super::holdings::Holdings;
use crate::diagnostic::{Misreading, Slip};
use crate::ops::Operation;
use crate::syntax::{Atom, Expression, Parameter, Tree};

pub(super) fn misread(&Holdings { tree, .. }: &Holdings) -> Vec<Misreading> {
    if tree.parameters.is_empty() {
        return Vec::new();
    }
    let mut own_names = FixedBitSet::with_capacity(tree.names.len());
    for expression in tree.all_expressions().filter(|it| !tree.source.is_parameter(it.span)) {
        expression.visit_atoms(&mut |atom| {
            own_names.extend(if let Atom::Name(name) = atom { Some(*name) } else { None })
        });
    }
    let check = |parameter: &Parameter| {
        parameter.values.iter().find_map(|value| {
            let finding = dash_for_range(tree, value)
                .or_else(|| braces_for_sweep(tree, parameter, value))
                .or_else(|| misspelt_name(tree, value, &own_names));
            finding.map(|it| it.at(value.span))
        })
    };
    tree.parameters.iter().filter_map(check).collect()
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
        Misreading::new(format!(
            "`{name}` has one value in the program, and this is a sequence, not a sweep"
        ))
        .offer(
            "for a sweep",
            format!("{name}={}", list.trim_matches(['{', '}']).replace(", ", ",")),
        )
        .offer("for the sum", format!("{name}={list}+0"))
    })
}

/// `MOVE="Hit"`, where the program has only `"hit"`
fn misspelt_name(tree: &Tree, value: &Expression, own_names: &FixedBitSet) -> Finding {
    let mut finding = None;
    value.visit_atoms(&mut |atom| {
        if let (None, &Atom::Name(name)) = (&finding, atom)
            && !own_names.contains(name)
        {
            finding = Slip::in_name(&tree.names[name], own_names.ones().map(|it| &tree.names[it]));
        }
    });
    finding
}
