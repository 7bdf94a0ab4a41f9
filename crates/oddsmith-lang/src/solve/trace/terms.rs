//! What has been worked out from hidden variables, and what that comes to for the state at hand.

use oddsmith_solve::{Interner, Word};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::graph::Registers;
use super::untraceable;
use crate::diagnostic::Result;
use crate::ir::{Address, Calculation, Instruction, Register};
use crate::ops::{Arithmetic, Kind, Value};
use crate::solve::driver::Driver;
use crate::solve::packing::{as_small, as_symbol, small, symbol};
use crate::solve::precision::Precision;
use crate::vm::{Exit, Slot};

/// A term that would be deeper isn't made, and its operands become a guard.
const MOST_DEPTH: u8 = 64;
/// What rules gave is forgotten once there is so much of it.
const MOST_REMEMBERED: usize = 1 << 20;
/// It is the word of no value.
const NOTHING: Word = Word::MAX;

pub(super) type Operands = SmallVec<[Word; 4]>;

/// How a term comes from its operands.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Rule {
    /// By the operation at this address. At a choice it stands for the options.
    Apply(Address),
    /// It is what the calculation with this index leaves in a register, if it goes on from an address.
    Calculate(u32, Address, Register),
    /// It is the value that stands for all those that act alike in this register.
    Simplify(Register),
    /// By this rule for two numbers, as a loop over a range counts its laps.
    Counting(Arithmetic),
    /// It stands for all of them together.
    Tuple,
    /// It is what a loop over the first takes after so many laps as the second says.
    Member,
}

/// A term is known by its symbol. The first are the state's own registers.
#[derive(Default)]
pub(super) struct Terms {
    carried: usize,
    derived: Interner<(Rule, Option<Kind>), Word>,
    all: Vec<Term>,
    /// Whether the turn has yet to fork.
    pub(super) is_early: bool,
    /// Which state is at hand.
    era: u32,
    /// What each rule gave for two values, or for a list of some other number.
    memo: FxHashMap<(Rule, Word, Word), Word>,
    /// Tuples, and the options of choices.
    lists: Interner<(), Word>,
}

#[derive(Clone, Copy, Default)]
struct Term {
    /// Its value, and the era in which it had that.
    value: Word,
    era: u32,
    depth: u8,
    /// Whether all the runs of a turn had it in common.
    is_early: bool,
    /// A short cut for two small numbers.
    arithmetic: Option<(Arithmetic, Word, Word)>,
}

impl Terms {
    pub(super) fn new(carried: usize) -> Self {
        Self { carried, all: vec![Term::default(); carried], ..Self::default() }
    }

    pub(super) fn is_derived(&self, slot: &Slot) -> bool {
        matches!(slot, Slot::Symbol(_, number) if *number as usize >= self.carried)
    }

    /// Whether it was derived after the turn had forked.
    pub(super) fn is_late(&self, slot: &Slot) -> bool {
        self.is_derived(slot)
            && matches!(slot, Slot::Symbol(_, number) if !self.all[*number as usize].is_early)
    }

    /// Takes up a new state, whose registers have these `words`.
    #[inline]
    pub(super) fn begin(&mut self, words: &[Word]) {
        self.era += 1;
        for (term, word) in self.all.iter_mut().zip(words) {
            (term.value, term.era) = (*word, self.era);
        }
    }

    /// The term of a `rule`, whose values have this `kind` unless it serves only as a guard.
    pub(super) fn term(&mut self, rule: Rule, kind: Option<Kind>, operands: &[Word]) -> Word {
        let (number, is_new) = self.derived.intern_slice((rule, kind), operands);
        if is_new {
            let arithmetic = if let Rule::Counting(it) = rule { Some(it) } else { None };
            let arithmetic = arithmetic.map(|rule| (rule, operands[0], operands[1]));
            self.all.push(Term {
                depth: self.depth(operands).saturating_add(1),
                is_early: self.is_early,
                arithmetic,
                ..Term::default()
            });
        }
        symbol(kind.unwrap_or(Kind::Number), self.carried as u32 + number)
    }

    /// The term of a `rule`, if that gives a number or a sequence and isn't too deep.
    pub(super) fn applied<W: Precision>(
        &mut self,
        driver: &mut Driver<W>,
        (rule, arithmetic): (Rule, Option<Arithmetic>),
        operands: &[Word],
    ) -> Result<Option<Word>> {
        let value = self.by_rule(driver, rule, operands.into())?;
        let kind = driver.packer.kind(value);
        if matches!(kind, Some(Kind::Dice) | None) || self.depth(operands) >= MOST_DEPTH {
            return Ok(None);
        }
        let word = self.term(rule, kind, operands);
        let term = &mut self.all[as_symbol(word).expect("it is a term") as usize];
        term.arithmetic = arithmetic.map(|rule| (rule, operands[0], operands[1]));
        Ok(Some(word))
    }

    fn depth(&self, operands: &[Word]) -> u8 {
        let terms = operands.iter().filter_map(|operand| as_symbol(*operand));
        terms.map(|term| self.all[term as usize].depth).max().unwrap_or(0)
    }

    /// The options that the value of a choice's term stands for.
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

    fn evaluate<W: Precision>(&mut self, driver: &mut Driver<W>, number: usize) -> Result<Word> {
        let value = if let Some((rule, left, right)) = self.all[number].arithmetic
            && let Some(left) = as_small(self.value(driver, left)?)
            && let Some(right) = as_small(self.value(driver, right)?)
            && let Some(result) = rule.of(left, right).ok().and_then(small)
        {
            result
        } else {
            let ((rule, kind), operands) = self.derived.get((number - self.carried) as u32);
            let value = self.by_rule(driver, rule, operands.iter().copied().collect())?;
            kind.is_none_or(|it| driver.packer.kind(value) == Some(it))
                .then_some(value)
                .ok_or_else(untraceable)?
        };
        (self.all[number].value, self.all[number].era) = (value, self.era);
        Ok(value)
    }

    #[inline(never)]
    fn by_rule<W: Precision>(
        &mut self,
        driver: &mut Driver<W>,
        rule: Rule,
        mut words: Operands,
    ) -> Result<Word> {
        for word in &mut words {
            *word = self.value(driver, *word)?;
        }
        let key = match words[..] {
            _ if rule == Rule::Tuple => return Ok(self.lists.intern_slice((), &words).0),
            [one] => (rule, one, NOTHING),
            [left, right] => (rule, left, right),
            _ => (rule, NOTHING, self.lists.intern_slice((), &words).0),
        };
        if let Some(known) = self.memo.get(&key) {
            return Ok(*known);
        }
        if self.memo.len() == MOST_REMEMBERED {
            self.memo.clear();
        }
        self.work_out(driver, rule, &words).inspect(|value| _ = self.memo.insert(key, *value))
    }

    #[inline(never)]
    fn work_out<W: Precision>(
        &mut self,
        driver: &mut Driver<W>,
        rule: Rule,
        words: &[Word],
    ) -> Result<Word> {
        if let Rule::Calculate(index, at, output) = rule {
            return calculate(driver, (index, at, output), words);
        }
        let Driver { machine, frame, layout, packer, .. } = driver;
        let slots = Vec::from_iter(words.iter().map(|word| packer.slot(*word)));
        let values: Vec<_> =
            slots.iter().map(Slot::value).collect::<Option<_>>().ok_or_else(untraceable)?;
        machine.cx.meter.spend(
            32 + values.iter().filter_map(|it| it.members()).map(<[_]>::len).sum::<usize>(),
        )?;
        let value = match (rule, &values[..]) {
            (Rule::Apply(at), _) => {
                machine.cx.span = frame.routine.span(at);
                match &frame.routine.code[at as usize] {
                    Instruction::Apply { operation, .. } => {
                        operation.apply(&mut machine.cx, &values)?
                    }
                    Instruction::Choose(choice) => {
                        let options =
                            choice.offer.map(|_| values[1]).options(&machine.cx, values[0])?;
                        let words = options.into_iter().map(|it| packer.word(&Slot::Value(it)));
                        return Ok(self.lists.intern_slice((), &Vec::from_iter(words)).0);
                    }
                    _ => unreachable!("no other instruction has a term"),
                }
            }
            (Rule::Simplify(register), &[value]) => {
                let (mut value, order) = (value.clone(), frame.call.library.settings.order);
                layout.demands[register as usize].simplify(&mut value, order);
                value
            }
            (Rule::Counting(rule), [Value::Number(left), Value::Number(right)]) => {
                Value::Number(rule.of(*left, *right)?)
            }
            (Rule::Member, [Value::Sequence(members), Value::Number(laps)]) => {
                let Some(member) = members.get(*laps as usize) else { return Ok(NOTHING) };
                Value::Number(*member)
            }
            _ => unreachable!("each rule is given its own operands"),
        };
        Ok(packer.word(&Slot::Value(value)))
    }
}

/// The registers that the rest of a `calculation` depends on, from `at`.
pub(super) fn inputs<W: Precision>(
    driver: &Driver<W>,
    calculation: &Calculation,
    at: Address,
) -> Registers {
    driver
        .registers(at)
        .iter()
        .copied()
        .filter(|it| calculation.used.contains(*it as usize))
        .collect()
}

/// Gives no value if that would rest on a call that was cut short.
fn calculate<W: Precision>(
    driver: &mut Driver<W>,
    (index, at, output): (u32, Address, Register),
    words: &[Word],
) -> Result<Word> {
    let calculation = &driver.frame.routine.calculations()[index as usize];
    let mut frame = driver.frame.up_to(calculation.code.end);
    for (register, word) in inputs(driver, calculation, at).into_iter().zip(words) {
        frame[register] = driver.packer.slot(*word);
    }
    driver.machine.cx.meter.spend(frame.slots.len())?;
    let exit = driver.machine.run(&mut frame, at)?;
    let is_whole =
        matches!(exit, Exit::Yield(at) if at == calculation.code.end) && !frame.cut.is_so();
    Ok(driver.packer.word(if is_whole { &frame[output] } else { &Slot::Unset }))
}
