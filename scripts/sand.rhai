// Sand falls through an hourglass, and heaps up below.

set_grid("P40,38");
set_rule(#{
    name: "Sand",
    states: ["air", "wall", "sand"],
    colors: ["#101620", "slategray", "goldenrod"],
    actors: ["sand"],
    act: |c| {
        let to = if c.s == 0 { c.at(0, 1) } else { c.at(2 * c.random(0..2) - 1, 1) };
        if to.state == 0 { c.swap(to); }
    },
});
live();
each_cell(|c| {
    let beyond = abs(c.x - 20) - min(abs(c.y - 16) + 1, 17);
    if beyond in 0..2 || (c.y == 37 && beyond < 0) { c.state = "wall"; }
    if beyond < 0 && c.y in 1..15 { c.state = "sand"; }
});

let grains = population("sand");
say("Grains fall, or slide down a slope");
speed(30);
step(500);
print(`Of ${grains} grains, ${sum_cells(|c| c.state == 2 && c.y > 16)} have run through.`);
