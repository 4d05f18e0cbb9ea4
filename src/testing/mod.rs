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

/// A scenario from its rules and a row for each combatant: `"A x health = 5"` is A, of team x.
/// Unless the row says otherwise a combatant does nothing, has 100 health, and acts in file order.
#[track_caller]
pub fn scenario_from_rows(rules: &str, rows: &[&str]) -> Scenario {
    let mut sketch = scenario(&format!("rules = {{ {rules} }}"));
    for (row, initiative) in rows.iter().zip((0..10).rev()) {
        let mut parts = row.splitn(3, ' ');
        let (name, team) = (parts.next().unwrap(), parts.next().unwrap());
        let keys = parts.next().unwrap_or_default();
        let toml = format!("name = \"{name}\", team = '{team}', {keys}");
        let mut def = scenario(&format!("combatants = [{{ {toml} }}]")).combatants.remove(0);
        def.health.get_or_insert((&100).into());
        def.initiative.get_or_insert((&(initiative * 10)).into());
        sketch.combatants.push(def);
    }
    sketch
}

#[track_caller]
pub fn fight_from_rows(rules: &str, rows: &[&str]) -> PreparedFight {
    PreparedFight::compile(scenario_from_rows(rules, rows)).unwrap()
}
