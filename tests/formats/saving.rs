//! A save is whole, or it is refused.

use std::fs;

use lifebox::{Pattern, Rule};

use crate::states::TABLE;
use crate::{read, save, written};

const FORMATS: [&str; 6] = ["a.rle", "a.mc", "a.cells", "a.lif", "a.rle.gz", "a.png"];

fn pattern(text: &str) -> Pattern {
    text.parse().unwrap()
}

fn reopened(pattern: &Pattern, name: &str) -> lifebox::Result<Pattern> {
    read(save(pattern, name)?.0)
}

#[test]
fn every_comment_is_kept_as_it_was_written() {
    let above = "#N Glider\n#O R. K. Guy\n#C   a   diagram\n#C\n#C \t/ \\\u{a0}👩\u{200d}🔬\n";
    let below = "#C [[ ZOOM 16 ]]\n\n   words after the cells\n";
    let text = format!("{above}x = 3, y = 3, rule = B36/S23\nbo$2bo$3o!\n{below}");
    for name in ["a.rle", "a.png"] {
        assert_eq!(reopened(&pattern(&text), name).unwrap().to_rle().unwrap(), text);
    }
    let all_above =
        [pattern(&text).comments(), &["[[ ZOOM 16 ]]", "", "   words after the cells"].map(String::from)]
            .concat();
    for name in ["a.mc", "a.cells", "a.lif"] {
        let back = reopened(&pattern(&text), name).unwrap();
        assert_eq!(
            (back.name(), back.author(), back.comments()),
            (Some("Glider"), Some("R. K. Guy"), &all_above[..])
        );
    }
}

#[test]
fn text_after_the_cells_stays_text() {
    let many = "#C more\n".repeat(3000);
    let first = pattern(&format!("x = 2, y = 1, rule = Turn\nAB! x = 1, y = 1\n{many}{TABLE}"));
    let text = first.to_rle().unwrap();
    assert!(text.contains(&format!("AB!\n#C x = 1, y = 1\n{many}\n@RULE Turn")));
    assert_eq!(pattern(&text).to_rle().unwrap(), text);
}

#[test]
fn the_first_of_several_patterns_keeps_all_the_files_comments() {
    let first = pattern("x = 1, y = 1\no!\n#C between\nx = 2, y = 1\n2o!\n#C last");
    assert!(first.to_rle().unwrap().ends_with("\no!\n#C between\n#C last\n"));
}

#[test]
fn no_line_is_too_long_for_golly() {
    let words = "a few words ".repeat(4000);
    let long = pattern(&format!("#C {words}\nx = 3, y = 1\n3o!\n{words}"));
    for (name, limit) in [("a.rle", 20_000), ("a.mc", 10_000), ("a.cells", 20_000), ("a.lif", 20_000)] {
        let text = String::from_utf8(written(&long, name)).unwrap();
        assert!(
            text.lines().all(|line| line.len() < limit) && text.matches("words").count() == 8000,
            "{name}"
        );
        assert_eq!(read(text).unwrap(), long);
    }
    assert!(reopened(&pattern("o30000bo!"), "a.cells").unwrap_err().to_string().contains(".rle"));
}

#[test]
fn the_rule_grid_and_generation_come_back() {
    for rule in ["B36/S23", "B3/S23:T9,8", "B013/S2:K10*,9", "/2/30"] {
        let first = pattern(&format!("#CXRLE Pos=-4,1 Gen=7\nx = 3, y = 3, rule = {rule}\nbo$2bo$3o!"));
        for name in FORMATS {
            assert_eq!(reopened(&first, name).unwrap().to_rle().unwrap(), first.to_rle().unwrap(), "{name}");
        }
    }
}

#[test]
fn what_a_format_cannot_hold_is_refused() {
    let wires = pattern("x = 6, y = 1, rule = WireWorld\nBA4C!");
    let tabled = pattern(&format!("x = 1, y = 1, rule = Turn\nA!\n{TABLE}"));
    for (first, refusing) in [(wires, &FORMATS[2..4]), (tabled, &FORMATS[2..5])] {
        for name in FORMATS {
            match reopened(&first, name) {
                Ok(back) => {
                    assert!(!refusing.contains(&name) && back == first && back.rule() == first.rule())
                }
                Err(error) => {
                    assert!(refusing.contains(&name) && error.to_string().contains(" .rle"), "{error}")
                }
            }
        }
    }
}

#[test]
fn a_picture_holds_even_a_huge_pattern() {
    let huge =
        pattern("glider").tile(1 << 18, 1 << 18, 8, 8).unwrap().with_rule("Seeds".parse::<Rule>().unwrap());
    let back = reopened(&huge, "a.png").unwrap();
    assert_eq!((&back, back.rule()), (&huge, huge.rule()));
}

#[test]
fn a_file_of_several_patterns_is_not_replaced_by_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.rle");
    let two = "Two of them\nx = 3, y = 1\n3o!\nx = 2, y = 2\n2o$2o!\n";
    fs::write(&path, two).unwrap();
    let error = Pattern::read(&path).unwrap().shift(1, 1).unwrap().save(&path).unwrap_err();
    assert!(error.to_string().contains("several patterns"));
    assert_eq!(fs::read_to_string(&path).unwrap(), two);
    for one in ["precious", "A title\nx = 3, y = 1\nrule = Life\n3o!\nthanks", &format!("o$o!\n{TABLE}x = 1")]
    {
        fs::write(&path, one).unwrap();
        pattern("glider").save(&path).unwrap();
    }
}

#[test]
fn a_turn_keeps_the_comments_and_the_grid_while_it_fits() {
    let row = pattern("#C a row\nx = 7, y = 1, rule = B3/S23:T9,5\n7o!");
    let (flipped, upright) = (row.flip_x().unwrap(), row.rotate(90).unwrap());
    assert_eq!(flipped.to_rle().unwrap(), row.to_rle().unwrap());
    assert_eq!((upright.grid(), upright.comments()), (None, row.comments()));
}
