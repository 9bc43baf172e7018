//! Runs a script in the sandbox, with a function of the host's own: `cargo run --example embed`.

use std::time::Duration;

use lifebox::rhai::EvalAltResult;
use lifebox::{Budget, CountingAllocator, Pattern, Sandbox};

// With this, the memory limit is exact.
#[global_allocator]
static ALLOCATOR: CountingAllocator = CountingAllocator;

fn main() -> lifebox::Result<()> {
    let mut sandbox = Sandbox::new();
    sandbox.set_budget(Budget::new().with_timeout(Duration::from_secs(1)).with_max_memory(64 << 20));

    // Patterns pass between Rust and Rhai as they are, and `?` turns our errors into Rhai's.
    sandbox.engine_mut().register_fn("row", |length: i64| -> Result<Pattern, Box<EvalAltResult>> {
        Ok(Pattern::from_cells((0..length).map(|x| (x, 0)))?)
    });

    sandbox.run(
        r#"
        place(row(10));
        step(2);
        print(`A row of ten becomes a ${identify().name}.`);
        "#,
    )?;
    println!("The host sees {} cells.", sandbox.board().read(|board| board.population()));

    if let Err(error) = sandbox.run("loop {}") {
        println!("A runaway script is stopped: {:?}", error.kind());
    }
    Ok(())
}
