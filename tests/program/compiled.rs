//! The sandbox holds inside compiled code, and `--profile` tells what was compiled.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::support::Home;

/// It makes `hot` compiled for whole numbers.
const WARM_UP: &str = "let total = 0; for i in 0..30000 { total += hot(0); }";

#[test]
fn limits_end_compiled_code() {
    let run = |function: &str, flags: &[&str]| {
        Home::new().run(&[&["eval", &format!("{function} {WARM_UP} hot(1)")], flags].concat())
    };
    run("fn hot(n) { while n > 0 { n = n % 7 + 1; } n }", &["--timeout", "1.5"]).fails(3, "--timeout");
    run("fn hot(n) { let a = []; while n > 0 { a.push([n]); } n }", &["--max-memory", "48M"])
        .fails(3, "--max-memory");
    run("fn hot(n) { if n > 0 { hot(n + 1) + 1 } else { 0 } }", &[]).fails(1, "deep");
    run("fn hot(n) { let a = [1]; a[n] }", &[]).fails(1, "index 1 out of bounds");
    run("fn hot(n) { n + 9223372036854775807 - 9223372036854775807 }", &[]).fails(1, "overflow");
}

#[test]
fn machine_code_is_freed_with_its_entry() {
    // Each entry's code counts as a page at least, and together those are more than the limit.
    let entries = "for i in 0..9000 { total += i % 7 * (i % 5) + i % 3; }\n".repeat(300);
    let run = Home::new().pipe(&["--max-memory", "4M"], &format!("let total = 0;\n{entries}total\n"));
    let once: i64 = (0..9000).map(|i| i % 7 * (i % 5) + i % 3).sum();
    assert_eq!(run.ok(), (300 * once).to_string());
}

#[cfg(target_os = "linux")]
#[test]
fn no_page_is_writable_and_executable() {
    let own_code = |flags: &[&str]| {
        let code = format!("fn hot(n) {{ n + 1 }} {WARM_UP} print(total); input()");
        let (home, args) = (Home::new(), [&["eval", &code], flags].concat());
        let mut child = home.command(&args).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        let maps = std::fs::read_to_string(format!("/proc/{}/maps", child.id())).unwrap();
        child.wait().unwrap();
        assert!(!maps.contains(" rwx"), "{maps}");
        maps.lines().filter(|line| line.contains(" r-xp ") && line.split_whitespace().count() == 5).count()
    };
    assert!(own_code(&[]) > 0);
    assert_eq!(own_code(&["--interpret"]), 0);
}

#[test]
fn the_profile_names_hot_lines_and_says_why_one_was_interpreted() {
    let home = Home::new();
    home.write("quick.rhai", "let total = 0;\nfor i in 0..30000000 { total += i % 7; }\nprint(total);");
    let run = home.run(&["run", "--profile", "quick.rhai"]);
    assert!(run.out == "89999995\n" && run.err.contains("quick.rhai:2"), "{run:?}");
    home.write(
        "slow.rhai",
        "let total = 0;\nfor i in 0..200000 {\n    if is_def_var(\"i\") { total += 1; }\n}",
    );
    let run = home.run(&["run", "--profile", "slow.rhai"]);
    assert!(
        run.err.contains("interpreted, because `is_def_var` looks at its caller's variables (line 3)"),
        "{run:?}"
    );
}

#[test]
fn a_library_called_from_a_hot_loop_keeps_its_own_constants_and_places() {
    let home = Home::new();
    home.write(
        "parts.rhai",
        "const WHOLE = 60;\nfn part(n, of) { of -= n; global::WHOLE / of }\nfn one() { 1 }",
    );
    let code = "import \"parts\" as p; const WHOLE = 1; let sum = 0;
        for i in 0..60000 { sum += p::part(i, 59990) + p::one(); if i == 59989 { print(sum); } }";
    let [compiled, interpreted] =
        [&["eval", code][..], &["eval", code, "--interpret"]].map(|args| home.run(args));
    assert_eq!((&compiled.out, &compiled.err), (&interpreted.out, &interpreted.err));
    assert!(compiled.out == "60251\n" && compiled.err.contains("parts.rhai:2"), "{compiled:?}");
}

#[test]
fn a_wide_neighbourhood_does_not_hold_up_a_timeout() {
    let code = "set_rule(#{range: 500, act: |c| { loop { c.count(1); } }}); step()";
    Home::new().run(&["eval", code, "--timeout", "0.5"]).fails(3, "--timeout");
}

#[test]
fn a_choice_between_values_with_shared_parts_is_compiled() {
    let code = "set_rule(#{fields: #{k: 0}, next: |c| {
        let a = [0]; let b = [1]; for i in 0..40 { a = [a, a]; b = [b, b]; }
        (if c.x > 0 { a } else { b }).len() - 1
    }}); step(); population()";
    assert_eq!(Home::new().run(&["eval", code, "--max-memory", "200M"]).ok(), "3920");
}

#[test]
fn a_result_that_would_change_nothing_is_an_error() {
    for (code, advice) in [
        ("set_rule(#{fields: #{u: 0.0}, act: |c| #{u: 1.0}}); step()", "assign to the cell"),
        ("each_cell(|c| #{state: 1})", "assign to the cell"),
        ("set_rule(#{fields: #{u: 0.0}, next: |c| c.u + 0.5}); step()", "#{u: 0.5}"),
    ] {
        Home::new().run(&["eval", code]).fails(1, advice);
        Home::new().run(&["eval", code, "--interpret"]).fails(1, advice);
    }
}
