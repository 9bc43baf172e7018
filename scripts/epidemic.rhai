// An epidemic spreads from one case. Give the chance of infection: lifebox run epidemic 0.05

let infection = if ARGS.is_empty() { 0.09 } else { parse_float(ARGS[0]) };
set_rule(#{
    name: "Epidemic",
    states: ["nobody", "healthy", "ill", "immune"],
    colors: ["#101620", "steelblue", "orangered", "silver"],
    next: |c| switch c.state {
        // Each neighbour who is ill is one more chance to catch it.
        1 => if c.chance(1.0 - (1.0 - infection) ** c.count(2)) { 2 } else { 1 },
        2 => if c.chance(0.08) { 3 } else { 2 },
        _ => c.state,
    },
});
set_grid("P78,38");
live();
fill([1, 4]);
place(pattern("block").with_state(2));

say("The ill infect their neighbours, and then recover for good");
speed(20);
let ill = [population(2)];
while population(2) > 0 {
    step();
    ill.push(population(2));
}
plot(ill);
print(`It lasted ${generation()} days. ${population(3)} caught it, and ${population(1)} did not.`);
