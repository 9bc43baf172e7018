//! Each script runs on one thread and on several, which must make no difference.

use std::cell::RefCell;
use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use lifebox::{Budget, ErrorKind, Sandbox};

const LIBRARY: &str = r#"
    import "deep" as deep;
    print("loading");
    const BASE = 100;
    export const SHIP = pattern("glider");
    private fn hidden(n) { n + global::BASE + deep::one() }
    fn add(n) { hidden(n) }
    fn mapped() { parallel_map(0..3, |i| hidden(i)) }
"#;

/// What the entries print, with their warnings and errors.
fn run_on(threads: usize, folder: &Path, entries: &[&str]) -> String {
    let (mut sandbox, lines) = (Sandbox::new(), Rc::new(RefCell::new(Vec::<String>::new())));
    let (printed, warned) = (lines.clone(), lines.clone());
    sandbox.on_print(move |text| printed.borrow_mut().push(text.into()));
    sandbox.on_warning(move |text| warned.borrow_mut().push(format!("warning: {text}")));
    sandbox.set_budget(Budget::new().with_threads(threads));
    sandbox.allow_read(folder).and(sandbox.allow_write(folder)).unwrap();
    sandbox.set_args([folder.to_str().unwrap()]);
    sandbox.board().seed(1);
    for entry in entries {
        std::fs::write(folder.join("main.rhai"), entry).unwrap();
        if let Err(error) = sandbox.run_file(folder.join("main.rhai")) {
            lines.borrow_mut().push(format!("{error:?}"));
        }
    }
    lines.take().join("\n").replace(folder.to_str().unwrap(), "")
}

#[track_caller]
fn output_of(entries: &[&str]) -> String {
    let [one, two, five] = [1, 2, 5].map(|threads| {
        let folder = tempfile::tempdir().unwrap();
        let folder = folder.path().canonicalize().unwrap();
        std::fs::write(folder.join("library.rhai"), LIBRARY).unwrap();
        std::fs::write(folder.join("deep.rhai"), "fn one() { 1 }\nfn fail(n) { [][n] }").unwrap();
        run_on(threads, &folder, entries)
    });
    assert_eq!([&two, &five], [&one, &one]);
    one
}

#[track_caller]
fn output(code: &str) -> String {
    output_of(&[code])
}

#[test]
fn anything_that_for_takes_is_mapped_in_order() {
    assert_eq!(
        output("print(parallel_map(0..2000, |i| i * i) == parallel_map(0..2000, |i| i).map(|i| i * i))"),
        "true"
    );
    assert_eq!(
        output("print(parallel_map(range(9, 0, -4), |i| i)); print(parallel_map([], |i| i))"),
        "[9, 5, 1]\n[]"
    );
    assert_eq!(
        output(
            "fn half(x) { x / 2 } print((1..=3).parallel_map(half)); print([-1, 2].parallel_map(Fn(\"abs\")))"
        ),
        "[0, 1, 1]\n[1, 2]"
    );
    assert!(output("parallel_map(5, |i| i)").contains("`items` must be an array or a range"));
    assert!(output("parallel_map(0..5, || 1)").contains("must take one argument"));
    assert!(output("parallel_map(0..5, |i| range(0, 9, 2))").contains("give an array"));
}

#[test]
fn each_item_has_its_own_board() {
    let code = r#"
        keep_marks(true); set_rule("LifeHistory"); set_grid("K20*,30"); place("glider"); step(4);
        let start = snapshot();
        print(parallel_map(1..4, |i| {
            let seen = [snapshot() == start, undo(), rule(), grid()];
            step(i); let age = generation();
            clear(); keep_marks(false); set_rule("LifeHistory"); plane(); on_step(|| print("stepped"));
            seen + [age]
        }));
        assert(snapshot() == start); step(); print(rule()); print(undo());
    "#;
    let item = |age| format!(r#"[true, false, "LifeHistory", "K20*,30", {age}]"#);
    assert_eq!(output(code), format!("[{}, {}, {}]\nLifeHistory\ntrue", item(5), item(6), item(7)));
}

#[test]
fn chance_is_repeatable_from_an_empty_board() {
    let code = "seed(1); set_rule(#{next: |c| c.count() > 0 && c.chance(0.5)});
        print(parallel_map(0..3, |i| { fill(0.3); step(5); snapshot().hash() }))";
    assert_eq!(output(code), output(code));
}

#[test]
fn each_item_has_its_own_seed_for_soups_and_for_chance() {
    let code = "
        set_rule(#{next: |c| c.state == 1 && c.chance(0.5)}); fill(1);
        let draw = || parallel_map(0..20, |i| { step(); `${snapshot().rle()}` }) + parallel_map(0..20, |i| `${random()}`);
        let all = draw.call() + draw.call(); all.sort(); all.dedup(); print(all.len());
    ";
    assert_eq!(output(code), "80");
    // Seeded results stay the same in every release.
    assert_eq!(
        output("seed(7); print(parallel_map(0..3, |i| random(0..1000))); print(random(0..1000))"),
        "[736, 595, 747]\n172"
    );
}

#[test]
fn each_item_has_its_own_captured_values() {
    let code = r#"
        let count = 0; let bump = || count += 1; let loop_back = #{}; loop_back.get = || loop_back.keys();
        let data = #{ship: pattern("glider"), list: [#{big: pattern("block").shift("2^70", 0).bounds.x}, 'c', 1.5, 2..4, blob(1)]};
        let made = parallel_map(0..3, |i| {
            bump.call(); bump.call(); data.list.push(i);
            let get = loop_back.get;
            print([count, data.list.len(), data.ship.population, get.call()]);
            |x| [x + i, data.list]
        });
        print(made[2].call(10)); print(count);
    "#;
    let items = "[2, 6, 5, [\"get\"]]\n".repeat(3);
    assert_eq!(output(code), items + "[12, [#{\"big\": 1180591620717411303424}, 'c', 1.5, 2..4, [0], 2]]\n0");
    assert_eq!(
        output("let r = range(0, 6, 2); print(parallel_map(0..2, |i| { for x in r { i += x } i }))"),
        "[6, 7]"
    );
    assert_eq!(
        output("try { parallel_map(0..3, |i| throw range(0, 5, 2)) } catch (e) { print(type_of(e)) }"),
        "string"
    );
    assert!(output("const N = 1; parallel_map(0..2, |i| N += 1)").contains("constant"));
    assert_eq!(output("let a = [1, 0]; print(parallel_map(a, |i| a[i]))"), "[0, 1]");
}

#[test]
fn functions_constants_and_modules_are_there_without_running_again() {
    let entries = [
        "import \"library\" as lib; const K = 2; fn times(n) { n * global::K }",
        "fn int.twice() { this * 2 } print(parallel_map(0..3, |i| times(lib::add(i)) + lib::SHIP.population + i.twice() + ARGS.len()))",
        "print(lib::mapped()); print(parallel_map(0..2, |i| lib::mapped()[i]))",
    ];
    assert_eq!(output_of(&entries), "loading\n[208, 212, 216]\n[101, 102, 103]\n[101, 102]");
    let import = "parallel_map(0..2, |i| { import \"library\" as lib; print(lib::add(i)) });";
    assert_eq!(output(import), "loading\n101\nloading\n102");
    assert_eq!(output(&format!("import \"library\" as first; {import}")), "loading\n101\n102");
}

#[test]
fn maps_nest() {
    let text = output(
        "print(parallel_map(1..4, |i| { set(i, i); parallel_map(0..i, |j| { set(9, j); [population(), random()] }) }))",
    );
    assert_eq!(text.matches("[2, 0.").count(), 6);
    assert!(output("fn f(i) { parallel_map(0..2, Fn(\"f\")) } f(0)").contains("calls nest more than"));
}

#[test]
fn output_and_files_end_at_the_first_item_that_fails() {
    let code = r#"
        let path = |i| `${ARGS[0]}/${i}.rle`;
        try {
            parallel_map(0..300, |i| {
                if i == 2 { for n in 0..100000 {} }
                print(i); place(pattern("block").with_rule("Seeds"), 4 * i, 0); save(path.call(i)); save(path.call("last"));
                if i >= 2 { throw #{item: i} }
            });
        } catch (error) { print(error) }
        print(read(path.call("last")).bounds.x); try { read(path.call(3)) } catch { print("none") }
    "#;
    let text = output(code);
    assert!(
        text.starts_with("0\nwarning: the pattern is for")
            && text.ends_with("\n1\n2\n#{\"item\": 2}\n8\nnone"),
        "{text}"
    );
    assert_eq!(
        output(
            "try { parallel_map(0..9, |i| { if i == 0 { throw 1 } loop { print(i) } }) } catch { print(\"on\") }"
        ),
        "on"
    );
    assert_eq!(output("parallel_map(0..9, |i| { print(i); if i == 1 { exit() } }); print(9)"), "0\n1");
}

#[test]
fn errors_keep_their_place_and_kind() {
    let text = output("fn f(i) {\n  plcae(i)\n}\nparallel_map(0..9, |i|\n  f(i))");
    assert!(
        ["main.rhai:2:3", "did you mean `place`", "main.rhai:5:3", "main.rhai:4:1"]
            .iter()
            .all(|part| text.contains(part)),
        "{text}"
    );
    let text = output("parallel_map(3..9, |i| { import \"deep\" as deep; deep::fail(i) })");
    assert!(text.contains("deep.rhai:2:") && text.contains("index 3"), "{text}");
    for escape in
        ["save(`${ARGS[0]}/../out.rle`)", "read(`${ARGS[0]}/../out.rle`)", "import \"../out\" as out"]
    {
        assert!(
            output(&format!("parallel_map(0..4, |i| {{ {escape}; }})")).starts_with("Refused"),
            "{escape}"
        );
    }
}

#[test]
fn a_limit_ends_all_items_and_cannot_be_caught() {
    let mut sandbox = Sandbox::new();
    let code = |item: &str| format!("try {{ parallel_map(0..9, |i| {{ {item} }}) }} catch {{}}");
    sandbox.set_budget(Budget::new().with_threads(3).with_timeout(Duration::from_millis(50)));
    assert_eq!(sandbox.run(&code("loop {}")).unwrap_err().kind(), ErrorKind::TimeLimit);
    sandbox.set_budget(Budget::new().with_threads(3));
    assert_eq!(sandbox.run(&code("blob(1 << 50)")).unwrap_err().kind(), ErrorKind::MemoryLimit);
}

#[test]
fn a_hosts_own_functions_and_types_work_inside() {
    #[derive(Clone)]
    struct Token(Rc<i64>);
    let mut sandbox = Sandbox::new();
    sandbox
        .engine_mut()
        .register_fn("token", |n: i64| Token(n.into()))
        .register_fn("value", |token: Token| *token.0);
    sandbox.run("let t = token(5); assert_eq(parallel_map(0..2, |i| token(i + t.value())).map(|t| t.value()), [5, 6])").unwrap();
}

#[test]
fn a_large_variable_is_each_items_own_however_it_is_changed() {
    for change in [
        "a[0] += 1",
        "a.set(0, a[0] + 1)",
        "let inner = || a[0] += 1; inner.call()",
        "outer.call()",
        "a.for_each(|| this += 1)",
        "(a ?? []).set(0, 2)",
        "fn_scope!()",
    ] {
        let code = format!(
            "fn fn_scope() {{ a[0] += 1 }} let a = sequence(1, 4000); let outer = || a[0] += 1;
             let all = parallel_map(0..6, |i| {{ let first = a[0]; {change}; first }}); print(all.sum() + a[0]);"
        );
        assert_eq!(output_of(&[&code]), "7", "{change}");
    }
}

/// Copying it for each item would take 2,500 million copies, and the test would not end.
#[test]
fn a_variable_that_is_only_read_is_copied_once() {
    let code = "let a = sequence(1, 50000); let n = 0; print(parallel_map(0..50000, |i| { n += a[i] - a.len(); n }).sum());";
    assert_eq!(output_of(&[code]), "-1249975000");
}
