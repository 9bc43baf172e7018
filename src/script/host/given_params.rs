//! [`GivenParams`]: values for a model's parameters that come from outside the script, and win over its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use crate::error::{Result, bail};
use crate::model::{Number, Shape, checked_param, param_index};
use crate::text::excerpt;

/// Its clones share which of them a model has taken.
#[derive(Clone, Default)]
pub(crate) struct GivenParams(Vec<(String, Number, Arc<AtomicBool>)>);

impl GivenParams {
    /// It replaces an earlier value.
    pub fn add(&mut self, name: &str, value: Number) {
        self.0.retain(|(own, ..)| own != name);
        self.0.push((name.into(), value, Arc::default()));
    }

    /// Likewise, but a model need not have it.
    pub fn offer(&mut self, name: &str, value: Number) {
        self.0.iter().filter(|(own, ..)| own == name).for_each(|(.., is_used)| is_used.store(true, Relaxed));
        self.0.retain(|(own, ..)| own != name);
        self.0.push((name.into(), value, Arc::new(true.into())));
    }

    /// Those for a model. A name that it lacks is an error, unless an earlier model had it.
    pub fn of(&self, shape: &Shape) -> Result<Vec<(String, Number)>> {
        let mut taken = Vec::new();
        for (name, value, is_used) in &self.0 {
            if shape.param_named(name).is_some() || !is_used.load(Relaxed) {
                let checked = param_index(shape, name).and_then(|index| checked_param(shape, index, *value));
                let place = || format!("{}={value} was given", excerpt(name));
                taken.push((name.clone(), checked.map_err(|error| error.at(place()))?));
                is_used.store(true, Relaxed);
            }
        }
        Ok(taken)
    }

    /// Fails if one has had no effect.
    pub fn check_all_used(&self) -> Result<()> {
        match self.0.iter().find(|(.., is_used)| !is_used.load(Relaxed)) {
            Some((name, value, _)) => {
                bail!("{}={value} was given, but no rule with parameters was set", excerpt(name))
            }
            None => Ok(()),
        }
    }
}
