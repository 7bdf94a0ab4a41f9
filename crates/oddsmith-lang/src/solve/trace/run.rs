//! Running the machine with variables hidden, to add each node to the graph as it is needed.

use std::ops::ControlFlow::{Break, Continue};
use std::sync::Arc;

use oddsmith_solve::{Mover, Ratio, Reward, Transition, Word};
use smallvec::SmallVec;

use super::graph::{Node, Purpose, Registers, Role};
use super::terms::{Operands, Rule};
use super::{Scope, Tracing, untraceable};
use crate::diagnostic::Result;
use crate::ir::{Address, Instruction, Register};
use crate::ops::{Arithmetic, Comparison, Kind, Value};
use crate::solve::axis::Axis;
use crate::solve::driver::Outcomes;
use crate::solve::packing::{Words, as_symbol};
use crate::solve::precision::Precision;
use crate::solve::scores::ending;
use crate::vm::{Exit, Question, Slot};

/// A roll that can fall in more ways is left to a plan.
const MOST_WAYS: u64 = 20_000;
/// A run that starts so many rounds without a roll may never end.
const MOST_ROUNDS: u32 = 1000;

impl<W: Precision> Tracing<'_, '_, '_, '_, W> {
    /// That of a question, for the state at hand.
    pub(super) fn situation(&mut self, node: u32) -> Result<Words> {
        let mut words = Words::from_slice(self.trace.graph.words.get(node).1);
        words[1..].iter_mut().try_for_each(|it| self.value(*it).map(|real| *it = real))?;
        let at = self.driver.unpack(&words);
        self.take_scores(at)?;
        Ok(self.driver.pack(at))
    }

    /// The node that all runs start at.
    pub(super) fn first(&mut self) -> Result<u32> {
        if self.trace.graph.first.is_none() {
            let at = self.driver.unpack(&self.trace.root);
            self.trace.graph.first = match self.driver.instruction(at) {
                Instruction::Head { .. } => Some(self.reach(at + 1)?),
                Instruction::Roll(_) if self.outcomes(at)?.is_none() => None,
                _ => Some(self.question(at)?),
            };
        }
        self.trace.graph.first.ok_or_else(untraceable)
    }

    /// Turns a question into a fork.
    pub(super) fn expand(&mut self, node: u32) -> Result<()> {
        let words = Words::from_slice(self.trace.graph.words.get(node).1);
        let (at, mut branches) = (self.driver.unpack(&words), Vec::new());
        let mover = if let Instruction::Choose(_) = self.driver.instruction(at) {
            let player = self.driver.player(at)?;
            for option in self.driver.machine.options(self.driver.frame, at)? {
                let to = self.take(&words, Slot::Value(option))?;
                branches.push(Transition { to, reward: 0, chance: Ratio::one() });
            }
            Mover::Player(player)
        } else {
            let (question, outcomes) = self.outcomes(at)?.expect("it has few");
            outcomes.each(&question, |next, fill, weight| {
                self.driver.unpack(&words);
                fill(self.driver.frame);
                let (to, chance) = (self.reach(next)?, outcomes.unit.times_whole(weight));
                branches.push(Transition { to, reward: 0, chance });
                Ok(())
            })?;
            Transition::merge(&mut branches);
            Mover::Chance
        };
        let (children, chances) = branches.iter().map(|it| (it.to, it.chance.reduced())).unzip();
        self.trace.graph.nodes[node as usize] = Node::Fork { mover, children, chances };
        Ok(())
    }

    /// Where an `option` of the choice with these `words` leads.
    fn take(&mut self, words: &[Word], option: Slot) -> Result<u32> {
        let next = self.driver.take(words, option);
        self.reach(next)
    }

    /// Where a guarded node leads for the state at hand, or if it is an offer for this `option`.
    pub(super) fn branch(&mut self, node: u32, purpose: Purpose, option: Word) -> Result<u32> {
        let words = Words::from_slice(self.trace.graph.words.get(node).1);
        let (Purpose::Look(registers) | Purpose::Settle(registers)) = &purpose else {
            return self.take(&words, self.driver.packer.slot(option));
        };
        let at = self.driver.unpack(&words);
        let mut revealed = SmallVec::<[_; 4]>::new();
        for (&register, symbol) in registers.iter().zip(self.words(registers.iter().copied())) {
            let value = self.value(symbol)?;
            self.driver.frame[register] = self.driver.packer.slot(value);
            revealed.push((register, self.driver.frame[register].clone(), symbol));
        }
        if let Purpose::Settle(_) = purpose {
            return self.reach(at);
        }
        match self.driver.machine.step(self.driver.frame, at)? {
            Continue(next) => {
                if let Instruction::Next(lap, _) = *self.driver.instruction(at)
                    && let Some(&(_, _, laps)) = revealed.iter().find(|it| it.0 == lap.counter)
                    && next <= at
                    && self.driver.frame[lap.bound].kind() == Some(Kind::Number)
                {
                    let operands = [laps, self.driver.packer.word(&Slot::number(1))];
                    let term = self.trace.terms.term(
                        Rule::Counting(Arithmetic::Add),
                        Some(Kind::Number),
                        &operands,
                    );
                    for register in [lap.counter, lap.variable] {
                        self.driver.frame[register] = self.driver.packer.slot(term);
                    }
                }
                // Hidden again, the run can meet those of other values.
                revealed.retain(|(register, value, _)| self.driver.frame[*register] == *value);
                for (register, _, symbol) in revealed {
                    self.driver.frame[register] = self.driver.packer.slot(symbol);
                }
                self.reach(next)
            }
            Break(Exit::Return(result)) => self.ending(result),
            Break(Exit::Ask(_) | Exit::Yield(_)) => Err(untraceable()),
        }
    }

    /// Runs the frame from `at` to its next node.
    fn reach(&mut self, mut at: Address) -> Result<u32> {
        let (mut computed, mut rounds) = (Operands::new(), 0);
        let node = loop {
            self.spend(2)?;
            at = match self.driver.machine.run(self.driver.frame, at)? {
                Exit::Return(result) => break self.ending(result)?,
                Exit::Ask(question) => question.resume - 1,
                Exit::Yield(at) => at,
            };
            match *self.driver.instruction(at) {
                Instruction::Leave { head, .. } if self.scope.head() != Some(head) => {}
                Instruction::Leave { .. } | Instruction::Command(..) => break self.exit(at, 0),
                ref it if it.is_turn() || matches!(it, Instruction::Roll(_)) => {
                    match self.stop(at)? {
                        Some(node) => break node,
                        None if rounds == MOST_ROUNDS => return Err(untraceable()),
                        None => rounds += 1,
                    }
                }
                _ if let Some(end) = self.defer_calculation(at, &mut computed)? => {
                    at = end;
                    continue;
                }
                _ => {
                    let Some(term) = self.defer_operation(at)? else { break self.look(at) };
                    computed.push(term);
                    // Many tests have the same few values, and as terms would keep their runs apart.
                    if let Instruction::Apply { operation, to, .. } = self.driver.instruction(at)
                        && let Some(Arithmetic::Compare(_)) = operation.arithmetic()
                        && self.driver.registers(at + 1).contains(to)
                    {
                        let purpose = Purpose::Settle([*to][..].into());
                        break self.guarded(at + 1, (Rule::Tuple, &[term]), purpose);
                    }
                }
            }
            at += 1;
        };
        let compute =
            |next, &term| self.add(Role::Compute(next), &[term], Node::Compute { term, next });
        Ok(computed.iter().rev().fold(node, compute))
    }

    /// The node of a frame that is `at` a choice, or a roll that has few `outcomes`.
    pub(super) fn question(&mut self, at: Address) -> Result<u32> {
        let mut node = Node::Question;
        if let Instruction::Choose(choice) = self.driver.instruction(at) {
            let operands = self.words(choice.operands());
            if operands.iter().any(|word| as_symbol(*word).is_some()) {
                let guard = self.trace.terms.term(Rule::Apply(at), None, &operands);
                node = Node::Guarded {
                    guard,
                    at,
                    branches: Vec::new(),
                    purpose: Purpose::Offer(self.driver.player(at)?),
                };
            }
        }
        let words = self.driver.pack(at);
        Ok(self.add(Role::Question, &words, node))
    }

    /// Those of the roll `at` an address, if they are few and its dice are as good as whole.
    pub(super) fn outcomes(&mut self, at: Address) -> Result<Option<(Question, Arc<Outcomes<W>>)>> {
        let question = self.driver.question(at)?;
        let (wanted, cx, known) =
            (&question.rolls[0], &self.driver.machine.cx, &mut self.trace.graph.outcomes);
        let key = (wanted.dice.clone(), wanted.kind);
        if !known.contains_key(&key) {
            let outcomes =
                match Axis::new(wanted, self.driver.frame.call.library.settings.order, cx) {
                    Ok(axis)
                        if axis.rolls.count() <= MOST_WAYS && cx.overlooks_cut(&wanted.dice) =>
                    {
                        Some(Arc::new(Outcomes::new(axis, &cx.meter)?))
                    }
                    Err(fault) if fault.is_stop() => return Err(fault),
                    _ => None,
                };
            known.insert(key.clone(), outcomes);
        }
        Ok(known[&key].clone().map(|outcomes| (question, outcomes)))
    }

    /// A guard on the symbols that the instruction `at` reads. A loop reads only its next
    /// member, or whether its range has one.
    fn look(&mut self, at: Address) -> u32 {
        let (frame, instruction) = (&*self.driver.frame, self.driver.instruction(at));
        let mut registers = instruction.reads();
        registers.retain(|it| matches!(frame[*it], Slot::Symbol(..)));
        let is = |kind, register: Register| frame[register].kind() == Some(kind);
        let (rule, operands) = match *instruction {
            Instruction::EnterSequence(lap, _) if is(Kind::Sequence, lap.bound) => {
                (Rule::Member, [self.words([lap.bound])[0], 0][..].into())
            }
            Instruction::Next(lap, _) if is(Kind::Number, lap.bound) => (
                Rule::Counting(Arithmetic::Compare(Comparison::Less)),
                self.words([lap.counter, lap.bound]),
            ),
            Instruction::Next(lap, _) if registers[..] == [lap.bound] => {
                (Rule::Member, self.words([lap.bound, lap.counter]))
            }
            _ => (Rule::Tuple, self.words(registers.clone())),
        };
        self.guarded(at, (rule, &operands), Purpose::Look(registers))
    }

    /// A guard after which these `registers` have real values, if there are any.
    pub(super) fn settle(&mut self, at: Address, registers: Registers) -> Option<u32> {
        let operands = Some(self.words(registers.clone())).filter(|it| !it.is_empty())?;
        Some(self.guarded(at, (Rule::Tuple, &operands), Purpose::Settle(registers)))
    }

    fn guarded(&mut self, at: Address, (rule, operands): (Rule, &[Word]), purpose: Purpose) -> u32 {
        let guard = if let [symbol] = *operands {
            symbol
        } else {
            self.trace.terms.term(rule, None, operands)
        };
        let words = self.driver.pack(at);
        self.add(Role::Guarded, &words, Node::Guarded { guard, at, branches: Vec::new(), purpose })
    }

    pub(super) fn exit(&mut self, at: Address, reward: Reward) -> u32 {
        let mut words = self.driver.pack(at);
        for (word, &register) in words[1..].iter_mut().zip(self.driver.registers(at)) {
            if let Slot::Symbol(kind, _) = self.driver.frame[register]
                && self.driver.layout.demands[register as usize].simplifies(kind)
                && !self.trace.hidden.contains(&(register, *word))
            {
                *word = self.trace.terms.term(Rule::Simplify(register), Some(kind), &[*word]);
            }
        }
        self.exit_to((words, reward))
    }

    fn ending(&mut self, result: Option<Value>) -> Result<u32> {
        let ending = match self.scope {
            Scope::Game(_) => ending(self.driver, result)?,
            Scope::Round(..) => (self.driver.pack_ending(result), 0),
        };
        Ok(self.exit_to(ending))
    }

    fn exit_to(&mut self, (words, reward): (Words, Reward)) -> u32 {
        let (successor, _) = self.trace.graph.successors.intern_slice((), &words);
        self.add(Role::Exit(reward), &[successor], Node::Exit { successor, reward })
    }

    fn add(&mut self, role: Role, words: &[Word], node: Node<W::Ratio>) -> u32 {
        let (number, is_new) = self.trace.graph.words.intern_slice(role, words);
        self.trace.graph.nodes.extend(is_new.then_some(node));
        number
    }

    pub(super) fn words(&mut self, registers: impl IntoIterator<Item = Register>) -> Operands {
        registers.into_iter().map(|it| self.driver.packer.word(&self.driver.frame[it])).collect()
    }
}
