//! What an entry means: code, a bare command, or a pasted pattern; and whether it is finished.

use std::path::PathBuf;

use crate::error::{Result, bail};
use crate::script::shorthand::{as_call, is_variable};
use crate::script::syntax::{Completeness, is_cut_short};
use crate::script::{Runtime, check_typed, on_large_stack, reference};
use crate::text::{excerpt, typed_path};

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Entry {
    Nothing,
    Code(String),
    Paste,
    Load(PathBuf),
    Save(PathBuf),
    Run(PathBuf),
    Play,
    Help,
    Quit,
}

pub(super) const COLON_COMMANDS: [&str; 5] = [":load", ":save", ":run", ":help", ":quit"];

pub(super) fn understand(text: &str, runtime: Runtime<'_>) -> Result<Entry> {
    let line = text.trim();
    let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
    Ok(match (word, rest) {
        ("", _) => Entry::Nothing,
        (":load" | ":save" | ":run", "") => bail!("{word} needs a path"),
        (":load", _) => Entry::Load(typed_path(rest)),
        (":save", _) => Entry::Save(typed_path(rest)),
        (":run", _) => Entry::Run(typed_path(rest)),
        _ if is_pattern(line) => Entry::Paste,
        _ if is_comment(line) => {
            let lines = text.split('\n');
            let skipped = lines.clone().take_while(|line| is_comment(line) || line.trim().is_empty()).count();
            match understand(&lines.skip(skipped).collect::<Vec<_>>().join("\n"), runtime)? {
                Entry::Code(code) => Entry::Code("\n".repeat(skipped) + code.as_str()),
                other => other,
            }
        }
        _ if is_variable(word, runtime) => Entry::Code(text.into()),
        ("quit" | "exit" | "quit()" | "exit()" | ":quit" | ":q", "") => Entry::Quit,
        // Outside any script, the game's `:` line can see the variables.
        ("play" | "play()" | "play();", "") => Entry::Play,
        ("help" | "help()" | ":help" | "?" | "/help" | "--help" | "help?", "") => Entry::Help,
        // The overview tells of the REPL's own commands.
        ("help", "me" | "quit" | "exit" | "run" | "repl") => Entry::Help,
        ("help", _) if rest.starts_with(':') => Entry::Help,
        (":help" | "?", _) => understand(&format!("help {rest}"), runtime)?,
        ("help", signs) if signs.chars().all(|c| "+-*/%=<>!&|^.?".contains(c)) => {
            Entry::Code(format!("help(\"{signs}\")"))
        }
        ("lifebox", _) => {
            bail!("`lifebox` is typed at the shell, not here; `:run FILE` runs a script, and `quit` leaves")
        }
        _ if word.strip_prefix(':').is_some_and(|name| !reference::forms(name).is_empty()) => {
            bail!("`{}` needs no colon here: `{}`", &word[1..], excerpt(&line[1..]))
        }
        _ if word.starts_with(':') => {
            bail!("there is no command `{}`; there are {}", excerpt(word), COLON_COMMANDS.join(", "))
        }
        _ => {
            check_typed(line, runtime)?;
            Entry::Code(as_call(line, runtime).unwrap_or_else(|| text.into()))
        }
    })
}

/// A line of a pattern file's heading, or a note as a shell would take it.
fn is_comment(line: &str) -> bool {
    line.trim_start()
        .strip_prefix('#')
        .is_some_and(|rest| !rest.trim_start_matches('#').starts_with('"') && !rest.starts_with(['{', '!']))
}

/// Whether text starts with comments that belong to a pattern, as far as can be told yet.
fn has_heading(text: &str, is_header: impl Fn(&str) -> bool) -> bool {
    let lines = || text.lines().map(str::trim).filter(|line| !line.is_empty());
    let has_tag = |tags: &[&str]| {
        let heading = lines().take_while(|line| is_comment(line));
        heading.filter_map(|line| line.split_whitespace().next()).any(|tag| tags.contains(&&tag[1..]))
    };
    let is_tagged = || has_tag(&["N", "C", "c", "O", "R", "r", "D", "CXRLE"]);
    let is_cells = |line: &str| {
        line.chars()
            .all(|c| matches!(c, '0'..='9' | 'A'..='X' | 'p'..='y' | 'b' | 'o' | '.' | '*' | '$' | '!' | ' '))
            && (line.contains(['$', '!'])
                || (is_tagged() && line.contains(['.', '*', 'o', 'O']) && !line.contains(' ')))
    };
    is_comment(text)
        && (has_tag(&["Life", "MCell", "P"])
            || lines().find(|line| !is_comment(line)).map_or_else(is_tagged, |line| {
                is_header(line)
                    || is_cells(line)
                    || (is_tagged() && (line.starts_with('!') || line.starts_with("x =")))
            }))
}

/// Whether text is the start of a pattern file. None of these signs can start Rhai code.
pub(super) fn is_pattern(text: &str) -> bool {
    let squeezed =
        |line: &str| line.chars().take(80).filter(|c| !c.is_whitespace()).collect::<String>().to_lowercase();
    let is_header = |line: &str| {
        let size = squeezed(line.trim_start_matches("[code]"));
        size.strip_prefix("x=")
            .is_some_and(|rest| rest.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(",y="))
    };
    let first = text.lines().next().unwrap_or_default();
    let only = |letters: &str| text.chars().all(|c| c.is_whitespace() || letters.contains(c));
    let is_runs =
        only("0123456789bo$!") && text.contains(['$', '!']) && text.contains('o') && !text.starts_with('!');
    let is_picture = only(".O*") && text.contains(['O', '*']) && text.lines().count() > 1;
    // A title may stand above the header, but a script may have a header in a string.
    let has_header = text
        .lines()
        .position(is_header)
        .is_some_and(|at| !text.lines().take(at).any(|line| line.contains(['(', '='])));
    has_heading(text, is_header)
        || is_runs
        || is_picture
        || has_header
        || first.starts_with("[M2]")
        || first.starts_with("!Name")
        || first.starts_with("```")
}

/// At a terminal, two blank lines give up on an entry that will not close.
pub(super) fn is_given_up(text: &str) -> bool {
    text.ends_with("\n\n")
}

pub(super) fn is_unfinished(text: &str, runtime: Runtime<'_>) -> bool {
    match understand(text, runtime) {
        // A blank line ends a pattern that has no end mark.
        Ok(Entry::Paste) => {
            let mut rows =
                text.lines().map(str::trim).filter(|line| !line.starts_with(['#', '!']) || *line == "!");
            let is_whole = rows.clone().any(|row| row.contains('!'))
                || (!text.contains(['$', '='])
                    && rows.clone().count() > 1
                    && text.starts_with(['.', 'O', '*']));
            let has_cells = rows.any(|row| !row.is_empty() && !row.contains('='));
            !is_whole && !(text.ends_with('\n') && (has_cells || text.ends_with("\n\n")))
        }
        Ok(Entry::Code(code)) => {
            let mut typed = Completeness::default();
            typed.read(&code);
            typed.is_in_text() || on_large_stack(|| is_cut_short(runtime.engine, code))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script::Sandbox;

    #[test]
    fn bare_commands_become_calls() {
        let mut sandbox = Sandbox::new();
        sandbox.run("let n = 3; let rule = 5;").unwrap();
        let cases = [
            ("step 10", "step(10)"),
            ("step 2^10", r#"step("2^10")"#),
            ("step 1,000", r#"step("1,000")"#),
            ("step n*2", "step(n*2)"),
            ("show", "show()"),
            ("place gosper glider gun -5, 5", r#"place("gosper glider gun", -5, 5)"#),
            (r#"place pattern("a b").rotate(90) n 1"#, r#"place(pattern("a b").rotate(90), n, 1)"#),
            ("identify acorn", r#"identify(pattern("acorn"))"#),
            ("grid P30,20", r#"set_grid("P30,20")"#),
            ("gif a.gif 40", r#"gif("a.gif", 40)"#),
            ("help step", r#"help("step")"#),
            ("help ==", r#"help("==")"#),
            ("rule + 1", "rule + 1"),
            ("step (4)", "step (4)"),
            ("population + 1", "population() + 1"),
            ("population/generation>n", "population()/generation()>n"),
            ("population + a.map(|cells| cells)[0]", "population() + a.map(|cells| cells)[0]"),
            ("bounds.width * 2", "bounds().width * 2"),
            ("place + 1", "place + 1"),
            ("step -1", "step(-1)"),
            ("step 10 # a note", "step(10)"),
            ("show // a note", "show()"),
            ("say number #1", r#"say("number #1")"#),
            ("# my notes\nplace acorn", "\nplace(\"acorn\")"),
            ("#C my notes\n\n6 * 7", "\n\n6 * 7"),
        ];
        for (typed, code) in cases {
            assert_eq!(understand(typed, sandbox.runtime()).unwrap(), Entry::Code(code.into()));
        }
    }

    #[test]
    fn a_shell_command_is_told_where_it_belongs() {
        let error = understand("lifebox run gun", Sandbox::new().runtime()).unwrap_err();
        assert!(error.to_string().contains("at the shell"), "{error}");
    }

    #[test]
    fn comments_above_cells_are_a_patterns() {
        for text in [
            "# a (b)\nx = 3, y = 1\n3o!",
            "#N a\n2A$B!",
            "# a\nbo$2bo$3o!",
            "#D a\n#P 0 0\n.*",
            "#Life 1.06\n1 1",
        ] {
            assert!(is_pattern(text), "{text}");
        }
    }

    #[test]
    fn unfinished_entries_go_on() {
        let sandbox = Sandbox::new();
        for text in
            ["fn f() {", "1 +", "[1,\n2", "`a\nb", "/* a", "#N name", "x = 3, y = 1", "x = 3, y = 2\n3o$"]
        {
            assert!(is_unfinished(text, sandbox.runtime()), "{text}");
        }
        for text in [
            "",
            "1 +\n2",
            "1 )",
            "\"open",
            "// {",
            "#{a: 1}",
            "# my notes",
            "#NOTE",
            "# mine (new)\nx = 3, y = 1\n3o!",
            "x = 3, y = 1\n3o!",
            "x = 3, y = 1\n3o\n",
            ".O\nOO",
        ] {
            assert!(!is_unfinished(text, sandbox.runtime()), "{text}");
        }
    }
}
