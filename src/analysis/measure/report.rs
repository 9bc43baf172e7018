//! What `info` and the game's I key tell of a pattern, beyond its kind.

use super::Measures;
use super::motion::Motion;
use super::ships::Ship;
use crate::analysis::identity::Identity;
use crate::analysis::objects::torus;
use crate::catalog::{self, Entry};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::text::{counted, grouped};
use crate::tree::Tree;

/// Nobody asked for the measures, so they are left out if all the phases have more 64×64 leaves than this.
const MAX_LEAVES: u64 = 100_000;

/// Likewise, ships are not looked for among more cells than this.
const MAX_CELLS_FOR_SHIPS: i64 = 2000;

const SHIP_ROWS: usize = 6;

pub(crate) struct Report {
    /// What the catalogue knows it as.
    pub entry: Option<&'static Entry>,
    pub measures: Option<Measures>,
    /// Itself if it is a spaceship, or its free ships if it does not repeat.
    pub ships: Vec<Ship>,
}

impl Report {
    /// `identity` is the pattern's, on its own grid.
    pub fn new(pattern: &Pattern, identity: &Identity) -> Result<Self> {
        let is_plane = pattern.about.grid_or_plane().is_plane();
        let mut report = Self { entry: None, measures: None, ships: Vec::new() };
        let Identity::Repeats { name, period, .. } = identity else {
            report.entry = pattern.recognise()?;
            let is_small = pattern.population() <= MAX_CELLS_FOR_SHIPS && pattern.tree.level() < 32;
            if is_plane
                && is_small
                && pattern.rule().is_none_or(|rule| rule.without_marks().block().is_some())
            {
                report.ships = pattern.ships()?;
            }
            return Ok(report);
        };
        report.entry = name.as_deref().and_then(catalog::find);
        let is_small = pattern.tree.expanded_leaves().saturating_mul(*period) <= MAX_LEAVES;
        if is_small
            && pattern.tree.level() < 50
            && let Some(motion) = motion_on_plane(pattern, identity, *period)?
        {
            report.measures = Some(motion.measure()?);
            report.ships.extend(motion.ship()?.filter(|_| is_plane));
        }
        Ok(report)
    }

    /// Labels and text, for a table.
    pub fn rows(&self) -> Vec<(&'static str, String)> {
        let place = |ship: &Ship| {
            format!("{}, lane {}, timing {}", ship.direction, ship.lane.abridged(), ship.timing.abridged())
        };
        let Some(measures) = &self.measures else {
            let name =
                |ship: &Ship| ship.name.clone().unwrap_or_else(|| counted(ship.pattern.population(), "cell"));
            let mut texts: Vec<_> = self
                .ships
                .iter()
                .take(SHIP_ROWS)
                .map(|ship| format!("{}: {}", name(ship), place(ship)))
                .collect();
            texts.extend(
                self.ships.get(SHIP_ROWS).map(|_| format!("and {} more", self.ships.len() - SHIP_ROWS)),
            );
            return std::iter::once("ships").chain(std::iter::repeat("")).zip(texts).collect();
        };
        let Measures { min_population: least, max_population: most, heat, modulus, symmetry, .. } = measures;
        let (changes, rounded) = (*heat > 0.0, |number: f64| (100.0 * number).round() / 100.0);
        let cells = if least == most {
            counted(most, "cell")
        } else {
            format!("{} to {} cells", grouped(least), grouped(most))
        };
        let rotor = || {
            let (rotor, stator) =
                (counted(measures.rotor_cells.as_ref()?, "cell"), grouped(measures.stator_cells.as_ref()?));
            Some(format!("{rotor}, stator {stator}, volatility {}", rounded(measures.volatility()?)))
        };
        let range = |[least, most]: &[Rule; 2]| {
            if least == most { format!("only {least}") } else { format!("{least} to {most}") }
        };
        let rows = [
            ("flies", self.ships.first().map(place).or(measures.direction.map(String::from))),
            ("heat", changes.then(|| format!("{}, with {cells}", rounded(*heat)))),
            ("rotor", rotor().filter(|_| changes)),
            (
                "symmetry",
                Some(if changes {
                    format!("{symmetry}, mod {}", grouped(modulus))
                } else {
                    (*symmetry).into()
                }),
            ),
            ("works in", measures.totalistic_rules.as_ref().map(range)),
            ("isotropic", measures.isotropic_rules.as_ref().map(range)),
        ];
        rows.into_iter().filter_map(|(label, text)| Some((label, text?))).collect()
    }
}

/// How a pattern that repeats would move on the plane, unless it needs its grid's edges.
fn motion_on_plane(pattern: &Pattern, identity: &Identity, period: u64) -> Result<Option<Motion>> {
    let grid = pattern.about.grid_or_plane();
    if grid.is_plane() {
        return Ok(Motion::new(pattern, identity));
    }
    if pattern.rule().is_some_and(|rule| rule.stirs_empty_space()) {
        return Ok(None);
    }
    let whole = match pattern.live_planes().is_binary() {
        true => pattern.with_tree(Tree::from_cells(torus::unwrap(&pattern.tree, grid)?)?),
        false => pattern.clone(),
    };
    let alone = whole.identify_within(period)?;
    Ok(Motion::new(&whole, &alone)
        .filter(|motion| motion.period == period && alone.speed() == identity.speed()))
}
