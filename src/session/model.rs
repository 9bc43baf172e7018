//! What keys and scripts do to a session's model, each as one action that can be undone.

use std::sync::Arc;

use super::Session;
use super::world::Change;
use crate::error::Result;
use crate::model::{Definition, Model, Number};

impl Session {
    /// Fails under an ordinary rule.
    pub fn model(&self) -> Result<&Model> {
        self.world.model().ok_or_else(|| self.world.rule().is_no_model())
    }

    /// Replaces the whole world. The model keeps its seed, so that it goes on as it would have.
    pub fn set_model(&mut self, model: Model) {
        self.change(|world| world.set_model(model));
    }

    /// Makes a model the rule. The states and the generation stay, and so do the fields that it shares with an earlier
    /// model. `params` are those that are not to have their own values.
    pub fn set_definition(
        &mut self,
        definition: Arc<Definition>,
        params: Vec<(String, Number)>,
    ) -> Result<()> {
        self.edit_by(Change::Definition(definition, params, self.random.chance_seed() as u64))
    }

    /// Like `set_definition`, as a setting that can be gone back past. The seed stays, and so does each parameter
    /// that is described as before.
    pub fn update_definition(&mut self, definition: Arc<Definition>) -> Result<()> {
        let model = self.world.model();
        let params = model.iter().flat_map(|model| model.shape().params.iter().zip(model.params()));
        let kept = params.filter(|(param, _)| definition.shape.params.contains(param));
        let kept = kept.map(|(param, &value)| (param.name.clone(), value)).collect();
        let seed = model.map_or(self.random.chance_seed() as u64, Model::seed);
        self.change_setting(Change::Definition(definition, kept, seed))
    }

    pub fn set_param(&mut self, name: &str, value: Number) -> Result<()> {
        self.change_setting(Change::Param(name.into(), value))
    }
}
