//! The examples in the documentation.

use crate::support::{Home, files_in, in_project};

#[test]
fn every_rhai_example_runs() {
    let pages =
        files_in("docs")
            .into_iter()
            .filter(|path| path.ends_with(".md"))
            .chain([in_project("README.md").display().to_string()]);
    let mut count = 0;
    for page in pages {
        let text = std::fs::read_to_string(&page).unwrap();
        // A page's examples share a folder, so one may read what another saved.
        let home = Home::new();
        for (language, command) in [("```rhai\n", &["run", "-"][..]), ("```repl\n", &[])] {
            for example in text.split(language).skip(1).filter_map(|rest| rest.split("```").next()) {
                // One that starts with a file's name is saved under it, for later ones to import.
                let name = example.lines().next().and_then(|line| line.strip_prefix("// "));
                name.filter(|name| name.ends_with(".rhai")).inspect(|name| home.write(name, example));
                let checked = ["check", "test"].into_iter().take(match language {
                    "```repl\n" => 0,
                    _ => 1 + usize::from(example.contains("fn test_")),
                });
                // Only the game gives that one's handlers something to do.
                let whole = std::iter::once(command).filter(|_| name != Some("init.rhai"));
                let checked = checked.map(|tool| home.pipe(&[tool, "-"], example));
                for run in checked.chain(whole.map(|command| home.pipe(command, example))) {
                    assert!(run.status == 0 && run.err.is_empty(), "{page}:\n{example}\n{}", run.err);
                }
                count += 1;
            }
        }
    }
    assert!(count > 70, "{count}");
}
