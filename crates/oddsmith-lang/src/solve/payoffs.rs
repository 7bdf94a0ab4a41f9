//! What a game's rewards are worth to its players.

use oddsmith_dice::Rational;
use oddsmith_solve::Reward;

use super::scores::admit_result;
use super::seats::Seats;
use crate::diagnostic::{Misreading, Result};
use crate::ir::Instruction;
use crate::ops::Operation;
use crate::outcome::{Codebook, Field};
use crate::vm::Frame;

/// The fields of the records that a game gives, of all the rewards that it has been asked about.
#[derive(Default)]
pub(crate) struct Payoffs(Vec<Field>);

impl Payoffs {
    /// For each player, what each of the `rewards` of the game in a `frame` is worth. Without `players` there
    /// is one list, and the first field of a record counts.
    pub(crate) fn utilities(
        &mut self,
        rewards: &[Reward],
        (frame, seats): (&Frame, &Seats),
        codebook: &Codebook,
    ) -> Result<Vec<Vec<Rational>>> {
        let (routine, tree) = (frame.routine, frame.call.library.tree());
        let returned = |(at, pair): (usize, &[Instruction; 2])| match pair {
            [
                Instruction::Apply { operation: Operation::Record(fields), to, .. },
                Instruction::Return(Some(it)),
            ] if to == it => Some((at, fields.clone())),
            _ => None,
        };
        let returned =
            Vec::from_iter(routine.code.array_windows().enumerate().filter_map(returned));
        self.0.extend(returned.iter().flat_map(|(_, fields)| fields.iter().copied()));
        self.0 = tree.fields_of(rewards, &self.0, codebook);
        if routine.has_players {
            return seats.utilities(rewards, &self.0, codebook).map_err(|it| it.at(routine.name));
        }
        let first = self.0.first().copied();
        if let Some(first) = first
            && let Some((at, fields)) = returned.iter().find(|(_, it)| it[1..].contains(&first))
        {
            let [counts, written] = [first, fields[0]].map(|it| &tree.fields[it as usize]);
            return Err(other_first_field(counts, written).at(routine.span(*at as _)).into());
        }
        let utility = |&reward: &Reward| {
            let field = first.filter(|_| codebook.is_record(reward));
            let utility = field.map_or(Ok(reward), |field| codebook.field(reward, field))?;
            admit_result(utility, frame, codebook).and(codebook.admit_size(utility))?;
            let utility = codebook.quantity(utility, "the first field of what is played for");
            Ok(codebook.rational(utility.map_err(|it| it.at(routine.name))?))
        };
        Ok(vec![rewards.iter().map(utility).collect::<Result<_>>()?])
    }

    /// The same for one `reward`, in floating point.
    pub(crate) fn gains(
        &mut self,
        reward: Reward,
        game: (&Frame, &Seats),
        codebook: &Codebook,
    ) -> Result<Vec<f64>> {
        let utilities = self.utilities(&[reward], game, codebook)?;
        Ok(utilities.iter().map(|own| own[0].to_f64().value()).collect())
    }
}

fn other_first_field(counts: &str, written: &str) -> Misreading {
    Misreading::new(format!(
        "the choices play for `{counts}`, as it stands before `{written}` in the program"
    ))
    .advise(format!(
        "to play for `{written}`, write it first in the program's first record that has either"
    ))
    .advise(format!("to play for `{counts}`, write it first here"))
}
