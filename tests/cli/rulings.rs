//! What a referee rules at the table: the circumstances of a roll, readied actions, levels and secrets.

use serde_json::{Value, json};

use crate::support::*;

const PLAY: &str = "play t.toml --manual --seed 1 --no-save";

fn table() -> Folder {
    let folder = Folder::new();
    folder.write(
        "t.toml",
        r#"library = "d20"
        combatants = [
          { name = "Ilse", from = "Wizard", level = 5, team = "party", initiative = 20 },
          { name = "Brena", from = "Fighter", level = 5, team = "party", initiative = 15 },
          { name = "Boss", team = "foes", health = 500, armor = 30, initiative = 10, challenge = 3, to_hit = 4, damage = "3d1 + 1" },
          { name = "Rat", team = "foes", health = 500, initiative = 5, challenge = "1/4", damage = 1 },
        ]"#,
    );
    folder
}

fn events(lines: &str) -> Vec<Value> {
    let input = lines.replace("; ", "\n") + "\n";
    parse_events(&table().run_with(&format!("{PLAY} --format jsonl"), &input).out)
}

fn text(lines: &str) -> String {
    table().run_with(&format!("{PLAY} --plain"), &(lines.replace("; ", "\n") + "\n")).out
}

fn refusal(lines: &str) -> Value {
    of_kind(&events(lines), "error")[0]["code"].clone()
}

fn reminders(lines: &str) -> Value {
    of_kind(&events(lines), "choices").pop().unwrap()["reminders"].clone()
}

#[test]
fn a_roll_can_have_advantage_or_disadvantage() {
    assert_has(&text("attack Boss Attack on Ilse adv"), &["d20 (advantage)"]);
    assert_has(&text("attack Boss Attack on Ilse with disadvantage"), &["d20 (disadvantage)"]);
    assert_has(&text("check Boss dex 10 dis"), &["d20 (disadvantage)"]);
    assert_has(&text("cast Fireball on Boss adv"), &["dex_save d20 (advantage)"]);
    assert_has(&text("roll d20+5 adv"), &["2d20kh1+5 = "]);
    // It cancels with what the rules give, and holds for one command only.
    for lines in ["tag Boss Poisoned; attack Boss Attack on Ilse adv", "check Rat str 1 adv dis"] {
        assert!(!text(lines).contains("advantage)"));
    }
    let twice = text("attack Boss Attack on Ilse adv; attack Boss Attack on Brena");
    assert_eq!(twice.matches("(advantage)").count(), 1);
    assert_eq!(refusal("cast Magic Missile on Boss adv"), "no_such_roll");
    let player = table().run_with("play t.toml --no-save --plain", "act Fire Bolt on Boss adv\n");
    assert_has(&player.out, &["--manual"]);
}

#[test]
fn a_critical_hit_doubles_the_dice_of_the_first_attack() {
    // 3d1 twice, and 1.
    assert_eq!(
        state_after(&table(), PLAY, "attack Boss Attack on Brena crit")["Brena"]["damage_taken"],
        7
    );
    let attacks = |lines| {
        Vec::from_iter(of_kind(&events(lines), "attack").iter().map(|it| it["critical"].clone()))
    };
    assert_eq!(attacks("attack Brena Attack on Boss crit"), [true, false]);
    assert_eq!(attacks("attack Brena Attack on Boss crit once"), [true]);
    assert_eq!(refusal("cast Fireball on Boss crit"), "no_such_roll");
}

#[test]
fn a_spell_can_be_cast_from_a_higher_slot() {
    let slots = |lines| {
        let stats = &state_after(&table(), PLAY, lines)["Ilse"]["stats"];
        json!([stats["slot1"], stats["slot2"], stats["slot3"]])
    };
    for lines in ["cast Magic Missile on Boss at 3", "act Magic Missile at 3rd level on Boss"] {
        assert_eq!(slots(lines), json!([4, 3, 1]));
    }
    // Three darts, and one more for each level above the first.
    assert_eq!(of_kind(&events("cast Magic Missile on Boss at 3"), "damage").len(), 5);
    assert_eq!(refusal("cast Fireball on Boss at 2"), "no_such_slot");
    assert_eq!(refusal("cast Fireball on Boss at 4"), "lacks");
}

#[test]
fn any_spell_of_the_library_can_be_cast() {
    let state = state_after(&table(), PLAY, "cast Bless at 2 on Ilse, Brena, Boss, Rat");
    assert_eq!(state["Ilse"]["stats"]["slot2"], 2);
    assert_has(&state["Rat"]["effects"].to_string(), &["Blessed"]);
    assert_has(&text("next; cast Ilse Lightning Bolt on Boss"), &["against 15", "8d6"]);
    assert_eq!(refusal("cast Boss Fireball on Ilse"), "not_a_caster");
    assert_eq!(refusal("cast Wish on Boss"), "no_such_spell");
    assert_eq!(state_after(&table(), PLAY, "cast Sleep on Rat")["Rat"]["effects"], json!([]));
    assert!(!text("cast Bless on Brena; undo; show Ilse").contains("Bless: reach"));
}

#[test]
fn a_readied_action_is_remembered_until_it_is_taken_or_its_turn_comes() {
    let ready = "next; ready hit whoever comes in; next";
    assert_eq!(reminders(ready), json!(["Brena is ready: hit whoever comes in"]));
    let taken = format!("{ready}; attack Brena Attack on Boss");
    assert_eq!(of_kind(&events(&taken), "attack").len(), 1, "Extra Attack is for her own turn");
    assert_eq!(state_after(&table(), PLAY, &taken)["Brena"]["stats"]["reaction"], 0);
    assert_eq!(reminders(&taken), json!([]));
    assert_eq!(reminders(&format!("{ready}; next; next; next; next")), json!([]));
}

#[test]
fn exhaustion_lasts_until_long_rests_take_it_off_level_by_level() {
    let level = |lines: &str| {
        let effects = state_after(&table(), PLAY, lines)["Brena"]["effects"].to_string();
        (1..=6).find(|level| effects.contains(&format!("Exhausted {level}")))
    };
    let tired = "tag Brena exhaustion; tag Brena exhaustion; kill Boss, Rat";
    assert_eq!(level(&format!("{tired}; rest short; fight Wolf")), Some(2));
    assert_eq!(level(&format!("{tired}; rest long; fight Wolf")), Some(1));
    assert_eq!(level(&format!("{tired}; rest long; rest long")), None);
    assert_eq!(refusal("tag Brena exhaustion 7"), "unknown_name");
    assert_eq!(level(&format!("{tired}; untag Brena exhaustion")), None);
    let day = "play --party 'Brena: fighter' --vs 'Wolf; long rest; Wolf' --manual --no-save";
    let state = state_after(&table(), day, "tag Brena Exhausted 3; kill Wolf; fight");
    assert_has(&state["Brena"]["effects"].to_string(), &["Exhausted 2"]);
}

#[test]
fn a_hero_that_gains_levels_is_the_same_as_one_that_starts_with_them() {
    let folder = Folder::new();
    let sheet = |hero: &str, lines: &str| {
        let play =
            format!("play --party 'Ann: {hero}' --vs Ogre --manual --no-save --format jsonl");
        let all =
            parse_events(&folder.run_with(&play, &format!("init Ann 1\n{lines}\nshow Ann\n")).out);
        assert_eq!(of_kind(&all, "error").len() + of_kind(&all, "warning").len(), 0, "{all:?}");
        of_kind(&all, "sheet")[0].clone()
    };
    for (class, options) in [
        ("fighter", "(battle master, polearm master)"),
        ("druid", "(moon)"),
        ("barbarian", ""),
        ("warlock", ""),
        ("wizard", "(spells: shield, fireball)"),
    ] {
        let raised = sheet(&format!("{class} 1 {options}"), "level\nlevel Ann 11");
        assert_eq!(raised, sheet(&format!("{class} 11 {options}"), ""));
    }
}

#[test]
fn a_new_level_keeps_wounds_and_what_was_spent() {
    let folder = table();
    let spent = "damage Ilse 5; cast Fireball on Boss; set Ilse.slot1=1; fight Wolf";
    state_after(&folder, "play t.toml --manual --save t.json", spent);
    let ilse = &state_after(&folder, "play t.json", "level Ilse")["Ilse"];
    // A wizard with Constitution 15 has 8, and 6 for each further level.
    assert_eq!(json!([ilse["health"], ilse["max_health"]]), json!([33, 38]));
    assert_eq!(json!([ilse["stats"]["slot1"], ilse["stats"]["slot3"]]), json!([1, 2]));
    assert_eq!(state_after(&folder, "play t.json", "rest long")["Ilse"]["stats"]["slot1"], 4);
    assert_has(&text("set Ilse.health=30; level"), &["stay as they are", "Ilse."]);
    assert_eq!(refusal("level Boss"), "not_a_hero");
}

#[test]
fn a_won_fight_is_worth_the_experience_of_the_defeated() {
    assert_eq!(reminders("kill Boss"), json!([]));
    // Challenge 3 is worth 700, and 1/4 is worth 50.
    assert_has(&reminders("kill Boss; down Rat").to_string(), &["750 XP", "375 each for 2"]);
    assert_has(&text("kill Boss; remove Rat"), &["700 XP"]);
    assert_has(
        &text("add Zork hp=1 team=foes; kill Boss, Rat, Zork"),
        &["750 XP", "leaves out Zork"],
    );
}

#[test]
fn the_players_do_not_see_a_hidden_creature() {
    let seen = |lines: &str| {
        let folder = table();
        state_after(&folder, "play t.toml --manual --save t.json", lines);
        folder.out("watch t.json") + &folder.out("watch t.json --format json")
    };
    for turns in [
        "",
        "; next",
        "; next; next",
        "; fight Wolf",
        "; rest long",
        "; tag Ilse Prone until end of Boss",
    ] {
        let view = seen(&format!("hide Boss{turns}"));
        assert!(view.contains("Rat") && !view.contains("Boss"), "{view}");
    }
    assert!(!seen("add Ghoul (hidden)").contains("Ghoul"));
    assert_eq!(refusal("reveal Boss"), "not_hidden");
    let (folder, day) = (table(), "play --party bard --vs 'Wolf; Ogre' --manual --save t.json");
    state_after(&folder, day, "kill Wolf; fight (hidden)");
    assert!(!folder.out("watch t.json").contains("Ogre"));
    assert_has(&seen("hide Boss; add Ghoul (hidden); reveal Boss, Ghoul"), &["Boss", "Ghoul"]);
    assert!(!seen("next; next; ready ambush the wizard").contains("ambush"));
}

#[test]
fn a_referee_is_spared_the_notes_and_the_bookkeeping_of_heroes() {
    let play = "play --party 'monk 5, wizard 5' --vs 'Ogre; Ogre' --manual --no-save --plain";
    let shown = table().run_with(play, "init Monk 30\nnext\nshow Monk, Wizard\n").out;
    assert_has(&shown, &["Flurry of Blows", "slot3"]);
    for hidden in ["Not modelled", "Ration", "Regain", "still on", "spell\u{a0}1/1"] {
        assert!(!shown.contains(hidden), "{hidden} in {shown}");
    }
}

#[test]
fn enemies_who_go_on_to_the_next_fight_are_no_loss_of_the_party() {
    let folder = table();
    let play = "play --party '4 fighters 20' --vs Rat --manual --save t.json";
    state_after(&folder, play, "fight Wolf");
    assert_has(&folder.out("odds t.json --runs 1000"), &["loses someone in <"]);
}

#[test]
fn a_referee_can_pick_one_strike_and_decline_a_smite() {
    let (folder, play) =
        (Folder::new(), "play --party 'Pal: paladin 5' --vs Owlbear --manual --no-save");
    let claws = folder.run_with(&format!("{play} --plain"), "attack Owlbear Claws on Pal\n").out;
    assert!(claws.contains("Claws → Pal") && !claws.contains("Beak"), "{claws}");
    let slots = |word| {
        let attack = format!("attack Pal Attack on Owlbear crit once {word}");
        state_after(&folder, play, &attack)["Pal"]["stats"]["slot2"].clone()
    };
    assert_eq!([slots(""), slots("plain"), slots("at 1")], [1, 2, 2]);
    // A slot of level 1 gives 2d8, and a critical hit doubles the dice.
    let attack = "attack Pal Attack on Owlbear crit once at 1";
    assert_eq!(state_after(&folder, play, attack)["Pal"]["stats"]["slot1"], 3);
    assert_has(&folder.run_with(&format!("{play} --plain"), attack).out, &["Divine Smite", "2d8"]);
    // When the slots of that level run out, no other is spent.
    let twice = "set Owlbear.health=900; set Owlbear.armor=0; set Pal.slot1=1; attack Pal Attack on Owlbear crit at 1";
    let stats = &state_after(&folder, &format!("{play} --seed 1"), twice)["Pal"]["stats"];
    assert_eq!([&stats["slot1"], &stats["slot2"]], [0, 2]);
    let again =
        "attack Pal Attack on Owlbear crit once at 1\nattack Pal Attack on Owlbear once at 2";
    let refused = folder.run_with(&format!("{play} --plain --edition 2024"), again);
    assert_has(&(refused.out + &refused.err), &["too little \"spell\""]);
}

#[test]
fn an_escape_from_a_grapple_ends_its_restraint() {
    let play = "play --party 'Pal: paladin 20' --vs 'Tyrannosaurus Rex' --manual --no-save";
    let effects = |more: &str| {
        let lines = format!("tag Pal Poisoned; attack Tyrannosaurus Bite on Pal crit once{more}");
        state_after(&Folder::new(), play, &lines)["Pal"]["effects"].to_string()
    };
    assert_has(&effects(""), &["Grappled", "Restrained"]);
    let free = effects("; untag Pal Grappled");
    assert!(free.contains("Poisoned") && !free.contains("Restrained"), "{free}");
    assert_has(&effects("; untag Pal Restrained"), &["Grappled"]);
}

#[test]
fn the_odds_of_a_refereed_battle_assume_a_melee_after_the_first_round() {
    // The archer needs two shots, and the brute one blow.
    let folder = Folder::new();
    folder.write(
        "far.toml",
        r#"
        rules = { distance = 300, moves = 30 }
        combatants = [
            { name = "Archer", team = "party", health = 1, initiative = 2, reach = 600, damage = 1 },
            { name = "Brute", team = "foes", health = 2, initiative = 1, reach = 5, damage = 9 },
        ]
        "#,
    );
    let win_after = |lines: &str| {
        folder.run_with("play far.toml --manual --plain --save far.json --force", lines);
        folder.json("odds far.json --exact")["teams"][0]["win"].as_f64().unwrap()
    };
    assert_eq!(win_after("tag Brute Angry\n"), 1.0);
    assert_eq!(win_after("next\nnext\n"), 0.0);
    assert_eq!(win_after("next\nnext\nset Brute.at=200\n"), 1.0);
}

#[test]
fn the_namesakes_of_an_ally_are_enemies_in_the_next_fight() {
    let state = state_after(&table(), PLAY, "add Orc team=party; fight 2 Orcs, Wolf team=party");
    let teams = ["Orc", "Orc 2", "Wolf"].map(|name| state[name]["team"].clone());
    assert_eq!(teams, ["party", "monsters", "party"]);
}

#[test]
fn a_hero_who_was_moved_starts_the_next_fight_with_the_party() {
    let play = "play --party '2 fighters' --vs 'Orc; Ogre' --manual --seed 1";
    let place_after = |lines: &str| {
        let folder = Folder::new();
        folder.run_with(&format!("{play} --plain --save s.json"), lines);
        let save: Value = serde_json::from_str(&folder.read("s.json")).unwrap();
        named(&save["combatants"], "Fighter 1")["stats"]["at.x"].as_i64().unwrap()
    };
    assert_eq!(place_after("set Fighter 1.at=300\n"), 300_000);
    assert_eq!(place_after("set Fighter 1.at=300\nkill Orc\nfight\n"), 0);
}
