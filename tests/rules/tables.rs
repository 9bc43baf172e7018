//! Rule tables, against trying their cases one by one.

use lifebox::{Board, Rule};
use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::seq::{IndexedRandom, SliceRandom};
use rand::{RngExt, SeedableRng};

/// One block of cells under a table.
fn board_under(states: usize, shape: &str, symmetry: &str, lines: &str) -> Board {
    let file = tempfile::NamedTempFile::new().unwrap();
    let text =
        format!("@RULE T\n@TABLE\nn_states:{states}\nneighborhood:{shape}\nsymmetries:{symmetry}\n{lines}\n");
    std::fs::write(&file, text).unwrap();
    let mut board = Board::with_grid("P3,3".parse().unwrap()).unwrap();
    board.set_rule(Rule::read(&file).unwrap());
    board
}

fn next(board: &mut Board, block: [u8; 9]) -> u8 {
    (0..).zip(block).for_each(|(at, state)| board.set_state(at % 3, at / 3, state).unwrap());
    board.step(1).unwrap();
    board.state(1, 1)
}

/// Whether `found` is `wanted` under a symmetry, as Golly's names for them say.
fn is_arrangement(wanted: &[Vec<u8>], found: &[u8], symmetry: &str) -> bool {
    if symmetry == "permute" {
        return found.is_empty()
            || (0..wanted.len()).any(|at| {
                wanted[at].contains(&found[0])
                    && !wanted[..at].contains(&wanted[at])
                    && is_arrangement(&[&wanted[..at], &wanted[at + 1..]].concat(), &found[1..], symmetry)
            });
    }
    let (ring, turns) = (found.len(), symmetry.chars().find_map(|c| c.to_digit(10)).unwrap_or(1) as usize);
    let turned = |found: &[u8]| {
        (0..turns).any(|turn| (0..ring).all(|i| wanted[i].contains(&found[(i + turn * ring / turns) % ring])))
    };
    let mut mirrored = found.to_vec();
    mirrored[usize::from(ring > 2)..].reverse();
    turned(found) || (symmetry.contains("reflect") && turned(&mirrored))
}

/// Tries each value of the bound variables `a` and `b` in turn, `a` changing fastest.
fn by_cases(lines: &[Vec<&str>], values: &[Vec<u8>; 2], symmetry: &str, cells: &[u8]) -> u8 {
    for line in lines {
        for (&b, &a) in values[1].iter().flat_map(|b| values[0].iter().map(move |a| (b, a))) {
            let is_bound = |word| line.iter().filter(|other| **other == word).count() > 1;
            let states = |&word: &&str| match word {
                "a" => [values[0].clone(), vec![a]][usize::from(is_bound("a"))].clone(),
                "b" => [values[1].clone(), vec![b]][usize::from(is_bound("b"))].clone(),
                _ => word.parse().map_or(vec![0, 1, 2, 3], |state| vec![state]),
            };
            let wanted: Vec<_> = line.iter().map(states).collect();
            if wanted[0].contains(&cells[0]) && is_arrangement(&wanted[1..cells.len()], &cells[1..], symmetry)
            {
                return wanted[cells.len()][0];
            }
        }
    }
    cells[0]
}

#[test]
fn random_tables_act_as_their_cases_do() {
    const FREE: [&str; 9] = ["p", "q", "r", "s", "t", "u", "v", "w", "x"];
    let mut random = Random::seed_from_u64(1);
    let square = "none rotate4 rotate4reflect reflect_horizontal permute";
    for (shape, order, symmetries) in [
        ("Moore", &[4, 1, 2, 5, 8, 7, 6, 3, 0][..], &format!("{square} rotate8 rotate8reflect")[..]),
        ("vonNeumann", &[4, 1, 5, 7, 3], square),
        ("hexagonal", &[4, 1, 5, 8, 7, 3, 0], "none rotate2 rotate3 rotate6 rotate6reflect permute"),
        ("oneDimensional", &[4, 3, 5], "none reflect permute"),
    ] {
        for symmetry in symmetries.split(' ').flat_map(|symmetry| [symmetry; 3]) {
            let values = [(); 2].map(|()| {
                let mut states = vec![0, 1, 2, 3];
                states.shuffle(&mut random);
                states.split_off(1)
            });
            let line = |_| {
                let word =
                    |i: usize| *[FREE[i], FREE[i], FREE[i], "a", "b", "1", "2"].choose(&mut random).unwrap();
                let mut words: Vec<_> = (0..order.len()).map(word).collect();
                let outputs: Vec<_> = words.iter().copied().filter(|word| !FREE.contains(word)).collect();
                words.push(outputs.choose(&mut random).unwrap_or(&"3"));
                words
            };
            let lines: Vec<_> = (0..4).map(line).collect();
            let mut text = format!("var b={:?}\nvar a={:?}\n", values[1], values[0]).replace(['[', ']'], "");
            text.extend(FREE.map(|name| format!("var {name}={{0,1,2,3}}\n")));
            text.extend(lines.iter().map(|words| words.join(",") + "\n"));
            let mut board = board_under(4, shape, symmetry, &text);
            for _ in 0..60 {
                let block = [(); 9].map(|()| random.random_range(0..4));
                let cells: Vec<u8> = order.iter().map(|&cell| block[cell]).collect();
                let wanted = by_cases(&lines, &values, symmetry, &cells);
                assert_eq!(next(&mut board, block), wanted, "{shape} {symmetry} {cells:?}\n{text}");
            }
        }
    }
}

/// `a` to `h`, each with every state.
fn variables(states: usize) -> String {
    let all: Vec<_> = (0..states).map(|state| state.to_string()).collect();
    ('a'..='h').map(|name| format!("var {name}={{{}}}\n", all.join(","))).collect()
}

#[test]
fn many_states_are_permuted_without_listing_the_cases() {
    let lines = variables(256) + "0,200,100,a,b,c,d,e,f,7\nvar live={9,255,3}\n1,live,a,b,c,d,e,f,g,live";
    let mut board = board_under(256, "Moore", "permute", &lines);
    assert_eq!(next(&mut board, [5, 100, 6, 7, 0, 8, 9, 200, 1]), 7);
    assert_eq!(next(&mut board, [3, 100, 6, 7, 1, 8, 255, 200, 1]), 255);
}
