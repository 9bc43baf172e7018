//! What `--help` shows: one screen, with the basics first. `--help-all` shows the rest.

use clap::{Arg, Command};

use crate::text::wrap;

const WIDTH: usize = 80;

const BASICS: &str = "\
Conway's Game of Life, to play and to script

Usage: lifebox [COMMAND] [OPTIONS]

  lifebox play                 play the game with the keyboard and mouse
  lifebox                      type commands, such as `place glider` and `step`
  lifebox run tour             watch a tour; `lifebox scripts` lists more
  lifebox run first.rhai       run a script of your own
  lifebox patterns             list the built-in patterns
  lifebox info glider          say what a pattern is
  lifebox step acorn -n 1e9    advance it by a billion generations";

const WHERE_THE_REST_IS: &str =
    "`lifebox COMMAND --help` explains a command; `lifebox --help-all` has the rest.";

/// The same commands and options. The options that commands share are named, and not explained.
pub(super) fn shorten(whole: Command) -> Command {
    let shared: Vec<Arg> = whole.get_arguments().filter(|option| option.is_global_set()).cloned().collect();
    let commands = whole.get_subcommands().map(Command::get_name);
    let others: Vec<_> = commands.filter(|name| !BASICS.contains(&format!("lifebox {name}"))).collect();
    let lists = [listed("Other commands", &others.join(", ")), listed("Options", &flags(shared.iter()))];
    let first_screen = format!("{BASICS}\n\n{}\n\n{}", lists.join("\n"), wrap(WHERE_THE_REST_IS, "", WIDTH));
    let whole = whole.override_help(first_screen).max_term_width(WIDTH);
    whole.mut_subcommands(|command| with_shared_hidden(command, &shared))
}

/// A command has its own copies of the shared options that do not matter to it, and they are hidden already.
fn with_shared_hidden(command: Command, shared: &[Arg]) -> Command {
    let is_missing = |option: &&Arg| command.get_arguments().all(|own| own.get_id() != option.get_id());
    let heeded: Vec<_> = shared.iter().filter(is_missing).cloned().collect();
    let mut ending = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let flags = flags(heeded.iter());
    if !flags.is_empty() {
        ending += &format!("\n\n{}", listed("--help-all also explains", &flags));
    }
    command.args(heeded.into_iter().map(|option| option.hide(true))).after_help(ending)
}

fn flags<'a>(options: impl Iterator<Item = &'a Arg>) -> String {
    let names = options.filter_map(Arg::get_long).filter(|&name| name != "help-all");
    names.map(|name| format!("--{name}")).collect::<Vec<_>>().join(" ")
}

fn listed(title: &str, items: &str) -> String {
    let options = textwrap::Options::new(WIDTH).subsequent_indent("  ");
    let whole_words = options.word_separator(textwrap::WordSeparator::AsciiSpace);
    textwrap::fill(
        &format!("{title}: {items}"),
        whole_words.word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}
