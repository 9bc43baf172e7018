//! Which files a script may replace on a later run.

use crate::support::Home;

const SAVES: &str = r#"
    fill(0.5); save("a.rle"); save("a.mc.gz"); save("a.png"); gif("a.gif", 2); plot([random()], "a.csv");
    parallel_map(0..3, |i| save(`${i}.svg`));
"#;

#[test]
fn a_script_file_replaces_what_it_wrote_until_that_is_changed() {
    let home = Home::new();
    home.write("mine.rhai", SAVES);
    home.shell("run mine.rhai --threads 2").ok();
    home.write("mine.rhai", &format!("// edited\n{SAVES}"));
    home.shell("../work/mine.rhai").ok();
    home.pipe(&[], ":run mine.rhai").ok();
    home.write("a.csv", "my own figures");
    home.shell("run mine.rhai").fails(1, "has changed since");
    assert_eq!(home.read("a.csv"), "my own figures");
}

#[test]
fn nothing_else_counts_as_the_same_script() {
    let (home, code) = (Home::new(), r#"save("a.rle")"#);
    ["mine.rhai", "theirs/mine.rhai"].iter().for_each(|name| home.write(name, code));
    home.shell("run mine.rhai").ok();
    home.shell("run theirs/mine.rhai").fails(1, "--overwrite");
    home.pipe(&[], ":run mine.rhai\nsave b.rle").ok();
    home.write("mine.rhai", r#"save("b.rle")"#);
    home.shell("run mine.rhai").fails(1, "--overwrite");
    for args in [&["run", "-"], &["eval", code]] {
        let home = Home::new();
        home.pipe(args, code).ok();
        home.pipe(args, code).fails(1, "--overwrite");
    }
}

#[test]
fn a_file_that_was_written_outside_needs_the_same_leave_again() {
    let home = Home::new();
    home.write("mine.rhai", r#"save("../a.rle")"#);
    home.shell("run mine.rhai --allow-write ..").ok();
    home.shell("run mine.rhai").fails(1, "--allow-write");
}
