//! Tests of the text log, in each language.

use super::*;
use crate::battle::Battle;
use crate::dice::ScriptedRolls;
use crate::files::built_in;
use crate::scenario::PreparedFight;
use crate::testing::{fight_from_rows, scenario, scenario_from_rows};
use crate::ui::messages::{Language, Messages};
use crate::ui::text::strip_styles;

fn log_lines(fight: &PreparedFight, language: Language, turns: u32, rolls: &[i64]) -> Vec<String> {
    let (messages, mut log, mut lines) = (Messages::new(language), Log::new(80), Vec::new());
    let localizer = Localizer { messages: &messages, fight };
    let mut battle = Battle::start(&fight.compiled, ScriptedRolls::new(rolls), Vec::new());
    for turn in 0..=turns {
        if turn > 0 {
            battle.play_turn();
        }
        let events = std::mem::take(&mut battle.subscriber);
        for entry in log.format_events(localizer, &battle.state, &events) {
            if let LogEntry::Line(line) = entry {
                lines.push(strip_styles(&line));
            }
        }
    }
    lines
}

/// Asserts that each expected line is a prefix of a line of the log, in the same order.
#[track_caller]
fn assert_contains_in_order(log: &[String], expected: &str) {
    let mut lines = log.iter();
    for line in expected.split(['\n', '|']).map(str::trim) {
        let is_found = lines.any(|logged| logged.trim_start().starts_with(line));
        assert!(is_found, "no {line:?} in\n{}", log.join("\n"));
    }
}

/// Haste +15 on the Paladin, Slow -20 on the Goblin, Stun on the Paladin; then no more effects.
const SAMPLE_ROLLS: &[i64] = &[1, 0, 3, 6, 1, 1, 0, 11, 1, 2, 3, 99, 99, 99];

fn sample(with_forms: bool) -> PreparedFight {
    let rows = [
        "Goblin monsters initiative = 80",
        "Mage party initiative = 115",
        "Skeleton monsters initiative = 75",
        "Paladin party initiative = 120",
        "Archer party initiative = 100",
    ];
    let mut sample = scenario_from_rows("order = 'priority', chaos.chance = 50", &rows);
    if with_forms {
        sample.names = scenario(built_in::find("classic").unwrap()).names;
    }
    PreparedFight::compile(sample).unwrap()
}

#[test]
fn the_classic_sample_in_english() {
    assert_contains_in_order(&log_lines(&sample(true), Language::En, 6, SAMPLE_ROLLS), "=== BATTLE BEGINS ===
        Turn order (initiative):|1. Paladin (120)|2. Mage (115)|3. Archer (100)|4. Goblin (80)|5. Skeleton (75)
        --- TURN 1 ---|Acting: Paladin (initiative 120)|Effect: Haste on Paladin (+15 initiative)
        Paladin's initiative: 120 -> 135|Updated turn order:|1. Paladin (135)|4. Goblin (80)
        --- TURN 2 ---|Acting: Paladin (initiative 135)|Effect: Slow on Goblin (-20 initiative)
        Goblin's initiative: 80 -> 60|Updated turn order:|4. Skeleton (75)|5. Goblin (60)
        --- TURN 3 ---|Acting: Paladin (initiative 135)|Effect: Stun on Paladin|Paladin is stunned for 2 turns!
        --- TURN 4 ---|Acting: Mage (initiative 115)|--- TURN 5 ---|Acting: Mage|--- TURN 6 ---|Acting: Paladin");
}

#[test]
fn the_classic_sample_in_russian() {
    assert_contains_in_order(&log_lines(&sample(true), Language::Ru, 6, SAMPLE_ROLLS), "=== НАЧАЛО БОЯ ===
        Порядок хода (инициатива):|1. Паладин (120)|2. Маг (115)|3. Лучник (100)|4. Гоблин (80)|5. Скелет (75)
        --- ХОД 1 ---|Ходит: Паладин (инициатива 120)|Применен эффект: Ускорение на Паладина (+15 инициативы)
        Инициатива Паладина: 120 -> 135|Обновленный порядок хода:
        --- ХОД 2 ---|Ходит: Паладин (инициатива 135)|Применен эффект: Замедление на Гоблина (-20 инициативы)
        Инициатива Гоблина: 80 -> 60|Обновленный порядок хода:
        --- ХОД 3 ---|Применен эффект: Оглушение на Паладина|Паладин оглушен на 2 хода!
        --- ХОД 4 ---|Ходит: Маг (инициатива 115)");
}

#[test]
fn a_name_without_forms_gets_a_wording_that_needs_none() {
    let expected = "Применен эффект: Ускорение, цель — Paladin (+15|Paladin, инициатива: 120 -> 135|Paladin: оглушение на 2 хода!";
    assert_contains_in_order(&log_lines(&sample(false), Language::Ru, 6, SAMPLE_ROLLS), expected);
}

#[test]
fn a_strike_shows_its_rolls() {
    let rows =
        ["A x to_hit = 5, damage = '1d8+3', type = 'fire'", "B y armor = 16, resist = 'fire'"];
    let fight = fight_from_rows("", &rows);
    let expected = "A attacks B: d20 14 + 5 = 19 against 16: hit; 1d8+3 = 9 fire, resisted: 4|B takes 4 damage";
    assert_contains_in_order(&log_lines(&fight, Language::En, 1, &[14, 6]), expected);
}

#[test]
fn a_timeline_shows_who_is_coming() {
    let fight =
        fight_from_rows("order = 'timeline'", &["A x initiative = 200", "B y initiative = 100"]);
    let expected = "Coming up: A, A, B, A, A, B|Coming up: A, B, A, A, B, A";
    assert_contains_in_order(&log_lines(&fight, Language::En, 1, &[]), expected);
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded_cases(60))]

    // A missing message or argument fails a debug assertion in `Messages`.
    #[test]
    fn any_battle_can_be_logged_in_any_language(fight in crate::testing::scenarios::any_fight(crate::testing::scenarios::ORDERS), seed: u64) {
        for language in [Language::En, Language::Ru] {
            let (messages, mut log) = (Messages::new(language), Log::new(80));
            let mut battle = Battle::start(&fight.compiled, crate::dice::SeededRng::new(crate::dice::Seed(seed)), Vec::new());
            while !battle.is_over() {
                battle.play_turn();
                let events = std::mem::take(&mut battle.subscriber);
                assert!(log.format_events(Localizer { messages: &messages, fight: &fight }, &battle.state, &events).len() >= 2);
            }
        }
    }
}
