//! Lays out and draws the screen. Each pane is built as styled lines, which ratatui then draws.

use ratatui::Frame;
use ratatui::layout::Constraint::{Fill, Length};
use ratatui::layout::{Layout, Rect};

use super::menu::MenuAction;
use super::{Focus, Mode, Screen};
use crate::analysis::order_preview::TURNS_AHEAD;
use crate::battle::Choice;
use crate::play::present_in_order;
use crate::ui::inspection;
use crate::ui::messages::tr;
use crate::ui::play::format;
use crate::ui::play::turn_preview::TurnPreview;
use crate::ui::terminal::{draw_lines, first_visible, scroll_indicator, title_bar};
use crate::ui::text::{Style, escape, fit, max_width, pad, truncate, width, wrap};

const MIN_SIZE: (u16, u16) = (48, 16);
/// From this width on, a stat block is always shown in a column of its own.
const WIDE_LAYOUT_COLUMNS: u16 = 120;

/// A hidden pane has zero height.
struct Panes {
    order: Rect,
    upcoming: Rect,
    log: Rect,
    menu: Rect,
    preview: Rect,
    sheet: Rect,
}

/// The width of a pane, and its height below the title bar.
pub(super) fn content_size(area: Rect) -> (usize, usize) {
    (area.width.into(), usize::from(area.height).saturating_sub(1))
}

impl Screen<'_, '_> {
    pub(super) fn draw(&mut self, frame: &mut Frame) {
        let (area, messages) = (frame.area(), self.play.messages);
        if area.width < MIN_SIZE.0 || area.height < MIN_SIZE.1 {
            let text = tr!(messages, "too-small", columns = MIN_SIZE.0, rows = MIN_SIZE.1);
            return draw_lines(frame, area, &wrap(&text, area.width.into()));
        }
        let [head, body, _] = Layout::vertical([Length(1), Fill(1), Length(1)]).areas(area);
        draw_lines(frame, head, &[self.header(area.width.into())]);
        let (footer, cursor) = self.footer(area.width.into());
        match self.mode {
            Mode::Help(scroll) => self.draw_help(frame, body, scroll),
            _ => self.draw_game(frame, body),
        }
        // The footer overlays the panes, so that they do not move when it grows.
        let [_, foot] = Layout::vertical([Fill(1), Length(footer.len() as u16)]).areas(area);
        frame.render_widget(ratatui::widgets::Clear, foot);
        draw_lines(frame, foot, &footer);
        if let Some(column) = cursor {
            frame.set_cursor_position((column as u16, area.bottom() - 1));
        }
    }

    fn draw_help(&mut self, frame: &mut Frame, area: Rect, scroll: usize) {
        let (messages, (columns, height)) = (self.play.messages, content_size(area));
        let own = if self.is_refereed() { "help-keys-referee" } else { "help-keys-player" };
        let keys = [tr!(messages, own), tr!(messages, "help-keys")].join("\n\n") + "\n";
        let help = keys.split('\n').map(String::from).chain(format::help(messages));
        let lines: Vec<_> = help.flat_map(|line| wrap(&line, columns)).collect();
        let scroll = scroll.min(lines.len().saturating_sub(height));
        self.mode = Mode::Help(scroll);
        let hidden = scroll_indicator(scroll, height, lines.len());
        let title = title_bar(&tr!(messages, "help-title"), &hidden, columns);
        draw_lines(frame, area, &[&[title], &lines[scroll..]].concat());
    }

    fn layout(&self, body: Rect, reminders: usize, has_preview: bool) -> Panes {
        let listed = present_in_order(&self.now().state).count().max(1) as u16 + 1;
        let (is_wide, none) = (body.width >= WIDE_LAYOUT_COLUMNS, Rect::ZERO);
        let shows_sheet = !is_wide && (self.shows_sheet || self.is_inspecting());
        // The menu's height does not depend on its items, so that the log does not move.
        let menu = match self.focus {
            Focus::Order if shows_sheet => 0,
            Focus::Order if !is_wide => (reminders as u16 + 2).min(body.height / 3),
            _ => {
                (body.height * 3 / 11).clamp(5, 12).max((reminders as u16 + 3).min(body.height / 3))
            }
        };
        let compiled = &self.now().fight.compiled;
        let can_change_order = compiled
            .actions()
            .any(|action| action.trigger.is_none() && action.may_affect_order(compiled.scheme));
        let is_roomy = has_preview || can_change_order && listed + menu + 10 <= body.height;
        let upcoming = if is_roomy && !is_wide && !self.is_refereed() { 3 } else { 1 };
        let middle = if shows_sheet { body.height / 2 } else { (body.height / 6).max(3) };
        let order = listed.min((body.height - menu).saturating_sub(middle + upcoming).max(4));
        let stack = Layout::vertical([Length(order), Length(upcoming), Fill(1), Length(menu)]);
        if !is_wide {
            let [order, upcoming, middle, menu] = stack.areas(body);
            let (log, sheet) = if shows_sheet { (none, middle) } else { (middle, none) };
            return Panes { order, upcoming, log, menu, preview: none, sheet };
        }
        let left = (body.width * 4 / 7).max(76);
        let [left, right] = Layout::horizontal([Length(left), Fill(1)]).spacing(2).areas(body);
        let [order, upcoming, log, menu] = stack.areas(left);
        let preview =
            if has_preview { (TURNS_AHEAD as u16 + 4).min(right.height * 3 / 5) } else { 0 };
        let [preview, sheet] = Layout::vertical([Length(preview), Fill(1)]).areas(right);
        Panes { order, upcoming, log, menu, preview, sheet }
    }

    fn draw_game(&mut self, frame: &mut Frame, body: Rect) {
        let (localizer, now) = (self.play.localizer(), self.play.game.now());
        let preview = match self.menu.choice(now).filter(|_| self.focus == Focus::Menu) {
            Some(Choice::Act { action, targets }) => {
                TurnPreview::new(localizer, now.view(), action, targets)
            }
            _ => None,
        };
        let reminders = format::reminders(localizer, &self.play.game);
        let panes = self.layout(body, reminders.len(), preview.is_some());
        let columns = usize::from(panes.upcoming.width);
        let upcoming = match &preview {
            Some(preview) if panes.preview.is_empty() => preview.horizontal(columns),
            _ => Vec::from_iter(self.upcoming_line().map(|line| format!("  {line}"))),
        };
        draw_lines(frame, panes.upcoming, &upcoming);
        if let Some(preview) = preview.as_ref().filter(|_| !panes.preview.is_empty()) {
            let (columns, height) = (panes.preview.width.into(), usize::from(panes.preview.height));
            let mut lines = vec![title_bar(&preview.title(), "", columns)];
            lines.extend(wrap(&preview.summary(), columns));
            lines.resize(3, String::new());
            lines.extend(preview.vertical(height - lines.len(), columns));
            draw_lines(frame, panes.preview, &lines);
        }
        draw_lines(frame, panes.menu, &self.menu_lines(panes.menu, reminders));
        let (order, scroll) = self.order_lines(panes.order, preview.as_ref());
        self.order_scroll = scroll;
        draw_lines(frame, panes.order, &order);
        if !panes.log.is_empty() {
            draw_lines(frame, panes.log, &self.log_lines(panes.log));
        }
        if !panes.sheet.is_empty() {
            draw_lines(frame, panes.sheet, &self.sheet_lines(panes.sheet));
        }
    }

    fn header(&self, columns: usize) -> String {
        let (localizer, game) = (self.play.localizer(), &self.play.game);
        let right = match &self.chances {
            _ if self.unsaved => Style::Bad.paint(tr!(localizer, "unsaved")),
            Some(chances) => {
                tr!(localizer, "to-win", chances = format::chances(localizer, chances))
            }
            None => String::new(),
        };
        let right = truncate(&right, columns * 2 / 3);
        let left = localizer.header(game.now().seed);
        fit(&left, columns - width(&right) - 1) + " " + &right
    }

    /// The stat block of the combatant under the cursor, or else of the actor.
    fn sheet_lines(&mut self, area: Rect) -> Vec<String> {
        let (localizer, now) = (self.play.localizer(), self.play.game.now());
        let (columns, height) = content_size(area);
        let first_present = || present_in_order(&now.state).next().map(|combatant| combatant.id);
        let actor = now.state.open.map(|open| open.actor);
        let Some(id) = self.hovered().or(actor).or_else(first_present) else {
            return Vec::new();
        };
        let lines = inspection::lines(localizer, now.view(), id);
        let lines: Vec<_> = lines.iter().flat_map(|line| wrap(line, columns)).collect();
        let is_same = self.sheet_owner.replace(id) == Some(id);
        let scroll =
            if is_same { self.sheet_scroll.min(lines.len().saturating_sub(height)) } else { 0 };
        let note = match scroll_indicator(scroll, height, lines.len()) {
            hidden if hidden.is_empty() => hidden,
            hidden if self.scrolls_sheet() => format!("{hidden} PgUp PgDn"),
            hidden => format!("{hidden} s"),
        };
        let title =
            truncate(&inspection::title(localizer, id), columns.saturating_sub(width(&note) + 8));
        let lines = [&[title_bar(&title, &note, columns)], &lines[scroll..]].concat();
        self.sheet_scroll = scroll;
        lines
    }

    /// Wraps moves from the latest backwards, only as far as is visible. Earlier moves are dimmed.
    fn log_lines(&mut self, area: Rect) -> Vec<String> {
        let (columns, height) = content_size(area);
        let mut lines = std::collections::VecDeque::new();
        self.is_loading_log = self.log.load_earlier(self.play, height + self.log_scroll);
        let warnings = self.play.warnings.iter().map(|text| format::alert(&escape(text)));
        let warnings: Vec<_> = warnings.collect();
        let latest = usize::from(!warnings.is_empty());
        let entries = std::iter::repeat_n(&warnings, latest).chain(self.log.entries(self.play));
        for (age, entry) in entries.enumerate() {
            if lines.len() > height + self.log_scroll {
                break;
            }
            let wrapped = entry.iter().rev().flat_map(|line| wrap(line, columns).into_iter().rev());
            for line in wrapped.take(height + self.log_scroll + 1) {
                lines.push_front(if age <= latest { line } else { Style::Dim.paint(line) });
            }
        }
        if !self.is_loading_log {
            self.log_scroll = self.log_scroll.min(lines.len().saturating_sub(height));
        }
        let first = lines.len().saturating_sub(height + self.log_scroll);
        let keys = [(first > 0).then_some("PgUp"), (self.log_scroll > 0).then_some("PgDn")];
        let note = Vec::from_iter(keys.into_iter().flatten()).join(" ");
        let title = title_bar(&tr!(self.play.messages, "screen-log"), &note, columns);
        [title].into_iter().chain(lines.into_iter().skip(first).take(height)).collect()
    }

    fn menu_lines(&self, area: Rect, mut reminders: Vec<String>) -> Vec<String> {
        let (localizer, now, menu) = (self.play.localizer(), self.now(), &self.menu);
        let (columns, room) = content_size(area);
        if self.focus == Focus::Order && room <= reminders.len() + 1 {
            // A collapsed menu shows its first items on one line.
            let first = Vec::from_iter(menu.items.iter().map(|item| &*item.label)).join(" · ");
            reminders.truncate(room.saturating_sub(1));
            reminders.push(format!("{} {first}", Style::Dim.paint("Enter:")));
            return [vec![title_bar(&menu.title, "", columns)], reminders].concat();
        }
        reminders.truncate(if menu.has_details { 0 } else { room.saturating_sub(2) });
        let height = room - reminders.len();
        let labels = max_width(menu.items.iter().map(|item| &item.label))
            .min((columns / 2).saturating_sub(4));
        // A referee's commands have no details, so they fit in several columns.
        let is_grid = self.is_refereed() && !menu.has_details;
        let column_count = if is_grid { (columns / (labels + 4)).max(1) } else { 1 };
        let rows = menu.items.len().div_ceil(column_count).max(height.min(menu.items.len())).max(1);
        let first = first_visible(menu.cursor % rows, height, rows);
        let cell = |index: usize| {
            let item = menu.items.get(index)?;
            let picked = matches!(item.action, MenuAction::Target(id) if menu.picked.contains(&id));
            let label = format!("{}{}", if picked { '✓' } else { ' ' }, fit(&item.label, labels));
            let has_cursor = index == menu.cursor && self.focus == Focus::Menu;
            let label = if has_cursor {
                Style::Bold.paint(format!("›{label}"))
            } else {
                format!(" {label}")
            };
            Some(pad(&label, labels + 4) + &menu.detail(localizer, now, item))
        };
        let line = |row| (0..column_count).filter_map(|column| cell(column * rows + row)).collect();
        let title = title_bar(&menu.title, &scroll_indicator(first, height, rows), columns);
        [title].into_iter().chain(reminders).chain((first..rows).take(height).map(line)).collect()
    }
}
