//! The words that a newcomer tries for a job, and what does that job.

const RUNNING: &str = "`play()` opens the game, where A starts and stops it; `step(100)` advances the board";

const GUESSES: [(&[&str], &str); 16] = [
    (&["run", "start", "go", "begin", "animate", "simulate", "resume", "game"], RUNNING),
    (&["stop", "pause", "halt"], "Ctrl-C stops a script, and A stops the game"),
    (
        &["next", "tick", "advance", "update", "forward", "iterate"],
        "`step()` advances one generation, and `step(10)` ten",
    ),
    (
        &["back", "previous", "prev"],
        "`undo()` takes the last change back, and `jump(0)` goes to a generation",
    ),
    (&["reset", "restart", "new", "empty", "wipe", "cls"], "`clear()` empties the board"),
    (&["put", "spawn", "create", "make", "add"], "`place(\"glider\")` puts a pattern on the board"),
    (
        &["draw", "display", "render", "view", "print_board"],
        "`show()` draws the board, and `place(\"glider\")` puts a pattern on it",
    ),
    (&["randomize", "randomise", "populate"], "`fill(0.3)` brings 30% of the cells to life"),
    (&["set_cell", "birth", "revive"], "`set(3, 4)` brings a cell to life"),
    (&["kill", "delete", "unset"], "`set(3, 4, false)` kills a cell, and `clear()` all of them"),
    (&["get_cell", "is_alive"], "`get(3, 4)` tells whether a cell is alive"),
    (
        &["resize", "set_size", "size"],
        "`torus(40, 30)` gives the board another size, and `plane()` makes it endless",
    ),
    (&["open"], "`load(\"a.rle\")` opens a pattern's file"),
    (&["info", "describe", "what"], "`identify()` says what is on the board"),
    (&["list"], "`patterns()` lists the patterns, and `help(\"functions\")` the functions"),
    (&["wait", "delay"], "`sleep(0.5)` waits, once `live()` has opened the view"),
];

/// Its calls are written as in a script.
pub(super) fn advice(word: &str) -> Option<&'static str> {
    let word = word.to_lowercase();
    GUESSES.iter().find(|(words, _)| words.contains(&word.as_str())).map(|(_, advice)| *advice)
}
