//! What table notation's suffixes do to a pool.

use oddsmith_dice::text::grouped;
use oddsmith_dice::{Die, Keep, Weight};

use super::{Dice, Machine};
use crate::Diagnostic;
use crate::diagnostic::NEGLIGIBLE_CUT;
use crate::ir::Settings;
use crate::making::{Making, Outlined, Scoring};
use crate::operator::{Comparison, Stage, Suffix, Test};
use crate::value::Value;

impl<D: Dice> Machine<'_, D> {
    pub(super) fn suffix(
        &mut self,
        suffix: Suffix,
        dice: &Value<D::Pool>,
        amounts: &[&Value<D::Pool>],
        settings: Settings,
    ) -> Result<D::Pool, Diagnostic> {
        let pool = match dice {
            Value::Dice(pool) if pool.outline().empty => return Ok(pool.clone()),
            Value::Dice(pool) => pool.clone(),
            Value::Number(_) => {
                return Err(Diagnostic::error("a suffix follows dice, and this is a number")
                    .with_help("dice look like `4d6kh3`; to multiply, write `*`"));
            }
            _ => {
                return Err(Diagnostic::error("a suffix follows dice, and this is a sequence")
                    .with_help(
                        "pick from a sequence with `{1..3}@ROLL`, and count in it with `ROLL >= 8`",
                    ));
            }
        };
        if suffix.stage() == Stage::EachDie && pool.outline().trims > 0 {
            return Err(Diagnostic::error("some of these dice were already dropped")
                .with_help("what changes each die comes before keeping, as in `4d6ro1kh3`"));
        }
        let amount = |at: usize| amounts[at].number("the amount in a suffix");
        let making = match suffix {
            Suffix::Keep(order) => Making::Keep(pool, Keep::First(order, amount(0)?.max(0) as u64)),
            Suffix::Drop(order) => {
                Making::Keep(pool, Keep::AllBut(order, amount(0)?.max(0) as u64))
            }
            Suffix::Minimum => Making::Clamp { pool, low: amount(0)?, high: i64::MAX },
            Suffix::Maximum => Making::Clamp { pool, low: i64::MIN, high: amount(0)? },
            Suffix::Count { success, failure } => {
                let success = self.test(&pool, success, amount(0)?)?;
                let failure =
                    failure.map(|failure| self.test(&pool, failure, amount(1)?)).transpose()?;
                Making::Count(pool, Scoring::Tests { success, failure })
            }
            Suffix::Reroll { once, test } => {
                let test = self.test(&pool, test, amount(0)?)?;
                if !once {
                    D::exactly(self, &pool)?
                        .dice()
                        .into_iter()
                        .try_for_each(|die| ends(die, test, "reroll"))?;
                }
                Making::Reroll { pool, test, once }
            }
            Suffix::Explode { compound, test } => {
                let test = test.map(|test| self.test(&pool, test, amount(0)?)).transpose()?;
                Making::Explode {
                    rules: self.explosion_rules(&pool, test, settings)?,
                    pool,
                    compound,
                }
            }
        };
        self.make(making)
    }

    /// A suffix's test. A strict one gets a note, as Roll20 reads `<` as `<=`.
    fn test(
        &mut self,
        pool: &D::Pool,
        comparison: Comparison,
        amount: i64,
    ) -> Result<Test, Diagnostic> {
        let test = Test(comparison, amount);
        let sign = match comparison {
            Comparison::Less => '<',
            Comparison::Greater => '>',
            _ => return Ok(test),
        };
        let known = D::exactly(self, pool)?;
        self.diagnostics.remark(self.span, "strict", || {
            let faces = known.dice().into_iter().flat_map(Die::values).copied();
            let mut faces: Vec<i64> = faces.filter(|face| test.passes(*face)).collect();
            faces.sort_unstable();
            faces.dedup();
            let covered = match faces[..] {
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

    fn explosion_rules(
        &mut self,
        pool: &D::Pool,
        test: Option<Test>,
        settings: Settings,
    ) -> Result<Vec<(Test, u64)>, Diagnostic> {
        if pool.outline().exploding {
            return Err(Diagnostic::error("these dice already explode")
                .with_help("give one explosion a test that covers every face, such as `!>=5`"));
        }
        let mut rules = Vec::new();
        for die in D::exactly(self, pool)?.dice() {
            let test =
                test.unwrap_or(Test(Comparison::Equal, die.values().last().copied().unwrap_or(0)));
            ends(die, test, "explode")?;
            let natural = || die.natural_depth(|face| test.passes(face));
            rules.push((
                test,
                if settings.explode_depth_is_set { settings.explode_depth } else { natural() },
            ));
        }
        let (fewest, most) = rules.iter().fold((u64::MAX, 0), |(fewest, most), (_, depth)| {
            (fewest.min(*depth), most.max(*depth))
        });
        if most > 0 {
            let topic = if settings.explode_depth_is_set { "cut" } else { NEGLIGIBLE_CUT };
            self.diagnostics.remark(self.span, topic, || {
                let times =
                    if fewest == most { grouped(most) } else { format!("{fewest} to {most}") };
                let why = match settings.explode_depth_is_set {
                    true => r#"as "explode depth" says"#,
                    false => "where the chance of going further is below 1e-15",
                };
                Diagnostic::note(format!(
                    "explosions are cut after {times} extra rolls of a die, {why}"
                ))
            });
        }
        Ok(rules)
    }
}

fn ends<W: Weight>(die: &Die<W>, test: Test, verb: &str) -> Result<(), Diagnostic> {
    if die.values().iter().all(|face| test.passes(*face)) {
        return Err(Diagnostic::error(format!("every face would {verb}, for ever"))
            .with_help("change the test so that some face stands"));
    }
    Ok(())
}
