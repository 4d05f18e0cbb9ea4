//! What a game says, the same on the screen and in lines.

use crate::analysis::advice::Advice;
use crate::analysis::estimate::Estimate;
use crate::analysis::preview::Preview;
use crate::battle::compiled::{Timing, Value};
use crate::battle::state::{OpenTurn, TurnKind};
use crate::battle::{Choice, IllegalChoice, Pair, State, View};
use crate::dice::Dice;
use crate::effects::EffectType;
use crate::files::document::reworded;
use crate::play::reminders::Reminder;
use crate::play::{Caution, Control, Refusal, Remark, Verb, quoted};
use crate::terms::{ActionId, CombatantId, word};
use crate::turn_order::Scheme;
use crate::ui::localizer::Localizer;
use crate::ui::messages::{Messages, say};
use crate::ui::report::figures::{headline, interval, percent_to};
use crate::ui::text::{Tone, escape, pad};
use crate::ui::{effects, inspection};

fn names(localizer: Localizer, ids: &[CombatantId]) -> String {
    ids.iter().map(|id| localizer.name(*id)).collect::<Vec<_>>().join(", ")
}

pub fn refusal(localizer: Localizer, refusal: &Refusal) -> String {
    let id = format!("refusal-{}", word(refusal));
    match refusal {
        Refusal::UnknownCommand { word, near } | Refusal::UnknownName { word, near } => {
            let cure = near
                .as_ref()
                .map(|near| format!(" {}", say!(localizer, "did-you-mean", near = escape(near))));
            say!(localizer, &id, word = escape(word)) + &cure.unwrap_or_default()
        }
        Refusal::Usage(verb) => say!(localizer, &id, usage = verb.usage()),
        Refusal::Mistyped { word, near } => {
            say!(localizer, &id, word = escape(word), near = escape(near))
        }
        Refusal::Ambiguous { word, names } => {
            say!(localizer, &id, word = escape(word), names = escape(&names.join(", ")))
        }
        Refusal::NotANumber(text) => say!(localizer, &id, text = escape(text)),
        Refusal::Scenario(error) => {
            say!(localizer, &id, text = escape(&reworded(&error.to_string())))
        }
        Refusal::Rejected(target, why) => {
            say!(localizer, &id, who = localizer.who(*target), reason = word(*why))
        }
        Refusal::Lacks(who, stat) => {
            let key = escape(&localizer.fight.compiled.words.stats[stat.index()]);
            let refills =
                localizer.fight.compiled.profile(*who).refill.iter().any(|it| it.0 == *stat);
            let id = if refills { "refusal-spent" } else { &id };
            say!(localizer, id, who = localizer.who(*who), stat = localizer.stat(*stat), key = key)
        }
        Refusal::NotDown(target)
        | Refusal::Scenery(target)
        | Refusal::Unable(target)
        | Refusal::NotConcentrating(target) => {
            say!(localizer, &id, who = localizer.who(*target))
        }
        Refusal::Illegal(illegal) => match illegal {
            IllegalChoice::NoTurn => say!(localizer, "illegal-no-turn"),
            IllegalChoice::CannotAct => say!(localizer, "illegal-cannot-act"),
            IllegalChoice::NoSuchAction | IllegalChoice::Unavailable => {
                say!(localizer, "illegal-unavailable")
            }
            IllegalChoice::OutOfTurn => say!(localizer, "illegal-out-of-turn"),
            IllegalChoice::NotDeclared => say!(localizer, "illegal-not-declared"),
            IllegalChoice::Triggered => say!(localizer, "illegal-triggered"),
            IllegalChoice::NoTarget => say!(localizer, "illegal-no-target"),
            IllegalChoice::Target(target) => {
                say!(localizer, "illegal-target", who = localizer.who(*target))
            }
            IllegalChoice::TooManyTargets(most) => {
                say!(localizer, "illegal-too-many", most = *most)
            }
        },
        _ => say!(localizer, &id),
    }
}

/// `None` if there is nothing to say.
pub fn remark(localizer: Localizer, state: &State, remark: &Remark) -> Option<String> {
    Some(match remark {
        Remark::Tagged(name) => {
            let borne = state.combatants().iter().flat_map(|one| one.conditions.effects());
            let meaning =
                inspection::meaning(localizer, *name, borne.filter(|it| it.name == Some(*name)))?;
            Tone::Faint.on(format!("  {meaning}"))
        }
        Remark::Amended(owner, action) => Tone::Strong.on(say!(
            localizer,
            "remark-amended",
            action = localizer.action(*owner, *action)
        )),
        Remark::Joined { ids, is_blank } => {
            let id = if *is_blank { "remark-joined-blank" } else { "remark-joined" };
            say!(localizer, id, names = names(localizer, ids))
        }
        Remark::Left(ids) => say!(localizer, "remark-left", names = names(localizer, ids)),
        Remark::LeftBehind(names) => {
            let names: Vec<_> = names.iter().map(|name| localizer.word(name)).collect();
            say!(localizer, "remark-left-behind", names = names.join(", "))
        }
        Remark::Declares(id) => say!(localizer, "remark-declares", who = localizer.who(*id)),
        Remark::Delays(id) => say!(localizer, "remark-delays", who = localizer.who(*id)),
        Remark::Recharged(owner, action) => {
            say!(localizer, "remark-recharged", action = localizer.action(*owner, *action))
        }
        Remark::Holds { owners, action, is_held } => {
            let id = if *is_held { "remark-held" } else { "remark-released" };
            say!(
                localizer,
                id,
                names = names(localizer, owners),
                action = localizer.action(owners[0], *action)
            )
        }
        Remark::Rolled(dice, total) => format!("{} = {total}", escape(dice)),
    })
}

pub fn caution(localizer: Localizer, control: &Control, caution: &Caution) -> String {
    match (caution, control) {
        (Caution::Scenario(warning), _) => crate::ui::check::warning(localizer, warning),
        (Caution::Plus { path, number }, _) => {
            say!(localizer, "warn-plus", path = escape(path), number = *number)
        }
        (Caution::NoTurn(turns), Control::Team(team)) => {
            say!(localizer, "caution-no-turn", team = localizer.word(team), turns = *turns)
        }
        (Caution::NoTurn(turns), Control::All) => {
            say!(localizer, "caution-nobody-acts", turns = *turns)
        }
        (Caution::Forgetting, _) => say!(localizer, "caution-forgetting"),
        (Caution::IdleRest, _) => say!(localizer, "caution-idle-rest"),
        (Caution::NotResting(ids), _) => {
            say!(localizer, "caution-not-resting", names = names(localizer, ids))
        }
        (Caution::NoBonus(ids, stat), _) => {
            say!(
                localizer,
                "caution-no-bonus",
                names = names(localizer, ids),
                stat = localizer.stat(*stat)
            )
        }
        (Caution::Uncounted(id, effect), _) => {
            let what = effects::name(localizer, effect.part.kind, effect.name);
            say!(localizer, "caution-uncounted", who = localizer.name(*id), what = what)
        }
        (Caution::Unsuited { actor, action, targets }, _) => {
            let (names, action) = (names(localizer, targets), localizer.action(*actor, *action));
            say!(localizer, "caution-unsuited", names = names, action = action)
        }
        (Caution::Unchanged(actor, action), _) => {
            say!(localizer, "caution-unchanged", action = localizer.action(*actor, *action))
        }
        (Caution::Initiative, _) => say!(localizer, "caution-initiative"),
    }
}

pub fn reminder(localizer: Localizer, reminder: &Reminder) -> String {
    let name =
        |effect: &crate::effects::Effect| effects::name(localizer, effect.part.kind, effect.name);
    match reminder {
        Reminder::DeathSave(id) => say!(localizer, "remind-death-save", who = localizer.who(*id)),
        Reminder::Stunned(id, Some(name)) => {
            say!(
                localizer,
                "skip-held",
                who = localizer.who(*id),
                what = effects::name(localizer, EffectType::Stun, Some(*name))
            )
        }
        Reminder::Stunned(id, None) => say!(localizer, "skip-stunned", who = localizer.who(*id)),
        Reminder::Recharge { actor, action, needs } => {
            say!(
                localizer,
                "remind-recharge",
                action = localizer.action(*actor, *action),
                needs = *needs
            )
        }
        Reminder::Save { bearer, effect } => {
            say!(localizer, "save-again", who = localizer.who(*bearer), effect = name(effect))
                + &effects::details(localizer, effect)
        }
        Reminder::Expires { bearer, effect } => {
            say!(localizer, "remind-expires", effect = name(effect), who = localizer.who(*bearer))
        }
        Reminder::Regeneration { bearer, amount, is_stopped } => {
            let id = if *is_stopped { "remind-no-regeneration" } else { "remind-regeneration" };
            say!(localizer, id, who = localizer.name(*bearer), amount = *amount)
        }
        Reminder::Answers(owner, actions) => {
            let actions: Vec<_> = actions.iter().map(|id| localizer.action(*owner, *id)).collect();
            say!(
                localizer,
                "remind-answers",
                who = localizer.name(*owner),
                actions = actions.join(", ")
            )
        }
        Reminder::Note(note) => say!(localizer, "note", note = localizer.word(note)),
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
            let targets: Vec<_> =
                targets.iter().map(|id| quoted(view.compiled.name(*id))).collect();
            let on = if targets.is_empty() {
                String::new()
            } else {
                format!(" on {}", targets.join(", "))
            };
            format!("act {}{on}", quoted(&view.compiled.action(open.actor, *action).name))
        }
        (Choice::Tactics, _) => "auto".into(),
        _ => "next".into(),
    }
}

/// "Attack → Goblin"
pub fn choice(localizer: Localizer, actor: CombatantId, choice: &Choice) -> String {
    match choice {
        Choice::Act { action, targets } if targets.is_empty() => localizer.action(actor, *action),
        Choice::Act { action, targets } => {
            format!("{} → {}", localizer.action(actor, *action), names(localizer, targets))
        }
        Choice::Tactics => say!(localizer, "menu-auto"),
        Choice::Wait if localizer.fight.compiled.scheme == Scheme::Declared => {
            say!(localizer, "choice-wait")
        }
        Choice::Wait => say!(localizer, "menu-wait"),
    }
}

/// Whose turn it is, and of what kind.
pub fn heading(localizer: Localizer, open: OpenTurn) -> String {
    let id = match open.kind {
        TurnKind::Own => "turn-of",
        TurnKind::Extra => "extra-turn-of",
        TurnKind::Declaring => "declaration-of",
    };
    say!(localizer, id, who = localizer.who(open.actor))
}

/// "«Attack → Goblin»"
pub fn declared(localizer: Localizer, state: &State, id: CombatantId) -> Option<String> {
    let declared = state.agenda().declared(id)?;
    let act = Choice::Act { action: declared.action?, targets: declared.targets.clone() };
    Some(format!("«{}»", choice(localizer, id, &act)))
}

/// "85%, 4–11 damage ×2"
pub fn preview(localizer: Localizer, preview: Preview) -> String {
    let range = |[low, high]: [i32; 2]| {
        if low == high { low.to_string() } else { format!("{low}–{high}") }
    };
    let damage =
        preview.damage.map(|damage| say!(localizer, "preview-damage", range = range(damage)));
    let healing =
        preview.healing.map(|healing| say!(localizer, "preview-healing", range = range(healing)));
    let chance = (preview.chance < 0.9999 || damage.is_some())
        .then(|| percent_to((preview.chance * 1e4).round() / 1e4, 0));
    let said = [chance, damage, healing].into_iter().flatten().collect::<Vec<_>>().join(", ");
    if preview.attacks > 1 { format!("{said} ×{}", preview.attacks) } else { said }
}

/// What an action does beside damage, and what it takes.
pub fn terms(localizer: Localizer, view: View, id: ActionId, pair: Pair) -> String {
    let actor = pair.actor;
    let (action, alone) = (view.compiled.action(actor, id), Pair::alone(actor));
    let usual = |formula, pair| view.value_if(formula, pair, Dice::middle);
    let on_target = action.strikes.iter().flat_map(|strike| &strike.on_hit.effects);
    let on_actor = action.own_effects.iter().map(|rule| (rule, alone));
    let effects = on_target.map(|rule| (rule, pair)).chain(on_actor).map(|(rule, pair)| {
        let part = &rule.parts[0];
        let amount =
            Some(usual(&part.amount, pair)).filter(|it| *it != 0 && !rule.ties.is_condition);
        let turns = rule.turns.as_ref().map(|it| say!(localizer, "turns", turns = usual(it, pair)));
        effects::name_for_amount(localizer, part.kind, rule.name, amount.unwrap_or(0))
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
            .map(|element| localizer.word(word(element))),
    );
    let priority = usual(&action.priority, alone);
    if priority != 0 && view.state.declarer().is_some() {
        terms.insert(0, say!(localizer, "term-priority", priority = format!("{priority:+}")));
    }
    if view.compiled.scheme == Scheme::Timeline && action.is_timed(Scheme::Timeline) {
        terms.push(say!(localizer, "term-time", cost = usual(&action.cost, alone)));
    }
    let has_acted = view.state.open.is_some_and(|open| open.main_taken.is_some());
    terms.extend(match action.timing {
        Timing::Main | Timing::Answer => None,
        Timing::FreeAfter if !has_acted => Some(say!(localizer, "term-ends-turn")),
        Timing::FreeBefore | Timing::FreeAfter => Some(say!(localizer, "term-free")),
    });
    if let Some(price) = &action.price {
        terms.extend(price.uses.map(|uses| {
            say!(localizer, "term-uses", left = view.value(actor, Value::Counter(uses)))
        }));
        terms.extend(view.way_to_spend(actor, price).1.iter().map(|(stat, amount)| {
            format!(
                "{} {}/{}",
                localizer.stat(*stat),
                usual(amount, alone),
                view.value(actor, Value::Stat(*stat))
            )
        }));
    }
    terms.join(", ")
}

pub fn chances(localizer: Localizer, chances: &[Estimate]) -> String {
    let rough = |it: &Estimate| match it.value {
        _ if it.is_vague() => interval(*it),
        ..0.005 => "<1%".into(),
        0.995.. => ">99%".into(),
        value => percent_to(value, 0),
    };
    let teams = localizer
        .fight
        .compiled
        .team_ids()
        .zip(chances)
        .map(|(team, it)| format!("{} {}", localizer.team(team), rough(it)));
    teams.collect::<Vec<_>>().join(" · ")
}

pub fn hint(localizer: Localizer, advice: &Advice) -> String {
    let best = &advice.options[0];
    let id = if best.win.is_exact() { "hint-exact" } else { "hint-estimate" };
    say!(
        localizer,
        id,
        choice = choice(localizer, advice.actor, &best.choice),
        chance = headline(best.win)
    )
}
