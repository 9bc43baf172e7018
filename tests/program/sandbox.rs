//! Runaway scripts stop, and scripts stay inside their folders.

use std::os::unix::fs::symlink;

use crate::support::{Home, eval, files_in};

const GLIDER: &str = "bo$2bo$3o!";

#[test]
fn the_repl_survives_every_runaway() {
    let scripts = files_in("tests/data/runaway");
    let entries: String = scripts
        .iter()
        .map(|path| format!(":run {path}\nclear(); set_rule(\"Life\"); torus(80, 49); kept += 1;\n"))
        .collect();
    let run = Home::new()
        .pipe(&["--timeout", "0.3", "--max-memory", "96M"], &format!("let kept = 0;\n{entries}kept\n"));
    assert!(
        run.out.ends_with(&format!("{}\n", scripts.len())) && !run.err.contains("internal error"),
        "{run:?}"
    );
}

#[test]
fn limits_name_their_flags_and_cannot_be_caught() {
    let home = Home::new();
    for code in [
        "loop {}",
        "try { [1].map(|x| { loop {} }) } catch {} print(1)",
        "[2, 1].sort(|a, b| { loop {} })",
        "let s = \"\"; s.pad(3000000, \"a\"); let a = []; a.pad(2000000, s); a.sort()",
    ] {
        let run = home.run(&["eval", code, "--timeout", "0.1"]);
        assert_eq!(run.out, "");
        run.fails(3, "--timeout");
    }
    // Just above a power of two, doubling a string overshoots the most.
    for limit in ["64M", "66M", "100M"] {
        let run = home.pipe(
            &["--max-memory", limit],
            "let old = \"x\";\nlet new_one = 1; loop { old += old }\nold += old\nold = 7\nold\nnew_one",
        );
        assert!(run.out == "7\n" && run.err.contains("no variable `new_one`"), "{run:?}");
        run.fails(3, "--max-memory");
    }
    eval("try { torus(2e9, 2e9) } catch {}").fails(3, "the 2000000000x2000000000 torus needs");
    eval("pattern(\"block\").tile(2e6, 2e6, 3, 3).cells()").fails(3, "listing 16,000,000,000,000 cells");
    eval("step(\"2^100000000000\")").fails(1, "too large");
}

#[test]
fn hashlife_finishes_within_a_small_limit() {
    let step = |limit: &str| {
        Home::new()
            .shell(&format!(
                "step acorn --rule B36/S238 -n 3000 --engine hashlife --json --max-memory {limit}"
            ))
            .json()
    };
    assert_eq!(step("4M"), step("1G"));
}

#[test]
fn honest_work_is_not_limited() {
    let code = "fn depth(n) { if n == 0 { 0 } else { 1 + depth(n - 1) } } let a = []; for i in 0..300000 { a.push([i, i]) } [a.len(), depth(1000)]";
    assert_eq!(eval(code).ok(), "[300000, 1000]");
    assert_eq!(eval("plane(); fill(0, 0, 0, 9223372036854775807, 0.5); let a = [2, 0.5, 1]; a.sort(); [a, ['a', 'b'].order_desc()]").ok(), "[[0.5, 1, 2], ['b', 'a']]");
    let undone = Home::new().run(&[
        "eval",
        "plane(); fill(0, 0, 3000, 3000, 0.5); clear(); undo()",
        "--max-memory",
        "8M",
    ]);
    assert_eq!(undone.ok(), "true");
}

#[test]
fn the_guarded_functions_still_work() {
    let code = r#"let s = "a,b"; s.pad(6, "xy"); s.replace(',', "--"); let a = [1]; a.pad(2, [0]);
        [s, s.split("--"), s.split_rev('-', 2), " a b".split(), a, blob(2, 7).to_array(), parse_json(#{a: [1, 2.5, (), "\n"]}.to_json()), a == [1, [0]]]"#;
    assert_eq!(
        eval(code).ok(),
        r#"["a--bxyx", ["a", "bxyx"], ["bxyx", "a-"], ["a", "b"], [1, [0]], [7, 7], #{"a": [1, 2.5, (), "\n"]}, true]"#
    );
}

#[test]
fn reads_stay_inside() {
    let home = Home::new();
    home.write("../outside.rle", GLIDER);
    home.write("../outside.rhai", "export const X = 1;");
    symlink("..", home.path("up")).unwrap();
    for stem in [
        "../outside",
        "up/outside",
        "missing/../../outside",
        "../missing",
        home.path("../outside").to_str().unwrap(),
    ] {
        home.run(&["eval", &format!("load(\"{stem}.rle\")")]).fails(1, "--allow-read");
        home.run(&["eval", &format!("import \"{stem}\" as m;")]).fails(1, "--allow-read");
    }
    assert_eq!(home.run(&["eval", "read(\"up/outside.rle\").population", "--allow-read", ".."]).ok(), "5");
    assert_eq!(home.pipe(&["run", "-", "../outside.rle"], "print(read(ARGS[0]).population)").ok(), "5");

    home.write("a.rhai", "import \"b\" as b;");
    home.write("b.rhai", "import \"a\" as a;");
    home.shell("run a.rhai").fails(1, "cycle");
}

#[test]
fn writes_stay_inside() {
    let home = Home::new();
    let save = |path: &str, flags: &[&str]| {
        home.run(&[&["eval", &format!("save(\"{path}\"); save(\"{path}\")")], flags].concat())
    };
    home.write("../outside.rle", GLIDER);
    home.write(".git/config", "");
    symlink("../outside.rle", home.path("link.rle")).unwrap();
    symlink(".git/config", home.path("config.rle")).unwrap();
    symlink("../new.rle", home.path("dangling.rle")).unwrap();
    for path in ["../new.rle", "link.rle", "dangling.rle", ".hidden.rle", ".git/a.rle"] {
        save(path, &["--overwrite"]).fails(1, "--allow-write");
    }
    for path in ["run.sh", "a.rhai", "a.tar.gz", "config.rle"] {
        save(path, &["--overwrite"]).fails(1, "scripts write only");
    }
    assert!(home.read("../outside.rle") == GLIDER && !home.path("../new.rle").exists());
    save("a.rle", &[]).ok();
    save("a.rle", &[]).fails(1, "--overwrite");
    save("a.rle", &["--overwrite"]).ok();
    save("../new.rle", &["--allow-write", ".."]).ok();
}

#[test]
fn control_characters_never_reach_the_terminal() {
    let home = Home::new();
    home.write("a.rle", "#N \x1b[2J\n#C \x1b]0;x\x07\no!");
    home.write("a.rhai", "print(\"\\x1b[2J\\r\"); debug(read(\"a.rle\")); throw \"\\x9b\"; // \x1b[2J");
    for line in ["run a.rhai", "info a.rle", "step a.rle -o -", "step \x1b[2J.rle"] {
        let run = home.shell(line);
        let text = run.out + run.err.as_str();
        assert!(text.contains('␛') && !text.contains(|c: char| c.is_control() && c != '\n'), "{text:?}");
    }
}

#[test]
fn an_embedder_gets_no_files_by_default() {
    let mut sandbox = lifebox::Sandbox::new();
    for code in ["load(\"Cargo.toml\")", "save(\"a.rle\")", "import \"scripts/gun\";"] {
        assert_eq!(sandbox.run(code).unwrap_err().kind(), lifebox::ErrorKind::Refused, "{code}");
    }
}
