// Five cells that take 1,103 generations to settle.

plane();
live();
place("r-pentomino");

// identify() looks ahead without changing the board.
let fate = identify();

say("The R-pentomino");
sleep(1);
step(20);

say("Conway could not follow it to its end by hand");
speed(60);
step(280);
speed(200);
step(fate.lifespan - generation());

let gliders = fate.census[pattern("glider").apgcode()];
print(`It settles at generation ${generation()}, with ${population()} cells.`);
say(`Settled, and ${gliders} gliders are on their way`);
speed(30);
