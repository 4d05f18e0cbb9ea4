//! The objects that `play --format jsonl` adds to the battle's events.
//! docs/reference/json.md lists them.

use serde_json::{Value, json};

use super::words;
use crate::analysis::foresight::{Certainty, Foresight, Outlook};
use crate::analysis::preview::Preview;
use crate::battle::compiled::Timing;
use crate::battle::{Choice, Pair};
use crate::play::{Caution, Game, Remark};
use crate::record::Moment;
use crate::terms::{CombatantId, word};
use crate::ui::inspection;
use crate::ui::jsonl::effect;
use crate::ui::localizer::Localizer;
use crate::ui::text::plain;

/// Sent whenever a command is awaited.
pub fn choices(localizer: Localizer, game: &Game) -> Value {
    let moment = game.now();
    let (view, compiled) = (moment.view(), &moment.fight.compiled);
    let actor = moment.state.open.map(|open| open.actor);
    let listed = view.choices().into_iter().map(|choice| match (&choice, actor) {
        (Choice::Act { action, targets }, Some(actor)) => {
            let taken = compiled.action(actor, *action);
            let target = targets.first().copied().or(view.legal_targets(actor, taken).next().map(|one| one.id)).unwrap_or(actor);
            let Preview { chance, damage, healing, attacks } = Preview::of(view, *action, Pair { actor, target });
            json!({"command": words::command(view, &choice), "action": taken.name, "free": taken.timing != Timing::Main,
                "targets": targets.iter().map(|id| compiled.name(*id)).collect::<Vec<_>>(),
                "chance": (chance * 1e9).round() / 1e9, "damage": damage, "healing": healing, "attacks": attacks})
        }
        _ => json!({"command": words::command(view, &choice)}),
    });
    let reminders: Vec<_> =
        game.reminders().iter().map(|it| plain(&words::reminder(localizer, it))).collect();
    json!({"event": "choices", "turn": moment.state.turn, "actor": actor.map(|id| compiled.name(id)),
        "declaring": moment.state.declarer().is_some(), "over": moment.state.outcome.is_some() && !view.leads_on(),
        "choices": listed.chain(view.leads_on().then(|| json!({"command": "fight"}))).collect::<Vec<_>>(), "reminders": reminders})
}

pub fn state(moment: &Moment) -> Value {
    let (compiled, state) = (&moment.fight.compiled, &moment.state);
    let present =
        state.order().list().iter().map(|id| state.one(*id)).filter(|one| !one.is_absent());
    let combatants = present.map(|one| {
        let known = |number| (!compiled.profile(one.id).health_unknown).then_some(number);
        let life = if one.is_standing() { "standing" } else if one.is_scenery() { "scenery" } else if one.is_alive() { "down" } else { "dead" };
        json!({"name": compiled.name(one.id), "team": compiled.team(one.team).name, "initiative": one.initiative(), "armor": moment.view().value(one.id, crate::battle::compiled::Value::Armor),
            "health": known(one.health), "max_health": known(one.max_health), "life": life,
            "damage_taken": (one.is_standing() || known(0).is_some()).then_some(one.max_health - one.health),
            "held": moment.view().held_actions(one.id).map(|action| &action.name).collect::<Vec<_>>(),
            "effects": one.conditions.effects().map(|it| effect(compiled, &it)).collect::<Vec<_>>()})
    });
    json!({"event": "state", "turn": state.turn, "round": state.order().round,
        "actor": state.open.map(|open| compiled.name(open.actor)), "combatants": combatants.collect::<Vec<_>>()})
}

pub fn remark(moment: &Moment, remark: &Remark) -> Value {
    let compiled = &moment.fight.compiled;
    let names = |ids: &[CombatantId]| ids.iter().map(|id| compiled.name(*id)).collect::<Vec<_>>();
    match remark {
        Remark::Joined { ids, is_blank } => {
            json!({"event": "join", "names": names(ids), "blank": is_blank})
        }
        Remark::Left(ids) => json!({"event": "leave", "names": names(ids)}),
        Remark::LeftBehind(names) => json!({"event": "leave", "names": names}),
        Remark::Declares(id) => json!({"event": "declare", "actor": compiled.name(*id)}),
        Remark::Delays(id) => json!({"event": "delay", "actor": compiled.name(*id)}),
        Remark::Recharged(id, action) => {
            json!({"event": "recharge", "actor": compiled.name(*id), "action": compiled.action(*id, *action).name, "roll": null, "ready": true})
        }
        Remark::Holds { owners, action, is_held } => {
            json!({"event": "hold", "names": names(owners), "action": compiled.action(owners[0], *action).name, "held": is_held})
        }
        Remark::Tagged(name) => {
            json!({"event": "tag", "name": compiled.words.labels[name.index()]})
        }
        Remark::Amended(id, action) => {
            json!({"event": "amend", "actor": compiled.name(*id), "action": compiled.action(*id, *action).name})
        }
        Remark::Rolled(dice, total) => json!({"event": "roll", "dice": dice, "total": total}),
    }
}

pub fn sheet(localizer: Localizer, moment: &Moment, id: CombatantId) -> Value {
    let view = moment.view();
    let left = inspection::supplies(view, id)
        .map(|(it, [left, of])| json!({"name": it.name, "left": left, "of": of}));
    let lines = inspection::lines(localizer, view, id).into_iter().map(|line| plain(&line));
    json!({"event": "sheet", "name": view.compiled.name(id), "left": Vec::from_iter(left), "lines": Vec::from_iter(lines)})
}

pub fn preview(moment: &Moment, foresight: Option<&Foresight>) -> Value {
    let (compiled, now) = (&moment.fight.compiled, Outlook::of(moment.view()));
    let turns = |it: &Outlook| {
        Vec::from_iter(
            it.turns
                .iter()
                .map(|turn| json!({"name": compiled.name(turn.id), "lost": turn.is_lost})),
        )
    };
    let after = foresight.map_or(&now, |it| &it.after);
    let present = after.list.iter().filter(|row| !moment.state.one(row.0).is_absent());
    let order = present.map(|row| json!({"name": compiled.name(row.0), "initiative": row.1}));
    json!({"event": "preview", "now": turns(&now), "after": turns(after), "order": Vec::from_iter(order),
        "sure": foresight.is_none_or(|it| it.certainty == Certainty::Sure)})
}

pub fn caution(caution: &Caution, message: &str) -> Value {
    json!({"event": "warning", "code": word(caution), "message": plain(message)})
}

pub fn error(code: impl Into<&'static str>, message: &str) -> Value {
    json!({"event": "error", "code": word(code), "message": plain(message)})
}
