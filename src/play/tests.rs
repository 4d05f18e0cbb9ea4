use proptest::prelude::*;
use proptest::sample::select;

use super::reminders::Reminder;
use super::*;
use crate::battle::IllegalChoice;
use crate::combatant::{Combatant, Life};
use crate::files::save::Save;
use crate::testing::scenarios::{ORDERS, any_fight};
use crate::testing::{roster, sketch};

fn table(rows: &[&str]) -> Game {
    Game::start(Fight::compile_refereed(sketch("", rows)).unwrap().into(), Seed(1), Control::All)
}

fn abc() -> Game {
    table(&["A x", "B y", "C y"])
}

impl Game {
    #[track_caller]
    fn after(&mut self, lines: &str) -> &mut Self {
        lines.split(';').for_each(|line| assert_eq!(self.obey(line).err(), None, "{line}"));
        self
    }

    fn actor(&self) -> &str {
        self.now().fight.tables.name(self.now().state.open.unwrap().actor)
    }

    fn next_actors(&mut self, turns: usize) -> String {
        (0..turns).map(|_| self.after("next").actor().to_owned()).collect()
    }

    fn one(&self, at: usize) -> &Combatant {
        &self.now().state.combatants[at]
    }

    fn bytes(&self) -> Vec<u8> {
        Save { history: None, ..Save::of_game(self) }.to_bytes().unwrap()
    }
}

#[test]
fn a_death_or_a_removal_moves_nobodys_turn() {
    assert_eq!(abc().after("next; damage A 100").next_actors(3), "CBC");
    let mut game = abc();
    assert_eq!(game.after("next; next; remove C; next").actor(), "A");
    assert_eq!(game.now().state.order.round, 2);
}

#[test]
fn an_edit_or_a_newcomer_in_mid_turn_starts_nothing_again() {
    let mut game = table(&["A x effect = { kind = 'poison', amount = 5 }", "B y"]);
    game.after("init A 1; add C init 99; haste B 50; move C after A");
    assert_eq!((game.actor(), game.now().state.turn, game.one(0).health), ("A", 1, 95));
    assert_eq!(game.next_actors(3), "BCB");
}

#[test]
fn a_delayed_turn_comes_later_and_ticks_once() {
    let mut game = table(&["A x effect = { kind = 'poison', amount = 5 }", "B y", "C y"]);
    assert_eq!(game.after("delay after C").actor(), "B");
    assert_eq!((game.next_actors(2).as_str(), game.one(0).health), ("CA", 95));
    assert_eq!(game.obey("delay").err(), Some(Refusal::NobodyToWaitFor));
    assert_eq!(game.next_actors(3), "BCA");
}

#[test]
fn no_two_share_a_name_even_after_one_has_left() {
    let mut game = table(&["Kobold y count = 2, health = 5"]);
    game.after("remove Kobold 2; add kobold; add 2 Kobold hp=9; add Lair init=20; add Lair");
    assert_eq!(
        game.now().fight.tables.names,
        ["Kobold 1", "Kobold 2", "Kobold 3", "Kobold 4", "Kobold 5", "Lair", "Lair 2"]
    );
    assert_eq!([game.one(2).health, game.one(4).health], [5, 9]);
}

#[test]
fn a_tag_ends_on_the_named_turn_even_if_that_one_has_left() {
    let mut game = abc();
    game.after("tag B Marked until end of C; tag A, B Prone 1; remove C");
    assert_eq!(game.after("next").one(1).effects.len(), 2);
    assert!(matches!(game.now().reminders()[..], [Reminder::Expires { .. }]));
    assert_eq!(game.after("next").one(1).effects, []);
    // A's own turn, in which it landed, did not count.
    assert_eq!(game.one(0).effects.len(), 1);
}

#[test]
fn a_referee_is_reminded_and_nothing_rolls_for_itself() {
    let mut game = table(&[
        "A x health = '2d6', actions = [{ name = 'Breath', damage = 'd6', recharge = 5 }]",
        "B party health = 9",
    ]);
    let dice = game.now().chance.clone();
    game.after("damage B 9; act breath");
    assert_eq!(game.now().reminders(), [Reminder::DeathSave(CombatantId::at(1))]);
    game.after("deathsave B 1; next");
    assert!(matches!(game.now().reminders()[..], [Reminder::Recharge { needs: 5, .. }]));
    assert_eq!(game.after("recharge breath").now().reminders(), []);
    assert_eq!(game.one(1).life, Life::Down { successes: 0, failures: 2 });
    assert_eq!(game.after("heal B 3").one(1).health, 3);
    assert_eq!(
        (game.one(0).health, &game.now().chance, game.now().state.outcome),
        (7, &dice, None)
    );
}

#[test]
fn names_are_found_by_their_beginnings() {
    let mut game = table(&["Goblin y count = 2", "Gob x", "D'Arcy x"]);
    game.after("damage g2, d'a 1; damage \"Goblin 1\" 2; damage gob 4; damage Goblin* 2*4 fire");
    assert_eq!([0, 1, 2, 3].map(|at| 100 - game.one(at).health), [10, 9, 4, 1]);
    assert!(matches!(game.obey("damage go 1"), Err(Refusal::Ambiguous { .. })));
    assert!(matches!(game.obey("damage Gob, Nobody 1"), Err(Refusal::UnknownName { .. })));
}

#[test]
fn undo_brings_back_the_effect_and_the_dice() {
    let fight = roster(
        "",
        &[
            "A x damage = 'd100', effect = { kind = 'haste', amount = 1, turns = 1 }",
            "B y health = 999",
        ],
    );
    let mut game = Game::start(fight.into(), Seed(3), Control::Team("x".into()));
    let struck = game.after("act attack").bytes();
    assert_eq!(game.one(0).effects, []);
    assert_eq!(game.after("undo").one(0).effects.len(), 1);
    assert_eq!(game.after("act attack on B").bytes(), struck);
}

#[test]
fn a_person_may_take_any_available_action_on_any_legal_target() {
    let actions = "damage = 1, actions = [{ name = 'Free', free = true, heal = 1, when = false }, { name = 'Late', free = 'after', damage = 1 }, { name = 'Once', damage = 5, uses = 1, when = 'target.health < 0' }]";
    let mut game = Game::start(
        roster("", &[&format!("A x {actions}"), "B y", "C y"]).into(),
        Seed(1),
        Control::Team("x".into()),
    );
    let illegal = |game: &mut Game, line| {
        game.obey(line)
            .err()
            .map(|refusal| if let Refusal::Illegal(why) = refusal { why } else { panic!() })
    };
    assert_eq!(
        illegal(&mut game, "act once on A"),
        Some(IllegalChoice::Target(CombatantId::at(0)))
    );
    assert_eq!(illegal(&mut game, "act once on B, C"), Some(IllegalChoice::TooManyTargets(1)));
    assert_eq!(illegal(game.after("act free"), "act free"), Some(IllegalChoice::OutOfTurn));
    assert_eq!(illegal(game.after("act once"), "act once"), Some(IllegalChoice::Unavailable));
    assert_eq!(game.after("act attack on C; act late on C").now().state.turn, 7);
    assert_eq!([game.one(1).health, game.one(2).health], [95, 98]);
}

fn any_line() -> impl Strategy<Value = String> {
    let forms = &[
        "act Act0",
        "act Act1 on #",
        "act Attack on #, #",
        "auto",
        "auto",
        "next",
        "next",
        "delay",
        "delay after #",
        "damage # d12",
        "damage F* 3 cold",
        "heal # 4",
        "shield # 3",
        "haste # 9",
        "slow # 30",
        "stun # 2",
        "init # -4",
        "move # before #",
        "tag # Hex 2",
        "tag # Mark until start of #",
        "untag # Hex",
        "deathsave # d20",
        "down #",
        "kill #",
        "revive # 2",
        "recharge Act0",
        "add 2 F1",
        "add Newcomer hp=3 team=t9",
        "add Ghost",
        "remove #",
        "set #.health=7",
        "set rules.order=timeline",
        "roll 2d6",
        "undo",
        "redo",
        "damage \"",
        ", , on",
    ][..];
    (select(forms), 0..4, 0..4).prop_map(|(form, one, other)| {
        form.replacen('#', &format!("F{one}"), 1).replace('#', &format!("F{other}"))
    })
}

proptest! {
    #![proptest_config(crate::testing::seeded_cases(48))]

    #[test]
    fn any_commands_keep_the_invariants_and_all_undo_even_after_a_break(
        fight in any_fight(ORDERS), refereed: bool, lines in prop::collection::vec(any_line(), 0..25),
    ) {
        let (fight, control) = match refereed {
            true => (Fight::compile_refereed(fight.scenario).unwrap(), Control::All),
            false => (fight, Control::Team("t0".into())),
        };
        let mut game = Game::start(fight.into(), Seed(9), control.clone());
        let start = game.bytes();
        for line in &lines {
            let before = game.now().clone();
            if game.obey(line).is_err() {
                prop_assert_eq!((&game.now().state, &game.now().chance), (&before.state, &before.chance));
            }
            let state = &game.now().state;
            prop_assert!(state.order.list().iter().map(|id| state.one(*id).initiative).is_sorted_by(|a, b| a >= b));
            prop_assert!(state.ids().all(|id| state.order.list().contains(&id)) && state.order.list().len() == state.combatants.len());
            prop_assert!(state.combatants.iter().all(|one| (0..=one.max_health).contains(&one.health) && one.is_standing() == (one.life == Life::Standing)));
        }
        let mut resumed = Save::from_bytes(&Save::of_game(&game).to_bytes().unwrap()).unwrap().to_game(control);
        prop_assert_eq!(resumed.history(), game.history());
        prop_assert_eq!(resumed.bytes(), game.bytes());
        while resumed.obey("undo").is_ok() {}
        prop_assert_eq!(resumed.bytes(), start);
    }
}
