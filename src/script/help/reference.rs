//! Help, hints and the reference page, all from the table of functions and the help on Rhai.

use std::collections::BTreeSet;

use super::rhai_manual::{self, Page};
use crate::catalog;
use crate::error::{Result, bail};
pub(in crate::script) use crate::script::api::parameters;
use crate::script::api::{Function, TOPICS, Topic};
use crate::text::{excerpt, near_miss, wrap};

const WIDTH: usize = 78;

/// The page on `true` explains these.
const CONDITION_SIGNS: [&str; 9] = ["==", "!=", "<", "<=", ">", ">=", "&&", "||", "!"];

fn functions() -> impl Iterator<Item = &'static Function> {
    TOPICS.iter().flat_map(|topic| topic.functions)
}

pub(in crate::script) fn find(name: &str) -> impl Iterator<Item = &'static Function> {
    functions().filter(move |function| function.name() == name)
}

/// Sorted, each once.
pub(crate) fn names() -> Vec<&'static str> {
    let names: BTreeSet<_> = functions().map(Function::name).collect();
    names.into_iter().collect()
}

/// Every way to call a function.
pub(crate) fn forms(name: &str) -> Vec<&'static str> {
    find(name).flat_map(|function| function.forms).copied().collect()
}

pub(crate) fn usage(name: &str) -> String {
    forms(name).join(" or ")
}

/// Like [`forms`], and with those of Rhai's own functions.
pub(in crate::script) fn all_forms(name: &str) -> Vec<&'static str> {
    let forms = pages(name).into_iter().filter(|page| !page.is_statement()).flat_map(|page| page.forms);
    forms.filter(|form| name_in(form) == name).collect()
}

/// The `push` of `a.push(item)`.
pub(in crate::script) fn name_in(form: &str) -> &str {
    form.split('(').next().and_then(|start| start.rsplit('.').next()).unwrap_or_default()
}

/// The table's functions, and then Rhai's statements and functions.
pub(in crate::script) fn all_pages() -> impl Iterator<Item = Page> {
    let of_topic = |topic: &'static Topic| {
        topic.functions.iter().map(|function| Page {
            topic: topic.title,
            forms: function.forms.to_vec(),
            about: function.about.into(),
            example: function.example,
        })
    };
    TOPICS.iter().flat_map(of_topic).chain(rhai_manual::pages().iter().cloned())
}

pub(in crate::script) fn pages(name: &str) -> Vec<Page> {
    all_pages().filter(|page| page.forms.iter().any(|form| name_in(form) == name)).collect()
}

/// All that `help` explains, sorted and each once.
pub(crate) fn help_names() -> Vec<&'static str> {
    let names: BTreeSet<_> = all_pages().flat_map(|page| page.forms).map(name_in).collect();
    names.into_iter().collect()
}

fn list(title: &str, pages: impl Iterator<Item = Page>) -> String {
    let mut seen = BTreeSet::new();
    let names: Vec<_> =
        pages.flat_map(|page| page.forms).map(name_in).filter(|name| seen.insert(*name)).collect();
    format!("{title}\n{}", wrap(&names.join(" "), "  ", WIDTH))
}

pub(in crate::script) fn overview() -> String {
    let mut text = String::new();
    for topic in TOPICS {
        let names: Vec<_> = topic.functions.iter().map(Function::name).collect();
        text += &format!("{}\n{}\n", topic.title, wrap(&names.join(" "), "  ", WIDTH));
    }
    let mut topics: Vec<_> = rhai_manual::pages().iter().map(|page| page.topic.to_lowercase()).collect();
    topics.dedup();
    let more = format!(
        "help(\"step\") explains one of them. The language is Rhai (https://rhai.rs/book), and help also knows its {}: \
         try help(\"for\") or help(\"strings\").",
        topics.join(", ")
    );
    format!("{text}\n{}", wrap(&more, "", WIDTH))
}

pub(in crate::script) fn explain(name: &str) -> Result<String> {
    let name = match name.trim() {
        sign if CONDITION_SIGNS.contains(&sign) => "true",
        sign if !sign.contains(char::is_alphabetic) => sign,
        form => name_in(form),
    };
    let text = |page: &Page| {
        let about = wrap(&page.about.replace('`', ""), "  ", WIDTH);
        let example = match page.example.contains('\n') {
            true => format!("\n{}", textwrap::indent(page.example, "    ")),
            false => format!(" {}", page.example),
        };
        format!(
            "{}\n{about}\n  Example:{example}",
            page.forms.join(if page.is_statement() { ", " } else { "\n" })
        )
    };
    let pages: Vec<_> = pages(name).iter().map(text).collect();
    let is_topic =
        |page: &Page| page.topic.trim_end_matches('s').eq_ignore_ascii_case(name.trim_end_matches('s'));
    match (catalog::find(name), near_miss(name, help_names())) {
        _ if !pages.is_empty() => Ok(pages.join("\n\n")),
        _ if let Some(page) = all_pages().find(is_topic) => {
            Ok(list(page.topic, all_pages().filter(is_topic)))
        }
        (Some(entry), _) => Ok(format!(
            "\"{0}\" is a built-in pattern. {1}\n  Example: place(\"{0}\")",
            entry.name, entry.description
        )),
        (None, Some(meant)) => bail!("there is no help on `{}`; did you mean `{meant}`?", excerpt(name)),
        (None, None) => bail!("there is no help on `{}`; help() lists the functions", excerpt(name)),
    }
}

#[cfg(test)]
pub(in crate::script) fn page() -> String {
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
