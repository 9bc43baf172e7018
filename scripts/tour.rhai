// A captioned tour of the rules of Life. Start here.

// Shows a pattern, says something about it, and lets it run.
fn scene(p, generations, pace, caption) {
    clear();
    place(p);
    say(caption);
    sleep(2);
    speed(pace);
    step(generations);
    sleep(1);
}

torus(38, 19);
live();

scene("OO", 1, 1, "A cell with fewer than two neighbours dies");
scene("block", 2, 2, "With two or three it lives on");
scene("O.O\n.O.\nO.O", 1, 1, "With more than three it dies: watch the middle");
scene("OO\nO.", 1, 1, "A dead cell with exactly three comes alive");
scene("blinker", 6, 3, "That is all. Yet some shapes blink,");
scene("glider", 32, 10, "some walk,");
scene("lwss", 76, 20, "some fly,");
scene("diehard", 130, 30, "and some take a long time to make up their minds");

print("The tour is over. `lifebox scripts` lists more to watch.");
say("Your turn: arrows move, Space draws, A runs");
speed(10);
