use oddsmith_games::numberand::{
    Answer, BadScenario, Choice, Fate, Fault, Game, Level, Menu, Number, Scenario,
};

/// Seed 7 first hides this number, whatever the scenario.
const FIRST: u32 = 321_210;

pub(crate) fn custom(formulas: &[&str]) -> Scenario {
    Scenario::custom(formulas.iter().map(|text| text.parse().unwrap()).collect()).unwrap()
}

fn play(formulas: &[&str], picks: impl IntoIterator<Item = u32>) -> (Game, Vec<Answer>) {
    let mut game = Game::new(&custom(formulas), 7);
    let answers = picks.into_iter().map_while(|pick| game.pick(Number::new(pick)?)).collect();
    (game, answers)
}

#[test]
fn twenty_two_good_picks_win_and_no_more_are_taken() {
    let (game, answers) = play(&["x + 1"], FIRST..FIRST + 30);
    assert_eq!(answers, [Answer::Exact; 22]);
    let ending = game.ending().unwrap();
    assert_eq!((ending.fate, ending.level, ending.history.len()), (Fate::Won, Level::LAST, 22));
}

#[test]
fn a_pick_exactly_the_range_away_loses() {
    assert_eq!(play(&["x"], [0, FIRST + 499_999]).1, [Answer::Ok, Answer::Ok]);
    let (game, answers) = play(&["x"], [0, FIRST + 500_000, FIRST]);
    assert_eq!(answers, [Answer::Ok, Answer::Miss]);
    assert_eq!(game.ending().map(|e| (e.fate, e.level.number())), Some((Fate::Lost, 1)));
}

#[test]
fn nothing_is_revealed_before_the_end() {
    let (game, _) = play(&["x + 98765"], [0]);
    assert_eq!(game.ending(), None);
    let shown = format!("{game:?}");
    assert!(["321210", "419975", "98765"].iter().all(|secret| !shown.contains(secret)));
}

#[test]
fn rules_take_turns_and_level_is_the_one_being_entered() {
    let (_, answers) = play(&["level * 100", "x + level"], [FIRST, 100, 102, 300, 304]);
    assert_eq!(answers, [Answer::Exact; 5]);
}

#[test]
fn a_broken_rule_ends_the_game_after_the_answer() {
    let (game, answers) = play(&["x + 0 / (level - 2)"], [FIRST; 5]);
    assert_eq!(answers.len(), 2);
    let ending = game.ending().unwrap();
    assert_eq!(ending.fate, Fate::Broken(Fault::DivisionByZero));
    assert_eq!(
        ending.summary()[0],
        "The rule broke at x = 321210 and level = 2: division by zero."
    );
}

#[test]
fn the_number_does_not_move_after_the_last_level() {
    let (game, _) = play(&["x + 0 / (level - 22)"], [FIRST; 22]);
    assert_eq!(game.ending().unwrap().fate, Fate::Won);
}

#[test]
fn each_form_of_scenario_1_is_as_likely_as_the_other() {
    let scenario = "1".parse().unwrap();
    let rule = |seed| {
        let mut game = Game::new(&scenario, seed);
        while game.pick(Number::new(game.level().range() % 999_999).unwrap()).is_some() {}
        game.ending().unwrap().rule
    };
    let products = (0..10_000).filter(|seed| rule(*seed).contains('*')).count();
    assert!(products.abs_diff(5000) < 200, "four standard deviations");
}

#[test]
fn every_scenario_is_found_by_its_name_and_by_its_number() {
    assert_eq!(Scenario::all().count(), 22);
    for (scenario, number) in Scenario::all().zip(0..) {
        for text in [number.to_string(), format!(" {} ", scenario.name().to_uppercase())] {
            assert_eq!(text.parse::<Scenario>().unwrap().number(), Some(number));
        }
    }
    for text in ["", "22", "-1", "custom", "99999999999999999999"] {
        assert_eq!(text.parse::<Scenario>().unwrap_err(), BadScenario::Unknown);
    }
}

#[test]
fn the_menu_describes_a_scenario_without_choosing_it() {
    let mut menu = Menu::default();
    assert!(matches!(menu.reply("?"), Choice::Pending(None)));
    assert!(matches!(menu.reply("1"), Choice::Pending(Some(text)) if text.contains("add_mult")));
    menu.reply("?");
    assert!(matches!(menu.reply("never mind"), Choice::Pending(None)));
    assert!(matches!(menu.reply("never mind"), Choice::Pending(Some(_))));
    assert!(matches!(menu.reply("1"), Choice::Made(scenario) if scenario.number() == Some(1)));
}
