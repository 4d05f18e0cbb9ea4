//! Between fights: `rest`, and `fight`.

use super::command::{Deed, Refusal, Verb};
use super::control::{Control, Played};
use super::joining::is_bare_key;
use super::moves::{Caution, Move, Remark};
use super::reader::Reader;
use super::run_on;
use super::words::{Word, joined};
use crate::battle::Battle;
use crate::event::{Event, Journal, Nobody};
use crate::record::Moment;
use crate::scenario::model::{CombatantDef, Encounter, is_same_name};
use crate::scenario::revision::Revision;
use crate::scenario::series::{rest_named, team_against};
use crate::scenario::warnings::new_warnings;
use crate::scenario::{Fight, Scenario};
use crate::terms::{Outcome, Rest};

impl Reader<'_> {
    pub(super) fn rest(&self, words: &[Word]) -> Result<Deed, Refusal> {
        let typed = joined(words);
        let rest = rest_named(&format!("rest {typed}")).or(rest_named(&typed));
        let rest = rest.ok_or(Refusal::Usage(Verb::Rest))?;
        self.winners().map(|_| Deed::Rest(rest))
    }

    /// `fight 2 Ogre, 3 Kobold hp=5`, each as `add` takes it.
    pub(super) fn next_fight(&self, words: &[Word]) -> Result<Deed, Refusal> {
        let Moment { fight, state, .. } = self.now;
        let winners = self.winners()?;
        let team = team_against(winners);
        if words.is_empty() && !fight.compiled.refereed && !self.now.view().leads_on() {
            return Err(Refusal::NobodyToFight);
        }
        let mut entries = vec![false; fight.scenario.combatants.len()];
        let entry_of = |id: crate::terms::CombatantId| fight.compiled.members[id.index()].entry;
        state
            .ids()
            .filter(|id| fight.goes_along(state, *id))
            .for_each(|id| entries[entry_of(id)] = true);
        let staying = state.ids().filter(|id| entries[entry_of(*id)]);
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
            entries.extend(newcomers.entries.into_iter().map(|entry| {
                // The double of a player's own is an enemy, or there would be no fight.
                let is_own = |it: &String| !fight.compiled.refereed && is_same_name(it, winners);
                let team = if entry.team.as_ref().is_some_and(is_own) {
                    Some(team.into())
                } else {
                    entry.team
                };
                CombatantDef { stays: None, team, ..entry }
            }));
        }
        Ok(Deed::Fight { entries, named })
    }

    /// The team that goes on. A referee says when a fight is over.
    fn winners(&self) -> Result<&str, Refusal> {
        let Fight { compiled, scenario, .. } = &*self.now.fight;
        match self.now.state.outcome {
            _ if compiled.refereed => Ok(crate::scenario::PARTY),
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

/// A comma parts two kinds of creature, unless a key follows it.
fn groups(words: &[Word]) -> impl Iterator<Item = &[Word]> {
    let is_key = |word: &Word| !word.quoted && (word.text.contains('=') || is_bare_key(&word.text));
    let groups = words.chunk_by(move |one, next| !one.is(",") || is_key(next));
    let groups = groups.map(|group| match group {
        [group @ .., comma] if comma.is(",") => group,
        group => group,
    });
    groups.filter(|group| !group.is_empty())
}

/// Whoever would go on to the next fight takes it.
pub fn rest(fight: &Fight, battle: &mut Played, rest: Rest) -> Vec<Caution> {
    let state = &battle.state;
    let present = state.ids().filter(|id| !state.one(*id).is_absent());
    let (resting, mut beaten): (Vec<_>, Vec<_>) =
        present.partition(|id| fight.goes_along(state, *id));
    beaten.retain(|id| state.one(*id).is_down());
    battle.rest_here(&resting, rest);
    let is_idle = rest == Rest::Short && matches!(battle.subscriber.events[..], [Event::Rest(_)]);
    let left_out = (!beaten.is_empty()).then_some(Caution::NotResting(beaten));
    left_out.into_iter().chain(is_idle.then_some(Caution::IdleRest)).collect()
}

/// Against these, or else to the fight that was planned.
pub fn go_on(
    last: Moment,
    entries: &[CombatantDef],
    named: &Scenario,
    control: &Control,
) -> Result<(Moment, Move), Refusal> {
    let Moment { fight: old, state, .. } = &last;
    let is_planned = entries.is_empty() && !old.ahead.is_empty();
    let fight = Encounter { combatants: entries.into(), ..Encounter::default() };
    let mut revision = Revision::of(old);
    revision.scenario.take_names_from(named);
    revision.scenario.take_translations_from(named);
    revision.scenario.go_on_to(Vec::from_iter((!is_planned).then_some(fight)), old, state);
    let mut now = last.under(revision.compile()?.0, &[]);
    let left: Vec<_> = state.ids().filter(|id| !old.goes_along(state, *id)).collect();
    // The beaten of a group that goes on keep their places in it, unseen.
    let mut battle = Battle::resume(&now.fight.compiled, now.state, now.chance.clone(), Nobody);
    battle.remove(&left);
    now.state = battle.state;
    let warnings = new_warnings(old, &now.fight).into_iter().map(Caution::Scenario);
    let opening = now.go_on(Journal::default()).events;
    let (now, mut made) = match old.compiled.refereed {
        true => (now, Move { cautions: vec![Caution::Initiative], ..Move::default() }),
        false => run_on(now, control),
    };
    let left = left.into_iter().filter(|id| old.compiled.refereed && !state.one(*id).is_absent());
    let left: Vec<_> = left.map(|id| old.compiled.name(id).to_owned()).collect();
    made.remark = (!left.is_empty()).then_some(Remark::LeftBehind(left));
    made.events.splice(..0, opening);
    made.cautions.extend(warnings);
    Ok((now, made))
}
