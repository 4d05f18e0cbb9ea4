//! Words the warnings about a scenario, and about the data of a roster that nothing uses.

use super::localizer::Localizer;
use super::messages::{Messages, say};
use super::text::escape;
use crate::files::roster::unused::{UnusedData, UnusedWarning};
use crate::scenario::Scenario;
use crate::scenario::warnings::Warning;

/// `tables` pairs each file's name with its possibly unused data.
pub fn unused_data(
    messages: &Messages,
    tables: &[(String, UnusedData)],
    scenario: &Scenario,
    refereed: bool,
) -> Vec<String> {
    let sentence = |warning| match warning {
        UnusedWarning::Columns(headers) => {
            say!(messages, "warn-columns", columns = headers.join(", "))
        }
        UnusedWarning::Misnamed { header, meant } => {
            say!(messages, "warn-column-meant", column = header, meant = meant)
        }
        UnusedWarning::Armor(header) => say!(messages, "warn-column-armor", column = header),
        UnusedWarning::Unarmed(names) => {
            say!(messages, "warn-column-unarmed", who = names.join(", "))
        }
        UnusedWarning::Cells(text) => text,
    };
    let mut lines = Vec::new();
    for (file, unused) in tables {
        for warning in unused.warnings(scenario) {
            if !refereed || warning.matters_to_referee() {
                lines.push(escape(&format!("{file}: {}", sentence(warning))));
            }
        }
    }
    lines
}

pub fn warning(localizer: Localizer, warning: &Warning) -> String {
    let word = |name: &String| localizer.word(name);
    let about_owner = |id, owner| say!(localizer, id, owner = word(owner));
    let about_action =
        |id, owner, action| say!(localizer, id, owner = word(owner), action = word(action));
    let has_only_heroes = localizer.fight.scenario.combatants.iter().all(|def| def.class.is_some());
    match warning {
        Warning::OneTeam if has_only_heroes => say!(localizer, "warn-no-foes"),
        Warning::OneTeam => say!(localizer, "warn-one-team"),
        Warning::NoDamage => say!(localizer, "warn-no-damage"),
        Warning::Harmless { team } => say!(localizer, "warn-harmless", team = word(team)),
        Warning::HealsWhomItHurts { owner, action } => {
            about_action("warn-heals-target", owner, action)
        }
        Warning::IdleKey { owner, key, action } => {
            say!(localizer, "warn-idle-key", owner = word(owner), key = *key, action = word(action))
        }
        Warning::Timeless { owner, action } => about_action("warn-timeless", owner, action),
        Warning::DoubtfulAim { owner, action, at_enemies } => {
            let id = if *at_enemies { "warn-aims-at-enemies" } else { "warn-aims-at-own-side" };
            about_action(id, owner, action)
        }
        Warning::Unreachable { owner, action, instead } => {
            let [owner, action, instead] = [owner, action, instead].map(word);
            say!(localizer, "warn-unreachable", owner = owner, action = action, instead = instead)
        }
        Warning::Unaffordable { owner, action, stat } => {
            let [owner, action] = [owner, action].map(word);
            say!(localizer, "warn-unaffordable", owner = owner, action = action, stat = stat)
        }
        Warning::TargetLacks { owner, stat } => {
            say!(localizer, "warn-lacks", owner = word(owner), stat = stat)
        }
        Warning::Unmanned { team } => say!(localizer, "warn-unmanned", team = word(team)),
        Warning::NeverSummoned { owner } => about_owner("warn-never-summoned", owner),
        Warning::IdleUnderOrder { place, key, order, is_for } => say!(
            localizer,
            "warn-idle-under",
            place = escape(place),
            key = *key,
            order = crate::terms::word(*order),
            other = *is_for
        ),
        Warning::SharedInitiative { owner, leader } => {
            say!(localizer, "warn-shared", owner = word(owner), leader = word(leader))
        }
        Warning::LoneMultiplier { place } => {
            say!(localizer, "warn-multiplier", place = escape(place))
        }
        Warning::Undeclared { place } => say!(localizer, "warn-undeclared", place = escape(place)),
        Warning::Fraction { owner, key, number } => {
            say!(localizer, "warn-fraction", owner = word(owner), key = key, number = number)
        }
        Warning::IdleRest => say!(localizer, "warn-idle-rest"),
        Warning::MortalWounds { owner } => about_owner("warn-mortal-wounds", owner),
        Warning::StrayTeam { team, near } => {
            say!(localizer, "warn-team", team = escape(team), near = escape(near))
        }
        Warning::Stray { word, near } => {
            let near = near.as_deref().unwrap_or("none");
            say!(localizer, "warn-stray", word = escape(word), near = escape(near))
        }
    }
}
