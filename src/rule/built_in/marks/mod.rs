//! History, Super and Investigator: families that add states to any two-state rule, as in Golly.

mod investigator;
mod trails;
mod view;

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use crate::error::{Result, bail};
use crate::rule::block::spell::Reader;
use crate::rule::block::table::Neighborhood;
use crate::rule::label::Source;
use crate::rule::{BlockRule, Kind, Label, Rule};

/// How many rules stay built. A script may sweep through any number of them.
const REMEMBERED: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    History,
    Super,
    Investigator,
}

impl Family {
    /// What follows the base rule in a name.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::History => "History",
            Self::Super => "Super",
            Self::Investigator => "Investigator",
        }
    }

    fn looks(self) -> &'static [Look] {
        match self {
            Self::History => &HISTORY,
            Self::Super => &SUPER,
            Self::Investigator => &INVESTIGATOR,
        }
    }
}

/// The family's rule over `base`. The added states act on all of its neighbourhood, even on cells that its
/// table ignores.
pub(crate) fn rule(family: Family, base: &BlockRule) -> Result<Rule> {
    type Key = (Family, BlockRule, Neighborhood);
    static BUILT: Mutex<VecDeque<(Key, Rule)>> = Mutex::new(VecDeque::new());
    let built = || BUILT.lock().unwrap_or_else(PoisonError::into_inner);

    let key = (family, base.clone(), base.neighborhood());
    if let Some((_, rule)) = built().iter().find(|(known, _)| *known == key) {
        return Ok(rule.clone());
    }
    let rule = build(family, base)?;
    let mut built = built();
    built.push_front((key, rule.clone()));
    built.truncate(REMEMBERED);
    Ok(rule)
}

fn build(family: Family, base: &BlockRule) -> Result<Rule> {
    if base.alternates() {
        bail!(
            "{} needs a rule without B0, or with S{} as well: under {base} the background flashes",
            family.suffix(),
            base.neighborhood().size()
        );
    }
    let looks = family.looks();
    let diagram = match family {
        Family::History | Family::Super => view::diagram::<trails::View>(looks.len(), base),
        Family::Investigator => view::diagram::<investigator::View>(looks.len(), base),
    }?;
    let name =
        |reader| if base.is_life() { "Life".into() } else { base.spell(reader, true) } + family.suffix();
    let label = Label {
        name: Some(name(Reader::Lifebox)),
        colours: looks
            .iter()
            .enumerate()
            .map(|(state, &(_, colour))| (state > 0).then_some(colour))
            .collect(),
        state_names: looks.iter().map(|&(name, _)| Some(name.into())).collect(),
        annotates: (family != Family::Investigator).then(|| base.clone()),
        source: Source::Known(name(Reader::Golly)),
        ..Label::default()
    };
    Ok(Rule::new(Kind::Diagram(diagram), label))
}

/// State 0 is drawn as the background, whatever its colour here.
type Look = (&'static str, [u8; 3]);

const HISTORY: [Look; 7] = [
    ("dead", [48, 48, 48]),
    ("alive", [0, 255, 0]),
    ("trail", [0, 0, 128]),
    ("marked alive", [216, 255, 216]),
    ("marked dead", [255, 0, 0]),
    ("alive from the start", [255, 255, 0]),
    ("boundary", [96, 96, 96]),
];

const SUPER: [Look; 26] = [
    ("dead", [48, 48, 48]),
    ("alive", [0, 255, 0]),
    ("trail", [0, 0, 160]),
    ("marked alive", [255, 216, 255]),
    ("marked dead", [255, 0, 0]),
    ("alive from the start", [255, 255, 0]),
    ("boundary", [96, 96, 96]),
    ("trail stop, alive", [255, 105, 180]),
    ("trail stop, dead", [128, 0, 128]),
    ("alive 2", [0, 191, 255]),
    ("trail 2", [0, 64, 128]),
    ("alive 3", [64, 224, 208]),
    ("trail 3", [0, 128, 64]),
    ("no trail 1", [255, 255, 255]),
    ("vanishing label", [255, 99, 71]),
    ("no trail 2", [250, 128, 114]),
    ("removable label", [219, 112, 147]),
    ("no trail 3", [255, 165, 0]),
    ("label 1", [245, 222, 179]),
    ("no trail 4", [0, 255, 255]),
    ("label 2", [192, 192, 192]),
    ("no trail 5", [192, 255, 128]),
    ("label 3", [255, 182, 193]),
    ("no trail 6", [0, 255, 127]),
    ("hidden label", [1, 1, 1]),
    ("no trail 7", [255, 0, 127]),
];

const INVESTIGATOR: [Look; 21] = [
    ("dead", [0, 0, 0]),
    ("alive", [0, 236, 91]),
    ("killer, on", [0, 192, 254]),
    ("killer, off", [254, 0, 0]),
    ("eternal, on", [254, 254, 254]),
    ("eternal, off", [75, 75, 75]),
    ("blinking killer, on", [233, 41, 254]),
    ("blinking killer, off", [64, 0, 128]),
    ("egg, on", [254, 230, 0]),
    ("egg, off", [150, 128, 0]),
    ("blinking, on", [130, 200, 0]),
    ("blinking, off", [0, 120, 40]),
    ("blinking egg, on", [254, 140, 0]),
    ("blinking egg, off", [140, 70, 0]),
    ("inverter", [0, 0, 254]),
    ("catalyst", [192, 192, 192]),
    ("killing catalyst", [128, 128, 128]),
    ("on for birth", [254, 112, 140]),
    ("on for survival", [174, 0, 168]),
    ("blinking, on for birth", [0, 152, 127]),
    ("blinking, on for survival", [0, 73, 59]),
];
