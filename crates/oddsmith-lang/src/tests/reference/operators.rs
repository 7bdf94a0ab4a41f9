//! The operators, and what goes in braces and parentheses.

use dashu_ratio::RBig;

use super::outcomes::{is_fraction, of_rational, rational};
use super::value::Heap;
use super::value::Value::{self, Empty, Number, Pool, Sequence};
use super::{Chances, Interpreter, Mistake, Result, outcomes};
use crate::ops::{Operation, Part};

impl Interpreter<'_> {
    pub(super) fn operate(&self, operation: &Operation, operands: &[Value]) -> Result<Value> {
        let sign = match operation {
            Operation::Defined(definition) => definition.name,
            Operation::Suffix(suffix) => return self.suffix(*suffix, &operands[0], &operands[1..]),
            Operation::Mix => return joined(operands),
            Operation::Sequence(parts) => return braces(parts, operands),
            Operation::Record(fields) => return outcomes::record(fields, operands),
            Operation::Field(field) => return outcomes::field(&operands[0], *field),
            Operation::Put(_) | Operation::Options(_) | Operation::Fraction(_) => {
                unreachable!("no tree has it")
            }
        };
        Ok(match (sign, operands) {
            ("-", [Pool(heaps)]) => negated(heaps),
            ("-", [value]) => infix("*", value, &Number(-1))?,
            ("!", [value]) => infix("=", &infix("*", value, &Number(1))?, &Number(0))?,
            ("#", [Number(n)]) => Number(n.unsigned_abs().to_string().len() as i64),
            ("#", [Sequence(members)]) => Number(members.len() as i64),
            ("#", [Empty(size)]) => Number(*size),
            ("#", [pool]) => {
                let sizes = Vec::from_iter(pool.rolls(true).map(Vec::len).0.into_keys());
                if let [size] = sizes[..] { Number(size as i64) } else { return Err(Mistake) }
            }
            ("chance", [chance]) => {
                let chances = chance.total()?.map(|it| rational(*it));
                if chances.0.keys().any(|it| *it < RBig::ZERO || *it > RBig::ONE) {
                    return Err(Mistake);
                }
                Value::die(chances.then(|it| weighted([(0, RBig::ONE - it), (1, it.clone())])))
            }
            ("d", [count, faces]) => self.dice(count, faces)?,
            ("@", [positions, from]) => {
                let positions = positions.members()?;
                let pick = |roll: &Vec<i64>| {
                    let at = |position| (1..).zip(roll).find(|(at, _)| at == position);
                    outcomes::sum(positions.iter().filter_map(at).map(|(_, face)| *face)).unwrap()
                };
                match from {
                    Number(n) => {
                        let text = n.unsigned_abs().to_string();
                        let mut digits = Vec::from_iter(text.bytes().map(|it| (it - b'0').into()));
                        if !self.highest_first {
                            digits.reverse();
                        }
                        Number(pick(&digits) * n.signum())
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
            Number(0) => faces.pool()?,
            Number(sides) => Value::die(Chances::even((sides..=-1).chain(1..=sides))),
            Sequence(_) => Value::die(faces.faces()?),
            _ => faces.clone(),
        };
        let die = one.total()?;
        let many = |count: i64| {
            vec![
                Heap::of(die.map(|face| arithmetic("*", *face, count.signum()).unwrap()));
                count.unsigned_abs() as usize
            ]
        };
        let as_one_die = |counts: Chances<i64>| {
            let cases = counts.map(|count| many(*count));
            let total = cases.then(|heaps| Pool(heaps.clone()).total().ok().unwrap());
            Pool(vec![Heap { cases: Some(cases), ..Heap::of(total) }])
        };
        Ok(match (count, &one) {
            (Empty(_), _) | (Pool(_), Empty(_)) => Empty(1),
            (Pool(_), _) => as_one_die(count.total()?),
            _ if count.number()? == 1 => one,
            (_, Empty(_)) => Empty(0),
            _ if count.number()? == 0 => as_one_die(count.total()?),
            _ => Pool(many(count.number()?)),
        })
    }
}

pub(super) fn joined(parts: &[Value]) -> Result<Value> {
    let mut all = Vec::new();
    for part in parts {
        if let Pool(heaps) = part.pool()? {
            all.extend(heaps);
        }
    }
    Ok(if all.is_empty() { Empty(0) } else { Pool(all) })
}

fn braces(parts: &[Part], operands: &[Value]) -> Result<Value> {
    let mut items: Vec<(Value, RBig)> = Vec::new();
    for (part, operand) in parts.iter().zip(operands) {
        let item = match part {
            Part::Item | Part::From => (operand.clone(), RBig::ONE),
            Part::To => (
                Sequence((items.pop().unwrap().0.number()?..=operand.number()?).collect()),
                RBig::ONE,
            ),
            Part::Rest => (items.pop().unwrap().0, RBig::NEG_ONE),
            _ => (items.pop().unwrap().0, rational(operand.number()?).max(RBig::ZERO)),
        };
        items.push(item);
    }
    let mut faces = Vec::new();
    if parts.contains(&Part::Chance) || parts.contains(&Part::Rest) {
        let rest = items.iter().fold(RBig::ONE, |rest, it| rest - it.1.clone().max(RBig::ZERO));
        if rest < RBig::ZERO || rest > RBig::ZERO && !parts.contains(&Part::Rest) {
            return Err(Mistake);
        }
        for (item, chance) in items {
            let chance = if chance < RBig::ZERO { &rest } else { &chance };
            faces.extend(item.faces()?.into_iter().map(|(face, p)| (face, p * chance)));
        }
        return Ok(Value::die(weighted(faces)));
    }
    for (item, weight) in items {
        let members =
            if item.is_dice() { item.total()?.0.into_keys().collect() } else { item.members()? };
        let times = if parts.contains(&Part::Weight) { 1 } else { of_rational(weight.clone()) };
        faces.extend(members.repeat(times as usize).into_iter().map(|face| (face, weight.clone())));
    }
    Ok(match parts.contains(&Part::Weight) {
        true => Value::die(weighted(faces)),
        false => Sequence(faces.into_iter().map(|(face, _)| face).collect()),
    })
}

fn weighted(faces: impl IntoIterator<Item = (i64, RBig)>) -> Chances<i64> {
    faces.into_iter().filter(|(_, weight)| !weight.is_zero()).collect()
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
    Pool(
        heaps
            .iter()
            .map(|heap| heap.each_die(&|face| Chances::even(arithmetic("-", 0, *face))))
            .collect(),
    )
}

fn arithmetic(sign: &str, a: i64, b: i64) -> Option<i64> {
    let quotient = || if b == 0 { RBig::ZERO } else { rational(a) / rational(b) };
    Some(match sign {
        "exact /" => of_rational(quotient()),
        "floor" => of_rational(quotient().floor().into()),
        "ceil" => of_rational(quotient().ceil().into()),
        "round" => of_rational((quotient() + RBig::ONE / RBig::from(2)).floor().into()),
        _ if is_fraction(a) || is_fraction(b) => in_fractions(sign, rational(a), rational(b))?,
        "+" => a.checked_add(b)?,
        "-" => a.checked_sub(b)?,
        "*" => a.checked_mul(b)?,
        "/" => a.checked_div(b).unwrap_or(0),
        "%" => a - a.checked_div(b).unwrap_or(0) * b - if b == 0 { a } else { 0 },
        "min" => a.min(b),
        "max" => a.max(b),
        "abs" => a.checked_abs()?,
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

fn in_fractions(sign: &str, a: RBig, b: RBig) -> Option<i64> {
    Some(of_rational(match sign {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "^" => (0..of_rational(b)).fold(RBig::ONE, |power, _| power * &a),
        "min" => a.min(b),
        "max" => a.max(b),
        "abs" => a.clone().max(-a),
        "/" | "&" | "|" => return None,
        comparison => return arithmetic(comparison, a.cmp(&b) as i64, 0),
    }))
}
