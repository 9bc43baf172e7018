// An epidemic spreads from one case. Give the chance of infection: lifebox run epidemic 0.05

let infection = if ARGS.is_empty() { 0.09 } else { parse_float(ARGS[0]) };
live();
set_grid(`P${view_size().width},${view_size().height}`);
set_rule(#{
    name: "Epidemic",
    states: ["nobody", "healthy", "ill", "immune"],
    colors: ["#101620", "steelblue", "orangered", "silver"],
    params: #{infection: [infection, 0.0, 1.0], recovery: [0.08, 0.01, 1.0]},
    next: |c| switch c.state {
        // Each neighbour who is ill is one more chance to catch it.
        1 => if c.chance(1.0 - (1.0 - c.infection) ** c.count("ill")) { "ill" },
        2 => if c.chance(c.recovery) { "immune" },
    },
});
fill([1, 4]);
place(pattern("block").with_state("ill"));

monitor("ill", || population("ill"));
say("The ill infect their neighbours, and then recover for good");
speed(20);
while population("ill") > 0 { step(); }
if screen() == () { plot(monitored().map(|row| row.ill)); }
print(`It lasted ${generation()} days. ${population("immune")} caught it, and ${population("healthy")} did not.`);
