// Two real fields.
torus(parse_int(ARGS[0]), parse_int(ARGS[0]));
set_rule(#{fields: #{a: 1.0, b: 0.0}, next: |c| {
    let reaction = c.a * c.b * c.b;
    #{a: c.a + 0.2 * c.laplacian("a") - reaction + 0.04 * (1.0 - c.a), b: c.b + 0.1 * c.laplacian("b") + reaction - 0.1 * c.b}
}});
each_cell(|c| { c.b = 0.1 + 0.3 * c.random(); });
step(parse_int(ARGS[1]));
