// Wide weights.
torus(parse_int(ARGS[0]), parse_int(ARGS[0]));
let weights = sequence(-12, 12).map(|y| sequence(-12, 12).map(|x| exp(-((hypot(x * 1.0, y * 1.0) - 6.0) ** 2) / 8.0) / 189.0));
set_rule(#{fields: #{a: 0.0}, next: |c| {
    let growth = 2.0 * exp(-((c.sum("a", weights) - 0.25) ** 2) / 0.003) - 1.0;
    #{a: (c.a + 0.1 * growth).clamp(0.0, 1.0)}
}});
each_cell(|c| { c.a = 0.5 * c.random(); });
step(parse_int(ARGS[1]));
