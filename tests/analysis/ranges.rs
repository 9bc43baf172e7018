//! Ranges of rules against trying each transition.

use lifebox::{Pattern, Rule};

/// The least of a 3×3 block's eight orientations.
fn class(block: [bool; 9]) -> [bool; 9] {
    let turned = |turn: usize| {
        std::array::from_fn(|at| {
            let (x, y) = if turn & 4 == 0 { (at % 3, at / 3) } else { (at / 3, at % 3) };
            block[3 * if turn & 2 == 0 { y } else { 2 - y } + if turn & 1 == 0 { x } else { 2 - x }]
        })
    };
    (0..8).map(turned).min().unwrap()
}

fn blocks() -> impl Iterator<Item = [bool; 9]> {
    (0..512).map(|bits| std::array::from_fn(|at| bits >> at & 1 == 1))
}

const SIDE: usize = 18;

/// The true cells of each generation, on a torus whose seam they do not reach.
fn run(
    start: &Pattern,
    next: &dyn Fn([bool; 9]) -> bool,
    generations: u64,
    background: bool,
) -> Vec<Vec<bool>> {
    let cell = |at: usize| start.get((at % SIDE) as i64 - 7, (at / SIDE) as i64 - 7) != background;
    let mut all = vec![Vec::from_iter((0..SIDE * SIDE).map(cell))];
    for _ in 0..generations {
        let cells = all.last().unwrap();
        let near = |at: usize, n: usize| {
            cells[(at / SIDE + n / 3 + SIDE - 1) % SIDE * SIDE + (at + n % 3 + SIDE - 1) % SIDE]
        };
        all.push((0..SIDE * SIDE).map(|at| next(std::array::from_fn(|n| near(at, n)))).collect());
    }
    all
}

#[test]
fn a_range_leaves_free_just_the_transitions_that_change_nothing() {
    let start: Pattern = "b2o$2o$bo2$3o!".parse().unwrap();
    for (births, survivals, generations) in
        [("3", "23", 4), ("3", "23", 1), ("2", "", 3), ("026", "1", 3), ("0137", "348", 3)]
    {
        let own = |block: [bool; 9]| {
            let count = block.iter().filter(|&&alive| alive).count() - usize::from(block[4]);
            (if block[4] { survivals } else { births }).contains(&count.to_string())
        };
        let (has_b0, is_inverted) = (own([false; 9]), own([false; 9]) && own([true; 9]));
        let wanted = run(&start, &own, generations, is_inverted);
        let is_free = |free: &[bool; 9]| {
            let is_background = *free == [false; 9] || has_b0 && *free == [true; 9];
            let members = Vec::from_iter(blocks().filter(|&block| class(block) == *free));
            !is_background
                && run(&start, &|block| own(block) != members.contains(&block), generations, is_inverted)
                    == wanted
        };
        let free = Vec::from_iter(blocks().filter(|&block| class(block) == block).filter(is_free));
        let ends = [false, true]
            .map(|end| Rule::from_fn(|block| if free.contains(&class(block)) { end } else { own(block) }));
        assert_eq!(start.with_rule(Rule::from_fn(own)).rule_range(generations).unwrap(), ends);
    }
}

#[test]
fn a_lopsided_rule_has_a_range_only_while_it_acts_alike_in_all_directions() {
    let falling = Rule::from_fn(|block| block[1]);
    let cell = "o!".parse::<Pattern>().unwrap().with_rule(falling);
    assert!(cell.rule_range(0).is_ok());
    assert!(cell.rule_range(1).unwrap_err().to_string().contains("no isotropic rule"));
}
