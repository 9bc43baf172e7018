//! Help, hints and the reference page, all from the table of functions and the help on Rhai.

use std::collections::BTreeSet;

use super::cell;
use super::rhai_manual::{self, Page};
use crate::catalog;
use crate::error::{Result, bail};
pub(in crate::script) use crate::script::api::parameters;
use crate::script::api::{Function, TOPICS, Topic};
use crate::text::{excerpt, near_miss, wrap};

const WIDTH: usize = 78;

/// The page on `true` explains these.
const CONDITION_SIGNS: [&str; 9] = ["==", "!=", "<", "<=", ">", ">=", "&&", "||", "!"];

/// What a newcomer tries first.
const BASICS: [(&str, &str); 9] = [
    ("place(\"glider\")", "puts a pattern on the board; patterns() lists the names"),
    ("step(10)", "advances it by ten generations"),
    ("show()", "draws the board"),
    ("play()", "opens the game on this board, until Esc"),
    ("fill(0.3)", "brings 30% of the cells to life, at random"),
    ("identify()", "says what is on the board"),
    ("clear()", "empties the board, and undo() takes any change back"),
    ("help(\"step\")", "explains a function, or a word of the language such as for"),
    ("help(\"functions\")", "lists every function"),
];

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

/// `place("glider")` as it is typed at a prompt: `place glider`.
pub(in crate::script) fn without_brackets(calls: &str) -> String {
    calls.replace("()", "").replace('(', " ").replace([')', '"'], "")
}

/// One screen. A prompt shows the calls as they are typed there.
pub(crate) fn overview(is_for_prompt: bool) -> String {
    let written = |calls: &str| if is_for_prompt { without_brackets(calls) } else { calls.into() };
    let basics = BASICS.map(|(call, about)| format!("  {:<19}{}", written(call), written(about)));
    let more = written("The rest is by topic, as in help(\"shapes\"):");
    format!("To start with\n{}\n\n{more}\n{}", basics.join("\n"), wrap(&topics().join(", "), "  ", WIDTH))
}

/// The words that ask for the topics, each once.
pub(crate) fn topics() -> Vec<String> {
    let (words, mut seen) =
        (titles().into_iter().filter_map(|title| words_of(title).next()), BTreeSet::new());
    words.chain(["models".into()]).filter(|word| seen.insert(word.clone())).collect()
}

/// Of the topics, each once.
fn titles() -> Vec<&'static str> {
    let mut seen = BTreeSet::new();
    all_pages().map(|page| page.topic).filter(|title| seen.insert(*title)).collect()
}

/// Those that ask for a topic. The first is its name in the overview.
fn words_of(title: &str) -> impl Iterator<Item = String> {
    let words = title.split([' ', ',']).map(str::to_lowercase);
    words.filter(|word| !["", "the", "and"].contains(&word.as_str()))
}

/// A topic's title, and the names in it.
fn list(title: &str) -> String {
    let mut seen = BTreeSet::new();
    let forms = all_pages().filter(|page| page.topic == title).flat_map(|page| page.forms);
    let names: Vec<_> = forms.map(name_in).filter(|name| seen.insert(*name)).collect();
    format!("{title}\n{}", wrap(&names.join(" "), "  ", WIDTH))
}

fn text_of(page: &Page) -> String {
    let about = wrap(&page.about.replace('`', ""), "  ", WIDTH);
    let example = match page.example.contains('\n') {
        true => format!("\n{}", textwrap::indent(page.example, "    ")),
        false => format!(" {}", page.example),
    };
    format!(
        "{}\n{about}\n  Example:{example}",
        page.forms.join(if page.is_statement() { ", " } else { "\n" })
    )
}

/// The help on what a rule's cell has under this name.
fn cell_member(name: &str) -> Option<String> {
    let first = *cell::forms(name).first()?;
    let (forms, about) = cell::MEMBERS.iter().find(|(forms, _)| forms.contains(&first))?;
    let about = format!("For the cell of a rule's closure. {}", about.replace('`', ""));
    Some(format!("{}\n{}", forms.join(", "), wrap(&about, "  ", WIDTH)))
}

/// What is said of words that name no function and no topic's title.
fn other_subject(word: &str) -> Option<String> {
    Some(match word {
        "functions" | "function" | "commands" | "everything" => {
            let lists: Vec<_> = TOPICS.iter().map(|topic| list(topic.title)).collect();
            format!(
                "{}\n\nhelp(\"step\") explains one. The language is Rhai: https://rhai.rs/book",
                lists.join("\n")
            )
        }
        "models" | "model" | "rules" | "next" | "act" => {
            let members: Vec<_> = cell::all_forms().collect();
            let pages: Vec<_> = pages("set_rule").iter().map(text_of).collect();
            let members = wrap(&members.join(", "), "  ", WIDTH);
            format!("{}\n\nA rule's cell has its fields, the parameters, and\n{members}", pages.join("\n\n"))
        }
        _ => return None,
    })
}

/// Where to look for what else a function's name may have meant.
fn see_also(name: &str) -> Option<String> {
    match name {
        "all" => Some("help(\"functions\") lists every function.".into()),
        "keys" => Some("In the game, ? lists the keys.".into()),
        _ => None,
    }
}

pub(in crate::script) fn explain(asked: &str) -> Result<String> {
    let name = match asked.trim() {
        sign if CONDITION_SIGNS.contains(&sign) => "true",
        sign if !sign.contains(char::is_alphabetic) => sign,
        form => name_in(form),
    };
    let word = name.to_lowercase();
    let mut found: Vec<_> = pages(name).iter().map(text_of).collect();
    if found.is_empty() {
        found.extend(pages(&word).iter().map(text_of));
    }
    found.extend(cell_member(&word).into_iter().chain(other_subject(&word)).chain(see_also(&word)));
    // A function's name brings in only the topic that is named after it.
    let words_that_count = if found.is_empty() { usize::MAX } else { 1 };
    let is_word = |own: String| own == word || words_that_count > 1 && own.strip_suffix('s') == Some(&word);
    let topics = titles().into_iter().filter(|title| words_of(title).take(words_that_count).any(is_word));
    found.extend(topics.map(list));
    match (catalog::find(name), near_miss(name, help_names())) {
        _ if !found.is_empty() => Ok(found.join("\n\n")),
        (Some(entry), _) => Ok(format!(
            "\"{0}\" is a built-in pattern. {1}\n  Example: place(\"{0}\")",
            entry.name, entry.description
        )),
        (None, Some(meant)) => bail!("there is no help on `{}`; did you mean `{meant}`?", excerpt(name)),
        (None, None) => bail!("there is no help on `{}`; help() lists the topics", excerpt(name)),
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
