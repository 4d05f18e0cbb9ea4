//! Lays out and draws the screen. Each pane is built as styled lines, which ratatui then draws.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::menu::Deed;
use super::{Focus, Mode, Screen};
use crate::analysis::foresight::TURNS_AHEAD;
use crate::battle::Choice;
use crate::ui::inspection;
use crate::ui::messages::say;
use crate::ui::play::turn_preview::Track;
use crate::ui::play::words;
use crate::ui::standings::present_in_order;
use crate::ui::terminal::{beyond, paint, rule, window};
use crate::ui::text::{Tone, clip, escape, fit, pad, widest, width, wrap};

const SMALLEST: (u16, u16) = (48, 16);
/// From this width on, a stat block is always shown in a column of its own.
const WIDE: u16 = 120;

/// A hidden pane has zero height.
struct Parts {
    order: Rect,
    coming: Rect,
    log: Rect,
    menu: Rect,
    track: Rect,
    sheet: Rect,
}

impl Screen<'_, '_> {
    pub(super) fn draw(&mut self, frame: &mut Frame) {
        let (area, messages) = (frame.area(), self.sitting.messages);
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            let text = say!(messages, "too-small", columns = SMALLEST.0, rows = SMALLEST.1);
            return paint(frame, area, &wrap(&text, area.width.into()));
        }
        let [head, body, _] = Layout::vertical([Length(1), Fill(1), Length(1)]).areas(area);
        paint(frame, head, &[self.header(area.width.into())]);
        let (footer, cursor) = self.footer(area.width.into());
        match self.mode {
            Mode::Help(scroll) => self.draw_help(frame, body, scroll),
            _ => self.draw_game(frame, body),
        }
        // The footer overlays the panes, so that they do not move when it grows.
        let [_, foot] = Layout::vertical([Fill(1), Length(footer.len() as u16)]).areas(area);
        frame.render_widget(ratatui::widgets::Clear, foot);
        paint(frame, foot, &footer);
        cursor.into_iter().for_each(|at| frame.set_cursor_position((at as u16, area.bottom() - 1)));
    }

    fn draw_help(&mut self, frame: &mut Frame, area: Rect, scroll: usize) {
        let (messages, columns) = (self.sitting.messages, usize::from(area.width));
        let own = if self.is_refereed() { "help-keys-referee" } else { "help-keys-player" };
        let keys = [say!(messages, own), say!(messages, "help-keys")].join("\n\n") + "\n";
        let help = keys.split('\n').map(String::from).chain(words::help(messages));
        let lines: Vec<_> = help.flat_map(|line| wrap(&line, columns)).collect();
        let height = usize::from(area.height) - 1;
        let scroll = scroll.min(lines.len().saturating_sub(height));
        self.mode = Mode::Help(scroll);
        let title =
            rule(&say!(messages, "help-title"), &beyond(scroll, height, lines.len()), columns);
        paint(frame, area, &[&[title], &lines[scroll..]].concat());
    }

    fn parts(&self, body: Rect, reminders: usize, has_a_track: bool) -> Parts {
        let listed = present_in_order(&self.now().state).count().max(1) as u16 + 1;
        let (is_wide, none) = (body.width >= WIDE, Rect::ZERO);
        let shows_the_sheet = !is_wide && (self.reads_the_sheet || self.is_looking());
        // The menu's height does not depend on its items, so that the log does not move.
        let menu = match self.focus {
            Focus::Order if shows_the_sheet => 0,
            Focus::Order if !is_wide => (reminders as u16 + 2).min(body.height / 3),
            _ => {
                (body.height * 3 / 11).clamp(5, 12).max((reminders as u16 + 3).min(body.height / 3))
            }
        };
        let compiled = &self.sitting.game.now().fight.compiled;
        let has_any = compiled
            .actions()
            .any(|it| it.trigger.is_none() && it.may_bear_on_the_order(compiled.scheme));
        let is_roomy = has_a_track || has_any && listed + menu + 10 <= body.height;
        let coming = if is_roomy && !is_wide && !self.is_refereed() { 3 } else { 1 };
        let middle = if shows_the_sheet { body.height / 2 } else { (body.height / 6).max(3) };
        let order = listed.min((body.height - menu).saturating_sub(middle + coming).max(4));
        let stack = Layout::vertical([Length(order), Length(coming), Fill(1), Length(menu)]);
        if !is_wide {
            let [order, coming, middle, menu] = stack.areas(body);
            let (log, sheet) = if shows_the_sheet { (none, middle) } else { (middle, none) };
            return Parts { order, coming, log, menu, track: none, sheet };
        }
        let left = (body.width * 4 / 7).max(76);
        let [left, right] = Layout::horizontal([Length(left), Fill(1)]).spacing(2).areas(body);
        let [order, coming, log, menu] = stack.areas(left);
        let track =
            if has_a_track { (TURNS_AHEAD as u16 + 4).min(right.height * 3 / 5) } else { 0 };
        let [track, sheet] = Layout::vertical([Length(track), Fill(1)]).areas(right);
        Parts { order, coming, log, menu, track, sheet }
    }

    fn draw_game(&mut self, frame: &mut Frame, body: Rect) {
        let (localizer, now) = (self.sitting.localizer(), self.sitting.game.now());
        let track = match self.menu.choice(now).filter(|_| self.focus == Focus::Menu) {
            Some(Choice::Act { action, targets }) => {
                Track::new(localizer, now.view(), action, targets)
            }
            _ => None,
        };
        let reminders = words::reminders(localizer, &self.sitting.game);
        let parts = self.parts(body, reminders.len(), track.is_some());
        let columns = usize::from(parts.coming.width);
        let coming = match &track {
            Some(track) if parts.track.is_empty() => track.across(columns),
            _ => Vec::from_iter(self.coming().map(|line| format!("  {line}"))),
        };
        paint(frame, parts.coming, &coming);
        if let Some(track) = track.as_ref().filter(|_| !parts.track.is_empty()) {
            let (columns, height) = (parts.track.width.into(), usize::from(parts.track.height));
            let mut lines = vec![rule(&track.title(), "", columns)];
            lines.extend(wrap(&track.summary(), columns));
            lines.resize(3, String::new());
            lines.extend(track.down(height - lines.len(), columns));
            paint(frame, parts.track, &lines);
        }
        paint(frame, parts.menu, &self.menu_lines(parts.menu, reminders));
        let (order, scroll) = self.order_lines(parts.order, track.as_ref());
        self.order_scroll = scroll;
        paint(frame, parts.order, &order);
        if !parts.log.is_empty() {
            paint(frame, parts.log, &self.log_lines(parts.log));
        }
        if !parts.sheet.is_empty() {
            paint(frame, parts.sheet, &self.sheet_lines(parts.sheet));
        }
    }

    fn header(&self, columns: usize) -> String {
        let (localizer, game) = (self.sitting.localizer(), &self.sitting.game);
        let right = match &self.chances {
            _ if self.unsaved => Tone::Bad.on(say!(localizer, "unsaved")),
            Some(chances) => {
                say!(localizer, "to-win", chances = words::chances(localizer, chances))
            }
            None => String::new(),
        };
        let right = clip(&right, columns * 2 / 3);
        let left = localizer.head(game.now().seed);
        fit(&left, columns - width(&right) - 1) + " " + &right
    }

    /// The stat block of the combatant under the cursor, or else of the actor.
    fn sheet_lines(&mut self, area: Rect) -> Vec<String> {
        let (localizer, now) = (self.sitting.localizer(), self.sitting.game.now());
        let (columns, height) = (usize::from(area.width), usize::from(area.height) - 1);
        let first_present = || present_in_order(&now.state).next().map(|one| one.id);
        let actor = now.state.open.map(|open| open.actor);
        let Some(id) = self.pointed_at().or(actor).or_else(first_present) else {
            return Vec::new();
        };
        let lines = inspection::lines(localizer, now.view(), id);
        let lines: Vec<_> = lines.iter().flat_map(|line| wrap(line, columns)).collect();
        let is_the_same = self.sheet_of.replace(id) == Some(id);
        let scroll =
            if is_the_same { self.sheet_scroll.min(lines.len().saturating_sub(height)) } else { 0 };
        let note = match beyond(scroll, height, lines.len()) {
            hidden if hidden.is_empty() => hidden,
            hidden if self.scrolls_the_sheet() => format!("{hidden} PgUp PgDn"),
            hidden => format!("{hidden} s"),
        };
        let title =
            clip(&inspection::title(localizer, id), columns.saturating_sub(width(&note) + 8));
        let lines = [&[rule(&title, &note, columns)], &lines[scroll..]].concat();
        self.sheet_scroll = scroll;
        lines
    }

    /// Wraps moves from the latest backwards, only as far as is visible. Earlier moves are dimmed.
    fn log_lines(&mut self, area: Rect) -> Vec<String> {
        let (columns, height) =
            (usize::from(area.width), usize::from(area.height).saturating_sub(1));
        let mut lines = std::collections::VecDeque::new();
        self.log_is_growing = self.chronicle.reach_back(self.sitting, height + self.log_scroll);
        let warnings = self.sitting.warnings.iter().map(|text| words::alert(&escape(text)));
        let warnings: Vec<_> = warnings.collect();
        let latest = usize::from(!warnings.is_empty());
        let passages =
            std::iter::repeat_n(&warnings, latest).chain(self.chronicle.passages(self.sitting));
        for (age, passage) in passages.enumerate() {
            if lines.len() > height + self.log_scroll {
                break;
            }
            let wrapped =
                passage.iter().rev().flat_map(|line| wrap(line, columns).into_iter().rev());
            for line in wrapped.take(height + self.log_scroll + 1) {
                lines.push_front(if age <= latest { line } else { Tone::Faint.on(line) });
            }
        }
        if !self.log_is_growing {
            self.log_scroll = self.log_scroll.min(lines.len().saturating_sub(height));
        }
        let first = lines.len().saturating_sub(height + self.log_scroll);
        let keys = [(first > 0).then_some("PgUp"), (self.log_scroll > 0).then_some("PgDn")];
        let note = Vec::from_iter(keys.into_iter().flatten()).join(" ");
        let title = rule(&say!(self.sitting.messages, "screen-log"), &note, columns);
        [title].into_iter().chain(lines.into_iter().skip(first).take(height)).collect()
    }

    fn menu_lines(&self, area: Rect, mut reminders: Vec<String>) -> Vec<String> {
        let (localizer, now, menu) = (self.sitting.localizer(), self.now(), &self.menu);
        let (columns, room) = (usize::from(area.width), usize::from(area.height).saturating_sub(1));
        if self.focus == Focus::Order && room <= reminders.len() + 1 {
            // A collapsed menu shows its first items on one line.
            let first = Vec::from_iter(menu.items.iter().map(|it| &*it.label)).join(" · ");
            reminders.truncate(room.saturating_sub(1));
            reminders.push(format!("{} {first}", Tone::Faint.on("Enter:")));
            return [vec![rule(&menu.title, "", columns)], reminders].concat();
        }
        reminders.truncate(if menu.is_a_list { 0 } else { room.saturating_sub(2) });
        let height = room - reminders.len();
        let labels =
            widest(menu.items.iter().map(|item| &item.label)).min((columns / 2).saturating_sub(4));
        // A referee's commands have no details, so they fit in several columns.
        let abreast =
            if self.is_refereed() && !menu.is_a_list { (columns / (labels + 4)).max(1) } else { 1 };
        let rows = menu.items.len().div_ceil(abreast).max(height.min(menu.items.len())).max(1);
        let first = window(menu.cursor % rows, height, rows);
        let cell = |at: usize| {
            let item = menu.items.get(at)?;
            let picked = matches!(item.deed, Deed::Target(id) if menu.picked.contains(&id));
            let label = format!("{}{}", if picked { '✓' } else { ' ' }, fit(&item.label, labels));
            let has_cursor = at == menu.cursor && self.focus == Focus::Menu;
            let label = if has_cursor {
                Tone::Strong.on(format!("›{label}"))
            } else {
                format!(" {label}")
            };
            Some(pad(&label, labels + 4) + &menu.detail(localizer, now, item))
        };
        let line = |row| (0..abreast).filter_map(|column| cell(column * rows + row)).collect();
        let title = rule(&menu.title, &beyond(first, height, rows), columns);
        [title].into_iter().chain(reminders).chain((first..rows).take(height).map(line)).collect()
    }
}
