//! The `lifebox` program.

#[global_allocator]
static ALLOCATOR: lifebox::CountingAllocator = lifebox::CountingAllocator;

fn main() -> ! {
    lifebox::run_program()
}
