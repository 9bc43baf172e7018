//! Files with states, with tables, with several patterns, and in containers.

use std::io::{Cursor, Write};

use lifebox::{Budget, Neighborhood, Pattern, ReadOptions, Rule};
use proptest::prelude::*;

use crate::{read, warning, written};

pub const TABLE: &str =
    "@RULE Turn\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:permute\n0,1,0,0,0,2\n";
const NEEDS_TABLE: &str = "x = 2, y = 1, rule = Turn\nAB!\n";

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes).unwrap_err().to_string()
}

fn states(cells: &[(i64, i64, u8)]) -> Pattern {
    Pattern::from_states(cells.iter().copied()).unwrap()
}

fn zipped(files: &[(&str, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn png(width: u32, colour: png::ColorType, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, (pixels.len() / colour.samples()) as u32 / width);
    encoder.set_color(colour);
    encoder.write_header().unwrap().write_image_data(pixels).unwrap();
    bytes
}

#[test]
fn letters_and_prefixes_are_states() {
    let pattern = read("x = 6, y = 2, rule = /2/256\nA.X2pA$yOp\nX!").unwrap();
    assert_eq!(pattern, states(&[(0, 0, 1), (2, 0, 24), (3, 0, 25), (4, 0, 25), (0, 1, 255), (1, 1, 48)]));
    assert!(pattern.to_rle().unwrap().ends_with("\nA.X2pA$yOpX!\n"));
    assert!(refusal("x = 1, y = 1, rule = /2/256\nyP!").contains("state 256"));
    assert!(refusal("x = 3, y = 2, rule = /2/3\nAB$\nC!").starts_with("line 3: a cell has state 3"));
}

#[test]
fn marks_are_kept_unless_they_are_declined() {
    let post = "x = 4, y = 1, rule = LifeHistory\nABCD!";
    let flat = ReadOptions::new().with_marks(false).read_from(post.as_bytes()).unwrap();
    assert_eq!(
        (flat.rule().unwrap().to_string(), &flat),
        ("B3/S23".into(), &states(&[(0, 0, 1), (2, 0, 1)]))
    );
    let marked = read(post).unwrap();
    assert_eq!((marked.cells().unwrap(), marked.state(3, 0)), (flat.cells().unwrap(), 4));
    assert_eq!(marked.to_rle().unwrap().trim_end(), post);
    assert_eq!(marked.with_rule(Rule::life()), flat);
}

#[test]
fn a_table_travels_with_its_cells() {
    for text in [format!("{NEEDS_TABLE}\n{TABLE}"), format!("```\n{TABLE}```\nTry this:\n{NEEDS_TABLE}")] {
        let pattern = read(text).unwrap();
        assert_eq!(pattern.evolve(1).unwrap().population(), 5);
        for format in ["a.rle", "a.mc"] {
            let back = read(written(&pattern, format)).unwrap();
            assert_eq!((&back, back.rule(), back.comments()), (&pattern, pattern.rule(), &[][..]));
        }
    }
    assert!(refusal(format!("{NEEDS_TABLE}\n{TABLE}0,q,0,0,0,1\n")).contains("line 10"));
}

#[test]
fn a_rule_file_is_found_in_capitals_and_named_if_it_has_no_table() {
    let (folder, colours) = (tempfile::tempdir().unwrap(), "@RULE Turn\n@COLORS\n1 0 160 0\n");
    let read_beside = |table: &str| {
        std::fs::write(folder.path().join("Turn.RULE"), table).unwrap();
        ReadOptions::new().with_rule_folder(folder.path()).read_from(NEEDS_TABLE.as_bytes())
    };
    assert_eq!(read_beside(TABLE).unwrap().evolve(1).unwrap().population(), 5);
    assert!(read_beside(colours).unwrap_err().to_string().ends_with("Turn.RULE has no @TABLE or @TREE"));
    assert!(refusal(format!("{NEEDS_TABLE}{colours}")).contains("has no @TABLE"));
}

#[test]
fn a_sample_in_a_tables_description_is_no_pattern() {
    let text = TABLE.replace("@TABLE", "Try this:\n```\nx = 2, y = 2, rule = Turn\n2o$2o!\n```\n@TABLE");
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, text).unwrap();
    let pattern = states(&[(0, 0, 2)]).with_rule(Rule::read(&file).unwrap());
    let back = read(written(&pattern, "a.rle")).unwrap();
    assert_eq!((&back, back.rule(), back.warnings()), (&pattern, pattern.rule(), &[][..]));
}

#[test]
fn a_rule_with_chance_goes_on_the_same_after_saving() {
    let spreads = Rule::from_states("Spread", 3, Neighborhood::Moore, |cell| match cell.state() {
        0 => (cell.count(1) > 0 && cell.chance(0.3)).into(),
        state => state + u8::from(state == 1 && cell.chance(0.1)),
    });
    let pattern = states(&[(0, 0, 1)]).with_rule(spreads.unwrap().with_seed(4)).evolve(9).unwrap();
    for format in ["a.rle", "a.mc"] {
        assert_eq!(read(written(&pattern, format)).unwrap().evolve(9).unwrap(), pattern.evolve(9).unwrap());
        assert!(warning(&pattern, format).unwrap().contains("chance"));
        let reseeded =
            pattern.with_rule(read(written(&pattern, format)).unwrap().rule().unwrap().with_seed(5));
        assert_eq!(read(written(&reseeded, format)).unwrap().rule(), reseeded.rule());
    }
}

#[test]
fn a_given_rule_rescues_a_file() {
    let text = "x = 2, y = 1, rule = Nonesuch:T8,8\nAB!";
    assert!(refusal(text).starts_with("line 1: cannot use the rule `Nonesuch`"));
    let rescued = ReadOptions::new().with_rule("/2/3".parse().unwrap()).read_from(text.as_bytes()).unwrap();
    assert_eq!((rescued.state(4, 4), rescued.grid().unwrap().width()), (2, Some(8)));
}

#[test]
fn a_given_rule_says_what_the_letters_mean() {
    let read = |text: &str| {
        ReadOptions::new().with_rule("23/3/30".parse().unwrap()).read_from(text.as_bytes()).unwrap()
    };
    assert_eq!(read("x = 2, y = 1, rule = B3/S23\nBC!"), states(&[(0, 0, 2), (1, 0, 3)]));
    assert_eq!(read("O.X"), states(&[(0, 0, 1), (2, 0, 1)]));
    assert_eq!(read("O.X\nA"), states(&[(0, 0, 15), (2, 0, 24), (0, 1, 1)]));
    assert!(refusal(format!("{}o$o!", "#r Nonesuch\n".repeat(200))).contains("more than 100 times"));
}

#[test]
fn older_formats_hold_the_acorn() {
    for text in [
        "! \"main\"\n1k3h@!\n.O\n3.O\n2O2.3O\n",
        "#MCell 4.20\n#GAME Life\n#RULE 23/3\n#D A seed.\n#L .A$3.A$A\n#L A..3A\n",
        "#Life 1.05\n#N\n1 0\n3 1\n0 2\n1 2\n4 2\n5 2\n6 2\n",
        "1 0\n3 1\n0 2\n1 2\n4 2\n5 2\n6 2\n",
        "x=7, y=3, h=-3, v=-1\nbo$3bo$2o2b3o!",
        ".x.....\n...x...\nxx..xxx",
    ] {
        assert_eq!(read(text).unwrap(), "acorn".parse().unwrap(), "{text}");
    }
    assert!(refusal("#I :sq 0 0\n#B sq\n#P\n**\n**\n#E\n").contains("#I"));
    assert!(refusal("#Life 1.05\n#P 0 0\n**\n#I block 5 5\n").starts_with("line 4: Xlife's #I"));
}

#[test]
fn mcell_has_boards_prefixes_and_games_of_its_own() {
    let pattern =
        read("#MCell 4.20\n#GAME Generations\n#RULE /2/30\n#BOARD 10x7\n#WRAP 1\n#L aABbA$.A").unwrap();
    assert_eq!(pattern, states(&[(4, 3, 25), (5, 3, 2), (6, 3, 1), (5, 4, 1)]));
    assert_eq!(pattern.grid().unwrap().to_string(), "T10,7");
    let walled = read("#MCell 4.20\n#BOARD 10x7\n#L A").unwrap();
    assert_eq!(walled.grid().unwrap().to_string(), "P10,7");
    assert!(refusal("#MCell 4.20\n#GAME Margolus\n#L A").starts_with("line 2: MCell's game \"Margolus\""));
}

/// The cells are as bgolly reads them.
#[test]
fn mcells_historical_life_is_life_history() {
    let table = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";
    for (more, cells) in [("", "ABCDEF3A!"), (",0,4,4", "ABEDCFADA!")] {
        let text = format!("#MCell 4.00\n#GAME Rules table\n#RULE {table}{more}\n#L ABCDEFGHI");
        let pattern = read(text).unwrap();
        assert_eq!(pattern.to_rle().unwrap(), format!("x = 9, y = 1, rule = LifeHistory\n{cells}\n"));
    }
}

#[test]
fn a_headers_rule_counts_wherever_a_comment_names_another() {
    for (text, rule) in [
        ("x = 3, y = 1, rule = B3/S23\n#r 23/36\n3o!", "B3/S23"),
        ("#r 23/36\nx = 3, y = 1, rule = B3/S23\n3o!", "B3/S23"),
        ("x = 3, y = 1\n#r 23/36\n3o!", "B36/S23"),
    ] {
        assert_eq!(read(text).unwrap().rule().unwrap().to_string(), rule);
    }
}

#[test]
fn a_timeline_opens_at_its_last_frame() {
    let pattern =
        read("[M2]\n#G 4\n#FRAMES 2 0 2^2\n*$\n4 1 0 0 0\n#FRAME 0 2\n**$\n4 3 0 0 0\n#FRAME 1 4").unwrap();
    assert_eq!((pattern.population(), pattern.generation()), (2.into(), 4.into()));
    assert!(pattern.warnings().is_empty() && pattern.comments().is_empty());
}

#[test]
fn zeros_may_follow_gzip_data() {
    let mut bytes = written(&states(&[(0, 0, 1)]), "a.rle.gz");
    bytes.resize(1000, 0);
    assert_eq!(read(bytes).unwrap().population(), 1);
}

#[test]
fn each_of_several_patterns_can_be_had() {
    let folder = tempfile::tempdir().unwrap();
    let (zip, post, options) =
        (folder.path().join("a.zip"), folder.path().join("post.txt"), ReadOptions::new());
    let files = [
        ("one.rle", "3o!"),
        ("more/two.rle", NEEDS_TABLE),
        ("Turn.rule", TABLE),
        ("__MACOSX/._one.rle", "?"),
    ];
    std::fs::write(&zip, zipped(&files)).unwrap();
    std::fs::write(&post, format!("x = 3, y = 1\n3o!\nAnd then:\n#N Second\n{NEEDS_TABLE}{TABLE}")).unwrap();
    assert!(options.read(&zip).unwrap_err().to_string().ends_with("\n  one.rle\n  more/two.rle"));
    assert!(options.read(zip.join("on.rle")).unwrap_err().to_string().contains("did you mean `one.rle`"));
    assert!(options.read(&post).unwrap().warnings()[0].contains("post.txt/2 is the second of 2"));
    assert!(options.read(post.join("3")).unwrap_err().to_string().contains("only 2 patterns"));
    assert_eq!(options.read(post.join("2")).unwrap().name(), Some("Second"));
    for (whole, second) in [(&zip, "more/two.rle"), (&post, "2")] {
        let second = options.read(whole.join(second)).unwrap();
        assert_eq!(second, states(&[(0, 0, 1), (1, 0, 2)]));
        assert_eq!(options.read_all(whole).unwrap(), ["3o!".parse().unwrap(), second]);
    }
}

#[test]
fn a_zips_member_that_cannot_be_unpacked_is_named_with_the_reason() {
    let changed = |offset: usize, byte: u8| {
        let mut bytes = zipped(&[("a.rle", "x = 3, y = 1\n3o!")]);
        let directory = memchr::memmem::find(&bytes, b"PK\x01\x02").unwrap();
        bytes[directory + offset] ^= byte;
        refusal(bytes)
    };
    let (flags, method, checksum) = (8, 10, 16);
    assert!(changed(flags, 1).starts_with("a.rle: it has a password"));
    assert!(changed(method, 4).starts_with("a.rle: it is neither stored nor deflated"));
    assert!(changed(checksum, 1).contains("checksum"));
}

#[test]
fn a_zips_last_copy_of_a_file_counts() {
    let mut bytes = zipped(&[("a.rle", "3o!"), ("b.rle", "4o!")]);
    for at in memchr::memmem::find_iter(&bytes, b"b.rle").collect::<Vec<_>>() {
        bytes[at] = b'a';
    }
    assert_eq!(read(bytes).unwrap().population(), 4);
}

#[test]
fn a_zips_directory_may_be_padded_and_give_names_in_unicode() {
    let mut bytes = zipped(&[("a.rle", "3o!"), ("?.rle", "4o!")]);
    let last = memchr::memmem::rfind(&bytes, b"PK\x01\x02").unwrap();
    let end = memchr::memmem::rfind(&bytes, b"PK\x05\x06").unwrap();
    let mut checksum = flate2::Crc::new();
    checksum.update(b"?.rle");
    let field = [b"up\x0b\0\x01", &checksum.sum().to_le_bytes()[..], "ж.rle".as_bytes()].concat();
    let (fields_length, directory_length) = (last + 30, end + 12);
    bytes[fields_length] += field.len() as u8;
    bytes[directory_length] += field.len() as u8;
    bytes.splice(end..end, field.into_iter().chain([0; 8]));
    assert!(refusal(bytes).ends_with("\n  a.rle\n  ж.rle"));
}

#[test]
fn a_zips_member_is_found_however_its_name_is_stored() {
    let mut bytes = zipped(&[("./a.rle", "o!"), ("cafe\u{301}.rle", "2o!"), ("gr#n.rle", "3o!")]);
    for at in memchr::memmem::find_iter(&bytes, b"gr#n").collect::<Vec<_>>() {
        bytes[at + 2] = 0x81;
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    for (name, population) in [("a.rle", 1), ("café.rle", 2), ("cafe\u{301}.rle", 2), ("grün.rle", 3)] {
        assert_eq!(Pattern::read(file.path().join(name)).unwrap().population(), population);
    }
}

#[test]
fn a_zips_table_may_be_in_utf16() {
    let table: Vec<u8> = format!("\u{feff}{TABLE}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let pattern = read(zipped(&[("a.rle", NEEDS_TABLE.as_bytes()), ("Turn.rule", &table)])).unwrap();
    assert_eq!(pattern.evolve(1).unwrap().population(), 5);
}

#[test]
fn a_zip_that_claims_too_much_is_refused_unread() {
    let mut bytes = zipped(&[("a.rle", "3o!")]);
    let entry = bytes.windows(4).position(|mark| mark == b"PK\x01\x02").unwrap();
    bytes[entry + 24..][..4].copy_from_slice(&0xf000_0000u32.to_le_bytes());
    assert!(refusal(bytes).contains("more than 1 GiB"));
}

#[test]
fn black_and_transparent_pixels_are_dead() {
    let pixels = [[0, 0, 0, 255], [9, 9, 9, 0], [0, 0, 1, 1], [255; 4]].concat();
    assert_eq!(read(png(2, png::ColorType::Rgba, &pixels)).unwrap().cells().unwrap(), [(0, 1), (1, 1)]);
    assert!(refusal(png(2, png::ColorType::Grayscale, &[9, 200])).contains("no pixel is black"));
    let mut deep = Vec::new();
    let mut encoder = png::Encoder::new(&mut deep, 4, 1);
    encoder.set_color(png::ColorType::GrayscaleAlpha);
    encoder.set_depth(png::BitDepth::Sixteen);
    encoder
        .write_header()
        .unwrap()
        .write_image_data(&[[0, 0, 9, 9], [0, 1, 9, 9], [9, 9, 0, 0], [9, 0, 0, 1]].concat())
        .unwrap();
    assert_eq!(read(deep).unwrap().cells().unwrap(), [(1, 0), (3, 0)]);
    assert!(refusal(png(40_000, png::ColorType::Grayscale, &[0; 40_000])).contains("32,768 pixels"));
}

proptest! {
    #![proptest_config(crate::seeded_cases(400))]

    #[test]
    fn mangled_files_with_states_never_panic(
        sample in 0..8usize,
        edits in prop::collection::vec((any::<prop::sample::Index>(), 0..3usize, prop_oneof![any::<u8>(), prop::sample::select(&b"09$!.AXpyaj#@\n x"[..])]), 1..5),
    ) {
        let with_table = format!("{NEEDS_TABLE}{TABLE}");
        let mut bytes = match sample {
            0 => zipped(&[("a.rle", NEEDS_TABLE), ("Turn.rule", TABLE)]),
            1 => png(3, png::ColorType::GrayscaleAlpha, &[200; 18]),
            2 => written(&read(&with_table)?, "a.mc"),
            3 => with_table.into(),
            4 => "#MCell 4\n#GAME Generations\n#RULE 3/2/99\n#BOARD 20x20\n#WRAP 0\n#L 3aA2.$B".into(),
            5 => "! dblife\n5k@!\n12.3O\n.\n2O".into(),
            6 => "x = 3, y = 1, rule = /2/256\n2yA$pB!\nx = 1, y = 1\no!".into(),
            _ => "#P 1 1\n1 2\n-3 4\n".into(),
        };
        for (place, length, byte) in edits {
            let start = place.index(bytes.len() + 1);
            bytes.splice(start..bytes.len().min(start + length), [byte]);
        }
        if let Ok(pattern) = Budget::new().with_max_memory(16 << 20).run(|| read(&bytes)) {
            let back = read(written(&pattern, "a.mc"))?;
            prop_assert_eq!((&back, back.rule().map_or(2, Rule::states)), (&pattern, pattern.rule().map_or(2, Rule::states)));
        }
    }
}

proptest! {
    #![proptest_config(crate::seeded_cases(24))]

    #[test]
    fn states_round_trip(cells in prop::collection::vec((-90..90i64, -40..40i64, any::<u8>()), 0..200), most in 3..=256usize) {
        let cells = cells.into_iter().map(|(x, y, state)| (x, y, (usize::from(state) % most) as u8));
        let pattern = Pattern::from_states(cells)?.with_rule(format!("23/3/{most}").parse()?);
        for format in ["a.rle", "a.mc"] {
            let back = read(written(&pattern, format))?;
            prop_assert_eq!((&back, back.rule()), (&pattern, pattern.rule()));
        }
    }
}
