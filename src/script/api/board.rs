//! Reading and editing the board's cells, choosing its grid and rule, and going to other boards.

use rhai::Dynamic;

use super::rules::any_rule_argument;
use super::{Function, give};
use crate::error::Result;
use crate::grid::Grid;
use crate::model::AnyRule;
use crate::pattern::Pattern;
use crate::script::failure::Outcome;
use crate::script::host::Call;
use crate::script::numbers::from_int;
use crate::script::values;
use crate::session::PasteMode;

pub(super) const CELLS: &[Function] = &[
    Function {
        forms: &["place(p)", "place(p, x, y)"],
        about: "Adds a pattern in the middle of the grid, or with the top-left of its bounds at (x, y). On a torus it wraps. A pattern larger than the grid is an error.",
        example: r#"place("glider", 5, 5)"#,
        run: |call| {
            let pattern = for_board(call)?;
            if call.has("x") {
                let moved = pattern.at(call.big("x")?, call.big("y")?)?;
                return give(call.world.session().paste(&moved));
            }
            give(call.world.session().place(&pattern))
        },
    },
    Function {
        forms: &["paste(p)", "paste(p, mode)"],
        about: "Adds a pattern's cells at their own position. The mode is `\"or\"` (the default), `\"xor\"` (where both are alive, the cell dies) or `\"copy\"` (it replaces all within its bounds).",
        example: r#"paste(pattern("block").at(10, 20))"#,
        run: |call| {
            let (pattern, mode) = (for_board(call)?, call.optional("mode", Call::short_text)?);
            give(match mode {
                Some(mode) => {
                    call.world.session().paste_as(PasteMode::named(&mode)?, &Pattern::default(), &pattern)
                }
                None => call.world.session().paste(&pattern),
            })
        },
    },
    Function {
        forms: &["erase(p)"],
        about: "Kills the cells that are alive in a pattern, at their own position.",
        example: "erase(snapshot().crop(0, 0, 10, 10))",
        run: |call| give(call.pattern("p").and_then(|pattern| call.world.session().erase(&pattern))),
    },
    Function {
        forms: &["set(x, y)", "set(x, y, alive)"],
        about: "Makes one cell alive, in state 1, or dead if `alive` is false.",
        example: "for x in 10..20 { set(x, 24) }",
        run: |call| {
            let flag = |call: &Call<'_>, name: &str| {
                call.convert(name, "true or false (set_state takes a state)", |value| value.as_bool().ok())
            };
            let (cell, alive) = (call.cell()?, call.optional("alive", flag)?);
            give(call.world.session().set(cell, alive.or(Some(true))))
        },
    },
    Function {
        forms: &["toggle(x, y)"],
        about: "Makes a dead cell alive, and a live one dead.",
        example: "toggle(3, 4)",
        run: |call| give(call.cell().and_then(|cell| call.world.session().set(cell, None))),
    },
    Function {
        forms: &["get(x, y)"],
        about: "Whether a cell is alive.",
        example: "set(3, 4); assert(get(3, 4))",
        run: |call| give(call.cell().map(|(x, y)| call.world.board().get(x, y))),
    },
    Function {
        forms: &["state(x, y)"],
        about: "A cell's state. It is alive when that is not 0.",
        example: "set(3, 4); assert_eq(state(3, 4), 1)",
        run: |call| give(call.cell().map(|(x, y)| i64::from(call.world.board().state(x, y)))),
    },
    Function {
        forms: &["set_state(x, y, state)"],
        about: "Puts a cell in one of the rule's states. Wherever a state is asked for, its name will do.",
        example: r#"set_rule("Brian's Brain"); set_state(3, 4, 2)"#,
        run: |call| {
            let (cell, state) = (call.cell()?, call.state("state")?);
            give(call.world.session().set_state(cell, state))
        },
    },
    Function {
        forms: &["neighbors(x, y)"],
        about: "How many of a cell's neighbours are alive. It has eight, six or four under a hexagonal or von Neumann rule, and more under Larger than Life.",
        example: "set(3, 4); assert_eq(neighbors(4, 4), 1)",
        run: |call| give(call.cell().map(|(x, y)| call.world.board().neighbors(x, y) as i64)),
    },
    Function {
        forms: &["clear()"],
        about: "Kills every cell and returns to generation 0. The rule and grid stay, and a model's fields get their starting values.",
        example: "clear()",
        run: |call| give(call.world.session().clear()),
    },
    Function {
        forms: &["population()", "population(state)"],
        about: "The number of live cells, or of those in one state.",
        example: "print(population())",
        run: |call| match call.optional("state", Call::state)? {
            Some(state) => Ok(from_int(call.world.board().population_of(state)?)),
            None => Ok(from_int(call.world.board().population())),
        },
    },
    Function {
        forms: &["bounds()"],
        about: "The smallest rectangle around the live cells, as `#{x, y, width, height}`, or `()` if there are none.",
        example: r#"place("acorn"); assert_eq(bounds().width, 7)"#,
        run: |call| Ok(values::bounds(call.world.board().bounds())),
    },
    Function {
        forms: &["cells()"],
        about: "The live cells in reading order, each with `.x`, `.y` and `.state`.",
        example: "for cell in cells() { print(cell.x) }",
        run: |call| Ok(values::points(&call.world.board().snapshot())?),
    },
    Function {
        forms: &["snapshot()"],
        about: "The board's cells as a pattern, which keeps the board's rule. Of a model it has only the states, and cannot be run or analysed until `with_rule` gives it an ordinary rule.",
        example: "let before = snapshot(); step(2); print(snapshot() == before)",
        run: |call| give(Ok(call.world.board().snapshot())),
    },
];

pub(super) const WORLD: &[Function] = &[
    Function {
        forms: &["plane()"],
        about: "Makes the grid endless. Cells keep their coordinates.",
        example: r#"plane(); place("gosper glider gun"); step("1e9")"#,
        run: |call| set_grid(call, Ok(Grid::plane())),
    },
    Function {
        forms: &["torus(width, height)"],
        about: "Makes the grid a torus, whose opposite edges are joined. A live cell that would not lie on it is an error. A model's fields keep their values in the cells that both grids have.",
        example: "torus(200, 100)",
        run: |call| set_grid(call, Grid::torus(call.int("width")?, call.int("height")?)),
    },
    Function {
        forms: &["set_grid(text)"],
        about: "Changes the grid to `\"plane\"`, a torus such as `\"80x49\"`, or one of Golly's: `\"P30,20\"` has dead edges, `\"T30+5,20\"` a shift, `\"K40*,20\"` is a Klein bottle, `\"C40,20\"` a cross-surface and `\"S30\"` a sphere.",
        example: r#"set_grid("K40*,20")"#,
        run: |call| set_grid(call, call.short_text("text")?.parse()),
    },
    Function {
        forms: &["grid()"],
        about: "The grid: `\"plane\"`, or Golly's spelling.",
        example: r#"assert_eq(grid(), "T80,49")"#,
        run: |call| Ok(call.world.board().grid().to_string().into()),
    },
    Function {
        forms: &["width()"],
        about: "The grid's number of columns, or `()` if they are endless.",
        example: "assert_eq(width(), 80)",
        run: |call| Ok(call.world.board().grid().width().map_or(Dynamic::UNIT, Dynamic::from)),
    },
    Function {
        forms: &["height()"],
        about: "The grid's number of rows, or `()` if they are endless.",
        example: "assert_eq(height(), 49)",
        run: |call| Ok(call.world.board().grid().height().map_or(Dynamic::UNIT, Dynamic::from)),
    },
    Function {
        forms: &["set_rule(rule)"],
        about: "Changes the rule to a spelling or a name, such as `\"B36/S23\"` or `\"WireWorld\"`, or to a `.rule` file; a suffix such as `:T40,20` also sets the grid. A cell in a state that the rule lacks is an error. A two-state rule may be a closure, `|alive, neighbors|`, or `|block|` for the nine cells of the 3x3 block in reading order. Any rule may be a map of `name`, `states` (a number, or their names), `colors`, `neighborhood` (`\"moore\"`, `\"von neumann\"` or `\"hexagonal\"`) and `next`, a closure `|c|` that gives the next state from `c.state`, `c.count(state)`, `c.count()` (live neighbours), `c.n`, `c.ne`, ... `c.nw` and `c.chance(p)`. With `fields`, `params`, `range`, `act`, `order`, `actors`, `block`, `phases` or `show`, or a closure too rich for a table, the rule is a model, which needs a torus or dead edges; see writing-rules.md.",
        example: "set_rule(|alive, neighbors| neighbors == 3 || (alive && neighbors == 2))",
        run: |call| match any_rule_argument(call)? {
            (AnyRule::Table(rule), grid) => give(call.world.session().set_rule(rule, grid)),
            (AnyRule::Model(definition), _) => give(call.world.set_definition(definition)),
        },
    },
    Function {
        forms: &["rule()"],
        about: "The rule's shortest standard spelling, or the name of its table or model, by which `set_rule` can bring that back.",
        example: r#"set_rule("HighLife"); assert_eq(rule(), "B36/S23")"#,
        run: |call| Ok(call.world.board().rule().to_string().into()),
    },
    Function {
        forms: &["states()"],
        about: "How many states the rule has, from 2 to 256.",
        example: r#"set_rule("WireWorld"); assert_eq(states(), 4)"#,
        run: |call| Ok((call.world.board().rule().states() as i64).into()),
    },
    Function {
        forms: &["keep_marks(keep)"],
        about: "After `false`, History and Super patterns and rules are read as two states, without their marks. With marks, odd states are alive.",
        example: r#"keep_marks(false); set_rule("LifeHistory"); assert_eq(states(), 2)"#,
        run: |call| {
            let keeps_marks = call.flag("keep")?;
            call.world.read_options.replace_with(|options| options.clone().with_marks(keeps_marks));
            Ok(Dynamic::UNIT)
        },
    },
];

pub(super) const BOARDS: &[Function] = &[
    Function {
        forms: &["board()", "board(name)"],
        about: "Makes the board of that name the current one. A new one is empty, with the run's first rule and grid. Each has its own cells, rule, grid, history and monitors; they share the handlers and the random numbers. Without a name it gives the current one's.",
        example: r#"board("scratch"); place("acorn"); board("main"); assert_eq(population(), 0)"#,
        run: |call| match call.optional("name", board_name)? {
            Some(name) => give(call.world.go_to(&name)),
            None => Ok(call.world.boards().name().into()),
        },
    },
    Function {
        forms: &["boards()"],
        about: "The boards' names, oldest first. The first is `\"main\"`, and there are at most 1,000.",
        example: r#"board("b"); assert_eq(boards(), ["main", "b"])"#,
        run: |call| Ok(call.world.boards().iter().map(|(name, _)| name.to_owned()).collect()),
    },
    Function {
        forms: &["copy_board(name)"],
        about: "Goes to a new board that copies this one, with its monitors and the way its chances will fall.",
        example: r#"place("acorn"); copy_board("b"); assert_eq(population(), 7)"#,
        run: |call| give(call.world.copy_board(&board_name(call, "name")?)),
    },
    Function {
        forms: &["remove_board(name)"],
        about: "Removes any board but `\"main\"`, with its history. `undo` does not bring it back.",
        example: r#"board("b"); remove_board("b"); assert_eq(board(), "main")"#,
        run: |call| give(call.world.remove_board(&board_name(call, "name")?)),
    },
    Function {
        forms: &["side_by_side(name)"],
        about: "Pairs this board with another; `()` ends the pair. While either is current, both step and go back, `on_step` runs for each, and the view marks their differences.",
        example: r#"copy_board("b"); side_by_side("main"); step(3); board("main"); assert_eq(generation(), 3)"#,
        run: |call| {
            let name = (!call.value("name")?.is_unit()).then(|| board_name(call, "name")).transpose()?;
            give(call.world.boards().set_beside(name.as_deref()))
        },
    },
];

/// A whole number stands for its digits, since the game numbers its boards.
fn board_name(call: &Call<'_>, name: &str) -> Result<String> {
    match call.value(name)?.as_int() {
        Ok(number) => Ok(number.to_string()),
        Err(_) => call.short_text(name).map(|text| text.to_string()),
    }
}

fn set_grid(call: &Call<'_>, grid: Result<Grid>) -> Outcome {
    give(grid.and_then(|grid| call.world.session().set_grid(grid)))
}

/// The pattern `p`, with a warning if it was made for another rule.
fn for_board(call: &Call<'_>) -> Result<Pattern> {
    call.pattern("p").inspect(|pattern| call.host.check_rule(pattern))
}
