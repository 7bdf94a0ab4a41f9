//! Random programs, from a grammar whose holes are single characters.

use oddsmith_dice::Stream;

/// A function of two rolls and a number, which reads them in every way there is.
pub(super) const READERS: &str = r#"
    ® function: f A:s and B:s with N:n { X: 0 Y: 1 I: 2 L: {} % % result: ¶ }
    output [f ¥ and ¥ with £]
"#;

/// Two pointers that move in from the ends of a roll, and now and then go astray.
pub(super) const PAIRERS: &str = r#"
    © function: f A:s and B:s {
      X: 0 Y: 0 HIGH: 1 LOW: #A
      loop I over {1..#A} { if HIGH < LOW { ¿ } }
      result: ¡
    }
    output [f × and 2d2]
"#;

/// The same reading of what `roll each` gives, in a function and at the top level.
pub(super) const ROLLED_READERS: &str = r#"
    ® function: f N:n {
      LEFT: 1 X: 0 Y: 1 I: 2 L: {} A: roll each ¬ Y: Y + (A = 1) B: roll each ¬ ¦ % ¦ result: ¶
    }
    output [f £]
    N: 2 X: 0 Y: 1 I: 2 L: {} A: roll each ¬ B: roll each ¬ X: $ output X ¦ output $ + 0 output $ + 0
"#;

/// Games that roll, repeat and draw, with names and records, in a function and at the top level.
pub(super) const GAMES: &str = r#"
    © KINDS: {"low", "mid", "high"}
    SYMBOLS: d{0, (hits: 1):2, (boons: 1), (hits: 2, boons: -1)}
    CARDS: {(hits: 1, suit: "low"), (hits: 2, suit: "high"):2, (hits: 2, suit: "low"), (hits: 3, suit: "mid"), (hits: 4, suit: "low")}
    function: even N:n { X: roll N + d3 given X != 3 result: X }
    function: game N:n { ° ¸ ¸ if roll d3 = 1 & X > 1 { result: ¹ } ¸ result: ² }
    output [game £]
    N: 2 ° ¸ output ² ¸ output ² loop I over {1, 2} { X: roll d2 + X output ² }
"#;

/// Games with choices for one player or two, which have a last move.
pub(super) const CHOICES: &str = r#"
    function: points for R:s in B:n { if B = 1 { result: R + 0 } result: B * (R = B) }
    function: drop B:n from L:s { R: {} loop I over L { if I != B { R: {R, I} } } result: R }
    function: weigh L:s from I:n { if I > #L { result: 0 } result: I@L + 2 * [weigh L from I + 1] }
    function: game N:n {
      S: 0 T: 0 Y: 0 OPEN: {1..3} H: {} DECK: {1, 2:2, 3} X: choose one of {1, 2} µ
      ¼
      result: ¾
    }
    output [game £]
"#;

/// Loops whose rounds read their variables late, in part or not at all.
pub(super) const ROUNDS: &str = r#"
    function: war N:n { A: 4 B: N + 1 T: 0 H: {} ª result: º }
    output [war £]
    A: 3 B: 3 T: 0 H: {1} ª output º
"#;

/// Members and fields that change, in steps and in loops that are left early.
pub(super) const PIECES: &str = r#"
    step: hurt I by N { I@PARTY.hp: max(0, I@PARTY.hp - N) result: I@PARTY.hp }
    step: blow of HERO { X: 3 - X if roll d3 <= HERO.hp { result: roll d2 } HERO.hp: 0 Y: Y + 1 }
    step: seek N { loop I over {1..3} { if I@S > N | roll d3 = 1 { result: I } 1@S: 1@S + I } result: 3 }
    step: swap { S: {2@S, 1@S, 3@S} [hurt X by 1] }
    step: try D { while 1 { Y: Y + 1 if roll D = 1 | Y > 2 { break } given roll d4 > 1 } }
    function: peek { result: X@S + HERO.hp }
    function: game N:n with HERO { α β γ β result: δ }
    output [game £ with (hp: 2, bag: {1, 2, 2})]
    N: 2 HERO: (hp: 1, bag: {3, 1}, mate: (hp: 2)) α β output δ γ output δ
"#;

/// Decimals, percentages and weights, in dice, in loops and in what is read of a roll.
pub(super) const FRACTIONS: &str = r#"
    © function: f A:s with N:n { X: 0.5 Y: 1 ζ result: η }
    output [f 3dε with d{1, 1.5}] output θ
    N: 2 X: 25‰ Y: 0 A: roll each 2dε ζ output η ζ output η
"#;

/// Games whose turns are steps, in which not every move is allowed.
pub(super) const LEGAL_MOVES: &str = r#"
    function: fits M:n { result: M + X != 4 }
    step: turn of I { ι ι result: I@S }
    function: game N:n {
      S: {0, 1} X: roll d3 C: 0 UP: {1..3} HERO: (hp: 2, bag: {1, 2}) κ
      λ
      result: ν
    }
    output [game £]
"#;

const HELPERS: &str = r#"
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
    "loop I over {1..5} { if (A = I) ? N { X: X + I } } loop I over {1..5} { Y: [highest of Y and A = I] % }",
];
#[rustfmt::skip]
const RESULTS: &[&str] = &[
    "X + 7 * Y", "X + $", "X + $", "X + LEFT", "LEFT", "Y ? 2", "$", "X + 1@[sort L]", "X + 2@L", "A", "X + d2",
];
#[rustfmt::skip]
const PAIRED_POOLS: &[&str] = &["10d3", "9d4", "11d{-1,2,2,3}", "12d3kh10", "12d3dl1dh1", "9d3ro1", "(5d3, 5d2)"];
#[rustfmt::skip]
const PAIRINGS: &[&str] = &[
    "if HIGH@A + LOW@A ? 4 { X: X + 1 HIGH: HIGH + 1 } LOW: LOW - 1", "X: X + HIGH@A * LOW@A HIGH: HIGH + 1 LOW: LOW - 1",
    "if Y < ± { Y: Y + HIGH@A HIGH: HIGH + 1 } else { Y: Y - LOW@A LOW: LOW - ± X: X + 1 }",
    "X: X + (I@A ? I@[reverse A]) + (I@B = LOW@A) HIGH: HIGH + 1 LOW: LOW - 1",
    "Y: HIGH@A - LOW@A if Y = 0 { result: X } X: X + Y HIGH: HIGH + 1 LOW: LOW - 1",
    "X: X + HIGH@A - LOW@A HIGH: HIGH + 1 LOW: LOW - 1 if X = 5 & I = 4 & Y = 0 { HIGH: 1 Y: 1 }",
];
#[rustfmt::skip]
const SMALL_DICE: &[&str] = &[
    "d3", "2d3", "3d2", "2d{1,1,4}", "2dF", "(-2d2)", "(d2, d4)", "(d2d2)", "(0d6)", "d{}", "(d2d{})",
    "[never d2]", "[mostly d3]", "[again d2]",
];
#[rustfmt::skip]
const DICE: &[&str] = &[
    "(¤ + ¤)", "max(¤, ¢)", "min(¢, ¤ ‰ 3, 2)", "abs(¤)", "floor(¢ / ¢)", "(¤ - ¤)", "(¤ * ¢)", "(¤ / ¤)", "(¢ ^ ±)", "(¤ ? ¤)", "(¤ & ¤)", "(¤ | ¤)", "(-¤)",
    "(!¤)", "(#¤)", "(± d ¢)", "(¢ d 2)", "(±@¤)", "({1, 3}@¤)", "d{¤, 1:±}", "(¤, ¢)", "(¢)§", "(¢)§",
    "(¢, d3)§", "(d2 + ¤)§", "(¢ d 3)§", "1@((d3 - ±)d3)§", "((d2)d3, 0d2)§", "[absolute ¤]", "[highest of ¤ and ¤]", "[lowest ± of ¤]",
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

#[rustfmt::skip]
const ROLLED_POOLS: &[&str] = &[
    "3d4", "4d3", "d4", "(d3 - 1)d3", "3d{-1,0,3}", "(2d3, d2)", "4d3kh2", "2d2!", "[hand of 3 from {1..4:2}]",
    "[hand of 4 from {1, 2:3, 3:2, 4}]kl3", "([hand of 2 from {1..4}], d3)", "(-[hand of 2 from {1:2, 2, 3}])",
];
#[rustfmt::skip]
const FURTHER_ROLLS: &[&str] = &[
    "", "X: X + roll d2", "given $ ? 1 | 1@A != 2", "loop I over A { if I = 3 { Y: Y + roll d2 } }",
    "Y: roll (A = 2)d2", "if A = 3 { B: roll each 2d3 }", "while roll d3 = 1 & X < 2 { X: X + 1 }",
];
const SET_UP: &str =
    r#"X: 1 Y: 0 K: "mid" R: 0 DECK: {1:2, 2, 3:2, 4} PILE: CARDS H: {(hits: 1, suit: "mid")}"#;
#[rustfmt::skip]
const MOVES: &[&str] = &[
    "X: roll d3 + X", "given roll d3 <= N X: X + N", "Y: roll [even X]", "given ¹ ? 1 | X = 1", "X: roll d{1, 2, 3:0, X}",
    "if X = 2 { Y: roll d{} }", "K: roll d{KINDS, K}", "K: ±@roll each 2d{KINDS}", "R: R + roll SYMBOLS",
    "R: roll ³", "R: R * 2 - (hits: X, boons: Y)", "H: draw ± from PILE", "H: draw d2 from PILE",
    "H: {H, draw from PILE}", "X: X + draw from DECK", "Y: (draw 2 from DECK) ? 2",
    "H: roll each [hand of 3 from CARDS]", "H: roll each [hand of 4 from CARDS]kh3",
    "DECK: [DECK without {X, 3}]", "loop I over {1..X} { Y: Y + roll d2 - 1 }",
    "if roll d2 = 1 { · } else { · }", "while roll d12 = 1 { · Y: Y + 1 }",
    "while X < 3 { X: [highest of roll X + d{-1, 1:19} and 0] }",
    "while X < 4 { X: X + roll d2 Y: Y + X }", "while X < 3 { X: X + 1 Y: Y * 2 + 1 }",
    "while X < 3 { X: X + 1 while roll d12 = 1 { K: \"low\" } Y: Y + roll d2 }",
    "while roll d12 = 1 { R: R + (hits: 1) }", "while roll d12 = 1 { X: 3 - X Y: Y + 3 - 2 * X }",
    "while X < 4 { X: X + roll d2 Y: Y * 2 + 1 }", "while X < 4 { X: X + roll d2 Y: X - Y }",
    "while roll d12 = 1 { given roll d2 = 1 Y: Y - 2 }",
    "while X < 4 & #DECK > 4 { X: X + draw from DECK }",
];
#[rustfmt::skip]
const SMALL_MOVES: &[&str] = &["", "X: roll d2", "K: roll d{KINDS}", "given roll d3 > 1", "R: roll SYMBOLS"];
#[rustfmt::skip]
const COUNTS: &[&str] = &[
    "X", "Y", "X + Y", "R.hits", "(K = \"mid\")", "(H.suit = K)", "(H.hits + 0)", "(1@H).hits",
    "({1, 2}@H.hits)", "[largest set in H.suit]", "[sets of 2 in H.hits]", "#DECK",
    "[longest straight in H.hits]", "[count {\"low\", K} in H.suit]", "[H.suit contains \"high\"]",
    "[largest set in H]", "(1@[sort H.hits])", "(1@[reverse H].hits)", "(DECK ? 3)",
];
#[rustfmt::skip]
const OUTCOMES: &[&str] = &[
    "¹", "¹", "¹ + 5 * ¹", "K", "R", "R + ³", "1@H", "2@H.suit", "(hits: ¹, boons: Y)",
    "(boons: X + d2, suit: K)", "X d 2", "(³).hits", "1@(2d{KINDS, 1})",
];
#[rustfmt::skip]
const RECORD_DICE: &[&str] = &[
    "2dSYMBOLS", "SYMBOLS - SYMBOLS", "(-SYMBOLS)", "(3dSYMBOLS)kh2", "2@3dSYMBOLS", "{1, 3}@3dSYMBOLS",
    "(d2)dSYMBOLS", "SYMBOLS * d2", "(hits: d2, boons: d2)", "[lowest 1 of 2dSYMBOLS]", "(2dSYMBOLS)ro0",
    "(hits: ((3dSYMBOLS)kl2).boons)", "(boons: 1@(2dSYMBOLS).boons)", "(hits: [hand of 2 from CARDS].hits)",
];

#[rustfmt::skip]
const GAME_LOOPS: &[&str] = &[
    "½ ½", "loop I over {1..2} { ½ ½ }", "while #OPEN > 1 { ½ B: choose one of OPEN µ OPEN: [OPEN without B] S: S + [points for H in B] }",
    "while Y < 3 { Y: Y + roll d2 ½ }", "loop I over {2, 1} { loop J over {1..2} { ½ } X: [lowest of X + I and 3] }",
    "while #OPEN > 1 { H: roll each 2d3 K: choose some of H µ H: [sort {K, roll each (2 - #K)d3}] B: choose one of OPEN µ \
     P: [points for H in B] S: S + P OPEN: [OPEN without B] if B > 1 { X: [lowest of X + P and 4] } }",
    "loop I over {1..2} { J: 0 while J < 2 { J: J + roll d2 ½ } }",
    "while Y < 2 { F: roll d3 if F = 1 { T: 0 Y: Y + 1 } else { T: T + F M: choose one of {0, 1} µ \
     if M | T + X > 5 { X: [lowest of X + T and 4] T: 0 Y: Y + 1 } } }",
    "while #OPEN > 1 { H: roll each 2d3 K: choose some of H µ B: 0 P: -1 \
     loop I over OPEN { if [points for K in I] > P { P: [points for K in I] B: I } } S: S + P OPEN: [OPEN without B] }",
    "while #OPEN > 1 { H: roll each 2d3 loop J over {1..1 + (OPEN = 1)} { if X > 1 { K: choose some of H } else { K: choose up to X of H µ } \
     if #K = 0 & Y < 1 { Y: Y + 1 K: {3} } S: S - #K * X H: [sort {K, roll each (2 - #K)d3}] } B: choose one of OPEN µ ´ S: S + [points for H in B] X: 3 - X }",
    "while #OPEN > 1 { ¨ H: roll each 2d3 ½ B: choose one of O µ ´ S: S + [points for H in B] }",
    "while #OPEN > 1 { ½ H: roll each 2d2 ¨ B: choose one of O µ ´ S: S + [points for H in B] }",
    "while #OPEN > 1 { ¨ I: choose one of {1..#O} µ B: I@O H: roll each 2d3 S: S + [points for H in B] ´ }",
];
/// Ways to list the open boxes, and to close one.
#[rustfmt::skip]
const OFFERS: &[&str] = &[
    "O: [sort OPEN]", "O: {} loop I over {1..3} { if OPEN = I { O: {O, I} } }", "O: [drop 4 from OPEN]",
    "O: {} if OPEN = 1 { O: {O, 1} } if OPEN = 2 { O: {O, 2} } else { T: T + 1 } if OPEN = 3 { O: {3, O} }",
    "O: {} J: #OPEN while J > 0 { O: {O, J@OPEN} J: J - 1 S: S + J }", "O: OPEN if [weigh OPEN from 1] > 7 + X { O: {1@O} }",
    "O: {} loop I over OPEN { if I > 1@H | I = 1@OPEN { O: {O, I} } }",
];
#[rustfmt::skip]
const CLOSINGS: &[&str] = &[
    "OPEN: [drop B from OPEN]", "O: OPEN OPEN: {} loop I over O { if I != B { OPEN: {OPEN, I} } }",
    "loop I over OPEN { if I = B { OPEN: [OPEN without I] } else { X: I } }", "OPEN: [OPEN without B] S: S + 6 / ([weigh OPEN from 1] - 7 * X)",
];
#[rustfmt::skip]
const TURNS: &[&str] = &[
    "H: roll each 2d3", "H: roll each 2d3 H: choose 1 of H µ S: S + H", "H: roll each N d 2 H: choose up to X of H µ T: T + #H",
    "M: choose one of {\"stay\", \"go\"} µ if M = \"go\" { X: roll d3 }", "M: choose one of {0, 1} µ if M & roll d2 = 1 { result: ¾ }",
    "F: roll d3 M: choose one of {F, X, F} µ S: S - M X: [lowest of M + 1 and 3]", "S: roll S + d2", "S: S + X * roll d{-1, 1}",
    "H: {X, roll each 2d2} H: choose some of H µ S: S + 1@H - #H", "F: roll d2 X: choose one of {1..F + 1} µ T: T - X",
    "if #DECK > 2 { H: draw 2 from DECK K: choose one of H µ DECK: {DECK, K} X: K }", "if roll d3 < X { S: 0 }",
    "H: roll each 3d2 M: choose one of {1, 2} µ S: S + (H = M) * X", "T: T + 1 S: S * 2",
    "F: X * 2 - Y M: choose one of {1, 2} µ if roll d3 + M > F { DECK: {2@DECK + M, 1@DECK, X} } S: S + 1@DECK",
];
#[rustfmt::skip]
const SCORES: &[&str] = &[
    "S", "S + X", "S + T", "S - 2 * T", "5 - S", "S >= 3", "S * X", "S + d2", "S + H", "X", "{S, T}",
    "(score: S, turns: T)", "(score: S + X, turns: T + d2) * 2", "(score: X, turns: S)",
];
#[rustfmt::skip]
const WARS: &[&str] = &[
    "while A > 0 & B > 0 { « « if roll d2 = 1 { A: A - 1 } else { B: B - 1 } }",
    "loop I over {1..3} { « « }", "loop I over {3, 1, 2} { « T: T + I * roll d2 }",
    "while A > 0 { A: A - roll d2 loop J over {1..2} { « } }", "loop I over {1..2} { while roll d3 = 1 & B > 0 { B: B - 1 « } }",
    "while A > 0 & A < 5 { A: A + roll d{-1:19, 1} - 1 H: roll each 2d2 if H = B { B: 1@H - 1 } }",
];
#[rustfmt::skip]
const BLOWS: &[&str] = &[
    "R: roll each [lowest of [highest of A and 1] and 2]d3 if 1@R > roll d3 { B: B - 1 }", "T: T + roll d3", "A: A - ((roll each 2d3) = 3)",
    "H: roll each 2d2 T: T - H", "if roll d3 > B { T: T + 1 B: B - 1 }", "given roll d4 > 1 | A = 2", "R: roll d3 C: A A: [lowest of C and R + 1]",
    "R: roll each 2d3 loop K over R { if K > 2 { A: A - 1 } else { T: T + K } }", "T: T + (H = roll d2) H: {2}", "B: B - roll d{0, 1} * (A > 2)",
    "R: roll d3 C: 0 loop K over {1..3} { if A + B > K + R { C: C + K } } T: T + C", "R: roll d2 if B > R { H: {B, R} } else { H: {A} }",
];

const BOARD: &str =
    "X: 1 Y: 0 I: 2 S: {0, 2, 1} PARTY: {(hp: 2, bag: {1, 2}), (hp: 3, bag: {2:2}, mate: (hp: 1))}";
#[rustfmt::skip]
const CHANGES: &[&str] = &[
    "X@S: X@S + roll d2", "(roll d3)@S: Y", "2@S: [seek 1]", "[seek X]@S: 1@S + X", "(3 - X)@S: (3 - X)@S - [blow of HERO] + N",
    "X@S: X@S + [seek 2]", "X@S: [blow of X@PARTY] + X", "[swap]", "[try d2]", "Y: X + [blow of 2@PARTY] + X", "Y: [hurt (roll d2) by X]",
    "HERO.hp: HERO.hp + 1", "HERO.mate.hp: X", "HERO.bag: {HERO.bag, X}", "1@HERO.bag: 2", "HERO.mate: (hp: X, bag: {})",
    "if #HERO.bag > 0 { Y: Y + draw from HERO.bag }", "if #(X@PARTY).bag > 0 { I: draw from (X@PARTY).bag }",
    "(X@PARTY).mate.hp: (X@PARTY).mate.hp + 1", "X@PARTY: HERO", "HERO: X@PARTY", "X@(X@PARTY).bag: 3", "PARTY: {2@PARTY, 1@PARTY}",
    "S: [sort S]", "S: {S, 1}", "X: roll d2", "(X + Y + 1)@S: 1", "HERO: (hp: roll d2, bag: HERO.bag, mate: (hp: HERO.hp))", "Y: [peek]",
    "X@PARTY.hp: roll d2",
];
#[rustfmt::skip]
const REPEATS: &[&str] = &[
    "β", "loop J over {1..2} { β if roll d2 = 1 { break } }", "loop J over S { if J > 1 { β break } }",
    "while 1 { X@S: X@S + 1 Y: Y + roll d2 if Y > 2 { β break } X: 3 - X }", "while Y < 2 { Y: Y + roll d2 HERO.hp: HERO.hp + 1 } β",
    "loop J over {1, 2} { J: 0 while J < 2 { J: J + roll d2 if J = X { break } 3@S: 3@S + J } β }",
    "while [hurt 2 by (roll d2)] > 0 { 1@S: 1@S + 1 if Y > 0 { break } }",
];
#[rustfmt::skip]
const STANDINGS: &[&str] = &[
    "1@S + 5 * 2@S + 25 * 3@S", "X@S + Y", "HERO", "X@PARTY", "PARTY.hp + 10 * I", "(hp: Y, bag: S)", "HERO.mate.hp + #HERO.bag",
    "(I@PARTY).bag + X", "(X + Y)@PARTY.hp", "[peek] + [seek 1] + 1@S", "{1, X}@S + (S = 1)",
];

#[rustfmt::skip]
const WEIGHTED_FACES: &[&str] = &[
    "{0.5, 1, 2.25}", "{-1.5: 2.5, 0, 0.1: 0.5}", "{1: 25‰, 0.5: 50‰, 3: rest}", "{d2: 30‰, 1.5: rest}", "{1..2: 1/3, 0.25: 1000000007}",
    "(chance 2/7)", "{exact(1/3), exact(2/3), 1}", "{{1, 1, 2}: 40‰, 2.5: 60‰}",
];
#[rustfmt::skip]
const FRACTIONAL_DICE: &[&str] = &[
    "3dε", "dε + d4", "dε * dε", "dε - 2dε", "dε ? dε", "(3dε)kh2", "(3dε)cs>=0.5", "2@3dε", "max(dε, 0.75)", "abs(dε - 1) ^ 2", "(d2)dε",
    "floor(2dε)", "round(dε / d3)", "ceil(-dε * 1.5)", "exact(d4 / d3)", "chance d3 / 3", "2d(chance 12.5‰) + 0.5", "(2dε)ro<0.6", "3d4 > 7.5",
];
#[rustfmt::skip]
const FRACTIONAL_MOVES: &[&str] = &[
    "X: X + roll dε", "X: X * 1.5 - 1@A", "Y: Y + (A ? 0.5)", "if roll chance min(1, abs(X)) { Y: Y + N }", "X: exact(X / 3) + A",
    "loop I over A { if I > X { X: I } }", "while roll chance 2‰ { X: X + 0.25 }", "while Y < 1.5 { Y: Y + roll d{0.5, 1} X: X + N }",
    "Y: roll d{1: abs(X), 2: 0.5}", "given X + roll d2 > 1.3", "X: min(X + 2@A, 1.2)", "loop I over {1..3} { X: X + roll d{0.1, 0} }",
];

#[rustfmt::skip]
const LEGAL_TURNS: &[&str] = &[
    "M: choose one of {1..3} where M != X µ I@S: I@S + roll d M - 1", "M: choose one of UP where [fits M] otherwise 0 µ UP: [UP without M] I@S: I@S + M",
    "F: roll d4 H: choose some of UP where H + 0 = F otherwise {} µ UP: [UP without H] if #H = 0 { result: 0 } C: C + 0.5",
    "H: roll each 2d2 H: choose at least 1 of H µ (3 - I)@S: H - X", "X: choose one of S where X > 1@S otherwise X µ",
    "loop J over {1, 2} { M: choose one of {0, 1} where M | J > 1 µ if M = 0 { break } if roll chance 30‰ { result: J } I@S: I@S + 1 }",
    "H: choose up to X of HERO.bag where #H != 1 µ HERO.hp: HERO.hp + #H - roll d2", "C: C + roll d{1.5: 20‰, 0: rest}",
    "if #HERO.bag > 0 { X: draw from HERO.bag }",
];
#[rustfmt::skip]
const LEGAL_LOOPS: &[&str] = &[
    "[turn of 1] X: [turn of 2]", "loop P over {2, 1} { Y: [turn of P] if Y > 1 { break } }",
    "Y: 0 while 1 { Y: Y + 1 [turn of Y] if Y = 2 | roll d2 = 1 { break } }", "[turn of (roll d2)] given X > 0 | N > 1",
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
            ('‰', _) => {
                text.push('%');
                continue;
            }
            ('~', _) => (&["A", "A", "A", "B"], 0),
            ('¥', _) => (POOLS, 0),
            ('£', _) => (&["2", "d3", "2d2"], 0),
            ('$', 0) => (&["0", "1", "2", "3", "I", "I", "I", "X", "X", "Y", "N"], 0),
            ('$', _) => (NUMBERS, less),
            ('%', 0) => (STATEMENTS, 2),
            ('%', _) => (BLOCKS, less),
            ('¶', _) => (RESULTS, 1),
            ('×', _) => (PAIRED_POOLS, 0),
            ('¿', _) => (PAIRINGS, 0),
            ('¡', _) => (&["X", "X + 9 * Y", "X + LOW", "X + (B = 1)", "X + (X = 5) * HIGH@A"], 0),
            ('¢', _) => (SMALL_DICE, 0),
            ('¤', 0) => (&["¢", "¢", "¢", "V", "V", "K", "{2, 1}"], 0),
            ('¤', _) => (DICE, less),
            ('§', _) => (SUFFIXES, 0),
            ('®', _) => (&[HELPERS], 0),
            ('¬', _) => (ROLLED_POOLS, 0),
            ('¦', _) => (FURTHER_ROLLS, 1),
            ('°', _) => (&[SET_UP], 0),
            ('¸', _) => (MOVES, 0),
            ('·', _) => (SMALL_MOVES, 0),
            ('¹', _) => (COUNTS, 0),
            ('²', _) => (OUTCOMES, 0),
            ('³', _) => (RECORD_DICE, 0),
            ('¼', _) => (GAME_LOOPS, 0),
            ('½', _) => (TURNS, 0),
            ('¨', _) => (OFFERS, 0),
            ('´', _) => (CLOSINGS, 0),
            ('¾', _) => (SCORES, 0),
            ('µ', _) => (&["", "", "to minimise"], 0),
            ('ª', _) => (WARS, 0),
            ('«', _) => (BLOWS, 0),
            ('º', _) => (&["A - B", "T", "T + 10 * A + H", "B > 0"], 0),
            ('α', _) => (&[BOARD], 0),
            ('β', _) => (CHANGES, 0),
            ('γ', _) => (REPEATS, 0),
            ('δ', _) => (STANDINGS, 0),
            ('ε', _) => (WEIGHTED_FACES, 0),
            ('ζ', _) => (FRACTIONAL_MOVES, 0),
            ('η', _) => {
                (&["X", "X + Y", "X ? Y", "floor(X * 4) + Y", "X + dε", "(a: X, b: Y)"], 0)
            }
            ('θ', _) => (FRACTIONAL_DICE, 0),
            ('ι', _) => (LEGAL_TURNS, 0),
            ('κ', _) => (&["", "given X != 2", "given X + roll d2 > N"], 0),
            ('λ', _) => (LEGAL_LOOPS, 0),
            ('ν', _) => (&["1@S - 2@S", "S + C", "C - HERO.hp", "1@S > 2@S", "X * 0.1 - #UP"], 0),
            _ => {
                text.push(hole);
                continue;
            }
        };
        text += &fill(choices[stream.below(choices.len() as u64) as usize], depth, stream);
    }
    text
}
