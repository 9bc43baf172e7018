//! The board's functions under a model, and those for fields and parameters.

use crate::support::{Home, assert_errors, assert_values, eval};

/// Heat that spreads, with noise, and walkers that count their turns.
const SPOTS: &str = r#"
    torus(13, 9); seed(3);
    set_rule(#{name: "Spots", states: ["ground", "walker", "stone"], fields: #{u: 1.0, visits: 0},
        params: #{rate: [0.2, 0.0, 0.25], stride: [1, 1, 5]},
        phases: [#{next: |c| #{u: c.u + c.rate * c.laplacian("u") + 0.01 * c.random()}},
            #{actors: [1], act: |c| { c.visits += c.stride; let to = c.pick(0); if to != () { c.swap(to); } }}]});
    fn all() { [generation(), field("state"), field("u"), field("visits"), param("rate")] }
"#;

fn under_spots(check: fn(&[(&str, &str)]), cases: &[(&str, &str)]) {
    cases.iter().for_each(|(code, expected)| check(&[(&format!("{SPOTS}{code}"), expected)]));
}

#[test]
fn states_are_edited_as_under_a_rule() {
    let edits = r#"
        seed(5); fill([5, 2, 1]); place("glider", 12, 8); erase(rect(-2, -1, 5, 4)); paste(line(0, 5, 12, 5));
        toggle(1, 5); set(-1, -1); set_state(2, 2, 2); scatter(7); fill(10, 1, 5, 2, 0.5); place("block");
        [cells(), bounds(), population(), population(0), population(2), get(12, 8), state(15, 11), neighbors(0, 0),
            states(), grid(), sum_cells(|c| c.count(1) * c.x)]"#;
    let ordinary = eval(&format!("torus(13, 9); set_rule(\"23/3/3\"); {edits}"));
    assert_eq!(eval(&format!("{SPOTS}{edits}")).ok(), ordinary.ok());
}

#[test]
fn undo_and_redo_pass_through_every_kind_of_change() {
    let code = r#"
        let actions = [|| fill(0.3), || step(3), || set_param("rate", 0.1), || step(2), || set(1, 1),
            || set_field("u", 12, 8, [[5, 6], [7, 8]]), || seed(9), || step(7), || jump(6), || place("block"),
            || each_cell(|c| { c.u = c.random(); }), || step(), || torus(15, 11), || step(2), || clear(), || step()];
        let past = [];
        for action in actions { past.push(all()); action.call(); }
        past.push(all());
        for at in range(actions.len() - 1, -1, -1) { assert(undo()); assert_eq(all(), past[at]); }
        for at in 1..past.len() { assert(redo()); assert_eq(all(), past[at]); }
        past.len()"#;
    under_spots(assert_values, &[(code, "17")]);
}

#[test]
fn going_back_remembers_parameters_and_seeds() {
    let code = r#"
        fill(0.3); step(5); set_param("rate", 0.05); step(5); seed(8); step(5);
        let last = all(); jump(2); let early = param("rate"); jump(15);
        [early, all() == last]"#;
    under_spots(assert_values, &[(code, "[0.2, true]")]);
}

#[test]
fn a_long_run_of_edits_is_undone_and_dropped() {
    let code = r#"torus(1500, 1500); for i in 0..20000 { set_field("visits", i, i / 1500, i); }
        undo(); [field("visits", 19998, 13), field("visits", 19999, 13)]"#;
    under_spots(assert_values, &[(code, "[19998, 0]")]);
}

#[test]
fn the_population_follows_a_few_actors() {
    let code = r#"torus(300, 200);
        set_rule(#{states: 3, actors: [1], act: |c| { let to = c.at(1, c.random(0..2)); c.state = 2; to.state = 1; }});
        set(0, 0);
        for i in 0..20 { step(); if i == 9 { set_state(7, 100, 2); } assert_eq(population(1), 1); }
        [population(2), population(), sum_cells(|c| c.state == 2)]"#;
    assert_values(&[(code, "[21, 22, 21]")]);
}

#[test]
fn the_grid_the_rule_and_the_seed_come_in_any_order() {
    let calls = ["torus(7, 5)", "seed(4)", "set_rule(#{fields: #{u: 0.0}, next: |c| #{u: c.random()}})"];
    let results = [[0, 1, 2], [2, 1, 0], [1, 2, 0], [2, 0, 1]].map(|order| {
        eval(&format!("{}; step(2); field(\"u\")", order.map(|call| calls[call]).join("; "))).ok()
    });
    assert!(results.iter().all(|result| *result == results[0]), "{results:?}");
}

#[test]
fn what_fits_survives_another_grid_or_rule() {
    let start = r#"set_field("u", 2, 3, 7); set(2, 3); set_param("rate", 0.1);"#;
    let another = r#"set_rule(#{fields: #{u: 1.0, visits: 4}, next: |c| ()});"#;
    under_spots(
        assert_values,
        &[
            (
                &format!(
                    r#"{start} set_grid("P20,4"); [field("u", 2, 3), field("u", 19, 3), param("rate"), get(2, 3)]"#
                ),
                "[7.0, 1.0, 0.1, true]",
            ),
            (
                &format!(r#"{start} {another} [field("u", 2, 3), field("visits", 2, 3), get(2, 3)]"#),
                "[7.0, 4, true]",
            ),
            (
                r#"step(2); place("blinker"); set_rule("Life"); step(); [generation(), population()]"#,
                "[3, 3]",
            ),
            (
                &format!(r#"{start} set_rule("B3/S23:T40,20"); undo(); [field("u", 2, 3), width()]"#),
                "[7.0, 13]",
            ),
            (
                r#"place("glider"); let p = snapshot(); clear(); set_rule("Life"); paste(p); population()"#,
                "5",
            ),
        ],
    );
    under_spots(
        assert_errors,
        &[
            ("snapshot().with_rule(rule())", "is a model"),
            ("plane()", "finite torus"),
            ("set(12, 8); torus(5, 5)", "do not all lie"),
            ("set_state(0, 0, \"stone\"); set_rule(\"Life\")", "no state 2"),
        ],
    );
}

#[test]
fn a_model_comes_back_by_its_name() {
    let code = r#"let name = rule(); set_rule("Life"); set_rule(name); [rule(), param("rate")]"#;
    under_spots(assert_values, &[(code, r#"["Spots", 0.2]"#)]);
}

#[test]
fn a_slow_pass_over_many_cells_gets_a_warning() {
    let run = eval(r#"torus(250, 200); sum_cells(|c| is_def_var("c") && c.x == 0)"#);
    assert!(run.err.starts_with("warning: eval:1:"), "{run:?}");
    assert_eq!(run.ok(), "200");
}

#[test]
fn clearing_starts_a_new_trial() {
    let code = r#"step(); let first = field("u"); clear(); let cleared = sum_cells(|c| c.u); step();
        [cleared, field("u") == first]"#;
    under_spots(assert_values, &[(code, "[117.0, false]")]);
}

#[test]
fn a_failed_generation_leaves_the_last_whole_one() {
    let code = r#"torus(4, 2); set_rule(#{fields: #{k: 0}, order: "rows",
            act: |c| { c.k += 1; c.state = 1 - c.state; if c.k == 4 && c.x == 2 { throw "no"; } }});
        try { step(9) } catch {} [generation(), population(), sum_cells(|c| c.k)]"#;
    assert_values(&[(code, "[3, 8, 24]")]);
}

#[test]
fn the_step_handler_may_edit_a_model() {
    let code = r#"on_step(|| set_field("visits", generation(), 0, 9)); step(3);
        let row = field("visits")[0].extract(0, 5); undo(); [row, generation()]"#;
    under_spots(assert_values, &[(code, "[[0, 9, 9, 9, 0], 0]")]);
}

#[test]
fn what_needs_an_ordinary_rule_says_so() {
    let board = ["identify()", "census()", "search()", "solve(#{width: 3, height: 3})"];
    let patterns =
        ["evolve(1)", "identify()", "census()", "apgcode()", "populations(2)", "envelope(2)", "measure()"];
    let more = ["objects()", "rotor()", "phases()", "ships()", "rewind(1)", "predecessor()", "is_orphan()"];
    let methods = patterns.iter().chain(&more).map(|method| format!("snapshot().{method}"));
    for call in methods.chain(board.map(String::from)) {
        under_spots(assert_errors, &[(&format!("place(\"block\"); {call}"), "Spots")]);
    }
}

#[test]
fn a_wrong_field_or_parameter_is_named() {
    under_spots(
        assert_errors,
        &[
            (r#"field("visit")"#, "did you mean `visits`?"),
            (r#"param("rates")"#, "did you mean `rate`?"),
            (r#"set_param("rate", 1)"#, "from 0.0 to 0.25, not 1.0"),
            (r#"set_param("stride", 1.5)"#, "a whole number"),
            (r#"set_field("visits", 0, 0, 0.5)"#, "holds whole numbers"),
            (r#"set_field("u", 0, 0, [[1, 2], [3]])"#, "row 1 has 1"),
            (r#"set_field("u", 0, 0, [1, 2])"#, "[[1, 2, 3]]"),
            (r#"set_field("u", 0, 0, [sequence(0, 13)])"#, "too large"),
            (r#"set_field("state", 0, 0, 3)"#, "no state 3"),
            (r#"set_grid("P5,5"); set_field("u", 4, 4, [[1, 2]])"#, "cross the edge"),
            ("step(-1)", "backwards"),
        ],
    );
    assert_errors(&[(r#"field("u")"#, "no fields"), (r#"param("u")"#, "no fields or parameters")]);
}

#[test]
fn every_cell_is_visited_under_any_rule() {
    assert_values(&[
        (
            "torus(3, 2); each_cell(|c| { c.state = (c.x + c.y) % 2; }); field(\"state\")",
            "[[0, 1, 0], [1, 0, 1]]",
        ),
        ("set_rule(\"B2/S34H\"); fill(1.0); sum_cells(|c| c.count()) / population()", "6"),
        ("set_grid(\"P3,3\"); fill(1.0); [sum_cells(|c| c.count()), sum_cells(|c| 0.5)]", "[40, 4.5]"),
        (
            "each_cell(|c| if c.x < width() / 2 { set(c.x, c.y) }); let n = population(); undo(); [n, population()]",
            "[1960, 0]",
        ),
        ("try { each_cell(|c| { c.state = c.y; }) } catch {} population()", "0"),
        (
            "let draw = || sum_cells(|c| c.random()); seed(1); let a = draw.call(); let b = draw.call(); seed(1); [a == b, a == draw.call()]",
            "[false, true]",
        ),
        ("try { each_cell(|c| { throw 7; }) } catch (error) { return error; }", "7"),
        ("torus(3, 2); set_field(\"state\", 2, 1, [[1, 1]]); field(\"state\")", "[[0, 0, 0], [1, 0, 1]]"),
    ]);
    assert_errors(&[
        ("step(2); sum_cells(|c| 1 / (c.x - 3))", "cell (3, 0), generation 2: division by zero"),
        ("sum_cells(|c| { c.state = 1; 0 })", "can change a cell"),
        ("sum_cells(|c| if c.x > 0 { 1 })", "needs its `else`"),
        ("each_cell(|c| { c.state = 1; set(0, 0); })", "both its cells and the board"),
        ("plane(); sum_cells(|c| 1)", "finite grid"),
    ]);
}

#[test]
fn the_flag_gives_a_parameter_its_value() {
    let run = |code: &str, flag: &str| Home::new().run(&["eval", code, "--param", flag, "--threads", "2"]);
    assert_eq!(run(&format!("{SPOTS} param(\"rate\")"), "rate=0.125").ok(), "0.125");
    let within =
        "parallel_map(0..2, |i| { set_rule(#{params: #{k: [1, 0, 9]}, next: |c| 0}); param(\"k\") })";
    assert_eq!(run(within, "k=4").ok(), "[4, 4]");
    run(SPOTS, "rat=0.1").fails(1, "did you mean `rate`?");
    run(SPOTS, "rate=2").fails(1, "from 0.0 to 0.25");
    run("step()", "rate=0.1").fails(1, "no rule with parameters");
    run(SPOTS, "rate").fails(2, "feed=0.04");
}

#[test]
fn items_of_parallel_map_have_a_model_each() {
    let code = format!(
        r#"{SPOTS} fill(0.3); let before = all();
        let sums = parallel_map([0.1, 0.1, 0.2, 0.2, 0.0], |rate| {{ set_param("rate", rate); step(3); sum_cells(|c| c.u * c.visits) }});
        assert_eq(all(), before); assert(sums[0] != sums[1]); sums"#
    );
    let [one, three] = ["1", "3"].map(|threads| Home::new().run(&["eval", &code, "--threads", threads]).ok());
    assert_eq!(one, three);
}

#[test]
fn a_model_near_the_memory_limit_runs_without_a_past() {
    let run = |code: &str| {
        let model = "torus(1000, 1000); set_rule(#{fields: #{k: 0}, actors: [1], act: |c| { c.k += 1; }});";
        Home::new().run(&["eval", &format!("{model} set(5, 5); step(4); {code}"), "--max-memory", "30M"])
    };
    assert_eq!(run(r#"for i in 0..9 { set(i, 0); step(); } field("k", 5, 5)"#).ok(), "13");
    assert_eq!(run("each_cell(|c| { c.k = 2; }); step(); sum_cells(|c| c.k)").ok(), "2000001");
    run("jump(1)").fails(1, "too large to keep its past");
    run("torus(3000, 3000)").fails(3, "of memory");
}
