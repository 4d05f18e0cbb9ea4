//! A referee's menus: what is due or on offer, the actor's actions, and the edits.

use indexmap::IndexMap;

use super::menu::{Deed, Item, Menu, Purpose, names_for};
use crate::battle::compiled::{TargetRule, Timing};
use crate::battle::rulings::answers_offered;
use crate::battle::{Choice, View};
use crate::combatant::Combatant;
use crate::event::{Answer, DueRoll};
use crate::play::reminders::Reminder;
use crate::play::rolls::needs_no_target;
use crate::play::{Game, quoted};
use crate::record::Moment;
use crate::terms::{ActionId, CombatantId, Outcome};
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::play::words;

const EDITS: [&str; 8] = ["damage", "heal", "shield", "check", "tag", "untag", "init", "remove"];
const PAUSES: [&str; 2] = ["fight", "rest"];

/// The line that rolls an action.
pub fn roll(view: View, owner: CombatantId, action: ActionId, targets: &[CombatantId]) -> String {
    let (compiled, action) = (view.compiled, view.compiled.action(owner, action));
    let verb = if action.strikes.iter().any(|it| it.is_attack) { "attack" } else { "cast" };
    let is_the_actors = view.state.open.is_some_and(|open| open.actor == owner);
    let who = if is_the_actors { String::new() } else { quoted(compiled.name(owner)) + " " };
    let on = if targets.is_empty() {
        String::new()
    } else {
        format!(" on {}", names_for(compiled, targets))
    };
    format!("{verb} {who}{}{on}", quoted(&action.name))
}

fn answer(localizer: Localizer, view: View, it: Answer) -> Item {
    let (owner, action) = (it.actor, view.compiled.action(it.actor, it.action));
    let at = |target: Option<CombatantId>| {
        Deed::Command(roll(view, owner, action.id, target.as_slice()))
    };
    let amends = it.trigger.comes_before()
        && (needs_no_target(action) || action.target.is_of_the_occasion());
    let deed = match action.target {
        _ if amends => Deed::Command(format!(
            "answer {} {}",
            quoted(view.compiled.name(owner)),
            quoted(&action.name)
        )),
        TargetRule::Subject => at(Some(it.subject)),
        TargetRule::Source if it.source.is_some() => at(it.source),
        _ => Deed::Aim(Purpose::Roll(owner, action.id)),
    };
    Item {
        label: format!("{}: {}", localizer.name(owner), localizer.action(owner, action.id)),
        deed,
    }
}

/// What the last move has called for, and what this turn does.
fn offers(localizer: Localizer, game: &Game) -> Vec<Item> {
    let (view, mut items, mut answers) = (game.now().view(), Vec::new(), IndexMap::new());
    let name = |id| quoted(view.compiled.name(id));
    let mut offer = |label, line| items.push(Item { label, deed: line });
    for due in game.due() {
        match due {
            DueRoll::Answer(it) => _ = answers.entry((it.actor, it.action)).or_insert(it),
            DueRoll::Concentration { holder, difficulty } if view.is_concentrating(holder) => {
                let (who, dc) = (localizer.name(holder), difficulty.dc);
                let roll = Deed::Command(format!("check {} concentration {dc}", name(holder)));
                offer(say!(localizer, "menu-concentrate", who = &who, dc = dc), roll);
                let lose = Deed::Command(format!("untag {} concentration", name(holder)));
                offer(say!(localizer, "menu-lose-concentration", who = who), lose);
            }
            _ => {}
        }
    }
    for reminder in game.reminders() {
        match reminder {
            Reminder::DeathSave(id) => offer(
                say!(localizer, "menu-deathsave"),
                Deed::Type(format!("deathsave {} ", name(id))),
            ),
            Reminder::Recharge { actor, action, .. } => {
                let line =
                    format!("recharge {}", quoted(&view.compiled.action(actor, action).name));
                offer(
                    say!(localizer, "remark-recharged", action = localizer.action(actor, action)),
                    Deed::Command(line),
                )
            }
            Reminder::Regeneration { bearer, amount, is_stopped: false } => {
                let line = format!("heal {} {amount}", name(bearer));
                offer(say!(localizer, "menu-regenerate", amount = amount), Deed::Command(line))
            }
            _ => {}
        }
    }
    let at_its_end = answers_offered(&view.rehearse_turn());
    answers.extend(at_its_end.into_iter().map(|it| ((it.actor, it.action), it)));
    let is_left =
        |it: &Answer| view.is_available(it.actor, view.compiled.action(it.actor, it.action));
    items.extend(answers.into_values().filter(is_left).map(|it| answer(localizer, view, it)));
    items
}

/// One team stands, and another has fallen. Whether that ends the fight is the referee's to say.
pub fn seems_over(now: &Moment) -> bool {
    let Some(Outcome::Won(team)) = now.state.last_team_standing() else { return false };
    let is_beaten = |one: &Combatant| one.team != team && !one.is_absent();
    now.state.turn > 0 && now.state.combatants().iter().any(is_beaten)
}

pub fn items(localizer: Localizer, game: &Game) -> Vec<Item> {
    let now = game.now();
    let item = |id: &str, deed| Item { label: say!(localizer, &format!("menu-{id}")), deed };
    let command = |id: &str, line: &str| item(id, Deed::Command(line.into()));
    let anyone = now.state.combatants().iter().any(|one| !one.is_absent());
    let typed = |verb: &str| item(verb, Deed::Type(format!("{verb} ")));
    let mut items = offers(localizer, game);
    let seems_over = seems_over(now);
    items.extend(PAUSES.into_iter().filter(|_| seems_over).map(typed));
    items
        .extend(anyone.then(|| command(if now.state.turn > 0 { "next" } else { "begin" }, "next")));
    for (id, rolls) in [("roll", true), ("use", false)] {
        items.extend(
            Menu::of_actions(localizer, now, rolls).map(|_| item(id, Deed::Actions { rolls })),
        );
    }
    items.extend(
        EDITS.iter().filter(|_| anyone).map(|verb| item(verb, Deed::Aim(Purpose::Edit(verb)))),
    );
    items.extend(now.state.open.map(|_| command("delay", "delay")));
    items.push(typed("add"));
    items.extend(PAUSES.into_iter().filter(|_| now.state.turn > 0 && !seems_over).map(typed));
    items
}

impl Menu {
    /// The actor's: to be rolled here, or else those that must be paid for when the dice are a player's.
    pub fn of_actions(localizer: Localizer, now: &Moment, rolls: bool) -> Option<Self> {
        let (view, actor) = (now.view(), now.view().actor()?);
        let legal: Vec<_> = view.legal_actions().collect();
        let mut own: Vec<_> = (view.compiled.profile(actor).actions.iter())
            .filter(|it| match rolls {
                true => it.timing != Timing::Answer && view.is_available(actor, it),
                false => it.price.is_some() && legal.contains(&it.id),
            })
            .collect();
        // What costs nothing is what a referee reaches for first.
        own.sort_by_key(|it| (it.price.is_some() || it.granted_by.is_some(), !it.is_basic));
        let item = |action: ActionId| {
            let mark = || {
                Deed::Command(words::command(view, &Choice::Act { action, targets: Vec::new() }))
            };
            let deed = if rolls { Deed::Aim(Purpose::Roll(actor, action)) } else { mark() };
            Item { label: localizer.action(actor, action), deed }
        };
        let items: Vec<_> = own.into_iter().map(|it| item(it.id)).collect();
        let title = format!(
            "{}: {}",
            localizer.name(actor),
            say!(localizer, if rolls { "menu-roll" } else { "menu-use" })
        );
        (!items.is_empty()).then(|| Self { is_a_list: true, ..Self::new(title, items) })
    }
}
