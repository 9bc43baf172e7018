// Gosper's glider gun, the first pattern known to grow for ever.

plane();
live();
place("gosper glider gun");

say("Two shuttles collide, and every 30 generations a glider flies off");
speed(20);
step(120);

say("Faster. The view keeps every cell in sight");
speed(200);
step(780);

// The gun is back where it began, so all the other cells belong to gliders.
let gliders = (population() - pattern("gosper glider gun").population) / 5;
print(`After ${generation()} generations it has fired ${gliders} gliders.`);
say("Your turn: A runs, Z and X zoom, ? shows the keys");
speed(30);
