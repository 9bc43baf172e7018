// What wrote three.boards.
plane(); set_rule("LifeHistory"); place("glider"); step(4);
board("heat é"); torus(12, 8); seed(3);
set_rule(#{
    name: "Heat", fields: #{u: 0.0}, params: #{rate: [0.2, 0.0, 0.25]},
    next: |c| #{u: c.u + c.rate * c.laplacian("u") + c.random()},
});
step(2); set_param("rate", 0.1); step();
board("high"); plane(); set_rule("HighLife"); place("r-pentomino"); step(4);
side_by_side("main");
save("three.boards");
board("heat é"); step(5); print(sum_cells(|c| c.u));
