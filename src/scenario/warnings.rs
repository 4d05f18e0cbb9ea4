//! What is legal in a scenario, and yet hardly what its author meant.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::Fight;
use super::defaults::GuessedAim;
use super::problem::nearest;
use crate::battle::tables::*;
use crate::battle::{Battle, Pair, View};
use crate::dice::notation::Whose;
use crate::dice::{Dice, Steady};
use crate::event::{CombatantId, EffectType, Nobody, StatId, Subject};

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
    StrayTeam {
        team: String,
        near: String,
    },
    /// A word that nothing in the scenario answers to, and the near one that it may mean.
    Stray {
        word: String,
        near: Option<String>,
    },
}

pub fn warnings(fight: &Fight) -> Vec<Warning> {
    let tables = &fight.tables;
    let mut found = BTreeSet::new();
    if tables.teams.iter().filter(|team| !team.members.is_empty()).count() == 1 {
        found.insert(Warning::OneTeam);
    }
    let effects = tables.effect_rules();
    let firsts = tables.blank.ids().filter(|id| {
        id.index() == 0
            || tables.members[id.index() - 1].profile != tables.members[id.index()].profile
    });
    let firsts: Vec<_> = firsts.collect();
    found.extend(harmless_teams(tables, &firsts));
    found.extend(doubtful_aims(fight, &firsts));
    for &id in &firsts {
        found.extend(unreachable(fight, id));
        found.extend(self_defeating(fight, id));
        found.extend(unaffordable(fight, id, &effects));
    }
    found.extend(lacking_targets(fight, &firsts));
    found.extend(strays(fight, &effects));
    found.extend(stray_teams(&tables.teams));
    // A referee's combatants need no numbers, so there only slips count.
    let is_slip = |it: &Warning| matches!(it, Warning::Stray { .. } | Warning::StrayTeam { .. });
    found.retain(|warning| is_slip(warning) || !tables.refereed);
    found.into_iter().collect()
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

fn harmless_teams(tables: &Tables, firsts: &[CombatantId]) -> Vec<Warning> {
    let team_of = |id: &CombatantId| tables.blank.one(*id).team;
    let manned: BTreeSet<_> = firsts.iter().map(team_of).collect();
    let armed: BTreeSet<_> =
        firsts.iter().filter(|id| can_do_damage(tables, **id, firsts)).map(team_of).collect();
    if armed.is_empty() {
        return vec![Warning::NoDamage];
    }
    let harmless = manned.difference(&armed);
    harmless.map(|team| Warning::Harmless { team: tables.team(*team).name.clone() }).collect()
}

fn can_do_damage(tables: &Tables, id: CombatantId, firsts: &[CombatantId]) -> bool {
    let team = tables.blank.one(id).team;
    let enemies = || firsts.iter().filter(|other| tables.blank.one(**other).team != team);
    let gets_through = |kind| {
        enemies().next().is_none() || enemies().any(|it| !tables.profile(*it).immune.has(kind))
    };
    let hurts = |blow: &Blow| {
        blow.parts.iter().any(|part| gets_through(part.kind))
            || blow.effects.iter().any(|effect| effect.kind == EffectType::Poison)
    };
    let reacts = || tables.reactions.iter().any(|(_, blow)| hurts(blow));
    let at_enemies = tables.profile(id).actions.iter().filter(|it| it.target.aims_at_enemies());
    at_enemies
        .flat_map(|action| &action.strikes)
        .any(|strike| strike.blows().any(hurts) || strike.element.is_some() && reacts())
}

fn self_defeating(fight: &Fight, id: CombatantId) -> Vec<Warning> {
    let mut found = Vec::new();
    for action in &fight.tables.profile(id).actions {
        let names = || (fight.entry(id).name.clone(), action.name.clone());
        let deals_damage = |strike: &Strike| strike.blows().any(|blow| !blow.parts.is_empty());
        let heals = action.strikes.iter().any(|strike| strike.heal.is_some());
        if heals && action.strikes.iter().any(deals_damage) {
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

fn doubtful_aims(fight: &Fight, firsts: &[CombatantId]) -> Vec<Warning> {
    if fight.guessed_aims.is_empty() {
        return Vec::new();
    }
    let tables = &fight.tables;
    let state = &Battle::start(tables, Steady(Dice::middle), Nobody).state;
    let doubt = |guessed: &GuessedAim| {
        let id = *firsts.iter().find(|id| tables.members[id.index()].profile == guessed.entry)?;
        let action = &tables.profile(id).actions[guessed.action];
        let at_enemies = action.target.aims_at_enemies();
        let may_have_the_other_sign = |amount: &Formula| {
            let ends = [Dice::lowest, Dice::highest]
                .map(|total| View { tables, state }.suppose(amount, Pair::alone(id), total));
            // What it reads may change, so any subtraction can turn its sign.
            !at_enemies && amount.subtracts()
                || ends.iter().any(|end| if at_enemies { *end > 0 } else { *end < 0 })
        };
        let effects = action.strikes.iter().flat_map(|strike| &strike.blow.effects);
        let amounts: Vec<_> =
            effects.filter(|it| it.kind == EffectType::Modify).map(|it| &it.amount).collect();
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
    let actions = &fight.tables.profile(id).actions;
    let is_sure = |action: &Action| {
        let limited = action
            .price
            .as_ref()
            .is_some_and(|it| it.counters() != [None; 3] || !it.spend.is_empty());
        matches!(action.when, When::Always)
            && !limited
            && !matches!(action.target, TargetRule::Wounded | TargetRule::Fallen)
    };
    actions.iter().enumerate().filter_map(move |(at, action)| {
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
    let (tables, mut found) = (&fight.tables, Vec::new());
    let actions = &tables.profile(id).actions;
    let may_grow = |stat: StatId| {
        actions
            .iter()
            .flat_map(Action::prices)
            .flatten()
            .any(|price| price.gain.iter().any(|gain| gain.0 == stat))
            || tables.unsettled.iter().any(|start| {
                start.value == Value::Stat(stat) && start.members.contains(&id.index())
            })
            || effects.iter().any(|effect| effect.subjects.contains(&Subject::Stat(stat)))
    };
    for action in actions {
        for (stat, amount) in action.price.iter().flat_map(|price| &price.spend) {
            let has = tables.blank.stats[tables.stat_at(id, *stat)];
            if matches!(amount, Formula::Number(needs) if *needs > has.into()) && !may_grow(*stat) {
                let (owner, stat) =
                    (fight.entry(id).name.clone(), tables.words.stats[stat.index()].clone());
                found.push(Warning::Unaffordable { owner, action: action.name.clone(), stat });
            }
        }
    }
    found
}

fn lacking_targets(fight: &Fight, firsts: &[CombatantId]) -> Vec<Warning> {
    let tables = &fight.tables;
    // Which stats are read on which side of which team.
    let mut read = BTreeSet::new();
    for &id in firsts {
        for action in tables.profile(id).actions.iter().filter(|it| it.target != TargetRule::Itself)
        {
            for var in action.formulas().into_iter().flat_map(Formula::names) {
                if let Var::Of(Whose::Target, Value::Stat(stat)) = var {
                    read.insert((
                        *stat,
                        action.target.aims_at_enemies(),
                        tables.blank.one(id).team,
                    ));
                }
            }
        }
    }
    let listed: BTreeSet<_> = (tables.starts.iter())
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
            firsts.iter().filter(move |id| (tables.blank.one(**id).team != team) == enemies);
        aimed.filter(move |id| !listed.contains(&(id.index(), stat))).map(move |id| (*id, stat))
    });
    let lacks: BTreeSet<_> = lacks.take(1_000).collect();
    let warning = |(id, stat): (_, StatId)| Warning::TargetLacks {
        owner: fight.entry(id).name.clone(),
        stat: tables.words.stats[stat.index()].clone(),
    };
    lacks.into_iter().map(warning).collect()
}

/// A slip in a team's name makes a new team, at war with the one that was meant.
fn stray_teams(teams: &[Team]) -> Vec<Warning> {
    let letters = |team: &Team| -> String {
        let narrow = |c| match c {
            '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
            _ => c,
        };
        team.name.to_lowercase().chars().map(narrow).filter(|c| c.is_alphanumeric()).collect()
    };
    // "Team A" and "Team B" are meant to differ by a letter, and so are short words.
    let is_wordy = |team: &Team| {
        let last = team.name.rsplit([' ', '_', '-']).next().unwrap_or_default();
        last.chars().count() > 4 && !last.ends_with(|c: char| c.is_numeric() || c.is_uppercase())
    };
    // Every pair is compared, so a free-for-all is only sampled.
    let mut teams: Vec<_> = teams.iter().take(32).map(|team| (team, letters(team))).collect();
    teams.sort_by_key(|(team, _)| (Reverse(team.members.len()), team.name.len()));
    let strays = teams.iter().enumerate().filter_map(|(at, (team, word))| {
        let (near, _) = teams[..at].iter().find(|(other, known)| {
            let slips = usize::from(is_wordy(team) && is_wordy(other));
            !word.is_empty() && strsim::damerau_levenshtein(word, known) <= slips
        })?;
        Some(Warning::StrayTeam { team: team.name.clone(), near: near.name.clone() })
    });
    strays.collect()
}

/// Mistyped names of effects, damage types and saves.
fn strays(fight: &Fight, effects: &[&EffectRule]) -> Vec<Warning> {
    let (tables, words) = (&fight.tables, &fight.tables.words);
    let named: BTreeSet<_> = effects.iter().filter_map(|effect| effect.name).collect();
    let kinds =
        <EffectType as strum::VariantArray>::VARIANTS.iter().map(|kind| crate::event::word(*kind));
    let effect_words: Vec<_> = named
        .iter()
        .map(|name| words.labels[name.index()].as_str())
        .chain(kinds)
        .take(200)
        .collect();
    let asked =
        tables.actions().flat_map(Action::formulas).flat_map(Formula::names).filter_map(|var| {
            match var {
                Var::Has(_, mark) => Some(*mark),
                _ => None,
            }
        });
    let cleansed =
        effects.iter().flat_map(|effect| &effect.subjects).filter_map(|subject| match subject {
            Subject::Effects(mark) => Some(*mark),
            _ => None,
        });
    let unanswered: BTreeSet<_> = asked
        .chain(cleansed)
        .filter(|mark| mark.kind.is_none() && !named.contains(&mark.name))
        .collect();
    let mut found: Vec<_> = (unanswered.iter().map(|mark| &words.labels[mark.name.index()]))
        .map(|word| Warning::Stray {
            word: word.clone(),
            near: nearest(word, effect_words.iter().copied()).map(String::from),
        })
        .collect();
    // To resist what nobody deals, or to save with a stat that nobody has, is common and harmless,
    // unless the word is one slip away from one that would count.
    let mut slip = |word: &str, known: &[&str]| {
        let near = known
            .iter()
            .find(|near| word.len() > 3 && strsim::damerau_levenshtein(word, near) == 1);
        if let (Some(near), false) = (near, known.contains(&word)) {
            found.push(Warning::Stray { word: word.into(), near: Some((*near).into()) });
        }
    };
    let dealt: BTreeSet<_> = tables
        .blows()
        .flat_map(|blow| &blow.parts)
        .map(|part| words.types[part.kind.index()].as_str())
        .collect();
    let known: Vec<_> = dealt.into_iter().chain(effect_words).collect();
    words.types.iter().for_each(|word| slip(word, &known));
    let listed: BTreeSet<_> = fight
        .scenario
        .combatants
        .iter()
        .flat_map(|entry| entry.stats.keys())
        .map(String::as_str)
        .collect();
    let listed: Vec<_> = listed.into_iter().collect();
    words.stats.iter().for_each(|word| slip(word, &listed));
    found
}
