//! `oddsmith numberand --solve`: the solver plays, and its games are reported.

use oddsmith_dice::{Budget, Stop};
use oddsmith_games::numberand::{Ending, Game, Hint, Scenario, Trial};
use oddsmith_report::{Cell, Format, Table, to_json};
use serde_json::{Value, json};

use crate::failure::Failure;
use crate::options::Limits;
use crate::output::{Finished, Output};
use crate::watch::Watch;

pub(super) fn one_game(
    scenario: &Scenario,
    seed: u64,
    limits: Limits,
    output: &Output,
) -> Result<(), Failure> {
    let (hints, ending) = follow_the_solver(scenario, seed, &Watch::start(limits))?;
    output.write(&match output.look().format {
        Format::Json => {
            let mut entry = trial_json(scenario, &Trial::from_iter([&ending]));
            entry["rule"] = json!(ending.rule);
            entry["picks"] = picks_json(&hints, &ending);
            Finished::Text(to_json(&json!({ "seed": seed.to_string(), "scenarios": [entry] })))
        }
        _ => Finished::Table(picks(scenario, &hints, &ending)),
    })?;
    super::play::outcome(&ending)
}

pub(super) fn many_games(
    scenarios: Vec<Scenario>,
    games: u64,
    seed: u64,
    limits: Limits,
    output: &Output,
) -> Result<(), Failure> {
    let watch = Watch::start(limits);
    let trials = Trial::run_each(&scenarios, games, seed, &watch)?;
    drop(watch);
    let results = || scenarios.iter().zip(&trials);
    output.write(&match output.look().format {
        Format::Json => {
            let entries: Vec<_> = results().map(|(s, trial)| trial_json(s, trial)).collect();
            Finished::Text(to_json(&json!({ "seed": seed.to_string(), "scenarios": entries })))
        }
        Format::Csv => Finished::Table(sheet(results())),
        _ => Finished::Table(standings(results(), seed)),
    })?;
    let broken: u64 = trials.iter().map(|trial| trial.broken).sum();
    if broken > 0 {
        let cause = "overflow or division by zero in the rule";
        crate::tell(
            "warning",
            &format!("{cause} ended {broken} of the games, which count as lost"),
        );
    }
    Ok(())
}

/// Plays a game, keeping what the solver knew before each pick.
fn follow_the_solver(
    scenario: &Scenario,
    seed: u64,
    budget: &dyn Budget,
) -> Result<(Vec<Hint>, Ending), Stop> {
    let (mut game, mut hints) = (Game::new(scenario, seed), Vec::new());
    loop {
        if let Some(ending) = game.ending() {
            // The ending's count of hints is for people who needed them.
            return Ok((hints, Ending { hints: 0, ..ending }));
        }
        budget.poll()?;
        let hint = game.hint();
        game.pick(hint.pick);
        hints.push(hint);
    }
}

fn picks(scenario: &Scenario, hints: &[Hint], ending: &Ending) -> Table {
    let columns = ["level", "range", "rules", "numbers", "pick", "survival", "hidden", "answer"];
    let mut table = Table::new(ending.headline(), columns);
    table.note(scenario.introduction());
    ending.summary().into_iter().for_each(|line| table.note(line));
    for (hint, turn) in hints.iter().zip(&ending.history) {
        let integer = |value: u32| Cell::Integer(value.into());
        table.push([
            integer(turn.clue.level.number().into()),
            integer(turn.clue.level.range()),
            Cell::count(hint.rules.len() as u64),
            integer(hint.numbers),
            integer(hint.pick.get()),
            Cell::Percent(hint.survival, 1),
            integer(turn.hidden.get()),
            turn.clue.answer.to_string().into(),
        ]);
    }
    table
}

fn picks_json(hints: &[Hint], ending: &Ending) -> Value {
    let picks = hints.iter().zip(&ending.history).map(|(hint, turn)| {
        json!({
            "level": turn.clue.level.number(),
            "range": turn.clue.level.range(),
            "rules": hint.rules.len(),
            "numbers": hint.numbers,
            "pick": hint.pick.get(),
            "survival": hint.survival,
            "hidden": turn.hidden.get(),
            "answer": turn.clue.answer.to_string(),
        })
    });
    picks.collect()
}

fn standings<'a>(results: impl Iterator<Item = (&'a Scenario, &'a Trial)>, seed: u64) -> Table {
    let columns = ["#", "name", "games", "wins", "chance to win", "mean level", "±"];
    let mut table = Table::new(format!("The solver's games with seed {seed}"), columns);
    table.note("The chance to win and the ± are 95% intervals, estimated from these games.");
    table.scale_bars_to(1.0);
    for (scenario, trial) in results {
        let margin = trial.mean_level_interval().map(|interval| interval.high - trial.mean_level());
        let cells = [
            super::number(scenario),
            scenario.name().into(),
            Cell::count(trial.games),
            Cell::count(trial.wins),
            Cell::interval(trial.win_interval(), 1),
            Cell::Decimal(trial.mean_level(), 2),
            margin.map_or(Cell::Empty, |margin| Cell::Decimal(margin, 2)),
        ];
        table.push_with_bar(cells, trial.wins as f64 / trial.games as f64);
    }
    table
}

fn sheet<'a>(results: impl Iterator<Item = (&'a Scenario, &'a Trial)>) -> Table {
    let mut table =
        Table::new("", ["number", "name", "games", "wins", "mean_level", "low", "high"]);
    for (scenario, trial) in results {
        table.push([
            super::number(scenario),
            scenario.name().into(),
            Cell::count(trial.games),
            Cell::count(trial.wins),
            Cell::Decimal(trial.mean_level(), 2),
            Cell::Percent(trial.win_interval().low, 1),
            Cell::Percent(trial.win_interval().high, 1),
        ]);
    }
    table
}

fn trial_json(scenario: &Scenario, trial: &Trial) -> Value {
    json!({
        "number": scenario.number(),
        "name": scenario.name(),
        "games": trial.games,
        "wins": trial.wins,
        "mean_level": trial.mean_level(),
        "low": trial.win_interval().low,
        "high": trial.win_interval().high,
    })
}
