// States, a wider neighbourhood and a choice.
torus(parse_int(ARGS[0]), parse_int(ARGS[0]));
set_rule(#{states: 2, range: 2, next: |c| {
    let votes = c.count(1) + c.state;
    if votes == 12 || votes > 13 { 1 } else { 0 }
}});
fill(0.5);
step(parse_int(ARGS[1]));
