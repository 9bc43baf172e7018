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
    // A runaway with a mistake in it would be survived without having run. Only `eval` is refused so early.
    let early: Vec<_> = run
        .err
        .lines()
        .filter(|line| line.contains("syntax error") || line.contains("there is no"))
        .collect();
    assert_eq!(early, ["error: syntax error: reserved keyword 'eval' is disabled"]);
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

/// Each is the code that makes a first value, and a statement that nests it deeper. Rhai walks through
/// arrays and maps whenever it moves them, so only a function among them lets a chain grow quickly.
const CHAINS: [(&str, &str); 5] = [
    ("let f = || 1;", "let g = f; f = || g.call()"),
    ("let f = Fn(\"abs\");", "f = Fn(\"abs\").curry(take(f))"),
    ("let f = [];", "f = Fn(\"abs\").curry([[[[[[[[take(f)]]]]]]]])"),
    ("let f = #{};", "f = Fn(\"abs\").curry(#{a: #{a: #{a: take(f)}}})"),
    ("let f = 1;", "let g = [take(f)]; f = || g"),
];

/// The REPL's peak resident size in MiB after some entries, which it must survive, and its errors.
#[cfg(target_os = "linux")]
fn peak_after(entries: &str, limit: u64) -> (u64, String) {
    use std::io::{BufRead, BufReader, Write};
    let home = Home::new();
    let mut repl = home.command(&["--max-memory", &format!("{limit}M")]).spawn().unwrap();
    writeln!(repl.stdin.as_mut().unwrap(), "{entries}\n6 * 7").unwrap();
    let answer = BufReader::new(repl.stdout.as_mut().unwrap()).lines().next().map(Result::unwrap);
    let status = std::fs::read_to_string(format!("/proc/{}/status", repl.id())).unwrap();
    let errors = String::from_utf8(repl.wait_with_output().unwrap().stderr).unwrap();
    assert_eq!(answer.as_deref(), Some("42"), "{entries}: {errors}");
    let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
    (peak.parse::<u64>().unwrap() >> 10, errors)
}

#[test]
#[cfg(target_os = "linux")]
fn the_peak_includes_the_stack_that_frees_a_chain() {
    for (first, deeper) in CHAINS {
        let (peak, errors) = peak_after(&format!("fn grow() {{ {first} loop {{ {deeper} }} }} grow()"), 128);
        assert!(peak <= 2 * 128 + 64 && errors.contains("--max-memory"), "{deeper}: {peak} MiB, {errors}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn one_runaway_leaves_no_pages_to_the_next() {
    let (first, deeper) = CHAINS[0];
    let entries = format!("{first}\nloop {{ {deeper} }}\nlet s = \"xxxxx\"; loop {{ s += s }}");
    let (peak, errors) = peak_after(&entries, 128);
    assert!(peak <= 2 * 128 + 64 && errors.contains("`f` had outgrown"), "{peak} MiB, {errors}");
}

#[test]
fn the_last_resort_ends_the_process_and_says_why() {
    // One operation turns each byte into three.
    let code = "\"a\" + blob(30000000, 255)";
    Home::new().run(&["eval", code, "--max-memory", "32M"]).fails(3, "lifebox must end");
}

#[test]
#[cfg(target_os = "linux")]
fn limits_fit_a_small_address_space() {
    let home = Home::new();
    let run = |code: &str, flags: &[&str]| {
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", "ulimit -v 300000; exec \"$@\"", "sh", crate::support::PROGRAM, "eval", code]);
        let output = shell.args(flags).envs(home.environment()).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    let chain = format!("{} loop {{ {} }}", CHAINS[0].0, CHAINS[0].1);
    for flags in [&[][..], &["--max-memory", "90M"], &["--max-memory", "4G", "--timeout", "1000"]] {
        assert_eq!(run("plane(); place(\"acorn\"); step(5206); blob(30000000).len()", flags).0, Some(0));
        for code in ["let s = \"x\"; loop { s += s }", "let a = []; loop { a.push(blob(9999)) }", &chain] {
            let (status, errors) = run(code, flags);
            assert!(
                status == Some(3) && errors.contains("--max-memory"),
                "{code} {flags:?}: {status:?} {errors}"
            );
        }
    }
    assert!(run("blob(1000000000)", &["--max-memory", "4G"]).1.contains("lowered to fit ulimit -v"));
}

#[test]
fn code_nests_as_deep_as_is_stated() {
    let home = Home::new();
    let run = |code: String| home.pipe(&["run", "-"], &code);
    for (open, close) in [
        ("(", ")"),
        ("[", "]"),
        ("#{a: ", "}"),
        ("abs(", ")"),
        ("{", "}"),
        ("if true {", "}"),
        ("`${", "}`"),
        ("-(1 + ", ")"),
    ] {
        let nested = |depth| format!("let x = {}1{};", open.repeat(depth), close.repeat(depth));
        run(nested(1000)).ok();
        run(nested(1001)).fails(1, "nested more than 1000 deep");
    }
    for link in [" + 1", ".abs()", " else if false { 1 }"] {
        run(format!("let x = if true {{ 1 }}{};", link.repeat(1000))).ok();
    }
    run(format!("1{}", " + 1".repeat(100_000))).fails(1, "nested more than 1000 deep");
}

#[test]
fn a_long_script_imports_from_its_own_folder_and_names_its_lines() {
    let home = Home::new();
    home.write(
        "lib/a.rhai",
        "import \"b\" as b; fn near() { import \"b\" as b; b::B }\nfn fail() { 1 + nothing }",
    );
    home.write("lib/b.rhai", "export const B = \"lib\";");
    home.write("b.rhai", "export const B = \"top\";");
    let end =
        "import \"lib/a\" as a;\nimport \"b\" as b;\nprint(b::B + a::near() + `\n`.len());\n  a::fail()\n";
    for count in [0, 40_000, 70_000] {
        let code = "step(0); // it's `\n".repeat(count) + end;
        home.write("main.rhai", &code);
        for run in [home.shell("run main.rhai"), home.pipe(&[], &code)] {
            assert!(run.out == "toplib0\n", "{run:?}");
            assert!(run.err.contains("a.rhai:2:17"), "{run:?}");
            run.fails(1, &format!(":{}:6\n", count + 5));
        }
    }
    // The lines of a string cannot be joined.
    home.write("main.rhai", &format!("`{}`;\n{end}", "\n".repeat(70_000)));
    let run = home.shell("run main.rhai");
    assert!(
        run.out.starts_with("toplib") && run.err.contains("main.rhai, at line 65535 or later"),
        "{run:?}"
    );
}

#[test]
fn a_long_script_has_the_same_strings() {
    let home = Home::new();
    for count in [0, 40_000] {
        let run = |end: &str| home.pipe(&["run", "-"], &("let a=0;\n".repeat(count) + end));
        for newline in ["\n", "\r\n"] {
            let code = format!("let s = \"one \\{newline}{}two\";\nprint(s)", " ".repeat(12));
            assert_eq!(run(&code).ok(), "one    two");
        }
        run("let s = \"one\ntwo\";").fails(1, &format!(":{}:9", count + 1));
    }
}

#[test]
fn an_error_points_into_the_entry_that_defined_its_function() {
    let entries =
        "fn f(a) { a + missing }\nfn f(a, b) { [a].map(|x| x / b) }\nlet g = || f(1);\nf(1, 0)\ng.call()\n";
    let errors = Home::new().pipe(&[], entries).err;
    for place in ["--> input:2:28", "from input:4:1", "--> input:1:15", "from input:3:12", "from input:5:3"] {
        assert!(errors.contains(place), "{place}: {errors}");
    }
}

#[test]
fn reading_an_endless_entry_heeds_the_limits() {
    use std::io::Write;
    for (flags, line) in [(["--timeout", "0.2"], "1,\n"), (["--max-memory", "8M"], "1,")] {
        let home = Home::new();
        let mut repl = home.command(&flags).spawn().unwrap();
        let mut input = repl.stdin.take().unwrap();
        input.write_all(b"let a = [\n").unwrap();
        while input.write_all(line.repeat(1000).as_bytes()).is_ok() {}
        let output = repl.wait_with_output().unwrap();
        assert!(
            output.status.code() == Some(3) && String::from_utf8_lossy(&output.stderr).contains(flags[0])
        );
    }
}

/// `a` is small, but its text takes 2 GB, and `deep` is nested 1,500 deep.
const LONG_AND_DEEP: &str = r#"let s = ""; s.pad(1000000, "a"); let a = []; a.pad(2000, s); let deep = 1; for i in 0..750 { deep = [#{k: take(deep)}, 2] }"#;

#[test]
fn joining_a_value_to_text_heeds_the_limits() {
    let home = Home::new();
    for entry in [
        "let t = `${a}`",
        "let t = `${[deep, a]}`",
        "print(`cut ${#{k: a}}`)",
        "print(\"cut\" + a)",
        "print(a + \"cut\")",
        "print(a.to_string())",
        "s += a",
        "save(`cut${a}.rle`)",
        "throw `${a}`",
    ] {
        let run = home.pipe(&["--max-memory", "32M"], &format!("{LONG_AND_DEEP}\n{entry}\n6 * 7\n"));
        assert_eq!(run.out, "42\n", "{entry}: {}", run.err);
        run.fails(3, "--max-memory");
    }
    assert!(!home.path("cut.rle").exists());
}

#[test]
fn a_value_of_any_depth_can_be_joined_to_text() {
    let text = format!("{}1{}", "[#{\"k\": ".repeat(750), "}, 2]".repeat(750));
    for code in ["`${deep}`", "\"\" + deep"] {
        assert_eq!(eval(&format!("{LONG_AND_DEEP} {code}")).ok(), text);
    }
    eval(&format!("{LONG_AND_DEEP} print(deep)")).fails(1, "nested more than 1000 deep");
}

#[test]
fn hidden_files_are_read_only_when_they_are_named() {
    let home = Home::new();
    for name in [".env", ".keys/a.csv", ".keys/a.rhai", ".keys/A.rule", "../lib/.env"] {
        home.write(name, "TOKEN=made-up\n");
    }
    for (target, link) in [(".env", "env.csv"), (".keys", "keys"), (".env", "Linked.rule")] {
        std::os::unix::fs::symlink(target, home.path(link)).unwrap();
    }
    home.write("linked.rle", "x = 1, y = 1, rule = Linked\nA!");
    home.write("../lib/a.rhai", r#"read_csv("../lib/.env")"#);
    let refused = |args: &[&str]| {
        let run = home.run(args);
        assert!(!run.err.contains("TOKEN"), "{run:?}");
        run.fails(1, "hidden");
    };
    for function in ["read", "read_all", "load", "read_csv", "read_json"] {
        for path in [".env", ".keys/a.csv", "env.csv", "keys/a.csv", ".env/1", ".missing"] {
            refused(&["eval", &format!("{function}({path:?})")]);
        }
    }
    for code in [r#"import ".keys/a" as a"#, r#"set_rule("keys/A.rule")"#, r#"load("linked.rle")"#] {
        refused(&["eval", code]);
    }
    refused(&["run", "../lib/a.rhai"]);
    assert!(home.pipe(&["check", "-"], r#"import ".keys/a" as a;"#).err.contains("hidden"));
    for leave in [".keys/a.csv", "--allow-read .keys", "--allow-read ."] {
        let line = format!("eval read_csv(\".keys/a.csv\",#{{header:false}})[0][0] {leave}");
        assert_eq!(home.shell(&line).ok(), "TOKEN=made-up");
    }
    home.write(".keys/own.rhai", r#"read_csv(".keys/a.csv")"#);
    home.shell("run .keys/own.rhai").ok();
}

#[test]
fn what_one_run_writes_is_limited() {
    let files = "parallel_map(0..9, |i| { try { save(`${i}.rle`); save(`${i}.rle`) } catch {} })";
    let bytes = r#"fill(0.5); for i in 0..99 { try { save(`${i}.rle`) } catch {} }"#;
    for (code, flag, most) in [(files, "--max-files", "3"), (bytes, "--max-write", "11K")] {
        let home = Home::new();
        home.run(&["eval", code, flag, most, "--threads", "2"]).fails(3, flag);
        assert_eq!(std::fs::read_dir(home.path("")).unwrap().count(), 3, "{flag}");
    }
    Home::new().pipe(&["--max-files", "1"], "save a.rle\nsave b.rle\n").ok();
}
