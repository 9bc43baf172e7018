//! Reading and writing the spellings of rules.

use lifebox::Rule;

fn respelt(text: &str) -> String {
    text.parse::<Rule>().unwrap().to_string()
}

#[test]
fn spellings_of_life() {
    for text in ["B3/S23", "b3s23", "S23/B3", "23/3", "life", "B3_S23", "B3/23", " Conway's Life "] {
        assert_eq!(respelt(text), "B3/S23", "{text}");
    }
}

#[test]
fn spellings_are_the_shortest() {
    for (text, shortest) in [
        ("Day & Night", "B3678/S34678"),
        ("B234", "B234/S"),
        ("/2", "B2/S"),
        ("b2cekin/s21", "B2-a/S12"),
        ("B2n3/S23-q", "B2n3/S23-q"),
        ("B2-3/S", "B23/S"),
        ("b2/s34h", "B2/S34H"),
        ("B13/S012V", "B13/S012V"),
        ("23/36history", "B36/S23History"),
    ] {
        assert_eq!(respelt(text), shortest);
    }
}

#[test]
fn a_lopsided_rule_is_spelt_as_a_map() {
    let drift = Rule::from_fn(|block| block[3]);
    assert!(drift.to_string().starts_with("MAP"));
    assert_eq!(drift.to_string().parse::<Rule>().unwrap(), drift);
}

#[test]
fn wrong_rules_are_refused_by_name() {
    for text in [
        "B9/S23",
        "B2z/S",
        "B5/S2V",
        "Nonesuch",
        "3/3/1",
        "3/3/257",
        "3/03/3",
        "B1o/SH",
        "/2/3History",
        "MAPxyz",
        "",
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(text), "{message}");
    }
}

#[test]
fn generations_are_spelt_as_in_golly() {
    for text in
        ["345/2/4", "B2/S345/C4", "b2/s345/4", "B2/S345/G4", "g4b2s345", "G4/B2/S345", "345_2_4", "StarWars"]
    {
        assert_eq!(respelt(text), "345/2/4", "{text}");
    }
    for (text, shortest) in [
        ("//256", "//256"),
        ("23/3/2", "B3/S23"),
        ("B2/S34H/C5", "34/2/5H"),
        ("g3b2s34h", "34/2/3H"),
        ("1/2/3v", "1/2/3V"),
        ("B2cekin/S12/C3", "12/2-a/3"),
        ("MAPAAD//w==/3", "MAPAAD//w/3"),
    ] {
        assert_eq!(respelt(text), shortest);
        assert_eq!(respelt(shortest), shortest);
    }
}

#[test]
fn the_highest_bit_of_a_hexagonal_map_is_the_one_that_golly_takes() {
    let map = "MAPAAAAAAAAAAD//////////w";
    assert_eq!(map.parse::<Rule>().unwrap(), Rule::from_fn(|block| block[7]));
    let flattening = lifebox::ReadOptions::new().with_marks(false);
    for suffix in ["/2", "History"] {
        assert_eq!(flattening.rule(&format!("{map}{suffix}")).unwrap(), Rule::from_fn(|block| block[0]));
    }
}
