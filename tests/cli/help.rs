use crate::support::*;

#[test]
fn every_command_has_an_example_a_part_of_the_man_page_and_completions() {
    let folder = Folder::new();
    let (help, page, script) =
        (folder.out("--help"), folder.out("man"), folder.out("completions bash"));
    let listed = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    let commands: Vec<_> = listed
        .lines()
        .filter_map(|line| line.split_whitespace().next())
        .filter(|command| *command != "help")
        .collect();
    assert!(commands.len() >= 11);
    for command in commands {
        assert_has(
            &folder.out(&format!("{command} --help")),
            &[&format!("Example:\n  turnorder {command}")],
        );
        assert_has(&page, &[&format!("turnorder {command}")]);
        assert_has(&script, &[command]);
    }
}
