// Brian's Brain: cells fire, rest and recover, and nearly everything flies.

set_rule(#{
    name: "Brain",
    states: ["ready", "firing", "resting"],
    colors: ["#101620", "white", "dodgerblue"],
    next: |c| switch c.state {
        0 => if c.count(1) == 2 { 1 } else { 0 },
        1 => 2,
        _ => 0,
    },
});
torus(78, 38);
live();
fill(29, 9, 20, 20, [2, 1, 1]);

say("A cell fires when exactly two neighbours do, and then it must rest");
sleep(1);
speed(15);
step(300);
print(`After ${generation()} generations, ${population(1)} cells are firing.`);
