//! A part of a formula in our language, and what is known of it.

use std::fmt;

use super::Reader;
use crate::diagnostic::{Diagnostic, Misreading, Result};
use crate::outcome::HOW_TO_ROUND;

pub(super) struct Value {
    pub(super) text: String,
    pub(super) kind: Kind,
    pub(super) is_whole: bool,
    pub(super) bounds: Bounds,
    /// For a pool, the lowest and the highest face, if those are written out.
    pub(super) faces: Option<(i64, i64)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Constant,
    /// An inline roll, which a formula takes as a number.
    Inline,
    /// Dice that can still be kept or counted.
    Pool,
    Successes,
    Total,
}

/// No outcome is below the first or above the second.
#[derive(Clone, Copy)]
pub(super) struct Bounds(pub(super) f64, pub(super) f64);

impl Bounds {
    pub(super) const ANY: Self = Self(f64::NEG_INFINITY, f64::INFINITY);
    pub(super) const NATURAL: Self = Self(0.0, f64::INFINITY);

    /// The bounds of a `rule` that has its extremes at the corners.
    pub(super) fn with(self, other: Self, rule: fn(f64, f64) -> f64) -> Self {
        let corners =
            [self.0, self.1].into_iter().flat_map(|a| [other.0, other.1].map(|b| rule(a, b)));
        corners.fold(Self(f64::INFINITY, f64::NEG_INFINITY), |all, one| {
            Self(all.0.min(one), all.1.max(one))
        })
    }

    /// For a pool that keeps or counts some of these `parts`.
    pub(super) fn of_some(parts: &[Value]) -> Self {
        if parts.iter().any(|part| part.bounds.0 < 0.0) { Self::ANY } else { Self::NATURAL }
    }

    /// For a result that can only be negative if this can.
    pub(super) fn sign_only(self) -> Self {
        if self.0 < 0.0 { Self::ANY } else { Self::NATURAL }
    }
}

impl Value {
    pub(super) fn constant(text: &str, number: f64) -> Self {
        let (is_whole, bounds) = (!text.contains('.'), Bounds(number, number));
        Self { text: text.to_owned(), kind: Kind::Constant, is_whole, bounds, faces: None }
    }

    pub(super) fn dice(text: String, kind: Kind, bounds: Bounds) -> Self {
        Self { text, kind, is_whole: true, bounds, faces: None }
    }

    pub(super) fn is_number(&self) -> bool {
        matches!(self.kind, Kind::Constant | Kind::Inline)
    }

    /// This, a `sign`, and `other`. The two languages agree on which signs bind first.
    pub(super) fn join(mut self, sign: &str, other: &Self, bounds: Bounds) -> Self {
        self.text.extend([sign, &other.text]);
        self.kind = match (self.kind, other.kind) {
            (Kind::Constant, Kind::Constant) => Kind::Constant,
            _ if self.is_number() && other.is_number() => Kind::Inline,
            _ => Kind::Total,
        };
        Self { is_whole: self.is_whole && other.is_whole, bounds, ..self }
    }

    /// The same in parentheses, after the name of a `function` or none.
    pub(super) fn inside(self, function: &str) -> Self {
        let kind = if self.kind == Kind::Pool { Kind::Total } else { self.kind };
        Self { text: format!("{function}({})", self.text), kind, ..self }
    }
}

/// A number that stays the same for a whole roll, such as its dice's number of sides.
#[derive(Clone)]
pub(super) enum Amount {
    Known(i64),
    /// Arithmetic on numbers and variables.
    Written(String),
}

impl Amount {
    pub(super) fn plus(&self, more: i64) -> Self {
        match self {
            Self::Known(number) => Self::Known(number.saturating_add(more)),
            Self::Written(name) => Self::Written(format!("{name} + {more}").replace("+ -", "- ")),
        }
    }
}

impl fmt::Display for Amount {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Known(number @ 0..) => write!(formatter, "{number}"),
            Self::Known(number) => write!(formatter, "({number})"),
            Self::Written(name) => write!(formatter, "({name})"),
        }
    }
}

/// What a face is compared with: `=`, `<=` or `>=`, and an amount.
#[derive(Clone)]
pub(super) struct Test(pub(super) &'static str, pub(super) Amount);

impl Test {
    /// As it follows a suffix.
    pub(super) fn suffix(&self) -> String {
        format!("{}{}", self.0.trim_start_matches('='), self.1)
    }

    /// As a condition on the variable `FACE`.
    pub(super) fn condition(&self) -> String {
        format!("FACE {} {}", self.0, self.1)
    }

    /// No face outside these passes.
    fn ends(&self) -> (i64, i64) {
        match *self {
            Self("=", Amount::Known(face)) => (face, face),
            Self("<=", Amount::Known(face)) => (i64::MIN, face),
            Self(">=", Amount::Known(face)) => (face, i64::MAX),
            _ => (i64::MIN, i64::MAX),
        }
    }

    /// Whether a face is sure not to pass both.
    pub(super) fn excludes(&self, other: &Self) -> bool {
        let (one, other) = (self.ends(), other.ends());
        one.1 < other.0 || other.1 < one.0
    }

    /// Whether it is sure to pass what the `other` does.
    pub(super) fn includes(&self, other: &Self) -> bool {
        let (one, other) = (self.ends(), other.ends());
        matches!(self.1, Amount::Known(_)) && one.0 <= other.0 && other.1 <= one.1
    }

    /// Checks that it isn't meant for the total of some dice with these `faces`, which it would be
    /// written as `for_total`.
    pub(super) fn admit_for_each(
        &self,
        faces: Option<(i64, i64)>,
        for_total: impl FnOnce() -> String,
    ) -> Result<(), Misreading> {
        let Some((low, high)) =
            faces.filter(|(_, high)| matches!(self.1, Amount::Known(it) if it > *high))
        else {
            return Ok(());
        };
        let which = if self.0 == "<=" { "all" } else { "none" };
        let misreading =
            Misreading::new(format!("this counts the dice that pass, and {which} of them do"));
        Err(misreading
            .offer("to test the total", for_total())
            .advise(format!("to count, give a face from {low} to {high}")))
    }
}

impl Reader<'_> {
    /// Checks that the `value` from `start` to here is whole.
    pub(super) fn whole(&self, value: Value, start: usize) -> Result<Value> {
        match value.bounds {
            _ if value.is_whole => Ok(value),
            Bounds(low, high) if low == high && low.fract() == 0.0 => {
                Ok(Value { is_whole: true, ..value.inside("round") })
            }
            _ => Err(Diagnostic::error("this may be a fraction, and has to be a whole number")
                .at(self.since(start))
                .with_help(HOW_TO_ROUND)),
        }
    }

    /// Rolls the `value` from `start` to here once, ahead of its formula.
    pub(super) fn settle(&mut self, value: Value, start: usize) -> Result<Amount> {
        let Value { text, kind, .. } = self.whole(value, start)?;
        if let Ok(number) = text.trim_matches(['(', ')']).parse() {
            return Ok(Amount::Known(number));
        }
        if kind == Kind::Constant {
            return Ok(Amount::Written(text));
        }
        let name = format!("ROLLED_{}", self.new_name().to_uppercase());
        self.program += &format!("{name}: roll {text}\n");
        Ok(Amount::Written(name))
    }

    /// The amount of a modifier, if one follows.
    pub(super) fn amount(&mut self) -> Result<Option<Amount>> {
        Ok(self.bounded_amount()?.map(|(amount, _)| amount))
    }

    fn bounded_amount(&mut self) -> Result<Option<(Amount, Bounds)>> {
        let (start, rest) = (self.at, self.rest());
        if !rest.starts_with(|it: char| it.is_ascii_digit() || it == '(') && !rest.starts_with("[[")
        {
            return Ok(None);
        }
        let value @ Value { bounds, .. } = self.number()?;
        Ok(Some((self.settle(value, start)?, bounds)))
    }

    pub(super) fn required_amount(&mut self) -> Result<Amount> {
        self.amount()?.ok_or_else(|| self.unexpected("a number"))
    }

    /// A sign and an amount, or an amount to equal. Only Foundry's `<` and `>` are strict.
    pub(super) fn test(&mut self) -> Result<Option<Test>> {
        let Some(sign) = self.eat_any(&[">=", "<=", ">", "<", "="]) else {
            return Ok(self.amount()?.map(|amount| Test("=", amount)));
        };
        let is_negative = self.eat("-");
        let amount = match self.required_amount()? {
            Amount::Known(number) if is_negative => Amount::Known(-number),
            Amount::Written(name) if is_negative => Amount::Written(format!("-({name})")),
            amount => amount,
        };
        Ok(Some(match (sign, self.notation) {
            (">", super::Notation::Foundry) => Test(">=", amount.plus(1)),
            ("<", super::Notation::Foundry) => Test("<=", amount.plus(-1)),
            (">", _) => Test(">=", amount),
            ("<", _) => Test("<=", amount),
            _ => Test(sign, amount),
        }))
    }

    /// A modifier that keeps or drops, if one follows. The two tabletops write them alike.
    pub(super) fn keep(&mut self) -> Result<Option<Keep>> {
        let name = match self.eat_any(&["kh", "kl", "k", "dh", "dl", "d"]) {
            None => return Ok(None),
            Some("k") => "kh",
            Some("d") => "dl",
            Some(name) => name,
        };
        let (amount, bounds) =
            self.bounded_amount()?.unwrap_or((Amount::Known(1), Bounds(1.0, 1.0)));
        Ok(Some(Keep { suffix: format!("{name}{amount}"), is_drop: name.starts_with('d'), bounds }))
    }
}

pub(super) struct Keep {
    /// Ours for it.
    pub(super) suffix: String,
    pub(super) is_drop: bool,
    /// Those of its number of dice.
    pub(super) bounds: Bounds,
}
