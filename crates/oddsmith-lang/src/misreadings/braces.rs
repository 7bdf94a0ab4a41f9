//! What is put in braces, and what braces come to.

use super::Finding;
use super::holding::Form;
use super::holdings::Holdings;
use super::site::{Side, Site};
use crate::diagnostic::Misreading;
use crate::ops::weights::are_chances;
use crate::ops::{Comparison, Operation, Part};
use crate::syntax::{Atom, Expression};

/// The members of a sequence that are neither the ends of a range nor a number of repeats.
fn items(expression: &Expression) -> impl Iterator<Item = &Expression> {
    let roles = match &expression.atom {
        Atom::List(Operation::Sequence(roles), _) => &roles[..],
        _ => &[],
    };
    expression
        .atom
        .parts()
        .zip(roles)
        .filter(|(_, role)| **role == Part::Item)
        .map(|(item, _)| item)
}

/// `{2d6, 2d6}kh1`
pub(super) fn pools_before_a_suffix(holdings: &Holdings, braces: &Expression) -> Finding {
    let Atom::List(Operation::Mix, parts) = &braces.atom else { return None };
    let is_pool = |part: &Expression| holdings.value(part).form == Form::Pool;
    if !parts[1..].iter().any(|part| is_pool(part) || is_pool(&parts[0]))
        || !holdings.quote(braces.atom_span).starts_with('{')
    {
        return None;
    }
    let list = |total: &str| {
        let each = parts
            .iter()
            .map(|part| holdings.quote(part.span) + if is_pool(part) { total } else { "" });
        format!("({})", Vec::from_iter(each).join(", "))
    };
    let found = "the suffix sees each die in these braces, where Roll20 and Foundry see each total";
    Some(
        Misreading::new(found)
            .offer("for the totals", list(" + 0"))
            .offer("for the dice", list("")),
    )
}

/// `{1-10}`
pub(super) fn dash_for_range(holdings: &Holdings, braces: &Expression) -> Finding {
    let is_alone = braces.atom.parts().nth(1).is_none();
    items(braces).find_map(|item| {
        let (_, to) = item.dash()?;
        let from = item.literal_after(item.steps.len() - 1)?;
        match to.atom {
            Atom::Number(to) if from < to => {}
            Atom::Variable(_) if is_alone && from < 2 => {}
            _ => return None,
        }
        let to = holdings.quote(to.span);
        let misreading = Misreading::new(format!("this is one number, {from} minus {to}"))
            .offer("for a range", format!("{{{from}..{to}}}"));
        Some(misreading.offer("to subtract", format!("({from} - {to})")))
    })
}

/// `d{(1, 0), (0, 1)}`
pub(super) fn pair(holdings: &Holdings, braces: &Expression) -> Finding {
    items(braces).find_map(|item| {
        let (Atom::List(Operation::Mix, parts), []) = (&item.atom, &item.steps[..]) else {
            return None;
        };
        let numbers: Vec<_> = parts.iter().map(Expression::literal).collect::<Option<_>>()?;
        let fields = ('a'..='z').zip(numbers).map(|(field, number)| format!("{field}: {number}"));
        let written = holdings.quote(item.span);
        let misreading = Misreading::new(format!("`{written}` is added up, to one number")).offer(
            "to keep its parts apart in a record",
            format!("({})", Vec::from_iter(fields).join(", ")),
        );
        Some(misreading.offer("for the sum", written.replace(',', " +")))
    })
}

/// `choose one of {d4, d12}`, `{KEPT, 2d6}`, `{GREEN:6, RED:3}` and `{(hp: 12, harm: d8)}`
pub(super) fn dice_as_members(holdings: &Holdings, braces: &Expression) -> Finding {
    let is_dice = |it: &&Expression| holdings.value(it).is_dice();
    let are_rolled =
        matches!(&braces.atom, Atom::List(Operation::Sequence(it), _) if are_chances(it));
    let dice = items(braces).find(is_dice).filter(|_| !are_rolled)?;
    let written = holdings.quote(dice.span);
    let misreading =
        Misreading::new(format!("in braces, `{written}` stands for each of its outcomes once"));
    let misreading = match (&dice.atom, &dice.steps[..]) {
        (Atom::List(Operation::Record(_), fields), []) => {
            let field = holdings.quote(fields.iter().find(is_dice)?.span);
            let kept = written.replace(&field, field.strip_prefix('d').unwrap_or("SIDES"));
            let misreading = misreading
                .advise(format!("to roll it later, keep its sides, `{kept}`, and then write `roll d(…)` around the field"))
                .offer("to roll it now", format!("roll {written}"));
            return Some(
                misreading.offer("for each outcome", format!("{{d{written}}}")).at(dice.span),
            );
        }
        // That is the way to list them.
        _ if braces.atom.parts().nth(1).is_none() => return None,
        _ => misreading.offer("for the dice of one roll", format!("roll each {written}")),
    };
    let sides = items(braces).map(|it| {
        holdings.quote(it.span).strip_prefix('d')?.parse::<u32>().ok().map(|it| it.to_string())
    });
    let misreading = match sides.take(20).collect::<Option<Vec<_>>>().filter(|it| it.len() == braces.atom.parts().count()) {
        Some(sides) => misreading.advise(format!("to pick a die, list the sides, `{{{}}}`, and then write `roll dSIDES`", sides.join(", "))),
        None => misreading.advise(r#"to pick a die, list a name for each kind, as in `{"green":6, "red":3}`, and roll it in an `if`"#),
    };
    Some(misreading.offer("for each outcome", format!("{{{written}}}")).at(dice.span))
}

/// `9@{d4, d8}`, whose position is only there if each outcome is a member.
pub(super) fn is_listing(site: &Site) -> bool {
    let position = site.left().literal().filter(|_| site.is("@"));
    let braces = site.operand().filter(|it| items(it).next().is_some());
    position.zip(braces).is_some_and(|(position, braces)| {
        let written = braces.atom.parts().map(|it| it.literal().unwrap_or(1).max(1));
        position > written.fold(0, i64::saturating_add)
    })
}

/// `2d6 = {7, 11}` and `d20 + {0..10}`
pub(super) fn summed_list(site: &Site) -> Finding {
    site.step.operation.arithmetic()?;
    let is_pair = |[dice, list]: &[Side; 2]| {
        dice.holds.is_dice() && matches!(list.holds.form, Form::List { .. })
    };
    let [dice, list] = site.either_way().find(is_pair)?.map(|side| site.quote(side.span));
    let misreading = Misreading::new(format!("beside dice, `{list}` stands for its sum"));
    let misreading = match site.comparison() {
        Some(Comparison::Equal) => {
            misreading.offer("for any one of them", format!("(roll {dice}) = {list}"))
        }
        Some(Comparison::Unequal) => {
            misreading.offer("for none of them", format!("!((roll {dice}) = {list})"))
        }
        _ => {
            let each = site.quote(site.step.span).replace(&list, "EACH");
            misreading
                .offer("for each of them", format!("loop EACH over {list} {{ output {each} }}"))
        }
    };
    Some(misreading.offer("for the sum", format!("({list} + 0)")))
}
