//! A model keeps its closures as source, with all that they use and nothing else.

use std::io::Read;

use lifebox::Sandbox;

use super::value;
use crate::support::Home;

/// What the field `u` becomes, in the script and again from a file alone.
#[track_caller]
fn assert_kept(home: &Home, before: &str, next: &str, wanted: &str) {
    let step = r#"step(); print(field("u", 1, 0));"#;
    let rule = format!("torus(2, 2); set_rule(#{{fields: #{{u: 0.0}}, next: {next}}});");
    home.write("a.rhai", &format!("{before}\n{rule} save(\"a.npz\"); {step}"));
    assert_eq!(home.run(&["run", "a.rhai", "--", "7"]).ok(), wanted, "{before} {next}");
    let elsewhere = Home::new();
    std::fs::rename(home.path("a.npz"), elsewhere.path("a.npz")).unwrap();
    assert_eq!(elsewhere.run(&["eval", &format!("load(\"a.npz\"); {step}")]).ok(), wanted, "{before} {next}");
}

#[test]
fn functions_and_captured_values_go_with_it() {
    for (before, next, wanted) in [
        ("let a = 0.1 + 0.2;", "|c| #{u: a}", "0.30000000000000004"),
        (
            "let a = -1.0 / 0.0; let b = 9223372036854775807;",
            "|c| #{u: if a < -1e308 { b % 10 } else { 0 }}",
            "7.0",
        ),
        ("let m = #{\"é\": 1};", "|c| #{u: m[\"é\"]}", "1.0"),
        (
            "let t = [true, 'x', \"ab\", 1..3, 1..=3, (), blob(2)];",
            "|c| #{u: t[2].len() + t[4].end + t[6].len()}",
            "7.0",
        ),
        ("const K = 3; fn f(x) { g(x) + global::K } private fn g(x) { 2 * x }", "|c| #{u: f(c.x)}", "5.0"),
        (
            "fn next(c) { #{u: c.x.up() + up(1, 1)} } fn up() { this + 1 } fn up(a, b) { a + b }",
            "next",
            "4.0",
        ),
        ("fn add(n, c) { #{u: n + c.x} }", "Fn(\"add\").curry(4)", "5.0"),
        ("fn f1(x) { 8 } let n = 1;", "|c| #{u: Fn(`f${n}`).call(0)}", "8.0"),
        ("fn make(n) { |c| #{u: n * c.x} }", "make(6)", "6.0"),
        (
            "let n = 2; let scale = |x| n * x; let all = [scale, |x, y| x];",
            "|c| #{u: all[0].call(scale.call(c.x))}",
            "4.0",
        ),
        ("let f; f = |n| if n < 2 { 1 } else { n * f.call(n - 1) };", "|c| #{u: call(f, 1)}", "1.0"),
        ("let p = pattern(\"glider\").cells();", "|c| #{u: p.filter(|own| own.y == 2).len()}", "3.0"),
        ("fn given() { parse_int(ARGS[0]) }", "|c| #{u: given() + ARGS.len()}", "8.0"),
    ] {
        assert_kept(&Home::new(), before, next, wanted);
    }
}

#[test]
fn libraries_go_with_it() {
    let home = Home::new();
    home.write("lib/deep.rhai", "export const BASE = 100; fn one() { 1 }");
    home.write(
        "lib/rules.rhai",
        "import \"deep\" as deep; export const K = 20; private fn own() { global::K + deep::one() }\n\
         fn total() { own() + deep::BASE } fn make(n) { |c| #{u: own() + n} }",
    );
    let before = "import \"lib/rules\" as rules; const K = 5000; fn own() { global::K }";
    assert_kept(&home, before, "|c| #{u: rules::total() + rules::K + own()}", "5141.0");
    assert_kept(&home, before, "rules::make(own())", "5021.0");
    assert_kept(
        &home,
        &format!("{before} let f = rules::make(1);"),
        "|c| #{u: f.call(c).u + own()}",
        "5022.0",
    );
}

#[test]
fn a_file_has_none_of_the_rest_of_the_script() {
    let home = Home::new();
    let code = "// secret\nconst KEY = \"secret\"; fn unused() { \"secret\" } fn used() { 1 }
        set_rule(#{range: 1, next: |c| used()}); save(\"a.npz\");";
    home.run(&["eval", code]).ok();
    let mut zip = zip::ZipArchive::new(std::fs::File::open(home.path("a.npz")).unwrap()).unwrap();
    let mut bytes = Vec::new();
    (0..zip.len()).for_each(|index| _ = zip.by_index(index).unwrap().read_to_end(&mut bytes).unwrap());
    let text = String::from_utf8_lossy(&bytes);
    assert!(text.contains("fn used() { 1 }") && !text.contains("secret"), "{text}");
}

#[test]
fn functions_of_earlier_runs_go_with_it() {
    let mut sandbox = Sandbox::new();
    for line in ["fn f() { 1 } fn g() { 10 }", "fn f() { 2 }", "let h = |c| #{k: f() + g()};"] {
        sandbox.run(line).unwrap();
    }
    let code = r#"torus(2, 2); set_rule(#{fields: #{k: 0}, next: h}); step(); field("k", 0, 0)"#;
    assert_eq!(sandbox.eval(code).unwrap().as_int(), Ok(12));
}

#[test]
fn it_follows_its_variables_and_going_back_remembers_when() {
    let code = r#"let by = 1; torus(2, 2); set_rule(#{fields: #{k: 0}, next: |c| #{k: c.k + by}});
        step(2); by = 10; step(2); let seen = [field("k", 0, 0)];
        jump(1); seen.push(field("k", 0, 0)); step(3); seen.push(field("k", 0, 0)); seen"#;
    assert_eq!(value(code), "[22, 1, 22]");
    let grows = "let far = false; torus(4, 4); set_rule(#{next: |c| far && c.x == 0}); step(); far = true; step(); population()";
    assert_eq!(value(grows), "4");
}

#[test]
fn an_item_of_parallel_map_can_make_one() {
    let code = r#"fn twice(n) { 2 * n } torus(2, 2);
        parallel_map(0..4, |i| { set_rule(#{fields: #{k: 0}, next: |c| #{k: twice(i)}}); step(); field("k", 0, 0) })"#;
    assert_eq!(value(code), "[0, 2, 4, 6]");
}

#[test]
fn its_name_sets_it_again() {
    let code = r#"torus(3, 3); set_rule(#{next: |c| 0}); set_rule(#{next: |c| c.x == 0}); let name = rule();
        set_rule("Life"); set_rule(name); step(); population()"#;
    assert_eq!(value(code), "3");
}
