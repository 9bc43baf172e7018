//! Scripts beside Lua, and models beside numba and SciPy: `cargo bench --bench scripts [-- WORD]`.
//!
//! `LUA` names Lua 5.4, and `PYTHON` an interpreter that has numba and SciPy. A peer that is missing is left out.

#[path = "../peers/timing.rs"]
mod timing;

use std::process::Command;

use timing::{LIFEBOX, last_line, lifebox, self_timed, timed};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/benches/scripts");

const SCRIPTS: [&str; 7] = ["digits", "mandelbrot", "calls", "sieve", "rows", "ant", "words"];

/// Each with the side of its torus, and the cells times generations of a run.
const MODELS: [(&str, u64, u64); 4] = [
    ("gray_scott", 512, 250_000_000),
    ("lenia", 256, 30_000_000),
    ("majority", 512, 100_000_000),
    ("ising", 256, 12_000_000),
];

fn peer(variable: &str, usual: &str, file: &str) -> Command {
    let mut command = Command::new(std::env::var(variable).unwrap_or(usual.into()));
    command.arg(format!("{FOLDER}/{file}"));
    command
}

fn beside(own: f64, other: Option<f64>, unit: &str) -> String {
    other.map_or(String::new(), |other| format!("{other:.2} {unit} ({:.1}×)", other / own))
}

fn script(name: &str) {
    let (file, mut lua) = (format!("{FOLDER}/{name}.rhai"), peer("LUA", "lua5.4", &format!("{name}.lua")));
    if let Some(answer) = last_line(&mut lua) {
        assert_eq!(last_line(Command::new(LIFEBOX).args(["run", &file])), Some(answer), "{name}");
    }
    let (own, interpreted) =
        (lifebox("", "1", &["run", &file]), lifebox("", "1", &["run", "--interpret", &file]));
    println!(
        "| {name} | {own:.3} s | {} | {} |",
        beside(own, Some(interpreted), "s"),
        beside(own, timed(&mut lua), "s")
    );
}

fn model(name: &str, side: u64, work: u64) {
    let (file, generations) = (format!("{FOLDER}/{name}.rhai"), work / (side * side));
    let (per_cell, size) =
        (1e9 / (generations * side * side) as f64, [side, generations].map(|n| n.to_string()));
    let [own, avx2, two] = [("", "1"), ("avx2", "1"), ("", "2")]
        .map(|(simd, threads)| per_cell * lifebox(simd, threads, &["run", &file, &size[0], &size[1]]));
    let other = self_timed(peer("PYTHON", "python3", "models.py").arg(name).args(&size));
    let other = beside(own, other.map(|seconds| seconds * per_cell), "ns");
    println!("| {name} | {side}² | {own:.2} ns | {avx2:.2} ns | {other} | {:.1}× |", own / two);
}

fn main() {
    let word = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    println!("| Script | lifebox | `--interpret` | Lua |\n|---|--:|--:|--:|");
    SCRIPTS.into_iter().filter(|name| name.contains(&word)).for_each(script);
    println!("\n| Model | Torus | lifebox | with AVX2 | Peer | Second thread |\n|---|--:|--:|--:|--:|--:|");
    for (name, side, work) in MODELS.into_iter().filter(|model| model.0.contains(&word)) {
        // Round, awkward, and with ten times the cells.
        [side, side - 3, side * 25 / 8].into_iter().for_each(|side| model(name, side, work));
    }
}
