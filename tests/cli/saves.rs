use serde_json::json;

use crate::support::*;

const SAVE: &str = "saves/battle.json";

#[test]
fn resuming_at_any_cut_equals_never_stopping() {
    let folder = Folder::new();
    let whole = folder.events("simulate --turns 12 --seed 42 --save whole.json");
    for cut in 0..12 {
        let mut events = folder.events(&format!("simulate --turns {cut} --seed 42"));
        events.extend(folder.events(&format!("load {SAVE} --turns {}", 12 - cut)));
        assert_eq!(events, whole, "cut at {cut}");
        assert_eq!(folder.read(SAVE), folder.read("whole.json"));
    }
}

#[test]
fn a_bad_save_gets_one_error_and_is_left_alone() {
    let folder = Folder::new();
    assert_has(&folder.error("load gone.json"), &["gone.json", "no such file"]);
    folder.out("simulate --seed 42");
    let good = folder.read(SAVE);
    let edited = |change: fn(&mut serde_json::Value)| {
        folder.write("bad.json", &good);
        folder.edit("bad.json", change);
        folder.read("bad.json")
    };
    for (content, cause) in [
        (String::new(), "empty"),
        (good[..200].into(), "cut short"),
        ("{\"hello\": 1}".into(), "not a turnorder save"),
        ("Dear diary".into(), "not a turnorder save"),
        (edited(|save| save["version"] = json!(99)), "newer"),
        (edited(|save| save["order"][1] = save["order"][0].clone()), "twice"),
        (edited(|save| save["order"][1] = json!("Nobody")), "Nobody"),
        (edited(|save| save["combatants"][0]["health"] = json!(-4)), "health"),
        (edited(|save| save["generator"] = json!(["0", "0", "0", "0"])), "generator"),
    ] {
        folder.write("bad.json", &content);
        let error = folder.error("load bad.json");
        assert_has(&error, &["bad.json", cause]);
        assert_eq!(error.lines().count(), 1);
        assert_eq!(folder.read("bad.json"), content);
    }
}

#[test]
fn a_save_edited_by_hand_loads() {
    let folder = Folder::new();
    folder.out("simulate --seed 42 --turns 0");
    folder.edit(SAVE, |save| {
        save["combatants"][6]["initiative"] = json!(500);
        save["combatants"][0]["health"] = json!(0);
    });
    folder.write(SAVE, format!("\u{feff}{}", folder.read(SAVE).replace(",\"", ",\r\n\"")));
    let before = folder.read(SAVE);
    assert_has(&folder.out(&format!("load {SAVE} --turns 0")), &["1. Skeleton (500)", "† dead"]);
    assert_eq!(folder.read(SAVE), before);
    assert_eq!(folder.events(&format!("load {SAVE}"))[0]["actor"], "Skeleton");
}

#[test]
fn another_battle_in_the_way_is_kept() {
    let folder = Folder::new();
    folder.out("simulate --seed 1");
    let first = folder.read(SAVE);
    assert_has(&folder.run("simulate --seed 2").err, &["battle.json.bak"]);
    folder.out("simulate --seed 2 --turns 3");
    assert_eq!(folder.read("saves/battle.json.bak"), first);
}

#[test]
fn a_file_that_is_no_save_is_replaced_only_by_force() {
    let folder = Folder::new();
    folder.write(SAVE, "my notes");
    let run = folder.run("simulate");
    assert_eq!(run.status, 0);
    assert_has(&run.err, &["warning", "--force"]);
    assert_has(&folder.error(&format!("simulate --save {SAVE}")), &["--force"]);
    assert_eq!(folder.read(SAVE), "my notes");
    folder.out("simulate --force --seed 1");
    folder.out("simulate --seed 2");
    assert_eq!(folder.read("saves/battle.json.bak"), "my notes");
}

#[test]
fn no_save_writes_nothing() {
    let folder = Folder::new();
    folder.out("simulate --no-save");
    assert!(!folder.path("saves").exists());
}

#[cfg(unix)]
#[test]
fn a_link_in_the_saves_place_stays_a_link() {
    let folder = Folder::new();
    std::os::unix::fs::symlink("real.json", folder.path("link.json")).unwrap();
    folder.out("simulate --save link.json");
    assert!(folder.path("link.json").is_symlink());
    assert_has(&folder.read("real.json"), &["\"turn\": 10"]);
}

#[test]
fn a_save_that_could_not_be_opened_again_is_not_written() {
    let folder = Folder::new();
    let stats: serde_json::Map<_, _> = (0..256).map(|at| (format!("s_{at}"), json!(1))).collect();
    let actions: Vec<_> = (0..20).map(|at| json!({"name": format!("A{at}"), "uses": 1})).collect();
    folder.write("vast.json", json!([{"name": "A", "team": "a", "health": 1, "count": 1000, "stats": stats, "actions": actions}]).to_string());
    assert_has(&folder.error("simulate vast.json --save out.json"), &["past the limits"]);
    assert!(!folder.path("out.json").exists());
}
