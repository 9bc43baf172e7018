//! Models against published values, and against other ways to get the same cells.

use super::value;

#[track_caller]
fn assert_near(code: &str, wanted: f64, within: f64) {
    let got: f64 = value(&format!("seed(1); {code}")).parse().unwrap();
    assert!((got - wanted).abs() <= within, "{got} is not {wanted} ± {within}");
}

#[test]
fn ising_has_onsagers_energy() {
    for (temperature, energy) in [(2.0, -1.7456), (3.0, -0.8173)] {
        let code = format!(
            r#"torus(32, 32); set_rule(#{{neighborhood: "von neumann", order: "random", act: |c| {{
                if c.chance(exp((8 - 4 * c.count(c.state)) / {temperature:?})) {{ c.state = 1 - c.state; }}
            }}}});
            fill(1.0); step(100);
            sequence(1, 100).map(|i| {{ step(4); sum_cells(|c| 2 - c.count(c.state)) / 1024.0 }}).mean()"#
        );
        assert_near(&code, energy, 0.025);
    }
}

/// Nagel and Schreckenberg's, with a top speed of 1, at half density, dawdling a quarter of the time.
#[test]
fn traffic_has_the_exact_flow() {
    let code = "torus(1000, 1); set_rule(#{fields: #{goes: 0}, phases: [
            #{next: |c| #{goes: if c.state == 1 && c.e == 0 && c.chance(0.75) { 1 } else { 0 }}},
            #{next: |c| c.state - c.goes + c.at(-1, 0).goes},
        ]});
        each_cell(|c| { c.state = c.x / 2 % 2; }); step(300);
        sequence(1, 50).map(|i| { step(4); sum_cells(|c| c.goes) / 1000.0 }).mean()";
    assert_near(code, 0.25, 0.008);
}

/// Nowak and May's share of cooperators.
#[test]
fn the_prisoners_dilemma_settles_at_its_share() {
    let code = "torus(64, 64); set_rule(#{fields: #{score: 0.0}, phases: [
            #{next: |c| #{score: (c.count(1) + c.state) * if c.state == 1 { 1.0 } else { 1.85 }}},
            #{next: |c| { let best = c; for o in c.neighbors { if o.score > best.score { best = o; } } best.state }},
        ]});
        fill(0.9); step(60); sequence(1, 60).map(|i| { step(); population() / 4096.0 }).mean()";
    assert_near(code, 0.32, 0.025);
}

#[test]
fn a_sandpile_ends_the_same_in_any_order() {
    let mut pile = [[0; 9]; 7];
    pile[3][4] = 200;
    while let Some((x, y)) = (0..63usize).map(|at| (at % 9, at / 9)).find(|&(x, y)| pile[y][x] > 3) {
        pile[y][x] -= 4;
        for (x, y) in [(x.wrapping_sub(1), y), (x + 1, y), (x, y.wrapping_sub(1)), (x, y + 1)] {
            pile.get_mut(y).and_then(|row| row.get_mut(x)).into_iter().for_each(|grains| *grains += 1);
        }
    }
    let topple =
        "act: |c| { let share = c.grains / 4; c.grains %= 4; for o in c.neighbors { o.grains += share; } }";
    let orders = ["shuffled", "random", "rows"].map(|order| format!("order: \"{order}\", {topple}"));
    let at_once = "next: |c| { let grains = c.grains % 4; for o in c.neighbors { grains += o.grains / 4; } #{grains: grains} }";
    for rule in orders.iter().map(String::as_str).chain([at_once]) {
        let code = format!(
            r#"set_grid("P9,7"); set_rule(#{{neighborhood: "von neumann", fields: #{{grains: 0}}, {rule}}});
            set_field("grains", 4, 3, 200); while sum_cells(|c| c.grains > 3) > 0 {{ step(); }} field("grains")"#
        );
        assert_eq!(value(&code), format!("{pile:?}"), "{rule}");
    }
}

#[test]
fn a_model_runs_as_the_rule_that_it_restates() {
    let billiards = "#{block: |b| { let n = [0, 8, 4, 3, 2, 5, 9, 7, 1, 6, 10, 11, 12, 13, 14, 15][b.nw + 2 * b.ne + 4 * b.sw + 8 * b.se];
        [n % 2, n / 2 % 2, n / 4 % 2, n / 8] }}";
    for (rule, model) in [
        ("B3/S23", "#{range: 1, next: |c| c.count() == 3 || c.state == 1 && c.count() == 2}"),
        ("B2/S34H", r#"#{neighborhood: "hex", next: |c| c.sum("state") in [[2], [3, 4]][c.state]}"#),
        ("R3,C2,S10-22,B12-16", "#{range: 3, next: |c| c.count() in [12..=16, 10..=22][c.state]}"),
        ("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15", billiards),
    ] {
        for grid in ["T18,14", "P17,13"] {
            let run = |rule: &str| {
                value(&format!(
                    r#"set_grid("{grid}"); seed(2); fill(0.3); set_rule({rule}); step(5); cells()"#
                ))
            };
            assert_eq!(run(model), run(&format!("\"{rule}\"")), "{rule} on {grid}");
        }
    }
}

#[test]
fn a_closure_too_rich_for_a_table_becomes_a_model() {
    let code = r#"torus(7, 5);
        set_rule(#{states: 16, next: |c| (c.n + c.ne + c.e + c.se + c.s + c.sw + c.w + c.nw) / 8});
        each_cell(|c| { c.state = (c.x * c.x + 5 * c.y) % 16; }); step(); field("state")"#;
    let state = |x: i32, y: i32| (x.rem_euclid(7).pow(2) + 5 * y.rem_euclid(5)) % 16;
    let mean = |x, y| ((0..9).map(|at| state(x + at % 3 - 1, y + at / 3 - 1)).sum::<i32>() - state(x, y)) / 8;
    let rows: Vec<Vec<_>> = (0..5).map(|y| (0..7).map(|x| mean(x, y)).collect()).collect();
    assert_eq!(value(code), format!("{rows:?}"));
}

/// Only a table runs on the plane.
#[test]
fn a_closure_that_fits_a_table_stays_one() {
    for next in [
        "if c.count() == 3 { 1 }",
        "#{state: c.n}",
        // It has few cases, though the first is one of 16^8.
        "if [c.n, c.e, c.s].contains(3) || c.ne > 0 || c.se > 0 || c.w > 0 || c.sw > 0 || c.nw > 0 { 1 } else { 0 }",
    ] {
        let states = if next.contains("contains") { 9 } else { 16 };
        assert_eq!(
            value(&format!("plane(); set_rule(#{{states: {states}, next: |c| {next}}}); step(); 1")),
            "1"
        );
    }
    let caught = "torus(4, 4); set_rule(#{next: |c| { let n = 0; try { n = c.x; } catch {} n == 1 }}); step(); population()";
    assert_eq!(value(caught), "4");
}
