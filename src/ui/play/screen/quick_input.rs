//! A referee's shorthand, typed straight onto the turn order: a number and a few letters.

use crate::play::keywords::{ABILITIES, DAMAGE_TYPES};

/// "12" is damage, "8d6f" is fire damage, "+7" is healing and "+7t" is temporary health. "28f/15"
/// is halved by a DC 15 save, which is Dexterity unless a letter names another ability, as in
/// "/w15".
#[derive(Default)]
pub struct QuickInput(pub String);

impl QuickInput {
    /// The equivalent command line for these targets, or `None` if the input is incomplete. `types`
    /// are the scenario's own damage types.
    pub fn command(&self, names: &str, is_initiative: bool, types: &[String]) -> Option<String> {
        let text = self.0.replace(' ', "");
        let mut halves = text.splitn(2, '/');
        let (amount_part, save) = (halves.next()?, halves.next());
        let is_healing = amount_part.starts_with('+') || amount_part.ends_with('+');
        let bare = amount_part.trim_matches(['+', '-']);
        let amount =
            Some(bare.trim_end_matches(char::is_alphabetic)).filter(|text| !text.is_empty())?;
        let letters = &bare[amount.len()..];
        if is_healing {
            return match (letters, save) {
                ("", None) => Some(format!("heal {names} {amount}")),
                ("t", None) => Some(format!("shield {names} {amount}")),
                _ => None,
            };
        }
        if is_initiative && text == amount {
            return Some(format!("init {names} {amount}"));
        }
        let mut all = DAMAGE_TYPES.into_iter().chain(types.iter().map(String::as_str));
        let kind = match letters {
            "" => String::new(),
            _ => format!(" {}", all.find(|kind| kind.to_lowercase().starts_with(letters))?),
        };
        let Some(save) = save else { return Some(format!("damage {names} {amount}{kind}")) };
        let dc = save.trim_start_matches(char::is_alphabetic);
        let ability =
            Some(&save[..save.len() - dc.len()]).filter(|text| !text.is_empty()).unwrap_or("dex");
        let ability = &ABILITIES.iter().find(|name| name.starts_with(ability))?[..3];
        Some(format!("check {names} {ability} {} {amount}{kind}", dc.parse::<u32>().ok()?))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_short_form_has_its_command() {
        let command = |text: &str, is_initiative| {
            QuickInput(text.into()).command("A", is_initiative, &["ice".into()]).unwrap_or_default()
        };
        for (text, line) in [
            ("12", "damage A 12"),
            ("2d6+3 s", "damage A 2d6+3 slashing"),
            ("5i", "damage A 5 ice"),
            ("+7", "heal A 7"),
            ("7+", "heal A 7"),
            ("+2d4+2", "heal A 2d4+2"),
            ("+7t", "shield A 7"),
            ("8d6f/15", "check A dex 15 8d6 fire"),
            ("9po/c13", "check A con 13 9 poison"),
            ("9/ch13", "check A cha 13 9"),
            ("9/", ""),
            ("9x", ""),
            ("+", ""),
        ] {
            assert_eq!(command(text, false), line);
        }
        assert_eq!([command("17", true), command("-17", true)], ["init A 17", "damage A 17"]);
    }
}
