//! The objects that `play --format jsonl` adds to the battle's events.
//! docs/reference/events.md lists them.

use indexmap::IndexMap;
use serde::Serialize;

use super::format;
use crate::analysis::advice::Advice;
use crate::analysis::estimate::Estimate;
use crate::analysis::order_preview::{Certainty, OrderForecast, OrderPreview, UpcomingTurn};
use crate::analysis::strike_preview::StrikePreview;
use crate::battle::compiled::{Attribute, Timing};
use crate::battle::{Choice, Pair, View};
use crate::combatant::Combatant;
use crate::dice::Number;
use crate::play::{Game, Notice, format_choice, present_in_order};
use crate::record::Snapshot;
use crate::terms::{CombatantId, StatId};
use crate::ui::inspection;
use crate::ui::jsonl::{EffectJson, EventJson, effect_json};
use crate::ui::localizer::Localizer;
use crate::ui::text::strip_styles;

/// The names and the order of the fields are part of the output format.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[rustfmt::skip]
pub enum PlayJson<'a> {
    Choices {
        turn: u32, actor: Option<&'a str>, declaring: bool, over: bool,
        choices: Vec<ChoiceJson<'a>>, reminders: Vec<String>,
    },
    State { turn: u32, round: u32, actor: Option<&'a str>, combatants: Vec<CombatantJson<'a>> },
    Sheet { name: &'a str, left: Vec<ItemJson<'a>>, lines: Vec<String> },
    Preview { now: Vec<ItemJson<'a>>, after: Vec<ItemJson<'a>>, order: Vec<ItemJson<'a>>, sure: bool },
    Odds { teams: Vec<ItemJson<'a>> },
    Hint { command: String, win: f64, exact: bool },
    Declare { actor: &'a str },
    Delay { actor: &'a str },
    Hold { names: Vec<&'a str>, action: &'a str, held: bool },
    Tag { name: &'a str },
    Amend { actor: &'a str, action: &'a str },
    Roll { dice: &'a str, total: i32 },
    Level { names: Vec<&'a str> },
    Undo { command: &'a str },
    Redo { command: &'a str },
    Help { commands: Vec<String> },
    Saved { path: Option<String> },
    Warning { code: &'a str, message: String },
    Error { code: &'a str, message: String },
    /// A command's result that has the form of one of the battle's own events.
    #[serde(untagged)]
    Battle(EventJson<'a>),
}

/// An item of one of the lists in a `PlayJson`.
#[derive(Serialize)]
#[serde(untagged)]
pub enum ItemJson<'a> {
    Resource { name: &'a str, left: Number, of: Number },
    Turn { name: &'a str, lost: bool },
    OrderRow { name: &'a str, initiative: i32 },
    TeamOdds { name: &'a str, win: f64, low: f64, high: f64 },
}

#[derive(Serialize)]
#[serde(untagged)]
#[rustfmt::skip]
pub enum ChoiceJson<'a> {
    Action {
        command: String, action: &'a str, free: bool, targets: Vec<&'a str>,
        chance: f64, damage: Option<[i32; 2]>, healing: Option<[i32; 2]>, attacks: i32,
    },
    Other { command: String },
}

#[derive(Serialize)]
pub struct CombatantJson<'a> {
    name: &'a str,
    team: &'a str,
    initiative: i32,
    armor: i32,
    health: Option<i32>,
    max_health: Option<i32>,
    life: &'a str,
    damage_taken: Option<i32>,
    held: Vec<&'a str>,
    effects: Vec<EffectJson<'a>>,
    stats: IndexMap<&'a str, Number>,
    #[serde(skip_serializing_if = "Option::is_none")]
    at: Option<[Number; 2]>,
}

/// Sent whenever a command is expected.
pub fn choices<'a>(localizer: Localizer, game: &'a Game) -> PlayJson<'a> {
    let (view, state) = (game.now().view(), &game.now().state);
    let mut choices: Vec<_> = view.choices().iter().map(|legal| choice(view, legal)).collect();
    if view.has_next_fight() {
        choices.push(ChoiceJson::Other { command: "fight".into() });
    }
    let reminders = game.reminders().into_iter().map(|due| format::reminder(localizer, &due));
    PlayJson::Choices {
        turn: state.turn,
        actor: state.open.map(|open| view.compiled.name(open.actor)),
        declaring: state.declarer().is_some(),
        over: state.outcome.is_some() && !view.has_next_fight(),
        choices,
        reminders: reminders.map(|text| strip_styles(&text)).collect(),
    }
}

fn choice<'a>(view: View<'a>, choice: &Choice) -> ChoiceJson<'a> {
    let command = format_choice(view, choice);
    let (Choice::Act { action, targets }, Some(open)) = (choice, view.state.open) else {
        return ChoiceJson::Other { command };
    };
    let (actor, rule) = (open.actor, view.compiled.action(open.actor, *action));
    let first_legal = view.legal_targets(actor, rule).next().map(|combatant| combatant.id);
    let target = targets.first().copied().or(first_legal).unwrap_or(actor);
    let preview = StrikePreview::new(view, *action, Pair { actor, target });
    ChoiceJson::Action {
        command,
        action: &rule.name,
        free: rule.timing != Timing::Main,
        targets: targets.iter().map(|id| view.compiled.name(*id)).collect(),
        chance: (preview.chance * 1e9).round() / 1e9,
        damage: preview.damage,
        healing: preview.healing,
        attacks: preview.attacks,
    }
}

pub fn state(snapshot: &Snapshot) -> PlayJson<'_> {
    let (view, state) = (snapshot.view(), &snapshot.state);
    let combatants = present_in_order(state).map(|combatant| combatant_json(snapshot, combatant));
    PlayJson::State {
        turn: state.turn,
        round: state.order().round,
        actor: state.open.map(|open| view.compiled.name(open.actor)),
        combatants: combatants.collect(),
    }
}

/// The present values, with effects, of the stats that a combatant lists or has gained.
fn stats(snapshot: &Snapshot, id: CombatantId) -> IndexMap<&str, Number> {
    let (view, def) = (snapshot.view(), snapshot.fight.definition(id));
    let attributes = (0..).map(|index| Attribute::Stat(StatId::from_index(index)));
    let named = view.compiled.symbols.stats.iter().zip(attributes);
    let named = named.filter(|(_, stat)| !view.compiled.is_place(*stat));
    let all = named.map(|(name, stat)| (name.as_str(), view.value(id, stat)));
    let is_listed = |name| snapshot.fight.scenario.has_stat(def, name);
    all.filter(|(name, value)| !value.is_zero() || is_listed(name)).collect()
}

fn combatant_json<'a>(snapshot: &'a Snapshot, combatant: &Combatant) -> CombatantJson<'a> {
    let (view, id) = (snapshot.view(), combatant.id);
    let compiled = view.compiled;
    let is_known = !compiled.template(id).health_unknown;
    let life = match combatant {
        _ if combatant.is_standing() => "standing",
        _ if combatant.is_scenery() => "scenery",
        _ if combatant.is_alive() => "down",
        _ => "dead",
    };
    let (damage_taken, place) = (combatant.max_health - combatant.health, view.place(id));
    CombatantJson {
        name: compiled.name(id),
        team: &compiled.team(combatant.team).name,
        initiative: combatant.initiative(),
        armor: view.attribute(id, Attribute::Armor),
        health: is_known.then_some(combatant.health),
        max_health: is_known.then_some(combatant.max_health),
        life,
        damage_taken: (is_known || combatant.is_standing()).then_some(damage_taken),
        held: view.held_actions(id).map(|action| &*action.name).collect(),
        effects: combatant.effects.iter().map(|active| effect_json(compiled, &active)).collect(),
        stats: stats(snapshot, id),
        at: compiled.place_stats.map(|_| [place.x.exact_units(), place.y.exact_units()]),
    }
}

pub fn notice<'a>(snapshot: &'a Snapshot, notice: &'a Notice) -> PlayJson<'a> {
    let compiled = &snapshot.fight.compiled;
    let name = |id: &CombatantId| compiled.name(*id);
    let names = |ids: &[CombatantId]| ids.iter().map(name).collect();
    let action_name = |id: &CombatantId, action| &*compiled.action(*id, action).name;
    match notice {
        Notice::Joined { ids, is_blank } => {
            PlayJson::Battle(EventJson::Join { names: names(ids), blank: *is_blank })
        }
        Notice::Left(ids) => PlayJson::Battle(EventJson::Leave { names: names(ids) }),
        Notice::LeftBehind(names) => {
            PlayJson::Battle(EventJson::Leave { names: names.iter().map(String::as_str).collect() })
        }
        Notice::Declared(id) => PlayJson::Declare { actor: name(id) },
        Notice::Delayed(id) => PlayJson::Delay { actor: name(id) },
        Notice::Recharged(id, action) => {
            let (actor, action) = (name(id), action_name(id, *action));
            PlayJson::Battle(EventJson::Recharge { actor, action, roll: None, ready: true })
        }
        Notice::HoldChanged { owners, action, is_held } => {
            let action = action_name(&owners[0], *action);
            PlayJson::Hold { names: names(owners), action, held: *is_held }
        }
        Notice::Tagged(label) => PlayJson::Tag { name: &compiled.symbols.labels[label.index()] },
        Notice::Amended(id, action) => {
            PlayJson::Amend { actor: name(id), action: action_name(id, *action) }
        }
        Notice::NewLevel(ids) => PlayJson::Level { names: names(ids) },
        Notice::Rolled(dice, total) => PlayJson::Roll { dice, total: *total },
    }
}

pub fn sheet<'a>(view: View<'a>, id: CombatantId, lines: &[String]) -> PlayJson<'a> {
    let left = inspection::resources(view, id).map(|(resource, [left, of])| ItemJson::Resource {
        name: &resource.name,
        left,
        of,
    });
    let lines = lines.iter().map(|line| strip_styles(line)).collect();
    PlayJson::Sheet { name: view.compiled.name(id), left: left.collect(), lines }
}

pub fn preview<'a>(snapshot: &'a Snapshot, preview: Option<&OrderPreview>) -> PlayJson<'a> {
    let (compiled, now) = (&snapshot.fight.compiled, OrderForecast::new(snapshot.view()));
    let turn = |turn: &UpcomingTurn| ItemJson::Turn {
        name: compiled.name(turn.id),
        lost: turn.is_skipped,
    };
    let turns = |forecast: &OrderForecast| forecast.turns.iter().map(turn).collect();
    let after = preview.map_or(&now, |preview| &preview.after);
    let present = after.order.iter().filter(|(id, _)| !snapshot.state.combatant(*id).is_absent());
    let order =
        present.map(|&(id, initiative)| ItemJson::OrderRow { name: compiled.name(id), initiative });
    let sure = preview.is_none_or(|preview| preview.certainty == Certainty::Sure);
    PlayJson::Preview { now: turns(&now), after: turns(after), order: order.collect(), sure }
}

pub fn odds<'a>(snapshot: &'a Snapshot, chances: &[Estimate]) -> PlayJson<'a> {
    let teams = snapshot.fight.compiled.teams.iter().zip(chances).map(|(team, win)| {
        ItemJson::TeamOdds { name: &team.name, win: win.value, low: win.low, high: win.high }
    });
    PlayJson::Odds { teams: teams.collect() }
}

pub fn hint(snapshot: &Snapshot, advice: &Advice) -> PlayJson<'static> {
    let best = &advice.options[0];
    let command = format_choice(snapshot.view(), &best.choice);
    PlayJson::Hint { command, win: best.win.value, exact: best.win.is_exact() }
}
