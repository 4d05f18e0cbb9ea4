//! The line-by-line front end of `play`, for screen readers, scripts and, as JSON, game engines.

use anyhow::Result;

use super::protocol::{self, PlayJson};
use super::turn_preview::Track;
use super::{Sitting, odds, saving_news, words};
use crate::analysis::preview::Preview;
use crate::battle::state::OpenTurn;
use crate::battle::{Pair, View};
use crate::event::Event;
use crate::files::save::{Keeper, Save};
use crate::play::{Query, Remark, Reply, Verb, quoted};
use crate::terms::{ActionId, CombatantId, word};
use crate::ui::console::{BattleFormat, Console};
use crate::ui::input::Input;
use crate::ui::interrupt::Interruptible;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::output::warn;
use crate::ui::text::{Tone, escape, plain};
use crate::ui::{inspection, standings};

/// At most this many targets are listed for each action.
const TARGETS_LISTED: usize = 8;

struct Lines<'a, 'b> {
    sitting: &'a mut Sitting<'b>,
    keeper: &'a mut Keeper,
    console: Console,
    /// The turn for which the choices were last listed, so that they are not repeated.
    listed: Option<(u32, Option<OpenTurn>)>,
}

pub fn run(sitting: &mut Sitting, keeper: &mut Keeper, mut console: Console) -> Result<()> {
    console.leave_the_keys();
    let (input, mut lines) = (Input::new(), Lines { sitting, keeper, console, listed: None });
    lines.open()?;
    loop {
        lines.prompt()?;
        let prompt = if lines.console.format == BattleFormat::Text { "> " } else { "" };
        let Some(line) = input.ask(&mut lines.console.out, prompt)? else { break };
        if !line.is_empty() && !line.starts_with('#') && !lines.obey(&line)? {
            break;
        }
    }
    lines.console.out.flush()
}

/// A styled name, or the name in quotes if a command needs them.
fn as_typed(name: String) -> String {
    let bare = plain(&name);
    if quoted(&bare) == bare { name } else { quoted(&bare) }
}

/// "act Venom [Poison 7] on Rat (85%); Bat (60%)". Details that differ by target follow each
/// target.
fn offer(localizer: Localizer, view: View, actor: CombatantId, id: ActionId) -> String {
    let targets = view.legal_targets(actor, view.compiled.action(actor, id)).take(TARGETS_LISTED);
    let pairs: Vec<_> = targets.map(|one| Pair { actor, target: one.id }).collect();
    let terms: Vec<_> = pairs.iter().map(|pair| words::terms(localizer, view, id, *pair)).collect();
    let shared = terms.first().filter(|first| terms.iter().all(|own| own == *first));
    let within = |open, text: &str, close| match text {
        "" => String::new(),
        _ => format!(" {open}{text}{close}"),
    };
    let targets = pairs.iter().zip(&terms).map(|(pair, own)| {
        let preview = words::preview(localizer, Preview::of(view, id, *pair));
        let own = if shared.is_some() { "" } else { own };
        as_typed(localizer.name(pair.target)) + &within('(', &preview, ')') + &within('[', own, ']')
    });
    format!(
        "  act {}{} on {}",
        as_typed(localizer.action(actor, id)),
        within('[', shared.map_or("", String::as_str), ']'),
        targets.collect::<Vec<_>>().join("; ")
    )
}

impl Lines<'_, '_> {
    /// Prints the text or the JSON, depending on the format.
    fn answer(&mut self, text: &[String], json: &PlayJson) -> Result<()> {
        match self.console.format {
            BattleFormat::Text => self.console.out.lines(text),
            BattleFormat::Jsonl => self.console.out.json_line(json),
        }
    }

    fn print_error(&mut self, code: &'static str, text: String, message: &str) -> Result<()> {
        self.answer(&[text], &PlayJson::Error { code, message: plain(message) })
    }

    fn open(&mut self) -> Result<()> {
        let (localizer, game) = (self.sitting.localizer(), &self.sitting.game);
        self.console.start_over();
        self.console.remark(&[localizer.head(game.now().seed), say!(localizer, "lines-help")])?;
        let opening = game.last_move();
        if opening.events.iter().any(|event| matches!(event, Event::Order(_))) {
            return self.tell_last_move();
        }
        self.show()?;
        self.caution()
    }

    fn tell_last_move(&mut self) -> Result<()> {
        let (localizer, game) = (self.sitting.localizer(), &self.sitting.game);
        let (made, now, console) = (game.last_move(), game.now(), &mut self.console);
        let print_notice = |console: &mut Console, notice: &Remark| match console.format {
            BattleFormat::Text => console.out.lines(words::remark(localizer, &now.state, notice)),
            BattleFormat::Jsonl => console.out.json_line(&protocol::remark(now, notice)),
        };
        let (after, before): (Vec<_>, Vec<_>) =
            made.remark.iter().partition(|notice| notice.follows_the_events());
        before.into_iter().try_for_each(|notice| print_notice(console, notice))?;
        console.tell(localizer, &now.state, &made.events)?;
        after.into_iter().try_for_each(|notice| print_notice(console, notice))?;
        if now.state.outcome.is_some() {
            console.remark(&standings::summary(localizer, &now.state, 0, console.out.columns))?;
        }
        self.caution()
    }

    fn caution(&mut self) -> Result<()> {
        for caution in self.sitting.game.last_move().cautions.clone() {
            let text =
                words::caution(self.sitting.localizer(), &self.sitting.game.control, &caution);
            let json = PlayJson::Warning { code: word(&caution), message: plain(&text) };
            self.answer(&[words::alert(&text)], &json)?;
        }
        Ok(())
    }

    fn show(&mut self) -> Result<()> {
        let (localizer, now) = (self.sitting.localizer(), self.sitting.game.now());
        self.listed = None;
        match self.console.format {
            BattleFormat::Text => self.console.show_order(localizer, &now.state),
            BattleFormat::Jsonl => self.console.out.json_line(&protocol::state(now)),
        }
    }

    fn prompt(&mut self) -> Result<()> {
        let (localizer, now) = (self.sitting.localizer(), self.sitting.game.now());
        if self.console.format == BattleFormat::Jsonl {
            return self.console.out.json_line(&protocol::choices(localizer, &self.sitting.game));
        }
        let (view, moment) = (now.view(), Some((now.state.turn, now.state.open)));
        if std::mem::replace(&mut self.listed, moment) == moment {
            return Ok(());
        }
        let Some(open) = now.state.open else {
            let id = match now.state.outcome {
                Some(_) if view.leads_on() => "lines-paused",
                Some(_) => "lines-over",
                None => "lines-setup",
            };
            return self.console.out.line(&say!(localizer, id));
        };
        let mut lines = words::reminders(localizer, &self.sitting.game);
        lines.push(Tone::Strong.on(words::heading(localizer, open)));
        let actions = view.legal_actions().filter(|_| !view.compiled.refereed);
        lines.extend(actions.map(|id| offer(localizer, view, open.actor, id)));
        self.console.out.lines(lines)
    }

    /// Called before a move is printed, so that any move that was acknowledged survives a kill.
    fn keep(&mut self) {
        if self.sitting.autosave {
            let result = self.keeper.keep(&Save::of_game(&self.sitting.game));
            if let (text, true) = saving_news(self.sitting.messages, result) {
                warn(self.sitting.messages, &text);
            }
        }
    }

    /// Returns `false` if the player quits.
    fn obey(&mut self, line: &str) -> Result<bool> {
        let reply = match self.sitting.game.obey(line) {
            Ok(Reply::Asked(query)) => return self.reply(query),
            Ok(reply) => reply,
            Err(error) => {
                let message = words::refusal(self.sitting.localizer(), &error);
                self.print_error(word(&error), Tone::Bad.on(&message), &message)?;
                return Ok(true);
            }
        };
        self.keep();
        let json = match &reply {
            Reply::Undone(command) => PlayJson::Undo { command },
            Reply::Redone(command) => PlayJson::Redo { command },
            Reply::Moved | Reply::Asked(_) => return self.tell_last_move().map(|()| true),
        };
        self.answer(words::undo_or_redo(self.sitting.messages, &reply).as_slice(), &json)?;
        self.show()?;
        Ok(true)
    }

    fn preview(&mut self, action: ActionId, targets: Vec<CombatantId>) -> Result<()> {
        let (messages, now) = (self.sitting.messages, self.sitting.game.now().clone());
        let localizer = Localizer { messages, fight: &now.fight };
        let preview = Track::new(localizer, now.view(), action, targets);
        let lines = match &preview {
            Some(preview) => {
                [vec![preview.title() + ":"], preview.across(self.console.out.columns)].concat()
            }
            None => vec![say!(localizer, "track-none")],
        };
        self.answer(&lines, &protocol::preview(&now, preview.as_ref().map(|it| &it.foresight)))
    }

    fn save(&mut self, path: Option<String>) -> Result<()> {
        let save = Save::of_game(&self.sitting.game);
        let result = match path {
            Some(path) => self.keeper.keep_at(path.into(), &save),
            None => self.keeper.keep(&save),
        };
        let has_failed = result.is_err();
        let (text, _) = saving_news(self.sitting.messages, result);
        if has_failed {
            return self.print_error("not_saved", escape(&text), &text);
        }
        let path = self.keeper.path().map(|path| path.to_string_lossy().into_owned());
        self.answer(&[escape(&text)], &PlayJson::Saved { path })
    }

    /// Returns `false` if the player quits.
    fn reply(&mut self, query: Query) -> Result<bool> {
        let (messages, now) = (self.sitting.messages, self.sitting.game.now().clone());
        let localizer = Localizer { messages, fight: &now.fight };
        match query {
            Query::Quit => return Ok(false),
            Query::Show => self.show()?,
            Query::Inspect(ids) => {
                for id in ids {
                    let mut lines = vec![Tone::Strong.on(inspection::title(localizer, id))];
                    let details = inspection::lines(localizer, now.view(), id);
                    lines.extend(details.iter().map(|line| format!("  {line}")));
                    self.answer(&lines, &protocol::sheet(now.view(), id, &details))?;
                }
            }
            Query::Preview(action, targets) => self.preview(action, targets)?,
            Query::Help => {
                let commands = Verb::all().map(Verb::usage).collect();
                self.answer(&words::help(messages), &PlayJson::Help { commands })?;
            }
            Query::Again => {
                self.sitting.start_again();
                (*self.keeper, self.listed) = (Keeper::new(None), None);
                self.open()?;
            }
            Query::Save(path) => self.save(path)?,
            Query::Odds if let Some(chances) = odds::chances(&now, &Interruptible) => {
                let text =
                    say!(messages, "odds-now", chances = words::chances(localizer, &chances));
                self.answer(&[text], &protocol::odds(&now, &chances))?;
            }
            Query::Hint if let Some(advice) = odds::hint(&now, &Interruptible) => {
                self.answer(&[words::hint(localizer, &advice)], &protocol::hint(&now, &advice))?;
            }
            Query::Odds | Query::Hint => {
                let text = say!(messages, odds::why_not(&now));
                self.print_error("no_odds", text.clone(), &text)?;
            }
        }
        Ok(true)
    }
}
