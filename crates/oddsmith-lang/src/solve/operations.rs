//! Working out each dice operation.

use std::sync::Arc;

use oddsmith_dice::{
    DiceError, Die, Keep, Meter, Mixture, Order, Pattern, Pool, Rolls, Ways, Weight,
};
use rustc_hash::FxHashMap;

use super::Distribution;
use super::codes::{self, Packing, RECORD_STEPS, Ranking};
use crate::diagnostic::Result;
use crate::ops::{Arithmetic, Change, Context, Cut, DiceOp, Score, Statistic, Term, Test};
use crate::outcome::Codebook;

pub(super) fn work_out<W: Weight>(op: &DiceOp, cx: &Context) -> Result<Pool<W>> {
    let Context { codebook, meter, .. } = cx;
    if !codebook.is_used() {
        return of_numbers(op, codebook, meter);
    }
    if let Some(pool) = of_codes(op, codebook, meter)? {
        return Ok(pool);
    }
    let pool = of_numbers(op, codebook, meter)?;
    let is_plain = |dice: &&_| !Distribution::<W>::of(dice).has_codes();
    let parts = op.parts();
    if !parts.is_empty() && parts.iter().all(is_plain) && !matches!(op, DiceOp::Weighted(_)) {
        for lowest in pool.dice().into_iter().filter_map(|die| die.values().first()) {
            codebook.admit(*lowest)?;
        }
    }
    Ok(pool)
}

/// How much of an operation's result rests on runs that were cut short, if each die's explosions end
/// where going further is this `negligible`.
pub(super) fn cut(op: &DiceOp, negligible: f64, cx: &Context) -> Result<Cut> {
    let Context { codebook, meter, .. } = cx;
    let once = op.parts().iter().fold(Cut::NONE, |cut, part| cut.or(part.cut()));
    let of_parts = once.repeated(match op {
        _ if once.is_none() => 0,
        DiceOp::StandIn(_) => 0,
        DiceOp::Repeat(count, _) => *count,
        DiceOp::RepeatRandom(count, _) | DiceOp::Varying(count, _) => {
            count.form().totals(meter)?.iter().map(|it| it.unsigned_abs()).fold(1, u64::max)
        }
        DiceOp::EachDie(_, Change::Reroll { once: true, .. }) => 2,
        DiceOp::EachDie(pool, Change::Reroll { test, .. }) => {
            let dice = pool.form().groups(meter)?;
            1 + dice
                .iter()
                .map(|it| it.natural_depth(*test, codebook, negligible))
                .fold(0, u64::max)
        }
        DiceOp::EachDie(_, Change::Explode { rules, .. }) => {
            1 + rules.iter().map(|(_, depth)| *depth).fold(0, u64::max)
        }
        _ => 1,
    });
    let is_endless = matches!(op, DiceOp::EachDie(_, Change::Explode { is_endless: true, .. }));
    Ok(of_parts.or(Cut { explosions: if is_endless { negligible } else { 0.0 }, ..Cut::NONE }))
}

fn of_numbers<W: Weight>(op: &DiceOp, codebook: &Codebook, meter: &Meter) -> Result<Pool<W>> {
    let pool = |dice| &Distribution::<W>::of(dice).pool;
    let total = |dice| Distribution::<W>::of(dice).total(meter);
    let die = match op {
        DiceOp::Empty(_) => Die::empty(),
        DiceOp::Fair(low, high) => Die::fair(*low, *high, meter)?,
        DiceOp::Faces(faces) => Die::with_faces(faces),
        DiceOp::StandIn(_) => Die::certain(0),
        DiceOp::Hand(count, cards) => return Ok(Pool::hand(*count, cards)),
        DiceOp::Repeat(count, die) => return Ok(Pool::of(*count, total(die)?.clone())),
        DiceOp::Varying(count, die) => {
            let (counts, die) = (total(count)?, total(die)?);
            let negated = match counts.values()[0] {
                0.. => die.clone(),
                _ => die.map(|face| Change::Negate.of(codebook, face))?.into(),
            };
            return Ok(Pool::varying(counts.clone(), [die.clone(), negated]));
        }
        DiceOp::Join(pools) => return Ok(Pool::join(pools.iter().map(pool))),
        DiceOp::EachDie(dice, change) => return changed(pool(dice), change, codebook, meter),
        DiceOp::Keep(dice, keep) => return Ok(pool(dice).keeping(*keep)),
        DiceOp::RepeatRandom(count, die) => random_sum(total(count)?, total(die)?, meter)?,
        DiceOp::Arithmetic(rule, left, right) => match (left, right) {
            (Term::Dice(a), Term::Dice(b))
                if let (Arithmetic::Add | Arithmetic::Subtract, Some((count, die))) =
                    (rule, pool(b).alike())
                    && total(a)?.gains_by_running_sums(die, count) =>
            {
                total(a)?.plus_sum_of(&die.map(|face| rule.of(0, face))?, count, meter)?
            }
            (Term::Dice(a), Term::Dice(b)) => combined(*rule, total(a)?, total(b)?, meter)?,
            (Term::Dice(a), Term::Number(b)) => total(a)?.map(|a| rule.of(a, *b))?,
            (Term::Number(a), Term::Dice(b)) => total(b)?.map(|b| rule.of(*a, b))?,
            (Term::Number(a), Term::Number(b)) => Die::certain(rule.of(*a, *b)?),
        },
        DiceOp::Read(dice, Statistic::Total, _) => return Ok(Pool::of(1, total(dice)?.clone())),
        DiceOp::Read(dice, Statistic::Count(score), _) => {
            pool(dice).score(&|face| score.of_any(codebook, face), meter)?
        }
        DiceOp::Read(dice, Statistic::Position(at), order) => {
            pool(dice).pick(&[*at], *order, meter)?
        }
        DiceOp::Read(dice, Statistic::Positions(at), order) => {
            pool(dice).pick(at, *order, meter)?
        }
        // A count needn't sort the dice, so it suits pools of any size.
        DiceOp::Read(dice, Statistic::Pattern(Pattern::Contains(wanted)), _) => {
            let count = pool(dice).score(&|face| (face == *wanted).into(), meter)?;
            count.map(|count| Arithmetic::Lowest.of(count, 1))?
        }
        DiceOp::Read(dice, Statistic::Pattern(pattern), _) => pool(dice).find(*pattern, meter)?,
        DiceOp::Matches(values, roll) => matches(pool(values), pool(roll), meter)?,
        DiceOp::Switch(selector, cases) => {
            let mut mixture = Mixture::default();
            for ((_, weight), (_, case)) in total(selector)?.outcomes().zip(cases) {
                mixture.add_die(total(case)?, weight)?;
            }
            mixture.finish()?
        }
        DiceOp::Weighted(cases) => {
            let (mut mixture, mut before) = (Mixture::default(), &Ways::ZERO);
            for (case, bound) in cases {
                let weight = W::among(&(bound - before), &cases[cases.len() - 1].1);
                match case {
                    Term::Number(face) => mixture.add(*face, &weight)?,
                    Term::Dice(dice) => mixture.add_die(total(dice)?, &weight)?,
                }
                before = bound;
            }
            mixture.finish()?
        }
    };
    Ok(Pool::of(1, Arc::new(die)))
}

/// An operation in a program with codes, unless the way for numbers is right for it.
fn of_codes<W: Weight>(op: &DiceOp, book: &Codebook, meter: &Meter) -> Result<Option<Pool<W>>> {
    let of = Distribution::<W>::of;
    let die = match op {
        DiceOp::Keep(dice, keep) if of(dice).has_amounts() => {
            let (pool, ranking) = Ranking::of(&of(dice).pool, book)?;
            return Ok(Some(pool.keeping(*keep).projected(&|rank| ranking.face(rank))?));
        }
        DiceOp::EachDie(dice, change) => {
            let pool = &of(dice).pool;
            let faces = pool.faces().into_iter().map(|face| {
                meter.spend(RECORD_STEPS)?;
                Ok((face, change.of(book, face)?))
            });
            let faces = faces.collect::<Result<FxHashMap<_, _>>>()?;
            return Ok(match change {
                Change::Explode { rules, compound: true, .. } if of(dice).has_amounts() => {
                    Some(compounded(pool, rules, book, meter)?)
                }
                Change::Negate if !of(dice).has_amounts() => None,
                Change::Reroll { .. } | Change::Explode { .. } => None,
                Change::Negate | Change::Clamp(..) | Change::Field(_) | Change::Wrap(_) => {
                    Some(pool.projected(&|face| faces[&face])?)
                }
            });
        }
        DiceOp::Read(dice, statistic, order) => {
            let pool = &of(dice).pool;
            statistic.admit(book, &pool.faces())?;
            match statistic {
                _ if !of(dice).has_codes() => return Ok(None),
                Statistic::Total
                | Statistic::Count(_)
                | Statistic::Pattern(Pattern::Contains(_)) => return Ok(None),
                Statistic::Positions(_) => codes::sum(pool, statistic, *order, book, meter)?,
                Statistic::Pattern(pattern) => Ranking::of(pool, book)?.0.find(*pattern, meter)?,
                Statistic::Position(at) => {
                    let (pool, ranking) = Ranking::of(pool, book)?;
                    pool.pick(&[*at], *order, meter)?
                        .map(|rank| Ok::<_, DiceError>(ranking.face(rank)))?
                }
            }
        }
        DiceOp::RepeatRandom(count, die) => {
            let (count, die) = (of(count).total(meter)?, of(die).total(meter)?);
            let (fewest, most) = (count.values()[0], count.values()[count.values().len() - 1]);
            book.number(fewest, "the number of dice")?;
            if !book.any_code(die.values()) || (0..=1).contains(&fewest) && most <= 1 {
                return Ok(None);
            }
            let terms = [(die.values(), fewest.min(0)), (die.values(), most.max(0))];
            let packing = Packing::new(book, meter, &terms)
                .ok_or_else(|| codes::not_summable(die.values(), book))?;
            packing.unpacked(&random_sum(count, &packing.packed(die, 1)?, meter)?)?
        }
        DiceOp::Arithmetic(rule, left, right) => {
            let die = |term: &Term| match term {
                Term::Number(number) => Ok(Arc::new(Die::certain(*number))),
                Term::Dice(dice) => Distribution::<W>::of(dice).total(meter).cloned(),
            };
            let (left, right) = (die(left)?, die(right)?);
            let is_exact = matches!(rule, Arithmetic::Exact(_));
            if !is_exact && !book.any_code(left.values()) && !book.any_code(right.values()) {
                return Ok(None);
            }
            let plainly =
                |left: Die<W>, right: Die<W>| combined(*rule, &left.into(), &right.into(), meter);
            codes::combined(*rule, [&left, &right], (book, meter), plainly)?
        }
        DiceOp::Empty(_)
        | DiceOp::Fair(..)
        | DiceOp::Faces(_)
        | DiceOp::StandIn(_)
        | DiceOp::Varying(..)
        | DiceOp::Repeat(..)
        | DiceOp::Hand(..)
        | DiceOp::Join(_)
        | DiceOp::Keep(..)
        | DiceOp::Matches(..)
        | DiceOp::Switch(..)
        | DiceOp::Weighted(_) => return Ok(None),
    };
    Ok(Some(Pool::of(1, Arc::new(die))))
}

fn changed<W: Weight>(
    pool: &Pool<W>,
    change: &Change,
    book: &Codebook,
    meter: &Meter,
) -> Result<Pool<W>> {
    Ok(match *change {
        Change::Negate => pool.negated(),
        Change::Clamp(Arithmetic::Highest, low) => pool.clamped(low, i64::MAX),
        Change::Clamp(_, high) => pool.clamped(i64::MIN, high),
        Change::Reroll { test, once } => pool.rerolled(|face| test.passes_in(book, face), once),
        Change::Explode { ref rules, compound, .. } => {
            let rules = rules.iter().map(|(test, depth)| (|it| test.passes_in(book, it), *depth));
            pool.exploded(rules, compound, meter)
        }
        Change::Field(_) | Change::Wrap(_) => unreachable!("a program with fields has codes"),
    }?)
}

/// `!!` on dice with fractions among their faces.
fn compounded<W: Weight>(
    pool: &Pool<W>,
    rules: &[(Test, u64)],
    book: &Codebook,
    meter: &Meter,
) -> Result<Pool<W>> {
    let (faces, throws) = (pool.faces(), rules.iter().map(|it| it.1 + 1).fold(0, u64::max));
    let packing = Packing::new(book, meter, &[(&faces, throws.min(1 << 62) as i64)])
        .ok_or(DiceError::TooManyOutcomes)?;
    let real = &FxHashMap::from_iter(faces.iter().map(|face| (packing.pack(*face), *face)));
    let rules = rules.iter().map(|(test, depth)| (|it| test.passes_in(book, real[&it]), *depth));
    let pool = pool.relabelled(&|face| packing.pack(face))?.exploded(rules, true, meter)?;
    let sums = pool.faces().into_iter().map(|sum| Ok((sum, packing.unpack(sum)?)));
    let sums = sums.collect::<Result<FxHashMap<_, _>>>()?;
    Ok(pool.relabelled(&|sum| sums[&sum])?)
}

/// Going through every pair of outcomes is always right. Some rules have a quicker way.
fn combined<W: Weight>(
    rule: Arithmetic,
    left: &Arc<Die<W>>,
    right: &Arc<Die<W>>,
    meter: &Meter,
) -> Result<Die<W>> {
    let pairs = |left: &Die<W>, right: &Die<W>| left.combine(right, meter, |a, b| rule.of(a, b));
    let truth = |die: &Die<W>| die.map(|value| Arithmetic::Or.of(value, 0));
    let extreme = |order| {
        let both = Pool::join(&[left, right].map(|die| Pool::of(1, die.clone())));
        both.keeping(Keep::First(order, 1)).score(&|face| face, meter)
    };
    let large = left.values().len().min(right.values().len()) > 64;
    Ok(match rule {
        Arithmetic::Add => left.plus(right, meter)?,
        Arithmetic::Subtract if right.values()[0] > i64::MIN => {
            left.plus(&right.map(|value| rule.of(0, value))?, meter)?
        }
        Arithmetic::Compare(how) => left.compare(right, |ordering| how.accepts(ordering).into())?,
        Arithmetic::Highest if large => extreme(Order::HighestFirst)?,
        Arithmetic::Lowest if large => extreme(Order::LowestFirst)?,
        Arithmetic::And | Arithmetic::Or => pairs(&truth(left)?, &truth(right)?)?,
        _ => pairs(left, right)?,
    })
}

/// The total of a random `count` of dice.
fn random_sum<W: Weight>(count: &Die<W>, die: &Die<W>, meter: &Meter) -> Result<Die<W>> {
    let signed = |sign| die.map(|face| face.checked_mul(sign).ok_or(DiceError::Overflow));
    Ok(count.sum_of_as_many(&signed, meter)?)
}

/// `[count VALUES in ROLL]` with dice for both.
fn matches<W: Weight>(values: &Pool<W>, roll: &Pool<W>, meter: &Meter) -> Result<Die<W>> {
    let rolls = Rolls::new(values, Order::LowestFirst, meter)?;
    let (mut mixture, mut cursor) = (Mixture::default(), rolls.at(0));
    loop {
        let (values, weight) = cursor.get();
        let score = Score::members(values);
        mixture.add_die(&roll.score(&|face| score.of(face), meter)?, weight)?;
        meter.spend(256)?;
        if cursor.advance() {
            return Ok(mixture.finish()?);
        }
    }
}
