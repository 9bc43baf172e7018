//! The command line: one file for each family of commands.

mod args;
mod check;
mod implied;
mod info;
mod listing;
mod options;
mod run;
mod search;
mod short_help;
mod step;
mod test;
mod watch;

use std::io::{IsTerminal, Write};

use self::args::{Cli, Command};
use crate::engine::Simd;
use crate::error::Result;
use crate::program::console::{self, Deadline, ScriptRunner};
use crate::program::tui::terminal::{self, Graphics};
use crate::program::{lsp, repl};
use crate::script::on_largest_stack;
use crate::setting::Setting;
use crate::text::excerpt;

/// Runs the program with the process's arguments, and ends the process.
pub fn main() -> ! {
    Setting::name_all(options::flag_of);
    let cli = args::parse();
    let (budget, timeout) = (cli.options.budget(), cli.options.timeout);
    console::install(&budget, cli.options.max_memory());
    if let Some(name) = Simd::unknown_cap() {
        let name = excerpt(&name);
        console::warn(&format!("LIFEBOX_SIMD={name} is ignored: use avx512, avx2, neon or portable"));
    }
    if std::io::stderr().is_terminal() {
        budget.on_progress(console::progress::hear);
    }
    let outcome = budget.enter(|| on_largest_stack(|| dispatch(cli, &budget)));
    let _deadline = Deadline::for_final_output(outcome.as_ref().err(), timeout);
    let status = outcome.unwrap_or_else(|error| {
        console::report(&error);
        console::status_of(&error)
    });
    console::check_output(std::io::stdout().flush());
    console::exit(status)
}

fn dispatch(Cli { command, file, args, live, options, .. }: Cli, budget: &crate::Budget) -> Result<i32> {
    let limited = |work: &dyn Fn() -> Result<()>| {
        let _deadline = Deadline::after(options.timeout);
        budget.run(work)
    };
    let setup = || {
        options
            .files()
            .map(|files| options.setup(budget, files).unwrap_or_else(|message| args::wrong_usage(message)))
    };
    // The screensaver runs for hours, and text costs less.
    let usual = if matches!(command, Some(Command::Screensaver)) { Graphics::Off } else { Graphics::Auto };
    terminal::prefer(options.graphics.unwrap_or(usual));
    let command = match (command, file) {
        (Some(command), _) => command,
        (None, Some(file)) => implied::command(file, args, live),
        (None, None) => {
            let setup = setup()?;
            let is_typed = std::io::stdin().is_terminal();
            if is_typed {
                console::outlive_interrupts();
            }
            let view = setup.view().filter(|_| is_typed);
            return repl::run(ScriptRunner::new(&setup, options.empty_board()?, view));
        }
    };
    match command {
        Command::Play { pattern, resume } => run::play(pattern.as_deref(), resume, &options, &setup()?),
        Command::Run(script) if script.watch => watch::watch(&script, &options, &setup()?),
        Command::Run(script) => run::script(&script, &options, &setup()?),
        Command::Eval { code, args, live, json } => run::eval(&code, &args, live, json, &options, &setup()?),
        Command::Screensaver => run::screensaver(&options, &setup()?),
        Command::Check { scripts } => return check::check(&scripts, &setup()?),
        Command::Test { scripts } => return test::test(&scripts, &options, &setup()?),
        Command::Lsp { .. } => return lsp::serve(check::checker_for(&[], &setup()?), budget),
        Command::Step(step) => limited(&|| step::step(&step, &options)),
        Command::Info { pattern, generations, json } => {
            let _deadline = Deadline::after(options.timeout);
            return budget.run(|| info::info(&pattern, generations, json, &options));
        }
        Command::Search(search) => {
            let _deadline = Deadline::if_output_stops(options.timeout);
            search::search(&search, &options, budget)
        }
        Command::Merge { files, output, json } => limited(&|| search::merge(&files, output.as_deref(), json)),
        Command::Patterns { word } => listing::patterns(word.as_deref()),
        Command::Scripts { name } => listing::scripts(name.as_deref()),
        Command::Completions { shell } => listing::completions(shell),
        Command::Man => listing::manual(),
    }
    .map(|()| 0)
}
