//! What a game says, the same on the screen and in lines.

use crate::analysis::advice::Advice;
use crate::analysis::estimate::Estimate;
use crate::analysis::preview::Preview;
use crate::battle::state::{OpenTurn, TurnKind};
use crate::battle::tables::{Timing, Value};
use crate::battle::{Choice, IllegalChoice, Pair, State, View};
use crate::dice::Dice;
use crate::effects::EffectType;
use crate::files::document::reworded;
use crate::play::reminders::Reminder;
use crate::play::{Caution, Control, Refusal, Remark, Verb, quoted};
use crate::terms::{ActionId, CombatantId, word};
use crate::turn_order::Scheme;
use crate::ui::messages::{Messages, say};
use crate::ui::report::figures::{headline, interval, percent_to};
use crate::ui::text::{Tone, harmless, pad};
use crate::ui::voice::Voice;
use crate::ui::{effects, inspection};

fn names(voice: Voice, ids: &[CombatantId]) -> String {
    ids.iter().map(|id| voice.name(*id)).collect::<Vec<_>>().join(", ")
}

pub fn refusal(voice: Voice, refusal: &Refusal) -> String {
    let id = format!("refusal-{}", word(refusal));
    match refusal {
        Refusal::UnknownCommand { word, near } | Refusal::UnknownName { word, near } => {
            let cure = near
                .as_ref()
                .map(|near| format!(" {}", say!(voice, "did-you-mean", near = harmless(near))));
            say!(voice, &id, word = harmless(word)) + &cure.unwrap_or_default()
        }
        Refusal::Usage(verb) => say!(voice, &id, usage = verb.usage()),
        Refusal::Mistyped { word, near } => {
            say!(voice, &id, word = harmless(word), near = harmless(near))
        }
        Refusal::Ambiguous { word, names } => {
            say!(voice, &id, word = harmless(word), names = harmless(&names.join(", ")))
        }
        Refusal::NotANumber(text) => say!(voice, &id, text = harmless(text)),
        Refusal::Scenario(error) => {
            say!(voice, &id, text = harmless(&reworded(&error.to_string())))
        }
        Refusal::Rejected(target, why) => {
            say!(voice, &id, who = voice.who(*target), reason = word(*why))
        }
        Refusal::Lacks(who, stat) => {
            let key = harmless(&voice.fight.tables.words.stats[stat.index()]);
            let refills = voice.fight.tables.profile(*who).refill.iter().any(|it| it.0 == *stat);
            let id = if refills { "refusal-spent" } else { &id };
            say!(voice, id, who = voice.who(*who), stat = voice.stat(*stat), key = key)
        }
        Refusal::NotDown(target)
        | Refusal::Scenery(target)
        | Refusal::Unable(target)
        | Refusal::NotConcentrating(target) => {
            say!(voice, &id, who = voice.who(*target))
        }
        Refusal::Illegal(illegal) => match illegal {
            IllegalChoice::NoTurn => say!(voice, "illegal-no-turn"),
            IllegalChoice::CannotAct => say!(voice, "illegal-cannot-act"),
            IllegalChoice::NoSuchAction | IllegalChoice::Unavailable => {
                say!(voice, "illegal-unavailable")
            }
            IllegalChoice::OutOfTurn => say!(voice, "illegal-out-of-turn"),
            IllegalChoice::NotDeclared => say!(voice, "illegal-not-declared"),
            IllegalChoice::Triggered => say!(voice, "illegal-triggered"),
            IllegalChoice::NoTarget => say!(voice, "illegal-no-target"),
            IllegalChoice::Target(target) => {
                say!(voice, "illegal-target", who = voice.who(*target))
            }
            IllegalChoice::TooManyTargets(most) => say!(voice, "illegal-too-many", most = *most),
        },
        _ => say!(voice, &id),
    }
}

/// `None` if there is nothing to say.
pub fn remark(voice: Voice, state: &State, remark: &Remark) -> Option<String> {
    Some(match remark {
        Remark::Tagged(name) => {
            let borne = state.combatants().iter().flat_map(|one| one.conditions.effects());
            let meaning =
                inspection::meaning(voice, *name, borne.filter(|it| it.name == Some(*name)))?;
            Tone::Faint.on(format!("  {meaning}"))
        }
        Remark::Amended(owner, action) => {
            Tone::Strong.on(say!(voice, "remark-amended", action = voice.action(*owner, *action)))
        }
        Remark::Joined { ids, is_blank } => {
            let id = if *is_blank { "remark-joined-blank" } else { "remark-joined" };
            say!(voice, id, names = names(voice, ids))
        }
        Remark::Left(ids) => say!(voice, "remark-left", names = names(voice, ids)),
        Remark::LeftBehind(names) => {
            let names: Vec<_> = names.iter().map(|name| voice.word(name)).collect();
            say!(voice, "remark-left-behind", names = names.join(", "))
        }
        Remark::Declares(id) => say!(voice, "remark-declares", who = voice.who(*id)),
        Remark::Delays(id) => say!(voice, "remark-delays", who = voice.who(*id)),
        Remark::Recharged(owner, action) => {
            say!(voice, "remark-recharged", action = voice.action(*owner, *action))
        }
        Remark::Holds { owners, action, is_held } => {
            let id = if *is_held { "remark-held" } else { "remark-released" };
            say!(voice, id, names = names(voice, owners), action = voice.action(owners[0], *action))
        }
        Remark::Rolled(dice, total) => format!("{} = {total}", harmless(dice)),
    })
}

pub fn caution(voice: Voice, control: &Control, caution: &Caution) -> String {
    match (caution, control) {
        (Caution::Scenario(warning), _) => crate::ui::check::warning(voice, warning),
        (Caution::Plus { path, number }, _) => {
            say!(voice, "warn-plus", path = harmless(path), number = *number)
        }
        (Caution::NoTurn(turns), Control::Team(team)) => {
            say!(voice, "caution-no-turn", team = voice.word(team), turns = *turns)
        }
        (Caution::NoTurn(turns), Control::All) => {
            say!(voice, "caution-nobody-acts", turns = *turns)
        }
        (Caution::Forgetting, _) => say!(voice, "caution-forgetting"),
        (Caution::IdleRest, _) => say!(voice, "caution-idle-rest"),
        (Caution::NotResting(ids), _) => {
            say!(voice, "caution-not-resting", names = names(voice, ids))
        }
        (Caution::NoBonus(ids, stat), _) => {
            say!(voice, "caution-no-bonus", names = names(voice, ids), stat = voice.stat(*stat))
        }
        (Caution::Uncounted(id, effect), _) => {
            let what = effects::name(voice, effect.part.kind, effect.name);
            say!(voice, "caution-uncounted", who = voice.name(*id), what = what)
        }
        (Caution::Unsuited { actor, action, targets }, _) => {
            let (names, action) = (names(voice, targets), voice.action(*actor, *action));
            say!(voice, "caution-unsuited", names = names, action = action)
        }
        (Caution::Unchanged(actor, action), _) => {
            say!(voice, "caution-unchanged", action = voice.action(*actor, *action))
        }
        (Caution::Initiative, _) => say!(voice, "caution-initiative"),
    }
}

pub fn reminder(voice: Voice, reminder: &Reminder) -> String {
    let name =
        |effect: &crate::effects::Effect| effects::name(voice, effect.part.kind, effect.name);
    match reminder {
        Reminder::DeathSave(id) => say!(voice, "remind-death-save", who = voice.who(*id)),
        Reminder::Stunned(id, Some(name)) => {
            say!(
                voice,
                "skip-held",
                who = voice.who(*id),
                what = effects::name(voice, EffectType::Stun, Some(*name))
            )
        }
        Reminder::Stunned(id, None) => say!(voice, "skip-stunned", who = voice.who(*id)),
        Reminder::Recharge { actor, action, needs } => {
            say!(voice, "remind-recharge", action = voice.action(*actor, *action), needs = *needs)
        }
        Reminder::Save { bearer, effect } => {
            say!(voice, "save-again", who = voice.who(*bearer), effect = name(effect))
                + &effects::details(voice, effect)
        }
        Reminder::Expires { bearer, effect } => {
            say!(voice, "remind-expires", effect = name(effect), who = voice.who(*bearer))
        }
        Reminder::Regeneration { bearer, amount, is_stopped } => {
            let id = if *is_stopped { "remind-no-regeneration" } else { "remind-regeneration" };
            say!(voice, id, who = voice.name(*bearer), amount = *amount)
        }
        Reminder::Answers(owner, actions) => {
            let actions: Vec<_> = actions.iter().map(|id| voice.action(*owner, *id)).collect();
            say!(voice, "remind-answers", who = voice.name(*owner), actions = actions.join(", "))
        }
        Reminder::Note(note) => say!(voice, "note", note = voice.word(note)),
    }
}

pub fn help(messages: &Messages) -> Vec<String> {
    let commands = Verb::all().map(|verb| {
        let (verb, usage) = (word(verb), verb.takes());
        format!(
            "{} {}",
            pad(&format!("{} {usage}", Tone::Strong.on(verb)), 26),
            Tone::Faint.on(say!(messages, &format!("help-{verb}")))
        )
    });
    commands.chain([say!(messages, "help-who")]).collect()
}

/// The line command that makes a choice.
pub fn command(view: View, choice: &Choice) -> String {
    match (choice, view.state.open) {
        (Choice::Act { action, targets }, Some(open)) => {
            let targets: Vec<_> = targets.iter().map(|id| quoted(view.tables.name(*id))).collect();
            let on = if targets.is_empty() {
                String::new()
            } else {
                format!(" on {}", targets.join(", "))
            };
            format!("act {}{on}", quoted(&view.tables.action(open.actor, *action).name))
        }
        (Choice::Tactics, _) => "auto".into(),
        _ => "next".into(),
    }
}

/// "Attack → Goblin"
pub fn choice(voice: Voice, actor: CombatantId, choice: &Choice) -> String {
    match choice {
        Choice::Act { action, targets } if targets.is_empty() => voice.action(actor, *action),
        Choice::Act { action, targets } => {
            format!("{} → {}", voice.action(actor, *action), names(voice, targets))
        }
        Choice::Tactics => say!(voice, "menu-auto"),
        Choice::Wait if voice.fight.tables.scheme == Scheme::Declared => say!(voice, "choice-wait"),
        Choice::Wait => say!(voice, "menu-wait"),
    }
}

/// Whose turn it is, and of what kind.
pub fn heading(voice: Voice, open: OpenTurn) -> String {
    let id = match open.kind {
        TurnKind::Own => "turn-of",
        TurnKind::Extra => "extra-turn-of",
        TurnKind::Declaring => "declaration-of",
    };
    say!(voice, id, who = voice.who(open.actor))
}

/// "«Attack → Goblin»"
pub fn declared(voice: Voice, state: &State, id: CombatantId) -> Option<String> {
    let declared = state.agenda().declared(id)?;
    let act = Choice::Act { action: declared.action?, targets: declared.targets.clone() };
    Some(format!("«{}»", choice(voice, id, &act)))
}

/// "85%, 4–11 damage ×2"
pub fn preview(voice: Voice, preview: Preview) -> String {
    let range = |[low, high]: [i32; 2]| {
        if low == high { low.to_string() } else { format!("{low}–{high}") }
    };
    let damage = preview.damage.map(|damage| say!(voice, "preview-damage", range = range(damage)));
    let healing =
        preview.healing.map(|healing| say!(voice, "preview-healing", range = range(healing)));
    let chance = (preview.chance < 0.9999 || damage.is_some())
        .then(|| percent_to((preview.chance * 1e4).round() / 1e4, 0));
    let said = [chance, damage, healing].into_iter().flatten().collect::<Vec<_>>().join(", ");
    if preview.attacks > 1 { format!("{said} ×{}", preview.attacks) } else { said }
}

/// What an action does beside damage, and what it takes.
pub fn terms(voice: Voice, view: View, id: ActionId, pair: Pair) -> String {
    let actor = pair.actor;
    let (action, alone) = (view.tables.action(actor, id), Pair::alone(actor));
    let usual = |formula, pair| view.value_if(formula, pair, Dice::middle);
    let on_target = action.strikes.iter().flat_map(|strike| &strike.on_hit.effects);
    let on_actor = action.own_effects.iter().map(|rule| (rule, alone));
    let effects = on_target.map(|rule| (rule, pair)).chain(on_actor).map(|(rule, pair)| {
        let part = &rule.parts[0];
        let amount =
            Some(usual(&part.amount, pair)).filter(|it| *it != 0 && !rule.ties.is_condition);
        let turns = rule.turns.as_ref().map(|it| say!(voice, "turns", turns = usual(it, pair)));
        effects::name_for_amount(voice, part.kind, rule.name, amount.unwrap_or(0))
            + &amount
                .map(|amount| format!(" {}", effects::figure(amount, part.is_share)))
                .unwrap_or_default()
            + &turns.map(|turns| format!(" ({turns})")).unwrap_or_default()
    });
    let mut terms: Vec<_> = effects.collect();
    terms.dedup();
    terms.extend(
        action
            .strikes
            .iter()
            .filter_map(|strike| strike.element)
            .map(|element| voice.word(word(element))),
    );
    let priority = usual(&action.priority, alone);
    if priority != 0 && view.state.declarer().is_some() {
        terms.insert(0, say!(voice, "term-priority", priority = format!("{priority:+}")));
    }
    if view.tables.scheme == Scheme::Timeline && action.is_timed(Scheme::Timeline) {
        terms.push(say!(voice, "term-time", cost = usual(&action.cost, alone)));
    }
    let has_acted = view.state.open.is_some_and(|open| open.main_taken.is_some());
    terms.extend(match action.timing {
        Timing::Main | Timing::Answer => None,
        Timing::FreeAfter if !has_acted => Some(say!(voice, "term-ends-turn")),
        Timing::FreeBefore | Timing::FreeAfter => Some(say!(voice, "term-free")),
    });
    if let Some(price) = &action.price {
        terms.extend(
            price.uses.map(|uses| {
                say!(voice, "term-uses", left = view.value(actor, Value::Counter(uses)))
            }),
        );
        terms.extend(view.way_to_spend(actor, price).1.iter().map(|(stat, amount)| {
            format!(
                "{} {}/{}",
                voice.stat(*stat),
                usual(amount, alone),
                view.value(actor, Value::Stat(*stat))
            )
        }));
    }
    terms.join(", ")
}

pub fn chances(voice: Voice, chances: &[Estimate]) -> String {
    let rough = |it: &Estimate| match it.value {
        _ if it.is_vague() => interval(*it),
        ..0.005 => "<1%".into(),
        0.995.. => ">99%".into(),
        value => percent_to(value, 0),
    };
    let teams = voice
        .fight
        .tables
        .team_ids()
        .zip(chances)
        .map(|(team, it)| format!("{} {}", voice.team(team), rough(it)));
    teams.collect::<Vec<_>>().join(" · ")
}

pub fn hint(voice: Voice, advice: &Advice) -> String {
    let best = &advice.options[0];
    let id = if best.win.is_exact() { "hint-exact" } else { "hint-estimate" };
    say!(voice, id, choice = choice(voice, advice.actor, &best.choice), chance = headline(best.win))
}
