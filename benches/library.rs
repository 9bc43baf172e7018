//! The library's speed on each kind of work: `cargo bench --features bench --bench library`.

#![allow(missing_docs)]

use criterion::{BatchSize, Criterion, criterion_group, criterion_main};
use lifebox::{Algorithm, Board, Budget, CountingAllocator, Pattern, Sandbox};

#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

/// The board that a script leaves.
fn board(code: &str) -> Board {
    let mut sandbox = Sandbox::new();
    sandbox.run(&format!("seed(1); {code}")).unwrap();
    sandbox.board().read(Board::clone)
}

fn stepping(bench: &mut Criterion) {
    let cases = [
        ("8192x8192 torus x 2000", "torus(8192, 8192); fill(0.5)", 2000, Algorithm::Dense),
        (
            "8192x8192 soup on the plane x 2000",
            "plane(); fill(0, 0, 8192, 8192, 0.5)",
            2000,
            Algorithm::Tiles,
        ),
    ];
    for (name, code, generations, algorithm) in cases {
        let mut start = board(code);
        start.set_algorithm(algorithm);
        for threads in [1, 2] {
            let budget = Budget::new().with_threads(threads);
            // The first step converts the cells, which one thread does.
            let ready = || {
                let mut board = start.clone();
                budget.run(|| board.step(32)).unwrap();
                board
            };
            let step = |board: &mut Board| budget.run(|| board.step(generations)).unwrap();
            bench.bench_function(&format!("{name}, {threads} threads"), |timer| {
                timer.iter_batched_ref(ready, step, BatchSize::PerIteration)
            });
        }
    }
}

fn scripts(bench: &mut Criterion) {
    for (grid, code) in
        [("torus", "torus(256, 256); fill(0.5)"), ("plane", "plane(); fill(0, 0, 256, 256, 0.5)")]
    {
        let (start, mut sandbox) = (board(code), Sandbox::new());
        for script in ["step(1000)", "for i in 0..1000 { step(); population(); }"] {
            bench.bench_function(&format!("256x256 {grid}: {script}"), |timer| {
                timer.iter(|| {
                    sandbox.board().edit(|board| *board = start.clone());
                    sandbox.run(script).unwrap();
                });
            });
        }
    }
}

fn reading(bench: &mut Criterion) {
    let text = board("plane(); fill(0, 0, 4096, 4096, 0.5)").snapshot().to_rle().unwrap();
    bench.bench_function("reading a 4096x4096 soup", |timer| {
        timer.iter(|| Pattern::from_reader(text.as_bytes()).unwrap())
    });
}

fn drawing(bench: &mut Criterion) {
    let fleet = board(r#"plane(); paste(soup("a").tile(30000, 30000, 48, 48))"#).snapshot();
    assert!(fleet.population() > 100_000_000_000);
    bench.bench_function("60 frames of 1e11 cells at 200x60", |timer| {
        timer.iter(|| lifebox::draw_frames(&fleet, 60).unwrap())
    });
}

/// Soups that fill the screen, in which every part changes on every frame.
fn pictures(bench: &mut Criterion) {
    for pixels in [0.5, 1.0, 4.0, 16.0] {
        let [width, height] = [1600.0, 900.0].map(|side: f64| (side / pixels).ceil());
        let mut soup = board(&format!("torus({width}, {height}); fill(0.5)"));
        let frames: Vec<Pattern> = (0..30).map(|_| soup.step(1).map(|()| soup.snapshot()).unwrap()).collect();
        for protocol in ["kitty", "sixel"] {
            let draw = || lifebox::draw_pictures(&frames, pixels, protocol == "sixel").unwrap();
            let name = format!("30 frames of a soup at 1600x900, {pixels} pixels to a cell, {protocol}");
            let mut size = None;
            bench.bench_function(&name, |timer| timer.iter(|| size = Some(draw())));
            size.iter().for_each(|bytes| println!("{} KB a frame\n", bytes / 30_000));
        }
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default().sample_size(10).warm_up_time(std::time::Duration::from_millis(500)).measurement_time(std::time::Duration::from_secs(2));
    targets = stepping, scripts, reading, drawing, pictures
}
criterion_main!(benches);
