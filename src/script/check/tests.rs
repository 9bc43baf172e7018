//! The check against its oracle, which is running the script.

use std::path::Path;

use proptest::prelude::*;

use super::{Analysis, Checker, Severity};
use crate::script::{Sandbox, Source, reference};

const LIBRARY: &str = r#"
    import "inner" as inner;
    export const GAP = 6; const HIDDEN = 1; let count = 2; export count as total;
    fn twice(n) { 2 * n } fn gap() { global::GAP + inner::one() } private fn secret() { 0 }
    fn report() { from_main() } fn tick_all(things) { for thing in things { thing.tick() } }
"#;

/// A folder with two files to import.
fn folder() -> tempfile::TempDir {
    let folder = tempfile::tempdir().unwrap();
    let library = LIBRARY.lines().filter(|line| !line.contains("from_main")).collect::<String>();
    for (name, text) in [("lib", &*library), ("needy", LIBRARY), ("inner", "fn one() { 1 }")] {
        std::fs::write(folder.path().join(format!("{name}.rhai")), text).unwrap();
    }
    folder
}

fn analyse(folder: &Path, code: &str) -> Analysis {
    let mut checker = Checker::new();
    checker.sandbox.allow_read(folder).unwrap();
    checker.analyse(Source::from_bytes(&folder.join("main.rhai"), code.as_bytes()), &[]).unwrap()
}

fn reports(folder: &Path, code: &str) -> Vec<(Severity, String)> {
    analyse(folder, code).reports().collect()
}

fn run(folder: &Path, code: &str) -> Result<(), String> {
    let mut sandbox = Sandbox::new();
    sandbox.on_print(|_| {});
    sandbox.on_warning(|_| {});
    sandbox.allow_read(folder).unwrap();
    std::fs::write(folder.join("main.rhai"), code).unwrap();
    sandbox.run_file(folder.join("main.rhai")).map_err(|error| error.to_string())
}

/// The cases of a file, one to a line. `¶` stands for the end of a line.
fn cases(text: &str) -> impl Iterator<Item = String> {
    text.lines()
        .filter(|line| !line.is_empty() && !line.starts_with("//"))
        .map(|line| line.replace('¶', "\n"))
}

fn assert_none(faults: impl Iterator<Item = String>) {
    let faults: Vec<_> = faults.collect();
    assert!(faults.is_empty(), "{}", faults.join("\n\n"));
}

#[test]
fn a_script_that_runs_has_no_findings() {
    let folder = folder();
    assert_none(cases(include_str!("cases/correct.txt")).filter_map(|code| {
        let (ran, found) = (run(folder.path(), &code), reports(folder.path(), &code));
        (ran.is_err() || !found.is_empty()).then(|| format!("{code}\n{ran:?}\n{found:?}"))
    }));
}

#[test]
fn the_check_and_the_run_give_the_same_advice() {
    let folder = folder();
    assert_none(cases(include_str!("cases/wrong.txt")).filter_map(|case| {
        let (code, advice) = case.split_once(" ⇒ ").unwrap();
        let (ran, found) = (run(folder.path(), code).err().unwrap_or_default(), reports(folder.path(), code));
        let is_found = matches!(&found[..], [(Severity::Error, report)] if report.contains(advice));
        let found: Vec<_> = found.into_iter().map(|(_, report)| report).collect();
        (!is_found || !ran.contains(advice))
            .then(|| format!("{case}\nrun: {ran}\ncheck: {}", found.join("\n")))
    }));
}

#[test]
fn code_that_runs_but_misleads_gets_a_warning() {
    let folder = folder();
    for (code, advice) in [
        ("fill(1/2)", "1.0/2"),
        ("for i in 0..3 { fill(0, 0, 9, 9, (i + 1) / 10) }", "divides whole numbers"),
        ("step(10^9)", "10**9"),
        ("let n = 1; print(\"n is ${n}\")", "backticks"),
        ("let n = 1; print(`n is {n}`)", "`${n}`"),
        ("print(\"${population()} cells\")", "backticks"),
        ("let n = 1; print(\"n is {n}\")", "`n is ${n}`"),
        ("let n = 1; print(\"n is $n\")", "`n is ${n}`"),
        ("speed(5); say(\"a\"); step()", "live()"),
        ("fn f(n) { 1 < n < 10 }", "a < b && b < c"),
        ("fn f() { let n = input(\"n?\"); n == 3 }", "parse_int"),
        ("let a = [2, 1]; print(a.sort())", "gives nothing"),
        ("let s = \" a\"; if s.trim() == \"a\" { }", "gives nothing"),
        ("for i in 5..=1 { }", "range(5, 0, -1)"),
        ("let p = pattern(\"glider\"); p.rotate(90); paste(p)", "p = p.rotate(...)"),
        ("fn f(a) { a.filter(|x| x > a.mean()) }", "map(a, f)"),
        ("fn f(p) { p.phases().map(|q| q ^ p) }", "map(a, f)"),
        ("try { place(\"glidr\") } catch {}", "\"glider\""),
        ("try { import \"absent\" as a; a::f() } catch {}", "absent.rhai"),
        ("try { step(1, 2, 3) } catch {}", "step(n)"),
        ("fn f(items) { items.pussh(1) }", "`push`"),
    ] {
        run(folder.path(), code).unwrap();
        let found = reports(folder.path(), code);
        assert!(
            matches!(&found[..], [(Severity::Warning, report)] if report.contains(advice)),
            "{code}: {found:?}"
        );
    }
}

#[test]
fn a_run_explains_what_only_it_can_find() {
    let folder = folder();
    for (code, advice) in [
        ("let a = []; a.append(1)", "a.push(item)"),
        ("[1].length", "len()"),
        ("let a = [1, 2]; a.filter(|x| x > a.mean())", "map(a, f)"),
        ("let n = 1; if n { }", "compare the value"),
        ("let m = #{a: 1}; for k in m { }", "keys()"),
        ("\"4\" - 1", "parse_int"),
        ("let a = [2, 1].sort(); a.pop()", "no result"),
        ("import 0..3 as a;", "range"),
        ("place(range(0, 9, 3))", "range"),
        ("place(\"a\".chars())", "not letters"),
        ("[1][pattern(\"block\")]", "pattern"),
        ("cells().push(pattern(\"block\").cells()[0][0])", "cell"),
        ("set_rule(#{next: |c| c})", "not grid cell"),
        ("[1].filter(|x| \"a\" + [][timestamp()])", "timestamp"),
    ] {
        let error = run(folder.path(), code).unwrap_err();
        let message = error.lines().filter(|line| !line.contains(" | ")).collect::<String>();
        assert!(message.contains(advice) && !message.contains("::") && !message.contains("i64"), "{error}");
    }
}

#[test]
fn all_mistakes_are_found_in_order_past_syntax_errors() {
    let code = "let a = 1\nlet b = a +* 2;\nfn f(x) {\n    if x > 1 and b {\n        step();\n    }\n    else { x++; }\n    \
                plcae(\"é\", b)\n}\nprint(f(a, b)\nplace(\"glidr\");\n[1].map(|x| x + totl);\n";
    let analysis = analyse(folder().path(), code);
    let found: Vec<_> = analysis.script().findings.iter().map(|found| &code[found.span.clone()]).collect();
    assert_eq!(found, ["let", "*", "and", "plcae", "place", "\"glidr\"", "totl"]);
}

#[test]
fn imported_files_are_checked_under_their_own_names() {
    let folder = folder();
    std::fs::write(folder.path().join("a.rhai"), "import \"main\" as main;\nfn f() { stp() }").unwrap();
    run(folder.path(), "import \"a\" as a;").unwrap_err();
    let found = reports(folder.path(), "import \"a\" as a;");
    let [(_, cycle), (_, typo)] = &found[..] else { panic!("{found:?}") };
    assert!(cycle.contains("cycle") && typo.contains("a.rhai:2:10"), "{found:?}");
}

#[test]
fn a_mistake_is_placed_in_a_very_long_script() {
    let found = reports(folder().path(), &("// é\n".repeat(70_000) + "  stp();"));
    assert!(found.len() == 1 && found[0].1.contains("main.rhai:70001:3"), "{found:?}");
}

#[test]
fn a_models_unknown_names_are_marked_where_they_stand() {
    let code = "set_rule(#{fields: #{u: 1.0}, show: \"v\", rnage: 2,\n next: |c| #{w: c.uu + c.sum(\"x\")}})";
    let analysis = analyse(folder().path(), code);
    let found: Vec<_> = analysis.script().findings.iter().map(|found| &code[found.span.clone()]).collect();
    assert_eq!(found, ["\"v\"", "rnage", "w", "uu", "\"x\""]);
}

#[test]
fn an_editor_is_told_what_a_cell_has_in_unfinished_code() {
    let (folder, start) =
        (folder(), "set_rule(#{fields: #{age: 0, u: 1.0}, params: #{feed: [0.5, 0.0, 1.0]}, ");
    let offered = |rest: &str| {
        let code = format!("{start}{rest}");
        let entries = analyse(folder.path(), &code).assistant().completions(code.len()).1;
        let names = ["age", "feed", "laplacian", "len", "nw"].into_iter();
        names.filter(|name| entries.iter().any(|entry| entry.name == *name)).collect::<Vec<_>>().join(" ")
    };
    for cell in [
        "next: |c| c.",
        "next: |c| c.at(1, c.x).a",
        "act: |me| { let to = me.pick(0); to.",
        "act: |c| { for other in c.neighbors { other.",
        "next: |c| c.neighbors.map(|other| other.",
        "next: |c| ()}); each_cell(|c| { c.",
    ] {
        assert_eq!(offered(cell), "age feed laplacian nw", "{cell}");
    }
    assert_eq!(offered("block: |b| b."), "feed nw");
    assert_eq!(offered("next: |c| c.neighbors."), "len");
    assert_eq!(offered("next: |c| c.sum(\""), "age");
    assert_eq!(offered("next: |c| ()}); set_param(\""), "feed");

    let code = format!("{start}next: |c| c.feed + c.sum(\"u\")}})");
    let analysis = analyse(folder.path(), &code);
    let help = |word| analysis.assistant().hover(code.rfind(word).unwrap()).unwrap().1;
    assert!(help("feed").contains("feed: [0.5, 0.0, 1.0]") && help("u\"").contains("u: 1.0"));
    assert!(help("sum").contains("c.sum(field, weights)"));
}

#[test]
fn every_example_in_the_help_is_clean() {
    let checker = Checker::new();
    let found = |page: crate::script::help::rhai_manual::Page| {
        checker.analyse(Source::typed("example", page.example), &[]).unwrap().reports().collect::<Vec<_>>()
    };
    assert_none(reference::all_pages().flat_map(found).map(|(_, report)| report));
}

proptest! {
    #![proptest_config(ProptestConfig::with_cases(24))]

    #[test]
    fn mangled_code_gets_answers_everywhere(
        case in 0..1000usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), "[é😀“`\"'$#{}()|.:;\n\t\r a]{0,2}"), 1..4),
    ) {
        let mut code = cases(include_str!("cases/correct.txt")).collect::<Vec<_>>().into_iter().cycle().nth(case).unwrap();
        for (at, text) in edits {
            let start = code.floor_char_boundary(at.index(code.len() + 1));
            code.replace_range(start..code.ceil_char_boundary(start + 1), &text);
        }
        let analysis = analyse(folder().path(), &code);
        let (assistant, code) = (analysis.assistant(), &analysis.script().source.text);
        prop_assert!(analysis.reports().all(|(_, report)| report.contains(".rhai:")));
        for (at, _) in code.char_indices().step_by(7) {
            prop_assert!(assistant.completions(at).0 <= at);
            prop_assert!(assistant.hover(at).is_none_or(|(span, _)| span.start <= at && at <= span.end));
            _ = (assistant.signatures(at), assistant.definition(at));
        }
    }
}
