//! Search results that are shared, replaced or annotated.

use serde_json::{Value, json};

use super::folder::listing;
use crate::support::Home;

fn result(home: &Home, name: &str) -> Value {
    serde_json::from_str(&home.read(name)).unwrap()
}

fn edit(home: &Home, name: &str, change: impl FnOnce(&mut Value)) {
    let mut json = result(home, name);
    change(&mut json);
    home.write(name, &json.to_string());
}

/// Runs the lines at once, and returns when all have ended well.
fn together(home: &Home, lines: impl IntoIterator<Item = String>) {
    std::thread::scope(|scope| {
        lines.into_iter().for_each(|line| drop(scope.spawn(move || home.shell(&line).ok())))
    });
}

#[test]
fn searches_and_merges_share_one_file() {
    let (home, alone) = (Home::new(), Home::new());
    let search =
        |from: u64, soups: u64| format!("search --from {from} --soups {soups} --threads 1 -o c.json");
    together(&home, [search(0, 60), search(60, 40), search(30, 100), search(30, 100)]);
    alone.shell(&search(0, 130)).ok();
    assert_eq!(home.read("c.json"), alone.read("c.json"));
    assert_eq!(listing(&home), ["c.json"]);

    let parts = 130..136;
    parts
        .clone()
        .for_each(|from| drop(home.shell(&format!("search --from {from} --soups 1 -o {from}")).ok()));
    together(&home, parts.map(|from| format!("merge c.json {from} -o c.json")).chain([search(136, 30)]));
    alone.shell(&search(0, 166)).ok();
    assert_eq!(home.read("c.json"), alone.read("c.json"));
    assert_eq!(listing(&home).len(), 7);
}

#[test]
fn merge_keeps_a_copy_of_what_it_would_lose() {
    let home = Home::new();
    for seed in ["a", "b"] {
        home.shell(&format!("search --seed {seed} --soups 5 -o {seed}")).ok();
    }
    home.write("c", "3o!");
    home.shell("merge a -o c").fails(0, "kept as c.old1");
    home.shell("merge b -o c").fails(0, "kept as c.old2");
    assert_eq!(
        [home.read("c.old1"), home.read("c.old2"), home.read("c")],
        ["3o!".into(), home.read("a"), home.read("b")]
    );
    home.write("empty", "");
    for line in ["merge a b -o c", "merge a b -o c", "merge c -o c", "merge a -o empty"] {
        let run = home.shell(line);
        assert_eq!((run.status, run.err.as_str()), (0, ""), "{line}");
    }
    home.shell("merge c c -o c").fails(1, "counted twice");
    let mut permissions = home.path("b").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(home.path("b"), permissions).unwrap();
    home.shell("merge a -o b").fails(1, "read-only");
    assert_eq!(listing(&home), ["a", "b", "c", "c.old1", "c.old2", "empty"]);
}

#[test]
fn a_users_fields_survive() {
    let home = Home::new();
    let exact: Value = serde_json::from_str("[123456789012345678901234567890, 0.10, null]").unwrap();
    home.shell("search --seed s --soups 5 -o a").ok();
    home.shell("search --seed s --from 8 --soups 2 -o b").ok();
    edit(&home, "a", |json| (json["note"], json["parts"][0]["host"]) = ("mine".into(), exact.clone()));
    edit(&home, "b", |json| json["note"] = "yours".into());
    let resumed = home.shell("search --seed s --soups 8 -o a --json").json();
    assert_eq!((&resumed, &resumed["note"]), (&result(&home, "a"), &json!("mine")));

    home.shell("merge a b -o c").ok();
    edit(&home, "c", |json| json["title"] = "all".into());
    assert_eq!(home.shell("merge a b -o c").err, "");
    let sum = result(&home, "c");
    assert_eq!([&sum["note"], &sum["note_2"], &sum["title"]], ["mine", "yours", "all"]);
    let parts =
        json!([{"seed": "s", "from": 0, "soups": 5, "host": exact}, {"seed": "s", "from": 5, "soups": 5}]);
    assert_eq!(sum["parts"], parts);
    edit(&home, "c", |json| json["parts"][1]["host"] = "other".into());
    home.shell("merge a b -o c").fails(0, "kept as c.old1");
}
