//! Spellings, names and the library.

use std::fs;

use super::parse::names;
use super::{Kind, Library, Neighborhood, Rule, RuleLine, States};
use crate::grid::Grid;
use crate::setting::Setting;

fn respelt(text: &str) -> String {
    text.parse::<Rule>().unwrap().to_string()
}

#[test]
fn hexagonal_letters_name_arrangements_on_the_ring() {
    let [n, e, se, s, w] = [0o200, 0o010, 0o001, 0o002, 0o040];
    for (letters, block) in [
        ("2o", n | e),
        ("2m", n | se),
        ("2p", n | s),
        ("3o", n | e | se),
        ("3m", n | e | s),
        ("3m", n | e | w),
        ("3p", n | se | w),
        ("4o", n | e | se | s),
        ("4m", n | e | se | w),
        ("4p", n | e | s | w),
    ] {
        let is_born = |text: String| text.parse::<Rule>().unwrap().block().unwrap().table()[block];
        assert!(is_born(format!("B{letters}/SH")), "{letters}");
        assert!(!is_born(format!("B{}-{}/SH", &letters[..1], &letters[1..])), "{letters}");
    }
    assert_eq!(respelt("b2-mp/s2m3omp4h"), "B2o/S2m34H");
    assert_eq!(respelt("B2omp/S34H"), "B2/S34H");
    let rule: Rule = "B2o/S2m34H".parse().unwrap();
    let for_golly = RuleLine::spell(&rule, Grid::plane());
    assert!(for_golly.starts_with("MAP"));
    assert_eq!(respelt(&for_golly), "B2o/S2m34H");
}

#[test]
fn a_rule_keeps_the_neighbourhood_that_it_was_written_with() {
    let spelt = [
        ("B/S01234V", 4),
        ("B/SH", 6),
        ("0123456//3H", 6),
        ("B/S01234VInvestigator", 4),
        ("B2o/S2m34HInvestigator", 6),
        ("2m34/2o/3H", 6),
        ("MAPAAD//w", 4),
        ("MAPAAAAAAAAAAD//////////w", 6),
        ("MAPAAAAAAAAAAD//////////w/3", 6),
    ];
    let from_north =
        |states, around| Rule::from_states("Drift", states, around, |cell| cell.get(0, -1)).unwrap();
    let made = [2, 3].into_iter().flat_map(|states| {
        [(Neighborhood::VonNeumann, 4), (Neighborhood::Hexagonal, 6), (Neighborhood::Moore, 8)]
            .map(|(around, size)| (from_north(states, around), size))
    });
    for (rule, size) in spelt.map(|(text, size)| (text.parse().unwrap(), size)).into_iter().chain(made) {
        let (saved, mut library) = (RuleLine::spell(&rule, Grid::plane()), bare_library());
        assert!(!saved.contains("2o"), "Golly cannot read {saved}");
        rule.table_text().unwrap().inspect(|table| library.carry(None, table, 1));
        let again = RuleLine::parse_in(&saved, &library).unwrap().rule;
        assert_eq!([rule.neighbours().len(), again.neighbours().len()], [size; 2], "{rule}");
        assert_eq!(again, rule);
    }
}

#[test]
fn every_name_means_its_own_rule() {
    for (name, spelling) in names::all() {
        assert_eq!(respelt(name), respelt(spelling), "{name}");
    }
    assert_eq!([respelt("conway--"), respelt("con-way")], ["B3/S2-ei3", "B3/S23"]);
    let line = RuleLine::parse("9:43 at Knight:T9,8").unwrap();
    assert_eq!(RuleLine::spell(&line.rule, line.grid.unwrap()), "237/34578/4:T9,8");
}

#[test]
fn every_named_rule_beyond_the_block_has_a_name_for_its_title() {
    let rules = names::all().map(|(_, spelling)| spelling.parse::<Rule>().unwrap());
    for rule in rules.filter(|rule| rule.block().is_none()) {
        assert_eq!(names::exact(&rule.title()).map(respelt), Some(rule.to_string()));
    }
}

fn bare_library() -> Library {
    Library { skips_installed: true, ..Library::default() }
}

#[test]
fn marks_are_kept_unless_the_library_flattens_them() {
    for (text, keeps_marks, spelling, states) in [
        ("LifeHistory", false, "B3/S23", States::Flattened),
        ("LeapLifeSuper", false, "B2n3/S23-q", States::Flattened),
        ("b3s23history", true, "LifeHistory", States::AsWritten),
        ("HighLifeInvestigator", false, "B36/S23Investigator", States::AsWritten),
        ("jvn29", false, "JvN29", States::AsWritten),
    ] {
        let line =
            RuleLine::parse_in(text, &Library { flattens_marks: !keeps_marks, ..bare_library() }).unwrap();
        assert_eq!((RuleLine::spell(&line.rule, Grid::plane()).as_str(), line.states), (spelling, states));
        assert_eq!(line.rule.table_text().unwrap(), None);
    }
}

#[test]
fn the_built_in_automata_follow_their_definitions() {
    let next = |name: &str, block| match name.parse::<Rule>().unwrap().kind() {
        Kind::Diagram(diagram) => diagram.result(&block),
        _ => unreachable!(),
    };
    let wire_with_heads = |heads| next("WireWorld", std::array::from_fn(|i| if i < heads { 1 } else { 3 }));
    assert_eq!([0, 1, 2, 3, 9].map(wire_with_heads), [3, 1, 1, 3, 2]);
    // Facing north on ground 0, it goes east; on ground 1, west. Two that meet vanish.
    assert_eq!(next("Langtons-Ant", [0, 0, 0, 2, 1, 0, 0, 0, 0]), 7);
    assert_eq!(next("Langton's ant", [0, 0, 0, 0, 0, 6, 0, 0, 0]), 5);
    assert_eq!(next("Langtons-Ant", [0, 0, 0, 2, 4, 6, 0, 0, 0]), 1);
}

/// The sums were taken when every case agreed with Golly 5.
#[test]
fn whole_built_in_rules_are_unchanged() {
    let library = bare_library();
    let sum = |name| match RuleLine::parse_in(name, &library).unwrap().rule.kind() {
        Kind::Diagram(diagram) => diagram.checksum(),
        _ => unreachable!(),
    };
    assert_eq!(["JvN29", "Nobili32", "Hutton32"].map(sum), [2913935291, 673924510, 4226260569]);
    assert_eq!(
        ["LifeHistory", "LifeSuper", "LifeInvestigator"].map(sum),
        [2285178504, 2706543721, 1376217727]
    );
    assert_eq!(
        ["B2/S34HHistory", "B2/S34HSuper", "B2/S34HInvestigator"].map(sum),
        [2325033624, 3854595, 3960789927]
    );
}

/// A table in which nothing happens, told from others by its number of states.
fn idle_table(name: &str, states: usize) -> String {
    format!("@RULE {name}\n@TABLE\nn_states:{states}\nneighborhood:Moore\nsymmetries:none\n")
}

#[test]
fn the_nearest_table_wins() {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut library = bare_library();
    let states = |name, library: &Library| RuleLine::parse_in(name, library).unwrap().rule.states();
    let all =
        |library: &Library| ["WireWorld", "Snowflakes", "Life", "B3S23"].map(|name| states(name, library));
    assert_eq!(all(&library), [4, 2, 2, 2]);
    for name in ["WireWorld", "Snowflakes", "Life", "B3S23"] {
        for (folder, states) in folders.iter().zip([5, 6]) {
            fs::write(folder.path().join(format!("{name}.rule")), idle_table(name, states)).unwrap();
        }
    }
    library.folders.push(folders[0].path().into());
    assert_eq!(all(&library), [5, 5, 5, 2]);
    library.beside = Some(folders[1].path().into());
    assert_eq!(all(&library), [6, 6, 6, 2]);
    for name in ["WireWorld", "Snowflakes", "Life", "B3S23"] {
        library.carry(None, &idle_table(name, 7), 1);
    }
    assert_eq!(all(&library), [7, 7, 7, 2]);
}

#[test]
fn a_table_that_restates_a_built_in_rule_is_that_rule() {
    let mut library = bare_library();
    let lines = "var a={0,2}\nvar b=a\nvar c=a\nvar d=a\nvar e=a\nvar f=a\n0,1,1,a,b,c,d,e,f,1\n\
                 var g={0,1,2}\nvar h=g\nvar i=g\nvar j=g\nvar k=g\nvar l=g\nvar m=g\nvar n=g\n\
                 1,g,h,i,j,k,l,m,n,2\n2,g,h,i,j,k,l,m,n,0\n@COLORS\n2 1 2 3";
    library.carry(None, &(idle_table("BriansBrain", 3).replace("none", "permute") + lines), 1);
    let rule = RuleLine::parse_in("BriansBrain", &library).unwrap().rule;
    assert_eq!((rule.to_string(), rule.color(2)), ("/2/3".into(), Some([1, 2, 3])));
}

#[test]
fn related_tables_share_colours_and_old_files_are_found() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name, text| fs::write(folder.path().join(name), text).unwrap();
    write("Worm-1.rule", "@RULE Worm-1\nIt has no table.\n");
    write("Worm-1.table", "n_states:3\nneighborhood:Moore\nsymmetries:none\n");
    write("Worm-shared.rule", "@RULE Worm-shared\n@COLORS\n1 7 8 9\n");
    let library = Library { folders: vec![folder.path().into()], ..bare_library() };
    let rule = RuleLine::parse_in("Worm-1", &library).unwrap().rule;
    let saved = Rule::from_table_text(&rule.table_text().unwrap().unwrap(), 1).unwrap();
    assert_eq!((saved.to_string(), saved.color(1)), ("Worm-1".into(), Some([7, 8, 9])));

    let message = RuleLine::parse_in("Worm-2", &library).unwrap_err().to_string();
    for part in [
        "did you mean Worm",
        "Worm-2.rule",
        &folder.path().to_string_lossy(),
        &Setting::RuleFolder.to_string(),
    ] {
        assert!(message.contains(part), "{message}");
    }
}

#[test]
fn a_name_opens_only_ordinary_files_within_the_folders() {
    let outside = tempfile::tempdir().unwrap();
    let (secret, folder) = (outside.path().join("Secret.rule"), outside.path().join("rules"));
    fs::write(&secret, idle_table("Secret", 3)).unwrap();
    fs::create_dir_all(folder.join("Folder.rule")).unwrap();
    let library = Library { beside: Some(folder.clone()), ..bare_library() };
    let message = |name: &str| RuleLine::parse_in(name, &library).unwrap_err().to_string();
    for name in ["../Secret", "..\\Secret", &secret.with_extension("").to_string_lossy()] {
        assert!(RuleLine::parse_in(name, &library).is_err(), "{name}");
    }
    assert!(message("Folder").contains("not an ordinary file"));
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&secret, folder.join("Link.rule")).unwrap();
        assert!(message("Link").contains("out of its folder"));
    }
    #[cfg(target_os = "linux")]
    {
        rustix::fs::mkfifoat(rustix::fs::CWD, folder.join("Pipe.rule"), rustix::fs::Mode::RWXU).unwrap();
        assert!(message("Pipe").contains("not an ordinary file"));
    }
}
