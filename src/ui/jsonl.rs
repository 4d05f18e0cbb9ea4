//! Converts events to JSON objects, which are the same in every language. docs/reference/events.md
//! lists them.

use serde::Serialize;
use serde_json::Value;

use crate::battle::CompiledScenario;
use crate::dice::{Keep, Number, Percent};
use crate::effects::*;
use crate::event::*;
use crate::terms::*;

/// The names and the order of the fields are part of the output format.
#[derive(Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
#[rustfmt::skip]
pub enum EventJson<'a> {
    Order { order: Vec<&'a str> },
    Swap { up: &'a str, down: &'a str },
    Initiative { target: &'a str, from: i32, to: i32 },
    Round { round: u32 },
    Turn { turn: u32, actor: Option<&'a str>, #[serde(flatten)] reason: Option<TurnReasonJson> },
    Thwarted { actor: &'a str, action: &'a str },
    Skip { actor: &'a str, reason: &'a str },
    Recharge { actor: &'a str, action: &'a str, roll: Option<i32>, ready: bool },
    Cast { actor: &'a str, action: &'a str, time: i32 },
    Wait { actor: &'a str },
    Move { target: &'a str, how: &'a str, other: &'a str, from: f64, to: f64 },
    Action { #[serde(flatten)] action: ActionJson<'a>, free: bool },
    Answered,
    Cancel { #[serde(flatten)] action: ActionJson<'a>, cancelled: bool },
    Prevent { #[serde(flatten)] action: ActionJson<'a>, amount: i32, left: i32 },
    Limit { limit: &'a str },
    Defended { target: &'a str, entered: i32, immune: bool, resisted: bool, vulnerable: bool },
    MayAnswer(ActionJson<'a>),
    MustConcentrate { target: &'a str, stat: &'a str, dc: i32 },
    Refill { actor: &'a str, stat: &'a str, left: Number },
    Join { names: Vec<&'a str>, blank: bool },
    Leave { names: Vec<&'a str> },
    Transform { target: &'a str, form: Option<&'a str>, health: Option<i32> },
    Pool { actor: &'a str, stat: &'a str, change: Number, left: Number },
    Area { centre: &'a str, radius: f64, inside: Vec<&'a str> },
    Strike(StrikeJson<'a>),
    Attack(StrikeJson<'a>),
    Save {
        target: &'a str, stat: Option<&'a str>, saved: bool,
        #[serde(flatten)] purpose: Option<SavePurpose<'a>>,
        #[serde(flatten)] roll: Option<RollJson>,
    },
    OnHit { actor: &'a str, name: &'a str },
    DamageRoll {
        formula: &'a str, r#type: Option<&'a str>, rolled: i32, bonus: i32, halved: bool,
        immune: bool, resisted: bool, vulnerable: bool, amount: i32,
        #[serde(skip_serializing_if = "Option::is_none")] actor_multiplier: Option<Number>,
        #[serde(skip_serializing_if = "Option::is_none")] target_multiplier: Option<Number>,
    },
    Damage {
        target: &'a str, amount: i32, health: Option<i32>, absorbed: i32,
        #[serde(flatten)] cause: CauseJson<'a>,
    },
    HealRoll { formula: &'a str, rolled: i32 },
    Heal { target: &'a str, amount: i32, health: Option<i32>, #[serde(flatten)] cause: CauseJson<'a> },
    Down { target: &'a str },
    DeathSave { target: &'a str, natural: Option<i32>, bonus: i32, successes: u8, failures: u8 },
    Stable { target: &'a str },
    Death { target: &'a str },
    Revive { target: &'a str, health: Option<i32> },
    Effect(EffectJson<'a>),
    EffectFails { kind: EffectType, target: &'a str, name: Option<&'a str>, chance: Value },
    Expired { kind: EffectType, target: &'a str, name: Option<&'a str> },
    Rejected { target: &'a str, reason: &'a str, kind: &'a str, name: Option<&'a str> },
    Element { element: Element, target: &'a str },
    Reaction { name: String, target: &'a str },
    Rest { rest: Rest },
    Renew { actor: &'a str, name: &'a str, left: Number },
    Fight { number: u32, of: u32, name: &'a str },
    End { winner: Option<&'a str>, #[serde(skip_serializing_if = "is_false")] goes_on: bool },
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
pub enum TurnReasonJson {
    Priority(i32),
    Extra(bool),
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum ActionJson<'a> {
    Chosen {
        actor: &'a str,
        action: &'a str,
    },
    Triggered {
        actor: &'a str,
        action: &'a str,
        trigger: Trigger,
        subject: &'a str,
        source: Option<&'a str>,
    },
}

#[derive(Serialize)]
pub struct StrikeJson<'a> {
    actor: &'a str,
    action: &'a str,
    strike: Option<&'a str>,
    target: &'a str,
    hit: bool,
    critical: bool,
    #[serde(flatten)]
    roll: Option<RollJson>,
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum RollJson {
    D20 { natural: i32, bonus: i32, total: i64, against: i32, edge: Option<&'static str> },
    Percent { chance: Value },
}

#[derive(Serialize)]
#[serde(untagged)]
pub enum SavePurpose<'a> {
    EndEffect { kind: EffectType, name: Option<&'a str> },
    KeepConcentration { concentration: bool },
}

#[derive(Serialize)]
pub struct CauseJson<'a> {
    source: Option<&'a str>,
    cause: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'a str>,
}

#[derive(Serialize)]
#[rustfmt::skip]
pub struct EffectJson<'a> {
    kind: EffectType,
    #[serde(skip_serializing_if = "Option::is_none")] target: Option<&'a str>,
    name: Option<&'a str>,
    amount: Value,
    #[serde(flatten)] subject: Option<EffectSubject<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")] dice: Option<String>,
    #[serde(flatten)] duration: Option<EffectDuration<'a>>,
    #[serde(skip_serializing_if = "is_false")] percent: bool,
    #[serde(skip_serializing_if = "is_false")] concentration: bool,
    #[serde(skip_serializing_if = "is_false")] r#trait: bool,
    #[serde(skip_serializing_if = "is_false")] condition: bool,
    #[serde(skip_serializing_if = "is_false")] counts_rounds: bool,
    #[serde(skip_serializing_if = "is_false")] nonlethal: bool,
    #[serde(skip_serializing_if = "Option::is_none")] r#while: Option<&'a str>,
    #[serde(skip_serializing_if = "Vec::is_empty")] breaks_on: Vec<Break>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum EffectSubject<'a> {
    Stat(&'a str),
    Who(&'a str),
    To(&'a str),
    Against(bool),
    Type(&'a str),
    Ends(&'a str),
    Among(Among),
    Team(&'a str),
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum EffectDuration<'a> {
    Turns(u32),
    UntilStartOf(&'a str),
    UntilEndOf(&'a str),
}

fn is_false(flag: &bool) -> bool {
    !flag
}

/// The objects for one event. Most events have one, and some have none or several.
pub fn event_objects<'a>(compiled: &'a CompiledScenario, event: &Event) -> Vec<EventJson<'a>> {
    match event {
        Event::Sort { before, steps } => swaps(compiled, before, steps),
        Event::Reroll(changes) => {
            let each =
                changes.iter().map(|&(target, from, to)| Event::Initiative { target, from, to });
            each.filter_map(|event| event_object(compiled, &event)).collect()
        }
        _ => Vec::from_iter(event_object(compiled, event)),
    }
}

fn swaps<'a>(
    compiled: &'a CompiledScenario,
    before: &[OrderRow],
    steps: &[SortStep],
) -> Vec<EventJson<'a>> {
    let mut rows: Vec<_> = before.iter().map(|row| compiled.name(row.id)).collect();
    let swaps = steps.iter().filter(|step| step.swapped).map(|step| {
        let index = step.at as usize;
        rows.swap(index - 1, index);
        EventJson::Swap { up: rows[index - 1], down: rows[index] }
    });
    swaps.collect()
}

/// One object with the fields of both.
pub fn merge_objects(mut first: Value, second: Value) -> Value {
    if let (Some(first), Value::Object(second)) = (first.as_object_mut(), second) {
        first.extend(second);
    }
    first
}

pub fn effect_json<'a>(compiled: &'a CompiledScenario, effect: &Effect) -> EffectJson<'a> {
    use EffectSubject::{Against, Ends, Stat, To, Type, Who};
    let (symbols, part) = (&compiled.symbols, effect.part);
    let subject = match part.applies_to {
        AppliesTo::Everything | AppliesTo::Definitions(_) => None,
        AppliesTo::Stat(stat) => Some(Stat(&symbols.stats[stat.index()])),
        AppliesTo::Armor => Some(Stat("armor")),
        AppliesTo::MaxHealth => Some(Stat("max_health")),
        AppliesTo::Roll(roll) => Some(Stat(word(roll))),
        AppliesTo::Summoned(id) | AppliesTo::Form(id) => Some(Who(compiled.name(id))),
        AppliesTo::Among(among) => Some(EffectSubject::Among(among)),
        AppliesTo::Team(team) => Some(EffectSubject::Team(&compiled.team(team).name)),
        AppliesTo::AttacksAgainst => Some(Against(true)),
        AppliesTo::Type(kind) => Some(Type(&symbols.types[kind.index()])),
        AppliesTo::Effects(effects) => {
            let name = &symbols.labels[effects.name.index()];
            Some(if part.modifiers().has_effect_immunity { To(name) } else { Ends(name) })
        }
    };
    let duration = match effect.expiry {
        Expiry::Never => None,
        Expiry::After(turns) => Some(EffectDuration::Turns(turns)),
        Expiry::TurnStart(id) => Some(EffectDuration::UntilStartOf(compiled.name(id))),
        Expiry::TurnEnd(id) => Some(EffectDuration::UntilEndOf(compiled.name(id))),
    };
    let EffectFlags {
        breaks_on, needs_concentration, is_trait, is_condition, counts_rounds, ..
    } = effect.flags;
    EffectJson {
        kind: part.kind,
        target: None,
        name: label(compiled, effect.name),
        amount: part.percent().map_or(serde_json::json!(part.amount), percent_json),
        subject,
        dice: part.dice.map(|dice| dice.to_string()),
        duration,
        percent: part.is_percent,
        concentration: needs_concentration,
        r#trait: is_trait,
        condition: is_condition,
        counts_rounds,
        nonlethal: !part.is_lethal,
        r#while: part.only_while.map(|id| &*symbols.whiles[id.index()]),
        breaks_on: breaks_on.list(),
    }
}

/// A whole percentage is written without a decimal point.
fn percent_json(percent: Percent) -> Value {
    percent.as_whole().map_or(percent.as_decimal().into(), Value::from)
}

fn label(compiled: &CompiledScenario, name: Option<LabelId>) -> Option<&str> {
    name.map(|name| compiled.symbols.labels[name.index()].as_str())
}

fn d20_json(roll: D20Roll) -> RollJson {
    let D20Roll { dice, natural, bonus, against } = roll;
    let edge = match dice.keep {
        Keep::All => None,
        Keep::Highest(_) => Some("advantage"),
        Keep::Lowest(_) => Some("disadvantage"),
    };
    RollJson::D20 { natural, bonus, total: roll.total(), against, edge }
}

fn cause_json(compiled: &CompiledScenario, cause: Cause) -> CauseJson<'_> {
    let (source, cause, name) = match cause {
        Cause::Combatant(source) => (Some(compiled.name(source)), "action", None),
        Cause::Effect(kind, name) => (None, word(kind), label(compiled, name)),
        Cause::Rest => (None, "rest", None),
        Cause::Referee => (None, "referee", None),
        Cause::DeathSave => (None, "death_save", None),
    };
    CauseJson { source, cause, name }
}

fn event_object<'a>(compiled: &'a CompiledScenario, event: &Event) -> Option<EventJson<'a>> {
    use EventJson as Json;
    let symbols = &compiled.symbols;
    let name = |id| compiled.name(id);
    let action_name = |actor, action| &*compiled.action(actor, action).name;
    let stat_name = |stat: StatId| &*symbols.stats[stat.index()];
    let text = |text: TextId| &*symbols.texts[text.index()];
    let known = |id, health| (!compiled.template(id).health_unknown).then_some(health);
    let triggered =
        |Activation { actor, action, trigger, subject, source }| ActionJson::Triggered {
            actor: name(actor),
            action: action_name(actor, action),
            trigger,
            subject: name(subject),
            source: source.map(name),
        };
    let save = |target, stat: Option<StatId>, saved, purpose, roll: Option<D20Roll>| {
        let (target, stat) = (name(target), stat.map(stat_name));
        Json::Save { target, stat, saved, purpose, roll: roll.map(d20_json) }
    };
    Some(match *event {
        Event::Order(ref rows) | Event::Sort { before: ref rows, .. } => {
            let living = rows.iter().filter(|row| row.alive);
            Json::Order { order: living.map(|row| name(row.id)).collect() }
        }
        Event::Initiative { target, from, to } => {
            Json::Initiative { target: name(target), from, to }
        }
        Event::Round(round) => Json::Round { round },
        Event::Turn { turn, actor, reason } => {
            let reason = match reason {
                TurnReason::Own { priority: 0 } => None,
                TurnReason::Own { priority } => Some(TurnReasonJson::Priority(priority)),
                TurnReason::Extra => Some(TurnReasonJson::Extra(true)),
            };
            Json::Turn { turn, actor: actor.map(|row| name(row.id)), reason }
        }
        Event::DeclarationFailed { actor, action } => {
            Json::Thwarted { actor: name(actor), action: action_name(actor, action) }
        }
        Event::Skip { actor, reason } => Json::Skip { actor: name(actor), reason: word(reason) },
        Event::Recharge { actor, action, roll, needs } => {
            let action = action_name(actor, action);
            Json::Recharge { actor: name(actor), action, roll: Some(roll), ready: roll >= needs }
        }
        Event::BeginsCasting { actor, action, time } => {
            Json::Cast { actor: name(actor), action: action_name(actor, action), time }
        }
        Event::Transforms { target, form, health, .. } => Json::Transform {
            target: name(target),
            form: form.map(name),
            health: known(target, health),
        },
        Event::Wait { actor } => Json::Wait { actor: name(actor) },
        Event::Move { who, other, movement, distances } => {
            let [from, to] = distances.map(|length| length.units());
            Json::Move { target: name(who), how: word(movement), other: name(other), from, to }
        }
        Event::Action { actor, action } => Json::Action {
            action: ActionJson::Chosen { actor: name(actor), action: action_name(actor, action) },
            free: compiled.action(actor, action).timing.is_free(),
        },
        Event::Triggered(activation) => Json::Action { action: triggered(activation), free: false },
        Event::TriggerResolved => Json::Answered,
        Event::Cancel { activation, succeeds } => {
            Json::Cancel { action: triggered(activation), cancelled: succeeds }
        }
        Event::Prevented { activation, amount, left } => {
            Json::Prevent { action: triggered(activation), amount, left }
        }
        Event::Defended { target, entered, defense, .. } => Json::Defended {
            target: name(target),
            entered,
            immune: defense.immune,
            resisted: defense.resists > Percent::ZERO,
            vulnerable: defense.vulnerable > Percent::ZERO,
        },
        Event::TriggerLimit(limit) => Json::Limit { limit: word(limit) },
        Event::Reminder(PendingRoll::Trigger(activation)) => Json::MayAnswer(triggered(activation)),
        Event::Reminder(PendingRoll::Concentration { caster, difficulty }) => {
            let Difficulty { stat, dc, .. } = difficulty;
            Json::MustConcentrate { target: name(caster), stat: stat_name(stat), dc }
        }
        // `play` lists the other reminders with the choices of the turn.
        Event::Reminder(_) => return None,
        Event::FormulaValues(_) | Event::Reroll(_) | Event::Check { .. } => return None,
        Event::Refill { actor, stat, to } => {
            Json::Refill { actor: name(actor), stat: stat_name(stat), left: to }
        }
        Event::Joins { target } => Json::Join { names: vec![name(target)], blank: false },
        Event::Leaves { target } => Json::Leave { names: vec![name(target)] },
        Event::StatChange { actor, stat, change, left }
        | Event::Gain { target: actor, stat, change, left } => {
            Json::Pool { actor: name(actor), stat: stat_name(stat), change, left }
        }
        Event::Area { centre, radius, ref inside } => {
            let inside = inside.iter().map(|id| name(*id)).collect();
            Json::Area { centre: name(centre), radius: radius.units(), inside }
        }
        Event::Strike { actor, action, strike, target, roll, hit } => {
            let strike = StrikeJson {
                actor: name(actor),
                action: action_name(actor, action),
                strike: compiled.action(actor, action).strikes[strike].name.as_deref(),
                target: name(target),
                hit: hit != HitResult::Miss,
                critical: hit.is_critical(),
                roll: match roll {
                    HitRoll::Sure => None,
                    HitRoll::D20(roll) => Some(d20_json(roll)),
                    HitRoll::Percent(chance) => {
                        Some(RollJson::Percent { chance: percent_json(chance) })
                    }
                },
            };
            if strike.roll.is_some() { Json::Attack(strike) } else { Json::Strike(strike) }
        }
        Event::Save { target, stat, roll, saved } => save(target, Some(stat), saved, None, roll),
        Event::SaveAgain { target, effect, roll, saved } => {
            let name = label(compiled, effect.name);
            let purpose = SavePurpose::EndEffect { kind: effect.part.kind, name };
            save(target, effect.save_ends.map(|save| save.stat), saved, Some(purpose), roll)
        }
        Event::Concentration { target, stat, roll, saved } => {
            let purpose = SavePurpose::KeepConcentration { concentration: true };
            save(target, Some(stat), saved, Some(purpose), roll)
        }
        Event::Rider { actor, name: rider } => {
            Json::OnHit { actor: name(actor), name: text(rider?) }
        }
        Event::DamageRoll(roll) => Json::DamageRoll {
            actor_multiplier: roll.multiplier,
            target_multiplier: roll.defense.multiplier,
            formula: text(roll.formula),
            r#type: (roll.kind != DamageType::UNTYPED).then(|| &*symbols.types[roll.kind.index()]),
            rolled: roll.rolled,
            bonus: roll.bonus,
            halved: roll.halved,
            immune: roll.defense.immune,
            resisted: roll.defense.resists > Percent::ZERO,
            vulnerable: roll.defense.vulnerable > Percent::ZERO,
            amount: roll.amount,
        },
        Event::Damage { cause, target, amount, absorbed, health, .. } => {
            let (health, cause) = (known(target, health), cause_json(compiled, cause));
            Json::Damage { target: name(target), amount, health, absorbed, cause }
        }
        Event::HealRoll { formula, rolled } => Json::HealRoll { formula: text(formula), rolled },
        Event::Heal { cause, target, amount, health, .. } => {
            let (health, cause) = (known(target, health), cause_json(compiled, cause));
            Json::Heal { target: name(target), amount, health, cause }
        }
        Event::Down { target } => Json::Down { target: name(target) },
        Event::DeathSave { target, roll, successes, failures } => {
            let (natural, bonus) = (roll.map(|it| it.natural), roll.map_or(0, |it| it.bonus));
            Json::DeathSave { target: name(target), natural, bonus, successes, failures }
        }
        Event::Stable { target } => Json::Stable { target: name(target) },
        Event::Death { target } => Json::Death { target: name(target) },
        Event::Revive { target, health } => {
            Json::Revive { target: name(target), health: known(target, health) }
        }
        Event::Effect { target, effect } => Json::Effect(EffectJson {
            target: Some(name(target)),
            ..effect_json(compiled, &effect)
        }),
        Event::EffectFails { target, kind, name: own_name, percent } => {
            let (target, name) = (name(target), label(compiled, own_name));
            Json::EffectFails { kind, target, name, chance: percent_json(percent) }
        }
        Event::Expired { target, effect } => {
            let (target, name) = (name(target), label(compiled, effect.name));
            Json::Expired { kind: effect.part.kind, target, name }
        }
        Event::Rejected { target, kind, name: own_name, reason } => {
            let (target, name) = (name(target), label(compiled, own_name));
            Json::Rejected { target, reason: word(reason), kind: kind.map_or("heal", word), name }
        }
        Event::Element { target, element } => Json::Element { element, target: name(target) },
        Event::Reaction { target, reaction } => {
            Json::Reaction { name: format!("{reaction:?}"), target: name(target) }
        }
        Event::Rest(rest) => Json::Rest { rest },
        Event::Renewed { actor, resource, to } => {
            let resource = &compiled.template(actor).resources[resource];
            Json::Renew { actor: name(actor), name: &resource.name, left: to }
        }
        Event::Fight => {
            let series = compiled.series.as_ref()?;
            Json::Fight { number: series.number, of: series.last, name: &series.name }
        }
        Event::End(outcome @ Outcome::Won(team)) => Json::End {
            winner: Some(&compiled.team(team).name),
            goes_on: compiled.advancing_outcome() == Some(outcome),
        },
        Event::End(Outcome::Draw) => Json::End { winner: None, goes_on: false },
    })
}
