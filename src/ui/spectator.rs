//! The players' view of a game for `watch`: the turn order and conditions, without the referee's
//! secrets.

use std::time::Duration;

use anyhow::Result;
use ratatui::crossterm::event::{Event, KeyCode};
use serde::Serialize;

use super::effects;
use super::localizer::Localizer;
use super::messages::{Messages, say};
use super::standings::{self, Gauge, life, present_in_order};
use super::terminal::{FullScreen, beyond, on_the_same_key, paint, rule, window};
use super::text::{Tone, escape, fit, pad, plain, widest, width, wrap};
use crate::analysis::foresight::Outlook;
use crate::combatant::{Combatant, Life};
use crate::effects::{Effect, EffectType};
use crate::record::Moment;
use crate::scenario::model::is_same_name;

pub const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

pub struct Audience<'a> {
    pub messages: &'a Messages,
    /// The players' team. Its health is shown as numbers, as is that of any character with no team.
    pub team: &'a str,
}

#[derive(Serialize)]
pub struct ViewJson<'a> {
    turn: u32,
    round: u32,
    combatants: Vec<CombatantJson<'a>>,
    actor: Option<&'a str>,
}

#[derive(Serialize)]
struct CombatantJson<'a> {
    name: &'a str,
    initiative: i32,
    state: Option<&'static str>,
    health: Option<i32>,
    max_health: Option<i32>,
    conditions: Vec<String>,
}

impl Audience<'_> {
    fn knows(&self, now: &Moment, one: &Combatant) -> bool {
        let team = &now.fight.compiled.team(one.team).name;
        is_same_name(team, self.team)
            || team == crate::scenario::defaults::NO_TEAM && now.fight.entry(one.id).class.is_some()
    }

    /// A rough description of health. With the prefix `health-`, it is a message id.
    fn state_of(now: &Moment, one: &Combatant) -> Option<&'static str> {
        let is_known = !now.fight.compiled.profile(one.id).health_unknown;
        Some(match (i64::from(one.health), i64::from(one.max_health)) {
            _ if one.is_scenery() => return None,
            _ if one.life == Life::Dead => "dead",
            _ if !one.is_standing() => "down",
            (health, most) if health == most => "unhurt",
            (health, most) if is_known && health * 4 <= most => "failing",
            (health, most) if is_known && health * 2 <= most => "bloodied",
            _ => "hurt",
        })
    }

    /// Other teams show only the names of conditions, with no amount or duration. A name in
    /// parentheses is the referee's secret, and is never shown.
    fn conditions(&self, localizer: Localizer, now: &Moment, one: &Combatant) -> Vec<String> {
        let is_known = self.knows(now, one);
        let marks = one.conditions.effects().filter_map(|it| {
            let (mark, name) =
                (effects::mark(localizer, &it)?, effects::name(localizer, it.part.kind, it.name));
            match is_known {
                _ if plain(&name).starts_with('(') => None,
                true => Some(mark),
                false => Some(name).filter(|_| !Self::is_private(now, one, &it)),
            }
        });
        let marks = life(localizer, one).filter(|_| is_known).into_iter().chain(marks);
        indexmap::IndexSet::<_>::from_iter(marks).into_iter().collect()
    }

    /// Temporary health, and effects that a creature's own rules apply to it, as when a troll is
    /// burned.
    fn is_private(now: &Moment, one: &Combatant, effect: &Effect) -> bool {
        let compiled = &now.fight.compiled;
        let may_be_a_tag =
            effect.ties.is_held || compiled.conditions.iter().any(|rule| rule.name == effect.name);
        let is_its_own = effect.source == Some(one.id) && !may_be_a_tag;
        compiled.refereed && (is_its_own || effect.part.kind == EffectType::Shield)
    }

    /// Whose turn it is, and who is next.
    fn heading(&self, now: &Moment) -> String {
        let localizer = Localizer { messages: self.messages, fight: &now.fight };
        let Some(open) = now.state.turn_under_way() else {
            let over = now.state.outcome.map(|it| standings::verdict(localizer, &now.state, it));
            return over.unwrap_or_else(|| say!(localizer, "watch-waiting"));
        };
        let is_secret = now.fight.compiled.scheme == crate::turn_order::Scheme::Declared;
        let next = Outlook::of(now.view()).turns.into_iter().next().filter(|_| !is_secret);
        let next = next
            .map(|it| format!("   {}", say!(localizer, "watch-next", who = localizer.name(it.id))));
        Tone::Strong.on(say!(localizer, "turn-of", who = localizer.who(open.actor)))
            + &next.unwrap_or_default()
    }

    fn time(&self, now: &Moment) -> String {
        match now.state.order().round {
            0 => say!(self.messages, "screen-turn", turn = now.state.turn),
            round => say!(self.messages, "watch-round", round = round),
        }
    }

    fn rows(&self, now: &Moment, columns: usize) -> Vec<String> {
        let localizer = Localizer { messages: self.messages, fight: &now.fight };
        let gauge = Gauge::of_those(
            localizer,
            present_in_order(&now.state).filter(|one| self.knows(now, one)),
        );
        let health = |one: &Combatant| match Self::state_of(now, one) {
            Some(_) if self.knows(now, one) => gauge.show(localizer, one.health, one),
            Some(state @ ("unhurt" | "hurt")) => say!(localizer, &format!("health-{state}")),
            Some(state) => Tone::Bad.on(say!(localizer, &format!("health-{state}"))),
            None => String::new(),
        };
        let present = present_in_order(&now.state);
        let names = widest(present.clone().map(|one| localizer.name(one.id))).min(columns / 3);
        let healths = widest(present.clone().map(health));
        let digits = widest(present.clone().map(|one| one.initiative().to_string()));
        let row = |one: &Combatant| {
            let is_acting = now.state.turn_under_way().is_some_and(|open| open.actor == one.id);
            let name = fit(&localizer.name(one.id), names);
            format!(
                "{} {:>digits$}  {}  {}  {}",
                if is_acting { "▶" } else { " " },
                one.initiative(),
                if is_acting { Tone::Lit.on(plain(&name)) } else { name },
                pad(&health(one), healths),
                self.conditions(localizer, now, one).join(", ")
            )
        };
        present.map(|one| row(one).trim_end().into()).collect()
    }

    pub fn lines(&self, now: &Moment, columns: usize) -> Vec<String> {
        let head = format!("{} · {}", self.time(now), self.heading(now));
        [head].into_iter().chain(self.rows(now, columns)).collect()
    }

    pub fn json<'m>(&self, now: &'m Moment) -> ViewJson<'m> {
        let localizer = Localizer { messages: self.messages, fight: &now.fight };
        let compiled = &now.fight.compiled;
        let combatants = present_in_order(&now.state).map(|one| {
            let shows_health = self.knows(now, one) && !compiled.profile(one.id).health_unknown;
            CombatantJson {
                name: compiled.name(one.id),
                initiative: one.initiative(),
                state: Self::state_of(now, one),
                health: shows_health.then_some(one.health),
                max_health: shows_health.then_some(one.max_health),
                conditions: self
                    .conditions(localizer, now, one)
                    .iter()
                    .map(|text| plain(text))
                    .collect(),
            }
        });
        ViewJson {
            turn: now.state.turn,
            round: now.state.order().round,
            combatants: combatants.collect(),
            actor: now.state.turn_under_way().map(|open| compiled.name(open.actor)),
        }
    }

    /// Shows the view full screen until the user quits. `poll` returns the game whenever it has
    /// changed. While it cannot be read, the last view stays.
    pub fn follow(
        &self,
        mut now: Moment,
        mut look: impl FnMut() -> Option<Result<Moment>>,
    ) -> Result<()> {
        let (mut screen, mut trouble, mut changed) = (FullScreen::enter()?, None, true);
        while screen.is_there() {
            if std::mem::take(&mut changed) {
                screen.draw(|frame| {
                    let area = frame.area();
                    let size = (area.width.into(), area.height.into());
                    paint(frame, area, &self.screen(&now, trouble.as_deref(), size))
                })?;
            }
            match screen.keyboard.next(BETWEEN_LOOKS)? {
                Some(Event::Key(key)) => match key.code {
                    KeyCode::Char(c) if on_the_same_key(c) == 'q' => break,
                    KeyCode::Esc => break,
                    _ => {}
                },
                Some(_) => changed = true,
                None => {}
            }
            if let Some(update) = look() {
                changed = true;
                trouble = update.as_ref().err().map(|error| error.root_cause().to_string());
                now = update.unwrap_or(now);
            }
        }
        Ok(())
    }

    /// Rows are double-spaced if there is room, so that they can be read across a table.
    fn screen(
        &self,
        now: &Moment,
        trouble: Option<&str>,
        (columns, height): (usize, usize),
    ) -> Vec<String> {
        let (rows, room) = (self.rows(now, columns), height.saturating_sub(5));
        let actor = now.state.turn_under_way().map(|open| open.actor);
        let acting =
            present_in_order(&now.state).position(|one| Some(one.id) == actor).unwrap_or(0);
        let first = window(acting, room, rows.len());
        let margin = " ".repeat(columns.saturating_sub(widest(&rows).max(60)) / 3);
        let gap = usize::from(rows.len() * 2 <= room);
        let heading = self.heading(now);
        let mut lines = vec![
            rule(&self.time(now), &beyond(first, room, rows.len()), columns),
            String::new(),
            if width(&heading) + margin.len() < columns {
                format!("{margin}  {heading}")
            } else {
                heading
            },
            String::new(),
        ];
        for row in rows.iter().skip(first).take(room) {
            lines.push(format!("{margin}{row}"));
            lines.extend(std::iter::repeat_n(String::new(), gap));
        }
        let foot = match trouble {
            Some(why) => Tone::Bad.on(say!(self.messages, "watch-lost", why = escape(why))),
            None => Tone::Faint.on(say!(self.messages, "keys-watch")),
        };
        lines.resize(height.saturating_sub(1), String::new());
        lines.extend(wrap(&foot, columns));
        lines
    }
}
