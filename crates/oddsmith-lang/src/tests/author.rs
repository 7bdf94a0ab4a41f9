//! Random programs, from a grammar whose holes are single characters.

use oddsmith_dice::Stream;

/// Functions of two rolls and a number, which read them in every way there is.
pub(super) const READERS: &str = r#"
    set "explode depth" to 1 © LEFT: 1
    function: first of R:s over M:n { loop D over R { if D > M { result: D } } result: 0 }
    function: walk R:s from P:n with T:n {
      if P > #R { result: T }
      if P@R > T { result: [walk R from P + 1 with [highest of P@R and 2]] }
      result: [walk R from P + 1 with T + 1]
    }
    function: climb R:s from F:n with T:n {
      if F < 5 { X: X + 1  result: [climb R from F + 1 with T * 2 + (R = F)] }
      result: T + X
    }
    function: twice M:n { result: M + M }
    function: top of P:d and R:s { result: [maximum of P] + 1@R }
    function: inherited { X: X + (A = 2) result: X }
    function: f A:s and B:s with N:n { X: 0 Y: 1 I: 2 L: {} % % result: ¶ }
    output [f ¥ and ¥ with £]
"#;

/// Dice of every kind, passed through functions that recurse, drop runs and read their caller's
/// variables. The same calls come again at other depths, and with other definitions.
pub(super) const ROLLERS: &str = r#"
    set "explode depth" to ± ©
    function: never N:n { result: d{} }
    function: mostly N:n { if N > K { result: N } }
    function: same X { result: X }
    function: shifted N:n { if N = 2 { result: d{} } result: N + K }
    function: down N:n { if N < 1 | N > 4 { result: [absolute N] } result: 1 + [down N - d2] }
    function: again N:n { if N > 1 { result: N } result: [again d3] }
    function: either N:n { W: [never N] result: N + W * [mostly d2] + [highest of [down N] and ¢] }
    function: ends of R:s { result: 1@R - #R@R }
    function: g V:d { result: ¤ }
    function: h V:n { W: ¤ result: [g W] }
    function: k V:n { result: ¤ }
    V: ¢
    loop K over {1, 2} { W: ¤ output W named "[W]" output [g V] output [h d2] output [k d2] © }
    function: same X:n { result: X }
    output [g V]
"#;

const SETTINGS: &[&str] = &[
    "",
    "",
    r#"set "position order" to "lowest first""#,
    r#"set "maximum function depth" to ± + ±"#,
];
#[rustfmt::skip]
const POOLS: &[&str] = &[
    "3d4", "4d3", "2d5", "d4", "5d2", "3d{1,1,2,4}", "3d{-1,0,3}", "(2d3, d4)", "4d3kh2",
    "4d3dl1dh1", "2d2!", "{3,1}", "2d2kh0",
];
#[rustfmt::skip]
const NUMBERS: &[&str] = &[
    "(~ ? I)", "(I@~)", "(~ ? $)", "($ ? ~)", "($@~)", "({1, $}@~)", "({1..$}@~)", "(#~)", "(~ + $)",
    "(#~@~)", "[count $ in ~]", "[count {$, 3} in ~]", "[~ contains $]", "($@[reverse ~])",
    "($@[sort ~])", "[largest set in ~]", "[longest straight in ~]", "[sets of $ in ~]", "(A ? B)",
    "($@{~, 2})", "($ + $)", "($ - $)", "($ * $)", "($ / $)", "($ ? $)", "($ & $)", "($ | $)", "(!$)",
    "[highest of $ and $]", "[lowest of $ and $]", "[first of ~ over $]", "[twice $]", "(X + 1)",
    "(Y ? 2)", "(1@[sort L])", "({1, 2}@[sort L])", "(2@L)", "(L ? 2)", "[maximum of d{L, 0}]",
    "[inherited]", "[walk ~ from 1 with $]", "[climb ~ from 1 with 0]", "(Y@~)", "(X@~)", "(~ & $)",
    "(-~)", "[top of ~ and ~]", "[maximum of [twice ~]]", "(3@{L:2})", "[absolute $]",
];
#[rustfmt::skip]
const STATEMENTS: &[&str] = &[
    "X: $", "X: X + $", "Y: Y + $", "Y: $", "N: $", "LEFT: $", "LEFT: LEFT + 1", "L: {L, $}", "L: {$, L}", "Y: Y + 1",
    "X: X - 1", "X: ~ ? $", "Y: [highest of Y and $]", "if $ { result: $ }",
    "if $ ? 2 { result: d{} }", "X: $ ? 2 if X { Y: X }",
];
#[rustfmt::skip]
const BLOCKS: &[&str] = &[
    "loop I over {1..4} {% %}", "loop I over [reverse {1..4}] {%}", "loop I over {1..#~} {% %}",
    "loop I over ~ {% %}", "if $ {%}", "if $ ? $ {%} else {%}", "A: [reverse B] A: {A} %", "%",
];
#[rustfmt::skip]
const RESULTS: &[&str] = &[
    "X + 7 * Y", "X + $", "X + $", "X + LEFT", "LEFT", "Y ? 2", "$", "X + 1@[sort L]", "X + 2@L", "A", "X + d2",
];
#[rustfmt::skip]
const SMALL_DICE: &[&str] = &[
    "d3", "2d3", "3d2", "2d{1,1,4}", "2dF", "(-2d2)", "(d2, d4)", "(d2d2)", "(0d6)", "d{}", "(d2d{})",
    "[never d2]", "[mostly d3]", "[again d2]",
];
#[rustfmt::skip]
const DICE: &[&str] = &[
    "(¤ + ¤)", "(¤ - ¤)", "(¤ * ¢)", "(¤ / ¤)", "(¢ ^ ±)", "(¤ ? ¤)", "(¤ & ¤)", "(¤ | ¤)", "(-¤)",
    "(!¤)", "(#¤)", "(± d ¢)", "(¢ d 2)", "(±@¤)", "({1, 3}@¤)", "d{¤, 1:±}", "(¤, ¢)", "(¢)§", "(¢)§",
    "(¢, d3)§", "(d2 + ¤)§", "[absolute ¤]", "[highest of ¤ and ¤]", "[lowest ± of ¤]",
    "[highest ¢ of ¢ and ¢]", "[middle ± of ¤]", "[¤ contains ¢]", "[count ¢ in ¤]",
    "[count {1, ±} in ¤]", "[maximum of ¤]", "[explode ¢]", "[sort ¤]", "[reverse ¤]",
    "[largest set in ¤]", "[longest straight in ¤]", "[sets of ± in ¤]", "[never ¤]", "[mostly ¤]",
    "[same ¤]", "[shifted ¤]", "[down ¤]", "[down ¢]", "[again ¤]", "[ends of ¤]", "[either ¢]",
];
#[rustfmt::skip]
const SUFFIXES: &[&str] = &[
    "kh±", "kl1", "dh1", "dl±", "ro1", "ro<=±kh2", "rr2", "min2max3", "!", "!!", "!>=3dl1", "ro1!",
    "!ro2", "!!rr1", "!min2", "cs>=2", "kh2cs>±df1",
];

/// Fills the holes of a `template`.
pub(super) fn program(template: &str, seed: u64) -> String {
    fill(template, 2, &mut Stream::new(seed, 0))
}

/// `depth` is how many more holes of one kind may stand within each other.
fn fill(template: &str, depth: u64, stream: &mut Stream) -> String {
    let mut text = String::new();
    for hole in template.chars() {
        let less = if depth > 0 { stream.below(depth) } else { 0 };
        let (choices, depth): (&[&str], _) = match (hole, depth) {
            ('©', _) => (SETTINGS, 0),
            ('±', _) => (&["1", "2"], 0),
            ('?', _) => (&["=", "=", ">=", "<", ">", "<=", "!="], 0),
            ('~', _) => (&["A", "A", "A", "B"], 0),
            ('¥', _) => (POOLS, 0),
            ('£', _) => (&["2", "d3", "2d2"], 0),
            ('$', 0) => (&["0", "1", "2", "3", "I", "I", "I", "X", "X", "Y", "N"], 0),
            ('$', _) => (NUMBERS, less),
            ('%', 0) => (STATEMENTS, 2),
            ('%', _) => (BLOCKS, less),
            ('¶', _) => (RESULTS, 1),
            ('¢', _) => (SMALL_DICE, 0),
            ('¤', 0) => (&["¢", "¢", "¢", "V", "V", "K", "{2, 1}"], 0),
            ('¤', _) => (DICE, less),
            ('§', _) => (SUFFIXES, 0),
            _ => {
                text.push(hole);
                continue;
            }
        };
        text += &fill(choices[stream.below(choices.len() as u64) as usize], depth, stream);
    }
    text
}
