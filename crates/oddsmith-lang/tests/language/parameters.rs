//! Values from outside a program, and the variables that its outputs remember.

use oddsmith_dice::{Name, Odds, Outcome, Unlimited};
use oddsmith_lang::{Data, Diagnostic, Method, Program, Severity, Source};

use crate::expect::Polls;

const ROLLED: Method = Method::Simulated { rolls: 50, seed: 1 };

fn assemble(program: &str, parameters: &[&str]) -> Result<Program, Diagnostic> {
    let part = |text: &&str| (String::new(), (*text).to_owned());
    let parameters = Vec::from_iter(parameters.iter().map(part));
    Program::read(&Source::new(&[part(&program)], &parameters, None))
}

fn outputs(program: &str, parameters: &[&str], method: Method) -> Vec<Odds> {
    let answer = assemble(program, parameters).unwrap().odds(method, &Unlimited::default());
    assert_eq!(answer.failure, None, "{program}");
    answer.outputs
}

/// The only value of each output, whichever way it is found.
#[track_caller]
fn gives(program: &str, parameters: &[&str], expected: &[i64]) {
    for method in [Method::Rounded, Method::Exact, ROLLED] {
        let outputs = outputs(program, parameters, method);
        let values = outputs.iter().flat_map(|output| output.values.clone());
        assert_eq!(Vec::from_iter(values), expected, "{program}, {method:?}");
    }
}

#[track_caller]
fn remembers(program: &str, parameters: &[&str], expected: &[&str]) {
    let variables = |output: &Odds| {
        let variables = output.origin.as_ref().unwrap().variables.iter();
        Vec::from_iter(variables.map(|it| format!("{}={}", it.name, it.value))).join(" ")
    };
    for method in [Method::Rounded, ROLLED] {
        assert_eq!(
            Vec::from_iter(outputs(program, parameters, method).iter().map(variables)),
            expected
        );
    }
}

#[test]
fn an_output_remembers_the_loops_around_it_and_no_others() {
    let program = "loop A over {1..2} { loop B over {7, -3} { output 0 } output 0 } output 0";
    remembers(program, &[], &["A=1 B=7", "A=1 B=-3", "A=1", "A=2 B=7", "A=2 B=-3", "A=2", ""]);
    remembers(r#"loop S over {"bold", "wary"} { output 0 }"#, &[], &["S=bold", "S=wary"]);
}

#[test]
fn it_is_the_value_of_the_lap_whatever_was_assigned_since() {
    remembers("loop N over {1..2} { N: Nd6 output N }", &[], &["N=1", "N=2"]);
    remembers("loop N over {1} { loop N over {5, 6} { output N } }", &[], &["N=5", "N=6"]);
}

#[test]
fn rolls_that_last_through_a_loop_leave_its_variable_alone() {
    let program =
        "X: roll each 9d6 loop T over {6, 2} { loop U over {3..4} { output (X >= T) > U } }";
    remembers(program, &[], &["T=6 U=3", "T=6 U=4", "T=2 U=3", "T=2 U=4"]);
}

#[test]
fn a_loop_that_will_fail_before_its_next_lap_still_has_its_variable() {
    let program = assemble("X: roll each 30d6 loop N over {4, 5} { output X = N  Y: [nope] }", &[]);
    let answer = program.unwrap().odds(Method::Rounded, &Unlimited::default());
    assert_eq!(answer.outputs[0].origin.as_ref().unwrap().variables[0].value.number(), Some(4));
}

#[test]
fn a_parameter_replaces_the_first_assignment_or_defines_the_variable() {
    gives("N: 1 output N N: N + 1 output N N: 9 output N", &["N=5"], &[5, 6, 9]);
    gives("output N * 2", &["N=-4"], &[-8]);
    gives("N: N + 1 output N", &["N=5"], &[6]);
    gives("N: roll d6 output N", &["N=5"], &[5]);
    gives("if 0 { N: 1 } else { N: 2 } output N", &["N=5"], &[5]);
    gives("function: f { N: 3 result: N + M } M: 1 output [f]", &["M=5"], &[8]);
    gives("function: f { result: 4 } M: 2 N: 1 output N", &["N = M * [f]"], &[8]);
    gives("output #S", &["S={1,2,3}"], &[3]);
    gives("output 2 * D", &["D=3"], &[6]);
    gives(r#"output S = "great axe""#, &["S=great axe"], &[1]);
}

#[test]
fn sweeps_give_every_combination_and_the_last_turns_fastest() {
    let parameters = ["A=-1..1", "C=100", "B=10,30..31"];
    gives("output A + B + C", &parameters, &[109, 129, 130, 110, 130, 131, 111, 131, 132]);
    remembers("loop L over {9} { output W + A }", &["W=d8,2d6", "A=3"], &["W=d8 L=9", "W=2d6 L=9"]);
    gives("output N", &["N=9223372036854775806..9223372036854775807"], &[i64::MAX - 1, i64::MAX]);
}

#[test]
fn each_lap_of_a_sweep_starts_afresh() {
    let order = r#"output 1@(2d{N}, d{9}) set "position order" to "lowest first""#;
    gives(order, &["N=1..2"], &[9, 9]);
    gives("function: f { result: N } output [f] function: f { result: 0 }", &["N=1..2"], &[1, 2]);
    gives("X: roll d3 given X = N output X", &["N=1..3"], &[1, 2, 3]);
    let stale = assemble("if N = 1 { X: 1 } output X", &["N=1..2"]).unwrap();
    assert!(stale.odds(Method::Rounded, &Unlimited::default()).failure.is_some());
}

#[test]
fn a_sweep_works_a_call_out_once() {
    let program =
        "function: f R:s { N: 0 loop I over {1..#R} { N: N * 7 + I@R } result: N - N / 97 * 97 }
                   output [f 10d10] >= DC";
    let [one, many] = ["DC=1", "DC=1..20"].map(|parameter| {
        let polls = Polls::default();
        assemble(program, &[parameter]).unwrap().odds(Method::Rounded, &polls);
        polls.made()
    });
    assert!(one > 2 && many < 2 * one, "{one} and {many}");
}

#[test]
fn a_parameter_that_would_change_nothing_is_refused() {
    for (program, parameters, cause) in [
        ("output BONUS", &["BONSU=1"][..], "never uses `BONSU`"),
        ("N: 1 output 2", &["N=1"], "never uses"),
        ("function: f N:n { result: N } output [f 1]", &["N=1"], "never uses"),
        ("function: f { result: N } loop N over {1} { output [f] }", &["N=1"], "loop on line 1"),
        ("output N", &["N=1", "N=2"], "set twice"),
    ] {
        assert!(assemble(program, parameters).unwrap_err().message().contains(cause), "{program}");
    }
}

#[test]
fn a_parameter_that_is_no_value_is_refused_and_pointed_at() {
    for parameter in [
        "",
        "N",
        "N=1,000",
        "N=1..2,050",
        "N=",
        "=1",
        "N=2d",
        "N=0.5..1.5",
        "N=1..5 by 0",
        "N=3..1",
        "N=1..",
        "N=d6..9",
        "N=roll d6",
        "N=1 output 2",
        "N=é",
    ] {
        let mistake = assemble("output N", &[parameter]).unwrap_err();
        assert!(mistake.span().unwrap().start > "output N".len(), "{parameter}");
    }
    for sweeps in [["A=1..400", "B=1..400"], ["A=1", "B=-9223372036854775807..9223372036854775807"]]
    {
        assert_eq!(assemble("output A + B", &sweeps).unwrap_err().severity(), Severity::Limit);
    }
}

fn with_data(program: &str, data: Data) -> Result<Vec<Odds>, Diagnostic> {
    let mut source = Source::from(program);
    source.give("data", "X", data);
    let answer = Program::read(&source)?.odds(Method::Exact, &Unlimited::default());
    answer.failure.map_or(Ok(answer.outputs), Err)
}

fn name(text: &str) -> Outcome {
    Outcome::Name(Name::new(0, text))
}

fn card(cost: Outcome, kind: &str) -> Outcome {
    Outcome::Record(vec![(Name::new(0, "cost"), cost), (Name::new(0, "kind"), name(kind))])
}

#[test]
fn data_is_what_the_same_text_would_be_and_is_never_read_as_text() {
    let program = "output [hand of 2 from X].cost + 0";
    let deck =
        Outcome::Sequence(vec![card(Outcome::Number(-1), "a"), card(Outcome::Number(5), "b")]);
    assert_eq!(with_data(program, Data::One(deck)).unwrap()[0].values, [4]);
    for text in ["3d6", r#"" output 1 \"#, "1, 2"] {
        let outputs = with_data("X", Data::One(name(text))).unwrap();
        assert_eq!(Vec::from_iter(outputs.iter().map(|it| it.outcome(0).to_string())), [text]);
    }
}

#[test]
fn a_sweep_of_data_has_each_value_in_its_order() {
    for numbers in [vec![7], vec![3, 1, 2], vec![-2, 0, 2], vec![1, 2, 4], vec![2, 2, 2]] {
        let sweep = numbers.iter().map(|it| (None, Outcome::Number(*it))).collect();
        let outputs = with_data("output X", Data::Sweep(sweep)).unwrap();
        assert_eq!(Vec::from_iter(outputs.iter().map(|it| it.values[0])), numbers);
    }
}

#[test]
fn data_that_could_never_match_is_refused_if_it_is_read() {
    let deck = || Data::One(Outcome::Sequence(vec![card(name("1"), "Land")]));
    let refusal = |program| with_data(program, deck()).err().map(|it| it.to_string());
    assert!(refusal(r#"output X.kind = "land""#).unwrap().contains(r#"no "Land""#));
    assert!(refusal("output X.cost = 1").unwrap().contains(r#"the text "1""#));
    assert!(with_data("output X = 1", Data::One(name("1"))).is_err(), "even in plain AnyDice");
    assert_eq!(refusal(r#"output X.cost = "1" output "land""#), None);
}
