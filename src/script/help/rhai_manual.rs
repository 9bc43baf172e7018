//! Help on Rhai's own statements and functions, read from the manual's page about them.
//!
//! Each `##` heading there is a topic, and each `###` heading an entry: its forms in backticks, then a
//! paragraph and an example.

use std::sync::LazyLock;

const MANUAL: &str = include_str!("../../../docs/rhai.md");
const STATEMENTS: &str = "Statements";

/// The help on one function or statement.
#[derive(Clone)]
pub(crate) struct Page {
    pub topic: &'static str,
    /// Such as `a.push(item)`. A statement has its keywords here.
    pub forms: Vec<&'static str>,
    pub about: String,
    pub example: &'static str,
}

impl Page {
    pub fn is_statement(&self) -> bool {
        self.topic == STATEMENTS
    }
}

pub(in crate::script) fn pages() -> &'static [Page] {
    static PAGES: LazyLock<Vec<Page>> = LazyLock::new(|| {
        let of_topic = |text: &'static str| {
            let topic = text.lines().next().unwrap_or_default();
            text.split("\n### ").skip(1).filter_map(move |entry| read_entry(topic, entry))
        };
        MANUAL.split("\n## ").skip(1).flat_map(of_topic).collect()
    });
    &PAGES
}

pub(in crate::script) fn functions() -> impl Iterator<Item = &'static Page> {
    pages().iter().filter(|page| !page.is_statement())
}

pub(in crate::script) fn has_method(name: &str) -> bool {
    let call = format!(".{name}(");
    functions().flat_map(|page| &page.forms).any(|form| form.contains(&call))
}

fn read_entry(topic: &'static str, entry: &'static str) -> Option<Page> {
    let (heading, rest) = entry.split_once('\n')?;
    let (about, rest) = rest.split_once("```rhai")?;
    Some(Page {
        topic,
        forms: heading.split('`').skip(1).step_by(2).collect(),
        about: about.split_whitespace().collect::<Vec<_>>().join(" "),
        example: rest.split_once("```")?.0.trim(),
    })
}

#[cfg(test)]
mod tests {
    use std::any::TypeId;
    use std::collections::BTreeSet;

    use rhai::{Array, Engine, ImmutableString, Map};

    use super::*;
    use crate::script::internals::registered_functions;
    use crate::script::reference::{name_in, parameters};
    use crate::script::syntax::KEYWORDS;

    #[test]
    fn every_entry_is_read_and_every_keyword_has_one() {
        assert_eq!(pages().len(), MANUAL.matches("\n### ").count());
        for keyword in KEYWORDS {
            assert!(pages().iter().any(|page| page.forms.contains(&keyword)), "{keyword}");
        }
    }

    #[test]
    fn the_help_and_the_engine_have_the_same_functions() {
        let engine = Engine::new();
        let registered = |first: Option<TypeId>| {
            let all = registered_functions(&engine).into_iter();
            let wanted = all.filter(|(_, types)| first.is_none() || types.first() == first.as_ref());
            BTreeSet::from_iter(wanted.map(|(name, types)| (name, types.len())))
        };
        let forms = functions().flat_map(|page| &page.forms);
        let told: BTreeSet<_> =
            forms.map(|&form| (name_in(form).to_owned(), parameters(form).len())).collect();

        let all = registered(None);
        let is_keyword = |name: &str| engine.compile(format!("let {name};")).is_err();
        let invented: Vec<_> = told.difference(&all).filter(|(name, _)| !is_keyword(name)).collect();
        assert!(invented.is_empty(), "{invented:?}");

        let types = [TypeId::of::<Array>(), TypeId::of::<Map>(), TypeId::of::<ImmutableString>()];
        let wanted: BTreeSet<_> = types.into_iter().flat_map(|first| registered(Some(first))).collect();
        let missing: Vec<_> = wanted.difference(&told).collect();
        assert!(missing.is_empty(), "{missing:?}");
    }
}
