//! Sweeps and their shards, and their rows in files and charts.

use crate::support::{Home, assert_errors, assert_values};
use crate::terminal::{CTRL_C, Terminal};

const DECAY: &str = "torus(4, 3); set_rule(#{fields: #{u: 1.0}, params: #{keep: [0.5, 0.0, 1.0]}, next: |c| #{u: c.u * c.keep}});";

#[test]
fn every_combination_runs_with_its_parameters() {
    let sweep = "sweep(#{n: 1..=2, keep: [0.5, 0.25]}, 1, |p| { SET step(p.n); field(\"u\", 0, 0) }).map(|r| r.value)";
    assert_values(&[
        (&format!("{DECAY} {}", sweep.replace("SET", "")), "[0.5, 0.25, 0.25, 0.0625]"),
        (&sweep.replace("SET", DECAY), "[0.5, 0.25, 0.25, 0.0625]"),
        (&format!("sweep(#{{keep: 0.1}}, 1, |p| 0); {DECAY} param(\"keep\")"), "0.5"),
        (
            "sweep(#{a: \"xy\", b: [1, 2]}, 2, |p| p).map(|r| `${r.a}${r.b}${r.repeat}`).join(' ')",
            "xy10 xy11 xy20 xy21",
        ),
    ]);
    assert_errors(&[
        (
            &format!("{DECAY} sweep(#{{keep: [0.5, 2]}}, 1, |p| {{ throw 1 }})"),
            "`keep` is from 0.0 to 1.0, not 2.0",
        ),
        ("sweep(#{a: [1, 0]}, 1, |p| 1 / p.a)", "in the run with a 0, repeat 0, seed "),
        ("sweep(#{a: []}, 1, |p| 0)", "`a` has no values"),
        ("sweep(#{seed: [1]}, 1, |p| 0)", "need another name"),
        ("sweep(#{a: [1]}, 0, |p| 0)", "`repeats` must be 1 or more"),
        ("sweep(#{a: [1]}, 1, |p| #{a: 2})", "a run gives `a`"),
    ]);
}

#[test]
fn a_mistake_in_a_swept_model_is_shown_where_it_is() {
    let home = Home::new();
    home.write(
        "s.rhai",
        "sweep(#{a: [1]}, 1, |p| {\nset_rule(#{act: |c| { c.chanse(0.5); }});\nstep();\n});",
    );
    let report = home.run(&["run", "s.rhai"]).err;
    for part in ["in the run with a 1, ", "--> s.rhai:2:25", "called from s.rhai:3:1", "`chance`"] {
        assert!(report.contains(part), "{report}");
    }
}

#[test]
fn a_misspelt_parameter_is_pointed_out_once() {
    let warnings = |values: &str| {
        let code = format!("{DECAY} sweep({values}, 20, |p| 0).len()");
        Home::new().run(&["eval", &code]).err.matches("did you mean `keep`?").count()
    };
    assert_eq!(warnings("#{kepp: [0.1, 0.2]}"), 1);
    assert_eq!(warnings("#{kepp: [0.1, 0.2], keep: 0.3, size: 4}"), 0);
}

#[test]
fn a_rows_seed_repeats_its_draws() {
    let home = Home::new();
    let rows = home.run(&["eval", "--json", "sweep(#{}, 3, |p| #{draw: random()})"]).json();
    let again = home.run(&["eval", "--json", "random()", "--seed", &rows[2]["seed"].to_string()]).json();
    assert_eq!(again, rows[2]["draw"]);
    assert_ne!(again, rows[1]["draw"]);
}

#[test]
fn the_shards_rows_are_those_of_one_run() {
    let home = Home::new();
    home.write("s.rhai", "sweep(#{n: [random(), 7]}, 2, |p| #{draw: random()}, \"rows.csv\");");
    home.shell("run s.rhai --seed 0").ok();
    let mut lines = vec!["n,repeat,seed,draw".to_owned()];
    for shard in 1..=5 {
        home.shell(&format!("run s.rhai --shard {shard}/5")).ok();
        lines.extend(home.read(&format!("rows.{shard}-of-5.csv")).lines().skip(1).map(String::from));
    }
    assert_eq!(lines, Vec::from_iter(home.read("rows.csv").lines()));
    home.shell("run s.rhai --shard 0/5").fails(2, "counted from 1");
    home.shell("eval 1; --shard 1/2").fails(1, "made no sweep");
}

#[test]
fn a_shard_adds_to_anothers_file_but_does_not_replace_it() {
    let home = Home::new();
    home.write(
        "s.rhai",
        "let rows = sweep(#{}, 2, |p| 0); append_csv(\"all.csv\", rows); write_csv(\"own.csv\", rows);",
    );
    home.shell("run s.rhai --shard 1/2").ok();
    home.shell("run s.rhai --shard 2/2").fails(1, "own.csv: it already exists, and may be another shard's");
    home.shell("run s.rhai --shard 1/2").ok();
    assert_eq!(home.read("all.csv").lines().count(), 4);
}

#[test]
fn finished_runs_outlast_ctrl_c_though_an_earlier_one_never_ends() {
    let home = Home::new();
    home.write("s.rhai", "sweep(#{n: 0..4}, 1, |p| { while p.n == 0 {} #{twice: 2 * p.n} }, \"rows.csv\");");
    let mut run = Terminal::shell(&home, "exec \"$0\" run s.rhai --threads 2");
    run.shows("3/4").press(CTRL_C).shows("3 of 4 runs finished; see rows.csv").ends(130);
    assert_eq!(home.run(&["eval", "read_csv(\"rows.csv\").map(|r| r.twice)"]).ok().trim(), "[2, 4, 6]");
}

#[test]
fn a_stopped_sweep_without_a_file_prints_its_rows() {
    let code = "write_csv(\"rows.csv\", sweep(#{n: 0..3}, 1, |p| { let all = []; while p.n == 2 { all.push([p]) } 2 * p.n }))";
    let stopped = Home::new().run(&["eval", code, "--threads", "1", "--max-memory", "32M"]);
    let ends: Vec<_> = stopped.out.lines().filter_map(|line| line.rsplit(',').next()).collect();
    assert_eq!(ends, ["value", "0", "2"]);
    stopped.fails(3, "the sweep's 2 rows so far");
}

#[test]
fn a_sweeps_file_is_judged_first_and_replaced_only_by_rows() {
    let home = Home::new();
    home.write("rows.csv", "old");
    let failing = "sweep(#{}, 1, |p| { throw \"ran\" }, \"rows.csv\")";
    home.run(&["eval", failing]).fails(1, "already exists");
    home.run(&["eval", failing, "--overwrite"]).fails(1, "ran");
    assert_eq!(home.read("rows.csv"), "old");
    let growing = "sweep(#{}, 4, |p| [#{b: 1}, #{a: 2}, #{b: 3}][p.repeat], \"rows.csv\")";
    home.run(&["eval", growing, "--overwrite", "--threads", "1"]).fails(1, "3 of 4 runs finished");
    let kept = home.run(&["eval", "read_csv(\"rows.csv\").map(|r| [r.a, r.b])"]).ok();
    assert_eq!(kept.trim(), "[[(), 1], [2, ()], [(), 3]]");
}

#[test]
fn a_summary_has_means_and_their_errors() {
    let rows =
        "[#{t: 10, m: 1, up: true, note: \"a\"}, #{t: 9, m: 5}, #{t: 10.0, m: 3, up: false}, #{t: 9, m: ()}]";
    assert_values(&[
        (
            &format!("{rows}.summarize(\"t\").map(|r| [r.t, r.runs, r.m, r.m_error, r.up, r.len()])"),
            "[[9, 2, 5.0, (), (), 6], [10, 2, 2.0, 1.0, 0.5, 6]]",
        ),
        ("sweep(#{a: [\"y\", \"x\"], b: [1]}, 2, |p| 0).summarize([\"a\", \"b\"]).map(|r| r.a).join()", "yx"),
    ]);
    assert_errors(&[
        ("[#{size: 1}].summarize(\"sise\")", "did you mean `size`?"),
        ("[#{t: 1, m: 1}, #{t: 1, m: \"n/a\"}].summarize(\"t\")", "`m` is \"n/a\" in row 1"),
        ("[#{t: 1}, #{m: 1}].summarize(\"t\")", "row 1 has no value for `t`"),
        ("[1].summarize(\"t\")", "row 0 is 1, not a map"),
        ("[].histogram()", "the array is empty"),
        ("[3, 0].histogram(#{log: true})", "item 1 is 0, and logarithmic bins"),
    ]);
}

#[test]
fn rows_histograms_and_counts_are_plotted_as_they_are() {
    let home = Home::new();
    let table = |chart: &str| {
        home.run(&["eval", &format!("plot({chart}, \"a.csv\")"), "--overwrite"]).ok();
        home.read("a.csv")
    };
    let rows = "sweep(#{t: [2, 1], n: [8, 16]}, 2, |p| #{m: p.t * p.n + 2 * p.repeat})";
    let means = "t,n 8,n 8_error,n 16,n 16_error\n1,9.0,1.0,17.0,1.0\n2,17.0,1.0,33.0,1.0\n";
    for rows in [rows.into(), format!("{rows}.summarize([\"t\", \"n\"])")] {
        assert_eq!(table(&format!("#{{rows: {rows}, x: \"t\", y: \"m\", by: \"n\"}}")), means);
    }
    assert_eq!(table("[10, 2, 2].counts()"), "x,count\n2,2\n10,1\n");
    assert_eq!(
        table("[\"title\", \"x\", \"x\"].counts() + #{x_label: \"word\"}"),
        "word,count\nx,2\ntitle,1\n"
    );
    assert_eq!(table("[1, 3].histogram() + #{log_y: true}"), "x,count\n1.0,1\n2.0,0\n3.0,1\n");
    let text = home.run(&["eval", "plot(sequence(1, 999).histogram(#{log: true}))"]).ok();
    assert!(text.split_whitespace().collect::<Vec<_>>().ends_with(&["1", "10", "100", "1,000"]), "{text}");
}

#[test]
fn a_heatmaps_numbers_rise_upwards_and_to_the_right() {
    let drawn = |arguments: &str| Home::new().run(&["eval", &format!("heatmap({arguments})")]).ok();
    let text = drawn("[[11, 12], [21, 22]], #{x: [1, 2], y: [10, 20]}");
    assert!(text.find(" 21 ") < text.find(" 22 ") && text.find(" 22 ") < text.find(" 11 "), "{text}");
    assert_eq!(drawn("[[22, 21], [12, 11]], #{x: [2, 1], y: [20, 10]}"), text);
    let rows = "sweep(#{a: [2, 1], b: [10, 20]}, 2, |p| p.a + p.b + p.repeat - 0.5)";
    assert_eq!(
        drawn(&format!(
            "{rows}, #{{x: \"a\", y: \"b\", value: \"value\", x_label: (), y_label: (), label: ()}}"
        )),
        text
    );
}

#[test]
fn what_cannot_be_drawn_is_named() {
    assert_errors(&[
        (
            "plot(#{x: [5, 6], series: #{a: [1, 0]}, log_y: true})",
            "at x = 6, the series `a` is 0, but with `log_y`",
        ),
        ("plot(#{x: [-1, 6], series: [1, 2], log_x: true})", "item 0 of `x` is -1, but with `log_x`"),
        ("plot(#{series: [1, 2], log_x: true})", "counted from 0"),
        ("plot(#{series: #{a: [1]}, errors: #{b: [1]}})", "`b` in `errors` belongs to no series"),
        ("plot(#{series: [1, 2], errors: [1]})", "has 2 values, but `errors` has 1"),
        ("plot(#{series: [1], errors: [-1]})", "is -1, not a finite number, 0 or more"),
        ("plot(#{series: [1], kind: \"pie\"})", "\"points\" or \"bars\""),
        ("plot(#{rows: [], x: \"a\", y: \"b\"})", "there are no rows"),
        ("plot([#{a: 1}])", "these are rows"),
        ("plot([].counts())", "nothing to plot"),
        ("heatmap([])", "nothing to draw"),
        ("heatmap([[], []])", "nothing to draw"),
        ("heatmap([[1, 2], [3]])", "row 1 has 1 value, but row 0 has 2"),
        ("heatmap([[1, 0]], #{log: true})", "item 1 of row 0 is 0"),
        ("heatmap([[1, 2]], #{x: 0..3})", "has 2 columns, but `x` has 3 values"),
        ("heatmap([[1]], #{colors: \"magna\"})", "did you mean `magma`?"),
        ("heatmap([#{a: 1}])", "needs the options `x`, `y` and `value`"),
    ]);
}

#[test]
fn rows_are_added_under_their_columns() {
    let home = Home::new();
    let add = |rows: &str| home.run(&["eval", &format!("append_csv(\"a.csv\", {rows})"), "--overwrite"]);
    home.write("a.csv", "\u{feff}name, n\r\nold,1");
    home.run(&["eval", "append_csv(\"a.csv\", [[1]])"]).fails(1, "refuses to add to a.csv");
    for rows in
        ["#{n: 2, name: \"=x\"}", "[#{n: 3}]", "[[\"n\", \"name\"], [4, \"d\"]]", "[[\"e\"], [\"f\"]]", "[]"]
    {
        add(rows).ok();
    }
    add("[#{n: 5, size: 1}]").fails(1, "has no column `size`");
    add("[[1, 2, 3]]").fails(1, "it has 2 columns, and a row has 3");
    assert_eq!(home.read("a.csv"), "\u{feff}name, n\r\nold,1\n'=x,2\n,3\nd,4\ne,\nf,\n");
    home.write("a.csv", "name;n\n");
    add("#{n: 1}").fails(1, "not separated by commas");
}

#[test]
fn adding_is_limited_as_writing_is() {
    let home = Home::new();
    home.run(&["eval", "loop { append_csv(\"a.csv\", [[123]]) }", "--max-write", "10"])
        .fails(3, "--max-write");
    assert_eq!(home.read("a.csv"), "123\n123\n");
    home.run(&["eval", "append_csv(\"b.csv\", [[123]])", "--max-write", "1"]).fails(3, "--max-write");
    home.run(&["eval", "append_csv(\"b.csv\", [[123]])", "--max-files", "0"]).fails(3, "--max-files");
    assert!(!home.path("b.csv").exists());
    home.run(&["eval", "append_csv(\".b.csv\", [[1]])"]).fails(1, "hidden");
    home.run(&["eval", "append_csv(\"b.rle\", [[1]])"]).fails(1, "ends in .csv");
}

#[test]
fn runs_of_one_script_add_side_by_side() {
    let home = Home::new();
    home.write("s.rhai", "for n in 0..50 { append_csv(\"a.csv\", #{n: n}) }");
    let runs = [(); 4].map(|()| home.command(&["run", "s.rhai"]).spawn().unwrap());
    assert!(runs.into_iter().all(|mut run| run.wait().unwrap().success()));
    home.shell("run s.rhai").ok();
    assert_eq!(home.run(&["eval", "read_csv(\"a.csv\").map(|r| r.n).sum()"]).ok().trim(), "6125");
}

#[test]
fn a_folders_patterns_are_listed() {
    let home = Home::new();
    ["shelf/inner.rle", ".hidden"].iter().for_each(|name| std::fs::create_dir_all(home.path(name)).unwrap());
    ["b.RLE", "a.mc.gz", "notes.txt", ".c.rle"]
        .iter()
        .for_each(|name| home.write(&format!("shelf/{name}"), "o!"));
    assert_eq!(home.run(&["eval", "files(\"shelf/\").join(' ')"]).ok().trim(), "shelf/a.mc.gz shelf/b.RLE");
    for (folder, cause) in
        [("..", "outside"), (".hidden", "hidden"), ("shelf/b.RLE", "not a folder"), ("gone", "No such")]
    {
        home.run(&["eval", &format!("files({folder:?})")]).fails(1, cause);
    }
}

#[test]
fn odd_names_and_values_survive_a_sweep_and_an_append() {
    assert_values(&[
        ("sweep(#{p: pattern(\"glider\")}, 1, |p| 1).len()", "1"),
        ("sweep(#{a: 1..=3}, 1, |p| #{\"mean \": 1}, \"s.csv\"); read_csv(\"s.csv\").len()", "3"),
    ]);
    let home = Home::new();
    home.run(&["eval", r#"for n in [1, 4] { append_csv("a.csv", [["t", "v", "v"], [n, n + 1, n + 2]]) }"#])
        .ok();
    assert!(home.read("a.csv").trim_end().ends_with("4,5,6"));
    home.run(&["eval", r#"append_csv("a.csv", [["v", "t"], ["x", "y"]])"#, "--overwrite"])
        .fails(1, "could be data");
}

#[test]
fn a_heatmap_keeps_close_numbers_apart() {
    let code = "heatmap([[1000.1, 1000.2, 1000.3]], #{x: [100000001, 100000002, 100000003]})";
    let text = Home::new().run(&["eval", code]).ok();
    assert!(text.contains("100000002") && text.contains("1000.3"), "{text}");
}
