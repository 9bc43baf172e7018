// A random soup burns down to ash. Add --seed 7 to get the same one again.

live();
fill(0.35);
let at_first = population();

// A handler runs after every generation.
let fewest = at_first;
on_step(|| fewest = min(fewest, population()));

say("A third of the cells start alive");
sleep(1);
speed(30);
step(90);

say("Order appears by itself: still lifes, blinkers, and now and then a glider");
speed(120);
step(910);
on_step(());

print(`${at_first} cells became ${population()}; the fewest were ${fewest}.`);
say("B adds more cells, and A runs");
speed(30);
