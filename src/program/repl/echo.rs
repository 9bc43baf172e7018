//! What a prompt shows of a value. A census and an identity are shown as `info` shows them.

use std::collections::BTreeMap;

use rhai::{Dynamic, Map};

use crate::error::Result;
use crate::format::apgcode::is_apgcode;
use crate::pattern::Pattern;
use crate::program::console::summaries;
use crate::program::tui::terminal;
use crate::script::{Drawing, Host, to_json, values};

const CENSUS_ROWS: usize = 40;

pub(super) fn with_names(value: Dynamic, host: &Host) -> Result<Option<String>> {
    if value.is_unit() && value.tag() == values::PROVED_NONE {
        return Ok(Some("(): the solver has proved that there is none".into()));
    }
    if let Some(pattern) = value.read_lock::<Pattern>()
        && host.draw(Drawing::Cells(&*pattern))?
    {
        return Ok(Some(values::summary(&pattern)));
    }
    match named(&value, host)? {
        Some(text) => Ok(Some(text)),
        None => values::echo(value, terminal::paper()),
    }
}

fn named(value: &Dynamic, host: &Host) -> Result<Option<String>> {
    let Some(map) = value.read_lock::<Map>() else { return Ok(None) };
    if let Some(counts) = as_census(&map) {
        return Ok(Some(summaries::census(&counts, Some(host.world.board().rule()), None, CENSUS_ROWS)));
    }
    match &*host.output.last_identity.borrow() {
        Some((identity, pattern, fields))
            if map.len() == fields.as_map_ref().map_or(0, |fields| fields.len())
                && to_json(value) == to_json(fields) =>
        {
            let fields: Vec<_> = map.keys().map(|name| name.as_str()).collect();
            Ok(Some(format!(
                "{}\n\nIts fields are {}.",
                summaries::identity(identity, pattern)?,
                fields.join(", ")
            )))
        }
        _ => Ok(None),
    }
}

/// Besides apgcodes, a census has Catagolue's labels for what grows or is too large.
fn as_census(map: &Map) -> Option<BTreeMap<String, u64>> {
    let is_label = |name: &str| {
        is_apgcode(name) || ["yl", "zz_", "ov_", "PATHOLOGICAL"].iter().any(|start| name.starts_with(start))
    };
    let count = |name: &str, count: &Dynamic| {
        Some((
            is_label(name).then(|| name.to_string())?,
            u64::try_from(count.as_int().ok()?).ok().filter(|&count| count > 0)?,
        ))
    };
    map.keys()
        .any(|name| is_apgcode(name))
        .then(|| map.iter().map(|(name, value)| count(name, value)).collect())?
}
