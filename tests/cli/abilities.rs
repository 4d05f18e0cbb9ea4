//! Triggers, conditions, latecomers and libraries.

use serde_json::Value;

use crate::support::*;

/// Each case is a scenario, with the fields of its exact odds that were reasoned out from the rules.
fn check_cases(file: &str) {
    let cases: Value = toml::from_str(&std::fs::read_to_string(project(file)).unwrap()).unwrap();
    let (folder, mut wrong) = (Folder::new(), Vec::new());
    for (name, case) in cases.as_object().unwrap() {
        folder.write("case.json", case["scenario"].to_string());
        let odds = folder.json("odds case.json --exact");
        let of = |list: &str, name: &str, field: &str| {
            odds[list].as_array().unwrap().iter().find(|it| it["name"] == name).unwrap()[field]
                .clone()
        };
        for (field, expected) in case["expect"].as_object().unwrap() {
            let pairs: Vec<_> = match (field.as_str(), expected.as_object()) {
                ("turns", _) => vec![(odds["turns"]["mean"].clone(), expected)],
                (_, None) => vec![(odds[field].clone(), expected)],
                ("win", Some(teams)) => {
                    teams.iter().map(|(it, win)| (of("teams", it, field), win)).collect()
                }
                (_, Some(all)) => {
                    all.iter().map(|(it, its)| (of("combatants", it, field), its)).collect()
                }
            };
            for (found, expected) in pairs {
                if (found.as_f64().unwrap() - expected.as_f64().unwrap()).abs() > 1e-9 {
                    wrong.push(format!("{name}: {field} is {found}, not {expected}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn the_usual_abilities_have_the_odds_that_were_reasoned_out() {
    check_cases("tests/data/cases/abilities.toml");
}

#[test]
fn so_has_each_further_rule() {
    check_cases("tests/data/cases/parts.toml");
}
