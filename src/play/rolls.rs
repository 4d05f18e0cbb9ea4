//! `attack`, `cast` and `check`: dice that a referee has us throw.

use super::command::{Deed, Refusal, Verb};
use super::control::Played;
use super::moves::Caution;
use super::names::{Wildcard, stat};
use super::reader::Reader;
use super::words::{Word, joined};
use crate::battle::compiled::{Action, Reach, TargetRule};
use crate::battle::{IllegalChoice, View};
use crate::effects::{AppliesTo, Effect, EffectError, EffectType};
use crate::scenario::model::is_same_name;
use crate::terms::{ActionId, CombatantId, DamageType, Difficulty, Roll, StatId, Tags};

pub const ABILITIES: [&str; 6] =
    ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];
pub const CONCENTRATION: &str = "concentration";

/// In a command it stands for whatever someone holds, and as a tag it is held.
pub fn means_concentration(word: &str) -> bool {
    let word = word.trim().to_lowercase();
    ["conc", CONCENTRATION, "concentrating", "концентрация"].contains(&&*word)
}

/// Saves that are called for.
pub struct Check {
    pub targets: Vec<CombatantId>,
    /// By its name, as the fight may not know it yet.
    pub stat: String,
    pub dc: i32,
    /// What they are against, if that was said.
    pub tags: Option<Tags>,
    pub damage: Option<(i32, DamageType)>,
    /// Those that were thrown for it.
    pub dice: Option<String>,
}

impl Reader<'_> {
    /// `[WHO] ACTION [on WHO]`
    pub(super) fn rolled_action(&self, verb: Verb, words: &[Word]) -> Result<Deed, Refusal> {
        let on = words.iter().rposition(|word| word.is("on") && self.doers(verb, words).is_err());
        let (action, targets) = match on.map(|on| words.split_at(on)) {
            Some((_, [_])) => return Err(Refusal::Usage(verb)),
            Some((action, [_, whom @ ..])) => {
                let wildcard = self.now.whom(whom, Wildcard::Living);
                (self.doers(verb, action)?, wildcard?)
            }
            _ => (self.doers(verb, words)?, Vec::new()),
        };
        Ok(Deed::RollAction { doers: action, targets })
    }

    /// With no name it is the actor's, or else the one triggered action that is called so.
    fn doers(&self, verb: Verb, words: &[Word]) -> Result<Vec<(CombatantId, ActionId)>, Refusal> {
        let own = self.actor().and_then(|id| Ok(vec![(id, self.now.action_of(id, words)?)]));
        let named = || {
            let (owners, action) = self.whom_and_rest(verb, words)?;
            owners.into_iter().map(|id| Ok((id, self.now.action_of(id, action)?))).collect()
        };
        let anyones = || {
            let living = self.now.state.ids().filter(|id| self.now.state.one(*id).is_alive());
            let found = self.now.triggered_actions(&Vec::from_iter(living), words).ok();
            found.filter(|found| found.len() == 1)
        };
        own.or_else(|refusal| match (anyones(), named()) {
            (Some(found), _) | (_, Ok(found)) => Ok(found),
            (_, Err(its)) if self.whom_and_rest(verb, words).is_ok() => Err(its),
            _ => Err(refusal),
        })
    }

    /// `WHO STAT DC [DAMAGE [TYPE]] [TAG]`
    pub(super) fn check(&mut self, words: &[Word]) -> Result<Deed, Refusal> {
        const USAGE: Refusal = Refusal::Usage(Verb::Check);
        let is_filler = |word: &&Word| ["dc", "save"].iter().any(|it| word.is(it));
        let (targets, words) = self.whom_and_rest(Verb::Check, words)?;
        let words: Vec<_> = words.iter().filter(|word| !is_filler(word)).cloned().collect();
        let [what, dc, rest @ ..] = &words[..] else { return Err(USAGE) };
        let number = dc.text.trim_start_matches(['d', 'D', 'c', 'C']).parse();
        let dc = number.map_err(|_| Refusal::NotANumber(dc.text.clone()))?;
        if means_concentration(&what.text) {
            return if rest.is_empty() {
                Ok(Deed::Concentration(targets, Some(dc)))
            } else {
                Err(USAGE)
            };
        }
        let (rest, tags) = match rest {
            [before @ .., last] if let Some(tag) = self.tag_called(last) => (before, Some(tag)),
            _ => (rest, None),
        };
        let damage = (!rest.is_empty()).then(|| self.typed_damage(rest)).transpose()?;
        let is_of_dice =
            |word: &&Word| word.text.contains(|c: char| c.is_ascii_digit() || c == '+');
        let dice = joined(&Vec::from_iter(rest.iter().take_while(is_of_dice).cloned()));
        let dice = Some(dice).filter(|dice| dice.contains(['d', 'D', 'к']));
        let stat = self.stat_to_save(what)?;
        Ok(Deed::Check(Check { targets, stat, dc, tags, damage, dice }))
    }

    /// "magic" and "spell" may always be said, though they matter only where something asks.
    fn tag_called(&mut self, word: &Word) -> Option<Tags> {
        let words = &self.now.fight.compiled.words;
        let is_it = |name: &String| is_same_name(name, &word.text);
        match words.tags.iter().position(is_it).filter(|_| !words.types.iter().any(is_it)) {
            Some(at) => Some(Tags::only(at)),
            None if !word.is("magic") && !word.is("spell") => None,
            None if words.tags.len() >= 64 => Some(Tags::default()),
            None => {
                self.new_words.tags = vec![word.text.clone()];
                Some(Tags::only(words.tags.len()))
            }
        }
    }

    /// "dex" is the save, and not the score.
    fn stat_to_save(&self, typed: &Word) -> Result<String, Refusal> {
        let word = typed.text.to_lowercase();
        let stem = word.trim_end_matches("_save");
        let of_an_ability = |name: &str| {
            let mut all = ABILITIES.iter().filter(|it| name.len() >= 3 && it.starts_with(name));
            all.next().map(|it| format!("{}_save", &it[..3]))
        };
        let (fight, known) = (&self.now.fight, &self.now.fight.compiled.words.stats);
        let is_its_own =
            |save: &String| !known.contains(save) && known.contains(&word) && word.len() > 3;
        match of_an_ability(stem).filter(|save| !typed.quoted && !is_its_own(save)) {
            Some(save) => Ok(save),
            None => {
                let name = stat(fight, &typed.text)?;
                let save =
                    of_an_ability(&name).filter(|save| !typed.quoted && known.contains(save));
                Ok(save.unwrap_or(name))
            }
        }
    }
}

pub fn needs_no_target(action: &Action) -> bool {
    action.target == TargetRule::Itself || action.target.takes_everyone()
}

pub fn may_take(view: View, actor: CombatantId, action: &Action) -> Result<(), Refusal> {
    let is_passive = action.trigger.as_ref().is_some_and(|it| it.is_passive);
    match action.price.as_ref().and_then(|price| view.shortfall(actor, price)) {
        _ if !view.state.one(actor).can_act() && !is_passive => Err(Refusal::Unable(actor)),
        Some(stat) => Err(Refusal::Lacks(actor, stat)),
        None if !view.is_available(actor, action) => Err(IllegalChoice::Unavailable.into()),
        None => Ok(()),
    }
}

/// Targets who do not meet what the action `needs`. They are struck all the same, since a table
/// may know more of them than we do.
pub fn unsuited(view: View, deed: &Deed) -> Vec<Caution> {
    let Deed::RollAction { doers, targets } = deed else { return Vec::new() };
    let caution = |&(actor, action): &(CombatantId, ActionId)| {
        let suits = |id: &CombatantId| view.suits(*id, actor, view.compiled.action(actor, action));
        let targets: Vec<_> = targets.iter().copied().filter(|id| !suits(id)).collect();
        (!targets.is_empty()).then_some(Caution::Unsuited { actor, action, targets })
    };
    doers.iter().filter_map(caution).collect()
}

pub fn roll_action(
    battle: &mut Played,
    (actor, id): (CombatantId, ActionId),
    targets: &[CombatantId],
) -> Result<(), Refusal> {
    let (view, action) = (battle.view(), battle.compiled.action(actor, id));
    may_take(view, actor, action)?;
    let is_out_of_reach = |id: &&CombatantId| {
        !view.state.one(**id).can_be_struck() && action.target != TargetRule::Fallen
    };
    let most = view.most_targets(actor, action);
    match targets.iter().find(is_out_of_reach) {
        Some(&dead) => return Err(Refusal::Rejected(dead, EffectError::Dead)),
        None if targets.is_empty() && !needs_no_target(action) => return Err(Refusal::OnWhom),
        None if matches!(action.reach, Reach::One) && targets.len() > most.max(1) => {
            return Err(IllegalChoice::TooManyTargets(most.max(1)).into());
        }
        None => {}
    }
    battle.roll_action(actor, id, targets);
    Ok(())
}

pub fn check(
    battle: &mut Played,
    check: &Check,
    lists: impl Fn(CombatantId) -> bool,
) -> Result<Vec<Caution>, Refusal> {
    let mut stats = battle.compiled.words.stats.iter();
    let stat = StatId::at(stats.position(|it| is_same_name(it, &check.stat)).unwrap_or_default());
    let (difficulty, mut cautions) =
        (Difficulty { stat, dc: check.dc, tags: check.tags.unwrap_or_default() }, Vec::new());
    for &id in &check.targets {
        match battle.state.one(id) {
            one if one.is_scenery() => return Err(Refusal::Scenery(id)),
            one if !one.is_alive() => return Err(Refusal::Rejected(id, EffectError::Dead)),
            _ if battle.is_over() => break,
            _ => {}
        }
        let doubted = edge_in_doubt(battle.view(), id, stat).filter(|_| check.tags.is_none());
        cautions.extend(doubted.map(|effect| Caution::Uncounted(id, effect)));
        battle.call_for_a_save(id, difficulty, check.damage);
    }
    let lacking: Vec<_> = check.targets.iter().copied().filter(|id| !lists(*id)).collect();
    cautions.extend((!lacking.is_empty()).then_some(Caution::NoBonus(lacking, stat)));
    Ok(cautions)
}

/// An advantage on such saves that depends on what they are against.
fn edge_in_doubt(view: View, id: CombatantId, stat: StatId) -> Option<Effect> {
    view.state.one(id).conditions.effects().find(|it| {
        it.part.kind == EffectType::Advantage
            && it.part.only_while.is_some()
            && [AppliesTo::Roll(Roll::Saves), AppliesTo::Stat(stat)].contains(&it.part.applies_to)
    })
}
