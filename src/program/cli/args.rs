//! The commands and their arguments.

use std::path::PathBuf;

use clap::error::ErrorKind;
use clap::{ArgAction, Args, CommandFactory, FromArgMatches, Parser, Subcommand};

use super::options::{self, Options};
use super::short_help;
use crate::analysis::Symmetry;
use crate::int::Int;
use crate::text::visible;

const PATTERN: &str = "A file, a built-in name, an apgcode, or - for standard input";

/// Conway's Game of Life as a scriptable sandbox. With no command it opens the REPL.
#[derive(Parser)]
#[command(
    name = "lifebox",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  lifebox play                   the game
  lifebox run gun                watch a bundled script
  lifebox info glider            say what a pattern is
  lifebox step acorn -n 1e9      a billion generations

Exit status: 0 done, 1 an error, 2 wrong usage, 3 over a limit, 130 interrupted."
)]
pub(super) struct Cli {
    #[command(subcommand)]
    pub command: Option<Command>,
    /// A .rhai script to run, or a pattern to play
    pub file: Option<PathBuf>,
    /// The script's ARGS
    #[arg(allow_negative_numbers = true)]
    pub args: Vec<String>,
    /// Show the script's steps as they happen
    #[arg(long, requires = "file")]
    pub live: bool,
    /// Print help on every option
    #[arg(long, global = true, action = ArgAction::HelpLong)]
    help_all: Option<bool>,
    #[command(flatten)]
    pub options: Options,
}

#[derive(Subcommand)]
pub(super) enum Command {
    /// Play the game with the keyboard and mouse
    #[command(after_help = "Example:\n  lifebox play \"gosper glider gun\" --theme age")]
    Play {
        #[arg(help = format!("{PATTERN}; or a .rhai script to run in the game"))]
        pattern: Option<PathBuf>,
        /// Reopen the last game
        #[arg(long, conflicts_with = "pattern")]
        resume: bool,
    },
    /// Run a Rhai script
    #[command(after_help = "Example:\n  lifebox run draft.rhai --live --watch")]
    Run(Script),
    /// Run some Rhai, and print its value
    #[command(after_help = "Example:\n  lifebox eval 'pattern(\"acorn\").evolve(5206).population'")]
    Eval {
        /// The code
        #[arg(allow_hyphen_values = true)]
        code: String,
        /// Its ARGS; put -- before any that start with a dash
        #[arg(allow_negative_numbers = true)]
        args: Vec<String>,
        /// Show its steps as they happen
        #[arg(long)]
        live: bool,
        /// Print the value as JSON
        #[arg(long)]
        json: bool,
    },
    /// Advance a pattern, or convert it to another format
    #[command(after_help = "Example:\n  lifebox step acorn -n 5206 -o acorn.png")]
    Step(Step),
    /// Say what a pattern is, or each of several
    #[command(after_help = "Example:\n  lifebox info xq4_6frc")]
    Info {
        #[arg(help = PATTERN, required = true)]
        pattern: Vec<PathBuf>,
        /// The most generations to try [default: 100000, or fewer for a large pattern]
        #[arg(short = 'n', long, value_name = "N", value_parser = small_count)]
        generations: Option<u64>,
        /// Print JSON, a line for each pattern
        #[arg(long)]
        json: bool,
    },
    /// Take the census of random soups
    #[command(after_help = "Example:\n  lifebox search --seed k_mine --soups 1e6 -o census.json")]
    Search(Search),
    /// Add up the results of searches
    #[command(after_help = "Example:\n  lifebox merge part-*.json -o census.json")]
    Merge {
        /// Files that `search -o` wrote
        #[arg(required = true, value_name = "FILE")]
        files: Vec<PathBuf>,
        /// Write the sum to a file
        #[arg(short, long, value_name = "FILE")]
        output: Option<PathBuf>,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// List the built-in patterns
    #[command(after_help = "Example:\n  lifebox patterns spaceship")]
    Patterns {
        /// List only those that mention this
        word: Option<String>,
    },
    /// Fill the screen with soups, rules and famous patterns, until a key is pressed
    #[command(after_help = "Example:\n  lifebox screensaver --theme age")]
    Screensaver,
    /// List the bundled scripts, or print one
    #[command(after_help = "Example:\n  lifebox scripts gun > mine.rhai")]
    Scripts {
        /// The script to print
        name: Option<String>,
    },
    /// Find the mistakes in scripts, without running them
    #[command(after_help = "Example:\n  lifebox check *.rhai")]
    Check {
        /// Files, or - for standard input
        #[arg(required = true, value_name = "SCRIPT")]
        scripts: Vec<PathBuf>,
    },
    /// Run each `fn test_...()` of some scripts, on a fresh board
    #[command(after_help = "Example:\n  lifebox test shapes.rhai --seed 1")]
    Test {
        /// Files, or - for standard input
        #[arg(required = true, value_name = "SCRIPT")]
        scripts: Vec<PathBuf>,
    },
    /// Be a language server for an editor, on standard input and output
    #[command(after_help = "Example, in Neovim:\n  :lua vim.lsp.start({ cmd = { \"lifebox\", \"lsp\" } })")]
    Lsp {
        /// Some editors add this
        #[arg(long, hide = true)]
        stdio: bool,
    },
    /// Print completions for a shell
    #[command(after_help = "Example:\n  source <(lifebox completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page
    #[command(after_help = "Example:\n  lifebox man | man -l -")]
    Man,
}

#[derive(Args)]
pub(super) struct Script {
    /// A file, a bundled script's name, or - for standard input
    pub script: PathBuf,
    /// The script's ARGS; put -- before any that start with a dash
    #[arg(allow_negative_numbers = true)]
    pub args: Vec<String>,
    /// Show its steps as they happen
    #[arg(long)]
    pub live: bool,
    /// Run it afresh each time it or an import is saved
    #[arg(long)]
    pub watch: bool,
    /// End with the lines where the time went, and why any of them was not compiled
    #[arg(long, conflicts_with = "watch", hide = !cfg!(feature = "compiler"))]
    pub profile: bool,
}

#[derive(Args)]
pub(super) struct Step {
    #[arg(help = PATTERN)]
    pub pattern: PathBuf,
    /// How many generations, such as 1000, 1e9 or 2^100; 0 only converts
    #[arg(short = 'n', long, value_name = "N", default_value = "1", value_parser = count, allow_hyphen_values = true)]
    pub generations: Int,
    /// Write .rle, .mc, .cells or .lif (each also as .gz), .npz, .png or .svg; - prints RLE
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(Args)]
pub(super) struct Search {
    /// The number of the first soup, whose id is the seed and then this
    #[arg(long, value_name = "K", default_value = "0", value_parser = small_count)]
    pub from: u64,
    /// How many soups
    #[arg(long, value_name = "N", default_value = "100000", value_parser = small_count)]
    pub soups: u64,
    /// One of Catagolue's symmetries, such as C2_4 or D8_1
    #[arg(long, value_name = "S", default_value = "C1")]
    pub symmetry: Symmetry,
    /// Keep the result in a JSON file, and carry on from it if it exists
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

fn count(text: &str) -> Result<Int, String> {
    let count: Int = text.parse().map_err(|error: crate::Error| error.to_string())?;
    if count.is_negative() { Err("it cannot be negative".into()) } else { Ok(count) }
}

fn small_count(text: &str) -> Result<u64, String> {
    count(text)?.to_i64().map(|count| count as u64).ok_or("it must be below 2^63".into())
}

/// Every option is accepted anywhere, but each command's help lists only those that matter to it.
pub(super) fn command() -> clap::Command {
    let command = Cli::command();
    let shared: Vec<clap::Arg> =
        command.get_arguments().filter(|option| option.is_global_set()).cloned().collect();
    command.mut_subcommands(|subcommand| {
        let name = subcommand.get_name().to_owned();
        let idle = shared.iter().filter(|option| !options::matters(option.get_id().as_str(), &name));
        subcommand.args(idle.map(|option| option.clone().hide(true)))
    })
}

/// The process's arguments. Ends the process if they are wrong, or ask for help.
pub(super) fn parse() -> Cli {
    let wants_all = std::env::args_os().any(|argument| argument == "--help-all");
    let command = || if wants_all { command() } else { short_help::shorten(command()) };
    let parsed = command().try_get_matches().and_then(|matches| Cli::from_arg_matches(&matches));
    parsed.unwrap_or_else(|error| {
        let typed: Vec<String> =
            std::env::args_os().map(|argument| argument.to_string_lossy().into()).collect();
        let harmless: Vec<String> = typed.iter().map(|argument| visible(argument).into()).collect();
        if harmless == typed {
            error.exit()
        }
        // Clap quotes arguments among its own colours, so it is asked again about a harmless copy.
        match command().try_get_matches_from(harmless) {
            Err(again) => again.exit(),
            Ok(_) => wrong_usage(error.kind()),
        }
    })
}

/// Ends the process with status 2.
pub(super) fn wrong_usage(message: impl std::fmt::Display) -> ! {
    command().error(ErrorKind::InvalidValue, visible(&message.to_string())).exit()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A line may be added to this snapshot, but none may ever be changed or taken away.
    #[test]
    fn released_commands_and_flags_stay() {
        let root = command();
        root.clone().debug_assert();
        let mut lines = Vec::new();
        for command in std::iter::once(&root).chain(root.get_subcommands()) {
            assert!(
                command.get_after_help().unwrap().to_string().contains("Example"),
                "{}",
                command.get_name()
            );
            lines.push(command.get_name().to_owned());
            for argument in command.get_arguments().filter(|argument| !argument.is_hide_set()) {
                let flags = argument
                    .get_short()
                    .map(|short| format!("-{short}"))
                    .into_iter()
                    .chain(argument.get_long().map(|long| format!("--{long}")));
                let default =
                    argument.get_default_values().iter().map(|value| format!("={}", value.display()));
                let positional = argument.is_positional().then(|| argument.get_id().as_str().to_uppercase());
                lines.push(format!(
                    "{} {}",
                    command.get_name(),
                    flags.chain(positional).chain(default).collect::<Vec<_>>().join(" ")
                ));
            }
        }
        insta::assert_snapshot!(lines.join("\n"));
    }
}
