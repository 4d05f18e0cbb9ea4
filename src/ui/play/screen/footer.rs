//! The footer: help for the keys, or the command being typed and its completions.

use super::command_line::CommandLine;
use super::{Focus, Mode, Screen};
use crate::play::Verb;
use crate::scenario::creatures::find_creature;
use crate::terms::word;
use crate::ui::creatures::kind_and_challenge;
use crate::ui::messages::tr;
use crate::ui::terminal::first_visible;
use crate::ui::text::{Style, escape, max_width, pad, width, wrap};

const MAX_CREATURES: usize = 6;

impl Screen<'_, '_> {
    /// Also returns the cursor's column in the last line, if something is being typed.
    pub(super) fn footer(&self, columns: usize) -> (Vec<String>, Option<usize>) {
        let localizer = self.play.localizer();
        let keys = match &self.mode {
            Mode::CommandLine(command_line) => {
                let mut before = format!(":{}", escape(&command_line.before));
                while width(&before) >= columns {
                    before.remove(0);
                }
                let cursor = width(&before);
                let mut lines = self.command_help(command_line, columns);
                lines.push(before + &escape(&command_line.after));
                return (lines, Some(cursor));
            }
            Mode::QuickInput(input) => {
                let command =
                    self.quick_command(input).map(|line| format!("   Enter: {}", escape(&line)));
                let line = Style::Bold.paint(escape(&input.0)) + &command.unwrap_or_default();
                let keys = Style::Dim.paint(tr!(localizer, "keys-jotting"));
                return (vec![keys, line], Some(width(&input.0)));
            }
            Mode::Help(_) => "keys-help",
            Mode::Normal => match self.focus {
                Focus::Order if self.selection.initiatives_entered.is_some() => "keys-initiative",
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
        lines.push(Style::Dim.paint(tr!(localizer, keys)));
        (lines, None)
    }

    /// The usage of the command being typed, and the completions of its last word.
    fn command_help(&self, command_line: &CommandLine, columns: usize) -> Vec<String> {
        let (localizer, game) = (self.play.localizer(), &self.play.game);
        let (typed, selected) = command_line.completion_state();
        let first = command_line.before.split(' ').next().unwrap_or_default();
        let verbs: Vec<_> = Verb::all().filter(|verb| word(*verb).starts_with(first)).collect();
        let verb = verbs.iter().copied().find(|verb| verbs.len() == 1 || word(*verb) == first);
        let mut lines = Vec::new();
        if let Some(verb) = verb {
            let help = tr!(localizer, &format!("help-{}", word(verb)));
            lines.push(Style::Dim.paint(format!("{}: {help}", verb.usage())));
        }
        let words = game.completions(typed).candidates;
        let highlight = |index, text: String| {
            if Some(index) == selected { Style::Highlight.paint(text) } else { text }
        };
        if matches!(verb, Some(Verb::Add | Verb::Fight)) && typed.contains(' ') {
            let from = first_visible(selected.unwrap_or(0), MAX_CREATURES, words.len());
            for (index, name) in words.iter().enumerate().skip(from).take(MAX_CREATURES) {
                let creature = find_creature(&game.bestiary.all, name);
                let summary =
                    creature.map(|def| kind_and_challenge(localizer, def)).unwrap_or_default();
                let name = highlight(index, pad(&escape(name), max_width(&words)));
                let key = if index == from { "Tab" } else { "   " };
                lines.push(format!("{key} {name}  {}", Style::Dim.paint(summary.join(", "))));
            }
        } else if !words.is_empty() {
            if verb == Some(Verb::Tag)
                && self.is_refereed()
                && let Some(condition) = words.get(selected.unwrap_or(0))
                && let id = format!("means-{}", condition.to_lowercase())
                && localizer.has(&id)
            {
                lines.extend(wrap(&Style::Dim.paint(tr!(localizer, &id)), columns));
            }
            let shown = words.iter().enumerate().skip(selected.unwrap_or(0).saturating_sub(2));
            let shown: Vec<_> = shown.map(|(index, text)| highlight(index, escape(text))).collect();
            lines.push(format!("Tab {}", shown.join("  ")));
        }
        lines
    }
}
