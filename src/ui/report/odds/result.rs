//! The odds of one source, with the queries that every report of `odds` needs.

use std::collections::BTreeSet;

use crate::analysis::Matchup;
use crate::analysis::difficulty::{FightCost, SideStats, side_stats};
use crate::analysis::estimate::Estimate;
use crate::analysis::live_wins::LiveWins;
use crate::analysis::odds::{CombatantOdds, Method, Odds, TeamOdds};
use crate::analysis::play_table::PlayTable;
use crate::analysis::profile::Profile;
use crate::analysis::search::Worth;
use crate::battle::compiled::AtZero;
use crate::scenario::model::TargetRule;
use crate::terms::Among;
use crate::terms::{CombatantId, TeamId, word};
use crate::turn_order::TieRule;
use crate::ui::localizer::Localizer;
use crate::ui::messages::tr;
use crate::ui::report::figures::{chance, count, exact_method, interval, sampled_method};
use crate::ui::report::subject::Subject;
use crate::ui::report::verdict::Verdict;

/// A preliminary result, to show while sampling goes on; `None` until a battle has ended.
pub fn live_line(localizer: Localizer, live: &LiveWins) -> Option<String> {
    let (win, runs) = live.estimate()?;
    let (team, runs) = (localizer.team(live.team), count(&localizer, runs));
    let (win, bounds) = (chance(win), interval(win));
    Some(tr!(localizer, "odds-so-far", team = team, chance = win, interval = bounds, runs = runs))
}

pub struct OddsResult<'a> {
    pub subject: Subject<'a>,
    pub matchup: Matchup<'a>,
    pub odds: Odds,
    /// The source and its changes, as `simulate` takes them.
    pub arguments: String,
    /// The turn from which the odds were computed, if not from the start.
    pub from_turn: Option<u32>,
    /// How the battle ended, if it is already over.
    pub ending: Option<String>,
    pub warnings: Vec<String>,
    /// Whether the table of actions appears in the terminal too.
    pub shows_actions: bool,
    /// The changes of the teams that play well.
    pub worths: Vec<Worth>,
    /// It has no rows unless it was asked for.
    pub plays: PlayTable,
    /// Only for the page of a single fight.
    pub profile: Option<Profile>,
}

/// A combatant's odds, with the localizer of its first fight and its id in that fight.
type Combatant<'a> = (Localizer<'a>, CombatantId, &'a CombatantOdds);

impl OddsResult<'_> {
    pub(super) fn fight_localizer(&self, index: usize) -> Localizer<'_> {
        self.subject.localizer.with_later_fights().nth(index).unwrap_or(self.subject.localizer)
    }

    pub(super) fn own_team(&self) -> &TeamOdds {
        &self.odds.teams[self.subject.team.index()]
    }

    pub(super) fn own_side(&self) -> SideStats {
        side_stats(self.matchup, &self.odds, self.subject.team)[0]
    }

    /// The teams of the first fight.
    pub(super) fn teams(&self) -> impl Iterator<Item = (TeamId, &TeamOdds)> {
        self.subject.localizer.fight.compiled.team_ids().zip(&self.odds.teams)
    }

    /// The teams of every fight, each with the localizer of its first fight and its id in that fight.
    pub(super) fn all_teams(&self) -> Vec<(Localizer<'_>, TeamId, &TeamOdds)> {
        let ids = match &self.odds.series {
            Some(series) => series.roster.teams.clone(),
            None => self.teams().map(|(id, _)| (0, id)).collect(),
        };
        let teams = ids.into_iter().zip(&self.odds.teams);
        teams.map(|((fight, id), odds)| (self.fight_localizer(fight), id, odds)).collect()
    }

    /// Leaves out the enemies of a fight that is already over, and those who have left.
    pub(super) fn all_combatants(&self) -> Vec<Combatant<'_>> {
        let (compiled, series) = (&self.subject.localizer.fight.compiled, &self.odds.series);
        let first = series.as_ref().and_then(|it| it.fights.first()).map_or(0, |it| it.index);
        let all = self.odds.combatant_ids(compiled).into_iter().zip(&self.odds.combatants);
        all.filter(|((fight, id), _)| *fight >= first || compiled.instances[id.index()].is_in_party)
            .filter(|((fight, id), _)| *fight > 0 || !self.matchup.has_left(*id))
            .map(|((fight, id), odds)| (self.fight_localizer(fight), id, odds))
            .filter(|(localizer, id, _)| !localizer.fight.definition(*id).is_form())
            .collect()
    }

    /// Everyone in a single fight, and in a series only those who go from fight to fight.
    pub(super) fn main_combatants(&self) -> impl Iterator<Item = Combatant<'_>> {
        self.all_combatants().into_iter().filter(|(localizer, id, _)| {
            let compiled = &localizer.fight.compiled;
            !compiled.template(*id).is_hidden
                && (self.odds.series.is_none() || compiled.instances[id.index()].is_in_party)
        })
    }

    pub(super) fn method(&self) -> String {
        match self.odds.method {
            Method::Exact { positions, .. } => exact_method(&self.subject.localizer, positions),
            Method::Sampled { runs } => sampled_method(&self.subject.localizer, runs),
        }
    }

    /// The thresholds are meant for a d20 party in one whole fight. There is also no verdict if the
    /// sample is so small that luck would decide it.
    pub(super) fn verdict(&self) -> Option<Verdict> {
        let (fight, team) = (self.subject.localizer.fight, self.subject.team);
        let TeamOdds { win, any_death, .. } = *self.own_team();
        let costs @ [best, _, worst] =
            FightCost::range(Estimate::point(self.own_side().hurt), any_death, win);
        let is_sure = best.difficulty() == worst.difficulty() || worst.risk - best.risk < 0.05;
        let fights = self.odds.series.as_ref().map_or(1, |series| series.fights.len());
        let is_whole = fights == 1 && self.from_turn.is_none() && self.ending.is_none();
        let verdict = Verdict::new(fight, self.matchup.resume_from, team, costs);
        (self.is_d20() && is_sure && is_whole).then_some(verdict)
    }

    /// Whether the team has heroes, or all the enemies of its last fight have challenge ratings.
    pub fn is_d20(&self) -> bool {
        let (fight, team) = (self.subject.localizer.fight, self.subject.team);
        let (last, party) = fight.last_fight_of(team);
        fight.has_heroes(team) || last.experience_for(party).is_some_and(|points| points > 0)
    }

    /// The rules and tactics that the odds were computed with.
    pub(super) fn assumptions(&self) -> Vec<String> {
        let (localizer, compiled) =
            (self.subject.localizer, &self.subject.localizer.fight.compiled);
        let mut lines = vec![tr!(localizer, "assumed-tactics", order = word(compiled.scheme))];
        let together = compiled.together.map(|who| format!("assumed-{}-together", word(who)));
        let ids = [
            compiled.rerolls().then_some("assumed-reroll"),
            together.as_deref(),
            (compiled.ties == TieRule::Random).then_some("assumed-ties"),
            compiled.actions().any(|it| it.trigger.is_some()).then_some("assumed-triggers"),
            (!localizer.fight.upcoming.is_empty()).then_some("assumed-series"),
            localizer.fight.carries_effects().then_some("assumed-persist"),
        ];
        lines.extend(ids.into_iter().flatten().map(|id| tr!(localizer, id)));
        lines.extend(self.from_turn.map(|turn| tr!(localizer, "assumed-from", turn = turn)));
        for (localizer, team, _) in self.all_teams().into_iter().take(8) {
            lines.push(self.team_assumptions(localizer, team));
        }
        if self.odds.draw.value > 0.0 {
            let is_endless = matches!(self.odds.method, Method::Exact { is_timed: false, .. });
            let id = if is_endless { "assumed-endless" } else { "assumed-draw" };
            lines.push(tr!(localizer, id, turns = compiled.max_turns));
        }
        lines
    }

    /// Whom a team targets, and what happens to its members at 0 health, over all of its fights.
    fn team_assumptions(&self, localizer: Localizer, team: TeamId) -> String {
        let name = &localizer.fight.compiled.team(team).name;
        let (mut members, mut rules) = (Vec::new(), BTreeSet::new());
        for fight in self.subject.localizer.fight.and_upcoming() {
            let teams = fight.compiled.teams.iter().filter(|team| team.name == *name);
            for &id in teams.flat_map(|team| &team.members) {
                let template = fight.compiled.template(id);
                let own =
                    template.actions.iter().filter(|it| it.granted_by.is_none() && !it.is_hidden);
                let hostile = own.filter(|it| it.among == Among::Enemies);
                rules.extend(hostile.map(|it| fight.written_target(id, it).as_rule()));
                members.push(template);
            }
        }
        let aim = |rule: &Option<TargetRule>| format!("aim-{}", rule.map_or("formula", word));
        let aims: Vec<_> = rules.iter().map(|rule| tr!(localizer, &aim(rule))).collect();
        let aims = if aims.is_empty() { tr!(localizer, "aim-nobody") } else { aims.join(", ") };
        let zero = match members.iter().filter(|it| it.at_zero == AtZero::Down).count() {
            0 => tr!(localizer, "zero-dead"),
            down if down == members.len() => tr!(localizer, "zero-down"),
            _ => tr!(localizer, "zero-mixed"),
        };
        let zero = match members.iter().any(|it| it.at_zero == AtZero::Dormant) {
            true => tr!(localizer, "zero-dormant", others = zero),
            false => zero,
        };
        tr!(localizer, "assumed-team", team = localizer.team(team), aims = aims, zero = zero)
    }
}
