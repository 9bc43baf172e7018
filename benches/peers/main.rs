//! lifebox beside Golly and lifelib on one thread, and then on two: `cargo bench --bench peers [-- WORD]`.
//!
//! `GOLLY` names a folder with Golly's `bgolly`, `Patterns` and `Rules`, and `PYTHON` an interpreter that
//! has python-lifelib, whose tile engine also needs a C++ compiler. A peer that is missing is left out.
//! `DEMONOID` names a file with the 0hd Demonoid.

mod timing;
mod work;

use std::path::Path;
use std::process::Command;

use timing::{LIFEBOX, last_line, lifebox, self_timed, timed};
use work::{Lifelib, RANDOM_RULE, Start, WORK, Work};

/// The values of `LIFEBOX_SIMD`, and the C++ compiler's names for the same.
const INSTRUCTION_SETS: [(&str, &str); 2] = [("", "native"), ("avx2", "haswell")];

const SOUPS: &str = "20000";

const DEMONOID_GENERATIONS: &str = "131072";

/// Prints the seconds that stepping takes. With -1 layers, it is StreamLife.
const LIFELIB_HASHLIFE: &str = "import lifelib, sys, time
pattern = lifelib.load_rules('b3s23').lifetree(memory=4000, n_layers=int(sys.argv[3])).load(sys.argv[1])
start: float = time.perf_counter()
pattern[int(sys.argv[2])].population
print(time.perf_counter() - start)";

/// Makes lifelib's headers for Life, and prints where they are.
const LIFELIB_HEADERS: &str = "import lifelib.autocompile
lifelib.autocompile.generate_code(['b3s23'])
print(lifelib.__path__[0])";

struct Peers {
    golly: String,
    python: String,
    /// lifelib's tile engine for each instruction set.
    tiles: [String; 2],
}

impl Peers {
    fn find(scratch: &Path) -> Self {
        let python = std::env::var("PYTHON").unwrap_or("python3".into());
        let headers = last_line(Command::new(&python).args(["-c", LIFELIB_HEADERS])).unwrap_or_default();
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("benches/peers/lifelib_tiles.cpp");
        let tiles = INSTRUCTION_SETS.map(|(_, processor)| {
            let program = scratch.join(processor).display().to_string();
            let flags =
                ["-O3", "-w", "-std=c++11", &format!("-march={processor}"), "-I", &headers, "-o", &program];
            last_line(Command::new("c++").args(flags).arg(&source));
            program
        });
        Self { golly: std::env::var("GOLLY").unwrap_or(".".into()), python, tiles }
    }

    fn tiles(&self, subject: &str, count: &str) -> [Option<f64>; 2] {
        self.tiles.each_ref().map(|program| self_timed(Command::new(program).args([subject, count])))
    }

    fn hashlife(&self, file: &str, count: &str, layers: &str) -> [Option<f64>; 2] {
        [self_timed(Command::new(&self.python).args(["-c", LIFELIB_HASHLIFE, file, count, layers])); 2]
    }

    /// Each time leaves out what loading the file takes. Returns Golly's time over ours.
    fn compare(&self, work: &Work, name: &str, file: &str) -> Option<f64> {
        let (count, rules) = (work.generations.to_string(), format!("{}/Rules/", self.golly));
        let tables = if Path::new(&rules).is_dir() { &rules } else { "." };
        let step =
            |simd, until| lifebox(simd, "1", &["step", file, "--json", "-n", until, "--rules", tables]);
        let golly = |until| {
            let flags = [
                "-q",
                "-q",
                "-a",
                work.algorithm,
                "-s",
                &rules,
                "-M",
                "4000",
                "-m",
                until,
                "-i",
                &count,
                file,
            ];
            timed(Command::new(format!("{}/bgolly", self.golly)).args(flags))
        };
        let own = INSTRUCTION_SETS.map(|(simd, _)| step(simd, &count) - step(simd, "0"));
        let lifelib = match work.lifelib {
            Lifelib::None => [None; 2],
            Lifelib::Tiles => self.tiles(file, &count),
            Lifelib::HashLife => self.hashlife(file, &count, "1"),
        };
        let golly = golly(&count).and_then(|whole| Some(whole - golly("0")?));
        print_row(name, &count, own, golly, lifelib);
        golly.map(|golly| golly / own[0])
    }
}

fn print_row(name: &str, count: &str, own: [f64; 2], golly: Option<f64>, lifelib: [Option<f64>; 2]) {
    let ratios = |times: [Option<f64>; 2]| match times {
        [Some(native), Some(avx2)] => {
            format!("{native:.2} s ({:.1}×, {:.1}×)", native / own[0], avx2 / own[1])
        }
        _ => String::new(),
    };
    println!(
        "| {name} | {count} | {:.3} s | {:.3} s | {} | {} |",
        own[0],
        own[1],
        ratios([golly; 2]),
        ratios(lifelib)
    );
}

/// Without what loading the file takes.
fn stepping(simd: &str, threads: &str, file: &str, count: &str) -> f64 {
    let step = |until| lifebox(simd, threads, &["step", file, "--json", "-n", until]);
    step(count) - step("0")
}

fn print_threads(name: &str, time: impl Fn(&str) -> f64) {
    let (one, two) = (time("1"), time("2"));
    println!("| {name} | {one:.2} s | {two:.2} s | {:.2}× |", one / two);
}

fn file_for(work: &Work, seed: u32, scratch: &Path, golly: &str) -> String {
    match work.start {
        Start::Script(code) => {
            let code = format!("seed({seed}); {code}; save(\"board.rle\")");
            last_line(Command::new(LIFEBOX).current_dir(scratch).args(["eval", &code, "--overwrite"]))
                .expect("the script failed");
            scratch.join("board.rle").display().to_string()
        }
        Start::Golly(path) => format!("{golly}/Patterns/{path}"),
    }
}

fn main() {
    let word = std::env::args().skip(1).find(|arg| !arg.starts_with('-')).unwrap_or_default();
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let peers = Peers::find(scratch);
    println!("| Work | Count | lifebox | with AVX2 | Golly | lifelib |\n|---|--:|--:|--:|--:|--:|");
    for work in WORK.iter().filter(|work| work.name.contains(&word)) {
        let file = file_for(work, 1, scratch, &peers.golly);
        if Path::new(&file).exists() {
            peers.compare(work, work.name, &file);
        }
    }
    if RANDOM_RULE.name.contains(&word) {
        let ratio = |seed| {
            let file = file_for(&RANDOM_RULE, seed, scratch, &peers.golly);
            let rule = last_line(Command::new(LIFEBOX).args([
                "eval",
                &format!("load({file:?}); rule()"),
                "--allow-read",
                &file,
            ]))?;
            peers.compare(&RANDOM_RULE, &rule, &file)
        };
        let mut ratios: Vec<_> = (1..=20).filter_map(ratio).collect();
        ratios.sort_by(f64::total_cmp);
        println!("| {} | | | | {ratios:.1?} | |", RANDOM_RULE.name);
    }
    if "soup search".contains(&word) {
        let own = INSTRUCTION_SETS.map(|(simd, _)| lifebox(simd, "1", &["search", "--soups", SOUPS]));
        print_row("soup search", SOUPS, own, None, peers.tiles("soups", SOUPS));
    }
    let demonoid = std::env::var("DEMONOID").ok().filter(|_| "0hd Demonoid".contains(&word));
    if let Some(file) = &demonoid {
        let own = INSTRUCTION_SETS.map(|(simd, _)| stepping(simd, "1", file, DEMONOID_GENERATIONS));
        print_row(
            "0hd Demonoid",
            DEMONOID_GENERATIONS,
            own,
            None,
            peers.hashlife(file, DEMONOID_GENERATIONS, "-1"),
        );
    }

    println!("\n| Work | One thread | Two | Gain |\n|---|--:|--:|--:|");
    for work in WORK.iter().filter(|work| work.name.contains(&word) && work.lifelib == Lifelib::HashLife) {
        if let Start::Golly(path) = work.start
            && let file = format!("{}/Patterns/{path}", peers.golly)
            && Path::new(&file).exists()
        {
            print_threads(work.name, |threads| stepping("", threads, &file, &work.generations.to_string()));
        }
    }
    if let Some(file) = &demonoid {
        print_threads("0hd Demonoid", |threads| stepping("", threads, file, DEMONOID_GENERATIONS));
    }
    if "parallel_map".contains(&word) {
        let sweep = "parallel_map(0..10000, |i| { fill(0.3); step(2000); population() }).len()";
        print_threads("parallel_map", |threads| lifebox("", threads, &["eval", sweep, "--seed", "1"]));
    }
}
