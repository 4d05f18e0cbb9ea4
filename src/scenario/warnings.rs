//! What is legal in a scenario, and yet hardly what its author meant.

use std::collections::BTreeSet;

use super::defaults::GuessedAim;
use super::model::is_same_name;
use super::shapes::Amount;
use super::slips::{fractions, stray_event_words, stray_teams, strays};
use super::{Fight, idle};
use crate::battle::compiled::*;
use crate::battle::{Battle, Pair, View};
use crate::dice::notation::Whose;
use crate::dice::{Dice, Steady};
use crate::effects::{AppliesTo, EffectApplier, KindOrName};
use crate::event::Nobody;
use crate::terms::{CombatantId, Roll, StatId};
use crate::turn_order::Scheme;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Warning {
    OneTeam,
    NoDamage,
    /// Others can do damage, and this team cannot.
    Harmless {
        team: String,
    },
    /// `heal` goes to the target of the damage.
    HealsWhomItHurts {
        owner: String,
        action: String,
    },
    /// A key of the basic attack, on a combatant that has none. It may be meant for this action.
    IdleKey {
        owner: String,
        key: &'static str,
        action: String,
    },
    /// `cost = 0`.
    Timeless {
        owner: String,
        action: String,
    },
    /// Its side was told from how a modifier is written, and its value may say otherwise.
    DoubtfulAim {
        owner: String,
        action: String,
        at_enemies: bool,
    },
    /// Tactics always take `instead`.
    Unreachable {
        owner: String,
        action: String,
        instead: String,
    },
    /// It costs more of a stat than its owner can ever have.
    Unaffordable {
        owner: String,
        action: String,
        stat: String,
    },
    /// A formula reads a stat of its target that this possible target lacks.
    TargetLacks {
        owner: String,
        stat: String,
    },
    /// A team that has nobody in the battle at its start.
    Unmanned {
        team: String,
    },
    NeverSummoned {
        owner: String,
    },
    /// The key does something only under another order, such as `is_for`.
    IdleUnderOrder {
        place: String,
        key: &'static str,
        order: Scheme,
        is_for: &'static str,
    },
    SharedInitiative {
        owner: String,
        leader: String,
    },
    /// `crit_multiplier` without `crit_chance`.
    LoneMultiplier {
        place: String,
    },
    /// `priority` on an action that is never declared.
    Undeclared {
        place: String,
    },
    /// A percentage below 1, such as 0.75, which may be meant as a fraction.
    Fraction {
        owner: String,
        key: String,
        number: String,
    },
    StrayTeam {
        team: String,
        near: String,
    },
    /// No traveller has anything that a short rest renews, or an action for one.
    IdleRest,
    /// Its `wounds` would leave it no health.
    MortalWounds {
        owner: String,
    },
    /// A word that nothing in the scenario answers to, and the near one that it may mean.
    Stray {
        word: String,
        near: Option<String>,
    },
}

/// Of all its fights. A word is not stray if another fight, which knows it, answers to it.
pub fn warnings(first: &Fight) -> Vec<Warning> {
    let each: Vec<_> = first.and_later().map(|fight| (&fight.compiled, of_one(fight))).collect();
    let is_answered = |word: &String| {
        let is_it = |it: &Warning| matches!(it, Warning::Stray { word: its, .. } if its == word);
        each.iter()
            .any(|(compiled, found)| compiled.knows_the_word(word) && !found.iter().any(is_it))
    };
    let mut all: BTreeSet<_> = each.iter().flat_map(|it| it.1.clone()).collect();
    all.retain(|it| !matches!(it, Warning::Stray { word, .. } if is_answered(word)));
    all.into_iter().collect()
}

impl CompiledScenario {
    fn knows_the_word(&self, word: &str) -> bool {
        let Words { stats, labels, types, tags, .. } = &self.words;
        [stats, labels, types, tags].into_iter().flatten().any(|known| is_same_name(known, word))
    }
}

fn of_one(fight: &Fight) -> BTreeSet<Warning> {
    let compiled = &fight.compiled;
    let mut found = BTreeSet::new();
    if compiled.teams.iter().filter(|team| !team.members.is_empty()).count() == 1 {
        found.insert(Warning::OneTeam);
    }
    let effects = compiled.contents().effects;
    let firsts = compiled.blank.ids().filter(|id| {
        id.index() == 0
            || compiled.members[id.index() - 1].entry != compiled.members[id.index()].entry
    });
    let firsts: Vec<_> = firsts.collect();
    found.extend(harmless_teams(compiled, &firsts, &effects));
    found.extend(doubtful_aims(fight, &firsts));
    for &id in &firsts {
        found.extend(unreachable(fight, id));
        found.extend(self_defeating(fight, id));
        found.extend(idle::of_the_basic_attack(fight, id));
        found.extend(idle::for_lack_of_another(fight, id));
        found.extend(unaffordable(fight, id, &effects));
    }
    found.extend(mortal_wounds(fight));
    found.extend(idle::under_the_order(fight, &firsts));
    found.extend(idle::shared_initiatives(fight));
    found.extend(fractions(fight));
    found.extend(absentees(fight, &firsts, &effects));
    found.extend(lacking_targets(fight, &firsts));
    found.extend(strays(fight, &effects));
    found.extend(stray_event_words(fight));
    found.extend(stray_teams(&compiled.teams));
    // A referee's combatants need no numbers, so there only slips count.
    let is_slip = |it: &Warning| matches!(it, Warning::Stray { .. } | Warning::StrayTeam { .. });
    found.retain(|warning| is_slip(warning) || !compiled.refereed);
    found.extend(idle::short_rest(compiled));
    found
}

/// Those that a change brought about.
pub fn new_warnings(before: &Fight, after: &Fight) -> Vec<Warning> {
    let mut found = warnings(after);
    if !found.is_empty() {
        let old: BTreeSet<_> = warnings(before).into_iter().collect();
        found.retain(|warning| !old.contains(warning));
    }
    found
}

fn any_applies_to(effects: &[&EffectRule], what: AppliesTo) -> bool {
    effects.iter().flat_map(|rule| &rule.parts).any(|part| part.applies_to.contains(&what))
}

fn harmless_teams(
    compiled: &CompiledScenario,
    firsts: &[CombatantId],
    effects: &[&EffectRule],
) -> Vec<Warning> {
    let team_of = |id: &CombatantId| compiled.blank.one(*id).team;
    let manned: BTreeSet<_> =
        firsts.iter().filter(|id| !compiled.profile(**id).is_scenery).map(team_of).collect();
    let armed: BTreeSet<_> = firsts
        .iter()
        .filter(|id| can_do_damage(compiled, **id, firsts, effects))
        .map(team_of)
        .collect();
    if armed.is_empty() {
        return vec![Warning::NoDamage];
    }
    let harmless = manned.difference(&armed);
    harmless.map(|team| Warning::Harmless { team: compiled.team(*team).name.clone() }).collect()
}

fn can_do_damage(
    compiled: &CompiledScenario,
    id: CombatantId,
    firsts: &[CombatantId],
    effects: &[&EffectRule],
) -> bool {
    let team = compiled.blank.one(id).team;
    let enemies = || firsts.iter().filter(|other| compiled.blank.one(**other).team != team);
    let anyone = |test: &dyn Fn(&Template) -> bool| {
        enemies().next().is_none() || enemies().any(|enemy| test(compiled.profile(*enemy)))
    };
    let has_bonuses = any_applies_to(effects, AppliesTo::Roll(Roll::Damage));
    let is_something = |amount: &Formula| has_bonuses || !matches!(amount, Formula::Number(..=0));
    let can_land = |rule: &EffectRule, kind| {
        let fits = |word: &KindOrName| word.kind == Some(kind) || Some(word.name) == rule.name;
        anyone(&|enemy| !enemy.immune_to_effects.iter().any(fits))
    };
    let hurts = |on_hit: &OnHit| {
        let gets_through = |kind| anyone(&|enemy| !enemy.defenses.immune.has(kind));
        on_hit.damage.iter().any(|part| is_something(&part.formula) && gets_through(part.kind))
            || on_hit.effects.iter().any(|rule| {
                rule.parts.iter().any(|it| it.kind.does_damage() && can_land(rule, it.kind))
            })
    };
    let reacts = || compiled.reactions.iter().any(|(_, on_hit)| hurts(on_hit));
    let at_enemies = compiled.profile(id).actions.iter().filter(|it| it.may_aim_at_enemies());
    at_enemies
        .flat_map(|action| &action.strikes)
        .filter(|strike| !matches!(strike.accuracy, Accuracy::Percent(Formula::Number(0))))
        .any(|strike| {
            strike.contents().on_hits.into_iter().any(hurts) || strike.element.is_some() && reacts()
        })
}

fn self_defeating(fight: &Fight, id: CombatantId) -> Vec<Warning> {
    let mut found = Vec::new();
    for action in fight.compiled.profile(id).actions.iter().filter(|it| it.granted_by.is_none()) {
        let names = || (fight.entry(id).name.clone(), action.name.clone());
        let heals = action.strikes.iter().any(|strike| strike.heal.is_some());
        if heals && action.contents().has_damage() {
            let (owner, action) = names();
            found.push(Warning::HealsWhomItHurts { owner, action });
        }
        if action.timing == Timing::Main && action.cost == Formula::Number(0) {
            let (owner, action) = names();
            found.push(Warning::Timeless { owner, action });
        }
    }
    found
}

fn mortal_wounds(fight: &Fight) -> impl Iterator<Item = Warning> {
    let number = |amount: &Option<Amount>| amount.as_ref()?.0.parse::<i32>().ok();
    let compiled = &fight.compiled;
    let is_mortal = move |id: &CombatantId| {
        let is_rolled = |it: &Start| it.value == Value::Health && it.members.contains(&id.index());
        number(&fight.entry(*id).wounds).is_some_and(|wounds| {
            wounds >= compiled.blank.one(*id).max_health
                && !compiled.unsettled.iter().any(is_rolled)
        })
    };
    let owners = compiled.blank.ids().filter(is_mortal).map(|id| fight.entry(id).name.clone());
    owners.map(|owner| Warning::MortalWounds { owner })
}

fn absentees(fight: &Fight, firsts: &[CombatantId], effects: &[&EffectRule]) -> Vec<Warning> {
    let compiled = &fight.compiled;
    let is_late = |id: &CombatantId| compiled.profile(*id).arrives != Arrival::AtTheStart;
    let is_unmanned = |team: &&Team| {
        let mut fighters = team.members.iter().filter(|id| !compiled.profile(**id).is_scenery);
        fighters.clone().next().is_some() && fighters.all(is_late)
    };
    let is_forgotten = |id: &&CombatantId| {
        let entry = compiled.members[id.index()].entry;
        let calls_it = |it: &AppliesTo| matches!(it, AppliesTo::ToSummon(them) if them.has(entry));
        let mut parts = effects.iter().flat_map(|rule| &rule.parts);
        compiled.profile(**id).arrives == Arrival::Summoned
            && !parts.any(|part| part.applies_to.iter().any(calls_it))
    };
    let manned = compiled.teams.iter().filter(|team| team.members.iter().any(|id| !is_late(id)));
    let is_over_at_once = manned.count() < 2;
    let teams = compiled.teams.iter().filter(is_unmanned).filter(|_| is_over_at_once);
    let forgotten = firsts.iter().filter(is_forgotten).map(|id| fight.entry(*id).name.clone());
    (teams.map(|team| Warning::Unmanned { team: team.name.clone() }))
        .chain(forgotten.map(|owner| Warning::NeverSummoned { owner }))
        .collect()
}

fn doubtful_aims(fight: &Fight, firsts: &[CombatantId]) -> Vec<Warning> {
    if fight.guessed_aims.is_empty() {
        return Vec::new();
    }
    let compiled = &fight.compiled;
    let state = &Battle::start(compiled, Steady(Dice::middle), Nobody).state;
    let doubt = |guessed: &GuessedAim| {
        let id = *firsts.iter().find(|id| compiled.members[id.index()].entry == guessed.entry)?;
        let action = &compiled.profile(id).actions[guessed.action];
        let at_enemies = action.target.aims_at_enemies();
        let may_have_the_other_sign = |amount: &Formula| {
            let ends = [Dice::lowest, Dice::highest]
                .map(|total| View::of(compiled, state).value_if(amount, Pair::alone(id), total));
            // What it reads may change, so any subtraction can turn its sign.
            !at_enemies && amount.subtracts()
                || ends.iter().any(|end| if at_enemies { *end > 0 } else { *end < 0 })
        };
        let effects = action
            .strikes
            .iter()
            .flat_map(|strike| &strike.on_hit.effects)
            .flat_map(|it| &it.parts);
        let amounts: Vec<_> =
            effects.filter(|it| it.kind.applier().is_signed()).map(|it| &it.amount).collect();
        let is_doubtful = match at_enemies {
            true => amounts.iter().copied().all(may_have_the_other_sign),
            false => amounts.iter().copied().any(may_have_the_other_sign),
        };
        let owner = fight.entry(id).name.clone();
        is_doubtful.then(|| Warning::DoubtfulAim { owner, action: action.name.clone(), at_enemies })
    };
    fight.guessed_aims.iter().filter_map(doubt).collect()
}

fn unreachable(fight: &Fight, id: CombatantId) -> impl Iterator<Item = Warning> {
    let actions = &fight.compiled.profile(id).actions;
    let is_sure = |action: &Action| {
        let limited = action
            .price
            .as_ref()
            .is_some_and(|it| it.counters() != [None; 3] || !it.spend.is_empty());
        matches!((&action.when, &action.needs), (When::Always, When::Always))
            && !limited
            && action.shortcuts.always_has_a_target
    };
    let own = actions.iter().take_while(|action| action.granted_by.is_none());
    own.enumerate().filter_map(move |(at, action)| {
        let rivals = |other: &&Action| {
            other.timing == action.timing
                || (other.timing, action.timing) == (Timing::FreeBefore, Timing::FreeAfter)
        };
        let (first_sure, instead) =
            actions[..at].iter().enumerate().find(|(_, it)| rivals(it) && is_sure(it))?;
        let drawn = action.weight.is_some()
            && actions[..=first_sure]
                .iter()
                .any(|it| it.timing == action.timing && it.weight.is_some());
        let left_to_people = matches!(action.when, When::Holds(Formula::Number(0)));
        // An "Attack" that only the rules' damage gave it is nothing that its author wrote.
        let unwritten = action.is_basic && fight.entry(id).damage.is_empty();
        let outweighed = !matches!(instead.weight, None | Some(Formula::Number(1..)));
        (!drawn && !left_to_people && !unwritten && !outweighed).then(|| Warning::Unreachable {
            owner: fight.entry(id).name.clone(),
            action: action.name.clone(),
            instead: instead.name.clone(),
        })
    })
}

fn unaffordable(fight: &Fight, id: CombatantId, effects: &[&EffectRule]) -> Vec<Warning> {
    let (compiled, mut found) = (&fight.compiled, Vec::new());
    let actions = &compiled.profile(id).actions;
    let has = |stat| compiled.blank.stats[compiled.stat_at(id, stat)];
    let may_grow = |stat: StatId| {
        actions
            .iter()
            .flat_map(Action::prices)
            .flatten()
            .any(|price| price.gain.iter().any(|gain| gain.0 == stat))
            || compiled.unsettled.iter().any(|start| {
                start.value == Value::Stat(stat) && start.members.contains(&id.index())
            })
            || any_applies_to(effects, AppliesTo::Stat(stat))
            || compiled
                .profile(id)
                .refill
                .iter()
                .any(|it| it.0 == stat && it.1 != Formula::Number(has(stat).into()))
    };
    for action in actions.iter().filter(|action| action.granted_by.is_none()) {
        let is_beyond = |(stat, amount): &&(StatId, Formula)| {
            matches!(amount, Formula::Number(needs) if *needs > has(*stat).into())
                && !may_grow(*stat)
        };
        for price in action
            .price
            .iter()
            .filter(|it| it.ways_to_spend().all(|way| way.iter().any(|it| is_beyond(&it))))
        {
            for (stat, _) in price.spend.iter().filter(is_beyond) {
                let (owner, stat) =
                    (fight.entry(id).name.clone(), compiled.words.stats[stat.index()].clone());
                found.push(Warning::Unaffordable { owner, action: action.name.clone(), stat });
            }
        }
    }
    found
}

fn lacking_targets(fight: &Fight, firsts: &[CombatantId]) -> Vec<Warning> {
    let compiled = &fight.compiled;
    // Which stats are read on which side of which team.
    let mut read = BTreeSet::new();
    for &id in firsts {
        for action in compiled.profile(id).actions.iter().filter(|it| {
            it.target != TargetRule::Itself
                && !it.target.is_of_the_occasion()
                && it.granted_by.is_none()
        }) {
            for var in action.contents().vars() {
                if let Var::Of(Whose::Target, Value::Stat(stat)) = var {
                    read.insert((
                        *stat,
                        action.target.aims_at_enemies(),
                        compiled.blank.one(id).team,
                    ));
                }
            }
        }
    }
    let listed: BTreeSet<_> = (compiled.starts.iter())
        .filter_map(|start| {
            if let Value::Stat(stat) = start.value {
                Some((start.members.start, stat))
            } else {
                None
            }
        })
        .collect();
    let lacks = read.iter().flat_map(|&(stat, enemies, team)| {
        let listed = &listed;
        let aimed =
            firsts.iter().filter(move |id| (compiled.blank.one(**id).team != team) == enemies);
        aimed
            .filter(move |id| {
                !compiled.profile(**id).is_scenery && !listed.contains(&(id.index(), stat))
            })
            .map(move |id| (*id, stat))
    });
    let lacks: BTreeSet<_> = lacks.take(1_000).collect();
    let warning = |(id, stat): (_, StatId)| Warning::TargetLacks {
        owner: fight.entry(id).name.clone(),
        stat: compiled.words.stats[stat.index()].clone(),
    };
    lacks.into_iter().map(warning).collect()
}
