//! A referee's line commands: rolls, conditions, what is due, and the players' view.

use serde_json::{Value, json};

use crate::support::*;

/// Each is sure to hit but on a 1, or to fail or make its saves.
pub const TABLE: &str = r#"
library = "d20"

[[combatants]]
name = "Ilse"
team = "party"
health = 400
armor = 17
initiative = 20

[[combatants]]
name = "Wyrm"
team = "foes"
health = 200
initiative = 10
resist = "cold"
stats = { dex_save = -20 }
refill = { legendary = 2, reaction = 1 }
traits = ["Magic Resistance", { kind = "regenerate", amount = 10, while = 'not has("Seared")' }]
text = "It sleeps on a bed of spoons."
actions = [
  { name = "Bite", to_hit = 30, damage = 7, tags = "melee" },
  { name = "Breath", targets = 2, uses = 1, damage = 20, save = { stat = "dex_save", dc = 99 } },
  { name = "Tail", trigger = "turn_end", of = "other", spend = { legendary = 1 }, damage = 3 },
  { name = "Shrug", trigger = "failing_save", uses = 1, cancel = true },
  { name = "Duck", trigger = "taking_damage", spend = { reaction = 1 }, prevent = 4 },
  { name = "Scorched", trigger = "damaged", passive = true, when = 'event.is("fire")', target = "self", effect = { condition = "Seared", until = "bearer_turn_end" } },
]

[[combatants]]
name = "Imp"
team = "foes"
count = 2
health = 100
initiative = 5
stats = { dex_save = 20 }
to_hit = 30
damage = 1
"#;

fn table() -> Folder {
    let folder = Folder::new();
    folder.write("t.toml", TABLE);
    folder
}

fn events(lines: &str) -> Vec<Value> {
    let lines = lines.replace("; ", "\n") + "\nshow\n";
    parse_events(
        &table().run_with("play --manual t.toml --no-save --seed 1 --format jsonl", &lines).out,
    )
}

fn told(lines: &str) -> String {
    let run = table()
        .run_with("play --manual t.toml --no-save --seed 1", &(lines.replace("; ", "\n") + "\n"));
    Vec::from_iter(run.out.split_whitespace()).join(" ")
}

/// Whose turn it is, and everyone's health in turn order.
#[track_caller]
fn after(lines: &str) -> Value {
    let events = events(lines);
    assert_eq!(of_kind(&events, "error"), Vec::<&Value>::new());
    let state = of_kind(&events, "state").pop().unwrap();
    let healths = state["combatants"].as_array().unwrap().iter().map(|it| it["health"].clone());
    json!([state["actor"], Vec::from_iter(healths)])
}

#[test]
fn an_action_is_rolled_at_anyone_and_the_turn_goes_on() {
    assert_eq!(
        after("next; attack bite on ilse; attack bite on imp 1"),
        json!(["Wyrm", [393, 200, 93, 100]])
    );
    assert_eq!(after("next; cast breath on ilse, imp*"), json!(["Wyrm", [380, 200, 80, 80]]));
    assert_eq!(after("attack imp* attack on ilse"), json!(["Ilse", [398, 200, 100, 100]]));
    assert_has(&told("next; cast breath on ilse; cast breath on ilse"), &["That action is spent"]);
    assert_has(
        &told("next; attack bite; attack bite on ilse, imp 1"),
        &["Say at whom", "the most is 1"],
    );
    assert_has(&told("stun wyrm 1; attack wyrm bite on ilse"), &["Wyrm cannot act"]);
    let played =
        table().run_with("play t.toml --control foes --no-save --seed 1", "attack bite on ilse\n");
    assert_has(&played.out, &["Ilse takes 7 damage", "Imp 1's turn"]);
}

#[test]
fn a_save_halves_and_defenses_count_after_it() {
    assert_eq!(after("check wyrm, imp* dex 15 31 cold"), json!(["Ilse", [400, 185, 85, 85]]));
    let rolled = events("check wyrm, imp 1 Dexterity dc 15 8d6 fire");
    let total = of_kind(&rolled, "roll")[0]["total"].as_i64().unwrap();
    let damage =
        Vec::from_iter(of_kind(&rolled, "damage").into_iter().map(|it| it["amount"].clone()));
    assert_eq!(damage, [total, total / 2]);
    assert_has(&told("check ilse wis 12"), &["Ilse: wis_save d20", "counted as +0"]);
    assert_has(&told("check wyrm dex 12"), &["Magic Resistance (Wyrm) was not counted"]);
    assert_has(&told("check wyrm dex 12 5 fire magic"), &["(advantage)"]);
    assert_has(
        &told("check wyrm dux 12; check wyrm dex hard"),
        &["called \"dux\"", "\"hard\" is not valid here"],
    );
}

#[test]
fn an_answer_that_comes_before_is_put_in_its_place() {
    assert_eq!(after("check wyrm dex 15 30; answer shrug")[1][1], 185);
    assert_eq!(after("check wyrm dex 15 30; answer shrug; answer duck")[1][1], 189);
    assert_eq!(after("check wyrm dex 15 30; answer shrug; undo")[1][1], 170);
    assert_eq!(after("damage wyrm 9; roll d4; answer duck")[1][1], 191);
    assert_has(&told("damage wyrm 9; answer duck; show wyrm"), &["reaction 0/1", "✗ Duck"]);
}

const CASTERS: &str = r#"
library = "d20"
combatants = [
  { name = "Mage", from = "Wizard", level = 17, team = "party", initiative = 20, more_actions = ["Power Word Kill", "Dominate Monster"] },
  { name = "Knight", team = "foes", health = 300, armor = 10, initiative = 10, stats = { parry = 2 }, refill = { reaction = 1 }, actions = "Parry" },
  { name = "Ogre", team = "party", health = 50, initiative = 5, actions = { name = "Club", to_hit = 30, damage = 7, tags = "melee" } },
]
"#;

fn told_of_casters(lines: &str) -> String {
    let folder = Folder::new();
    folder.write("t.toml", CASTERS);
    let run =
        folder.run_with("play --manual t.toml --no-save --seed 1", &lines.replace("; ", "\n"));
    run.out + &run.err
}

#[test]
fn a_referee_is_told_what_the_rules_would_not_allow() {
    let parried = told_of_casters("attack ogre club on knight; answer knight parry; show");
    assert_has(&parried, &["does not change the last move"]);
    assert!(!parried.contains("after all") && parried.matches("293/300").count() == 2);
    let twice = told_of_casters("cast power word kill on knight; cast fireball on ogre");
    assert_has(&twice, &["cannot affect Knight", "too little \"spell\""]);
    assert_has(&told_of_casters("stun knight 1; answer knight parry"), &["cannot act now"]);
}

#[test]
fn a_lost_turn_names_the_condition_that_takes_it() {
    assert_has(&told("tag wyrm Petrified; next; next"), &["Wyrm loses the turn: Petrified."]);
}

#[test]
fn one_who_is_fought_resists_domination_with_advantage() {
    // 8, a proficiency of 6, and 5 for an Intelligence of 20.
    assert_has(&told_of_casters("cast dominate monster on knight"), &["advantage", "against 19"]);
}

#[test]
fn legendary_actions_are_offered_counted_and_come_back() {
    assert_has(&told(""), &["As this turn ends, Wyrm may use: Tail"]);
    let left = |lines: &str| {
        of_kind(&events(&format!("{lines}; show wyrm")), "sheet")[0]["left"][0]["left"].clone()
    };
    assert_eq!([left("attack tail on ilse"), left("attack tail on ilse; next")], [1, 2]);
    assert_has(
        &told("attack tail on ilse; attack tail on ilse; attack tail on ilse"),
        &["394/400", "too little \"legendary\""],
    );
}

#[test]
fn the_conditions_of_d20_count_in_rolls_and_in_the_odds() {
    let folder = Folder::new();
    let start = "add Orc hp=9 init=9 team=orcs to_hit=0 damage=9\nadd Ann hp=9 ac=11 init=1 team=party to_hit=99 damage=9\nnext\n";
    let play = |flags: &str, lines: &str| {
        folder
            .run_with(
                &format!("play --manual --no-save --seed 1 {flags}"),
                &format!("{start}{lines}\n"),
            )
            .out
    };
    assert_has(
        &play("", "tag ann prone\nattack attack on ann"),
        &["advantage in melee", "d20 (advantage)"],
    );
    assert_has(
        &play("--lang ru", "tag orc отравлен\nattack attack on ann"),
        &["Атакует с помехой", "d20 (помеха)"],
    );
    assert!(!play("", "tag ann \"Prone\"\nattack attack on ann").contains("advantage"));
    // The orc hits half of the time, and Ann but for a 1.
    for (tag, hit) in [
        ("tag ann Deafened", 0.5),
        ("tag orc Poisoned", 0.25),
        ("tag ann Blinded\ntag ann Invisible", 0.5),
    ] {
        let odds = parse_events(&play("--format jsonl", &format!("{tag}\nodds")));
        assert_within(
            &of_kind(&odds, "odds")[0]["teams"][0]["win"],
            hit / (1.0 - (1.0 - hit) * 0.05),
            0.02,
        );
    }
}

#[test]
fn whoever_is_tagged_as_concentrating_is_reminded_of_the_save() {
    assert_has(&told("tag ilse conc; damage ilse 31"), &["Ilse must roll con_save against 15"]);
    let holds = |lines: &str| {
        told(&format!("tag ilse Concentrating; {lines}; damage ilse 1"))
            .ends_with("to keep concentration.")
    };
    assert!(holds("check ilse concentration 1") && !holds("check ilse concentration 21"));
    assert!(!holds("untag ilse concentration") && !holds("tag ilse Stunned"));
    assert_has(&told("check wyrm concentration 10"), &["Wyrm is not concentrating"]);
}

#[test]
fn regeneration_that_fire_may_have_stopped_is_left_to_the_referee() {
    assert_eq!(after("damage wyrm 30; next")[1][1], 170);
    assert_has(&told("damage wyrm 30; next"), &["Wyrm regains 10, unless fire"]);
    assert_has(&told("damage wyrm 30 fire; next"), &["Wyrm does not regenerate"]);
    let healed = events("damage wyrm 30; next; heal wyrm 10");
    assert_eq!(of_kind(&healed, "choices").pop().unwrap()["reminders"], json!([]));
}

#[test]
fn a_stat_block_has_what_is_left_and_the_whole_text() {
    let shown = told("tag wyrm Prone; next; cast breath on ilse; show wyrm");
    let parts = [
        "armor 10",
        "Prone: It attacks with",
        "legendary 2/2",
        "Breath 0/1",
        "dex_save -20",
        "resist cold",
    ];
    assert_has(
        &shown,
        &[&parts[..], &["Bite: +30 to hit, 7", "✗ Breath", "bed of spoons"]].concat(),
    );
}

#[test]
fn the_players_see_no_figure_of_a_monster() {
    let folder = table();
    folder.run_with(
        "play --manual t.toml --save g.json",
        "damage wyrm 101 fire\nshield wyrm 77\ntag ilse (cursed)\nnext\ntag wyrm Prone\ndamage imp 1 1\ndamage ilse 3\nadd Rat hp=63 init=1\n",
    );
    let (before, seen) = (folder.read("g.json"), folder.out("watch g.json"));
    assert_has(
        &seen,
        &["Round 1 · Wyrm's turn", "397/400", "bloodied", " hurt", "unhurt", "Prone"],
    );
    let json = folder.json("watch g.json").to_string();
    assert!(
        ["99", "200", "77", "63", "legendary", "Seared", "Shield", "cursed"]
            .iter()
            .all(|it| !seen.contains(it) && !json.contains(it))
    );
    assert_has(&folder.out("watch g.json --team foes"), &["99/200"]);
    assert_eq!(folder.read("g.json"), before);
    assert_has(&folder.error("watch t.toml"), &["no save"]);
}

#[test]
fn the_order_that_an_action_would_give_is_the_one_that_it_gives() {
    let folder = Folder::new();
    let preview = |order: &str, action: &str| {
        folder.write("f.toml", format!(
            "rules.order = '{order}'
            combatants = [{{ name = 'A', team = 'party', health = 9, initiative = 100, actions = {{ name = 'It', {action} }} }},
            {{ name = 'B', team = 'foes', health = 9, initiative = 90 }}, {{ name = 'C', team = 'foes', health = 9, initiative = 80 }}]"
        ));
        let lines = format!("preview it\nact it\n{}", "next\n".repeat(6));
        let events = parse_events(
            &folder
                .run_with("play f.toml --control all --no-save --seed 1 --format jsonl", &lines)
                .out,
        );
        let preview = of_kind(&events, "preview")[0].clone();
        let letter = |it: &Value| {
            if it["lost"] == true { "-".into() } else { it["name"].as_str().unwrap().to_owned() }
        };
        let after: String =
            preview["after"].as_array().unwrap().iter().take(6).map(letter).collect();
        let played: String = of_kind(&events, "choices")
            .into_iter()
            .skip(2)
            .map(|it| it["actor"].as_str().unwrap())
            .collect();
        assert!(
            preview["sure"] == false || played.starts_with(&after.replace('-', "")),
            "{played} {after}"
        );
        (after, preview["sure"] == true)
    };
    let sure = |turns: &str| (turns.to_owned(), true);
    assert_eq!(preview("rounds", "damage = 1"), sure("BCABCA"));
    assert_eq!(preview("rounds", "effect = { kind = 'stun', turns = 1 }"), sure("-CABCA"));
    assert_eq!(
        preview("rounds", "effect = { kind = 'slow', amount = 20, turns = 1 }"),
        sure("CBABCA")
    );
    assert_eq!(
        preview("rounds", "hit_chance = 50, effect = { kind = 'slow', amount = 20 }"),
        ("CBACBA".into(), false)
    );
    // A is next at 1 + 2 ticks; B at 1.11, 2.22 and 3.33; C at 1.25, 2.5 and 3.75.
    assert_eq!(preview("timeline", "damage = 1, cost = 200"), sure("BCBCAB"));
}
