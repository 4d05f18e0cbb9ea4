//! Our own bestiary, as TOML that a person can edit.

use serde_json::Value;

use crate::scenario::Scenario;
use crate::scenario::model::written;

fn keys(table: &Value, text: &mut String) {
    for (key, value) in table.as_object().into_iter().flatten().filter(|(key, _)| *key != "actions")
    {
        let inline = |value: &Value| {
            toml::Value::try_from(value).map(|value| value.to_string()).unwrap_or_default()
        };
        *text += &match value
            .as_array()
            .filter(|_| ["notes", "text", "strikes"].contains(&key.as_str()))
        {
            Some(items) => format!(
                "{key} = [\n{}]\n",
                items.iter().map(|item| format!("  {},\n", inline(item))).collect::<String>()
            ),
            None => format!("{key} = {}\n", inline(value)),
        };
    }
}

pub fn toml(bestiary: &Scenario) -> String {
    let mut text = String::from(
        "# A turnorder bestiary: use it with --bestiary. `notes` say what is not modelled.\n",
    );
    let mut named = Scenario {
        names: bestiary.names.clone(),
        library: bestiary.library.clone(),
        ..Scenario::default()
    };
    named.take_names_from(bestiary);
    if named != Scenario::default() {
        text += &format!("\n{}", toml::to_string(&written(&named)).unwrap_or_default());
    }
    for creature in bestiary.combatants.iter().map(written) {
        text += "\n[[combatants]]\n";
        keys(&creature, &mut text);
        for action in creature["actions"].as_array().into_iter().flatten() {
            text += "\n[[combatants.actions]]\n";
            keys(action, &mut text);
        }
    }
    text
}
