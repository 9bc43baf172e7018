//! [`Compiler`]: what all the compiled code of one engine shares.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashSet;
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult, ImmutableString, Module, Position};

use super::profile::Profile;
use super::surroundings::Manner;
use crate::script::host::Host;
use crate::script::internals::compiling::interpreter::{Lookups, SavedState};
use crate::script::internals::compiling::iterators::{Items, Iterators};
use crate::script::internals::compiling::operation::Evaluated;

pub(crate) struct Compiler {
    pub host: Rc<Host>,
    /// Rises whenever code is parsed, since a name may then come to mean something else.
    pub version: Cell<u64>,
    /// The keys under which the code so far may put a closure into a map.
    pub members: RefCell<HashSet<ImmutableString>>,
    pub lookups: Lookups,
    /// How many of Rhai's operations have been put down to some loop or function.
    pub operations_counted: Cell<u64>,
    /// How much must have been interpreted for each node that is compiled, in Rhai's operations.
    pub patience: u64,
    /// Set by a caller that would like to know how the next function is entered.
    pub wants_state: Cell<Wanted>,
    pub state: Cell<Option<SavedState>>,
    /// Makes a way to call the function that was so entered again, if it has this name.
    pub repeat: fn(&Engine, SavedState, &str) -> Option<Repeat>,
    pub profile: OnceCell<Rc<Profile>>,
    /// Gives the modules with which lifebox has made more types fit for `for`.
    loops: fn(&Rc<Host>) -> Vec<Module>,
    iterators: OnceCell<Iterators>,
}

/// Takes the arguments, the depth and the place of a call. With no outcome nothing has happened.
pub(crate) type Repeat = Box<dyn FnMut(&Engine, &[&Dynamic], usize, Position) -> Option<Evaluated>>;

/// When a caller is to be told how a function is entered.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Wanted {
    #[default]
    Never,
    IfCompiled,
    /// And the function is not to run.
    Instead,
}

/// The place of a `for` in something that is no array.
#[derive(Clone)]
struct Cursor(Rc<RefCell<Items>>);

impl Compiler {
    /// Compiling a node takes about as long as this many operations.
    pub const PATIENCE: u64 = 600;

    /// From now on, the engine's scripts are compiled where they prove hot.
    pub fn install(
        engine: &mut Engine,
        host: &Rc<Host>,
        loops: fn(&Rc<Host>) -> Vec<Module>,
        repeat: fn(&Engine, SavedState, &str) -> Option<Repeat>,
        patience: u64,
    ) {
        let compiler = Self {
            host: host.clone(),
            version: Cell::new(0),
            members: RefCell::default(),
            lookups: Lookups::default(),
            operations_counted: Cell::new(0),
            patience,
            wants_state: Cell::default(),
            state: Cell::new(None),
            repeat,
            profile: OnceCell::new(),
            loops,
            iterators: OnceCell::new(),
        };
        // Rhai copies the tag often, which costs least if it is shared.
        engine.set_default_tag(Dynamic::from(Rc::new(compiler)).into_shared());
    }

    pub fn remove(engine: &mut Engine) {
        if Self::of(engine).is_some() {
            engine.set_default_tag(());
        }
    }

    pub fn of(engine: &Engine) -> Option<Rc<Self>> {
        engine.default_tag().read_lock::<Rc<Self>>().map(|compiler| compiler.clone())
    }

    /// Does `call`, and tells how the first function of the script's was entered by it.
    pub fn watch(&self, wanted: Wanted, call: impl FnOnce() -> Evaluated) -> (Option<SavedState>, Evaluated) {
        self.wants_state.set(wanted);
        let outcome = call();
        self.wants_state.set(Wanted::Never);
        (self.state.take(), outcome)
    }

    /// Puts the time of `work` down to the running line, in this manner, if that is being profiled.
    pub fn as_manner<T>(&self, manner: Manner, work: impl FnOnce() -> T) -> T {
        match self.profile.get() {
            Some(profile) => profile.during(|mark| manner.put_in(mark), work),
            None => work(),
        }
    }

    /// The next item of something that is no array. `cursor` is `()` at first.
    pub fn next_item(
        &self,
        engine: &Engine,
        source: &Dynamic,
        cursor: &mut Dynamic,
        at: Position,
    ) -> Option<Evaluated> {
        if cursor.is_unit() {
            let Some(items) = self.items(engine, source.clone()) else {
                return Some(Err(EvalAltResult::ErrorFor(at).into()));
            };
            *cursor = Dynamic::from(Cursor(Rc::new(items.into())));
        }
        let item = cursor.read_lock::<Cursor>()?.0.borrow_mut().next()?;
        Some(item.map(Dynamic::flatten).map_err(|mut error| {
            error.set_position(at);
            error
        }))
    }

    fn items(&self, engine: &Engine, source: Dynamic) -> Option<Items> {
        let numbers = |number: i64| Ok(number.into());
        match source {
            _ if source.is::<Range<i64>>() => Some(Box::new(source.cast::<Range<i64>>().map(numbers))),
            _ if source.is::<RangeInclusive<i64>>() => {
                Some(Box::new(source.cast::<RangeInclusive<i64>>().map(numbers)))
            }
            _ => self.iterators.get_or_init(|| Iterators::new(engine, (self.loops)(&self.host))).of(source),
        }
    }
}
