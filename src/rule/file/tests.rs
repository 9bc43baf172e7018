use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::error::ErrorKind;
use crate::grid::Grid;
use crate::rule::diagram::chance::Outcome;
use crate::rule::{Library, RuleLine};

fn read(text: &str) -> Rule {
    Rule::from_table_text(text, 1).unwrap()
}

fn table(states: usize, shape: &str, symmetry: &str, lines: &str) -> String {
    format!("@RULE T\n@TABLE\nn_states:{states}\nneighborhood:{shape}\nsymmetries:{symmetry}\n{lines}\n")
}

/// `a` to `h`, each with every state.
fn variables(states: usize) -> String {
    let all: Vec<_> = (0..states).map(|state| state.to_string()).collect();
    ('a'..='h').map(|name| format!("var {name}={{{}}}\n", all.join(","))).collect()
}

#[test]
fn a_table_too_large_is_refused_and_a_budget_is_heeded() {
    let text = table(256, "Moore", "none", &(variables(256) + "0,a,b,c,d,a,b,c,d,1"));
    assert!(Rule::from_table_text(&text, 1).unwrap_err().to_string().contains("too large"));
    let budget = crate::Budget::new();
    let stopped = budget.run(|| {
        budget.interrupt();
        Rule::from_table_text(&text, 1)
    });
    assert_eq!(stopped.unwrap_err().kind(), ErrorKind::Interrupted);
}

#[test]
fn two_states_become_a_block_rule_unless_they_stir_empty_space() {
    let lines = variables(2) + "0111000001\n1110000001 # two\n1111000001\n1,a,b,c,d,e,f,g,h,0";
    let rule = read(&table(2, "Moore", "permute", &lines).replace('\n', "\r\n"));
    assert!(rule.is_life() && rule.to_string() == "T");
    assert!(read(&table(2, "vonNeumann", "none", "000001")).block().is_none());
}

const TREE: &str = "num_states=3\nnum_neighbors=4\nnum_nodes=9\n\
                    1 0 0 0\n1 1 2 0\n2 0 0 0\n2 1 1 1\n3 2 2 2\n3 3 3 3\n4 4 4 4\n4 5 5 5\n5 6 7 6\n";

#[test]
fn a_tree_equals_the_table_that_acts_alike() {
    let lines = variables(3) + "0,1,a,b,c,1\n1,1,a,b,c,2\na,b,c,d,e,0";
    assert_eq!(read(TREE), read(&table(3, "vonNeumann", "none", &lines)));
    assert_ne!(read(TREE), read(&table(3, "vonNeumann", "rotate4", &lines)));
}

#[test]
fn colours_and_names_are_read_and_icons_dropped() {
    let rest = "@ICONS\ncircles\n@COLORS\n0 0 255 200 0 55 blue to red\n0 1 2 3 grey\n9 1 1 1\n@NAMES\n1 a\x1b b\n@OTHER\n";
    let rule = read(&table(4, "Moore", "none", rest));
    let colours = [[1, 2, 3], [0, 0, 255], [100, 0, 155], [200, 0, 55]];
    assert_eq!([0, 1, 2, 3].map(|state| rule.color(state)), colours.map(Some));
    assert_eq!([rule.state_name(0), rule.state_name(1)], [None, Some("a␛ b")]);
    let kept = table(4, "Moore", "none", rest["@ICONS\ncircles\n".len()..].trim_end());
    assert_eq!(rule.table_text().unwrap(), Some(kept));
}

#[test]
fn a_table_is_written_as_golly_reads_it_however_it_was_typed() {
    let typed = "@RULE T\n@TABLE # mine\nSymmetries: Rotate4\nneighborhood:vonneumann\nn_states : 3\n\n  # first\n\
                 VAR a = { 0 1x }\n010001 born\n1 a 0 0 0 2 # aged\n@COLORS red\n1 9 9 9\n";
    let written = "@RULE T\n@TABLE\n# mine\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n\n# first\n\
                   var a={0,1}\n0,1,0,0,0,1 # born\n1,a,0,0,0,2 # aged\n@COLORS\n# red\n1 9 9 9\n";
    assert_eq!(read(typed).table_text().unwrap().unwrap(), written);
    assert_eq!(read(typed), read(written));
    let typed = TREE.replace("=", " = ").replace("1 1 2 0", " 1\t1 2 0 # two");
    let written = format!("@RULE Unnamed\n@TREE\n{}", TREE.replace("1 1 2 0", "1 1 2 0\n# two"));
    assert_eq!(read(&typed).table_text().unwrap().unwrap(), written);
}

#[test]
fn errors_give_their_line() {
    let with = |lines| table(3, "vonNeumann", "none", lines);
    for (text, wanted) in [
        (with("\n0,1,q,0,0,1"), "line 16: `q` is neither"),
        (with("0,1,3,0,0,1"), "line 15: there is no state 3"),
        (with("0,1,1"), "line 15: a transition needs 6"),
        (with("var a={0,1}\n0,0,0,0,1,a"), "line 16: the output `a`"),
        (with("0,0,0,0,1,1\nn_states:2"), "line 16: the number of states"),
        (table(257, "Moore", "none", ""), "line 12: a rule has from 2"),
        (table(3, "Margolus", "none", ""), "line 13: the neighborhood `Margolus`"),
        (table(3, "vonNeumann", "rotate8", "000011"), "line 14: `rotate8`"),
        (TREE.replace("3 3 3 3", "3 3 1 3"), "line 18: 1 is not an earlier node of depth 2"),
        (TREE.replace("=9", "=10"), "line 21: num_nodes is 10"),
        ("@RULE T\n".into(), "line 10: the rule has no @TABLE"),
    ] {
        let message = Rule::from_table_text(&text, 10).unwrap_err().to_string();
        assert!(message.starts_with(wanted), "{message}");
    }
}

/// A cell takes the next state if a neighbour has it, and then perhaps only by chance.
fn cyclic(name: &str, states: usize, cells: &[usize], by_chance: bool) -> Rule {
    let read = |&(own, follows): &(usize, bool), cell, state: u8| match cell {
        4 => (state.into(), false),
        _ => (own, follows || usize::from(state) == (own + 1) % states),
    };
    let finish = |&(own, follows): &(usize, bool)| {
        let [next, same] =
            [(own + usize::from(follows)) % states, own].map(|state| Outcome::State(state as u8));
        Ok(if by_chance && follows { Outcome::Chance(1 << 62, Box::new([next, same])) } else { next })
    };
    let diagram = Diagram::fold(states, cells, (0, false), read, finish).unwrap();
    let (colours, state_names) = (vec![None, Some([1, 2, 3])], vec![Some("two\n@TABLE".into())]);
    let label = Label { name: Some(name.into()), colours, state_names, ..Label::default() };
    Rule::new(Kind::Diagram(diagram), label).with_seed(-5)
}

#[test]
fn a_diagram_is_written_and_found_again_whatever_its_name() {
    for (rule, name, section) in [
        (cyclic("My rule: 1", 3, &[4, 1, 3], false), "My_rule__1", "@TREE\nnum_states=3\nnum_neighbors=4"),
        (cyclic("B3/S23", 5, &[4, 8, 2, 1], false), "B3_S23-table", "@TREE\nnum_states=5\nnum_neighbors=8"),
        (cyclic("WireWorld", 4, &[4, 1, 3, 5, 7], true), "WireWorld", "@DIAGRAM"),
        (cyclic("Life", 256, &[4, 1, 3, 5, 7], false), "Life-table", "@DIAGRAM"),
        (cyclic("Langtons-Loops", 8, &[4, 1, 3, 5, 7], false), "Langtons-Loops-table", "@TREE"),
        (cyclic("jvn29", 3, &[4, 1, 3, 5, 7], false), "jvn29-table", "@TREE"),
    ] {
        let text = rule.table_text().unwrap().unwrap();
        assert!(text.starts_with(&format!("@RULE {name}\n\n{section}")), "{}", shorten(&text, 99));
        assert_eq!(RuleLine::spell(&rule, Grid::plane()), name);
        let mut library = Library::default();
        library.carry(None, &text, 1);
        let again = RuleLine::parse_in(name, &library).unwrap().rule;
        assert_eq!((again.color(1), again.state_name(0)), (Some([1, 2, 3]), Some("two @TABLE")));
        assert_eq!(again.table_text().unwrap(), Some(text));
        assert_eq!(again, rule);
    }
}

#[test]
fn mangled_rule_files_are_read_or_refused() {
    let originals = [
        table(
            3,
            "hexagonal",
            "permute",
            "var a={0,1}\nvar b={a,2}\n01200121\n1,a,a,b,0,1,2,b\n@COLORS\n1 2 3 4 5 6",
        ),
        format!("@RULE T\n@TREE\n{TREE}@NAMES\n1 é\n"),
        cyclic("T", 3, &[4, 1], true).table_text().unwrap().unwrap(),
    ];
    let pieces = [
        "",
        "",
        "0",
        "1",
        "2",
        "9",
        "256",
        "4294967296",
        "\n",
        "\r",
        ",",
        " ",
        "=",
        "a",
        "é",
        "#",
        "@TREE\n",
    ];
    let (mut random, mut accepted) = (Random::seed_from_u64(2), 0);
    for _ in 0..6000 {
        let mut text = originals.choose(&mut random).unwrap().clone();
        for _ in 0..random.random_range(1..4) {
            let start = text.floor_char_boundary(random.random_range(0..text.len()));
            let end = text.floor_char_boundary(start + [0, 1, 1, 12].choose(&mut random).unwrap());
            text.replace_range(start..end, pieces.choose(&mut random).unwrap());
        }
        match Rule::from_table_text(&text, 1) {
            Ok(rule) => {
                assert_eq!(read(&rule.table_text().unwrap().unwrap()), rule, "{text}");
                accepted += 1;
            }
            Err(error) => assert!(error.to_string().starts_with("line "), "{error}"),
        }
    }
    assert!((300..5700).contains(&accepted), "{accepted}");
}
