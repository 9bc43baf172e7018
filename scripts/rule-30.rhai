// A one-dimensional rule, drawn down the screen. Give its number: lifebox run rule-30 110

let number = if ARGS.is_empty() { 30 } else { parse_int(ARGS[0]) };
// Each row is a generation. An unwritten cell waits for the row above it.
set_rule(#{
    name: `Line${number}`,
    states: ["unwritten", "off", "on"],
    colors: ["#101620", "#24324a", "gold"],
    next: |c| {
        if c.state != 0 || c.n == 0 { return c.state }
        let above = 4 * (c.nw / 2) + 2 * (c.n / 2) + c.ne / 2;
        if number.get_bit(above) { 2 } else { 1 }
    },
});
torus(78, 38);
live();
for x in 0..78 { set_state(x, 0, if x == 39 { 2 } else { 1 }) }

say("Each cell follows from the three above it");
speed(8);
step(37);
print(`Down the middle: ${sequence(0, 37).map(|y| state(39, y) - 1).join()}`);
