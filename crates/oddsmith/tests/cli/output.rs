//! `--format` and `--output`, which every command with a result shares.

use std::fs;
use std::path::Path;
use std::process::{Command, Output, Stdio};

const REPORT_START: &str = "Number of Rolls: 20000\n";

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
    command.current_dir(folder).arg("yahtzee").args(arguments.split_whitespace());
    command
}

fn run(folder: &Path, arguments: &str) -> Output {
    command(folder, arguments).output().unwrap()
}

#[test]
fn the_format_follows_the_extension_unless_it_is_given() {
    let folder = tempfile::tempdir().unwrap();
    for (file, format, start) in [
        ("a.svg", "", "<svg"),
        ("a.JSON", "", "{"),
        ("a.md", "", "### "),
        ("a.log", "", REPORT_START),
        ("a.xlsx", "", "PK"),
        ("a.svg", "--format csv", "name,count"),
    ] {
        let output = run(folder.path(), &format!("--output {file} {format}"));
        assert!(output.status.success() && output.stdout.is_empty());
        assert!(
            fs::read(folder.path().join(file)).unwrap().starts_with(start.as_bytes()),
            "{file}"
        );
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 5, "a draft was left behind");
}

#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_work() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    for place in ["missing/odds.txt", "file/odds.txt", "."] {
        let output = run(folder.path(), &format!("--rolls 1e15 --time-limit 5 --output {place}"));
        assert_eq!(output.status.code(), Some(1));
        assert!(String::from_utf8_lossy(&output.stderr).contains(&format!("can't write {place}")));
    }
}

#[test]
fn a_stopped_run_leaves_the_file_alone_and_prints_what_it_has() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("file"), "old").unwrap();
    let output = run(folder.path(), "--rolls 1e15 --time-limit 0.01 --output file");
    assert!(output.stdout.starts_with(b"Number of Rolls"));
    assert_eq!(fs::read_to_string(folder.path().join("file")).unwrap(), "old");
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = command(Path::new("."), "").stdout(writer).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn colour_is_only_for_those_who_ask_or_have_a_terminal() {
    let is_coloured = |arguments| {
        let mut command = command(Path::new("."), arguments);
        command.env_remove("CLICOLOR_FORCE").output().unwrap().stdout.contains(&0x1b)
    };
    assert!(!is_coloured("--compare") && is_coloured("--compare --color always"));
    assert!(!is_coloured("--format csv --color always"));
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_whole_and_keeps_its_link_and_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("file");
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("file", folder.path().join("link")).unwrap();
    let earlier_reader = fs::File::open(&file).unwrap();

    assert!(run(folder.path(), "--output link").status.success());
    assert!(fs::read_to_string(&file).unwrap().starts_with(REPORT_START));
    assert_eq!(fs::metadata(&file).unwrap().permissions().mode() & 0o777, 0o640);
    assert_eq!(std::io::read_to_string(earlier_reader).unwrap(), "old");
}

#[cfg(unix)]
#[test]
fn dev_stdout_is_written_into_and_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    assert!(run(folder.path(), "--output /dev/stdout").stdout.starts_with(REPORT_START.as_bytes()));

    let log = folder.path().join("log");
    fs::write(&log, "earlier\n").unwrap();
    let appending = fs::OpenOptions::new().append(true).open(&log).unwrap();
    command(folder.path(), "--output /dev/stdout").stdout(appending).status().unwrap();
    assert!(fs::read_to_string(log).unwrap().starts_with(&format!("earlier\n{REPORT_START}")));
}

#[test]
fn an_extension_of_some_other_format_is_refused_unless_a_format_is_given() {
    let folder = tempfile::tempdir().unwrap();
    for file in ["a.pdf", "a.JPG", "a.xls"] {
        let output = run(folder.path(), &format!("--output {file}"));
        assert_eq!(output.status.code(), Some(2));
        assert!(String::from_utf8_lossy(&output.stderr).contains("svg, png and xlsx"));
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    assert!(run(folder.path(), "--output a.pdf --format text").status.success());
}

#[cfg(unix)]
#[test]
fn a_signal_while_a_file_is_written_leaves_no_draft_and_the_old_file() {
    use std::os::unix::process::ExitStatusExt;

    for signal in [2, 15] {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("odds.json"), "old").unwrap();
        let mut child = Command::new(env!("CARGO_BIN_EXE_oddsmith"));
        child.args(["odds", "20000d2", "--exact", "-o", "odds.json"]).current_dir(folder.path());
        let mut child = child.stderr(Stdio::null()).spawn().unwrap();
        let files = || fs::read_dir(folder.path()).unwrap().flatten();
        while !files().any(|file| file.metadata().is_ok_and(|it| it.len() > 100)) {
            assert_eq!(child.try_wait().unwrap(), None);
            std::thread::yield_now();
        }
        let kill = format!("kill -{signal} {}", child.id());
        Command::new("sh").args(["-c", &kill]).status().unwrap();
        assert_eq!(child.wait().unwrap().signal(), Some(signal));
        assert_eq!(
            Vec::from_iter(files().flat_map(|file| fs::read_to_string(file.path()))),
            ["old"]
        );
    }
}

#[cfg(unix)]
#[test]
fn results_never_replace_a_file_that_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name);
    std::fs::write(path("c.dice"), "d6").unwrap();
    std::fs::write(path("first.dice"), "d4").unwrap();
    std::fs::hard_link(path("c.dice"), path("hard")).unwrap();
    std::os::unix::fs::symlink("c.dice", path("soft")).unwrap();
    for command in [
        "odds --file c.dice --output c.dice",
        "odds --file first.dice --file soft --output ./c.dice",
        "odds --file c.dice --output soft",
        "roll --file c.dice --output hard",
        "odds - --output c.dice < c.dice",
    ] {
        let mut shell = assert_cmd::Command::new("sh");
        shell.args(["-c", &format!(r#""$0" {command}"#), env!("CARGO_BIN_EXE_oddsmith")]);
        shell.current_dir(&folder).assert().code(2);
        assert_eq!(std::fs::read_to_string(path("c.dice")).unwrap(), "d6", "{command}");
    }
}
