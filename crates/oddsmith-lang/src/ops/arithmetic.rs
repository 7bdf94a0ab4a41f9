//! Operations on two outcomes: whole numbers, fractions, names or records.

#![expect(unpredictable_function_pointer_comparisons, reason = "at worst dice are made twice")]

use std::cmp::Ordering;

use oddsmith_dice::{DiceError, Rational};

use crate::diagnostic::{Diagnostic, Result};
use crate::outcome::{Codebook, Record, side_by_side};

/// An operation on two numbers. Those that some solver has a short cut for have a variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    And,
    Or,
    Highest,
    Lowest,
    Compare(Comparison),
    Other(&'static Formula),
    /// It doesn't round, and so may make a fraction of two whole numbers.
    Exact(OnFractions),
}

type OnFractions = fn(Rational, Rational) -> Result<Rational>;

/// A rule for two whole numbers, and the same where either is a fraction.
#[derive(Debug, PartialEq, Eq, Hash)]
pub(crate) struct Formula(pub(super) fn(i64, i64) -> Result<i64>, pub(super) OnFractions);

impl Arithmetic {
    /// Of two whole numbers, where the result is one too.
    #[inline]
    pub(crate) fn of(self, left: i64, right: i64) -> Result<i64> {
        match self {
            Self::Add => fitting(left.checked_add(right)),
            Self::Subtract => fitting(left.checked_sub(right)),
            Self::Multiply => fitting(left.checked_mul(right)),
            Self::And => Ok((left != 0 && right != 0).into()),
            Self::Or => Ok((left != 0 || right != 0).into()),
            Self::Highest => Ok(left.max(right)),
            Self::Lowest => Ok(left.min(right)),
            Self::Compare(comparison) => Ok(comparison.accepts(left.cmp(&right)).into()),
            Self::Other(Formula(rule, _)) => rule(left, right),
            Self::Exact(rule) => whole(rule, left, right),
        }
    }

    fn of_fractions(self, left: Rational, right: Rational) -> Result<Rational> {
        Ok(match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Highest => left.max(right),
            Self::Lowest => left.min(right),
            Self::Compare(comparison) => u8::from(comparison.accepts(left.cmp(&right))).into(),
            Self::Other(&Formula(_, rule)) | Self::Exact(rule) => rule(left, right)?,
            Self::And | Self::Or => return Err(neither_true_nor_false()),
        })
    }

    /// The same for outcomes of any kind.
    #[inline(always)]
    pub(crate) fn of_any(self, book: &Codebook, left: i64, right: i64) -> Result<i64> {
        if book.is_used() { among_codes(book, self, left, right) } else { self.of(left, right) }
    }

    /// Whether the empty die on just one side counts as 0, and doesn't make the result empty.
    pub(crate) fn forgives_the_empty_die(self) -> bool {
        matches!(self, Self::Add | Self::Subtract | Self::Or)
    }
}

#[inline(never)]
fn whole(rule: OnFractions, left: i64, right: i64) -> Result<i64> {
    let result = Some(rule(left.into(), right.into())?).filter(Rational::is_int);
    fitting(result.and_then(|it| it.numerator().try_into().ok()))
}

/// For a fraction where a condition has to be.
pub(crate) fn neither_true_nor_false() -> Diagnostic {
    Diagnostic::error("a fraction is neither true nor false").with_help(
        "for something that happens with that chance, write `roll chance X`; else compare it, as in `X > 0`",
    )
}

/// Arithmetic in a program where either side may be a code.
#[inline(never)]
fn among_codes(book: &Codebook, rule: Arithmetic, left: i64, right: i64) -> Result<i64> {
    use Arithmetic::{Add, Compare, Exact, Highest, Lowest, Multiply, Subtract};
    if !book.is_code(left.min(right)) && !matches!(rule, Exact(_)) {
        return book.admit(rule.of(left, right)?);
    }
    let code = match [left, right].map(|it| book.is_quantity(it)) {
        [true, true] => {
            return book.of_rational(rule.of_fractions(book.rational(left), book.rational(right))?);
        }
        [true, false] => right,
        [false, _] => left,
    };
    let each = |left: &[_], right: &[_], rule: &dyn Fn(i64, i64) -> Result<i64>| {
        let fields = side_by_side(left, right).map(|(field, a, b)| Ok((field, rule(a, b)?)));
        Ok(book.of_record(fields.collect::<Result<Record>>()?))
    };
    match (rule, book.record(left), book.record(right)) {
        (Compare(how), ..) if how.needs_order() => Err(book.not_a_number(code, how.role())),
        (Compare(_), ..) => rule.of(left, right),
        (Highest | Lowest, ..) if !book.is_record(left) && !book.is_record(right) => {
            // A name's code is below that of any number.
            rule.of(left, right)
        }
        // A name stays as it is beside a field that is left out.
        (Add | Subtract, Some(left), Some(right)) => each(&left, &right, &|a, b| match (a, b) {
            (_, 0) => Ok(a),
            (0, _) if matches!(rule, Add) => Ok(b),
            _ => rule.of_any(book, a, b),
        }),
        (Multiply, Some(record), _) if book.is_quantity(right) => {
            each(&record, &[], &|value, _| rule.of_any(book, value, right))
        }
        (Multiply, _, Some(_)) if book.is_quantity(left) => among_codes(book, rule, right, left),
        (Add | Subtract, ..)
            if book.is_record(code) && book.is_quantity(left) != book.is_quantity(right) =>
        {
            let number = book.outcome(if code == left { right } else { left });
            let field = book.first_field(code).unwrap_or_default();
            Err(Diagnostic::error(format!("there is no telling which field {number} belongs to"))
                .with_help(format!("name the field, as in `({field}: {number})`")))
        }
        (Add | Subtract, Some(_), _) => Err(book.not_a_number(right, "a term in arithmetic")),
        _ => Err(book.not_a_number(code, "a term in arithmetic")),
    }
}

#[inline]
pub(super) fn fitting(result: Option<i64>) -> Result<i64> {
    Ok(result.ok_or(DiceError::Overflow)?)
}

/// Each is the set of orderings that it accepts, as bits: less, equal, greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Comparison {
    Less = 0b001,
    Equal = 0b010,
    AtMost = 0b011,
    Greater = 0b100,
    Unequal = 0b101,
    AtLeast = 0b110,
}

impl Comparison {
    #[inline]
    pub(crate) fn accepts(self, ordering: Ordering) -> bool {
        self as u8 >> (ordering as i8 + 1) & 1 == 1
    }

    pub(crate) fn needs_order(self) -> bool {
        !matches!(self, Self::Equal | Self::Unequal)
    }

    fn role(self) -> &'static str {
        match self {
            Self::Less => "each side of `<`",
            Self::AtMost => "each side of `<=`",
            Self::Greater => "each side of `>`",
            Self::AtLeast => "each side of `>=`",
            Self::Equal | Self::Unequal => "each side",
        }
    }

    /// Checks that it can compare these values.
    #[inline]
    pub(crate) fn admit(self, codebook: &Codebook, values: &[i64]) -> Result<()> {
        if codebook.is_used() && self.needs_order() {
            values.iter().try_for_each(|it| codebook.quantity(*it, self.role()).map(drop))?;
        }
        Ok(())
    }

    /// The same comparison with its sides swapped.
    pub(crate) fn flipped(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
            Self::Equal | Self::Unequal => self,
        }
    }
}

/// A comparison with a fixed number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Test(pub(crate) Comparison, pub(crate) i64);

impl Test {
    #[inline]
    pub(crate) fn passes(self, face: i64) -> bool {
        self.0.accepts(face.cmp(&self.1))
    }

    /// The same where either may be a fraction.
    #[inline]
    pub(crate) fn passes_in(self, codebook: &Codebook, face: i64) -> bool {
        match codebook.has_fractions() && self.0.needs_order() {
            true => self.0.accepts(codebook.compare(face, self.1)),
            false => self.passes(face),
        }
    }

    /// Whether some face from the lowest to the highest passes.
    pub(crate) fn passes_any(self, (low, high): (i64, i64)) -> bool {
        [low, high, self.1.max(low).min(high)].into_iter().any(|face| self.passes(face))
    }

    #[inline]
    pub(super) fn count(self, faces: &[i64]) -> i64 {
        let count = match self {
            Self(Comparison::Equal, wanted) => faces.iter().filter(|face| **face == wanted).count(),
            _ => faces.iter().filter(|face| self.passes(**face)).count(),
        };
        count as i64
    }
}
