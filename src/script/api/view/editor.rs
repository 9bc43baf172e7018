//! The selection, the hand and the clipboard. All but `copy` also work without a terminal.

use rhai::{Dynamic, ImmutableString};

use crate::error::{Result, bail};
use crate::geometry::{Bounds, Cell, Rect};
use crate::int::Int;
use crate::pattern::Pattern;
use crate::script::api::{Function, give};
use crate::script::failure::Outcome;
use crate::script::host::{Call, Copied};
use crate::script::values;
use crate::session::{Held, PasteMode, Side};

pub(in crate::script::api) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["selection()"],
        about: "The selected rectangle, as `bounds()` gives one, or `()`.",
        example: "select(2, 3, 10, 5); assert_eq(selection().width, 10)",
        run: |call| Ok(values::bounds(call.world.editor.borrow().selection(&call.world.board()))),
    },
    Function {
        forms: &["select(x, y, width, height)", "select(bounds)"],
        about: "Selects as much of a rectangle as lies on the grid. A pattern stands for the rectangle around its cells and marks. `select(())` drops the selection.",
        example: r#"place("acorn"); select(bounds())"#,
        run: |call| {
            let area = if call.has("bounds") { bounds_argument(call)? } else { Some(call.rect()?.into()) };
            give(call.world.editor.borrow_mut().select(area, &call.world.board()))
        },
    },
    Function {
        forms: &["selected()"],
        about: "The selected cells where they are, or the whole board's if there is no selection. They have its name and comments if they are all of its cells.",
        example: r#"place("acorn"); select(0, 0, 40, 49); select(selected())"#,
        run: |call| give(call.world.editor.borrow().selected(&call.world.board())),
    },
    Function {
        forms: &["clear_inside()"],
        about: "Kills the selected cells.",
        example: "fill(0.5); select(10, 10, 20, 20); clear_inside()",
        run: |call| clear(call, Side::Inside),
    },
    Function {
        forms: &["clear_outside()"],
        about: "Kills all but the selected cells.",
        example: "fill(0.5); select(10, 10, 20, 20); clear_outside()",
        run: |call| clear(call, Side::Outside),
    },
    Function {
        forms: &["step_inside()", "step_inside(n)"],
        about: "Advances the selected cells as if there were no others. Those born outside the selection are dropped, and the generation stays.",
        example: r#"place("blinker", 5, 5); select(2, 2, 9, 9); step_inside()"#,
        run: |call| step(call, Side::Inside),
    },
    Function {
        forms: &["step_outside()", "step_outside(n)"],
        about: "Like `step_inside`, for all the other cells.",
        example: r#"place("glider", 20, 20); select(2, 2, 9, 9); step_outside(4)"#,
        run: |call| step(call, Side::Outside),
    },
    Function {
        forms: &["hand()"],
        about: "The pattern in hand, or `()`.",
        example: r#"hold("lwss"); assert_eq(hand().population, 9)"#,
        run: |call| {
            let editor = call.world.editor.borrow();
            Ok(editor.held.as_ref().map_or(Dynamic::UNIT, |held| Dynamic::from(held.pattern.clone())))
        },
    },
    Function {
        forms: &["hold(p)"],
        about: "Puts a pattern in hand, or with `()` empties it. Any lifted cells go back.",
        example: r#"on_key("f2", || hold("lwss")); live()"#,
        run: |call| {
            let is_empty = call.value("p")?.is_unit();
            let held = if is_empty { None } else { Some(Held::new(call.pattern("p")?)?.into()) };
            call.world.editor.borrow_mut().held = held;
            Ok(Dynamic::UNIT)
        },
    },
    Function {
        forms: &["lift(p)"],
        about: "Takes the board's cells that lie under a pattern's in hand, and moves the cursor to their middle. They leave their old place only when they are put down.",
        example: r#"place("glider"); lift(selected()); put_down(10, 10)"#,
        run: |call| {
            let held = Held::lifted(&call.pattern("p")?, &call.world.session())?;
            call.world.editor.borrow_mut().hold(held);
            Ok(Dynamic::UNIT)
        },
    },
    Function {
        forms: &["change_hand(p)"],
        about: "Like `hold`, but lifted cells stay lifted, so that p replaces them.",
        example: r#"place("glider"); lift(selected()); change_hand(hand().rotate(90))"#,
        run: |call| {
            let pattern = call.pattern("p")?;
            give(call.world.editor.borrow_mut().change_hand(|held| held.with_pattern(pattern)))
        },
    },
    Function {
        forms: &["step_hand(n)"],
        about: "Takes the pattern in hand n generations on, or back if n is negative. Only one that repeats can go back past the phase that was picked up.",
        example: r#"hold("lwss"); step_hand(-1); assert_eq(hand().population, 12)"#,
        run: |call| {
            let (generations, board) = (call.int("n")?, call.world.board());
            give(call.world.editor.borrow_mut().change_hand(|held| held.stepped(generations, board.rule())))
        },
    },
    Function {
        forms: &["put_down()", "put_down(x, y)"],
        about: "Places the pattern in hand with its middle at the cursor or at a cell, and empties the hand.",
        example: r#"hold("block"); put_down(5, 5)"#,
        run: |call| {
            let (x, y) = if call.has("x") { call.cell()? } else { cursor(call) };
            let at = [x, y].map(Int::from);
            let placed = call.world.editor.borrow_mut().put_down(&mut call.world.session(), &at)?;
            call.world.editor.borrow_mut().held = None;
            call.host.check_rule(&placed);
            Ok(Dynamic::UNIT)
        },
    },
    Function {
        forms: &["paste_mode()", "paste_mode(mode)"],
        about: "Gives or sets the way in which the hand is put down, which is one of `paste`'s modes.",
        example: r#"paste_mode("xor")"#,
        run: |call| {
            let Some(name) = call.optional("mode", Call::short_text)? else {
                return Ok(call.world.editor.borrow().paste_mode.name().into());
            };
            give(PasteMode::named(&name).map(|mode| call.world.editor.borrow_mut().paste_mode = mode))
        },
    },
    Function {
        forms: &["copy()", "copy(what)"],
        about: "Sends text, a pattern's RLE or else `selected()` to the terminal's clipboard. It works only in answer to the user's own key, click or typed line.",
        example: r#"on_key("f5", || copy(selected().with_name("Mine"))); live()"#,
        run: |call| {
            let text = call.value("what").ok().and_then(|what| what.read_lock::<ImmutableString>());
            let copied = match text {
                Some(text) => Copied::Text(text.to_string()),
                None if call.has("what") => {
                    let pattern = call.pattern("what")?;
                    let rule = pattern.rule().cloned().unwrap_or_else(|| call.world.board().rule().clone());
                    Copied::Pattern(pattern.with_rule(rule))
                }
                None => Copied::Selected,
            };
            let viewer =
                call.host.viewer().filter(|viewer| viewer.may_copy() && !call.world.in_step_handler.get());
            let Some(viewer) = viewer else {
                bail!("copy works only at a terminal, in answer to the user's own key, click or typed line")
            };
            give(viewer.copy(call.host, copied))
        },
    },
    Function {
        forms: &["copied()"],
        about: "The last pattern that was copied in this game, or `()`. The terminal's clipboard is never read.",
        example: "hold(copied())",
        run: |call| Ok(call.world.editor.borrow().copied.clone().map_or(Dynamic::UNIT, Dynamic::from)),
    },
    Function {
        forms: &["move_cursor(x, y)"],
        about: "Puts the game's cursor on a cell, and keeps it in view.",
        example: "move_cursor(3, 4); assert_eq(cursor().x, 3)",
        run: |call| {
            let grid = call.world.board().grid();
            let Some((x, y)) = grid.locate(call.cell()?) else {
                bail!("that cell is outside the {}", grid.describe())
            };
            call.world.editor.borrow_mut().moved_cursor = Some([x.into(), y.into()]);
            Ok(Dynamic::UNIT)
        },
    },
];

/// Without a view it is where the cursor would start.
pub(super) fn cursor(call: &Call<'_>) -> Cell {
    let moved =
        call.world.editor.borrow().moved_cursor.as_ref().and_then(|[x, y]| x.to_i64().zip(y.to_i64()));
    moved.or_else(|| call.host.viewer()?.cursor()).unwrap_or_else(|| call.world.board().grid().cursor_start())
}

fn bounds_argument(call: &Call<'_>) -> Result<Option<Bounds>> {
    let value = call.value("bounds")?;
    if value.is_unit() {
        return Ok(None);
    }
    if let Some(pattern) = value.read_lock::<Pattern>() {
        return Ok(pattern.planes.bounds());
    }
    let wanted = "a rectangle, such as #{x: 0, y: 0, width: 8, height: 8}, a pattern, or ()";
    let [x, y, width, height] = call.convert("bounds", wanted, values::to_sides)?;
    Ok(Some(Rect::new(x, y, width, height)?.into()))
}

fn clear(call: &Call<'_>, side: Side) -> Outcome {
    let area = call.world.editor.borrow().area(&call.world.board())?;
    give(call.world.session().clear_part(side, area))
}

fn step(call: &Call<'_>, side: Side) -> Outcome {
    let generations = call.optional("n", Call::generations)?.unwrap_or(1);
    let area = call.world.editor.borrow().area(&call.world.board())?;
    call.runtime().follow_variables()?;
    give(call.world.session().step_part(side, area, generations))
}
