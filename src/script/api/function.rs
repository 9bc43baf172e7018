//! [`Function`]: an entry in the table of functions.

use rhai::Dynamic;

use crate::error::Result;
use crate::script::failure::Outcome;
use crate::script::host::Call;

pub(in crate::script) struct Function {
    /// Such as `set(x, y)`. A method starts with `p.` for a pattern, `a.` for an array or `x.` for a number.
    /// All have one name.
    pub forms: &'static [&'static str],
    pub about: &'static str,
    /// It runs as a test.
    pub example: &'static str,
    pub(super) run: fn(&Call<'_>) -> Outcome,
}

impl Function {
    pub fn name(&self) -> &'static str {
        self.forms[0].split('(').next().and_then(|start| start.rsplit('.').next()).unwrap_or_default()
    }
}

/// What a form is a method of: `p`, `a` or `x`.
pub(in crate::script) fn receiver(form: &str) -> Option<&str> {
    Some(form.split('(').next()?.split_once('.')?.0)
}

/// The names of a form's parameters, starting with a method's receiver.
pub(in crate::script) fn parameters(form: &'static str) -> Vec<&'static str> {
    let listed =
        form.split(['(', ')']).nth(1).unwrap_or_default().split(", ").filter(|name| !name.is_empty());
    receiver(form).into_iter().chain(listed).collect()
}

/// Hands a result to the script.
pub(super) fn give<T: Clone + 'static>(result: Result<T>) -> Outcome {
    Ok(Dynamic::from(result?))
}
