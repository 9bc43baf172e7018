// Finds a cloud of cells that turns into your name. Give the name: lifebox run name Ada

let name = if ARGS.is_empty() { "LIFE" } else { ARGS.join(" ") };
let letters = text(name);

// A wide margin makes the search easier, and the cloud larger.
let cloud = letters.predecessor(#{generations: 2, margin: 5});
if cloud == () { throw `no cloud of this size turns into ${name}` }

plane();
live();
place(cloud);
say("It looks like any soup");
sleep(3);

say("But it was found by running Life backwards");
speed(1);
step(2);
print(`In ${generation()} generations, ${cloud.population} cells turn into ${name}.`);
