//! A game of NumbeRand with a person.

use anstyle::{AnsiColor, Style};
use oddsmith_games::numberand::{
    Answer, Choice, Ending, Fate, Game, INTRODUCTION, Menu, RULES, Reply, Scenario, Turn,
};
use oddsmith_report::{Cell, Table};

use crate::console::Console;
use crate::failure::Failure;

const MENU_COLUMNS: usize = 4;

/// Plays `scenario`, or one that the player chooses. `rules` are what a custom one was made from.
pub(super) fn run(
    scenario: Option<Scenario>,
    rules: &[String],
    seed: u64,
    hints: bool,
) -> Result<(), Failure> {
    let mut console = Console::open();
    console.say(INTRODUCTION)?;
    let scenario = scenario.map_or_else(|| choose(&mut console), Ok)?;
    console.say(scenario.introduction())?;

    let mut game = Game::new(&scenario, seed);
    let ending = loop {
        if hints {
            console.say(game.hint())?;
        }
        take_pick(&mut game, &mut console)?;
        if let Some(ending) = game.ending() {
            break ending;
        }
    };

    let style = colour(if ending.fate == Fate::Won { Answer::Exact } else { Answer::Miss });
    console.say(format!("\n{style}{}{style:#}", ending.headline()))?;
    console.say(ending.summary().join("\n") + "\n")?;
    console.show(&history(&ending, console.is_terminal()))?;
    console.say(format!("\nPlay this game again: {}", replay_command(&scenario, rules, seed)))?;
    outcome(&ending)
}

/// A lost game is a game played to its end, but a broken rule is bad input.
pub(super) fn outcome(ending: &Ending) -> Result<(), Failure> {
    match ending.fate {
        Fate::Won | Fate::Lost => Ok(()),
        Fate::Broken(fault) => Err(Failure::Input(format!("the rule ended the game: {fault}"))),
    }
}

/// A rule that parsed has no character that single quotes can't hold.
fn replay_command(scenario: &Scenario, rules: &[String], seed: u64) -> String {
    let quoted = |rule: &String| format!("--rule '{}'", rule.replace(char::is_whitespace, " "));
    let choice = match scenario.number() {
        Some(number) => number.to_string(),
        None => rules.iter().map(quoted).collect::<Vec<_>>().join(" "),
    };
    format!("oddsmith numberand {choice} --seed {seed}")
}

fn choose(console: &mut Console) -> Result<Scenario, Failure> {
    let entry = |s: Scenario| format!("{:>3} {:<15}", s.number().unwrap_or_default(), s.name());
    for row in Scenario::all().map(entry).collect::<Vec<_>>().chunks(MENU_COLUMNS) {
        console.say(row.concat().trim_end())?;
    }
    let mut menu = Menu::default();
    loop {
        console.say(menu.question())?;
        match menu.reply(&console.listen()?) {
            Choice::Made(scenario) => return Ok(scenario),
            Choice::Pending(Some(remark)) => console.say(remark)?,
            Choice::Pending(None) => {}
        }
    }
}

/// Asks until there is a pick, and plays it.
fn take_pick(game: &mut Game, console: &mut Console) -> Result<(), Failure> {
    loop {
        console.say(game.question())?;
        match console.listen()?.parse() {
            Ok(Reply::Pick(pick)) => {
                if let Some(answer) = game.pick(pick) {
                    console.say(format!("{style}{answer}{style:#}", style = colour(answer)))?;
                }
                return Ok(());
            }
            Ok(Reply::Rules) => console.say(RULES)?,
            Ok(Reply::Hint) => console.say(game.hint())?,
            Err(reason) => console.say(reason)?,
        }
    }
}

/// Every pick beside its hidden number. With `chart`, a bar shows how far off it was.
fn history(ending: &Ending, chart: bool) -> Table {
    let mut table = Table::new("", Turn::HEADINGS.into_iter().chain(chart.then_some("Of range")));
    for turn in &ending.history {
        let [figures @ .., answer] = turn.cells();
        let cells = figures.into_iter().map(Cell::Figure).chain([answer.into()]);
        if chart {
            let share = match turn.clue.answer {
                Answer::Miss => Cell::Figure("outside".to_owned()),
                _ => Cell::Percent(turn.share_of_range(), 1),
            };
            table.push_with_bar(cells.chain([share]), turn.share_of_range());
            table.scale_bars_to(1.0);
        } else {
            table.push(cells);
        }
    }
    table
}

fn colour(answer: Answer) -> Style {
    match answer {
        Answer::Exact => AnsiColor::Green.on_default().bold(),
        Answer::VeryHot => AnsiColor::BrightRed.on_default().bold(),
        Answer::Hot => AnsiColor::Red.on_default(),
        Answer::Warmer => AnsiColor::Yellow.on_default().bold(),
        Answer::Warm => AnsiColor::Yellow.on_default(),
        Answer::Ok => AnsiColor::Cyan.on_default(),
        Answer::Miss => AnsiColor::Magenta.on_default().bold(),
    }
}
