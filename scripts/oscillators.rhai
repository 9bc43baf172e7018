// A gallery of oscillators, each with the period that identify() finds.

live();

let names = [
    "galaxy", "blinker", "pulsar", "toad", "pinwheel",
    "beacon", "pentadecathlon", "clock", "figure eight", "mold",
    "tumbler", "caterer", "octagon", "fumarole", "unix",
];

for (name, index) in names {
    // Five to a row, each in the middle of its own 16x15 space.
    let p = pattern(name);
    let x = index % 5 * 16 + 8 - p.width / 2;
    let y = index / 5 * 15 + 9 - p.height / 2;
    place(p, x, y);

    say(`${name}: period ${p.identify().period}`);
    step(8);
}

print(`Together they repeat every ${identify().period} generations.`);
say("Press A to run, or move to one and press I");
