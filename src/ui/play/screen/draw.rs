//! Lays the screen out. Each part is a list of toned lines, which ratatui then paints.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::Paragraph;

use super::menu::Deed;
use super::{Mode, Screen};
use crate::combatant::Combatant;
use crate::play::Verb;
use crate::terms::{CombatantId, word};
use crate::ui::messages::say;
use crate::ui::play::words;
use crate::ui::standings::{Gauge, coming, marks};
use crate::ui::text::{Tone, clip, fit, harmless, pad, spans, widest, width, wrap};

const SMALLEST: (u16, u16) = (48, 16);
/// From this width the log gets a column of its own.
const WIDE: u16 = 130;

fn style(tone: Tone) -> Style {
    let plain = Style::new();
    let colour = |colour| {
        if colored::control::SHOULD_COLORIZE.should_colorize() { plain.fg(colour) } else { plain }
    };
    match tone {
        Tone::Plain => plain,
        Tone::Strong => plain.bold(),
        Tone::Faint => plain.dim(),
        Tone::Good => colour(Color::Green),
        Tone::Warning => colour(Color::Yellow),
        Tone::Bad => colour(Color::Red),
        Tone::Cyan => colour(Color::Cyan),
        Tone::Magenta => colour(Color::Magenta),
        Tone::Blue => colour(Color::Blue),
    }
}

fn paint(frame: &mut Frame, area: Rect, lines: &[String]) {
    let lines = lines.iter().map(|line| {
        let line = clip(line, area.width.into());
        spans(&line).map(|(tone, text)| Span::styled(harmless(text), style(tone))).collect::<Line>()
    });
    frame.render_widget(Paragraph::new(lines.collect::<Vec<_>>()), area);
}

/// A rule across the part, with its title at the left and a note at the right.
fn rule(title: &str, note: &str, columns: usize) -> String {
    let title = clip(title, columns.saturating_sub(6));
    let note = if note.is_empty() {
        String::new()
    } else {
        format!(" {} ", clip(note, columns.saturating_sub(width(&title) + 8)))
    };
    let line = |length| Tone::Faint.on("─".repeat(length));
    format!(
        "{} {} {}{note}{}",
        line(1),
        Tone::Strong.on(&title),
        line(columns.saturating_sub(width(&title) + width(&note) + 4)),
        line(1)
    )
}

/// The first of `height` rows that keep `focus` in view.
fn window(focus: usize, height: usize, count: usize) -> usize {
    focus.saturating_sub(height / 2).min(count.saturating_sub(height))
}

fn beyond(first: usize, height: usize, count: usize) -> String {
    let counted = |arrow, rows| (rows > 0).then(|| format!("{arrow}{rows}"));
    [counted("↑", first), counted("↓", count.saturating_sub(first + height))]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join(" ")
}

impl Screen<'_, '_> {
    pub(super) fn draw(&mut self, frame: &mut Frame) {
        let (area, messages) = (frame.area(), self.sitting.messages);
        if area.width < SMALLEST.0 || area.height < SMALLEST.1 {
            return paint(
                frame,
                area,
                &wrap(
                    &say!(messages, "too-small", columns = SMALLEST.0, rows = SMALLEST.1),
                    area.width.into(),
                ),
            );
        }
        let footer = self.footer(area.width.into());
        let [head, body, foot] = Layout::vertical([
            Constraint::Length(1),
            Constraint::Fill(1),
            Constraint::Length(footer.len() as u16),
        ])
        .areas(area);
        paint(frame, head, &[self.header(area.width.into())]);
        paint(frame, foot, &footer);
        if let Mode::Typing(_) = self.mode {
            frame.set_cursor_position((width(&footer[footer.len() - 1]) as u16, area.bottom() - 1));
        }
        if let Mode::Help(scroll) = &mut self.mode {
            let help = [say!(messages, "help-keys"), String::new()]
                .into_iter()
                .chain(words::help(messages));
            let lines: Vec<_> = help.flat_map(|line| wrap(&line, body.width.into())).collect();
            let height = usize::from(body.height) - 1;
            *scroll = (*scroll).min(lines.len().saturating_sub(height));
            let title = rule(
                &say!(messages, "help-title"),
                &beyond(*scroll, height, lines.len()),
                body.width.into(),
            );
            return paint(frame, body, &[&[title], &lines[*scroll..]].concat());
        }
        let now = self.sitting.game.now();
        let reminders = now.reminders();
        let listed =
            now.state.combatants().iter().filter(|one| !one.is_absent()).count().max(1) as u16 + 2;
        let choices = (self.menu.items.len() + reminders.len()).min(99) as u16 + 1;
        let (order, log, menu) = if area.width >= WIDE {
            let [left, log] = Layout::horizontal([Constraint::Fill(1); 2]).spacing(2).areas(body);
            let [order, menu] = Layout::vertical([
                Constraint::Length(listed.min(body.height - choices.min(body.height / 2))),
                Constraint::Fill(1),
            ])
            .areas(left);
            (order, log, menu)
        } else {
            // The menu keeps its height, so that the log does not jump about.
            let menu = (body.height * 3 / 11).clamp(5, 12);
            let order = listed.min(body.height - menu - (body.height / 4).max(4));
            let [order, log, menu] = Layout::vertical([
                Constraint::Length(order),
                Constraint::Fill(1),
                Constraint::Length(menu),
            ])
            .areas(body);
            (order, log, menu)
        };
        let voice = self.sitting.voice();
        let reminders: Vec<_> = reminders
            .iter()
            .map(|it| Tone::Warning.on(format!("! {}", words::reminder(voice, it))))
            .collect();
        paint(frame, menu, &self.menu_lines(menu, reminders));
        paint(frame, order, &self.order_lines(order));
        paint(frame, log, &self.log_lines(log));
    }

    fn header(&self, columns: usize) -> String {
        let (voice, game) = (self.sitting.voice(), &self.sitting.game);
        let chances = self
            .chances
            .as_ref()
            .map(|chances| say!(voice, "to-win", chances = words::chances(voice, chances)));
        let right = if self.unsaved { Some(Tone::Bad.on(say!(voice, "unsaved"))) } else { chances };
        let right = clip(&right.unwrap_or_default(), columns * 2 / 3);
        let left = voice.head(game.now().seed);
        fit(&left, columns - width(&right) - 1) + " " + &right
    }

    fn footer(&self, columns: usize) -> Vec<String> {
        let voice = self.sitting.voice();
        let keys = match &self.mode {
            Mode::Typing(line) => {
                let verb = line.split(' ').next().unwrap_or_default();
                let known = Verb::all().filter(|known| word(*known).starts_with(verb));
                let guide = match known.collect::<Vec<_>>()[..] {
                    [verb] => {
                        format!(
                            "{}: {}",
                            verb.usage(),
                            say!(voice, &format!("help-{}", word(verb)))
                        )
                    }
                    ref several => several.iter().map(|it| word(*it)).collect::<Vec<_>>().join(" "),
                };
                let mut line = format!(":{}", harmless(line));
                while width(&line) >= columns {
                    line.remove(0);
                }
                return vec![Tone::Faint.on(guide), line];
            }
            Mode::Help(_) => "keys-help",
            Mode::Choosing if self.menu.purpose.is_some() => "keys-aiming",
            Mode::Choosing if voice.fight.tables.refereed => "keys-referee",
            Mode::Choosing => "keys",
        };
        let mut lines =
            self.status.as_ref().map(|status| wrap(status, columns)).unwrap_or_default();
        lines.truncate(3);
        lines.push(Tone::Faint.on(say!(voice, keys)));
        lines
    }

    fn order_lines(&mut self, area: Rect) -> Vec<String> {
        let (voice, state) = (self.sitting.voice(), &self.sitting.game.now().state);
        let (columns, height) =
            (usize::from(area.width), usize::from(area.height).saturating_sub(2));
        let frame = self.frames.front();
        let ids = frame.map_or(state.order().list(), |frame| &frame.order);
        let ids: Vec<_> = ids.iter().copied().filter(|id| !state.one(*id).is_absent()).collect();
        let (swapped, actor) =
            (frame.and_then(|frame| frame.swapped), state.open.map(|open| open.actor));
        let aimed = self
            .menu
            .items
            .get(self.menu.cursor)
            .and_then(|item| if let Deed::Target(id) = item.deed { Some(id) } else { None });
        let focus = swapped.map(|pair| pair[0]).or(aimed).or(actor);
        let follows =
            window(ids.iter().position(|id| Some(*id) == focus).unwrap_or(0), height, ids.len());
        let first =
            follows.saturating_add_signed(self.order_scroll).min(ids.len().saturating_sub(height));
        let shown = &ids[first..(first + height).min(ids.len())];
        let (gauge, names) = (
            Gauge::of(voice, state),
            widest(ids.iter().map(|id| voice.name(*id))).min(columns / 4),
        );
        let digits = widest(ids.iter().map(|id| state.one(*id).initiative().to_string()));
        let teams =
            widest(voice.fight.tables.team_ids().map(|team| voice.team(team))).min(columns / 9);
        // Whoever is at the keyboard sees only what its own team has declared.
        let onlooker = actor.filter(|_| !voice.fight.tables.refereed).map(|id| state.one(id).team);
        let declared = |one: &Combatant| {
            let is_seen = actor.is_some() && onlooker.is_none_or(|team| team == one.team);
            let is_to_come = one.is_to_come() || actor == Some(one.id);
            words::declared(voice, state, one.id).filter(|_| is_seen && is_to_come)
        };
        let row = |id: &CombatantId| {
            let one = state.one(*id);
            let pointer = match swapped {
                Some([up, _]) if up == *id => Tone::Good.on("▲"),
                Some([_, down]) if down == *id => Tone::Bad.on("▼"),
                _ if actor == Some(*id) => Tone::Strong.on("▶"),
                _ if aimed == Some(*id) => "·".into(),
                _ => " ".into(),
            };
            let (name, team) = (fit(&voice.name(*id), names), fit(&voice.team(one.team), teams));
            format!(
                "{pointer} {:>digits$} {name} {team} {}  {}",
                one.initiative(),
                gauge.show(voice, one.health, one),
                Vec::from_iter(declared(one).into_iter().chain(marks(voice, state, one)))
                    .join(", ")
            )
        };
        let time = match state.order().round {
            0 => say!(voice, "screen-turn", turn = state.turn),
            round => say!(voice, "screen-round", round = round, turn = state.turn),
        };
        let hidden = beyond(first, height, ids.len());
        let mut lines = vec![rule(
            &say!(voice, "screen-order"),
            &if hidden.is_empty() { time } else { format!("[ ] {hidden} · {time}") },
            columns,
        )];
        lines.extend(shown.iter().map(row));
        lines.extend(coming(voice, state, 8, onlooker).map(|line| format!("  {line}")));
        self.order_scroll = first as isize - follows as isize;
        lines
    }

    /// From the latest move back, only as far as is in view. Earlier moves are faint.
    fn log_lines(&mut self, area: Rect) -> Vec<String> {
        let (columns, height) =
            (usize::from(area.width), usize::from(area.height).saturating_sub(1));
        let mut lines = std::collections::VecDeque::new();
        self.log_is_growing = self.chronicle.reach_back(self.sitting, height + self.log_scroll);
        let warnings = self
            .sitting
            .warnings
            .iter()
            .map(|text| Tone::Warning.on(format!("! {}", harmless(text))));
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
        let note = [(first > 0).then_some("PgUp"), (self.log_scroll > 0).then_some("PgDn")]
            .into_iter()
            .flatten()
            .collect::<Vec<_>>()
            .join(" ");
        [rule(&say!(self.sitting.messages, "screen-log"), &note, columns)]
            .into_iter()
            .chain(lines.into_iter().skip(first).take(height))
            .collect()
    }

    fn menu_lines(&self, area: Rect, mut reminders: Vec<String>) -> Vec<String> {
        let (voice, now, menu) = (self.sitting.voice(), self.sitting.game.now(), &self.menu);
        let (columns, room) = (usize::from(area.width), usize::from(area.height).saturating_sub(1));
        reminders.truncate(if menu.purpose.is_some() { 0 } else { room.saturating_sub(2) });
        let height = room - reminders.len();
        let labels = widest(menu.items.iter().map(|item| &item.label)).min(columns / 3);
        // A referee's commands need no details, and so stand side by side.
        let abreast = if now.fight.tables.refereed && menu.purpose.is_none() {
            (columns / (labels + 4)).max(1)
        } else {
            1
        };
        let rows = menu.items.len().div_ceil(abreast).max(height.min(menu.items.len())).max(1);
        let first = window(menu.cursor % rows, height, rows);
        let cell = |at: usize| {
            let item = menu.items.get(at)?;
            let picked = matches!(item.deed, Deed::Target(id) if menu.picked.contains(&id));
            let label = fit(&item.label, labels);
            let label = if at == menu.cursor {
                Tone::Strong.on(format!("›{}{label}", if picked { '✓' } else { ' ' }))
            } else {
                format!(" {}{label}", if picked { '✓' } else { ' ' })
            };
            Some(pad(&label, labels + 4) + &menu.detail(voice, now, item))
        };
        let lines = (first..rows)
            .take(height)
            .map(|row| (0..abreast).filter_map(|column| cell(column * rows + row)).collect());
        [rule(&menu.title, &beyond(first, height, rows), columns)]
            .into_iter()
            .chain(reminders)
            .chain(lines)
            .collect()
    }
}
