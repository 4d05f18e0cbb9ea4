//! RPG Maker projects. Each expected value is worked out by hand from the engine's rules.

use serde_json::{Value, json};

use crate::support::*;

const HEALTH: f64 = 1000.0;

/// A game in which a Hero, who always goes first, meets an Ogre. Both have 1,000 HP and 10 MP, and
/// always hit. The Hero's Attack deals 30, and the Ogre does nothing.
struct Game(Value);

fn a_trait(code: u32, id: u32, value: f64) -> Value {
    json!({ "code": code, "dataId": id, "value": value })
}

fn effect(code: u32, id: u32, value1: f64, value2: f64) -> Value {
    json!({ "code": code, "dataId": id, "value1": value1, "value2": value2 })
}

fn command(code: u32, parameters: Value) -> Value {
    json!({ "code": code, "indent": 0, "parameters": parameters })
}

fn merged(mut base: Value, more: Value) -> Value {
    json_patch::merge(&mut base, &more);
    base
}

fn skill(id: usize, formula: &str, more: Value) -> Value {
    let damage = json!({ "type": 1, "elementId": 0, "formula": formula });
    let base = json!({
        "id": id, "name": format!("Skill {id}"), "stypeId": 1, "scope": 1, "successRate": 100, "repeats": 1,
        "hitType": 1, "damage": damage,
    });
    merged(base, more)
}

impl Game {
    fn new() -> Self {
        let params = [1000, 10, 20, 10, 10, 10, 12, 10].map(|it| [0, it, it + 5]);
        let sure = a_trait(22, 0, 1.0);
        let attack = json!({ "name": "Attack", "stypeId": 0, "damage": { "elementId": -1 }, "effects": [effect(21, 0, 1.0, 0.0)] });
        Self(json!({
            "System": { "gameTitle": "Test", "elements": ["", "Physical", "Fire"], "equipTypes": ["", "Weapon", "Shield"] },
            "Actors": [null, { "id": 1, "name": "Hero", "classId": 1, "initialLevel": 1, "maxLevel": 2 }],
            "Classes": [null, { "params": params, "learnings": [], "traits": [sure, a_trait(41, 1, 0.0), a_trait(62, 3, 0.0)] }],
            "Skills": [null, skill(1, "a.atk * 2 - b.def", attack), null],
            "Enemies": [null, { "id": 1, "name": "Ogre", "params": [1000, 10, 10, 10, 10, 10, 1, 10], "actions": [], "traits": [sure, a_trait(62, 3, 0.0)] }],
            "Troops": [null, { "id": 1, "name": "Cave", "members": [{ "enemyId": 1 }], "pages": [] }],
            "States": [null, { "id": 1, "name": "Dead" }],
            "Items": [null], "Weapons": [null], "Armors": [null], "CommonEvents": [null],
        }))
    }

    fn set(mut self, pointer: &str, keys: Value) -> Self {
        json_patch::merge(self.0.pointer_mut(pointer).unwrap(), &keys);
        self
    }

    fn push(mut self, pointer: &str, item: Value) -> Self {
        self.0.pointer_mut(pointer).unwrap().as_array_mut().unwrap().push(item);
        self
    }

    fn hero_trait(self, code: u32, id: u32, value: f64) -> Self {
        self.push("/Classes/1/traits", a_trait(code, id, value))
    }

    fn ogre_trait(self, code: u32, id: u32, value: f64) -> Self {
        self.push("/Enemies/1/traits", a_trait(code, id, value))
    }

    fn attack_formula(self, formula: &str) -> Self {
        self.set("/Skills/1/damage", json!({ "formula": formula }))
    }

    /// The Ogre gets a new skill, in a pattern with these keys.
    fn ogre_skill(self, formula: &str, keys: Value, pattern: Value) -> Self {
        let id = self.0["Skills"].as_array().unwrap().len();
        let pattern = merged(json!({ "skillId": id, "rating": 5 }), pattern);
        self.push("/Skills", skill(id, formula, keys)).push("/Enemies/1/actions", pattern)
    }

    /// State 2, which the Ogre lands on the Hero in the first turn.
    fn ogre_lands(self, state: Value) -> Self {
        let keys =
            json!({ "hitType": 0, "damage": { "type": 0 }, "effects": [effect(21, 2, 1.0, 0.0)] });
        self.push("/States", merged(json!({ "id": 2, "name": "Curse" }), state)).ogre_skill(
            "0",
            keys,
            json!({ "conditionType": 1, "rating": 9 }),
        )
    }

    fn page(self, conditions: Value, list: &[Value]) -> Self {
        self.push("/Troops/1/pages", json!({ "conditions": conditions, "list": list }))
    }

    fn folder(&self) -> Folder {
        let folder = Folder::new();
        for (name, content) in self.0.as_object().unwrap() {
            folder.write(&format!("game/data/{name}.json"), content.to_string());
        }
        folder
    }

    /// The exact odds after so many turns of combatants.
    fn odds(&self, turns: u32, flags: &str) -> Value {
        self.folder().json(&format!("odds game --exact --set rules.max_turns={turns} {flags}"))
    }

    /// The health that the Hero and the Ogre have lost, on average, after so many rounds.
    #[track_caller]
    fn assert_losses(&self, rounds: u32, expected: [f64; 2]) {
        let odds = self.odds(2 * rounds, "");
        for (name, lost) in ["Hero", "Ogre"].into_iter().zip(expected) {
            assert_within(&named(&odds["combatants"], name)["health"], HEALTH - lost, 1e-6);
        }
    }
}

#[test]
fn parameters_come_from_level_equipment_and_traits() {
    let sword = json!({ "etypeId": 1, "wtypeId": 1, "params": [0, 0, 7, 0, 0, 0, 0, 0], "traits": [a_trait(21, 2, 1.5)] });
    let armed = Game::new().push("/Weapons", sword).set("/Actors/1", json!({ "equips": [1] }));
    // The class may not hold the sword, so it comes off.
    armed.assert_losses(1, [0.0, 30.0]);
    // (20 + 7) × 1.5 is 40.5, which is rounded to 41.
    let allowed = armed.hero_trait(51, 1, 0.0);
    allowed.assert_losses(1, [0.0, 72.0]);
    // The level stops at the actor's maximum of 2: (25 + 7) × 1.5 × 2 − 10.
    assert_within(
        &named(&allowed.odds(1, "--level 50")["combatants"], "Ogre")["taken"],
        86.0,
        1e-6,
    );
}

#[test]
fn hits_criticals_elements_and_variance_follow_the_engine() {
    let game = Game::new().set("/Skills/1/damage", json!({ "critical": true, "variance": 20 }));
    let game = game
        .hero_trait(22, 0, -0.2)
        .hero_trait(22, 2, 0.5)
        .ogre_trait(22, 1, 0.25)
        .ogre_trait(22, 3, 0.5);
    // 80% × 75% hit, a quarter of those are tripled, and an unarmed attack is Physical.
    game.ogre_trait(11, 1, 2.0).ogre_trait(23, 6, 0.5).assert_losses(1, [0.0, 0.6 * 1.5 * 30.0]);
}

#[test]
fn formulas_are_translated() {
    for (formula, damage) in [
        ("a.atk / 8", 3.0),
        ("b.def - a.atk", 0.0),
        ("var x = a.atk; if (b.hp == b.mhp) { x *= 3 } else x = 1; x + a.level", 61.0),
        ("a.mp > 50 ? 1 : Math.max(a.luk, Math.pow(2, 4)) % 9", 7.0),
        ("Math.randomInt(3) + Math.floor(Math.random() * 5)", 3.0),
        ("$gameVariables.value(3) + (b.isStateAffected(9) || 4)", 4.0),
        ("v[3] + 100", 0.0),
        ("(v[3] || 2) + 100", 102.0),
        ("a.addBuff(2, 3); a.atk", 25.0),
        ("b.level + 50", 0.0),
    ] {
        println!("{formula}");
        Game::new().attack_formula(formula).assert_losses(1, [0.0, damage]);
    }
}

#[test]
fn a_formula_may_cost_or_restore_its_users_health() {
    Game::new().attack_formula("a.setHp(a.hp / 2); 5").assert_losses(2, [750.0, 10.0]);
    let game =
        Game::new().attack_formula("a.gainHp(30); 5").ogre_skill("100", json!({}), json!({}));
    game.assert_losses(2, [170.0, 10.0]);
}

#[test]
fn a_formula_runs_nothing_and_what_is_not_understood_is_noted() {
    for formula in
        ["require('fs').writeFileSync('ran', ''); 5", "while (true) {}", &"(".repeat(3000)]
    {
        let folder = Game::new().ogre_skill(formula, json!({}), json!({})).folder();
        let odds = folder.json("odds game --runs 10");
        assert_has(
            &named(&odds["combatants"], "Ogre")["notes"].to_string(),
            &["Skill 3 (its formula"],
        );
        assert!(!folder.path("ran").exists());
    }
}

#[test]
fn an_enemy_weighs_its_valid_patterns_by_rating() {
    let game = Game::new()
        .ogre_skill("10", json!({}), json!({ "rating": 5 }))
        .ogre_skill("100", json!({}), json!({ "rating": 4 }))
        .ogre_skill("500", json!({}), json!({ "rating": 2 }))
        .ogre_skill("700", json!({ "mpCost": 11 }), json!({ "rating": 9 }));
    // The weights are 3, 2 and 0, as the last cannot be paid for.
    game.assert_losses(1, [46.0, 30.0]);
}

#[test]
fn an_enemy_chooses_as_the_turn_begins() {
    let hurt = json!({ "conditionType": 2, "conditionParam2": 0.99 });
    Game::new().ogre_skill("10", json!({}), hurt).assert_losses(2, [10.0, 60.0]);
    // MV counts the first turn as 0, and MZ as 1.
    let game = Game::new().ogre_skill(
        "10",
        json!({}),
        json!({ "conditionType": 1, "conditionParam1": 1 }),
    );
    game.assert_losses(1, [0.0, 30.0]);
    game.set("/System", json!({ "battleSystem": 0 })).assert_losses(1, [10.0, 30.0]);
}

#[test]
fn a_second_action_is_lost_if_the_first_has_spent_its_cost() {
    let game = Game::new().ogre_trait(61, 0, 1.0).ogre_skill(
        "100",
        json!({ "mpCost": 10 }),
        json!({ "rating": 9 }),
    );
    // It chooses the costly skill twice in the first turn, and the free one twice in the second.
    game.ogre_skill("1", json!({}), json!({})).assert_losses(2, [102.0, 60.0]);
}

#[test]
fn a_state_ends_with_the_turn_or_with_the_action() {
    let sleep = |timing| json!({ "restriction": 4, "autoRemovalTiming": timing, "minTurns": 2, "maxTurns": 2 });
    // The turn in which it lands counts. At an action's end, it costs the third turn too.
    Game::new().ogre_lands(sleep(2)).assert_losses(4, [0.0, 90.0]);
    Game::new().ogre_lands(sleep(1)).assert_losses(4, [0.0, 60.0]);
}

#[test]
fn damage_shakes_off_a_state_and_poison_does_not_kill() {
    let sleep = json!({ "restriction": 4, "removeByDamage": true, "chanceByDamage": 25 });
    // The Ogre's blow in the second turn wakes the Hero for the third a quarter of the time.
    Game::new()
        .ogre_lands(sleep)
        .ogre_skill("1", json!({}), json!({}))
        .assert_losses(3, [2.0, 37.5]);
    let poisoned = Game::new().ogre_lands(json!({ "traits": [a_trait(22, 7, -0.6)] }));
    let odds = poisoned.odds(5, "");
    assert_within(&named(&odds["combatants"], "Hero")["health"], 1.0, 1e-6);
}

#[test]
fn a_state_may_be_resisted_and_may_seal_the_attack() {
    let silence = json!({ "traits": [a_trait(44, 1, 0.0)] });
    Game::new().ogre_lands(silence.clone()).assert_losses(2, [0.0, 30.0]);
    Game::new().ogre_lands(silence).hero_trait(14, 2, 0.0).assert_losses(2, [0.0, 60.0]);
}

#[test]
fn a_confused_actor_attacks_either_side() {
    // In the second turn it deals 30 to itself or to the Ogre.
    Game::new().ogre_lands(json!({ "restriction": 2 })).assert_losses(2, [15.0, 45.0]);
}

#[test]
fn debuffs_add_up_to_two_levels_and_growth_has_no_limit() {
    let on_hit = |effect| {
        Game::new()
            .set("/Skills/1", json!({ "effects": [effect] }))
            .attack_formula("40 - 4 * b.def")
    };
    // Its defense is 8, 6, 4 and 4.
    let game = on_hit(effect(32, 3, 9.0, 0.0))
        .set("/Enemies/1", json!({ "params": [1000, 10, 10, 8, 10, 10, 1, 10] }));
    game.assert_losses(4, [0.0, 8.0 + 16.0 + 24.0 + 24.0]);
    let grows =
        json!({ "scope": 11, "damage": { "type": 0 }, "effects": [effect(42, 3, 5.0, 0.0)] });
    Game::new()
        .ogre_skill("0", grows, json!({}))
        .assert_losses(4, [0.0, 30.0 + 25.0 + 20.0 + 15.0]);
}

#[test]
fn a_higher_maximum_does_not_heal_and_a_lower_one_takes_mp() {
    let buff =
        json!({ "scope": 11, "damage": { "type": 0 }, "effects": [effect(31, 0, 5.0, 0.0)] });
    Game::new().ogre_skill("0", buff, json!({})).assert_losses(2, [0.0, 60.0]);
    let halved =
        Game::new().attack_formula("a.mp").ogre_lands(json!({ "traits": [a_trait(21, 1, 0.5)] }));
    halved.assert_losses(2, [0.0, 15.0]);
    assert_within(
        &named(&halved.odds(1, "--set Hero.max_mp=40")["combatants"], "Ogre")["taken"],
        40.0,
        1e-6,
    );
}

#[test]
fn a_skill_for_all_allies_whether_dead_or_alive_heals_and_revives() {
    let rat = json!({ "id": 2, "name": "Rat", "params": [20, 0, 1, 10, 1, 1, 1, 1] });
    let mend = json!({ "scope": 13, "hitType": 0, "damage": { "type": 3 } });
    let game = Game::new()
        .set("/System", json!({ "battleSystem": 0 }))
        .push("/Enemies", rat)
        .ogre_skill("7", mend, json!({}));
    let odds = game.odds(2, "--vs 'Rat, Ogre' --set Ogre.wounds=10");
    assert_within(&named(&odds["combatants"], "Rat")["health"], 7.0, 1e-6);
    assert_within(&named(&odds["combatants"], "Ogre")["health"], 997.0, 1e-6);
}

#[test]
fn a_dead_enemy_transforms_and_recovers_and_a_branch_may_exit() {
    let game = Game::new()
        .push("/Enemies", json!({ "id": 2, "name": "Rat", "params": [20, 0, 1, 10, 1, 1, 1, 1] }));
    let dead = json!({ "enemyValid": true, "enemyIndex": 0, "enemyHp": 0 });
    let game = game.set("/Troops/1", json!({ "members": [{ "enemyId": 2 }, { "enemyId": 1 }] }));
    let odds =
        game.page(dead, &[command(336, json!([0, 1])), command(334, json!([0]))]).odds(2, "");
    assert_within(&named(&odds["combatants"], "Rat")["health"], 1000.0, 1e-6);

    // Switch 1 is off, so the page ends before it harms the Ogre.
    let exit = merged(command(115, json!([])), json!({ "indent": 1 }));
    let list = [
        command(111, json!([0, 1, 1])),
        exit,
        command(412, json!([])),
        command(331, json!([0, 1, 0, 50, false])),
    ];
    let game = Game::new().page(json!({ "turnValid": true, "turnA": 1 }), &list);
    game.assert_losses(1, [0.0, 30.0]);
    assert_within(
        &named(&game.odds(1, "--set battle.switch_1=1")["combatants"], "Ogre")["taken"],
        80.0,
        1e-6,
    );
}

#[test]
fn a_setting_of_the_level_rebuilds_the_actors() {
    // At level 2 the Hero's Attack deals 40, and not 30.
    let folder = Game::new().folder();
    let tuned = folder
        .json("tune game --vary level=1..2 --set Ogre.health=40 --set rules.max_turns=1 --runs 10");
    assert_eq!([&tuned["curve"][0]["win"], &tuned["curve"][1]["win"]], [0.0, 1.0]);
    assert_has(&folder.error("odds game --set Hero.level=2"), &["write level=N"]);
}

#[test]
fn tp_comes_from_damage() {
    // A blow of 300 gives 50 × 300 / 1000 = 15 TP, so the Ogre has 30 when it chooses for the third turn.
    let game =
        Game::new().attack_formula("300").ogre_skill("7", json!({ "tpCost": 30 }), json!({}));
    game.assert_losses(2, [0.0, 600.0]);
    game.assert_losses(3, [7.0, 900.0]);
}

#[test]
fn a_counterattack_cancels_the_hit_and_magic_is_reflected() {
    // The Ogre's Attack deals 10 × 2 − 10.
    Game::new().ogre_trait(22, 6, 0.25).assert_losses(1, [2.5, 22.5]);
    // A reflected skill reads its user's stats on both sides: the Ogre's 1 agility, twice.
    let magic = Game::new().ogre_skill("a.agi + b.agi", json!({ "hitType": 2 }), json!({}));
    magic.hero_trait(22, 5, 0.5).assert_losses(1, [6.5, 31.0]);
}

#[test]
fn a_skills_speed_adds_to_agility() {
    // The Ogre has 1 to 5, and 16 more. It beats the Hero's 12 to 19 in 34 of 40 cases, as ties go to the party.
    let game = Game::new().ogre_skill("1000", json!({ "speed": 16 }), json!({}));
    game.assert_losses(1, [1000.0, 30.0 * 6.0 / 40.0]);
}

#[test]
fn an_enemy_wastes_a_revival_if_nobody_is_dead() {
    let revival = json!({ "scope": 9, "damage": { "type": 3 }, "hitType": 0 });
    let game =
        Game::new().ogre_skill("5", revival, json!({})).ogre_skill("10", json!({}), json!({}));
    game.assert_losses(1, [5.0, 30.0]);
}

#[test]
fn troop_events_change_the_battle() {
    let hurt = || json!({ "enemyValid": true, "enemyIndex": 0, "enemyHp": 95 });
    // The page runs once, after the second blow, and gives back 50.
    Game::new()
        .page(hurt(), &[command(331, json!([0, 0, 0, 50, false]))])
        .assert_losses(3, [0.0, 40.0]);
    // A forced action replaces the one that was chosen.
    let forced = Game::new()
        .ogre_skill("1", json!({}), json!({}))
        .push("/Skills", skill(4, "100", json!({})));
    forced.page(hurt(), &[command(339, json!([0, 0, 4, -1]))]).assert_losses(3, [102.0, 90.0]);
    // One page turns a switch on, which another needs to abort the battle.
    let aborted = Game::new()
        .page(hurt(), &[command(121, json!([4, 4, 0]))])
        .page(json!({ "switchValid": true, "switchId": 4 }), &[command(340, json!([]))]);
    assert_within(&aborted.odds(100, "")["turns"]["mean"], 3.0, 1e-6);
}

#[test]
fn an_enemy_appears_and_another_transforms() {
    let demon = json!({ "id": 2, "name": "Demon", "params": [2000, 0, 55, 0, 1, 1, 1, 1], "actions": [{ "skillId": 1, "rating": 5 }], "traits": [a_trait(22, 0, 1.0)] });
    let game = || Game::new().ogre_skill("0", json!({}), json!({})).push("/Enemies", demon.clone());
    let hurt = || json!({ "enemyValid": true, "enemyIndex": 0, "enemyHp": 99 });
    // The Ogre keeps its HP, has MV's least defense of 1, and deals 100 from this turn on.
    game().page(hurt(), &[command(336, json!([0, 2]))]).assert_losses(2, [200.0, 69.0]);
    // One who appears acts from the next turn.
    let joined = game().push("/Troops/1/members", json!({ "enemyId": 2, "hidden": true }));
    assert_eq!(joined.odds(2, "")["combatants"].as_array().unwrap().len(), 2);
    let odds = joined.page(hurt(), &[command(335, json!([1]))]).odds(6, "");
    assert_within(&named(&odds["combatants"], "Hero")["taken"], 100.0, 1e-6);
}

#[test]
fn time_progress_gives_turns_by_the_root_of_agility() {
    let game = Game::new().set("/System", json!({ "battleSystem": 2 })).ogre_skill(
        "1",
        json!({}),
        json!({}),
    );
    let game = game
        .attack_formula("1")
        .set("/Enemies/1", json!({ "params": [1000, 10, 10, 10, 10, 10, 4, 10] }));
    // With agility 25 against 4 the gauges fill as 6 to 3.
    let odds = game
        .folder()
        .json("odds game --set Hero.agi=25 --set rules.max_turns=300 --runs 20 --seed 1");
    assert_within(&named(&odds["combatants"], "Ogre")["taken"], 200.0, 1.0);
}

#[test]
fn actors_heal_and_use_their_best_skill_and_the_items_that_are_asked_for() {
    let potion = json!({ "name": "Potion", "scope": 7, "hitType": 0, "consumable": true, "damage": { "type": 0 }, "effects": [effect(11, 0, 0.1, 50.0)] });
    let game = Game::new()
        .push("/Skills", skill(3, "80", json!({ "mpCost": 6 })))
        .push("/Classes/1/learnings", json!({ "level": 1, "skillId": 3 }))
        .push("/Items", skill(1, "0", potion))
        .ogre_skill("600", json!({ "mpCost": 10 }), json!({}));
    game.assert_losses(3, [600.0, 140.0]);
    let odds = game.odds(6, "--party 'Hero, 1 Potion'");
    assert_within(&named(&odds["combatants"], "Hero")["health"], 550.0, 1e-6);
    assert_within(
        &named(&game.odds(6, "--play attack")["combatants"], "Ogre")["taken"],
        90.0,
        1e-6,
    );
}

#[test]
fn the_weakest_attacker_gives_the_potion() {
    let potion = json!({ "name": "Potion", "scope": 7, "hitType": 0, "consumable": true, "damage": { "type": 0 }, "effects": [effect(11, 0, 0.0, 500.0)] });
    let weak = [a_trait(21, 2, 0.5), a_trait(21, 6, 0.5)];
    let page = json!({ "id": 2, "name": "Page", "classId": 1, "initialLevel": 1, "maxLevel": 1, "traits": weak });
    let game = Game::new().push("/Actors", page).push("/Items", skill(1, "0", potion));
    // The Hero goes first and deals 30. The Page, who would deal 10, heals it instead.
    let odds = game.odds(3, "--party 'Hero, Page, 1 Potion' --set Hero.wounds=600");
    assert_within(&named(&odds["combatants"], "Hero")["health"], 900.0, 1e-6);
    assert_within(&named(&odds["combatants"], "Ogre")["taken"], 30.0, 1e-6);
}

#[test]
fn every_command_takes_a_project() {
    let (folder, game) = (Folder::new(), case("examples/OldMill"));
    for (command, flags, text) in [
        ("check", "", "The enemies are troop #2."),
        ("simulate", "--turns 3", "Miller"),
        ("odds", "--vs '2 Rats; The Loft' --runs 50", "both fights"),
        ("odds", "--vs Rat*3 --vs '#2' --runs 50", "Rat*3"),
        ("tune", "--vary Miller.atk=10..60 --win 50% --runs 50", "Miller.atk"),
        ("weigh", "--runs 500", "Miller"),
        ("suggest", "--party Rowan", "Rat"),
        ("solve", "--vs Rat --party Rowan --set rules.max_turns=1", "party"),
        ("play", "--plain", "Miller"),
    ] {
        let seed = if command == "check" { "" } else { "--seed 1" };
        let run = folder.run(&format!("{command} {game} {flags} {seed}"));
        assert_eq!(run.status, 0, "{command}: {}", run.err);
        assert!(!run.err.contains("warning"), "{command}: {}", run.err);
        assert_has(&run.out, &[text]);
    }
    folder.assert_resumes_after_each_turn(&game, "the example");
}

#[test]
fn the_imported_scenario_gives_the_same_battle() {
    let (folder, game) = (Folder::new(), case("examples/OldMill"));
    folder.write("loft.toml", folder.out(&format!("import {game} --level 4")));
    let battle = |source: &str| folder.events(&format!("simulate {source} --seed 5 --no-save"));
    assert_eq!(battle("loft.toml"), battle(&format!("{game} --level 4")));
}

#[test]
fn a_project_is_found_from_its_parts_and_names_its_plugins() {
    let folder = Game::new().folder();
    folder.write("game/Game.rpgproject", "RPGMV 1.6.2");
    let plugins = json!([
        { "name": "BattleCore", "status": true }, { "name": "SkillCosts", "status": false }, { "name": "BattleHud", "status": true },
    ]);
    folder.write("game/js/plugins.js", format!("// Generated\nvar $plugins =\n{plugins};"));
    for source in ["game", "game/data", "game/Game.rpgproject", "game/data/Troops.json"] {
        let notes = folder.json(&format!("odds {source} --runs 10"))["assumed"].to_string();
        assert_has(&notes, &["first actors", "may change battles: BattleCore."]);
    }
}

#[test]
fn a_project_that_cannot_be_read_names_the_cause() {
    for (content, cause) in [
        ("N4IgdghgtgpiBcIA", "encrypted"),
        ("[null, {\"id\": 1,", "line 1"),
        ("[null, {\"id\": \"one\"}]", "line 1"),
    ] {
        let folder = Game::new().folder();
        folder.write("game/data/Enemies.json", content);
        assert_has(&folder.error("odds game"), &["Enemies.json", cause]);
    }
    let folder = Game::new().folder();
    for (flags, cure) in [
        ("--vs Orge", "did you mean \"Ogre\""),
        ("--party '#7'", "no actor"),
        ("--level 0", "at least 1"),
    ] {
        assert_has(&folder.error(&format!("odds game {flags}")), &[cure]);
    }
    std::fs::remove_file(folder.path("game/data/States.json")).unwrap();
    assert_has(&folder.error("odds game"), &["States.json", "missing"]);
    for (file, cause) in
        [("ace/Game.rvproj2", "VX Ace"), ("xp/Game.rgssad", "XP"), ("packed/Game.exe", "packed")]
    {
        folder.write(file, "");
        assert_has(&folder.error(&format!("odds {}", file.split('/').next().unwrap())), &[cause]);
    }
}

#[test]
fn only_a_source_that_is_given_can_be_a_project() {
    let folder = Game::new().folder();
    std::fs::rename(folder.path("game/data"), folder.path("data")).unwrap();
    assert_has(&folder.out("check --party fighter --vs Goblin"), &["Fighter", "Goblin"]);
    folder.write("sheets/Actors.csv", "");
    folder.write("sheets/Enemies.csv", "");
    assert!(!folder.error("odds sheets").contains("System.json"));
}

#[test]
fn a_level_needs_a_party_or_a_project() {
    for command in [
        "new",
        "simulate",
        "play --plain",
        "play --manual --plain",
        "check troll",
        "odds troll",
        "solve troll",
        "weigh troll",
        "suggest troll",
        "tune troll --vary Troll.health=1..2",
    ] {
        let run = Folder::new().run(&format!("{command} --level 5"));
        assert_eq!(run.status, 2, "{command}: {}", run.err);
        assert_has(&run.err, &["--party"]);
    }
}
