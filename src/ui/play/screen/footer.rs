//! The footer: help for the keys, or the command being typed and its completions.

use super::command_line::Typing;
use super::{Focus, Mode, Screen};
use crate::play::Verb;
use crate::scenario::creatures::find;
use crate::terms::word;
use crate::ui::creatures::about;
use crate::ui::messages::say;
use crate::ui::terminal::window;
use crate::ui::text::{Tone, escape, pad, widest, width, wrap};

const MOST_CREATURES: usize = 6;

impl Screen<'_, '_> {
    /// Also returns the cursor's column in the last line, if something is being typed.
    pub(super) fn footer(&self, columns: usize) -> (Vec<String>, Option<usize>) {
        let localizer = self.sitting.localizer();
        let keys = match &self.mode {
            Mode::Typing(typing) => {
                let mut before = format!(":{}", escape(&typing.before));
                while width(&before) >= columns {
                    before.remove(0);
                }
                let (mut lines, cursor) = (self.guide(typing, columns), width(&before));
                lines.push(before + &escape(&typing.after));
                return (lines, Some(cursor));
            }
            Mode::Jotting(jotting) => {
                let command =
                    self.jotted(jotting).map(|line| format!("   Enter: {}", escape(&line)));
                let line = Tone::Strong.on(escape(&jotting.0)) + &command.unwrap_or_default();
                let keys = Tone::Faint.on(say!(localizer, "keys-jotting"));
                return (vec![keys, line], Some(width(&jotting.0)));
            }
            Mode::Help(_) => "keys-help",
            Mode::Choosing => match self.focus {
                Focus::Order if self.selection.entered.is_some() => "keys-initiative",
                Focus::Order if self.now().state.turn == 0 => "keys-setup",
                Focus::Order if self.is_refereed() => "keys-referee",
                Focus::Order => "keys-looking",
                Focus::Menu if self.menu.purpose.is_some() => "keys-aiming",
                Focus::Menu if self.is_refereed() => "keys-menu",
                Focus::Menu => "keys",
            },
        };
        let mut lines =
            self.status.as_ref().map(|status| wrap(status, columns)).unwrap_or_default();
        lines.truncate(3);
        lines.push(Tone::Faint.on(say!(localizer, keys)));
        (lines, None)
    }

    /// The usage of the command being typed, and the completions of its last word.
    fn guide(&self, typing: &Typing, columns: usize) -> Vec<String> {
        let (localizer, game) = (self.sitting.localizer(), &self.sitting.game);
        let (typed, taken) = typing.completing();
        let first = typing.before.split(' ').next().unwrap_or_default();
        let mut begun = Verb::all().filter(|known| word(*known).starts_with(first));
        let verb = begun
            .clone()
            .find(|known| word(*known) == first)
            .or(begun.next().filter(|_| begun.next().is_none()));
        let usage = verb.map(|verb| {
            format!("{}: {}", verb.usage(), say!(localizer, &format!("help-{}", word(verb))))
        });
        let mut lines = Vec::from_iter(usage.map(|usage| Tone::Faint.on(usage)));
        let words = game.completions(typed).words;
        let lit =
            |at: usize, text: String| if Some(at) == taken { Tone::Lit.on(text) } else { text };
        if matches!(verb, Some(Verb::Add | Verb::Fight)) && typed.contains(' ') {
            let from = window(taken.unwrap_or(0), MOST_CREATURES, words.len());
            for (at, name) in words.iter().enumerate().skip(from).take(MOST_CREATURES) {
                let creature = find(&game.bestiary.combatants, name);
                let summary =
                    creature.map(|def| about(localizer, def).join(", ")).unwrap_or_default();
                let name = lit(at, pad(&escape(name), widest(&words)));
                let key = if at == from { "Tab" } else { "   " };
                lines.push(format!("{key} {name}  {}", Tone::Faint.on(summary)));
            }
        } else if !words.is_empty() {
            if verb == Some(Verb::Tag)
                && self.is_refereed()
                && let Some(condition) = words.get(taken.unwrap_or(0))
                && let id = format!("means-{}", condition.to_lowercase())
                && localizer.has(&id)
            {
                lines.extend(wrap(&Tone::Faint.on(say!(localizer, &id)), columns));
            }
            let shown = words.iter().enumerate().skip(taken.unwrap_or(0).saturating_sub(2));
            let shown: Vec<_> = shown.map(|(at, it)| lit(at, escape(it))).collect();
            lines.push(format!("Tab {}", shown.join("  ")));
        }
        lines
    }
}
