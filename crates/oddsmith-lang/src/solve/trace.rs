//! Running a turn once, for all the states that differ only in what it doesn't read.
//!
//! A state's variables are hidden behind symbols, and what the machine works out from those becomes
//! `terms`. Where a run needs a real value, as for an `if`, that is a *guard*: the run goes the way
//! that the state at hand would, and holds for any other whose guard has the same value. So each
//! `run` adds to one `graph`, which grows as guards take new values.
//!
//! `defer` says what becomes a term, and `stop` where a turn ends. A `walk` of the graph settles its
//! guards, and gives a *template*: a stage for the solver, and its successors as terms. The machine
//! then sees a roll of Yahtzee once for each box, and a turn of Pig once for each score of the player.

mod account;
mod defer;
mod graph;
mod run;
mod stop;
mod terms;
mod walk;

use std::ops::Range;
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use oddsmith_solve::{Interner, Moves, Stage, Word};
use rustc_hash::FxHashMap;

use self::account::Account;
use self::graph::Graph;
use self::terms::Terms;
use self::walk::{Scratch, Templates};
use super::driver::Driver;
use super::packing::{Words, as_symbol};
use super::precision::Precision;
use super::scores::Scores;
use super::situation::Place;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Address, Instruction, Register, Repetition, Routine};

/// What a turn is part of.
#[derive(Clone, Copy)]
pub(super) enum Scope<'a> {
    Game(&'a Scores),
    /// One round of the loop with this head, which has these tallies.
    Round(Address, &'a [Register]),
}

#[derive(Default)]
pub(super) struct Tracer<W: Precision> {
    /// By the head of the round if there is one, and the address.
    accounts: FxHashMap<(Option<Address>, Address), Account>,
    /// The states that traces start from, as they are with their variables hidden.
    roots: Interner<Option<Address>, Word>,
    traces: Vec<Trace<W>>,
    scratch: Scratch<W::Ratio>,
}

#[derive(Default)]
struct Trace<W: Precision> {
    root: Words,
    /// Each register that it hides and that tells states apart, with its symbol.
    hidden: Vec<(Register, Word)>,
    /// In a game: the body of the loop that it starts in, and where a round of that is past all its rolls.
    round: Range<Address>,
    rolls_end: Address,
    terms: Terms,
    graph: Graph<W>,
    templates: Templates<W::Ratio>,
}

/// A trace, as it is applied to the state at hand.
struct Tracing<'a, 'r, 'm, 'f, W: Precision> {
    trace: &'a mut Trace<W>,
    driver: &'a mut Driver<'r, 'm, 'f, W>,
    scope: Scope<'a>,
    scratch: &'a mut Scratch<W::Ratio>,
    /// How many more runs of the machine it may cost.
    credit: i64,
}

impl<W: Precision> Trace<W> {
    fn new(driver: &Driver<W>, root: Words, scope: Scope) -> Self {
        let (routine, at) = (driver.frame.routine, Place::of(&root).at);
        let hidden = driver.registers(at).iter().copied().zip(root[1..].iter().copied());
        let tells = |it: Register| !is_implied(routine, at, it);
        let hidden = hidden.filter(|(it, word)| as_symbol(*word).is_some() && tells(*it)).collect();
        let around = scope.loop_around(routine, at);
        let (round, rolls_end) =
            around.map_or((0..0, 0), |it| (it.head + 1..it.exit, it.rolls_end(routine)));
        Self {
            terms: Terms::new(root.len() - 1),
            root,
            hidden,
            round,
            rolls_end,
            ..Self::default()
        }
    }
}

/// Whether a `register` follows from others `at` an address, as a loop's variable does from its counter,
/// and options that have been worked out from the variables. A turn needn't end where it dies.
fn is_implied(routine: &Routine, at: Address, register: Register) -> bool {
    let open = routine.loops.iter().filter(|(body, _)| body.contains(&at));
    let mut laps = open.filter_map(|(_, counter)| routine.lap_counted_by(*counter));
    let is_options =
        matches!(&routine.code[at as usize], Instruction::Choose(it) if it.from == register);
    laps.any(|lap| lap.variable == register)
        || is_options && !routine.variables.contains_key(&register)
}

impl Scope<'_> {
    /// The innermost loop of a game that an address lies in.
    fn loop_around(self, routine: &Routine, at: Address) -> Option<&Repetition> {
        routine
            .chain_around(at)
            .filter(|_| self.head().is_none())
            .map(|head| &routine.repetitions[&head])
    }

    fn head(self) -> Option<Address> {
        if let Self::Round(head, _) = self { Some(head) } else { None }
    }
}

/// For whatever makes a trace not worth going on with. It is never shown, as then the plain way is
/// taken, which also finds any mistake of the program's in its proper place.
fn untraceable() -> Diagnostic {
    Diagnostic::limit("this turn can't be shared")
}

impl<W: Precision> Tracer<W> {
    /// The stage from a `state`, if it is worth sharing. Its successors then join the `moves`.
    pub(super) fn stage(
        &mut self,
        driver: &mut Driver<W>,
        (state, scope): (&[Word], Scope),
        moves: &mut Moves<W::Ratio>,
    ) -> Result<Option<&Arc<Stage<W::Ratio>>>> {
        let at = Place::of(state).at;
        let new = || Account::new(driver, at, scope);
        let account = self.accounts.entry((scope.head(), at)).or_insert_with(new);
        let root = account.is_open().then(|| account.masked(&driver.packer, state));
        let Some(root) = root.filter(|root| root[..] != *state) else { return Ok(None) };
        let (number, is_new) = self.roots.intern_slice(scope.head(), &root);
        self.traces.extend(is_new.then(|| Trace::new(driver, root, scope)));
        let (trace, scratch) = (&mut self.traces[number as usize], &mut self.scratch);
        trace.terms.begin(&state[1..]);
        let mut tracing = Tracing { trace, driver, scope, scratch, credit: account.credit };
        match tracing.apply(moves) {
            Ok(template) => {
                let (credit, stage) = (tracing.credit, trace.templates.stage(template));
                account.succeed(stage.size() as i64, credit);
                Ok(Some(stage))
            }
            Err(fault) if fault.is_stop() => Err(fault),
            Err(_) => {
                account.fail(tracing.credit);
                moves.clear();
                Ok(None)
            }
        }
    }

    /// Whether it is worth asking for a stage `at` an address, within the loop with this `head`.
    pub(super) fn may_pay(&self, head: Address, at: Address) -> bool {
        self.accounts.get(&(Some(head), at)).is_none_or(|account| account.credit > 0)
    }

    /// For a game's `state` that has been given a stage: the situations of some `nodes` of that.
    pub(super) fn situations(
        &mut self,
        driver: &mut Driver<W>,
        (state, scores): (&[Word], &Scores),
        nodes: impl Iterator<Item = usize>,
    ) -> Result<Vec<Words>> {
        let root = self.accounts[&(None, Place::of(state).at)].masked(&driver.packer, state);
        let trace = &mut self.traces[self.roots.find(None, &root).expect("it was traced") as usize];
        trace.terms.begin(&state[1..]);
        let (scope, scratch) = (Scope::Game(scores), &mut self.scratch);
        let mut tracing = Tracing { trace, driver, scope, scratch, credit: i64::MAX };
        let all = tracing.nodes()?;
        nodes.map(|index| tracing.situation(all[index])).collect()
    }

    /// For each trace that has choices after its start: its address, theirs, and the registers that
    /// it hides and that they all have unchanged.
    pub(super) fn choices(&self) -> impl Iterator<Item = (Address, &FixedBitSet, FixedBitSet)> {
        self.traces.iter().filter(|it| !it.graph.choices.is_clear()).map(|it| {
            let hidden = it.hidden.iter().map(|(register, _)| *register as usize);
            let hidden = hidden.filter(|register| !it.graph.changed.contains(*register));
            (Place::of(&it.root).at, &it.graph.choices, hidden.collect())
        })
    }
}

impl<W: Precision> Tracing<'_, '_, '_, '_, W> {
    /// What a word comes to for the state at hand.
    #[inline(always)]
    fn value(&mut self, word: Word) -> Result<Word> {
        self.trace.terms.value(self.driver, word)
    }

    /// Whether a register that is hidden still has its symbol.
    fn is_unchanged(&self, &(register, symbol): &(Register, Word)) -> bool {
        self.driver.frame[register] == self.driver.packer.slot(symbol)
    }

    /// Pays for some work, which costs as much as so many plain `runs`.
    #[inline]
    fn spend(&mut self, runs: usize) -> Result<()> {
        self.credit -= runs as i64;
        self.driver.machine.cx.meter.spend(16 * runs)?;
        if self.credit < 0 { Err(untraceable()) } else { Ok(()) }
    }
}
