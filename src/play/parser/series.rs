//! Parses the commands that come between fights: `rest` and `fight`.

use super::Reader;
use super::add::is_key;
use crate::play::command::{Deed, Refusal, Verb};
use crate::play::tokens::{Word, joined};
use crate::record::Moment;
use crate::scenario::model::is_same_name;
use crate::scenario::series::{rest_named, team_against};
use crate::scenario::{Fight, PARTY, Scenario};
use crate::terms::{CombatantId, Outcome};

impl Reader<'_> {
    pub(super) fn rest(&self, words: &[Word]) -> Result<Deed, Refusal> {
        let typed = joined(words);
        let rest = rest_named(&format!("rest {typed}")).or(rest_named(&typed));
        let rest = rest.ok_or(Refusal::Usage(Verb::Rest))?;
        self.winners().map(|_| Deed::Rest(rest))
    }

    /// Parses `fight 2 Ogre, 3 Kobold hp=5`. Each group has the syntax of `add`.
    pub(super) fn next_fight(&self, words: &[Word]) -> Result<Deed, Refusal> {
        let Moment { fight, state, .. } = self.now;
        let winners = self.winners()?;
        let team = team_against(winners);
        if words.is_empty() && !fight.compiled.refereed && !self.now.view().leads_on() {
            return Err(Refusal::NobodyToFight);
        }
        let def_index = |id: CombatantId| fight.compiled.members[id.index()].entry;
        let travelling = state.ids().filter(|id| fight.goes_along(state, *id));
        let travelling: Vec<_> = travelling.map(def_index).collect();
        let staying = state.ids().filter(|id| travelling.contains(&def_index(*id)));
        let mut taken: Vec<_> = staying.map(|id| fight.compiled.name(id).to_owned()).collect();
        let (mut entries, mut named) = (Vec::new(), Box::<Scenario>::default());
        for group in groups(words) {
            let newcomers = self.newcomers(group, &taken, Some(team)).map_err(|it| match it {
                Refusal::Usage(_) => Refusal::Usage(Verb::Fight),
                refusal => refusal,
            })?;
            named.take_names_from(&newcomers.named);
            named.take_translations_from(&newcomers.named);
            taken.extend(newcomers.entries.iter().map(|entry| entry.name.clone()));
            for mut def in newcomers.entries {
                // A copy of a player's combatant must be an enemy, or there would be no fight.
                let is_ally = def.team.as_ref().is_some_and(|team| is_same_name(team, winners));
                if is_ally && !fight.compiled.refereed {
                    def.team = Some(team.into());
                }
                def.stays = None;
                entries.push(def);
            }
        }
        Ok(Deed::Fight { entries, named })
    }

    /// The team that goes on to the next fight. A referee may end a fight at any time.
    fn winners(&self) -> Result<&str, Refusal> {
        let Fight { compiled, scenario, .. } = &*self.now.fight;
        match self.now.state.outcome {
            _ if compiled.refereed => Ok(PARTY),
            Some(Outcome::Won(team)) if scenario.fights.is_empty() => Ok(&compiled.team(team).name),
            Some(Outcome::Won(team))
                if compiled.in_series.as_ref().is_some_and(|it| it.travellers == team) =>
            {
                Ok(&compiled.team(team).name)
            }
            Some(_) => Err(Refusal::Over),
            None => Err(Refusal::NotWon),
        }
    }
}

/// Splits at each comma that is not followed by a key.
fn groups(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    let groups = words.chunk_by(move |one, next| !one.is(",") || is_key(next));
    let groups = groups.map(|group| match group {
        [group @ .., comma] if comma.is(",") => group,
        group => group,
    });
    groups.filter(|group| !group.is_empty())
}
