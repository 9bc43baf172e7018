//! The options that many commands share, and the boards and budgets that they describe.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::board::Board;
use crate::budget::Budget;
use crate::engine::Algorithm;
use crate::error::{Result, bail};
use crate::format::read::open;
use crate::format::{ReadOptions, apgcode};
use crate::grid::Grid;
use crate::model::Number;
use crate::pattern::Pattern;
use crate::program::console::{self, Setup};
use crate::program::tui::Theme;
use crate::program::tui::terminal::Graphics;
use crate::rule::Rule;
use crate::script::model_start;
use crate::script::{Files, GivenParams, Shard};
use crate::session::{Opened, Session, World, WorldSnapshot};
use crate::setting::Setting;
use crate::text::excerpt;
use crate::{catalog, memory};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The rule, such as B36/S23, 345/2/4, WireWorld or a .rule file; it overrides a file's
    #[arg(long, global = true, value_name = "TEXT", help_heading = "Board")]
    pub rule: Option<String>,
    /// Look for rule tables in this folder too
    #[arg(long, global = true, value_name = "DIR", help_heading = "Board", value_parser = folder)]
    rules: Vec<PathBuf>,
    /// With =false, LifeHistory and LifeSuper patterns are read as two states, without their marks
    #[arg(long, global = true, value_name = "BOOL", help_heading = "Board", hide_possible_values = true)]
    #[arg(num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    keep_marks: Option<bool>,
    /// The grid: plane, 80x49 (a torus), P30,20, K40*,20, ...; it overrides a file's
    #[arg(long, global = true, value_name = "TEXT", help_heading = "Board")]
    grid: Option<String>,
    /// Makes what is random repeatable; for search, the text that soup ids start with
    #[arg(long, global = true, value_name = "N", help_heading = "Board", allow_negative_numbers = true)]
    pub seed: Option<String>,
    /// A starting value for a parameter of a model; it overrides the script's or the file's
    #[arg(long, global = true, value_name = "NAME=VALUE", help_heading = "Board", value_parser = param)]
    param: Vec<(String, Number)>,
    /// The engine: auto, dense, tiles, hashlife or streamlife. It changes speed, never results
    #[arg(long, global = true, value_name = "NAME", help_heading = "Board")]
    engine: Option<Algorithm>,
    /// Never compile a script to machine code. It changes speed, never results
    #[arg(long, global = true, help_heading = "Board")]
    pub interpret: bool,
    /// The colours of the game and the live view
    #[arg(long, global = true, value_name = "NAME", help_heading = "Board")]
    theme: Option<Theme>,
    /// Whether the board and the REPL's pictures are drawn in pixels
    #[arg(long, global = true, value_name = "KIND", help_heading = "Board")]
    pub graphics: Option<Graphics>,

    /// The most threads to use [default: every core]
    #[arg(long, global = true, value_name = "N", help_heading = "Limits", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Do one share of a script's sweeps, from 1/8 to 8/8; the seed is 0 unless it is given
    #[arg(long, global = true, value_name = "K/N", help_heading = "Limits")]
    shard: Option<Shard>,
    /// The most memory, such as 256M or 4G [default: half the machine's, at most 4G]
    #[arg(long, global = true, value_name = "SIZE", help_heading = "Limits", value_parser = memory_size)]
    max_memory: Option<u64>,
    /// The most time for the run, or for each entry of the REPL [default: none]
    #[arg(long, global = true, value_name = "SECONDS", help_heading = "Limits", value_parser = seconds)]
    pub timeout: Option<Duration>,

    /// Let scripts read below this folder too, and its hidden files
    #[arg(long, global = true, value_name = "DIR", help_heading = "Sandbox")]
    allow_read: Vec<PathBuf>,
    /// Let scripts write below this folder too
    #[arg(long, global = true, value_name = "DIR", help_heading = "Sandbox")]
    allow_write: Vec<PathBuf>,
    /// Let scripts replace files that they did not write
    #[arg(long, global = true, help_heading = "Sandbox")]
    overwrite: bool,
    /// The most that one run of a script writes [default: 4G]
    #[arg(long, global = true, value_name = "SIZE", help_heading = "Sandbox", value_parser = size)]
    max_write: Option<u64>,
    /// The most files that one run of a script writes [default: 100000]
    #[arg(long, global = true, value_name = "N", help_heading = "Sandbox")]
    max_files: Option<u64>,
}

/// What errors call a setting.
pub(super) fn flag_of(setting: Setting) -> &'static str {
    match setting {
        Setting::MaxMemory => "--max-memory",
        Setting::Timeout => "--timeout",
        Setting::MaxWrite => "--max-write",
        Setting::MaxFiles => "--max-files",
        Setting::AutoEngine => "--engine auto",
        Setting::RuleFolder => "--rules DIR",
        Setting::AllowRead => "--allow-read DIR",
        Setting::AllowWrite => "--allow-write DIR",
        Setting::Overwrite => "--overwrite",
        Setting::Gif => {
            r#"a line of Rhai: gif("a.gif", 40) in the REPL or after `:` in the game, or lifebox eval 'read("a.rle").gif("a.gif", 40)'"#
        }
    }
}

/// Whether an option changes what a command does.
pub(super) fn matters(option: &str, command: &str) -> bool {
    let is_limit = ["threads", "max_memory", "timeout"].contains(&option);
    match command {
        _ if option == "help_all" => true,
        "run" | "eval" => true,
        "play" => option != "shard",
        "step" | "info" => {
            is_limit
                || ["rule", "rules", "keep_marks", "grid", "engine", "param", "interpret"].contains(&option)
        }
        "test" => !["theme", "graphics", "shard"].contains(&option),
        "check" | "lsp" => option == "allow_read",
        "search" => is_limit || ["rule", "rules", "seed"].contains(&option),
        _ => false,
    }
}

fn folder(text: &str) -> Result<PathBuf, &'static str> {
    Some(PathBuf::from(text)).filter(|path| path.is_dir()).ok_or("there is no such folder")
}

fn param(text: &str) -> Result<(String, Number), &'static str> {
    let (name, value) = text.split_once('=').ok_or("write a name and a number, such as feed=0.04")?;
    let real = || value.trim().parse().ok().filter(|number: &f64| number.is_finite()).map(Number::Real);
    let value = value.trim().parse().ok().map(Number::Whole).or_else(real);
    Ok((name.trim().into(), value.ok_or("the value must be a number, such as 0.04")?))
}

fn size(text: &str) -> Result<u64, &'static str> {
    let text = text.trim().to_uppercase();
    let text = text.strip_suffix("IB").or_else(|| text.strip_suffix('B')).unwrap_or(&text);
    let unit = "KMGT".chars().position(|unit| text.ends_with(unit)).map_or(0, |index| index as i32 + 1);
    let number: f64 = text[..text.len() - usize::from(unit > 0)]
        .trim()
        .parse()
        .map_err(|_| "write a size such as 256M or 4G")?;
    if number >= 0.0 { Ok((number * 1024f64.powi(unit)) as u64) } else { Err("it must be 0 or more") }
}

fn memory_size(text: &str) -> Result<u64, &'static str> {
    size(text).and_then(|bytes| if bytes >= 4 << 20 { Ok(bytes) } else { Err("the least is 4M") })
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim_end_matches('s').parse().ok().filter(|seconds| *seconds > 0.0);
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds above 0")
}

impl Options {
    pub fn max_memory(&self) -> u64 {
        self.max_memory.unwrap_or_else(memory::default_limit)
    }

    pub fn budget(&self) -> Budget {
        let budget = Budget::new().keeping_interrupts().with_max_memory(self.max_memory());
        let budget =
            self.threads.into_iter().fold(budget, |budget, threads| budget.with_threads(threads.into()));
        self.timeout.into_iter().fold(budget, Budget::with_timeout)
    }

    /// What scripts may read and write.
    pub fn files(&self) -> Result<Files> {
        let mut files = Files::default();
        (files.may_overwrite, files.max_bytes, files.max_files) =
            (self.overwrite, self.max_write, self.max_files);
        files.shard = self.shard.clone();
        files.allow_read_unless_hidden(".".as_ref());
        // The current folder may have been deleted, which only matters to a script that uses it.
        files.allow_write(".".as_ref()).ok();
        self.allow_read.iter().try_for_each(|path| files.allow_read(path))?;
        self.allow_write.iter().try_for_each(|folder| files.allow_write(folder))?;
        Ok(files)
    }

    /// Fails with a message about usage.
    pub fn setup(&self, budget: &Budget, files: Files) -> Result<Setup, String> {
        let number = |text: &String| {
            text.parse().map_err(|_| format!("--seed takes a whole number, not `{}`", excerpt(text)))
        };
        Ok(Setup {
            budget: budget.clone(),
            timeout: self.timeout,
            only_interprets: self.interpret,
            // Shards are parts of one run only if they have one seed.
            seed: self.seed.as_ref().map(number).transpose()?.or(self.shard.as_ref().map(|_| 0)),
            params: self.given_params(),
            files,
            read_options: self.read_options(),
            theme: self.theme.unwrap_or_default(),
            wants_pixels: matches!(self.graphics, Some(Graphics::Kitty | Graphics::Sixel)),
        })
    }

    pub fn given_params(&self) -> GivenParams {
        let mut given = GivenParams::default();
        self.param.iter().for_each(|(name, value)| given.add(name, *value));
        given
    }

    fn read_options(&self) -> ReadOptions {
        self.rules.iter().fold(
            ReadOptions::new().with_marks(self.keep_marks != Some(false)),
            ReadOptions::with_rule_folder,
        )
    }

    pub fn world(&self) -> Result<(Option<Rule>, Option<Grid>)> {
        let meaning = |text: &str| self.read_options().rule_line_or_file(text, open);
        let line = self.rule.as_deref().map(meaning).transpose()?;
        let grid = self.grid.as_deref().map(str::parse).transpose()?;
        Ok((line.as_ref().map(|line| line.rule.clone()), grid.or(line.and_then(|line| line.grid))))
    }

    pub fn empty_board(&self) -> Result<Board> {
        self.board_of(&Board::new().snapshot())
    }

    pub fn board_of(&self, pattern: &Pattern) -> Result<Board> {
        let (rule, grid) = self.world()?;
        let is_changed = rule.is_some() || grid.is_some();
        let pattern = grid.map_or(Ok(pattern.clone()), |grid| pattern.on_grid(grid))?;
        let mut board = Board::from_pattern(&rule.map_or(pattern.clone(), |rule| pattern.with_rule(rule)))?;
        // A file that cannot be stepped may still be looked at, but the flags do not make one.
        if is_changed {
            board.rule().check_edges(board.grid())?;
        }
        board.set_algorithm(self.engine.unwrap_or_default());
        board.has_chosen_grid = grid.is_some();
        Ok(board)
    }

    /// The world for a PATTERN argument.
    pub fn open(&self, argument: &Path) -> Result<World> {
        let given = self.given_params();
        let world = self.world_of(&self.read(argument)?.snapshot, &given)?;
        given.check_all_used().map(|()| world)
    }

    /// Under `--rule`, only the states of a model are kept.
    pub fn world_of(&self, snapshot: &WorldSnapshot, given: &GivenParams) -> Result<World> {
        let (WorldSnapshot::Model(model), (None, grid)) = (snapshot, self.world()?) else {
            return self.board_of(&snapshot.pattern()).map(World::from);
        };
        let mut model = match grid {
            Some(grid) => {
                let mut session = Session::new(model.clone());
                session.set_grid(grid)?;
                session.model()?.clone()
            }
            None => model.clone(),
        };
        given.of(model.shape())?.iter().try_for_each(|(name, value)| model.set_param(name, *value))?;
        Ok(model.into())
    }

    /// What a PATTERN argument names. Its warnings are printed.
    pub fn read(&self, argument: &Path) -> Result<Opened> {
        self.read_keeping(argument, Opened::only_current)
    }

    /// Likewise, with as many of its boards as `keep` leaves.
    pub fn read_keeping(&self, argument: &Path, keep: fn(Opened) -> Opened) -> Result<Opened> {
        let options = self.world()?.0.into_iter().fold(self.read_options(), ReadOptions::with_rule);
        let text = argument.to_string_lossy();
        let opened: Opened = if text == "-" {
            console::while_waiting(|| options.read_from(std::io::stdin().lock()))
                .map_err(|error| error.at("standard input"))?
                .into()
        } else if !argument.is_file()
            && (catalog::find(&text).is_some() || apgcode::is_apgcode(&text) || text.ends_with('!'))
        {
            catalog::parse(&text, &options)?.into()
        } else if argument.exists() || text.contains(['.', '/']) {
            keep(Opened::read(argument, &options, model_start(!self.interpret), open, |_| true)?)
        } else {
            bail!("there is no file or pattern named \"{}\"{}", excerpt(&text), catalog::suggestion(&text));
        };
        opened.warnings.iter().for_each(|warning| console::warn(&format!("{text}: {warning}")));
        Ok(opened)
    }
}
