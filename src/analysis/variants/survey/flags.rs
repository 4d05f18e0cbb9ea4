//! Finds what is probably a flaw in a surveyed game.

use indexmap::IndexMap;

use super::curves::{self, Curve};
use super::{LevelKind, Row, skills};
use crate::analysis::Watcher;
use crate::analysis::profile::{ActionKey, ActionUse};
use crate::analysis::variants::measurement::Metric;
use crate::dice::Seed;

/// A fight that is won less often than this cannot be won. The same share of battles that do not end,
/// or that have a kill in one blow, is too many.
const RARELY: f64 = 0.05;
/// A hit for less than this share of a hero's health does no harm.
const HARMLESS: f64 = 0.01;
/// An enemy must act this often before it can be called harmless.
const MIN_CHOICES: f64 = 30.0;

#[derive(strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Finding {
    /// `usual` is the cost or the level of the fights around it.
    Spike {
        curve: Curve,
        usual: f64,
    },
    Dip {
        curve: Curve,
        usual: f64,
    },
    /// It is mostly lost, or no level wins it often enough.
    #[strum(serialize = "spike")]
    OftenLost,
    Unwinnable,
    /// An action or an event ends it before anyone has won.
    #[strum(serialize = "unwinnable")]
    CutShort,
    Endless,
    /// `share` is that of the battles in which it happens, and the seed and the turn are of one of them.
    OneBlow {
        action: ActionKey,
        share: f64,
        seed: Seed,
        turn: u32,
    },
    Harmless {
        enemy: String,
    },
    UselessSkill {
        skill: ActionKey,
        tried: usize,
    },
    DecisiveSkill {
        skill: ActionKey,
        decided: usize,
        tried: usize,
    },
}

pub struct Flag {
    pub finding: Finding,
    /// The indexes of the rows that it concerns. The first shows it best.
    pub rows: Vec<usize>,
}

impl Flag {
    /// Its name in JSON and in message ids.
    pub fn kind(&self) -> &'static str {
        (&self.finding).into()
    }
}

/// Only a whole game has a curve.
pub fn find(rows: &[Row], is_whole_game: bool, watcher: &dyn Watcher) -> Vec<Flag> {
    let outcomes = rows.iter().map(bad_outcome).enumerate();
    let (bad, winnable): (Vec<_>, Vec<_>) = outcomes.partition(|(_, finding)| finding.is_some());
    // The cost of a fight that is lost or never ends says nothing about its neighbours.
    let winnable = winnable.into_iter().map(|(index, _)| index).filter(|_| is_whole_game);
    let found = bad.into_iter().chain(curves::find(rows, winnable.collect()));
    let flag =
        |(index, finding): (_, Option<_>)| Some(Flag { finding: finding?, rows: vec![index] });
    let mut flags: Vec<_> = found.filter_map(flag).collect();
    flags.sort_by_key(|flag| flag.rows[0]);
    flags.extend(one_blows(rows));
    flags.extend(harmless_enemies(rows));
    flags.extend(skills::find(rows, watcher));
    flags
}

fn bad_outcome(row: &Row) -> Option<Finding> {
    match row.mean(Metric::Win) {
        _ if row.profile.unfinished as f64 >= RARELY * row.profile.runs as f64 => {
            Some(Finding::Endless)
        }
        ..RARELY if row.profile.cut_short * 2 > row.profile.runs => Some(Finding::CutShort),
        ..RARELY => Some(Finding::Unwinnable),
        win => (win < 0.5 || row.level_kind == LevelKind::Highest).then_some(Finding::OftenLost),
    }
}

fn enemy_actions<'a>(row: &'a Row) -> impl Iterator<Item = (&'a ActionKey, &'a ActionUse)> {
    row.profile.actions.iter().filter(|(_, action)| action.is_of_enemy)
}

/// One flag for each enemy.
fn one_blows(rows: &[Row]) -> impl Iterator<Item = Flag> {
    let mut flags = IndexMap::new();
    for (index, row) in rows.iter().enumerate() {
        for (key, action) in enemy_actions(row) {
            let share = action.one_blows.len() as f64 / row.profile.runs as f64;
            let Some(&(seed, turn)) =
                action.one_blows.iter().min_by_key(|it| it.1).filter(|_| share >= RARELY)
            else {
                continue;
            };
            let finding = Finding::OneBlow { action: key.clone(), share, seed, turn };
            let flag = flags.entry(key.0.clone()).or_insert(Flag { finding, rows: Vec::new() });
            flag.rows.extend((!flag.rows.contains(&index)).then_some(index));
        }
    }
    flags.into_values()
}

/// Those who act, and in none of their encounters hurt anyone, heal or apply an effect.
fn harmless_enemies(rows: &[Row]) -> impl Iterator<Item = Flag> {
    let mut enemies = IndexMap::<_, (bool, Vec<usize>)>::new();
    for (index, row) in rows.iter().enumerate() {
        let (fight, team) = (&row.usual.fight, row.usual.fight.compiled.team(row.usual.team));
        let healths = team.members.iter().map(|id| fight.compiled.base_state.combatant(*id));
        let healths = healths.filter(|it| fight.compiled.template(it.id).is_regular());
        let health = f64::from(healths.map(|it| it.max_health).min().unwrap_or(0));
        // Many games deal at least 1, however strong the defense.
        let negligible = (health * HARMLESS).max(if health >= 20.0 { 1.0 } else { 0.0 });
        for &id in team.enemies.iter().filter(|id| fight.compiled.template(**id).is_regular()) {
            let name = &fight.definition(id).name;
            let own =
                Vec::from_iter(enemy_actions(row).filter(|it| it.0.0 == *name).map(|it| it.1));
            // One that mostly falls before its turn may well be able to do harm.
            let choices: f64 = own.iter().filter(|it| !it.is_triggered).map(|it| it.uses).sum();
            if choices < MIN_CHOICES && !fight.compiled.template(id).actions.is_empty() {
                continue;
            }
            let (does_harm, met_in) = enemies.entry(name.clone()).or_default();
            *does_harm |=
                own.iter().any(|it| it.does_more || it.dealt > negligible * it.hits.max(1.0));
            met_in.extend((!met_in.contains(&index)).then_some(index));
        }
    }
    let harmless = enemies.into_iter().filter(|(_, (does_harm, _))| !does_harm);
    harmless.map(|(enemy, (_, rows))| Flag { finding: Finding::Harmless { enemy }, rows })
}
