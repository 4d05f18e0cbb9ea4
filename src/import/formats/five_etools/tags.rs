//! Turns 5etools' nested entries, which are full of `{@tags}`, into the text that they display.

use serde_json::Value;

use crate::dnd5e::abilities::{ABILITIES, ability_index};
use crate::import::formats::values::{entries, lines, text};
use crate::import::grammar::words::capitalize;

/// The keys of an entry that only say how it looks.
const LAYOUT_KEYS: [&str; 9] =
    ["type", "name", "style", "hidden", "colStyles", "source", "page", "id", "columns"];

/// Expands the codes of an attack tag: "mw" is "Melee Weapon".
fn attack(codes: &str, label: &str) -> String {
    let words = |table: [(char, &'static str); 2]| {
        table.into_iter().filter(|(code, _)| codes.contains(*code)).map(|(_, word)| word)
    };
    let range = Vec::from_iter(words([('m', "Melee"), ('r', "Ranged")])).join(" or ");
    let means = words([('w', " Weapon"), ('s', " Spell")]).next().unwrap_or_default();
    format!("{range}{means} {label}:")
}

/// The text that `{@tag body}` displays.
fn tag_text(tag: &str, body: &str) -> String {
    let fields: Vec<_> = body.split('|').map(str::trim).collect();
    let first = fields[0];
    match tag {
        "atk" => attack(first, "Attack"),
        "atkr" => attack(first, "Attack Roll"),
        "hit" if !first.starts_with(['+', '-']) => format!("+{first}"),
        "h" => "Hit: ".into(),
        "m" => "Miss: ".into(),
        "hom" => "Hit or Miss: ".into(),
        "dc" => format!("DC {first}"),
        "recharge" if ["", "6"].contains(&first) => "(Recharge 6)".into(),
        "recharge" => format!("(Recharge {first}-6)"),
        "actSave" => {
            let ability = ability_index(first).map_or(first, |index| ABILITIES[index]);
            format!("{} Saving Throw:", capitalize(ability))
        }
        "actSaveFail" if first == "2" => "Second Failure:".into(),
        "actSaveFail" => "Failure:".into(),
        "actSaveFailBy" => format!("Failure by {first} or More:"),
        "actSaveSuccess" => "Success:".into(),
        "actSaveSuccessOrFail" => "Failure or Success:".into(),
        "actTrigger" => "Trigger:".into(),
        "actResponse" => "Response:".into(),
        "hit" | "damage" | "dice" => first.into(),
        _ => fields.get(2).filter(|text| !text.is_empty()).unwrap_or(&first).to_string(),
    }
}

/// Replaces every tag with its text. Tags may be nested.
pub fn expand_tags(text: &str) -> String {
    let (mut plain, mut open) = (String::new(), Vec::new());
    for chunk in text.split_inclusive(['{', '}']) {
        plain += chunk;
        if chunk.ends_with('{') {
            open.extend((open.len() < 8).then_some(plain.len() - 1));
        } else if let Some(start) = open.pop_if(|_| chunk.ends_with('}')) {
            let inside = plain.split_off(start);
            let inside = inside[1..inside.len() - 1].trim_start_matches('@');
            let (tag, body) = inside.split_once(' ').unwrap_or((inside, ""));
            plain += &tag_text(tag, body);
        }
    }
    plain
}

/// Flattens nested entries into lines. A named entry is one line that starts with its name.
pub fn displayed(value: &Value) -> String {
    match value {
        Value::Array(all) => Vec::from_iter(all.iter().map(displayed)).join("\n"),
        Value::Object(_) if value["type"] == "attack" => {
            let kind = attack(&text(&value["attackType"]).to_lowercase(), "Attack");
            let [roll, hit] = ["attackEntries", "hitEntries"].map(|key| displayed(&value[key]));
            format!("{kind} {roll} Hit: {hit}")
        }
        // The rows are alternatives, so the sentence starts with a word at which parsing stops.
        Value::Object(_) if value["type"] == "table" => {
            let rows = displayed(&value["rows"]).replace(".\n", "; ").replace(". ", ", ");
            format!(
                "Either of these, by a table: {}.",
                rows.replace('\n', " ").trim_end_matches('.')
            )
        }
        Value::Object(_) => {
            let content = entries(value).filter(|(key, _)| !LAYOUT_KEYS.contains(key));
            let content = Vec::from_iter(content.map(|(_, part)| displayed(part))).join("\n");
            match expand_tags(&text(&value["name"])).trim_end_matches('.') {
                "" => content,
                name => format!("{name}. {}", content.replace('\n', " ")),
            }
        }
        _ => expand_tags(&lines(value)),
    }
}

pub fn displayed_line(value: &Value) -> String {
    displayed(value).replace('\n', " ")
}
