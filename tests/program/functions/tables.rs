//! Tables and data files, as a script sees them.

use std::cell::RefCell;
use std::fs;
use std::rc::Rc;

use lifebox::Sandbox;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use crate::support::assert_errors;

/// Runs code with `path` naming a file that holds these bytes. Gives what it printed and warned, its value or
/// error, and the file's text.
fn run(bytes: impl AsRef<[u8]>, code: &str) -> (String, String, String) {
    let (folder, said) = (tempfile::tempdir().unwrap(), Rc::new(RefCell::new(String::new())));
    let (path, mut sandbox) = (folder.path().join("data.csv"), Sandbox::new());
    fs::write(&path, bytes).unwrap();
    sandbox.allow_read(folder.path()).unwrap();
    sandbox.allow_write(folder.path()).unwrap();
    sandbox.allow_overwrite();
    let (printed, warned) = (said.clone(), said.clone());
    sandbox.on_print(move |text| printed.borrow_mut().push_str(text));
    sandbox.on_warning(move |text| warned.borrow_mut().push_str(text));
    sandbox.run(&format!("let path = {path:?};")).unwrap();
    let value = sandbox.eval(code).map_or_else(|error| error.to_string(), |value| value.to_string());
    (said.take(), value, String::from_utf8_lossy(&fs::read(path).unwrap()).into())
}

fn read(bytes: impl AsRef<[u8]>) -> String {
    run(bytes, "read_csv(path)").1
}

#[test]
fn a_table_aligns_words_and_decimal_points() {
    let code = r#"table([["name", "n"], ["glider", 0.1 + 0.2], ["日本\n", 1200], ["x"], ["y", 1.0 / 3.0]])"#;
    let lines = [
        "name              n",
        "------  -----------",
        "glider     0.3",
        "日本    1200",
        "x",
        "y          0.333333",
    ];
    assert_eq!(run("", code).0, lines.join("\n"));
    assert_eq!(run("", r#"table([#{a: 1, b: "x"}, #{a: 22}], ["b", "a"])"#).0, "b   a\n-  --\nx   1\n   22");
    assert_eq!(run("", "table(#{block: 3, boat: 12})").0, "block   3\nboat   12");
    assert_errors(&[
        ("table([[1], #{a: 1}])", "row 1 is"),
        ("table([#{a: 1}], [\"b\"])", "no row has the key `b`"),
    ]);
}

#[test]
fn written_text_is_never_a_formula() {
    let code = r#"write_csv(path, [["=a", "n"], [" @b", -3], ["c;+d", -2.5], ["\"e\", f", ()], ["-1+1"]])"#;
    assert_eq!(run("", code).2, "'=a,n\n' @b,-3\n\"c;'+d\",-2.5\n\"\"\"e\"\", f\",\n'-1+1,\n");
    assert_eq!(run("", r#"write_csv(path, [[-1, "2+F(1)"]])"#).2, "-1,\"'2+F(1)\"\n");
}

#[test]
fn written_text_is_never_a_number_or_a_date() {
    let code = r#"write_csv(path, [["23/3", "007", "SEPT2", "true", "B3/S23", "xs4_33", 7, true, -1.0 / 0.0, 0.0 / 0.0]])"#;
    assert_eq!(run("", code).2, "'23/3,'007,'SEPT2,'true,B3/S23,xs4_33,7,true,'-inf,NaN\n");
}

#[test]
fn what_is_written_is_read_back() {
    let pieces: Vec<_> =
        "=~-~'~\"~,~;~\n~\r~\t~|~é~ ~1~0~.~%~e~#~```~inf~NaN~TRUE~sep=~May~\u{feff}".split('~').collect();
    let mut random = StdRng::seed_from_u64(1);
    let mut word = || {
        let word: String =
            (0..random.random_range(0..4)).map(|_| pieces[random.random_range(0..pieces.len())]).collect();
        format!("{word:?}").replace("\\u{feff}", "\\ufeff")
    };
    let rows: Vec<_> = (0..300)
        .map(|n| {
            let (key, first) = (word(), word());
            format!("[#{{{key}: {first}}}, #{{{key}: ()}}], [#{{{key}: {}, z: {}}}, #{{{key}: -{n}.125, z: {n}}}]", word(), word())
        })
        .collect();
    let code =
        format!("[{}].find(|rows| {{ write_csv(path, rows); read_csv(path) != rows }})", rows.join(", "));
    assert_eq!(run("", &code).1, "");
    let code = "let rows = [#{a: [2 ** 62, 2 ** 62].sum(), b: true, c: (), d: 1e-20, e: \"007\"}];
                write_csv(path, rows); read_csv(path) == rows";
    assert_eq!(run("", code).1, "true");
    for rows in [
        r#"[#{at: "3,4", heat: 1.125}, #{at: "5,6", heat: 2.375}]"#,
        "[#{n: 1, m: 2}, #{n: (), m: ()}, #{n: 3, m: ()}]",
        r#"[#{"a": "-inf", "b;c;d": "'-inf"}, #{"a": "", "b;c;d": "x;y;z\nx;y;z"}]"#,
    ] {
        assert_eq!(
            run("", &format!("write_csv(path, {rows}); read_csv(path) == {rows}")).1,
            "true",
            "{rows}"
        );
    }
}

#[test]
fn a_spreadsheets_habits_make_no_difference() {
    let plain = "rule,n,größe\nB3/S23,1200,0.25\nB2/S,-5,1.125\n";
    let utf16 = |bytes: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{plain}").encode_utf16().flat_map(bytes).collect::<Vec<_>>()
    };
    let texts = [
        plain,
        "\u{feff}rule;n;größe\r\nB3/S23;1.200;0,25\r\n\r\nB2/S;-5;1,125\r\n;;\r\n",
        "rule\tn\tgröße\rB3/S23\t1\u{a0}200\t25%\rB2/S\t−5\t1.125E+00",
        "sep=|\nrule|n|größe\nB3/S23|1,200|.25\nB2/S|-5|1.125\n",
        "Runs, by rule;;;\n;;;\nrule;n;größe;\nB3/S23;1200;0,25;\nB2/S;-5;1,125;\n",
        "# made today, by me, here\nA title\n rule , n , größe\n \"B3/S23\", 1200, 0.25\nB2/S, -5, 1.125\n",
        "\"rule\",\"n\",\"größe\"\n\"B3/S23\",\"1200\",\"0,25\"\n\"B2/S\",\"-5\",\"1,125\"\n",
    ];
    let encoded =
        [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes), plain.chars().map(|c| c as u8).collect()];
    let expected =
        r#"[#{"größe": 0.25, "n": 1200, "rule": "B3/S23"}, #{"größe": 1.125, "n": -5, "rule": "B2/S"}]"#;
    for bytes in texts.map(Vec::from).into_iter().chain(encoded) {
        let (warnings, value, text) = run(bytes, "read_csv(path)");
        assert_eq!((warnings.as_str(), value.as_str()), ("", expected), "{text}");
    }
}

#[test]
fn odd_tables_lose_nothing() {
    assert_eq!(read(""), "[]");
    assert_eq!(read("```csv\na,b\nNaN,'-inf\n```\n"), r#"[#{"a": NaN, "b": -inf}]"#);
    assert_eq!(read("x\n0,5\n2\n"), r#"[#{"x": 0.5}, #{"x": 2}]"#);
    assert_eq!(read(",a,a\n0,1\n"), r#"[#{"a": 1, "a_3": (), "column_1": 0}]"#);
    assert_eq!(read("a,b\n\"3,4\",1.5\n"), r#"[#{"a": "3,4", "b": 1.5}]"#);
    assert_eq!(read("a;b\n01.02.2024;23/3\n"), r#"[#{"a": "01.02.2024", "b": "23/3"}]"#);
    assert_eq!(run("1,2\n3,4\n", "read_csv(path, #{header: false})").1, "[[1, 2], [3, 4]]");
    assert_eq!(run("by,me\n\na,b\n1,2\n", "read_csv(path, #{header: 3})").1, r#"[#{"a": 1, "b": 2}]"#);
    assert_eq!(run("a;b\n1.234;2\n", "read_csv(path, #{decimal: ','})[0].a").1, "1234");
}

#[test]
fn what_is_doubtful_is_said_with_its_line() {
    for (text, expected) in [
        ("a;b\r\n\r\n1.234;2\r\n", "data.csv: line 3: 1.234 could be"),
        ("a,b\n1,2,3\n4,5,6\n", "line 2: there are 3 cells, but the header on line 1 has 2"),
        ("a,b\n1,\"2\n3,4\n", "line 2: a quotation mark is never closed"),
        ("PK\x03\x04\0\0", "saved as CSV"),
        ("a,b\n\"1,234\",2\n", "line 2: 1,234 could be"),
        ("a\n1\nn/a\n2\n", "line 3: `n/a` stays text"),
        ("a,b\nx,1\nTotal,1\n", "line 3 looks like a total"),
        ("Title,May,\nname,10,20\nblock,1,2\n", "if it is a title, give the option #{header: 2}"),
        ("# cells,name\nmany,x\nfew,y\n", "line 2 is taken for the header"),
        ("1,2\n3,4\n", "holds only numbers"),
        ("by,me\na,b,c\n1,2,3\n", "line 2 is taken for the header"),
    ] {
        let (warnings, value, _) = run(text, "read_csv(path)");
        assert!(format!("{warnings}{value}").contains(expected), "{text}: {warnings} {value}");
    }
}

#[test]
fn json_is_read_as_data() {
    assert_eq!(
        run("\u{feff}{\"a\": [1, 2.5, null, \"${x}\"]}", "read_json(path)").1,
        r#"#{"a": [1, 2.5, (), "${x}"]}"#
    );
    assert!(
        run("{\n\"a\": }", "read_json(path)")
            .1
            .contains("data.csv: the text is not JSON: expected value at line 2")
    );
}

#[test]
fn data_files_keep_to_the_sandbox() {
    for code in ["read_csv(\"Cargo.toml\")", "read_json(\"Cargo.toml\")", "write_csv(\"a.csv\", [])"] {
        assert!(Sandbox::new().run(code).unwrap_err().to_string().contains("the sandbox refuses"));
    }
    assert!(run("", "write_csv(path + \".svg\", [[\"<svg>\"]])").1.contains("ends in .csv"));
}
