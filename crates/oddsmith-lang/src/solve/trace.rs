//! Running a turn once, for all the states that differ only in what it doesn't read.
//!
//! A state's variables are hidden behind symbols, and what the machine works out from those becomes
//! `terms`. Where a run needs a real value, as for an `if`, that is a *guard*: the run goes the way
//! that the state at hand would, and holds for any other whose guard has the same value. The runs make
//! up one graph of `nodes`, which grows as guards take new values.
//!
//! A turn lasts for as long as every hidden variable is still there unchanged. Up to then no other
//! state can share a situation with it, so nothing is solved twice. The graph with its guards settled
//! is a `template`: a stage for the solver, and its successors as terms. So the machine sees a turn of
//! Yahtzee once for each box, and one of Pig once for each score of the player, whatever the other has.

mod nodes;
mod template;
mod terms;

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use oddsmith_solve::{Interner, Stage, Word};
use rustc_hash::FxHashMap;

use self::nodes::Nodes;
use self::template::Templates;
use self::terms::Terms;
use super::Sharing;
use super::driver::Driver;
use super::packing::Words;
use super::precision::Precision;
use super::scores::Scores;
use super::situation::Place;
use crate::diagnostic::{Diagnostic, Result};
use crate::ir::{Address, Register};
use crate::ops::Kind;
use crate::vm::Slot;

/// Tracing from an address is given up once it has cost so many runs more than it has saved. What a
/// game explores without it is kept for good, so there it gets more.
const CREDIT_IN_A_GAME: i64 = 2_000_000;
const CREDIT_IN_A_LOOP: i64 = 100_000;
/// What a traced run and a new template cost, in plain runs.
const RUN_COST: i64 = 2;
const TEMPLATE_COST: i64 = 48;
/// So many states come first, except in the loops of a game.
const PATIENCE: u32 = 8;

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
}

struct Account {
    patience: u32,
    credit: i64,
    /// For each register of a state.
    hiding: Box<[Hiding]>,
}

#[derive(Clone, Copy, PartialEq)]
enum Hiding {
    Always,
    /// It rides along as a reward.
    Never,
    /// It is reset to this after some rounds, as a turn's points are. Those rounds are then one turn.
    Unless(Word),
}

struct Trace<W: Precision> {
    nodes: Nodes<W>,
    templates: Templates<W::Ratio>,
}

impl Scope<'_> {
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
    /// The stage from a `state`, if it is worth sharing. `each` then gets its successors in turn.
    pub(super) fn stage(
        &mut self,
        driver: &mut Driver<W>,
        (state, scope): (&[Word], Scope),
        each: impl FnMut(&[Word]),
    ) -> Result<Option<Arc<Stage<W::Ratio>>>> {
        let at = Place::of(state).at;
        let new = || Account::new(driver, at, scope);
        let account = self.accounts.entry((scope.head(), at)).or_insert_with(new);
        if account.patience > 0 || account.credit <= 0 {
            account.patience = account.patience.saturating_sub(1);
            return Ok(None);
        }
        let root = account.masked(driver, state);
        if root[..] == *state {
            return Ok(None);
        }
        let (number, is_new) = self.roots.intern_slice(scope.head(), &root);
        if is_new {
            let nodes = Nodes::new(driver, root);
            self.traces.push(Trace { nodes, templates: Templates::default() });
        }
        let Trace { nodes, templates } = &mut self.traces[number as usize];
        nodes.begin(state, account.credit / RUN_COST);
        let known = templates.len();
        match templates.apply(nodes, driver, scope, each) {
            Ok(stage) => {
                let cost = RUN_COST * nodes.runs + TEMPLATE_COST * (templates.len() - known) as i64;
                account.credit = account.credit.saturating_add(stage.size() as i64 - cost);
                Ok(Some(stage))
            }
            Err(fault) if fault.is_stop() => Err(fault),
            Err(_) => {
                account.credit = 0;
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
        wanted: impl Iterator<Item = usize>,
    ) -> Result<Vec<Words>> {
        let root = self.accounts[&(None, Place::of(state).at)].masked(driver, state);
        let number = self.roots.find(None, &root).expect("it was traced");
        let Trace { nodes, templates } = &mut self.traces[number as usize];
        nodes.begin(state, i64::MAX);
        let all = templates.nodes(nodes, driver, Scope::Game(scores))?;
        wanted.map(|index| nodes.situation(driver, all[index])).collect()
    }

    /// For each trace that has choices after its start: its address, theirs, and the registers that
    /// it hides, which they all have unchanged.
    pub(super) fn choices(&self) -> impl Iterator<Item = (Address, &FixedBitSet, FixedBitSet)> {
        let all = self.traces.iter().map(|trace| &trace.nodes).filter(|it| !it.choices.is_clear());
        all.map(|it| (it.start(), &it.choices, it.hidden().map(|it| it as usize).collect()))
    }
}

impl Account {
    fn new<W: Precision>(driver: &mut Driver<W>, at: Address, scope: Scope) -> Self {
        let routine = driver.frame.routine;
        let around = routine.chain_around(at).filter(|_| scope.head().is_none());
        let hiding = |&register: &Register| {
            let reset = around.and_then(|head| routine.repetitions[&head].reset(routine, register));
            match scope {
                Scope::Game(scores) if scores.at(at).any(|it| it == register) => Hiding::Never,
                Scope::Round(head, tallies) if at == head && tallies.contains(&register) => {
                    Hiding::Never
                }
                _ => reset.map_or(Hiding::Always, |it| {
                    Hiding::Unless(driver.packer.word(&Slot::Value(it.clone())))
                }),
            }
        };
        let hiding = driver.layout.registers(routine, at).iter().map(hiding).collect();
        let (patience, credit) = match (driver.strategy.sharing, scope) {
            (Sharing::Never, _) => (0, 0),
            (Sharing::Always, _) => (0, CREDIT_IN_A_GAME),
            (_, Scope::Game(_)) => (if around.is_some() { 0 } else { PATIENCE }, CREDIT_IN_A_GAME),
            (_, Scope::Round(..)) => (PATIENCE, CREDIT_IN_A_LOOP),
        };
        Self { patience, credit, hiding }
    }

    /// A `state` with a symbol in the place of each number and sequence that is to be hidden.
    #[inline]
    fn masked<W: Precision>(&self, driver: &Driver<W>, state: &[Word]) -> Words {
        let mut masked = Words::from_slice(state);
        for (index, (word, hiding)) in masked[1..].iter_mut().zip(&self.hiding).enumerate() {
            let kind = driver.packer.listed(*word).map_or(Some(Kind::Number), Slot::kind);
            if let Some(kind @ (Kind::Number | Kind::Sequence)) = kind
                && ![Hiding::Never, Hiding::Unless(*word)].contains(hiding)
            {
                *word = Terms::carried(kind, index);
            }
        }
        masked
    }
}
