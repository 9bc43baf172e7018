//! Paths that change between being judged and being used.

use std::cell::RefCell;
use std::os::unix::fs::symlink;

use super::*;
use crate::format::stream_error;

/// A folder `in` that scripts may use, and what they must not reach: `out` and `in/.git`.
struct Scene {
    root: tempfile::TempDir,
    files: Files,
}

impl Scene {
    fn new() -> Self {
        let mut scene = Self { root: tempfile::tempdir().unwrap(), files: Files::default() };
        for folder in ["in/sub", "in/.git", "out"] {
            fs::create_dir_all(scene.path(folder)).unwrap();
            fs::write(scene.path(folder).join("a.rle"), folder).unwrap();
        }
        let inside = scene.path("in");
        scene.files.allow_read(&inside).and(scene.files.allow_write(&inside)).unwrap();
        scene.files.start_run();
        scene
    }

    fn path(&self, name: &str) -> PathBuf {
        self.root.path().canonicalize().unwrap().join(name)
    }

    fn create(&self, name: &str) -> Result<Destination> {
        self.files.destination(&self.path(name), &resolve(&self.path(name))?)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }
}

fn swap_for_link(path: &Path, target: &str) {
    fs::rename(path, path.with_file_name("moved")).unwrap();
    symlink(target, path).unwrap();
}

fn save(destination: &Destination) -> Result<()> {
    destination.write(|out| out.write_all(b"new").map_err(stream_error))
}

#[test]
fn a_link_that_appears_after_the_check_is_not_followed() {
    for (name, target) in [
        ("in/sub", "../out"),
        ("in/sub", ".git"),
        ("in/sub/a.rle", "../../out/a.rle"),
        ("in/sub/a.rle", "moved"),
    ] {
        let scene = Scene::new();
        let real = resolve(&scene.path("in/sub/a.rle")).unwrap();
        assert_eq!(std::io::read_to_string(exact::open_file(&real).unwrap()).unwrap(), "in/sub");
        swap_for_link(&scene.path(name), target);
        assert!(real.exists() && exact::open_file(&real).is_err(), "{name} to {target}");
    }
}

#[test]
fn the_answer_to_a_question_covers_only_the_place_it_named() {
    thread_local!(static FOLDER: RefCell<PathBuf> = RefCell::default());
    for writes in [false, true] {
        let scene = Scene::new();
        FOLDER.set(scene.path("in/sub"));
        let ask = |_: &str| {
            FOLDER.with_borrow(|folder| swap_for_link(folder, ".git"));
            true
        };
        let mut files = Files { ask: Some(ask), ..Files::default() };
        let outcome = match writes {
            true => files.write(&scene.path("in/sub/b.rle"), save),
            false => files.open(&scene.path("in/sub/a.rle")).map(drop),
        };
        assert!(outcome.unwrap_err().to_string().contains("changed while"));
    }
}

#[test]
fn a_save_stays_in_the_folder_that_was_judged() {
    let mut scene = Scene::new();
    scene.files.may_overwrite = true;
    let destination = scene.create("in/sub/a.rle").unwrap();
    swap_for_link(&scene.path("in/sub"), "../out");
    save(&destination).unwrap();
    assert_eq!([scene.read("out/a.rle"), scene.read("in/moved/a.rle")], ["out", "new"]);

    let destination = scene.create("in/b.rle").unwrap();
    symlink("../out/a.rle", scene.path("in/b.rle")).unwrap();
    assert!(save(&destination).is_err());
    assert_eq!(scene.read("out/a.rle"), "out");
}

#[test]
fn a_file_that_appears_during_a_save_is_not_replaced() {
    let scene = Scene::new();
    let destination = scene.create("in/b.rle").unwrap();
    let outcome = destination.write(|_| fs::write(scene.path("in/b.rle"), "theirs").map_err(stream_error));
    assert!(outcome.unwrap_err().to_string().contains("exists"));
    assert_eq!(scene.read("in/b.rle"), "theirs");
}

#[cfg(target_os = "linux")]
#[test]
fn a_pipe_that_appears_after_the_check_is_not_waited_for() {
    let scene = Scene::new();
    let path = scene.path("in/pipe.rle");
    rustix::fs::mkfifoat(rustix::fs::CWD, &path, rustix::fs::Mode::RWXU).unwrap();
    assert!(exact::open_file(&path).is_err());
}

#[test]
fn a_dangling_link_is_judged_by_where_it_leads() {
    let scene = Scene::new();
    for (target, cause) in [
        ("../out/new.rle", "outside the folders"),
        (".git/new.rle", "hidden"),
        ("new.sh", "scripts write only"),
        ("link.rle", "broken link"),
    ] {
        symlink(target, scene.path("in/link.rle")).unwrap();
        let refusal = scene.create("in/link.rle").map(drop).unwrap_err();
        assert!(refusal.kind() == ErrorKind::Refused && refusal.to_string().contains(cause), "{refusal}");
        fs::remove_file(scene.path("in/link.rle")).unwrap();
    }
    symlink("sub/new.rle", scene.path("in/link.rle")).unwrap();
    save(&scene.create("in/link.rle").unwrap()).unwrap();
    assert!(scene.path("in/link.rle").is_symlink() && scene.read("in/sub/new.rle") == "new");
}
