//! Shapes and lettering, as patterns.

mod font;
mod shapes;

use super::{Function, give};
use crate::error::Result;
use crate::pattern::Pattern;
use crate::script::failure::Outcome;
use crate::script::host::Call;
use crate::script::values;
use crate::tree::Tree;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["rect(x, y, width, height)"],
        about: "A filled rectangle, as a pattern.",
        example: "paste(rect(2, 2, 20, 10) - rect(3, 3, 18, 8))",
        run: |call| pattern(call.rect().map(Tree::solid)),
    },
    Function {
        forms: &["line(x0, y0, x1, y1)"],
        about: "A straight line one cell thick, with both of its ends.",
        example: "assert_eq(line(0, 0, 9, 3).population, 10)",
        run: |call| {
            pattern(shapes::line((call.int("x0")?, call.int("y0")?), (call.int("x1")?, call.int("y1")?)))
        },
    },
    Function {
        forms: &["circle(x, y, radius)"],
        about: "A ring one cell thick around (x, y), and 2 × radius + 1 wide.",
        example: "paste(circle(40, 24, 15))",
        run: |call| round_shape(call, shapes::circle),
    },
    Function {
        forms: &["disc(x, y, radius)"],
        about: "That circle, filled.",
        example: "fill(0.4); let round = snapshot() & disc(40, 24, 15); clear(); paste(round)",
        run: |call| round_shape(call, shapes::disc),
    },
    Function {
        forms: &["text(words)"],
        about: "Lettering in any printable ASCII, from (0, 0). A capital is 5x7 cells; characters are 6 apart, and lines 10.",
        example: r#"place(text("Hello,\nLife!"))"#,
        run: |call| pattern(font::lettering(&values::whole_text(call.value("words")?, call.context)?)),
    },
];

fn pattern(cells: Result<Tree>) -> Outcome {
    give(cells.map(|cells| Pattern::new(cells, Default::default())))
}

fn round_shape(call: &Call<'_>, draw: fn(i64) -> Result<Tree>) -> Outcome {
    let (centre, radius) = (call.cell()?, call.count("radius")?);
    pattern(draw(radius as i64)?.shift_by(centre))
}
