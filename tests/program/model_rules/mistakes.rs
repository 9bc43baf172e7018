//! What is said about a wrong model.

use crate::support::{Home, eval};

#[test]
fn a_wrong_map_is_refused_when_it_is_set() {
    for (keys, cause) in [
        ("feilds: #{}", "did you mean `fields`"),
        ("fields: [1]", "must be a map"),
        ("fields: #{u: \"a\"}", "`u` must start at a number"),
        ("fields: #{u: 1.0 / 0.0}", "finite"),
        ("fields: #{x: 0}", "has c.x already"),
        ("fields: #{tag: 0}", "has a tag already"),
        ("fields: #{\"a b\": 0}", "cannot be called `a b`"),
        ("fields: #{u: 0}, params: #{u: [1, 0, 2]}", "both a field and a parameter"),
        ("params: #{p: 0.5}", "[value, least, most]"),
        ("params: #{p: [0.0, 0.5, 1.0]}", "not from 0.5 to 1.0"),
        ("range: 0", "from 1 to 500"),
        ("range: 1000000000000", "from 1 to 500"),
        ("order: \"rows\"", "goes with `act`"),
        ("act: |c| 0", "`next` and `act` need an order"),
        ("phases: [#{next: |c| 0}]", "belongs in one of those"),
        ("fields: #{heat: 0}, show: \"haet\"", "did you mean `heat`"),
        ("show: #{field: \"state\", colors: \"virids\"}", "did you mean `viridis`"),
        ("show: #{field: \"state\", colours: []}", "did you mean `colors`"),
        ("show: #{field: \"state\", colors: [\"red\"]}", "from 2 to 256 colors"),
        ("show: #{field: \"state\", range: [1, 1]}", "must rise"),
    ] {
        eval(&format!("set_rule(#{{{keys}, next: |c| 0}})")).fails(1, cause);
    }
    for (rule, cause) in [
        ("#{act: |c| 0, order: \"row by row\"}", "\"shuffled\", \"random\" or \"rows\""),
        ("#{states: [\"sea\", \"fish\"], actors: [\"fsh\"], act: |c| 0}", "did you mean `fish`"),
        ("#{actors: [2], act: |c| 0}", "0 to 1"),
        ("#{phases: []}", "from 1 to 64"),
        ("#{phases: [#{next: |c| 0}, #{atc: |c| 0}]}", "phase 2: a phase has no `atc`"),
        ("#{act: |a, b| 0}", "takes one argument"),
        ("#{act: |c| { import \"a\" as a; }}", "top of the file"),
        ("#{act: |c| shape.population}", "use its cells()"),
        ("#{act: |c| deep}", "nested more than"),
        ("#{next: |c| #{u: 1}}", "`fields`"),
    ] {
        let before = "let shape = pattern(\"glider\"); let deep = []; for i in 0..99 { deep = [deep]; }";
        eval(&format!("{before} set_rule({rule})")).fails(1, cause);
    }
    eval("pattern(\"glider\").with_rule(#{act: |c| 0})").fails(1, "is a model");
}

#[test]
fn a_failed_step_gives_its_line_cell_and_generation_and_is_taken_back() {
    for (closure, cause) in [
        ("next: |c| #{u: c.uu}", "did you mean `u`"),
        ("next: |c| #{kk: 1}", "did you mean `k`"),
        ("next: |c| #{k: 1 / (c.x - 3)}", "division by zero"),
        ("next: |c| #{k: 9223372036854775807 + c.x}", "overflow"),
        ("next: |c| #{k: 0.5}", "holds whole numbers"),
        ("next: |c| #{u: 1.0 / 0.0}", "infinite"),
        ("next: |c| c.x", "no state 3"),
        ("next: |c| c.sum(\"u\", [[1, 1]])", "must be odd"),
        ("next: |c| { c.u = 5.0; }", "act"),
        ("act: |c| { let o = c.pick(1); o.k = 2; }", "()"),
        ("act: |c| { count += 1; }", "count in a field"),
        ("act: |c| { set(1, 1); }", "cannot call set()"),
        ("act: |c| { throw \"enough\"; }", "enough"),
    ] {
        let (key, body) = closure.split_once(": |c| ").unwrap();
        let home = Home::new();
        let script = format!(
            "let count = 0; torus(5, 4); set_rule(#{{fields: #{{u: 0.0, k: 0}}, phases: [#{{act: |c| {{ c.k += 1; }}}},\n\n\
             #{{{key}: |c| if c.generation == 2 && c.x == 3 && c.y == 1 {{ {body} }}}}]}}); save(\"a.npz\");"
        );
        let step = "try { step(5) } catch (error) { print(error) } print([generation(), sum_cells(|c| c.k)])";
        home.write("a.rhai", &(script + step));
        let loaded = format!("load(\"a.npz\"); {step}");
        for args in [&["run", "a.rhai"][..], &["eval", &loaded], &["eval", "--interpret", &loaded]] {
            let out = home.run(args).ok();
            let has_all =
                ["cell (3, 1), generation 2: ", cause, "[2, 40]"].iter().all(|part| out.contains(part));
            assert!(out.starts_with("a.rhai:3:") && has_all, "{closure} {args:?}: {out}");
        }
    }
}

#[test]
fn an_error_in_a_library_names_that_file() {
    let home = Home::new();
    home.write("lib.rhai", "\n\nfn share(n) {\n  6 / n\n}");
    home.write(
        "a.rhai",
        "import \"lib\" as lib; set_rule(#{range: 1, next: |c| lib::share(c.x) > 0}); step();",
    );
    let report = home.run(&["run", "a.rhai"]).err;
    let parts =
        ["cell (0, 0), generation 0: division by zero", "--> lib.rhai:4:5", "4 |   6 / n", "from a.rhai:1:"];
    assert!(parts.iter().all(|part| report.contains(part)), "{report}");
}

#[test]
fn the_caret_is_in_the_closure_also_without_its_script() {
    let home = Home::new();
    home.write("a.rhai", "set_rule(#{fields: #{u: 0.0}, next: |c| #{u: c.n.u}});\nsave(\"a.npz\");\nstep();");
    for (args, line) in [
        (["run", "a.rhai"], "1 | set_rule(#{fields"),
        (["eval", "load(\"a.npz\"); step()"], "|c| #{u: c.n.u}"),
    ] {
        let report = home.run(&args).err;
        let parts = ["--> a.rhai:1:50", line, "c.at(0, -1).u"];
        assert!(parts.iter().all(|part| report.contains(part)), "{report}");
    }
}

#[test]
fn a_slip_with_the_cell_is_told_its_cure() {
    for (body, cure) in [
        ("random() < 0.5", "c.random()"),
        ("generation() > 3", "use c.generation"),
        ("get(c.x, c.y)", "c.at(dx, dy).state"),
        ("c.pick()", "c.pick(state)"),
        ("c.at(1)", "c.at(dx, dy)"),
        ("c.count == 3", "c.count() or c.count(state)"),
        ("c.state() == 1", "c.state, with no brackets"),
        ("c.get(0, 1) == 1", "another cell is c.at(dx, dy)"),
        ("c.n.state", "state already"),
        ("c.u()", "no brackets: c.u"),
        ("c.sum()", "c.sum(field)"),
        ("c.neighbours", "`neighbors`"),
        ("c.at(1, 0) + 1", "c.at(1, 0).state"),
        ("c.state = 1", "`act`"),
        ("c.alive", "c.state != 0"),
        ("c.left", "c.w"),
        ("count() == 3", "c.count()"),
        ("state == 1", "c.state"),
        ("c.pick(1).state", "`!= ()`"),
        ("c.neighbors == 3", "c.count()"),
    ] {
        for keys in ["", "fields: #{u: 0.0},"] {
            eval(&format!("set_rule(#{{{keys} next: |c| {body}}}); step()")).fails(1, cure);
        }
    }
}

#[test]
fn its_code_keeps_to_the_limits_and_reaches_nothing_outside() {
    let home = Home::new();
    home.write("a.rle", "o!");
    let run = |body: &str, limit: &str| {
        let code = format!("torus(2, 2); set_rule(#{{act: |c| {{ {body} }}}}); step();");
        home.run(&["eval", limit, &code])
    };
    run("loop {}", "--timeout=0.3").fails(3, "timeout");
    run("let a = [1]; loop { a += a; }", "--max-memory=100M").fails(3, "memory");
    run("read(\"a.rle\");", "--threads=1").fails(1, "a.rle");
    run("save(\"b.rle\");", "--threads=1").fails(1, "cannot call save()");
    let printing = run("print(\"hello\");", "--threads=1");
    assert!(printing.out.is_empty() && printing.err.contains("is not shown"), "{printing:?}");
}
