//! Every roll of some dice, one by one: where the expected odds come from.

/// The faces of one die, all equally likely.
pub(crate) type Faces = Vec<i64>;

pub(crate) fn dice(count: usize, sides: i64) -> Vec<Faces> {
    vec![Vec::from_iter(1..=sides); count]
}

/// Every roll, with the dice in the order given.
pub(crate) fn rolls(dice: &[Faces]) -> Vec<Vec<i64>> {
    dice.iter().fold(vec![Vec::new()], |rolls, die| {
        let with_each_face =
            |roll: Vec<i64>| die.iter().map(move |&face| [&roll[..], &[face]].concat());
        rolls.into_iter().flat_map(with_each_face).collect()
    })
}

/// What `rule` makes of every roll, sorted highest first.
pub(crate) fn scores(dice: &[Faces], rule: impl Fn(&[i64]) -> i64) -> Vec<i64> {
    rolls(dice).into_iter().map(|roll| rule(&sorted(roll))).collect()
}

pub(crate) fn sorted(mut roll: Vec<i64>) -> Vec<i64> {
    roll.sort_unstable_by(|a, b| b.cmp(a));
    roll
}

pub(crate) fn total(roll: &[i64]) -> i64 {
    roll.iter().sum()
}

pub(crate) fn count(roll: &[i64], test: impl Fn(i64) -> bool) -> i64 {
    roll.iter().filter(|&&face| test(face)).count() as i64
}

/// The throws that an exploding die uses, of as many as it could need.
pub(crate) fn explosion(throws: &[i64], explodes: impl Fn(i64) -> bool) -> &[i64] {
    throws.split_inclusive(|&face| !explodes(face)).next().unwrap()
}

pub(crate) fn choose(all: u64, some: u64) -> u64 {
    (0..some).fold(1, |ways, taken| ways * all.saturating_sub(taken) / (taken + 1))
}
