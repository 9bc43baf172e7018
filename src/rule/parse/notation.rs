//! Reading the notations that spell a rule out: B/S, MAP, Wolfram's numbers, Generations and ranges.

use base64::Engine as _;
use base64::engine::GeneralPurpose;
use base64::engine::general_purpose::NO_PAD;

use crate::rule::Kind;
use crate::rule::block::BlockRule;
use crate::rule::block::letters::Letters;
use crate::rule::block::spell::map_bits;
use crate::rule::block::table::{CENTRE, Neighborhood, Table};
use crate::rule::generations::Generations;
use crate::rule::ranged::Ranged;

/// Returns `None` unless the text looks like one of the notations.
pub(crate) fn parse(spelling: &str) -> Option<Result<Kind, String>> {
    if let Some(map) = after_map(spelling) {
        return Some(from_map_and_states(map));
    }
    let text = spelling.to_ascii_lowercase().replace(char::is_whitespace, "");
    if let Some(ranged) = Ranged::parse(&text) {
        return Some(ranged.map(Kind::Ranged).map_err(String::from));
    }
    if let Some(Ok(number)) = text.strip_prefix('w').map(str::parse::<u8>) {
        return Some(from_wolfram(number).map(|table| Kind::Block(BlockRule::new(table))));
    }
    if let Some((base, states)) = split_off_states(&text) {
        return Some(from_birth_and_survival(&base).and_then(|base| with_states(base, states)));
    }
    let after_letter = text.strip_prefix(['b', 's']).unwrap_or(&text);
    let is_meant = text.contains('/') || after_letter.starts_with(is_digit) || text.starts_with("bs");
    is_meant.then(|| from_birth_and_survival(&text).map(Kind::Block))
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit()
}

/// The two-state rule and the number of states in `345/2/4h`, `b2/s345/c4`, `b2/s/g3` or `g4b2s345`.
fn split_off_states(text: &str) -> Option<(String, &str)> {
    fn split_number(text: &str) -> (&str, &str) {
        text.split_at(text.find(|c| !is_digit(c)).unwrap_or(text.len()))
    }
    if let Some((states, rest)) = text.strip_prefix('g').map(split_number) {
        let base = rest.strip_prefix(['/', '_']).unwrap_or(rest);
        return (!states.is_empty() && base.starts_with(['b', 's'])).then(|| (base.into(), states));
    }
    let (base, last) = text.rsplit_once(['/', '_']).filter(|(base, _)| base.contains(['/', '_']))?;
    let last = last.strip_prefix(['c', 'g']).unwrap_or(last);
    let states = last.strip_suffix(['h', 'v']).unwrap_or(last);
    Some((format!("{base}{}", &last[states.len()..]), states))
}

fn with_states(base: BlockRule, states: &str) -> Result<Kind, String> {
    match states.parse() {
        Ok(2) => Ok(Kind::Block(base)),
        Ok(3..=256) if base.table()[0] => {
            Err("a Generations rule cannot have birth with no neighbours".into())
        }
        Ok(states @ 3..=256) => Ok(Kind::Generations(Generations { base, states })),
        _ => Err("a Generations rule ends with its number of states, from 2 to 256, as in 345/2/4".into()),
    }
}

/// A slash is also a digit of base64, so the length tells whether a number of states follows.
fn from_map_and_states(text: &str) -> Result<Kind, String> {
    match (from_map(text, false), text.rsplit_once('/')) {
        (Ok(rule), _) => Ok(Kind::Block(rule)),
        (Err(_), Some((map, states))) => {
            with_states(from_map(map, true)?, states.trim_start_matches(['C', 'c', 'G', 'g']))
        }
        (Err(why), None) => Err(why),
    }
}

/// The MAP before a suffix such as History.
pub(crate) fn map_with_suffix(spelling: &str) -> Option<BlockRule> {
    from_map(after_map(spelling)?, true).ok()
}

fn after_map(spelling: &str) -> Option<&str> {
    spelling.split_at_checked(3).filter(|(start, _)| start.eq_ignore_ascii_case("map")).map(|(_, rest)| rest)
}

fn from_birth_and_survival(text: &str) -> Result<BlockRule, String> {
    let (text, neighborhood) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(rest), _) => (rest, Neighborhood::Hexagonal),
        (_, Some(rest)) => (rest, Neighborhood::VonNeumann),
        _ => (text, Neighborhood::Moore),
    };
    let (first, second) = text
        .split_once(['/', '_'])
        .unwrap_or_else(|| text.split_at(text.rfind(['b', 's']).filter(|&at| at > 0).unwrap_or(text.len())));
    if !text.contains(['/', '_', 'b', 's']) {
        return Err("write it as in B3/S23".into());
    }
    // Without letters, survival comes first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let mut table = [false; 512];
    enable(&mut table, birth.strip_prefix('b').unwrap_or(birth), 0, neighborhood)?;
    enable(&mut table, survival.strip_prefix('s').unwrap_or(survival), CENTRE, neighborhood)?;
    Ok(BlockRule::on(neighborhood, table))
}

/// Sets the blocks that one half of a spelling, such as `2-a34q`, names.
fn enable(
    table: &mut Table,
    mut half: &str,
    centre: usize,
    neighborhood: Neighborhood,
) -> Result<(), String> {
    let Letters { letter, letters_for } = Letters::of(neighborhood);
    // For each number of neighbours, a bit for each letter.
    let (mut named, bit) = ([0; 9], |letter: u8| 1u32 << (letter % 32));
    while let Some(first) = half.chars().next() {
        let count = first.to_digit(10).ok_or_else(|| format!("`{first}` does not belong there"))? as usize;
        if count > neighborhood.size() {
            return Err(format!("a cell has only {} neighbours, not {count}", neighborhood.size()));
        }
        let (letters, rest) =
            half[1..].split_at(half[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(half.len() - 1));
        let excluded = letters.is_empty() || letters.starts_with('-');
        let letters = letters.strip_prefix('-').unwrap_or(letters);
        if !letters.is_empty() && neighborhood == Neighborhood::VonNeumann {
            return Err("letters after a count need the square or hexagonal neighbourhood".into());
        }
        if let Some(wrong) =
            letters.chars().find(|&c| !c.is_ascii() || !letters_for(count).contains(&(c as u8)))
        {
            return Err(format!("there is no arrangement {count}{wrong}"));
        }
        let listed = letters.bytes().fold(0, |listed, letter| listed | bit(letter));
        named[count] |= if excluded { !listed } else { listed };
        half = rest;
    }
    for block in (0..512).filter(|block| block & CENTRE == centre) {
        table[block] = named[neighborhood.count(block)] & bit(letter(block)) != 0;
    }
    Ok(())
}

fn from_map(text: &str, has_suffix: bool) -> Result<BlockRule, String> {
    let decoder =
        GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let bytes = decoder.decode(text.trim_end_matches('=')).unwrap_or_default();
    let neighborhood = match bytes.len() {
        64 => Neighborhood::Moore,
        16 => Neighborhood::Hexagonal,
        4 => Neighborhood::VonNeumann,
        _ => return Err("MAP is followed by 86, 22 or 6 characters of base64".into()),
    };
    let table = std::array::from_fn(|block| {
        let index =
            map_bits(neighborhood, has_suffix).iter().fold(0, |index, bit| index << 1 | block >> bit & 1);
        bytes[index / 8] >> (7 - index % 8) & 1 == 1
    });
    // The long MAP is how any table is written, so it says nothing of the neighbourhood.
    Ok(if bytes.len() == 64 { BlockRule::new(table) } else { BlockRule::on(neighborhood, table) })
}

/// A one-dimensional rule, drawn downwards: live cells stay, and a row grows from the one above.
fn from_wolfram(number: u8) -> Result<Table, String> {
    if number % 2 == 1 {
        return Err("a Wolfram rule's number is even".into());
    }
    Ok(std::array::from_fn(|block| block & CENTRE != 0 || number >> (block >> 6) & 1 == 1))
}
