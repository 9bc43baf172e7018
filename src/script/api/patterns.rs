//! Making patterns, measuring them and building others from them.

use std::any::TypeId;
use std::rc::Rc;

use rhai::{Array, Dynamic, Engine, ImmutableString, Module, NativeCallContext, Position};

use super::rules::rule_argument;
use super::{Function, give};
use crate::error::Result;
use crate::geometry::{AROUND, Bounds};
use crate::int::Int;
use crate::pattern::Pattern;
use crate::script::failure::Failure;
use crate::script::host::Call;
use crate::script::host::Host;
use crate::script::numbers::from_int;
use crate::script::values::{self, Point};
use crate::tree::Combine;
use crate::{budget, catalog};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["pattern(source)"],
        about: "A pattern from a built-in name, an apgcode, a picture of `.` and `O`, RLE, or an array of cells such as `[[0, 0], [1, 0]]`, where a third number is a state. Under a rule with more than two, the letters `A`, `B`, ... in a picture or in RLE are states 1, 2, ... Text has its top-left at (0, 0) unless it gives a position.",
        example: r#"assert_eq(pattern("glider"), pattern("bo$2bo$3o!"))"#,
        run: |call| give(call.pattern("source")),
    },
    Function {
        forms: &["patterns()"],
        about: "The names of the built-in patterns.",
        example: "print(patterns())",
        run: |_| Ok(catalog::entries().map(|entry| entry.name).collect()),
    },
    Function {
        forms: &["soup(id)", "soup(id, symmetry)"],
        about: "The soup that Catagolue gives an id. The symmetry is `\"C1\"` (none) unless you name another, such as `\"C2_4\"` or `\"D8_1\"`.",
        example: r#"place(soup("k_abc123"))"#,
        run: |call| {
            let symmetry = call.optional("symmetry", Call::short_text)?.unwrap_or("C1".into());
            give(Pattern::soup(&call.short_text("id")?, &symmetry))
        },
    },
    Function {
        forms: &["p.population()", "p.population(state)"],
        about: "The number of live cells, or of those in one state. The first is also a property: `p.population`.",
        example: r#"assert_eq(pattern("glider").population, 5)"#,
        run: |call| {
            let (pattern, state) = (call.pattern("p")?, call.optional("state", Call::state)?);
            Ok(from_int(state.map_or(Ok(pattern.clone()), |state| pattern.layer(state))?.population()))
        },
    },
    Function {
        forms: &["p.bounds()"],
        about: "`#{x, y, width, height}`, or `()` if it is empty. It is also a property.",
        example: r#"assert_eq(pattern("glider").at(7, 9).bounds.x, 7)"#,
        run: |call| Ok(values::bounds(call.pattern("p")?.bounds())),
    },
    Function {
        forms: &["p.width()"],
        about: "The width of its bounds, or 0. It is also a property.",
        example: r#"assert_eq(pattern("blinker").width, 3)"#,
        run: |call| Ok(side(&call.pattern("p")?, |bounds| bounds.width)),
    },
    Function {
        forms: &["p.height()"],
        about: "The height of its bounds, or 0. It is also a property.",
        example: r#"assert_eq(pattern("blinker").height, 1)"#,
        run: |call| Ok(side(&call.pattern("p")?, |bounds| bounds.height)),
    },
    Function {
        forms: &["p.name()"],
        about: "The name that its file or the catalogue gave it, or `()`. It is also a property. To name any shape, use `p.identify().name`.",
        example: r#"assert_eq(pattern("fishhook").name, "eater")"#,
        run: |call| Ok(name(&call.pattern("p")?)),
    },
    Function {
        forms: &["p.comments()"],
        about: "The lines of its comments, with any text that followed its cells. It is also a property.",
        example: r#"print(pattern("glider").comments)"#,
        run: |call| give(comments(&call.pattern("p")?)),
    },
    Function {
        forms: &["p.with_name(text)"],
        about: "The same pattern with another name, or none for `\"\"`. Its name and comments are saved and copied with it. Turns and flips keep them; moving it or changing its cells does not.",
        example: r#"assert_eq(pattern("3o!").with_name("Mine").name, "Mine")"#,
        run: |call| give(call.pattern("p")?.with_name(&call.text("text")?)),
    },
    Function {
        forms: &["p.with_comments(lines)"],
        about: "The same pattern with these comments in place of its own: an array of strings, or one string.",
        example: r#"let g = pattern("glider"); print(g.with_comments(g.comments + ["[[ ZOOM 8 ]]"]).rle())"#,
        run: |call| {
            let lines = call.convert("lines", "an array of strings, or a string", |value| {
                let text = |line: &Dynamic| line.read_lock::<ImmutableString>().map(|text| text.clone());
                match value.read_lock::<Array>() {
                    Some(lines) => lines.iter().map(text).collect(),
                    None => text(value).map(|text| vec![text]),
                }
            })?;
            give(call.pattern("p")?.with_comments(lines))
        },
    },
    Function {
        forms: &["p.rule()"],
        about: "The rule that it runs under: its own, or else the board's. It is also a property.",
        example: r#"assert_eq(pattern("glider").with_rule("HighLife").rule, "B36/S23")"#,
        run: |call| Ok(rule(&call.pattern("p")?, call.host)),
    },
    Function {
        forms: &["p.cells()"],
        about: "Its live cells in reading order, each with `.x`, `.y` and `.state`.",
        example: r#"assert_eq(pattern("glider").cells()[0].x, 1)"#,
        run: |call| Ok(values::points(&call.pattern("p")?)?),
    },
    Function {
        forms: &["p.get(x, y)"],
        about: "Whether one of its cells is alive.",
        example: r#"assert(pattern("block").get(1, 1))"#,
        run: |call| Ok(call.pattern("p")?.tree.get(call.cell()?).into()),
    },
    Function {
        forms: &["p.state(x, y)"],
        about: "The state of one of its cells.",
        example: r#"assert_eq(pattern([[0, 0, 2]]).state(0, 0), 2)"#,
        run: |call| Ok(i64::from(call.pattern("p")?.planes.state(call.cell()?)).into()),
    },
    Function {
        forms: &["p.layer(state)"],
        about: "The cells that are in one state, as state 1.",
        example: r#"assert_eq(pattern([[0, 0, 2], [1, 0, 3]]).layer(3), pattern([[1, 0]]))"#,
        run: |call| give(call.pattern("p")?.layer(call.state("state")?)),
    },
    Function {
        forms: &["p.with_state(state)"],
        about: "Every live cell put in one state.",
        example: r#"set_rule("WireWorld"); place(pattern("OOOO").with_state(3))"#,
        run: |call| give(call.pattern("p")?.with_state(call.state("state")?)),
    },
    Function {
        forms: &["p.shift(dx, dy)"],
        about: "Moved right by dx and down by dy.",
        example: r#"let g = pattern("glider"); paste(g + g.shift(10, 0))"#,
        run: |call| give(call.pattern("p")?.shift(call.big("dx")?, call.big("dy")?)),
    },
    Function {
        forms: &["p.at(x, y)"],
        about: "Moved so that the top-left of its bounds is at (x, y).",
        example: r#"paste(pattern("pulsar").at(30, 10))"#,
        run: |call| give(call.pattern("p")?.at(call.big("x")?, call.big("y")?)),
    },
    Function {
        forms: &["p.rotate(degrees)"],
        about: "Turned clockwise by a multiple of 90 degrees. The top-left of its bounds stays put.",
        example: r#"place(pattern("lwss").rotate(90))"#,
        run: |call| give(call.pattern("p")?.rotate(call.int("degrees")?)),
    },
    Function {
        forms: &["p.flip_x()"],
        about: "With left and right swapped, in the same bounds.",
        example: r#"place(pattern("glider").flip_x())"#,
        run: |call| give(call.pattern("p")?.flip_x()),
    },
    Function {
        forms: &["p.flip_y()"],
        about: "With top and bottom swapped, in the same bounds.",
        example: r#"place(pattern("glider").flip_y())"#,
        run: |call| give(call.pattern("p")?.flip_y()),
    },
    Function {
        forms: &["p.transpose()"],
        about: "With rows and columns swapped. The top-left of its bounds stays put.",
        example: r#"assert_eq(pattern("blinker").transpose().height, 3)"#,
        run: |call| give(call.pattern("p")?.transpose()),
    },
    Function {
        forms: &["p.transform(a, b, c, d)"],
        about: "With each cell (x, y) moved to (ax + by, cx + dy), as in Golly. Unlike `rotate`, it turns about (0, 0).",
        example: r#"assert_eq(pattern([[2, 5]]).transform(0, -1, 1, 0), pattern([[-5, 2]]))"#,
        run: |call| {
            give(call.pattern("p")?.transform(call.int("a")?, call.int("b")?, call.int("c")?, call.int("d")?))
        },
    },
    Function {
        forms: &["p.crop(x, y, width, height)", "p.crop(bounds)"],
        about: "The cells inside a rectangle, where they are. `bounds` is `#{x, y, width, height}`, or an array of the four.",
        example: r#"show(pattern("pulsar").crop(0, 0, 6, 6))"#,
        run: |call| {
            let [x, y, width, height] = match call.has("bounds") {
                true => {
                    call.convert("bounds", "a rectangle, such as #{x: 0, y: 0, width: 8, height: 8}", sides)?
                }
                false => [call.int("x")?, call.int("y")?, call.int("width")?, call.int("height")?],
            };
            give(call.pattern("p")?.crop(x, y, width, height))
        },
    },
    Function {
        forms: &["p.tile(columns, rows, dx, dy)"],
        about: "Copies whose corners are dx and dy apart.",
        example: r#"place(pattern("glider").tile(8, 4, 6, 6))"#,
        run: |call| {
            give(call.pattern("p")?.tile(
                call.count("columns")?,
                call.count("rows")?,
                call.int("dx")?,
                call.int("dy")?,
            ))
        },
    },
    Function {
        forms: &["p.with_rule(rule)"],
        about: "The same cells under a rule of their own, as a snapshot or a file's pattern has. Other patterns follow the board's.",
        example: r#"show(pattern("r-pentomino").with_rule("HighLife").evolve(5))"#,
        run: |call| match rule_argument(call)? {
            (rule, None) => {
                let pattern = call.pattern("p")?;
                give(pattern.checked_planes_under(&rule).map(|_| pattern.with_rule(rule)))
            }
            _ => crate::error::bail!("a pattern evolves on the plane, so its rule cannot name a grid"),
        },
    },
    Function {
        forms: &["p.canonical()"],
        about: "One pattern for all positions and orientations of a shape.",
        example: r#"let g = pattern("glider"); assert_eq(g.rotate(90).canonical(), g.canonical())"#,
        run: |call| give(call.pattern("p")?.canonical()),
    },
    Function {
        forms: &["p.find(q)"],
        about: "The top-left cell of each place where q stands in p with dead cells all round it.",
        example: r#"assert_eq(pattern("gosper glider gun").find("block").len(), 2)"#,
        run: |call| {
            Ok(values::points(&Pattern::new(
                call.pattern("p")?.places_of(&call.pattern("q")?, &AROUND)?,
                Default::default(),
            ))?)
        },
    },
    Function {
        forms: &["p.rle()"],
        about: "The pattern as RLE text.",
        example: r#"print(pattern("glider").rle())"#,
        run: |call| Ok(call.ruled()?.to_rle()?.trim_end().into()),
    },
];

fn side(pattern: &Pattern, pick: fn(Bounds) -> Int) -> Dynamic {
    from_int(pattern.bounds().map(pick).unwrap_or_default())
}

fn name(pattern: &Pattern) -> Dynamic {
    pattern.name().map_or(Dynamic::UNIT, |name| name.to_owned().into())
}

fn comments(pattern: &Pattern) -> Result<Array> {
    budget::reserve(pattern.about.remarks().map(|line| line.len() as u128 + 80).sum(), || {
        "its comments".into()
    })?;
    Ok(pattern.about.remarks().map(|line| line.into()).collect())
}

fn rule(pattern: &Pattern, host: &Host) -> Dynamic {
    pattern.rule().map_or_else(|| host.world.board().rule().to_string(), ToString::to_string).into()
}

/// A rectangle's x, y, width and height. The bounds of nothing, `()`, hold nothing.
fn sides(bounds: &Dynamic) -> Option<[i64; 4]> {
    if bounds.is_unit() { Some([0; 4]) } else { values::to_sides(bounds) }
}

/// The properties, operators and iteration of patterns and cells.
pub(super) fn register_types(engine: &mut Engine, host: &Rc<Host>) {
    engine.register_type_with_name::<Pattern>("pattern");
    engine.register_get("population", |p: &mut Pattern| from_int(p.population()));
    engine.register_get("bounds", |p: &mut Pattern| values::bounds(p.bounds()));
    engine.register_get("width", |p: &mut Pattern| side(p, |bounds| bounds.width));
    engine.register_get("height", |p: &mut Pattern| side(p, |bounds| bounds.height));
    engine.register_get("name", |p: &mut Pattern| name(p));
    let own_host = host.clone();
    engine.register_get("comments", move |p: &mut Pattern| {
        comments(p).map_err(|error| Failure::Own(error).into_rhai(&own_host, Position::NONE))
    });
    let board_host = host.clone();
    engine.register_get("rule", move |p: &mut Pattern| rule(p, &board_host));
    engine.register_fn("==", |a: Pattern, b: Pattern| a == b);
    engine.register_fn("!=", |a: Pattern, b: Pattern| a != b);
    for (name, how) in
        [("+", Combine::Union), ("-", Combine::Difference), ("&", Combine::Intersection), ("^", Combine::Xor)]
    {
        let host = host.clone();
        engine.register_fn(name, move |context: NativeCallContext<'_>, a: Pattern, b: Pattern| {
            a.combine(how, &b).map_err(|error| Failure::Own(error).into_rhai(&host, context.call_position()))
        });
    }

    // Rhai would join the two as text, or call them unequal.
    for name in ["+", "+=", "-", "&", "^", "==", "!="] {
        engine.register_fn(name, move |_: Pattern, _: &str| -> Result<(), Box<rhai::EvalAltResult>> {
            Err(format!("`{name}` needs a pattern on each side, such as pattern(\"block\")").into())
        });
    }

    engine.register_type_with_name::<Point>("cell");
    engine.register_get_set("x", |cell: &mut Point| cell.x, |cell: &mut Point, x: i64| cell.x = x);
    engine.register_get_set("y", |cell: &mut Point| cell.y, |cell: &mut Point, y: i64| cell.y = y);
    engine.register_get("state", |cell: &mut Point| i64::from(cell.state));
    engine.register_global_module(loops(host).into());
}

/// Lets `for` go through a pattern's cells.
pub(in crate::script) fn loops(host: &Rc<Host>) -> Module {
    let (mut module, host) = (Module::new(), host.clone());
    module.set_iter_result(TypeId::of::<Pattern>(), move |pattern| {
        match values::points(&pattern.cast::<Pattern>()) {
            Ok(cells) => Box::new(cells.cast::<Array>().into_iter().map(Ok)),
            Err(error) => {
                Box::new(std::iter::once(Err(Failure::Own(error).into_rhai(&host, Position::NONE))))
            }
        }
    });
    module
}
