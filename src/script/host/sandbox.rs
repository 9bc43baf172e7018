//! The public face of scripting: [`Sandbox`], and [`register`] for an engine that the host keeps.

use std::fmt;
use std::fs::File;
use std::ops::RangeInclusive;
use std::path::Path;
use std::rc::Rc;

use rhai::{Dynamic, Engine, Module};

use super::breakpoint;
use super::call::Manual;
use super::runtime::{Host, NewEngine, Runtime};
use super::stack::on_large_stack;
use crate::board::Board;
use crate::budget::{self, Budget};
use crate::error::{Result, bail};
use crate::int::Int;
use crate::model::{Number, Start};
#[cfg(feature = "compiler")]
use crate::script::compiler::Compiler;
use crate::script::reference;
use crate::script::sources::{Source, read_script};
use crate::script::syntax::parse;
use crate::script::{api, guards, internals, model};

/// Adds the board's functions and the sandbox's guards to an engine that you keep.
///
/// This sets the engine's call and expression depths, module resolver, and print, debug, progress
/// and token hooks, and turns off `eval` and the optimiser. A progress hook of your own must call
/// [`Budget::check`]. Scripts can reach no files. Run them inside [`Budget::run`] to limit their time
/// and memory. For a stranger's script use [`Sandbox`], which also brings a deep enough stack.
///
/// ```
/// let mut engine = lifebox::rhai::Engine::new();
/// let board = lifebox::register(&mut engine);
/// engine.run(r#"place("diehard"); step(129);"#)?;
/// assert_eq!(board.read(|board| board.population()), 2);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn register(engine: &mut Engine) -> BoardHandle {
    let host = Rc::<Host>::default();
    install(engine, &host);
    BoardHandle(host)
}

fn install(engine: &mut Engine, host: &Rc<Host>) {
    let page = |name: Option<&str>| name.map_or_else(|| Ok(reference::overview(false)), reference::explain);
    api::register(engine, host, Manual { usage: reference::usage, page });
    guards::install(engine, host);
    model::register_cell(engine);
    host.model_start.set(Some(model_start(false)));
    internals::register_hooks(engine);
    breakpoint::register(engine, host);
}

/// `engine` as a [`Sandbox`] has it.
fn equipped(mut engine: Engine, host: &Rc<Host>) -> Engine {
    install(&mut engine, host);
    engine.set_max_expr_depths(parse::MAX_PARSER_DEPTH, parse::MAX_PARSER_DEPTH);
    define_args(&mut engine, host);
    engine
}

/// An engine that has nothing but what lifebox gave it.
pub(in crate::script) fn interpreting(host: &Rc<Host>) -> Engine {
    equipped(Engine::new(), host)
}

/// Likewise. It compiles code once that has been interpreted for `PATIENCE` operations for each of its nodes.
#[cfg(feature = "compiler")]
pub(in crate::script) fn compiling<const PATIENCE: u64>(host: &Rc<Host>) -> Engine {
    let mut engine = interpreting(host);
    Compiler::install(
        &mut engine,
        host,
        |host| vec![guards::strings::loops(), api::patterns::loops(host)],
        crate::script::compiler::Direct::repeat,
        PATIENCE,
    );
    host.model_start.set(Some(model_start(true)));
    engine
}

/// How a model's code is made ready to run.
pub(crate) fn model_start(may_compile: bool) -> Start {
    match may_compile {
        #[cfg(feature = "compiler")]
        true => |definition| model::start(definition, compiling::<{ Compiler::PATIENCE }>),
        _ => |definition| model::start(definition, interpreting),
    }
}

fn define_args(engine: &mut Engine, host: &Host) {
    let mut module = Module::new();
    module.set_var("ARGS", host.code.args_array());
    engine.register_global_module(module.into());
}

/// The board that an engine's scripts work on. Clones refer to the same board, and may be used
/// inside the host's own script functions.
#[derive(Clone)]
pub struct BoardHandle(Rc<Host>);

impl BoardHandle {
    /// Looks at the board. `look` must not edit it or run a script. Under a model it sees the states.
    pub fn read<T>(&self, look: impl FnOnce(&Board) -> T) -> T {
        let world = self.0.world.board();
        match world.ordinary() {
            Ok(board) => look(board),
            Err(_) => look(&world.to_board()),
        }
    }

    /// Changes the board, as one action that a script can undo. `change` must not use this handle
    /// or run a script.
    ///
    /// Under a model the board has its states and cannot be stepped. Giving it a rule ends the model. A change that the
    /// model cannot take, such as an endless grid, is dropped with a warning.
    pub fn edit<T>(&self, change: impl FnOnce(&mut Board) -> T) -> T {
        let mut result = None;
        let outcome = self.0.world.session().edit_board(|board| {
            result = Some(change(board));
            Ok(())
        });
        if let Err(error) = outcome {
            self.0.warn(&format!("the edit was dropped: {error}"));
        }
        result.expect("`edit_board` calls it before anything can fail")
    }

    /// The names of a model's fields, in its own order. An ordinary rule has none.
    pub fn field_names(&self) -> Vec<String> {
        self.0.world.board().shape().fields.iter().map(|field| field.name.clone()).collect()
    }

    /// A field's values, row by row. `"state"` is a field under any rule on a finite grid. Whole numbers beyond 2^53
    /// are rounded.
    pub fn field(&self, name: &str) -> Result<Vec<f64>> {
        let world = &*self.0.world.board();
        let (layer, (width, height)) = (world.layer_named(name)?, world.finite_size()?);
        budget::reserve(8 * width as u128 * height as u128, || "the field's values".into())?;
        let row = |y| (0..width).map(move |x| world.value(layer, (x, y)).to_f64());
        Ok((0..height).flat_map(row).collect())
    }

    /// Sets a field in rows of `width` values, whose top-left is at `(x, y)`, as `set_field` does.
    pub fn set_field(&self, name: &str, x: i64, y: i64, width: usize, values: &[f64]) -> Result<()> {
        if !values.len().is_multiple_of(width) {
            bail!("{} values do not make rows of {width}", values.len());
        }
        let layer = self.0.world.board().layer_named(name)?;
        let values: Vec<_> = values.iter().copied().map(Number::Real).collect();
        self.0.world.session().set_values(layer, (x, y), width, &values)
    }

    /// A model's parameters, each with its least and its most. An ordinary rule has none.
    pub fn params(&self) -> Vec<(String, RangeInclusive<f64>)> {
        let shape = self.0.world.board().shape();
        shape
            .params
            .iter()
            .map(|param| (param.name.clone(), param.least.to_f64()..=param.most.to_f64()))
            .collect()
    }

    /// The value of a model's parameter.
    pub fn param(&self, name: &str) -> Result<f64> {
        Ok(self.0.world.session().model()?.param(name)?.to_f64())
    }

    /// Changes a model's parameter, as `set_param` does.
    pub fn set_param(&self, name: &str, value: f64) -> Result<()> {
        self.0.world.session().set_param(name, Number::Real(value))
    }

    /// Makes the scripts' random numbers repeatable, as `seed(n)` does.
    pub fn seed(&self, seed: i64) {
        self.0.world.session().seed(seed);
    }
}

impl fmt::Debug for BoardHandle {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.world.board().fmt(f)
    }
}

/// A board and a Rhai engine that is safe for a stranger's script.
///
/// It stays on the thread that made it. Variables, functions and imports last from one run to the next. By default scripts can reach no
/// files and have [`Budget::new`]'s memory; give them a timeout unless you will interrupt them.
///
/// ```
/// use std::time::Duration;
/// use lifebox::{Budget, ErrorKind, Sandbox};
///
/// let mut sandbox = Sandbox::new();
/// sandbox.run(r#"plane(); place("acorn"); step(5206);"#)?;
/// assert_eq!(sandbox.eval("population()")?.as_int(), Ok(633));
///
/// sandbox.set_budget(Budget::new().with_timeout(Duration::from_millis(50)));
/// assert_eq!(sandbox.eval("loop {}").unwrap_err().kind(), ErrorKind::TimeLimit);
/// # Ok::<(), lifebox::Error>(())
/// ```
pub struct Sandbox {
    engine: Engine,
    board: BoardHandle,
    budget: Budget,
}

impl Default for Sandbox {
    fn default() -> Self {
        Self::new()
    }
}

impl Sandbox {
    /// An empty 80×49 torus under Life, and Rhai's standard library.
    pub fn new() -> Self {
        #[cfg(feature = "compiler")]
        return Self::with_own_engine(compiling::<{ Compiler::PATIENCE }>);
        #[cfg(not(feature = "compiler"))]
        Self::interpreting()
    }

    /// Like [`new`](Self::new), but no script is ever compiled to machine code.
    pub fn interpreting() -> Self {
        Self::with_own_engine(interpreting)
    }

    pub(in crate::script) fn with_own_engine(new_engine: NewEngine) -> Self {
        let host = Rc::<Host>::default();
        host.new_engine.set(Some(new_engine));
        Self { engine: new_engine(&host), board: BoardHandle(host), budget: Budget::new() }
    }

    /// Like [`new`](Self::new), around an engine of your own; see [`register`]. No other thread can
    /// have that engine, so `parallel_map` takes its items one at a time, with the same results.
    pub fn with_engine(engine: Engine) -> Self {
        let host = Rc::<Host>::default();
        Self { engine: equipped(engine, &host), board: BoardHandle(host), budget: Budget::new() }
    }

    /// The engine, for adding functions and types. From now on scripts are only interpreted, since an addition could
    /// change what they mean, and `parallel_map` takes its items one at a time.
    pub fn engine_mut(&mut self) -> &mut Engine {
        #[cfg(feature = "compiler")]
        Compiler::remove(&mut self.engine);
        self.board.0.new_engine.set(None);
        &mut self.engine
    }

    /// The board.
    pub fn board(&self) -> &BoardHandle {
        &self.board
    }

    /// Sets the limits of each run. Keep a clone to interrupt one from another thread.
    pub fn set_budget(&mut self, budget: Budget) {
        self.budget = budget;
    }

    /// Sets `ARGS`.
    pub fn set_args(&mut self, args: impl IntoIterator<Item = impl Into<String>>) {
        self.board.0.code.args.replace(args.into_iter().map(Into::into).collect());
        self.board.0.code.scopes.iter().for_each(|scope| scope.borrow_mut().forget("ARGS"));
        define_args(&mut self.engine, &self.board.0);
    }

    /// Lets scripts read and import a file, or everything below a folder, hidden files too.
    pub fn allow_read(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.board.0.files.borrow_mut().allow_read(path.as_ref())
    }

    /// Lets scripts write patterns, pictures and CSV below a folder, but not into hidden places.
    /// The folder must exist, and reading it is allowed separately.
    pub fn allow_write(&mut self, folder: impl AsRef<Path>) -> Result<()> {
        self.board.0.files.borrow_mut().allow_write(folder.as_ref())
    }

    /// Limits what one run writes. By default that is 4 GiB and 100,000 files.
    pub fn set_write_limit(&mut self, bytes: u64, files: u64) {
        let mut policy = self.board.0.files.borrow_mut();
        (policy.max_bytes, policy.max_files) = (Some(bytes), Some(files));
    }

    /// Lets scripts replace files that they did not write.
    pub fn allow_overwrite(&mut self) {
        self.board.0.files.borrow_mut().may_overwrite = true;
    }

    /// Receives what scripts print, without control characters. By default it goes to standard output.
    pub fn on_print(&mut self, receive: impl FnMut(&str) + 'static) {
        *self.board.0.output.on_print.borrow_mut() = Box::new(receive);
    }

    /// Receives warnings. By default they go to standard error.
    pub fn on_warning(&mut self, receive: impl FnMut(&str) + 'static) {
        *self.board.0.output.on_warning.borrow_mut() = Box::new(receive);
    }

    /// Runs code. An error's message shows the place in the code.
    pub fn run(&mut self, code: &str) -> Result<()> {
        self.run_source(Source::typed("script", code))
    }

    /// Runs code and returns its value. A stranger's value may be nested too deeply for your stack
    /// to print or drop, so prefer [`run`](Self::run) where you do not need it.
    pub fn eval(&mut self, code: &str) -> Result<Dynamic> {
        self.budget.run(|| self.runtime().eval(Source::typed("script", code)))
    }

    /// Runs a script file. Its imports are relative to it, and need [`allow_read`](Self::allow_read).
    pub fn run_file(&mut self, path: impl AsRef<Path>) -> Result<()> {
        self.run_source(read_script(path.as_ref(), File::open(&path))?)
    }

    /// Steps the board within the budget, as a script's `step` does: under a model too, and with the step handler.
    pub fn step(&mut self, generations: impl Into<Int>) -> Result<()> {
        let (runtime, generations) = (self.runtime(), generations.into());
        self.budget.run(|| runtime.enter(|| runtime.step(&generations)))
    }

    fn run_source(&self, source: Source) -> Result<()> {
        self.budget.run(|| on_large_stack(|| self.runtime().eval(source).map(drop)))
    }

    pub(crate) fn runtime(&self) -> Runtime<'_> {
        Runtime { engine: &self.engine, host: &self.board.0 }
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        self.budget.enter(|| {
            on_large_stack(|| {
                self.board.0.code.forget();
                self.board.0.world.forget_handlers();
            })
        });
    }
}

impl fmt::Debug for Sandbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Sandbox({:?})", self.board)
    }
}
