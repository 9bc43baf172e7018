// Langton's ant wanders for ten thousand steps, and then builds a highway.

// States 0 and 1 are the ground. The ant is 2 to 5 on dark ground and 6 to 9 on light,
// facing north, east, south or west.
fn ground(state) { if state == 1 || state >= 6 { 1 } else { 0 } }

// The way that an ant leaves: right from dark ground, and left from light.
fn leaves(state) {
    if state < 2 { -1 } else if state < 6 { (state - 1) % 4 } else { (state - 3) % 4 }
}

fn next(c) {
    if c.state >= 2 { return 1 - ground(c.state) }
    let here = 2 + 4 * c.state;
    if leaves(c.s) == 0 { here }
    else if leaves(c.w) == 1 { here + 1 }
    else if leaves(c.n) == 2 { here + 2 }
    else if leaves(c.e) == 3 { here + 3 }
    else { c.state }
}

let colors = ["#101620", "wheat"];
colors.pad(10, "red");
set_rule(#{name: "Ant", states: 10, colors: colors, neighborhood: "von neumann", next: next});
plane();
live();
set_state(0, 0, 2);

say("It turns right on dark ground and left on light, and flips the ground as it leaves");
speed(20);
step(100);
say("For a long time there is no order at all");
speed(1200);
step(9900);
say("Then, from nowhere, a highway that goes on for ever");
speed(200);
step(1000);
let it = identify();
print(`The highway gains ${it.gain} cells every ${it.period} steps.`);
