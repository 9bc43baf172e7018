//! Timing lifebox and other programs from outside.

use std::process::Command;
use std::time::Instant;

pub const LIFEBOX: &str = env!("CARGO_BIN_EXE_lifebox");

pub fn last_line(command: &mut Command) -> Option<String> {
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).lines().last().unwrap_or_default().into())
}

/// The best of three, or the first that takes over two seconds.
fn best(mut measure: impl FnMut() -> Option<f64>) -> Option<f64> {
    let first = measure()?;
    if first > 2.0 { Some(first) } else { Some(first.min(measure()?).min(measure()?)) }
}

pub fn timed(command: &mut Command) -> Option<f64> {
    best(|| {
        let started = Instant::now();
        last_line(command).map(|_| started.elapsed().as_secs_f64())
    })
}

/// For a program that prints its own time.
pub fn self_timed(command: &mut Command) -> Option<f64> {
    best(|| last_line(command)?.parse().ok())
}

pub fn lifebox(simd: &str, threads: &str, args: &[&str]) -> f64 {
    let limits = ["--threads", threads, "--max-memory", "4G"];
    timed(Command::new(LIFEBOX).env("LIFEBOX_SIMD", simd).args(args).args(limits)).expect("lifebox failed")
}
