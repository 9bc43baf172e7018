//! The files of Mirek Wojtowicz's MCell.

use super::lines::{Line, Lines};
use super::notes::Notes;
use super::runs::{Letters, Runs};
use crate::error::{Result, bail};
use crate::int::Int;
use crate::text::excerpt;
use crate::tree::Planes;

/// The games whose spelling of a rule is understood. Any other file must name a rule for Golly.
const GAMES: [&str; 4] = ["life", "generations", "larger than life", "margolus"];

/// The table of the rule that Golly calls LifeHistory. A longer one numbers the marks differently.
const HISTORICAL_LIFE: &str = "1,0,1,0,0,0,1,0,0,0,0,0,0,2,2,1,1,2,2,2,2,2,0,2,2,2,1,2,2,2,2,2";

#[derive(Default)]
struct Fields {
    game: Option<Line>,
    rule: Option<Line>,
    golly_rule: Option<Line>,
    board: Option<(i64, i64)>,
    wraps: bool,
    rows: Vec<Line>,
}

pub(super) fn read(lines: &mut Lines<'_>, notes: &mut Notes<'_>) -> Result<Planes> {
    let Fields { game, rule, mut golly_rule, board, wraps, rows } = read_fields(lines, notes)?;
    let historical =
        rule.as_ref().filter(|rule| golly_rule.is_none() && rule.text.starts_with(HISTORICAL_LIFE));
    let is_renumbered = historical.is_some_and(|rule| rule.text[HISTORICAL_LIFE.len()..].starts_with(','));
    golly_rule = golly_rule.or(historical.map(|rule| rule.part("LifeHistory")));
    if let Some(game) = game.as_ref().filter(|game| game.text.eq_ignore_ascii_case("margolus"))
        && (rule.is_none() || board.is_none())
        && golly_rule.is_none()
        && !notes.is_rule_overridden()
    {
        lines.point_at(game.number);
        bail!("MCell's game \"Margolus\" needs a #RULE, and a #BOARD to tell where its blocks lie");
    }
    if let Some(game) =
        game.filter(|game| golly_rule.is_none() && !GAMES.contains(&&*game.text.to_lowercase()))
        && !notes.is_rule_overridden()
    {
        lines.point_at(game.number);
        bail!(
            "MCell's game \"{}\" cannot be run; Life, Generations, Larger than Life and Margolus can",
            excerpt(&game.text)
        );
    }
    let (text, number) = golly_rule.or(rule).map_or(("B3/S23".into(), 1), |rule| (rule.text, rule.number));
    let board = board.filter(|_| !text.contains(':'));
    let grid = board.map(|(width, height)| format!(":{}{width},{height}", if wraps { 'T' } else { 'P' }));
    notes.line = number;
    notes.set_rule(&format!("{text}{}", grid.unwrap_or_default()))?;

    // Marks that are to be flattened must first be read as marks.
    let states = notes.states().filter(|&states| states > 2 || !notes.has_marks()).unwrap_or(256);
    let mut runs = Runs::new(Letters::MCell { states, is_renumbered });
    for row in rows {
        lines.point_at(row.number);
        notes.line = row.number;
        runs.read(&row.text, notes)?;
    }
    let cells = runs.finish()?;
    if let Some(((width, height), bounds)) = board.zip(cells.bounds()) {
        // The position is from the middle of the grid.
        let start = |side: i64, first: Int, length: Int| Int((side + 1 - length.0) / 2 - first.0 - side / 2);
        notes.position = Some((start(width, bounds.x, bounds.width), start(height, bounds.y, bounds.height)));
    }
    Ok(cells)
}

fn read_fields(lines: &mut Lines<'_>, notes: &mut Notes<'_>) -> Result<Fields> {
    let mut fields = Fields::default();
    while let Some(line) = lines.next()? {
        let (tag, text) = line.text.split_once(' ').unwrap_or((&line.text, ""));
        let (tag, text) = if line.continues { ("#L", &*line.text) } else { (tag, text.trim()) };
        let value = || line.part(text);
        match tag.to_ascii_uppercase().as_str() {
            "#L" => fields.rows.push(value()),
            "#GAME" => fields.game = Some(value()),
            "#GOLLY" => fields.golly_rule = Some(value()),
            // A long rule goes on over several lines.
            "#RULE" => fields.rule.get_or_insert(line.part("")).text.push_str(text),
            "#BOARD" => match text.split_once('x').map(|(width, height)| (width.parse(), height.parse())) {
                Some((Ok(width @ 1..=2_000_000_000), Ok(height @ 1..=2_000_000_000))) => {
                    fields.board = Some((width, height))
                }
                _ => bail!("`{}` is not a board's size such as 60x40", excerpt(text)),
            },
            "#WRAP" => fields.wraps = text != "0",
            "#D" => notes.read_comment(&line, false)?,
            _ if line.fenced && !fields.rows.is_empty() => break,
            _ => {}
        }
    }
    Ok(fields)
}
