//! Compiled code against Rhai's own interpretation of it.

mod models;
mod programs;
pub(super) mod tally;

use std::cell::RefCell;
use std::ops::Range;
use std::rc::Rc;

use self::tally::Tally;
use crate::script::Sandbox;
use crate::script::host::sandbox::compiling;

/// All that the entries print, and their errors.
fn transcript(mut sandbox: Sandbox, entries: &[&str]) -> (Vec<String>, Sandbox) {
    let lines = Rc::new(RefCell::new(Vec::new()));
    let printed = lines.clone();
    sandbox.on_print(move |text| printed.borrow_mut().push(text.to_owned()));
    sandbox.on_warning(|_| {});
    for code in entries {
        let error = sandbox.run(code).err();
        lines.borrow_mut().extend(error.map(|error| error.to_string()));
    }
    (lines.take(), sandbox)
}

/// Compiles at once, and also part of the way through. Gives what was printed, and whether all could be compiled.
fn agreed(entries: &[&str]) -> (Vec<String>, bool) {
    let (lines, tally) = agreed_with_tally(entries);
    (lines, tally.compiled > 0 && tally.refused == 0)
}

fn agreed_with_tally(entries: &[&str]) -> (Vec<String>, Tally) {
    let (expected, _) = transcript(Sandbox::interpreting(), entries);
    let [at_once, _] = [compiling::<0>, compiling::<2>].map(|engine| {
        let (lines, _) = transcript(Sandbox::with_own_engine(engine), entries);
        let differs =
            (0..lines.len().max(expected.len())).find(|&index| lines.get(index) != expected.get(index));
        if let Some(index) = differs {
            panic!(
                "{}\nline {index}:\n{:?}\nand not\n{:?}",
                entries.join("\n"),
                lines.get(index),
                expected.get(index)
            );
        }
        tally::take()
    });
    (expected, at_once)
}

/// `PROGRAMS=1000..9000` tries others.
fn seeds(usual: Range<i64>) -> Range<i64> {
    let asked = std::env::var("PROGRAMS").ok();
    let ends = asked.as_deref().and_then(|asked| asked.split_once(".."));
    ends.map_or(usual, |(first, end)| first.parse().unwrap()..end.parse().unwrap())
}

#[test]
fn random_programs_mean_what_rhai_means() {
    let Range { start: first, end } = seeds(0..150);
    let is_whole = |&seed: &i64| {
        let (lines, is_compiled) = agreed(&[&programs::program(seed)]);
        is_compiled && lines.len() > 12
    };
    let whole = (first..end).filter(is_whole).count() as i64;
    assert!(3 * whole > end - first, "only {whole} were compiled and ran to their end");
}

/// Each is run in a loop, so that it is compiled, and gives these lines.
#[test]
fn what_is_borrowed_is_copied_before_it_changes() {
    for (code, expected) in [
        ("let a = [[1]]; let row = a[0]; a[0].push(2); print(row);", "[1]"),
        ("let a = [[1]]; print([a[0], { a = 5; a }]);", "[[1], 5]"),
        ("let a = [1, 2]; for x in a { a.push(x); } print(a);", "[1, 2, 1, 2]"),
        ("let a = [[7]]; let f = || { a = 0; }; let row = a[0]; f.call(); print(row);", "[7]"),
        ("let a = [[7]]; let f = || { a = 0; }; print(after(a[0], f));", "[7]"),
        ("let a = [7]; let f = || { a = 0; }; print(after(a, f));", "[7]"),
        ("let a = [[3]]; print(a.swapped(a[0]));", "[3]"),
        ("let a = [1]; let b = grown(a); print([a, b]);", "[[1], [1, 0]]"),
        ("let m = #{len: || { this.n += 1; \"many\" }, n: 0}; print([m.len(), m.n]);", "[\"many\", 1]"),
        ("let a = [1]; a.push(a); a[0] = a; print(a);", "[[1, [1]], [1]]"),
        ("let n = 1; print(pair(n, { n = 2; n }));", "[2, 2]"),
    ] {
        let functions = "fn after(x, f) { f.call(); x } fn swapped(x) { this = 0; x } fn grown(a) { a.push(0); a } fn pair(a, b) { [a, b] }";
        assert_eq!(agreed(&[&format!("{functions} for round in 0..1 {{ {code} }}")]).0, [expected], "{code}");
    }
}

#[test]
fn floats_compare_as_in_rhai() {
    let (lines, is_compiled) = agreed(&["
        let some = [0.0, 5e-324, 1e-310, 2.3e-308, 1e-17, 2.220446049250313e-16, 0.1, 0.3, 1.0, 1.5, 2.0, 1.7976931348623157e308];
        let all = [1.0 / 0.0, -1.0 / 0.0, 0.0 / 0.0];
        for x in some { for k in -3..=3 { all += [x * (1.0 + k * 1.1102230246251565e-16), -x * (1.0 + k * 2.220446049250313e-16)]; } }
        for x in all {
            let bits = 0;
            for y in all { for holds in [x == y, x != y, x < y, x <= y, x > y, x >= y] { bits = (bits * 2 + if holds { 1 } else { 0 }) % 1000003; } }
            print(bits);
        }"]);
    assert!(is_compiled && lines.len() > 100);
}

#[test]
fn every_kind_of_thing_can_be_gone_through() {
    let sources = "[0..2, 1..=2, range(0, 4, 2), range(0.0, 1.0, 0.5), \"ab\", \"ab\".chars(), blob(2, 7), 2.bits(0, 2), pattern(\"OO\"), 5]";
    let (lines, is_compiled) =
        agreed(&[&format!("for source in {sources} {{ for (x, at) in source {{ print([at, x]); }} }}")]);
    assert!(is_compiled && lines.len() == 19 && lines[18].contains("script:1:"), "{lines:?}");
    let to_the_end = "for i in 9223372036854775805..=9223372036854775807 { print(i % 10); }";
    assert_eq!(agreed(&[to_the_end]).0, ["5", "6", "7"]);
}

#[test]
fn later_definitions_are_followed() {
    let entries = [
        "const K = 1; fn inner(n) { n + global::K } fn outer(n) { max(inner(n), 0) }",
        "for i in 0..200 { outer(i); } print(outer(1));",
        "fn inner(n) { -n } print(outer(1));",
        "fn max(a, b) { \"mine\" } print(outer(1));",
        "fn max(a, b) { a } fn inner(n) { global::K } const K = 2.5; print(outer(1));",
    ];
    assert_eq!(agreed(&entries).0, ["2", "0", "mine", "2.5"]);
}

#[test]
fn variables_keep_what_they_had_when_an_error_came() {
    let (lines, _) = agreed(&[
        "let n = 0; let x = 1; for i in 0..500 { n += 1; x *= 1.5; [0][i / 400]; }",
        "print([n, x > 1e70]);",
    ]);
    assert_eq!(lines[1], "[401, true]");
}

#[test]
fn calls_go_as_deep_as_in_rhai() {
    let (lines, _) =
        agreed(&["fn down(n) { if n == 0 { 0 } else { 1 + down(n - 1) } } print(down(1199));", "down(1200)"]);
    assert!(lines[0] == "1199" && lines.len() == 2, "{lines:?}");
}

#[test]
fn callbacks_give_the_same_values_and_errors() {
    let (lines, is_compiled) = agreed(&[
        "let all = sequence(1, 300).map(|n| #{n: n * 37 % 101}); all.sort(|a, b| a.n - b.n); print(all[150]);",
        "let calls = 0; print(all.filter(|row, at| { calls += 1; row.n = 0; at % 2 == 0 }).len()); print([calls, all[9].n]);",
        "all.map(|row| 10 / (row.n - 90))",
        "fn twice(x) { x + x } print([1, 2, 3, 4.5, \"a\", 6].map(twice));",
    ]);
    assert!(is_compiled && lines.len() == 5 && lines[3].contains("zero"), "{lines:?}");
}

#[test]
fn a_host_that_adds_to_the_engine_is_obeyed() {
    let (_, mut sandbox) = transcript(
        Sandbox::with_own_engine(compiling::<0>),
        &["fn total() { let t = 0; for i in 0..3 { t += abs(i); } t } total()"],
    );
    sandbox.engine_mut().register_fn("abs", |_: i64| 100_i64);
    assert_eq!(sandbox.eval("total()").unwrap().as_int(), Ok(300));
}

#[test]
fn an_entry_is_found_again_after_its_map_or_its_key_has_changed() {
    let code = r#"let m = #{}; let key = "k"; let total = 0;
        for i in 0..400 {
            if key in m { m[`${i}`] = i; m[key] += 1; total += m[key]; } else { m[key] = i; }
            if i % 5 == 0 && key in m { m.remove(key); total += m[key] ?? 1000; }
            if i % 7 == 0 && key in m { key += "x"; total += m[key] ?? 5; }
            if i % 11 == 0 && key in m { m = #{k: i}; key = "k"; total += m[key]; }
        }
        print(total); for i in 0..50 { if i == 40 { key = 3; } total += if key in m { 1 } else { 0 }; }"#;
    let (lines, is_compiled) = agreed(&[code]);
    assert!(is_compiled && lines.len() == 2, "{lines:?}");
}

#[test]
fn closures_are_called_again_with_their_own_values_depth_and_errors() {
    let (lines, _) = agreed(&[
        "fn maker(k) { |x| { x += k; 60 / x } } let all = [maker(1), maker(5), |x| [x], Fn(\"abs\")];",
        "for i in range(20, -9, -1) { let f = all[abs(i) % 4]; print(f.call(i)); }",
        "let deep = |f, n| if n % 3000 == 2999 { 0 } else { for i in 0..1 { n = f.call(f, n + 1); } n };",
        "for i in 0..9 { print(deep.call(deep, 2990 - 400 * i)); }",
        "print(sequence(1, 50).reduce(|sum, x, i| (sum ?? 0) + x * i)); print([3, 2, 1, 0].reduce(|a, x| a + 6 / x, 0));",
    ]);
    assert!(
        lines.iter().any(|line| line.contains("zero")) && lines.iter().any(|line| line.contains("deep")),
        "{lines:?}"
    );
}

#[test]
fn an_operand_outlasts_a_change_to_what_it_was_borrowed_from() {
    let (lines, is_compiled) = agreed(&[
        "for i in 0..30 { let s = `abcdefghijklmnopqrstuvwxyz${i}`; for k in 0..6 { s += s; } print(s); }",
        "let a = [[0, 0]]; let f = |x| { a = [[x[0] + 1, 5]]; let other = [7, 7]; x[0] }; let t = 0;",
        "for i in 0..300 { t += f.call(a[0]); } print(t);",
    ]);
    assert!(is_compiled && lines[30] == "44850", "{lines:?}");
}
