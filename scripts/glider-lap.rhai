// A glider circles the 80x49 torus until it is exactly where it began.

live();
place("glider", 2, 2);
let start = snapshot();

say("A glider moves one cell diagonally every four generations");
step(24);

say("The edges are joined, so it leaves at the bottom and comes back at the top");
speed(100);
step(376);

say("80 and 49 share no factor, so the way home is a long one");
speed(4000);
while snapshot() != start {
    step(4);
}

assert_eq(generation(), 4 * 80 * 49);
print(`The glider is home after ${generation()} generations.`);
say("Home again");
speed(10);
