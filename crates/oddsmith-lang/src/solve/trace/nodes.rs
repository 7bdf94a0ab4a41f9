//! The runs from a state whose variables are hidden, as a graph that is explored as it is needed.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use fixedbitset::FixedBitSet;
use oddsmith_solve::{Interner, Mover, Player, Ratio, Reward, Transition, Word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::terms::{Operands, Rule, Terms};
use super::{Scope, untraceable};
use crate::diagnostic::Result;
use crate::ir::{Address, Instruction, Register};
use crate::ops::{Dice, Kind, Value};
use crate::solve::axis::Axis;
use crate::solve::driver::{Driver, Outcomes};
use crate::solve::packing::{Words, as_symbol};
use crate::solve::precision::Precision;
use crate::solve::scores::ending;
use crate::solve::situation::Place;
use crate::vm::{Exit, Question, Slot};

/// A roll that can fall in more ways is left to a plan.
const MOST_WAYS: u64 = 20_000;
/// A run that starts so many rounds without a roll may never end.
const MOST_ROUNDS: u32 = 1000;

type Registers = SmallVec<[Register; 4]>;

pub(super) enum Node<R> {
    /// A roll or a choice that has yet to be expanded into a fork.
    Question,
    Fork {
        mover: Mover,
        children: Box<[u32]>,
        chances: Box<[R]>,
    },
    /// A choice whose `options` are a guard. It has a branch for each that has been met.
    Offer {
        player: Player,
        options: Word,
    },
    /// It has a branch for each value of a `guard`, which is made of the symbols in these `registers`.
    /// Either one instruction `reads` them, or they are to be real values from here on.
    Switch {
        guard: Word,
        registers: Registers,
        reads: bool,
    },
    /// A run has made this `term`, which may fail even if nothing needs it.
    Compute {
        term: Word,
        next: u32,
    },
    Exit {
        successor: u32,
        reward: Reward,
    },
}

/// What tells nodes apart, besides their words.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Question,
    Switch,
    Compute(u32),
    Exit(Reward),
}

pub(super) struct Nodes<W: Precision> {
    root: Words,
    hidden: Vec<(Register, Slot)>,
    pub(super) terms: Terms,
    words: Interner<Role, Word>,
    pub(super) all: Vec<Node<W::Ratio>>,
    first: Option<u32>,
    /// Those of switches and offers, by the value of the guard or the option.
    branches: FxHashMap<(u32, Word), u32>,
    pub(super) successors: Interner<(), Word>,
    outcomes: FxHashMap<(Dice, Kind), Option<Arc<Outcomes<W>>>>,
    /// The addresses of the choices after the start.
    pub(super) choices: FixedBitSet,
    /// How many runs the state at hand has taken, and may take.
    pub(super) runs: i64,
    most_runs: i64,
}

impl<W: Precision> Nodes<W> {
    pub(super) fn new(driver: &Driver<W>, root: Words) -> Self {
        let registers = driver.registers(Place::of(&root).at).iter().zip(&root[1..]);
        let hidden = registers.filter(|(_, word)| as_symbol(**word).is_some());
        let hidden =
            hidden.map(|(register, word)| (*register, driver.packer.slot(*word))).collect();
        let terms = Terms::new(root.len() - 1);
        let (words, all, first, branches, successors, outcomes, choices, runs, most_runs) =
            Default::default();
        Self {
            root,
            hidden,
            terms,
            words,
            all,
            first,
            branches,
            successors,
            outcomes,
            choices,
            runs,
            most_runs,
        }
    }

    /// Takes up a `state`, for which there may be so many new runs.
    #[inline]
    pub(super) fn begin(&mut self, state: &[Word], most_runs: i64) {
        self.terms.begin(&state[1..]);
        (self.runs, self.most_runs) = (0, most_runs);
    }

    pub(super) fn start(&self) -> Address {
        Place::of(&self.root).at
    }

    pub(super) fn hidden(&self) -> impl Iterator<Item = Register> {
        self.hidden.iter().map(|(register, _)| *register)
    }

    /// That of a question, for the state at hand.
    pub(super) fn situation(&mut self, driver: &mut Driver<W>, node: u32) -> Result<Words> {
        let mut words = Words::from_slice(self.words.get(node).1);
        for word in &mut words[1..] {
            *word = self.terms.value(driver, *word)?;
        }
        let at = driver.unpack(&words);
        Ok(driver.pack(at))
    }

    /// The node that all runs start at.
    pub(super) fn first(&mut self, driver: &mut Driver<W>, scope: Scope) -> Result<u32> {
        if self.first.is_none() {
            let at = driver.unpack(&self.root);
            self.first = match driver.frame.routine.code[at as usize] {
                Instruction::Head { .. } => Some(self.reach(driver, scope, at + 1)?),
                _ => self.question(driver, at)?,
            };
        }
        self.first.ok_or_else(untraceable)
    }

    /// Turns a question into a fork.
    pub(super) fn expand(&mut self, driver: &mut Driver<W>, scope: Scope, node: u32) -> Result<()> {
        let words = Words::from_slice(self.words.get(node).1);
        let (at, routine) = (driver.unpack(&words), driver.frame.routine);
        self.all[node as usize] = if let Instruction::Choose(choice) = &routine.code[at as usize] {
            let options =
                driver.machine.options(driver.frame, at, choice).expect("none is hidden")?;
            let children = options.into_iter().map(|option| {
                driver.unpack(&words);
                driver.frame[choice.to] = Slot::Value(option);
                self.reach(driver, scope, at + 1)
            });
            let children = children.collect::<Result<_>>()?;
            Node::Fork { mover: Mover::Player(choice.player), children, chances: [].into() }
        } else {
            let (question, outcomes) = self.outcomes(driver, at)?.expect("it has few");
            let mut branches = Vec::new();
            driver.each_outcome(
                (&question, &outcomes),
                |driver| _ = driver.unpack(&words),
                |driver, at, weight| {
                    let (to, chance) =
                        (self.reach(driver, scope, at)?, outcomes.unit.times_whole(weight));
                    branches.push(Transition { to, reward: 0, chance });
                    Ok(())
                },
            )?;
            Transition::merge(&mut branches);
            let children = branches.iter().map(|it| it.to).collect();
            let chances = branches.iter().map(|it| it.chance.reduced()).collect();
            Node::Fork { mover: Mover::Chance, children, chances }
        };
        Ok(())
    }

    /// Where a switch leads if its guard has this `value`, or an offer if this is the option.
    #[inline]
    pub(super) fn branch(
        &mut self,
        driver: &mut Driver<W>,
        scope: Scope,
        node: u32,
        value: Word,
    ) -> Result<u32> {
        if let Some(known) = self.branches.get(&(node, value)) {
            return Ok(*known);
        }
        let next = self.new_branch(driver, scope, node, value)?;
        self.branches.insert((node, value), next);
        Ok(next)
    }

    #[inline(never)]
    fn new_branch(
        &mut self,
        driver: &mut Driver<W>,
        scope: Scope,
        node: u32,
        value: Word,
    ) -> Result<u32> {
        let at = driver.unpack(self.words.get(node).1);
        let Node::Switch { ref registers, reads, .. } = self.all[node as usize] else {
            let Instruction::Choose(choice) = &driver.frame.routine.code[at as usize] else {
                unreachable!("it is an offer")
            };
            driver.frame[choice.to] = driver.packer.slot(value);
            return self.reach(driver, scope, at + 1);
        };
        let mut revealed = SmallVec::<[_; 4]>::new();
        for &register in registers {
            let symbol = driver.packer.word(&driver.frame[register]);
            let value = self.terms.value(driver, symbol)?;
            driver.frame[register] = driver.packer.slot(value);
            revealed.push((register, driver.frame[register].clone(), symbol));
        }
        if !reads {
            return self.reach(driver, scope, at);
        }
        match driver.machine.step(driver.frame, at)? {
            Continue(next) => {
                // Hidden again, the run can meet those of other values.
                for (register, value, symbol) in revealed {
                    if driver.frame[register] == value {
                        driver.frame[register] = driver.packer.slot(symbol);
                    }
                }
                self.reach(driver, scope, next)
            }
            Break(Exit::Return(result)) => self.ending(driver, scope, result),
            Break(Exit::Ask(_) | Exit::Yield(_)) => Err(untraceable()),
        }
    }

    /// Runs the frame from `at` to its next node.
    fn reach(&mut self, driver: &mut Driver<W>, scope: Scope, mut at: Address) -> Result<u32> {
        let (mut computed, mut rounds) = (Operands::new(), 0);
        let node = loop {
            self.runs += 1;
            driver.machine.cx.meter.spend(32)?;
            if self.runs > self.most_runs || rounds > MOST_ROUNDS {
                return Err(untraceable());
            }
            at = match driver.machine.run(driver.frame, at)? {
                Exit::Return(result) => break self.ending(driver, scope, result)?,
                Exit::Ask(question) => question.resume - 1,
                Exit::Yield(at) => at,
            };
            let stop = match driver.frame.routine.code[at as usize] {
                Instruction::Leave { head, .. } if scope.head() != Some(head) => None,
                Instruction::Leave { .. } | Instruction::Command(..) => {
                    Some(self.exit(driver, at, 0))
                }
                Instruction::Head { .. } | Instruction::Roll(_) | Instruction::Choose(_) => {
                    rounds += 1;
                    self.stop(driver, scope, at)?
                }
                _ => match self.defer(driver, at)? {
                    Some(term) => {
                        computed.push(term);
                        None
                    }
                    None => Some(self.look(driver, at)),
                },
            };
            match stop {
                Some(node) => break node,
                None => at += 1,
            }
        };
        let compute =
            |next, &term| self.add(Role::Compute(next), &[term], Node::Compute { term, next });
        Ok(computed.iter().rev().fold(node, compute))
    }

    /// The node of a frame that is `at` a question or a loop's head. A turn may go on past a head.
    fn stop(&mut self, driver: &mut Driver<W>, scope: Scope, at: Address) -> Result<Option<u32>> {
        let mut reward = 0;
        if let Scope::Game(scores) = scope {
            let unknown = scores.at(at).filter(|it| matches!(driver.frame[*it], Slot::Symbol(..)));
            if let Some(switch) = self.settle(driver, at, unknown.collect()) {
                return Ok(Some(switch));
            }
            reward = scores.take(driver.frame, at, &driver.machine.cx.codebook)?;
        }
        let (live, instruction) = (driver.registers(at), &driver.frame.routine.code[at as usize]);
        let is_unchanged = |(register, symbol): &(Register, Slot)| {
            driver.frame[*register] == *symbol && live.binary_search(register).is_ok()
        };
        // In a round, an inner `while` is a chain of its own.
        let ends_round = scope.head().is_some_and(|head| {
            head == at || matches!(instruction, Instruction::Head { is_counted: false })
        });
        if reward != 0
            || ends_round
            || !self.hidden.iter().all(is_unchanged)
            || at == self.start() && driver.pack(at) == self.root
        {
            return Ok(Some(self.exit(driver, at, reward)));
        }
        // Runs with different terms never meet, though those may have the same value.
        let derived = live.iter().copied().filter(|it| self.terms.is_derived(&driver.frame[*it]));
        Ok(match self.settle(driver, at, derived.collect()) {
            None if matches!(instruction, Instruction::Head { .. }) => None,
            None => {
                if let Instruction::Choose(_) = instruction {
                    self.choices.grow_and_insert(at as usize);
                }
                Some(self.question(driver, at)?.unwrap_or_else(|| self.exit(driver, at, 0)))
            }
            switch => switch,
        })
    }

    /// The node of a frame that is `at` a choice or a roll, unless that can fall in too many ways.
    fn question(&mut self, driver: &mut Driver<W>, at: Address) -> Result<Option<u32>> {
        let mut node = Node::Question;
        if let Instruction::Choose(choice) = &driver.frame.routine.code[at as usize] {
            let operands = words(driver, choice.operands());
            if operands.iter().any(|word| as_symbol(*word).is_some()) {
                let options = self.terms.term((Rule::Options(at), Kind::Number), &operands);
                node = Node::Offer { player: choice.player, options };
            }
        } else if self.outcomes(driver, at)?.is_none() {
            return Ok(None);
        }
        Ok(Some(self.add(Role::Question, &driver.pack(at), node)))
    }

    /// Those of the roll `at` an address, if they are few and its dice are as good as whole.
    fn outcomes(
        &mut self,
        driver: &mut Driver<W>,
        at: Address,
    ) -> Result<Option<(Question, Arc<Outcomes<W>>)>> {
        let Exit::Ask(question) = driver.machine.run(driver.frame, at)? else {
            unreachable!("it asked here before")
        };
        let (wanted, cx) = (&question.rolls[0], &driver.machine.cx);
        let key = (wanted.dice.clone(), wanted.kind);
        if !self.outcomes.contains_key(&key) {
            let axis = Axis::new(wanted, driver.frame.call.library.settings.order, cx);
            let outcomes = match axis {
                Ok(axis) if axis.rolls.count() <= MOST_WAYS && cx.overlooks_cut(&wanted.dice) => {
                    Some(Arc::new(Outcomes::new(axis, &cx.meter)?))
                }
                Err(fault) if fault.is_stop() => return Err(fault),
                _ => None,
            };
            self.outcomes.insert(key.clone(), outcomes);
        }
        Ok(self.outcomes[&key].clone().map(|outcomes| (question, outcomes)))
    }

    /// Makes a term of the instruction `at`, if that is an operation on numbers and sequences.
    fn defer(&mut self, driver: &mut Driver<W>, at: Address) -> Result<Option<Word>> {
        let routine = driver.frame.routine;
        let Instruction::Apply { operation, operands, to } = &routine.code[at as usize] else {
            return Ok(None);
        };
        let is_dice = |it: &Register| driver.frame[*it].kind() == Some(Kind::Dice);
        if routine.provenance[at as usize].pitfall.is_some() || operands.iter().any(is_dice) {
            return Ok(None);
        }
        let operands = words(driver, operands.iter().copied());
        let term = self.terms.applied(driver, (at, operation.arithmetic()), &operands)?;
        term.inspect(|term| driver.frame[*to] = driver.packer.slot(*term));
        Ok(term)
    }

    /// A switch on the symbols that the instruction `at` reads.
    fn look(&mut self, driver: &mut Driver<W>, at: Address) -> u32 {
        let (frame, instruction) = (&*driver.frame, &driver.frame.routine.code[at as usize]);
        let mut registers = instruction.reads();
        registers.retain(|it| matches!(frame[*it], Slot::Symbol(..)));
        let laps = match *instruction {
            Instruction::EnterSequence(..) => Some(Slot::number(0)),
            Instruction::Next(lap, _) if registers[..] == [lap.bound] => {
                Some(frame[lap.counter].clone())
            }
            _ => None,
        };
        let guard = match laps {
            Some(laps) if frame[registers[0]].kind() == Some(Kind::Sequence) => {
                let operands = [&frame[registers[0]], &laps].map(|it| driver.packer.word(it));
                self.terms.term((Rule::Member, Kind::Number), &operands)
            }
            _ => self.guard(driver, &registers),
        };
        self.add(Role::Switch, &driver.pack(at), Node::Switch { guard, registers, reads: true })
    }

    /// A switch after which these `registers` have real values, if there are any.
    fn settle(&mut self, driver: &mut Driver<W>, at: Address, registers: Registers) -> Option<u32> {
        let guard = (!registers.is_empty()).then(|| self.guard(driver, &registers))?;
        Some(self.add(
            Role::Switch,
            &driver.pack(at),
            Node::Switch { guard, registers, reads: false },
        ))
    }

    fn guard(&mut self, driver: &mut Driver<W>, registers: &[Register]) -> Word {
        match words(driver, registers.iter().copied())[..] {
            [symbol] => symbol,
            ref symbols => self.terms.term((Rule::Tuple, Kind::Number), symbols),
        }
    }

    fn exit(&mut self, driver: &mut Driver<W>, at: Address, reward: Reward) -> u32 {
        let mut words = driver.pack(at);
        for (word, &register) in words[1..].iter_mut().zip(driver.registers(at)) {
            if let symbol @ &Slot::Symbol(kind, _) = &driver.frame[register]
                && driver.layout.demands[register as usize].simplifies(kind)
                && !self.hidden.contains(&(register, symbol.clone()))
            {
                *word = self.terms.term((Rule::Simplify(register), kind), &[*word]);
            }
        }
        self.exit_to(&words, reward)
    }

    fn ending(
        &mut self,
        driver: &mut Driver<W>,
        scope: Scope,
        result: Option<Value>,
    ) -> Result<u32> {
        let (words, reward) = match scope {
            Scope::Game(_) => ending(driver, result)?,
            Scope::Round(..) => (driver.pack_ending(result), 0),
        };
        Ok(self.exit_to(&words, reward))
    }

    fn exit_to(&mut self, words: &[Word], reward: Reward) -> u32 {
        let (successor, _) = self.successors.intern_slice((), words);
        self.add(Role::Exit(reward), &[successor], Node::Exit { successor, reward })
    }

    fn add(&mut self, role: Role, words: &[Word], node: Node<W::Ratio>) -> u32 {
        let (number, is_new) = self.words.intern_slice(role, words);
        self.all.extend(is_new.then_some(node));
        number
    }
}

fn words<W: Precision>(
    driver: &mut Driver<W>,
    registers: impl Iterator<Item = Register>,
) -> Operands {
    registers.map(|register| driver.packer.word(&driver.frame[register])).collect()
}
