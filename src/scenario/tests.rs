//! Tests of compiling, defaults, warnings and settings.

use super::error::ErrorKind;
use super::model::to_json;
use super::setting::Setting;
use super::warnings::{Warning, warnings};
use super::*;
use crate::files::bestiary::Bestiary;
use crate::files::built_in;
use crate::files::source::Source;
use crate::testing::{fight_from_rows, scenario, scenario_from_rows};

#[test]
fn errors_name_the_field_and_the_fix() {
    for (keys, message) in [
        (
            "damage = 'strenght', stats = { strength = 1 }",
            "A.damage: unknown stat \"strenght\"; did you mean \"strength\"?",
        ),
        ("damage = 'luck'", "A.damage: A has no stat \"luck\"; add it"),
        ("damage = 'd6r6'", "If you meant dice, reroll up to a face below the highest"),
        ("damage = 'd1000r300'", "and below 256"),
        ("health = 'armor', armor = 'health'", "circle (A.armor -> A.health -> A.armor)"),
        ("health = 'sum(x.health)'", "circle"),
        ("health = 'sum(z.health)'", "unknown team \"z\""),
        ("health = 0", "A.health: it must be at least 1"),
        ("health = 'target.health'", "no target here"),
        ("damage = 'sum(y.health)'", "only a starting value"),
        ("count = 1001", "limit of 1,000 combatants"),
        ("count = 'd4'", "plain number"),
        ("damage = 1, to_hit = 1, hit_chance = 5", "not both"),
        ("stats = { health = 3 }", "move it out of stats"),
        (
            "actions = [{ name = 'S', effect = { kind = 'haste' } }]",
            "A.S.effect.amount: it is missing",
        ),
        (
            "actions = [{ name = 'S', effect = [{ kind = 'stun', amount = 2 }] }]",
            "A.S.effect #1.amount: a stun effect has no use",
        ),
        ("actions = [{ name = 'S', recharge = '5-6' }]", "A.S.recharge: it must be"),
        ("actions = [{ name = 'S' }, { name = 's' }]", "twice"),
        (
            "actions = [{ name = 'S', damage = 1, strikes = [{ damage = 1 }] }]",
            "inside each strike",
        ),
    ] {
        let scenario =
            scenario_from_rows("", &[&format!("A x {keys}"), "B y stats = { luck = 1 }"]);
        let error = PreparedFight::compile(scenario).unwrap_err();
        assert!(error.to_string().contains(message), "{keys}: {error}");
    }
}

#[test]
fn an_empty_roster_and_duplicate_names_are_typed_errors() {
    let empty = PreparedFight::compile(Scenario::default());
    assert_eq!(empty.unwrap_err().kind, ErrorKind::EmptyRoster);
    let twice = PreparedFight::compile(scenario_from_rows("", &["A x", "A y"]));
    assert_eq!(twice.unwrap_err().kind, ErrorKind::DuplicateCombatant("A".into()));
}

#[test]
fn filling_in_the_defaults_again_changes_nothing() {
    for &(name, _) in built_in::SCENARIOS {
        let Source::Scenario(draft) = Source::built_in(name).unwrap() else { panic!("{name}") };
        let mut scenario = draft.scenario.clone();
        let mut bestiary = Bestiary::built_in().unwrap().convert_all().creatures;
        bestiary.combatants.extend(draft.creatures.clone());
        bestiary.import_definitions(crate::files::library::d20());
        super::creatures::resolve_creatures(&bestiary, &mut scenario).unwrap();
        let once = PreparedFight::compile(scenario).unwrap().scenario;
        let again =
            PreparedFight::compile(serde_json::from_value(to_json(&once)).unwrap()).unwrap();
        assert_eq!(again.scenario, once, "{name}");
        assert_eq!(warnings(&again), [], "{name}");
    }
}

#[test]
fn an_action_that_only_helps_targets_its_own_side() {
    use crate::scenario::model::TargetRule::*;
    for (keys, target) in [
        ("heal = 1", Wounded),
        ("effect = { kind = 'haste', amount = 1 }", Ally),
        ("effect = { kind = 'guard' }", Itself),
        ("effect = { kind = 'modify', stat = 'armor', amount = -1 }", Strongest),
        ("damage = 1, effect = { kind = 'shield', amount = 1, on = 'self' }", Strongest),
    ] {
        let row = format!("A x target = 'strongest', actions = [{{ name = 'S', {keys} }}]");
        let fight = fight_from_rows("", &[&row, "B y"]);
        let action = &fight.compiled.templates[0].actions[0];
        assert_eq!(fight.written_target(Default::default(), action), target.into(), "{keys}");
    }
}

#[test]
fn unusable_actions_and_typos_get_warnings() {
    let warnings_for = |rows: &[&str]| warnings(&fight_from_rows("", rows));
    let name = String::from;
    assert_eq!(warnings_for(&["A x", "B x"]), [Warning::OneTeam, Warning::NoDamage]);
    let with_enemy = |row| warnings(&fight_from_rows("", &[row, "B y damage = 1"]));
    let row = "A x actions = [{ name = 'S', damage = 1 }, { name = 'T', heal = 1 }, { name = 'U', when = false }]";
    let unreachable =
        Warning::Unreachable { owner: name("A"), action: name("T"), instead: name("S") };
    assert_eq!(with_enemy(row), [unreachable]);
    let row = "A x stats = { mp = 1 }, actions = [{ name = 'S', damage = 'target.mp', spend = { mp = 2 } }]";
    let unaffordable =
        Warning::Unaffordable { owner: name("A"), action: name("S"), stat: name("mp") };
    let lacks_stat = Warning::TargetLacksStat { owner: name("B"), stat: name("mp") };
    assert_eq!(with_enemy(row), [unaffordable, lacks_stat]);
    let rows = ["A x damage = 1, type = 'fire'", "B y damage = 1, resist = ['fier', 'acid']"];
    let typo = Warning::UnknownWord { word: name("fier"), near: Some(name("fire")) };
    assert_eq!(warnings_for(&rows), [typo]);
}

#[test]
fn self_defeating_actions_and_harmless_teams_get_warnings() {
    let warnings_for = |keys: &str| {
        let own = format!(
            "A x stats = {{ power = 3 }}, actions = [{{ name = 'S', uses = 1, {keys} }}], damage = 1"
        );
        warnings(&fight_from_rows("", &[&own, "B y damage = 1"]))
    };
    let (owner, action) = (|| String::from("A"), || String::from("S"));
    let heals = Warning::HealsDamagedTarget { owner: owner(), action: action() };
    assert_eq!(warnings_for("damage = 1, heal = 1"), [heals]);
    let zero_cost = Warning::ZeroTimeCost { owner: owner(), action: action() };
    assert_eq!(warnings_for("damage = 1, cost = 0"), [zero_cost]);
    let modifier =
        |amount| format!("effect = {{ kind = 'modify', stat = 'armor', amount = '{amount}' }}");
    for (amount, at_enemies) in [("0 - power", false), ("9 - turn", false), ("-2 + power", true)] {
        let doubtful = Warning::DoubtfulTarget { owner: owner(), action: action(), at_enemies };
        assert_eq!(warnings_for(&modifier(amount)), [doubtful]);
        assert_eq!(warnings_for(&format!("target = 'self', {}", modifier(amount))), []);
    }
    assert_eq!([warnings_for(&modifier("power")), warnings_for(&modifier("-power"))], [[], []]);
    for harmless in [
        "B y",
        "B y damage = 1, type = 'fire'",
        "B y damage = 0",
        "B y damage = 1, hit_chance = 0",
        "B y actions = [{ name = 'S', effect = { kind = 'poison', name = 'Fire', amount = 1 } }]",
        "B y actions = [{ name = 'S', damage = 1, target = 'self' }]",
    ] {
        let found = warnings(&fight_from_rows("", &["A x damage = 1, immune = 'fire'", harmless]));
        assert_eq!(found, [Warning::Harmless { team: "y".into() }]);
    }
}

#[test]
fn an_unused_attack_key_and_a_misspelled_short_team_name_get_warnings() {
    let rows = ["A party to_hit = 9, actions = [{ name = 'S', damage = 1 }]", "B prty damage = 1"];
    let found = warnings(&fight_from_rows("", &rows));
    assert!(matches!(
        found[..],
        [Warning::UnusedAttackKey { key: "to_hit", .. }, Warning::MisspelledTeam { .. }]
    ));
}

#[test]
fn set_reaches_any_value() {
    let set = |text: &str| {
        let mut party = scenario(built_in::find("party").unwrap());
        text.parse::<Setting>()
            .and_then(|setting| setting.apply(&mut party))
            .map(|_| to_json(&party))
            .map_err(|error| error.to_string())
    };
    for (text, pointer, value) in [
        ("ogre.health=2d6", "/combatants/4/health", "\"2d6\""),
        ("Ogre.AC=9", "/combatants/4/armor", "9"),
        ("Ogre.Attack.damage=9", "/combatants/4/damage", "9"),
        ("Cleric.slots=9", "/combatants/2/stats/slots", "9"),
        ("Wizard.Burning Hands.save.dc=20", "/combatants/3/actions/0/save/dc", "20"),
        ("Goblin 2.armor=1", "/combatants/6/armor", "1"),
        ("party.resist=['fire']", "/combatants/1/resist", "[\"fire\"]"),
        ("Ogre.health+=5", "/combatants/4/health", "64"),
        ("Ogre.count *= 1.5", "/combatants/4/count", "3"),
        ("Wizard.Burning Hands.damage*=2", "/combatants/3/actions/0/damage", "\"(3d6)*2\""),
        ("rules.max_turns-=1", "/rules/max_turns", "8999"),
        ("rules.chaos.stun=5", "/rules/chaos/stun", "5"),
    ] {
        assert_eq!(set(text).unwrap().pointer(pointer).unwrap().to_string(), value);
    }
    assert!(set("Wizard.Burning Hands=1").unwrap_err().contains("add one of its keys"));
    assert!(set("Wizard.actions.burning hands=1").unwrap_err().contains("add one of its keys"));
    assert!(set("Ogre.health+=d6").unwrap_err().contains("take a number"));
    assert!(set("Oger.health=1").unwrap_err().contains("did you mean \"Ogre\""));
    assert!(set("Ogre.helth=1").unwrap_err().contains("did you mean \"health\""));
}

/// A file may hold 100,000 combatant definitions before they are counted and refused.
#[test]
fn an_empty_combatant_definition_is_small() {
    assert!(size_of::<model::CombatantDef>() < 2_000);
}
