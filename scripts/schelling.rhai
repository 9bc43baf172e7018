// Schelling's town: a mild wish for neighbours alike divides it.
//
// Whoever has less of their own kind around them than they demand moves to any empty house.
// A few restless people move anyway.
// Try: 0.3 is a tolerant town, yet see the curve. At 0.7 empty borders open, and above 0.8
// nobody can settle, so the town mixes again.

live();
torus(view_size().width, view_size().height);
set_rule(#{
    name: "Schelling",
    states: ["empty", "orange", "blue"],
    colors: ["#101620", "#ff9f43", "#3fa7f5"],
    params: #{demand: [0.5, 0.0, 1.0], restless: [0.005, 0.0, 0.1]},
    actors: ["orange", "blue"],
    act: |c| if c.count(c.state) < c.demand * c.count() || c.chance(c.restless) {
        let home = c.anywhere("empty");
        if home != () { c.swap(home); }
    },
});
fill([2, 9, 9]);

// Of all pairs of neighbours, the share that are of one kind.
fn alike() {
    let pairs = sum_cells(|c| if c.state > 0 { c.count() } else { 0 });
    sum_cells(|c| if c.state > 0 { c.count(c.state) } else { 0 }).to_float() / max(pairs, 1)
}

monitor("alike", alike);
say("Nobody minds a street that is half and half, and yet the town divides");
speed(8);
autostart();
if screen() != () { return; }

// Without a terminal, measure.
let before = alike();
step(60);
print(`People demand that ${param("demand")} of their neighbours be alike.`);
print(`They had ${before.to_fixed(2)}, and end with ${alike().to_fixed(2)}.`);
