//! Renders a bestiary as TOML that is easy to edit by hand.

use serde_json::Value;

use crate::scenario::Scenario;
use crate::scenario::model::to_json;

/// Writes every key but `actions`. Long lists get a line for each item.
fn write_keys(table: &Value, text: &mut String) {
    let inline = |value: &Value| {
        toml::Value::try_from(value).map(|value| value.to_string()).unwrap_or_default()
    };
    for (key, value) in table.as_object().into_iter().flatten() {
        match (key.as_str(), value) {
            ("actions", _) => {}
            ("notes" | "text" | "strikes", Value::Array(items)) => {
                let lines: String =
                    items.iter().map(|item| format!("  {},\n", inline(item))).collect();
                *text += &format!("{key} = [\n{lines}]\n");
            }
            _ => *text += &format!("{key} = {}\n", inline(value)),
        }
    }
}

pub fn render(bestiary: &Scenario) -> String {
    let mut text = String::from(
        "# A turnorder bestiary: use it with --bestiary. `notes` say what is not modelled.\n",
    );
    let mut shared = Scenario {
        names: bestiary.names.clone(),
        library: bestiary.library.clone(),
        ..Scenario::default()
    };
    shared.import_definitions(bestiary);
    if shared != Scenario::default() {
        text += &format!("\n{}", toml::to_string(&to_json(&shared)).unwrap_or_default());
    }
    for creature in bestiary.combatants.iter().map(to_json) {
        text += "\n[[combatants]]\n";
        write_keys(&creature, &mut text);
        for action in creature["actions"].as_array().into_iter().flatten() {
            text += "\n[[combatants.actions]]\n";
            write_keys(action, &mut text);
        }
    }
    text
}
