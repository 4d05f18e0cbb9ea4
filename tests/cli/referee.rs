//! What a referee enters at the table has the effect that the book gives it.

use serde_json::Value;

use crate::support::*;

const PLAY: &str = "play t.toml --manual --no-save";

fn table() -> Folder {
    let folder = Folder::new();
    folder.write(
        "t.toml",
        r#"library = "d20"
        combatants = [
          { name = "Ilse", from = "Wizard", level = 5, team = "party", initiative = 20 },
          { name = "Fen", team = "party", health = 10, initiative = 15, at_zero = "down" },
          { name = "Boss", team = "foes", health = 90, initiative = 10, resist = "fire", to_hit = 4, damage = 9, traits = [
            { kind = "immune", type = "slashing", while = "is_mundane" }] },
        ]"#,
    );
    folder
}

fn events(folder: &Folder, lines: &str) -> Vec<Value> {
    let input = lines.replace("; ", "\n") + "\n";
    parse_events(&folder.run_with(&format!("{PLAY} --format jsonl"), &input).out)
}

#[test]
fn a_hit_can_be_answered_after_a_break() {
    let folder = table();
    let attack = "attack Boss Attack on Ilse";
    // Shield adds 5 to her armor, so look for a seed on which the attack hits by less than that.
    let is_narrow = |seed: &i32| {
        let run = folder.run_with(&format!("{PLAY} --seed {seed} --format jsonl"), attack);
        let roll = of_kind(&parse_events(&run.out), "attack")[0].clone();
        let margin = roll["total"].as_i64().unwrap() - roll["against"].as_i64().unwrap();
        (0..5).contains(&margin) && roll["critical"] == false
    };
    let play = format!("play t.toml --manual --seed {}", (1..99).find(is_narrow).unwrap());
    assert_eq!(
        state_after(&folder, &format!("{play} --save t.json"), attack)["Ilse"]["damage_taken"],
        9
    );
    let reopened = state_after(&folder, "play t.json", "answer Ilse Shield");
    let redone = format!("{attack}; undo; redo; answer Ilse Shield");
    for state in [reopened, state_after(&folder, &format!("{play} --no-save"), &redone)] {
        assert_eq!(state["Ilse"]["damage_taken"], 0);
        assert_eq!(state["Ilse"]["stats"]["slot1"], 3, "Shield takes one of four");
    }
}

#[test]
fn a_newcomer_whose_place_has_passed_waits_for_the_next_round() {
    let all =
        events(&table(), "next; add Worg hp=5 init=25; add Rat hp=1 init=12; next; next; next");
    let actors: Vec<_> = of_kind(&all, "turn").iter().map(|turn| &turn["actor"]).collect();
    assert_eq!(actors, ["Ilse", "Fen", "Rat", "Boss", "Worg"]);
}

#[test]
fn damage_has_a_type_and_tags_and_a_slip_is_questioned() {
    let folder = table();
    for (words, taken) in [("fire", 5), ("slashing", 0), ("magic slashing", 10), ("'firr'", 10)] {
        let state =
            state_after(&folder, PLAY, &format!("damage Boss 10 {}", words.replace('\'', "\"")));
        assert_eq!(state["Boss"]["damage_taken"], taken, "{words}");
    }
    let slip = events(&folder, "damage Boss 10 firr");
    assert_has(&of_kind(&slip, "error")[0]["message"].to_string(), &["fire"]);
    assert!(of_kind(&slip, "damage").is_empty());
    assert!(of_kind(&events(&folder, "damage Boss 10 crt"), "damage").is_empty());
    assert_has(
        &folder.run_with(&format!("{PLAY} --plain"), "damage Boss 10 slashing").out,
        &["immune"],
    );
}

#[test]
fn a_critical_hit_on_the_downed_is_two_failures() {
    let all = events(&table(), "damage Fen 10; damage Fen 3 crit");
    assert_eq!(of_kind(&all, "death_save")[0]["failures"], 2);
}

#[test]
fn exhaustion_has_levels_that_replace_each_other() {
    let folder = table();
    let fen = |lines| state_after(&folder, PLAY, lines)["Fen"].clone();
    let second = fen("tag Fen Exhausted 2; next; next; next; next; next; next; next; next");
    assert_has(&second["effects"].to_string(), &["Exhausted 2"]);
    assert!(!second["effects"].to_string().contains("disadvantage"));
    assert_eq!(fen("tag Fen Exhaustion 3; tag Fen Exhausted")["max_health"], 5);
    assert_eq!(fen("tag Fen Exhausted 4")["max_health"], 5);
    assert_eq!(fen("tag Fen Exhausted 4; tag Fen Exhausted 3")["max_health"], 10);
    assert_eq!(fen("tag Fen Exhausted 6")["life"], "dead");
}

#[test]
fn one_who_drops_in_her_own_turn_saves_in_her_next() {
    let reminders = |lines| {
        of_kind(&events(&table(), lines), "choices").pop().unwrap()["reminders"].to_string()
    };
    assert!(!reminders("next; damage Fen 10").contains("death"));
    assert_has(&reminders("next; damage Fen 10; next; next; next"), &["death"]);
}

#[test]
fn a_long_rest_gives_back_hit_dice_without_being_asked() {
    let rests = "damage Ilse 5; kill Boss; rest short; answer Ilse Hit Die";
    let dice =
        |lines: &str| state_after(&table(), PLAY, lines)["Ilse"]["stats"]["hit_dice"].clone();
    assert_eq!(dice(rests), 4);
    assert_eq!(dice(&format!("{rests}; rest long")), 5);
}

#[test]
fn a_new_name_in_a_series_is_an_opponent_whose_health_is_hidden() {
    let folder = Folder::new();
    let play = "play --manual --party fighter --vs 'Ogre; Orc' --save t.json";
    let state = state_after(&folder, play, "add Goblin Boss hp=21; add Quill class=wizard");
    assert_eq!([&state["Goblin Boss"]["team"], &state["Quill"]["team"]], ["monsters", "party"]);
    assert!(named(&folder.json("watch t.json")["combatants"], "Goblin Boss")["health"].is_null());
}

#[test]
fn a_condition_is_listed_before_a_standing_aura() {
    let play = "play --manual --party 'paladin, wizard' --level 6 --vs Ogre --no-save --plain";
    let out = Folder::new().run_with(play, "next\ntag Wizard Paralyzed\nshow\n").out;
    assert_has(&out, &["Paralyzed, Aura"]);
}
