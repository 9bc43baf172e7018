//! The solver beside exhaustive search on tiny boxes under random rules.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::search::Plan;
use super::{PeriodicSearch, PredecessorOptions};
use crate::geometry::Cell;
use crate::rule::Table;
use crate::{Board, Grid, Pattern, Rule};

type Random = Xoshiro256PlusPlus;

/// A row of 16 bits for each of 16 rows, with the origin at bit `EDGE` of row `EDGE`.
type Cells = [u16; 16];
const EDGE: i64 = 5;

fn draw(cells: impl IntoIterator<Item = Cell>) -> Cells {
    let mut rows = [0; 16];
    cells.into_iter().for_each(|(x, y)| rows[(y + EDGE) as usize] |= 1 << (x + EDGE));
    rows
}

fn list(rows: &Cells) -> Vec<Cell> {
    let row =
        |y: usize| crate::geometry::set_bits(rows[y].into()).map(move |x| (x as i64 - EDGE, y as i64 - EDGE));
    (0..16).flat_map(row).collect()
}

fn is_within(rows: &Cells, region: &Cells) -> bool {
    rows.iter().zip(region).all(|(row, allowed)| row & !allowed == 0)
}

fn rectangle(width: i64, height: i64, margin: i64) -> Vec<Cell> {
    (-margin..height + margin).flat_map(|y| (-margin..width + margin).map(move |x| (x, y))).collect()
}

fn subsets(cells: &[Cell]) -> impl Iterator<Item = Cells> {
    (0..1 << cells.len()).map(|chosen| draw(crate::geometry::set_bits(chosen).map(|index| cells[index])))
}

/// Steps the cells that differ from the background, by the rule as it is defined.
fn step(rows: &Cells, table: &Table, generation: u64) -> Cells {
    let background = |generation| table[0] && (table[511] || generation % 2 == 1);
    let mut next = [0; 16];
    for y in (1..15).filter(|&y| rows[y - 1] | rows[y] | rows[y + 1] != 0) {
        for x in 1..15 {
            let three = |row: u16| [0, 4, 2, 6, 1, 5, 3, 7][usize::from(row >> (x - 1) & 7)];
            let block = three(rows[y - 1]) << 6 | three(rows[y]) << 3 | three(rows[y + 1]);
            let block = if background(generation) { 511 - block } else { block };
            next[y] |= u16::from(table[block] != background(generation + 1)) << x;
        }
    }
    next
}

/// Counting rules, with B0 now and then, and lopsided changes to some.
fn random_rule(random: &mut Random) -> (Rule, Table) {
    // These chances make rules in which small patterns can stay small.
    let chances = match random.random_range(0..8) {
        0 => [[1.0, 0.9, 0.7, 0.4, 0.5, 0.5, 0.5, 0.5, 0.5], [0.5, 0.5, 0.5, 0.5, 0.5, 0.3, 0.2, 0.0, 0.0]],
        1 => [[1.0, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5], [0.5, 0.5, 0.5, 0.5, 0.5, 0.4, 0.7, 1.0, 1.0]],
        _ => [[0.0, 0.03, 0.4, 0.6, 0.3, 0.3, 0.3, 0.3, 0.3], [0.5; 9]],
    };
    let [births, survivals] = chances.map(|chances| chances.map(|chance| random.random_bool(chance)));
    let noise = if random.random_bool(0.4) { 0.1 } else { 0.0 };
    let table = std::array::from_fn(|block: usize| {
        let counts = if block & 16 == 0 { births } else { survivals };
        counts[(block & !16).count_ones() as usize] != random.random_bool(noise)
    });
    (Rule::from_table(table), table)
}

fn some_of(cells: &[Cell], chance: f64, random: &mut Random) -> Vec<Cell> {
    cells.iter().copied().filter(|_| random.random_bool(chance)).collect()
}

fn pattern(cells: &[Cell]) -> Pattern {
    Pattern::from_cells(cells.iter().copied()).unwrap()
}

/// Random cells whose bounds are the whole box.
fn random_target(width: i64, height: i64, random: &mut Random) -> Vec<Cell> {
    [some_of(&rectangle(width, height, 0), 0.5, random), vec![(0, 0), (width - 1, height - 1)]].concat()
}

#[test]
fn a_predecessor_is_found_whenever_there_is_one() {
    let (mut random, mut outcomes) = (Random::seed_from_u64(1), [0; 2]);
    for round in 0..150 {
        let (rule, table) = random_rule(&mut random);
        let (width, height, margin) = [(3, 3, 0), (1, 1, 1), (2, 1, 1), (2, 4, 0), (5, 2, 0)][round % 5];
        let (target, generations) = (random_target(width, height, &mut random), random.random_range(0..3u64));
        let most = if random.random_bool(0.3) { random.random_range(0..6) } else { 99 };
        let (region, goal) = (rectangle(width, height, margin), draw(target.clone()));
        let allowed = draw(region.clone());
        let leads_there = |start: Cells| {
            let next = |rows, t| is_within(&rows, &allowed).then(|| step(&rows, &table, generations + t));
            (0..generations).try_fold(start, next) == Some(goal) && list(&start).len() as u64 <= most
        };
        let options = PredecessorOptions::new()
            .with_generations(generations)
            .with_margin(margin as u32)
            .with_max_population(most);
        let found = pattern(&target).with_rule(rule.clone()).predecessor(&options).unwrap();
        assert_eq!(found.is_some(), subsets(&region).any(leads_there), "{rule} {target:?} {options:?}");
        outcomes[usize::from(found.is_some())] += u32::from(generations > 0);
        assert!(found.is_none_or(|found| leads_there(draw(found.cells().unwrap()))), "{rule} {target:?}");
    }
    assert!(outcomes.iter().all(|&count| count >= 15), "{outcomes:?}");
}

#[test]
fn an_orphan_is_what_no_cells_lead_to() {
    let (mut random, mut orphans) = (Random::seed_from_u64(2), 0);
    for _ in 0..40 {
        // Few blocks give a live cell, or so small a rectangle would never be an orphan.
        let table: Table = std::array::from_fn(|block| block > 0 && random.random_bool(0.015));
        let target = random_target(3, 1, &mut random);
        let (goal, window) = (draw(target.clone()), draw(rectangle(3, 1, 0)));
        let is_parent =
            |rows: Cells| step(&rows, &table, 0).iter().zip(window).map(|(row, seen)| row & seen).eq(goal);
        let is_orphan = pattern(&target).with_rule(Rule::from_table(table)).is_orphan().unwrap();
        assert_eq!(is_orphan, !subsets(&rectangle(3, 1, 1)).any(is_parent));
        orphans += u32::from(is_orphan);
    }
    assert!((5..35).contains(&orphans), "{orphans}");
}

/// The images that a symmetry gives a cell, in half cells from the centre.
fn images(name: &str, (x, y): Cell) -> Vec<Cell> {
    match name {
        "C2" => vec![(-x, -y)],
        "C4" => vec![(-y, x)],
        "D2-" => vec![(x, -y)],
        "D2|" => vec![(-x, y)],
        "D2/" => vec![(-y, -x)],
        "D2\\" => vec![(y, x)],
        "D4+" => vec![(-x, y), (x, -y)],
        "D4X" => vec![(y, x), (-y, -x)],
        "D8" => vec![(y, x), (-x, y)],
        _ => vec![],
    }
}

fn shape(cells: Vec<Cell>) -> Vec<Cell> {
    let (left, top) = cells.iter().fold((99, 99), |(left, top), &(x, y)| (x.min(left), y.min(top)));
    cells.into_iter().map(|(x, y)| (x - left, y - top)).collect::<BTreeSet<_>>().into_iter().collect()
}

/// What a pattern shares with itself in any phase, position and orientation.
fn class(phases: &[Cells]) -> Vec<Cell> {
    let turned = |rows: &Cells, turn: u8| {
        let flip = |(x, y): Cell| (if turn & 1 == 0 { x } else { -x }, if turn & 2 == 0 { y } else { -y });
        shape(list(rows).into_iter().map(flip).map(|(x, y)| if turn < 4 { (x, y) } else { (y, x) }).collect())
    };
    phases.iter().flat_map(|rows| (0..8).map(move |turn| turned(rows, turn))).min().unwrap()
}

fn all_answers(search: &PeriodicSearch, plan: Plan) -> Vec<Pattern> {
    let mut answers = Vec::new();
    let keep = |answer| {
        answers.push(answer);
        ControlFlow::Continue(())
    };
    search.solve_with(plan, usize::MAX, keep).unwrap();
    answers
}

#[test]
fn each_method_finds_every_periodic_pattern_once() {
    let (mut random, mut kinds) = (Random::seed_from_u64(3), BTreeSet::new());
    for round in 0..320 {
        let (rule, table) = random_rule(&mut random);
        let (width, height) = [(3, 3), (4, 2), (2, 4), (3, 3), (5, 1), (3, 4), (4, 3), (3, 2)][round % 8];
        let stride = 1 + usize::from(rule.alternates());
        let period = random.random_range(1..=4u64).next_multiple_of(stride as u64);
        let shifts =
            [(0, 0), (0, 0), (0, 0), (1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (2, 0), (0, -2)];
        let (dx, dy) = shifts[random.random_range(0..shifts.len())];
        let names = ["C2", "D2-", "D2|", "D4+", "C4", "D2/", "D2\\", "D4X", "D8"];
        let name = names[random.random_range(0..if width % 2 == height % 2 { 9 } else { 4 })];
        let name = if random.random_bool(0.3) { name } else { "C1" };
        let (region, chance) = (rectangle(width, height, 0), if random.random_bool(0.2) { 0.1 } else { 0.0 });
        let [alive, dead] = [(); 2].map(|()| some_of(&region, chance, &mut random));
        let most = random.random_bool(0.2).then(|| random.random_range(2..6));
        let allowed = draw(region.clone());

        let class_if_right = |start: Cells| {
            let mut phases = vec![start];
            for t in 0..period {
                let last = phases.last().filter(|last| is_within(last, &allowed))?;
                phases.push(step(last, &table, t));
            }
            let cells = list(&start);
            (phases.pop() == Some(draw(cells.iter().map(|(x, y)| (x + dx, y + dy))))).then_some(())?;
            let phases: Vec<_> = phases.into_iter().step_by(stride).collect();
            let centred: Vec<_> =
                cells.iter().map(|(x, y)| (2 * x + 1 - width, 2 * y + 1 - height)).collect();
            let is_right = !cells.is_empty()
                && phases[1..].iter().all(|phase| shape(list(phase)) != shape(cells.clone()))
                && centred.iter().flat_map(|&cell| images(name, cell)).all(|image| centred.contains(&image))
                && alive.iter().all(|cell| cells.contains(cell))
                && !dead.iter().any(|cell| cells.contains(cell))
                && most.is_none_or(|most| cells.len() as u64 <= most);
            is_right.then(|| class(&phases))
        };
        let expected = Vec::from_iter(subsets(&region).filter_map(class_if_right).collect::<BTreeSet<_>>());

        let search =
            PeriodicSearch::new(width as u64, height as u64).with_rule(rule.clone()).with_period(period);
        let search = search
            .with_shift(dx, dy)
            .with_symmetry(name)
            .with_alive(pattern(&alive))
            .with_dead(pattern(&dead));
        let search = most.into_iter().fold(search, PeriodicSearch::with_max_population);
        // The SAT solver alone, backtracking alone, and the two in turns.
        for backtracking in [0, 1 << 20, 1] {
            let plan = Plan { backtracking, guesses_alive: round % 3 == 0 };
            let found = all_answers(&search, plan);
            let classes = found.iter().map(|found| class_if_right(draw(found.cells().unwrap())).unwrap());
            let mut classes: Vec<_> = classes.collect();
            classes.sort();
            assert_eq!(classes, expected, "{search:?} {plan:?}");
        }
        if !expected.is_empty() {
            let met =
                [("moves", (dx, dy) != (0, 0)), ("flashes", stride == 2), ("is symmetric", name != "C1")];
            kinds.extend(
                met.into_iter().chain([("is fixed", !alive.is_empty()), ("is small", most.is_some())]),
            );
        }
    }
    assert_eq!(kinds.len(), 10, "{kinds:?}");
}

#[test]
fn the_methods_agree_on_boxes_too_large_to_list() {
    let small_still_lifes = PeriodicSearch::new(5, 5).with_max_population(6);
    let gliders = PeriodicSearch::new(5, 5).with_period(4).with_shift(-1, 1);
    let light_ships = PeriodicSearch::new(6, 5).with_period(4).with_shift(2, 0);
    // Block, tub, boat, beehive, ship, barge, snake and aircraft carrier.
    for (search, count) in [(small_still_lifes, 8), (gliders, 1), (light_ships, 1)] {
        for backtracking in [0, 1 << 20, 4] {
            let found = all_answers(&search, Plan { backtracking, ..Plan::default() });
            assert_eq!(found.len(), count, "{search:?} {backtracking}");
        }
    }
}

#[test]
fn a_predecessor_goes_round_the_edges_of_any_grid() {
    let mut random = Random::seed_from_u64(4);
    for name in ["T9,8", "T9+2,8", "T9,0", "P9,8", "K9*,8", "K9,8*", "C9,8", "S9"] {
        for rule in ["B3/S23", "B2-a3i/S12", "B013/S1"] {
            let (grid, rule): (Grid, Rule) = (name.parse().unwrap(), rule.parse().unwrap());
            let run = |cells: &Pattern| {
                let mut board = Board::with_grid(grid).unwrap();
                board.set_rule(rule.clone());
                board.paste(cells).unwrap();
                board.step(1 + u32::from(rule.alternates())).unwrap();
                board.snapshot()
            };
            let target = run(&pattern(&some_of(&rectangle(9, 8, 0), 0.3, &mut random)));
            let options = PredecessorOptions::new().with_generations(1 + u64::from(rule.alternates()));
            let found = target.predecessor_on(grid, &options).unwrap().unwrap();
            assert_eq!(run(&found), target, "{name} {rule}");
        }
    }
    // Most of this grid is left out of the search, so each edge must be followed from the cells beside it.
    for name in ["T40,40", "T40,40+3", "K40*,40", "C40,40", "S40"] {
        let target = pattern(&[(0, 0), (39, 0), (20, 39), (39, 39), (0, 12)]);
        let found =
            target.predecessor_on(name.parse().unwrap(), &PredecessorOptions::new()).unwrap().unwrap();
        let mut board = Board::with_grid(name.parse().unwrap()).unwrap();
        board.paste(&found).unwrap();
        board.step(1).unwrap();
        assert_eq!(board.snapshot(), target, "{name}");
    }
}
