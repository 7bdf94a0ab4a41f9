//! Games through a real pseudo-terminal.

use std::process::Command;

use rexpect::process::WaitStatus;
use rexpect::session::{PtySession, spawn_command};

/// Only reached when a test has failed.
const PATIENCE_MS: u64 = 60_000;

fn open(arguments: &str, term: &str) -> PtySession {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
    command.args(arguments.split(' ')).current_dir("../..").env_clear().env("TERM", term);
    spawn_command(command, Some(PATIENCE_MS)).unwrap()
}

/// Waits for the prompt, presses these keys, and returns what came before the prompt.
fn press(session: &mut PtySession, keys: &str) -> String {
    let shown = session.exp_string("> ").unwrap();
    session.send(keys).unwrap();
    session.flush().unwrap();
    utf8(&shown)
}

/// What is shown from now on, and the exit code.
fn finish(mut session: PtySession) -> (String, i32) {
    let rest = session.exp_eof().unwrap();
    let Ok(WaitStatus::Exited(_, code)) = session.process_mut().wait() else { panic!("{rest}") };
    (utf8(&rest), code)
}

/// `rexpect` reads each byte as a character.
fn utf8(bytes: &str) -> String {
    String::from_utf8(bytes.chars().map(|byte| byte as u8).collect()).unwrap()
}

/// A whole game, as a terminal without colour shows it.
pub(crate) fn transcript<'a>(arguments: &str, typed: impl Iterator<Item = &'a str>) -> String {
    let mut session = open(arguments, "dumb");
    let mut screen = String::new();
    for line in typed {
        screen += &press(&mut session, &format!("{line}\n"));
        screen += &format!("> {line}\n");
    }
    let (rest, code) = finish(session);
    assert_eq!(code, 0, "{rest}");
    (screen + &rest).replace("\r\n", "\n")
}

#[test]
fn answers_typed_ahead_are_all_heard() {
    let mut session = open("guess --strategy bisect", "xterm");
    press(&mut session, "l\rh\rc\r");
    let (shown, code) = finish(session);
    assert!(shown.contains("The computer guesses 12.") && shown.contains("3 guesses"), "{shown}");
    assert_eq!(code, 0);
}

#[test]
fn numberand_has_line_editing_colour_and_a_chart() {
    const LEFT: &str = "\x1b[D";
    const UP: &str = "\x1b[A";
    const BACKSPACE: &str = "\x7f";

    // Seed 7 hides 321,210.
    let mut session = open("numberand --rule x --seed 7", "xterm");
    press(&mut session, &format!("32129{BACKSPACE}0{LEFT}1\r"));
    session.exp_string("\x1b[32mEXACT").unwrap();
    press(&mut session, &format!("{UP}\r"));
    session.exp_string("EXACT").unwrap();
    press(&mut session, "446210\r999999\r");
    let (shown, code) = finish(session);
    assert!(shown.contains("GAME OVER") && shown.contains("50.0%  \x1b[36m███"), "{shown}");
    assert_eq!(code, 0);
}

#[test]
fn control_c_gives_up_a_hint_and_not_the_game() {
    let mut session = open("play --file bench/search/skirmish_large.dice --seed 1", "xterm");
    press(&mut session, "?\r");
    session.exp_regex("working for|%").unwrap();
    session.send_control('c').unwrap();
    session.exp_string("there is no hint").unwrap();
    press(&mut session, "q\r");
    assert_eq!(finish(session).1, 0);
}

#[test]
fn control_d_and_control_c_end_a_game_with_their_own_codes() {
    for (key, expected) in [("\x04", 1), ("\x03", 130)] {
        let mut session = open("numberand", "xterm");
        press(&mut session, key);
        assert_eq!(finish(session).1, expected);
    }
}
