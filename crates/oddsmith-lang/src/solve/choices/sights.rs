//! Numbering what the players of a game can see: a value that is shown, or the options of a choice.
//!
//! They know which statement it comes from, but not from which of the calls of its step.

use oddsmith_solve::{Interner, Sight};
use smallvec::SmallVec;

use crate::diagnostic::Span;
use crate::ir::{Address, Instruction, Routine};
use crate::ops::{Kind, Value};
use crate::vm::Frame;

#[derive(Default)]
pub(super) struct Sights {
    /// By statement, and by whether that asks. Options are a set, and so are sorted.
    numbers: Interner<(Span, bool), Value>,
    /// For each: where it was first met, and its values as they then stood.
    first: Vec<(Address, Box<[Value]>)>,
}

impl Sights {
    pub(super) fn show(&mut self, routine: &Routine, at: Address, value: &Value) -> Sight {
        self.ask(routine, at, std::slice::from_ref(value))
    }

    pub(super) fn ask(&mut self, routine: &Routine, at: Address, options: &[Value]) -> Sight {
        let (sight, is_new) = self.numbers.intern_slice(heading(routine, at), &sorted(options));
        self.first.extend(is_new.then(|| (at, options.into())));
        sight
    }

    /// That of some `values` which are shown or offered `at` an address, if it has been met.
    pub(super) fn find(&self, routine: &Routine, at: Address, values: &[Value]) -> Option<Sight> {
        self.numbers.find(heading(routine, at), &sorted(values))
    }

    /// What is shown, or the options in the order that the solver has them in.
    pub(super) fn values(&self, sight: Sight) -> &[Value] {
        &self.first[sight as usize].1
    }

    pub(super) fn address(&self, sight: Sight) -> Address {
        self.first[sight as usize].0
    }

    /// The address of each.
    pub(super) fn addresses(&self) -> impl Iterator<Item = Address> {
        self.first.iter().map(|(at, _)| *at)
    }
}

/// What to call that which is shown or chosen `at` an address: its variable, or else its text.
pub(crate) fn name(frame: &Frame, at: Address) -> String {
    let register = match frame.routine.code[at as usize] {
        Instruction::Show { name, .. } => name,
        _ => Some(frame.routine.choice(at).to),
    };
    let text = || frame.routine.span(at).quote(&frame.call.library.tree().source);
    register.and_then(|it| frame.name(it)).map_or_else(text, str::to_owned)
}

fn heading(routine: &Routine, at: Address) -> (Span, bool) {
    (routine.span(at), matches!(routine.code[at as usize], Instruction::Choose(_)))
}

fn sorted(values: &[Value]) -> SmallVec<[Value; 4]> {
    fn key(value: &Value) -> (bool, Option<&[i64]>) {
        (value.kind() == Kind::Number, value.members())
    }
    let mut values = SmallVec::<[_; 4]>::from(values);
    values.sort_by(|left, right| key(left).cmp(&key(right)));
    values
}
