//! The README and docs/ are run as they are written.
//!
//! A block that begins with a comment naming a file is written to that file. In a `console` block
//! each `$ turnorder` line is run, and must print the lines after it; `...` stands for any.

use std::fs;

use crate::support::*;

/// The language and text of each fenced block.
fn blocks(page: &str) -> Vec<(String, String)> {
    let text = fs::read_to_string(project(page)).unwrap();
    let fenced = text.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n'));
    fenced.map(|(language, text)| (language.into(), text.into())).collect()
}

fn matches(expected: &[&str], actual: &[&str]) -> bool {
    match expected {
        [] => actual.is_empty(),
        ["...", rest @ ..] => (0..=actual.len()).any(|from| matches(rest, &actual[from..])),
        [line, rest @ ..] => {
            actual.first().is_some_and(|first| first.trim_end() == *line)
                && matches(rest, &actual[1..])
        }
    }
}

fn run_page(page: &str) {
    let folder = Folder::new();
    for example in fs::read_dir(project("examples")).unwrap().map(Result::unwrap) {
        folder.write(
            &format!("examples/{}", example.file_name().display()),
            fs::read(example.path()).unwrap(),
        );
    }
    for (language, text) in blocks(page) {
        let named = text.lines().next().and_then(|line| line.strip_prefix("# "));
        if let Some(name) = named.filter(|name| name.contains('.') && !name.contains(' ')) {
            folder.write(name, &text);
        }
        for example in text.split("$ turnorder ").skip(1).filter(|_| language == "console") {
            let (command, expected) = example.split_once('\n').unwrap();
            let (command, fails) = command
                .split_once("  # exits 1")
                .map_or((command, false), |(command, _)| (command, true));
            let (command, target) = command
                .split_once(" > ")
                .map_or((command, None), |(command, file)| (command, Some(file)));
            let (command, input) = command
                .split_once(" < ")
                .map_or((command, String::new()), |(command, file)| (command, folder.read(file)));
            let run = folder.run_with(command, &input);
            assert_eq!(run.status, i32::from(fails), "{page}: {command}: {}", run.err);
            match target {
                Some(file) => folder.write(file, run.out),
                None => {
                    let printed = if fails { run.out + &run.err } else { run.out };
                    let [wanted, lines] =
                        [expected, &printed].map(|text| text.lines().collect::<Vec<_>>());
                    assert!(matches(&wanted, &lines), "{page}: {command} printed\n{printed}");
                }
            }
        }
    }
}

#[test]
fn the_readme_runs() {
    run_page("README.md");
}

#[test]
fn the_docs_run() {
    for page in fs::read_dir(project("docs")).unwrap().map(|page| page.unwrap().file_name()) {
        if page.to_string_lossy().ends_with(".md") {
            run_page(&format!("docs/{}", page.display()));
        }
    }
}

#[test]
fn every_recipe_uses_all_that_it_names() {
    let sparring = r#"
        [[combatants]]
        name = "Friend"
        team = "party"
        count = 2
        at_zero = "down"
        health = 20
        to_hit = 3
        damage = 9

        [[combatants]]
        name = "Foe"
        team = "foes"
        count = 4
        at_zero = "down"
        health = 25
        to_hit = 7
        damage = 9
        type = "fire"
        target = "random"
        actions = [{ name = "Hex", tags = "spell", uses = 1, damage = 7, save = { stat = "dex_save", dc = 14 } }]
    "#;
    let folder = Folder::new();
    for (_, recipe) in blocks("docs/recipes.md") {
        folder.write("recipe.toml", format!("{recipe}\n{sparring}"));
        assert_has(&folder.out("check recipe.toml"), &["No mistakes found"]);
        let battles = (1..=3).map(|seed| {
            folder.out(&format!("simulate recipe.toml --seed {seed} --no-save --format jsonl"))
        });
        let events: String = battles.collect();
        for name in recipe.split("name = \"").skip(1).filter_map(|rest| rest.split('"').next()) {
            // The members of a group have a number after the name.
            let names = [format!("\"{name}\""), format!("\"{name} 1\"")];
            assert!(names.iter().any(|name| events.contains(name)), "{name} never comes up");
        }
    }
}
