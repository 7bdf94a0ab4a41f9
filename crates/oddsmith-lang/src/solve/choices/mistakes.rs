//! What can be wrong with a game, in the words of its variables.

use oddsmith_dice::text::grouped;
use oddsmith_solve::{Error, Explorer, Fault, Limits, State};

use super::rules::Rules;
use crate::diagnostic::{Diagnostic, Retry};
use crate::limits::MOST_GAME_SITUATIONS;
use crate::ops::Value;
use crate::solve::exploring::census;
use crate::solve::packing::MEMBERS_PER_SITUATION;
use crate::solve::precision::Precision;
use crate::solve::situation::Place;
use crate::vm::{CAP_THE_STAKE, all_of, variable_in_words};

pub(super) fn blame<W: Precision>(
    rules: &mut Rules<W>,
    explorer: &Explorer<W::Ratio>,
    error: Error<Diagnostic>,
) -> Diagnostic {
    let mut mistake = |state: State, mistake: &str, new: fn(String) -> Diagnostic| {
        let mut under_way = explorer.states().take(state as usize + 1);
        let state =
            under_way.rfind(|it| Place::of(it).at < Place::LEFT_OUT).unwrap_or(explorer.state(0));
        let (Rules { driver, scores, .. }, at) = (&mut *rules, Place::of(state).at);
        driver.unpack(state);
        let qualify = |it, value: &Value| driver.layout.demands[it as usize].qualify(value);
        let registers =
            driver.registers(at).iter().filter(|it| scores.at(at).all(|score| score != **it));
        let words = |it: &_| variable_in_words(&driver.machine.cx, driver.frame, *it, &qualify);
        let variables = all_of(registers.filter_map(words)).map(|it| format!(" where {it}"));
        new(format!("{mistake}{}", variables.unwrap_or_default())).at(driver.frame.routine.span(at))
    };
    let fault = match error {
        Error::Game(fault) if fault.retry() == Some(Retry::Without) => {
            fault.with_help(CAP_THE_STAKE)
        }
        Error::Game(fault) => fault,
        Error::Solver(Fault::Endless(state)) => mistake(
            state,
            "no play is sure to end this game, which goes on for ever",
            Diagnostic::error,
        )
        .with_help("give every run a way out"),
        Error::Solver(Fault::Unbounded(state)) => mistake(
            state,
            "the best play never ends this game, as going on always pays",
            Diagnostic::error,
        )
        .with_help("give going on a cost or a risk, or count the rounds and limit them"),
        Error::Solver(Fault::NoOptimum(state)) => {
            mistake(state, "no play is best, as it still pays to go on", Diagnostic::error)
                .with_help(CAP_THE_STAKE)
        }
        Error::Solver(Fault::TooManyStates) => {
            let message = format!(
                "this game is past the limit of {} situations, counting one for each {} moves or \
                 {MEMBERS_PER_SITUATION} members too, and goes on",
                grouped(MOST_GAME_SITUATIONS),
                Limits::TRANSITIONS_PER_STATE,
            );
            mistake(State::MAX - 1, &message, Diagnostic::outgrown).with_help(
                "if a variable can grow for ever, cap it, as in `X: [lowest of X and 100]`;\n\
                 sort the dice that are kept, and keep a score that is only added to apart from the rest",
            )
        }
        Error::Solver(fault) => fault.into(),
    };
    fault.with_census(
        "game",
        rules.driver.frame.routine.name,
        census(&rules.driver, explorer, rules),
    )
}
