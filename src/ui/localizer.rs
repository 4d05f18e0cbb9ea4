//! Translates the names of one fight into one language, and colours them by team.

use std::ops::Deref;

use fluent_bundle::FluentArgs;

use super::messages::{Argument, Messages, tr};
use super::text::{Style, comma_list, escape};
use crate::dice::Seed;
use crate::scenario::error::shortened;
use crate::scenario::model::{Forms, Gender};
use crate::scenario::{PreparedFight, describe_opponents};
use crate::terms::{ActionId, CombatantId, DamageType, StatId, TeamId, TextId, word};

#[derive(Clone, Copy)]
pub struct Localizer<'a> {
    pub messages: &'a Messages,
    pub fight: &'a PreparedFight,
}

impl Deref for Localizer<'_> {
    type Target = Messages;

    fn deref(&self) -> &Messages {
        self.messages
    }
}

/// Passed as `$who`, it also sets `$who-genitive`, `$who-accusative` and `$who-gender`. Each is
/// "none" if unknown, and the message must then do without it.
impl Argument for Forms {
    fn add_to(self, arguments: &mut FluentArgs<'static>, key: &'static str) {
        let gender = match self.gender {
            Some(Gender::Masculine) => "masculine",
            Some(Gender::Feminine) => "feminine",
            Some(Gender::Neuter) => "neuter",
            None => "none",
        };
        arguments.set(key, self.name);
        arguments.set(format!("{key}-genitive"), self.genitive.unwrap_or("none".into()));
        arguments.set(format!("{key}-accusative"), self.accusative.unwrap_or("none".into()));
        arguments.set(format!("{key}-gender"), gender);
    }
}

impl<'a> Localizer<'a> {
    /// A localizer for this fight, and one for each later fight of the series.
    pub fn with_later_fights(self) -> impl Iterator<Item = Localizer<'a>> + Clone {
        self.fight.and_upcoming().map(move |fight| Localizer { fight, ..self })
    }

    fn translation(&self, name: &str) -> Option<Forms> {
        self.fight.scenario.translation(self.language.code(), name)
    }

    /// Translates any name in the scenario, by its own translations or else by the built-in ones.
    pub fn translate(&self, name: &str) -> String {
        self.translation(name)
            .map_or_else(|| self.translate_common(name), |forms| escape(&forms.name))
    }

    /// A combatant's name with its grammatical forms, for use as a message argument.
    pub fn forms(&self, id: CombatantId) -> Forms {
        let combatant = self.fight.compiled.base_state.combatant(id);
        let name = combatant.name(&self.fight.compiled.names);
        // "Goblin 2" is declined like "Goblin".
        let numbered = name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok());
        let (forms, number) = match (self.translation(name), numbered) {
            (Some(forms), _) => (forms, ""),
            (None, Some((kind, _))) if let Some(forms) = self.translation(kind) => {
                (forms, &name[kind.len()..])
            }
            (None, _) => (Forms::uninflected(name), ""),
        };
        let shown =
            |form: String| Style::for_team(combatant.team.index()).paint(escape(&(form + number)));
        Forms {
            name: shown(forms.name),
            genitive: forms.genitive.map(shown),
            accusative: forms.accusative.map(shown),
            gender: forms.gender,
        }
    }

    pub fn name(&self, id: CombatantId) -> String {
        self.forms(id).name
    }

    /// Formats a message whose only argument is a combatant, as `$who`.
    pub fn about(&self, message: &str, id: CombatantId) -> String {
        tr!(self, message, who = self.forms(id))
    }

    /// "Goblin 1, Ogre"
    pub fn names(&self, ids: &[CombatantId]) -> String {
        comma_list(ids.iter().map(|id| self.name(*id)))
    }

    pub fn team(&self, team: TeamId) -> String {
        Style::for_team(team.index()).paint(self.translate(&self.fight.compiled.team(team).name))
    }

    pub fn action(&self, actor: CombatantId, action: ActionId) -> String {
        self.translate(&self.fight.compiled.action(actor, action).name)
    }

    pub fn stat(&self, stat: StatId) -> String {
        self.translate(&self.fight.compiled.symbols.stats[stat.index()])
    }

    pub fn damage_type(&self, kind: DamageType) -> String {
        self.translate(&self.fight.compiled.symbols.types[kind.index()])
    }

    pub fn text(&self, text: TextId) -> String {
        self.translate(&shortened(&self.fight.compiled.symbols.texts[text.index()]))
    }

    /// The title and the seed, with which a battle's output begins.
    pub fn header(&self, seed: Seed) -> String {
        tr!(self, "head", title = Style::Bold.paint(self.title()), seed = seed.to_string())
    }

    /// The name of a fight in a series, or else a list of its opponents.
    pub fn fight_name(&self) -> String {
        match self.fight.scenario.fights.first().and_then(|fight| fight.name.as_ref()) {
            Some(name) => self.translate(name),
            None => describe_opponents(&self.fight.compiled, |name| self.translate(name)),
        }
    }

    /// "a short rest, then Troll"
    pub fn next_fight(&self) -> String {
        let Some(next) = self.with_later_fights().nth(1) else { return String::new() };
        let rest = next.fight.compiled.series.as_ref().and_then(|series| series.rest);
        tr!(self, "after-rest", rest = rest.map_or("none", word), fight = next.fight_name())
    }

    pub fn title(&self) -> String {
        match &self.fight.scenario.name {
            Some(name) => self.translate(name),
            None if self.fight.compiled.series.is_some() => tr!(self, "untitled-series"),
            None => tr!(self, "untitled"),
        }
    }
}
