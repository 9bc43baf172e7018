// Sharks and fish chase each other in waves round Dewdney's planet.
//
// Both wander, and breed when they are old enough. A shark eats a fish beside it, or starves.
// Try: the sharks' curve follows that of the fish. Let sharks go longer without food: do they
// gain by it? If one kind dies out, draw some more with the mouse.

live();
torus(view_size().width, view_size().height);
set_rule(#{
    name: "Wa-Tor",
    states: ["water", "fish", "shark"],
    colors: ["#0a1f3c", "#2ec4b6", "#ff5a5f"],
    neighborhood: "von neumann",
    fields: #{age: 0, hunger: 0},
    params: #{fish_breed: [3, 1, 20], sharks_breed: [10, 1, 20], starve: [3, 1, 20]},
    actors: ["fish", "shark"],
    act: |c| {
        let is_shark = c.state == 2;
        let to = if is_shark { c.pick("fish") };
        if to != () {
            to.clear();
            c.hunger = 0;
        } else if is_shark {
            c.hunger += 1;
            if c.hunger >= c.starve { c.clear(); return; }
        }
        c.age += 1;
        if to == () { to = c.pick("water"); }
        if to == () { return; }
        c.swap(to);
        // The young one is left where its parent was.
        if to.age >= if is_shark { c.sharks_breed } else { c.fish_breed } {
            to.age = 0;
            c.state = to.state;
        }
    },
});
fill([14, 5, 1]);
each_cell(|c| if c.state > 0 { c.age = c.random(0..4); });

monitor("fish", || population("fish"));
monitor("sharks", || population("shark"));
say("Many fish feed many sharks, who leave few fish");
speed(15);
autostart();
if screen() != () { return; }

// Without a terminal, measure.
step(600);
let rows = monitored().extract(100);
for kind in ["fish", "sharks"] {
    let counts = rows.map(|row| row[kind]);
    print(`The ${kind} swing between ${counts.min()} and ${counts.max()}, around ${counts.mean().to_fixed(0)}.`);
}
