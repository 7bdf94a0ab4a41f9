//! `oddsmith completions` and `oddsmith manual`.

use crate::run::run;

#[test]
fn each_shell_learns_the_commands_and_their_options() {
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        let script = run(&format!("completions {shell}"), "");
        assert!(script.code == 0 && script.out.contains("numberand"), "{shell}");
        assert!(script.out.contains("strategy"), "{shell}");
    }
    run("completions tcsh", "").assert_refused(2, "bash");
}

#[test]
fn the_manual_is_one_page_with_every_commands_options() {
    let page = run("manual", "").out;
    assert_eq!(page.matches(".TH ").count(), 1);
    for part in
        ["ODDSMITH GUESS", r"\-\-strategy", "ODDSMITH NUMBERAND", r"\-\-rule", "EXIT STATUS"]
    {
        assert!(page.contains(part), "{part}");
    }
}
