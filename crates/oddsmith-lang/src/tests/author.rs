//! Programs for the property test.

use std::fmt::Write;

use oddsmith_dice::Stream;

/// Writes random functions of two rolls and a number, which read them in every way there is.
pub(super) struct Author(pub(super) Stream);

impl Author {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.0.below(choices.len() as u64) as usize]
    }

    /// Fills each of a template's holes: `$` with a number, `~` with a roll and `?` with a comparison.
    fn fill(&mut self, template: &str, depth: u32) -> String {
        let fill = |hole| match hole {
            '$' => self.number(depth),
            '~' => self.pick(&["A", "A", "A", "B"]).to_owned(),
            '?' => self.pick(&["=", "=", ">=", "<", ">", "<=", "!="]).to_owned(),
            _ => hole.to_string(),
        };
        template.chars().map(fill).collect()
    }

    fn number(&mut self, depth: u32) -> String {
        const LEAVES: &[&str] = &["0", "1", "2", "3", "I", "I", "I", "X", "X", "Y", "N"];
        const BRANCHES: &[&str] = &[
            "(~ ? I)",
            "(I@~)",
            "(~ ? $)",
            "($ ? ~)",
            "($@~)",
            "({1, $}@~)",
            "({1..$}@~)",
            "(#~)",
            "(~ + $)",
            "(#~@~)",
            "[count $ in ~]",
            "[count {$, 3} in ~]",
            "[~ contains $]",
            "($@[reverse ~])",
            "($@[sort ~])",
            "[largest set in ~]",
            "[longest straight in ~]",
            "[sets of $ in ~]",
            "(A ? B)",
            "($@{~, 2})",
            "($ + $)",
            "($ - $)",
            "($ * $)",
            "($ / $)",
            "($ ? $)",
            "($ & $)",
            "($ | $)",
            "(!$)",
            "[highest of $ and $]",
            "[first of ~ over $]",
            "[twice $]",
            "[lowest of $ and $]",
            "(X + 1)",
            "(Y ? 2)",
            "(1@[sort L])",
            "({1, 2}@[sort L])",
            "(2@L)",
            "(L ? 2)",
            "[maximum of d{L, 0}]",
            "[inherited]",
            "[walk ~ from 1 with $]",
            "[climb ~ from 1 with 0]",
            "(Y@~)",
            "(X@~)",
        ];
        let template = self.pick(if depth == 0 { LEAVES } else { BRANCHES });
        let depth = self.0.below(depth.max(1).into()) as u32;
        self.fill(template, depth)
    }

    fn block(&mut self, depth: u32) -> String {
        const SIMPLE: &[&str] = &[
            "X: $",
            "X: X + $",
            "Y: Y + $",
            "Y: $",
            "N: $",
            "LEFT: $",
            "L: {L, $}",
            "L: {$, L}",
            "Y: Y + 1",
            "X: X + 1",
            "X: ~ ? $",
            "Y: [highest of Y and $]",
            "if $ { result: $ }",
            "if $ ? 2 { result: d{} }",
        ];
        const COMPOUND: &[&str] = &[
            "loop I over {1..4} {%}",
            "loop I over [reverse {1..4}] {%}",
            "loop I over {1..#~} {%}",
            "loop I over ~ {%}",
            "if $ {%}",
            "if $ ? $ {%} else {%}",
            "A: [reverse B] A: {A} %",
        ];
        let mut block = String::new();
        for _ in 0..=self.0.below(2) {
            let compound = depth > 0 && self.0.below(3) > 0;
            let template = self.pick(if compound { COMPOUND } else { SIMPLE });
            for character in self.fill(template, 2).chars() {
                if character == '%' {
                    block += &self.block(depth - 1)
                } else {
                    block.push(character)
                }
            }
            block.push('\n');
        }
        block
    }

    pub(super) fn program(&mut self) -> String {
        const POOLS: &[&str] = &[
            "3d4",
            "4d3",
            "2d5",
            "d4",
            "5d2",
            "3d{1,1,2,4}",
            "3d{-1,0,3}",
            "(2d3, d4)",
            "4d3kh2",
            "4d3dl1dh1",
            "2d2!",
            "{3,1}",
        ];
        let mut program = String::from(
            "set \"explode depth\" to 1  LEFT: 1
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
             function: inherited { X: X + (A = 2) result: X }\n",
        );
        program += self.pick(&["", "", "set \"position order\" to \"lowest first\"\n"]);
        program += self.pick(&["", "", "", "", "set \"maximum function depth\" to 5\n"]);
        let (body, last) = (
            self.block(2),
            self.pick(&[
                "X + 7 * Y",
                "X + $",
                "X + $",
                "X + LEFT",
                "Y ? 2",
                "$",
                "X + 1@[sort L]",
                "X + 2@L",
                "A",
                "X + d2",
            ]),
        );
        let (last, first, second) = (self.fill(last, 1), self.pick(POOLS), self.pick(POOLS));
        let number = self.pick(&["2", "d3", "2d2"]);
        writeln!(
            program,
            "function: f A:s and B:s with N:n {{ X: 0 Y: 1 I: 2 L: {{}}\n{body} result: {last} }}"
        )
        .unwrap();
        program + &format!("output [f {first} and {second} with {number}]")
    }
}
