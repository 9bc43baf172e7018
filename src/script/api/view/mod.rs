//! The live view, the game and the keyboard. Without a terminal, only `on_step` and `input` do anything.

pub(super) mod monitors;

pub(super) mod editor;
mod keys;

use std::rc::Rc;
use std::time::Duration;

use rhai::Dynamic;

use super::{Function, give};
use crate::error::{Result, bail};
use crate::script::failure::Outcome;
use crate::script::host::Call;
use crate::script::host::{CLICK, Runtime, Viewer, When};
use crate::script::internals::Handler;
use crate::script::values;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["live()"],
        about: "Opens the view; from here on, `step` is shown as it happens. When the script ends, the game takes over the board until Esc. Without a terminal the view functions do nothing.",
        example: r#"live(); place("pulsar"); step(30)"#,
        run: |call| give(call.host.viewer().map_or(Ok(()), |viewer| viewer.open(call.host))),
    },
    Function {
        forms: &["autostart()"],
        about: "Has the game run, instead of waiting for `A`, when it takes over the board.",
        example: "live(); fill(0.35); autostart()",
        run: |call| tell(call, |viewer| viewer.autostart()),
    },
    Function {
        forms: &["fullscreen()"],
        about: "Opens the view with only the board and its caption. Any key that `on_key` has not taken stops the script.",
        example: "fullscreen(); fill(0.35); step(20)",
        run: |call| {
            let Some(viewer) = call.host.viewer() else { return Ok(Dynamic::UNIT) };
            give(viewer.open(call.host).map(|()| viewer.fill_screen()))
        },
    },
    Function {
        forms: &["screen()"],
        about: "The terminal's size in characters, as a map with `columns` and `rows`, or `()` unless the view is open. A character can show two cells, one above the other.",
        example: "let columns = screen()?.columns ?? 80",
        run: |call| {
            let size = call.host.viewer().and_then(|viewer| viewer.size());
            Ok(size.map_or(Dynamic::UNIT, |(columns, rows)| {
                let sides = [("columns", columns), ("rows", rows)];
                values::record(sides.map(|(name, count)| (name, i64::from(count)))).into()
            }))
        },
    },
    Function {
        forms: &["view_size()"],
        about: "The `width` and `height` of a grid that fills the open view beside sliders and monitors, in text. They are even, and from 48x38 to 256x192. Without a view they are 96x80.",
        example: "live(); torus(view_size().width, view_size().height)",
        run: |call| {
            let size = call.host.viewer().and_then(|viewer| viewer.size());
            // Sliders take two fifths of the columns, and the lines under the board five rows.
            let (width, height) = size.map_or((96, 80), |(columns, rows)| {
                (i64::from(columns) * 3 / 10 * 2, (i64::from(rows) - 5) * 2)
            });
            Ok(values::record([("width", width.clamp(48, 256)), ("height", height.clamp(38, 192))]).into())
        },
    },
    Function {
        forms: &["speed(n)"],
        about: "Sets the generations shown each second; 0 is flat out.",
        example: "live(); speed(30)",
        run: |call| {
            let speed = at_least_zero(call, "n")?;
            tell(call, |viewer| viewer.set_speed(speed))
        },
    },
    Function {
        forms: &["say(text)"],
        about: "Shows a caption under the board.",
        example: r#"live(); say("Here comes a glider")"#,
        run: |call| {
            let caption = values::text(call.value("text")?);
            tell(call, |viewer| viewer.say(&caption))
        },
    },
    Function {
        forms: &["sleep(seconds)"],
        about: "Waits, if the view is open.",
        example: "live(); sleep(0.5)",
        run: |call| {
            let time = Duration::from_secs_f64(at_least_zero(call, "seconds")?.min(1e9));
            call.host.viewer().map_or(Ok(()), |viewer| viewer.sleep(call.runtime(), time)).map(Dynamic::from)
        },
    },
    Function {
        forms: &["look(x, y)"],
        about: "Centres the view on a cell.",
        example: "live(); look(100, -20)",
        run: |call| {
            let (x, y) = (call.big("x")?, call.big("y")?);
            tell(call, |viewer| viewer.look(x, y))
        },
    },
    Function {
        forms: &["fit()", "fit(p)"],
        about: "Moves and zooms the view to show every live cell. Given a pattern, it shows the place where that stands, and no longer follows the cells.",
        example: "live(); fit(); fit(rect(0, 0, 30, 14))",
        run: |call| {
            let place = call.optional("p", Call::pattern)?.and_then(|pattern| pattern.bounds());
            tell(call, |viewer| viewer.fit(call.host, place))
        },
    },
    Function {
        forms: &["play()"],
        about: "Opens the game on this board, and returns at Esc with the board as the player left it. Without a terminal it is an error, and in a script that the game runs it does nothing.",
        example: r#"place("acorn"); try { play() } catch { show() }"#,
        run: |call| match call.host.viewer() {
            Some(viewer) => give(viewer.play(call.runtime())),
            None => bail!("the game needs a terminal"),
        },
    },
    Function {
        forms: &["on_key(key, handler)"],
        about: "Gives a key of the game to a function, in every mode. The key is a character, `\"f1\"` to `\"f12\"`, `\"left\"`, `\"right\"`, `\"up\"`, `\"down\"`, `\"space\"`, `\"enter\"`, `\"tab\"`, `\"backspace\"`, `\"delete\"`, `\"insert\"`, `\"home\"`, `\"end\"`, `\"pageup\"` or `\"pagedown\"`, perhaps after `ctrl-`, `alt-` or `shift-`. A handler's work is one step of undo, and an error takes it back. A handler of `()` frees the key.",
        example: r#"on_key("g", || place("glider", cursor().x, cursor().y)); live()"#,
        run: |call| take_input(call, keys::key_name(&call.short_text("key")?)?),
    },
    Function {
        forms: &["on_click(handler)"],
        about: "Like `on_key`, for the left button on a cell, whose x and y the handler gets. Ctrl-drag still selects.",
        example: r#"on_click(|x, y| place("block", x, y)); live()"#,
        run: |call| take_input(call, CLICK.into()),
    },
    Function {
        forms: &["on_step(handler)"],
        about: "Calls a function after every generation, with or without a view. It replaces the last one, and `()` removes it. If it fails, the step ends at that generation.",
        example: "on_step(|| say(`${population()} alive`)); live()",
        run: |call| give(handler(call).map(|handler| drop(call.world.step_handler.replace(handler)))),
    },
    Function {
        forms: &["cursor()"],
        about: "The cell under the game's cursor, with `.x` and `.y`. Without a view it is where the cursor would start.",
        example: "toggle(cursor().x, cursor().y)",
        run: |call| {
            let (x, y) = editor::cursor(call);
            Ok(Dynamic::from(values::Point { x, y, state: 1 }))
        },
    },
    Function {
        forms: &["input()", "input(prompt)"],
        about: "A line from the user, without its end, or `()` if standard input has no more. The prompt is shown only at a terminal. In the game it is on the bottom line, and Esc gives `()`. `read(\"-\")` takes all of standard input as a pattern.",
        example: r#"let name = input("Which pattern?") ?? "glider"; place(name)"#,
        run: |call| {
            let prompt = call.optional("prompt", Call::short_text)?.unwrap_or_default().to_string();
            let read = move |Runtime { host, .. }: Runtime<'_>| {
                let user = host.user.borrow().clone();
                user.map_or(Ok(None), |user| user.read_line(host, &prompt))
            };
            Ok(call.runtime().on_script_thread(When::InTurn, read)?.map_or(Dynamic::UNIT, Dynamic::from))
        },
    },
    Function {
        forms: &["breakpoint()"],
        about: "At a terminal, pauses at a prompt that can look at and change the board and the variables of this place. There `continue` goes on, `finish` goes on without more pauses, `variables` lists them and `quit` stops the script. Elsewhere it does nothing.",
        example: "for i in 0..3 { step(10); breakpoint() }",
        // At a terminal the call never gets here; see `breakpoint::marks`.
        run: |_| Ok(Dynamic::UNIT),
    },
];

fn tell(call: &Call<'_>, order: impl FnOnce(&dyn Viewer)) -> Outcome {
    if let Some(viewer) = call.host.viewer() {
        order(&*viewer);
    }
    Ok(Dynamic::UNIT)
}

fn at_least_zero(call: &Call<'_>, name: &str) -> Result<f64> {
    let number = call.float(name)?;
    call.convert(name, "0 or more", |_| (number >= 0.0).then_some(number))
}

fn take_input(call: &Call<'_>, name: String) -> Outcome {
    let (handler, mut handlers) = (handler(call)?, call.world.key_handlers.borrow_mut());
    match handler {
        Some(handler) => handlers.insert(name, (handler, call.host.files.borrow().grants())),
        None => handlers.remove(&name),
    };
    Ok(Dynamic::UNIT)
}

fn handler(call: &Call<'_>) -> Result<Option<Rc<Handler>>> {
    if call.value("handler")?.is_unit() {
        return Ok(None);
    }
    Ok(Some(Rc::new(Handler::new(call.function("handler")?, call.context))))
}
