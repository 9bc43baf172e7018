// Compares rules on one soup, including a rule that is written in Rhai.

fill(0.4);
let start = cells();
live();
speed(60);

let rules = #{
    "Life": "B3/S23",
    "HighLife": "B36/S23",
    "Day & Night": "B3678/S34678",
    "Maze": "B3/S12345",
    "Seeds": "B2/S",
    // Each cell sides with the majority of its 3x3 block.
    "Vote": |block| block.filter(|alive| alive).len() >= 5,
};

for name in rules.keys() {
    clear();
    set_rule(rules[name]);
    paste(start);

    say(`${name}: ${rule()}`);
    step(150);
    print(`${name} (${rule()}): ${start.len()} cells become ${population()}`);
    sleep(1);
}
