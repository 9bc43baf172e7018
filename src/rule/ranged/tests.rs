//! Shapes and B0. The expected values are what Golly 5 gives.

use super::Ranged;

fn rule(text: &str) -> Ranged {
    Ranged::parse(&text.to_ascii_lowercase()).unwrap().unwrap()
}

#[test]
fn other_notations_are_left_alone() {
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
