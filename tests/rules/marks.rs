//! History, Super and Investigator.

use lifebox::{Board, Grid, ReadOptions, Rule};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::{after_in, rule};

/// The drawing is in RLE's letters.
fn after(name: &str, generations: usize, drawing: &str) -> String {
    after_in(".ABCDEFGHIJKLMNOPQRSTUVWX", name, generations, drawing)
}

#[test]
fn rules_have_gollys_names_and_their_own_looks() {
    for (text, name, states) in [
        ("23/3history", "LifeHistory", 7),
        ("HighLifeSuper", "B36/S23Super", 26),
        ("b2/s34hInvestigator", "B2/S34HInvestigator", 21),
    ] {
        assert_eq!((rule(text).to_string().as_str(), rule(text).states()), (name, states));
    }
    let history = rule("LifeHistory");
    assert_eq!((history.color(0), history.color(2)), (None, Some([0, 0, 128])));
    assert_eq!(history.state_name(6), Some("boundary"));
}

#[test]
fn a_flashing_background_is_refused() {
    let message = ReadOptions::new().rule("B02/S3HHistory").unwrap_err().to_string();
    assert!(message.contains("B02/S3H") && message.contains("S6"), "{message}");
}

#[test]
fn a_glider_leaves_the_trail_of_its_colour() {
    assert_eq!(after("LifeHistory", 4, ".A.. ..A. AAA. ...."), ".B.. BBA. BBBA .AAA");
    assert_eq!(after("LifeSuper", 4, ".I.. ..I. III. ...."), ".J.. JJI. JJJI .III");
    assert_eq!(after("LifeSuper", 4, ".O.. ..O. OOO. ...."), ".... ..O. ...O .OOO");
}

#[test]
fn marks_stay_where_they_were_drawn() {
    assert_eq!(after("LifeHistory", 1, ".D. CEE ..."), ".C. DED .A.");
    assert_eq!(after("LifeHistory", 2, ".D. CEE ..."), ".D. CEC .B.");
}

#[test]
fn a_boundary_kills_within_the_neighbourhood() {
    for (text, left) in
        [("B/S012345678", "BBB BFB BBB"), ("B/S0123456H", "BBA BFB ABB"), ("MAPDw8PDw", "ABA BFB ABA")]
    {
        assert_eq!(after(&format!("{text}History"), 1, "AAA AFA AAA"), left);
    }
}

#[test]
fn a_touch_spreads_along_a_label() {
    assert_eq!(after("LifeSuper", 2, "MPPP"), "..NP");
    assert_eq!(after("LifeSuper", 2, "MXXX"), ".RRX");
}

#[test]
fn investigator_states_act_on_their_neighbours() {
    assert_eq!(after("LifeInvestigator", 1, "A.. .N. ..A"), ".AA ANA AA.");
    assert_eq!(after("LifeInvestigator", 1, "... DDJ ..."), ".A. DDK .A.");
    assert_eq!(after("LifeInvestigator", 1, "... DDO ..."), "... DDO ...");
    assert_eq!(after("LifeInvestigator", 1, "... ADO ..."), ".A. .DO .A.");
}

#[test]
fn odd_states_follow_the_base_away_from_boundaries() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let lopsided = Rule::from_fn(|block| block.contains(&true) && random.random()).to_string();
    for base in ["Life", "B2n3/S23-q", "B2/S34H", "B13/S012V", "AntiLife", &lopsided] {
        for family in ["History", "Super"] {
            let [mut plain, mut marked] = ["", family].map(|suffix| {
                let mut board = Board::with_grid(Grid::torus(70, 70).unwrap()).unwrap();
                board.set_rule(rule(&format!("{base}{suffix}")));
                board
            });
            let cells = || (0..70).flat_map(|x| (0..70).map(move |y| (x, y)));
            for (x, y) in cells() {
                let state = random.random_range(0..marked.rule().states() as u8);
                marked.set_state(x, y, if state == 6 { 0 } else { state }).unwrap();
                plain.set(x, y, state % 2 == 1).unwrap();
            }
            plain.step(1).and_then(|()| marked.step(1)).unwrap();
            assert!(cells().all(|(x, y)| plain.get(x, y) == marked.get(x, y)), "{base}{family}");
        }
    }
}
