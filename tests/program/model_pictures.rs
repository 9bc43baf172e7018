//! A model's shown field in text, PNG, SVG and GIF.

use std::fs::File;
use std::io::BufReader;

use crate::support::{Home, eval};

type Rgb = [u8; 3];

const GREYS: &str = r#"show: #{field: "u", colors: ["black", "white"]}"#;
const VIRIDIS_ENDS: [Rgb; 2] = [[68, 1, 84], [253, 231, 37]];

/// A model whose `u` doubles in each generation, and starts as the column's number.
fn doubling(grid: &str, keys: &str) -> String {
    format!(
        "torus({grid}); set_rule(#{{fields: #{{u: 0.0}}, next: |c| #{{u: 2.0 * c.u}}, {keys}}}); each_cell(|c| {{ c.u = c.x; }});"
    )
}

fn colours(palette: &[u8], inks: &[u8]) -> Vec<Rgb> {
    inks.iter().map(|&ink| palette.as_chunks().0[usize::from(ink)]).collect()
}

/// The pixels of the PNG that some code leaves the board for.
fn png(code: &str, options: &str) -> Vec<Rgb> {
    let home = Home::new();
    home.run(&["eval", &format!(r#"{code} save("a.png", #{{{options}}})"#)]).ok();
    let file = BufReader::new(File::open(home.path("a.png")).unwrap());
    let mut reader = png::Decoder::new(file).read_info().unwrap();
    let mut inks = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut inks).unwrap();
    colours(reader.info().palette.as_ref().unwrap(), &inks)
}

#[test]
fn a_field_has_the_colours_of_its_values() {
    let row = |keys: &str| png(&doubling("3, 1", keys), "scale: 1");
    assert_eq!(row(GREYS), [[0; 3], [128; 3], [255; 3]]);
    let fixed = row(r##"show: #{field: "u", colors: ["red", "lime", "blue"], range: [0.5, 1.5]}"##);
    assert_eq!(fixed, [[255, 0, 0], [0, 254, 1], [0, 0, 255]]);
    for keys in ["", r#"show: "u""#] {
        assert_eq!([row(keys)[0], row(keys)[2]], VIRIDIS_ENDS);
    }
}

#[test]
fn live_states_are_drawn_over_the_field() {
    let states = r#"states: ["ground", "ant"], colors: ["black", "red"]"#;
    let row = |keys: &str| png(&(doubling("3, 1", keys) + "set(1, 0);"), "scale: 1");
    assert_eq!(row(&format!("{states}, {GREYS}")), [[0; 3], [255, 0, 0], [255; 3]]);
    // Without `show`, a model that describes its states is drawn by them alone.
    assert_eq!(row(states), [[0; 3], [255, 0, 0], [0; 3]]);
    let many = doubling("3, 1", &format!("states: 256, {GREYS}")) + "set_state(1, 0, 255);";
    let [low, state, high] = png(&many, "scale: 1")[..] else { panic!() };
    assert_eq!((low, state[0], state[2], high), ([0; 3], 255, 0, [255; 3]));
}

#[test]
fn text_has_signs_and_their_scale() {
    let shown = eval(&(doubling("9, 2", "") + "set(1, 1); show()")).ok();
    assert_eq!(shown, ".:-=+*#%@\n.A-=+*#%@\n(.:-=+*#%@ is u from 0 to 8)");
}

#[test]
fn from_afar_a_field_is_averaged_and_a_lone_cell_still_shows() {
    let stripes = "each_cell(|c| { c.u = c.x % 2; }); set(2, 0); show()";
    let shown = eval(&(doubling("400, 2", "") + stripes)).ok();
    assert_eq!(shown.lines().next().unwrap(), format!("+A{}", "+".repeat(198)));
}

#[test]
fn an_svg_has_the_shades_and_names_their_scale() {
    let home = Home::new();
    home.run(&["eval", &(doubling("3, 1", GREYS) + r#"save("a.svg")"#)]).ok();
    let svg = home.read("a.svg");
    assert!(svg.contains("<title>u from 0 to 2</title>"), "{svg}");
    assert!(svg.contains(r##"<path fill="#808080" d="M1 0h1v1h-1z"/>"##), "{svg}");
}

#[test]
fn a_gif_has_one_scale_and_leaves_the_model_alone() {
    for handler in ["", "on_step(|| ());"] {
        let home = Home::new();
        let code = format!(r#"{handler} gif("a.gif", 3, #{{scale: 1}}); [generation(), field("u", 1, 0)]"#);
        assert_eq!(home.run(&["eval", &(doubling("2, 1", GREYS) + code.as_str())]).ok(), "[0, 1.0]");
        let decoder = gif::Decoder::new(File::open(home.path("a.gif")).unwrap()).unwrap();
        let palette = decoder.global_palette().unwrap().to_vec();
        let frames =
            decoder.into_iter().map(Result::unwrap).inspect(|frame| assert!(frame.palette.is_none()));
        assert_eq!(
            Vec::from_iter(frames.map(|frame| colours(&palette, &frame.buffer)[1][0])),
            [63, 128, 255]
        );
    }
}
