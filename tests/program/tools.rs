//! Scripts in the editor: the selection and the hand, handlers, the clipboard, and running a file in the game.

use base64::Engine;

use crate::support::{Home, assert_errors, assert_values};
use crate::terminal::{CTRL_C, DOWN, LEFT, RIGHT, Terminal};

const F2: &str = "\x1bOQ";
const CTRL_E: &str = "\x05";
const CTRL_Y: &str = "\x19";
const ESC: &str = "\x1b";

fn play(home: &Home, code: &str) -> Terminal {
    home.write("tool.rhai", code);
    Terminal::start(home, &["play", "tool.rhai"])
}

impl Terminal {
    /// Types an expression, and waits for its value.
    #[track_caller]
    fn answers(&mut self, code: &str, value: &str) -> &mut Self {
        self.press(&format!(":`${{{code}}}` + \" it is\"\r")).shows(&format!("{value} it is"))
    }

    fn click(&mut self, place: (u16, u16)) -> &mut Self {
        self.mouse(0, place, 'M').mouse(0, place, 'm')
    }

    fn copies(&self) -> Vec<String> {
        let decode = |rest: &str| {
            let digits = rest.split(['\x1b', '\x07']).next()?;
            String::from_utf8(base64::engine::general_purpose::STANDARD.decode(digits).ok()?).ok()
        };
        self.raw().split("\x1b]52;c;").skip(1).filter_map(decode).collect()
    }

    #[track_caller]
    pub fn has_copied(&mut self, text: &str) -> &mut Self {
        self.until(&format!("a copy of {text}"), |game| {
            game.copies().last().is_some_and(|last| last.contains(text))
        })
    }
}

#[test]
fn the_editor_works_without_a_terminal() {
    assert_values(&[
        ("[selection(), hand(), copied()]", "[(), (), ()]"),
        ("select(-2, 45, 10, 10); let s = selection(); [s.x, s.y, s.width, s.height]", "[0, 45, 8, 4]"),
        (
            "place(\"x = 3, y = 3, rule = LifeHistory\\n3D$DAD$3D!\"); select(selected()); selection().width",
            "3",
        ),
        (
            "place(\"4o$o!\"); select(bounds());
             for i in 0..2 { let p = selected().rotate(90); clear_inside(); paste(p); select(p) }
             selected().at(0, 0) == pattern(\"3bo$4o!\").at(0, 0)",
            "true",
        ),
        ("select(1, 1, 3, 3); select(()); selection() == ()", "true"),
        (
            "place(\"glider\", 0, 0); lift(selected()); put_down(11, 21); [bounds().x, bounds().y, population()]",
            "[10, 20, 5]",
        ),
        (
            "place(\"3o!\", 4, 4); lift(selected()); change_hand(hand().rotate(90)); put_down(); bounds().y",
            "3",
        ),
        ("place(\"3o!\", 4, 4); lift(selected()); hold(\"block\"); put_down(20, 20); population()", "7"),
        // Cells that have changed since they were lifted are not erased.
        ("place(\"3o!\", 4, 4); lift(selected()); step(); put_down(20, 20); population()", "6"),
        ("place(\"3o!\", 4, 4); paste_mode(\"xor\"); hold(\"3o!\"); put_down(6, 4); population()", "2"),
        ("fill(1.0); paste(pattern(\"glider\").at(79, 48), \"copy\"); 80 * 49 - population()", "4"),
        (
            "place(\"3o!\", 79, 9); select(0, 0, 80, 49); step_inside(); [bounds().height, generation()]",
            "[3, 0]",
        ),
        ("select(1, 1, 3, 3); parallel_map([1, 2], |n| selection() == ())", "[true, true]"),
    ]);
    assert_errors(&[
        ("select(100, 0, 5, 5)", "outside the 80x49 torus"),
        ("clear_outside()", "nothing is selected"),
        ("put_down()", "no pattern in hand"),
        ("paste_mode(\"and\")", "\"or\", \"xor\" and \"copy\""),
        ("copy(\"text\")", "key, click or typed line"),
        ("on_key(\"ctrl-c\", || 1)", "always interrupts"),
        ("on_key(\"ctrl-m\", || 1)", "Enter"),
        ("on_key(\"shift-a\", || 1)", "name that"),
        ("on_key(\"f13\", || 1)", "f1 to f12"),
        ("on_key(\"click\", || 1)", "f1 to f12"),
    ]);
}

#[test]
fn handlers_and_lines_see_the_selection_and_the_hand() {
    let home = Home::new();
    let code = r#"on_key("Ctrl+E", || { let s = selection(); fill(s.x, s.y, s.width, s.height, 1.0) });
        on_key("f2", || hold("lwss")); on_key("alt-shift-up", || move_cursor(7, 8));"#;
    let mut game = play(&home, code);
    game.shows("Generation")
        .press(&format!("m{RIGHT}{RIGHT}{DOWN}{CTRL_E}"))
        .status(0, 6)
        .answers("selection().width", "3");
    game.press(F2).answers("hand().population", "9").press(".").answers("hand().population", "12");
    game.press(",,").answers("[hand().population]", "[12]").press("\x1b[1;4A").shows("(7, 8)");
    // Keys that are typed ahead mean what they do once the line has run.
    game.press(":sleep(0.05); hold(()); select(39, 24, 2, 1)\rx").status(0, 4).leave();
}

#[test]
fn a_handler_is_one_step_of_undo_and_an_error_takes_it_back() {
    let home = Home::new();
    let code = "on_key(\"g\", || { set(1, 1); set(2, 2); set(3, 3) });\n\
        on_key(\"f2\", || {\n  clear(); step(3); select(0, 0, 2, 2); hold(\"glider\");\n  place(\"glidr\");\n});";
    let mut game = play(&home, code);
    game.shows("Generation").press(" g").status(0, 4).press("u").status(0, 1).press(F2);
    game.shows("tool.rhai:4:3")
        .shows("place(\"glidr\");")
        .status(0, 1)
        .answers("[selection(), hand()]", "[(), ()]");
    game.press("y").status(0, 4).press("uu").status(0, 0).leave();
}

#[test]
fn an_error_takes_back_the_work_on_every_board() {
    let home = Home::new();
    let code = r#"board("b"); set(1, 1); board("main");
        on_key("g", || { set(2, 2); board("b"); clear(); throw "oops" });"#;
    let mut game = play(&home, code);
    game.shows("Generation").press("g").shows("oops").answers("[board(), population()]", "[\"main\", 0]");
    game.press("\t").status(0, 1);
}

#[test]
fn code_leaves_a_run_going() {
    let home = Home::new();
    let code = r#"on_key("g", || place("block", 5, 5)); on_key("f2", || { clear(); throw "oops" });
        on_click(|x, y| place("block", x, y)); on_key("ctrl-e", || { loop {} });"#;
    let mut game = play(&home, code);
    game.shows("Generation").press("a").shows("running").press("g").shows("Population 4 ");
    game.click((60, 18)).shows("Population 8 ").press(F2).shows("oops").shows("Population 8 ");
    game.press(CTRL_E).shows("Esc cancel").press(ESC).shows("interrupted");
    game.press(
        ":let then = generation(); on_step(|| if generation() > then + 2 { say(\"on \" + \"it went\") })\r",
    );
    game.shows("on it went").press(CTRL_C).ends(130);

    let mut show =
        Terminal::start(&home, &["eval", "live(); on_click(|x, y| place(\"block\", x, y)); step(1000)"]);
    show.shows("Esc stop").press(":place beehive 3 3\r").shows("Population 6 ");
    show.click((60, 18)).shows("Population 10 ").shows("running").leave();
}

#[test]
fn the_keys_with_a_selection() {
    let home = Home::new();
    let mut game = play(&home, r#"place("3o!", 5, 5); place("3o!", 25, 5); select(2, 2, 9, 9);"#);
    let upright = "[get(6, 4), get(26, 4)]";
    game.status(0, 6).shows("9x9 at (2, 2)").press("\r").answers(upright, "[true, false]");
    game.press("g")
        .answers(upright, "[true, true]")
        .press("u")
        .answers(upright, "[true, false]")
        .status(0, 6);
    game.press("q")
        .shows("1x3 at (6, 4)")
        .press(RIGHT)
        .shows("2x3 at")
        .press("spart\r")
        .shows("Saved part.rle");
    assert_eq!(home.read("part.rle").lines().last(), Some("o$o$o!"));
    game.press("a").shows("80x49 at (0, 0)").press("a").shows("22x3 at (6, 4)");
    game.press(":select(0, 0, 20, 20)\rd").status(0, 3).shows("Esc quit");
    game.press(":select(0, 0, 20, 20)\rb")
        .answers("[population() in 140..260, bounds().width <= 20]", "[true, true]");
    game.press("u").status(0, 3).press(&format!("m{RIGHT}\r")).answers("bounds().x", "7").leave();
}

#[test]
fn the_keys_with_a_pattern_in_hand() {
    let home = Home::new();
    let mut game = play(&home, r#"fill(38, 23, 3, 3, 1.0); hold("glider");"#);
    game.status(0, 9).press("m").shows("xor at (39, 24)").press(" ").status(0, 4).press("u").status(0, 9);
    game.press("m").shows("copy at").press("\r").status(0, 5).shows("Esc quit");
    // A line that changes other cells leaves these lifted.
    game.press(":select(bounds())\rm").status(0, 0).press(":set(1, 1)\r").status(0, 1);
    game.press(&format!("..{LEFT}")).press(ESC).status(0, 6);
    game.press(":hold acorn\r,").shows("no earlier phase").press(CTRL_C).ends(130);
}

#[test]
fn copies_are_ready_for_a_forum() {
    let home = Home::new();
    home.write("a.rle", "#N Mine\n#C  one\nx = 5, y = 1, rule = LifeHistory\n3A.D!\n");
    let mut game = Terminal::start(&home, &["play", "a.rle"]);
    let whole = "#N Mine\n#C  one\nx = 5, y = 1, rule = LifeHistory\n3A.D!";
    game.status(0, 3).press(CTRL_Y).has_copied(whole).press(":copy(\"a\\x1bb\")\r").shows("3 characters");
    game.until("the text", |game| game.copies().len() == 2);
    assert!(!game.copies()[1].contains('\x1b'));
    game.press("mac").has_copied(whole).press("masall\r").shows("Saved all.rle");
    assert!(home.read("all.rle").contains(whole));
    game.press(":select(bounds()); copy()\r").has_copied("\n3A!");
    assert!(!game.copies()[3].contains("Mine"), "a part is not the named pattern");
}

#[test]
fn only_the_user_can_have_something_copied() {
    let home = Home::new();
    let code = r#"on_key("g", || copy("by key")); on_click(|x, y| copy(pattern("block")));
        on_step(|| copy("by step")); try { copy("at the start") } catch { say("refused") }"#;
    let mut game = play(&home, code);
    game.shows("refused").press("\r").shows("works only").press("g").has_copied("by key");
    game.press(":step()\r").shows("works only").click((10, 10)).has_copied("2o$2o!");
    assert_eq!(game.leave().copies().len(), 2);

    let mut repl = Terminal::start(&home, &[]);
    repl.enter("copy(\"typed\")").has_copied("typed").enter("live(); copy(\"shown\")").shows("works only");
    Terminal::start(&home, &["eval", "copy(\"alone\")"]).ends(1).shows("works only");
}

#[test]
fn a_file_is_run_on_the_selection() {
    let home = Home::new();
    home.write("tools/shape.rle", "2o$2o!");
    home.write(
        "tools/put.rhai",
        "// Puts a block there.\nplace(read(\"tools/shape.rle\"), selection().x, selection().y); play();",
    );
    home.write("bad.rhai", "clear();\nnonsense();");
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).press("motools/put").shows("Puts a block there").press("\r").status(0, 4);
    game.press(":run bad.rhai\r").shows("bad.rhai:2:1").status(0, 4).press("u").status(0, 0);
    game.press(":run nothing.rhai\r").shows("cannot read").press(":run tools/put.rhai\r").status(0, 4);
    game.press(ESC).shows("Esc quit").leave();
    Terminal::start(&home, &["play", "nothing.rhai"]).ends(1).shows("cannot read");
}

#[test]
fn a_show_gives_the_game_back() {
    let home = Home::new();
    let mut game = play(&home, "place(\"glider\"); live(); step(1000);");
    game.shows("Esc stop").shows("Generation 2 ").press(":run gun\r").shows("playing already").press(ESC);
    game.shows("Esc quit").shows("Population 5 ").press("u").status(0, 0);
    game.press(":run tool.rhai\r").shows("Esc stop").press(CTRL_C).ends(130);
}

#[test]
fn a_tool_can_ask_a_question() {
    let home = Home::new();
    let mut game =
        play(&home, r#"on_key("g", || place(input("Which one?") ?? "block", 2 * population(), 0));"#);
    game.shows("Generation").press("gglider\r").status(0, 5);
    game.press("g").shows("Which one?").press(ESC).status(0, 9).leave();
}

#[test]
fn init_runs_before_the_game_and_the_repl() {
    let home = Home::new();
    home.write("../.config/lifebox/init.rhai", "fn mine() { 1234 } on_click(|x, y| place(\"block\", x, y));");
    Terminal::start(&home, &["play"])
        .status(0, 0)
        .click((60, 18))
        .status(0, 4)
        .answers("mine()", "1234")
        .leave();
    Terminal::start(&home, &[]).enter("mine() + 1").shows("1235");
    home.run(&["eval", "mine()"]).fails(1, "mine");
    home.pipe(&[], "mine()").fails(1, "mine");

    home.write("../.config/lifebox/init.rhai", "\nnonsense();");
    Terminal::start(&home, &["play", "glider"]).shows("init.rhai:2:1").press("\r").status(1, 5).leave();
    Terminal::start(&home, &[]).shows("init.rhai:2:1").enter("6 * 7").shows("42");
}

#[test]
fn the_bundled_tools_work() {
    let home = Home::new();
    Terminal::start(&home, &["run", "tile"]).shows("40x25").shows("Esc cancel").press(F2).status(0, 200);
    home.write("marked.rle", "x = 3, y = 3, rule = LifeHistory\n3D$DAD$3D!");
    let mut marked = Terminal::start(&home, &["play", "marked.rle"]);
    marked.status(0, 1).press(":select(selected()); select(selection() + #{width: 8})\r").shows("8x3");
    marked.press(":run tile\r").shows("F2 tiles it").press(F2).status(0, 2);
    marked.answers("[selected().layer(4).cells().len(), snapshot().layer(4).cells().len()]", "[16, 16]");
    let mut flood = Terminal::start(&home, &["run", "flood"]);
    flood.shows("Esc quit").press(":let before = population()\r").click((40, 11));
    flood.answers("[get(39, 24), get(25, 24), population() > before + 20]", "[true, false, true]");
    let mut game = Terminal::start(&home, &["play", "beehive", "--grid", "80x49"]);
    game.status(0, 6)
        .press(":run move\r")
        .shows("Click an object")
        .shows("Esc quit")
        .click((40, 11))
        .status(0, 0);
    game.click((10, 5)).status(0, 6).answers("bounds().x < 12", "true");
    game.press(":clear(); seed(1)\r:run ship-rule\r")
        .shows("makes it a spaceship of")
        .answers("identify().kind", "spaceship");
}

#[test]
fn a_tools_folder_is_open_to_its_handlers_alone() {
    let (home, other) = (Home::new(), Home::new());
    other.write("n.csv", "n\n41\n");
    let read = format!("read_csv({:?})[0].n", other.path("n.csv"));
    other.write("t.rhai", &format!("on_key(\"f2\", || print(`read ${{{read} + 1}}`)); print(\"ready\")"));
    let mut game = play(&home, "print(\"first\")");
    game.shows("first").press(&format!(":run {}\r", other.path("t.rhai").display())).shows("ready");
    game.press(F2).shows("read 42").press(&format!(":{read}\r")).shows("refuses");
}

#[test]
fn a_tool_replaces_what_it_saved_in_an_earlier_game() {
    let home = Home::new();
    for name in ["block", "glider"] {
        let tool =
            format!("on_key(\"f2\", || {{ place(\"{name}\"); save(\"out.rle\"); print(\"saved it\") }})");
        play(&home, &tool).shows("Generation").press(F2).shows("saved it");
    }
    assert_eq!(home.run(&["eval", "read(\"out.rle\").population"]).ok().trim(), "5");
}

#[test]
fn a_script_that_fails_leaves_no_handler() {
    let home = Home::new();
    let mut game = play(&home, "on_step(|| set(1, 1)); throw \"given up\"");
    game.shows("given up").press(ESC).hides("given up");
    game.answers("{ step(1); population() }", "0");
}

#[test]
fn edits_under_a_live_script_are_kept() {
    let home = Home::new();
    let mut game = play(&home, "on_key(\"g\", || place(\"block\", 3, 3)); live(); loop { step(1) }");
    game.shows("Generation").press("g").shows("Population 4").press(CTRL_C).shows("--resume");
    Terminal::start(&home, &["play", "--resume"]).shows("Population 4");
}

#[test]
fn lifted_and_advanced_cells_keep_their_shape_and_states() {
    let wire = r#"set_rule("WireWorld"); paste(pattern([[1, 1, 1], [2, 1, 3]])); lift(selected()); step(1)"#;
    assert_values(&[
        (
            r#"let b = pattern("block").shift(79, 8); paste(b); lift(b); put_down(20, 20); step(1); population()"#,
            "4",
        ),
        (&format!("{wire}; put_down(20, 20); population()"), "4"),
    ]);
    assert_errors(&[(
        r#"torus(8, 8); set_rule("M0,8,4,3,2,5,9,7,1,6,10,11,12,13,14,15"); select(0, 0, 4, 4); step_inside()"#,
        "even number",
    )]);
}
