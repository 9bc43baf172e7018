//! Finding the shortest standard spelling of a rule's table.

use base64::Engine as _;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::table::{CENTRE, Neighbourhood, Table};
use super::{hexagonal, isotropic};

/// How a neighbourhood's arrangements are lettered.
pub(super) struct Letters {
    /// Of a block.
    pub letter: fn(usize) -> u8,
    /// For a number of neighbours.
    pub letters_for: fn(usize) -> &'static [u8],
}

impl Letters {
    pub fn of(neighbourhood: Neighbourhood) -> Self {
        match neighbourhood {
            Neighbourhood::Hexagonal => {
                Self { letter: hexagonal::letter, letters_for: hexagonal::letters_for }
            }
            _ => Self { letter: isotropic::letter, letters_for: isotropic::letters_for },
        }
    }
}

pub(super) fn shortest(table: &Table) -> (String, Neighbourhood) {
    use Neighbourhood::{Hexagonal, Moore, VonNeumann};
    for (neighbourhood, suffix) in [(Moore, ""), (VonNeumann, "V"), (Hexagonal, "H")] {
        if let Some(counts) = by_count(table, neighbourhood) {
            let [birth, survival]: [String; 2] =
                counts.map(|next| (0..9).filter(|&n| next[n]).map(digit).collect());
            return (format!("B{birth}/S{survival}{suffix}"), neighbourhood);
        }
    }
    (lettered(table, Moore).unwrap_or_else(|| as_map(table)), Moore)
}

/// The spelling with letters, but no suffix, if the rule is isotropic on this neighbourhood.
pub(super) fn lettered(table: &Table, neighbourhood: Neighbourhood) -> Option<String> {
    let half = |centre| with_letters(table, centre, neighbourhood);
    Some(format!("B{}/S{}", half(0)?, half(CENTRE)?))
}

fn digit(count: usize) -> char {
    char::from(b'0' + count as u8)
}

/// `[alive][neighbours]`, if the rule depends on nothing else.
pub(super) fn by_count(table: &Table, neighbourhood: Neighbourhood) -> Option<[[bool; 9]; 2]> {
    let mut counts = [[None; 9]; 2];
    for (block, &next) in table.iter().enumerate() {
        if *counts[usize::from(block & CENTRE != 0)][neighbourhood.count(block)].get_or_insert(next) != next {
            return None;
        }
    }
    Some(counts.map(|by_neighbours| by_neighbours.map(|next| next == Some(true))))
}

/// One half of an isotropic spelling, if the rule is isotropic.
fn with_letters(table: &Table, centre: usize, neighbourhood: Neighbourhood) -> Option<String> {
    let Letters { letter, letters_for } = Letters::of(neighbourhood);
    let mut classes = [[None; 128]; 9];
    for block in (0..512).filter(|block| block & CENTRE == centre) {
        let class = &mut classes[neighbourhood.count(block)][usize::from(letter(block))];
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

fn as_map(table: &Table) -> String {
    let byte = |bits: &[bool]| bits.iter().fold(0, |byte, &bit| byte << 1 | u8::from(bit));
    format!("MAP{}", STANDARD_NO_PAD.encode(table.chunks(8).map(byte).collect::<Vec<_>>()))
}
