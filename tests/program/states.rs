//! Many states in scripts, on the command line and in the game.

use crate::support::{Home, eval};

const FIRE: &str = r#"torus(70, 50); set_rule(#{name: "Fire", states: 3, neighborhood: "von neumann", next: |c| switch c.state {
    0 => c.chance(0.25), 1 => if c.count(2) > 0 || c.chance(0.01) { 2 } else { 1 }, _ => 0 }});"#;

const MARKED: &str = "x = 5, y = 3, rule = LifeHistory\n.C2.D$2.A$3A.B!\n";

#[test]
fn scripts_read_and_write_states() {
    let code = r#"set_rule("/2/3"); set_state(5, 5, 2); set(6, 5); let before = snapshot(); step(); set_state(0, 0, 2); undo(); undo();
        [states(), state(5, 5), get(5, 5), population(), population(2), cells()[0].state, snapshot() == before, pattern(cells()) == before]"#;
    assert_eq!(eval(code).ok(), "[3, 2, true, 2, 1, 2, true, true]");
    assert_eq!(
        eval(r#"set_rule("WireWorld"); paste(pattern("BA.C")); show()"#).ok().lines().next(),
        Some("BA.C")
    );
    assert_eq!(eval(r#"set_rule("/2/4"); seed(1); fill([0, 1, 0, 3]); [population(), population(2), population(3) / 100]"#).ok(), "[3920, 0, 29]");
    assert_eq!(
        eval(r#"set_rule("/2/3"); set_state(1, 1, 2); let a = cells(); set(1, 1); a == cells()"#).ok(),
        "false"
    );
    assert_eq!(eval("place([#{x: 0, y: 0, state: 0}, #{x: 1, y: 0, state: 2}]); population()").ok(), "2");
    eval("pattern([[0, 0, 2]]).census()").fails(1, "no state 2");
    eval("set_state(1, 1, 2)").fails(1, "no state 2");
    eval(r#"set_rule("/2/3"); set_state(1, 1, 2); set_rule("Life")"#).fails(1, "no state 2");
    eval("fill([1, 1, 1])").fails(1, "has 2 states");
}

#[test]
fn chance_follows_the_seed_whenever_it_is_given() {
    let ending = |before: &str, after: &str| {
        eval(&format!("{before} {FIRE} {after} step(30); snapshot().cells()")).ok()
    };
    let first = ending("seed(5);", "");
    assert_eq!(ending("", "seed(5);"), first);
    assert_eq!(ending("seed(5);", "step(20); undo(); step(9); jump(0);"), first);
    assert_ne!(ending("seed(6);", ""), first);
    eval(&format!("{FIRE} identify()")).fails(1, "depends on chance");
    eval(&format!("{FIRE} plane(); step()")).fails(1, "finite");
}

#[test]
fn mistakes_in_a_rule_are_named() {
    for (rule, cause) in [
        ("|alive, n| n == 3 && random() < 0.9", "chance"),
        ("|block| generation() > 1", "cannot call generation()"),
        ("#{next: |c| get(1, 1)}", "c.at(dx, dy).state"),
        ("#{states: 3, next: |c| c.state + 1}", "from 0 to 2, not 3"),
        ("#{colours: [], next: |c| 0}", "did you mean `colors`"),
        (r#"#{states: 3, colors: ["red"], next: |c| 0}"#, "3 states but 1 colors"),
        (r#"#{neighborhood: "von neumann", next: |c| c.ne}"#, "neighborhood"),
        ("#{states: 3}", "needs `next`"),
        ("#{next: |c| c.count > 3}", "call it as c.count()"),
        ("#{next: |c| c.state()}", "with no brackets"),
        ("#{next: |c| c.state()}", "`state` does not take (grid cell)"),
        ("#{next: |c| c + 1}", "a cell is no number"),
        ("|c| c.state", "is a map"),
        (r#"#{colors: ["red", "light blue"], next: |c| 0}"#, r#""light blue" is not a colour"#),
    ] {
        eval(&format!("set_rule({rule})")).fails(1, cause);
    }
    eval("set_rule(#{next: |c| c.state > 1})").fails(0, "whatever it sees");
}

#[test]
fn states_go_by_their_names_too() {
    let code = r#"set_rule(#{states: ["off", "on", "new"], next: |c| if c.count("on") > 0 { "new" } else { "off" }});
        set_state(5, 5, "on"); step(); [population("new"), snapshot().layer("on").population]"#;
    assert_eq!(eval(code).ok(), "[8, 0]");
}

#[test]
fn a_two_state_rule_keeps_its_colours_in_a_file() {
    let home = Home::new();
    let code = r#"set_rule(#{name: "Two", colors: ["white", "blue"], next: |c| c.count() == 3}); place("glider");
        save("a.rle"); load("a.rle"); save("a.svg"); rule()"#;
    assert_eq!(home.run(&["eval", code]).ok(), "Two");
    assert!(home.read("a.svg").contains("#0000ff"));
}

#[test]
fn a_rule_written_in_a_script_travels_in_its_files() {
    let home = Home::new();
    let rule = "#{name: \"My wires\", states: 4, next: |c| [0, 2, 3, if c.count(1) in 1..=2 { 1 } else { 3 }][c.state]}";
    home.run(&[
        "eval",
        &format!(r#"plane(); set_rule({rule}); paste(pattern("BACCC")); save("a.rle"); save("a.mc")"#),
    ])
    .ok();
    assert!(home.read("a.rle").contains("!\n\n@RULE My-wires\n\n@TREE"));
    for file in ["a.rle", "a.mc"] {
        let summary = home.run(&["step", file, "-n", "2", "--json"]).json();
        assert_eq!(
            (&summary["rule"], &summary["states"]),
            (&"My-wires".into(), &serde_json::json!({"1": 1, "2": 1, "3": 3}))
        );
    }
    let by_name = r#"load("a.rle"); let name = rule(); clear(); set_rule("Life"); set_rule(name); states()"#;
    assert_eq!(home.run(&["eval", by_name]).ok(), "4");
    assert_eq!(
        eval(r#"set_rule(#{name: "Seeds", states: 3, next: |c| c.n}); set_rule(rule()); states()"#).ok(),
        "3"
    );
    assert!(home.shell("step glider --json").json().get("states").is_none());
}

#[test]
fn tables_are_found_where_they_are_said_to_be() {
    let home = Home::new();
    home.write(
        "tables/Turn.rule",
        "@RULE Turn\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,2\n",
    );
    home.write("a.rle", "x = 2, y = 1, rule = Turn\nAB!");
    home.shell("step a.rle").fails(1, "--rules");
    for line in ["step a.rle --json --rules tables", "step a.rle --json --rule tables/Turn.rule"] {
        assert_eq!(home.shell(line).json()["population"], 5);
    }
    assert_eq!(home.shell("step a.rle --json --rule /2/3 -n 0").json()["states"]["2"], 1);
    assert_eq!(
        home.run(&["eval", r#"set_rule("tables/Turn.rule:T9,9"); [states(), width()]"#]).ok(),
        "[3, 9]"
    );
    // A script may read a file that it is given, but not what lies beside that.
    home.write("../out/a.rle", &home.read("a.rle"));
    home.write("../out/Turn.rule", &home.read("tables/Turn.rule"));
    home.write("open.rhai", "read(ARGS[0]);");
    home.shell("run open.rhai ../out/a.rle").fails(1, "--rules");
    home.shell("run open.rhai ../out/a.rle --allow-read ../out").ok();
    home.run(&["eval", r#"set_rule("../Turn.rule")"#]).fails(1, "the sandbox refuses");
}

#[test]
fn larger_than_life_is_refused_a_twisted_grid_at_once() {
    let (rule, grid) = (r#"set_rule("Bosco's Rule");"#, r#"set_grid("K40*,40");"#);
    for code in [format!("{rule}{grid}"), format!("{grid}{rule}")] {
        eval(&code).fails(1, "Larger than Life runs on");
    }
    Home::new()
        .run(&["eval", "1", "--rule", "Bosco's Rule", "--grid", "K40*,40"])
        .fails(1, "Larger than Life");
    assert_eq!(eval(&format!(r#"{rule} set_rule("B3/S23:K40*,40"); grid()"#)).ok(), "K40*,40");
}

#[test]
fn programs_see_marks_unless_they_decline() {
    let home = Home::new();
    home.write("a.rle", MARKED);
    let code = r#"load("a.rle"); step(4); `${rule()} ${population()} ${state(4, 0)}`"#;
    assert_eq!(home.run(&["eval", code]).ok(), "LifeHistory 5 4");
    assert_eq!(home.run(&["eval", "--keep-marks", code]).ok(), "LifeHistory 5 4");
    assert_eq!(home.run(&["eval", code, "--keep-marks=false"]).ok(), "B3/S23 5 0");
    assert_eq!(home.run(&["eval", &format!("keep_marks(false); {code}")]).ok(), "B3/S23 5 0");
    assert_eq!(home.pipe(&[], &format!("{MARKED}rule()\n")).ok(), "LifeHistory");
}

#[cfg(unix)]
#[test]
fn the_game_names_a_well_known_rule_with_states() {
    use crate::terminal::Terminal;
    let home = Home::new();
    for (rule, shown) in [("/2/3", "Brian's Brain"), ("/2/77", "/2/77"), ("HighLife", "B36/S23")] {
        Terminal::start(&home, &["play", "--rule", rule]).shows(shown).leave();
    }
}

#[cfg(unix)]
#[test]
fn the_game_shows_marks_in_their_colours_and_resumes_them() {
    use crate::terminal::Terminal;
    let colours = |game: &mut Terminal| {
        let screen = game.screen();
        let cells = (0..20)
            .flat_map(|row| (0..80).map(move |column| (row, column)))
            .filter_map(|(row, column)| screen.cell(row, column));
        let drawn = cells.filter(|cell| cell.contents() == "█").map(|cell| format!("{:?}", cell.fgcolor()));
        drawn.collect::<std::collections::BTreeSet<_>>().len()
    };
    let home = Home::new();
    home.write("a.rle", MARKED);
    Terminal::start(&home, &["play", "a.rle"])
        .status(0, 5)
        .shows("LifeHistory")
        .press("\r")
        .status(1, 5)
        .leave();
    let mut game = Terminal::start(&home, &["play", "--resume"]);
    game.status(1, 5)
        .shows("LifeHistory")
        .until("live cells, trail and marks", |game| colours(game) >= 3)
        .leave();
    Terminal::start_with(&home, &["play", "--resume"], (80, 24), &[("NO_COLOR", "1")])
        .shows("DD")
        .shows("BB")
        .leave();
    Terminal::start(&home, &[])
        .ready()
        .paste(MARKED)
        .press("\r")
        .shows("LifeHistory on the")
        .ready()
        .paste("x = 1, y = 1, rule = LifeSuper\nS!\n")
        .press("\r")
        .shows("LifeSuper on the");
}

#[test]
fn a_rule_that_is_set_follows_the_scripts_seed() {
    let home = Home::new();
    home.run(&["eval", &format!(r#"seed(3); {FIRE} save("a.rle")"#)]).ok();
    let saved = home.read("a.rle");
    home.write("table.rule", &saved[saved.find("@RULE").unwrap()..]);
    let run = |code: &str| home.run(&["eval", &format!("{code} step(30); snapshot().hash()")]).ok();
    let wanted = run(&format!("seed(4); {FIRE}"));
    assert_eq!(run(r#"seed(4); set_rule("table.rule:T70,50");"#), wanted);
    assert_eq!(run(r#"set_rule("table.rule:T70,50"); set_rule("Life"); seed(4); set_rule("Fire");"#), wanted);
    assert_eq!(run(&format!(r#"seed(9); {FIRE} set_rule("Life"); seed(4); set_rule("Fire");"#)), wanted);

    let unseeded = || home.run(&["eval", "step(30); snapshot().hash()", "--rule", "table.rule"]).ok();
    assert_ne!(unseeded(), unseeded());
    assert_eq!(home.shell("info a.rle --json").json()["kind"], "unknown");
}

#[test]
fn each_trial_after_a_clear_has_its_own_chances() {
    let trials = |start: &str| {
        let trial = "set_rule(#{states: 2, next: |c| c.chance(0.5)}); step(2); print(snapshot().rle().len() * 10000 + population())";
        eval(&format!("seed(1); for n in 0..3 {{ {start} {trial} }}")).ok()
    };
    let distinct = |text: &str| std::collections::BTreeSet::from_iter(text.lines()).len();
    assert_eq!((distinct(&trials("clear();")), trials("clear();")), (3, trials("clear();")));
    assert_eq!(
        [trials("seed(1); clear();"), trials("clear(); seed(1);")].map(|text| distinct(&text)),
        [1, 1]
    );
}

#[test]
fn a_state_that_is_compared_with_a_name_is_an_error() {
    let error =
        |next: &str| eval(&format!(r#"set_rule(#{{states: ["well", "ill"], next: |c| {next}}})"#)).err;
    assert!(error(r#"if c.state == "ill" { 0 } else { c.n }"#).contains("a state is a number"));
    assert!(error(r#"switch c.state { "well" => 1, _ => c.n }"#).contains("a state is a number"));
    assert_eq!(error(r#"if c.state == 1 { "well" } else { c.count("ill") > 0 }"#), "");
    assert_eq!(error(r#"{ let m = #{state: "ill"}; m.state == "ill" && c.n == 1 }"#), "");
}
