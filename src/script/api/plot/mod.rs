//! `plot` and `heatmap`: a script's numbers as a chart, on the screen or in a file.

mod arguments;
mod data;
mod heatmap;

use std::io::Write;

use rhai::Dynamic;

use self::data::Data;
use super::Function;
use crate::error::{Result, bail};
use crate::render::chart::Plot;
use crate::save::extension;
use crate::script::failure::{HINT, Outcome};
use crate::script::host::{Call, Drawing};
use crate::script::values;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["plot(numbers)", "plot(numbers, path)"],
        about: "Draws a chart in the terminal, or writes it as `.svg` or `.png`, or as `.csv` with a header and then `index,value` from 0.",
        example: r#"plot(pattern("r-pentomino").populations(1200))"#,
        run: |call| {
            let numbers = values::copy(&call.array("numbers")?)?;
            if numbers.first().is_some_and(Dynamic::is_map) {
                bail!(
                    "these are rows, not numbers{HINT}call it as plot(#{{rows: rows, x: \"size\", y: \"time\"}})"
                );
            }
            plot(call, Data::of_numbers(numbers))
        },
    },
    Function {
        forms: &["plot(chart)", "plot(chart, path)"],
        about: "Likewise from a map. `series` is an array of numbers, or a map of up to 24 arrays whose names make the legend; `()` leaves a gap. `x` is numbers, a range or names. `errors` is like `series`, and says how far each error bar reaches each way. Or else give `rows`, such as a sweep's, and name their keys in `x`, `y` (one or several) and, for a curve for each of its values, `by`: rows that share an `x` are drawn as their mean and its standard error. A histogram, `counts()` or a census is drawn as bars, and `+` adds options to it. The options are `title`, `x_label`, `y_label`, `log_x`, `log_y` and `kind`, which is `\"lines\"`, `\"bars\"` or `\"points\"` (also `lines: false`).",
        example: r#"plot(#{x: [10, 20, 30], series: #{low: [1, 2, 2], high: [5, (), 3]}, errors: #{low: [0.5, 0.2, 0.4]}, title: "Two runs", x_label: "size"}, "runs.png")"#,
        run: |call| plot(call, Data::of(call)?),
    },
    Function {
        forms: &[
            "heatmap(rows)",
            "heatmap(rows, path)",
            "heatmap(rows, options)",
            "heatmap(rows, path, options)",
        ],
        about: "Draws rows of numbers as colours, with axes and a colour bar, in the terminal or as `.svg` or `.png`. The first row is at the top, and `()` is left blank. The options `x` and `y` give the columns and rows numbers, which then rise to the right and upwards, or names. For rows that are maps, such as a sweep's, `x`, `y` and `value` name their keys, and a cell is the mean of its rows. The others are `title`, `x_label`, `y_label`, `label` for the colour bar, `log`, and `colors` and `range` as in a model's `show`.",
        example: r#"heatmap([[1, 2], [3, 4.5]], "map.png", #{x: [0.1, 0.2], y: ["slow", "fast"], colors: "magma"})"#,
        run: |call| {
            // What follows the rows is told by its kind.
            let parameters: &[_] = match call.arguments {
                [_] => &["rows"],
                [_, second] if second.is_map() => &["rows", "options"],
                [_, _] => &["rows", "path"],
                [_, second, _] if second.is_map() => &["rows", "options", "path"],
                _ => &["rows", "path", "options"],
            };
            let call = &Call { parameters, ..*call };
            draw(call, &heatmap::of(call)?, None)
        },
    },
];

fn plot(call: &Call<'_>, mut data: Data) -> Outcome {
    let chart = data.chart()?;
    draw(call, &chart, Some(&|out| data.table(&chart.captions)?.write_csv(out, call.context)))
}

type WriteCsv<'a> = &'a dyn Fn(&mut dyn Write) -> Result<()>;

fn draw(call: &Call<'_>, plot: &dyn Plot, write_csv: Option<WriteCsv<'_>>) -> Outcome {
    if !call.has("path") {
        if !call.host.draw(Drawing::Chart(plot))? {
            call.host.print(&plot.text(call.host.output.paper.get()())?);
        }
        return Ok(Dynamic::UNIT);
    }
    call.write(|file| match (extension(file.path()).as_str(), write_csv) {
        ("svg", _) => file.write(|out| plot.figure()?.write_svg(out)),
        ("png", _) => {
            let figure = plot.figure()?;
            if let Some(letter) = figure.missing_letter() {
                call.host.warn(&format!(
                    "the font for PNG has no `{letter}`; an SVG is shown in the reader's fonts"
                ));
            }
            file.write(|out| figure.write_png(out))
        }
        ("csv", Some(write_csv)) => file.write(write_csv),
        (_, Some(_)) => {
            bail!("cannot save {}: a chart's name ends in .svg, .png or .csv", file.path().display())
        }
        _ => bail!("cannot save {}: a heatmap's name ends in .svg or .png", file.path().display()),
    })
}
