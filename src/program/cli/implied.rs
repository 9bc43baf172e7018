//! What `lifebox WORD` does when the word is no command, or else what was probably meant.

use std::path::PathBuf;

use super::args::{self, Command, Script, wrong_usage};
use crate::program::bundled;
use crate::script::reference;
use crate::text::{excerpt, near_miss};

/// Words that people try, and what does that.
const GUESSES: [(&[&str], &str); 6] = [
    (&["start", "go", "game", "begin", "new", "open"], "`lifebox play` opens the game"),
    (&["repl", "shell", "prompt"], "`lifebox` by itself opens the REPL"),
    (&["tutorial", "demo", "intro", "learn"], "`lifebox run tour` shows what lifebox can do"),
    (&["list", "ls", "examples"], "`lifebox patterns` and `lifebox scripts` list what is built in"),
    (&["identify", "describe"], "`lifebox info glider` says what a pattern is"),
    (&["version"], "`lifebox --version` prints it"),
];

/// A script is run, and a pattern is played.
pub(super) fn command(file: PathBuf, args: Vec<String>, live: bool) -> Command {
    let name = file.to_string_lossy();
    if crate::save::extension(&file) == "rhai" {
        return Command::Run(Script { script: file, args, live, watch: false, profile: false });
    }
    let is_word = name.chars().all(|c| c.is_alphabetic() || c == '_') || bundled::script(&name).is_ok();
    if is_word && !file.exists() && name.parse::<crate::Pattern>().is_err() {
        wrong_usage(format!("`{}` is not a command, a file or a pattern; {}", excerpt(&name), advice(&name)));
    }
    if let Some(extra) = args.first() {
        wrong_usage(format!(
            "`{}` is one argument too many; put a name with spaces in quotes",
            excerpt(extra)
        ));
    }
    Command::Play { pattern: Some(file), resume: false }
}

fn advice(word: &str) -> String {
    let (word, command) = (word.to_lowercase(), args::command());
    let commands = command.get_subcommands().map(clap::Command::get_name).chain(["help"]);
    let names = commands.chain(crate::catalog::entries().map(|entry| entry.name));
    let guess = GUESSES.iter().find(|(words, _)| words.contains(&&*word));
    match (guess, near_miss(&word, names)) {
        (Some((_, advice)), _) => (*advice).into(),
        _ if bundled::script(&word).is_ok() => format!("`lifebox run {word}` runs the script"),
        (_, meant) if !reference::forms(&word).is_empty() && !is_command(meant, &command) => {
            format!("`{word}` is typed in the REPL, which `lifebox` by itself opens")
        }
        (_, Some(meant)) => format!("did you mean `{meant}`?"),
        (_, None) => "`lifebox play` opens the game".into(),
    }
}

fn is_command(name: Option<&str>, command: &clap::Command) -> bool {
    name.is_some_and(|name| name == "help" || command.find_subcommand(name).is_some())
}
