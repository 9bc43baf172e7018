//! Help, hints and the reference page, all from the table of functions.

use super::api::{Function, TOPICS};
use crate::catalog;
use crate::error::{Result, bail};
use crate::text::{excerpt, near_miss, wrap};

const WIDTH: usize = 78;

fn functions() -> impl Iterator<Item = &'static Function> {
    TOPICS.iter().flat_map(|topic| topic.functions)
}

pub(super) fn find(name: &str) -> impl Iterator<Item = &'static Function> {
    functions().filter(move |function| function.name() == name)
}

/// Sorted, each once.
pub(crate) fn names() -> Vec<&'static str> {
    let names: std::collections::BTreeSet<_> = functions().map(Function::name).collect();
    names.into_iter().collect()
}

/// Every way to call a function.
pub(crate) fn forms(name: &str) -> Vec<&'static str> {
    find(name).flat_map(|function| function.forms).copied().collect()
}

pub(crate) fn usage(name: &str) -> String {
    forms(name).join(" or ")
}

pub(super) fn overview() -> String {
    let mut text = String::new();
    for topic in TOPICS {
        let names: Vec<_> = topic.functions.iter().map(Function::name).collect();
        text += &format!("{}\n{}\n", topic.title, wrap(&names.join(" "), "  ", WIDTH));
    }
    text + "\nhelp(\"step\") explains one of them. The language is Rhai: https://rhai.rs/book"
}

pub(super) fn explain(name: &str) -> Result<String> {
    let name = name.trim().trim_end_matches("()");
    let page = |function: &Function| {
        let about = wrap(&function.about.replace('`', ""), "  ", WIDTH);
        format!("{}\n{about}\n  Example: {}", function.forms.join("\n"), function.example)
    };
    let pages: Vec<_> = find(name).map(page).collect();
    match (catalog::find(name), near_miss(name, names())) {
        _ if !pages.is_empty() => Ok(pages.join("\n\n")),
        (Some(entry), _) => Ok(format!(
            "\"{0}\" is a built-in pattern. {1}\n  Example: place(\"{0}\")",
            entry.name, entry.description
        )),
        (None, Some(meant)) => bail!("there is no help on `{}`; did you mean `{meant}`?", excerpt(name)),
        (None, None) => bail!("there is no help on `{}`; help() lists the functions", excerpt(name)),
    }
}

#[cfg(test)]
pub(super) fn page() -> String {
    let mut page = String::from(include_str!("reference_intro.md"));
    for topic in TOPICS {
        page += &format!("\n## {}\n", topic.title);
        for function in topic.functions {
            let forms: Vec<_> = function.forms.iter().map(|form| format!("`{form}`")).collect();
            page += &format!(
                "\n### {}\n\n{}\n\n```rhai\n{}\n```\n",
                forms.join(", "),
                wrap(function.about, "", 100),
                function.example
            );
        }
    }
    page
}
