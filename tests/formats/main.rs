//! Round trips, files as they really are, and text that must be refused.

mod runs;
mod saving;
mod states;

use lifebox::{Board, Budget, Grid, Int, Pattern, ReadOptions, Result};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

fn read(bytes: impl AsRef<[u8]>) -> Result<Pattern> {
    Pattern::from_reader(bytes.as_ref())
}

/// The file that a save under this name makes, and the warning that comes with it.
fn save(pattern: &Pattern, name: &str) -> Result<(Vec<u8>, Option<String>)> {
    let folder = tempfile::tempdir().unwrap();
    let warning = pattern.save(folder.path().join(name))?;
    Ok((std::fs::read(folder.path().join(name)).unwrap(), warning))
}

fn written(pattern: &Pattern, name: &str) -> Vec<u8> {
    save(pattern, name).unwrap().0
}

fn warning(pattern: &Pattern, name: &str) -> Option<String> {
    save(pattern, name).unwrap().1
}

/// A fixed number of cases, the same in every run unless `PROPTEST_CASES` asks for more.
fn seeded_cases(cases: u32) -> Config {
    let asked = Config { failure_persistence: None, ..Config::default() };
    match std::env::var_os("PROPTEST_CASES") {
        Some(_) => asked,
        None => Config { cases, rng_seed: RngSeed::Fixed(1), ..asked },
    }
}

fn glider() -> Pattern {
    Pattern::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap()
}

const GLIDER: &str = "#N Glider\nx = 3, y = 3, rule = B3/S23\nbo$2bo$\n3o!\n";

#[test]
fn a_glider_in_every_disguise() {
    let texts = [
        GLIDER.to_owned(),
        GLIDER.replace('\n', "\r\n"),
        GLIDER.replace('\n', "\r"),
        GLIDER.to_uppercase(),
        GLIDER.to_lowercase(),
        GLIDER.replace(' ', "\u{a0}\t"),
        GLIDER.replace('!', ""),
        format!("\u{feff}{GLIDER}"),
        format!("Boo!\nLook what I found:\n```rle\n{GLIDER}```\nCosts $5, x marks the spot"),
        format!("[code]{}[/code] thanks", GLIDER.trim_end()),
        format!("<pre>\n{}</pre>\nthanks", GLIDER.replace('!', "")),
        format!("> {}", GLIDER.replace('\n', "\n> ")),
        "x = 3, y = 3, rule = B3/S23 bo$2bo$3o!".into(),
        "x=3,y=3\nrule = Life\nbo$2bo$3o!".into(),
        "Glider: x = 3, y = 3, rule = Conway's Life bo$2bo$3o!".into(),
        ".o.\n..o\nooo\n!\n".into(),
        "The glider\nbo$2bo$3o".into(),
        "!Name: Glider\n.O\n..O\nOOO".into(),
        "```\n  .o.\n  ..o\n  ooo\n```\nthanks".into(),
        "#Life 1.05\n#D a glider\n#N\n#P 1 0\n*\n.*\n#P 0 2\n***".into(),
        "#Life 1.06\n1 0\n2 1\n0 2\n1\t2\n2 2\n".into(),
        "[M2]\n$$$$$$$.*$\n..*$***$\n4 0 1 0 2".into(),
    ];
    for text in &texts {
        assert_eq!(read(text).unwrap_or_else(|error| panic!("{text:?}: {error}")), glider(), "{text:?}");
    }
    let units = || "\u{feff}".encode_utf16().chain(GLIDER.encode_utf16());
    assert_eq!(read(units().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap(), glider());
    assert_eq!(read(units().flat_map(u16::to_be_bytes).collect::<Vec<_>>()).unwrap(), glider());
    assert_eq!(read(b"#N caf\xe9\nbo$2bo$3o!").unwrap().name(), Some("café"));
}

#[test]
fn doubtful_text_is_refused_with_its_line() {
    let cases = [
        ("", "no pattern"),
        ("Dear diary", "line 1: `Dear diary` is not a pattern"),
        ("3\0o\0!\0", "UTF-16 without a byte-order mark"),
        ("<!DOCTYPE html>\nx = 1, y = 1\no!", "HTML"),
        ("x = 3, y = 1\no?o!", "line 2: `?`"),
        ("x = 3, y = 1\n3o\nthanks all!", "line 3: `thanks all!` looks like words"),
        ("x = 3, y = 1\n3o\nok", "without a `!`"),
        ("3o?\n2bo$3o!", "line 1: `?`"),
        ("x = 3, y = 1\n3o$12", "cut short"),
        ("x = 3, y = 3\nbo$2b", "after 2 of its 3 rows"),
        ("bo$2bo$3!", "in the middle of a run"),
        ("[M2]\n*$\n.*$\n4 2 0 0 0", "cut short"),
        ("x = 1, y = 1\nC!", "line 2: a cell has state 3"),
        ("x = 1, y = 1, rule = Nonesuch\nC!", "Nonesuch"),
        ("x = 9, y = 1, rule = B3/S23:T8,8\n9o!", "8x8 torus"),
        ("x = 1, y = 1\n9000000000o!", "limit"),
        ("x = 1, y = 1\n99999999999999999999999b!", "limit"),
        (".O\n O\nOO", "line 2: this row is indented"),
        (".O\nOZ", "line 2: `Z`"),
        ("#Life 1.06\n1 2 3", "line 2"),
        ("[M2]\n*$\n4 1 2 0 0", "line 3: node 2 is used before"),
        ("[M2]\n*$\n5 1 0 0 0", "has level 3, not 4"),
        ("[M2]\n9999 0 0 0 0", "limit"),
        ("2024\nbo$2bo$3o!", "line 1: without a header"),
        ("Bob\nbo$2bo$3o!", "a title or cells"),
        ("x = 3, y = 3\nbo$2bo$3o\nBob", "without a `!`"),
        ("xs5_33", "should have 5 cells"),
        ("xp2_7y", "not an apgcode"),
    ];
    for (text, cause) in cases {
        let error = read(text).expect_err(text).to_string();
        assert!(error.contains(cause), "{text:?}: {error}");
    }
    let packed = written(&glider(), "a.rle.gz");
    assert!(read(&packed[..packed.len() - 3]).unwrap_err().to_string().contains("gzip"));
}

#[test]
fn losses_are_warned_of() {
    let flat = ReadOptions::new().with_marks(false).read_from(&b"x = 2, y = 1, rule = LifeHistory\nAF!"[..]);
    assert_eq!(flat.unwrap().warnings().len(), 1);
    assert_eq!(read(GLIDER.repeat(2)).unwrap().warnings().len(), 1);
    for doubtful in ["bo$o!\nbo$o!", "Rule: Seeds\nbo$o!", "x = 2, y = 4\nbo$\no$\n"] {
        assert_eq!(read(doubtful).unwrap().warnings().len(), 1, "{doubtful}");
    }
    let seeds = glider().with_rule("Seeds".parse().unwrap());
    assert!(warning(&seeds, "a.cells").unwrap().contains("Golly skips"));
    assert_eq!(warning(&seeds, "a.rle"), None);
}

/// The limits were found by having bgolly read such files.
#[test]
fn what_golly_would_misread_is_warned_of() {
    let warns =
        |name: &str, pattern: &Pattern| warning(pattern, name).is_some_and(|text| text.contains("Golly"));
    let most = i64::from(i32::MAX);
    for (cells, as_rle, as_life106) in [
        (&[][..], false, false),
        (&[(most, -most)], false, false),
        (&[(1, 0), (most, 0)], false, false),
        (&[(most, 0), (most + 1, 0)], true, true),
        (&[(0, -most - 1)], true, true),
        (&[(0, -most), (0, most)], true, false),
        (&[(i64::MIN, i64::MAX)], true, true),
    ] {
        let pattern = Pattern::from_cells(cells.iter().copied()).unwrap();
        assert_eq!([warns("a.rle", &pattern), warns("a.lif", &pattern)], [as_rle, as_life106], "{cells:?}");
        assert!(!warns("a.mc", &pattern));
    }
    assert!(warns("a.rle", &glider().shift("2^100".parse::<Int>().unwrap(), 0).unwrap()));
    for (rule, as_macrocell) in [
        ("B013/S2", true),
        ("B013/S28", false),
        ("B013/S2V", true),
        ("B013/S24V", false),
        ("B01/S26H", false),
        ("R2,C0,M1,S3..8,B4..5,NM", true),
        ("B36/S23", false),
    ] {
        let pattern = glider().with_rule(rule.parse().unwrap());
        assert_eq!([warns("a.mc", &pattern), warns("a.rle", &pattern)], [as_macrocell, false], "{rule}");
    }
}

#[test]
fn comments_may_fill_the_stated_size_however_many_lines_they_are() {
    for width in [1 << 10, 4 << 20] {
        let comments = format!("#C {}\n", "x".repeat(width - 3)).repeat((16 << 20) / width);
        assert_eq!(read(format!("{comments}o$!")).unwrap().comments().len(), (16 << 20) / width);
        assert!(read(format!("{comments}o$!\nmore")).unwrap_err().to_string().contains("16 MiB"));
    }
}

#[test]
fn a_line_of_megabytes_is_read_in_pieces() {
    assert_eq!(read(format!("x = 1, y = 1\n{}!", "12o3b$".repeat(400_000))).unwrap().population(), 4_800_000);
}

#[test]
fn a_huge_pattern_is_saved_without_being_expanded() {
    let huge = glider().tile(1 << 18, 1 << 18, 8, 8).unwrap();
    assert_eq!(read(written(&huge, "a.mc")).unwrap(), huge);
    for format in ["a.rle", "a.cells", "a.lif"] {
        assert!(save(&huge, format).unwrap_err().to_string().contains(".mc"));
    }
}

const SAMPLES: [&str; 9] = [
    "#CXRLE Pos=-2,3 Gen=7\n#N a\nx = 3, y = 3, rule = B2n3/S23-q:K40*+1,20\nbo$2bo$3o!",
    "Title\n[code]x = 4, y = 2, rule = LifeHistory:T9+1,9\n.ApA$2F![/code]",
    "#r MAPARYXfhZofugWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA\n12o3$o!",
    "!Name: a\n.O\n\n*O\n",
    "#Life 1.05\n#R 23/36\n#P -1 4\n.*\n#P 9 9\n**\n",
    "#Life 1.06\n0 -1\n70 3\n",
    "[M2]\n#R B2/S34H\n#G 9\n.*$*$\n4 1 0 0 1\n5 2 2 0 0\n6 0 3 3 0\n7 4 0 0 4\n8 5 5 0 0\n",
    "[M2]\n#R LifeSuper\n1 1 0 3 2\n2 1 0 0 1\n",
    "xq4_6frcy3z1w2",
];

const SPLICES: [&str; 24] = [
    "",
    "",
    "\n",
    "\r",
    " ",
    "0",
    "64",
    "4096",
    "-",
    "9223372036854775807",
    "-9223372036854775808",
    "1e999",
    "2^4000",
    "é",
    "\u{feff}",
    "$",
    "!",
    "#",
    "=",
    ",",
    ":",
    "/",
    "```",
    "History",
];

proptest! {
    #![proptest_config(crate::seeded_cases(64))]

    /// Whatever is accepted must survive being saved.
    #[test]
    fn mangled_files_never_panic(
        sample in prop::sample::select(&SAMPLES[..]),
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..4usize, prop::sample::select(&SPLICES[..]), any::<Option<u8>>()), 1..6),
    ) {
        let mut bytes = sample.as_bytes().to_vec();
        for (place, length, splice, byte) in edits {
            let start = place.index(bytes.len() + 1);
            let new = byte.map_or(splice.as_bytes().to_vec(), |byte| vec![byte]);
            bytes.splice(start..bytes.len().min(start + length), new);
        }
        let budget = Budget::new().with_max_memory(4 << 20);
        if let Ok(pattern) = budget.run(|| read(&bytes)) {
            let back = read(written(&pattern, "a.mc"))?;
            prop_assert_eq!((&back, back.grid().unwrap_or(Grid::plane())), (&pattern, pattern.grid().unwrap_or(Grid::plane())));
        }
    }

    #[test]
    fn every_format_round_trips(
        cells in prop::collection::vec((0..150i64, 0..70i64), 0..300),
        grid in prop::sample::select(vec!["plane", "151x70", "K150*,71", "P0,70"]),
        generation in 0..3u64,
        far in any::<(i64, i64)>(),
        gzip: bool,
    ) {
        let grid: Grid = grid.parse()?;
        let (x, y) = if grid == Grid::plane() { (far.0 / 2, far.1 / 2) } else { (0, 0) };
        let mut board = Board::with_grid(grid)?;
        board.set_rule("B36/S23".parse()?);
        board.step(generation)?;
        board.paste(&Pattern::from_cells(cells)?.shift(x, y)?)?;
        let pattern = read(board.snapshot().to_rle()?.replacen("x = ", "#N A name\n#C one\n#C\n#C x = 1\nx = ", 1))?;
        prop_assert_eq!(&pattern, &board.snapshot());
        for extension in ["rle", "mc", "cells", "lif"] {
            let back = read(written(&pattern, &format!("a.{extension}{}", if gzip { ".gz" } else { "" })))?;
            prop_assert_eq!(&back, &pattern);
            prop_assert_eq!((back.rule(), back.grid().unwrap_or(Grid::plane())), (Some(board.rule()), grid));
            prop_assert_eq!((back.generation(), back.name()), (generation.into(), Some("A name")));
            prop_assert_eq!(back.comments(), ["one", "", "x = 1"]);
        }
    }
}
