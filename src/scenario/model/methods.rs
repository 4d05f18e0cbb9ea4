//! The constructors and queries of a scenario's tables.

use super::{
    Action, Amount, BASIC_ACTION, BuildOption, CombatantDef, Effect, Forms, On, Save, Scenario,
    Strike, Tag, Target, TargetRule, TextOr, is_same_name, look_up,
};
use crate::effects::EffectType;
use crate::scenario::PARTY;
use crate::terms::Among;
use crate::turn_order::DEFAULT_TIME_COST;

impl Effect {
    pub fn new(kind: EffectType) -> Self {
        Self { kind: Some(kind), ..Self::default() }
    }

    /// Whether it lands on the actor, and not on the target.
    pub fn is_on_actor(&self) -> bool {
        self.on == Some(On::Itself) || self.kind == Some(EffectType::Summon)
    }
}

impl TextOr<Tag> {
    pub fn name(&self) -> &str {
        match self {
            Self::Text(name) | Self::Table(Tag { name, .. }) => name,
        }
    }
}

impl From<String> for Effect {
    fn from(name: String) -> Self {
        Self { condition: Some(name), ..Self::default() }
    }
}

impl From<String> for Action {
    fn from(name: String) -> Self {
        Self { from: Some(name), ..Self::default() }
    }
}

/// Parses a challenge rating such as "5", "1/4" or "0.25".
pub fn parse_challenge(challenge: &str) -> Option<f64> {
    let (numerator, denominator) = challenge.split_once('/').unwrap_or((challenge, "1"));
    let number = numerator.trim().parse::<f64>().ok()? / denominator.trim().parse::<f64>().ok()?;
    (0.0..1_000.0).contains(&number).then_some(number)
}

impl Scenario {
    /// Its own combatants, followed by those of each fight of its series.
    pub fn all_combatants(&self) -> impl Iterator<Item = &CombatantDef> + Clone {
        self.combatants.iter().chain(self.fights.iter().flat_map(|fight| &fight.combatants))
    }

    pub fn translation(&self, language: &str, name: &str) -> Option<Forms> {
        Some(match self.names.get(language)?.get(name)? {
            TextOr::Text(name) => Forms::uninflected(name),
            TextOr::Table(forms) => forms.clone(),
        })
    }

    /// The name in every language, also in the genitive, which Russian uses after a number.
    pub fn translations_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let translations = self.names.values().filter_map(move |names| names.get(name));
        let spellings = translations.flat_map(|translation| match translation {
            TextOr::Text(name) => [Some(name), None],
            TextOr::Table(forms) => [Some(&forms.name), forms.genitive.as_ref()],
        });
        spellings.flatten().map(String::as_str)
    }

    /// The conditions that a player has applied with `tag`, which no effect needs to name.
    pub fn manual_conditions(&self) -> impl Iterator<Item = String> {
        let manual = self.conditions.iter().filter(|(_, keys)| keys.by_hand == Some(true));
        manual.map(|(name, _)| name.clone())
    }

    /// The action "Attack" that a combatant's own keys define. `None` with `attacks = 0`.
    pub fn basic_action(&self, def: &CombatantDef) -> Option<Action> {
        let mut basic = Action {
            name: BASIC_ACTION.into(),
            tags: def.tags.clone(),
            target: Some(def.basic_target()).filter(|target| def.target.as_ref() != Some(target)),
            cost: Some((&DEFAULT_TIME_COST).into()),
            priority: Some((&0).into()),
            ..Action::default()
        };
        basic.set_own_strike(def.basic_strike());
        if basic.damage.is_empty() {
            basic.damage = self.rules.damage.clone();
        }
        (def.attacks != Some((&0).into())).then_some(basic)
    }

    /// The names of the stats that the `gain` and `steal` effects of actions change.
    pub fn transferred_stats(&self) -> Vec<&str> {
        fn with_save<'a>(
            own: &'a [Effect],
            save: &'a Option<Save>,
        ) -> impl Iterator<Item = &'a Effect> {
            own.iter().chain(save.iter().flat_map(|save| save.on_success.iter()))
        }
        let actions = self.all_actions().map(|it| (&it.effect, &it.save, &it.on_hit));
        let strikes = self.all_actions().flat_map(|action| action.strikes.iter());
        let (mut effects, mut riders) = (Vec::new(), Vec::new());
        for (own, save, on_hit) in
            actions.chain(strikes.map(|it| (&it.effect, &it.save, &it.on_hit)))
        {
            effects.extend(with_save(own, save));
            riders.extend(on_hit.iter());
        }
        riders.extend(self.all_combatants().flat_map(|def| def.on_hit.iter()));
        effects.extend(riders.into_iter().flat_map(|rider| with_save(&rider.effect, &rider.save)));
        effects.retain(|effect| effect.kind.is_some_and(EffectType::transfers_stat));
        effects.into_iter().flat_map(|effect| effect.stat.iter()).map(String::as_str).collect()
    }

    /// The actions of all combatants, and those that conditions grant.
    pub fn all_actions(&self) -> impl Iterator<Item = &Action> {
        let granted = self.conditions.values().flat_map(|condition| condition.actions.iter());
        self.all_combatants().flat_map(|def| def.actions.iter()).chain(granted)
    }
}

impl BuildOption {
    /// It does nothing itself. It brings other options, or names what does not matter in a fight.
    pub fn is_only_a_list(&self) -> bool {
        let (aliases, options) = (self.aliases.clone(), self.options.clone());
        *self == Self { aliases, options, ..Self::default() }
    }
}

impl CombatantDef {
    pub fn level(&self) -> Option<&Amount> {
        self.level.as_ref().or(look_up(&self.stats, "level").map(|(_, level)| level))
    }

    pub fn notes(&self) -> Vec<&str> {
        self.notes.iter().map(|note| note.name()).collect()
    }

    /// Each note up to its colon. What follows the colon is the full text, for the referee.
    pub fn note_titles(&self) -> Vec<&str> {
        let notes = self.notes().into_iter();
        notes.map(|note| note.split_once(": ").map_or(note, |(title, _)| title)).collect()
    }

    /// 0 if it has no challenge rating.
    pub fn challenge_rating(&self) -> f64 {
        self.challenge.as_deref().and_then(parse_challenge).unwrap_or_default()
    }

    /// Whether this creature of a bestiary can be offered as an opponent.
    pub fn can_be_opponent(&self) -> bool {
        let is_a_hero =
            self.class.is_some() || self.team.as_ref().is_some_and(|it| is_same_name(it, PARTY));
        !is_a_hero && !self.is_scenery() && self.arrives.is_none()
    }

    pub fn is_scenery(&self) -> bool {
        !matches!(self.scenery, None | Some(super::FlagOr::Flag(false)))
    }

    /// Whether it stays behind when a series goes on to the next fight.
    pub fn stays(&self) -> bool {
        self.stays == Some(true)
    }

    fn arrives_as(&self, word: &str) -> bool {
        self.arrives.as_ref().is_some_and(|arrives| arrives.0.eq_ignore_ascii_case(word))
    }

    pub fn is_form(&self) -> bool {
        self.arrives_as("form")
    }

    /// Whether only an effect brings it into the battle.
    pub fn arrives_by_effect(&self) -> bool {
        self.arrives_as("summoned") || self.is_form()
    }

    /// Whom its basic attack aims at, which is always an enemy.
    pub fn basic_target(&self) -> Target {
        let own = self.target.clone().filter(|target| target.among() == Among::Enemies);
        own.unwrap_or(TargetRule::Weakest.into())
    }

    /// Whether it has this stat under `stats` or `refill`. Shared stats do not count.
    pub fn lists_stat(&self, stat: &str) -> bool {
        self.all_stats().any(|(_, own, _)| is_same_name(own, stat))
    }

    /// Its `stats`, then those that only `refill` gives, each with the key that holds it.
    pub fn all_stats(&self) -> impl Iterator<Item = (&'static str, &String, &Amount)> {
        let refilled = self.refill.iter().filter(|(name, _)| look_up(&self.stats, name).is_none());
        let own = self.stats.iter().map(|(name, amount)| ("stats", name, amount));
        own.chain(refilled.map(|(name, amount)| ("refill", name, amount)))
    }
}

impl Action {
    /// Its own strike, followed by those of `strikes`.
    pub fn all_strikes(&self) -> impl Iterator<Item = Strike> {
        std::iter::once(self.own_strike()).chain(self.strikes.iter().cloned())
    }
}
