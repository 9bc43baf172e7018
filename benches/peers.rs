//! lifebox beside Golly and lifelib, on one thread: `cargo bench --bench peers`.
//!
//! A peer that is not installed is left out, as is a pattern of Golly's. `GOLLY_PATTERNS` names Golly's
//! pattern folder, and `PYTHON` an interpreter that has python-lifelib.

use std::path::Path;
use std::process::Command;
use std::time::Instant;

const LIFEBOX: &str = env!("CARGO_BIN_EXE_lifebox");

/// Prints the seconds that stepping takes.
const LIFELIB: &str = "import lifelib, sys, time
pattern = lifelib.load_rules('b3s23').lifetree(memory=4000, n_layers=1).load(sys.argv[1])
start: float = time.perf_counter()
pattern[int(sys.argv[2])].population
print(time.perf_counter() - start)";

/// A name, a script that makes the board, and generations. QuickLife is Golly's best for these.
const CHAOS: [(&str, &str, u64); 6] = [
    ("80×49 torus, B34/S34", r#"set_rule("B34/S34"); fill(0.5)"#, 30_000),
    ("4096² torus", "torus(4096, 4096); fill(0.5)", 1000),
    ("Lidka", r#"plane(); place("lidka")"#, 30_000),
    ("2048² soup", "plane(); fill(0, 0, 2048, 2048, 0.5)", 20_000),
    ("256² soup, B34/S34", r#"plane(); set_rule("B34/S34"); fill(0, 0, 256, 256, 0.5)"#, 3000),
    ("1024² soup, B2n3/S23-q", r#"plane(); set_rule("B2n3/S23-q"); fill(0, 0, 1024, 1024, 0.5)"#, 5000),
];

/// Patterns in Golly's collection, where HashLife is its best.
const REGULAR: [(&str, u64); 4] = [
    ("HashLife/metacatacryst.mc", 1 << 32),
    ("HashLife/unlimited-novelty.mc", 1 << 18),
    ("HashLife/metapixel-galaxy.mc.gz", 1 << 20),
    ("Life/Miscellaneous/twinprimes.rle", 300_000),
];

fn output(program: &str, args: &[&str]) -> Option<String> {
    let output = Command::new(program).args(args).output().ok().filter(|output| output.status.success())?;
    String::from_utf8(output.stdout).ok()
}

/// The best of three, or the first that takes over three seconds.
fn best(measure: impl Fn() -> Option<f64>) -> Option<f64> {
    let first = measure()?;
    if first > 3.0 { Some(first) } else { Some(first.min(measure()?).min(measure()?)) }
}

fn seconds(program: &str, args: &[&str]) -> Option<f64> {
    best(|| {
        let started = Instant::now();
        output(program, args).map(|_| started.elapsed().as_secs_f64())
    })
}

/// Each time leaves out what loading the file takes.
fn compare(name: &str, file: &str, generations: u64, golly_algorithm: &str) {
    let (count, is_regular) = (generations.to_string(), golly_algorithm == "HashLife");
    let ours = |until| seconds(LIFEBOX, &["step", file, "--threads", "1", "--max-memory", "4G", "-n", until]);
    let golly = |until| {
        seconds("bgolly", &["-q", "-q", "-a", golly_algorithm, "-M", "4000", "-m", until, "-i", &count, file])
    };
    let python = std::env::var("PYTHON").unwrap_or("python3".into());
    let lifelib = || best(|| output(&python, &["-c", LIFELIB, file, &count])?.lines().last()?.parse().ok());

    let own = ours(&count).expect("lifebox failed") - ours("0").expect("lifebox failed");
    let peers =
        [golly(&count).and_then(|whole| Some(whole - golly("0")?)), is_regular.then(lifelib).flatten()];
    let [golly, lifelib] =
        peers.map(|time| time.map_or(String::new(), |time| format!("{time:.2} s ({:.1}×)", time / own)));
    println!("| {name} | {generations} | {own:.3} s | {golly} | {lifelib} |");
}

fn main() {
    let folder = tempfile::tempdir().expect("no temporary folder");
    let file = folder.path().join("board.rle").display().to_string();
    println!("| Work | Generations | lifebox | Golly | lifelib |\n|---|--:|--:|--:|--:|");
    for (name, code, generations) in CHAOS {
        let mut sandbox = lifebox::Sandbox::new();
        sandbox.run(&format!("seed(1); {code}")).expect("the script failed");
        sandbox.board().read(lifebox::Board::snapshot).save(&file).expect("cannot save");
        compare(name, &file, generations, "QuickLife");
    }
    let collection = std::env::var("GOLLY_PATTERNS").unwrap_or("/usr/share/golly/Patterns".into());
    for (name, generations) in REGULAR {
        let path = Path::new(&collection).join(name);
        if path.exists() {
            compare(
                name.rsplit('/').next().unwrap_or(name),
                &path.display().to_string(),
                generations,
                "HashLife",
            );
        }
    }
    let search = seconds(LIFEBOX, &["search", "--soups", "20000", "--threads", "1"]).expect("lifebox failed");
    println!("\nSearch: {:.0} soups a second", 20_000.0 / search);
}
