//! Events as JSON objects, the same in every language. docs/reference/json.md lists them.

use serde_json::{Value, json};

use crate::battle::CompiledScenario;
use crate::dice::{Keep, Percent};
use crate::effects::*;
use crate::event::*;
use crate::terms::*;

pub fn lines(compiled: &CompiledScenario, event: &Event) -> Vec<Value> {
    match event {
        Event::Sort { before, steps } => swaps(compiled, before, steps),
        Event::Reroll(changes) => {
            let each =
                changes.iter().map(|&(target, from, to)| Event::Initiative { target, from, to });
            each.filter_map(|event| line(compiled, &event)).collect()
        }
        _ => Vec::from_iter(line(compiled, event)),
    }
}

fn swaps(compiled: &CompiledScenario, before: &[Place], steps: &[Step]) -> Vec<Value> {
    let mut rows: Vec<_> = before.iter().map(|place| compiled.name(place.id)).collect();
    let swaps = steps.iter().filter(|step| step.swapped).map(|step| {
        let at = step.at as usize;
        rows.swap(at - 1, at);
        json!({"event": "swap", "up": rows[at - 1], "down": rows[at]})
    });
    swaps.collect()
}

/// One object with the fields of both.
pub fn joined(mut first: Value, second: Value) -> Value {
    if let (Some(first), Value::Object(second)) = (first.as_object_mut(), second) {
        first.extend(second);
    }
    first
}

#[rustfmt::skip]
pub fn effect(compiled: &CompiledScenario, effect: &Effect) -> Value {
    let words = &compiled.words;
    let applies_to = match effect.part.applies_to {
        AppliesTo::Everything => json!({}),
        AppliesTo::Stat(stat) => json!({"stat": words.stats[stat.index()]}),
        AppliesTo::Armor => json!({"stat": "armor"}),
        AppliesTo::MaxHealth => json!({"stat": "max_health"}),
        AppliesTo::ToSummon(_) => json!({}),
        AppliesTo::Summoned(id) => json!({"who": compiled.name(id)}),
        AppliesTo::Effects(word) if effect.part.influence().wards_off => json!({"to": words.labels[word.name.index()]}),
        AppliesTo::Roll(roll) => json!({"stat": roll}),
        AppliesTo::AttacksAgainst => json!({"against": true}),
        AppliesTo::Type(kind) => json!({"type": words.types[kind.index()]}),
        AppliesTo::Effects(word) => json!({"ends": words.labels[word.name.index()]}),
    };
    let ends = match effect.ends {
        Ends::Never => json!({}),
        Ends::After(turns) => json!({"turns": turns}),
        Ends::TurnStart(id) => json!({"until_start_of": compiled.name(id)}),
        Ends::TurnEnd(id) => json!({"until_end_of": compiled.name(id)}),
    };
    let dice = effect.part.dice.map_or(json!({}), |dice| json!({"dice": dice.to_string()}));
    let head = json!({"kind": effect.part.kind, "name": label(compiled, effect.name), "amount": effect.part.share().map_or(effect.part.amount.into(), number)});
    let Ties { breaks_on, is_held, is_trait, is_condition } = effect.ties;
    let flags = [("percent", effect.part.is_share), ("concentration", is_held), ("trait", is_trait), ("condition", is_condition)];
    let more = flags.into_iter().filter(|flag| flag.1).map(|(key, _)| json!({key: true}))
        .chain(effect.part.only_while.map(|id| json!({"while": words.whiles[id.index()]})))
        .chain((breaks_on != Breaks::default()).then(|| json!({"breaks_on": breaks_on.list()})));
    [applies_to, dice, ends].into_iter().chain(more).fold(head, joined)
}

/// A whole one has no decimal point.
fn number(percent: Percent) -> Value {
    percent.as_whole().map_or(percent.as_decimal().into(), Value::from)
}

fn label(compiled: &CompiledScenario, name: Option<LabelId>) -> Option<&str> {
    name.map(|name| compiled.words.labels[name.index()].as_str())
}

fn test(test: Option<D20Roll>) -> Value {
    test.map_or(json!({}), |D20Roll { dice, natural, bonus, against }| {
        let edge = match dice.keep {
            Keep::All => None,
            Keep::Highest(_) => Some("advantage"),
            Keep::Lowest(_) => Some("disadvantage"),
        };
        json!({"natural": natural, "bonus": bonus, "total": i64::from(natural) + i64::from(bonus), "against": against, "edge": edge})
    })
}

#[rustfmt::skip]
fn line(compiled: &CompiledScenario, event: &Event) -> Option<Value> {
    let words = &compiled.words;
    let name = |id| compiled.name(id);
    let action = |actor, action| &compiled.action(actor, action).name;
    let text = |text: TextId| &words.texts[text.index()];
    let known = |id, health| (!compiled.profile(id).health_unknown).then_some(health);
    let cause = |cause| match cause {
        Cause::Combatant(source) => json!({"source": name(source), "cause": "action"}),
        Cause::Effect(kind, None) => json!({"source": null, "cause": kind}),
        Cause::Effect(kind, name) => {
            json!({"source": null, "cause": kind, "name": label(compiled, name)})
        }
        Cause::Rest => json!({"source": null, "cause": "rest"}),
        Cause::Referee => json!({"source": null, "cause": "referee"}),
        Cause::DeathSave => json!({"source": null, "cause": "death_save"}),
    };
    let answer = |it: Answer| json!({"actor": name(it.actor), "action": action(it.actor, it.action), "trigger": it.trigger,
        "subject": name(it.subject), "source": it.source.map(name)});
    let (kind, fields) = match *event {
        Event::Order(ref places) | Event::Sort { before: ref places, .. } => {
            let living = places.iter().filter(|place| place.alive).map(|place| name(place.id));
            ("order", json!({"order": living.collect::<Vec<_>>()}))
        }
        Event::Initiative { target, from, to } => ("initiative", json!({"target": name(target), "from": from, "to": to})),
        Event::Round(round) => ("round", json!({"round": round})),
        Event::Turn { turn, actor, why } => {
            let why = match why {
                Why::Own { priority: 0 } => json!({}),
                Why::Own { priority } => json!({"priority": priority}),
                Why::Extra => json!({"extra": true}),
            };
            ("turn", joined(json!({"turn": turn, "actor": actor.map(|place| name(place.id))}), why))
        }
        Event::Thwarted { actor, action: id } => ("thwarted", json!({"actor": name(actor), "action": action(actor, id)})),
        Event::Skip { actor, reason } => ("skip", json!({"actor": name(actor), "reason": word(reason)})),
        Event::Recharge { actor, action: id, roll, needs } => ("recharge", json!({"actor": name(actor), "action": action(actor, id), "roll": roll, "ready": roll >= needs})),
        Event::Wait { actor } => ("wait", json!({"actor": name(actor)})),
        Event::Action { actor, action: id } => {
            let free = compiled.action(actor, id).timing.is_free();
            ("action", json!({"actor": name(actor), "action": action(actor, id), "free": free}))
        }
        Event::Answer(it) => ("action", joined(answer(it), json!({"free": false}))),
        Event::Answered => ("answered", json!({})),
        Event::Cancel { answer: it, succeeds } => ("cancel", joined(answer(it), json!({"cancelled": succeeds}))),
        Event::Prevented { answer: it, amount, left } => ("prevent", joined(answer(it), json!({"amount": amount, "left": left}))),
        Event::Unanswered(limit) => ("limit", json!({"limit": word(limit)})),
        Event::Reminder(DueRoll::Answer(it)) => ("may_answer", answer(it)),
        Event::Reminder(DueRoll::Concentration { holder, difficulty }) => ("must_concentrate", json!({"target": name(holder), "stat": words.stats[difficulty.stat.index()], "dc": difficulty.dc})),
        Event::Refill { actor, stat, to } => ("refill", json!({"actor": name(actor), "stat": words.stats[stat.index()], "left": to})),
        Event::Joins { target } => ("join", json!({"names": [name(target)], "blank": false})),
        Event::Leaves { target } => ("leave", json!({"names": [name(target)]})),
        Event::Working(_) | Event::Reroll(_) | Event::Check { .. } => return None,
        Event::Pool { actor, stat, change, left } => ("pool", json!({"actor": name(actor), "stat": words.stats[stat.index()], "change": change, "left": left})),
        Event::Area { centre, radius, ref inside } => {
            let inside: Vec<_> = inside.iter().map(|id| name(*id)).collect();
            ("area", json!({"centre": name(centre), "radius": radius.units(), "inside": inside}))
        }
        Event::Strike { actor, action: id, strike, target, roll, hit } => {
            let strike = &compiled.action(actor, id).strikes[strike].name;
            let head = json!({"actor": name(actor), "action": action(actor, id), "strike": strike, "target": name(target), "hit": hit != Hit::Miss, "critical": hit.is_critical()});
            match roll {
                HitRoll::Sure => ("strike", head),
                HitRoll::D20(roll) => ("attack", joined(head, test(Some(roll)))),
                HitRoll::Percent(percent) => ("attack", joined(head, json!({"chance": number(percent)}))),
            }
        }
        Event::Save { target, stat, roll, saved } => ("save", joined(json!({"target": name(target), "stat": words.stats[stat.index()], "saved": saved}), test(roll))),
        Event::Rider { actor, name: rider } => ("on_hit", json!({"actor": name(actor), "name": text(rider?)})),
        Event::DamageRoll(DamageRoll { formula, kind, rolled, bonus, halved, defense, amount, .. }) => ("damage_roll", json!({
            "formula": text(formula), "type": (kind != DamageType::UNTYPED).then(|| &words.types[kind.index()]),
            "rolled": rolled, "bonus": bonus, "halved": halved,
            "immune": defense.immune, "resisted": defense.resists > Percent::NONE, "vulnerable": defense.vulnerable > Percent::NONE, "amount": amount,
        })),
        Event::Damage { cause: by, target, amount, absorbed, health, .. } => ("damage", joined(json!({"target": name(target), "amount": amount, "health": known(target, health), "absorbed": absorbed}), cause(by))),
        Event::HealRoll { formula, rolled } => ("heal_roll", json!({"formula": text(formula), "rolled": rolled})),
        Event::Heal { cause: by, target, amount, health } => ("heal", joined(json!({"target": name(target), "amount": amount, "health": known(target, health)}), cause(by))),
        Event::Down { target } => ("down", json!({"target": name(target)})),
        Event::DeathSave { target, natural, successes, failures } => ("death_save", json!({"target": name(target), "natural": natural, "successes": successes, "failures": failures})),
        Event::Stable { target } => ("stable", json!({"target": name(target)})),
        Event::Death { target } => ("death", json!({"target": name(target)})),
        Event::Revive { target, health } => ("revive", json!({"target": name(target), "health": known(target, health)})),
        Event::Effect { target, effect: it } => ("effect", joined(json!({"kind": it.part.kind, "target": name(target)}), effect(compiled, &it))),
        Event::EffectFails { target, kind, name: called, percent } => ("effect_fails", json!({"kind": kind, "target": name(target), "name": label(compiled, called), "chance": number(percent)})),
        Event::SaveAgain { target, effect: it, roll, saved } => {
            let stat = it.save_ends.map(|save| &words.stats[save.stat.index()]);
            ("save", joined(json!({"target": name(target), "stat": stat, "saved": saved, "kind": it.part.kind, "name": label(compiled, it.name)}), test(roll)))
        }
        Event::Concentration { target, stat, roll, saved } => {
            ("save", joined(json!({"target": name(target), "stat": words.stats[stat.index()], "saved": saved, "concentration": true}), test(roll)))
        }
        Event::Expired { target, effect: it } => ("expired", json!({"kind": it.part.kind, "target": name(target), "name": label(compiled, it.name)})),
        Event::Rejected { target, kind, name: called, reason } => ("rejected", json!({"target": name(target), "reason": word(reason), "kind": kind.map_or("heal", word), "name": label(compiled, called)})),
        Event::Element { target, element } => ("element", json!({"element": element, "target": name(target)})),
        Event::Reaction { target, reaction } => ("reaction", json!({"name": format!("{reaction:?}"), "target": name(target)})),
        // A game lists those of the open turn with its choices.
        Event::Reminder(_) => return None,
        Event::Rest(rest) => ("rest", json!({"rest": rest})),
        Event::Renewed { actor, supply, to } => ("renew", json!({"actor": name(actor), "name": compiled.profile(actor).supplies[supply].name, "left": to})),
        Event::Fight => {
            let series = compiled.in_series.as_ref()?;
            ("fight", json!({"number": series.number, "of": series.last, "name": series.name}))
        }
        Event::End(outcome @ Outcome::Won(team)) if compiled.outcome_that_leads_on() == Some(outcome) => ("end", json!({"winner": compiled.team(team).name, "goes_on": true})),
        Event::End(Outcome::Won(team)) => ("end", json!({"winner": compiled.team(team).name})),
        Event::End(Outcome::Draw) => ("end", json!({"winner": null})),
    };
    Some(joined(json!({"event": kind}), fields))
}
