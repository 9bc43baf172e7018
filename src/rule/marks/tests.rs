use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::rule::drawn::{after, diagram_of};

fn base(text: &str) -> BlockRule {
    text.parse::<Rule>().unwrap().block().unwrap().clone()
}

fn life(family: Family) -> Rule {
    rule(family, &base("Life")).unwrap()
}

#[test]
fn rules_have_gollys_names_and_their_own_looks() {
    for (family, text, name, states) in [
        (Family::History, "23/3", "LifeHistory", 7),
        (Family::Super, "HighLife", "B36/S23Super", 26),
        (Family::Investigator, "b2/s34h", "B2/S34HInvestigator", 21),
    ] {
        let rule = rule(family, &base(text)).unwrap();
        assert_eq!((rule.to_string().as_str(), rule.states()), (name, states));
        assert_eq!(rule.without_marks().block() == Some(&base(text)), family != Family::Investigator);
    }
    let history = life(Family::History);
    assert_eq!((history.color(0), history.color(2)), (None, Some([0, 0, 128])));
    assert_eq!(history.state_name(6), Some("boundary"));
}

#[test]
fn a_flashing_background_is_refused() {
    let message = rule(Family::History, &base("B02/S3H")).unwrap_err().to_string();
    assert!(message.contains("B02/S3H") && message.contains("S6"), "{message}");
}

#[test]
fn a_glider_leaves_the_trail_of_its_colour() {
    assert_eq!(after(&life(Family::History), 4, ".A.. ..A. AAA. ...."), ".B.. BBA. BBBA .AAA");
    assert_eq!(after(&life(Family::Super), 4, ".I.. ..I. III. ...."), ".J.. JJI. JJJI .III");
    assert_eq!(after(&life(Family::Super), 4, ".O.. ..O. OOO. ...."), ".... ..O. ...O .OOO");
}

#[test]
fn marks_stay_where_they_were_drawn() {
    assert_eq!(after(&life(Family::History), 1, ".D. CEE ..."), ".C. DED .A.");
    assert_eq!(after(&life(Family::History), 2, ".D. CEE ..."), ".D. CEC .B.");
}

#[test]
fn a_boundary_kills_within_the_neighbourhood() {
    for (text, left) in
        [("B/S012345678", "BBB BFB BBB"), ("B/S0123456H", "BBA BFB ABB"), ("MAPDw8PDw", "ABA BFB ABA")]
    {
        let rule = rule(Family::History, &base(text)).unwrap();
        assert_eq!(after(&rule, 1, "AAA AFA AAA"), left);
    }
}

#[test]
fn a_touch_spreads_along_a_label() {
    assert_eq!(after(&life(Family::Super), 2, "MPPP"), "..NP");
    assert_eq!(after(&life(Family::Super), 2, "MXXX"), ".RRX");
}

#[test]
fn investigator_states_act_on_their_neighbours() {
    let rule = life(Family::Investigator);
    assert_eq!(after(&rule, 1, "A.. .N. ..A"), ".AA ANA AA.");
    assert_eq!(after(&rule, 1, "... DDJ ..."), ".A. DDK .A.");
    assert_eq!(after(&rule, 1, "... DDO ..."), "... DDO ...");
    assert_eq!(after(&rule, 1, "... ADO ..."), ".A. .DO .A.");
}

#[test]
fn odd_states_follow_the_base_away_from_boundaries() {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
    let lopsided = Rule::from_fn(|block| block.contains(&true) && random.random()).block().unwrap().clone();
    for base in
        ["Life", "B2n3/S23-q", "B2/S34H", "B13/S012V", "AntiLife"].map(base).into_iter().chain([lopsided])
    {
        let table = base.stored_table(false);
        for family in [Family::History, Family::Super] {
            let rule = rule(family, &base).unwrap();
            for _ in 0..5000 {
                let block = [(); 9].map(|()| random.random_range(0..rule.states() as u8));
                let block = block.map(|state| if state == 6 { 0 } else { state });
                let odd = block.iter().fold(0, |bits, state| bits << 1 | usize::from(state % 2));
                assert_eq!(diagram_of(&rule).result(&block) % 2 == 1, table[odd], "{rule} {block:?}");
            }
        }
    }
}

/// The sums were taken when these rules were compared with Golly 5.
#[test]
fn whole_rules_are_unchanged() {
    let sums = [Family::History, Family::Super, Family::Investigator].map(|family| {
        ["Life", "B2/S34H"].map(|text| diagram_of(&rule(family, &base(text)).unwrap()).checksum())
    });
    assert_eq!(sums, [[2285178504, 2325033624], [2706543721, 3854595], [1376217727, 3960789927]]);
}
