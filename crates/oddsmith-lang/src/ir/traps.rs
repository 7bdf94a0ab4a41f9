//! Functions that are written as if they were steps: to play for their caller, or to change its variables.

use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::free_variables::Change;
use super::{Address, Definitions, FunctionTable, Instruction, Register, Routine, leaks};
use crate::diagnostic::{Diagnostic, Misreading, Result, Span};
use crate::syntax::{Atom, Expression, FunctionId, Statement, Tree, Variable};

/// Only so many changes, and so many calls that make one, are each followed through their function.
const MOST_SUSPECTS: usize = 200;

/// The warnings about a program, unless it is refused.
pub(crate) fn traps(tree: &Arc<Tree>) -> Result<Vec<Diagnostic>> {
    let mut table = FunctionTable::new(tree.shapes.len());
    (0..).zip(&tree.functions).for_each(|(id, it)| table.define(it.shape, FunctionId(id)));
    let traps = Traps { tree, definitions: Definitions::new(tree).with(table) };
    let called = traps.called();
    let leaks = leaks::check(&traps.definitions, &called)?;
    let mut found = Vec::from_iter(called.iter().find_map(|caller| traps.own_choice(*caller)));
    let changes =
        |&id: &FunctionId| traps.definitions.uses(id).changes.keys().map(move |it| (id, *it));
    let changes = Vec::from_iter(called.iter().flat_map(changes).take(MOST_SUSPECTS));
    found.extend(changes.iter().filter_map(|&(id, variable)| traps.unread_update(id, variable)));
    if !changes.is_empty() {
        let callers = called.iter().filter(|id| tree.functions[id.0].rolls);
        let callers = callers.map(|id| Routine::function(&traps.definitions, *id));
        let top_level = tree.rolls.then(|| Routine::top_level(&traps.definitions));
        found.extend(callers.chain(top_level).find_map(|it| traps.lost_change(&it)));
    }
    let mut warnings =
        found.into_iter().map(|it| tree.dialect.judge(it)).collect::<Result<Vec<_>>>()?;
    if !changes.is_empty() {
        warnings.extend(tree.all_expressions().find_map(|it| traps.drawn_twice(it)));
    }
    Ok([warnings, leaks].concat())
}

struct Traps<'a> {
    tree: &'a Tree,
    /// Those at the program's end.
    definitions: Definitions,
}

impl Traps<'_> {
    /// The functions that an `expression` calls, and where.
    fn calls(&self, expression: &Expression) -> Vec<(FunctionId, Span)> {
        let mut calls = Vec::new();
        expression.visit(&mut |part| {
            if let Atom::Call(shape, _) = part.atom {
                calls.extend(self.definitions.get(shape).map(|id| (id, part.atom_span)));
            }
        });
        calls
    }

    fn calls_in(&self, block: &[Statement]) -> Vec<(FunctionId, Span)> {
        let expressions = Statement::all_of(block).into_iter().flat_map(Statement::expressions);
        expressions.flat_map(|it| self.calls(it)).collect()
    }

    /// The functions that the top level can come to.
    fn called(&self) -> Vec<FunctionId> {
        let mut called = FixedBitSet::with_capacity(self.tree.functions.len());
        let mut pending = vec![&self.tree.statements];
        while let Some(block) = pending.pop().filter(|_| !called.is_empty()) {
            let new = self.calls_in(block).into_iter().filter(|(id, _)| !called.put(id.0));
            pending.extend(new.map(|(id, _)| &self.tree.functions[id.0].body));
        }
        called.ones().map(FunctionId).collect()
    }

    /// A choice that doesn't say whom it plays for, in a function that a `caller` calls.
    fn own_choice(&self, caller: FunctionId) -> Option<Misreading> {
        let functions = &self.tree.functions;
        let is_plain =
            |it: &&Expression| matches!(&it.atom, Atom::Choose(it) if it.chooser.is_none());
        let calls = self.calls_in(&functions[caller.0].body).into_iter();
        calls.filter(|(id, _)| *id != caller && functions[id.0].chooses).find_map(|(id, _)| {
            let all = Statement::all_of(&functions[id.0].body);
            let choice = all.into_iter().flat_map(Statement::expressions).find(is_plain)?;
            let [own, outer] = [id, caller].map(|it| functions[it.0].name.quote(&self.tree.source));
            let found = format!(
                "this choice plays for the result of `{own}`, and not of `{outer}`, which calls it"
            );
            let misreading = Misreading::new(found)
                .offer(format!("for it to play for `{outer}`"), format!("step: {own}"))
                .advise(format!("for it to play for `{own}`, end it with `to maximise`"));
            Some(misreading.at(choice.span))
        })
    }

    /// `HP: HP - N`, where a function reads its caller's `HP` no more. A step may be meant for other callers.
    fn unread_update(&self, id: FunctionId, variable: Variable) -> Option<Misreading> {
        let (function, change) =
            (&self.tree.functions[id.0], self.definitions.uses(id).changes[&variable]);
        if change.is_draw || !(function.name.start..function.end).contains(&change.span.start) {
            return None;
        }
        let is_it = |it: &&Statement| it.update() == Some((variable, change.span));
        let repeats_it = |it: &&Statement| match it {
            Statement::Loop { body, .. } | Statement::While { body, .. } => {
                Statement::all_of(body).iter().any(is_it)
            }
            _ => false,
        };
        let reads = |statement: &Statement| {
            let is_update = statement.update().is_some_and(|(it, _)| it == variable);
            let passes_on = |(id, _): &(_, _)| {
                self.definitions.free_variables(*id).variables.contains(&variable)
            };
            let reads = |it: &&Expression| {
                !is_update && it.reads(variable) || self.calls(it).iter().any(passes_on)
            };
            statement.expressions().iter().any(reads)
        };
        let all = Statement::all_of(&function.body);
        let start = all.iter().position(|it| is_it(it) || repeats_it(it))?;
        let name = &self.tree.variables[variable.0];
        let found = format!(
            "this changes only the function's own copy of `{name}`, which is never read again"
        );
        (!all[start..].iter().copied().any(reads)).then(|| ways_out(found, name, change))
    }

    /// A call whose result is rolled, after which the `caller` reads what the call has changed.
    fn lost_change(&self, caller: &Routine) -> Option<Misreading> {
        let sites = (0..).zip(&caller.code).filter_map(|(at, instruction)| match instruction {
            Instruction::Call(site) => {
                Some((at, site, self.definitions.free_variables(site.function)))
            }
            _ => None,
        });
        let mut suspects = sites.filter(|(.., free)| !free.changes.is_empty()).take(MOST_SUSPECTS);
        suspects.find_map(|(at, site, free)| {
            let roll = roll_of(caller, site.to, site.after)?;
            free.changes.iter().find_map(|&(variable, change)| {
                let register =
                    site.inputs[site.kinds.len() + free.variables.binary_search(&variable).ok()?];
                let is_assigned = caller.writes(site.after..roll).any(|it| it == register);
                let read = read_of(caller, register, roll + 1, caller.span(at))
                    .filter(|_| !is_assigned && site.to != register)?;
                let (name, source) = (&self.tree.variables[variable.0], &self.tree.source);
                let (call, read) = (caller.span(at).quote(source), source.place(caller.span(read)));
                let what = if change.is_draw { "draws from" } else { "changes" };
                let found =
                    format!("`{call}` {what} a copy of `{name}`, so {read} finds that unchanged");
                Some(ways_out(found, name, change))
            })
        })
    }

    /// `[card] + [card]`, which may be two games from one start or two cards from one deck.
    fn drawn_twice(&self, expression: &Expression) -> Option<Diagnostic> {
        let mut decks = FixedBitSet::with_capacity(self.tree.variables.len());
        self.calls(expression).into_iter().find_map(|(id, span)| {
            let mut changes = self.definitions.free_variables(id).changes.iter();
            let (deck, _) = changes.find(|(deck, change)| change.is_draw && decks.put(deck.0))?;
            let deck = &self.tree.variables[deck.0];
            let warning = Diagnostic::warning(format!("each of these calls draws from its own copy of `{deck}`"));
            Some(warning.at(span).with_help(
                "for one deck, write `step:` in place of `function:`; for a copy, pass the deck as a parameter",
            ))
        })
    }
}

fn ways_out(found: String, name: &str, change: Change) -> Misreading {
    let for_a_copy = match change.is_draw {
        true => format!("for a copy, pass `{name}` as a parameter"),
        false => "for a value of the function's own, give it another name".to_owned(),
    };
    let lasting =
        format!("for the caller's `{name}` to change, write `step:` in place of `function:`");
    Misreading::new(found).advise(lasting).advise(for_a_copy).at(change.span)
}

/// Where what a `register` holds `from` an address on is first rolled, alone or with other things.
fn roll_of(routine: &Routine, register: Register, from: Address) -> Option<Address> {
    let mut holders = vec![register];
    (from..routine.code.len() as Address).find(|&at| {
        let instruction = &routine.code[at as usize];
        let reads_it = instruction.reads().iter().any(|it| holders.contains(it));
        for written in routine.writes(at..at + 1) {
            holders.retain(|it| *it != written);
            holders.extend(reads_it.then_some(written));
        }
        reads_it && matches!(instruction, Instruction::Roll(_))
    })
}

/// Where a run may read what a `register` holds `from` an address on. What stands to the left of the
/// `call` in its expression is as good as read before it.
fn read_of(routine: &Routine, register: Register, from: Address, call: Span) -> Option<Address> {
    let (mut seen, mut pending) = (FixedBitSet::with_capacity(routine.code.len()), vec![from]);
    while let Some(at) = pending.pop() {
        let instruction = &routine.code[at as usize];
        let is_around = routine.span(at).start < call.start && call.end <= routine.span(at).end;
        if instruction.reads().iter().skip(is_around.into()).any(|it| *it == register) {
            return Some(at);
        }
        let lasting = instruction.edges(at).into_iter().filter(|it| !it.1.contains(&register));
        pending.extend(lasting.map(|(next, _)| next).filter(|next| !seen.put(*next as usize)));
    }
    None
}
