//! The solver's limits and progress, and its key in the game.

use crate::support::Home;
use crate::terminal::{CTRL_C, DOWN, RIGHT, Terminal};

const ENDLESS: &str = "solve(#{width: 40, height: 40, period: 19})";

#[test]
fn a_search_ends_at_each_limit() {
    let home = Home::new();
    home.run(&["eval", ENDLESS, "--timeout", "0.2"]).fails(3, "--timeout");
    home.run(&["eval", ENDLESS, "--max-memory", "8M"]).fails(3, "--max-memory");
    // This one is small at first, and grows.
    let growing = "solve_all(#{width: 24, height: 24}, 1000000000)";
    home.run(&["eval", growing, "--max-memory", "4M"]).fails(3, "out of memory");
    Terminal::start(&home, &["eval", ENDLESS]).shows("dead ends").press(CTRL_C).ends(130);
}

#[test]
fn the_answer_is_the_same_on_any_number_of_threads() {
    let code = "let all = [0, 1, 2].parallel_map(|n| text(\"HI\").predecessor().hash());
                assert_eq(all[0], all[2]); all[0] + solve(#{width: 7, height: 7, period: 3}).hash()";
    let [one, three] = ["1", "3"].map(|threads| Home::new().run(&["eval", code, "--threads", threads]).ok());
    assert_eq!(one, three);
}

#[test]
fn the_game_offers_a_predecessor() {
    let home = Home::new();
    let mut game = Terminal::start(&home, &["play"]);
    game.status(0, 0).press("w").shows("the board has no live cells");
    game.press(":place(\"pulsar\", 30, 15)\r").status(0, 48);
    game.press("w").shows("Enter replaces the board").press("\x1b").shows("Space toggle").status(0, 48);
    game.press("w\r\r").status(1, 48).press("uu").status(0, 48);

    // Turned, it still replaces them.
    game.press("wvv\r\r").status(1, 48);

    // These cells are all over the torus, so their past crosses its edges.
    game.press("cb").status(0, 100).press("w\r\r").status(1, 100);

    // Only the selected cell is replaced, and it is back a generation later.
    game.press("c:place(\"block\", 5, 5)\r ").status(0, 5);
    game.press(&format!("m{RIGHT}{DOWN}w")).shows("Enter replaces the selection").press("\r\r").status(1, 5);
    game.press("rB/S\rw").shows("nothing within 2 cells").leave();
}

#[test]
fn the_prompt_says_when_there_is_no_answer() {
    let home = Home::new();
    let mut repl = Terminal::start(&home, &[]);
    repl.enter("solve(#{width: 2, height: 2, period: 2})").shows("proved that there is none");
    repl.enter("solve(#{width: 1, height: 1}); nope").shows("`nope`").enter("step(1)").shows("gen 1,");
    assert_eq!(repl.screen().contents().matches("proved").count(), 1);
    repl.enter("quit").ends(0);
}

#[test]
fn a_predecessor_leaves_the_marks_around_it() {
    let home = Home::new();
    home.write("a.rle", "x = 12, y = 1, rule = LifeHistory\n3A8.D!");
    let mut game = Terminal::start(&home, &["play", "a.rle"]);
    game.status(0, 3).press("w\r\r").status(1, 3);
    game.press(":say(`${population(4)} marked`)\r").shows("1 marked").leave();
}

const COUNTLESS: &str = "solve_all(#{width: 24, height: 24}, 1000000000)";

#[test]
fn a_stopped_search_prints_its_answers_and_ends_the_script() {
    let home = Home::new();
    let code = format!("try {{ {COUNTLESS} }} catch {{}} print(\"went on\")");
    let stopped = home.run(&["eval", &code, "--max-memory", "8M"]);
    assert!(!stopped.out.contains("went on"));
    home.write("found.rle", &stopped.out);
    let count = home.run(&["eval", "read_all(\"found.rle\").filter(|p| p.evolve(1) == p).len()"]).ok();
    assert_eq!(count.trim(), stopped.out.matches('!').count().to_string());
    stopped.fails(3, "answers found so far");

    let stopped = home.run(&["eval", COUNTLESS, "--max-memory", "8M", "--json"]);
    assert!(stopped.out.starts_with("[\"#CXRLE") && stopped.out.ends_with("!\\n\"]\n"), "{stopped:?}");
}

#[test]
fn the_prompt_keeps_the_answers_of_a_stopped_search() {
    let home = Home::new();
    let mut repl = Terminal::start(&home, &[]);
    repl.enter("let found = 6 * 7;").enter(COUNTLESS).shows("dead ends");
    repl.press(CTRL_C).shows("The variable `found2` has the");
    repl.enter("`${found} ${found2.all(|p| p.evolve(1) == p)}`").shows("42 true");
    repl.enter("quit").ends(0);
}
