//! Formats the errors, notices, choices and hints of a game, for both front ends.

use crate::analysis::advice::Advice;
use crate::analysis::estimate::Estimate;
use crate::analysis::preview::Preview;
use crate::battle::compiled::{Attribute, Timing};
use crate::battle::state::{OpenTurn, TurnKind};
use crate::battle::{Choice, IllegalChoice, Pair, State, View};
use crate::dice::Dice;
use crate::effects::EffectType;
use crate::files::document::reworded;
pub use crate::play::format_choice as command;
use crate::play::reminders::Reminder;
use crate::play::{CommandError, Control, Game, MoveWarning, Notice, Reply, Verb};
use crate::terms::{ActionId, CombatantId, word};
use crate::turn_order::Scheme;
use crate::ui::localizer::Localizer;
use crate::ui::messages::{Messages, say};
use crate::ui::report::figures::{headline, interval, percent_to};
use crate::ui::text::{Tone, escape, pad};
use crate::ui::{effects, inspection};

/// A warning or reminder as a line of its own.
pub fn alert(text: &str) -> String {
    Tone::Warning.on(format!("! {text}"))
}

/// `None` for any other reply.
pub fn undo_or_redo(messages: &Messages, reply: &Reply) -> Option<String> {
    match reply {
        Reply::Undone(line) => Some(say!(messages, "undone", line = escape(line))),
        Reply::Redone(line) => Some(say!(messages, "redone", line = escape(line))),
        Reply::Moved | Reply::Query(_) => None,
    }
}

pub fn error(localizer: Localizer, error: &CommandError) -> String {
    use CommandError::*;
    let (compiled, id) = (&localizer.fight.compiled, format!("refusal-{}", word(error)));
    match error {
        UnknownCommand { word, near } | UnknownName { word, near } => {
            let unknown = say!(localizer, &id, word = escape(word));
            let Some(near) = near else { return unknown };
            format!("{unknown} {}", say!(localizer, "did-you-mean", near = escape(near)))
        }
        Usage(verb) => say!(localizer, &id, usage = verb.usage()),
        Mistyped { word, near } => say!(localizer, &id, word = escape(word), near = escape(near)),
        Ambiguous { word, names } => {
            say!(localizer, &id, word = escape(word), names = escape(&names.join(", ")))
        }
        NotANumber(text) => say!(localizer, &id, text = escape(text)),
        Scenario(error) => say!(localizer, &id, text = escape(&reworded(&error.to_string()))),
        Rejected(target, cause) => {
            say!(localizer, &id, who = localizer.who(*target), reason = word(*cause))
        }
        Lacks(who, stat) => {
            let key = escape(&compiled.symbols.stats[stat.index()]);
            let refills = compiled.template(*who).refill.iter().any(|refill| refill.0 == *stat);
            let id = if refills { "refusal-spent" } else { &id };
            say!(localizer, id, who = localizer.who(*who), stat = localizer.stat(*stat), key = key)
        }
        NotDown(who) | Scenery(who) | Unable(who) | NotConcentrating(who) => {
            localizer.about(&id, *who)
        }
        Illegal(illegal) => illegal_choice(localizer, illegal),
        _ => say!(localizer, &id),
    }
}

fn illegal_choice(localizer: Localizer, illegal: &IllegalChoice) -> String {
    use IllegalChoice::*;
    let id = match *illegal {
        NoTurn => "illegal-no-turn",
        CannotAct => "illegal-cannot-act",
        NoSuchAction | Unavailable => "illegal-unavailable",
        OutOfTurn => "illegal-out-of-turn",
        NotDeclared => "illegal-not-declared",
        Triggered => "illegal-triggered",
        NoTarget => "illegal-no-target",
        Target(target) => return localizer.about("illegal-target", target),
        TooManyTargets(max) => return say!(localizer, "illegal-too-many", most = max),
    };
    say!(localizer, id)
}

/// `None` if there is nothing to say.
pub fn notice(localizer: Localizer, state: &State, notice: &Notice) -> Option<String> {
    Some(match notice {
        Notice::Tagged(name) => {
            let active = state.combatants().iter().flat_map(|target| target.effects.iter());
            let parts = active.filter(|effect| effect.name == Some(*name));
            Tone::Faint.on(format!("  {}", inspection::meaning(localizer, *name, parts)?))
        }
        Notice::Amended(owner, action) => {
            let action = localizer.action(*owner, *action);
            Tone::Strong.on(say!(localizer, "remark-amended", action = action))
        }
        Notice::Joined { ids, is_blank } => {
            let id = if *is_blank { "remark-joined-blank" } else { "remark-joined" };
            say!(localizer, id, names = localizer.names(ids))
        }
        Notice::Left(ids) => say!(localizer, "remark-left", names = localizer.names(ids)),
        Notice::LeftBehind(names) => {
            let names: Vec<_> = names.iter().map(|name| localizer.word(name)).collect();
            say!(localizer, "remark-left-behind", names = names.join(", "))
        }
        Notice::Declared(id) => localizer.about("remark-declares", *id),
        Notice::Delayed(id) => localizer.about("remark-delays", *id),
        Notice::Recharged(owner, action) => {
            say!(localizer, "remark-recharged", action = localizer.action(*owner, *action))
        }
        Notice::HoldChanged { owners, action, is_held } => {
            let id = if *is_held { "remark-held" } else { "remark-released" };
            let action = localizer.action(owners[0], *action);
            say!(localizer, id, names = localizer.names(owners), action = action)
        }
        Notice::Rolled(dice, total) => format!("{} = {total}", escape(dice)),
    })
}

pub fn warning(localizer: Localizer, control: &Control, warning: &MoveWarning) -> String {
    use MoveWarning::*;
    match *warning {
        Scenario(ref warning) => crate::ui::check::warning(localizer, warning),
        Plus { ref path, number } => {
            say!(localizer, "warn-plus", path = escape(path), number = number)
        }
        NoTurn(turns) if let Control::Team(team) = control => {
            say!(localizer, "caution-no-turn", team = localizer.word(team), turns = turns)
        }
        NoTurn(turns) => say!(localizer, "caution-nobody-acts", turns = turns),
        Forgetting => say!(localizer, "caution-forgetting"),
        IdleRest => say!(localizer, "caution-idle-rest"),
        NotResting(ref ids) => say!(localizer, "caution-not-resting", names = localizer.names(ids)),
        NoBonus(ref ids, stat) => {
            let names = localizer.names(ids);
            say!(localizer, "caution-no-bonus", names = names, stat = localizer.stat(stat))
        }
        Uncounted(id, effect) => {
            let what = effects::effect_name(localizer, &effect);
            say!(localizer, "caution-uncounted", who = localizer.name(id), what = what)
        }
        Unsuited { actor, action, ref targets } => {
            let (names, action) = (localizer.names(targets), localizer.action(actor, action));
            say!(localizer, "caution-unsuited", names = names, action = action)
        }
        Unchanged(actor, action) => {
            say!(localizer, "caution-unchanged", action = localizer.action(actor, action))
        }
        Initiative => say!(localizer, "caution-initiative"),
    }
}

pub fn reminders(localizer: Localizer, game: &Game) -> Vec<String> {
    game.reminders().iter().map(|due| alert(&reminder(localizer, due))).collect()
}

pub fn reminder(localizer: Localizer, reminder: &Reminder) -> String {
    let name = |effect| effects::effect_name(localizer, effect);
    match reminder {
        Reminder::DeathSave(id) => localizer.about("remind-death-save", *id),
        Reminder::Stunned(id, Some(name)) => {
            let what = effects::name(localizer, EffectType::Stun, Some(*name));
            say!(localizer, "skip-held", who = localizer.who(*id), what = what)
        }
        Reminder::Stunned(id, None) => localizer.about("skip-stunned", *id),
        Reminder::Recharge { actor, action, needs } => {
            let action = localizer.action(*actor, *action);
            say!(localizer, "remind-recharge", action = action, needs = *needs)
        }
        Reminder::Save { target, effect } => {
            say!(localizer, "save-again", who = localizer.who(*target), effect = name(effect))
                + &effects::details(localizer, effect)
        }
        Reminder::Expires { target, effect } => {
            say!(localizer, "remind-expires", effect = name(effect), who = localizer.who(*target))
        }
        Reminder::Regeneration { target, amount, is_stopped } => {
            let id = if *is_stopped { "remind-no-regeneration" } else { "remind-regeneration" };
            say!(localizer, id, who = localizer.name(*target), amount = *amount)
        }
        Reminder::TriggeredActions(owner, actions) => {
            let actions: Vec<_> = actions.iter().map(|id| localizer.action(*owner, *id)).collect();
            let who = localizer.name(*owner);
            say!(localizer, "remind-answers", who = who, actions = actions.join(", "))
        }
        Reminder::Note(note) => say!(localizer, "note", note = localizer.word(note)),
    }
}

pub fn help(messages: &Messages) -> Vec<String> {
    let commands = Verb::all().map(|verb| {
        let usage = pad(&format!("{} {}", Tone::Strong.on(word(verb)), verb.argument_syntax()), 26);
        format!("{usage} {}", Tone::Faint.on(say!(messages, &format!("help-{}", word(verb)))))
    });
    commands.chain([say!(messages, "help-who")]).collect()
}

/// "Attack → Goblin"
pub fn choice(localizer: Localizer, actor: CombatantId, choice: &Choice) -> String {
    match choice {
        Choice::Act { action, targets } if targets.is_empty() => localizer.action(actor, *action),
        Choice::Act { action, targets } => {
            format!("{} → {}", localizer.action(actor, *action), localizer.names(targets))
        }
        Choice::Tactics => say!(localizer, "menu-auto"),
        Choice::Wait if localizer.fight.compiled.scheme == Scheme::Declared => {
            say!(localizer, "choice-wait")
        }
        Choice::Wait => say!(localizer, "menu-wait"),
    }
}

/// Whose turn it is, and of what kind.
pub fn turn_heading(localizer: Localizer, open: OpenTurn) -> String {
    let id = match open.kind {
        TurnKind::Own => "turn-of",
        TurnKind::Extra => "extra-turn-of",
        TurnKind::Declaring => "declaration-of",
    };
    localizer.about(id, open.actor)
}

/// "«Attack → Goblin»"
pub fn declaration(localizer: Localizer, state: &State, id: CombatantId) -> Option<String> {
    let declared = state.schedule().declared(id)?;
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
    let text = [chance, damage, healing].into_iter().flatten().collect::<Vec<_>>().join(", ");
    if preview.attacks > 1 { format!("{text} ×{}", preview.attacks) } else { text }
}

/// What an action does besides damage, and what it costs.
pub fn action_details(localizer: Localizer, view: View, id: ActionId, pair: Pair) -> String {
    let actor = pair.actor;
    let (action, alone) = (view.compiled.action(actor, id), Pair::alone(actor));
    let average = |formula, pair| view.evaluate(formula, pair, Dice::average);
    let on_target = action.strikes.iter().flat_map(|strike| &strike.on_hit.effects);
    let on_actor = action.own_effects.iter().map(|rule| (rule, alone));
    let mut details = Vec::new();
    for (rule, pair) in on_target.map(|rule| (rule, pair)).chain(on_actor) {
        let part = &rule.parts[0];
        let amount = if rule.flags.is_condition { 0 } else { average(&part.amount, pair) };
        let mut text = effects::name_for_amount(localizer, part.kind, rule.name, amount);
        if amount != 0 {
            text += &format!(" {}", effects::format_amount(amount, part.is_percent));
        }
        if let Some(turns) = &rule.turns {
            text += &format!(" ({})", say!(localizer, "turns", turns = average(turns, pair)));
        }
        details.push(text);
    }
    details.dedup();
    let elements = action.strikes.iter().filter_map(|strike| strike.element());
    details.extend(elements.map(|element| localizer.word(word(element))));
    let priority = average(&action.priority, alone);
    if priority != 0 && view.state.declarer().is_some() {
        details.insert(0, say!(localizer, "term-priority", priority = format!("{priority:+}")));
    }
    if view.compiled.scheme == Scheme::Timeline && action.is_timed(Scheme::Timeline) {
        details.push(say!(localizer, "term-time", cost = average(&action.time_cost, alone)));
    }
    let has_acted = view.state.open.is_some_and(|open| open.main_taken.is_some());
    details.extend(match action.timing {
        Timing::Main | Timing::Triggered => None,
        Timing::FreeAfter if !has_acted => Some(say!(localizer, "term-ends-turn")),
        Timing::FreeBefore | Timing::FreeAfter => Some(say!(localizer, "term-free")),
    });
    if let Some(price) = &action.cost {
        details.extend(price.uses.map(|uses| {
            say!(localizer, "term-uses", left = view.attribute(actor, Attribute::Counter(uses)))
        }));
        for (stat, amount) in view.payment(actor, price).1.iter() {
            let left = view.attribute(actor, Attribute::Stat(*stat));
            details.push(format!("{} {}/{left}", localizer.stat(*stat), average(amount, alone)));
        }
    }
    details.join(", ")
}

pub fn chances(localizer: Localizer, chances: &[Estimate]) -> String {
    let rough = |win: &Estimate| match win.value {
        _ if win.is_vague() => interval(*win),
        ..0.005 => "<1%".into(),
        0.995.. => ">99%".into(),
        value => percent_to(value, 0),
    };
    let teams = localizer.fight.compiled.team_ids().zip(chances);
    let teams = teams.map(|(team, win)| format!("{} {}", localizer.team(team), rough(win)));
    teams.collect::<Vec<_>>().join(" · ")
}

pub fn odds(localizer: Localizer, win_chances: &[Estimate]) -> String {
    say!(localizer, "odds-now", chances = chances(localizer, win_chances))
}

pub fn hint(localizer: Localizer, advice: &Advice) -> String {
    let best = &advice.options[0];
    let id = if best.win.is_exact() { "hint-exact" } else { "hint-estimate" };
    let choice = choice(localizer, advice.actor, &best.choice);
    say!(localizer, id, choice = choice, chance = headline(best.win))
}
