// A forest grows, lightning strikes, and fire spreads from tree to tree.

set_rule(#{
    name: "Forest",
    states: ["ground", "tree", "fire", "embers"],
    colors: ["#101620", "forestgreen", "gold", "firebrick"],
    neighborhood: "von neumann",
    next: |c| switch c.state {
        0 => if c.chance(0.008) { 1 } else { 0 },
        1 => if c.count(2) > 0 || c.chance(0.00003) { 2 } else { 1 },
        2 => 3,
        _ => 0,
    },
});
torus(78, 38);
live();
fill([4, 6]);

let worst = 0;
on_step(|| worst = max(worst, population(2)));
say("The longer the forest is spared, the further its next fire spreads");
speed(25);
step(600);
on_step(());
print(`${population(1)} trees stand. At the worst moment ${worst} were burning.`);
