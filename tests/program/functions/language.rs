//! Where the language is stricter than Rhai's, and whose names win.

use lifebox::{Sandbox, rhai};

use crate::support::{assert_errors, assert_values};

#[test]
fn a_scripts_own_names_win() {
    assert_values(&[
        ("fn sum(a) { 99 } sum([1])", "99"),
        ("fn sum() { this.len() } [5, 5].sum()", "2"),
        ("fn mean(a) { 7 } [[1], [2]].map(mean)", "[7, 7]"),
        ("fn sum(a, index) { index } [[5], [5]].map(Fn(\"sum\"))", "[0, 1]"),
        ("fn join(all, next) { `${next}${all}` } [1, 2].reduce(join)", "21"),
        ("fn mean(a) { a.mean() + 1 } [[1], [2]].map(mean)", "[2.0, 3.0]"),
        ("fn max(a, b) { 0 } let a = [[1, 2]]; [a[0].max(), a?.map(|row| row.max())]", "[2, [2]]"),
        ("fn population(p) { p.population() } population(pattern(\"block\"))", "4"),
        ("[[1], [2]].map(Fn(\"sum\"))", "[1, 2]"),
        ("fn round(x, digits) { 0 } round(1.25, 1)", "0"),
        ("let own = #{max: || 3}; own.max()", "3"),
        ("let sum = 1; sum + [sum].sum()", "2"),
        ("[min(2, 1), max(1.5, 2), 2.5.round()]", "[1, 2.0, 3.0]"),
    ]);
}

#[test]
fn a_hosts_own_function_wins() {
    let mut engine = rhai::Engine::new();
    engine.register_fn("sum", |_: rhai::Array| 99_i64);
    assert_eq!(Sandbox::with_engine(engine).eval("[1].sum()").unwrap().as_int(), Ok(99));
}

#[test]
fn recursion_through_closures_takes_memory_in_proportion_to_its_depth() {
    assert_values(&[(
        "fn down(n) { if n == 0 { 0 } else { [1].map(|x| x + down(n - 1))[0] } } down(200)",
        "200",
    )]);
}

#[test]
fn values_that_can_never_be_equal_are_not_compared() {
    assert_errors(&[
        ("set_rule(|alive, n| n == 3 || (alive == 1 && n == 2))", "cannot compare false with the number 1"),
        ("fn f(x) { x != 0 } f(get(1, 1))", "`!=` cannot compare false"),
        ("let x = 5; 1 < x < 10", "a < b && b < c"),
        ("state(1, 1) == \"fish\"", "a state is a number"),
        ("\"5\" > 3", "parse_int"),
        ("#{n: 1}.m > 0", "a value is missing"),
        ("cells() == 0", "the array []"),
        ("set_rule(#{next: |c| c == 1})", "c.state"),
        ("3 == 1..4", "range"),
        ("[get(0, 0)] == [0]", "cannot compare false with the number 0"),
        ("#{a: [1, \"2\"]} != #{a: [1, 2]}", "`!=` cannot compare the string"),
        ("[get(0, 0)] in [[0], [1]]", "can never be among"),
        ("switch get(1, 1) { 1 => 2, _ => 3 }", "false can never match a case such as the number 1"),
        (
            "set_rule(#{states: [\"a\", \"b\"], next: |c| switch c.n { \"b\" => 1, _ => 0 }})",
            "a state is a number",
        ),
        ("switch 2.0 { 2 => 1, _ => 0 }", "to_int()"),
        ("switch \"ab\"[0] { \"a\" => 1, _ => 0 }", "a character is written"),
        ("1 in [\"a\", \"b\"]", "can never be among"),
        ("1 !in [\"a\", \"b\"]", "can never be among"),
        ("[true].contains(1)", "can never be among"),
        ("[1, 2].index_of(\"1\")", "can never be among"),
    ]);
    assert_values(&[
        (
            "[1 == (), () != \"a\", bounds() == (), 1 == 1.0, 'a' == \"a\", 0.1 + 0.2 == 0.3]",
            "[false, true, true, true, true, true]",
        ),
        (
            "[2 in [\"a\", 2.0], 1 in [], () in [1], [1, ()] == [1, 2], 3 in [(), \"a\"]]",
            "[true, false, false, false, false]",
        ),
        ("[[\"a\", \"b\"].index_of(\"b\"), [1, 2, 1].index_of(1, -2)]", "[1, 2]"),
        (
            "[switch () { 1 => 1, _ => 0 }, switch 1 { () => 1, _ => 0 }, switch 1.5 { 1..3 => 1 }]",
            "[0, 0, 1]",
        ),
        ("switch true { 1 => 1, true => 2 }", "2"),
        ("let seen; try { [][1] } catch (error) { seen = error == \"mine\" } seen", "false"),
        ("set(1, 2); cells()[0] == [1, 2]", "true"),
    ]);
}

#[test]
fn a_closure_keeps_the_variables_of_its_own_round() {
    assert_values(&[
        ("let all = []; for i in 0..3 { all.push(|| i) } all.map(|f| f.call())", "[0, 1, 2]"),
        (
            "const A = [5, 6]; let all = []; for (x, i) in A { all.push(|| x + i); continue } all.map(|f| f.call())",
            "[5, 7]",
        ),
        (
            "let all = []; for i in 0..2 { for j in 0..2 { all.push(|| 2 * i + j) } } all.map(|f| f.call())",
            "[0, 1, 2, 3]",
        ),
        ("let all = []; for i in 0..2 { let f = || i += 10; f.call(); all.push(i) } all", "[10, 11]"),
        ("let total = 0; for i in 1..4 { let add = || total += i; add.call() } total", "6"),
        ("(for i in 0..9 { if i == 4 { break || i } }).call()", "4"),
    ]);
}

#[test]
fn what_a_callback_gives_or_throws_is_never_ignored() {
    assert_values(&[
        ("[0.3, 0.1, 0.2].order(|a, b| a - b)", "[0.1, 0.2, 0.3]"),
        ("let a = [1, 2, 3, 4]; [a.drain(|x, i| i == 0), a.retain(|| this > 2), a]", "[[1], [2], [3, 4]]"),
        (
            "let a = [1, 2, 3]; [a.filter(|x| if x > 1 { true }), a.find(|x| x > 1), a.index_of(|x| x > 0, 2)]",
            "[[2, 3], 2, 2]",
        ),
        ("[[].all(|x| false), [1, 2].all(|x| x > 1), [1, 2].some(|x| x > 1)]", "[true, false, true]"),
        ("let a = [2, 1]; try { a.sort(|a, b| throw 1) } catch {} a.order()", "[1, 2]"),
    ]);
    for name in [
        "sort", "sort_by", "order", "order_by", "dedup", "filter", "find", "some", "all", "index_of",
        "retain", "drain",
    ] {
        assert_errors(&[
            (&format!("[1, 2].{name}(|a, b| throw \"mine\")"), "mine"),
            (&format!("[1, 2].{name}(|a, b| \"yes\")"), "not \"yes\""),
        ]);
    }
    assert_errors(&[("#{a: 1}.filter(|key, n| n)", "true or false")]);
}

#[test]
fn code_that_cannot_mean_what_it_says_is_refused_before_it_runs() {
    for power in [
        "-2 ** 2",
        "- x ** 2",
        "1 + -x.abs() ** 2",
        "[-[x][0] ** 2]",
        "-(x) ** 2",
        "-1e-3 ** 2",
        "{} -x ** 2",
        "return -x**2",
    ] {
        assert_errors(&[(&format!("let x = 3; {power}"), "needs brackets")]);
    }
    assert_values(&[
        (
            "let x = 3; [(-x) ** 2, -(x ** 2), 1 -x ** 2, -1 * x ** 2, 2.0 ** -1, -1..x ** 2]",
            "[9, -9, -8, -9, 0.5, -1..9]",
        ),
        ("\"-x ** 2\" // -x ** 2", "-x ** 2"),
        ("set_rule(#{next: |c| c.chance(0.5 * 4)}); step(); population()", "3920"),
        ("fn chance(n) { n } 1.chance(30)", "30"),
        ("let all = []; let i = 0; while i < 2 { let own = i; all.push(|| own); i += 1 } all[0].call()", "0"),
        (
            "let all = []; let i = 0; while i < 2 { let f = |x| x + i; all.push(f.call(1)); i += 1 } all",
            "[1, 2]",
        ),
        ("let all = []; let n = 0; for i in 0..2 { n = 0; all.push(|| n += 1) } all[0].call(); n", "1"),
    ]);
    assert_errors(&[
        ("set_rule(#{next: |c| chance(c, 1.5)})", "not 1.5"),
        ("set_rule(#{next: |c| c.chance(0.1 - 0.2)})", "from 0 to 1"),
        ("let m = #{}; let n = 0; for key in [\"a\"] { n += 1; let f = || n; m[key] = [f] }", "last value"),
        ("let all = []; let n = 0; do { all += #{next: |c| n}; n += 1 } until n > 1", "last value"),
    ]);
}

#[test]
fn a_script_with_very_many_variables_is_one_script() {
    let many: String =
        (1..=3000).map(|n| format!("let v{n} = v{} + 1;{}", n - 1, ["\n", " "][n % 2])).collect();
    let script = |last: &str| format!("fn f() {{ 1 }} let v0 = 0; {many}{last}");
    assert_values(&[(
        &script("let v1 = 7; v5 += f(); let g = || v5; [v3000, v1, g.call()]"),
        "[3000, 7, 6]",
    )]);
    let nested = "let all = []; for (x, i) in [1] { let y = v2; try { throw v3 } catch (e) { let z = { let y = 0; v4 }; all = [y, e, z, v6] } } all";
    assert_values(&[(&script(nested), "[2, 3, 4, 6]")]);
    assert_errors(&[(&script("  nothing"), "eval:1501:3"), (&script("fn f() { 2 }"), "already")]);
}

#[test]
fn setting_beyond_the_end_is_an_error() {
    assert_values(&[("let a = [1, 2]; a.set(-1, 5); a.set(0, 4); a", "[4, 5]")]);
    assert_errors(&[
        ("let a = [1]; a.set(1, 2)", "no item 1"),
        ("let s = \"a\"; s.set(-2, 'b')", "no character -2"),
    ]);
}

#[test]
fn a_rule_follows_its_variables_from_the_next_step() {
    // Every cell takes the state `s`, and `seen` notes the one that it has.
    let start = "let s = 1; let log = []; let seen = || log.push(state(0, 0));
                 set_rule(#{states: 4, next: |c| s}); step(2); s = 2;";
    for (code, expected) in [
        ("seen.call(); step(); seen.call()", "[1, 2]"),
        ("step(3); jump(2); seen.call(); jump(1); step(); seen.call(); jump(5); seen.call()", "[1, 1, 2]"),
        ("step(3); jump(1); s = 3; step(); seen.call(); step(3); seen.call()", "[3, 3]"),
        (
            "step(); undo(); seen.call(); step(); seen.call(); undo(); undo(); log.push(generation())",
            "[1, 2, 0]",
        ),
        ("on_step(|| { seen.call(); s = 3 }); step(2)", "[2, 3]"),
        ("seed(1); clear(); set_rule(\"B/S\"); undo(); step(); seen.call()", "[2]"),
        ("set_rule(#{states: 4, next: |c| 3}); step(); seen.call()", "[3]"),
        ("log = parallel_map(1..4, |i| { s = i; step(); state(0, 0) })", "[1, 2, 3]"),
    ] {
        assert_values(&[(&format!("{start} {code}; log.to_string()"), expected)]);
    }
    assert_values(&[
        ("let p = 0.0; set_rule(#{next: |c| c.chance(p)}); p = 1.0; step(); population()", "3920"),
        ("let born = [3]; set_rule(|alive, n| !alive && n in born); born.push(6); step(); rule()", "B36/S"),
    ]);
    assert_errors(&[("let p = 0.5; set_rule(#{next: |c| c.chance(p)}); p = -1; step()", "not -1")]);
}

#[test]
fn a_run_shows_the_warnings_of_the_check() {
    let run = crate::support::eval("fill(1/2); step(10^9)");
    let warnings: Vec<_> = run.err.lines().collect();
    assert!(
        matches!(warnings[..], [half, power] if half.contains("eval:1:6") && power.contains("10**9")),
        "{run:?}"
    );
}
