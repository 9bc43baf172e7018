//! Runs of any length and state, wherever words and lines divide them.

use proptest::prelude::*;

use super::{read, seeded_cases};

proptest! {
    #![proptest_config(seeded_cases(200))]

    #[test]
    fn runs_give_their_cells(
        runs in prop::collection::vec((prop_oneof![9 => Just(None), 9 => (0..10i64).prop_map(Some), 1 => (10..200i64).prop_map(Some)], 0..400usize), 1..300),
        line_length in 1..200usize,
    ) {
        let (mut body, mut cells, (mut x, mut y)) = (String::from("o"), vec![(0, 0, 1)], (1, 0));
        for (count, choice) in runs {
            let (symbol, state) = match choice {
                0 => ("B", 2),
                1 => ("pA", 25),
                2..6 => ("$", 0),
                _ => [("b", 0), ("o", 1), (".", 0), ("A", 1)][choice % 4],
            };
            body += &(count.map_or(String::new(), |count| count.to_string()) + symbol);
            let length = count.unwrap_or(1).max(1);
            cells.extend((x..x + length).filter(|_| state > 0).map(|x| (x, y, state)));
            (x, y) = if symbol == "$" { (0, y + length) } else { (x + length, y) };
        }
        let lines = body.as_bytes().chunks(line_length).collect::<Vec<_>>().join(&b'\n');
        let pattern = read([b"x = 0, y = 0, rule = B2/S/C30\n", &lines[..], b"!"].concat()).unwrap();

        prop_assert_eq!(pattern.population(), lifebox::Int::from(cells.len() as u64));
        for (x, y, state) in cells {
            prop_assert_eq!(pattern.state(x, y), state);
        }
    }
}
