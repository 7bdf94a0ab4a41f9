//! What has been worked out from hidden variables, and what that comes to for the state at hand.

use oddsmith_solve::{Interner, Word};
use smallvec::SmallVec;

use super::untraceable;
use crate::diagnostic::Result;
use crate::ir::{Address, Instruction, Register};
use crate::ops::{Arithmetic, Kind, Value};
use crate::solve::driver::Driver;
use crate::solve::packing::{as_small, as_symbol, small, symbol};
use crate::solve::precision::Precision;
use crate::vm::Slot;

/// A term that would be deeper isn't made, and its operands become a guard.
const MOST_DEPTH: u8 = 24;
/// What operations gave is forgotten once there is so much of it.
const MOST_REMEMBERED: usize = 1 << 20;
/// What a loop takes next once it has no more members. It is the word of no value.
const NO_MEMBER: Word = Word::MAX;

pub(super) type Operands = SmallVec<[Word; 4]>;

/// How a term comes from its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rule {
    /// By the operation at this address.
    Apply(Address),
    /// It is the value that stands for all those that act alike in this register.
    Simplify(Register),
    // The others serve only as guards.
    /// It stands for all of them together.
    Tuple,
    /// It is what a loop over the first takes after so many laps as the second says.
    Member,
    /// It stands for the options of the choice at this address.
    Options(Address),
}

/// A term is known by its symbol. The first are the state's own registers.
#[derive(Default)]
pub(super) struct Terms {
    carried: usize,
    others: Interner<(Rule, Kind), Word>,
    all: Vec<Term>,
    /// Which state is at hand.
    era: u32,
    /// Operations that are dear, by their rule and values, and what each gave.
    memo: Interner<Rule, Word>,
    results: Vec<Word>,
    /// Tuples and lists of options.
    lists: Interner<(), Word>,
}

#[derive(Clone, Copy, Default)]
struct Term {
    /// Its value, and the era in which it had that.
    value: Word,
    era: u32,
    depth: u8,
    /// A short cut for two small numbers.
    arithmetic: Option<(Arithmetic, Word, Word)>,
}

impl Terms {
    pub(super) fn new(carried: usize) -> Self {
        Self { carried, all: vec![Term::default(); carried], ..Self::default() }
    }

    /// The symbol for the register with this `index` in the state.
    #[inline]
    pub(super) fn carried(kind: Kind, index: usize) -> Word {
        symbol(kind, index as u32)
    }

    pub(super) fn is_derived(&self, slot: &Slot) -> bool {
        matches!(slot, Slot::Symbol(_, number) if *number as usize >= self.carried)
    }

    /// Takes up a new state, whose registers have these `words`.
    #[inline]
    pub(super) fn begin(&mut self, words: &[Word]) {
        self.era += 1;
        for (term, word) in self.all.iter_mut().zip(words) {
            (term.value, term.era) = (*word, self.era);
        }
    }

    /// The term of a `rule`, whose values have this `kind`.
    pub(super) fn term(&mut self, (rule, kind): (Rule, Kind), operands: &[Word]) -> Word {
        let (number, is_new) = self.others.intern_slice((rule, kind), operands);
        if is_new {
            self.all.push(Term { depth: self.depth(operands) + 1, ..Term::default() });
        }
        symbol(kind, self.carried as u32 + number)
    }

    /// The term for the operation `at` an address, unless that makes dice or is too deep.
    pub(super) fn applied<W: Precision>(
        &mut self,
        driver: &mut Driver<W>,
        (at, arithmetic): (Address, Option<Arithmetic>),
        operands: &[Word],
    ) -> Result<Option<Word>> {
        let values = self.values(driver, operands)?;
        let result = self.work_out(driver, Rule::Apply(at), &values)?;
        let kind = driver.packer.listed(result).and_then(Slot::kind).unwrap_or(Kind::Number);
        if kind == Kind::Dice || self.depth(operands) >= MOST_DEPTH {
            return Ok(None);
        }
        let word = self.term((Rule::Apply(at), kind), operands);
        let term = &mut self.all[as_symbol(word).expect("it is a term") as usize];
        term.arithmetic = arithmetic.map(|rule| (rule, operands[0], operands[1]));
        Ok(Some(word))
    }

    fn depth(&self, operands: &[Word]) -> u8 {
        let terms = operands.iter().filter_map(|operand| as_symbol(*operand));
        terms.map(|term| self.all[term as usize].depth).max().unwrap_or(0)
    }

    /// The options that the value of a [`Rule::Options`] stands for.
    #[inline]
    pub(super) fn options(&self, value: Word) -> &[Word] {
        self.lists.get(value).1
    }

    /// What a `word` comes to, which is itself unless it is a symbol.
    #[inline(always)]
    pub(super) fn value<W: Precision>(
        &mut self,
        driver: &mut Driver<W>,
        word: Word,
    ) -> Result<Word> {
        let Some(number) = as_symbol(word) else { return Ok(word) };
        let term = &self.all[number as usize];
        if term.era == self.era { Ok(term.value) } else { self.evaluate(driver, number as usize) }
    }

    pub(super) fn values<W: Precision>(
        &mut self,
        driver: &mut Driver<W>,
        words: &[Word],
    ) -> Result<Operands> {
        words.iter().map(|word| self.value(driver, *word)).collect()
    }

    fn evaluate<W: Precision>(&mut self, driver: &mut Driver<W>, number: usize) -> Result<Word> {
        let value = if let Some((rule, left, right)) = self.all[number].arithmetic
            && let Some(left) = as_small(self.value(driver, left)?)
            && let Some(right) = as_small(self.value(driver, right)?)
            && let Some(result) = rule.of(left, right).ok().and_then(small)
        {
            result
        } else {
            self.evaluate_in_full(driver, number)?
        };
        (self.all[number].value, self.all[number].era) = (value, self.era);
        Ok(value)
    }

    #[inline(never)]
    fn evaluate_in_full<W: Precision>(
        &mut self,
        driver: &mut Driver<W>,
        number: usize,
    ) -> Result<Word> {
        let ((rule, kind), operands) = self.others.get((number - self.carried) as u32);
        let mut values = Operands::from_slice(operands);
        for value in &mut values {
            *value = self.value(driver, *value)?;
        }
        let value = self.work_out(driver, rule, &values)?;
        let found = || driver.packer.listed(value).map_or(Some(Kind::Number), Slot::kind);
        if matches!(rule, Rule::Apply(_)) && found() != Some(kind) {
            return Err(untraceable());
        }
        Ok(value)
    }

    fn work_out<W: Precision>(
        &mut self,
        driver: &mut Driver<W>,
        rule: Rule,
        values: &[Word],
    ) -> Result<Word> {
        if let Some(known) = self.memo.find(rule, values) {
            return Ok(self.results[known as usize]);
        }
        let Driver { machine, frame, layout, packer, .. } = driver;
        let slots = SmallVec::<[_; 4]>::from_iter(values.iter().map(|word| packer.slot(*word)));
        let operands = slots.iter().map(|slot| slot.value().ok_or_else(untraceable));
        let operands: SmallVec<[_; 4]> = operands.collect::<Result<_>>()?;
        let members = operands.iter().filter_map(|operand| operand.members());
        machine.cx.meter.spend(32 + members.map(<[_]>::len).sum::<usize>())?;
        let result = match rule {
            Rule::Apply(at) | Rule::Options(at) => {
                machine.cx.span = frame.routine.span(at);
                match &frame.routine.code[at as usize] {
                    Instruction::Apply { operation, .. } => {
                        packer.word(&Slot::Value(operation.apply(&mut machine.cx, &operands)?))
                    }
                    Instruction::Choose(choice) => {
                        let options =
                            choice.offer.map(|_| operands[1]).options(&machine.cx, operands[0])?;
                        let words = options.into_iter().map(|it| packer.word(&Slot::Value(it)));
                        self.lists.intern_slice((), &Vec::from_iter(words)).0
                    }
                    _ => unreachable!("no other instruction has a term"),
                }
            }
            Rule::Simplify(register) => {
                let (mut value, order) = (operands[0].clone(), frame.call.library.settings.order);
                layout.demands[register as usize].simplify(&mut value, order);
                packer.word(&Slot::Value(value))
            }
            Rule::Tuple => self.lists.intern_slice((), values).0,
            Rule::Member => match operands[..] {
                [Value::Sequence(members), Value::Number(laps)] => members
                    .get(*laps as usize)
                    .map_or(NO_MEMBER, |it| packer.word(&Slot::number(*it))),
                _ => unreachable!("it is a loop over a sequence"),
            },
        };
        if self.results.len() == MOST_REMEMBERED {
            self.memo.clear();
            self.results.clear();
        }
        self.memo.intern_slice(rule, values);
        self.results.push(result);
        Ok(result)
    }
}
