use proptest::prelude::*;

use super::multiattack::{self, Weapon};
use super::prose::{Dose, read};
use super::stat_block::{Feature, StatBlock};
use crate::battle::tables::Until;
use crate::scenario::{Fight, Scenario};

fn shown(doses: &[Dose]) -> String {
    doses
        .iter()
        .map(|dose| format!("{} {}", dose.formula, dose.kind.as_deref().unwrap_or("-")))
        .collect::<Vec<_>>()
        .join(", ")
}

const HIT: &str = "Melee Weapon Attack: +5 to hit, reach 5 ft., one target. Hit:";

#[test]
fn attacks_give_every_damage_part_and_say_if_there_is_more() {
    for (text, damage, is_partial) in [
        ("7 (1d8 + 3) piercing damage.", "1d8+3 piercing", false),
        ("1 piercing damage plus 5 (2d4) poison damage.", "1 piercing, 2d4 poison", false),
        (
            "2 (1d6 − 1) slashing damage, or 3 (1d8 - 1) slashing damage with both hands, plus 2 (1d4) fire damage.",
            "1d6-1 slashing, 1d4 fire",
            true,
        ),
        ("(2d6) cold or fire damage, and the target is grappled (escape DC 12).", "2d6 cold", true),
        (
            "5 (1d6 + 2) Slashing damage, plus 2 (1d4) Slashing damage if the attack roll had Advantage.",
            "1d6+2 slashing",
            true,
        ),
        (
            "7 (2d6) piercing damage, or 3 (1d6) piercing damage if the swarm has half of its hit points or fewer.",
            "if(health * 2 > max_health, 2d6, 1d6) piercing",
            false,
        ),
    ] {
        let reading = read(&format!("{HIT} {text}"));
        assert_eq!(
            (reading.to_hit, shown(&reading.damage).as_str(), reading.is_partial),
            (Some(5), damage, is_partial),
            "{text}"
        );
    }
    assert_eq!(
        read("*Melee Attack Roll:* +9, reach 15 ft. *Hit:* 4 (1d8) Acid damage").to_hit,
        Some(9)
    );
}

#[test]
fn every_dash_is_a_minus_where_one_belongs() {
    for dash in ["-", "--", "‐", "‑", "‒", "–", "—", "―", "−", "﹣", "－", "\u{ad}", "+ -"]
    {
        for dice in [format!("1d6 {dash} 1"), format!("1d6{dash}1")] {
            let reading = read(&format!(
                "Melee Attack: {dash}2 to hit. Hit—2 ({dice}) pier\u{ad}cing damage."
            ));
            assert_eq!(
                (reading.to_hit, shown(&reading.damage).as_str()),
                (Some(-2), "1d6-1 piercing"),
                "{dice}"
            );
        }
    }
}

#[test]
fn a_hit_may_bring_a_save() {
    let save = |text| read(&format!("{HIT} 1 piercing damage{text}")).save.unwrap();
    let venom = save(
        ", and the target must succeed on a DC 11 Constitution saving throw or take 7 (2d6) poison damage.",
    );
    assert_eq!(
        (venom.ability, venom.dc, venom.half, shown(&venom.damage).as_str()),
        (2, 11, false, "2d6 poison")
    );
    let daze = save(
        ". It must succeed on a DC 9 Wisdom saving throw or be stunned until the end of the newt's next turn.",
    );
    assert_eq!(daze.condition.unwrap().until, Some(Until::SourceTurnEnd));
}

#[test]
fn areas_are_read_in_both_wordings() {
    for (text, targets) in [
        (
            "It spits in a 30-foot cone. Each creature there must make a DC 14 Dexterity saving throw, taking 14 (4d6) acid damage on a failed save, or half as much damage on a successful one.",
            3,
        ),
        (
            "Dexterity Saving Throw: DC 14, each creature in a 60-foot-long Line. Failure: 14 (4d6) Acid damage. Success: Half damage.",
            2,
        ),
    ] {
        let reading = read(text);
        let save = reading.save.unwrap();
        assert_eq!(
            (reading.targets, save.dc, save.half, shown(&save.damage).as_str(), reading.is_partial),
            (targets, 14, true, "4d6 acid", false)
        );
    }
    assert_eq!(read("One creature grappled by it must succeed on a DC 14 Strength saving throw or take 7 (2d6) acid damage.").save, None);
}

const BURN: &str = "must succeed on a DC 12 Dexterity saving throw or take 7 (2d6) fire damage.";

#[test]
fn an_area_is_sized_by_itself_and_not_by_its_range() {
    for (text, targets) in [
        (format!("It lobs a coal up to 90 feet. Each creature within 5 feet of the coal {BURN}"), 2),
        (format!("It looses five sparks, each of which seeks a foe within 90 feet. The foe {BURN}"), 5),
        ("Dexterity Saving Throw: DC 12, each creature in a 40-foot-long, 10-foot-wide Line. Failure: 7 (2d6) Fire damage.".into(), 2),
    ] {
        assert_eq!(read(&text).targets, targets, "{text}");
    }
}

#[test]
fn holding_nobody_is_no_precondition() {
    let text = format!("The newt belches, so long as it has nobody grappled. Each foe near {BURN}");
    assert_eq!(shown(&read(&text).save.unwrap().damage), "2d6 fire");
}

#[test]
fn a_hit_that_only_hurts_later_deals_one_turn_of_it() {
    let later = "Whoever is wrapped takes 5 (2d4) cold damage at the start of each round.";
    for (hit, damage) in [("It wraps the foe.", "2d4 cold"), ("1 acid damage.", "1 acid")] {
        let reading = read(&format!("{HIT} {hit} {later}"));
        assert_eq!((shown(&reading.damage).as_str(), reading.is_partial), (damage, true));
    }
}

#[test]
fn an_attack_that_needs_an_opening_is_the_last_resort() {
    let actions = [
        ("Squash", "Melee Attack: +5 to hit, one prone foe. Hit: 9 acid damage.".into()),
        ("Nip", format!("{HIT} 1 acid damage.")),
    ];
    let actions = actions.map(|(name, text)| Feature { name: name.into(), text, usage: None });
    let entry = StatBlock { actions: actions.into(), ..StatBlock::default() }.entry();
    assert_eq!(serde_json::to_value(entry).unwrap()["actions"][0]["name"], "Nip");
}

#[test]
fn damage_that_would_not_compile_is_left_to_a_note() {
    for hit in [
        "600d6 fire damage, or 600d4 fire damage if it is bloodied.".into(),
        format!("1 {} damage.", "a".repeat(300)),
    ] {
        let reading = read(&format!("{HIT} {hit}"));
        assert!(reading.damage.is_empty() && reading.is_partial, "{hit}");
    }
}

#[test]
fn a_multiattack_is_the_first_routine_that_fits() {
    let weapons = [
        ("Bite", true, 9.0),
        ("Claw (Beast Form Only)", true, 5.0),
        ("Hooves", true, 4.0),
        ("Longbow", false, 12.0),
    ];
    let weapons = weapons.map(|(name, is_melee, mean)| Weapon { name, is_melee, mean });
    for (text, expected) in [
        (
            "It howls. It then makes three attacks: one with its bite and two with its claws.",
            "1 Bite, 2 Claw",
        ),
        ("It makes two hoof attacks or three longbow attacks.", "2 Hooves"),
        ("It makes two melee attacks.", "2 Bite"),
        ("It makes two spear attacks or two longbow attacks.", "2 Longbow"),
        ("It makes three attacks, only one of which can be a bite.", "2 Claw, 1 Bite"),
        ("It makes as many bite attacks as it has heads.", "4 Bite"),
        ("It makes 1d4 Claw attacks.", "1d4 Claw"),
    ] {
        let (routine, _) = multiattack::read(text, &weapons, "It has four heads.").unwrap();
        let routine: Vec<_> = routine
            .iter()
            .map(|(at, count)| format!("{count} {}", weapons[*at].name.split(' ').next().unwrap()))
            .collect();
        assert_eq!(routine.join(", "), expected, "{text}");
    }
}

const PHRASES: &[&str] = &[
    HIT,
    "7 (1d8 + 3)",
    "fire damage",
    "plus",
    "or",
    ". ",
    ",",
    ":",
    "DC 13 Dexterity saving throw",
    "taking",
    "Failure:",
    "be paralyzed",
    "for 1 minute",
    "makes two",
    "bite attacks",
    "only",
    "as many",
    "regains 5 hit points",
    "at the start of",
    "0d0",
    "999999",
    "İ",
    "—",
    "if it is bloodied",
    "each creature",
];

proptest! {
    #![proptest_config(crate::testing::seeded_cases(500))]

    #[test]
    fn whatever_the_prose_the_creature_compiles(texts in prop::collection::vec(prop::collection::vec(prop::sample::select(PHRASES), 0..14), 4)) {
        let mut features = ["Multiattack", "Bite (3/Day)", "bite", "Aura"].into_iter().zip(texts).map(|(name, text)| Feature { name: name.into(), text: text.join(" "), usage: None });
        let block = StatBlock { name: "X".into(), health: 1, actions: features.by_ref().take(3).collect(), traits: features.collect(), ..StatBlock::default() };
        let compiled = Fight::compile(Scenario { combatants: vec![block.entry()], ..Scenario::default() });
        prop_assert_eq!(compiled.err(), None);
    }
}
