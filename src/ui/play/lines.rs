//! The line-by-line front end of `play`, for screen readers, scripts and, as JSON, game engines.

use anyhow::Result;

use super::protocol::{self, PlayJson};
use super::turn_preview::TurnPreview;
use super::{PlayState, format, odds, save_message};
use crate::analysis::strike_preview::StrikePreview;
use crate::battle::state::OpenTurn;
use crate::battle::{Pair, View};
use crate::event::Event;
use crate::files::save::{Autosaver, Save};
use crate::play::{Notice, Query, Reply, Verb, quoted};
use crate::terms::{ActionId, CombatantId, Outcome, word};
use crate::ui::console::{BattleFormat, Console};
use crate::ui::input::Input;
use crate::ui::interrupt::Interruptible;
use crate::ui::localizer::Localizer;
use crate::ui::messages::tr;
use crate::ui::output::warn;
use crate::ui::text::{Style, escape, strip_styles};
use crate::ui::{inspection, standings};

/// At most this many targets are listed for each action.
const MAX_LISTED_TARGETS: usize = 8;

struct LineMode<'a, 'b> {
    play: &'a mut PlayState<'b>,
    autosaver: &'a mut Autosaver,
    console: Console,
    /// The turn for which the choices were last listed, so that they are not repeated.
    prompted_turn: Option<(u32, Option<OpenTurn>, Option<Outcome>)>,
}

pub fn run(play: &mut PlayState, autosaver: &mut Autosaver, mut console: Console) -> Result<()> {
    console.release_keyboard();
    let input = Input::new();
    let prompt = if console.format == BattleFormat::Text { "> " } else { "" };
    let mut mode = LineMode { play, autosaver, console, prompted_turn: None };
    mode.print_opening()?;
    loop {
        mode.prompt()?;
        let Some(line) = input.read_line(&mut mode.console.out, prompt)? else { break };
        if !line.is_empty() && !line.starts_with('#') && !mode.execute(&line)? {
            break;
        }
    }
    mode.console.out.flush()
}

/// A styled name, or the name in quotes if a command needs them.
fn quoted_if_needed(name: String) -> String {
    let bare = strip_styles(&name);
    if quoted(&bare) == bare { name } else { quoted(&bare) }
}

/// "act Venom [Poison 7] on Rat (85%); Bat (60%)". Details that differ follow each target.
fn format_action(localizer: Localizer, view: View, actor: CombatantId, id: ActionId) -> String {
    let targets =
        view.legal_targets(actor, view.compiled.action(actor, id)).take(MAX_LISTED_TARGETS);
    let pairs: Vec<_> = targets.map(|combatant| Pair { actor, target: combatant.id }).collect();
    let details: Vec<_> =
        pairs.iter().map(|pair| format::action_details(localizer, view, id, *pair)).collect();
    let shared = details.first().filter(|first| details.iter().all(|own| own == *first));
    let within = |open, text: &str, close| match text {
        "" => String::new(),
        _ => format!(" {open}{text}{close}"),
    };
    let targets = pairs.iter().zip(&details).map(|(pair, own)| {
        let preview = format::preview(localizer, StrikePreview::new(view, id, *pair));
        let own = if shared.is_some() { "" } else { own };
        let name = quoted_if_needed(localizer.name(pair.target));
        name + &within('(', &preview, ')') + &within('[', own, ']')
    });
    let name = quoted_if_needed(localizer.action(actor, id));
    let shared = within('[', shared.map_or("", String::as_str), ']');
    format!("  act {name}{shared} on {}", targets.collect::<Vec<_>>().join("; "))
}

impl LineMode<'_, '_> {
    /// Prints the text or the JSON, depending on the format.
    fn print(&mut self, text: &[String], json: &PlayJson) -> Result<()> {
        match self.console.format {
            BattleFormat::Text => self.console.out.lines(text),
            BattleFormat::Jsonl => self.console.out.json_line(json),
        }
    }

    fn print_error(&mut self, code: &'static str, text: String, message: &str) -> Result<()> {
        self.print(&[text], &PlayJson::Error { code, message: strip_styles(message) })
    }

    fn print_opening(&mut self) -> Result<()> {
        let (localizer, game) = (self.play.localizer(), &self.play.game);
        self.console.reset_log();
        self.console
            .print_text(&[localizer.header(game.now().seed), tr!(localizer, "lines-help")])?;
        let opening = game.last_move();
        if opening.events.iter().any(|event| matches!(event, Event::Order(_))) {
            return self.print_last_move();
        }
        self.print_state()?;
        self.print_warnings()
    }

    fn print_last_move(&mut self) -> Result<()> {
        let (localizer, game) = (self.play.localizer(), &self.play.game);
        let (report, now, console) = (game.last_move(), game.now(), &mut self.console);
        let print_notice = |console: &mut Console, notice: &Notice| match console.format {
            BattleFormat::Text => console.out.lines(format::notice(localizer, &now.state, notice)),
            BattleFormat::Jsonl => console.out.json_line(&protocol::notice(now, notice)),
        };
        let (after, before): (Vec<_>, Vec<_>) =
            report.notice.iter().partition(|notice| notice.follows_events());
        before.into_iter().try_for_each(|notice| print_notice(console, notice))?;
        console.print_events(localizer, &now.state, &report.events)?;
        after.into_iter().try_for_each(|notice| print_notice(console, notice))?;
        if now.state.outcome.is_some() {
            let summary = standings::summary(localizer, &now.state, 0, console.out.columns);
            console.print_text(&summary)?;
        }
        self.print_warnings()
    }

    fn print_warnings(&mut self) -> Result<()> {
        for warning in self.play.game.last_move().warnings.clone() {
            let text = format::warning(self.play.localizer(), &self.play.game.control, &warning);
            let json = PlayJson::Warning { code: word(&warning), message: strip_styles(&text) };
            self.print(&[format::alert(&text)], &json)?;
        }
        Ok(())
    }

    fn print_state(&mut self) -> Result<()> {
        let (localizer, now) = (self.play.localizer(), self.play.game.now());
        self.prompted_turn = None;
        match self.console.format {
            BattleFormat::Text => self.console.print_order(localizer, &now.state),
            BattleFormat::Jsonl => self.console.out.json_line(&protocol::state(now)),
        }
    }

    fn prompt(&mut self) -> Result<()> {
        let (localizer, now) = (self.play.localizer(), self.play.game.now());
        if self.console.format == BattleFormat::Jsonl {
            return self.console.out.json_line(&protocol::choices(localizer, &self.play.game));
        }
        let (view, turn) =
            (now.view(), Some((now.state.turn, now.state.open, now.state.decided_outcome())));
        if std::mem::replace(&mut self.prompted_turn, turn) == turn {
            return Ok(());
        }
        let mut lines = format::reminders(localizer, &self.play.game);
        let Some(open) = now.state.open else {
            let id = match now.state.outcome {
                Some(_) if view.has_next_fight() => "lines-paused",
                Some(_) => "lines-over",
                None => "lines-setup",
            };
            lines.push(tr!(localizer, id));
            return self.console.out.lines(lines);
        };
        lines.push(Style::Bold.paint(format::turn_heading(localizer, open)));
        let actions = view.legal_actions().filter(|_| !view.compiled.refereed);
        lines.extend(actions.map(|id| format_action(localizer, view, open.actor, id)));
        self.console.out.lines(lines)
    }

    /// Called before a move is printed, so that any move that was acknowledged survives a kill.
    fn autosave(&mut self) {
        if self.play.autosave {
            let result = self.autosaver.save(&Save::from_game(&self.play.game));
            if let (text, true) = save_message(self.play.messages, result) {
                warn(self.play.messages, &text);
            }
        }
    }

    /// Returns `false` if the player quits.
    fn execute(&mut self, line: &str) -> Result<bool> {
        let reply = match self.play.game.execute(line) {
            Ok(Reply::Query(query)) => return self.handle_query(query),
            Ok(reply) => reply,
            Err(error) => {
                let message = format::error(self.play.localizer(), &error);
                self.print_error(word(&error), Style::Bad.paint(&message), &message)?;
                return Ok(true);
            }
        };
        self.autosave();
        let json = match &reply {
            Reply::Undone(command) => PlayJson::Undo { command },
            Reply::Redone(command) => PlayJson::Redo { command },
            Reply::Moved | Reply::Query(_) => return self.print_last_move().map(|()| true),
        };
        self.print(format::undo_or_redo(self.play.messages, &reply).as_slice(), &json)?;
        self.print_state()?;
        Ok(true)
    }

    fn save(&mut self, path: Option<String>) -> Result<()> {
        let save = Save::from_game(&self.play.game);
        let result = match path {
            Some(path) => self.autosaver.save_as(path.into(), &save),
            None => self.autosaver.save(&save),
        };
        let has_failed = result.is_err();
        let (text, _) = save_message(self.play.messages, result);
        if has_failed {
            return self.print_error("not_saved", escape(&text), &text);
        }
        let path = self.autosaver.path().map(|path| path.to_string_lossy().into_owned());
        self.print(&[escape(&text)], &PlayJson::Saved { path })
    }

    /// Returns `false` if the player quits.
    fn handle_query(&mut self, query: Query) -> Result<bool> {
        let (messages, now) = (self.play.messages, self.play.game.now().clone());
        let localizer = Localizer { messages, fight: &now.fight };
        match query {
            Query::Quit => return Ok(false),
            Query::Show => self.print_state()?,
            Query::Inspect(ids) => {
                for id in ids {
                    let mut lines = vec![Style::Bold.paint(inspection::title(localizer, id))];
                    let details = inspection::lines(localizer, now.view(), id);
                    lines.extend(details.iter().map(|line| format!("  {line}")));
                    self.print(&lines, &protocol::sheet(now.view(), id, &details))?;
                }
            }
            Query::Preview(action, targets) => {
                if let Some(preview) = TurnPreview::new(localizer, now.view(), action, targets) {
                    let mut lines = vec![preview.title() + ":"];
                    lines.extend(preview.horizontal(self.console.out.columns));
                    self.print(&lines, &protocol::preview(&now, Some(&preview.change)))?;
                } else {
                    self.print(&[tr!(messages, "track-none")], &protocol::preview(&now, None))?;
                }
            }
            Query::Help => {
                let commands = Verb::all().map(Verb::usage).collect();
                self.print(&format::help(messages), &PlayJson::Help { commands })?;
            }
            Query::Restart => {
                self.play.restart();
                *self.autosaver = Autosaver::new(None);
                self.prompted_turn = None;
                self.print_opening()?;
            }
            Query::Save(path) => self.save(path)?,
            Query::Odds if let Some(chances) = odds::win_chances(&now, &Interruptible) => {
                self.print(
                    &[format::odds(localizer, &now.state, &chances)],
                    &protocol::odds(&now, &chances),
                )?;
            }
            Query::Hint if let Some(advice) = odds::hint(&now, &Interruptible) => {
                self.print(&[format::hint(localizer, &advice)], &protocol::hint(&now, &advice))?;
            }
            Query::Odds | Query::Hint => {
                let text = tr!(messages, odds::unavailable_reason(&now));
                self.print_error("no_odds", text.clone(), &text)?;
            }
        }
        Ok(true)
    }
}
