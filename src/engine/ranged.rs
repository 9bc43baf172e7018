//! Stepping Larger than Life.

#[cfg(test)]
mod tests {
    use crate::{Board, Pattern};

    #[test]
    fn at_range_one_it_is_an_ordinary_rule() {
        let pairs = [
            ("R1,C0,M0,S2..3,B3..3,NM", "Life"),
            ("R1,C2,M1,S3..4,B3..3,NC", "Life"),
            ("R1,C0,M0,S1..2,B2..2,NN", "B2/S12V"),
        ];
        for ((ranged, ordinary), grid) in
            pairs.into_iter().flat_map(|pair| ["plane", "17x16", "P16,19", "T0,16"].map(|grid| (pair, grid)))
        {
            let [a, b] = [ranged, ordinary].map(|rule| {
                let mut board = Board::with_grid(grid.parse().unwrap()).unwrap();
                board.set_rule(rule.parse().unwrap());
                board.paste(&Pattern::soup("a", "C1").unwrap()).unwrap();
                board.step(25).unwrap();
                board.snapshot()
            });
            assert_eq!(a, b, "{ranged} on {grid}");
        }
    }

    #[test]
    fn each_shape_has_its_area() {
        for (shape, area) in [("M", 121), ("N", 61), ("C", 97)] {
            let cell: Pattern =
                format!("x = 1, y = 1, rule = R5,C0,M1,S1..1,B1..1,N{shape}\no!").parse().unwrap();
            assert_eq!(cell.evolve(1).unwrap().population(), area);
            assert_eq!(cell.identify_within(3).unwrap().kind(), "unknown");
        }
    }
}
