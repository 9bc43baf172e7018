//! Reading a rule as people and files spell it, with its grid suffix.

use base64::Engine as _;
use base64::engine::{GeneralPurpose, general_purpose::NO_PAD};

use super::isotropic::{letter, letters_for};
use super::{CENTRE, Library, Neighbourhood, Ranged, Rule, Table};
use crate::error::{Error, Result};
use crate::grid::Grid;
use crate::text::{excerpt, fold_name, near_miss};

const NAMED: [(&str, &str); 29] = [
    ("Life", "B3/S23"),
    ("Conway", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Seeds", "B2/S"),
    ("Day & Night", "B3678/S34678"),
    ("Day and Night", "B3678/S34678"),
    ("Life without Death", "B3/S012345678"),
    ("34 Life", "B34/S34"),
    ("2x2", "B36/S125"),
    ("Anneal", "B4678/S35678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Banks-I", "B3e4ejr5cinqy6-ei78/S012-e3-ajk4-akqw5-ajk6-e78"),
    ("Banks-III", "B2ce3e4jr5cin6-en7c8/S012-ac3-cn4-eikny5-kr67c8"),
    ("Coral", "B3/S45678"),
    ("Diamoeba", "B35678/S5678"),
    ("DryLife", "B37/S23"),
    ("Gnarl", "B1/S1"),
    ("Just Friends", "B2-a/S12"),
    ("LongLife", "B345/S5"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Morley", "B368/S245"),
    ("Move", "B368/S245"),
    ("Pedestrian Life", "B38/S23"),
    ("Persian Rug", "B234/S"),
    ("Replicator", "B1357/S1357"),
    ("Serviettes", "B234/S"),
    ("tlife", "B3/S2-i34q"),
];

/// How a file's cell states are to be read.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum States {
    #[default]
    Two,
    /// LifeHistory or LifeSuper: odd states are alive, and the rest is decoration.
    Marked,
}

/// A rule with whatever its spelling says besides, as in `LifeHistory:T40,20`.
#[derive(Clone, Debug)]
pub(crate) struct RuleLine {
    pub rule: Rule,
    pub grid: Option<Grid>,
    pub states: States,
}

impl RuleLine {
    pub fn parse(text: &str) -> Result<Self> {
        Self::parse_in(text, &Library::default())
    }

    pub fn parse_in(text: &str, _library: &Library) -> Result<Self> {
        let (name, grid) = match text.split_once(':') {
            Some((name, grid)) if !grid.trim().is_empty() => (name.trim(), Some(grid.parse()?)),
            _ => (text.trim().trim_end_matches(':'), None),
        };
        let lower = name.to_ascii_lowercase();
        let base = lower.strip_suffix("history").or_else(|| lower.strip_suffix("super"));
        let states = if base.is_some() { States::Marked } else { States::Two };
        let rule = match Ranged::parse(&lower.replace(char::is_whitespace, "")) {
            Some(ranged) => ranged.map(Rule::from_ranged).map_err(String::from),
            None => table_of(&name[..base.map_or(name.len(), str::len)]).map(Rule::from_table),
        };
        let rule =
            rule.map_err(|why| Error::invalid(format!("cannot use the rule `{}`: {why}", excerpt(name))))?;
        Ok(Self { rule, grid, states })
    }

    /// The spelling that files use.
    pub fn spell(rule: &Rule, grid: Grid) -> String {
        if grid.is_plane() { rule.to_string() } else { format!("{rule}:{grid}") }
    }
}

fn table_of(name: &str) -> Result<Table, String> {
    let folded = fold_name(name);
    if let Some((_, spelling)) = NAMED.iter().find(|(known, _)| fold_name(known) == folded) {
        return table_of(spelling);
    }
    if name.get(..3).is_some_and(|start| start.eq_ignore_ascii_case("map")) {
        return from_map(&name[3..]);
    }
    let text = name.to_ascii_lowercase().replace(char::is_whitespace, "");
    if let Some(Ok(number)) = text.strip_prefix('w').map(str::parse::<u8>) {
        return from_wolfram(number);
    }
    if text.matches('/').count() == 2 {
        return Err("Generations rules have more than two states, which is not supported".into());
    }
    let is_digit = |c: char| c.is_ascii_digit();
    let after_letter = text.strip_prefix(['b', 's']).unwrap_or(&text);
    if text.contains('/') || after_letter.starts_with(is_digit) || text.starts_with("bs") {
        return from_birth_and_survival(&text);
    }
    Err(match near_miss(name, NAMED.map(|(name, _)| name)) {
        Some(known) => format!("did you mean {known}?"),
        None => "it is no two-state rule that lifebox knows, such as B3/S23 or HighLife; \
                 rules with more states are not supported"
            .into(),
    })
}

fn from_birth_and_survival(text: &str) -> Result<Table, String> {
    let (text, neighbourhood) = match (text.strip_suffix('h'), text.strip_suffix('v')) {
        (Some(rest), _) => (rest, Neighbourhood::Hexagonal),
        (_, Some(rest)) => (rest, Neighbourhood::VonNeumann),
        _ => (text, Neighbourhood::Moore),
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
    enable(&mut table, birth.strip_prefix('b').unwrap_or(birth), 0, neighbourhood)?;
    enable(&mut table, survival.strip_prefix('s').unwrap_or(survival), CENTRE, neighbourhood)?;
    Ok(table)
}

/// Sets the blocks that one half of a spelling, such as `2-a34q`, names.
fn enable(
    table: &mut Table,
    mut half: &str,
    centre: usize,
    neighbourhood: Neighbourhood,
) -> Result<(), String> {
    while let Some(first) = half.chars().next() {
        let count = first.to_digit(10).ok_or_else(|| format!("`{first}` does not belong there"))? as usize;
        if count > neighbourhood.size() {
            return Err(format!("a cell has only {} neighbours, not {count}", neighbourhood.size()));
        }
        let (letters, rest) =
            half[1..].split_at(half[1..].find(|c: char| c.is_ascii_digit()).unwrap_or(half.len() - 1));
        let excluded = letters.is_empty() || letters.starts_with('-');
        let letters = letters.strip_prefix('-').unwrap_or(letters);
        if !letters.is_empty() && neighbourhood != Neighbourhood::Moore {
            return Err("letters after a count need the square neighbourhood".into());
        }
        if let Some(wrong) =
            letters.chars().find(|&c| !c.is_ascii() || !letters_for(count).contains(&(c as u8)))
        {
            return Err(format!("there is no arrangement {count}{wrong}"));
        }
        for (block, next) in table.iter_mut().enumerate() {
            let counted = block & CENTRE == centre && neighbourhood.count(block) == count;
            *next |= counted && letters.as_bytes().contains(&letter(block)) != excluded;
        }
        half = rest;
    }
    Ok(())
}

fn from_map(text: &str) -> Result<Table, String> {
    let decoder =
        GeneralPurpose::new(&base64::alphabet::STANDARD, NO_PAD.with_decode_allow_trailing_bits(true));
    let bytes = decoder.decode(text.trim_end_matches('=')).unwrap_or_default();
    let neighbourhood = match bytes.len() {
        64 => Neighbourhood::Moore,
        16 => Neighbourhood::Hexagonal,
        4 => Neighbourhood::VonNeumann,
        _ => return Err("MAP is followed by 86, 22 or 6 characters of base64".into()),
    };
    let used = neighbourhood as usize | CENTRE;
    Ok(std::array::from_fn(|block| {
        let index = (0..9)
            .rev()
            .filter(|bit| used >> bit & 1 == 1)
            .fold(0, |index, bit| index << 1 | block >> bit & 1);
        bytes[index / 8] >> (7 - index % 8) & 1 == 1
    }))
}

/// A one-dimensional rule, drawn downwards: live cells stay, and a row grows from the one above.
fn from_wolfram(number: u8) -> Result<Table, String> {
    if number % 2 == 1 {
        return Err("a Wolfram rule's number is even".into());
    }
    Ok(std::array::from_fn(|block| block & CENTRE != 0 || number >> (block >> 6) & 1 == 1))
}
