//! Shows the upcoming turns, and how an action would change them.

use super::words;
use crate::analysis::foresight::{Certainty, Coming, Foresight, Outlook};
use crate::battle::{Choice, View};
use crate::terms::{ActionId, CombatantId};
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::text::{Tone, clip, fit, pad, plain, widest, width};

/// How far a turn moves because of the action. `Sooner(None)` was not in the forecast before.
#[derive(Clone, Copy, PartialEq)]
enum Shift {
    None,
    Sooner(Option<usize>),
    Later(usize),
}

fn name(localizer: Localizer, turn: Coming) -> String {
    let name = localizer.name(turn.id);
    if turn.is_lost { Tone::Faint.on(format!("✗{}", plain(&name))) } else { name }
}

fn initiative_in(outlook: &Outlook, id: CombatantId) -> Option<i32> {
    outlook.list.iter().find(|row| row.0 == id).map(|row| row.1)
}

/// The upcoming turns before and after one action.
pub struct Track<'a> {
    localizer: Localizer<'a>,
    pub foresight: Foresight,
    /// Those whose turns the action moves directly. Everyone else only makes way for them.
    concerned: Vec<CombatantId>,
    actor: CombatantId,
    choice: Choice,
}

impl<'a> Track<'a> {
    /// `None` if there is no change in the turn order to show.
    pub fn new(
        localizer: Localizer<'a>,
        view: View,
        action: ActionId,
        targets: Vec<CombatantId>,
    ) -> Option<Self> {
        let foresight = Foresight::of(view, action, &targets)?;
        let actor = view.actor()?;
        let rule = view.compiled.action(actor, action);
        let mut concerned = targets.clone();
        if !rule.moves_its_targets() {
            concerned.clear();
        } else if targets.is_empty() {
            let count = if rule.target.takes_everyone() { usize::MAX } else { 1 };
            concerned.extend(view.legal_targets(actor, rule).map(|one| one.id).take(count));
        }
        if !rule.own_effects.is_empty() || rule.is_timed(view.compiled.scheme) {
            concerned.push(actor);
        }
        Some(Self {
            localizer,
            foresight,
            concerned,
            actor,
            choice: Choice::Act { action, targets },
        })
    }

    /// "After Slow → Ogre, if it lands"
    pub fn title(&self) -> String {
        let what = words::choice(self.localizer, self.actor, &self.choice);
        let title = say!(self.localizer, "track-title", what = what);
        match self.foresight.certainty {
            Certainty::Sure => title,
            Certainty::IfItLands => title + &say!(self.localizer, "track-if-it-lands"),
            Certainty::Likeliest => title + &say!(self.localizer, "track-likeliest"),
        }
    }

    pub fn initiative_after(&self, id: CombatantId) -> Option<i32> {
        initiative_in(&self.foresight.after, id)
    }

    /// Compares a combatant's nth turn after the action with its nth turn before it.
    fn shift(&self, at: usize) -> Shift {
        let Foresight { now, after, .. } = &self.foresight;
        let id = after.turns[at].id;
        if !self.concerned.contains(&id) && initiative_in(now, id) == initiative_in(after, id) {
            return Shift::None;
        }
        let nth = after.turns[..at].iter().filter(|turn| turn.id == id).count();
        match (0..now.turns.len()).filter(|was| now.turns[*was].id == id).nth(nth) {
            Some(was) if was < at => Shift::Later(at - was),
            Some(was) if was == at => Shift::None,
            was => Shift::Sooner(was.map(|was| was - at)),
        }
    }

    fn after(&self, at: usize) -> Option<String> {
        let turn = *self.foresight.after.turns.get(at)?;
        let lit = || Tone::Lit.on(plain(&name(self.localizer, turn)));
        let was_lost = |it: &Coming| it.id == turn.id && it.is_lost;
        Some(match self.shift(at) {
            Shift::None if turn.is_lost && !self.foresight.now.turns.iter().any(was_lost) => lit(),
            Shift::None => name(self.localizer, turn),
            Shift::Sooner(_) => lit() + &Tone::Good.on("▲"),
            Shift::Later(_) => lit() + &Tone::Bad.on("▼"),
        })
    }

    fn now(&self, at: usize) -> Option<String> {
        self.foresight.now.turns.get(at).map(|turn| name(self.localizer, *turn))
    }

    /// The turns before and after the action as two aligned lines, followed by the summary.
    pub fn across(&self, columns: usize) -> Vec<String> {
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
        let [now, after] = lines.map(|line| line.trim_end().into());
        vec![now, after, format!("  {}", self.summary())]
    }

    /// The turns before and after the action as two columns.
    pub fn down(&self, rows: usize, columns: usize) -> Vec<String> {
        let wide = (columns.saturating_sub(8) / 2).min(22);
        let [now, after] = ["track-now", "track-after"].map(|id| say!(self.localizer, id));
        let mut lines = vec![Tone::Faint.on(format!("    {} {after}", pad(&now, wide + 2)))];
        let count = self.foresight.now.turns.len().max(self.foresight.after.turns.len());
        lines.extend((0..count.min(rows.saturating_sub(1))).map(|at| {
            let [now, after] = [self.now(at), self.after(at)].map(Option::unwrap_or_default);
            let shift = (at < self.foresight.after.turns.len()).then(|| self.shift(at));
            let by = match shift {
                Some(Shift::Sooner(Some(by)) | Shift::Later(by)) => by.to_string(),
                _ => String::new(),
            };
            let number = Tone::Faint.on(format!("{:>2}", at + 1));
            format!("{number}  {}   {after}{by}", fit(&now, wide))
        }));
        lines
    }

    /// The effect on the first affected combatant, and the change in each team's number of turns.
    pub fn summary(&self) -> String {
        let (localizer, Foresight { now, after, .. }) = (self.localizer, &self.foresight);
        let real =
            |it: &Outlook, id| it.turns.iter().position(|turn| turn.id == id && !turn.is_lost);
        let count = |it: &Outlook, id| {
            it.turns.iter().filter(|turn| turn.id == id && !turn.is_lost).count()
        };
        let own = self.concerned.iter().find_map(|&id| {
            let (message, by) = match (real(now, id), real(after, id)) {
                (Some(was), Some(is)) if is < was => ("track-sooner", was - is),
                (Some(was), Some(is)) if is > was => ("track-later", is - was),
                (Some(_), None) => ("track-out", after.turns.len()),
                _ if count(now, id) == count(after, id) => return None,
                _ => ("track-count", count(after, id)),
            };
            Some(say!(localizer, message, who = localizer.name(id), by = by, was = count(now, id)))
        });
        let seen = now.turns.len().min(after.turns.len());
        let turns = |it: &Outlook, team| {
            let own = |turn: &&Coming| localizer.fight.compiled.blank.one(turn.id).team == team;
            it.turns[..seen].iter().filter(own).filter(|turn| !turn.is_lost).count()
        };
        let mut teams = Vec::new();
        for team in localizer.fight.compiled.team_ids() {
            let (was, is) = (turns(now, team), turns(after, team));
            if was != is {
                teams.push(format!("{} {was}→{is}", localizer.team(team)));
            }
        }
        let teams = (!teams.is_empty())
            .then(|| say!(localizer, "track-teams", seen = seen, teams = teams.join(", ")));
        let said: Vec<_> = own.into_iter().chain(teams).collect();
        if said.is_empty() { say!(localizer, "track-same") } else { said.join(" ") }
    }
}

/// The upcoming turns with no action previewed. `None` if they cannot be predicted.
pub fn coming(localizer: Localizer, outlook: &Outlook) -> Option<String> {
    let names: Vec<_> = outlook.turns.iter().map(|turn| name(localizer, *turn)).collect();
    (!names.is_empty()).then(|| say!(localizer, "coming", names = names.join(", ")))
}
