// A WireWorld circuit: a clock sends electrons at two diodes, and one lets them through.

set_rule(#{
    name: "Wires",
    states: ["empty", "head", "tail", "wire"],
    colors: ["#101620", "white", "dodgerblue", "#b87333"],
    next: |c| switch c.state {
        0 => 0,
        1 => 2,
        2 => 3,
        _ => if c.count(1) in 1..=2 { 1 } else { 3 },
    },
});
plane();
live();
// In a picture, A is state 1, B is state 2, and so on.
paste(pattern(`
....................CC............
............CCCCCCCCC.CCCCCCCCCCCC
.BACC......C........CC............
C....CCCCCC.......................
.CCCC......C........CC............
............CCCCCCCC.CCCCCCCCCCCCC
....................CC............
`));

let arrived = [0, 0];
on_step(|| {
    if state(33, 1) == 1 { arrived[0] += 1 }
    if state(33, 5) == 1 { arrived[1] += 1 }
});
say("The loop is a clock. Each diode lets electrons pass one way only");
speed(12);
step(150);
on_step(());
print(`${arrived[0]} electrons passed the upper diode, and ${arrived[1]} the lower.`);
