//! What arrows and Enter can reach. Every item comes down to a line command.

use super::offers;
use crate::analysis::preview::Preview;
use crate::battle::compiled::{Action, CompiledScenario, Reach, TargetRule};
use crate::battle::{Choice, Pair, View};
use crate::combatant::{Combatant, Life};
use crate::play::rolls::needs_no_target;
use crate::play::{Game, quoted};
use crate::record::Moment;
use crate::terms::{ActionId, CombatantId};
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::play::words;
use crate::ui::sheet::Sheet;
use crate::ui::standings::health_figure;
use crate::ui::text::Tone;

/// What the targets are being picked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Action(ActionId),
    /// Anyone's action, which a referee has us roll.
    Roll(CombatantId, ActionId),
    /// A referee's command, which then needs the rest typed.
    Edit(&'static str),
}

#[derive(Clone, PartialEq)]
pub enum Deed {
    Command(String),
    /// The beginning of a command, for the person to finish.
    Type(String),
    Aim(Purpose),
    /// Opens a referee's list of the actor's actions.
    Actions {
        rolls: bool,
    },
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
    /// Of actions or of targets, each with its details.
    pub is_a_list: bool,
}

/// As a command takes them.
pub fn names_for(compiled: &CompiledScenario, ids: &[CombatantId]) -> String {
    Vec::from_iter(ids.iter().map(|id| quoted(compiled.name(*id)))).join(", ")
}

impl Menu {
    pub fn new(title: String, items: Vec<Item>) -> Self {
        Self { title, items, cursor: 0, purpose: None, picked: Vec::new(), is_a_list: false }
    }

    pub fn of(localizer: Localizer, game: &Game) -> Self {
        let now = game.now();
        let item = |id: &str, deed| Item { label: say!(localizer, &format!("menu-{id}")), deed };
        let command = |id: &str, line: &str| item(id, Deed::Command(line.into()));
        let (view, mut items) = (now.view(), Vec::new());
        let title = match (now.state.outcome, now.state.open) {
            (Some(outcome), _) => crate::ui::standings::verdict(localizer, &now.state, outcome),
            (None, Some(open)) => words::heading(localizer, open),
            (None, None) if offers::seems_over(now) => {
                say!(localizer, "menu-between")
            }
            (None, None) => say!(localizer, "menu-setup"),
        };
        let actions = view
            .actor()
            .into_iter()
            .flat_map(|actor| view.legal_actions().map(move |id| (actor, id)));
        if now.state.outcome.is_some() {
            items.extend(view.leads_on().then(|| Item {
                label: say!(localizer, "menu-go-on", fight = localizer.next_fight()),
                deed: Deed::Command("fight".into()),
            }));
            items.extend([
                command("again", "again"),
                command("undo", "undo"),
                command("quit", "quit"),
            ]);
        } else if view.compiled.refereed && now.state.declarer().is_some() {
            items.push(command("no-priority", "next"));
            items.extend(actions.map(|(actor, action)| Item {
                label: localizer.action(actor, action),
                deed: Deed::Command(words::command(
                    view,
                    &Choice::Act { action, targets: Vec::new() },
                )),
            }));
        } else if view.compiled.refereed {
            items = offers::items(localizer, game);
        } else {
            let mut actions: Vec<_> = actions.collect();
            // The plain attack is last for tactics, and what a person reaches for first.
            if let Some(at) =
                actions.iter().position(|it| view.compiled.action(it.0, it.1).is_basic)
            {
                actions[..=at].rotate_right(1);
            }
            items.extend(actions.into_iter().map(|(actor, id)| Item {
                label: localizer.action(actor, id),
                deed: Deed::Aim(Purpose::Action(id)),
            }));
            let wait = if now.state.declarer().is_some() { "declare-nothing" } else { "wait" };
            let must_act = view.is_bound()
                && view.actor().is_some_and(|it| view.declared_action(it).is_some());
            items.extend((!must_act).then(|| command(wait, "next")));
            items.push(command("auto", "auto"));
            items.extend(view.actor().into_iter().flat_map(|actor| holds(localizer, view, actor)));
        }
        Self::new(title, items)
    }

    /// With the cursor on the last of these, and the others picked.
    pub fn aimed(
        localizer: Localizer,
        now: &Moment,
        action: ActionId,
        targets: &[CombatantId],
    ) -> Self {
        let mut menu = Self::targets(localizer, now, Purpose::Action(action));
        if let Some((last, others)) = targets.split_last() {
            menu.cursor =
                menu.items.iter().position(|it| it.deed == Deed::Target(*last)).unwrap_or(0);
            menu.picked = others.into();
        }
        menu
    }

    pub fn target(&self) -> Option<CombatantId> {
        if let Deed::Target(id) = self.items.get(self.cursor)?.deed { Some(id) } else { None }
    }

    /// What the cursor is on the way to. An action that is not aimed yet has its first target.
    pub fn choice(&self, now: &Moment) -> Option<Choice> {
        let (view, mut targets) = (now.view(), self.picked.clone());
        let action = match (&self.items.get(self.cursor)?.deed, self.purpose) {
            (&Deed::Aim(Purpose::Action(id)), _) => {
                let (actor, action) = (view.actor()?, view.compiled.action(view.actor()?, id));
                let first =
                    view.legal_targets(actor, action).take(view.most_targets(actor, action).min(1));
                targets.extend(first.map(|one| one.id));
                id
            }
            (_, Some(Purpose::Action(id))) => id,
            _ => return None,
        };
        targets.extend(
            self.target()
                .filter(|id| !self.picked.contains(id) && self.picked.len() < self.room(now).0),
        );
        Some(Choice::Act { action, targets })
    }

    fn targets(localizer: Localizer, now: &Moment, purpose: Purpose) -> Self {
        let view = now.view();
        let (title, ids): (_, Vec<_>) = match (purpose, view.actor()) {
            (Purpose::Action(id), Some(actor)) => (
                localizer.action(actor, id),
                view.legal_targets(actor, view.compiled.action(actor, id))
                    .map(|one| one.id)
                    .collect(),
            ),
            (Purpose::Action(_), None) => Default::default(),
            (Purpose::Roll(owner, id), _) => {
                let action = view.compiled.action(owner, id);
                let listed = now.state.order().list().iter().map(|id| now.state.one(*id));
                let can_be_meant = |one: &&Combatant| match action.target {
                    TargetRule::Fallen => one.lies_fallen(),
                    _ => one.can_be_struck(),
                };
                let mut all: Vec<_> = listed.filter(can_be_meant).collect();
                let is_an_enemy = |one: &Combatant| one.team != now.state.one(owner).team;
                let harms = action.may_aim_at_enemies();
                all.sort_by_key(|one| (is_an_enemy(one) != harms, harms && one.id == owner));
                (localizer.action(owner, id), all.into_iter().map(|one| one.id).collect())
            }
            (Purpose::Edit(verb), _) => {
                let fits = |id: &&CombatantId| {
                    !now.state.one(**id).is_absent()
                        && (verb == "remove" || now.state.one(**id).life != Life::Dead)
                };
                (
                    say!(localizer, &format!("menu-{verb}")),
                    now.state.order().list().iter().filter(fits).copied().collect(),
                )
            }
        };
        let mut items: Vec<_> = ids
            .into_iter()
            .map(|id| Item { label: localizer.name(id), deed: Deed::Target(id) })
            .collect();
        if let (Purpose::Action(action), Some(_), 2..) =
            (purpose, now.state.declarer(), items.len())
        {
            let line = words::command(view, &Choice::Act { action, targets: Vec::new() });
            items
                .push(Item { label: say!(localizer, "menu-aim-later"), deed: Deed::Command(line) });
        }
        let title = say!(localizer, "menu-on-whom", what = title);
        Self { purpose: Some(purpose), is_a_list: true, ..Self::new(title, items) }
    }

    /// Worked out only for the rows in view.
    pub fn detail(&self, localizer: Localizer, now: &Moment, item: &Item) -> String {
        let view = now.view();
        let foreseen = |action, pair| {
            let preview = words::preview(localizer, Preview::of(view, action, pair));
            [preview, Tone::Faint.on(words::terms(localizer, view, action, pair))]
        };
        let at_first = |action, actor| {
            let first = view.legal_targets(actor, view.compiled.action(actor, action)).next();
            foreseen(action, Pair { actor, target: first.map_or(actor, |one| one.id) })
        };
        let health = |id| {
            let one = now.state.one(id);
            Tone::Faint.on(health_figure(localizer, one.health, one))
        };
        let parts = match (&item.deed, self.purpose, view.actor()) {
            (Deed::Aim(Purpose::Action(action)), _, Some(actor)) => at_first(*action, actor).into(),
            (&Deed::Target(target), Some(Purpose::Action(action)), Some(actor)) => {
                let [preview, terms] = foreseen(action, Pair { actor, target });
                vec![preview, health(target), terms]
            }
            (&Deed::Aim(Purpose::Roll(id, action)), ..) if self.is_a_list => {
                vec![Sheet { localizer, view, id }.terms_of(view.compiled.action(id, action))]
            }
            (&Deed::Target(target), Some(Purpose::Roll(actor, action)), _) => {
                vec![
                    words::preview(localizer, Preview::of(view, action, Pair { actor, target })),
                    health(target),
                ]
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
                let action = view.compiled.action(actor, id);
                (
                    view.most_targets(actor, action).min(listed),
                    matches!(action.reach, Reach::Several(_)),
                )
            }
            _ => (listed, false),
        }
    }

    /// Picks the target at the cursor, or lets it go again.
    pub fn mark(&mut self, localizer: Localizer, now: &Moment) {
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
                .then(|| Item { label: say!(localizer, "menu-go"), deed: Deed::Go }),
        );
    }

    pub fn mark_by_id(&mut self, localizer: Localizer, now: &Moment, id: CombatantId) {
        if let Some(at) = self.items.iter().position(|item| item.deed == Deed::Target(id)) {
            self.cursor = at;
            self.mark(localizer, now);
        }
    }

    /// Enter. Those who are `marked` in the order need no picking. `None` if it only moved on
    /// within the menu.
    pub fn enter(
        &mut self,
        localizer: Localizer,
        now: &Moment,
        marked: &[CombatantId],
    ) -> Option<Deed> {
        match self.items.get(self.cursor)?.deed.clone() {
            Deed::Actions { rolls } => {
                *self = Self::of_actions(localizer, now, rolls)?;
                None
            }
            Deed::Aim(purpose) => {
                *self = Self { picked: marked.into(), ..Self::targets(localizer, now, purpose) };
                let is_aimed = match purpose {
                    Purpose::Action(_) => self.room(now).0 == 0,
                    Purpose::Roll(owner, id)
                        if needs_no_target(now.fight.compiled.action(owner, id)) =>
                    {
                        self.picked.retain(|_| {
                            now.fight.compiled.action(owner, id).target != TargetRule::Itself
                        });
                        true
                    }
                    _ => !marked.is_empty(),
                };
                is_aimed.then(|| self.command(now))?
            }
            Deed::Target(id) => {
                let (most, gathers) = self.room(now);
                if gathers || !self.picked.contains(&id) {
                    self.mark(localizer, now);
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
        let names = names_for(&now.fight.compiled, &self.picked);
        Some(match self.purpose? {
            Purpose::Action(action) => Deed::Command(words::command(
                now.view(),
                &Choice::Act { action, targets: self.picked.clone() },
            )),
            Purpose::Roll(owner, id) => {
                Deed::Command(offers::roll(now.view(), owner, id, &self.picked))
            }
            Purpose::Edit("remove") => Deed::Command(format!("remove {names}")),
            Purpose::Edit(verb) => Deed::Type(format!("{verb} {names} ")),
        })
    }
}

/// For each triggered action of the actor's that a person may hold or release.
fn holds(localizer: Localizer, view: View, actor: CombatantId) -> Vec<Item> {
    let actions = view.compiled.profile(actor).actions.iter();
    let own = actions.filter(|it| {
        it.held().is_some()
            && (it.granted_by.is_none() || view.is_available(actor, it))
            && (!it.is_for_a_rest() || view.compiled.in_series.is_some())
    });
    let item = |action: &Action| {
        let verb = if view.is_held(actor, action) { "release" } else { "hold" };
        Item {
            label: say!(
                localizer,
                &format!("menu-{verb}"),
                action = localizer.action(actor, action.id)
            ),
            deed: Deed::Command(format!("{verb} {}", quoted(&action.name))),
        }
    };
    own.map(item).collect()
}
