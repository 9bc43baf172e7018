// Soups, rules and famous patterns, one after another. `lifebox screensaver` runs this.

const PACE = 12;            // generations a second; drawing them is nearly all the work
const LONGEST = 45;         // seconds for one scene

// Runs until the population has stood still for a while, or the terminal changes size.
fn watch(caption) {
    let size = screen();
    let unchanged = 0;
    say(caption);
    sleep(1);
    for second in 0..global::LONGEST {
        let before = population();
        step(global::PACE);     // most small oscillators have a period that divides it
        unchanged = if population() == before { unchanged + 1 } else { 0 };
        if unchanged == 3 || population() == 0 || screen() != size { break; }
    }
}

// An empty torus that fills the terminal, but for the caption's row.
fn fill_terminal() {
    let columns = max(screen().columns, 8);
    let rows = max(screen().rows - 1, 4);
    if columns > 256 || rows > 128 {
        torus(min(columns / 2, 256), min(rows, 256));       // two characters to a cell
    } else {
        torus(columns, 2 * rows);                           // two cells to a character
    }
}

// Some rules are best on a whole board of noise, and others growing from a patch of it.
fn show_soup(kind) {
    clear();
    set_rule(kind.rule);
    fill_terminal();
    if "patch" in kind {
        let side = min(kind.patch, min(width(), height()));
        fill((width() - side) / 2, (height() - side) / 2, side, side, kind.density);
    } else {
        fill(kind.density);
    }
    watch(`${kind.rule}: ${kind.about}`);
}

fn show_pattern(name, about) {
    clear();
    set_rule("Life");
    plane();
    place(name);
    fit();
    watch(about);
}

fullscreen();
if screen() == () {
    print("The show needs a terminal.");
    return;
}
speed(PACE);

let soups = [
    #{rule: "Life", density: 0.35, about: "a soup burns down to ash"},
    #{rule: "HighLife", density: 0.35, about: "like Life, with shapes that copy themselves"},
    #{rule: "Day & Night", density: 0.5, about: "the living and the dead follow the same law"},
    #{rule: "Anneal", density: 0.5, about: "every border grows smooth"},
    #{rule: "Diamoeba", density: 0.48, about: "diamonds with restless edges"},
    #{rule: "Maze", density: 0.4, patch: 10, about: "corridors grow from a speck"},
    #{rule: "Coral", density: 0.5, patch: 24, about: "a reef grows slowly"},
    #{rule: "Brian's Brain", density: 0.3, patch: 24, about: "nearly everything flies"},
    #{rule: "Star Wars", density: 0.4, patch: 30, about: "ships, and the stations that launch them"},
    #{rule: "Frogs", density: 0.3, patch: 20, about: "a pond that is never still"},
];
let famous = [
    ["r-pentomino", "The R-pentomino: five cells that take 1,103 generations to settle"],
    ["acorn", "The acorn: seven cells that grow for 5,206 generations"],
    ["gosper glider gun", "Gosper's gun, the first pattern known to grow for ever"],
    ["simkin glider gun", "Simkin's gun fires every 120 generations"],
    ["puffer 2", "A puffer leaves smoke in its wake"],
    ["space rake", "The space rake fires gliders as it flies"],
    ["max", "Max fills the plane as fast as anything can"],
    ["diehard", "Diehard vanishes after 130 generations"],
    ["rabbits", "Rabbits: nine cells that multiply"],
    ["pufferfish", "The pufferfish lays two rows of blocks"],
];

loop {
    soups.shuffle();
    famous.shuffle();
    for (kind, index) in soups {
        show_soup(kind);
        let star = famous[index % famous.len()];
        show_pattern(star[0], star[1]);
    }
}
