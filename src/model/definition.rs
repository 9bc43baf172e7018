//! [`Definition`]: all of a model but its cells and its settings. It never changes, and threads share it.

use std::sync::Arc;

use super::cells::Cells;
use super::code::Code;
use super::shape::{Layer, Phase, Shape};
use super::stepping::Conditions;
use crate::error::{Result, bail};
use crate::rule::Rule;
use crate::text::{excerpt, near_miss};

/// What `set_rule` takes.
#[derive(Clone)]
pub(crate) enum AnyRule {
    Table(Rule),
    Model(Arc<Definition>),
}

#[derive(Clone)]
pub(crate) struct Definition {
    pub shape: Arc<Shape>,
    pub phases: Vec<Phase>,
    pub show: Option<Show>,
    pub code: Code,
    pub start: Start,
}

/// The field that is drawn.
#[derive(Clone, PartialEq)]
pub(crate) struct Show {
    pub layer: Layer,
    pub colors: Colors,
    /// The values at the two ends of the colours. Without it they follow the field.
    pub range: Option<(f64, f64)>,
}

#[derive(Clone, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Colors {
    /// A colour map, such as `viridis`.
    Named(String),
    Listed(Vec<[u8; 3]>),
}

/// Makes a model's code ready to run on this thread. Only the layer of scripts can.
pub(crate) type Start = fn(&Arc<Definition>) -> Result<Box<dyn Stepper>>;

pub(crate) trait Stepper {
    /// Does one generation. If that fails the cells are as they were. Unless they are just as this stepper left
    /// them, `are_new` must be set.
    fn step(&mut self, cells: &mut Cells, are_new: bool, conditions: Conditions<'_>) -> Result<()>;

    /// What the user should be told about the steps since the last call.
    fn take_warnings(&mut self) -> Vec<String>;
}

impl AnyRule {
    /// See [`Label::made_from`](crate::rule::Label::made_from).
    pub fn made_from(self, closure: u64, values: u64) -> Self {
        match self {
            Self::Table(rule) => Self::Table(rule.made_from(closure, values)),
            Self::Model(mut definition) => {
                Arc::make_mut(&mut Arc::make_mut(&mut definition).shape).label.made_from =
                    Some((closure, values));
                Self::Model(definition)
            }
        }
    }
}

impl Definition {
    pub const MAX_PHASES: usize = 64;

    /// Refuses one whose parts do not fit together, whether it comes from a script or from a file.
    pub fn checked(self) -> Result<Arc<Self>> {
        self.shape.check()?;
        self.code.check()?;
        if !(1..=Self::MAX_PHASES).contains(&self.phases.len()) {
            bail!("a rule has from 1 to {} phases, not {}", Self::MAX_PHASES, self.phases.len());
        }
        if self.code.phases.len() != self.phases.len() {
            bail!("each phase needs one closure");
        }
        let states = self.shape.states;
        for phase in &self.phases {
            if let Phase::Act { actors: Some(actors), .. } = phase
                && let Some(state) = actors.iter().find(|&&state| usize::from(state) >= states)
            {
                bail!("`actors` has state {state}, but the rule's states are 0 to {}", states - 1);
            }
        }
        self.show.iter().try_for_each(Show::check)?;
        Ok(self.into())
    }
}

impl Show {
    fn check(&self) -> Result<()> {
        if let Some((low, high)) = self.range.filter(|(low, high)| !(low < high && (high - low).is_finite()))
        {
            bail!(
                "the `range` of `show` must rise from one finite number to another, unlike [{low:?}, {high:?}]"
            );
        }
        self.colors.check("`show`")
    }
}

impl Default for Colors {
    fn default() -> Self {
        Self::Named("viridis".into())
    }
}

impl Colors {
    const MAPS: [(&str, colorous::Gradient); 15] = [
        ("viridis", colorous::VIRIDIS),
        ("magma", colorous::MAGMA),
        ("inferno", colorous::INFERNO),
        ("plasma", colorous::PLASMA),
        ("cividis", colorous::CIVIDIS),
        ("turbo", colorous::TURBO),
        ("cubehelix", colorous::CUBEHELIX),
        ("rainbow", colorous::RAINBOW),
        ("spectral", colorous::SPECTRAL),
        ("red-blue", colorous::RED_BLUE),
        ("greys", colorous::GREYS),
        ("blues", colorous::BLUES),
        ("greens", colorous::GREENS),
        ("oranges", colorous::ORANGES),
        ("reds", colorous::REDS),
    ];

    /// `user` is what they are given to.
    pub fn check(&self, user: &str) -> Result<()> {
        match self {
            Self::Listed(colors) if !(2..=256).contains(&colors.len()) => {
                bail!("{user} takes from 2 to 256 colors, not {}", colors.len())
            }
            Self::Named(name) if Self::map_named(name).is_none() => {
                let names = Self::MAPS.map(|(name, _)| name);
                let hint = near_miss(name, names)
                    .map_or(format!("there are {}", names.join(", ")), |meant| {
                        format!("did you mean `{meant}`?")
                    });
                bail!("there is no colour map `{}`; {hint}", excerpt(name))
            }
            _ => Ok(()),
        }
    }

    pub fn map_named(name: &str) -> Option<colorous::Gradient> {
        Self::MAPS.iter().find(|(own, _)| *own == name).map(|&(_, gradient)| gradient)
    }
}
