//! A menu and its navigation, with the submenus for actions and targets.

use crate::analysis::preview::Preview;
use crate::battle::compiled::{Reach, TargetRule, Timing};
use crate::battle::{Choice, Pair, View};
use crate::combatant::{Combatant, Life};
use crate::play::rolls::needs_no_target;
use crate::play::{Verb, format_names, format_targets, quoted};
use crate::record::Moment;
use crate::terms::{ActionId, CombatantId, word};
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::play::words;
use crate::ui::sheet::Sheet;
use crate::ui::standings::{health_figure, present_in_order};
use crate::ui::text::{Tone, width};

/// What the targets are being picked for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Action(ActionId),
    /// Any combatant's action, which the program rolls for the referee.
    Roll(CombatantId, ActionId),
    /// A referee's command that takes names as its first argument.
    Edit(Verb),
}

#[derive(Clone, PartialEq)]
pub enum Deed {
    Choose(Choice),
    /// Runs a command line.
    Command(String),
    /// Opens the command line with this text, for the person to finish.
    Type(String),
    /// Opens the list of targets.
    Aim(Purpose),
    /// Opens a referee's list of the actor's actions.
    Actions {
        rolls: bool,
    },
    Target(CombatantId),
    /// Confirms the targets picked so far.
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
    /// Whether it lists actions or targets, which have one row each for their details.
    pub is_a_list: bool,
}

impl Deed {
    /// Takes the action without naming targets.
    pub fn act(action: ActionId) -> Self {
        Self::Choose(Choice::Act { action, targets: Vec::new() })
    }

    /// Has the program roll an action for the referee.
    pub fn roll(view: View, owner: CombatantId, action: ActionId, targets: &[CombatantId]) -> Self {
        let (compiled, action) = (view.compiled, view.compiled.action(owner, action));
        let verb = if action.strikes.iter().any(|it| it.is_attack) { "attack" } else { "cast" };
        let is_the_actors = view.state.open.is_some_and(|open| open.actor == owner);
        let who = if is_the_actors { String::new() } else { quoted(compiled.name(owner)) + " " };
        let on = format_targets(compiled, targets);
        Self::Command(format!("{verb} {who}{}{on}", quoted(&action.name)))
    }
}

impl Menu {
    pub fn new(title: String, items: Vec<Item>) -> Self {
        Self { title, items, cursor: 0, purpose: None, picked: Vec::new(), is_a_list: false }
    }

    /// A referee's list of the actor's actions. With `rolls` the program rolls them. Without, a player
    /// rolls, so only the actions whose cost must be tracked are listed.
    pub fn of_actions(localizer: Localizer, now: &Moment, rolls: bool) -> Option<Self> {
        let (view, actor) = (now.view(), now.view().actor()?);
        let legal: Vec<_> = view.legal_actions().collect();
        let mut actions: Vec<_> = view.compiled.profile(actor).actions.iter().collect();
        actions.retain(|action| {
            if rolls {
                action.timing != Timing::Answer && view.is_available(actor, action)
            } else {
                action.price.is_some() && legal.contains(&action.id)
            }
        });
        // Actions without a cost are used most, so they come first.
        actions.sort_by_key(|it| (it.price.is_some() || it.granted_by.is_some(), !it.is_basic));
        let item = |id| Item {
            label: localizer.action(actor, id),
            deed: if rolls { Deed::Aim(Purpose::Roll(actor, id)) } else { Deed::act(id) },
        };
        let items: Vec<_> = actions.iter().map(|action| item(action.id)).collect();
        let what = say!(localizer, if rolls { "menu-roll" } else { "menu-use" });
        let title = format!("{}: {what}", localizer.name(actor));
        (!items.is_empty()).then(|| Self { is_a_list: true, ..Self::new(title, items) })
    }

    /// The target list of an action, with the cursor on the last of `targets` and the others
    /// picked.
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

    /// The choice that the cursor points to, for the preview. An action with no target picked yet
    /// is previewed on its first legal target.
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
        let can_pick =
            |id: &CombatantId| !self.picked.contains(id) && self.picked.len() < self.room(now).0;
        targets.extend(self.target().filter(can_pick));
        Some(Choice::Act { action, targets })
    }

    fn targets(localizer: Localizer, now: &Moment, purpose: Purpose) -> Self {
        let view = now.view();
        let (title, targets): (_, Vec<_>) = match (purpose, view.actor()) {
            (Purpose::Action(id), Some(actor)) => {
                let legal = view.legal_targets(actor, view.compiled.action(actor, id));
                (localizer.action(actor, id), legal.collect())
            }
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
                (localizer.action(owner, id), all)
            }
            (Purpose::Edit(verb), _) => {
                let fits = |one: &&Combatant| verb == Verb::Remove || one.life != Life::Dead;
                let title = say!(localizer, &format!("menu-{}", word(verb)));
                (title, present_in_order(&now.state).filter(fits).collect())
            }
        };
        let item =
            |one: &Combatant| Item { label: localizer.name(one.id), deed: Deed::Target(one.id) };
        let mut items: Vec<_> = targets.into_iter().map(item).collect();
        if let Purpose::Action(action) = purpose
            && now.state.declarer().is_some()
            && items.len() > 1
        {
            items.push(Item { label: say!(localizer, "menu-aim-later"), deed: Deed::act(action) });
        }
        let title = say!(localizer, "menu-on-whom", what = title);
        Self { purpose: Some(purpose), is_a_list: true, ..Self::new(title, items) }
    }

    /// The text beside an item. It is computed on demand, since only visible rows need it.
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
        let mut parts = match (&item.deed, self.purpose, view.actor()) {
            (Deed::Aim(Purpose::Action(action)), _, Some(actor)) => at_first(*action, actor).into(),
            (&Deed::Target(target), Some(Purpose::Action(action)), Some(actor)) => {
                let [preview, terms] = foreseen(action, Pair { actor, target });
                vec![preview, health(target), terms]
            }
            (&Deed::Aim(Purpose::Roll(id, action)), ..) if self.is_a_list => {
                vec![Sheet { localizer, view, id }.terms_of(view.compiled.action(id, action))]
            }
            (&Deed::Target(target), Some(Purpose::Roll(actor, action)), _) => {
                let preview = Preview::of(view, action, Pair { actor, target });
                vec![words::preview(localizer, preview), health(target)]
            }
            (Deed::Target(target), ..) => vec![health(*target)],
            _ => Vec::new(),
        };
        parts.retain(|part| width(part) > 0);
        parts.join("  ")
    }

    /// The most targets that can be picked, and whether Enter should keep picking until that many
    /// are.
    fn room(&self, now: &Moment) -> (usize, bool) {
        let view = now.view();
        let listed = self.items.iter().filter(|item| matches!(item.deed, Deed::Target(_))).count();
        let (Some(Purpose::Action(id)), Some(actor)) = (self.purpose, view.actor()) else {
            return (listed, false);
        };
        let action = view.compiled.action(actor, id);
        (view.most_targets(actor, action).min(listed), matches!(action.reach, Reach::Several(_)))
    }

    /// Picks or unpicks the target at the cursor.
    pub fn mark(&mut self, localizer: Localizer, now: &Moment) {
        let Some(id) = self.target() else { return };
        match self.picked.iter().position(|picked| *picked == id) {
            Some(at) => _ = self.picked.remove(at),
            None if self.picked.len() < self.room(now).0 => self.picked.push(id),
            None => {}
        }
        self.items.retain(|item| item.deed != Deed::Go);
        if !self.picked.is_empty() {
            self.items.push(Item { label: say!(localizer, "menu-go"), deed: Deed::Go });
        }
    }

    pub fn mark_by_id(&mut self, localizer: Localizer, now: &Moment, id: CombatantId) {
        if let Some(at) = self.items.iter().position(|item| item.deed == Deed::Target(id)) {
            self.cursor = at;
            self.mark(localizer, now);
        }
    }

    /// Handles Enter. Combatants already `marked` in the order count as picked. Returns what the
    /// screen must do, or `None` if the key only moved within the menu.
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
                        if let action = now.fight.compiled.action(owner, id)
                            && needs_no_target(action) =>
                    {
                        self.picked.retain(|_| action.target != TargetRule::Itself);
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

    /// What to do with the picked targets.
    fn command(&self, now: &Moment) -> Option<Deed> {
        let names = format_names(&now.fight.compiled, &self.picked);
        Some(match self.purpose? {
            Purpose::Action(action) => {
                Deed::Choose(Choice::Act { action, targets: self.picked.clone() })
            }
            Purpose::Roll(owner, id) => Deed::roll(now.view(), owner, id, &self.picked),
            Purpose::Edit(Verb::Remove) => Deed::Command(format!("remove {names}")),
            Purpose::Edit(verb) => Deed::Type(format!("{} {names} ", word(verb))),
        })
    }
}
