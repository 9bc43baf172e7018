//! [`Code`]: a model's closures as source text, with all that they need.

/// It is saved with the model, and must run in every later release.
#[derive(Clone, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Code {}
