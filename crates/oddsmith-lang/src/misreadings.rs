//! Programs that are valid, but probably don't ask what their author meant.
//!
//! `holdings` works out what each expression can hold. Each check then says what it found and what to
//! type for each reading, and the program's dialect judges that. A message that is often wrong teaches
//! people to ignore them all, so a check is silent where it is unsure, or where the readings agree.

mod braces;
mod division;
mod holding;
mod holdings;
mod logic;
mod names;
mod notation;
mod parameters;
mod ranks;
mod rerolls;
mod rolls;
mod site;
mod text;
mod variables;

use self::holdings::Holdings;
use self::site::Site;
use crate::diagnostic::{Diagnostic, Dialect, Misreading, Result};
use crate::syntax::{Command, Expression, Statement, Tree};

type Finding = Option<Misreading>;

/// A step of an expression gets the first of these that fits.
const OF_STEPS: &[fn(&Site) -> Finding] = &[
    notation::capped,
    notation::times,
    notation::suffix_on_a_sum,
    notation::no_face_passes,
    notation::dice_on_the_next_line,
    notation::rolls_side_by_side,
    notation::dropped,
    notation::signed_sides,
    notation::double_zero,
    division::rounds_to_zero,
    division::rounds_a_decimal,
    logic::chained_comparison,
    logic::and_after_or,
    logic::bare_alternative,
    logic::grouped_alternatives,
    logic::unequal_to_either,
    logic::unequal_to_each,
    braces::summed_list,
    rolls::no_die_passes,
    rolls::no_roll_equals,
    rolls::digit_of_a_total,
    ranks::best_in_a_step,
    text::escaped_star,
    text::hash_for_comment,
];

/// The same for its atom.
const OF_ATOMS: &[fn(&Holdings, &Expression) -> Finding] = &[
    braces::pools_before_a_suffix,
    braces::dash_for_range,
    braces::pair,
    braces::dice_as_members,
    rolls::best_of_a_sequence,
    rolls::best_beside_a_sequence,
    rolls::dice_of_a_total,
    ranks::best_in_a_call,
    text::joined_arguments,
    text::split_word,
    text::quoted_dice,
];

/// These compare what stands in several places.
const OF_PROGRAMS: &[fn(&Holdings) -> Vec<Misreading>] = &[
    parameters::misread,
    rerolls::tested_twice,
    rerolls::given_another_roll,
    names::misspelt,
    ranks::best_by_position,
];

/// The warnings and notes about a program, unless it is refused.
pub(crate) fn check(tree: &Tree) -> Result<Vec<Diagnostic>> {
    let holdings = &Holdings::of(tree);
    let mut reading = Reading { holdings, found: Vec::new(), notes: Vec::new() };
    reading.found.extend(tree.misreading.clone());
    holdings.statements().for_each(|statement| reading.statement(statement));
    let Reading { mut found, notes, .. } = reading;
    found.extend(OF_PROGRAMS.iter().flat_map(|check| check(holdings)));
    let read = &variables::read(tree);
    found.extend(variables::misspelt(holdings, read));

    // What is set from outside comes first, as it may be the cause of the rest.
    let is_outside = |it: &Misreading| tree.source.is_parameter(it.place());
    found.sort_by_key(|it| ((!is_outside(it)).then_some(it.place().start), it.place().end));
    found.dedup_by_key(|it| it.place());
    let judge = |it| if is_outside(&it) { Dialect::Oddsmith } else { tree.dialect }.judge(it);
    let mut remarks = found.into_iter().map(judge).collect::<Result<Vec<_>>>()?;
    remarks
        .extend([variables::idle(tree, read), variables::changed_copies(holdings), notes].concat());
    Ok(remarks)
}

struct Reading<'a> {
    holdings: &'a Holdings<'a>,
    found: Vec<Misreading>,
    notes: Vec<Diagnostic>,
}

impl<'a> Reading<'a> {
    fn statement(&mut self, statement: &'a Statement) {
        let is_condition = matches!(
            statement,
            Statement::If { .. } | Statement::While { .. } | Statement::Given(_)
        );
        statement.expressions().into_iter().for_each(|it| self.expression(it, is_condition));
        if let Statement::Command(Command::Output { value, label: Some(label) }) = statement {
            self.found.extend(text::formula_in_label(self.holdings.tree, value.span, label));
        }
    }

    /// If it `is_condition`, all that counts is whether it is 0.
    fn expression(&mut self, expression: &'a Expression, is_condition: bool) {
        match OF_ATOMS.iter().find_map(|check| check(self.holdings, expression)) {
            Some(finding) => self.found.push(finding.at(expression.atom_span)),
            None => {
                let test = expression.atom.test().map(|it| it.span);
                expression.atom.parts().for_each(|it| self.expression(it, Some(it.span) == test))
            }
        }
        for site in Site::all(self.holdings, expression) {
            for operand in site.step.operands.iter().filter(|_| !braces::is_listing(&site)) {
                self.expression(operand, site.is_logic());
            }
            let is_condition = site.next().map_or(is_condition, |next| next.is_logic());
            let site = Site { is_condition, ..site };
            let finding = OF_STEPS.iter().find_map(|check| check(&site));
            self.found.extend(finding.map(|it| it.at(site.step.span)));
            self.notes.extend(notation::note(&site).map(|it| it.at(site.step.span)));
        }
    }
}
