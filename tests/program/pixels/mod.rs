//! The board in pixels: the pictures that are sent are decoded, and compared with the cells.

mod display;

use lifebox::{Board, Pattern};

use self::display::{BACKGROUND, CHARACTER, Display, Protocol, Rgb};
use crate::support::Home;
use crate::terminal::Terminal;

const GREEN: Rgb = [0, 175, 95];
const CURSOR: Rgb = [255, 0, 95];
const BOTH: [Protocol; 2] = [Protocol::Kitty, Protocol::Sixel];

/// The board's pixels on an 80×24 screen.
const SIZE: [usize; 2] = [80 * CHARACTER[0], 22 * CHARACTER[1]];

/// Sixel has colours in per cent.
fn is_like(pixel: Option<Rgb>, colour: Rgb) -> bool {
    pixel.is_some_and(|pixel| (0..3).all(|tint| pixel[tint].abs_diff(colour[tint]) <= 2))
}

fn play(home: &Home, rle: &str, protocol: Protocol) -> Display {
    home.write("a.rle", rle);
    Display::new(Terminal::start(home, &["play", "a.rle"]), protocol)
}

fn soup(home: &Home, code: &str) -> (String, Board) {
    home.run(&["eval", &format!(r#"seed(1); {code}; save("soup.rle")"#), "--overwrite"]).ok();
    let rle = home.read("soup.rle");
    let board = Board::from_pattern(&Pattern::from_reader(rle.as_bytes()).unwrap()).unwrap();
    (rle, board)
}

/// Where a 30×20 grid is: its top-left pixel, and a cell's side.
fn grid(display: &Display) -> Option<([usize; 2], usize)> {
    let outside = display.pixel([0, 100])?;
    let is_inside = |pixel| display.pixel(pixel).is_some_and(|colour| colour != outside);
    let (left, right) =
        ((0..SIZE[0]).find(|&x| is_inside([x, 100]))?, (0..SIZE[0]).rfind(|&x| is_inside([x, 100]))?);
    Some(([left, (0..SIZE[1]).find(|&y| is_inside([left, y]))?], (right + 1 - left) / 30))
}

fn shows_board(display: &Display, board: &Board) -> bool {
    let (Some(([left, top], side)), rule) = (grid(display), board.rule()) else { return false };
    let dead = if rule.states() > 2 { rule.color(0).unwrap_or([16, 22, 32]) } else { BACKGROUND };
    (0..30 * 20).map(|cell| (cell % 30, cell / 30)).all(|(x, y)| {
        let state = board.state(x as i64, y as i64);
        let wanted = if state == 0 { dead } else { rule.color(state).unwrap_or(GREEN) };
        is_like(display.pixel([left + x * side + side / 2, top + y * side + side / 2]), wanted)
    })
}

fn leave(display: &mut Display) {
    display.press("\x1b").until("the end", |display| !display.terminal.screen().alternate_screen());
    display.terminal.ends(0);
}

#[test]
fn pictures_show_every_cell_in_its_colour() {
    for protocol in BOTH {
        for code in ["fill(0.4)", r#"set_rule("345/2/5"); fill([4, 2, 1, 1, 1])"#] {
            let home = Home::new();
            let (rle, mut board) = soup(&home, &format!("torus(30, 20); {code}"));
            let mut display = play(&home, &rle, protocol);
            for _ in 0..3 {
                display.until("the board", |display| shows_board(display, &board)).press("\r");
                board.step(1).unwrap();
            }
            display.press("?").shows("Keys").press("\x1b");
            display.until("the end of the help", |display| {
                !display.terminal.screen().contents().contains("Keys")
            });
            display.until("the board again", |display| shows_board(display, &board));
            leave(&mut display);
        }
    }
}

#[test]
fn a_panel_and_the_classic_theme_and_leaving_remove_images() {
    let home = Home::new();
    let mut display = play(&home, "x = 3, y = 1\n3o!", Protocol::Kitty);
    let has_middle = |display: &mut Display| display.pixel(SIZE.map(|side| side / 2)).is_some();
    display.until("a picture", has_middle).press("?").until("a gap", |display| !has_middle(display));
    display.press("?kk").shows("OOO").until("no images", |display| display.images.is_empty());
    leave(display.press("k").until("a picture again", has_middle));
    display.until("no images at the end", |display| display.images.is_empty());
    let raw = display.terminal.raw();
    assert!(raw.rfind("?1016l") > raw.rfind("?1016h"));
}

#[test]
fn the_mouse_is_exact_and_only_changes_are_sent() {
    for protocol in BOTH {
        let home = Home::new();
        let (rle, mut board) = soup(&home, "torus(30, 20); fill(0.1); set(3, 4)");
        let mut display = play(&home, &rle, protocol);
        display.until("the board", |display| shows_board(display, &board));
        let (([left, top], side), before) = (grid(&display).unwrap(), display.received);
        assert!(!is_like(display.pixel([left + 4 * side - 1, top + 4 * side + 5]), GREEN), "no grid line");
        // The last pixel of one cell, and the first of the next.
        for (x, y, within) in [(3, 4, side - 1), (4, 5, 0)] {
            display.click([left + x * side + within, top + y * side + within]);
            board.set_state(x as i64, y as i64, 1 - board.state(x as i64, y as i64)).unwrap();
            display.shows(&format!("({x}, {y})")).until("the change", |display| shows_board(display, &board));
        }
        display
            .until("the cursor", |display| is_like(display.pixel([left + 4 * side, top + 5 * side]), CURSOR));
        assert!(display.received - before < SIZE[0] * SIZE[1] / 2);
    }
}

#[test]
fn from_afar_fuller_dots_are_stronger() {
    let home = Home::new();
    let code = r#"plane(); paste(pattern("o!").tile(128, 128, 4, 4)); paste(pattern("2o$2o!").tile(256, 256, 2, 2).at(512, 0))"#;
    let mut display = play(&home, &soup(&home, code).0, Protocol::Kitty);
    display.shows("1:2").until("two shades", |display| {
        let has = |mut columns: std::ops::Range<usize>, colour: Rgb| {
            columns.any(|x| (100..102).any(|y| display.pixel([x, y]) == Some(colour)))
        };
        let faint = [61, 194, 133];
        has(0..300, faint) && !has(0..300, GREEN) && has(400..700, GREEN) && !has(400..700, faint)
    });
}

#[test]
fn hexagonal_neighbours_lie_all_round() {
    let home = Home::new();
    let mut display = play(&home, "x = 3, y = 3, rule = B2/S34H\n2o$obo$b2o!", Protocol::Kitty);
    let near_middle = || (300..420).flat_map(|x| (130..240).map(move |y| [x, y]));
    let ring = |display: &Display| -> Vec<_> {
        near_middle().filter(|&at| display.pixel(at) == Some(CURSOR)).collect()
    };
    display.until("the cursor", |display| display.received >= SIZE[0] * SIZE[1]).shows("(1, 1)");
    let ring = ring(&display);
    let middle = [0, 1].map(|axis| ring.iter().map(|at| at[axis]).sum::<usize>() as f64 / ring.len() as f64);
    for (sixth, cell) in ["(2, 1)", "(2, 2)", "(1, 2)", "(0, 1)", "(0, 0)", "(1, 0)"].into_iter().enumerate()
    {
        let (down, across) = (sixth as f64 * std::f64::consts::FRAC_PI_3).sin_cos();
        let at = [middle[0] + across * CHARACTER[1] as f64, middle[1] + down * CHARACTER[1] as f64];
        let at = at.map(|place| place as usize);
        assert_eq!(display.pixel(at), Some(GREEN), "{cell}");
        display.click(at);
        display.shows(&format!("Population {} ", 5 - sixth)).shows(cell);
    }
}

#[test]
fn a_slow_terminal_loses_frames_and_no_keys() {
    let home = Home::new();
    let (rle, mut board) = soup(&home, "torus(30, 20); fill(0.4)");
    let mut display = play(&home, &rle, Protocol::Sixel);
    display.until("the board", |display| shows_board(display, &board)).is_slow = true;
    for generation in 1..=5 {
        display
            .press(&format!("\rs{generation}.rle\r"))
            .until("a file", |_| home.path(&format!("{generation}.rle")).exists());
    }
    assert!(display.until("the frames so far", |_| true).unanswered <= 2);
    display.is_slow = false;
    board.step(5).unwrap();
    display.shows("Generation 5").until("the last board", |display| shows_board(display, &board));
}

#[test]
fn no_reply_is_left_for_the_shell() {
    let home = Home::new();
    let script = r#""$0" play glider; echo back; read line; echo "read <$line>""#;
    let mut display = Display::new(Terminal::shell(&home, script), Protocol::Kitty);
    display.until("a picture", |display| display.received > 0).is_slow = true;
    display.press("\r").until("a question", |display| display.unanswered > 0).press("\x1b").is_slow = false;
    display.shows("back").press("typed\r").shows("read <typed>");
}

#[test]
fn the_repl_shows_and_plots_in_pixels() {
    for protocol in BOTH {
        let home = Home::new();
        let mut display = Display::new(Terminal::start(&home, &[]), protocol);
        for (count, entry) in
            [(1, "show(`bo$2bo$3o!`)"), (2, "pattern(`bo$2bo$3o!`)"), (3, "plot([1, 4, 9])")]
        {
            display.terminal.ready().press(entry).press("\r");
            display.until(entry, |display| display.images.len() == count);
        }
        for (_, image) in &display.images[..2] {
            let side = image.width / 5;
            let cell =
                |at: usize| image.pixels[(at / 3 * side + side + 1) * image.width + at % 3 * side + side + 1];
            let cells: String =
                (0..9).map(|at| if is_like(Some(cell(at)), GREEN) { 'O' } else { '.' }).collect();
            assert_eq!(cells, ".O...OOOO");
        }
        let is_line = |pixel: &&Rgb| pixel[0].abs_diff(pixel[2]) > 100;
        assert!(display.images[2].1.pixels.iter().filter(is_line).count() > 300);
    }
}

#[test]
fn a_terminal_is_asked_only_if_it_might_be_sent_pixels() {
    let home = Home::new();
    for (flag, variable, is_asked, is_sent) in [
        ("auto", ("A", "1"), true, false),
        ("off", ("A", "1"), false, false),
        ("auto", ("NO_COLOR", "1"), false, false),
        ("auto", ("TERM", "tmux-256color"), false, false),
        ("sixel", ("A", "1"), true, true),
        ("kitty", ("A", "1"), true, true),
        ("sixel", ("TERM", "tmux-256color"), true, false),
        ("kitty", ("TERM", "tmux-256color"), false, false),
        ("kitty", ("TMUX", "/tmp/tmux,1,0"), false, false),
    ] {
        let mut game =
            Terminal::start_with(&home, &["play", "glider", "--graphics", flag], (80, 24), &[variable]);
        let raw = game.status(0, 5).leave().raw();
        assert_eq!(
            (raw.contains("\x1b[c"), raw.contains("\x1bP") || raw.contains("\x1b_Ga=T")),
            (is_asked, is_sent),
            "{flag} {variable:?}"
        );
    }
}

#[test]
fn a_field_is_drawn_in_its_shades() {
    let code = r#"torus(30, 20); set_rule(#{fields: #{u: 0.0}, next: |c| #{u: 1.0 - c.u}, show: #{field: "u", colors: ["red", "blue"]}});
        each_cell(|c| { c.u = c.x / 15; }); play()"#;
    for protocol in BOTH {
        let home = Home::new();
        let mut display = Display::new(Terminal::start(&home, &["eval", code]), protocol);
        for [left, right] in [[[255, 0, 0], [0, 0, 255]], [[0, 0, 255], [255, 0, 0]]] {
            let has_halves = |display: &mut Display| {
                let Some(([x, y], side)) = grid(display) else { return false };
                let middle = |column: usize| display.pixel([x + column * side + side / 2, y + side / 2]);
                is_like(middle(14), left) && is_like(middle(15), right)
            };
            display.until("the field", has_halves).press("\r");
        }
        leave(&mut display);
    }
}

#[test]
fn a_monitor_is_drawn_in_pixels_beside_the_board() {
    for protocol in BOTH {
        let home = Home::new();
        let code =
            r#"torus(20, 20); monitor("time", || generation()); monitor("one", || [1]); step(99); play()"#;
        let mut display = Display::new(Terminal::start(&home, &["eval", code]), protocol);
        // The curve rises from one corner of its plot to the other, and the only bar fills its own.
        let at = |column: usize, row: usize| [column * CHARACTER[0], row * CHARACTER[1]];
        let ([left, bottom], [right, top]) = (at(56, 9), at(79, 1));
        let wanted = [
            ([left, bottom - 1], GREEN),
            ([right - 1, top], GREEN),
            ([left, top], BACKGROUND),
            (at(60, 15), [0, 135, 255]),
        ];
        let has_plots = |display: &mut Display| {
            wanted.iter().all(|&(pixel, colour)| is_like(display.pixel(pixel), colour))
        };
        display.shows("99 ┤").until("the plots", has_plots).press("?").shows("Keys");
        display.images.clear();
        display.press("\x1b").until("the plots again", has_plots);
        leave(&mut display);
    }
}

#[test]
fn side_by_side_the_cells_that_differ_stand_out() {
    let count = |display: &Display, half: usize, colour: Rgb| {
        let pixels = (0..SIZE[0] / 2).flat_map(|x| (0..SIZE[1]).map(move |y| [half * SIZE[0] / 2 + x, y]));
        pixels.filter(|&pixel| is_like(display.pixel(pixel), colour)).count()
    };
    let (different, missing) = ([255, 95, 0], [135, 95, 95]);
    for protocol in BOTH {
        let home = Home::new();
        let mut display = play(&home, "x = 2, y = 2, rule = B3/S23:T30,20\n2o$2o!", protocol);
        display.shows("Population 4").press("|:set(1, 1)\r").shows("1 cell differs");
        display.until("one cell, on both sides", |display| {
            let cell = count(display, 1, different);
            cell > 0 && count(display, 0, missing) == cell && count(display, 0, different) == 0
        });
        let is_new = |pixel: &[usize; 2]| is_like(display.pixel(*pixel), different);
        let cell = (0..SIZE[1]).flat_map(|y| (0..SIZE[0]).map(move |x| [x, y])).find(is_new).unwrap();
        display.click([cell[0] + 2, cell[1] + 2]);
        leave(display.shows("no cells differ").shows("(1, 1)"));
    }
}
