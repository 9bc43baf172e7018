//! Seeded random models, as vectors and as machine code, against Rhai's own run of their closures.

use super::{agreed_with_tally, seeds};
use crate::session::Random;

/// In a form, `I` is a whole number, `F` a float, `B` a condition, `C` a cell, `T` a state and `S` a statement.
/// The last few of each list end the nesting.
const WHOLES: (&[&str], usize) = (
    &[
        "(I + I)",
        "(I - I)",
        "(I * I)",
        "(I / (I | 1))",
        "(I % 3)",
        "(I / 2)",
        "(I & I)",
        "(I >> 1)",
        "(I << T)",
        "(I ** 2)",
        "abs(I)",
        "(-I)",
        "min(I, I)",
        "max(I, I)",
        "I.clamp(-2, 5)",
        "sign(I)",
        "F.to_int()",
        "(if B { I } else { I })",
        "(switch T { 0 => I, 1 if B => I, _ => I })",
        "table[T]",
        "[I, I, I][T]",
        "long[abs(I) % 9]",
        "twice(I)",
        "around(C)",
        "C.count(T)",
        "C.k",
        "C.state",
        "C.sum(\"k\")",
        "C.x",
        "C.laplacian(\"state\")",
        "C.sum(\"k\", [[1, -2, 3]])",
        "C.neighbors.len()",
        "c.random(-1..=T)",
        "c.random(0..5)",
        "c.count()",
        "c.count(\"b\")",
        "c.ne",
        "c.y",
        "c.generation",
        "c.n",
        "c.steps",
        "i",
        "2",
        "7",
    ],
    11,
);
const FLOATS: (&[&str], usize) = (
    &[
        "(F + F)",
        "(F - I)",
        "(F * F)",
        "(I / 4.0)",
        "(F / (1.0 + F.abs()))",
        "sqrt(abs(F))",
        "floor(F)",
        "sin(F)",
        "min(F, F)",
        "F.clamp(-1.0, 2.0)",
        "(F.clamp(0, 1) * 1.0)",
        "I.to_float()",
        "(if B { F } else { F })",
        "C.u",
        "C.laplacian(\"u\")",
        "C.sum(\"u\", weights)",
        "c.sum(\"u\")",
        "c.random()",
        "c.rate",
        "half",
        "f",
        "0.3",
    ],
    6,
);
const CONDITIONS: (&[&str], usize) = (
    &[
        "(I < I)",
        "(I == I)",
        "(I >= F)",
        "(F > F)",
        "(F == F)",
        "(B && B)",
        "(B || B)",
        "!B",
        "(B != B)",
        "(I in 1..4)",
        "(I in [2, I])",
        "I.is_odd()",
        "(C == C)",
        "(c.pick(T) != ())",
        "c.chance(0.4)",
        "(c.state == 1)",
    ],
    2,
);
const CELLS: (&[&str], usize) = (
    &[
        "C.at(T - 1, 1)",
        "(if B { C } else { C })",
        "(c.pick(T) ?? C)",
        "c.neighbors[c.random(0..2)]",
        "c.at(-2, 0)",
        "o",
        "c",
    ],
    3,
);
const STATES: (&[&str], usize) = (&["(abs(I) % 3)", "C.state", "c.s", "1", "0"], 3);
const READING: (&[&str], usize) = (
    &[
        "i += I;",
        "f = F;",
        "o = C;",
        "if B { S } else { S }",
        "if B { return #{k: I}; }",
        "if B && B && B { return; }",
        "for near in c.neighbors { if near.u > o.u { o = near; } S }",
        "for (near, n) in o.neighbors { if B { continue; } i += n * near.state; if B { break; } }",
        "for n in 0..c.count(1) { f += n; }",
        "for n in [I, 2] { i -= n; }",
        "if i > 30 { throw i; }",
        "let counts = [0, 0, 0]; counts[T] += 1; counts[T] += 2; i += counts[1];",
        "let m = #{a: I}; m.b = F; if B { m.a -= 1; } f = m.a + m.b;",
        "i += o.neighbors.filter(|n| n.k > 0).len();",
        "while i > 3 { i /= 2; }",
        "i += 1;",
    ],
    2,
);
const WRITING: (&[&str], usize) = (
    &[
        "o.k += I % 5;",
        "c.u = F.clamp(-9.0, 9.0);",
        "o.u -= 1;",
        "c.at(1, 0).state = T;",
        "c.neighbors[1].k = I % 9;",
        "c.state = if B { \"a\" } else { \"c\" };",
        "c.swap(C);",
        "if B { o.clear(); }",
        "o = c.anywhere(T) ?? C;",
        "let to = c.pick(T); if to != () { S to.swap(o); }",
        "let all = [C, o]; all[0].k = all[1].state;",
        "for near in c.neighbors { near.k += 1; }",
        "c.pick(1)?.clear();",
        "c.k -= 1;",
    ],
    3,
);

struct Writer {
    random: Random,
    may_write: bool,
}

impl Writer {
    fn pick<'a>(&mut self, choices: &[&'a str]) -> &'a str {
        choices[self.random.below(choices.len() as u128) as usize]
    }

    fn fill(&mut self, form: &str, depth: usize) -> String {
        let part = |letter| {
            let (forms, leaves) = match letter {
                'I' => WHOLES,
                'F' => FLOATS,
                'B' => CONDITIONS,
                'C' => CELLS,
                'T' => STATES,
                'S' if self.may_write && self.random.fraction() < 0.6 => WRITING,
                'S' => READING,
                other => return other.to_string(),
            };
            let form = self.pick(if depth == 0 { &forms[forms.len() - leaves..] } else { forms });
            self.fill(form, depth.saturating_sub(1))
        };
        form.chars().map(part).collect()
    }

    fn phase(&mut self) -> String {
        const START: &str = "let i = c.k; let f = c.u; let o = c;";
        self.may_write = self.random.fraction() < 0.35;
        if self.may_write {
            let order = self.pick(&["order: \"rows\"", "order: \"random\"", "actors: [1, 2]"]);
            return format!("#{{{order}, act: |c| {{ {START} {} }}}}", self.fill("S S S", 3));
        }
        let result = self.pick(&[
            "#{state: T, k: (i + I) % 50, u: (f + F).clamp(-9.0, 9.0)}",
            "if B { T } else if B { #{u: i} } else if B { \"c\" }",
            "#{k: i % 7, u: f}",
        ]);
        format!("#{{next: |c| {{ {START} {} }}}}", self.fill(&format!("S S {result}"), 3))
    }
}

fn model(seed: i64) -> String {
    let mut writer = Writer { random: Random::seeded(seed), may_write: false };
    let grid = writer.pick(&[
        "torus(7, 5)",
        "torus(2, 3)",
        "set_grid(\"P6,4\")",
        "torus(37, 2)",
        r#"set_grid("P34,2")"#,
        "torus(1, 2)",
    ]);
    let near = writer.pick(&[
        "range: 1",
        "neighborhood: \"von neumann\"",
        "neighborhood: \"von neumann\", range: 2",
    ]);
    let phase = writer.phase();
    format!(
        r#"fn twice(n) {{ if n > 9 {{ return 1; }} 2 * n }}
fn around(cell) {{ cell.at(0, 1).k + cell.w }}
let half = 0.5; let table = [4, -1, 0]; let long = [3, 1, 4, 1, 5, 9, 2, 6, 5];
let weights = [[0.5, 0, 1], [0, -2, 0], [0.25, 0, 0]];
seed({seed}); {grid};
set_rule(#{{states: ["a", "b", "c"], fields: #{{k: 1, u: 0.5}}, params: #{{rate: [0.25, 0.0, 1.0], steps: [2, 0, 9]}}, {near},
    phases: [{phase}]}});
each_cell(|c| {{ c.state = c.random(0..3); c.k = c.random(-3..6); c.u = c.random(-8..9) / 4.0; }});
for round in 0..3 {{ step(); set_param("steps", round); print([field("state"), field("k"), field("u")]); }}"#
    )
}

#[test]
fn random_models_mean_what_rhai_means() {
    let (mut finished, mut vectors, mut others) = (0, 0, 0);
    for (lines, tally) in seeds(0..120).map(|seed| agreed_with_tally(&[&model(seed)])) {
        finished += usize::from(lines.len() == 3);
        vectors += tally.as_vectors;
        others += tally.cell_by_cell;
    }
    assert!(2 * finished > seeds(0..120).count(), "only {finished} ran to their end");
    assert!(vectors > others, "{vectors} were done as vectors, and {others} not");
}
