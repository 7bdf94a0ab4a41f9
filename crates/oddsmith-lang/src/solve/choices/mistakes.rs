//! What can be wrong with a game, in the words of its variables.

use indexmap::IndexMap;
use oddsmith_dice::text::{all_of, grouped};
use oddsmith_solve::{Error, Explorer, Fault, Limits, State, belief, equilibrium};

use super::rules::Rules;
use super::sights;
use crate::diagnostic::{Census, Diagnostic, Retry};
use crate::ir::{Address, Instruction};
use crate::limits::MOST_GAME_SITUATIONS;
use crate::ops::Value;
use crate::solve::exploring::census;
use crate::solve::packing::MEMBERS_PER_SITUATION;
use crate::solve::precision::Precision;
use crate::solve::situation::Place;
use crate::vm::{CAP_THE_STAKE, variable_in_words};

const FEWER_SECRETS: &str =
    "give it fewer cards, options or rounds, or `show` each secret as soon as the rules do";
const ROUNDED: &str = "those outputs are worked out in floating point";

pub(super) fn blame<W: Precision>(
    rules: &mut Rules<W>,
    explorer: &Explorer<W::Ratio>,
    error: Error<Diagnostic>,
) -> Diagnostic {
    let fault = match error {
        Error::Game(fault) if fault.retry() == Some(Retry::Without) => {
            fault.with_help(CAP_THE_STAKE)
        }
        Error::Game(fault) => fault,
        Error::Solver(fault) => describe(rules, explorer, fault),
    };
    let census = with_sights(census(&rules.driver, explorer, rules), rules);
    fault.with_census("game", rules.driver.frame.routine.name, census)
}

fn describe<W: Precision>(
    rules: &mut Rules<W>,
    explorer: &Explorer<W::Ratio>,
    fault: Fault,
) -> Diagnostic {
    let (routine, limit) = (rules.driver.frame.routine, grouped(MOST_GAME_SITUATIONS));
    let no_fractions = |state: State, why: String| {
        let at = Place::of(explorer.state(state)).at;
        let span = if at < Place::LEFT_OUT { routine.span(at) } else { routine.name };
        Diagnostic::limit(why).at(span).with_help(ROUNDED).with_retry(Retry::Rounded)
    };
    let (state, mistake, help) = match fault {
        Fault::Endless(state) => (
            state,
            "no play is sure to end this game, which goes on for ever",
            "give every run a way out",
        ),
        Fault::Unbounded(state) => (
            state,
            "the best play never ends this game, as going on always pays",
            "give going on a cost or a risk, or count the rounds and limit them",
        ),
        Fault::NoOptimum(state) => {
            (state, "no play is best, as it still pays to go on", CAP_THE_STAKE)
        }
        Fault::Unsettled(state) => (
            state,
            "the players never settle on a play, as one can always do better against the others",
            "count the rounds and limit them, so that no situation comes twice",
        ),
        Fault::Unfinished(state) => (
            state,
            "two players must come to the end of their secrets, but can go round for ever",
            "`show` the secrets that still matter before each new round, or limit the rounds",
        ),
        Fault::NotOpposed => {
            let mistake =
                "this game has secrets, and its players' gains don't add up to a constant";
            return Diagnostic::error(format!("{mistake}, so it has no one best play"))
                .at(routine.name)
                .with_help(
                    "have them play for the difference or for a win, or take `secret` away",
                );
        }
        Fault::TooManyStates => {
            let message = format!(
                "this game is past the limit of {limit} situations, counting one for each {} moves \
                 or {MEMBERS_PER_SITUATION} members too, and goes on",
                Limits::TRANSITIONS_PER_STATE,
            );
            return located(rules, explorer, State::MAX - 1, &message, Diagnostic::outgrown).with_help(
                "if a variable can grow for ever, cap it, as in `X: [lowest of X and 100]`;\n\
                 sort the dice that are kept, and keep a score that is only added to apart from the rest",
            );
        }
        Fault::TooManyBeliefs(beliefs) => {
            let cause = format!("the player can come to over {} beliefs", grouped(beliefs));
            let message =
                format!("{cause}, which take this game past the limit of {limit} situations");
            return Diagnostic::outgrown(message).with_help(FEWER_SECRETS);
        }
        Fault::TooManyHistories => {
            let message = format!(
                "two players remember all that they see, which takes this game past the limit of {} \
                 moves in one part, or {limit} in all",
                grouped(equilibrium::MOST_MOVES),
            );
            return Diagnostic::outgrown(message).with_help(FEWER_SECRETS);
        }
        Fault::BeliefTooLong(state) => {
            let digits = belief::MOST_DIGITS;
            return no_fractions(
                state,
                format!("beliefs here take fractions of over {digits} digits"),
            );
        }
        Fault::TooLargeForFractions(state) => {
            let options = equilibrium::MOST_EXACT_SEQUENCES;
            let why =
                format!("with over {options} options in one part, this is too large for fractions");
            return no_fractions(state, why);
        }
        Fault::Irrational(state) => {
            let why = "an equilibrium need not have fractions where the game comes round again";
            return no_fractions(state, why.to_owned());
        }
        Fault::Dice(_) | Fault::TooManyRewards | Fault::Imprecise => return fault.into(),
    };
    located(rules, explorer, state, mistake, Diagnostic::error).with_help(help)
}

/// A `new` message that has a `mistake`, and the variables of the last `state` up to some that isn't an end.
fn located<W: Precision>(
    Rules { driver, scores, .. }: &mut Rules<W>,
    explorer: &Explorer<W::Ratio>,
    state: State,
    mistake: &str,
    new: fn(String) -> Diagnostic,
) -> Diagnostic {
    let mut under_way = explorer.states().take(state as usize + 1);
    let state =
        under_way.rfind(|it| Place::of(it).at < Place::LEFT_OUT).unwrap_or(explorer.state(0));
    let at = driver.unpack(state);
    let qualify = |it, value: &Value| driver.layout.demands[it as usize].qualify(value);
    let registers =
        driver.registers(at).iter().filter(|it| scores.at(at).all(|score| score != **it));
    let words = |it: &_| variable_in_words(&driver.machine.cx, driver.frame, *it, &qualify);
    let variables = all_of(registers.filter_map(words)).map(|it| format!(" where {it}"));
    new(format!("{mistake}{}", variables.unwrap_or_default())).at(driver.frame.routine.span(at))
}

/// What has been seen makes a game large too, though its variable is read no more.
fn with_sights<W: Precision>(
    mut census: Census,
    Rules { driver, sights, .. }: &Rules<W>,
) -> Census {
    let (frame, mut counts) = (&*driver.frame, IndexMap::<_, u64>::new());
    let is_shown = |at: &Address| matches!(driver.instruction(*at), Instruction::Show { .. });
    for at in sights.addresses().filter(is_shown) {
        *counts.entry(sights::name(frame, at)).or_default() += 1;
    }
    counts.retain(|name, count| *count > 1 && census.causes.iter().all(|it| it.0 != *name));
    census.add(counts);
    census
}
