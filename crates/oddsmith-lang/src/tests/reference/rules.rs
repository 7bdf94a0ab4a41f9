//! The operators, the built-ins and table notation.

use oddsmith_dice::Order::HighestFirst;

use super::value::Value::{self, Empty, Number, Pool, Sequence};
use super::value::{Heap, sorted};
use super::{Chances, Interpreter, Mistake, Result};
use crate::ops::{Comparison, Kind, Operation, Part, Suffix};

/// The kinds of a built-in's parameters.
pub(super) fn parameters(builtin: &str) -> Result<impl Iterator<Item = Option<Kind>> + use<>> {
    use Kind::{Dice as D, Number as N, Sequence as S};
    let kinds: &[Kind] = match builtin {
        "absolute _" | "highest of _ and _" | "lowest of _ and _" => &[N, N],
        "_ contains _" => &[S, N],
        "sets of _ in _" => &[N, S],
        "maximum of _" | "explode _" => &[D],
        "count _ in _" | "sort _" | "reverse _" | "largest set in _" | "longest straight in _" => {
            &[S, S]
        }
        _ if builtin.contains(" _ of _") => &[N, D, D, D],
        _ => return Err(Mistake),
    };
    Ok(kinds.iter().copied().map(Some))
}

impl Interpreter<'_> {
    pub(super) fn builtin(&self, name: &str, arguments: &[Value]) -> Result<Value> {
        let sets = |roll: &[i64]| {
            Vec::from_iter(
                sorted(roll.to_vec(), true).chunk_by(i64::eq).map(|set| set.len() as i64),
            )
        };
        let count =
            |roll: &[i64], wanted: &i64| roll.iter().filter(|it| *it == wanted).count() as i64;
        Ok(match (name, arguments) {
            ("absolute _", [Number(n)]) => Number(n.abs()),
            ("highest of _ and _", [Number(a), Number(b)]) => Number(*a.max(b)),
            ("lowest of _ and _", [Number(a), Number(b)]) => Number(*a.min(b)),
            ("_ contains _", [Sequence(roll), Number(n)]) => Number(roll.contains(n).into()),
            ("count _ in _", [Sequence(wanted), Sequence(roll)]) => {
                Number(wanted.iter().map(|it| count(roll, it)).sum())
            }
            ("sort _", [Sequence(roll)]) => Sequence(sorted(roll.clone(), self.highest_first)),
            ("reverse _", [Sequence(roll)]) if roll.is_empty() => Number(0),
            ("reverse _", [Sequence(roll)]) => Sequence(roll.iter().rev().copied().collect()),
            ("largest set in _", [Sequence(roll)]) => {
                Number(sets(roll).into_iter().fold(0, i64::max))
            }
            ("sets of _ in _", [Number(n), Sequence(roll)]) => Number(count(&sets(roll), n)),
            ("longest straight in _", [Sequence(roll)]) => {
                let from = |&low: &i64| (low..).take_while(|it| roll.contains(it)).count() as i64;
                Number(roll.iter().map(from).fold(0, i64::max))
            }
            ("maximum of _", [pool]) => Number(top(&pool.total()?).unwrap_or(0)),
            ("explode _", [pool]) => {
                let die = pool.total()?;
                let throws = explosion(&die, &|face| Some(face) == top(&die), self.explode_depth);
                Value::die(throws.map(|throws| throws.iter().sum()))
            }
            (_, [Number(..1), ..]) => Number(0).pool()?,
            (_, [Number(n), pools @ ..]) => {
                let (n, highest_first) = (*n as usize, !name.starts_with("lowest"));
                let skip = |dice: usize| {
                    if name.starts_with("middle") { dice.saturating_sub(n) / 2 } else { 0 }
                };
                let rolls = joined(pools)?.rolls(highest_first);
                Value::die(rolls.map(|roll| roll.iter().skip(skip(roll.len())).take(n).sum()))
            }
            _ => return Err(Mistake),
        })
    }

    pub(super) fn operate(&self, operation: &Operation, operands: &[Value]) -> Result<Value> {
        let sign = match operation {
            Operation::Defined(definition) => definition.name,
            Operation::Suffix(suffix) => return self.suffix(*suffix, &operands[0], &operands[1..]),
            Operation::Mix => return joined(operands),
            Operation::Sequence(parts) => return sequence(parts, operands),
        };
        Ok(match (sign, operands) {
            ("-", [Pool(heaps)]) => negated(heaps),
            ("-", [value]) => infix("*", value, &Number(-1))?,
            ("!", [value]) => infix("=", &infix("*", value, &Number(1))?, &Number(0))?,
            ("#", [Number(n)]) => Number(n.unsigned_abs().to_string().len() as i64),
            ("#", [Sequence(members)]) => Number(members.len() as i64),
            ("#", [Empty(size)]) => Number(*size),
            ("#", [pool]) => match Vec::from_iter(pool.rolls(true).map(Vec::len).0.into_keys())[..]
            {
                [size] => Number(size as i64),
                _ => return Err(Mistake),
            },
            ("d", [count, faces]) => self.dice(count, faces)?,
            ("@", [positions, from]) => {
                let positions = positions.members()?;
                let pick = |roll: &Vec<i64>| {
                    let at = |position| (1..).zip(roll).find(|(at, _)| at == position);
                    positions.iter().filter_map(at).map(|(_, face)| face).sum::<i64>()
                };
                match from {
                    Number(n) => {
                        let text = n.unsigned_abs().to_string();
                        let digits = text.bytes().map(|it| i64::from(it - b'0') * n.signum());
                        Number(pick(&if self.highest_first {
                            digits.collect()
                        } else {
                            digits.rev().collect()
                        }))
                    }
                    Sequence(members) => Number(pick(members)),
                    Empty(1) if !positions.contains(&1) => Number(0).pool()?,
                    _ => Value::die(from.rolls(self.highest_first).map(pick)),
                }
            }
            (_, [left, right]) => infix(sign, left, right)?,
            _ => return Err(Mistake),
        })
    }

    fn dice(&self, count: &Value, faces: &Value) -> Result<Value> {
        let one = match *faces {
            Number(sides) => Value::die(Chances::even(
                (sides..=-1).chain(1..=sides).chain((sides == 0).then_some(0)),
            )),
            Sequence(_) => Value::die(faces.faces()?),
            _ => faces.clone(),
        };
        let die = one.total()?;
        let many = |count: i64| {
            Pool(vec![Heap::of(die.map(|face| face * count.signum())); count.abs().max(1) as usize])
        };
        Ok(match (count, &one) {
            (Empty(_), _) | (Pool(_), Empty(_)) => Empty(1),
            (Pool(_), _) => Value::die(count.total()?.then(|n| many(*n).total().ok().unwrap())),
            _ if count.number()? == 1 => one,
            (_, Empty(_)) => Empty(0),
            _ => many(count.number()?),
        })
    }

    fn suffix(&self, suffix: Suffix, pool: &Value, amounts: &[Value]) -> Result<Value> {
        let heaps = match pool {
            Pool(heaps) => heaps,
            Empty(_) => return Ok(pool.clone()),
            _ => return Err(Mistake),
        };
        let amounts = amounts.iter().map(Value::number).collect::<Result<Vec<_>>>()?;
        let passes = |face: i64, how, index: usize| passes(how, face, amounts[index]);
        let each_heap = |change: &dyn Fn(&Heap, &Chances<i64>) -> Result<Heap>| {
            let changed = heaps.iter().map(|heap| change(heap, heap.die.as_ref().ok_or(Mistake)?));
            changed.collect::<Result<_>>().map(Pool)
        };
        let stays = |face: i64| Chances::even([face]);
        match suffix {
            Suffix::Minimum => {
                each_heap(&|it, _| Ok(it.each_die(|face| stays(amounts[0].max(*face)))))
            }
            Suffix::Maximum => {
                each_heap(&|it, _| Ok(it.each_die(|face| stays(amounts[0].min(*face)))))
            }
            Suffix::Reroll { once, test } => each_heap(&|heap, die| {
                let again = die.given(|face| once || !passes(*face, test, 0));
                let reroll =
                    |&face: &i64| if passes(face, test, 0) { again.clone() } else { stays(face) };
                if again.0.is_empty() { Err(Mistake) } else { Ok(heap.each_die(reroll)) }
            }),
            Suffix::Explode { test, compound } => each_heap(&|heap, die| {
                let explodes = |face| test.map_or(Some(face) == top(die), |it| passes(face, it, 0));
                let rolls = explosion(die, &explodes, self.explode_depth);
                match compound {
                    _ if die.0.keys().all(|face| explodes(*face)) => Err(Mistake),
                    _ if heap.rolls.0.keys().any(|roll| roll.len() > 1) => Err(Mistake),
                    true => Ok(Heap::of(rolls.map(|throws| throws.iter().sum()))),
                    false => Ok(Heap { rolls, die: Some(die.clone()) }),
                }
            }),
            Suffix::Keep(order) | Suffix::Drop(order) => {
                let rolls = pool.rolls(order == HighestFirst).map(|roll| {
                    let (first, rest) = roll.split_at(roll.len().min(amounts[0].max(0) as usize));
                    if let Suffix::Keep(_) = suffix { first.to_vec() } else { rest.to_vec() }
                });
                Ok(Pool(vec![Heap { rolls, die: None }]))
            }
            Suffix::Count { success, failure } => {
                let score = |&face: &i64| {
                    i64::from(passes(face, success, 0))
                        - i64::from(failure.is_some_and(|it| passes(face, it, 1)))
                };
                Ok(Value::die(pool.rolls(true).map(|roll| roll.iter().map(score).sum())))
            }
        }
    }
}

fn top(die: &Chances<i64>) -> Option<i64> {
    die.0.keys().max().copied()
}

/// The throws of one die, with so many `extra` at most.
fn explosion(die: &Chances<i64>, explodes: &dyn Fn(i64) -> bool, extra: i64) -> Chances<Vec<i64>> {
    die.then(|&face| match extra > 0 && explodes(face) {
        true => explosion(die, explodes, extra - 1).map(|later| [&[face], &later[..]].concat()),
        false => Chances::even([vec![face]]),
    })
}

fn passes(comparison: Comparison, face: i64, amount: i64) -> bool {
    match comparison {
        Comparison::Less => face < amount,
        Comparison::AtMost => face <= amount,
        Comparison::Equal => face == amount,
        Comparison::Unequal => face != amount,
        Comparison::AtLeast => face >= amount,
        Comparison::Greater => face > amount,
    }
}

fn joined(parts: &[Value]) -> Result<Value> {
    let mut all = Vec::new();
    for part in parts {
        if let Pool(heaps) = part.pool()? {
            all.extend(heaps);
        }
    }
    Ok(if all.is_empty() { Empty(0) } else { Pool(all) })
}

fn sequence(parts: &[Part], operands: &[Value]) -> Result<Value> {
    let mut items: Vec<Vec<i64>> = Vec::new();
    for (part, operand) in parts.iter().zip(operands) {
        let item = match part {
            Part::Item if operand.is_dice() => operand.total()?.0.into_keys().collect(),
            Part::Item => operand.members()?,
            Part::From => vec![operand.number()?],
            Part::To => (items.pop().unwrap()[0]..=operand.number()?).collect(),
            Part::Times => items.pop().unwrap().repeat(operand.number()?.max(0) as usize),
        };
        items.push(item);
    }
    Ok(Sequence(items.concat()))
}

fn infix(sign: &str, left: &Value, right: &Value) -> Result<Value> {
    let compares = matches!(sign, "=" | "!=" | "<" | "<=" | ">" | ">=");
    let forgives = matches!(sign, "+" | "-" | "|");
    match (left, right) {
        (Empty(_), Empty(_)) => Ok(Empty(0)),
        (Empty(_), Pool(heaps)) if sign == "-" => Ok(negated(heaps)),
        (Empty(_), pool @ Pool(_)) | (pool @ Pool(_), Empty(_)) if forgives => Ok(pool.clone()),
        (Empty(_), _) if forgives => infix(sign, &Number(0), right),
        (_, Empty(_)) if forgives => infix(sign, left, &Number(0)),
        _ if left.is_dice() || right.is_dice() => {
            let right = right.total()?;
            let results = left.total()?.then(|a| right.map(|b| arithmetic(sign, *a, *b)));
            let results = results.into_iter().map(|(result, p)| Ok((result.ok_or(Mistake)?, p)));
            results.collect::<Result<_>>().map(Value::die)
        }
        (Sequence(a), Sequence(b)) if compares => infix(sign, &Number(a.cmp(b) as i64), &Number(0)),
        _ if compares => {
            let (left, right) = (left.members()?, right.members()?);
            let pairs = left.iter().flat_map(|a| right.iter().map(|b| arithmetic(sign, *a, *b)));
            Ok(Number(pairs.flatten().sum()))
        }
        _ => arithmetic(sign, left.number()?, right.number()?).map(Number).ok_or(Mistake),
    }
}

fn negated(heaps: &[Heap]) -> Value {
    Pool(heaps.iter().map(|heap| heap.each_die(|face| Chances::even([-face]))).collect())
}

fn arithmetic(sign: &str, a: i64, b: i64) -> Option<i64> {
    Some(match sign {
        "+" => a.checked_add(b)?,
        "-" => a.checked_sub(b)?,
        "*" => a.checked_mul(b)?,
        "/" => a.checked_div(b).unwrap_or(0),
        "^" if b < 0 => 1i64.checked_div(a.saturating_pow(b.unsigned_abs() as u32))?,
        "^" => a.checked_pow(b as u32)?,
        "=" => (a == b).into(),
        "!=" => (a != b).into(),
        "<" => (a < b).into(),
        "<=" => (a <= b).into(),
        ">" => (a > b).into(),
        ">=" => (a >= b).into(),
        "&" => (a != 0 && b != 0).into(),
        "|" => (a != 0 || b != 0).into(),
        _ => panic!("the reference has no rule for `{sign}`"),
    })
}
