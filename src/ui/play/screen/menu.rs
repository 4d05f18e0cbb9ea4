//! What arrows and Enter can reach. Every item comes down to a line command.

use crate::analysis::preview::Preview;
use crate::battle::tables::{Action, Reach};
use crate::battle::{Choice, Pair, View};
use crate::combatant::Life;
use crate::play::quoted;
use crate::play::reminders::Reminder;
use crate::record::Moment;
use crate::terms::{ActionId, CombatantId};
use crate::ui::messages::say;
use crate::ui::play::words;
use crate::ui::standings::health_figure;
use crate::ui::text::Tone;
use crate::ui::voice::Voice;

/// What the targets are being picked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Action(ActionId),
    /// A referee's command, which then needs the rest typed.
    Edit(&'static str),
}

#[derive(Clone, PartialEq)]
pub enum Deed {
    Command(String),
    /// The beginning of a command, for the person to finish.
    Type(String),
    Aim(Purpose),
    Target(CombatantId),
    /// With the targets picked so far.
    Go,
}

pub struct Item {
    pub label: String,
    pub deed: Deed,
}

pub struct Menu {
    pub title: String,
    pub items: Vec<Item>,
    pub cursor: usize,
    pub purpose: Option<Purpose>,
    pub picked: Vec<CombatantId>,
}

const EDITS: [&str; 7] = ["damage", "heal", "shield", "tag", "untag", "init", "remove"];

impl Menu {
    pub fn of(voice: Voice, now: &Moment) -> Self {
        let item = |id: &str, deed| Item { label: say!(voice, &format!("menu-{id}")), deed };
        let command = |id: &str, line: &str| item(id, Deed::Command(line.into()));
        let (view, mut items) = (now.view(), Vec::new());
        let title = match (now.state.outcome, now.state.open) {
            (Some(outcome), _) => crate::ui::standings::verdict(voice, &now.state, outcome),
            (None, Some(open)) => words::heading(voice, open),
            (None, None) => say!(voice, "menu-setup"),
        };
        let actions = view
            .actor()
            .into_iter()
            .flat_map(|actor| view.legal_actions().map(move |id| (actor, id)));
        if now.state.outcome.is_some() {
            items.extend(view.leads_on().then(|| Item {
                label: say!(voice, "menu-go-on", fight = voice.next_fight()),
                deed: Deed::Command("fight".into()),
            }));
            items.extend([
                command("again", "again"),
                command("undo", "undo"),
                command("quit", "quit"),
            ]);
        } else if view.tables.refereed && now.state.declarer().is_some() {
            items.push(command("no-priority", "next"));
            items.extend(actions.map(|(actor, action)| Item {
                label: voice.action(actor, action),
                deed: Deed::Command(words::command(
                    view,
                    &Choice::Act { action, targets: Vec::new() },
                )),
            }));
        } else if view.tables.refereed {
            let anyone = now.state.combatants().iter().any(|one| !one.is_absent());
            items.extend(
                anyone.then(|| command(if now.state.turn > 0 { "next" } else { "begin" }, "next")),
            );
            items.extend(now.reminders().into_iter().filter_map(|reminder| match reminder {
                Reminder::DeathSave(id) => Some(item(
                    "deathsave",
                    Deed::Type(format!("deathsave {} ", quoted(view.tables.name(id)))),
                )),
                Reminder::Recharge { actor, action, .. } => Some(Item {
                    label: say!(voice, "remark-recharged", action = voice.action(actor, action)),
                    deed: Deed::Command(format!(
                        "recharge {}",
                        quoted(&view.tables.action(actor, action).name)
                    )),
                }),
                _ => None,
            }));
            items.extend(
                EDITS
                    .iter()
                    .filter(|_| anyone)
                    .map(|verb| item(verb, Deed::Aim(Purpose::Edit(verb)))),
            );
            items.extend(now.state.open.map(|_| command("delay", "delay")));
            items.push(item("add", Deed::Type("add ".into())));
            if now.state.turn > 0 {
                items.extend(
                    ["fight", "rest"].map(|verb| item(verb, Deed::Type(format!("{verb} ")))),
                );
            }
            // Only those that there is something to keep track of.
            items.extend(
                actions.filter(|(actor, id)| view.tables.action(*actor, *id).price.is_some()).map(
                    |(actor, action)| Item {
                        label: say!(voice, "menu-use", action = voice.action(actor, action)),
                        deed: Deed::Command(words::command(
                            view,
                            &Choice::Act { action, targets: Vec::new() },
                        )),
                    },
                ),
            );
        } else {
            let mut actions: Vec<_> = actions.collect();
            // The plain attack is last for tactics, and what a person reaches for first.
            if let Some(at) = actions.iter().position(|it| view.tables.action(it.0, it.1).is_basic)
            {
                actions[..=at].rotate_right(1);
            }
            items.extend(actions.into_iter().map(|(actor, id)| Item {
                label: voice.action(actor, id),
                deed: Deed::Aim(Purpose::Action(id)),
            }));
            let wait = if now.state.declarer().is_some() { "declare-nothing" } else { "wait" };
            let must_act = view.is_bound()
                && view.actor().is_some_and(|it| view.declared_action(it).is_some());
            items.extend((!must_act).then(|| command(wait, "next")));
            items.push(command("auto", "auto"));
            items.extend(view.actor().into_iter().flat_map(|actor| holds(voice, view, actor)));
        }
        Self { title, items, cursor: 0, purpose: None, picked: Vec::new() }
    }

    fn targets(voice: Voice, now: &Moment, purpose: Purpose) -> Self {
        let view = now.view();
        let (title, ids): (_, Vec<_>) = match (purpose, view.actor()) {
            (Purpose::Action(id), Some(actor)) => (
                voice.action(actor, id),
                view.legal_targets(actor, view.tables.action(actor, id))
                    .map(|one| one.id)
                    .collect(),
            ),
            (Purpose::Action(_), None) => Default::default(),
            (Purpose::Edit(verb), _) => {
                let fits = |id: &&CombatantId| {
                    !now.state.one(**id).is_absent()
                        && (verb == "remove" || now.state.one(**id).life != Life::Dead)
                };
                (
                    say!(voice, &format!("menu-{verb}")),
                    now.state.order().list().iter().filter(fits).copied().collect(),
                )
            }
        };
        let mut items: Vec<_> = ids
            .into_iter()
            .map(|id| Item { label: voice.name(id), deed: Deed::Target(id) })
            .collect();
        if let (Purpose::Action(action), Some(_), 2..) =
            (purpose, now.state.declarer(), items.len())
        {
            let line = words::command(view, &Choice::Act { action, targets: Vec::new() });
            items.push(Item { label: say!(voice, "menu-aim-later"), deed: Deed::Command(line) });
        }
        Self {
            title: say!(voice, "menu-on-whom", what = title),
            items,
            cursor: 0,
            purpose: Some(purpose),
            picked: Vec::new(),
        }
    }

    /// Worked out only for the rows in view.
    pub fn detail(&self, voice: Voice, now: &Moment, item: &Item) -> String {
        let view = now.view();
        let foreseen = |action, pair| {
            let preview = words::preview(voice, Preview::of(view, action, pair));
            [preview, Tone::Faint.on(words::terms(voice, view, action, pair))]
        };
        let at_first = |action, actor| {
            let first = view.legal_targets(actor, view.tables.action(actor, action)).next();
            foreseen(action, Pair { actor, target: first.map_or(actor, |one| one.id) })
        };
        let health = |id| {
            let one = now.state.one(id);
            Tone::Faint.on(health_figure(voice, one.health, one))
        };
        let parts = match (&item.deed, self.purpose, view.actor()) {
            (Deed::Aim(Purpose::Action(action)), _, Some(actor)) => at_first(*action, actor).into(),
            (&Deed::Target(target), Some(Purpose::Action(action)), Some(actor)) => {
                let [preview, terms] = foreseen(action, Pair { actor, target });
                vec![preview, health(target), terms]
            }
            (Deed::Target(target), ..) => vec![health(*target)],
            _ => Vec::new(),
        };
        parts
            .into_iter()
            .filter(|part| crate::ui::text::width(part) > 0)
            .collect::<Vec<_>>()
            .join("  ")
    }

    /// How many targets it takes, and whether Enter should gather that many.
    fn room(&self, now: &Moment) -> (usize, bool) {
        let (view, listed) = (
            now.view(),
            self.items.iter().filter(|item| matches!(item.deed, Deed::Target(_))).count(),
        );
        match (self.purpose, view.actor()) {
            (Some(Purpose::Action(id)), Some(actor)) => {
                let action = view.tables.action(actor, id);
                (
                    view.most_targets(actor, action).min(listed),
                    matches!(action.reach, Reach::Several(_)),
                )
            }
            _ => (listed, false),
        }
    }

    /// Picks the target at the cursor, or lets it go again.
    pub fn mark(&mut self, voice: Voice, now: &Moment) {
        let Some(Deed::Target(id)) = self.items.get(self.cursor).map(|item| &item.deed) else {
            return;
        };
        match self.picked.iter().position(|picked| picked == id) {
            Some(at) => drop(self.picked.remove(at)),
            None if self.picked.len() < self.room(now).0 => self.picked.push(*id),
            None => {}
        }
        self.items.retain(|item| item.deed != Deed::Go);
        self.items.extend(
            (!self.picked.is_empty())
                .then(|| Item { label: say!(voice, "menu-go"), deed: Deed::Go }),
        );
    }

    /// Enter. `None` if it only moved on within the menu.
    pub fn enter(&mut self, voice: Voice, now: &Moment) -> Option<Deed> {
        match self.items.get(self.cursor)?.deed.clone() {
            Deed::Aim(purpose) => {
                *self = Self::targets(voice, now, purpose);
                (self.room(now).0 == 0 && matches!(purpose, Purpose::Action(_)))
                    .then(|| self.command(now))?
            }
            Deed::Target(id) => {
                let (most, gathers) = self.room(now);
                if gathers || !self.picked.contains(&id) {
                    self.mark(voice, now);
                }
                if gathers && self.picked.len() < most {
                    self.cursor = (self.cursor + 1).min(self.items.len() - 1);
                    return None;
                }
                self.command(now)
            }
            Deed::Go => self.command(now),
            deed => Some(deed),
        }
    }

    fn command(&self, now: &Moment) -> Option<Deed> {
        let names = self
            .picked
            .iter()
            .map(|id| quoted(now.fight.tables.name(*id)))
            .collect::<Vec<_>>()
            .join(", ");
        Some(match self.purpose? {
            Purpose::Action(action) => Deed::Command(words::command(
                now.view(),
                &Choice::Act { action, targets: self.picked.clone() },
            )),
            Purpose::Edit("remove") => Deed::Command(format!("remove {names}")),
            Purpose::Edit(verb) => Deed::Type(format!("{verb} {names} ")),
        })
    }
}

/// For each triggered action of the actor's that a person may hold or release.
fn holds(voice: Voice, view: View, actor: CombatantId) -> Vec<Item> {
    let actions = view.tables.profile(actor).actions.iter();
    let own = actions.filter(|it| {
        it.held().is_some() && (it.granted_by.is_none() || view.is_available(actor, it))
    });
    let item = |action: &Action| {
        let verb = if view.is_held(actor, action) { "release" } else { "hold" };
        Item {
            label: say!(voice, &format!("menu-{verb}"), action = voice.action(actor, action.id)),
            deed: Deed::Command(format!("{verb} {}", quoted(&action.name))),
        }
    };
    own.map(item).collect()
}
