//! The turn order pane: the current order, a frame of its sort, or the preview of an action.

use ratatui::layout::Rect;

use super::selection::letters;
use super::{Focus, Screen};
use crate::analysis::foresight::Outlook;
use crate::battle::compiled::{Accuracy, Value};
use crate::combatant::Combatant;
use crate::terms::{CombatantId, TeamId};
use crate::turn_order::Scheme;
use crate::ui::inspection::answers_left;
use crate::ui::messages::say;
use crate::ui::play::turn_preview::{self, Track};
use crate::ui::play::words;
use crate::ui::standings::{self, Gauge, marks};
use crate::ui::terminal::{beyond, rule, window};
use crate::ui::text::{Tone, fit, pad, plain, widest, width};

/// The columns that a row needs besides its name and team, with a little room for conditions.
const REST_OF_A_ROW: usize = 46;

impl Screen<'_, '_> {
    /// The team at the keyboard, which sees only its own declarations. `None` for a referee.
    fn onlooker(&self) -> Option<TeamId> {
        let state = &self.now().state;
        state.open.filter(|_| !self.is_refereed()).map(|open| state.one(open.actor).team)
    }

    pub(super) fn coming(&self) -> Option<String> {
        let (localizer, now) = (self.sitting.localizer(), self.sitting.game.now());
        match now.fight.compiled.scheme {
            Scheme::Declared => standings::coming(localizer, &now.state, 8, self.onlooker()),
            _ => turn_preview::coming(localizer, &Outlook::of(now.view())),
        }
    }

    fn initiative_of(&self, id: CombatantId, track: Option<&Track>) -> String {
        let now = self.now().state.one(id).initiative();
        match track.and_then(|track| track.initiative_after(id)) {
            Some(after) if after != now => Tone::Lit.on(format!("{now}→{after}")),
            _ => now.to_string(),
        }
    }

    /// The markers that start a row: whose turn it is, who moves in a sort, and who is selected.
    fn pointers(&self, one: &Combatant, track: Option<&Track>) -> String {
        let state = &self.now().state;
        let (id, swapped) = (one.id, self.frames.front().and_then(|frame| frame.swapped));
        let after = track.and_then(|track| track.initiative_after(id));
        let turn = match (swapped, after.map(|after| after.cmp(&one.initiative()))) {
            (Some([up, _]), _) if up == id => Tone::Good.on("▲"),
            (Some([_, down]), _) if down == id => Tone::Bad.on("▼"),
            (_, Some(std::cmp::Ordering::Greater)) => Tone::Good.on("▲"),
            (_, Some(std::cmp::Ordering::Less)) => Tone::Bad.on("▼"),
            _ if state.open.is_some_and(|open| open.actor == id) => Tone::Strong.on("▶"),
            _ => " ".into(),
        };
        let is_picked = self.selection.marked.contains(&id) || self.menu.picked.contains(&id);
        let cursor = if self.pointed_at() == Some(id) { "›" } else { " " };
        let picked = if is_picked { "✓" } else { cursor };
        let letter = letters(state).find(|it| it.1 == id).map_or(' ', |it| it.0);
        let letter =
            if self.is_refereed() { Tone::Faint.on(format!("{letter} ")) } else { String::new() };
        format!("{turn}{}{letter}", Tone::Strong.on(picked))
    }

    /// The combatant under the cursor of the menu or of the order.
    pub(super) fn pointed_at(&self) -> Option<CombatantId> {
        self.menu.target().filter(|_| self.focus == Focus::Menu).or(self.selection.cursor)
    }

    fn marks_of(&self, one: &Combatant) -> String {
        let (localizer, now) = (self.sitting.localizer(), self.sitting.game.now());
        let actor = now.state.open.map(|open| open.actor);
        let is_seen = actor.is_some() && self.onlooker().is_none_or(|team| team == one.team);
        let is_to_come = one.is_to_come() || actor == Some(one.id);
        let declared =
            words::declared(localizer, &now.state, one.id).filter(|_| is_seen && is_to_come);
        let all = declared.into_iter().chain(marks(localizer, &now.state, one));
        Vec::from_iter(all.chain(answers_left(localizer, now.view(), one.id))).join(", ")
    }

    /// The pane's title and rows, and its scroll offset clamped to the list.
    pub(super) fn order_lines(&self, area: Rect, track: Option<&Track>) -> (Vec<String>, isize) {
        let (localizer, now) = (self.sitting.localizer(), self.sitting.game.now());
        let (state, compiled) = (&now.state, &now.fight.compiled);
        let (columns, height) =
            (usize::from(area.width), usize::from(area.height).saturating_sub(1));
        let track = track.filter(|_| self.frames.is_empty());
        let mut ids: Vec<_> = match (self.frames.front(), track) {
            (Some(frame), _) => frame.order.clone(),
            (_, Some(track)) => track.foresight.after.list.iter().map(|row| row.0).collect(),
            _ => state.order().list().into(),
        };
        ids.retain(|id| !state.one(*id).is_absent());
        let rising = self.frames.front().and_then(|frame| frame.swapped).map(|pair| pair[0]);
        let focus = rising.or(self.pointed_at()).or(state.open.map(|open| open.actor));
        let follows =
            window(ids.iter().position(|id| Some(*id) == focus).unwrap_or(0), height, ids.len());
        let first =
            follows.saturating_add_signed(self.order_scroll).min(ids.len().saturating_sub(height));
        let shown = &ids[first..(first + height).min(ids.len())];

        let room = columns.saturating_sub(REST_OF_A_ROW).max(14);
        let names =
            widest(shown.iter().map(|id| localizer.name(*id))).min(room.saturating_sub(4).min(32));
        let teams =
            widest(shown.iter().map(|id| localizer.team(state.one(*id).team))).min(room - names);
        let digits = widest(shown.iter().map(|id| self.initiative_of(*id, track)));
        let mut strikes = compiled.actions().flat_map(|action| &action.strikes);
        let has_armor =
            compiled.refereed || strikes.any(|it| matches!(it.accuracy, Accuracy::ToHit(_)));
        let armor = |one: &Combatant| {
            if !has_armor || one.is_scenery() {
                return String::new();
            }
            say!(localizer, "screen-armor", armor = now.view().value(one.id, Value::Armor)) + " "
        };
        let (armors, gauge) =
            (widest(shown.iter().map(|id| armor(state.one(*id)))), Gauge::of(localizer, state));
        let row = |id: &CombatantId| {
            let (one, initiative) = (state.one(*id), self.initiative_of(*id, track));
            let name = fit(&localizer.name(*id), names);
            let is_lit = self.focus == Focus::Order && self.selection.cursor == Some(*id);
            format!(
                "{}{}{initiative} {} {} {}{}  {}",
                self.pointers(one, track),
                " ".repeat(digits - width(&initiative)),
                if is_lit { Tone::Lit.on(plain(&name)) } else { name },
                fit(&localizer.team(one.team), teams),
                pad(&armor(one), armors),
                gauge.show(localizer, one.health, one),
                self.marks_of(one)
            )
        };
        let time = match state.order().round {
            0 => say!(localizer, "screen-turn", turn = state.turn),
            round => say!(localizer, "screen-round", round = round, turn = state.turn),
        };
        let hidden = beyond(first, height, ids.len());
        let note = if hidden.is_empty() { time } else { format!("[ ] {hidden} · {time}") };
        let title = track.map_or_else(|| say!(localizer, "screen-order"), Track::title);
        let lines = [rule(&title, &note, columns)].into_iter().chain(shown.iter().map(row));
        (lines.collect(), first as isize - follows as isize)
    }
}
