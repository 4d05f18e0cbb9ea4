//! What the unit tests share.

pub mod scenarios;

use proptest::test_runner::{Config, RngSeed};

use crate::scenario::{PreparedFight, Scenario};

pub fn seeded_cases(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(42), failure_persistence: None, ..Config::default() }
}

#[track_caller]
pub fn scenario(toml: &str) -> Scenario {
    toml::from_str(toml).unwrap()
}

/// A scenario from its rules and a row for each fighter: `"A x health = 5"` is A, of team x.
/// Unless the row says otherwise a fighter is inert, has 100 health, and acts in file order.
#[track_caller]
pub fn sketch(rules: &str, rows: &[&str]) -> Scenario {
    let mut sketch = scenario(&format!("rules = {{ {rules} }}"));
    for (row, initiative) in rows.iter().zip((0..10).rev()) {
        let mut words = row.splitn(3, ' ');
        let (name, team) = (words.next().unwrap(), words.next().unwrap());
        let keys = words.next().unwrap_or_default();
        let mut entry =
            scenario(&format!("combatants = [{{ name = \"{name}\", team = '{team}', {keys} }}]"))
                .combatants
                .remove(0);
        entry.health.get_or_insert((&100).into());
        entry.initiative.get_or_insert((&(initiative * 10)).into());
        sketch.combatants.push(entry);
    }
    sketch
}

#[track_caller]
pub fn roster(rules: &str, rows: &[&str]) -> PreparedFight {
    PreparedFight::compile(sketch(rules, rows)).unwrap()
}
