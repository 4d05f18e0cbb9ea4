//! Words the flags of a survey, and gives each a command that shows it or tunes it.

use super::{SurveyReport, whole_percent};
use crate::analysis::variants::measurement::Metric;
use crate::analysis::variants::survey::curves::Curve;
use crate::analysis::variants::survey::flags::{Finding, Flag};
use crate::analysis::variants::survey::{LevelKind, Row};
use crate::ui::messages::tr;
use crate::ui::report::figures::chance;
use crate::ui::text::{escape, shell_quote};

/// The name and the health of the enemy that has the most. `None` if the enemies kill in one blow, as
/// less health would hardly help then.
fn toughest_enemy<'a>(row: &'a Row) -> Option<(&'a str, i32)> {
    if row.profile.actions.values().any(|action| !action.one_blows.is_empty()) {
        return None;
    }
    let (fight, compiled) = (&row.usual.fight, &row.usual.fight.compiled);
    let enemies =
        compiled.team(row.usual.team).enemies.iter().map(|id| compiled.base_state.combatant(*id));
    let enemies = enemies.filter(|enemy| compiled.template(enemy.id).is_regular());
    let toughest = enemies.max_by_key(|enemy| enemy.max_health).filter(|it| it.max_health > 1)?;
    Some((&fight.definition(toughest.id).name, toughest.max_health))
}

impl SurveyReport<'_> {
    pub(super) fn flag_text(&self, flag: &Flag) -> String {
        let row = &self.rows[flag.rows[0]];
        let (localizer, name, team) =
            (self.localizer(row), self.name(row), self.subject.team_label());
        let (id, word) = (format!("found-{}", flag.kind()), |text: &str| localizer.translate(text));
        match &flag.finding {
            Finding::Spike { curve: Curve::Cost, usual }
            | Finding::Dip { curve: Curve::Cost, usual } => {
                let [cost, usual] = [row.mean(Metric::Hurt), *usual].map(whole_percent);
                tr!(
                    localizer,
                    &id,
                    name = name,
                    cost = cost,
                    usual = usual,
                    boss = usize::from(row.is_boss())
                )
            }
            Finding::Spike { usual, .. } | Finding::Dip { usual, .. } => {
                let level = row.level.unwrap_or(0);
                tr!(
                    localizer,
                    &format!("{id}-in-level"),
                    name = name,
                    level = level,
                    usual = *usual as u32
                )
            }
            Finding::OftenLost | Finding::Unwinnable => {
                let id = if matches!(flag.finding, Finding::OftenLost) {
                    "found-often-lost"
                } else {
                    &id
                };
                let text = tr!(
                    localizer,
                    id,
                    name = name,
                    team = team,
                    win = chance(row.result.get(Metric::Win))
                );
                let is_at_top = row.level_kind == LevelKind::Highest;
                if is_at_top {
                    format!("{text} {}", tr!(localizer, "found-at-highest-level"))
                } else {
                    text
                }
            }
            Finding::CutShort => tr!(localizer, "found-cut-short", name = name),
            Finding::Endless => {
                let share = whole_percent(row.profile.unfinished as f64 / row.profile.runs as f64);
                tr!(localizer, &id, name = name, share = share)
            }
            Finding::OneBlow { action: (who, action), share, .. } => {
                let share = whole_percent(*share);
                tr!(
                    localizer,
                    &id,
                    name = name,
                    who = word(who),
                    action = word(action),
                    share = share
                )
            }
            Finding::Harmless { enemy } => tr!(localizer, &id, who = word(enemy)),
            Finding::UselessSkill { skill: (who, skill), tried } => {
                tr!(localizer, &id, who = word(who), skill = word(skill), tried = *tried)
            }
            Finding::DecisiveSkill { skill: (who, skill), decided, tried } => {
                tr!(
                    localizer,
                    &id,
                    who = word(who),
                    skill = word(skill),
                    decided = *decided,
                    tried = *tried
                )
            }
        }
    }

    pub(super) fn flag_command(&self, flag: &Flag) -> String {
        let (row, fight) = (&self.rows[flag.rows[0]], &self.arguments[flag.rows[0]]);
        let (play, seed) = (&self.play, self.subject.seed);
        let enemies = row.usual.fight.compiled.team(row.usual.team).enemies.first();
        let enemies = enemies.and_then(|id| row.usual.fight.definition(*id).team.as_deref());
        let command = match &flag.finding {
            Finding::OftenLost | Finding::Unwinnable
                if let Some((enemy, health)) = toughest_enemy(row) =>
            {
                let range = shell_quote(&format!("{enemy}.health=1..{health}"));
                format!("tune {fight}{play} --vary {range} --win 90%")
            }
            Finding::Spike { .. }
            | Finding::Dip { .. }
            | Finding::OftenLost
            | Finding::Unwinnable => {
                format!("weigh {fight}{play} --only {}", shell_quote(enemies.unwrap_or_default()))
            }
            Finding::Endless => {
                format!("simulate {fight}{play} --seed {seed} --turns 40 --no-save")
            }
            Finding::CutShort => format!("simulate {fight}{play} --seed {seed} --no-save"),
            Finding::OneBlow { seed, turn, .. } => {
                format!("simulate {fight}{play} --seed {seed} --turns {} --no-save", turn.max(&1))
            }
            Finding::Harmless { .. } => format!("odds {fight}{play} --actions --runs 1000"),
            Finding::UselessSkill { skill: (who, skill), .. }
            | Finding::DecisiveSkill { skill: (who, skill), .. } => {
                let setting = shell_quote(&format!("{who}.{skill}.when=false"));
                format!("odds {fight} --set {setting} --compare --actions")
            }
        };
        escape(&format!("turnorder {command}"))
    }
}
