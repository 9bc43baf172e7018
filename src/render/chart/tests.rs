//! Axes, and what the three kinds of chart show.

use super::axis::{Axis, Span};
use super::{Captions, Chart, Heatmap, Kind, Plot, Series, Side};
use crate::render::glyphs::Paper;
use crate::session::Random;

const GAP: f64 = f64::NAN;

fn chart(series: &[(&str, &[f64])]) -> Chart {
    let length = series.iter().map(|(_, values)| values.len()).max().unwrap();
    let series = series
        .iter()
        .map(|&(name, values)| Series { name: name.into(), values: values.into(), errors: Vec::new() })
        .collect();
    Chart { x: (0..length).map(|x| x as f64).collect(), series, ..Chart::default() }
}

fn titled(title: &str) -> Captions {
    Captions { title: title.into(), ..Captions::default() }
}

fn svg(chart: &dyn Plot) -> String {
    let mut bytes = Vec::new();
    chart.figure().unwrap().write_svg(&mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn ticks_are_round_and_of_one_form() {
    let labels = |values: [f64; 2]| {
        Axis::over(Span::of(values.into_iter(), false), 5, 1.0)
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
        let axis = Axis::over(Span::of(values.into_iter(), false), 2 + random.below(9) as usize, 1.0);
        assert!(values.iter().all(|&value| (0.0..=1.0).contains(&axis.fraction(value))), "{values:?}");
        assert!((2..=13).contains(&axis.ticks.len()), "{values:?}");
        assert!(axis.ticks.windows(2).all(|pair| pair[0].1 != pair[1].1), "{values:?}");
    }
}

#[test]
fn text_has_axes_marks_gaps_and_a_legend() {
    let mut chart = chart(&[("up", &[0.0, 1.0, 2.0, 3.0, 4.0]), ("flat", &[3.0, 3.0, GAP, 1.0, 1.0])]);
    chart.captions = Captions { x_label: "time".into(), y_label: "cells".into(), ..titled("Title") };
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
    let svg =
        svg(&Chart { captions: titled("A <b> & c"), ..chart(&[("</text>", &[1.0, 2.0, GAP, 4.0, 5.0])]) });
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
    let pixels = Chart { captions: titled("Title"), ..chart(&[("", &[1.0, 2.0]), ("", &[2.0, GAP])]) }
        .figure()
        .and_then(|figure| figure.pixels(1.0))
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
        let mut chart = Chart {
            captions: Captions { title: long.clone(), y_label: long.clone(), x_label: long },
            ..chart(&[("", values)])
        };
        for x in [chart.x.clone(), values.iter().map(|x| if x.is_nan() { 0.0 } else { *x }).collect()] {
            chart.x = x;
            for paper in [Paper::PLAIN, Paper { columns: 0, rows: 0, unicode: true }] {
                let text = chart.text(paper).unwrap();
                let mut plot = text.lines().filter_map(|line| line.split_once(['|', '+', '│', '┤']));
                assert!(plot.any(|(_, row)| !row.is_empty() && !row.contains('-')), "{text}");
            }
            assert!(!svg(&chart).contains("NaN"), "{values:?}");
            assert!(
                chart.figure().unwrap().pixels(0.5).unwrap().colours.iter().any(|[red, _, blue]| blue > red),
                "{}",
                values[0]
            );
        }
    }
}

#[test]
fn marks_on_one_pixel_are_drawn_once() {
    let size = |points| svg(&Chart { kind: Kind::Points, ..chart(&[("", &vec![1.0; points])]) }).len();
    assert!(size(20_000) < 2 * size(1000));
}

#[test]
fn names_are_turned_before_any_is_left_out() {
    let x_names: Vec<_> = (0..30).map(|n| format!("pattern number {n}")).collect();
    let text = svg(&Chart { x_names: x_names.clone(), ..chart(&[("", &[1.0; 30])]) });
    assert!(x_names.iter().all(|name| text.contains(&format!(">{name}<"))), "{text}");
}

const SMALL: Paper = Paper { columns: 29, rows: 10, unicode: true };

fn labels(axis: Axis) -> String {
    Vec::from_iter(axis.ticks.into_iter().map(|(_, label)| label)).join(" ")
}

#[test]
fn logarithmic_ticks_suit_the_span() {
    let between = |low: f64, high: f64| labels(Axis::over(Span::of([low, high].into_iter(), true), 8, 1.0));
    assert_eq!(between(1.0, 1000.0), "1 10 100 1,000");
    assert_eq!(between(0.03, 0.8), "0.02 0.05 0.1 0.2 0.5 1");
    assert_eq!(between(100.0, 130.0), "100 105 110 115 120 125 130");
    assert_eq!(between(1e-20, 1e10), "1e-20 1e-15 1e-10 1e-5 1e0 1e5 1e10");
}

#[test]
fn numbered_cells_are_marked_at_round_numbers() {
    let of = |names: Vec<String>| labels(Axis::numbered(&names, 5));
    assert_eq!(of((1..=100).map(|n| n.to_string()).collect()), "20 40 60 80 100");
    assert_eq!(
        of((8..=33).map(|n| (f64::from(n) / 100.0).to_string()).collect()),
        "0.10 0.15 0.20 0.25 0.30"
    );
}

#[test]
fn error_bars_reach_as_far_as_they_are_told() {
    let mut chart = Chart { kind: Kind::Points, ..chart(&[("", &[2.0, 4.0])]) };
    chart.series[0].errors = vec![2.0, GAP];
    let text = chart.text(SMALL).unwrap();
    let bar: String = text.lines().take(7).filter_map(|line| line.chars().nth(4)).collect();
    assert_eq!(bar, "┬││o││┴", "\n{text}");
    // The axis holds 0 to 4, with 3% of that to spare at each end.
    assert!(svg(&chart).contains(",374.3 ") && svg(&chart).contains(",34.7\"/>"));
}

#[test]
fn bars_stand_on_zero() {
    let mut chart = Chart { kind: Kind::Bars, ..chart(&[("", &[4.0, 2.0, -2.0])]) };
    let heights = |outline: &str| {
        let numbers: Vec<f64> =
            outline.split('"').next().unwrap().split([' ', ',']).map(|n| n.parse().unwrap()).collect();
        numbers[5] - numbers[1]
    };
    assert_eq!(
        Vec::from_iter(svg(&chart).split("<polygon points=\"").skip(1).map(heights)),
        [240.0, 120.0, -120.0]
    );
    chart.x_names = ["a", "b", "c"].map(String::from).into();
    assert_eq!(chart.text(SMALL).unwrap(), "a ┤       ██████████████ 4\nb ┤       ███████ 2\nc ┤███████ -2");
}

fn heatmap(width: usize, values: &[f64]) -> Heatmap {
    let side = |count| Side { names: (0..count).map(|n: usize| n.to_string()).collect(), is_numeric: true };
    Heatmap {
        captions: Captions::default(),
        label: String::new(),
        x: side(width),
        y: side(values.len() / width),
        values: values.into(),
        colours: vec![[255, 0, 0], [0, 0, 255]],
        range: None,
        is_log: false,
        is_picture: true,
    }
}

#[test]
fn a_heatmap_has_its_first_row_on_top_and_leaves_gaps_blank() {
    let pixels = heatmap(2, &[0.0, 1.0, 1.0, GAP]).figure().unwrap().pixels(1.0).unwrap();
    let corners =
        [(70, 50), (400, 50), (70, 400), (400, 400)].map(|(x, y)| pixels.colours[y * pixels.width + x]);
    assert_eq!(corners, [[255, 0, 0], [0, 0, 255], [0, 0, 255], [255; 3]]);
}

#[test]
fn every_kind_of_chart_takes_odd_numbers() {
    let odd = [0.0, 1.0, -3.0, 0.1, 7.0, 1.0 + 1e-11, 5e-324, 1e-300, 1e300, f64::MAX, f64::MIN];
    let mut random = Random::seeded(2);
    for round in 0..400 {
        let (count, [is_log_x, is_log_y]) =
            (1 + random.below(4) as usize, [0; 2].map(|_| random.below(2) == 0));
        let mut numbers = |is_log: bool| {
            let all = std::iter::repeat_with(|| odd[random.below(odd.len() as u128) as usize]);
            Vec::from_iter(all.filter(|&number| !is_log || number > 0.0).take(count))
        };
        let (x, values, errors) = (numbers(is_log_x), numbers(is_log_y), numbers(true));
        let case = format!("round {round}: {x:?} {values:?} {errors:?}");
        let map = Heatmap { is_log: is_log_y, ..heatmap([1, count][round % 2], &values) };
        let series = vec![Series { name: String::new(), values, errors: errors[..round % 2 * count].into() }];
        let kind = [Kind::Lines, Kind::Points, Kind::Bars][round % 3];
        let chart = Chart { x, series, kind, is_log_x, is_log_y, ..Chart::default() };
        for plot in [&chart as &dyn Plot, &map] {
            let text = plot.text(Paper { columns: 80, ..SMALL }).unwrap();
            assert!(text.lines().all(|line| line.chars().count() < 80), "{case}\n{text}");
            assert!(plot.figure().unwrap().pixels(0.1).is_ok(), "{case}");
        }
        assert!(!svg(&chart).contains("NaN") && !svg(&chart).contains("inf"), "{case}");
    }
}
