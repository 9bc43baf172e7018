// Checks that an eater eats: finds the lanes on which a glider vanishes and leaves it whole.

// With --live, shows one try.
fn watch(scene, caption) {
    if screen() == () { return; }
    clear();
    plane();
    paste(scene);
    fit(rect(-20, -12, 36, 24));
    say(caption);
    speed(50);
    step(80);
    sleep(0.4);
}

let eater = pattern("eater");
let glider = pattern("glider");
let meals = [];

for lane in -8..=8 {
    // The glider flies south-east, so it starts far to the north-west.
    let scene = eater + glider.at(lane - 12, -12);
    let after = scene.evolve(120);

    let outcome = if after == eater {
        meals.push(scene);
        "eaten"
    } else if after == eater + (scene - eater).evolve(120) {
        "missed"
    } else {
        "crashed"
    };
    watch(scene, `A glider comes down lane ${lane}`);
    print(`lane ${lane}: ${outcome}`);
}

assert(meals.len() > 0, "the eater ate nothing");
watch(meals[0], "On the right lane, the eater is whole again");
show(meals[0]);
