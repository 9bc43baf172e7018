// One cell at a time.
torus(parse_int(ARGS[0]), parse_int(ARGS[0]));
set_rule(#{neighborhood: "von neumann", order: "random", act: |c| {
    let rise = 4.0 * (c.count(c.state) - 2);
    if rise <= 0.0 || c.random() < exp(-rise / 2.3) { c.state = 1 - c.state; }
}});
fill(0.5);
step(parse_int(ARGS[1]));
