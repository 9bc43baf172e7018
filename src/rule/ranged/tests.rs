//! Spellings, shapes and B0. The expected values are what Golly 5 gives.

use super::Ranged;

fn parse(text: &str) -> Result<Ranged, &'static str> {
    Ranged::parse(&text.to_ascii_lowercase()).unwrap()
}

fn rule(text: &str) -> Ranged {
    parse(text).unwrap()
}

#[test]
fn a_rule_keeps_its_notation() {
    for (text, spelling) in [
        ("R5,C2,M1,S34..58,B34..45,NM", "R5,C0,M1,S34..58,B34..45,NM"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("R5,C2,S33-57,B34-45,NM", "R5,C0,S33-57,B34-45"),
        ("R2,C9,S7,2,3,3-4,B3-3,Nx", "R2,C9,S2-4,7,B3,NX"),
        ("R1,C1,S,B", "R1,C0,S,B"),
        ("R1,C3,S2,B3,NW11110111f,012h", "R1,C3,S2,B3,NW11110111F,012H"),
        ("R2,C0,S2-3,B3,N@891891L", "R2,C0,S2-3,B3,N@891891L"),
    ] {
        assert_eq!(rule(text).to_string(), spelling);
        assert!(rule(spelling) == rule(text), "{text}");
    }
}

#[test]
fn rules_are_equal_when_they_act_alike() {
    let life = rule("R1,C0,S2-3,B3");
    for text in [
        "1,3,3,3,4",
        "R1,C2,M0,S2..3,B3..3,NC",
        "R1,C2,S2,3,B3,N@ffL",
        "R1,C2,S4-5,B3,NW111121111,01",
        "R2,C2,S2-3,B3,N@0399c0",
    ] {
        assert!(rule(text) == life, "{text}");
    }
    for text in ["R1,C3,S2-3,B3", "R2,C0,S2-3,B3", "R1,C0,S2-3,B3,NH", "R1,C0,S2-3,B3,NW111101111,02"] {
        assert!(rule(text) != life, "{text}");
    }
    assert!(rule("R1,C0,S1,B1,N@c0L") != rule("R1,C0,S1,B1,N@c0"));
}

#[test]
fn a_wrong_rule_is_refused_with_the_cause() {
    for (text, cause) in [
        ("R0,C0,S,B", "1 to 500"),
        ("R4000000000,C0,S,B", "1 to 500"),
        ("R251,C0,S,B,NL", "1 to 250"),
        ("R51,C0,S,B,NG", "1 to 50"),
        ("R1,C257,S,B", "256 states"),
        ("R1,C3,S2,B0", "two states"),
        ("R1,C0,S9,B3", "higher than"),
        ("R1,C0,S2,B8,NW11110111f", "higher than"),
        ("R1,C0,S3-2,B3", "lower to the higher"),
        ("R1,C3,M1,S0..3,B3..3,NM", "starts from 1"),
        ("R2,C0,M1,S0..9,B3..5,NM", "starts from 1"),
        ("R1,C0,M1,S1..99,B3..3,NM", "higher than"),
        ("R1,C0,M2,S2..3,B3..3,NM", "M is 1"),
        ("R1,C0,S2,B3,NF", "one of"),
        ("R1,C0,S2,B3,Né", "one of"),
        ("R1,C0,S2,B3,N@f", "every four"),
        ("R1,C0,S2,B3,NW1111", "each cell"),
        ("R1,C0,S2,B3,NW11110111z", "hexadecimal"),
        ("R1,C3,S2,B3,NW111101111,01", "each state"),
        ("R1,C0,B3,S23", "write it like"),
        ("1,3,3,3", "write it like"),
    ] {
        assert!(parse(text).err().is_some_and(|why| why.contains(cause)), "{text}");
    }
    assert!(["replicator", "23/3", "b3/s23"].into_iter().all(|text| Ranged::parse(text).is_none()));
}

#[test]
fn each_shape_has_its_weights() {
    for (letters, picture) in [
        ("M", "11111 11111 11.11 11111 11111"),
        ("N", "..1.. .111. 11.11 .111. ..1.."),
        ("C", ".111. 11111 11.11 11111 .111."),
        ("2", "..1.. .111. 11.11 .111. ..1.."),
        ("B", ".1.1. 1.1.1 .1.1. 1.1.1 .1.1."),
        ("D", "1.1.1 .1.1. 1...1 .1.1. 1.1.1"),
        ("+", "..1.. ..1.. 11.11 ..1.. ..1.."),
        ("X", "1...1 .1.1. ..... .1.1. 1...1"),
        ("*", "1.1.1 .111. 11.11 .111. 1.1.1"),
        ("#", ".1.1. 11111 .1.1. 11111 .1.1."),
        ("H", "111.. 1111. 11.11 .1111 ..111"),
        ("A", "1.1.. .11.. 11.11 ..11. ..1.1"),
        ("3", "..1.. ..1.. 11... ...1. ....1"),
        ("L", ".1111111. 111111111 1111.1111 .1111111. ..11111.."),
        ("G", "12321 24642 36.63 24642 12321"),
        ("@c91891", "11..1 ..1.. .1.1. ..1.. 1...1"),
        ("W1230000000000000000000007", "123.. ..... ..... ..... ....7"),
    ] {
        let rule = rule(&format!("R2,C0,S,B,N{letters}"));
        let (across, down) = rule.shape().reach();
        let mut rows = vec![vec!['.'; 2 * across as usize + 1]; 5];
        for ((dx, dy), weight) in rule.shape().neighbours() {
            rows[(dy + down) as usize][(dx + across) as usize] = char::from(b'0' + weight as u8);
        }
        assert_eq!(rows.iter().map(String::from_iter).collect::<Vec<_>>().join(" "), picture, "{letters}");
    }
    assert_eq!(rule("R1,C0,S,B,NW0810080a850a0810ff").limits(), (-127, 76));
}

#[test]
fn the_stored_cells_follow_golly() {
    for (text, even, odd) in [
        ("M0,S2..4,B0..2,NM", "3-8/0-1,5-8", "4-6/6-8"),
        ("M1,S2..4,B0..2,NM", "3-8/0,4-7", "4-6/5-7"),
        ("M1,S3..9,B0..1,NM", "6-8/0-5,8", "6-8/0-5,8"),
        ("M1,S9..9,B0..9,NM", "/0-8", "/0-7"),
        ("M1,S6..7,B3..3,NG", "3/1-2", "3/1-2"),
        ("M1,S6..7,B3..3,NW111131111", "3/3-4", "3/3-4"),
    ] {
        let rule = rule(&format!("R1,C0,{text}"));
        let stored = [false, true].map(|odd| rule.outcomes(odd));
        assert_eq!(
            stored.map(|stored| format!("{}/{}", stored.birth, stored.survival)),
            [even, odd],
            "{text}"
        );
        assert_eq!(rule.alternates(), even != odd);
    }
}
