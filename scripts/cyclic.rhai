// A cyclic automaton: each colour eats the one before it, and noise turns into spirals.

let colors = sequence(0, 330, 30).map(|hue| `hsl(${hue}, 80%, 55%)`);
let count = colors.len();
set_rule(#{
    name: "Cyclic",
    states: count,
    colors: colors,
    neighborhood: "von neumann",
    next: |c| {
        let eater = (c.state + 1) % count;
        if c.count(eater) > 0 { eater } else { c.state }
    },
});
torus(78, 38);
live();
fill(colors.map(|_color| 1));

say("Droplets grow out of the noise, and spirals out of the droplets");
speed(20);
step(360);
let before = snapshot();
step(count);
print(if snapshot() == before { `The spirals turn once in ${count} generations.` } else { "It is still restless." });
