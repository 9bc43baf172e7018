// A forest grows, lightning strikes, and the fire spreads.

live();
torus(view_size().width, view_size().height);
set_rule(#{
    name: "Forest",
    states: ["ground", "tree", "fire", "embers"],
    colors: ["#101620", "forestgreen", "gold", "firebrick"],
    neighborhood: "von neumann",
    params: #{growth: [0.008, 0.0, 0.05], lightning: [0.00003, 0.0, 0.001]},
    next: |c| switch c.state {
        0 => if c.chance(c.growth) { 1 } else { 0 },
        1 => if c.count("fire") > 0 || c.chance(c.lightning) { 2 } else { 1 },
        2 => 3,
        _ => 0,
    },
});
fill([4, 6]);

monitor("trees", || population("tree"));
monitor("burning", || population("fire"));
say("The longer the forest is spared, the further its next fire spreads");
speed(25);
step(600);
let worst = monitored().map(|row| row.burning).max();
print(`${population("tree")} trees stand. At the worst moment ${worst} were burning.`);
