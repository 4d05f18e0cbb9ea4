use crate::support::*;

#[test]
fn numbers_come_out_bare_and_the_counts_beside_them() {
    let folder = Folder::new();
    // The gnome swaps 3 with -1 and then with 2,5, and passes both pairs once more.
    let run = folder.run("sort 3 -1 2,5");
    assert_eq!((run.out.as_str(), run.err.as_str()), ("-1\n2,5\n3\n", "4 comparisons, 2 swaps\n"));
    assert_eq!(folder.run_with("sort --descending", "2\n1.0, 1\n7").out, "7\n2\n1.0\n1\n");
    assert_has(&folder.out("sort 2 1 --animate-sort"), &["1 swaps above 2"]);
    assert_has(&folder.error("sort 1 two"), &["\"two\" is no number"]);
    assert_has(&folder.run_with("sort", &"1 ".repeat(10_001)).err, &["limit of 10,000"]);
}

#[test]
fn a_table_is_sorted_stably_by_a_mean_and_a_bad_cell_is_named() {
    let folder = Folder::new();
    folder.write("t.csv", "Marks\nname;a;b\n=Ann();4,5;3\nBob;1;2\nCy;3;4,5\n");
    assert_eq!(
        folder.out("sort t.csv --by a,3 --desc --format csv"),
        "name,a,b,mean\n'=Ann(),\"4,5\",3,3.75\nCy,3,\"4,5\",3.75\nBob,1,2,1.50\n"
    );
    assert_has(&folder.error("sort t.csv --by name"), &["line 3, column \"name\""]);
    assert_has(&folder.error("sort t.csv"), &["--by"]);
}

#[test]
fn a_table_with_no_header_keeps_its_first_row() {
    let folder = Folder::new();
    let run = folder.run(&format!("sort {} --by 2", case("tests/data/faults/no-header.csv")));
    assert_eq!(run.out, "Cid  1\nBob  3\nAnn  5\n");
    assert_has(&run.err, &["line 1 is sorted as a row", "--header"]);
    for (table, flags, sorted) in [
        ("Ann,5\nBob,3\nAnn,5", "", "Bob,3\nAnn,5\nAnn,5\n"),
        ("Ann,5\nBob,3\nCid,1", "--header", "Ann,5\nCid,1\nBob,3\n"),
        ("Town,2024\nA,3000\nB,1", "--by 2", "Town,2024\nB,1\nA,3000\n"),
        ("Town,2024\nA,3000\nB,1", "--by 2 --no-header", "B,1\nTown,2024\nA,3000\n"),
        ("Town,70\nA,90\nB,1", "--by 70", "Town,70\nB,1\nA,90\n"),
        ("Town,7,size\nA,9,1\nB,1,2", "--by 2", "Town,7,size\nB,1,2\nA,9,1\n"),
    ] {
        let run = folder.run_with(&format!("sort {flags} --format csv"), table);
        assert_eq!(run.out, sorted, "{table} {flags}");
    }
    let run = folder.run_with("sort --format csv", "Marks\nAnn,5\nBob,3\nTotal:,8");
    assert_eq!(run.out, "Bob,3\nAnn,5\n");
    assert_has(
        &run.err,
        &["line 1 is taken for a title", "line 4 is taken for a title or a total"],
    );
}

#[test]
fn sorted_cells_stay_as_they_were_and_stay_text() {
    let folder = Folder::new();
    let line = format!("sort {} --by Delta", case("tests/data/faults/two-lines.csv"));
    assert_eq!(
        folder.out(&format!("{line} --format csv")),
        "Name,Delta,Note\nA,-5,\"line one\nline two\"\nB,-2.5,'- a  b\n"
    );
    assert_eq!(folder.json(&line)["rows"][1][2], "- a  b");
    assert_eq!(folder.out(&line).lines().count(), 3);
    assert_eq!(
        folder.run_with("sort --format csv", "who,n\n =A1,2\n b\u{1b} ,1").out,
        "who,n\n b\u{fffd} ,1\n' =A1,2\n"
    );
}

#[test]
fn every_pastime_runs_bare_in_both_languages_and_repeats_by_its_seed() {
    let folder = Folder::new();
    for game in ["blackjack", "tictactoe", "mix", "garden", "household", "family"] {
        assert_has(&folder.out("camp"), &[game]);
        for language in ["en", "ru"] {
            let line = format!("camp {game} --seed 3 --lang {language}");
            assert_eq!(folder.out(&line), folder.out(&line));
        }
    }
}

#[test]
fn blackjack_asks_again_and_keeps_a_tally() {
    let out = Folder::new().run_with("camp blackjack --seed 1", &"what\ns\ny\n".repeat(5)).out;
    assert_has(&out, &["not understood"]);
    let tally = out.lines().rfind(|line| line.starts_with("Won")).unwrap();
    let hands: usize =
        tally.split([' ', ',', '.']).filter_map(|word| word.parse::<usize>().ok()).sum();
    assert!(hands >= 5 && hands == out.matches("Dealer has").count());
}

#[test]
fn two_people_play_tictactoe() {
    assert_has(
        &Folder::new().run_with("camp tictactoe --two", "1\n1\n4\n2\n5\n3\nn\n").out,
        &["not understood", " X │ X │ X", "X wins"],
    );
}

#[test]
fn elements_mix_in_either_order_and_language() {
    let folder = Folder::new();
    assert_eq!(folder.out("camp mix Огонь water"), "fire + water = Steam\n");
    assert_eq!(folder.out("camp mix water fire --lang ru"), "вода + огонь = Пар\n");
    assert_eq!(folder.out("camp mix air air"), "air + air = nothing\n");
}

#[test]
fn the_stories_follow_their_flags() {
    let folder = Folder::new();
    assert_has(
        &folder.out("camp garden --name Sam --harvests 2"),
        &["Sam harvests", "10 in store"],
    );
    // Work that takes all one's satiety kills on the first day.
    assert_has(&folder.out("camp household --toil 51"), &["0 of 2"]);
    assert_has(&folder.out("camp household --runs 50 --toil 51"), &["no clear difference"]);
    assert_has(
        &folder.out("camp family --parent Ada:20 --child Tom:4"),
        &["I am Ada, 20 years old", "Tom, 4 years old: calm, fed"],
    );
    assert_has(&folder.error("camp family --parent Ada:20 --child Tom:5"), &["16 years"]);
}
