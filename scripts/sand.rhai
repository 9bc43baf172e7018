// Sand falls through an hourglass, and heaps up below.

const AIR = 0;
const WALL = 1;
// All grains lean left in one generation and right in the next, so no two want the same place.
const LEFT = 2;
const RIGHT = 3;

set_rule(#{
    name: "Sand",
    states: ["air", "wall", "sand", "sand"],
    colors: ["#101620", "slategray", "goldenrod", "goldenrod"],
    next: |c| switch c.state {
        0 if c.n >= LEFT => LEFT + RIGHT - c.n,
        0 if c.n == AIR && c.ne == LEFT && c.e != AIR => RIGHT,
        0 if c.n == AIR && c.nw == RIGHT && c.w != AIR => LEFT,
        2 => if c.s == AIR || (c.w == AIR && c.sw == AIR) { AIR } else { RIGHT },
        3 => if c.s == AIR || (c.e == AIR && c.se == AIR) { AIR } else { LEFT },
        _ => c.state,
    },
});
plane();
live();
for y in 0..36 {
    let half = min(abs(y - 16) + 1, 17);
    for x in [-half - 1, -half, half, half + 1] { set_state(x, y, WALL) }
    if y in 1..15 { paste(line(1 - half, y, half - 1, y).with_state(LEFT)) }
}
paste(line(-18, 36, 18, 36).with_state(WALL));

let grains = population(LEFT);
say("Grains fall, or slide down a slope");
speed(30);
step(600);
print(`Of ${grains} grains, ${snapshot().crop(-18, 17, 37, 19).population(LEFT)} have run through.`);
