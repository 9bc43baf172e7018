//! The lanes and timing of spaceships, and running separate objects backwards.

use num_integer::Integer;

use super::motion::Motion;
use super::parts::Parts;
use crate::error::{Result, bail};
use crate::int::Int;
use crate::pattern::Pattern;
use crate::text::counted;

/// A free spaceship, as [`Pattern::ships`] finds it.
///
/// Lane and timing follow one point of the ship, the top-left of the bounds of a fixed phase. They compare
/// ships of one kind and direction.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ship {
    /// Its cells, where they stand.
    pub pattern: Pattern,
    /// Its code on Catagolue, under a rule that has those.
    pub apgcode: Option<String>,
    /// Its common name, if it has one.
    pub name: Option<String>,
    /// As in [`Measures`](crate::Measures).
    pub direction: &'static str,
    /// What its flight leaves unchanged: x if it flies north or south, y if east or west, x − y if south-east
    /// or north-west, and x + y on the other diagonal.
    pub lane: Int,
    /// The generations since it crossed x = 0, or y = 0 if it flies north or south. Each step adds one.
    pub timing: Int,
}

/// The phase that lane and timing follow: how soon it comes, and where.
struct Reference {
    time: u64,
    corner: (Int, Int),
}

impl Motion {
    fn reference(&self) -> Result<Reference> {
        let mut best = (None::<Pattern>, Reference { time: 0, corner: self.start.corner() });
        self.for_each_phase(|time, phase, _| {
            let shape = phase.at(0, 0)?;
            let is_first = best.0.as_ref().is_none_or(|best| shape.planes.precedes(&best.planes));
            if is_first && !phase.about.generation.is_odd() {
                best = (Some(shape), Reference { time, corner: phase.corner() });
            }
            Ok(())
        })?;
        Ok(best.1)
    }

    /// The ship, moved by `(right, down)`.
    fn ship_at(&self, reference: &Reference, (right, down): &(Int, Int)) -> Result<Ship> {
        let ((dx, dy), x, y) = (self.shift, &reference.corner.0 + right, &reference.corner.1 + down);
        // Ships that fly opposite ways number their lanes alike.
        let unit = dx.gcd(&dy) * if dy == 0 { -dx.signum() } else { dy.signum() };
        let (along, pace) = if dx == 0 { (&y, dy) } else { (&x, dx) };
        Ok(Ship {
            pattern: self.start.shift(right, down)?,
            apgcode: self.apgcode.clone(),
            name: self.name.clone(),
            direction: self.direction().unwrap_or_default(),
            lane: Int(&x.0 * (dy / unit) - &y.0 * (dx / unit)),
            timing: Int((&along.0 * self.period).div_floor(&pace.into()) - reference.time),
        })
    }

    /// The whole as one ship, if it moves.
    pub fn ship(&self) -> Result<Option<Ship>> {
        self.is_moving().then(|| self.ship_at(&self.reference()?, &Default::default())).transpose()
    }
}

impl Parts {
    /// As they would have been had each been alone.
    fn earlier(&self, generations: &Int) -> Result<Pattern> {
        let shapes =
            self.motions.iter().map(|motion| motion.earlier(generations)).collect::<Result<Vec<_>>>()?;
        let mut parts = self.placed.iter().map(|(number, (x, y))| shapes[*number].shift(x, y));
        let first = parts.next().transpose()?.unwrap_or_default();
        parts.try_fold(first, |all, part| all.union(&part?))
    }
}

impl Pattern {
    /// Each spaceship that nothing touches, in reading order. Periods up to 256 are looked for.
    pub fn ships(&self) -> Result<Vec<Ship>> {
        let parts = Parts::of(self)?;
        let reference = |motion: &Motion| motion.is_moving().then(|| motion.reference()).transpose();
        let references = parts.motions.iter().map(reference).collect::<Result<Vec<_>>>()?;
        let ships = parts.placed.iter().filter_map(|(number, place)| {
            Some(parts.motions[*number].ship_at(references[*number].as_ref()?, place))
        });
        ships.collect()
    }

    /// Separate still lifes, oscillators and spaceships as they were some generations ago. It fails if they
    /// would have met since, so evolving the result always gives this pattern.
    ///
    /// ```
    /// let glider: lifebox::Pattern = "glider".parse()?;
    /// assert_eq!(glider.rewind(400)?, glider.shift(-100, -100)?);
    /// # Ok::<(), lifebox::Error>(())
    /// ```
    pub fn rewind(&self, generations: impl Into<Int>) -> Result<Self> {
        let (generations, mut parts) = (generations.into(), Parts::of(self)?);
        if generations.is_negative() {
            bail!("a pattern cannot be rewound by a negative number of generations; evolve goes forwards");
        }
        if let Some((x, y)) = &parts.unsettled {
            // It may have a longer period than was looked for.
            let Some(whole) = Motion::new(self, &self.identify()?) else {
                bail!(
                    "only still lifes, oscillators and spaceships can be rewound, and the cells at {x},{y} do not repeat"
                )
            };
            (parts.motions, parts.placed) = (vec![whole], vec![(0, Default::default())]);
        }
        // Going back in stages keeps short the run of any crash.
        let (mut later, mut done) = (self.without_marks(), Int::from(0));
        while done < generations && !later.tree.is_empty() {
            let next = (&done * &16.into()).max(256.into()).min(generations.clone());
            let earlier = parts.earlier(&next)?;
            if earlier.evolve(&next - &done)? != later {
                bail!("the objects would have met in the last {}", counted(next, "generation"));
            }
            (later, done) = (earlier, next);
        }
        Ok(later)
    }
}
