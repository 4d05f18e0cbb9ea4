//! Decides when the skills of a sheet are used.

use anyhow::{Result, anyhow};

use super::Game;
use crate::effects::EffectType;
use crate::files::roster::unused::UnusedData;
use crate::scenario::expand_named_action;
use crate::scenario::model::{Action, Amount, Target};
use crate::terms::Among;

const DOES_NOTHING: &str = "this skill has no damage, healing or effect, so nobody uses it";

impl Game<'_> {
    /// Sheets seldom say when a skill is used. Without this, a healer would heal every scratch, and
    /// a blessing would be cast again on every turn.
    pub fn give_skills_tactics(&mut self) -> Result<()> {
        let default = self.scenario.defaults.action.clone().unwrap_or_default();
        for skill in self.skills.values_mut() {
            let named = Action::from(skill.name.clone());
            let whole = expand_named_action(&named, &self.scenario.actions)
                .map_err(|kind| anyhow!("{}: {kind}", skill.place))?;
            let Some(first) = whole.first() else { continue };
            let action = self.scenario.with_action_defaults(first, &default)?;
            skill.heals = action.heal.is_some() && action.damage.is_empty();
            skill.does_nothing = whole.len() == 1 && does_nothing(&action);
            if skill.does_nothing {
                let skipped = UnusedData { skipped: Some(DOES_NOTHING), ..UnusedData::default() };
                self.unused.push((skill.place.clone(), skipped));
            }
            let own = self.scenario.actions.get_mut(&skill.name).and_then(|it| it.first_mut());
            if let Some(own) = own.filter(|_| action.when.is_none() && action.trigger.is_none()) {
                own.when = usual_when(&action).map(Amount);
            }
        }
        Ok(())
    }
}

fn does_nothing(action: &Action) -> bool {
    let Action { damage, heal, effect, on_hit, strikes, gain, element, trigger, .. } = action;
    let has_no_lists =
        damage.is_empty() && effect.is_empty() && on_hit.is_empty() && strikes.is_empty();
    has_no_lists && gain.is_empty() && heal.is_none() && element.is_none() && trigger.is_none()
}

fn usual_when(action: &Action) -> Option<String> {
    let among = action.target.as_ref().map(Target::among);
    let is_for_many = action.target.as_ref().is_some_and(Target::takes_everyone);
    if !action.damage.is_empty() {
        return is_for_many.then(|| "enemies > 1".into()).filter(|_| !action.spend.is_empty());
    } else if action.heal.is_some() {
        return match (among, is_for_many) {
            (Some(Among::Fallen), _) => None,
            (_, true) => Some("total(allies, target.health * 2 < target.max_health) > 1".into()),
            (_, false) => Some("target.health * 2 < target.max_health".into()),
        };
    }
    let effect = action.effect.first()?;
    let has = |name: &String| {
        format!(
            "{}has(\"{}\")",
            if effect.is_on_actor() { "" } else { "target." },
            name.replace('"', "")
        )
    };
    if effect.kind == Some(EffectType::Cleanse) {
        return Some(Vec::from_iter(effect.ends.iter().map(has)).join(" or "))
            .filter(|it| !it.is_empty());
    }
    effect.condition.as_ref().or(effect.name.as_ref()).map(|name| format!("not {}", has(name)))
}
