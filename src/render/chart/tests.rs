//! Axes, and what the three kinds of chart show.

use super::axis::Axis;
use super::{Chart, Series};
use crate::render::glyphs::Paper;
use crate::session::Random;

const GAP: f64 = f64::NAN;

fn chart(series: &[(&str, &[f64])]) -> Chart {
    let length = series.iter().map(|(_, values)| values.len()).max().unwrap();
    let series =
        series.iter().map(|&(name, values)| Series { name: name.into(), values: values.into() }).collect();
    Chart { x: (0..length).map(|x| x as f64).collect(), series, ..Chart::default() }
}

fn svg(chart: &Chart) -> String {
    let mut bytes = Vec::new();
    chart.write_svg(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn ticks_are_round_and_of_one_form() {
    let labels = |values: [f64; 2]| {
        Axis::over(values.into_iter(), 5, 1.0)
            .ticks
            .into_iter()
            .map(|(_, label)| label)
            .collect::<Vec<_>>()
            .join(" ")
    };
    assert_eq!(labels([0.05, 0.3]), "0.05 0.10 0.15 0.20 0.25 0.30");
    assert_eq!(labels([-700.0, 1057.0]), "-1,000 -500 0 500 1,000 1,500");
    assert_eq!(labels([-0.3, 0.1]), "-0.3 -0.2 -0.1 0.0 0.1");
    assert_eq!(labels([3.0, 4.0]), "3 4");
    assert_eq!(labels([5.0, 5.0]), "4 5 6");
    assert_eq!(labels([0.0, 2.2e30]), "0 5e29 1e30 1.5e30 2e30 2.5e30");
}

#[test]
fn an_axis_of_any_size_holds_its_values_and_has_distinct_labels() {
    let mut random = Random::seeded(1);
    for _ in 0..3000 {
        let size = 10f64.powi(random.below(630) as i32 - 322);
        let low = (random.fraction() - 0.5) * size;
        let values = [low, low + size * 0.1f64.powi(random.below(18) as i32)];
        let axis = Axis::over(values.into_iter(), 2 + random.below(9) as usize, 1.0);
        assert!(values.iter().all(|&value| (0.0..=1.0).contains(&axis.fraction(value))), "{values:?}");
        assert!((2..=13).contains(&axis.ticks.len()), "{values:?}");
        assert!(axis.ticks.windows(2).all(|pair| pair[0].1 != pair[1].1), "{values:?}");
    }
}

#[test]
fn text_has_axes_marks_gaps_and_a_legend() {
    let mut chart = chart(&[("up", &[0.0, 1.0, 2.0, 3.0, 4.0]), ("flat", &[3.0, 3.0, GAP, 1.0, 1.0])]);
    (chart.title, chart.x_label, chart.y_label) = ("Title".into(), "time".into(), "cells".into());
    let text = chart.text(Paper { columns: 29, rows: 12, unicode: false }).unwrap();
    let expected = [
        "             Title",
        "cells",
        "4 +                      ..o",
        "  |x.....x         ..o'''",
        "2 +          ..o'''",
        "  |    ..o'''        x.....x",
        "0 +o'''",
        "  ++-----+-----+-----+-----+",
        "   0     1     2     3     4",
        "             time",
        "         o up   x flat",
    ];
    assert_eq!(text, expected.join("\n"), "\n{text}");
}

#[test]
fn a_gap_breaks_the_line_and_words_stay_text() {
    let svg = svg(&Chart { title: "A <b> & c".into(), ..chart(&[("</text>", &[1.0, 2.0, GAP, 4.0, 5.0])]) });
    assert_eq!(svg.matches("<polyline").count(), 2);
    assert!(svg.contains(">A &lt;b&gt; &amp; c</text>") && svg.contains(">&lt;/text&gt;</text>"));
}

#[test]
fn a_long_series_is_thinned_but_keeps_its_peak() {
    let mut values = vec![0.0; 100_000];
    values[54_321] = 8.0;
    let svg = svg(&chart(&[("", &values)]));
    let points = svg.split("points=\"").nth(1).unwrap().split('"').next().unwrap();
    let heights: std::collections::BTreeSet<_> = points.split([' ', ',']).skip(1).step_by(2).collect();
    assert_eq!(Vec::from_iter(heights), ["24.5", "384.5"]);
    assert!(svg.len() < 40_000);
}

#[test]
fn pixels_show_each_series_and_smooth_lettering() {
    let pixels = Chart { title: "Title".into(), ..chart(&[("", &[1.0, 2.0]), ("", &[2.0, GAP])]) }
        .pixels(1.0)
        .unwrap();
    let count = |colour| pixels.colours.iter().filter(|&&found| found == colour).count();
    assert_eq!(pixels.width, 800);
    assert!(count([0x00, 0x72, 0xb2]) > 400, "a line crosses the plot");
    assert!((9..60).contains(&count([0xd5, 0x5e, 0x00])), "a lone point is a mark");
    let greys: std::collections::BTreeSet<_> = pixels.colours[..38 * 800].iter().collect();
    assert!(greys.len() > 30, "the title has soft edges");
}

#[test]
fn odd_series_are_drawn() {
    for values in
        [&[0.0][..], &[5.0, 5.0], &[GAP, -3.0], &[f64::MIN, f64::MAX], &[f64::MAX; 300], &[5e-324, 0.0]]
    {
        let long = "a long name ".repeat(20);
        let mut chart =
            Chart { title: long.clone(), y_label: long.clone(), x_label: long, ..chart(&[("", values)]) };
        for x in [chart.x.clone(), values.iter().map(|x| if x.is_nan() { 0.0 } else { *x }).collect()] {
            chart.x = x;
            for paper in [Paper::PLAIN, Paper { columns: 0, rows: 0, unicode: true }] {
                let text = chart.text(paper).unwrap();
                let mut plot = text.lines().filter_map(|line| line.split_once(['|', '+', '│', '┤']));
                assert!(plot.any(|(_, row)| !row.is_empty() && !row.contains('-')), "{text}");
            }
            assert!(!svg(&chart).contains("NaN"), "{values:?}");
            assert!(
                chart.pixels(0.5).unwrap().colours.iter().any(|[red, _, blue]| blue > red),
                "{}",
                values[0]
            );
        }
    }
}

#[test]
fn marks_on_one_pixel_are_drawn_once() {
    let size = |points| svg(&Chart { is_scattered: true, ..chart(&[("", &vec![1.0; points])]) }).len();
    assert!(size(20_000) < 2 * size(1000));
}

#[test]
fn names_are_turned_before_any_is_left_out() {
    let x_names: Vec<_> = (0..30).map(|n| format!("pattern number {n}")).collect();
    let text = svg(&Chart { x_names: x_names.clone(), ..chart(&[("", &[1.0; 30])]) });
    assert!(x_names.iter().all(|name| text.contains(&format!(">{name}<"))), "{text}");
}
