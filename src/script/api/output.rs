//! Files, pictures, assertions and help.

use std::time::Duration;

use rhai::{Dynamic, ImmutableString};

use super::{Function, give};
use crate::error::{Result, bail};
use crate::render::ImageOptions;
use crate::render::animation::{frame_steps, frames_of};
use crate::save::{extension, write_gif};
use crate::script::failure::Outcome;
use crate::script::host::Call;
use crate::script::host::{Drawing, ScriptWorld};
use crate::script::{numbers, values};
use crate::session::{BOARDS_EXTENSION, WorldSnapshot};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["show()", "show(p)"],
        about: "Prints a picture of the board's live cells, or of a pattern. In text, further states are the letters `A`, `B`, ..., and a model's shown field is signs from `.` to `@`.",
        example: r#"show("glider")"#,
        run: |call| {
            let cells = subject(call)?.picture();
            if !call.host.draw(Drawing::Cells(&*cells))? {
                call.host.print(&call.host.output.paper.get()().picture(&*cells));
            }
            Ok(Dynamic::UNIT)
        },
    },
    Function {
        forms: &["load(path)"],
        about: "Replaces the whole board by a file's, with its rule, grid and generation; from `.npz`, also a model's fields, parameters and code. A file without a grid lies on the plane. Each board of a `.boards` file replaces the one of its name.",
        example: r#"save("a.rle"); load("a.rle")"#,
        run: |call| give(call.world.open_file(&call.read_file(|all| all)?)),
    },
    Function {
        forms: &["read(path)"],
        about: "The pattern in a file, or the states of a model. The board is untouched. Of several, `\"a.zip/inner.rle\"` takes one from a zip, and `\"posts.txt/2\"` the second in a text.",
        example: r#"pattern("acorn").save("b.rle"); place(read("b.rle"))"#,
        run: |call| give(call.read().map(|whole| whole.pattern())),
    },
    Function {
        forms: &["read_all(path)"],
        about: "Each pattern of a zip, or of a text that holds several, in an array.",
        example: r#"pattern("acorn").save("c.rle"); for p in read_all("c.rle") { print(p.population) }"#,
        run: |call| Ok(values::array(call.read_all()?, Dynamic::from)?),
    },
    Function {
        forms: &["save(path)", "save(path, options)", "p.save(path)", "p.save(path, options)"],
        about: "Writes the board or a pattern as `.rle`, `.mc`, `.cells` or `.lif`, each also with `.gz`, or as a picture: `.png` or `.svg`. NumPy's `.npz` holds a model, or any board on a torus or between dead edges. `.boards` holds all the boards. A picture's options are `scale` (pixels to a cell), `alive` and `dead` (colours such as `\"#f80\"` or `\"white\"`) and `region` (`[x, y, width, height]`, or bounds).",
        example: r#"pattern("pulsar").save("pulsar.png", #{scale: 8, alive: "black", dead: "white"})"#,
        run: |call| {
            let (subject, options) = (subject(call)?, options(call)?);
            call.write(|file| {
                if !call.has("p") && extension(file.path()) == BOARDS_EXTENSION {
                    return call.world.boards().snapshot().write(file, false);
                }
                let loss = subject.write(file, &options)?;
                loss.iter().for_each(|loss| call.host.warn(loss));
                Ok(())
            })
        },
    },
    Function {
        forms: &["gif(path, n)", "gif(path, n, options)", "p.gif(path, n)", "p.gif(path, n, options)"],
        about: "Writes a looping GIF of n frames, leaving the board as it is. The board's GIF calls the `on_step` handler. Beside the options of `save` it has `frame_time` (seconds), `step` (generations to a frame) and `follow` (travel with a spaceship).",
        example: r#"pattern("lwss").gif("lwss.gif", 4, #{follow: true, frame_time: 0.15})"#,
        run: |call| {
            let (frames, options) = (call.count("n")?, options(call)?);
            if call.has("p") {
                let board = call.ruled()?.on_plane();
                return call.write(|file| write_gif(file, frames_of(board, frames, &options)?, &options));
            }
            let (steps, runtime) = (frame_steps(frames, &options)?, call.runtime());
            if call.world.step_handler.borrow().is_none() {
                let mut world =
                    on_copy(call, || runtime.follow_variables().map(|()| call.world.board().clone()))?;
                let frames =
                    steps.map(move |step| world.step(step.into()).map(|()| world.whole_snapshot().picture()));
                return call.write(|file| write_gif(file, frames, &options));
            }
            // The handler has effects of its own, so it runs only once, and the frames are kept.
            let frame = |step: u64| runtime.step(&step.into()).map(|()| call.world.board().whole_snapshot());
            let recorded = on_copy(call, || steps.map(frame).collect::<Outcome<Vec<_>>>())?;
            call.write(|file| write_gif(file, recorded.iter().map(|frame| Ok(frame.picture())), &options))
        },
    },
    Function {
        forms: &["assert(condition)", "assert(condition, text)"],
        about: "Stops with an error unless the condition holds.",
        example: r#"assert(population() == 0, "the board should be empty")"#,
        run: |call| match (call.flag("condition")?, call.value("text")) {
            (true, _) => Ok(Dynamic::UNIT),
            (false, Ok(text)) => bail!("assertion failed: {}", values::text(text)),
            (false, Err(_)) => bail!("assertion failed"),
        },
    },
    Function {
        forms: &["assert_eq(a, b)"],
        about: "Stops with an error unless they are equal.",
        example: "assert_eq(6 * 7, 42)",
        run: |call| {
            let (a, b) = (call.value("a")?, call.value("b")?);
            if !values::equal(a, b, call.context)? {
                bail!("assertion failed: {} is not {}", values::brief(a), values::brief(b));
            }
            Ok(Dynamic::UNIT)
        },
    },
    Function {
        forms: &["help()", "help(name)"],
        about: "Shows the basics, or explains a function or a topic. `help(\"functions\")` lists them all.",
        example: r#"help("step")"#,
        run: |call| {
            let page = (call.manual.page)(call.optional("name", Call::short_text)?.as_deref());
            give(page.map(|page| call.host.print(&page)))
        },
    },
];

/// The pattern `p`, or else the board with any fields that it has.
fn subject(call: &Call<'_>) -> Result<WorldSnapshot> {
    Ok(if call.has("p") { WorldSnapshot::Board(call.ruled()?) } else { call.world.board().whole_snapshot() })
}

/// Works on copies of the boards, out of sight, which have the step handler.
fn on_copy<T>(call: &Call<'_>, work: impl FnOnce() -> T) -> T {
    let world = call.world;
    let boards = world.boards().map(|session| session.board().clone());
    let boards = boards.start(&world.session().random);
    let copy = ScriptWorld::new(boards, world.read_options.borrow().clone());
    copy.named_rules.replace(world.named_rules.borrow().clone());
    copy.written_rules.replace(world.written_rules.borrow().clone());
    copy.step_handler.replace(world.step_handler.borrow().clone().filter(|_| !world.in_step_handler.get()));
    world.with_copy(copy, work)
}

fn options(call: &Call<'_>) -> Result<ImageOptions> {
    const NAMES: [&str; 7] = ["scale", "alive", "dead", "region", "frame_time", "step", "follow"];
    let mut changed = ImageOptions::new();
    call.each_option("options", &NAMES, &mut |name, value| {
        let count = numbers::to_i64(value).and_then(|number| u32::try_from(number).ok());
        let seconds = numbers::to_f64(value).and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        let options = changed.clone();
        changed = match name {
            "scale" => options.with_scale(count.ok_or("a number of pixels")?),
            "alive" => options.with_alive_color(colour(value).ok_or(COLOUR)?),
            "dead" => options.with_dead_color(colour(value).ok_or(COLOUR)?),
            "region" => {
                let [x, y, width, height] = values::to_sides(value).ok_or("[x, y, width, height]")?;
                options.with_region(x, y, width, height)
            }
            "frame_time" => options.with_frame_time(seconds.ok_or("a number of seconds")?),
            "step" => {
                let step = numbers::to_i64(value).filter(|step| *step > 0);
                options.with_step(step.ok_or("a number of generations")? as u64)
            }
            _ => options.with_follow(value.as_bool().or(Err("true or false"))?),
        };
        Ok(())
    })?;
    Ok(changed)
}

pub(super) const COLOUR: &str = "a colour such as \"#ff8800\", \"#f80\" or \"white\", with no transparency";

pub(super) fn colour(value: &Dynamic) -> Option<[u8; 3]> {
    let text = value.read_lock::<ImmutableString>().filter(|text| text.len() < 64)?;
    // Pictures are opaque, so "transparent" would come out black.
    let [red, green, blue, 255] = csscolorparser::parse(&text).ok()?.to_rgba8() else { return None };
    Some([red, green, blue])
}
