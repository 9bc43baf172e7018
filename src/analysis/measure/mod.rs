//! The figures that are quoted for a still life, oscillator or spaceship.

pub(super) mod motion;
mod parts;
mod range;
pub(super) mod report;
pub(super) mod ships;

use self::motion::{Motion, changes};
use self::range::note_blocks;
use super::identity::Field;
use crate::error::Result;
use crate::int::Int;
use crate::pattern::Pattern;
use crate::rule::{Rule, RuleRange};
use crate::tree::{Combine, Tree};

/// The range of rules needs a look at each cell, so it is left out if all the phases have more than this.
const MAX_RANGE_CELLS: u64 = 1 << 25;

/// What [`Pattern::measure`] found.
///
/// A range of rules keeps the neighbourhood and the number of states. It is `None` if no rule of that kind
/// runs the pattern the same, if the rule is neither two-state on the 3×3 block nor Generations, or if the
/// phases have tens of millions of cells.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measures {
    /// The fewest live cells in any phase.
    pub min_population: Int,
    /// The most live cells in any phase.
    pub max_population: Int,
    /// The cells that change in a generation, on average.
    pub heat: f64,
    /// Its mod: the generations until it has the same shape in any orientation.
    pub modulus: u64,
    /// Catagolue's name for the symmetry of this phase, such as `C1` (none) or `D4_+2`.
    pub symmetry: &'static str,
    /// The least and the greatest totalistic rule in which it runs the same.
    pub totalistic_rules: Option<[Rule; 2]>,
    /// The least and the greatest isotropic rule in which it runs the same.
    pub isotropic_rules: Option<[Rule; 2]>,
    /// If it stays put, how many cells change.
    pub rotor_cells: Option<Int>,
    /// If it stays put, how many live cells never change.
    pub stator_cells: Option<Int>,
    /// If it moves, `north`, `north-east` and so on. An oblique ship has the diagonal of its quadrant.
    pub direction: Option<&'static str>,
}

impl Measures {
    /// If it stays put, the rotor's share of the cells that are ever alive.
    pub fn volatility(&self) -> Option<f64> {
        let (rotor, stator) = self.rotor_cells.as_ref().zip(self.stator_cells.as_ref())?;
        Some(rotor.to_f64() / (rotor + stator).to_f64())
    }

    pub(crate) fn fields(&self) -> impl Iterator<Item = (&'static str, Field<'static>)> {
        let rule =
            |rules: &Option<[Rule; 2]>, end: usize| Some(Field::Text(rules.as_ref()?[end].to_string()));
        let fields = [
            ("min_population", Some(Field::Count(self.min_population.clone()))),
            ("max_population", Some(Field::Count(self.max_population.clone()))),
            ("heat", Some(Field::Ratio(self.heat))),
            ("mod", Some(Field::Count(self.modulus.into()))),
            ("symmetry", Some(Field::Text(self.symmetry.into()))),
            ("min_rule", rule(&self.totalistic_rules, 0)),
            ("max_rule", rule(&self.totalistic_rules, 1)),
            ("min_isotropic", rule(&self.isotropic_rules, 0)),
            ("max_isotropic", rule(&self.isotropic_rules, 1)),
            ("rotor_cells", self.rotor_cells.clone().map(Field::Count)),
            ("stator_cells", self.stator_cells.clone().map(Field::Count)),
            ("volatility", self.volatility().map(Field::Ratio)),
            ("direction", self.direction.map(|direction| Field::Text(direction.into()))),
        ];
        fields.into_iter().filter_map(|(name, figure)| Some((name, figure?)))
    }
}

impl Pattern {
    /// The heat, symmetry, range of rules and so on of a still life, oscillator or spaceship on the plane.
    ///
    /// ```
    /// let pulsar = "pulsar".parse::<lifebox::Pattern>()?.measure()?;
    /// assert_eq!((pulsar.symmetry, pulsar.stator_cells), ("D8_1", Some(24.into())));
    /// # Ok::<(), lifebox::Error>(())
    /// ```
    pub fn measure(&self) -> Result<Measures> {
        Motion::of(self, "measures")?.measure()
    }
}

impl Motion {
    pub fn measure(&self) -> Result<Measures> {
        let (start, rule) = (&self.start, self.rule());
        let (mut least, mut most, mut changed) = (start.population(), start.population(), Int::from(0));
        let (mut rotor, mut modulus, orientations) = (Tree::default(), None, start.at(0, 0)?.orientations()?);
        let is_listable = start.population().clamped().saturating_mul(self.period) <= MAX_RANGE_CELLS;
        let mut range = RuleRange::new(&rule).filter(|_| is_listable);
        self.for_each_phase(|time, phase, next| {
            let (population, changes) = (phase.population(), changes(&phase.planes, next)?);
            changed = &changed + &changes.population();
            if !self.is_moving() {
                rotor = rotor.union(&changes)?;
            }
            let shape = phase.at(0, 0)?;
            let may_be_mod =
                time > 0 && self.period.is_multiple_of(time) && !(rule.alternates() && time % 2 == 1);
            if modulus.is_none() && may_be_mod && orientations.contains(&shape) {
                modulus = Some(time);
            }
            (least, most) = (population.clone().min(least.clone()), population.max(most.clone()));
            match &mut range {
                Some(range) if shape.tree.level() < 64 => note_blocks(&shape, range)?,
                _ => range = None,
            }
            Ok(())
        })?;
        let stator = start.tree.combine(Combine::Difference, &rotor)?;
        Ok(Measures {
            min_population: least,
            max_population: most,
            heat: changed.to_f64() / self.period as f64,
            modulus: modulus.unwrap_or(self.period),
            symmetry: start.symmetry()?,
            totalistic_rules: range.as_ref().and_then(RuleRange::totalistic),
            isotropic_rules: range.as_ref().and_then(RuleRange::isotropic),
            rotor_cells: (!self.is_moving()).then(|| rotor.population()),
            stator_cells: (!self.is_moving()).then(|| stator.population()),
            direction: self.direction(),
        })
    }
}
