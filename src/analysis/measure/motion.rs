//! A pattern that repeats, under any rule: its phases, its rotor and stator, and its copies in another.

use num_integer::Integer;
use rustc_hash::FxHashSet;

use crate::analysis::identity::Identity;
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::int::Int;
use crate::pattern::{About, Pattern};
use crate::rule::Rule;
use crate::tree::{Combine, Planes, Tree};

/// What is looked for is often an active region, which must not be run to its end on every call.
const MAX_WANTED_PERIOD: u64 = 1024;

/// A still life, oscillator or spaceship on the plane.
pub(crate) struct Motion {
    /// Without marks.
    pub start: Pattern,
    pub period: u64,
    pub shift: Cell,
    pub apgcode: Option<String>,
    pub name: Option<String>,
}

impl Motion {
    /// `None` unless the pattern was identified as one that repeats.
    pub fn new(pattern: &Pattern, identity: &Identity) -> Option<Self> {
        let Identity::Repeats { period, dx, dy, apgcode, name, .. } = identity.clone() else { return None };
        Some(Self { start: pattern.without_marks(), period, shift: (dx, dy), apgcode, name })
    }

    /// Fails, saying that it has no `wanted`, if the pattern does not repeat.
    pub fn of(pattern: &Pattern, wanted: &str) -> Result<Self> {
        let identity = pattern.identify()?;
        Self::new(pattern, &identity).ok_or_else(|| identity.lacks(wanted))
    }

    pub fn rule(&self) -> Rule {
        self.start.rule().cloned().unwrap_or_default()
    }

    pub fn is_moving(&self) -> bool {
        self.shift != (0, 0)
    }

    /// Such as `south-east`, if it moves.
    pub fn direction(&self) -> Option<&'static str> {
        const NAMES: [[&str; 3]; 3] = [
            ["north-west", "north", "north-east"],
            ["west", "", "east"],
            ["south-west", "south", "south-east"],
        ];
        self.is_moving()
            .then(|| NAMES[(self.shift.1.signum() + 1) as usize][(self.shift.0.signum() + 1) as usize])
    }

    /// Calls `visit` with each time in a period, the phase then, and the cells that follow it.
    pub fn for_each_phase(&self, mut visit: impl FnMut(u64, &Pattern, &Planes) -> Result<()>) -> Result<()> {
        let mut board = self.start.on_plane();
        for time in 0..self.period {
            let generation = u32::from(board.rule().alternates() && board.generation().is_odd()).into();
            let about = About { rule: self.start.rule().cloned(), generation, ..About::default() };
            let phase = Pattern::new(board.planes(), about);
            board.step(1)?;
            visit(time, &phase, &board.planes())?;
        }
        Ok(())
    }

    pub fn phases(&self) -> Result<Vec<Pattern>> {
        let mut phases = Vec::new();
        self.for_each_phase(|_, phase, _| {
            phases.push(phase.clone());
            Ok(())
        })?;
        Ok(phases)
    }

    /// As it was some generations ago.
    pub fn earlier(&self, generations: &Int) -> Result<Pattern> {
        let (laps, time) = (-&generations.0).div_mod_floor(&self.period.into());
        self.start.evolve(Int(time))?.shift(Int(&laps * self.shift.0), Int(&laps * self.shift.1))
    }

    fn rotor(&self, wanted: &str) -> Result<Tree> {
        if self.is_moving() {
            bail!("a spaceship has no {wanted}, since it does not stay put");
        }
        let mut rotor = Tree::default();
        self.for_each_phase(|_, phase, next| {
            rotor = rotor.union(&changes(&phase.planes, next)?)?;
            Ok(())
        })?;
        Ok(rotor)
    }
}

/// The cells whose states differ.
pub(crate) fn changes(before: &Planes, after: &Planes) -> Result<Tree> {
    (0..before.bits().len().max(after.bits().len())).try_fold(Tree::default(), |changed, bit| {
        let [a, b] = [before, after].map(|cells| cells.bits().get(bit).cloned().unwrap_or_default());
        changed.union(&a.combine(Combine::Xor, &b)?)
    })
}

impl Pattern {
    /// Its live cells, under the rule that they follow.
    pub(crate) fn without_marks(&self) -> Self {
        self.rule().map_or_else(|| self.clone(), |rule| self.with_rule(rule.without_marks()))
    }

    /// The top-left of its bounds, or the cell before that if a move from there would turn its triangles over.
    pub(crate) fn upright_corner(&self) -> (Int, Int) {
        let (x, y) = self.corner();
        let is_turned = self.rule().is_some_and(|rule| rule.is_turned_over_by(&x, &y));
        (x - i64::from(is_turned).into(), y)
    }

    /// Moved to the origin, the same way up.
    pub(crate) fn upright(&self) -> Result<Self> {
        let (x, y) = self.upright_corner();
        self.shift(Int(-x.0), Int(-y.0))
    }

    /// Its orientations at the origin. Of a square's, triangles have only the mirrors and the half turn.
    fn upright_orientations(&self) -> Result<Vec<Self>> {
        if !self.rule().is_some_and(|rule| rule.is_turned_over_by(&1.into(), &0.into())) {
            return self.at(0, 0)?.orientations();
        }
        let turned = |(x, y): Cell| self.transform(x, 0, 0, y)?.shift(i64::from(y < 0), 0)?.upright();
        [(1, 1), (-1, 1), (1, -1), (-1, -1)].into_iter().map(turned).collect()
    }

    /// The different generations of a still life, oscillator or spaceship in one period, where they stand.
    pub fn phases(&self) -> Result<Vec<Self>> {
        // Under B0, an even and an odd phase can look alike.
        without_repeats(Motion::of(self, "phases")?.phases()?)
    }

    /// The cells of an oscillator that change, as state 1. A still life has none.
    pub fn rotor(&self) -> Result<Self> {
        Ok(self.with_tree(Motion::of(self, "a rotor")?.rotor("rotor")?))
    }

    /// The live cells of an oscillator or still life that never change.
    pub fn stator(&self) -> Result<Self> {
        Ok(self.with_tree(self.live_planes().without(&Motion::of(self, "a stator")?.rotor("stator")?)?))
    }

    /// Each copy of `wanted`, in any orientation, that has only dead cells touching it: where it stands, in
    /// reading order. If `wanted` repeats within 1,024 generations under this pattern's rule, any of its
    /// phases counts.
    ///
    /// ```
    /// use lifebox::Pattern;
    /// let ash = "r-pentomino".parse::<Pattern>()?.evolve(1103)?;
    /// assert_eq!(ash.find_all(&"glider".parse()?)?.len(), 6);
    /// # Ok::<(), lifebox::Error>(())
    /// ```
    pub fn find_all(&self, wanted: &Self) -> Result<Vec<Self>> {
        let rule = self.rule().or(wanted.rule()).map(Rule::without_marks).unwrap_or_default();
        let wanted = wanted.with_rule(rule.clone()).upright()?;
        let identity =
            if rule.has_chance() { Identity::Empty } else { wanted.identify_within(MAX_WANTED_PERIOD)? };
        let mut phases =
            Motion::new(&wanted, &identity).map_or(Ok(vec![wanted.clone()]), |it| it.phases())?;
        if rule.alternates() && phases.len() > 1 {
            phases.retain(|phase| phase.about.generation.is_odd() == self.about.generation.is_odd());
        }
        let mut shapes = Vec::new();
        for phase in phases {
            shapes.extend(phase.upright_orientations()?);
        }
        let (mut copies, around) = (Vec::new(), wanted.lattice().around());
        for shape in without_repeats(shapes)? {
            let (left, shape) = (shape.corner().0, shape.at(0, 0)?);
            let places = self.places_of(&shape, &around)?;
            places.reserve_per_cell(2048)?;
            let is_upright = |&(x, y): &Cell| !rule.is_turned_over_by(&(&left + &x.into()), &y.into());
            for (x, y) in places.cells()?.into_iter().filter(is_upright) {
                copies.push(((y, x), self.with_tree(shape.planes.shift_by((x, y))?)));
            }
        }
        copies.sort_by_key(|(place, _)| *place);
        Ok(copies.into_iter().map(|(_, copy)| copy).collect())
    }
}

#[expect(clippy::mutable_key_type, reason = "what a rule caches is no part of a pattern's hash")]
fn without_repeats(mut patterns: Vec<Pattern>) -> Result<Vec<Pattern>> {
    let mut seen = FxHashSet::default();
    patterns.retain(|pattern| seen.insert(pattern.clone()));
    budget::check().map(|()| patterns)
}
