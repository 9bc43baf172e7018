import "lib" as lib;
const MOST = 50;
fn older(age) { if age < global::MOST { age + 1 } else { 0 } }
let weights = [[0, 1, 0], [1, 0, 2], [0, 0, 0]];
let odd = #{range: 0..3, to: 1..=4, letter: 'é', text: "a\"b", flag: true, none: (), bytes: blob(2, 7)};
torus(12, 8); seed(3);
set_rule(#{
    name: "Spots", states: ["empty", "ant", "nest"], colors: ["black", "red", "#0f0"],
    neighborhood: "von neumann", range: 2,
    fields: #{u: 1.0, age: 0}, params: #{rate: [0.2, 0.0, 0.25], jumps: [1, 0, 9]},
    show: #{field: "u", colors: "magma", range: [0.0, 2.0]},
    phases: [
        #{next: |c| #{u: lib::mix(c.u, c.sum("u", weights) / 4.0) + c.rate * c.random()}},
        #{actors: ["ant"], order: "shuffled", act: |c| {
            c.age = older(c.age) + c.jumps * odd.text.len();
            let to = c.pick("empty");
            if to != () { c.swap(to); }
        }},
        #{block: |b| if b.chance(0.25) { [b.se, b.sw, b.ne, b.nw] } else { [b.nw, b.ne, b.sw, b.se] }},
    ],
});
fill([6, 3, 1]); step(4); set_param("rate", 0.1); step(3);
save("spots.npz");
step(5); print([generation(), population(), snapshot().hash(), sum_cells(|c| c.age), sum_cells(|c| c.u), param("rate")]);
