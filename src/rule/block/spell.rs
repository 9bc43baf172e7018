//! Finding the shortest standard spelling of a rule's table.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::letters::Letters;
use super::table::{CENTRE, Neighborhood, Table};

/// Who a spelling is for. Golly lacks the hexagonal letters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Reader {
    Lifebox,
    Golly,
}

/// The shortest spelling that says the neighbourhood too.
pub(crate) fn shortest(
    table: &Table,
    neighborhood: Neighborhood,
    reader: Reader,
    has_suffix: bool,
) -> String {
    let (letter, has_letters) = match neighborhood {
        Neighborhood::Moore => ("", true),
        Neighborhood::Hexagonal => ("H", reader == Reader::Lifebox),
        Neighborhood::VonNeumann => ("V", false),
    };
    let halves = match by_count(table, neighborhood) {
        Some(counts) => counts.map(|next| Some((0..9).filter(|&n| next[n]).map(digit).collect())),
        None => [0, CENTRE].map(|centre| with_letters(table, centre, neighborhood).filter(|_| has_letters)),
    };
    match halves {
        [Some(birth), Some(survival)] => format!("B{birth}/S{survival}{letter}"),
        _ => as_map(table, map_bits(neighborhood, has_suffix)),
    }
}

fn digit(count: usize) -> char {
    char::from(b'0' + count as u8)
}

/// `[alive][neighbours]`, if the rule depends on nothing else.
pub(crate) fn by_count(table: &Table, neighborhood: Neighborhood) -> Option<[[bool; 9]; 2]> {
    let mut counts = [[None; 9]; 2];
    for (block, &next) in table.iter().enumerate() {
        if *counts[usize::from(block & CENTRE != 0)][neighborhood.count(block)].get_or_insert(next) != next {
            return None;
        }
    }
    Some(counts.map(|by_neighbours| by_neighbours.map(|next| next == Some(true))))
}

/// One half of an isotropic spelling, if the rule is isotropic.
fn with_letters(table: &Table, centre: usize, neighborhood: Neighborhood) -> Option<String> {
    let Letters { letter, letters_for } = Letters::of(neighborhood);
    let mut classes = [[None; 128]; 9];
    for block in (0..512).filter(|block| block & CENTRE == centre) {
        let class = &mut classes[neighborhood.count(block)][usize::from(letter(block))];
        if *class.get_or_insert(table[block]) != table[block] {
            return None;
        }
    }
    let mut text = String::new();
    for (count, class) in classes.iter().enumerate() {
        let (on, off): (String, String) = letters_for(count)
            .iter()
            .map(|&byte| char::from(byte))
            .partition(|&c| class[c as usize] == Some(true));
        match (on.len(), off.len()) {
            (0, _) => {}
            (_, 0) => text.push(digit(count)),
            (present, absent) if present <= absent + 1 => text += &format!("{count}{on}"),
            _ => text += &format!("{count}-{off}"),
        }
    }
    Some(text)
}

/// The bits of a block that make up the index into a MAP, from the highest. Golly takes a hexagonal block in
/// reading order if states or a family follow the MAP, and otherwise with its top and bottom rows exchanged.
pub(crate) fn map_bits(neighborhood: Neighborhood, has_suffix: bool) -> &'static [usize] {
    match neighborhood {
        Neighborhood::Moore => &[8, 7, 6, 5, 4, 3, 2, 1, 0],
        Neighborhood::Hexagonal if has_suffix => &[8, 7, 5, 4, 3, 1, 0],
        Neighborhood::Hexagonal => &[1, 0, 5, 4, 3, 8, 7],
        Neighborhood::VonNeumann => &[7, 5, 4, 3, 1],
    }
}

fn as_map(table: &Table, bits: &[usize]) -> String {
    let mut bytes = vec![0; 1 << (bits.len() - 3)];
    for (block, &next) in table.iter().enumerate() {
        let index = bits.iter().fold(0, |index, bit| index << 1 | block >> bit & 1);
        bytes[index / 8] |= u8::from(next) << (7 - index % 8);
    }
    format!("MAP{}", STANDARD_NO_PAD.encode(bytes))
}
