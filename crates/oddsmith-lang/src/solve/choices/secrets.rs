//! A game with secrets: which kind it is, and its play.

use indexmap::IndexMap;
use oddsmith_dice::play::Standing;
use oddsmith_dice::text::{all_of, grouped};
use oddsmith_dice::{Meter, Unlimited};
use oddsmith_solve::belief::{self, Process};
use oddsmith_solve::{
    Error, Explorer, Knowledge, Meeting, Player, Profile, Ratio, Shortfall, State,
};
use oddsmith_solve::{equilibrium, response};
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::rules::Rules;
use super::{Played, metered, mistakes};
use crate::diagnostic::{Diagnostic, Explanation, Result};
use crate::ir::{Instruction, Routine};
use crate::solve::exploring::census;
use crate::solve::precision::Precision;
use crate::syntax::Chooser;

/// The play, and if it is one player's their beliefs.
type Solution<R> = (Profile<R>, Option<Process<R>>);

pub(super) struct Hidden<R> {
    pub(super) explorer: Explorer<R>,
    pub(super) profile: Profile<R>,
    /// The beliefs of each player whose own have been asked for. Against another they are of other states.
    pub(super) views: FxHashMap<Player, (Option<Explorer<R>>, Process<R>)>,
    pub(super) meetings: IndexMap<(Player, Knowledge), Meeting, FxBuildHasher>,
    pub(super) may_recur: bool,
}

impl<R: Ratio> Hidden<R> {
    pub(super) fn find<W: Precision<Ratio = R>>(rules: &mut Rules<W>) -> Result<Self> {
        let mut explorer = rules.explorer()?;
        let solved = metered(rules, |rules, meter| solve(&mut explorer, rules, meter));
        let (profile, process) =
            solved.map_err(|error| mistakes::blame(rules, &explorer, error))?;
        let (census, size) = (census(&rules.driver, &explorer, rules), profile.size as u64);
        let (frame, cx) = (&*rules.driver.frame, &mut rules.driver.machine.cx);
        let explanation = match profile.gap {
            Some(_) => Explanation::Equilibrium { census, parts: size },
            None => Explanation::Beliefs { census, beliefs: size },
        };
        cx.diagnostics.explain(frame.call.span, explanation);
        match profile.shortfall {
            Some(Shortfall::Stopped(stop)) => {
                cx.diagnostics.stop = Some(stop);
                cx.meter.reprieve();
            }
            Some(Shortfall::Sweeps(sweeps)) => cx.diagnostics.remark(frame.routine.name, "gap", || {
                let sweeps = grouped(sweeps);
                Diagnostic::warning(format!("this game's gap is still open after the limit of {sweeps} rounds of search"))
                    .with_help("a player may do better and better by waiting; count the game's rounds, and limit them")
            }),
            None => {}
        }
        let views =
            process.map(|it| (profile.strategies[0].player, (None, it))).into_iter().collect();
        Ok(Self { explorer, profile, views, meetings: IndexMap::default(), may_recur: false })
    }

    pub(super) fn standing<W: Precision>(&self, rules: &Rules<W>) -> Standing {
        let Profile { gap, shortfall, .. } = self.profile;
        Standing { gap, is_unfinished: shortfall.is_some(), ..rules.standing() }
    }

    /// Has the solver do some `work` on it, which goes on even if the search was stopped.
    fn finish<W: Precision<Ratio = R>, T>(
        &mut self,
        rules: &mut Rules<W>,
        work: impl FnOnce(&mut Self, &mut Rules<W>, &Meter) -> Result<T, Error<Diagnostic>>,
    ) -> Result<T> {
        let done = match self.profile.shortfall {
            Some(Shortfall::Stopped(_)) => work(self, rules, &Meter::new(&Unlimited::default())),
            _ => metered(rules, |rules, meter| work(self, rules, meter)),
        };
        done.map_err(|error| mistakes::blame(rules, &self.explorer, error))
    }

    /// If it `lists_choices`, it also notes how its decisions are met.
    pub(super) fn play_out<W: Precision<Ratio = R>>(
        &mut self,
        rules: &mut Rules<W>,
        lists_choices: bool,
    ) -> Result<Played<R>> {
        self.finish(rules, |it, rules, meter| {
            let runs = it.profile.play_out(&mut it.explorer, rules, meter)?;
            if lists_choices {
                it.meetings = runs.meetings(&it.profile, &it.explorer, meter)?;
                it.may_recur = runs.may_recur();
            }
            Ok(Played { absorption: runs.absorption, is_truncated: runs.is_truncated })
        })
    }

    /// Makes sure that it has the view of a `player`.
    pub(super) fn respond<W: Precision<Ratio = R>>(
        &mut self,
        rules: &mut Rules<W>,
        player: Player,
    ) -> Result<()> {
        if !self.views.contains_key(&player) {
            let (explorer, process) = self.finish(rules, |it, rules, meter| {
                response::solve((&it.explorer, &it.profile), rules, player, meter)
            })?;
            self.views.insert(player, (Some(explorer), process));
        }
        Ok(())
    }

    /// How many beliefs its views have.
    pub(super) fn size(&self) -> u64 {
        self.views.values().map(|(_, process)| process.explorer.explored() as u64).sum()
    }
}

/// Explores until it is clear who chooses. For one player, the rest may have no end.
fn solve<W: Precision>(
    explorer: &mut Explorer<W::Ratio>,
    rules: &mut Rules<W>,
    meter: &Meter,
) -> Result<Solution<W::Ratio>, Error<Diagnostic>> {
    let (side, mut state) = (only_side(rules.driver.frame.routine), 0);
    while side.is_none() && rules.driver.seats.names.len() != 1 && state < explorer.states().len() {
        explorer.reach(rules, state as State, meter)?;
        if rules.driver.seats.choosers.len() > 2 {
            return Err(Error::Game(too_many_players(rules)));
        }
        state += 1;
    }
    let player = match rules.driver.seats.choosers[..] {
        [(one, _), (other, _)] => {
            let players = [one.min(other), one.max(other)];
            return Ok((equilibrium::solve(explorer, rules, players, meter)?, None));
        }
        [(player, _), ..] => player,
        [] => side.unwrap_or(Player::MAX),
    };
    belief::solve(explorer, rules, player, meter).map(|(profile, process)| (profile, Some(process)))
}

/// Without `players`, the side that makes every choice, if one does.
pub(crate) fn only_side(routine: &Routine) -> Option<Player> {
    let mut sides = routine.code.iter().filter_map(|it| match it {
        Instruction::Choose(choice) if let Chooser::Side(side) = choice.chooser => Some(side),
        _ => None,
    });
    sides.next().filter(|first| sides.all(|side| side == *first))
}

fn too_many_players<W: Precision>(Rules { driver, .. }: &Rules<W>) -> Diagnostic {
    let choosers = &driver.seats.choosers;
    let names =
        choosers.iter().filter_map(|(it, _)| Some(format!(r#""{}""#, driver.seats.name(*it)?)));
    let names = all_of(names).unwrap_or_default();
    Diagnostic::error(format!(
        "this game has secrets, and {names} all choose, so it has no one best play"
    ))
    .at(driver.frame.routine.span(choosers[2].1))
    .with_help(
        "what is best for one of three depends on how the other two get on;\n\
             have all but two follow a fixed rule, or take `secret` away",
    )
}
