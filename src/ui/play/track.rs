//! The turns to come, and what an action would make of them.

use crate::analysis::foresight::{Certainty, Coming, Foresight, Outlook};
use crate::terms::CombatantId;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::text::{Tone, clip, fit, pad, plain, widest, width};

/// How a turn stands to the same combatant's turn before the action.
#[derive(Clone, Copy, PartialEq)]
enum Shift {
    None,
    Sooner(Option<usize>),
    Later(usize),
}

fn name(localizer: Localizer, turn: Coming) -> String {
    match turn.is_lost {
        true => Tone::Faint.on(format!("✗{}", plain(&localizer.name(turn.id)))),
        false => localizer.name(turn.id),
    }
}

impl Foresight {
    /// Those whom the action is about. Everyone else only makes way for them.
    fn is_moved(&self, id: CombatantId, targets: &[CombatantId]) -> bool {
        let initiative = |it: &Outlook| it.list.iter().find(|row| row.0 == id).map(|row| row.1);
        targets.contains(&id) || initiative(&self.now) != initiative(&self.after)
    }

    /// Each one's first turn is set against its first, its second against its second, and so on.
    fn shift(&self, at: usize, concerned: &[CombatantId]) -> Shift {
        let id = self.after.turns[at].id;
        let earlier = self.after.turns[..at].iter().filter(|it| it.id == id).count();
        let before = self.now.turns.iter().enumerate().filter(|it| it.1.id == id).nth(earlier);
        match before.map(|it| it.0) {
            _ if !self.is_moved(id, concerned) => Shift::None,
            Some(was) if was < at => Shift::Later(at - was),
            Some(was) if was == at => Shift::None,
            was => Shift::Sooner(was.map(|was| was - at)),
        }
    }
}

/// A foresight, and whom the action is about: its targets, or the actor if only its own time changes.
pub struct Track<'a> {
    pub localizer: Localizer<'a>,
    pub foresight: &'a Foresight,
    pub concerned: &'a [CombatantId],
}

impl Track<'_> {
    /// "if it lands"
    pub fn proviso(&self) -> String {
        match self.foresight.certainty {
            Certainty::Sure => String::new(),
            Certainty::IfItLands => say!(self.localizer, "track-if-it-lands"),
            Certainty::Likeliest => say!(self.localizer, "track-likeliest"),
        }
    }

    fn after(&self, at: usize) -> Option<String> {
        let turn = *self.foresight.after.turns.get(at)?;
        let lit = || Tone::Lit.on(plain(&name(self.localizer, turn)));
        let was_lost = |it: &Coming| it.id == turn.id && it.is_lost;
        Some(match self.foresight.shift(at, self.concerned) {
            Shift::None if turn.is_lost && !self.foresight.now.turns.iter().any(was_lost) => lit(),
            Shift::None => name(self.localizer, turn),
            Shift::Sooner(_) => lit() + &Tone::Good.on("▲"),
            Shift::Later(_) => lit() + &Tone::Bad.on("▼"),
        })
    }

    fn now(&self, at: usize) -> Option<String> {
        self.foresight.now.turns.get(at).map(|turn| name(self.localizer, *turn))
    }

    /// Two lines, with each turn under the one that it takes the place of.
    pub fn across(&self, columns: usize) -> [String; 2] {
        let heads = ["track-now", "track-after"].map(|id| say!(self.localizer, id));
        let mut lines = heads.each_ref().map(|head| format!("  {}", pad(head, widest(&heads) + 1)));
        lines[0] = Tone::Faint.on(&lines[0]);
        let pairs = (0..).map(|at| [self.now(at), self.after(at)]);
        for pair in pairs.take_while(|pair| pair.iter().any(Option::is_some)) {
            let pair = pair.map(|it| clip(&it.unwrap_or_default(), 16));
            if width(&lines[0]) + widest(&pair) + 1 > columns {
                break;
            }
            (0..2).for_each(|at| lines[at] += &format!(" {}", pad(&pair[at], widest(&pair) + 1)));
        }
        lines.map(|line| line.trim_end().into())
    }

    /// The same from top to bottom.
    pub fn down(&self, rows: usize, columns: usize) -> Vec<String> {
        let wide = (columns.saturating_sub(8) / 2).min(22);
        let [now, after] = ["track-now", "track-after"].map(|id| say!(self.localizer, id));
        let mut lines = vec![Tone::Faint.on(format!("    {} {after}", pad(&now, wide + 2)))];
        let count = self.foresight.now.turns.len().max(self.foresight.after.turns.len());
        lines.extend((0..count.min(rows.saturating_sub(1))).map(|at| {
            let [now, after] = [self.now(at), self.after(at)].map(Option::unwrap_or_default);
            let shift = (at < self.foresight.after.turns.len())
                .then(|| self.foresight.shift(at, self.concerned));
            let by = match shift {
                Some(Shift::Sooner(Some(by)) | Shift::Later(by)) => by.to_string(),
                _ => String::new(),
            };
            let number = Tone::Faint.on(format!("{:>2}", at + 1));
            format!("{number}  {}   {after}{by}", fit(&now, wide))
        }));
        lines
    }

    /// What it does to the first whom it is about, and how many turns each team then has.
    pub fn summary(&self) -> String {
        let (localizer, Foresight { now, after, .. }) = (self.localizer, self.foresight);
        let real =
            |it: &Outlook, id| it.turns.iter().position(|turn| turn.id == id && !turn.is_lost);
        let count = |it: &Outlook, id| {
            it.turns.iter().filter(|turn| turn.id == id && !turn.is_lost).count()
        };
        let own = self.concerned.iter().find_map(|&id| {
            let (id_of_message, by) = match (real(now, id), real(after, id)) {
                (Some(was), Some(is)) if is < was => ("track-sooner", was - is),
                (Some(was), Some(is)) if is > was => ("track-later", is - was),
                (Some(_), None) => ("track-out", after.turns.len()),
                _ if count(now, id) == count(after, id) => return None,
                _ => ("track-count", count(after, id)),
            };
            Some(say!(
                localizer,
                id_of_message,
                who = localizer.name(id),
                by = by,
                was = count(now, id)
            ))
        });
        let seen = now.turns.len().min(after.turns.len());
        let turns = |it: &Outlook, team| {
            let own = |turn: &&Coming| localizer.fight.compiled.blank.one(turn.id).team == team;
            it.turns[..seen].iter().filter(own).filter(|turn| !turn.is_lost).count()
        };
        let teams = localizer
            .fight
            .compiled
            .team_ids()
            .filter(|team| turns(now, *team) != turns(after, *team));
        let teams: Vec<_> = teams
            .map(|team| {
                format!("{} {}→{}", localizer.team(team), turns(now, team), turns(after, team))
            })
            .collect();
        let teams = (!teams.is_empty())
            .then(|| say!(localizer, "track-teams", seen = seen, teams = teams.join(", ")));
        let said: Vec<_> = own.into_iter().chain(teams).collect();
        if said.is_empty() { say!(localizer, "track-same") } else { said.join(" ") }
    }
}

/// With no action in mind; `None` where nobody can tell.
pub fn coming(localizer: Localizer, outlook: &Outlook) -> Option<String> {
    let names: Vec<_> = outlook.turns.iter().map(|turn| name(localizer, *turn)).collect();
    (!names.is_empty()).then(|| say!(localizer, "coming", names = names.join(", ")))
}

/// The targets, and the actor too where an action has a time or a priority of its own.
pub fn concerned(
    view: crate::battle::View,
    action: crate::terms::ActionId,
    targets: &[CombatantId],
) -> Vec<CombatantId> {
    let Some(actor) = view.actor() else { return Vec::new() };
    let action = view.compiled.action(actor, action);
    let mut ids = targets.to_vec();
    if ids.is_empty() {
        let most = if action.target.takes_everyone() { usize::MAX } else { 1 };
        ids.extend(view.legal_targets(actor, action).map(|one| one.id).take(most));
    }
    ids.retain(|_| action.moves_its_targets());
    ids.extend(
        (!action.own_effects.is_empty() || action.is_timed(view.compiled.scheme)).then_some(actor),
    );
    ids
}
