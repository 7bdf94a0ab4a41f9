//! What table notation's suffixes do to a pool.

use std::collections::BTreeSet;

use oddsmith_dice::text::grouped;
use oddsmith_dice::{Keep, Order};
use smallvec::SmallVec;

use super::{Arithmetic, Change, Comparison, Context, Dice, DiceOp, Score, Statistic, Test, Value};
use crate::diagnostic::{Diagnostic, NEGLIGIBLE_CUT, Result};

/// Table notation that follows a pool. Its numbers are further operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Suffix {
    Reroll {
        once: bool,
        test: Comparison,
    },
    /// Without a test, a die explodes on its top face.
    Explode {
        compound: bool,
        test: Option<Comparison>,
    },
    Minimum,
    Maximum,
    Keep(Order),
    Drop(Order),
    Count {
        success: Comparison,
        failure: Option<Comparison>,
    },
}

/// Suffixes come in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    EachDie,
    Keeping,
    Counting,
}

impl Suffix {
    pub(crate) fn stage(self) -> Stage {
        match self {
            Self::Reroll { .. } | Self::Explode { .. } | Self::Minimum | Self::Maximum => {
                Stage::EachDie
            }
            Self::Keep(_) | Self::Drop(_) => Stage::Keeping,
            Self::Count { .. } => Stage::Counting,
        }
    }

    /// How each of its amounts is compared with a face, if it is.
    pub(crate) fn tests(self) -> [Option<Comparison>; 2] {
        match self {
            Self::Reroll { test, .. } => [Some(test), None],
            Self::Explode { test, .. } => [test, None],
            Self::Count { success, failure } => [Some(success), failure],
            Self::Minimum | Self::Maximum | Self::Keep(_) | Self::Drop(_) => [None; 2],
        }
    }

    pub(super) fn apply(self, cx: &mut Context, operands: &[&Value]) -> Result<Dice> {
        let pool = match operands[0] {
            Value::Dice(pool) if pool.is_empty() => return Ok(pool.clone()),
            Value::Dice(pool) => pool.as_thrown().clone(),
            Value::Number(_) => {
                return Err(Diagnostic::error("a suffix follows dice, and this is a number")
                    .with_help("dice look like `4d6kh3`; to multiply, write `*`"));
            }
            Value::Sequence(_) => {
                return Err(Diagnostic::error("a suffix follows dice, and this is a sequence")
                    .with_help(
                        "pick from a sequence with `{1..3}@ROLL`, and count in it with `ROLL >= 8`",
                    ));
            }
        };
        if self.stage() == Stage::EachDie && pool.outline().trims > 0 {
            return Err(Diagnostic::error("some of these dice were already dropped")
                .with_help("what changes each die comes before keeping, as in `4d6ro1kh3`"));
        }
        if matches!(self, Self::Reroll { .. } | Self::Explode { .. }) && pool.outline().dealt {
            return Err(Diagnostic::error("a hand of cards can't be rerolled or exploded")
                .with_help("to swap cards, `draw` a hand and then `draw` some more"));
        }
        let is_equality = |index: usize| self.tests()[index] == Some(Comparison::Equal);
        let amounts = operands[1..].iter().enumerate().map(|(index, operand)| match operand {
            Value::Number(outcome) if is_equality(index) => Ok(*outcome),
            _ if self.stage() == Stage::Keeping => cx.number(operand, "the amount in a suffix"),
            _ => cx.quantity(operand, "the amount in a suffix"),
        });
        let amounts = amounts.collect::<Result<SmallVec<[_; 2]>>>()?;
        if self.stage() == Stage::EachDie && pool.outline().sizes.1 == 0 {
            return Ok(pool);
        }
        let mut test = |how, index: usize| noted(cx, &pool, Test(how, amounts[index]));
        let op = match self {
            Self::Keep(order) => DiceOp::Keep(pool, Keep::First(order, amounts[0].max(0) as u64)),
            Self::Drop(order) => DiceOp::Keep(pool, Keep::AllBut(order, amounts[0].max(0) as u64)),
            Self::Minimum => DiceOp::EachDie(pool, Change::Clamp(Arithmetic::Highest, amounts[0])),
            Self::Maximum => DiceOp::EachDie(pool, Change::Clamp(Arithmetic::Lowest, amounts[0])),
            Self::Count { success, failure } => {
                let success = test(success, 0)?;
                let failure = failure.map(|failure| test(failure, 1)).transpose()?;
                let count = Statistic::Count(Score::Tests { success, failure });
                DiceOp::Read(pool, count, cx.settings.order)
            }
            Self::Reroll { once, test: comparison } => {
                let test = test(comparison, 0)?;
                if !once {
                    let groups = pool.form().groups(&cx.meter)?;
                    groups
                        .into_iter()
                        .try_for_each(|die| ends(cx, die.values(), test, "reroll"))?;
                }
                DiceOp::EachDie(pool, Change::Reroll { test, once })
            }
            Self::Explode { compound, test: comparison } => {
                let test = comparison.map(|comparison| test(comparison, 0)).transpose()?;
                explosion(cx, pool, test, compound)?
            }
        };
        cx.make(op)
    }
}

/// Notes which faces a strict test covers, as Roll20 reads `<` as `<=`.
fn noted(cx: &mut Context, pool: &Dice, test @ Test(comparison, amount): Test) -> Result<Test> {
    let sign = match comparison {
        Comparison::Less => '<',
        Comparison::Greater => '>',
        _ => return Ok(test),
    };
    let (groups, book) = (pool.form().groups(&cx.meter)?, &cx.codebook);
    cx.diagnostics.remark(cx.span, "strict", || {
        let faces = groups.into_iter().flat_map(|die| die.values()).copied();
        let faces = faces.filter(|face| test.passes_in(book, *face)).map(|face| book.outcome(face));
        let amount = book.outcome(amount);
        let covered = match &Vec::from_iter(BTreeSet::from_iter(faces))[..] {
            [] => "no face".to_owned(),
            [face] => format!("only the face {face}"),
            [low, high] => format!("the faces {low} and {high}"),
            [low, .., high] => format!("the faces {low} to {high}"),
        };
        Diagnostic::note(format!("`{sign}{amount}` covers {covered}"))
            .with_help(format!("to include {amount}, as Roll20 does, write `{sign}={amount}`"))
    });
    Ok(test)
}

/// Each die of the `pool` explodes on the `test`, or else on its top face.
pub(super) fn explosion(
    cx: &mut Context,
    pool: Dice,
    test: Option<Test>,
    compound: bool,
) -> Result<DiceOp> {
    if pool.outline().exploding {
        return Err(Diagnostic::error("these dice already explode")
            .with_help("give one explosion a test that covers every face, such as `!>=5`"));
    }
    let (chosen, mut rules) = (cx.settings.explode_depth, Vec::new());
    for die in pool.form().groups(&cx.meter)? {
        let test =
            test.unwrap_or_else(|| Test(Comparison::Equal, cx.codebook.highest(die.values())));
        ends(cx, die.values(), test, "explode")?;
        rules.push((
            test,
            chosen
                .unwrap_or_else(|| die.natural_depth(test, &cx.codebook, cx.backend.negligible())),
        ));
    }
    let depths = || rules.iter().map(|(_, depth)| *depth);
    if let (Some(fewest), Some(most @ 1..)) = (depths().min(), depths().max()) {
        let (topic, why) = match chosen {
            Some(_) => ("cut", r#"as "explode depth" says"#),
            None => (NEGLIGIBLE_CUT, "where the chance of going further is below 1e-15"),
        };
        cx.diagnostics.remark(cx.span, topic, || {
            let times = if fewest == most { grouped(most) } else { format!("{fewest} to {most}") };
            Diagnostic::note(format!(
                "explosions are cut after {times} extra rolls of a die, {why}"
            ))
        });
    }
    Ok(DiceOp::EachDie(pool, Change::Explode { rules, compound, is_endless: chosen.is_none() }))
}

fn ends(cx: &Context, faces: &[i64], test: Test, verb: &str) -> Result<()> {
    if faces.iter().all(|face| test.passes_in(&cx.codebook, *face)) {
        return Err(Diagnostic::error(format!("every face would {verb}, for ever"))
            .with_help("change the test so that some face stands"));
    }
    Ok(())
}
