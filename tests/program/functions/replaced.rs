//! The replaced functions against Rhai's own, and how much they go on to do after a stop.

use std::cell::Cell;
use std::rc::Rc;

use lifebox::rhai::{Dynamic, Engine};
use lifebox::{Budget, ErrorKind, Sandbox};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::support::{Home, eval};

/// Compares a call's result, and what it leaves in `x`.
fn assert_same(engines: &[Engine; 2], value: &str, call: &str) {
    let code = format!("fn back(a, b) {{ b - a }} let x = {value}; let result = {call}; [result, x]");
    let [own, replaced] =
        engines.each_ref().map(|engine| engine.eval::<Dynamic>(&code).map(|value| format!("{value:?}")).ok());
    assert_eq!(own, replaced, "{code}");
    assert!(own.is_some(), "{code}");
}

fn engines() -> [Engine; 2] {
    let mut engines = [Engine::new(), Engine::new()];
    lifebox::register(&mut engines[1]);
    engines
}

#[test]
fn string_functions_agree_with_rhais() {
    let calls = "sub_string(I) sub_string(I,J) sub_string(I..J) sub_string(I..=J) crop(I) crop(I,J) crop(I..J) \
        crop(I..=J) truncate(I) pop(I) trim() get(I) set(0,'é') set(-1,'é') to_upper() to_lower() make_upper() make_lower() \
        remove(T) remove('a') replace(T,\"<>\") replace('a',T) pad(I,\"éx\") pad(I,'y') contains(T) contains('Σ') \
        index_of(T) index_of(T,I) index_of('a') index_of('a',I) split(I) split(T) split(T,I) split('a') \
        split_rev(T) split_rev(T,I) split() to_chars() to_blob().extract(I,J).as_string()";
    let loops = ["", ".chars", ".chars()", ".chars(I)", ".chars(I,J)", ".chars(I..J)", ".chars(I..=J)"]
        .map(|letters| format!("{{ let all = []; for c in x{letters} {{ all.push(c) }} all }}"));
    let calls = calls.split_whitespace().map(|call| format!("x.{call}")).chain(loops);
    let (engines, mut random) = (engines(), Xoshiro256PlusPlus::seed_from_u64(1));
    let mut below = |bound: usize| random.random_range(0..bound);
    for call in calls.chain(["type_of(x.chars())".into()]) {
        for _ in 0..60 {
            let mut text = |most| {
                let letters = (0..below(most)).map(|_| ['a', 'a', 'a', 'B', ' ', 'Σ', 'ß', '𝄞'][below(8)]);
                format!("{:?}", letters.collect::<String>())
            };
            // Rhai splits an empty string in a way of its own, which was never kept.
            let (whole, wanted) = (text(30), text(4));
            if whole.len() > 2 || !(call.contains("split") || call.contains("set(")) {
                let [i, j] = [0; 2].map(|_| format!("({})", below(50) as i64 - 20));
                assert_same(&engines, &whole, &call.replace('I', &i).replace('J', &j).replace('T', &wanted));
            }
        }
    }
}

#[test]
fn array_and_map_functions_agree_with_rhais() {
    let engines = engines();
    for call in [
        "x.sort(|a, b| a % 3 - b % 3)",
        "x.sort_by(|a, b| a <= b)",
        "x.sort(\"back\")",
        "x.order(back)",
        "x.order_by(|a, b| a - b)",
        "x.dedup()",
        "x.dedup(|a, b| a < b)",
        "x.filter(|n, i| n > i)",
        "x.drain(|n| n % 2 == 0)",
        "x.retain(|| this > 3)",
        "[x.find(|n| n > 4, -3), x.index_of(|n| n > 9), x.index_of(1, 2), x.index_of(9, -99), x.index_of(3, 99)]",
        "[x.some(|n| n > 8), x.all(|n| n > 1), 4 in x, x.contains(7)]",
        "{ x += [[1], [1], \"a\", 'a', (), ()]; x.dedup() }",
    ] {
        assert_same(&engines, "[3, 1, 1, 4, 1, 5, 9, 9, 2, 6]", call);
    }
    for call in [
        "x.mixin(#{b: 0, z: 1})",
        "{ x += #{b: 0, z: 1}; }",
        "x + #{b: 0, z: 1}",
        "x.fill_with(#{b: 0, z: 1})",
        "x.keys()",
        "x.values()",
        "x.filter(|key, value| value > 1)",
        "x.drain(|key, value| value > 1)",
        "x.retain(|key| { this += 1; key == \"b\" })",
    ] {
        assert_same(&engines, "#{a: 1, b: 2, c: 3}", call);
    }
}

#[test]
fn a_constant_is_never_changed() {
    for code in
        ["const A = [1, 1]; A.dedup()", "const S = \" a\"; S.trim()", "const M = #{}; M.mixin(#{a: 1})"]
    {
        assert!(Sandbox::new().run(code).unwrap_err().to_string().contains("constant"), "{code}");
    }
}

#[test]
fn a_function_given_by_name_must_answer_true_or_false() {
    for name in ["filter", "drain", "retain", "some", "all"] {
        let call =
            |answer| format!("fn f(n) {{ {answer} }} let x = [1, 2]; [x.{name}(\"f\"), x].to_string()");
        let [own, replaced] = engines().map(|engine| engine.eval::<String>(&call("n > 1")).unwrap());
        assert_eq!(own, replaced);
        let error = Sandbox::new().run(&call("n")).unwrap_err();
        assert!(error.to_string().contains("must give true or false"), "{error}");
    }
}

#[test]
fn nothing_is_set_beyond_the_end() {
    for (value, item) in [("[1, 2]", "7"), ("blob(2)", "7"), ("\"ab\"", "'c'")] {
        assert_same(&engines(), value, &format!("x.set(-1, {item})"));
        let error = Sandbox::new().run(&format!("let x = {value}; x.set(2, {item})")).unwrap_err();
        assert!(error.to_string().contains("has no"), "{error}");
    }
}

#[test]
fn only_code_is_warned_of_a_mistaken_power() {
    for (code, count) in
        [("step(2 ^ 3)", 1), ("jump(3^4)", 1), ("// step(2^3)", 0), ("let s = \"step(2^3)\";", 0)]
    {
        for run in [eval(code), Home::new().pipe(&[], code)] {
            assert_eq!(run.err.matches("exclusive or").count(), count, "{code}");
        }
    }
}

/// Every attempt to compare two items copies them, even one that a stop then refuses.
#[test]
fn comparing_ends_at_a_stop() {
    struct Counted(Rc<Cell<usize>>);
    impl Clone for Counted {
        fn clone(&self) -> Self {
            self.0.set(self.0.get() + 1);
            Self(self.0.clone())
        }
    }
    for call in [
        "sort(|a, b| a == b)",
        "sort_by(|a, b| a == b)",
        "order(|a, b| a == b)",
        "sort(\"same\")",
        "dedup()",
        "dedup(|a, b| a == b)",
        "dedup(\"same\")",
        "contains(items[0])",
        "index_of(items[0])",
        "filter(Fn(\"same\").curry(items[0]))",
    ] {
        let (mut sandbox, budget, copies) = (Sandbox::new(), Budget::new(), Rc::new(Cell::new(0)));
        sandbox.set_budget(budget.clone());
        let (made, seen) = (copies.clone(), copies.clone());
        let compare = move |_: Counted, _: Counted| {
            budget.interrupt();
            seen.set(0);
            false
        };
        sandbox.engine_mut().register_fn("counted", move || Counted(made.clone()));
        sandbox.engine_mut().register_fn("==", compare.clone()).register_fn("same", compare);
        let stop =
            sandbox.run(&format!("let items = []; items.pad(1000, counted()); items.{call}")).unwrap_err();
        assert!(stop.kind() == ErrorKind::Interrupted && copies.get() < 10, "{call}: {stop}, {copies:?}");
        assert_eq!(sandbox.eval("items.len()").unwrap().as_int(), Ok(1000));
    }
}

/// A host's progress hook sees no stop here, so only the function itself can report it.
#[test]
fn long_functions_look_for_a_stop_themselves() {
    let [_, mut engine] = engines();
    engine.on_progress(|_| None);
    let calls = "s.sub_string(9) s.crop(-9) s.truncate(9) s.pop(9) s.trim() s.get(9) s.set(9,'a') s.to_upper() \
        s.to_lower() s.make_upper() s.make_lower() s.remove('z') s.replace('z','y') s.pad(99,'a') s.contains('z') \
        s.index_of('z') s.split() s.split(9) s.split('z') s.split_rev('z') s.chars(9) s.to_chars() s.to_debug() \
        s.to_blob().as_string() parse_json(s) [2,1].sort() m+m m.mixin(m) m.fill_with(m) m.keys() m.values()";
    for call in calls.split_whitespace() {
        let program =
            engine.compile(format!("let s = \"12345678901234567890\"; let m = #{{a: 1}}; {call}")).unwrap();
        let budget = Budget::new();
        let result = budget.run(|| {
            budget.interrupt();
            engine.run_ast(&program)
        });
        assert!(matches!(*result.expect_err(call), rhai::EvalAltResult::ErrorTerminated(..)), "{call}");
    }
}
