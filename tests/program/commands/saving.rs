//! Saves through links and devices, and saves that are cut short.

use std::os::unix::fs::symlink;

use super::folder::listing;
use crate::support::{Home, PROGRAM};

#[test]
fn every_save_follows_a_dangling_link() {
    let home = Home::new();
    for (name, line) in [
        ("a.rle", "step glider -o a.rle"),
        ("b.json", "search --soups 1 -o b.json"),
        ("c.json", "merge b.json -o c.json"),
        ("d.png", r#"eval save("d.png")"#),
        ("e.gif", r#"eval gif("e.gif",1)"#),
        ("f.csv", r#"eval plot([1],"f.csv")"#),
    ] {
        let target = format!("real-{name}");
        symlink(&target, home.path(name)).unwrap();
        home.shell(line).ok();
        assert!(home.path(name).is_symlink() && home.path(&target).is_file(), "{line}");
    }
}

#[test]
fn a_pipe_that_the_user_names_is_used_as_it_is() {
    let home = Home::new();
    assert!(home.shell("search --soups 1 -o /dev/stdout").ok().contains("\"soups\": 1"));
    home.write("a.rhai", "print(read(ARGS[0]).population)");
    assert_eq!(home.pipe(&["run", "a.rhai", "/dev/stdin"], "3o!").ok(), "3");
}

#[test]
fn a_limit_on_file_size_leaves_the_old_file_and_no_other() {
    let home = Home::new();
    home.write("a.rle", "3o!");
    let script =
        r#"ulimit -c 0; ulimit -f 8; exec "$0" eval 'torus(600, 600); fill(0.5); save("a.rle")' --overwrite"#;
    let mut shell = std::process::Command::new("sh");
    let output = shell
        .args(["-c", script, PROGRAM])
        .current_dir(home.path(""))
        .envs(home.environment())
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert_eq!((listing(&home), home.read("a.rle")), (vec!["a.rle".into()], "3o!".into()));
}

#[cfg(target_os = "linux")]
#[test]
fn a_killed_save_leaves_the_old_file_and_no_other() {
    use rustix::process::{Pid, Signal, kill_process};

    for signal in [Signal::TERM, Signal::KILL] {
        let home = Home::new();
        home.write("a.gif", "old");
        let code = r#"pattern("blinker").gif("a.gif", 10000, #{scale: 200})"#;
        let mut child = home.command(&["eval", code, "--overwrite", "--timeout", "60"]).spawn().unwrap();
        let (open_files, folder) =
            (format!("/proc/{}/fd", child.id()), home.path("").canonicalize().unwrap());
        let is_writing = || {
            let mut files =
                std::fs::read_dir(&open_files).into_iter().flatten().flatten().map(|entry| entry.path());
            files.any(|file| {
                file.read_link().is_ok_and(|target| target.parent() == Some(&folder))
                    && file.metadata().is_ok_and(|found| found.len() > 0)
            })
        };
        while !is_writing() {
            assert!(child.try_wait().unwrap().is_none(), "it never began to write");
            std::thread::sleep(std::time::Duration::from_millis(5));
        }
        kill_process(Pid::from_child(&child), signal).unwrap();
        child.wait().unwrap();
        assert_eq!((listing(&home), home.read("a.gif")), (vec!["a.gif".into()], "old".into()));
    }
}

#[test]
fn printed_rle_that_golly_would_misread_has_its_warning() {
    Home::new().shell("step glider -n 1e10 -o -").fails(0, "Golly");
}
