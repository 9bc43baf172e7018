//! The commands that print what is built in: patterns, scripts, completions and the manual page.

use std::io::{IsTerminal, Write};

use super::args;
use crate::catalog;
use crate::error::{Result, bail};
use crate::format::stream_error;
use crate::program::bundled::{self, TOPICS};
use crate::program::{console, tui};
use crate::text::{excerpt, wrap};

/// The width to wrap a list to, if it goes to a terminal.
fn terminal_columns() -> Option<usize> {
    std::io::stdout().is_terminal().then(|| tui::terminal::paper().columns.max(60))
}

pub(super) fn scripts(name: Option<&str>) -> Result<()> {
    const NAME_WIDTH: usize = 15;
    if let Some(name) = name {
        console::print(bundled::script(name.trim_end_matches(".rhai"))?.trim_end());
        return Ok(());
    }
    let (columns, indent) = (terminal_columns(), " ".repeat(NAME_WIDTH + 2));
    for (topic, scripts) in TOPICS {
        console::print(topic);
        for (name, text) in *scripts {
            let about = text.lines().next().unwrap_or_default().trim_start_matches("// ");
            let about = columns.map_or(about.into(), |columns| wrap(about, &indent, columns));
            console::print(&format!("  {name:<NAME_WIDTH$}{}", about.trim_start()));
        }
        console::print("");
    }
    console::print("`lifebox run NAME` runs one, and `lifebox scripts NAME` prints it.");
    console::print("If you are new, start with `lifebox run tour`.");
    Ok(())
}

/// A line for each, unless that would flood a terminal.
pub(super) fn patterns(word: Option<&str>) -> Result<()> {
    let columns = terminal_columns();
    if let (None, Some(columns)) = (word, columns) {
        console::print(&patterns_overview(columns));
        return Ok(());
    }
    let word = word.unwrap_or_default();
    let found = catalog::search(word);
    if found.is_empty() {
        bail!("no built-in pattern mentions \"{}\"{}", excerpt(word), catalog::suggestion(word));
    }
    let width = found.iter().map(|entry| entry.name.len()).max().unwrap_or(0).max(17) + 2;
    let indent = " ".repeat(width + 12);
    for entry in found {
        let description =
            columns.map_or(entry.description.into(), |columns| wrap(entry.description, &indent, columns));
        console::print(&format!("{:<width$}{:<12}{}", entry.name, entry.kind, description.trim_start()));
    }
    Ok(())
}

/// How many there are of each kind, and the best known.
fn patterns_overview(columns: usize) -> String {
    const EXAMPLES: usize = 8;
    let (mut kinds, mut text) = (Vec::<(&str, Vec<&str>)>::new(), String::new());
    for entry in catalog::entries() {
        match kinds.iter_mut().find(|(kind, _)| *kind == entry.kind) {
            Some((_, names)) => names.push(entry.name),
            None => kinds.push((entry.kind, vec![entry.name])),
        }
    }
    for (kind, names) in kinds {
        let more = if names.len() > EXAMPLES {
            format!(", and {} more", names.len() - EXAMPLES)
        } else {
            String::new()
        };
        let examples = names[..names.len().min(EXAMPLES)].join(", ") + more.as_str();
        text += &format!("{kind:<12}{}\n", wrap(&examples, &" ".repeat(12), columns).trim_start());
    }
    text + "\n`lifebox patterns WORD` finds a name, a kind, a discoverer or a period (p30).\n\
            `lifebox patterns | less` lists them all."
}

pub(super) fn completions(shell: clap_complete::Shell) -> Result<()> {
    let mut text = Vec::new();
    clap_complete::generate(shell, &mut args::command(), "lifebox", &mut text);
    console::check_output(std::io::stdout().write_all(&text));
    Ok(())
}

/// One page, with a section for each command.
pub(super) fn manual() -> Result<()> {
    let command = <args::Cli as clap::CommandFactory>::command().disable_help_subcommand(true);
    let subcommands: Vec<_> =
        command.get_subcommands().map(|each| each.clone().disable_help_flag(true)).collect();
    let mut page = Vec::new();
    let whole = clap_mangen::Man::new(command);
    let mut write = || {
        whole.render_title(&mut page)?;
        whole.render_name_section(&mut page)?;
        whole.render_synopsis_section(&mut page)?;
        whole.render_options_section(&mut page)?;
        for subcommand in &subcommands {
            let (part, mut section) = (clap_mangen::Man::new(subcommand.clone()), Vec::new());
            part.render_description_section(&mut section)?;
            part.render_synopsis_section(&mut section)?;
            part.render_options_section(&mut section)?;
            part.render_extra_section(&mut section)?;
            writeln!(page, ".SH \"LIFEBOX {}\"", subcommand.get_name().to_uppercase())?;
            String::from_utf8_lossy(&section).lines().try_for_each(|line| {
                writeln!(page, "{}", if line.starts_with(".SH") { ".PP" } else { line })
            })?;
        }
        whole.render_extra_section(&mut page)
    };
    write().map_err(stream_error)?;
    console::check_output(std::io::stdout().write_all(&page));
    Ok(())
}
