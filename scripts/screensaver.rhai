// Soups, models and famous patterns, as `lifebox screensaver`.

const PACE = 12;            // generations a second; drawing them is nearly all the work
const LONGEST = 45;         // seconds for one scene

// Runs until a measure of the board has stood still for a while, or the terminal changes size.
fn watch(caption, measure) {
    let size = screen();
    let unchanged = 0;
    say(caption);
    sleep(1);
    for second in 0..global::LONGEST {
        let before = measure.call();
        step(global::PACE);     // most small oscillators have a period that divides it
        let after = measure.call();
        unchanged = if after == before { unchanged + 1 } else { 0 };
        if unchanged == 3 || after == 0 || screen() != size { break; }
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
    watch(`${kind.rule}: ${kind.about}`, || population());
}

fn show_pattern(name, about) {
    clear();
    set_rule("Life");
    plane();
    place(name);
    fit();
    watch(about, || population());
}

// The models are light forms of the bundled ones, whose scripts explain them.
fn show_reaction() {
    let kind = [[0.035, 0.064], [0.035, 0.06], [0.055, 0.062], [0.022, 0.051]].choose();
    let react = |c| {
        let made = c.u * c.v * c.v;
        #{
            u: c.u + 0.16 * c.laplacian("u") - made + kind[0] * (1.0 - c.u),
            v: c.v + 0.08 * c.laplacian("v") + made - (kind[0] + kind[1]) * c.v,
        }
    };
    let phases = [];
    phases.pad(10, #{next: react});     // ten steps to a frame
    set_rule(#{fields: #{u: 1.0, v: 0.0}, show: #{field: "v", colors: "magma", range: [0.0, 0.4]}, phases: phases});
    each_cell(|c| if c.x % 40 in 17..23 && c.y % 40 in 17..23 { c.u = 0.5; c.v = 0.5 * c.random(); });
    watch("gray-scott: two chemicals react and spread", || sum_cells(|c| c.v > 0.2));
}

fn show_lenia() {
    let ring = sequence(-13, 13).map(|y| sequence(-13, 13).map(|x| {
        let d = sqrt((x * x + y * y).to_float()) / 13;
        if d > 0.0 && d < 1.0 { exp(4.0 - 1.0 / (d * (1.0 - d))) } else { 0.0 }
    }));
    let total = ring.map(|row| row.sum()).sum();
    set_rule(#{
        fields: #{mass: 0.0},
        show: #{field: "mass", colors: ["#070b1a", "#1d4fa3", "#2ad4c8", "#ffe66d", "#ff5d73"], range: [0.0, 1.0]},
        next: |c| {
            let off = (c.sum("mass", ring) / total - 0.15) / 0.015;
            #{mass: (c.mass + 0.1 * (2.0 * exp(-0.5 * off * off) - 1.0)).clamp(0.0, 1.0)}
        },
    });
    // A shoal, each from the same four blots.
    let across = width() / max(width() / 48, 1);
    let down = height() / max(height() / 44, 1);
    each_cell(|c| for blot in [[5, -3, 6, 7], [4, 1, 3, 7], [-4, 7, 5, 8], [3, -6, 4, 6]] {
        let away = (c.x % across - across / 2 - blot[0]) ** 2 + (c.y % down - down / 2 - blot[1]) ** 2;
        c.mass = min(1.0, c.mass + 0.1 * blot[3] * exp(-away.to_float() / blot[2] ** 2));
    });
    watch("lenia: Life made smooth, and its glider", || sum_cells(|c| c.mass));
}

fn show_dilemma() {
    set_rule(#{
        states: 4,
        colors: ["#b3264f", "#14285a", "#ffcf56", "#3ddbc0"],
        fields: #{score: 0.0},
        phases: [
            #{next: |c| #{score: (c.count(1) + c.count(3) + c.state % 2) * if c.state % 2 == 1 { 1.0 } else { 1.85 }}},
            #{next: |c| {
                let best = c;
                for other in c.neighbors { if other.score > best.score { best = other; } }
                best.state % 2 + if best.state % 2 == c.state % 2 { 0 } else { 2 }
            }},
        ],
    });
    fill(1.0);
    set_state(width() / 2, height() / 2, 0);
    watch("dilemma: one cheat among cooperators", || population());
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
let models = [show_reaction, show_lenia, show_dilemma];

loop {
    models.shuffle();
    soups.shuffle();
    famous.shuffle();
    for (kind, index) in soups {
        show_soup(kind);
        let star = famous[index % famous.len()];
        show_pattern(star[0], star[1]);
        if index % 2 == 0 {
            clear();
            fill_terminal();
            models[index / 2 % models.len()].call();
        }
    }
}
