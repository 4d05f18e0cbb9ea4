//! A game line by line: for screen readers, for scripts and, as JSON, for a game's engine.

use anyhow::Result;
use serde_json::{Value, json};

use super::track::{self, Track};
use super::{Sitting, outlook, protocol, saving_news, words};
use crate::analysis::foresight::Foresight;
use crate::analysis::preview::Preview;
use crate::battle::{Choice, Pair, View};
use crate::event::Event;
use crate::files::save::{Keeper, Save};
use crate::play::{Query, Reply, Verb, quoted};
use crate::record::Moment;
use crate::terms::{ActionId, CombatantId};
use crate::ui::console::{BattleFormat, Console};
use crate::ui::input::Input;
use crate::ui::interrupt::Interruptible;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::output::warn;
use crate::ui::text::{Tone, escape, plain};
use crate::ui::{inspection, standings};

/// Of an action's targets, so many are listed.
const TARGETS_LISTED: usize = 8;

struct Lines<'a, 'b> {
    sitting: &'a mut Sitting<'b>,
    keeper: &'a mut Keeper,
    console: Console,
    /// Whose choices were listed last, and in which turn.
    listed: Option<(u32, Option<crate::battle::state::OpenTurn>)>,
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

/// In quotes, if a command needs them.
fn as_typed(name: String) -> String {
    let bare = plain(&name);
    if quoted(&bare) == bare { name } else { quoted(&bare) }
}

/// "act Venom [Poison 7] on Rat (85%); Bat (60%)". Terms that differ go with each target.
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
    fn answer(&mut self, text: &[String], json: impl FnOnce() -> Value) -> Result<()> {
        match self.console.format {
            BattleFormat::Text => self.console.out.lines(text),
            BattleFormat::Jsonl => self.console.out.json_line(&json()),
        }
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
        let remark = |console: &mut Console, is_after: bool| match (
            made.remark.as_ref().filter(|it| it.follows_the_events() == is_after),
            console.format,
        ) {
            (Some(it), BattleFormat::Text) => {
                console.out.lines(words::remark(localizer, &now.state, it))
            }
            (Some(it), BattleFormat::Jsonl) => console.out.json_line(&protocol::remark(now, it)),
            (None, _) => Ok(()),
        };
        remark(console, false)?;
        console.tell(localizer, &now.state, &made.events)?;
        remark(console, true)?;
        if now.state.outcome.is_some() {
            console.remark(&standings::summary(localizer, &now.state, 0, console.out.columns))?;
        }
        self.caution()
    }

    fn caution(&mut self) -> Result<()> {
        for caution in self.sitting.game.last_move().cautions.clone() {
            let text =
                words::caution(self.sitting.localizer(), &self.sitting.game.control, &caution);
            self.answer(&[Tone::Warning.on(format!("! {text}"))], || {
                protocol::caution(&caution, &text)
            })?;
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
        let mut lines: Vec<_> = (self.sitting.game)
            .reminders()
            .iter()
            .map(|it| Tone::Warning.on(format!("! {}", words::reminder(localizer, it))))
            .collect();
        lines.push(Tone::Strong.on(words::heading(localizer, open)));
        let actions = view.legal_actions().filter(|_| !view.compiled.refereed);
        lines.extend(actions.map(|id| offer(localizer, view, open.actor, id)));
        self.console.out.lines(lines)
    }

    /// The save comes first, so that whatever was answered survives a kill.
    fn keep(&mut self) {
        if self.sitting.autosave {
            let (news, is_bad) = saving_news(
                self.sitting.messages,
                self.keeper.keep(&Save::of_game(&self.sitting.game)),
            );
            if is_bad {
                warn(self.sitting.messages, &news);
            }
        }
    }

    /// `false` to stop.
    fn obey(&mut self, line: &str) -> Result<bool> {
        let messages = self.sitting.messages;
        match self.sitting.game.obey(line) {
            Err(refusal) => {
                let message = words::refusal(self.sitting.localizer(), &refusal);
                self.answer(&[Tone::Bad.on(&message)], || protocol::error(&refusal, &message))?;
            }
            Ok(Reply::Asked(query)) => return self.reply(query),
            Ok(Reply::Undone(line)) => {
                self.keep();
                self.answer(
                    &[say!(messages, "undone", line = escape(&line))],
                    || json!({"event": "undo", "command": line}),
                )?;
                self.show()?;
            }
            Ok(Reply::Redone(line)) => {
                self.keep();
                self.answer(
                    &[say!(messages, "redone", line = escape(&line))],
                    || json!({"event": "redo", "command": line}),
                )?;
                self.show()?;
            }
            Ok(Reply::Moved) => {
                self.keep();
                self.tell_last_move()?;
            }
        }
        Ok(true)
    }

    fn preview(
        &mut self,
        localizer: Localizer,
        now: &Moment,
        action: ActionId,
        targets: Vec<CombatantId>,
    ) -> Result<()> {
        let view = now.view();
        let (foresight, concerned) =
            (Foresight::of(view, action, &targets), track::concerned(view, action, &targets));
        let lines = match foresight.as_ref().zip(view.actor()) {
            Some((foresight, actor)) => {
                let (track, what) = (
                    Track { localizer, foresight, concerned: &concerned },
                    words::choice(localizer, actor, &Choice::Act { action, targets }),
                );
                let title = say!(localizer, "track-title", what = what) + &track.proviso() + ":";
                [
                    &[title],
                    &track.across(self.console.out.columns)[..],
                    &[format!("  {}", track.summary())],
                ]
                .concat()
            }
            None => vec![say!(localizer, "track-none")],
        };
        self.answer(&lines, || protocol::preview(now, foresight.as_ref()))
    }

    fn reply(&mut self, query: Query) -> Result<bool> {
        let (messages, now) = (self.sitting.messages, self.sitting.game.now().clone());
        let localizer = Localizer { messages, fight: &now.fight };
        let unknown = say!(messages, outlook::why_not(&now));
        match query {
            Query::Quit => return Ok(false),
            Query::Show => self.show()?,
            Query::Inspect(ids) => {
                for id in ids {
                    let lines = inspection::lines(localizer, now.view(), id).into_iter().map(|it| format!("  {it}"));
                    let lines = Vec::from_iter([Tone::Strong.on(inspection::title(localizer, id))].into_iter().chain(lines));
                    self.answer(&lines, || protocol::sheet(localizer, &now, id))?;
                }
            }
            Query::Preview(action, targets) => self.preview(localizer, &now, action, targets)?,
            Query::Help => self.answer(&words::help(messages), || json!({"event": "help", "commands": Verb::all().map(Verb::usage).collect::<Vec<_>>()}))?,
            Query::Again => {
                self.sitting.start_again();
                (*self.keeper, self.listed) = (Keeper::new(None), None);
                self.open()?;
            }
            Query::Save(path) => {
                let save = Save::of_game(&self.sitting.game);
                let kept = match path {
                    Some(path) => self.keeper.keep_at(path.into(), &save),
                    None => self.keeper.keep(&save),
                };
                let saved = kept.is_ok().then(|| json!({"event": "saved", "path": self.keeper.path().map(|path| path.to_string_lossy())}));
                let (news, _) = saving_news(messages, kept);
                self.answer(&[escape(&news)], || saved.unwrap_or_else(|| protocol::error("not_saved", &news)))?;
            }
            Query::Odds if let Some(chances) = outlook::chances(&now, &Interruptible) => {
                let teams = now.fight.compiled.teams.iter().zip(&chances).map(|(team, it)| json!({"name": team.name, "win": it.value, "low": it.low, "high": it.high}));
                self.answer(&[say!(messages, "odds-now", chances = words::chances(localizer, &chances))], || json!({"event": "odds", "teams": teams.collect::<Vec<_>>()}))?;
            }
            Query::Hint if let Some(advice) = outlook::hint(&now, &Interruptible) => {
                let best = &advice.options[0];
                let json = json!({"event": "hint", "command": words::command(now.view(), &best.choice), "win": best.win.value, "exact": best.win.is_exact()});
                self.answer(&[words::hint(localizer, &advice)], || json)?;
            }
            Query::Odds | Query::Hint => self.answer(std::slice::from_ref(&unknown), || protocol::error("no_odds", &unknown))?,
        }
        Ok(true)
    }
}
