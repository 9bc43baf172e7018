//! The fields that a user added to a search result or to one of its parts.

use serde_json::{Map, Value};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Fields(Map<String, Value>);

impl Fields {
    /// All of an object's fields but the known ones.
    pub fn of(object: &Value, known: &[&str]) -> Self {
        let added =
            object.as_object().into_iter().flatten().filter(|(name, _)| !known.contains(&name.as_str()));
        Self(added.map(|(name, value)| (name.clone(), value.clone())).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A second value for `note` becomes `note_2`, a third `note_3`, and so on.
    pub fn add(&mut self, other: &Self) {
        for (name, value) in &other.0 {
            let (mut free, mut number) = (name.clone(), 1);
            // The other's own `note_2` keeps its name.
            while self.0.get(&free).map_or(number > 1 && other.0.contains_key(&free), |held| held != value) {
                number += 1;
                free = format!("{name}_{number}");
            }
            self.0.insert(free, value.clone());
        }
    }

    pub fn write_into(&self, object: &mut Value) {
        self.0.iter().for_each(|(name, value)| object[name] = value.clone());
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_value_is_kept_once() {
        let mut sum = Fields::default();
        for object in
            [json!({"a": 1, "soups": 9}), json!({"a": 2, "a_2": 3}), json!({"a": 2}), json!({"a": 1})]
        {
            sum.add(&Fields::of(&object, &["soups"]));
        }
        assert_eq!(Value::Object(sum.0), json!({"a": 1, "a_2": 3, "a_3": 2}));
    }
}
