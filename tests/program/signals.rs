//! Signals, job control, and output that nobody reads.

use std::io::{Read, Write};
use std::os::unix::fs::MetadataExt;
use std::time::{Duration, Instant};

use crate::support::Home;
use crate::terminal::{CTRL_C, Terminal, send_signal};

const FLOOD: &str = "loop { print(\"x\") }";

/// Runs the program as a job of a shell, and leaves its process id in the file `id`.
fn job(arguments: &str) -> String {
    format!("/bin/sh -c 'echo $$ >id; exec \"$0\" {arguments}' \"$0\"")
}

#[test]
fn signals_that_were_ignored_stay_ignored() {
    let home = Home::new();
    let mut game = Terminal::shell(&home, "trap '' HUP TERM QUIT TSTP; exec \"$0\" play");
    game.status(0, 0);
    for (count, signal) in (1..).zip(["HUP", "TERM", "QUIT", "TSTP"]) {
        game.signal(signal).press("\r").status(count, 0);
    }
    game.leave();
}

#[test]
fn a_shell_script_can_interrupt_its_background_search() {
    let home = Home::new();
    let script = "\"$0\" search --soups 1e9 -o a.json & read line; kill -INT $!; wait $!; echo status $?";
    Terminal::shell(&home, script).shows("/s").press("\r").shows("status 130").ends(0);
    assert!(home.shell("merge a.json --json").json()["soups"].as_u64().unwrap() > 0);
}

#[test]
fn kill_ends_a_background_job() {
    // The first runs on, and the others have been stopped for wanting the terminal.
    for (arguments, is_stopped) in
        [("eval 'print(1); loop {}' >out", false), ("play", true), ("", true), ("run -", true)]
    {
        let home = Home::new();
        let wait = if is_stopped { "jobs >out; grep -q Stopped out" } else { "test -s out" };
        // The shell changes the modes, as one with a line editor does.
        let script = format!(
            "set -m; \"$0\" {arguments} & until {wait}; do sleep 0.05; done; stty -echo; kill $!; kill -CONT $!
             while kill -0 $! 2>/dev/null; do sleep 0.05; done; wait $!"
        );
        Terminal::shell(&home, &script).ends(143);
    }
}

#[test]
fn ctrl_c_ends_a_shell_loop() {
    let commands =
        [("search --soups 1e9", "/s"), ("eval 'print(77); loop {}'", "77"), ("play", "Generation")];
    for (arguments, sign) in commands {
        let home = Home::new();
        Terminal::shell(&home, &format!("for i in 1 2; do \"$0\" {arguments}; done"))
            .shows(sign)
            .press(CTRL_C)
            .ends(130);
    }
}

#[test]
fn a_stop_from_outside_gives_the_terminal_back_until_the_job_goes_on() {
    for (arguments, sign, keys, answer) in
        [("play", "Generation", "b", "Population 100"), ("", "pop 0>", "6 * 707\r", "4242")]
    {
        let home = Home::new();
        let mut shell =
            Terminal::shell(&home, &format!("set -m; {}; echo paused; read line; fg", job(arguments)));
        shell.shows(sign).until("raw mode", |shell| shell.is_raw());
        send_signal("TSTP", home.read("id"));
        shell.shows("paused").is_restored().press("\r").until("raw mode", |shell| shell.is_raw());
        shell.press(keys).shows(answer);
        send_signal("TERM", home.read("id"));
        shell.ends(143);
    }
}

#[test]
fn a_game_in_the_background_leaves_the_terminal_alone() {
    let home = Home::new();
    let mut shell = Terminal::shell(
        &home,
        "set -m; \"$0\" play; bg; echo paused; read line; echo got $line; read line; fg",
    );
    shell.status(0, 0).press("\x1a").shows("paused").is_restored().press("bbb\r").shows("got bbb");
    shell.press("\r").status(0, 0).press("b").status(0, 100).leave();
}

#[test]
fn a_file_size_limit_is_an_error() {
    let home = Home::new();
    let script = "ulimit -f 10; \"$0\" eval 'torus(999, 999); fill(0.5); save(\"a.rle\")'";
    Terminal::shell(&home, script).ends(1).shows("too large");
    assert_eq!(std::fs::read_dir(home.path("")).unwrap().count(), 0);
}

#[test]
fn a_timeout_holds_when_nobody_reads() {
    let home = Home::new();
    let live = "live(); speed(0); loop { fill(0.5); step() }";
    let mut terminals = [FLOOD, live].map(|code| {
        let mut terminal = Terminal::start_with(&home, &["eval", code, "--timeout", "1"], (200, 60), &[]);
        terminal.set_reading(false);
        terminal
    });
    home.write("flood", FLOOD);
    let pipes = [&["run", "flood", "--timeout", "0.5"][..], &["--timeout", "0.5"]].map(|args| {
        home.command(args).stdin(std::fs::File::open(home.path("flood")).unwrap()).spawn().unwrap()
    });
    for terminal in &mut terminals {
        terminal.ends(3);
    }
    for mut child in pipes {
        let started = Instant::now();
        while child.try_wait().unwrap().is_none() && started.elapsed() < Duration::from_secs(30) {
            std::thread::sleep(Duration::from_millis(20));
        }
        child.kill().ok();
        assert_eq!(child.wait().unwrap().code(), Some(3));
    }
}

#[test]
fn a_slow_reader_gets_everything() {
    // Only Linux tells a writer of a read that frees less than a page.
    for bytes_at_once in [4096, if cfg!(target_os = "linux") { 16 } else { 4096 }] {
        let home = Home::new();
        let mut repl = home.command(&["--timeout", "1"]).spawn().unwrap();
        let entries = "let s = \"\"; s.pad(600000, \"a\"); print(s)\n6 * 7\n";
        repl.stdin.take().unwrap().write_all(entries.as_bytes()).unwrap();
        let (mut out, mut text) = (repl.stdout.take().unwrap(), String::new());
        for _ in 0..110 {
            out.by_ref().take(bytes_at_once).read_to_string(&mut text).unwrap();
            std::thread::sleep(Duration::from_millis(25));
        }
        out.read_to_string(&mut text).unwrap();
        repl.wait().unwrap();
        assert_eq!((text.len(), text.trim_start_matches('a')), (600_004, "\n42\n"));
    }
}

#[test]
fn a_game_ends_and_is_kept_when_nobody_reads() {
    for (signal, status) in [("TERM", 143), ("HUP", 129), ("", 130)] {
        let home = Home::new();
        let mut game = Terminal::start_with(&home, &["play", "--grid", "99x58"], (200, 60), &[]);
        // Keys are still answered after the frames have filled every buffer.
        game.status(0, 0).set_reading(false);
        game.press(":for i in 0..30 { fill(0.5); sleep(0.02) } clear(); set(1, 1); save(\"done.rle\")\r");
        game.until("the command's end", |_| home.path("done.rle").exists());
        game.press("bsmore\r").until("a save", |_| home.path("more.rle").exists());
        if signal.is_empty() { game.press(CTRL_C) } else { game.signal(signal) }.ends(status);
        Terminal::start(&home, &["play", "--resume"]).status(0, 101).leave();
    }
}

#[test]
fn a_search_ends_and_is_kept_when_nobody_reads() {
    let home = Home::new();
    let mut search = Terminal::start(&home, &["search", "--soups", "1e9", "-o", "a.json"]);
    // Ctrl-S stops the terminal's output.
    search.shows("/s").press("\x13");
    // The bar is stuck by then.
    std::thread::sleep(Duration::from_millis(500));
    search.signal("TERM").has_ended();
    assert!(home.shell("merge a.json --json").json()["soups"].as_u64().unwrap() > 0);
}

#[test]
fn a_stop_ends_the_wait_for_a_lock_except_in_the_last_save() {
    let home = Home::new();
    let args = ["search", "--soups", "1e9", "--threads", "1", "-o", "a.json"];
    let mut search = Terminal::start(&home, &args);
    search.shows("/s");
    let lock = loop {
        let file = std::fs::File::open(home.path("a.json")).unwrap();
        file.lock().unwrap();
        // A save may have replaced it meanwhile.
        if file.metadata().unwrap().nlink() > 0 {
            break file;
        }
    };
    search.signal("INT");
    let mut waiting = Terminal::start(&home, &args);
    for line in ["search -o a.json --timeout 0.2", "merge a.json -o a.json --timeout 0.2"] {
        home.shell(line).fails(3, "--timeout");
    }
    waiting.press(CTRL_C).ends(130);
    drop(lock);
    search.ends(130).shows("carries on");
    assert!(home.shell("merge a.json --json").json()["soups"].as_u64().unwrap() > 0);
}

#[test]
fn usage_errors_are_only_text() {
    let home = Home::new();
    for args in [
        &["info", "glider", "--b\x1b]0;title\x07"][..],
        &["step", "glider", "-n", "\x1b]0;title\x07"],
        &["completions", "\x1b]0;title\x07"],
        &["run", "--watch", "\x1b]0;title\x07"],
        &["play", "--theme", "\u{9d}0;title\u{9c}"],
    ] {
        let raw = Terminal::start(&home, args).ends(2).shows("0;title").raw();
        assert!(!raw.contains("\x1b]") && !raw.contains(['\x07', '\u{9d}']), "{raw:?}");
    }
}
